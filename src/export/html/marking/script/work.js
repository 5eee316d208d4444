// `workOf`: a student's code and runs, which are fetched ahead so that the next student shows at once.

/**
 * @typedef {{name: string, source: string, lines: ?Spans[], isCut: boolean, isGone: boolean, added: number[],
 *   removed: [before: number, text: string][]}} SourceFile
 * @typedef {{problem: string, alert: ?string, namedLines: {file: string, line: number, test: ?string}[],
 *   lacksEarlierCode: boolean, files: SourceFile[]}} HandIn
 * @typedef {{report: Data, programs: HandIn[]}} Work
 * @typedef {{work?: Work, error?: string, loaded: Promise<void>}} Fetched
 */

const WORKS_KEPT = 20;

/** The most recently used comes last. @type {{outline: ?Outline, works: Map<string, Fetched>}} */
const fetched = { outline: null, works: new Map() };

/** It draws the view again when the work arrives. @param {Member} student */
function workOf(student) {
  if (fetched.outline !== state.outline) Object.assign(fetched, { outline: state.outline, works: new Map() });
  const { works } = fetched;
  const wanted = { student: student.id, earlier: marksOf(student).earlierCode };
  const key = JSON.stringify(wanted);
  const entry = works.get(key) ?? fetchWork(student, wanted);
  works.delete(key);
  works.set(key, entry);
  for (const old of [...works.keys()].slice(0, -WORKS_KEPT)) works.delete(old);
  return entry;
}

/** @param {Member} student @param {object} wanted */
function fetchWork(student, wanted) {
  /** @type {Fetched} */
  const entry = {
    loaded: ask("work", wanted)
      .then((work) => (entry.work = work), (error) => (entry.error = error.message))
      .then(() => (student.id === shownStudent()?.id ? drawView() : undefined)),
  };
  return entry;
}

/** They are asked for again once the command answers. */
function forgetFailedWork() {
  for (const [key, { error }] of fetched.works) if (error) fetched.works.delete(key);
}

function fetchAhead() {
  for (const student of [neighbour(1), nextUnfinished(shownStudent(), true), neighbour(2)]) if (student) workOf(student);
}

/** An assignment's manual part is about every problem. @param {Work} work */
function shownPrograms(work) {
  const part = shownPart();
  return work.programs.filter(({ problem }) => (part.isManual ? problem === (part.problem ?? problem) : problem === part.id));
}
