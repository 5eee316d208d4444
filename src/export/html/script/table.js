// `ResultTable`: rows that can be searched, filtered, sorted, and walked with the arrow keys.

/**
 * @template Row
 * @typedef {object} Column
 * @property {() => HTMLTableCellElement} heading
 * @property {(row: Row) => HTMLTableCellElement} cell
 * @property {(row: Row) => string | number | null | undefined} key What it is sorted by.
 * @property {(row: Row) => void} open
 */

/** Drawing only a page of cells is what keeps a class of a thousand quick. */
const CELLS_PER_PAGE = 6000;
const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

/** The search and the filter outlive a table, so that one student can be followed across problems. */
const query = { text: "", filter: "" };

/** @template Row */
class ResultTable {
  /**
   * @param {string} label
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {(row: Row) => Program[]} programsOf What the search and the filter look at.
   * @param {Row[]} pinned Rows that stay below the others, for comparison.
   */
  constructor(label, columns, rows, programsOf, pinned = []) {
    this.columns = columns;
    this.rows = rows;
    this.programsOf = programsOf;
    this.pinned = pinned;
    this.pageSize = Math.max(10, Math.floor(Math.min(CELLS_PER_PAGE / columns.length, 200) / 10) * 10);
    this.page = 0;
    this.order = { column: -1, sign: 1 };
    /** @type {Row[]} */
    this.shown = [];

    this.headings = columns.map((column) => column.heading());
    this.body = el("tbody", {});
    const head = el("thead", {}, el("tr", {}, this.headings));
    this.table = el("table", { class: "results", role: "grid", "aria-label": label }, head, this.body);
    this.table.addEventListener("click", (event) => this.activate(event.target));
    this.table.addEventListener("keydown", (event) => this.onKey(event));
    this.current = this.headings[0];

    this.status = el("output", {});
    this.previous = button("Previous", () => this.draw(this.page - 1), { id: "previous" });
    this.next = button("Next", () => this.draw(this.page + 1), { id: "next" });
    const controls = [this.searchBox(), this.filterBox(), this.status, this.previous, this.next];
    this.parts = [el("div", { class: "toolbar" }, controls), el("div", { class: "scroll" }, this.table)];
    this.draw(0);
  }

  searchBox() {
    const hint = "Search names and messages";
    const box = el("input", { id: "search", type: "search", placeholder: hint, "aria-label": hint });
    return this.bind(box, "text");
  }

  filterBox() {
    const programs = this.rows.flatMap(this.programsOf);
    const verdicts = new Set(programs.map((program) => program.verdict));
    const choices = [
      ["", "All results"],
      ["failed", "Not accepted"],
      ...Object.entries(report.verdicts).filter(([code]) => verdicts.has(code)),
      ...[...new Set(programs.flatMap((program) => program.flags))].map((name) => [name, name]),
    ];
    const options = choices.map(([value, text]) => el("option", { value }, verdicts.has(value) && `${value}: `, text));
    const box = el("select", { id: "filter", "aria-label": "Filter" }, options);
    if (!choices.some(([value]) => value === query.filter)) query.filter = "";
    return this.bind(box, "filter");
  }

  /** @param {HTMLInputElement | HTMLSelectElement} box @param {keyof typeof query} part */
  bind(box, part) {
    box.value = query[part];
    box.addEventListener("input", () => {
      query[part] = box.value;
      this.draw(0);
    });
    return box;
  }

  matchingRows() {
    const words = searchable(query.text).split(/\s+/).filter(Boolean);
    const rows = this.rows.filter((row) => this.programsOf(row).some((program) => matches(program, words)));
    const column = this.columns[this.order.column];
    if (!column) return rows;
    const keyed = rows.map((row) => ({ row, key: column.key(row) ?? null }));
    return keyed.sort((a, b) => compareKeys(a.key, b.key, this.order.sign)).map(({ row }) => row);
  }

  /** @param {number} page */
  draw(page) {
    const rows = this.matchingRows();
    const start = page * this.pageSize;
    const end = Math.min(start + this.pageSize, rows.length);
    this.page = page;
    this.shown = [...rows.slice(start, end), ...this.pinned];
    const lines = this.shown.map((row, index) => {
      const cells = this.columns.map((column) => column.cell(row));
      return el("tr", index < end - start ? {} : { class: "solution" }, cells);
    });
    fill(this.body, lines);

    const isPaged = rows.length > this.pageSize;
    const range = isPaged ? `${start + 1}–${end} of ${rows.length}` : `${rows.length} of ${this.rows.length}`;
    this.status.value = rows.length ? range : "Nothing matches";
    this.previous.hidden = this.next.hidden = !isPaged;
    this.previous.disabled = page === 0;
    this.next.disabled = end === rows.length;
    if (!this.table.contains(this.current)) this.current = this.headings[0];
    this.current.tabIndex = 0;
  }

  /** The whole table is one stop for the Tab key. @param {HTMLTableCellElement} cell */
  moveTo(cell) {
    this.current.removeAttribute("tabindex");
    this.current = cell;
    cell.tabIndex = 0;
    cell.focus();
  }

  /** Sorts by a heading, or opens a cell. @param {?EventTarget} target */
  activate(target) {
    const cell = target instanceof Element && target.closest("td, th");
    if (!(cell instanceof HTMLTableCellElement)) return;
    this.moveTo(cell);
    const [row, column] = placeOf(cell);
    if (row > 0) return this.columns[column].open(this.shown[row - 1]);
    this.headings[this.order.column]?.removeAttribute("aria-sort");
    this.order = { column, sign: this.order.column === column ? -this.order.sign : 1 };
    cell.setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.draw(0);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [row, column] = placeOf(this.current);
    /** @type {Record<string, number[] | undefined>} */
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
    if (move) this.moveTo(this.table.rows[move[0]]?.cells[move[1]] ?? this.current);
    else if (event.key === "Enter" || event.key === " ") this.activate(this.current);
    else return;
    event.preventDefault();
  }
}

/** @param {HTMLTableCellElement} cell */
function placeOf(cell) {
  return [cell.closest("tr")?.rowIndex ?? 0, cell.cellIndex];
}

/** Without case or accents, so that "muller" finds Müller. @param {string} text */
function searchable(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {Program} program @param {string[]} words */
function matches(program, words) {
  const kinds = ["", program.verdict, ...program.flags, program.verdict === "AC" ? "" : "failed"];
  if (!kinds.includes(query.filter)) return false;
  if (words.length === 0) return true;
  const text = searchable([program.id, program.name, program.language, program.message, ...program.hints].join(" "));
  return words.every((word) => text.includes(word));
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

/** @param {string} verdict */
function badge(verdict) {
  return el("span", { class: `badge ${verdict}`, title: report.verdicts[verdict] }, verdict);
}
