// `drawList`: the students around the one on screen. It draws one page of them, so that a large class costs no more.

const LIST_PAGE = 30;

/** @param {Member} shown */
function drawList(shown) {
  const students = listedStudents();
  const { groups } = order();
  const start = Math.max(0, Math.floor(students.indexOf(shown) / LIST_PAGE) * LIST_PAGE);
  const end = Math.min(start + LIST_PAGE, students.length);
  const out = leftOutAliases();
  const rows = students.slice(start, end).flatMap((student, index, page) => {
    const group = groups.get(student);
    const startsGroup = groups.size > 0 && (index === 0 || group !== groups.get(page[index - 1]));
    const title = group ? `${group.students.length} × ${summaryOf(group)}` : "The others";
    return [startsGroup && el("h3", { title }, title), listRow(student, student === shown, out.has(student.alias))];
  });
  fill(byId("students"), [
    start > 0 && link(viewOf(students[start - 1]), { class: "more" }, `↑ ${start} more`),
    ...rows,
    end < students.length && link(viewOf(students[end]), { class: "more" }, `↓ ${students.length - end} more`),
  ]);
  byId("students").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** It may quote what the first or the typical member's program printed. @param {MistakeGroup} group */
function summaryOf({ summary, students, typical }) {
  const quotedMembers = [students[0], typical].flatMap((id) => state.byId.get(id) ?? []);
  return quotedMembers.reduce((text, student) => masked(student, text), summary);
}

/** @param {Member} student @param {boolean} isShown @param {boolean} isOut */
function listRow(student, isShown, isOut) {
  const marks = marksOf(student);
  const sign = isFinished(marks) ? el("span", { class: "sign", title: marks.exemption ?? "done" }, marks.isDone ? "✓" : "–") : el("span", { class: "sign" });
  return link(
    viewOf(student),
    { class: isOut ? "out" : "", ...(isShown && { "aria-current": "true" }) },
    sign,
    el("span", { class: "name" }, labelOf(student)),
    marks.hasConflict && flag("conflict"),
    awaitsConfirming(marks) && flag("new code"),
    offersTo(student).length > 0 && flag("offer"),
    marks.score === null && !marks.isDone ? "" : muted(showScore(marks.score)),
  );
}
