// One pair side by side.

/** The verdicts' colours, which are told apart in both light and dark. */
const COLOURS = ["AC", "RTE", "PC", "TLE", "WA"];

/** @typedef {{start: number, end: number, passage?: number}} Stretch */

/** A file's lines. A stretch without a passage is common code. @param {string} text @param {Stretch[]} stretches */
function linesOf(text, stretches) {
  const lines = [el("span", { class: "line" })];
  /** @param {string} piece @param {(part: string, isFirst: boolean) => Node} wrap */
  const add = (piece, wrap) =>
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push(el("span", { class: "line" }));
      if (part) lines[lines.length - 1].append(wrap(part, index === 0));
    });
  const plain = (/** @type {string} */ part) => document.createTextNode(printable(part));
  let done = 0;
  for (const { start, end, passage } of stretches.sort((one, other) => one.start - other.start)) {
    add(text.slice(done, start), plain);
    add(text.slice(start, end), (part, isFirst) => {
      if (passage === undefined) return el("span", { class: "common" }, part);
      const attributes = { class: COLOURS[passage % COLOURS.length], "data-passage": passage + 1 };
      return el("mark", isFirst ? { ...attributes, tabindex: 0, role: "button" } : attributes, part);
    });
    done = end;
  }
  add(text.slice(done).trimEnd(), plain);
  return lines;
}

/** @param {Pair} pair @param {0 | 1} side */
function sourceOf(pair, side) {
  const program = survey.programs[pair.programs[side]];
  /** @type {Stretch[][]} */
  const stretches = program.files.map(() => []);
  for (const [file, start, end] of program.common) stretches[file].push({ start, end });
  pair.passages.forEach((both, passage) => stretches[both[side][0]].push({ start: both[side][1], end: both[side][2], passage }));
  const files = program.files.map(({ name, text, cells }, index) => {
    const lines = linesOf(text, stretches[index]);
    const cell = (/** @type {CodeCell} */ { number, line, length }) => [
      el("h4", {}, `Cell ${number}`),
      el("pre", {}, lines.slice(line - 1, line - 1 + length)),
    ];
    return el("div", {}, el("h3", {}, name), cells ? cells.flatMap(cell) : el("pre", {}, lines));
  });
  return el("div", { class: "source", tabindex: 0 }, files);
}

/** Marks the passage of `target` on both sides, and scrolls the other side level with it. */
function lineUp(/** @type {EventTarget | null} */ target, /** @type {HTMLElement[]} */ sources) {
  if (!(target instanceof HTMLElement) || !target.dataset.passage) return;
  const selector = `[data-passage="${target.dataset.passage}"]`;
  const [own, other] = sources[0].contains(target) ? sources : [...sources].reverse();
  for (const source of sources) {
    source.querySelectorAll(".chosen").forEach((mark) => mark.classList.remove("chosen"));
    source.querySelectorAll(selector).forEach((mark) => mark.classList.add("chosen"));
  }
  const depth = (/** @type {HTMLElement} */ source) =>
    (source.querySelector(selector)?.getBoundingClientRect().top ?? 0) - source.getBoundingClientRect().top;
  other.scrollTop += depth(other) - depth(own);
  // The other side may have come to its end.
  own.scrollTop += depth(own) - depth(other);
}

/** @param {number} index */
function pairView(index) {
  const pair = survey.pairs[index];
  const { facts } = pair;
  const spread = survey.problems.find((own) => own.problem === facts.problem && own.pairs > 0);
  const sources = [sourceOf(pair, 0), sourceOf(pair, 1)];
  const side = (/** @type {0 | 1} */ own, /** @type {number} */ share) =>
    el("section", { class: "card" }, el("h2", {}, whoIs(pair, own), muted(` · ${percent(share)} of it is shared`)), sources[own]);
  const sides = el("div", { class: "sides" }, side(0, facts.share_of_a), side(1, facts.share_of_b));
  sides.addEventListener("click", (event) => lineUp(event.target, sources));
  sides.addEventListener("keydown", (event) => event.key === "Enter" && lineUp(event.target, sources));
  const link = (/** @type {number} */ to, /** @type {string} */ label) =>
    survey.pairs[to] && el("a", { href: addressOf(survey.pairs[to].facts) }, label);
  const standing = spread ? ` That is more than in ${percent(facts.above)} of the class's pairs.` : "";
  const words = el(
    "div",
    {},
    el("h2", { tabindex: -1 }, `Rank ${index + 1}`, facts.problem && ` · ${facts.problem}`),
    el("p", { id: "figures" }, `The similarity is ${facts.similarity.toFixed(2)}.${standing} The rare code shared is ${facts.rare_code}`, facts.too_little_to_tell ? ", which is too little to tell." : "."),
    el("p", { class: "muted" }, "Each colour is a passage that both have. Starter code, and what much of the class wrote, is grey.", el("span", { class: "only-on-screen" }, " Click a passage to line it up with its partner.")),
  );
  return [
    el("nav", {}, el("a", { href: addressOf({}) }, "All pairs"), link(index - 1, "Previous"), link(index + 1, "Next")),
    el("section", { class: "card summary" }, words, spread && histogram(spread, facts.similarity)),
    sides,
  ];
}
