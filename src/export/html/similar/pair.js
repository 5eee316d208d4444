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

/** @param {View} view @param {0 | 1} side */
function sourceOf(view, side) {
  const program = survey.programs[view.programs[side]];
  /** @type {Stretch[][]} */
  const stretches = program.files.map(() => []);
  for (const [file, start, end] of program.common) stretches[file].push({ start, end });
  view.passages.forEach((both, passage) => stretches[both[side][0]].push({ start: both[side][1], end: both[side][2], passage }));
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

/** Scrolls each side to the first passage, which may lie far down. */
function showFirstPassage() {
  for (const source of document.querySelectorAll(".source")) {
    const first = source.querySelector('[data-passage="1"]');
    if (!first) continue;
    const depth = first.getBoundingClientRect().top - source.getBoundingClientRect().top;
    // This leaves room for the file's name and a few lines.
    source.scrollTop = depth - source.clientHeight / 5;
  }
}

/** Previous and Next stay among the pairs that the search found. @param {Pair} pair */
function linksFrom(pair) {
  const found = pairsFound();
  const pairs = survey.pairs.filter((own) => own === pair || (own.view && found.has(own)));
  const link = (/** @type {number} */ step, /** @type {string} */ label) => {
    const to = pairs[pairs.indexOf(pair) + step];
    return to && el("a", { href: addressOf(to.facts) }, label);
  };
  const search = searchInAddress().trim();
  const list = el("a", { href: addressOf({}) }, search ? `Pairs of “${search}”` : "All pairs");
  return el("nav", {}, list, link(-1, "Previous"), link(1, "Next"));
}

/** @param {Pair} pair @param {View} view */
function pairView(pair, view) {
  const { facts } = pair;
  const spread = survey.problems.find((own) => own.problem === facts.problem && own.pairs > 0);
  const sources = [sourceOf(view, 0), sourceOf(view, 1)];
  const side = (/** @type {0 | 1} */ own, /** @type {number} */ share) =>
    el("section", { class: "card" }, el("h2", {}, whoIs(pair.owners[own]), muted(` · ${percent(share)} of it is shared`)), sources[own]);
  const sides = el("div", { class: "sides" }, side(0, facts.share_of_a), side(1, facts.share_of_b));
  sides.addEventListener("click", (event) => lineUp(event.target, sources));
  sides.addEventListener("keydown", (event) => {
    const isOnPassage = event.target instanceof HTMLElement && event.target.dataset.passage;
    if (!isOnPassage || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    lineUp(event.target, sources);
  });
  const standing = spread ? ` That is more than in ${percent(facts.above)} of the class's pairs.` : "";
  const words = el(
    "div",
    {},
    el("h2", { tabindex: -1 }, pair.rank ? `Rank ${pair.rank}` : "A student's closest pair", facts.problem && ` · ${facts.problem}`),
    el("p", { id: "figures" }, `The similarity is ${facts.similarity.toFixed(2)}.${standing} The rare code shared is ${facts.rare_code}`, facts.too_little_to_tell ? ", which is too little to tell." : "."),
    el("p", { class: "muted" }, "Each colour is a passage that both have. Starter code, and what much of the class wrote, is grey.", el("span", { class: "only-on-screen" }, " Click a passage to line it up with its partner.")),
  );
  return [
    linksFrom(pair),
    el("section", { class: "card summary" }, words, spread && histogram(spread, facts.similarity)),
    sides,
  ];
}
