// `EMPTY_VIEW`: what the address holds.

const EMPTY_VIEW = {
  part: "",
  /** Their id, or their alias while names are hidden. */
  student: "",
  /** An action is also for the student's "group" of mistakes, or for those with the "same" code. */
  with: "",
  /** The aliases of those who are left out of that, with dots between them. */
  out: "",
  /** The failed test that is shown, and its problem. */
  on: "",
  test: "",
  /** "hidden", or nothing. */
  names: "",
};

/** @typedef {typeof EMPTY_VIEW} View */

const ALONE = { with: "", out: "" };
