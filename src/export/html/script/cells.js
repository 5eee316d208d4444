// `cellBox`: a notebook's cell, with what it printed and drew. `cells.rs` has the same types.

/**
 * @typedef {[colour: string, text: string][]} Spans
 * @typedef {{number: number, isCode: boolean, gradeId: ?string, line: number, lines: Spans[], pictures: string[]}} Cell
 * @typedef {{cell: number, text?: string, error?: string, pictures?: string[]}} CellOutput
 * @typedef {{name: string, source: string, outputs?: CellOutput[]}} ProgramFile
 */

/** A notebook is graded as a source with another extension. @param {string} name */
function notebookName(name) {
  return `${name.replace(/\.py$/, "")}.ipynb`;
}

/**
 * @param {Cell} cell @param {Child[]} lines @param {CellOutput[]} outputs Those of the whole notebook.
 * @param {Data["pictures"]} pictures @param {(text: string) => string} reword
 */
function cellBox(cell, lines, outputs, pictures, reword = (text) => text) {
  const output = outputs.find((own) => own.cell === cell.number);
  const picture = (/** @type {string} */ key) => {
    const src = pictures[key];
    return src ? el("img", { src, alt: `A picture of cell ${cell.number}` }) : el("p", { class: "muted" }, "A picture was too large to keep.");
  };
  const shown = [
    output?.text && el("pre", {}, reword(output.text)),
    output?.error && el("pre", { class: "error" }, reword(output.error)),
    ...[...cell.pictures, ...(output?.pictures ?? [])].map(picture),
  ];
  return el(
    "div",
    { class: cell.isCode ? "notebook-cell" : "notebook-cell prose", "data-grade-id": cell.gradeId ?? "" },
    el("h4", {}, `Cell ${cell.number}`),
    lines,
    shown.some(Boolean) && el("div", { class: "cell-output" }, shown),
  );
}
