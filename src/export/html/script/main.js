// `drawView`: makes the page show the view, drawing again only the parts that changed.

/** @typedef {{parts: Child[], table?: Pick<ResultTable<unknown>, "draw" | "focusOn">, draw?: () => void}} Tab */

const TITLE = document.title;

/** @type {(changes: Changes, title: string, make: () => Tab) => {anchor: HTMLElement, make: () => Tab}} */
const tabOf = (changes, title, make) => ({ anchor: link(changes, {}, title), make });
const tabs = [
  tabOf(toTab(), "Overview", overviewTab),
  ...report.problems.map((problem) => tabOf(toTab(problem), problem.id, () => problemTab(problem))),
  tabOf({ ...NO_DIALOG, problem: "", about: "machine", page: "", timed: "" }, "Machine and toolchains", setupTab),
];

/** @type {{index: number, table: Tab["table"], draw: Tab["draw"]}} */
const openTab = { index: -1, table: undefined, draw: undefined };

function drawView() {
  const problem = report.problems.findIndex(({ id }) => id === view.problem);
  const index = view.about ? tabs.length - 1 : problem + 1;
  if (index !== openTab.index) {
    const hadFocus = byId("view").contains(document.activeElement);
    const { parts, table, draw } = tabs[index].make();
    Object.assign(openTab, { index, table, draw });
    tabs.forEach(({ anchor }, at) => (anchor.ariaCurrent = at === index ? "page" : null));
    fill(byId("view"), parts);
    if (hadFocus) tabs[index].anchor.focus();
  }
  openTab.table?.draw(false);
  openTab.draw?.();
  const dialogTitle = drawDialog();
  updateLinks();
  document.title = printable([dialogTitle || view.problem, TITLE].filter(Boolean).join(" · "));
  const lost = [!dialogTitle && (view.student || view.solution), problem < 0 && view.problem].find(Boolean);
  fill(byId("lost"), [lost && `The address names ${lost}, but this report has no such student, solution or problem.`]);
}

function describeReport() {
  const date = new Date(report.gradedAt);
  const graded = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [
    report.students.length > 0 && count(report.students.length, "student"),
    count(report.problems.length, "problem"),
    report.due && `due ${report.due}`,
    !Number.isNaN(date.valueOf()) && `graded ${graded}`,
    `sandbox: ${report.sandbox}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

// The dialog's content covers all of it, so a click on the element itself is one on its backdrop.
dialog.addEventListener("mousedown", (event) => {
  if (event.target === dialog) dialog.close();
});
dialog.addEventListener("close", () => {
  // The view has closed it itself, or has opened it again since.
  if (dialog.open || !inDialog.of) return;
  const id = view.student || view.solution;
  go(NO_DIALOG);
  if (!byId("view").contains(document.activeElement)) openTab.table?.focusOn(id);
});
document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !(search instanceof HTMLInputElement) || event.target === search || dialog.open) return;
  event.preventDefault();
  search.focus();
  search.select();
});
addEventListener("popstate", () => {
  view = viewInAddress();
  drawView();
});
addEventListener("beforeprint", () => (dialog.open ? drawForPaper() : openTab.table?.draw(true)));
addEventListener("afterprint", () => {
  dialog.querySelector(".paper")?.remove();
  openTab.table?.draw(false);
});
fill(byId("subtitle"), [describeReport()]);
fill(byId("tabs"), tabs.map(({ anchor }) => anchor));
drawView();
