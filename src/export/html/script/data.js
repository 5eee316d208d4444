// `report`: what data.rs wrote into the page, and its types.

/**
 * @typedef {{text: string, line: number, starts_mid_line: boolean, continues: boolean}} Excerpt
 * @typedef {[line: number, before: string, changed: string, after: string]} Side
 * @typedef {{likeness: "same" | "ending" | "different", expected: ?Side, output: ?Side}} Pair
 * @typedef {{text: string, problem: string, names: string[]}} Finding
 * @typedef {{title: string, items: Finding[]}} Findings
 * @typedef {{title: string, score: ?number, explanation: string[]}} Manual
 * @typedef {{id: string, name: string, stranger: boolean, total: ?number, manual: Manual[]}} Student
 * @typedef {{description?: string, script: string, files?: {name: string, start: Excerpt}[]}} Command
 * @typedef {{name: string, group: string, visible: boolean, input: ?Excerpt, command: ?Command, judged: number,
 *   passed: number, is_case: boolean}} Test
 * @typedef {[verdict: string, cpuMs: number, wallMs: number, memoryKib: number, more?: More]} Run
 */

/**
 * @typedef {object} More
 * @property {string} message
 * @property {boolean} close
 * @property {boolean} remeasured
 * @property {Pair[]} [diff]
 * @property {Excerpt} [expected]
 * @property {Excerpt} [output]
 * @property {string} [stderr]
 * @property {string} [traceback]
 * @property {?string} [part] What was compared, if not standard output.
 */

/**
 * @typedef {object} Program
 * @property {string} id
 * @property {string} name
 * @property {?{expected: string, asExpected: boolean}} filed Present for the problem's own programs.
 * @property {?string} language
 * @property {string} verdict
 * @property {?number} score
 * @property {string} outcome
 * @property {string} message
 * @property {?number} slowestMs
 * @property {number} limitMs
 * @property {?number} peakKib
 * @property {string[]} flags
 * @property {string[]} explanation How the mark came about.
 * @property {string[]} notes
 * @property {string[]} hints
 * @property {{name: string, score: ?number, max_score: number}[]} groups
 * @property {string} compilerOutput
 * @property {{name: string, source: string}[]} files
 * @property {?{verdict: string, message: string, input: string, diff: Pair[]}} counterexample
 * @property {(Run | null)[]} runs One for each of the problem's tests.
 */

/**
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {string} terms
 * @property {number} memoryLimitKib
 * @property {Test[]} tests
 * @property {Findings} catches
 * @property {Program[]} entries
 */

/**
 * @typedef {object} Data
 * @property {string} version
 * @property {string} gradedAt
 * @property {string} sandbox
 * @property {{name: string, cpu: string, cores: number, kernel: string}[]} machines
 * @property {{language: string, path: string, version: string, compile: string[], run: string[]}[]} toolchains
 * @property {string[]} warnings
 * @property {Record<string, string | undefined>} sources
 * @property {Record<string, string>} verdicts The meaning of each verdict that occurs.
 * @property {[sign: string, meaning: string][]} signs
 * @property {number} maxTotal
 * @property {?string} assignment
 * @property {string[]} manualParts
 * @property {Student[]} students
 * @property {Findings[]} findings
 * @property {Problem[]} problems
 */

/** @type {Data} */
const report = JSON.parse(byId("data").textContent);

const submissionsByProblem = new Map(
  report.problems.map((problem) => [problem, new Map(submissions(problem).map((entry) => [entry.id, entry]))]),
);

/** @param {Problem} problem */
function submissions(problem) {
  return problem.entries.filter((entry) => !entry.filed);
}

/** @param {Problem} problem @param {string} student */
function submissionOf(problem, student) {
  return submissionsByProblem.get(problem)?.get(student);
}

/** @param {?Run} run */
function isFailure(run) {
  return run !== null && run[0] !== "AC" && run[0] !== "SKIP";
}

/** Sorts verdicts in the grader's order, AC first. @param {string} verdict */
function verdictRank(verdict) {
  return Object.keys(report.verdicts).indexOf(verdict);
}
