// `order`: the marker's students in the order in which one part is marked, and the moves between them.

/**
 * @typedef {object} Order
 * @property {Member[]} students
 * @property {Map<Member, number>} places
 * @property {Map<Member, MistakeGroup>} groups
 * @property {Map<Member, Member[]>} sameCode Everyone in the class with that code.
 */

/** @type {{outline: ?Outline, of: string, order: ?Order}} */
const lastOrder = { outline: null, of: "", order: null };

function order() {
  const wanted = `${partIndex()} ${view.names}`;
  if (!lastOrder.order || lastOrder.outline !== state.outline || lastOrder.of !== wanted) {
    Object.assign(lastOrder, { outline: state.outline, of: wanted });
    lastOrder.order = newOrder(partIndex());
  }
  return lastOrder.order;
}

/**
 * The lists of those with the same key, in the order of their first members.
 * @template T
 * @param {T[]} all @param {(one: T) => string} keyOf
 */
function gathered(all, keyOf) {
  /** @type {Map<string, T[]>} */
  const lists = new Map();
  for (const one of all) {
    const key = keyOf(one);
    const list = lists.get(key) ?? [];
    list.push(one);
    lists.set(key, list);
  }
  return [...lists.values()];
}

/** @param {number} part @returns {Order} */
function newOrder(part) {
  const everyone = [...state.outline.students];
  if (areNamesHidden()) everyone.sort(byAlias);
  const hasCode = (/** @type {Member} */ student) => Object.values(student.code[part]).some(Boolean);
  const sets = gathered(everyone.filter(hasCode), (student) => JSON.stringify(student.code[part]));
  const withCode = sets.flat();
  const ranks = new Map(withCode.map((student, rank) => [student, rank]));

  /** @type {Map<Member, MistakeGroup>} */
  const groups = new Map();
  for (const group of gathered(state.outline.parts[part].groups, ({ tests }) => JSON.stringify(tests)).flat()) {
    const rankOf = (/** @type {Member} */ student) => (student.id === group.typical ? -1 : (ranks.get(student) ?? 0));
    const members = group.students.flatMap((id) => state.byId.get(id) ?? []);
    for (const student of members.sort((a, b) => rankOf(a) - rankOf(b))) groups.set(student, group);
  }
  const students = [...new Set([...groups.keys(), ...withCode, ...everyone])].filter((student) => student.isInShare);
  return {
    students,
    places: new Map(students.map((student, place) => [student, place])),
    groups,
    sameCode: new Map(sets.flatMap((set) => set.map((student) => [student, set]))),
  };
}

/** @param {Member} student @returns {Partial<View>} */
function viewOf(student) {
  return { student: keyOf(student), on: "", test: "" };
}

/** Those whom the list shows. */
function listedStudents() {
  return view.with ? companions(view.with) : order().students;
}

/** Within a group it goes round. @param {number} step */
function neighbour(step) {
  const students = listedStudents();
  const place = students.findIndex((student) => student === shownStudent()) + step;
  return view.with ? students.at(place % students.length) : students[place];
}

/** @param {number} step */
function moveBy(step) {
  const student = neighbour(step);
  if (student) go(viewOf(student), true);
  else say(step > 0 ? "This is the last student." : "This is the first student.");
}

/** The first from this student on who still needs marking, going round at the end. @param {Member | undefined} start */
function nextUnfinished(start, skips = false) {
  const { students, places } = order();
  const first = (start && places.get(start)) ?? 0;
  const part = partIndex();
  for (let step = skips ? 1 : 0; step < students.length; step++) {
    const student = students[(first + step) % students.length];
    if (!isFinished(marksOf(student, part)) && !isBeingFinished(student)) return student;
  }
  return undefined;
}

/** @param {number} step */
function movePart(step) {
  const { parts } = state.outline;
  go({ part: parts.at((partIndex() + step) % parts.length)?.id, student: "", on: "", test: "", ...ALONE });
}
