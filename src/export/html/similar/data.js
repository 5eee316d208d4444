// The data that `mod.rs` writes into the page.

/** @typedef {[file: number, start: number, end: number]} Place */

/**
 * @typedef {object} Facts
 * @property {string} problem
 * @property {string} a
 * @property {string} b
 * @property {number} similarity
 * @property {number} share_of_a
 * @property {number} share_of_b
 * @property {number} rare_code
 * @property {boolean} too_little_to_tell
 * @property {number} above
 * @property {string[]} [a_authors]
 * @property {string[]} [b_authors]
 * @property {string} [against]
 */

/** @typedef {{facts: Facts, programs: [number, number], passages: [Place, Place][]}} Pair */
/** @typedef {{number: number, line: number, length: number}} CodeCell */
/** @typedef {{name: string, files: {name: string, text: string, cells: ?CodeCell[]}[], common: Place[]}} Program */
/** @typedef {{problem: string, programs: number, pairs: number, median: number, histogram: number[]}} Spread */

/**
 * @type {{pairs: Pair[], reported: number, programs: Program[], problems: Spread[], warnings: {name: string, sentence: string}[],
 *   rings: {problem: string, students: string[], rare_code: number}[]}}
 */
const survey = JSON.parse(byId("data").textContent ?? "");

/** What was typed into the search. It stays in the address while a pair is open. */
function searchInAddress() {
  return new URLSearchParams(location.hash.slice(1)).get("find") ?? "";
}

/**
 * The address of a pair, or of the ranking. It names the students, so that a bookmark outlasts a new ranking.
 * @param {Partial<Facts>} facts
 */
function addressOf({ problem, a, b, against }, find = searchInAddress()) {
  const given = Object.entries({ problem, a, b, against, find }).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${new URLSearchParams(given)}`;
}

/** @param {Pair} pair @param {0 | 1} side */
function whoIs({ facts, programs }, side) {
  const ids = side === 0 ? (facts.a_authors ?? [facts.a]) : (facts.b_authors ?? [facts.b]);
  const name = survey.programs[programs[side]].name;
  const from = side === 1 && facts.against ? `from ${facts.against}` : "";
  return nameOf({ id: ids.join(", "), name: [!ids.includes(name) && name, from].filter(Boolean).join(", ") });
}

/** Rounded down, so that only all is 100%. @param {number} share */
function percent(share) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}
