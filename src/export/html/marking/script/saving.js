// `perform`: sends a step's changes to the command, one after the other, and remembers how to undo them.
// A key is bound to its students when it is pressed. The page shows the result only when it is on disk.

/**
 * @typedef {{student: string, part: string, act: Act, code: Code, restores?: Code}} Draft
 * @typedef {{kind: "actions", drafts: Draft[]} | {kind: "item", before: ?Item, after: ?Item}
 *   | {kind: "start", part: string, start: string}} Change
 * @typedef {{what: string, students: string[], place: {part: string, student?: string}, changes: Change[], undo: Change[]}} Step
 * @typedef {{done: Step[], undone: Step[]}} Steps
 */

const STEPS_KEPT = 200;

/** It outlasts a reload. The token is in the path, so another command starts afresh. @type {Steps} */
let steps = JSON.parse(sessionStorage.getItem(location.pathname) ?? '{"done": [], "undone": []}');

/** What is not on disk yet, in order. @type {{step: Step, verb: string, changes: Change[], stepsBefore: Steps, shown?: Fetched}[]} */
let unsaved = [];

/** The last unsaved draft on each subject, by student and part. @type {Map<string, Map<string, Draft>>} */
const unsavedDrafts = new Map();

/** @param {Member} student */
function unsavedFor(student) {
  return unsavedDrafts.size > 0 ? unsavedDrafts.get(JSON.stringify([student.id, shownPart().id])) : undefined;
}

function indexUnsaved() {
  unsavedDrafts.clear();
  for (const change of unsaved.flatMap(({ changes }) => changes)) {
    for (const draft of change.kind === "actions" ? change.drafts : []) {
      const key = JSON.stringify([draft.student, draft.part]);
      unsavedDrafts.set(key, (unsavedDrafts.get(key) ?? new Map()).set(subjectOf(draft.act), draft));
    }
  }
}

/** What will stand on a subject once all is saved. @param {Member} student @param {string} subject */
function intendedActs(student, subject) {
  const draft = unsavedFor(student)?.get(subject);
  return draft ? [draft.act] : actionsOn(student, subject).map(({ act }) => act);
}

/** @param {Member} student @param {string} subject */
function willHave(student, subject) {
  const acts = intendedActs(student, subject);
  return acts.length > 0 && acts.every(saysYes);
}

/** @param {Member} student */
function isBeingFinished(student) {
  return Boolean(unsavedFor(student)?.has("done")) && willHave(student, "done");
}

/** The part's items as they will be, so that a new one has its key at once. */
function shownItems() {
  const items = new Map(state.items.map((item) => [item.id, item]));
  for (const change of unsaved.flatMap(({ changes }) => changes)) {
    if (change.kind === "item" && change.after) items.set(change.after.id, change.after);
    else if (change.kind === "item" && change.before) items.delete(change.before.id);
  }
  const { id } = shownPart();
  return [...items.values()].filter((item) => item.part === id);
}

/** The draft that puts back what stands now. Of a conflict, it puts back the other side. @param {Member} student @param {Draft} draft @returns {Draft} */
function inverseOf(student, draft) {
  const { act } = draft;
  if (act.kind === "confirm") return { ...draft, restores: { ...draft.code, ...marksOf(student).earlierCode } };
  const earlier = unsavedFor(student)?.get(subjectOf(act));
  if (earlier) return earlier;
  const standing = actionsOn(student, subjectOf(act));
  const action = standing.find((own) => saysYes(own.act) !== saysYes(act)) ?? standing[0];
  if (action) return { ...draft, act: action.act, restores: action.code };
  if (act.kind === "item") return { ...draft, act: { kind: "item", item: act.item, given: false } };
  return { ...draft, act: act.kind === "done" ? { ...act, done: false } : { ...act, text: "", lines: [] } };
}

/** @param {string} what @param {[Member, Act][]} acts @returns {Step} */
function stepOf(what, acts) {
  const part = shownPart().id;
  const drafts = acts.map(([student, act]) => ({ student: student.id, part, act, code: student.code[partIndex()] }));
  const inverses = drafts.map((draft, index) => inverseOf(acts[index][0], draft));
  return {
    what,
    students: [...new Set(drafts.map(({ student }) => student))],
    place: { part, student: shownStudent()?.id },
    changes: drafts.length > 0 ? [{ kind: "actions", drafts }] : [],
    undo: drafts.length > 0 ? [{ kind: "actions", drafts: inverses }] : [],
  };
}

/** @param {Step} step */
function perform(step) {
  if (step.changes.length === 0) return;
  const student = shownStudent();
  const after = { done: [...steps.done.slice(1 - STEPS_KEPT), step], undone: [] };
  enqueue(step, "Saved", step.changes, after, student && workOf(student));
}

