// `drawRubric`: the student's mark on the part, and the items with their keys.

/** J and K choose lines. */
const ITEM_KEYS = [..."1234567890ABCDEFGHILMNOPQRSTUVWXYZ"];

/** @param {number} points */
function signed(points) {
  return `${points > 0 ? "+" : ""}${decimal(points, 2)}`.replace("-", "−");
}

/** @param {number} points */
function pointsLabel(points) {
  return el("span", { class: `points ${points < 0 ? "loss" : "gain"}` }, points !== 0 && signed(points));
}

/** A button that shows the key which does the same. @param {string} key @param {string} label @param {() => void} action */
function keyButton(key, label, action = () => press(key)) {
  return fill(button("", action), [el("kbd", {}, key), label]);
}

/** @param {Member} student */
function drawRubric(student) {
  const pane = byId("rubric");
  const part = shownPart();
  const marks = marksOf(student);
  const isOpen = marks.score === null && !marks.isDone && marks.soFar !== null;
  const score = `${showScore(isOpen ? marks.soFar : marks.score)} of ${showScore(part.maxScore)}`;
  const standing = marks.exemption ?? (marks.isDone ? "done" : "not done yet");
  const items = shownItems();
  const otherStart = state.starts[partIndex()] === "full" ? "zero" : "full marks";
  const details = el(
    "details",
    pane.querySelector("details")?.open ? { open: "" } : {},
    el("summary", {}, "How the mark adds up"),
    el("ul", { class: "explanation" }, masked(student, marks.explanation).map((line) => el("li", {}, line))),
    part.isManual && button(`Start everyone from ${otherStart}`, toggleStart, { id: "start" }),
  );
  pane.classList.toggle("many", view.with !== "");
  fill(pane, [
    el("header", {}, el("h2", {}, `${part.id}: `, el("span", { id: "score" }, score)), el("span", { id: "standing", class: "muted" }, standing)),
    marks.whyUnknown && !marks.hasConflict && !awaitsConfirming(marks) && el("p", { class: "muted" }, marks.whyUnknown),
    ...items.map((item, index) => itemRow(student, item, ITEM_KEYS[index])),
    items.length === 0 && el("p", { class: "muted" }, "This part has no items yet. Make one when you meet a mistake."),
    ...marks.annotations.filter(({ item, lines }) => !item && !lines?.length).map(annotationNote),
    el(
      "footer",
      {},
      keyButton("i", "New item"),
      keyButton("c", "Comment"),
      marks.isDone ? keyButton("o", "Not done") : keyButton("d", "Done"),
    ),
    details,
  ]);
}

/** @param {Member} student @param {Item} item @param {string | undefined} key */
function itemRow(student, item, key) {
  const annotation = marksOf(student).annotations.find((own) => own.item === item.id);
  const saved = state.items.find(({ id }) => id === item.id) ?? item;
  const places = (annotation?.lines ?? []).map((lines) => linesLabel(student, lines)).join(", ");
  const { included } = targets();
  const share = view.with && `${included.filter((own) => marksOf(own).annotations.some((one) => one.item === item.id)).length} of ${included.length}`;
  const give = fill(button("", () => toggleItem(student, item), { class: "give", "aria-pressed": String(Boolean(annotation)) }), [
    key && el("kbd", {}, key),
    pointsLabel(saved.points),
    el("span", { class: "text" }, annotation && "✓ ", saved.text, muted(` ${places}`)),
    share && flag(share),
  ]);
  const holders = button(`${tally().holders.get(item.id)?.size ?? 0} ✎`, () => editItem(item), { class: "holders", title: "Who has it, and change it" });
  const row = el("div", { class: "item" }, give, holders);
  row.classList.toggle("given", Boolean(annotation));
  row.classList.toggle("saving", Boolean(unsavedFor(student)?.has(`item ${item.id}`)) || !state.items.includes(item));
  return row;
}
