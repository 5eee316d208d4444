// `testGroups`: a problem's tests under their groups, with names that are short and can be told apart.

const LONGEST_LABEL = 26;

/** @typedef {{name: string, tests: {index: number, label: string}[]}} TestGroup */

/** Neighbouring tests of one group. @param {Problem} problem @returns {TestGroup[]} */
function testGroups(problem) {
  /** @type {TestGroup[]} */
  const groups = [];
  problem.tests.forEach(({ name, group }, index) => {
    if (groups.at(-1)?.name !== group) groups.push({ name: group, tests: [] });
    groups.at(-1)?.tests.push({ index, label: name.startsWith(`${group}/`) ? name.slice(group.length + 1) : name });
  });
  for (const { tests } of groups) {
    const labels = shortened(tests.map(({ label }) => label));
    tests.forEach((test, index) => (test.label = labels[index]));
  }
  return groups;
}

/** Cuts a long name down to the words in which it differs from the others, and then in its middle. @param {string[]} names */
function shortened(names) {
  const words = names.map((name) => [...(name.match(/[\p{L}\p{N}]+|[^\p{L}\p{N}]/gu) ?? [])]);
  const start = sharedStart(words);
  const end = sharedStart(words.map((own) => own.slice(start).reverse()));
  const cores = names.map((name, index) => {
    const core = words[index].slice(start, words[index].length - end).join("");
    return [...name].length <= LONGEST_LABEL ? name : `${start > 0 ? "…" : ""}${core}${end > 0 ? "…" : ""}`;
  });
  const labels = cores.map((core) => {
    const letters = [...core];
    const half = LONGEST_LABEL / 2;
    return letters.length <= LONGEST_LABEL ? core : [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
  });
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const label of labels) uses.set(label, (uses.get(label) ?? 0) + 1);
  // A tall heading is better than two that read the same.
  return labels.map((label, index) => (uses.get(label) === 1 ? label : cores[index]));
}

/** How many words all the names begin with. Each name keeps at least one. @param {string[][]} names */
function sharedStart(names) {
  let shared = 0;
  const isShared = (/** @type {string[]} */ own) => shared + 1 < own.length && own[shared] === names[0][shared];
  while (names.length > 1 && names.every(isShared)) shared++;
  return shared;
}
