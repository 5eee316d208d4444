// Marking several students at once: a group that makes one mistake, or those who handed in the same code.

/** Those whose code has been on screen in this tab, by id. @type {Set<string>} */
const viewed = new Set();

/** The marker's students in the same "group" as the one on screen, or with the "same" code. @param {string} kind */
function companions(kind) {
  const student = shownStudent();
  if (!student) return [];
  const { students, groups, sameCode } = order();
  const group = groups.get(student);
  const all = kind === "group" ? group && students.filter((other) => groups.get(other) === group) : sameCode.get(student);
  return [...new Set([...(all ?? []).filter((other) => other.isInShare), student])];
}

function leftOutAliases() {
  return new Set(view.out.split(".").filter(Boolean));
}

/** Whom an action is for now, and who is left out of it. */
function targets() {
  const out = leftOutAliases();
  const all = view.with ? companions(view.with) : [shownStudent()].flatMap((student) => student ?? []);
  return { included: all.filter(({ alias }) => !out.has(alias)), leftOut: all.filter(({ alias }) => out.has(alias)) };
}

const LEFT_OUT = "This student is left out. Go to a member to mark the group, or close the group to mark this student.";

/** An action on them would be for everyone but the student on screen. @param {Member} student */
function isLeftOut(student) {
  return targets().leftOut.includes(student);
}

/** The key that actions record, if they are for a group of mistakes. */
function groupKey() {
  const student = shownStudent();
  return student && view.with === "group" ? order().groups.get(student)?.key : undefined;
}

/** The items that their group or the same code has, and on which nobody has decided for them. @param {Member} student */
function offersTo(student) {
  const ofGroup = itemsOfGroup(order().groups.get(student));
  const ofSameCode = tally().ofSameCode.get(order().sameCode.get(student) ?? []);
  const isOffered = (/** @type {Item} */ { id }) => ofGroup.has(id) || ofSameCode?.has(id);
  return shownItems().filter((item) => isOffered(item) && intendedActs(student, `item ${item.id}`).length === 0);
}

/** @param {string} kind */
function toggleTogether(kind) {
  if (view.with === kind) return go(ALONE);
  const members = companions(kind);
  if (members.length < 2) return say(kind === "group" ? "Nobody else is in this group." : "Nobody else has this code.");
  const group = kind === "group" ? order().groups.get(members[0]) : undefined;
  const given = itemsOfGroup(group);
  const leavesOut = (/** @type {Action} */ { act }) => act.kind === "item" && !act.given && given.has(act.item);
  const out = members.filter((member) => marksOf(member).actions.some(leavesOut));
  go({ with: kind, out: out.map(({ alias }) => alias).join(".") });
}

function toggleLeftOut() {
  const student = shownStudent();
  if (!student || !view.with) return say("Only a member of an open group can be left out.");
  const out = leftOutAliases();
  if (!out.delete(student.alias)) out.add(student.alias);
  go({ out: [...out].join(".") }, true);
}

/** The same lines in another student's copies of these files, if they have any. @param {Member} from @param {Member} to @param {Lines[]} all */
function linesFor(from, to, all) {
  if (from === to) return all;
  return all.flatMap((lines) => {
    const source = from.files.find(({ problem, name }) => problem === lines.problem && name === lines.file)?.source;
    const copy = to.files.find((file) => file.problem === lines.problem && file.source === source);
    return copy ? { ...lines, file: copy.name } : [];
  });
}

/** What must not change under the marker's hands without a word. */
function whatIsShown() {
  const student = shownStudent();
  return {
    items: student ? shownItems().map(({ id }) => id) : [],
    code: JSON.stringify(student?.code[partIndex()]),
    members: student && view.with ? JSON.stringify(companions(view.with).map(({ id, code }) => [id, code])) : "",
  };
}

/** @param {ReturnType<typeof whatIsShown>} before */
function tellWhatChanged(before) {
  const now = whatIsShown();
  if (!before.code) return;
  if (now.code === before.code && now.members === before.members) {
    const hasMoved = before.items.some((id, index) => index < now.items.length && now.items[index] !== id);
    if (hasMoved) interrupt("The items have other keys now", [el("p", {}, "Someone has changed the rubric.")]);
    return;
  }
  viewed.clear();
  go(ALONE, true);
  const what = now.code === before.code ? "The group has changed, and is closed." : "This student's work has changed.";
  interrupt("The class was graded again", [el("p", {}, what)]);
}
