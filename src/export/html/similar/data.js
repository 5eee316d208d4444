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
 * @property {string} [against]
 */

/** @typedef {{programs: [number, number], passages: [Place, Place][]}} View */
/**
 * A pair without a rank is someone's closest. One without a view has no code on this page.
 * @typedef {{facts: Facts, rank: ?number, owners: [number, number], view: ?View}} Pair
 */
/** @typedef {{ids: string[], name: string, against: ?string}} Owner */
/** @typedef {{problem: string, owners: number[], rare_code: number}} Ring */
/** @typedef {{number: number, line: number, length: number}} CodeCell */
/** @typedef {{files: {name: string, text: string, cells: ?CodeCell[]}[], common: Place[]}} Program */
/** @typedef {{problem: string, programs: number, pairs: number, median: number, histogram: number[]}} Spread */

/**
 * @type {{pairs: Pair[], reported: number, isCut: boolean, owners: Owner[], programs: Program[], problems: Spread[],
 *   rings: Ring[], warnings: {name: string, sentence: string}[]}}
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

/** @param {number} owner */
function whoIs(owner) {
  const { ids, name, against } = survey.owners[owner];
  return nameOf({ id: ids.join(", "), name: [!ids.includes(name) && name, against && `from ${against}`].filter(Boolean).join(", ") });
}

/** Rounded down, so that only all is 100%. @param {number} share */
function percent(share) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}
