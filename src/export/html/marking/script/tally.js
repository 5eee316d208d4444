// `tally`: who has which item of the part, in the whole class. It is counted once for each change, and not for each view.

/**
 * @typedef {object} Tally
 * @property {Map<string, Set<Member>>} holders By item.
 * @property {Map<string, Set<string>>} ofGroups The items that have gone to each group of mistakes, by its key.
 * @property {Map<Member[], Set<string>>} ofSameCode The items that any of those with one code has.
 * @property {number} finished Of the marker's share.
 */

/** @type {{order: ?Order, revision: number, tally: ?Tally}} */
const lastTally = { order: null, revision: 0, tally: null };

function tally() {
  if (!lastTally.tally || lastTally.order !== order() || lastTally.revision !== state.revision) {
    Object.assign(lastTally, { order: order(), revision: state.revision });
    lastTally.tally = newTally(partIndex(), order());
  }
  return lastTally.tally;
}

/**
 * @template K, V
 * @param {Map<K, Set<V>>} sets @param {K | undefined} key @param {V} value
 */
function addTo(sets, key, value) {
  if (key) sets.set(key, (sets.get(key) ?? new Set()).add(value));
}

/** @param {number} part @param {Order} order */
function newTally(part, { sameCode }) {
  /** @type {Tally} */
  const counted = { holders: new Map(), ofGroups: new Map(), ofSameCode: new Map(), finished: 0 };
  for (const student of state.outline.students) {
    const marks = marksOf(student, part);
    if (student.isInShare && isFinished(marks)) counted.finished++;
    for (const { act } of marks.actions) {
      if (act.kind !== "item" || !act.given) continue;
      addTo(counted.holders, act.item, student);
      addTo(counted.ofGroups, act.group, act.item);
      // What was given for earlier code says nothing about this code.
      if (!awaitsConfirming(marks)) addTo(counted.ofSameCode, sameCode.get(student), act.item);
    }
  }
  return counted;
}

/** @param {Item} item */
function holdersOf(item) {
  const holders = [...(tally().holders.get(item.id) ?? [])];
  return areNamesHidden() ? holders.sort(byAlias) : holders;
}

/** The ids of the items that have gone to this group as a whole. @param {MistakeGroup | undefined} group @returns {Set<string>} */
function itemsOfGroup(group) {
  return (group && tally().ofGroups.get(group.key)) ?? new Set();
}
