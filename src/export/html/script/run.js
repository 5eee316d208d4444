// `runParts`: all that the report holds of one run.

const NO_EXCERPT =
  "The report holds no excerpt of this run. To keep its size down, it keeps excerpts of only each program's first failures.";

/** @param {Problem} problem @param {Program} program @param {number} index @param {Child[]} code What follows its message. @returns {Child[]} */
function runParts(problem, program, index, code = []) {
  const test = problem.tests[index];
  const run = program.runs[index];
  if (!run) return [];
  const [verdict, cpuMs, wallMs, memoryKib, more] = run;
  const facts = [
    `CPU ${showRunTime(cpuMs, more?.stopped)} of ${showTime(program.limitMs)}`,
    `wall ${showRunTime(wallMs, more?.stopped)}`,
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
    ...code,
    ...(evidence?.traceback ? quoted(["Failure", evidence.traceback]) : []),
    ...commandListing(test.command),
    ...(more?.input ? quoted([more.input[0], test.inputs[more.input[1]]]) : []),
    ...diffTable(evidence?.diff ?? [], evidence?.part ? ` in ${evidence.part}` : "", evidence?.cut),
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
