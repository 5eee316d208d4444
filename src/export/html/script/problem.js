// `problemTab`: one problem's heat map with the pass rate of each test, and its plot of times.

/** @param {Problem} problem @returns {Tab} */
function problemTab(problem) {
  const students = submissions(problem);
  const pinned = students.length ? solutions(problem) : [];
  const first = programColumns(problem, students.length ? "Student" : "Solution");
  const groups = testGroups(problem);
  const tests = groups.flatMap(({ tests }) => tests.map(({ index, label }, at) => testColumn(problem, index, label, at === 0)));
  const columns = [...first, ...tests, messageColumn(problem)];
  const times = timesOf(problem);
  const labels = groups.some(({ name }) => name) && groupLabels(groups, first.length);
  const table = new ResultTable(`Runs on ${problem.id}`, columns, programSubjects(problem), { pinned, groups: labels });
  const sideways = el("p", { class: "muted phone-only" }, "Scroll the table sideways to see the tests.");
  const parts = [
    faultsCard(problem.faults),
    card(problem.title, el("p", { class: "muted" }, problem.summary), times.choice, sideways, table.parts, markLegend(problem)),
    mistakesCard([problem]),
    times.plot,
    findingsCard(problem.catches),
  ];
  return { parts, table, draw: times.draw };
}

/** The students, or in a report without any the problem's own solutions. @param {Problem} problem */
function programSubjects(problem) {
  const students = submissions(problem);
  const rows = students.length ? students : solutions(problem);
  return new Map(rows.map((program) => [program, new Subject(program, [programPart(problem, program)], authorOf(program))]));
}

/** @param {TestGroup[]} groups @param {number} before How many columns come before the tests. */
function groupLabels(groups, before) {
  const cells = groups.map(({ name, tests }) =>
    el("th", { scope: "colgroup", colspan: tests.length, class: "group-start", title: name }, el("span", {}, name)),
  );
  return el("tr", { class: "groups" }, el("td", {}), el("td", { colspan: before - 1 }), cells, el("td", {}));
}

/** @param {Problem} problem @param {string} who @returns {Column<Program>[]} */
function programColumns(problem, who) {
  const dialog = (/** @type {Program} */ program) => dialogOnMatch(problem, program);
  const timedRun = (/** @type {Program} */ program) =>
    timedTest(problem) < 0 ? dialog(program) : dialogOn(problem, program, timedTest(problem));
  /** @type {(title: string, key: Column<Program>["key"], show: (row: Program) => string) => Column<Program>} */
  const figure = (title, key, show) => ({
    id: title.toLowerCase(),
    heading: heading(title, "number"),
    cell: (program) => el("td", { class: "number" }, show(program)),
    key,
    dialog,
  });
  return [
    {
      id: "student",
      heading: heading(who),
      cell: (program) => el("th", { scope: "row", title: `${program.id} ${program.name}` }, nameOf(program)),
      key: (program) => program.id,
      dialog,
    },
    figure("Score", (program) => program.score, (program) => showScore(program.score)),
    {
      id: "verdict",
      heading: heading("Verdict"),
      cell: (program) => el("td", {}, badge(program.verdict), flagsOf(program.flags, program.remarks), expectation(program)),
      key: (program) => verdictRank(program.verdict),
      dialog,
    },
    { ...figure("Time", (program) => timingOf(problem, program)?.ms, (program) => showTiming(timingOf(problem, program))), dialog: timedRun },
    { ...figure("Memory", (program) => memoryOf(problem, program), (program) => showSize(memoryOf(problem, program))), dialog: timedRun },
  ];
}

/** @param {string[]} flags @param {string[]} remarks */
function flagsOf(flags, remarks) {
  return flags.length > 0 && el("span", { title: remarks.join("; ") }, flags.flatMap((text) => [" ", flag(text)]));
}

/** @param {Program} program */
function expectation({ filed }) {
  return filed && (filed.asExpected ? muted(" as expected") : el("strong", { class: "fault" }, ` ✗ expected ${filed.expected}`));
}

/** @param {Problem} problem @returns {Column<Program>} */
function messageColumn(problem) {
  return {
    id: "message",
    heading: heading("First failure", "message"),
    cell: (program) => el("td", { class: "message" }, program.message),
    key: (program) => program.message || null,
    dialog: (program) => dialogOn(problem, program),
  };
}

/** @param {Problem} problem @param {number} index @param {string} label @param {boolean} isFirst @returns {Column<Program>} */
function testColumn(problem, index, label, isFirst) {
  const test = problem.tests[index];
  const style = `${isFirst ? "group-start" : ""} ${test.faults.length > 0 ? "faulty" : ""}`;
  return {
    id: `test:${test.name}`,
    heading: () => testHeading(test, label, style),
    cell({ runs }) {
      const run = runs[index];
      if (!run) return el("td", { class: `mark ${style}` });
      const title = `${test.name}: ${report.verdicts[run[0]]}${run[0] === "SKIP" ? "" : `, ${showRunTime(run[1], run[4]?.stopped)}`}`;
      const attributes = { class: `mark ${run[0]} ${style} ${run[4]?.close ? "close" : ""}`, title, "aria-label": title };
      return el("td", attributes, test.faults.length > 0 && run[0] === "AC" ? "✗" : markOf(run[0]));
    },
    // Failures first, since they are what one sorts a test for.
    key: ({ runs }) => runs[index] && (isFailure(runs[index]) ? -verdictRank(runs[index][0]) - 1 : 0),
    dialog: (program) => dialogOn(problem, program, index),
  };
}

/** @param {Test} test @param {string} label @param {string} style */
function testHeading(test, label, style) {
  // Rounded down, so that 100 means everyone.
  const percent = Math.floor((100 * test.passed) / test.judged);
  const title = test.faults[0] ?? (test.judged ? `${test.name}: ${test.passed} of ${test.judged} pass` : test.name);
  const rate = test.judged > 0 && [
    el("div", { class: "rate" }, el("span", { style: `height: ${percent}%` })),
    el("div", { class: "percent" }, String(percent)),
  ];
  const name = el("span", { class: "test-name" }, label);
  return el("th", { scope: "col", class: `test ${style}`, title, "aria-label": title }, name, rate);
}

/** @param {string} verdict */
function markOf(verdict) {
  return { AC: "·", PC: "%", SKIP: "–" }[verdict] ?? verdict[0];
}

/** @param {Problem} problem */
function markLegend(problem) {
  const runs = problem.programs.flatMap((program) => program.runs);
  const used = new Set(runs.map((run) => run?.[0]));
  /** @type {(style: string, mark: string, meaning: string) => HTMLElement} */
  const key = (style, mark, meaning) => el("span", {}, el("span", { class: `mark ${style}` }, mark), ` ${meaning}`);
  return el(
    "p",
    { class: "legend" },
    Object.entries(report.verdicts).map(([code, meaning]) => used.has(code) && key(code, markOf(code), meaning)),
    problem.tests.some((test) => test.faults.length > 0) && key("faulty", "✗", "the test itself is faulty"),
    runs.some((run) => run?.[4]?.close) && muted("Underlined: close to the time limit."),
    problem.tests.some((test) => test.judged) && muted("Bars: the percentage that pass each test, of the programs that ran."),
  );
}
