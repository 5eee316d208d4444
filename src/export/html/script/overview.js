// `overviewView`: the student-by-problem table and the class summary. `setupView`: how it was graded.

/** @returns {Child[]} */
function overviewView() {
  const warnings = report.warnings.map((warning) => el("li", {}, warning));
  return [
    el("div", { class: "tiles" }, report.problems.map(problemTile)),
    warnings.length > 0 && card("Warnings", el("ul", {}, warnings)),
    report.students.length > 0 && card("Students", studentTable().parts),
    el("div", { class: "columns" }, report.findings.map(findingsCard)),
  ];
}

/** @param {Problem} problem @param {number} index */
function problemTile(problem, index) {
  const students = submissions(problem);
  const programs = students.length ? students : problem.entries;
  const good = programs.filter((program) => program.filed?.asExpected ?? program.verdict === "AC").length;
  const scores = students.flatMap((program) => program.score ?? []);
  const mean = scores.length ? `, mean score ${decimal(scores.reduce((a, b) => a + b) / scores.length, 1)}` : "";
  const shares = Object.keys(report.verdicts)
    .map((verdict) => ({ verdict, size: programs.filter((program) => program.verdict === verdict).length }))
    .filter(({ size }) => size > 0);
  const bars = shares.map(({ verdict, size }) => el("span", { class: verdict, style: `flex: ${size}` }));
  return el(
    "a",
    { class: "card", href: problemLink(index) },
    el("h2", {}, problem.title),
    el("p", {}, el("span", { class: "figure" }, `${good}`),
      muted(` of ${programs.length} ${students.length ? "accepted" : "as expected"}${mean}`)),
    el("div", { class: "stack" }, bars),
    el("div", { class: "legend" }, shares.map(({ verdict, size }) => el("span", {}, badge(verdict), ` ${size}`))),
  );
}

function studentTable() {
  const programsOf = (/** @type {Student} */ student) =>
    report.problems.flatMap((problem) => submissionOf(problem, student.id) ?? []);
  const openWorst = (/** @type {Student} */ student) => {
    const failed = report.problems.find((problem) => submissionOf(problem, student.id)?.verdict !== "AC");
    openSubmission(failed ?? report.problems[0], student.id);
  };
  /** @type {Column<Student>[]} */
  const columns = [
    {
      heading: heading("Student"),
      cell: (student) => el("th", { scope: "row" }, nameOf(student), student.stranger && flag("not on the roster")),
      key: (student) => student.id,
      open: openWorst,
    },
    ...report.problems.map(scoreColumn),
    ...report.manualParts.map(manualColumn),
    {
      heading: heading(`Total of ${showScore(report.maxTotal)}`, "number"),
      cell: (student) => el("td", { class: "number total" }, showScore(student.total)),
      key: (student) => student.total,
      open: openWorst,
    },
  ];
  return new ResultTable("Scores", columns, report.students, programsOf);
}

/** @param {Problem} problem @returns {Column<Student>} */
function scoreColumn(problem) {
  return {
    heading: heading(problem.id),
    cell(student) {
      const program = submissionOf(problem, student.id);
      if (!program) return el("td", {});
      const score = el("span", { class: "score" }, showScore(program.score));
      return el("td", { title: program.message }, score, " ", badge(program.verdict), program.flags.map(flag));
    },
    key: (student) => submissionOf(problem, student.id)?.score,
    open: (student) => openSubmission(problem, student.id),
  };
}

/** @param {string} id @param {number} index @returns {Column<Student>} */
function manualColumn(id, index) {
  return {
    heading: heading(id, "number"),
    cell: (student) => el("td", { class: "number" }, showScore(student.manual[index].score)),
    key: (student) => student.manual[index].score,
    open: (student) => openManual(student, student.manual[index]),
  };
}

/** @param {Problem} problem @param {string} student */
function openSubmission(problem, student) {
  const program = submissionOf(problem, student);
  if (program) openDetail(problem, program);
}

/** @param {Findings} findings */
function findingsCard({ title, items }) {
  const lines = items.map((item) => {
    const problem = report.problems.find(({ id }) => id === item.problem);
    const names = item.names.flatMap((name, index) => [
      index ? ", " : " ",
      problem ? button(name, () => openSubmission(problem, name), { class: "link" }) : name,
    ]);
    return el("li", {}, problem && el("strong", {}, `${problem.id}: `), item.text, names);
  });
  return lines.length > 0 && card(title, el("ul", { class: "scroll" }, lines));
}

/** @returns {Child[]} */
function setupView() {
  const machines = report.machines.map(({ name, cpu, cores, kernel }) => [name, cpu, `${cores}`, kernel]);
  const toolchains = report.toolchains.map(({ language, version, path, compile, run }) => [
    language, version, path, compile.join(" "), run.join(" "),
  ]);
  return [
    plainTable("Grader", ["Version", "Sandbox", "Graded at"], [[report.version, report.sandbox, report.gradedAt]]),
    plainTable("Machines", ["Name", "Processor", "Cores", "Kernel"], machines),
    plainTable("Toolchains", ["Language", "Version", "Path", "Compile", "Run"], toolchains),
  ];
}

/** @param {string} title @param {string[]} headings @param {string[][]} rows */
function plainTable(title, headings, rows) {
  const head = el("thead", {}, el("tr", {}, headings.map((text) => heading(text)())));
  const body = el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((text) => el("td", {}, text)))));
  return rows.length > 0 && card(title, el("div", { class: "scroll" }, el("table", {}, head, body)));
}
