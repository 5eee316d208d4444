// The first view: how alike the class is, its rings and its ranked pairs.

/** With a line at `similarity`, if that is given. @param {Spread} spread @param {number} [similarity] */
function histogram(spread, similarity) {
  const [width, height, step] = [240, 48, 240 / spread.histogram.length];
  const tallest = Math.max(...spread.histogram);
  const bars = spread.histogram.map((share, index) => {
    const tall = share > 0 ? Math.max(1, (height * share) / tallest) : 0;
    return svg("rect", { x: index * step, y: height - tall, width: step - 1, height: tall });
  });
  const x = Math.min(width - 1, width * (similarity ?? 0));
  const label = `The class's pairs by their similarity, with the middle at ${spread.median.toFixed(2)}`;
  return svg(
    "svg",
    { class: "histogram", viewBox: `0 0 ${width} ${height + 14}`, role: "img", "aria-label": label },
    bars,
    similarity !== undefined && svg("line", { x1: x, x2: x, y1: 0, y2: height }),
    svg("text", { x: 0, y: height + 12 }, "0"),
    svg("text", { x: width / 2, y: height + 12, "text-anchor": "middle" }, "similarity"),
    svg("text", { x: width, y: height + 12, "text-anchor": "end" }, "1"),
  );
}

/** @param {Spread} spread */
function spreadOf(spread) {
  const sizes = `${count(spread.programs, "program")}, ${count(spread.pairs, "pair")}`;
  return el(
    "div",
    {},
    spread.problem && el("h3", {}, spread.problem),
    el("p", {}, `${sizes}; the middle pair is at ${spread.median.toFixed(2)}`),
    histogram(spread),
  );
}

/** @param {Pair} pair @param {number} index */
function pairRow(pair, index) {
  const { facts } = pair;
  const bar = el("span", { class: "bar" }, el("span", { style: `width: ${facts.similarity * 100}%` }));
  return el(
    "tr",
    { class: facts.too_little_to_tell ? "little" : "" },
    el("td", { class: "number" }, String(index + 1)),
    survey.problems.length > 1 && el("td", {}, facts.problem),
    el("th", { scope: "row" }, el("a", { href: addressOf(facts) }, whoIs(pair, 0), " and ", whoIs(pair, 1))),
    el("td", { class: "number" }, facts.similarity.toFixed(2), bar),
    el("td", { class: "number" }, percent(facts.above)),
    el("td", { class: "number" }, String(facts.rare_code)),
    el("td", {}, facts.too_little_to_tell && "too little to tell"),
  );
}

function pairsTable() {
  const heading = (/** @type {string} */ text, number = true) => el("th", { class: number ? "number" : "" }, text);
  const headings = [heading("Rank"), survey.problems.length > 1 && heading("Problem", false), heading("Pair", false)];
  headings.push(heading("Similarity"), heading("More alike than"), heading("Rare code"), heading("Note", false));
  const rows = survey.pairs.map(pairRow);
  const search = el("input", { type: "search", autocomplete: "off", placeholder: "Find a student", "aria-label": "Find a student" });
  const links = rows.flatMap((row) => row.querySelector("a") ?? []);
  const names = survey.pairs.map(({ facts, programs }) => {
    const ids = [facts.a, facts.b, ...(facts.a_authors ?? []), ...(facts.b_authors ?? [])];
    return new NameIndex([...ids, ...programs.map((program) => survey.programs[program].name)]);
  });
  const filter = () => {
    const words = wordsOf(search.value);
    rows.forEach((row, index) => {
      row.hidden = !names[index].fit(words);
      links[index].href = addressOf(survey.pairs[index].facts);
    });
  };
  search.addEventListener("input", () => {
    history.replaceState(null, "", addressOf({}, search.value));
    filter();
  });
  search.value = searchInAddress();
  filter();
  const more = survey.reported - survey.pairs.length;
  return [
    el(
      "p",
      { class: "muted" },
      "Similarity is how much of their code the two share, where code counts for more the fewer students have it. " +
        "The next column says what part of the class's own pairs are less alike. Rare code is the amount shared; " +
        "below 50 it is too little to tell, however alike the two are.",
    ),
    el("p", { class: "only-on-screen" }, search),
    el("div", { class: "scroll" }, el("table", { class: "pairs" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows))),
    more > 0 && el("p", { class: "muted" }, `pairs.csv has ${count(more, "more pair")}.`),
  ];
}

function rankingView() {
  const ring = (/** @type {typeof survey.rings[0]} */ { problem, students, rare_code }) =>
    el("li", {}, problem && `${problem}: `, students.join(", "), muted(` (rare code ${rare_code})`));
  const spreads = survey.problems.filter((spread) => spread.pairs > 0).map(spreadOf);
  return [
    spreads.length > 0 && card("How alike the class is", el("div", { class: "spreads" }, spreads)),
    survey.rings.length > 0 && card("Rings that share the same rare code", el("ul", { id: "rings" }, survey.rings.map(ring))),
    card("Pairs", survey.pairs.length > 0 ? pairsTable() : el("p", {}, "No two programs have anything in common.")),
    survey.warnings.length > 0 &&
      card("Warnings", el("ul", {}, survey.warnings.map(({ name, sentence }) => el("li", {}, sentence, muted(` [${name}]`))))),
  ];
}
