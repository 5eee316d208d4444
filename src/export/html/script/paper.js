// `drawForPaper`: paper has no tabs and no list to choose from, so it gets all of a student's marks and failures.

function drawForPaper() {
  dialog.querySelector(".paper")?.remove();
  const student = studentsById.get(view.student);
  const isShown = (/** @type {Problem} */ problem) => student || problem.id === (view.on || view.problem);
  const programs = report.problems.filter(isShown).flatMap((problem) => {
    const program = student ? submissionOf(problem, student.id) : solutions(problem).find(({ id }) => id === view.solution);
    return program ? el("section", {}, el("h2", {}, problem.title), programParts(problem, program, failuresOnPaper(problem, program))) : [];
  });
  const manual = student ? report.manualParts.map((id) => el("section", {}, manualParts(student, id))) : [];
  dialog.append(el("div", { class: "paper" }, programs, manual));
}

/** A failure without an excerpt gets one line. @param {Problem} problem @param {Program} program @returns {Child[]} */
function failuresOnPaper(problem, program) {
  return program.runs.flatMap((run, index) => {
    if (!run || !isFailure(run)) return [];
    const { name } = problem.tests[index];
    if (run[4]?.evidence) return runParts(problem, { ...program, parts: [] }, index, quotedLines(program, name));
    return el("p", {}, badge(run[0]), ` ${name} `, muted(run[4]?.message ?? ""));
  });
}
