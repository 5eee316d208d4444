// `Toolbar`: the search, the filter, the order and the pages of a table. It changes the view, and shows what the view is.

class Toolbar {
  /** @param {Subject[]} subjects @param {() => void} openBestMatch @param {() => void} reveal Brings the rows into view. */
  constructor(subjects, openBestMatch, reveal) {
    this.subjects = subjects;
    // A browser would otherwise put back what was typed before, whatever the address says.
    const control = { autocomplete: "off" };
    this.search = el("input", { ...control, id: "search", type: "search", "aria-label": "Search" });
    this.search.addEventListener("input", () => {
      go({ find: this.search.value, page: "" }, view.find !== "" && this.search.value !== "");
    });
    this.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      openBestMatch();
    });
    const scopes = [el("option", { value: "" }, "in names"), el("option", { value: "messages" }, "in messages")];
    this.scope = el("select", { ...control, id: "scope", "aria-label": "Where to search" }, scopes);
    this.scope.addEventListener("change", () => go({ in: this.scope.value, page: "" }));
    this.filter = el("select", { ...control, id: "filter", "aria-label": "Filter" }, filterOptions(subjects));
    this.filter.addEventListener("change", () => go({ filter: this.filter.value, page: "" }));
    const orders = [
      el("option", { value: "" }, "By id"),
      el("option", { value: "name" }, "By name"),
      el("option", { value: "column", hidden: "", disabled: "" }, "By a column"),
    ];
    this.order = el("select", { ...control, id: "order", "aria-label": "Order" }, orders);
    this.order.hidden = !subjects.some(({ who }) => who.name);
    this.order.addEventListener("change", () => go({ sort: this.order.value, order: "", page: "" }));
    this.search.addEventListener("input", reveal);
    for (const list of [this.scope, this.filter]) list.addEventListener("change", reveal);

    this.status = el("output", {});
    this.page = 0;
    this.pages = 1;
    this.previous = button("Previous", () => this.turn(-1), { id: "previous" });
    this.next = button("Next", () => this.turn(1), { id: "next" });
    const paging = el("span", { class: "paging" }, this.status, this.previous, this.next);
    this.element = el("div", { class: "toolbar" }, this.search, this.scope, this.filter, this.order, paging);
  }

  /** @param {number} step */
  turn(step) {
    const page = this.page + step;
    if (page < 0 || page >= this.pages) return;
    go({ page: page === 0 ? "" : String(page + 1) });
  }

  /** @param {number} page From 0. @param {number} pageSize @param {number} matching */
  show(page, pageSize, matching) {
    if (this.search.value !== view.find) this.search.value = view.find;
    this.search.placeholder = view.in === "messages" ? "Message, hint or language" : "Name, id or e-mail";
    this.scope.value = view.in === "messages" ? view.in : "";
    if (![...this.filter.options].some(({ value }) => value === view.filter)) {
      fill(this.filter, filterOptions(this.subjects));
    }
    this.filter.value = view.filter;
    this.order.value = ["", "name"].includes(view.sort) ? view.sort : "column";

    this.page = page;
    this.pages = Math.ceil(matching / pageSize);
    const start = page * pageSize + 1;
    const end = Math.min((page + 1) * pageSize, matching);
    const range = this.pages > 1 ? `${start}–${end} of ${matching}` : `${matching} of ${this.subjects.length}`;
    this.status.value = matching ? range : "Nothing matches";
    this.previous.hidden = this.next.hidden = this.pages <= 1;
    // A button that is really disabled would drop the focus.
    this.previous.ariaDisabled = String(page === 0);
    this.next.ariaDisabled = String(page + 1 >= this.pages);
  }
}
