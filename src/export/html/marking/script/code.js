// `drawCode`: the student's files, with what failures name, what has changed, and the items and comments on their lines.

/** What the pane holds. @type {{of: string, part: string, work?: Work, names: string, annotations: string}} */
const inCodePane = { of: "", part: "", work: undefined, names: "", annotations: "" };

/** @param {Member} student @param {Fetched} fetched */
function drawCode(student, { work, error }) {
  const pane = byId("code");
  const of = JSON.stringify([student.id, student.code[partIndex()]]);
  const isOtherCode = of !== inCodePane.of;
  if (isOtherCode) Object.assign(cursor, { anchor: -1, head: -1, isChoosing: false });
  if (!work) {
    if (!isOtherCode && !error) return;
    Object.assign(inCodePane, { of, work });
    Object.assign(cursor, { lines: [], isChoosing: false });
    fill(pane, [el("p", { class: error ? "alert" : "muted" }, error ?? "Loading…")]);
    return;
  }
  const isNew = isOtherCode || !inCodePane.work;
  if (isNew || work !== inCodePane.work || view.names !== inCodePane.names) {
    Object.assign(inCodePane, { of, work, names: view.names, annotations: "" });
    cursor.lines = [];
    const sections = shownPrograms(work).flatMap((program) => program.files.map((file) => fileSection(student, work, program, file)));
    fill(pane, sections.length > 0 ? sections : [el("p", { class: "muted" }, "There is no code to show.")]);
    drawCursor();
  }
  drawAnnotations(student);
  const isOtherPart = shownPart().id !== inCodePane.part;
  inCodePane.part = shownPart().id;
  const cell = cellOfPart();
  if (cell && (isNew || isOtherPart)) return cell.scrollIntoView({ block: "start" });
  if (!isNew) return;
  pane.scrollTop = 0;
  const named = shownPart().isManual ? null : pane.querySelector(".named");
  (pane.querySelector(".added, .removed") ?? named)?.scrollIntoView({ block: "center" });
}

/** A cell that is marked by hand has a part called `PROBLEM/GRADE_ID`. */
function cellOfPart() {
  const cells = [...byId("code").querySelectorAll(".notebook-cell")];
  return cells.find((cell) => `${cell.parentElement?.dataset.problem}/${cell.getAttribute("data-grade-id")}` === shownPart().id);
}

/** @param {Member} student @param {Work} work @param {HandIn} program @param {SourceFile} file */
function fileSection(student, work, { problem, namedLines }, file) {
  const named = new Set(namedLines.filter((own) => own.file === file.name).map(({ line }) => line));
  const added = new Set(file.added);
  const unsigned = unsigner(student);
  const removed = new Map(gathered(file.removed, ([before]) => String(before)).map((run) => [run[0][0], run]));
  const removedBefore = (/** @type {number} */ line) =>
    (removed.get(line) ?? []).map(([, text]) => el("div", { class: "line removed" }, el("code", {}, unsigned(text))));
  const span = (/** @type {[string, string]} */ [colour, text]) =>
    colour ? el("span", { class: colour }, colour === "com" ? unsigned(text) : text) : text;
  /** @type {(spans: Spans, line: number, shownNumber: number) => HTMLElement} */
  const row = (spans, line, shownNumber) => {
    const element = el("div", { class: "line", "data-line": shownNumber }, el("code", {}, spans.map(span)));
    element.classList.toggle("named", named.has(line));
    element.classList.toggle("added", added.has(line));
    if (named.has(line)) element.title = "A failure or the linter names this line";
    cursor.lines.push({ problem, file: file.name, line, element });
    return element;
  };
  /** The lines are numbered from 1 on screen, wherever in the file they start. @type {(lines: Spans[], start: number) => HTMLElement[]} */
  const rows = (lines, start) => [
    ...lines.flatMap((spans, index) => [...removedBefore(start + index), row(spans, start + index, index + 1)]),
    ...removedBefore(start + lines.length),
  ];
  const cells = work.report.notebooks[file.source];
  const outputs = work.report.problems.find(({ id }) => id === problem)?.programs[0]?.files.find(({ name }) => name === file.name)?.outputs;
  const box = (/** @type {Cell} */ cell) => {
    /** Students sign a notebook in its text. @type {Spans[]} */
    const lines = cell.isCode ? cell.lines : cell.lines.map((spans) => spans.map(([colour, text]) => [colour, unsigned(text)]));
    return cellBox(cell, rows(lines, cell.line), outputs ?? [], work.report.pictures, (text) => unsigned(masked(student, text)));
  };
  const facts = [shownPart().isManual && problem, file.isGone && "no longer handed in", file.isCut && "only the start"];
  return el(
    "section",
    { "data-problem": problem },
    el("h3", {}, `${fileLabel(student, file.name)} `, muted(facts.filter(Boolean).join(" · "))),
    !file.lines && !cells && el("p", { class: "muted" }, "The report holds no text of this file."),
    cells ? [...removedBefore(1), ...removedBefore(2), ...cells.map(box)] : rows(file.lines ?? [], 1),
  );
}

/** @param {Member} student */
function drawAnnotations(student) {
  const { annotations } = marksOf(student);
  const wanted = JSON.stringify(annotations);
  if (wanted === inCodePane.annotations) return;
  inCodePane.annotations = wanted;
  for (const element of byId("code").querySelectorAll(".annotation")) element.remove();
  for (const element of byId("code").querySelectorAll(".annotated")) element.classList.remove("annotated");
  // Each goes straight after its last line, so the later ones are put in first.
  for (const annotation of [...annotations].reverse()) {
    for (const { problem, file, first, last } of annotation.lines ?? []) {
      const lines = cursor.lines.filter((own) => own.problem === problem && own.file === file && own.line >= first && own.line <= last);
      for (const { element } of lines) element.classList.add("annotated");
      lines.at(-1)?.element.after(annotationNote(annotation));
    }
  }
}

/** @param {Annotation} annotation */
function annotationNote({ text, points }) {
  return el("div", { class: "annotation" }, points !== 0 && [pointsLabel(points), " "], text);
}
