// `timingOf`: the time that a problem's tab shows for a program, which is its slowest or that on one test.

/** The place of the test that the view names, or -1. @param {Problem} problem */
function timedTest(problem) {
  return view.timed ? problem.tests.findIndex(({ name }) => name === view.timed) : -1;
}

/** @param {Problem} problem @param {Program} program @returns {?Timing} */
function timingOf(problem, program) {
  const test = timedTest(problem);
  if (test < 0) return program.slowest;
  const run = program.runs[test];
  if (!run || run[0] === "SKIP") return null;
  const idleMs = run[4]?.idleMs;
  return { test, ms: idleMs ?? run[1], idle: idleMs !== undefined, stopped: run[4]?.stopped ?? false };
}

/** @param {Problem} problem @param {Program} program */
function memoryOf(problem, program) {
  const test = timedTest(problem);
  if (test < 0) return program.peakKib;
  return timingOf(problem, program) && (program.runs[test]?.[3] ?? null);
}

/** @param {?Timing} timing */
function showTiming(timing) {
  return timing ? `${timing.idle ? "idle " : ""}${showRunTime(timing.ms, timing.stopped)}` : "";
}

/** The choice of a test, and the plot that follows it. @param {Problem} problem */
function timesOf(problem) {
  const options = problem.tests.map(({ name }, index) => el("option", { value: index }, name));
  const list = el("select", { id: "timed", autocomplete: "off" }, el("option", { value: -1 }, "each program's worst test"), options);
  list.addEventListener("change", () => go({ timed: problem.tests[Number(list.value)]?.name ?? "", page: "" }));
  const plot = el("div", {});
  /** @type {?number} */
  let drawnFor = null;
  const draw = () => {
    if (drawnFor === timedTest(problem)) return;
    drawnFor = timedTest(problem);
    list.value = String(drawnFor);
    fill(plot, [timePlot(problem)]);
  };
  return { choice: el("p", { class: "timed" }, el("label", {}, muted("Time and memory on "), list)), plot, draw };
}

/** @param {Problem} problem @param {Test} test */
function timesLink(problem, test) {
  const everyone = { ...NO_DIALOG, find: "", filter: "", page: "", about: "" };
  const changes = { ...everyone, problem: problem.id, timed: test.name, sort: "time", order: "descending" };
  return el("p", { class: "compare" }, link(changes, {}, "Compare everyone's times on this test"));
}
