// `sourceListing`: a program's file, with the lines that its failures name marked. `quotedLines` leads to them.

/** What the address calls a line. @param {string} file @param {number} line */
function lineKey(file, line) {
  return `${file}:${line}`;
}

/** @param {Program} program @param {ProgramFile} file @returns {Child[]} */
function sourceListing(program, file) {
  const named = new Set(program.namedLines.filter((own) => own.file === file.name).map(({ line }) => line));
  /** @type {(number: number, text: Child[]) => HTMLElement} */
  const line = (number, text) =>
    el("span", named.has(number) ? { class: "named", "data-line": lineKey(file.name, number), tabindex: -1 } : {}, text, "\n");
  const cells = report.notebooks[file.source];
  if (cells) {
    const coloured = (/** @type {Spans} */ spans) => spans.map(([colour, text]) => (colour ? el("span", { class: colour }, text) : text));
    const boxes = cells.map((cell) => {
      const lines = cell.lines.map((spans, at) => line(cell.line + at, coloured(spans)));
      return cellBox(cell, [el("pre", { class: "source" }, lines)], file.outputs ?? [], report.pictures);
    });
    return [el("h3", {}, "Notebook ", muted(notebookName(file.name))), ...boxes];
  }
  const lines = linesOf(file)?.map((text, at) => line(at + 1, [text]));
  const listing = lines ? el("pre", { class: "source" }, lines) : el("p", { class: "muted" }, "The report holds no text of this file.");
  return [el("h3", {}, "Source ", muted(file.name)), listing];
}

/** Lines end as in `source::lines`, by which failures name them. @param {ProgramFile} file */
function linesOf(file) {
  return report.sources[file.source]?.replace(/\r{0,2}\n|\r/g, "\n").replace(/\n$/, "").split("\n");
}

/**
 * The lines that a failure names, each with a link to its place in the listing.
 * @param {Program} program @param {?string} test Without one, those that the compiler, a hint or the linter names.
 * @returns {Child[]}
 */
function quotedLines(program, test) {
  const items = program.namedLines.filter((named) => named.test === test).flatMap((named) => {
    const file = program.files.find(({ name }) => name === named.file);
    const quote = file && quoteOf(file, named.line);
    if (!quote) return [];
    const key = lineKey(named.file, named.line);
    const anchor = link({ line: key }, {}, quote.place);
    // The view does not change if the address names this line already.
    anchor.addEventListener("click", () => view.line === key && showLine());
    return el("li", {}, anchor, " ", el("code", {}, quote.text.trim()));
  });
  return items.length > 0 ? [el("ul", { class: "quoted-lines" }, items)] : [];
}

/** @param {ProgramFile} file @param {number} line */
function quoteOf(file, line) {
  const cells = report.notebooks[file.source];
  if (!cells) return { place: `${file.name}, line ${line}`, text: linesOf(file)?.[line - 1] ?? "" };
  const cell = cells.find((own) => own.line <= line && line < own.line + own.lines.length);
  if (!cell) return null;
  const text = cell.lines[line - cell.line].map(([, piece]) => piece).join("");
  return { place: `Cell ${cell.number}, line ${line - cell.line + 1}`, text };
}

/** Scrolls to the line that the view names, or else back to the top. */
function showLine() {
  const body = dialog.querySelector(".detail-body");
  const line = [...(body?.querySelectorAll(".named") ?? [])].find((own) => own.getAttribute("data-line") === view.line);
  if (!(line instanceof HTMLElement)) return body?.scrollTo(0, 0);
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "center" });
}
