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
  /** The dialog shows this student or solution, on that problem or manual part, at that test. */
  student: "",
  solution: "",
  on: "",
  test: "",
};

/** @typedef {typeof EMPTY_VIEW} View */

const NO_DIALOG = { student: "", solution: "", on: "", test: "" };

/** @param {Problem} problem @param {Program} program @param {number} [test] @returns {Partial<View>} */
function dialogOn(problem, program, test) {
  const who = program.filed ? { solution: program.id } : { student: program.id };
  return { ...NO_DIALOG, ...who, on: problem.id, test: test === undefined ? "" : problem.tests[test].name };
}
