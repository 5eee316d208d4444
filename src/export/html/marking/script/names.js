// What students and their files are called on the page, which gives nobody away while names are hidden.

function areNamesHidden() {
  return view.names === "hidden";
}

/** What the address calls them. @param {Member} student */
function keyOf(student, isHidden = areNamesHidden()) {
  return isHidden ? student.alias : student.id;
}

/** @param {Member} student */
function labelOf(student) {
  return areNamesHidden() ? `Student ${student.alias.slice(0, 5)}` : student.name || student.id;
}

/** The order of the alphabet would give names away. @param {Member} a @param {Member} b */
function byAlias(a, b) {
  return a.alias < b.alias ? -1 : 1;
}

/** Students and course sites put names into the names of files. @param {Member} student @param {string} name */
function fileLabel(student, name) {
  const index = student.files.findIndex((file) => file.name === name);
  if (!areNamesHidden()) return student.files[index]?.cells ? notebookName(name) : name;
  return index < 0 ? "an earlier file" : `file ${index + 1}`;
}

/** @param {Member} student @param {Lines} lines */
function linesLabel(student, { problem, file, first, last }) {
  const cells = student.files.find((own) => own.problem === problem && own.name === file)?.cells;
  if (cells) {
    const [from, to] = [first, last].map((line) => Math.max(1, cells.filter((start) => start <= line).length));
    const top = first + 1 - cells[from - 1];
    const bottom = last + 1 - cells[to - 1];
    const place = to > from ? `cells ${from}–${to}` : `cell ${from}, ${last > first ? `lines ${top}–${bottom}` : `line ${top}`}`;
    return `${fileLabel(student, file)}, ${place}`;
  }
  return `${fileLabel(student, file)}:${first}${last > first ? `–${last}` : ""}`;
}

/**
 * A copy in whose texts the student's name and files are replaced, if names are hidden.
 * @template T
 * @param {Member} student @param {T} value @returns {T}
 */
function masked(student, value) {
  if (!areNamesHidden()) return value;
  const labels = new Map(student.name ? [[student.name, labelOf(student)]] : []);
  for (const { name } of student.files) {
    // A tool may leave out any of the folders.
    const steps = name.split("/");
    steps.forEach((_, start) => labels.set(steps.slice(start).join("/"), fileLabel(student, name)));
  }
  if (labels.size === 0) return value;
  const literals = [...labels.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = asWords(literals, "gu");
  const mask = (/** @type {string} */ text) => text.replace(pattern, (name) => labels.get(name) ?? "");
  return JSON.parse(JSON.stringify(value), (_, own) => (typeof own === "string" ? mask(own) : own));
}

/** Students sign their code. This takes their name and id out of a comment, if names are hidden. @param {Member} student */
function unsigner(student) {
  const spellings = [student.name, student.id].map((name) => name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((words) => words.length > 0);
  if (!areNamesHidden() || spellings.length === 0) return (/** @type {string} */ comment) => comment;
  const pattern = asWords(spellings.map((words) => words.join("[^\\p{L}\\p{N}]*")), "giu");
  return (/** @type {string} */ comment) => comment.replace(pattern, "[name]");
}

/** Any of these patterns, but not within a longer word. @param {string[]} patterns @param {string} flags */
function asWords(patterns, flags) {
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${patterns.join("|")})(?![\\p{L}\\p{N}])`, flags);
}

function toggleNames() {
  const student = shownStudent();
  const isHidden = !areNamesHidden();
  go({ names: isHidden ? "hidden" : "", student: student ? keyOf(student, isHidden) : "" }, true);
}
