// Which pairs a search or an address means.

const NAMES = survey.owners.map(({ ids, name }) => new NameIndex([...ids, name]));

/** For each owner, whether the search means them. A whole id means only its owner, so s1 is not s10. @param {string} text */
function ownersFound(text) {
  const words = wordsOf(text);
  const isAsTyped = (/** @type {string} */ id) => id === text.trim();
  const isAsFolded = (/** @type {string} */ id) => words.length === 1 && words[0] === piecesOf(id).join("");
  for (const isMeant of [isAsTyped, isAsFolded]) {
    const found = survey.owners.map(({ ids }) => ids.some(isMeant));
    if (found.includes(true)) return found;
  }
  return NAMES.map((names) => names.fit(words) > 0);
}

/** The pairs of those whom the search in the address means. */
function pairsFound() {
  const found = ownersFound(searchInAddress());
  return new Set(survey.pairs.filter(({ owners }) => owners.some((owner) => found[owner])));
}

/** The two may come in either order, and any member stands for a group. @param {string} address */
function pairAt(address) {
  const given = new URLSearchParams(address.slice(1));
  const part = (/** @type {string} */ key) => given.get(key) ?? "";
  const pairs = survey.pairs.filter(({ facts }) => facts.problem === part("problem") && (facts.against ?? "") === part("against"));
  const pairOf = (/** @type {string[]} */ ...ids) =>
    pairs.find(({ owners }) => owners.every((owner, side) => survey.owners[owner].ids.includes(ids[side])));
  return pairOf(part("a"), part("b")) ?? pairOf(part("b"), part("a"));
}
