// `EMPTY_VIEW`: what the address of report.html holds.

const EMPTY_VIEW = {
  /** The tab is this problem's, or with `about` that of the machine, or else the overview. */
  problem: "",
  about: "",
  find: "",
  in: "",
  filter: "",
  sort: "",
  order: "",
  page: "",
  /** The test whose times a problem's tab shows, in place of each program's slowest. */
  timed: "",
  /** The dialog shows this student or solution, on that problem or manual part, at that test and line of code. */
  student: "",
  solution: "",
  on: "",
  test: "",
  line: "",
};

/** @typedef {typeof EMPTY_VIEW} View */

const NO_DIALOG = { student: "", solution: "", on: "", test: "", line: "" };

/** @param {Problem} problem @param {Program} program @param {number} [test] @returns {Partial<View>} */
function dialogOn(problem, program, test) {
  const who = program.filed ? { solution: program.id } : { student: program.id };
  return { ...NO_DIALOG, ...who, on: problem.id, test: test === undefined ? "" : problem.tests[test].name };
}
