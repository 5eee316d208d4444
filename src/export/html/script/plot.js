// `timePlot`: each program's slowest run against the limit, on a logarithmic axis.

const PLOT = { width: 1000, left: 110, right: 30, top: 22, lane: 56, axis: 24 };

/** Shapes around a point, so that the kinds differ without colour. */
const SHAPES = {
  accepted: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  slow: "m0-5l5 9h-10z",
  other: "m-3.5-3.5h7v7h-7z",
};

/** @param {Problem} problem */
function timePlot(problem) {
  const timed = problem.entries.filter((program) => program.slowestMs !== null);
  if (timed.length === 0) return null;
  // Languages may have limits of their own, so each gets a lane.
  /** @type {Map<string, Program[]>} */
  const lanes = new Map();
  for (const program of timed) {
    const name = `${program.language ?? ""}${program.filed ? " solutions" : ""}`.trim() || "students";
    lanes.set(name, lanes.get(name) ?? []);
    lanes.get(name)?.push(program);
  }
  const { x, ticks } = timeAxis(timed.flatMap((program) => [program.slowestMs ?? 0, program.limitMs]));
  const bottom = PLOT.top + lanes.size * PLOT.lane;
  const grid = ticks.flatMap((ms) => [
    svg("line", { x1: x(ms), x2: x(ms), y1: PLOT.top, y2: bottom }),
    svg("text", { x: x(ms), y: bottom + 16, "text-anchor": "middle" }, showTime(ms)),
  ]);
  const drawn = [...lanes].flatMap(([name, programs], index) => {
    const [top, limit] = [PLOT.top + index * PLOT.lane, x(programs[0].limitMs)];
    const isLabelled = index === 0 || programs[0].limitMs !== [...lanes.values()][index - 1][0].limitMs;
    return [
      svg("line", { x1: PLOT.left, x2: PLOT.width - PLOT.right, y1: top + PLOT.lane, y2: top + PLOT.lane }),
      svg("text", { x: PLOT.left - 10, y: top + PLOT.lane / 2 + 4, "text-anchor": "end" }, name),
      svg("line", { class: "limit", x1: limit, x2: limit, y1: top, y2: top + PLOT.lane }),
      ...programs.map((program, at) => plotPoint(problem, program, x(program.slowestMs ?? 0), top, at)),
      isLabelled &&
        svg("text", { class: "limit", x: limit - 6, y: top + (index ? 12 : -4), "text-anchor": "end" },
          `limit ${showTime(programs[0].limitMs)}`),
    ];
  });
  const label = "Each program's slowest test against the time limit. The table above has the same times.";
  const box = `0 0 ${PLOT.width} ${bottom + PLOT.axis}`;
  return card(
    "Slowest test against the time limit",
    svg("svg", { class: "plot", viewBox: box, role: "img", "aria-label": label }, grid, drawn),
    el("p", { class: "legend" }, ["● accepted", "▲ too slow on some test", "■ any other verdict"].map(muted)),
  );
}

/** From a power of ten below the times to a little above them. @param {number[]} times */
function timeAxis(times) {
  const power = (/** @type {number} */ ms) => Math.log10(Math.max(ms, 0.1));
  const low = Math.floor(power(times.reduce((a, b) => Math.min(a, b))) - 0.05);
  const high = power(times.reduce((a, b) => Math.max(a, b))) + 0.35;
  const span = PLOT.width - PLOT.left - PLOT.right;
  const x = (/** @type {number} */ ms) => PLOT.left + (span * (power(ms) - low)) / (high - low);
  const decades = Array.from({ length: Math.ceil(high - low) }, (_, step) => 10 ** (low + step));
  const ticks = decades.flatMap((ms) => [ms, 2 * ms, 5 * ms]);
  return { x, ticks: ticks.filter((ms) => ms >= 0.1 && power(ms) <= high) };
}

/** @param {Problem} problem @param {Program} program @param {number} x @param {number} top @param {number} index */
function plotPoint(problem, program, x, top, index) {
  // Steps of the golden ratio spread any number of points evenly over the lane.
  const y = top + 10 + ((0.5 + index * 0.618) % 1) * (PLOT.lane - 20);
  const isSlow = program.runs.some((run) => run?.[0] === "TLE");
  const shape = SHAPES[program.verdict === "AC" ? "accepted" : isSlow ? "slow" : "other"];
  const title = svg("title", {}, `${program.id}: ${program.verdict}, ${showTime(program.slowestMs)}`);
  const point = svg("path", { class: program.verdict, d: `M${x} ${y}${shape}` }, title);
  const slowest = () => program.runs.findIndex((run) => run?.[1] === program.slowestMs);
  point.addEventListener("click", () => openDetail(problem, program, slowest()));
  return point;
}
