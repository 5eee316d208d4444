// `diffTable`: the answer beside the output. `quoted`: any other text of a program or a test.

/** The keyboard must reach a text that scrolls. @param {Quote} quote */
function quoted([title, text]) {
  return [el("h3", {}, title), el("pre", { tabindex: 0 }, text || muted("(empty)"))];
}

/** @param {Pair[]} pairs @param {?string} [cut] What the diff leaves out. */
function diffTable(pairs, about = "", cut) {
  if (pairs.length === 0) return [];
  const rows = pairs.map(({ likeness, expected, output }) => {
    const [left, right] = { same: ["", ""], ending: ["~", "~"], different: ["−", "+"] }[likeness];
    return el("tr", { class: likeness }, diffCells(expected, "expected", left), diffCells(output, "output", right));
  });
  const titles = ["Expected", "Output"].flatMap((title) => [
    el("th", { scope: "col", class: "line-number" }, "line"),
    el("th", { scope: "col" }, title),
  ]);
  const table = el("table", { class: "diff" }, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, rows));
  const used = report.signs.filter(([sign]) => table.textContent.includes(sign));
  const legend = used.map(([sign, meaning]) => `${sign} is ${meaning}.`);
  if (pairs.some((pair) => pair.likeness === "ending")) legend.push("~ marks a line that differs only in blank space at its end.");
  if (pairs.every((pair) => !pair.output)) legend.push("The program printed nothing here.");
  return [el("h3", {}, `Difference${about}`), table, cut && el("p", { class: "muted" }, cut), el("p", { class: "legend" }, legend.join(" "))];
}

/** @param {?Side} side @param {string} style @param {string} sign */
function diffCells(side, style, sign) {
  if (!side) return [el("td", {}), el("td", {})];
  const [line, before, changed, after] = side;
  return [
    el("td", { class: "line-number" }, `${sign} ${line}`),
    el("td", { class: style }, before, changed && el("mark", {}, changed), after),
  ];
}
