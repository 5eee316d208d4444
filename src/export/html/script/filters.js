// `Subject`: what the search and the filter know of one row of a table.

/** The filters that are no verdict, in the order in which they are offered. @type {Record<string, string>} */
const FILTERS = {
  failed: "Not accepted",
  unknown: "Mark not known",
  changed: "Score changed by the last grading",
  counterexample: "Has a counterexample",
  "memory error": "Memory error found",
  close: "Close to the time limit",
  late: "Late",
  overridden: "Score set by the teacher",
  adjusted: "Adjusted by the teacher",
  unmarked: "Manual mark not entered",
  stale: "Stale: graded on earlier tests or work",
  stranger: "Not on the roster",
  unexpected: "Not as expected",
};

/** For each failing program, the filter that keeps its group. */
const mistakeFilters = new Map(
  report.problems.flatMap((problem) =>
    problem.mistakes.flatMap((mistake) => mistake.students.map((id) => [submissionOf(problem, id), filterOf(mistake)])),
  ),
);

/** @param {Mistake} mistake */
function filterOf(mistake) {
  return `mistake:${mistake.key}`;
}

class Subject {
  /** @param {{id: string, name: string}} who @param {Program[]} programs @param {Student} [student] */
  constructor(who, programs, student) {
    this.who = who;
    this.programs = programs;
    this.student = student;
    /** The filters that it passes. */
    this.tags = new Set(programs.flatMap(tagsOf));
    if (student?.stranger) this.tags.add("stranger");
    // These two are worked out at the first search, so that the page opens sooner.
    /** @type {?NameIndex} */
    this.names = null;
    /** @type {?string} */
    this.messages = null;
  }

  /** As `NameIndex.fit`, or 3 if the words are the whole id. @param {string[]} words */
  fitOfName(words) {
    if (words.length === 1 && words[0] === piecesOf(this.who.id).join("")) return 3;
    this.names ??= new NameIndex([this.who.id, this.who.name, this.student?.group], this.student?.email);
    return this.names.fit(words);
  }

  /** 1 if some message, hint or note holds the phrase, and 0 otherwise. @param {string} phrase */
  fitOfMessages(phrase) {
    this.messages ??= folded(this.programs.flatMap(messagesOf).join("\n"));
    return Number(this.messages.includes(phrase));
  }
}

/** @param {Program} program */
function tagsOf(program) {
  const tags = new Set([program.verdict, ...program.flags]);
  for (const run of program.runs) {
    // A row's verdict is that of its first failure, and would hide a later TLE.
    if (run && isFailure(run)) tags.add(run[0]);
    if (run?.[4]?.close) tags.add("close");
  }
  if (program.verdict !== "AC") tags.add("failed");
  if (program.score === null) tags.add("unknown");
  if (program.counterexample) tags.add("counterexample");
  if (program.filed?.asExpected === false) tags.add("unexpected");
  const mistake = mistakeFilters.get(program);
  if (mistake) tags.add(mistake);
  return [...tags];
}

/** @param {Program} program */
function messagesOf(program) {
  const ofRuns = program.runs.flatMap((run) => run?.[4]?.message ?? []);
  return [program.language ?? "", program.message, ...program.hints, ...program.notes, ...program.remarks, ...ofRuns];
}

/**
 * The rows that pass the view's filter and search, with those that fit the search best first.
 * @template Row
 * @param {Map<Row, Subject>} subjects
 * @param {boolean} [isOnlyBest] Leaves out the rows that fit less well than some other.
 */
function matchingRows(subjects, isOnlyBest = false) {
  const [words, phrase] = [wordsOf(view.find), folded(view.find).trim()];
  const fitOf = (/** @type {Subject} */ subject) => {
    if (view.filter && !subject.tags.has(view.filter)) return 0;
    if (!phrase) return 1;
    return view.in === "messages" ? subject.fitOfMessages(phrase) : subject.fitOfName(words);
  };
  const fits = [...subjects].map(([row, subject]) => ({ row, fit: fitOf(subject) }));
  const found = fits.filter(({ fit }) => fit > 0).sort((a, b) => b.fit - a.fit);
  return found.filter(({ fit }) => !isOnlyBest || fit === found[0].fit).map(({ row }) => row);
}

/** The filters that some row passes, and the view's own. @param {Subject[]} subjects */
function filterOptions(subjects) {
  const verdicts = Object.entries(report.verdicts).map(([code, meaning]) => [code, `${code}: ${meaning}`]);
  const [failed, ...others] = Object.entries(FILTERS);
  const known = [failed, ...verdicts, ...others];
  const isKnown = !view.filter || known.some(([tag]) => tag === view.filter);
  const ownName = view.filter.startsWith("mistake:") ? "The same mistake" : view.filter;
  const options = [...known, ...(isKnown ? [] : [[view.filter, ownName]])].map(([tag, text]) => {
    const size = subjects.filter((subject) => subject.tags.has(tag)).length;
    return (size > 0 || tag === view.filter) && el("option", { value: tag }, `${text} (${size})`);
  });
  return [el("option", { value: "" }, "All results"), ...options];
}