function undo() {
  const step = steps.done.at(-1);
  if (!step) return say("There is nothing to undo.");
  showPlaceOf(step);
  const done = steps.done.slice(0, -1);
  if (!stillStand(step.changes)) return dropStep(step, { ...steps, done });
  // An item that others have got since it was made stays in the rubric.
  const isInUse = (/** @type {Change} */ change) =>
    change.kind === "item" && change.before && !change.after && holdersOf(change.before).some(({ id }) => !step.students.includes(id));
  const changes = step.undo.filter((change) => !isInUse(change));
  enqueue(step, "Undone", changes, { done, undone: changes.length < step.undo.length ? [] : [...steps.undone, step] });
}

function redo() {
  const step = steps.undone.at(-1);
  if (!step) return say("There is nothing to redo.");
  showPlaceOf(step);
  const undone = steps.undone.slice(0, -1);
  if (!stillStand(step.undo)) return dropStep(step, { ...steps, undone });
  enqueue(step, "Redone", step.changes, { done: [...steps.done, step], undone });
}

/** Whether their comments read as they left them. Otherwise going back would delete someone's words. @param {Change[]} changes */
function stillStand(changes) {
  const drafts = changes.flatMap((change) => (change.kind === "actions" ? change.drafts : []));
  return drafts.every(({ student, act }) => {
    const member = state.byId.get(student);
    if (act.kind !== "comment" || !member) return true;
    return intendedActs(member, subjectOf(act)).every((own) => own.kind === "comment" && own.text === act.text);
  });
}

/** @param {Step} step @param {Steps} others */
function dropStep(step, others) {
  steps = others;
  interrupt("That comment stays", [el("p", {}, `Someone has changed it since you ${describe(step)}.`)]);
}

/** @param {Step} step */
function showPlaceOf({ place }) {
  const student = state.byId.get(place.student ?? "");
  const isInSight = place.part === shownPart().id && student === shownStudent();
  if (student && !isInSight) go({ part: place.part, ...viewOf(student), ...ALONE });
}

/** @param {Step} step */
function describe({ what, students }) {
  const only = students.length === 1 ? state.byId.get(students[0]) : undefined;
  return students.length === 0 ? what : `${what} (${only ? labelOf(only) : count(students.length, "student")})`;
}

/** @param {Step} step @param {string} verb @param {Change[]} changes @param {Steps} stepsAfter @param {Fetched} [shown] */
function enqueue(step, verb, changes, stepsAfter, shown) {
  // Only what the marker could see when they pressed the key is replaced. The rest may be a conflict.
  const withSeen = (/** @type {Draft} */ draft) => {
    const part = state.outline.parts.findIndex(({ id }) => id === draft.part);
    return { ...draft, seen: state.marks.get(draft.student)?.[part]?.actions.map(({ id }) => id) };
  };
  const sent = changes.map((change) => (change.kind === "actions" ? { ...change, drafts: change.drafts.map(withSeen) } : change));
  unsaved.push({ step, verb, changes: sent, stepsBefore: steps, shown });
  steps = stepsAfter;
  indexUnsaved();
  if (unsaved.length === 1) saveAll();
  drawView();
}

async function saveAll() {
  while (unsaved.length > 0) {
    const { step, verb, changes, shown } = unsaved[0];
    try {
      await shown?.loaded;
      if (shown?.error) throw new Error("the page could not show that student's code");
      for (const change of changes) takeUpdate(await ask("save", { since: state.revision, change }));
    } catch (error) {
      return giveUp(/** @type {Error} */ (error));
    }
    unsaved.shift();
    indexUnsaved();
    say(() => `${verb}: ${describe(step)}`);
    drawView();
  }
}

/** The later steps were made in the belief that this one had worked, so they are dropped too. @param {Error} error */
function giveUp(error) {
  const lost = unsaved;
  steps = lost[0].stepsBefore;
  unsaved = [];
  indexUnsaved();
  showPlaceOf(lost[0].step);
  say("");
  drawView();
  const list = lost.map(({ step, verb }) => el("li", {}, verb === "Undone" && "undoing: ", describe(step)));
  const doubt = error instanceof Stopped && el("p", {}, "The first may have reached the disk. The page will show it if so.");
  interrupt("Not saved", [el("p", { class: "alert" }, error.message), el("ul", {}, list), doubt]);
}

addEventListener("beforeunload", (event) => {
  if (unsaved.length > 0) event.preventDefault();
});
addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify(unsaved[0]?.stepsBefore ?? steps));
  } catch {
    // The steps are too many to keep, and those of an earlier visit no longer come last.
    sessionStorage.removeItem(location.pathname);
  }
});
