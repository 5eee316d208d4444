// What a marker can do to students. Each function makes one step of it, for the student on screen or their group.

/** As many bits as the command's own ids, so that markers who know nothing of each other never make the same one. */
function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
}

/** A conflict is settled only in sight of both sides, so it is left alone off screen. @param {string} subject */
function targetsOf(subject) {
  const isDisputed = (/** @type {Member} */ student) => new Set(intendedActs(student, subject).map(saysYes)).size > 1;
  return targets().included.filter((student) => student === shownStudent() || !isDisputed(student));
}

/** The lines on which they have an item, in today's code. @param {Member} student @param {string} item */
function linesOfItem(student, item) {
  const act = unsavedFor(student)?.get(`item ${item}`)?.act;
  if (act?.kind === "item") return act.lines ?? [];
  return marksOf(student).annotations.find((own) => own.item === item)?.lines ?? [];
}

/** @param {Lines} a @param {Lines} b */
function areSameLines(a, b) {
  return a.problem === b.problem && a.file === b.file && a.first === b.first && a.last === b.last;
}

/** Gives it, or adds the chosen lines to it, or else takes it. @param {Member} shown @param {Item} item */
function itemStep(shown, item, chosen = takeChosenLines()) {
  const subject = `item ${item.id}`;
  const group = groupKey();
  const isOffered = group !== undefined && itemsOfGroup(order().groups.get(shown)).has(item.id);
  // Whoever has joined the group since it got the item gets it only after a look.
  const isUnseen = (/** @type {Member} */ student) =>
    isOffered && student !== shown && !viewed.has(student.id) && intendedActs(student, subject).length === 0;
  const students = targetsOf(subject).filter((student) => !isUnseen(student));
  const unseen = targetsOf(subject).filter(isUnseen);
  /** @type {(student: Member, given: boolean, lines?: Lines[]) => [Member, Act]} */
  const act = (student, given, lines = []) => [student, { kind: "item", item: item.id, given, lines, group }];

  const gifts = students.flatMap((student) => {
    const had = linesOfItem(student, item.id);
    const added = linesFor(shown, student, chosen).filter((lines) => !had.some((own) => areSameLines(own, lines)));
    return willHave(student, subject) && added.length === 0 ? [] : [act(student, true, [...had, ...added])];
  });
  if (gifts.length === 0 && unseen.length > 0) {
    say(`Only ${count(unseen.length, "new member")} of the group can still get it. Look at them first.`);
    return stepOf("", []);
  }
  if (gifts.length === 0) return stepOf(`took “${item.text}”`, students.map((student) => act(student, false)));
  const undecided = targets().leftOut.filter((student) => intendedActs(student, subject).length === 0);
  const note = unseen.length > 0 ? `, but not to ${count(unseen.length, "new member")} whom you have not seen` : "";
  const step = stepOf(`gave “${item.text}”${note}`, [...gifts, ...undecided.map((student) => act(student, false))]);
  return { ...step, students: gifts.map(([{ id }]) => id) };
}

/** @param {Member} shown @param {Item} item */
function toggleItem(shown, item) {
  if (isLeftOut(shown)) return say(LEFT_OUT);
  perform(itemStep(shown, item));
}

/** @param {Member} student @param {boolean} given */
function answerOffers(student, given) {
  const items = offersTo(student);
  if (items.length === 0) return say("Nothing is offered to this student.");
  const group = order().groups.get(student);
  const ofGroup = itemsOfGroup(group);
  const twins = (order().sameCode.get(student) ?? []).filter((twin) => twin !== student);
  /** @type {(item: Item) => [Member, Act]} */
  const act = ({ id }) => {
    const lines = twins.map((twin) => linesFor(twin, student, linesOfItem(twin, id))).find((own) => given && own.length > 0);
    return [student, { kind: "item", item: id, given, lines, group: ofGroup.has(id) ? group?.key : undefined }];
  };
  perform(stepOf(`${given ? "gave" : "declined"} ${items.map(({ text }) => `“${text}”`).join(", ")}`, items.map(act)));
}

/** Their comments, with the lines in today's code. @param {Member} student @returns {CommentAct[]} */
function commentsOf(student) {
  const { actions, annotations } = marksOf(student);
  // Both lists have the comments in the same order.
  const placed = annotations.filter(({ item }) => !item);
  const saved = actions.flatMap(({ act }) => (act.kind === "comment" && act.text ? act : []));
  const drafts = [...(unsavedFor(student)?.values() ?? [])].flatMap(({ act }) => (act.kind === "comment" ? act : []));
  const kept = saved.map((act, index) => ({ ...act, lines: placed[index]?.lines }));
  return [...kept.filter(({ comment }) => drafts.every((own) => own.comment !== comment)), ...drafts.filter(saysYes)];
}

