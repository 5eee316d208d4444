// The forms for a comment, an item and a search, and the messages that must be read before marking goes on.

const form = /** @type {HTMLDialogElement} */ (byId("form"));

/** As the command's limit. */
const LONGEST_TEXT = 10_000;
const MATCHES_SHOWN = 10;

/** Shows the message that came while the marker was typing. @type {(() => void) | null} */
let showInterruption = null;

/** @param {string} title @param {(Child | Child[])[]} children @param {() => void} submit */
function openForm(title, children, submit, style = "") {
  const element = el("form", {}, el("h2", { id: "form-title" }, title), ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    form.close();
    (showInterruption ?? submit)();
  });
  showInterruption = null;
  form.close();
  fill(form, [element], { class: style });
  form.showModal();
  return element;
}

/** @param {string} label @param {Child[]} others */
function formButtons(label, ...others) {
  const cancel = keyButton("Esc", "Cancel", () => form.close());
  return el("footer", {}, el("button", {}, el("kbd", {}, "Enter"), label), cancel, el("span", { class: "spacer" }), others);
}

/** Keys that were meant for marking do nothing until it is closed. @param {string} title @param {Child[]} children */
function interrupt(title, children) {
  const field = form.open ? (form.querySelector("textarea") ?? form.querySelector("input")) : null;
  const show = () => {
    const kept = field?.value ? quoted(["You were typing", field.value]) : [];
    const footer = el("footer", {}, el("button", { autofocus: "" }, el("kbd", {}, "Enter"), "Go on"));
    const element = openForm(title, [children, kept, footer], () => {}, "wide");
    // Space would press the button.
    for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
      element.addEventListener(kind, (event) => event.key === " " && event.preventDefault());
    }
  };
  if (!field) return show();
  // The field stays, since the rest of the sentence would otherwise be taken for keys.
  showInterruption = show;
  byId("form-title").after(el("p", { class: "alert" }, `${title}. This will not be saved, and Enter says why.`));
}

/** @param {Member} shown @param {Member[]} students @param {Lines[]} lines */
function audience(shown, students, lines) {
  const who = students.length === 1 ? labelOf(students[0]) : count(students.length, "student");
  return el("p", { class: "muted" }, [`For ${who}`, ...lines.map((own) => linesLabel(shown, own))].join(", on "));
}

/** A comment that is already on the chosen lines, or with none chosen on no lines, is opened again. @param {Member} shown */
function editComment(shown) {
  const chosen = asLines();
  const [place] = chosen;
  const holds = (/** @type {Lines} */ own) =>
    own.problem === place.problem && own.file === place.file && own.first <= place.first && place.last <= own.last;
  const { included } = targets();
  const readersOf = (/** @type {CommentAct} */ act) => included.filter((student) => willHave(student, subjectOf(act)));
  // What was said to one student alone must not reach their group.
  const isForTargets = (/** @type {CommentAct} */ act) => included.length === 1 || readersOf(act).length > 1;
  const old = commentsOf(shown).filter(isForTargets).find(({ lines = [] }) => (place ? lines.some(holds) : lines.length === 0));
  const lines = old?.lines ?? chosen;
  const students = old ? readersOf(old) : included;
  const field = el("textarea", { rows: 5, maxlength: LONGEST_TEXT, "aria-label": "Comment" });
  field.value = old?.text ?? "";
  const note = el("p", { class: "muted" }, `Shift+Enter starts a new line.${old ? " An empty comment is deleted." : ""}`);
  const element = openForm(old ? "Change the comment" : "Comment", [audience(shown, students, lines), field, note, formButtons("Save")], () => {
    const text = field.value.trim();
    dropChoice();
    if (text === (old?.text ?? "")) return;
    // If another marker has changed it meanwhile, both texts stay.
    const isSame = old && commentsOf(shown).some((own) => own.comment === old.comment && own.text === old.text);
    if (isSame || text) saveComment(shown, students, { kind: "comment", comment: isSame ? old.comment : newId(), text, lines });
    else say("Someone has changed that comment meanwhile, so it stays.");
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit();
  });
}

/** The fields of an item, and a function that reads them. @param {Item} item */
function itemFields(item) {
  const text = el("input", { name: "text", required: "", pattern: ".*\\S.*", maxlength: LONGEST_TEXT, autocomplete: "off" });
  const points = el("input", { name: "points", required: "", pattern: "[+\\-−]?(\\d{1,6}|\\d{0,6}[.,]\\d{1,2})", title: "A number, such as -2 or 0.5", autocomplete: "off" });
  text.value = item.text;
  points.value = item.text && String(item.points);
  // A field drops the line breaks that a hand-written item may have.
  const untouched = text.value;
  return {
    fields: [el("label", {}, "What the student reads", text), el("label", {}, "Points ", muted("-2 takes two away, and 0 is a plain comment"), points)],
    points,
    read: () => ({
      ...item,
      text: text.value === untouched ? item.text : text.value.trim(),
      points: Number(points.value.replace("−", "-").replace(",", ".")),
    }),
  };
}

/** @param {Member} shown */
function newItem(shown) {
  const { fields, read } = itemFields({ id: newId(), part: shownPart().id, text: "", points: 0 });
  const parts = [audience(shown, targets().included, asLines()), fields, formButtons("Make and give")];
  openForm(`New item for ${shownPart().id}`, parts, () => addItem(shown, read(), takeChosenLines()));
}

/** @param {Item} item */
function editItem(item) {
  const { fields, points, read } = itemFields(item);
  const holders = holdersOf(item);
  const links = holders.map((student) => el("li", {}, link({ ...viewOf(student), ...ALONE }, {}, labelOf(student))));
  const remove = button(holders.length > 0 ? "Take from all and remove" : "Remove", () => {
    form.close();
    removeItem(item, holders);
  }, { id: "remove" });
  const who = [el("h3", {}, `Given to ${count(holders.length, "student")}`), el("ul", { id: "holders" }, links)];
  openForm("Change the item", [fields, formButtons("Save", remove), who], () => {
    const after = read();
    if (after.text !== item.text || after.points !== item.points) changeItem(item, after);
  });
  points.select();
  points.focus();
}

function findStudent() {
  const indexed = order().students.map((student) => ({ student, index: new NameIndex(areNamesHidden() ? [labelOf(student)] : [student.id, student.name]) }));
  const field = el("input", { type: "text", autocomplete: "off", "aria-label": "Name or id" });
  const list = el("ul", {});
  const matches = () => {
    const words = wordsOf(field.value);
    const fits = indexed.map(({ student, index }) => ({ student, fit: index.fit(words) })).filter(({ fit }) => fit > 0);
    return fits.sort((a, b) => b.fit - a.fit).slice(0, MATCHES_SHOWN).map(({ student }) => student);
  };
  field.addEventListener("input", () => fill(list, matches().map((student) => el("li", {}, link({ ...viewOf(student), ...ALONE }, {}, labelOf(student))))));
  openForm("Find a student", [field, list, formButtons("Open the first")], () => {
    const [student] = matches();
    if (student) go({ ...viewOf(student), ...ALONE });
    else say("Nobody matches.");
  });
}

// What a closed form holds would stay in the page when names are hidden.
form.addEventListener("close", () => {
  if (form.open) return;
  fill(form, []);
  showInterruption?.();
});
