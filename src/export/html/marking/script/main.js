// `drawView`: makes the page show the view and the state.

const STOPPED = "The command has stopped, or cannot be reached, so nothing more can be saved. All that this page shows is on disk. " +
  "Run `grader mark` again, and open the address that it prints.";

/** A function, so that a name in it is hidden with the others. @type {() => string} */
let message = () => "";

/** @param {string | (() => string)} text */
function say(text) {
  message = typeof text === "string" ? () => text : text;
  drawStatus();
}

function drawStatus() {
  fill(byId("status"), [unsaved.length > 0 ? `Saving: ${describe(unsaved[0].step)}…` : message()]);
  byId("status").ariaBusy = String(unsaved.length > 0);
}

function drawAlerts() {
  const sentences = state.warnings.map((warning) => (areNamesHidden() && warning.students.length > 0 ? "There is a warning about students. Show names to read it." : warning.sentence));
  const cause = areNamesHidden() ? "a file cannot be read. Show names to learn which." : state.trouble;
  const trouble = state.trouble && `Nothing can be saved until this is mended: ${cause}`;
  const alerts = state.isStopped ? [STOPPED] : [trouble, state.outline.alert, ...new Set(sentences)];
  const text = alerts.filter(Boolean).join("\n");
  // A screen reader would read it out again.
  if (byId("alert").textContent !== printable(text)) fill(byId("alert"), [text]);
  document.body.classList.toggle("stopped", state.isStopped);
}

function drawTop() {
  const { assignment, marker, share, parts } = state.outline;
  const { students } = order();
  const part = partIndex();
  const { finished } = tally();
  const tabs = parts.map(({ id }, index) =>
    link({ part: id, student: "", on: "", test: "", ...ALONE }, index === part ? { "aria-current": "page" } : {}, id),
  );
  fill(byId("top"), [
    el("h1", {}, `Marking ${assignment}`),
    el("nav", { class: "tabs", "aria-label": "Parts" }, tabs),
    el("progress", { value: finished, max: Math.max(1, students.length), "aria-labelledby": "progress" }),
    el("span", { id: "progress" }, `${finished} of ${students.length} done`),
    el("span", { class: "spacer" }),
    muted(`as ${marker}${share ? `, share ${share}` : ""}`),
    keyButton("u", "Undo"),
    keyButton("h", areNamesHidden() ? "Show names" : "Hide names"),
    keyButton("?", "Keys"),
  ]);
  document.title = printable(`${shownPart().id} · Marking ${assignment}`);
}

/** @param {Member} student */
function drawWho(student) {
  const students = listedStudents();
  const place = students.indexOf(student);
  const markers = new Set(marksOf(student).actions.map(({ by }) => by));
  fill(byId("who"), [
    el("h2", {}, labelOf(student)),
    !areNamesHidden() && student.name && muted(student.id),
    !student.isInShare && flag("in another share"),
    markers.size > 0 && muted(`marked by ${[...markers].join(" and ")}`),
    el("span", { class: "spacer" }),
    place >= 0 && muted(`${place + 1} of ${students.length}`),
    keyButton("p", "Previous"),
    keyButton("n", "Next"),
  ]);
}

/** Makes the address name a part and a student that exist, the latter as names are shown now. */
function completeView() {
  const named = shownStudent();
  const isLost = (view.student !== "" && !named) || (view.part !== "" && view.part !== shownPart().id);
  if (isLost) say("The address named a student or a part that this assignment does not have.");
  const student = named ?? nextUnfinished(undefined) ?? order().students.at(0);
  const isTogether = named && (view.with === "group" || view.with === "same");
  view = { ...view, part: shownPart().id, student: student ? keyOf(student) : "", ...(!isTogether && ALONE) };
  if (location.hash !== addressWith({})) history.replaceState(null, "", addressWith({}));
}

function drawView() {
  drawAlerts();
  drawStatus();
  if (state.outline.parts.length === 0) return;
  completeView();
  drawTop();
  const student = shownStudent();
  if (!student) {
    for (const id of ["students", "banners", "code", "rubric", "failure"]) fill(byId(id), []);
    fill(byId("who"), ["Nobody is in this share."]);
    return;
  }
  const work = workOf(student);
  if (work.work) viewed.add(student.id);
  drawList(student);
  drawWho(student);
  drawBanners(student, work);
  drawRubric(student);
  drawFailure(student, work);
  drawCode(student, work);
  if (work.work && !state.isStopped) fetchAhead();
}

addEventListener("popstate", () => {
  // A form is about the student who was on screen.
  form.close();
  // Back must not bring the names back.
  view = { ...viewInAddress(), ...(areNamesHidden() && { names: view.names }) };
  drawView();
});
const hints = { 1: "item", "↓": "line", c: "comment", d: "done", g: "group", t: "test", "/": "find" };
fill(byId("keys"), Object.entries(hints).flatMap(([key, meaning]) => [el("kbd", {}, key), meaning]));
listen();
