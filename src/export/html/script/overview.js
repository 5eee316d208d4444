// `overviewTab`: a tile per problem, the table of students by problems, and the class summary.

/** More names than this are folded away, so that the keyboard gets past them. */
const NAMES_SHOWN = 8;
const MISTAKES_SHOWN = 10;

/** @returns {Tab} */
function overviewTab() {
  const warnings = report.warnings.map(warningLine);
  const table = report.students.length > 0 ? studentTable() : undefined;
  const parts = [
    faultsCard(report.faults),
    el("div", { class: "tiles" }, report.problems.map(problemTile)),
    unexpectedCard(),
    warnings.length > 0 && card(`Warnings (${warnings.length})`, el("ul", { class: "warnings", tabindex: 0 }, warnings)),
    table && card("Students", table.parts),
    mistakesCard(report.problems),
    el("div", { class: "columns" }, report.findings.map(findingsCard)),
  ];
  return { parts, table };
}

/** It ends with a link to each student whom it concerns. @param {Warning} warning */
function warningLine({ name, sentence, problem, students }) {
  const links = students.flatMap((id) => {
    const student = studentsById.get(id);
    if (!student) return [];
    return link({ ...NO_DIALOG, student: id, on: problem ?? firstFailedProblem(student) }, { title: id }, student.name || id);
  });
  return el("li", {}, sentence, muted(` [${name}]`), links.length > 0 && " Open:", ...nameList(links));
}

/** The names with commas between them. @param {(Element | string)[]} names @returns {Child[]} */
function nameList(names) {
  const shown = names.map((name, index) => el("span", {}, index ? ", " : " ", name));
  const rest = shown.splice(NAMES_SHOWN);
  return [...shown, rest.length > 0 && el("details", {}, el("summary", {}, ` and ${rest.length} more`), rest)];
}

/** What `verify` found not to hold. @param {string[]} faults */
function faultsCard(faults) {
  const list = el("ul", {}, faults.map((fault) => el("li", {}, fault)));
  return faults.length > 0 && el("section", { class: "card faults" }, el("h2", {}, `✗ ${count(faults.length, "fault")} to mend`), list);
}

function unexpectedCard() {
  const lines = report.problems.flatMap((problem) =>
    solutions(problem).filter(({ filed }) => !filed?.asExpected).map((program) => {
      const name = link(dialogOn(problem, program), {}, program.id);
      const words = ` is filed as ${program.filed?.expected}, and gets ${program.outcome}`;
      return el("li", {}, el("strong", {}, `${problem.id}: `), name, words);
    }),
  );
  return lines.length > 0 && card("Solutions that are not as expected", el("ul", { id: "unexpected" }, lines));
}

/** @param {Problem} problem */
function problemTile(problem) {
  const students = submissions(problem);
  const programs = students.length ? students : problem.programs;
  const good = programs.filter((program) => program.filed?.asExpected ?? program.verdict === "AC").length;
  const shares = Object.keys(report.verdicts)
    .map((verdict) => ({ verdict, size: programs.filter((program) => program.verdict === verdict).length }))
    .filter(({ size }) => size > 0);
  const bars = shares.map(({ verdict, size }) => el("span", { class: verdict, style: `flex: ${size}` }));
  const tally = ` of ${programs.length} ${students.length ? "accepted" : "solutions as expected"}`;
  const figure = (/** @type {string} */ text) => el("span", { class: "figure" }, text);
  const isFaulty = problem.faults.length > 0;
  return link(
    toTab(problem),
    { class: isFaulty ? "card faults" : "card" },
    el("h2", {}, problem.title),
    isFaulty && el("p", {}, figure(`✗ ${count(problem.faults.length, "fault")}`)),
    el("p", {}, isFaulty ? `${good}` : figure(`${good}`), muted(`${tally}${meanOf(students)}`)),
    !isFaulty && el("div", { class: "stack" }, bars),
    !isFaulty && el("div", { class: "legend" }, shares.map(({ verdict, size }) => el("span", {}, badge(verdict), ` ${size}`))),
  );
}

/** @param {Program[]} programs */
function meanOf(programs) {
  const scores = programs.flatMap((program) => program.score ?? []);
  const unknown = programs.length - scores.length;
  if (scores.length === 0) return unknown > 0 ? ", and no mark is known" : "";
  const mean = `, mean mark ${decimal(scores.reduce((a, b) => a + b) / scores.length, 1)}`;
  return unknown > 0 ? `${mean}, leaving out ${count(unknown, "unknown mark")}` : mean;
}

