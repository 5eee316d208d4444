// `drawBanners`: what the marker must know about this student before they mark, each with the key that answers it.

/** @param {string} style @param {string} text @param {Child[]} buttons */
function banner(style, text, ...buttons) {
  return el("p", { class: `banner ${style}` }, el("span", {}, text), buttons);
}

/** @param {Member} student @param {Fetched} fetched */
function drawBanners(student, { work }) {
  const programs = work ? shownPrograms(work) : [];
  const conflicts = openConflicts(student);
  fill(byId("banners"), [
    ...programs.map(({ problem, alert }) => alert && banner("bad", `${problem}: ${alert}`)),
    ...conflicts.map((conflict, index) => conflictBanner(conflict, index === 0)),
    awaitsConfirming(marksOf(student)) && changesBanner(programs),
    conflicts.length === 0 && offersBanner(student),
    ...(view.with ? [togetherBanner(student)] : companionBanners(student)),
  ]);
}

/** @param {Action[]} conflict @param {boolean} hasKeys */
function conflictBanner(conflict, hasKeys) {
  const [{ act }] = conflict;
  const markers = (/** @type {boolean} */ isYes) =>
    [...new Set(conflict.filter((own) => saysYes(own.act) === isYes).map(({ by }) => by))].join(" and ");
  const item = act.kind === "item" ? (state.items.find(({ id }) => id === act.item)?.text ?? act.item) : null;
  const text = item === null
    ? `${markers(true)} called this student done, and ${markers(false)} did not.`
    : `${markers(true)} gave “${item}”, and ${markers(false)} did not.`;
  const [yes, no] = item === null ? ["Done", "Not done"] : ["Give it", "Take it"];
  return banner("bad conflict", `Conflict: ${text}`, hasKeys && keyButton("+", yes), hasKeys && keyButton("-", no));
}

/** @param {HandIn[]} programs */
function changesBanner(programs) {
  const files = programs.flatMap((program) => program.files);
  const added = files.flatMap((file) => file.added).length;
  const removed = files.flatMap((file) => file.removed).length;
  const lacksCopy = programs.some((program) => program.lacksEarlierCode);
  const extent = lacksCopy ? "No copy of the marked code was kept." : `${count(added, "line")} added, ${removed} removed.`;
  return banner("caution changes", `The code has changed since it was marked. ${programs.length > 0 ? extent : ""}`, keyButton("y", "The marks stand"));
}

/** @param {Member} student */
function offersBanner(student) {
  const items = offersTo(student).map(({ text, points }) => `“${text}” (${signed(points)})`);
  const text = `Others who did the same have ${items.join(", ")}.`;
  return items.length > 0 && banner("caution offer", text, keyButton("+", "Give"), keyButton("-", "Decline"));
}

/** @param {Member} student */
function togetherBanner(student) {
  const { included, leftOut } = targets();
  const group = order().groups.get(student);
  const who = view.with === "group" && group ? `with this mistake: ${summaryOf(group)}` : "with this code";
  const isOut = leftOut.includes(student);
  const text = `${isOut ? "This one is left out. " : ""}Marking ${included.length} of the ${included.length + leftOut.length} ${who}`;
  return banner("many", text, keyButton("x", isOut ? "Take in" : "Leave out"), keyButton(view.with === "group" ? "g" : "s", "Close"));
}

/** @param {Member} student */
function companionBanners(student) {
  const group = order().groups.get(student);
  const inGroup = companions("group").length;
  const withCode = companions("same").length;
  return [
    group && banner("group", summaryOf(group), inGroup > 1 && keyButton("g", `Mark all ${inGroup}`)),
    withCode > 1 && banner("same", `${count(withCode - 1, "other student")} handed in the same code.`, keyButton("s", `Mark all ${withCode}`)),
  ];
}
