// `views`: the page's tabs. The address names the one that is open, so Back and bookmarks work.

const views = [
  { link: "#overview", title: "Overview", draw: overviewView },
  ...report.problems.map((problem, index) => ({
    link: problemLink(index),
    title: problem.id,
    draw: () => problemView(problem),
  })),
  { link: "#setup", title: "Machine and toolchains", draw: setupView },
];

/** @param {number} index */
function problemLink(index) {
  return `#problem-${index + 1}`;
}

const tabs = views.map(({ link, title }) => el("a", { href: link }, title));

function showView() {
  const open = Math.max(0, views.findIndex(({ link }) => link === location.hash));
  tabs.forEach((tab, index) => (tab.ariaCurrent = index === open ? "page" : null));
  fill(byId("view"), views[open].draw());
}

function describeReport() {
  const date = new Date(report.gradedAt);
  const facts = [
    report.students.length > 0 && count(report.students.length, "student"),
    count(report.problems.length, "problem"),
    !Number.isNaN(date.valueOf()) && date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    `sandbox: ${report.sandbox}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

const detail = /** @type {HTMLDialogElement} */ (byId("detail"));
// The dialog's content covers all of it, so a click on the element itself is one on its backdrop.
detail.addEventListener("mousedown", (event) => {
  if (event.target === detail) detail.close();
});
document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target === search || detail.open) return;
  event.preventDefault();
  search.focus();
});
window.addEventListener("hashchange", showView);
fill(byId("subtitle"), [describeReport()]);
fill(byId("tabs"), tabs);
showView();
