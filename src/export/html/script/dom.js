// `el` and its kin. All text reaches the page through them, as text nodes, so none becomes markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** Characters that would be unseen, or would reorder the text around them. */
const INVISIBLE = /(?![\n\t\u200C\u200D])[\p{Cc}\p{Cf}\u2028\u2029\uFFFE\uFFFF]/gu;

/** @param {string} text */
function printable(text) {
  return text.replaceAll("\r\n", "\n").replace(INVISIBLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(2, "0");
    return code.length === 2 ? `\\x${code}` : `\\u{${code}}`;
  });
}

/**
 * Replaces what `element` holds.
 * @template {Element} E
 * @param {E} element @param {Child[]} children @param {Attributes} attributes
 */
function fill(element, children, attributes = {}) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, printable(String(value)));
  element.replaceChildren();
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function el(tag, attributes, ...children) {
  return fill(document.createElement(tag), children.flat(), attributes);
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), children.flat(), attributes);
}

/** @param {string} id */
function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} label @param {() => void} action @param {Attributes} attributes */
function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} title @param {(Child | Child[])[]} children */
function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", {}, title), ...children);
}

/** @param {string} text */
function muted(text) {
  return el("span", { class: "muted" }, text);
}

/** @param {string} text */
function flag(text) {
  return el("span", { class: "flag" }, text);
}

/** @param {{id: string, name: string}} who */
function nameOf(who) {
  return [who.id, who.name && muted(` ${who.name}`)];
}

/** @param {number} number @param {number} places */
function decimal(number, places) {
  return String(Number(number.toFixed(places)));
}

/** An unknown score is never shown as 0. @param {?number} score */
function showScore(score) {
  return score === null ? "?" : decimal(score, 2);
}

/** @param {?number} ms */
function showTime(ms) {
  if (ms === null) return "";
  return ms < 999.5 ? `${decimal(ms, ms < 10 ? 1 : 0)} ms` : `${decimal(ms / 1000, 2)} s`;
}

/** A run that was stopped needs more than its time. @param {number} ms @param {boolean} [wasStopped] */
function showRunTime(ms, wasStopped) {
  return `${wasStopped ? "over " : ""}${showTime(ms)}`;
}

/** @param {?number} kib */
function showSize(kib) {
  if (kib === null) return "";
  return kib < 1024 ? `${kib} KiB` : `${decimal(kib / 1024, 1)} MiB`;
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
