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
  extension: "Has an extension",
  overridden: "Score set by the teacher",
  adjusted: "Adjusted by the teacher",
  note: "Has a note from the teacher",
  unmarked: "Manual mark not entered",
  stale: "Stale: graded on earlier tests or work",
  stranger: "Not on the roster",
  unexpected: "Not as expected",
};

class Subject {
  /** @param {{id: string, name: string}} who @param {Part[]} parts @param {Student} [student] */
  constructor(who, parts, student) {
    this.who = who;
    this.parts = parts;
    this.student = student;
    /** The filters that it passes. */
    this.tags = new Set(parts.flatMap(({ tags }) => tags));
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
    this.messages ??= folded(this.parts.flatMap((part) => part.messages()).join("\n"));
    return Number(this.messages.includes(phrase));
  }
}

/**
 * The rows that pass the view's filter and search, with those that fit the search best first.
 * @template Row
 * @param {Map<Row, Subject>} subjects
 * @param {boolean} [isOnlyBest] Leaves out the rows that fit less well than some other.
 */
function matchingRows(subjects, isOnlyBest = false) {
  const words = wordsOf(view.find);
  const phrase = folded(view.find).trim();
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

/** The filters that some row of a tab passes, by its problem. @type {Map<Problem | undefined, Set<string>>} */
const filtersByTab = new Map();

/** Leads to a problem's tab, or else to the overview. The filter follows only if a row there passes it. @param {Problem} [problem] */
function toTab(problem) {
  const canMatch = () => {
    if (!filtersByTab.has(problem)) {
      const subjects = problem ? [...programSubjects(problem).values()] : report.students.map(subjectOf);
      filtersByTab.set(problem, new Set(subjects.flatMap(({ tags }) => [...tags])));
    }
    return filtersByTab.get(problem)?.has(view.filter);
  };
  const place = { ...NO_DIALOG, problem: problem?.id ?? "", about: "", page: "", timed: "" };
  return () => ({ ...place, filter: view.filter && canMatch() ? view.filter : "" });
}
