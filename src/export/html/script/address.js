// `view`: all that the page shows, which is kept in the address so that reload, Back and a bookmark work.
// It holds ids and names rather than positions, so that a bookmark outlasts a new grading.
// Each page has its own `EMPTY_VIEW` and `drawView`.

let view = viewInAddress();

/** A function stands for changes that depend on the view. @typedef {Partial<View> | (() => Partial<View>)} Changes */

/** What each link changes. Its address also holds the rest of the view. @type {WeakMap<Element, Changes>} */
const changesByLink = new WeakMap();

/** @returns {View} */
function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.keys(EMPTY_VIEW).map((key) => [key, given.get(key) ?? ""]);
  return { ...EMPTY_VIEW, ...Object.fromEntries(entries) };
}

/** @param {Changes} changes */
function addressWith(changes) {
  const changed = { ...view, ...(typeof changes === "function" ? changes() : changes) };
  return `#${new URLSearchParams(Object.entries(changed).filter(([, value]) => value))}`;
}

/**
 * Changes the view. A small step, such as one more letter in a search, gets no place of its own in the history.
 * @param {Partial<View>} changes
 */
function go(changes, isSmallStep = false) {
  const before = addressWith({});
  view = { ...view, ...changes };
  const address = addressWith({});
  if (address === before) return;
  history[isSmallStep ? "replaceState" : "pushState"](null, "", address);
  drawView();
}

/** @param {Changes} changes @param {Attributes} attributes @param {(Child | Child[])[]} children */
function link(changes, attributes, ...children) {
  const element = el("a", { ...attributes, href: addressWith(changes) }, ...children);
  changesByLink.set(element, changes);
  return element;
}

function updateLinks() {
  for (const element of document.querySelectorAll("a")) element.href = addressWith(changesByLink.get(element) ?? {});
}
