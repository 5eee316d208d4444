// `timePlot`: each program's slowest run, or that on one test, against the limit, on a logarithmic axis.
// Widths are percentages and all else is in pixels, so the text has the same size on any screen.

const PLOT = { label: 20, lane: 64, axis: 22 };

/** Shapes around a point, so that the kinds differ without colour. */
const SHAPES = {
  accepted: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  slow: "M0-5l5 9h-10z",
  idle: "M0-6l5 6l-5 6l-5-6z",
  other: "M-3.5-3.5h7v7h-7z",
};
const SHAPE_KEY = ["● accepted", "▲ too slow", "◆ timed out while idle, shown at its wall time", "■ any other verdict"];

/** @param {Problem} problem */
function timePlot(problem) {
  const timed = problem.programs.filter((program) => timingOf(problem, program));
  if (timed.length === 0) return null;
  const msOf = (/** @type {Program} */ program) => timingOf(problem, program)?.ms ?? 0;
  // Languages may have limits of their own, so each gets a lane.
  /** @type {Map<string, Program[]>} */
  const lanes = new Map();
  for (const program of timed) {
    const name = `${program.language ?? ""}${program.filed ? " solutions" : ""}`.trim() || "students";
    lanes.set(name, lanes.get(name) ?? []);
    lanes.get(name)?.push(program);
  }
  const { x, ticks } = timeAxis(timed.flatMap((program) => [msOf(program), program.limitMs]));
  const bottom = lanes.size * PLOT.lane;
  const grid = ticks.flatMap(({ ms, style }) => [
    svg("line", { class: style, x1: x(ms), x2: x(ms), y1: 0, y2: bottom }),
    svg("text", { class: style, x: x(ms), y: bottom + 16, "text-anchor": "middle" }, showTime(ms)),
  ]);
  const drawn = [...lanes].flatMap(([name, programs], index) => {
    const top = index * PLOT.lane;
    const end = (index + 1) * PLOT.lane;
    const limit = programs[0].limitMs;
    return [
      svg("line", { x1: 0, x2: "100%", y1: end, y2: end }),
      svg("line", { class: "limit", x1: x(limit), x2: x(limit), y1: top + PLOT.label, y2: end }),
      svg("text", { x: 0, y: top + 14 }, name, svg("tspan", { class: "limit" }, ` · limit ${showTime(limit)}`)),
      ...programs.map((program, at) => plotPoint(problem, program, x(msOf(program)), top, at)),
    ];
  });
  const title = `${problem.tests[timedTest(problem)]?.name ?? "Slowest test"} against the time limit`;
  const label = `${title}, for each program. The table above has the same times.`;
  return card(
    title,
    svg("svg", { class: "plot", height: bottom + PLOT.axis, role: "img", "aria-label": label }, grid, drawn),
    el("p", { class: "legend" }, SHAPE_KEY.map(muted)),
  );
}

/** From a power of ten below the times to a little above them. @param {number[]} times */
function timeAxis(times) {
  const power = (/** @type {number} */ ms) => Math.log10(Math.max(ms, 0.1));
  const low = Math.floor(power(times.reduce((a, b) => Math.min(a, b))) - 0.05);
  const high = power(times.reduce((a, b) => Math.max(a, b))) + 0.2;
  const x = (/** @type {number} */ ms) => `${7 + (86 * (power(ms) - low)) / (high - low)}%`;
  const decades = Array.from({ length: Math.ceil(high - low) }, (_, step) => 10 ** (low + step));
  const ticks = decades.flatMap((ms) => [1, 2, 5].map((times) => ({ ms: ms * times, style: times > 1 ? "minor" : "" })));
  return { x, ticks: ticks.filter(({ ms }) => ms >= 0.1 && power(ms) <= high) };
}

/** @param {Problem} problem @param {Program} program @param {string} x @param {number} top @param {number} index */
function plotPoint(problem, program, x, top, index) {
  // Steps of the golden ratio spread any number of points evenly over the lane.
  const y = top + PLOT.label + 6 + ((0.5 + index * 0.618) % 1) * (PLOT.lane - PLOT.label - 14);
  const timing = timingOf(problem, program);
  const verdict = program.runs[timedTest(problem)]?.[0] ?? program.verdict;
  const isSlow = timedTest(problem) >= 0 ? verdict === "TLE" : program.runs.some((run) => run?.[0] === "TLE");
  const kind = timing?.idle ? "idle" : isSlow ? "slow" : verdict === "AC" ? "accepted" : "other";
  const title = svg("title", {}, `${program.name || program.id}: ${verdict}, ${showTiming(timing)}`);
  const point = svg("path", { class: `${verdict} ${kind}`, d: SHAPES[kind] }, title);
  point.addEventListener("click", () => go(dialogOn(problem, program, timing?.test)));
  return svg("svg", { x, y }, point);
}
