// `ResultTable`: the rows that the view asks for, in its order, to be walked with the arrow keys.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} id What the address calls it.
 * @property {() => HTMLTableCellElement} heading
 * @property {(row: Row) => HTMLTableCellElement} cell
 * @property {(row: Row) => string | number | null | undefined} key What it is sorted by.
 * @property {(row: Row) => Partial<View>} dialog What a cell opens.
 */

/** Drawing only a page of cells is what keeps a class of a thousand quick. */
const CELLS_PER_PAGE = 2500;
const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

/** @template Row */
class ResultTable {
  /**
   * @param {string} label
   * @param {Column<Row>[]} columns
   * @param {Map<Row, Subject>} subjects
   * @param {{pinned?: Row[], groups?: Child}} more Rows that stay below the others, and a row above the headings.
   */
  constructor(label, columns, subjects, { pinned = [], groups = null } = {}) {
    this.columns = columns;
    this.subjects = subjects;
    this.pinned = pinned;
    this.pageSize = Math.max(10, Math.floor(Math.min(CELLS_PER_PAGE / columns.length, 100) / 10) * 10);
    /** @type {Row[]} */
    this.shown = [];
    this.drawnFor = "";

    this.headings = el("tr", {}, columns.map((column) => column.heading()));
    this.body = el("tbody", {});
    const head = el("thead", {}, groups, this.headings);
    this.table = el("table", { class: "results", role: "grid", "aria-label": label }, head, this.body);
    this.table.addEventListener("click", (event) => this.activate(event.target));
    this.table.addEventListener("keydown", (event) => this.onKey(event));
    this.current = this.headings.cells[0];
    // Firefox would make a frame that scrolls a second stop for the Tab key.
    this.frame = el("div", { class: "scroll", tabindex: -1 }, this.table);
    this.toolbar = new Toolbar([...subjects.values()], () => this.openBestMatch(), () => this.reveal());
    this.parts = [this.toolbar.element, this.frame];
  }

  /** @param {boolean} isForPaper Paper has no Next button, so it gets every row. */
  draw(isForPaper) {
    const wanted = JSON.stringify([view.find, view.in, view.filter, view.sort, view.order, view.page, view.timed, isForPaper]);
    if (wanted === this.drawnFor) return;
    this.drawnFor = wanted;
    const rows = this.sorted(matchingRows(this.subjects));
    const pageSize = isForPaper ? Math.max(rows.length, 1) : this.pageSize;
    const lastPage = Math.ceil(rows.length / pageSize);
    const page = Math.max(Math.min(Number.parseInt(view.page) || 1, lastPage), 1) - 1;
    const own = rows.slice(page * pageSize, (page + 1) * pageSize);
    const hadFocus = this.body.contains(document.activeElement);
    const column = this.current.cellIndex;
    this.shown = [...own, ...this.pinned];
    const lines = this.shown.map((row, index) =>
      el("tr", index < own.length ? {} : { class: "solution" }, this.columns.map(({ cell }) => cell(row))),
    );
    fill(this.body, lines);
    this.frame.scrollTop = 0;
    this.toolbar.show(page, pageSize, rows.length);
    if (!this.table.contains(this.current)) this.current = this.headings.cells[column];
    this.current.tabIndex = 0;
    if (hadFocus) this.moveTo(1, column);
  }

  /** In a low window the rows would otherwise lie below the screen while one types. */
  reveal() {
    this.frame.scrollIntoView({ block: "nearest" });
    this.toolbar.element.scrollIntoView({ block: "nearest" });
  }

  /** A search for `s3` must open s3, even if the order puts s34 above it. */
  openBestMatch() {
    const [best] = this.sorted(matchingRows(this.subjects, true));
    if (!best) return;
    this.moveTo(this.shown.indexOf(best) + 1, 0);
    go(this.columns[0].dialog(best));
  }

  /** @param {Row[]} rows */
  sorted(rows) {
    // One problem's score has a column in the overview, and is just the score in a problem's own table.
    const ids = [view.sort, view.sort.startsWith("score:") ? "score" : ""];
    const index = ids.map((id) => this.columns.findIndex((column) => column.id === id)).find((at) => at >= 0);
    const isDescending = view.order === "descending";
    for (const cell of this.headings.cells) {
      cell.ariaSort = cell.cellIndex !== index ? null : isDescending ? "descending" : "ascending";
    }
    const name = (/** @type {Row} */ row) => this.subjects.get(row)?.who.name || null;
    const keyOf = view.sort === "name" ? name : this.columns[index ?? -1]?.key;
    if (!keyOf) return rows;
    const keyed = rows.map((row) => ({ row, key: keyOf(row) ?? null }));
    return keyed.sort((a, b) => compareKeys(a.key, b.key, isDescending ? -1 : 1)).map(({ row }) => row);
  }

  /** The whole table is one stop for the Tab key. Row 0 is the headings. @param {number} row @param {number} column */
  moveTo(row, column) {
    const cell = (row === 0 ? this.headings : this.body.rows[row - 1])?.cells[column];
    if (!cell) return;
    this.current.removeAttribute("tabindex");
    this.current = cell;
    cell.tabIndex = 0;
    cell.focus({ preventScroll: true });
    // The headings and the first column stay put, so a cell must be scrolled clear of them.
    const left = this.headings.cells[0].offsetWidth;
    const top = this.table.tHead?.offsetHeight;
    this.frame.style.scrollPadding = `${row === 0 ? 0 : top}px 0 0 ${column === 0 ? 0 : left}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Puts the focus on a row, as after a bookmark's dialog is closed. @param {string} id */
  focusOn(id) {
    this.moveTo(this.shown.findIndex((row) => this.subjects.get(row)?.who.id === id) + 1, 0);
  }

  /** @param {HTMLTableCellElement} cell */
  placeOf(cell) {
    return [(cell.closest("tr")?.rowIndex ?? 0) - this.headings.rowIndex, cell.cellIndex];
  }

  /** Sorts by a heading, or opens a cell. @param {?EventTarget} target */
  activate(target) {
    const cell = target instanceof Element && target.closest("td, th");
    if (!(cell instanceof HTMLTableCellElement)) return;
    const [row, column] = this.placeOf(cell);
    if (row < 0) return;
    this.moveTo(row, column);
    if (row > 0) return go(this.columns[column].dialog(this.shown[row - 1]));
    go({ sort: this.columns[column].id, order: cell.ariaSort === "ascending" ? "descending" : "", page: "" });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [row, column] = this.placeOf(this.current);
    /** @type {Record<string, [number, number] | undefined>} */
    const moves = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [Math.max(row - 10, 0), column],
      PageDown: [Math.min(row + 10, this.shown.length), column],
      Home: [row, 0],
      End: [row, this.columns.length - 1],
    };
    const move = moves[event.key];
    const isLeavingPage = row === this.shown.length && ["ArrowDown", "PageDown"].includes(event.key);
    if (isLeavingPage) this.toolbar.turn(1);
    else if (move) this.moveTo(...move);
    else if (event.key === "Enter" || event.key === " ") this.activate(this.current);
    else return;
    event.preventDefault();
  }
}

/**
 * Cells without a value come last in either direction.
 * @param {string | number | null} a @param {string | number | null} b @param {number} sign
 */
function compareKeys(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : NATURAL_ORDER.compare(`${a}`, `${b}`));
}

/** @param {string} text @param {string} style */
function heading(text, style = "") {
  return () => el("th", { scope: "col", class: style }, text);
}
