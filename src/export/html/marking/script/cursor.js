// `cursor`: the chosen lines of the code, to which an item or a comment is tied.

/** @typedef {{problem: string, file: string, line: number, element: HTMLElement}} CodeLine */

const cursor = {
  /** Every line on screen, file after file. @type {CodeLine[]} */
  lines: [],
  /** Places among those. The choice began at the anchor, and stays within its file. */
  anchor: -1,
  head: -1,
  /** The place is kept after the lines have been used, so that the arrows go on from there. */
  isChoosing: false,
};

function chosenLines() {
  const { lines, anchor, head, isChoosing } = cursor;
  return isChoosing ? lines.slice(Math.min(anchor, head), Math.max(anchor, head) + 1) : [];
}

function drawCursor() {
  for (const element of byId("code").querySelectorAll(".chosen")) element.classList.remove("chosen");
  for (const { element } of chosenLines()) element.classList.add("chosen");
}

function dropChoice() {
  cursor.isChoosing = false;
  drawCursor();
}

/** @returns {Lines[]} */
function asLines(chosen = chosenLines()) {
  if (chosen.length === 0) return [];
  const [{ problem, file, line }] = chosen;
  return [{ problem, file, first: line, last: chosen[chosen.length - 1].line }];
}

/** They are used once, so that the next item does not land on them by accident. */
function takeChosenLines() {
  const lines = asLines();
  dropChoice();
  return lines;
}

/** @param {number} place @param {boolean} extend @param {ScrollLogicalPosition} block */
function choose(place, extend, block = "nearest") {
  const line = cursor.lines[place];
  if (!line) return;
  const anchor = extend && cursor.isChoosing ? cursor.anchor : place;
  if (line.file !== cursor.lines[anchor].file || line.problem !== cursor.lines[anchor].problem) return;
  Object.assign(cursor, { anchor, head: place, isChoosing: true });
  drawCursor();
  line.element.scrollIntoView({ block });
}

/** Without a choice, it begins where the last one was, or else at the first line in sight. @param {number} step @param {boolean} extend */
function moveCursor(step, extend) {
  if (cursor.isChoosing) return choose(cursor.head + step, extend);
  const pane = byId("code").getBoundingClientRect();
  // A file's name covers the top of the pane.
  const heading = byId("code").querySelector("h3")?.getBoundingClientRect().height ?? 0;
  const isInSight = (/** @type {CodeLine} */ { element }) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > pane.top + heading + 1 && top < pane.bottom;
  };
  const last = cursor.lines[cursor.head];
  choose(last && isInSight(last) ? cursor.head : cursor.lines.findIndex(isInSight), false);
}

/** To the next of these lines, going round. @param {(line: CodeLine) => boolean} isWanted @param {string} otherwise */
function jump(isWanted, otherwise) {
  const places = cursor.lines.flatMap((line, place) => (isWanted(line) ? place : []));
  if (places.length === 0) return say(otherwise);
  choose(places.find((place) => place > cursor.head) ?? places[0], false, "center");
}

function jumpToMarkedLine() {
  // Of several lines in a row, it stops at the first.
  const starts = ".named, .removed + .line, .added:not(.added + *), .annotated:not(.annotated + *)";
  jump(({ element }) => element.matches(starts), "No line is marked.");
}

function jumpToFile() {
  cursor.head = Math.max(cursor.head, 0);
  const firsts = cursor.lines.filter((own, place) => own.file !== cursor.lines[place - 1]?.file || own.problem !== cursor.lines[place - 1].problem);
  jump((line) => firsts.includes(line), "There is no code.");
}

byId("code").addEventListener("click", (event) => {
  const element = event.target instanceof Element && event.target.closest(".line");
  // A drag selects text, to be copied.
  if (!event.shiftKey && !getSelection()?.isCollapsed) return;
  getSelection()?.removeAllRanges();
  choose(cursor.lines.findIndex((line) => line.element === element), event.shiftKey);
});
