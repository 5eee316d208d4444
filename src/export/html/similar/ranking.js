// The first view: how alike the class is, its rings and its ranked pairs.

/** With a line at `similarity`, if that is given. @param {Spread} spread @param {number} [similarity] */
function histogram(spread, similarity) {
  const width = 240;
  const height = 48;
  const step = 240 / spread.histogram.length;
  const tallest = Math.max(...spread.histogram);
  const bars = spread.histogram.map((share, index) => {
    // The pairs that matter are few, and must still be seen.
    const tall = share > 0 ? Math.max(4, (height * share) / tallest) : 0;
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

/** @param {Pair} pair */
function pairRow({ facts, rank, owners, view }) {
  const bar = el("span", { class: "bar" }, el("span", { style: `width: ${facts.similarity * 100}%` }));
  const names = [...whoIs(owners[0]), " and ", ...whoIs(owners[1])];
  // Beside the names, a note is on the screen however narrow that is.
  const note = (/** @type {string} */ text) => [" ", el("span", { class: "note" }, text)];
  return el(
    "tr",
    { class: facts.too_little_to_tell ? "little" : "" },
    el("td", { class: "number" }, rank ? String(rank) : "–"),
    el(
      "th",
      { scope: "row" },
      survey.problems.length > 1 && muted(`${facts.problem}: `),
      view ? el("a", { href: addressOf(facts) }, names) : names,
      facts.too_little_to_tell && note("too little to tell"),
      !view && note("code not on this page"),
    ),
    el("td", { class: "number" }, facts.similarity.toFixed(2), bar),
    el("td", { class: "number" }, percent(facts.above)),
    el("td", { class: "number" }, String(facts.rare_code)),
  );
}

/** Says where the ranking stops, if it leaves pairs out. */
function endOfRanking() {
  const ranked = survey.pairs.filter((pair) => pair.rank).length;
  const more = survey.reported - ranked;
  const sentences = [
    `The ranking stops at ${count(ranked, "pair")}.`,
    more > 0 && `pairs.csv has ${more} more.`,
    survey.isCut && "More pairs have something in common, and --top 0 puts them all in pairs.csv.",
    ranked < survey.pairs.length
      ? "Each student's closest pair is here too: those that lie further down come last, without a rank."
      : "Each student's closest pair is among these.",
  ];
  return (more > 0 || survey.isCut) && el("p", { id: "cut" }, sentences.filter(Boolean).join(" "));
}

function pairsTable() {
  const heading = (/** @type {string} */ text) => el("th", { class: text === "Pair" ? "" : "number" }, text);
  const headings = ["Rank", "Pair", "Similarity", "More alike than", "Rare code"].map(heading);
  const rows = survey.pairs.map(pairRow);
  const label = "Find a student";
  const search = el("input", { id: "search", type: "search", autocomplete: "off", placeholder: `${label} ( / )`, "aria-label": label });
  const status = el("span", { id: "found", class: "muted", role: "status" });
  const filter = () => {
    const found = pairsFound();
    survey.pairs.forEach((pair, index) => {
      rows[index].hidden = !found.has(pair);
      rows[index].querySelector("a")?.setAttribute("href", addressOf(pair.facts));
    });
    const isKnown = ownersFound(searchInAddress()).includes(true);
    const none = isKnown ? "That student has no pair here." : "No program of such a student was compared.";
    fill(status, [search.value && (found.size > 0 ? `${count(found.size, "pair")} on this page` : none)]);
  };
  search.addEventListener("input", () => {
    history.replaceState(null, "", addressOf({}, search.value));
    filter();
  });
  search.value = searchInAddress();
  filter();
  return [
    el(
      "p",
      { class: "muted" },
      "Similarity is how much of their code the two share, where code counts for more the fewer students have it. " +
        "The next column says what part of the class's own pairs are less alike. Rare code is the amount shared; " +
        "below 50 it is too little to tell, however alike the two are.",
    ),
    el("p", { class: "only-on-screen" }, search, " ", status),
    endOfRanking(),
    el("div", { class: "scroll" }, el("table", { class: "pairs" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows))),
  ];
}

/** Each member is a link to their pairs. @param {Ring} ring */
function ringItem({ problem, owners, rare_code }) {
  const members = owners.flatMap((owner, index) => {
    const hasPair = survey.pairs.some((pair) => pair.owners.includes(owner));
    const member = hasPair ? [el("a", { href: addressOf({}, survey.owners[owner].ids[0]) }, whoIs(owner))] : whoIs(owner);
    return [index > 0 && "; ", ...member];
  });
  return el("li", {}, problem && `${problem}: `, members, muted(` (rare code ${rare_code})`));
}

function rankingView() {
  const spreads = survey.problems.filter((spread) => spread.pairs > 0).map(spreadOf);
  return [
    spreads.length > 0 && card("How alike the class is", el("div", { class: "spreads" }, spreads)),
    survey.rings.length > 0 && card("Rings that share the same rare code", el("ul", { id: "rings" }, survey.rings.map(ringItem))),
    card("Pairs", survey.pairs.length > 0 ? pairsTable() : el("p", {}, "No two programs have anything in common.")),
    survey.warnings.length > 0 &&
      card("Warnings", el("ul", {}, survey.warnings.map(({ name, sentence }) => el("li", {}, sentence, muted(` [${name}]`))))),
  ];
}