/** @param {Member} shown @param {Member[]} students @param {CommentAct} act */
function saveComment(shown, students, act) {
  /** @type {[Member, Act][]} */
  const acts = students.map((student) => [student, { ...act, lines: linesFor(shown, student, act.lines ?? []) }]);
  perform(stepOf(act.text ? `commented “${act.text}”` : "deleted a comment", acts));
}

/** @param {Member} shown */
function finish(shown) {
  const needsLook = (/** @type {Member} */ student) => awaitsConfirming(marksOf(student)) || offersTo(student).length > 0;
  // Done would give full marks to a student who handed in nothing, though the page shows 0.
  const isExempt = (/** @type {Member} */ student) => marksOf(student).exemption !== null && !unsavedFor(student);
  // A student may have been done for earlier code.
  const isDue = (/** @type {Member} */ student) =>
    (!willHave(student, "done") && !isExempt(student)) || awaitsConfirming(marksOf(student));
  const students = targetsOf("done").filter((student) => isDue(student) && (student === shown || !needsLook(student)));
  perform(stepOf("called done", students.map((student) => [student, { kind: "done", done: true }])));
  const next = view.with ? nextUnfinished(listedStudents()[0]) : nextUnfinished(shown, true);
  go({ ...(next && viewOf(next)), ...ALONE });
}

function reopen() {
  const students = targetsOf("done").filter((student) => intendedActs(student, "done").some(saysYes));
  if (students.length === 0) return say("This student is not done yet.");
  perform(stepOf("called not done", students.map((student) => [student, { kind: "done", done: false }])));
}

/** @param {Member} shown */
function confirmMarks(shown) {
  const earlier = JSON.stringify(marksOf(shown).earlierCode);
  const hasSameChanges = (/** @type {Member} */ student) => JSON.stringify(marksOf(student).earlierCode) === earlier;
  if (!awaitsConfirming(marksOf(shown)) || unsavedFor(shown)?.has("confirm")) return say("There is nothing to confirm.");
  const students = view.with === "same" ? targets().included.filter(hasSameChanges) : [shown];
  perform(stepOf("confirmed the marks for the new code", students.map((student) => [student, { kind: "confirm" }])));
}

/** @param {Member} student */
function openConflicts(student) {
  return conflictsOf(student).filter(([{ act }]) => !unsavedFor(student)?.has(subjectOf(act)));
}

/** @param {Member} student @param {Action[]} conflict @param {boolean} isYes */
function settle(student, conflict, isYes) {
  const [{ act }] = conflict;
  const code = JSON.stringify(student.code[partIndex()]);
  const linesOf = (/** @type {Action} */ own) => (own.act.kind === "item" && JSON.stringify(own.code) === code ? (own.act.lines ?? []) : []);
  /** @type {Act} */
  const settled =
    act.kind === "item" ? { kind: "item", item: act.item, given: isYes, lines: conflict.flatMap(linesOf) } : { kind: "done", done: isYes };
  perform(stepOf("settled a conflict", [[student, settled]]));
}

/** `+` and `-` answer the first conflict, or else what is offered. @param {Member} student @param {boolean} isYes */
function answer(student, isYes) {
  const [conflict] = openConflicts(student);
  if (conflict) settle(student, conflict, isYes);
  else answerOffers(student, isYes);
}

/** Makes an item and gives it, as one step. @param {Member} shown @param {Item} item @param {Lines[]} lines */
function addItem(shown, item, lines) {
  const step = itemStep(shown, item, lines);
  perform({
    ...step,
    what: `made and gave “${item.text}”`,
    changes: [{ kind: "item", before: null, after: item }, ...step.changes],
    undo: [...step.undo, { kind: "item", before: item, after: null }],
  });
}

/** @param {Item} before @param {Item} after */
function changeItem(before, after) {
  const step = stepOf(`changed “${after.text}” to ${signed(after.points)}`, []);
  perform({ ...step, changes: [{ kind: "item", before, after }], undo: [{ kind: "item", before: after, after: before }] });
}

/** @param {Item} item @param {Member[]} holders Those whom the form showed. */
function removeItem(item, holders) {
  const step = stepOf(`removed “${item.text}”`, holders.map((student) => [student, { kind: "item", item: item.id, given: false }]));
  perform({
    ...step,
    changes: [...step.changes, { kind: "item", before: item, after: null }],
    undo: [{ kind: "item", before: null, after: item }, ...step.undo],
  });
}

function toggleStart() {
  const part = shownPart().id;
  const before = state.starts[partIndex()];
  const start = before === "full" ? "zero" : "full";
  const step = stepOf(`everyone's ${part} starts from ${start === "full" ? "full marks" : "zero"}`, []);
  perform({ ...step, changes: [{ kind: "start", part, start }], undo: [{ kind: "start", part, start: before }] });
}
