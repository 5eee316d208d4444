// `drawFailure`: one of the student's failed tests as report.html shows it, or the compiler's errors.

/** What the pane holds. @type {{of: string, work?: Work}} */
const inFailurePane = { of: "", work: undefined };

/** @param {Work} work */
function shownProblems(work) {
  const ids = shownPrograms(work).map(({ problem }) => problem);
  return work.report.problems.filter(({ id, programs }) => ids.includes(id) && programs.length > 0);
}

/** The student's failed runs, and the place among them of the one in the view. @param {Work} work */
function failuresIn(work) {
  const all = shownProblems(work).flatMap((problem) =>
    problem.programs[0].runs.flatMap((run, index) => (run && isFailure(run) ? { problem, index, verdict: run[0] } : [])),
  );
  const named = all.findIndex(({ problem, index }) => problem.id === view.on && problem.tests[index].name === view.test);
  return { all, place: Math.max(0, named) };
}

/** @param {Problem} problem @param {number} index */
function showTest(problem, index) {
  go({ on: problem.id, test: problem.tests[index].name }, true);
}

/** @param {Member} student */
function showNextFailure(student) {
  const { work } = workOf(student);
  const { all, place } = work ? failuresIn(work) : { all: [], place: 0 };
  const next = all[(place + 1) % all.length];
  if (next) showTest(next.problem, next.index);
}

/** @param {Member} student @param {Fetched} fetched */
function drawFailure(student, { work }) {
  const of = JSON.stringify([partIndex(), view.on, view.test, view.names]);
  if (work === inFailurePane.work && of === inFailurePane.of) return;
  Object.assign(inFailurePane, { of, work });
  if (!work) return void fill(byId("failure"), []);
  Object.assign(report, work.report);
  const { all, place } = failuresIn(work);
  const choices = all.map(({ problem, index, verdict }, at) =>
    button(problem.tests[index].name, () => showTest(problem, index), { class: verdict, ...(at === place && { "aria-current": "true" }) }),
  );
  const shown = all.at(place);
  fill(byId("failure"), [
    ...shownProblems(work).flatMap((problem) => outcomeParts(problem, shownProgram(student, problem))),
    all.length > 1 && el("div", { class: "failures" }, el("kbd", {}, "t"), choices),
    shown && el("section", { id: "run", class: shown.verdict }, runParts(shown.problem, shownProgram(student, shown.problem), shown.index)),
    ...shownProblems(work).flatMap((problem) => adviceParts(shownProgram(student, problem))),
  ]);
  choices[place]?.scrollIntoView({ block: "nearest" });
  byId("failure").scrollTop = 0;
}

/** Commands name the student, and notes may name any file that they handed in. @param {Member} student @param {Problem} problem */
function shownProgram(student, { programs: [program] }) {
  if (!areNamesHidden()) return program;
  const message = program.files.length > 0 ? program.message : "";
  return masked(student, { ...program, message, parts: [], notes: [] });
}

/** @param {Problem} problem @param {Program} program @returns {Child[]} */
function outcomeParts(problem, { verdict, runs, message, compilerOutput }) {
  const made = runs.filter(Boolean);
  const passed = made.length > 0 ? `passed ${made.filter((run) => run?.[0] === "AC").length} of ${count(made.length, "test")}` : report.verdicts[verdict];
  return [
    el("p", {}, badge(verdict), " ", el("strong", {}, problem.id), muted(` ${passed}`)),
    !runs.some(isFailure) && message && el("p", {}, message),
    ...(verdict === "CE" && compilerOutput ? quoted(["Compiler output", compilerOutput]) : []),
  ];
}

/** @param {Program} program @returns {Child[]} */
function adviceParts({ verdict, hints, notes, findings, compilerOutput }) {
  return [
    ...hints.map((hint) => el("p", { class: "hint" }, `Hint: ${hint}`)),
    ...notes.map((note) => el("p", { class: "muted" }, `Note: ${note}`)),
    ...(findings.length > 0 ? quoted(["The linter's findings", findings.join("\n")]) : []),
    ...(verdict !== "CE" && compilerOutput ? quoted(["Compiler output", compilerOutput]) : []),
  ];
}
