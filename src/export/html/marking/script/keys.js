// `KEYS`: what each key does. The help and the buttons come from the same table.

/** @typedef {{keys: string[], help: string, saves?: boolean, isForGroup?: boolean, repeats?: boolean, run: (shown: Member, key: string) => void}} Binding */

/** `e` has been pressed, and waits for an item's key. */
let isChoosingItem = false;

/** @type {Binding[]} */
const KEYS = [
  { keys: ITEM_KEYS, help: "Give or take an item, on the chosen lines", saves: true, run: (shown, key) => withItem(key, (item) => toggleItem(shown, item)) },
  { keys: ["c"], help: "Comment on the chosen lines, or change a comment", saves: true, isForGroup: true, run: editComment },
  { keys: ["d"], help: "Done, and on to the next who is not", saves: true, isForGroup: true, run: finish },
  { keys: ["o"], help: "Not done after all", saves: true, isForGroup: true, run: reopen },
  { keys: ["i"], help: "Make a new item, and give it", saves: true, isForGroup: true, run: newItem },
  { keys: ["e"], help: "Then an item's key: see who has it, change or remove it", saves: true, run: askForItem },
  { keys: ["u"], help: "Undo", saves: true, run: undo },
  { keys: ["r"], help: "Redo", saves: true, run: redo },
  { keys: ["y"], help: "The marks stand for the new code", saves: true, run: confirmMarks },
  { keys: ["+", "="], help: "Yes, to a conflict or an offered item", saves: true, run: (shown) => answer(shown, true) },
  { keys: ["-"], help: "No, to the same", saves: true, run: (shown) => answer(shown, false) },
  { keys: ["g"], help: "Mark the whole group that makes this mistake, or close it", run: () => toggleTogether("group") },
  { keys: ["s"], help: "Mark all who have the same code", run: () => toggleTogether("same") },
  { keys: ["x"], help: "Leave this student out of that, or take them in", run: toggleLeftOut },
  { keys: ["n", "ArrowRight"], help: "Next student", repeats: true, run: () => moveBy(1) },
  { keys: ["p", "ArrowLeft"], help: "Previous student", repeats: true, run: () => moveBy(-1) },
  { keys: ["/"], help: "Find a student", run: findStudent },
  { keys: ["[", "]"], help: "Previous or next part", run: (_, key) => movePart(key === "]" ? 1 : -1) },
  { keys: ["j", "ArrowDown"], help: "Choose a line further down", repeats: true, run: () => moveCursor(1, false) },
  { keys: ["k", "ArrowUp"], help: "Choose a line further up", repeats: true, run: () => moveCursor(-1, false) },
  { keys: ["J", "K"], help: "Choose more lines, as Shift and an arrow does", repeats: true, run: (_, key) => moveCursor(key === "J" ? 1 : -1, true) },
  { keys: ["l"], help: "Next line that is marked or has changed", run: jumpToMarkedLine },
  { keys: ["f"], help: "Next file", run: jumpToFile },
  { keys: [" ", "PageDown"], help: "Scroll the code down", repeats: true, run: () => scrollPane("code", 1) },
  { keys: ["b", "PageUp"], help: "Scroll it back", repeats: true, run: () => scrollPane("code", -1) },
  { keys: ["t"], help: "Next failed test", run: showNextFailure },
  { keys: [".", ","], help: "Scroll the test down or back", repeats: true, run: (_, key) => scrollPane("failure", key === "." ? 1 : -1) },
  { keys: ["h"], help: "Hide or show names", run: toggleNames },
  { keys: ["Escape"], help: "Choose no lines", run: dropChoice },
  { keys: ["?"], help: "This list", run: showKeys },
];

/** @type {Record<string, string>} */
const KEY_NAMES = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑", " ": "Space", PageDown: "PgDn", PageUp: "PgUp", Escape: "Esc" };
/** @type {Record<string, string>} */
const WITH_SHIFT = { ArrowDown: "J", ArrowUp: "K", " ": "b" };

/** @param {string} key @param {(item: Item) => void} action */
function withItem(key, action) {
  const item = shownItems()[ITEM_KEYS.indexOf(key)];
  if (item) action(item);
  else say(`No item has the key ${KEY_NAMES[key] ?? key}.`);
}

/** @param {string} id @param {number} pages */
function scrollPane(id, pages) {
  byId(id).scrollBy(0, pages * byId(id).clientHeight * 0.85);
}

function askForItem() {
  isChoosingItem = true;
  say("Press the key of the item that you want to change.");
}

function showKeys() {
  const rows = KEYS.map(({ keys, help }) => {
    const names = keys === ITEM_KEYS ? ["1…0", "A…"] : keys.map((key) => KEY_NAMES[key] ?? key);
    return el("p", {}, el("span", {}, names.flatMap((name) => [el("kbd", {}, name), " "])), el("span", {}, help));
  });
  openForm("Keys", [el("div", { class: "help" }, rows), el("footer", {}, el("button", {}, "Close"))], () => {}, "wide");
}

/** Returns whether the key is one of the page's. @param {string} key */
function press(key, isRepeat = false) {
  const shown = shownStudent();
  const binding = KEYS.find(({ keys }) => keys.includes(key));
  if (!shown || !binding) return false;
  if (isRepeat && !binding.repeats) return true;
  if (isChoosingItem) {
    isChoosingItem = false;
    say("");
    if (key !== "Escape") withItem(key, editItem);
  } else if (binding.saves && (state.isStopped || state.trouble)) {
    say("Nothing can be saved just now. The top of the page says why.");
  } else if (binding.isForGroup && isLeftOut(shown)) {
    say(LEFT_OUT);
  } else {
    binding.run(shown, key);
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  // AltGr comes as Ctrl and Alt on some systems, and many keyboards need it for brackets.
  const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (form.open || isShortcut || event.defaultPrevented) return;
  const focus = event.target instanceof Element ? event.target : document.body;
  const scrollsItself = focus.matches("#failure, #failure pre") && /^(Arrow(Up|Down)|Page| $)/.test(event.key);
  if (scrollsItself || (event.key === " " && focus.matches("button, summary"))) return;
  // Caps Lock must not turn a command into an item.
  const isLocked = event.key.length === 1 && event.getModifierState("CapsLock");
  const inItsCase = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const typed = isLocked ? inItsCase : event.key;
  if (press((event.shiftKey && WITH_SHIFT[typed]) || typed, event.repeat)) event.preventDefault();
});