function studentTable() {
  const dialog = (/** @type {Student} */ student) => {
    const { parts } = subjectOf(student);
    return parts[placeOfMatch(parts) ?? -1]?.dialog() ?? { ...NO_DIALOG, student: student.id, on: firstFailedProblem(student) };
  };
  /** @type {Column<Student>[]} */
  const columns = [
    {
      id: "student",
      heading: heading("Student"),
      cell: (student) => el("th", { scope: "row" }, nameOf(student), student.stranger && flag("not on the roster")),
      key: (student) => student.id,
      dialog,
    },
    {
      id: "score",
      heading: heading(`Total of ${showScore(report.maxTotal)}`, "number"),
      cell: (student) => el("td", { class: "number total" }, student.excused ? "EX" : showScore(student.total)),
      key: (student) => student.total,
      dialog,
    },
    ...report.problems.map(scoreColumn),
    ...report.manualParts.map(manualColumn),
  ];
  return new ResultTable("Scores", columns, new Map(report.students.map((student) => [student, subjectOf(student)])));
}

/** @param {Student} student */
function subjectOf(student) {
  const programs = report.problems.flatMap((problem) => {
    const program = submissionOf(problem, student.id);
    return program ? programPart(problem, program) : [];
  });
  const manual = student.manual.map((mark, index) => manualPart(student, mark, report.manualParts[index]));
  const subject = new Subject(student, [...programs, ...manual], student);
  if (student.total === null && !student.excused) subject.tags.add("unknown");
  return subject;
}

/** @param {Problem} problem @returns {Column<Student>} */
function scoreColumn(problem) {
  return {
    id: `score:${problem.id}`,
    heading: heading(problem.id),
    cell(student) {
      const program = submissionOf(problem, student.id);
      if (!program) return el("td", {});
      const score = el("span", { class: "score" }, showScore(program.score));
      return el("td", { title: program.message }, score, " ", badge(program.verdict), flagsOf(program.flags, program.remarks));
    },
    key: (student) => submissionOf(problem, student.id)?.score,
    dialog(student) {
      const program = submissionOf(problem, student.id);
      return program ? dialogOnMatch(problem, program) : { ...NO_DIALOG, student: student.id, on: problem.id };
    },
  };
}

/** @param {string} id @param {number} index @returns {Column<Student>} */
function manualColumn(id, index) {
  return {
    id: `manual:${id}`,
    heading: heading(id, "number"),
    cell(student) {
      const { score, flags, notes, explanation } = student.manual[index];
      return el("td", { class: "number" }, showScore(score), flagsOf(flags, [...explanation, ...notes]));
    },
    key: (student) => student.manual[index].score,
    dialog: (student) => ({ ...NO_DIALOG, student: student.id, on: id }),
  };
}

/** The groups of programs that go wrong in the same way, the largest first. @param {Problem[]} problems */
function mistakesCard(problems) {
  const groups = problems.flatMap((problem) => problem.mistakes.map((mistake) => ({ problem, mistake })));
  groups.sort((a, b) => b.mistake.students.length - a.mistake.students.length);
  const lines = groups.map(({ problem, mistake }) => mistakeLine(problem, mistake));
  const rest = lines.splice(MISTAKES_SHOWN);
  const folded = rest.length > 0 && el("details", {}, el("summary", {}, `and ${rest.length} more`), el("ul", { class: "mistakes" }, rest));
  return groups.length > 0 && card(`Mistakes (${groups.length})`, el("ul", { class: "mistakes" }, lines), folded);
}

/** @param {Problem} problem @param {Mistake} mistake */
function mistakeLine(problem, mistake) {
  const { summary, students, typical } = mistake;
  const member = link({ ...NO_DIALOG, student: typical, on: problem.id }, { title: typical }, studentsById.get(typical)?.name || typical);
  const table = { problem: problem.id, filter: filterOf(mistake), find: "", page: "" };
  const all = students.length > 1 && link(table, {}, `${students.length} students`);
  if (all) all.addEventListener("click", () => scrollTo(0, 0));
  return el("li", {}, el("strong", {}, `${problem.id}: `), summary, muted(" — "), all, all && muted(", most typical: "), member);
}

/** @param {Findings} findings */
function findingsCard({ title, items }) {
  const lines = items.map((item) => {
    const names = item.names.map((id) => {
      const student = item.problem && studentsById.get(id);
      return student ? link({ ...NO_DIALOG, student: id, on: item.problem }, { title: id }, student.name || id) : id;
    });
    return el("li", {}, item.problem && el("strong", {}, `${item.problem}: `), item.text, ...nameList(names));
  });
  return lines.length > 0 && card(title, el("ul", { class: "scroll", tabindex: 0 }, lines));
}
