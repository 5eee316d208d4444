// `state`: the class, the rubric and the marks, as the command last said that they are on disk.

/**
 * @typedef {Record<string, string>} Code A digest of a student's code, by problem.
 * @typedef {{problem: string, file: string, first: number, last: number}} Lines
 * @typedef {{id: string, part: string, text: string, points: number}} Item
 * @typedef {{kind: "item", item: string, given: boolean, lines?: Lines[], group?: string}} ItemAct
 * @typedef {{kind: "comment", comment: string, text: string, lines?: Lines[]}} CommentAct
 * @typedef {ItemAct | CommentAct | {kind: "done", done: boolean} | {kind: "confirm"}} Act
 * @typedef {{id: string, by: string, act: Act, code: Code}} Action
 * @typedef {{item?: ?string, text: string, points: number, lines?: Lines[]}} Annotation
 * @typedef {{key: string, summary: string, tests: string[], students: string[], typical: string}} MistakeGroup
 * @typedef {{id: string, maxScore: number, isManual: boolean, problem: string | null, groups: MistakeGroup[]}} Part
 * @typedef {{id: string, name: string, alias: string, isInShare: boolean, verdicts: (string | null)[], code: Code[],
 *   files: {problem: string, name: string, source: string, cells: ?number[]}[]}} Member
 * @typedef {{assignment: string, marker: string, share: ?string, alert: ?string, parts: Part[], students: Member[]}} Outline
 * @typedef {{score: ?number, soFar: ?number, exemption: ?string, whyUnknown: ?string, explanation: string[], isDone: boolean,
 *   hasConflict: boolean, annotations: Annotation[], earlierCode: Code, actions: Action[]}} Marks
 * @typedef {{revision: number, trouble: ?string, warnings: Warning[], outline: ?Outline, items: Item[], starts: string[],
 *   marks: {student: string, parts: Marks[]}[]}} Update
 */

const state = {
  revision: 0,
  /** @type {Outline} */
  outline: { assignment: "", marker: "", share: null, alert: null, parts: [], students: [] },
  /** @type {Map<string, Member>} */
  byId: new Map(),
  /** @type {Map<string, Member>} */
  byAlias: new Map(),
  /** By student, one for each part. @type {Map<string, Marks[]>} */
  marks: new Map(),
  /** @type {Item[]} */
  items: [],
  /** @type {string[]} */
  starts: [],
  /** @type {Warning[]} */
  warnings: [],
  /** Why the command cannot read its files. @type {?string} */
  trouble: null,
  isStopped: false,
};

/** Answers may overtake each other. Each has all that the page lacked when it asked. @param {Update} update */
function takeUpdate({ outline, marks, ...rest }) {
  if (rest.revision <= state.revision) return;
  const before = whatIsShown();
  Object.assign(state, rest);
  if (outline) {
    state.outline = outline;
    state.byId = new Map(outline.students.map((student) => [student.id, student]));
    state.byAlias = new Map(outline.students.map((student) => [student.alias, student]));
  }
  for (const { student, parts } of marks) state.marks.set(student, parts);
  tellWhatChanged(before);
  drawView();
}

/** Of the part in the view. It is the first manual one unless the address says otherwise. */
function partIndex() {
  const { parts } = state.outline;
  const named = parts.findIndex(({ id }) => id === view.part);
  return named >= 0 ? named : Math.max(0, parts.findIndex((part) => part.isManual));
}

function shownPart() {
  return state.outline.parts[partIndex()];
}

function shownStudent() {
  return state.byId.get(view.student) ?? state.byAlias.get(view.student);
}

/** @param {Member} student */
function marksOf(student, part = partIndex()) {
  const marks = state.marks.get(student.id)?.[part];
  if (!marks) throw new Error("the command sent a student without marks");
  return marks;
}

/** Two actions with the same subject take each other's place. @param {Act} act */
function subjectOf(act) {
  if (act.kind === "item") return `item ${act.item}`;
  return act.kind === "comment" ? `comment ${act.comment}` : act.kind;
}

/** Whether it gives, says or finishes something. @param {Act} act */
function saysYes(act) {
  if (act.kind === "item") return act.given;
  if (act.kind === "comment") return act.text !== "";
  return act.kind === "done" && act.done;
}

/** @param {Member} student @param {string} subject */
function actionsOn(student, subject) {
  return marksOf(student).actions.filter(({ act }) => subjectOf(act) === subject);
}

/** The actions that disagree, in a list for each subject. @param {Member} student */
function conflictsOf(student) {
  const { actions, hasConflict } = marksOf(student);
  const subjects = new Set(hasConflict ? actions.flatMap(({ act }) => (act.kind === "comment" ? [] : subjectOf(act))) : []);
  const lists = [...subjects].map((subject) => actionsOn(student, subject));
  return lists.filter((list) => new Set(list.map(({ act }) => saysYes(act))).size > 1);
}

/** Whether what is marked is about earlier code. @param {Marks} marks */
function awaitsConfirming(marks) {
  return Object.keys(marks.earlierCode).length > 0;
}

/** @param {Marks} marks */
function isFinished(marks) {
  return (marks.isDone || marks.exemption !== null) && !marks.hasConflict && !awaitsConfirming(marks);
}
