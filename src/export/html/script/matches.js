// `Part`: a program or a manual mark as the search and the filter see it, so that a row can open where it matched.

/** @typedef {{tags: string[], messages: () => string[], dialog: () => Partial<View>}} Part */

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

/** @param {Problem} problem @param {Program} program @returns {Part} */
function programPart(problem, program) {
  return { tags: tagsOf(program), messages: () => messagesOf(program), dialog: () => dialogOnMatch(problem, program) };
}

/** @param {Student} student @param {Manual} mark @param {string} id @returns {Part} */
function manualPart(student, mark, id) {
  const tags = [...mark.flags, ...(mark.waiting ? ["unmarked"] : []), ...(mark.score === null && !student.excused ? ["unknown"] : [])];
  return { tags, messages: () => [...mark.explanation, ...mark.notes], dialog: () => ({ ...NO_DIALOG, student: student.id, on: id }) };
}

/** @param {Program} program */
function tagsOf(program) {
  // A row's verdict is that of its first failure, and would hide a later TLE.
  const tags = new Set([program.verdict, ...program.flags, ...program.runs.flatMap(tagsOfRun)]);
  if (program.verdict !== "AC") tags.add("failed");
  if (program.score === null) tags.add("unknown");
  if (program.counterexample) tags.add("counterexample");
  if (program.filed?.asExpected === false) tags.add("unexpected");
  const mistake = mistakeFilters.get(program);
  if (mistake) tags.add(mistake);
  return [...tags];
}

/** @param {?Run} run */
function tagsOfRun(run) {
  return [...(run && isFailure(run) ? [run[0]] : []), ...(run?.[4]?.close ? ["close"] : [])];
}

/** @param {Program} program */
function messagesOf(program) {
  const ofRuns = program.runs.flatMap((run) => run?.[4]?.message ?? []);
  const { language, message, hints, notes, remarks, explanation } = program;
  return [language ?? "", message, ...hints, ...notes, ...remarks, ...explanation, ...ofRuns];
}

/**
 * The place of the first that matches both the view's search of messages and its filter, else the search, else the filter.
 * @param {Pick<Part, "tags" | "messages">[]} candidates
 */
function placeOfMatch(candidates) {
  const phrase = view.in === "messages" ? folded(view.find).trim() : "";
  const fits = candidates.map(({ tags, messages }) => {
    const isFound = phrase !== "" && folded(messages().join("\n")).includes(phrase);
    return 2 * Number(isFound) + Number(tags.includes(view.filter));
  });
  const best = fits.reduce((a, b) => Math.max(a, b), 0);
  return best > 0 ? fits.indexOf(best) : undefined;
}

/** Opens a program at the run that matched, if one did. @param {Problem} problem @param {Program} program */
function dialogOnMatch(problem, program) {
  const runs = program.runs.map((run) => ({ tags: tagsOfRun(run), messages: () => [run?.[4]?.message ?? ""] }));
  return dialogOn(problem, program, placeOfMatch(runs));
}
