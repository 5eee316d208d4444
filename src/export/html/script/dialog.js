// `drawDialog`: one student's marks, with one of their programs in full, or one of a problem's own solutions.

const dialog = /** @type {HTMLDialogElement} */ (byId("detail"));

/** What the dialog holds. @type {{of: string, line: string, runs: ?RunBrowser}} */
const inDialog = { of: "", line: "", runs: null };

/** Returns the dialog's title, or nothing if the view names nobody who is in the report. */
function drawDialog() {
  const student = studentsById.get(view.student);
  const on = view.on || view.problem || (student ? firstFailedProblem(student) : "");
  const problem = problemOf(on);
  const program = problem && (student ? submissionOf(problem, student.id) : solutions(problem).find(({ id }) => id === view.solution));
  const who = student ?? program;
  if (!who) {
    inDialog.of = "";
    dialog.close();
    return "";
  }
  const wanted = JSON.stringify([view.student, view.solution, on]);
  if (inDialog.of !== wanted) {
    inDialog.of = wanted;
    inDialog.line = "";
    inDialog.runs = problem && program?.runs.some(Boolean) ? new RunBrowser(problem, program) : null;
    const parts = problem && program ? programParts(problem, program, [inDialog.runs?.element]) : manualParts(student, on);
    // It takes the focus, so that the arrow keys scroll it.
    const body = el("div", { class: "detail-body", tabindex: 0 }, parts);
    const close = button("Close", () => dialog.close(), { id: "close" });
    const facts = student && studentFacts(student);
    const title = el("div", {}, el("h2", { id: "detail-title" }, nameOf(who)), facts);
    fill(dialog, [el("header", {}, title, close), student && marksOf(student, on), body]);
    if (!dialog.open) dialog.showModal();
    body.focus();
  }
  inDialog.runs?.draw();
  if (inDialog.line !== view.line) showLine();
  inDialog.line = view.line;
  return `${who.name || who.id} on ${on}`;
}

/** @param {Student} student */
function firstFailedProblem(student) {
  const failed = report.problems.find((problem) => submissionOf(problem, student.id)?.verdict !== "AC");
  return (failed ?? report.problems[0])?.id ?? "";
}

/** @param {Student} student */
function studentFacts(student) {
  const total = student.total === null ? "Total not known yet" : `Total ${showScore(student.total)} of ${showScore(report.maxTotal)}`;
  const facts = [student.excused ? "Excused" : total, student.email !== student.id && student.email, student.group];
  return el("p", { class: "muted" }, facts.filter(Boolean).join(" · "));
}

/** A link to each of the student's marks. @param {Student} student @param {string} on */
function marksOf(student, on) {
  /** @type {(id: string, ...children: Child[]) => HTMLElement} */
  const tab = (id, ...children) =>
    link({ on: id, test: "", line: "" }, id === on ? { "aria-current": "page" } : {}, `${id} `, ...children);
  const problems = report.problems.map((problem) => {
    const program = submissionOf(problem, student.id);
    return program && tab(problem.id, `${showScore(program.score)} `, badge(program.verdict));
  });
  const manual = report.manualParts.map((id, index) => tab(id, showScore(student.manual[index].score)));
  return el("nav", { class: "tabs", "aria-label": "This student's marks" }, problems, manual);
}

/** @param {Student | undefined} student @param {string} on @returns {Child[]} */
function manualParts(student, on) {
  const mark = student?.manual[report.manualParts.indexOf(on)];
  if (!mark) return [el("p", { class: "alert" }, `This student has no result on ${on}.`)];
  return [el("p", {}, el("strong", {}, mark.title)), explanationList(mark.explanation), ...mark.notes.map(noteLine)];
}

/** @param {string} note */
function noteLine(note) {
  return el("p", { class: "muted" }, `Note: ${note}`);
}

/** @param {Problem} problem @param {Program} program @param {Child[]} runs @returns {Child[]} */
function programParts(problem, program, runs) {
  const language = program.language ? `, in ${program.language}` : "";
  const groups = program.groups.map((group) => `${group.name} ${showScore(group.score)} of ${showScore(group.max_score)}`);
  const example = program.counterexample;
  return [
    el("p", {}, el("strong", {}, program.outcome), muted(` on ${problem.id}${language}`)),
    program.message && el("p", {}, program.message),
    groups.length > 0 && el("p", { class: "muted" }, `Groups: ${groups.join(", ")}`),
    explanationList(program.explanation),
    program.filed?.asExpected && el("p", { class: "muted" }, `As expected: ${program.filed.expected}`),
    ...program.notes.map(noteLine),
    ...program.hints.map((hint) => el("p", { class: "hint" }, `Hint: ${hint}`)),
    ...quotedLines(program, null),
    ...runs,
    ...(example
      ? [
          el("h3", {}, "Counterexample ", badge(example.verdict), muted(` ${example.message}`)),
          el("pre", { tabindex: 0 }, example.input),
          ...diffTable(example.diff ?? []),
          ...example.quotes.flatMap(quoted),
        ]
      : []),
    ...(program.findings.length > 0 ? quoted(["The linter's findings", program.findings.join("\n")]) : []),
    ...(program.compilerOutput ? quoted(["Compiler output", program.compilerOutput]) : []),
    ...program.files.flatMap((file) => sourceListing(program, file)),
  ];
}

/** @param {string[]} lines */
function explanationList(lines) {
  return lines.length > 0 && el("ul", { class: "explanation" }, lines.map((line) => el("li", {}, line)));
}
