// `problemView`: one problem's heat map with the pass rate of each test, and its plot of times.

/** @param {Problem} problem @returns {Child[]} */
function problemView(problem) {
  const students = submissions(problem);
  const solutions = problem.entries.filter((entry) => entry.filed);
  const [rows, pinned] = students.length ? [students, solutions] : [solutions, []];
  const columns = [
    ...programColumns(problem, students.length ? "Student" : "Solution"),
    ...problem.tests.map((_, index) => testColumn(problem, index)),
    messageColumn(problem),
  ];
  const table = new ResultTable(`Runs on ${problem.id}`, columns, rows, (program) => [program], pinned);
  const terms = el("p", { class: "muted" }, problem.terms);
  return [
    card(problem.title, terms, table.parts, markLegend(problem)),
    timePlot(problem),
    findingsCard(problem.catches),
  ];
}

/** @param {Problem} problem @param {string} who @returns {Column<Program>[]} */
function programColumns(problem, who) {
  const open = (/** @type {Program} */ program) => openDetail(problem, program);
  /** @type {(title: string, key: (row: Program) => ?number, show: (value: ?number) => string) => Column<Program>} */
  const figure = (title, key, show) => ({
    heading: heading(title, "number"),
    cell: (program) => el("td", { class: "number" }, show(key(program))),
    key,
    open,
  });
  return [
    {
      heading: heading(who),
      cell: (program) => el("th", { scope: "row", title: `${program.id} ${program.name}` }, nameOf(program)),
      key: (program) => program.id,
      open,
    },
    {
      heading: heading("Verdict"),
      cell: (program) => el("td", {}, badge(program.verdict), program.flags.map(flag), expectation(program)),
      key: (program) => verdictRank(program.verdict),
      open,
    },
    figure("Score", (program) => program.score, showScore),
    figure("Time", (program) => program.slowestMs, showTime),
    figure("Memory", (program) => program.peakKib, showSize),
  ];
}

/** @param {Program} program */
function expectation({ filed }) {
  return filed && (filed.asExpected ? muted(" as expected") : flag(`✗ expected ${filed.expected}`));
}

/** @param {Problem} problem @returns {Column<Program>} */
function messageColumn(problem) {
  return {
    heading: heading("First failure"),
    cell: (program) => el("td", { class: "message" }, program.message),
    key: (program) => program.message || null,
    open: (program) => openDetail(problem, program),
  };
}

/** @param {Problem} problem @param {number} index @returns {Column<Program>} */
function testColumn(problem, index) {
  const test = problem.tests[index];
  const edge = test.group === problem.tests[index - 1]?.group ? "" : "group-start";
  return {
    heading: () => testHeading(test, edge),
    cell({ runs }) {
      const run = runs[index];
      if (!run) return el("td", { class: `mark ${edge}` });
      const title = `${test.name}: ${report.verdicts[run[0]]}${run[0] === "SKIP" ? "" : `, ${showTime(run[1])}`}`;
      const style = `mark ${run[0]} ${edge} ${run[4]?.close ? "close" : ""}`;
      return el("td", { class: style, title, "aria-label": title }, markOf(run[0]));
    },
    // Failures first, since they are what one sorts a test for.
    key: ({ runs }) => runs[index] && (isFailure(runs[index]) ? -verdictRank(runs[index][0]) - 1 : 0),
    open: (program) => openDetail(problem, program, index),
  };
}

/** @param {Test} test @param {string} edge */
function testHeading(test, edge) {
  // Rounded down, so that 100 means everyone.
  const percent = Math.floor((100 * test.passed) / test.judged);
  const title = test.judged ? `${test.name}: ${test.passed} of ${test.judged} pass` : test.name;
  const rate = test.judged > 0 && [
    el("div", { class: "rate" }, el("span", { style: `height: ${percent}%` })),
    el("div", { class: "percent" }, String(percent)),
  ];
  // Tests in one folder differ at the end of their names, so that is the part to keep.
  const letters = [...test.name];
  const name = el("span", { class: "test-name" }, letters.length > 18 && "…", letters.slice(-18).join(""));
  return el("th", { scope: "col", class: `test ${edge}`, title, "aria-label": title }, name, rate);
}

/** @param {string} verdict */
function markOf(verdict) {
  return { AC: "·", PC: "%", SKIP: "–" }[verdict] ?? verdict[0];
}

/** @param {Problem} problem */
function markLegend(problem) {
  const runs = problem.entries.flatMap((program) => program.runs);
  const used = new Set(runs.map((run) => run?.[0]));
  /** @type {(style: string, mark: string, meaning: string) => HTMLElement} */
  const key = (style, mark, meaning) => el("span", {}, el("span", { class: `mark ${style}` }, mark), ` ${meaning}`);
  return el(
    "p",
    { class: "legend" },
    Object.entries(report.verdicts).map(([code, meaning]) => used.has(code) && key(code, markOf(code), meaning)),
    runs.some((run) => run?.[4]?.close) && muted("Underlined: close to the time limit."),
    problem.tests.some((test) => test.judged) && muted("Bars: the percentage of students who pass each test."),
  );
}
