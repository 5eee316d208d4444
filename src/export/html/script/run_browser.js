// `RunBrowser`: the list of one program's runs, beside the one that the view names.

class RunBrowser {
  /** @param {Problem} problem @param {Program} program */
  constructor(problem, program) {
    this.problem = problem;
    this.program = program;
    /** @type {?string} */
    this.drawnFor = null;
    const groups = testGroups(problem).flatMap(({ name, tests }) => {
      const options = tests.flatMap(({ index, label }) => {
        const verdict = program.runs[index]?.[0];
        const attributes = { value: index, class: verdict ?? "", title: problem.tests[index].name };
        return verdict ? el("option", attributes, `${verdict.padEnd(5, "\u00A0")}${label}`) : [];
      });
      return name && options.length > 0 ? el("optgroup", { label: name }, options) : options;
    });
    const size = Math.max(2, Math.min(program.runs.length + groups.length, 20));
    this.list = el("select", { size, "aria-label": "Tests", autocomplete: "off" }, groups);
    this.list.addEventListener("change", () => go({ test: problem.tests[Number(this.list.value)].name, line: "" }, true));
    this.pane = el("section", { id: "run", "aria-live": "polite" });
    this.element = el("div", { class: "runs" }, this.list, this.pane);
  }

  /** Without a test in the view, it shows the first that failed. */
  draw() {
    const { problem, program } = this;
    const named = problem.tests.findIndex((test) => test.name === view.test);
    const candidates = [named, program.runs.findIndex(isFailure), program.runs.findIndex(Boolean)];
    const index = candidates.find((candidate) => program.runs[candidate]) ?? 0;
    const isLost = view.test !== "" && index !== named;
    const notice = isLost && el("p", { class: "alert" }, `This program has no run on ${view.test}.`);
    this.list.value = String(index);
    // Drawing it again would take the focus from a link that has just been followed.
    if (this.drawnFor === view.test) return;
    this.drawnFor = view.test;
    const test = problem.tests[index];
    fill(this.pane, [notice, ...runParts(problem, program, index, quotedLines(program, test.name)), timesLink(problem, test)]);
  }
}
