// `openDetail`: the dialog that shows one program: its runs, diffs, compiler output and source.

/**
 * @param {Problem} problem @param {Program} program
 * @param {number} [test] The test to start on; by default the first that failed.
 */
function openDetail(problem, program, test) {
  const language = program.language ? `, in ${program.language}` : "";
  const title = [...nameOf(program), ` on ${problem.id}`, muted(language)];
  const groups = program.groups.map((group) => `${group.name} ${showScore(group.score)}/${showScore(group.max_score)}`);
  const example = program.counterexample;
  const body = el(
    "div",
    { class: "detail-body" },
    el("p", {}, el("strong", {}, program.outcome), groups.length > 0 && muted(`  Groups: ${groups.join(", ")}`)),
    program.message && el("p", {}, program.message),
    explanationList(program.explanation),
    program.filed?.asExpected && el("p", { class: "muted" }, `As expected: ${program.filed.expected}`),
    program.notes.map((note) => el("p", { class: "muted" }, `Note: ${note}`)),
    program.hints.map((hint) => el("p", { class: "hint" }, `Hint: ${hint}`)),
    program.runs.some(Boolean) && runBrowser(problem, program, test),
    example && [
      el("h3", {}, "Counterexample ", badge(example.verdict), muted(` ${example.message}`)),
      el("pre", {}, example.input),
      ...diffTable(example.diff),
    ],
    quoted("Compiler output", program.compilerOutput),
    program.files.flatMap(sourceListing),
  );
  openDialog(title, body);
}

/** @param {Student} student @param {Manual} mark */
function openManual(student, mark) {
  const body = el("div", { class: "detail-body" }, explanationList(mark.explanation));
  openDialog([...nameOf(student), ` on ${mark.title}`], body);
}

/** @param {string[]} lines */
function explanationList(lines) {
  return lines.length > 0 && el("ul", { class: "explanation" }, lines.map((line) => el("li", {}, line)));
}

/** @param {Child[]} title @param {HTMLElement} body */
function openDialog(title, body) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("detail"));
  const close = button("Close", () => dialog.close());
  fill(dialog, [el("header", {}, el("h2", { id: "detail-title" }, title), close), body]);
  dialog.showModal();
  dialog.querySelector("select")?.focus({ preventScroll: true });
}

/**
 * The list of runs, beside the one that is chosen.
 * @param {Problem} problem @param {Program} program @param {number} [test]
 */
function runBrowser(problem, program, test) {
  const options = program.runs.map((run, index) => {
    const name = problem.tests[index].name;
    return run && el("option", { value: index, class: run[0], title: name }, `${run[0].padEnd(5, "\u00A0")}${name}`);
  });
  const list = el("select", { size: Math.max(2, Math.min(options.length, 20)), "aria-label": "Tests" }, options);
  const candidates = [test ?? -1, program.runs.findIndex(isFailure), program.runs.findIndex(Boolean)];
  list.value = String(candidates.find((index) => program.runs[index]));
  const pane = el("section", { id: "run", "aria-live": "polite" });
  const show = () => fill(pane, runParts(problem, program, Number(list.value)));
  list.addEventListener("change", show);
  show();
  return el("div", { class: "runs" }, list, pane);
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
  const audience = test.visible ? "visible to students" : "hidden from students";
  const assignment = report.assignment ? ["-a", report.assignment] : [];
  const command = ["grader", "show", ...assignment, program.id, problem.id, test.name].map(shellWord).join(" ");
  const about = more?.part ? ` in ${more.part}` : "";
  return [
    el("h3", {}, badge(verdict), ` ${test.name} `, muted(audience)),
    el("p", { class: "muted" }, verdict === "SKIP" ? report.verdicts[verdict] : facts.filter(Boolean).join(" · ")),
    more?.message && el("p", {}, more.message),
    ...quoted("Failure", more?.traceback),
    ...commandListing(test.command),
    ...excerpt("Input", test.input),
    ...(more?.diff ? diffTable(more.diff, about) : []),
    ...excerpt(`Expected${about}`, more?.expected),
    ...excerpt(`Output${about}`, more?.output),
    ...quoted("Standard error", more?.stderr),
    !test.is_case && el("h3", {}, "For the whole data"),
    !test.is_case && el("pre", {}, `${command} --part input|answer|output`),
  ];
}

/** @param {?Command} command */
function commandListing(command) {
  if (!command) return [];
  return [
    command.description && el("p", {}, command.description),
    ...quoted("Command", command.script),
    ...(command.files ?? []).flatMap((file) => excerpt(`File ${file.name}`, file.start)),
  ];
}

/** Quoted, because it will be pasted into a shell and a student may have chosen it. @param {string} word */
function shellWord(word) {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string} title @param {string} [text] */
function quoted(title, text) {
  return text ? [el("h3", {}, title), el("pre", {}, text)] : [];
}

/** @param {string} title @param {?Excerpt} [piece] */
function excerpt(title, piece) {
  if (!piece) return [];
  const text = `${piece.starts_mid_line ? "…" : ""}${piece.text}${piece.continues ? "…" : ""}`;
  return quoted(piece.line > 1 ? `${title}, from line ${piece.line}` : title, text || "(empty)");
}

/** @param {Pair[]} pairs */
function diffTable(pairs, about = "") {
  const rows = pairs.map(({ likeness, expected, output }) => {
    const [left, right] = { same: ["", ""], ending: ["~", "~"], different: ["−", "+"] }[likeness];
    return el("tr", { class: likeness }, diffCells(expected, "expected", left), diffCells(output, "output", right));
  });
  const titles = ["Expected", "Output"].flatMap((title) => [heading("line", "line-number")(), heading(title)()]);
  const table = el("table", { class: "diff" }, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, rows));
  const used = report.signs.filter(([sign]) => table.textContent.includes(sign));
  const legend = used.map(([sign, meaning]) => `${sign} is ${meaning}`);
  if (pairs.every((pair) => !pair.output)) legend.push("The program printed nothing here.");
  return [el("h3", {}, `Difference${about}`), table, el("p", { class: "legend" }, legend.join("; "))];
}

/** @param {?Side} side @param {string} style @param {string} sign */
function diffCells(side, style, sign) {
  if (!side) return [el("td", {}), el("td", {})];
  const [line, before, changed, after] = side;
  return [
    el("td", { class: "line-number" }, `${sign} ${line}`),
    el("td", { class: style }, before, changed && el("mark", {}, changed), after),
  ];
}

/** @param {{name: string, source: string}} file */
function sourceListing(file) {
  const lines = report.sources[file.source]?.replace(/\r?\n$/, "").split("\n");
  const listing = lines
    ? el("pre", { class: "source" }, lines.map((line) => el("span", {}, `${line}\n`)))
    : el("p", { class: "muted" }, "The report holds no text of this file.");
  return [el("h3", {}, "Source ", muted(file.name)), listing];
}
