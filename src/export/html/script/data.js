// `report`: what data.rs and program.rs wrote into the page, and its types.

/**
 * @typedef {{text: string, continues: boolean}} Excerpt
 * @typedef {[line: number, before: string, changed: string, after: string]} Side
 * @typedef {{likeness: "same" | "ending" | "different", expected: ?Side, output: ?Side}} Pair
 * @typedef {[title: string, text: string]} Quote
 * @typedef {{text: string, problem: string, names: string[]}} Finding
 * @typedef {{title: string, items: Finding[]}} Findings
 * @typedef {{key: string, summary: string, students: string[], typical: string}} Mistake
 * @typedef {{title: string, score: ?number, waiting: boolean, flags: string[], notes: string[], explanation: string[]}} Manual
 * @typedef {{id: string, name: string, email: ?string, group: ?string, stranger: boolean, excused: boolean, total: ?number,
 *   manual: Manual[]}} Student
 * @typedef {{description?: string, script: string, files?: {name: string, start: Excerpt}[]}} Command
 * @typedef {{traceback: string, part: ?string, diff: ?Pair[], cut: ?string, quotes: Quote[]}} Evidence
 * @typedef {{message: string, close: boolean, remeasured: boolean, stopped: boolean, idleMs?: number,
 *   input?: [title: string, key: string], evidence?: Evidence}} More
 * @typedef {{file: string, line: number, test: ?string}} NamedLine
 * @typedef {{test: number, ms: number, idle: boolean, stopped: boolean}} Timing
 * @typedef {[verdict: string, cpuMs: number, wallMs: number, memoryKib: number, more?: More]} Run
 */

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {string} shellWord
 * @property {string} group
 * @property {boolean} visible
 * @property {boolean} isCase
 * @property {Record<string, string>} inputs
 * @property {?Command} command
 * @property {string[]} faults
 * @property {number} judged
 * @property {number} passed
 */

/**
 * @typedef {object} Program
 * @property {string} id
 * @property {string} name
 * @property {string} shellWords
 * @property {string[]} parts What `grader show --part` can print.
 * @property {?{expected: string, asExpected: boolean}} filed Present for the problem's own programs.
 * @property {?string} language
 * @property {string} verdict
 * @property {?number} score
 * @property {string} outcome
 * @property {string} message
 * @property {?Timing} slowest
 * @property {number} limitMs
 * @property {?number} peakKib
 * @property {string[]} flags
 * @property {string[]} remarks The flags in more words.
 * @property {string[]} explanation How the mark came about.
 * @property {string[]} notes
 * @property {string[]} hints
 * @property {{name: string, score: ?number, max_score: number}[]} groups
 * @property {string[]} findings
 * @property {string} compilerOutput
 * @property {ProgramFile[]} files
 * @property {NamedLine[]} namedLines
 * @property {?{verdict: string, message: string, input: string, diff: ?Pair[], quotes: Quote[]}} counterexample
 * @property {(Run | null)[]} runs One for each of the problem's tests.
 */

/**
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {string} summary
 * @property {number} memoryLimitKib
 * @property {string[]} faults
 * @property {Test[]} tests
 * @property {Findings} catches
 * @property {Mistake[]} mistakes The largest first.
 * @property {Program[]} programs
 */

/** @typedef {{name: string, sentence: string, problem: ?string, students: string[]}} Warning */

/**
 * @typedef {object} Data
 * @property {string} version
 * @property {string} gradedAt
 * @property {string} sandbox
 * @property {{name: string, cpu: string, cores: number, kernel: string}[]} machines
 * @property {{language: string, path: string, version: string, compile: string[], run: string[]}[]} toolchains
 * @property {string[]} faults
 * @property {Warning[]} warnings
 * @property {Record<string, string | undefined>} sources
 * @property {Record<string, Cell[] | undefined>} notebooks
 * @property {Record<string, string | undefined>} pictures
 * @property {Record<string, string>} verdicts The meaning of each verdict that occurs.
 * @property {[sign: string, meaning: string][]} signs
 * @property {string} showCommand
 * @property {number} maxTotal
 * @property {?string} due
 * @property {string[]} manualParts
 * @property {Student[]} students
 * @property {Findings[]} findings
 * @property {Problem[]} problems
 */

/** @type {Data} */
const report = JSON.parse(byId("data").textContent);

const studentsById = new Map(report.students.map((student) => [student.id, student]));
const submissionsByProblem = new Map(
  report.problems.map((problem) => [problem, new Map(submissions(problem).map((program) => [program.id, program]))]),
);

/** @param {string} id */
function problemOf(id) {
  return report.problems.find((problem) => problem.id === id);
}

/** @param {Problem} problem */
function submissions(problem) {
  return problem.programs.filter((program) => !program.filed);
}

/** @param {Problem} problem */
function solutions(problem) {
  return problem.programs.filter((program) => program.filed);
}

/** @param {Problem} problem @param {string} student */
function submissionOf(problem, student) {
  return submissionsByProblem.get(problem)?.get(student);
}

/** @param {Program} program */
function authorOf(program) {
  return program.filed ? undefined : studentsById.get(program.id);
}

/** @param {?Run} run */
function isFailure(run) {
  return run !== null && run[0] !== "AC" && run[0] !== "SKIP";
}

/** Sorts verdicts in the grader's order, AC first. @param {string} verdict */
function verdictRank(verdict) {
  return Object.keys(report.verdicts).indexOf(verdict);
}

/** @param {string} verdict */
function badge(verdict) {
  return el("span", { class: `badge ${verdict}`, title: report.verdicts[verdict] }, verdict);
}
