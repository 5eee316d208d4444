// `RunBrowser`: the list of one program's runs, beside the one that the view names.

const NO_EXCERPT =
  "The report holds no excerpt of this run. To keep its size down, it keeps excerpts of only each program's first failures.";

class RunBrowser {
  /** @param {Problem} problem @param {Program} program */
  constructor(problem, program) {
    this.problem = problem;
    this.program = program;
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
    this.list.addEventListener("change", () => go({ test: problem.tests[Number(this.list.value)].name }, true));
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
    fill(this.pane, [notice, ...runParts(problem, program, index)]);
  }
}

/** @param {Problem} problem @param {Program} program @param {number} index @returns {Child[]} */
function runParts(problem, program, index) {
  const [test, run] = [problem.tests[index], program.runs[index]];
  if (!run) return [];
  const [verdict, cpuMs, wallMs, memoryKib, more] = run;
  const facts = [
    `CPU ${showTime(cpuMs)} of ${showTime(program.limitMs)}`,
    `wall ${showTime(wallMs)}`,
    `memory ${showSize(memoryKib)} of ${showSize(problem.memoryLimitKib)}`,
    more?.close && "close to the time limit",
    more?.remeasured && "measured again, alone",
  ];
  const audience = `${test.isCase && test.name !== "lint" ? "a unit test, " : ""}${test.visible ? "visible to students" : "hidden from students"}`;
  const evidence = more?.evidence;
  return [
    el("h3", {}, badge(verdict), ` ${test.name} `, muted(audience)),
    ...test.faults.map((fault) => el("p", { class: "alert" }, fault)),
    el("p", { class: "muted" }, verdict === "SKIP" ? report.verdicts[verdict] : facts.filter(Boolean).join(" · ")),
    more?.message && el("p", {}, more.message),
    ...(evidence?.traceback ? quoted(["Failure", evidence.traceback]) : []),
    ...commandListing(test.command),
    ...(more?.input ? quoted([more.input[0], test.inputs[more.input[1]]]) : []),
    ...diffTable(evidence?.diff ?? [], evidence?.part ? ` in ${evidence.part}` : ""),
    ...(evidence?.quotes ?? []).flatMap(quoted),
    isFailure(run) && !evidence && el("p", { class: "hint" }, NO_EXCERPT),
    ...(test.isCase ? [] : wholeData(program, test)),
  ];
}

/** @param {?Command} command */
function commandListing(command) {
  if (!command) return [];
  return [
    command.description && el("p", {}, command.description),
    ...quoted(["Command", command.script]),
    ...(command.files ?? []).flatMap(({ name, start }) =>
      quoted([`File ${name}${start.continues ? " (only the start)" : ""}`, start.text]),
    ),
  ];
}

/** Each line is a command of its own, and one click selects it. @param {Program} program @param {Test} test */
function wholeData(program, test) {
  const lines = program.parts.map((part) => `${report.showCommand} --part ${part} ${program.shellWords} ${test.shellWord}`);
  return [lines.length > 0 && el("h3", {}, "For the whole data"), ...lines.map((line) => el("pre", { class: "command" }, line))];
}
