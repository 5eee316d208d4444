//! [`Report`]: the results of a class, with the teacher's entries beside them.
//!
//! Stored reports must open in every later release, so a new key needs a default and no key is
//! ever renamed. The comments here are the descriptions in the JSON Schema.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::exported::Exported;
use super::pictures::Pictures;
use super::setup::{Origin, Setup};
pub use crate::batch::Counterexample;
pub use crate::check::excerpt::{Detail, Excerpt};
use crate::course::ManualPart;
use crate::course::time::Time;
pub use crate::course::{Entry, Terms};
use crate::hint;
use crate::judge::Symptom;
pub use crate::machine::Machine;
pub use crate::marking::Lines;
use crate::notice::Notices;
use crate::people::Student;
use crate::sandbox::Level;
use crate::source::notebook::CellOutput;
pub use crate::submission::{Submitted, Unmatched};
use crate::verdict::Verdict;

pub const FORMAT: u32 = 1;

/// The result of grading a class or of verifying problems.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Report")]
pub struct Report<Rows = Vec<Row>> {
    /// The version of this layout.
    pub format: u32,
    /// The version of the grader that last graded it.
    #[serde(default)]
    pub version: String,
    /// When it was last graded, in RFC 3339. A change of marks alone leaves it as it is.
    #[serde(default)]
    pub graded_at: String,
    /// The weakest level under which a row was graded.
    pub sandbox: Level,
    /// The computers on which the rows were graded.
    #[serde(default)]
    pub machines: Vec<Machine>,
    /// The compilers and interpreters that were found.
    #[serde(default)]
    pub toolchains: Vec<Toolchain>,
    /// Where the last run read the submissions. Of several paths it is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submissions_path: Option<String>,
    /// The class list that gave the students their ids.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_path: Option<String>,
    /// What `grade` was told on the command line. Reports before version 1.2 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// Present when this is only a part of a class, which `grader merge` makes whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Present when it was graded with `--assignment`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Terms>,
    /// In natural order of their ids.
    pub problems: Vec<Problem>,
    /// The class, sorted by id.
    #[serde(default)]
    pub students: Vec<Student>,
    /// One row per student and problem, sorted by student and then by problem.
    pub results: Rows,
    /// Where the best attempt counts: the rows of the others. Their `score` is what the tests gave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_attempts: Vec<Row>,
    /// What was graded but is no part of the class today. It counts again if it comes back.
    #[serde(default, skip_serializing_if = "SetAside::is_empty")]
    pub set_aside: SetAside,
    /// In the file: one row per student and manual part. In memory they are among `entries`, and this is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    #[schemars(description = "One row per student and manual part.")]
    pub manual: Vec<ManualRow>,
    /// The problems' own programs.
    #[serde(default)]
    pub solutions: Vec<SolutionRow>,
    /// The text of each source file, under the key that rows refer to it by.
    #[serde(default)]
    pub sources: BTreeMap<String, String>,
    /// In the file: the notebooks' pictures, under the keys that stand for them. In memory this is empty.
    #[serde(default, skip_serializing_if = "Pictures::is_empty")]
    #[schemars(description = "The notebooks' pictures, under the keys that `outputs` and `sources` give.")]
    pub pictures: Pictures,
    /// Files that were handed in but belong to no row.
    #[serde(default)]
    pub unmatched: Vec<Unmatched>,
    /// Students who handed in the same bytes.
    #[serde(default)]
    pub identical: Vec<Identical>,
    /// Scores that differ from those of the report that this one replaced.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// All that the teacher entered, by student and then by problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    pub entries: Vec<Entry>,
    /// What was marked on the page, by student and then in the order of the columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    pub marked: Vec<Marked>,
    /// The names of the markers' files that those came from.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub marking_files: BTreeSet<String>,
    /// The present id of each student who has had another, under that one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_ids: BTreeMap<String, String>,
    /// Entries that were withdrawn. One that is put back is still for the code that it was given for.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    pub withdrawn_entries: Vec<Entry>,
    /// In the file: the entries whose rows it lacks. In memory this is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(description = "Those of the entries that wait for their rows.")]
    pub waiting_overrides: Vec<Entry>,
    /// By student and column: the marks that an earlier release worked out. They hold until the course's files are read.
    #[serde(skip)]
    pub stored_marks: HashMap<(String, String), Option<f64>>,
    /// An upload replaces a grade on the site only if it is one of these.
    #[serde(default, skip_serializing_if = "Exported::is_empty")]
    pub exported: Exported,
    /// What `verify` found not to hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    #[serde(flatten)]
    pub warnings: Notices,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetAside {
    /// Problems that have rows, but are no longer part of the report.
    pub problems: Vec<Problem>,
    /// Their `score` is what the tests gave.
    pub rows: Vec<Row>,
}

impl SetAside {
    fn is_empty(&self) -> bool {
        self.problems.is_empty() && self.rows.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Toolchain {
    /// The language's id.
    pub language: String,
    /// Where its compiler or interpreter is.
    pub path: String,
    /// As the tool states it.
    pub version: String,
    /// The command that builds a program, with its flags.
    pub compile: Vec<String>,
    /// The command that runs a program.
    pub run: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    /// How many shards the class was split into.
    pub count: usize,
    /// A digest of each kind of input. Shards belong together only if all are equal.
    pub inputs: BTreeMap<String, String>,
    /// Whether `--student` or `--problem` chose the rows, so that merging keeps the others.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_selection: bool,
    /// Whether it was graded with `--confirm-marks`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub confirms_marks: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// What rows and sheets call it.
    pub id: String,
    /// Its title, which may be empty.
    #[serde(default)]
    pub name: String,
    /// Where it was read from.
    #[serde(default)]
    pub path: String,
    /// The CPU time for each test, before any `time_factor`. It may be 0 until the problem is graded.
    pub time_limit_ms: u64,
    /// The memory for each test.
    pub memory_limit_kib: u64,
    /// How much a run may print. It may be 0 until the problem is graded.
    #[serde(default)]
    pub output_limit_kib: u64,
    /// The points for passing every test.
    #[serde(serialize_with = "number")]
    pub max_score: f64,
    /// The cells of its notebook that are marked by hand. Their points are not in `max_score`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub manual: Vec<ManualPart>,
    /// What the time limit is multiplied by, per language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub time_factor: BTreeMap<String, f64>,
    /// A digest of the tests, limits, checker and points.
    #[serde(default)]
    pub fingerprint: String,
    /// For each language, a digest of how this problem builds and runs it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub language_fingerprints: BTreeMap<String, String>,
    /// The tests and suites that the problem itself made visible.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub stated_visible: BTreeSet<String>,
    /// Those of the report's `faults` that are about this problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// In the order of a row's `tests`.
    #[serde(default, serialize_with = "one_per_line")]
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Test {
    /// What a run calls it.
    pub name: String,
    /// What feedback calls it while it is hidden, where its name may hold its data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_name: Option<String>,
    /// The scoring group that it is in, or else its folder.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Whether feedback may show its data.
    pub visible: bool,
    /// Whether it is a case of a suite, and so has no input or answer.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_case: bool,
    /// The start of the input; present if some run failed on this test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    /// The cases of the input on which some run failed, by their number. Only a built-in problem can tell them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cases: BTreeMap<String, Excerpt>,
    /// What `verify` found wrong with the test itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// Present if the test is a command, and some run failed on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<TestCommand>,
}

/// How a test starts the program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestCommand {
    /// What the problem says of the test.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Lines for bash that make the test's files, as far as those are short, and then run it.
    pub script: String,
    /// The start of the first few files that it is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<TestFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestFile {
    /// Its path in the program's working folder.
    pub name: String,
    /// The start of its content.
    pub start: Excerpt,
}

/// One student's result on one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    /// The student's id.
    pub student: String,
    #[serde(flatten)]
    pub grading: Grading,
    #[serde(flatten)]
    pub submitted: Submitted,
    /// Graded on other tests, limits or work than today's, so the mark is unknown.
    #[serde(default, skip_serializing_if = "is_false")]
    pub stale: bool,
    /// It is stale because the student's work has changed.
    #[serde(default, skip_serializing_if = "is_false")]
    pub has_new_work: bool,
    /// A digest of each program that the hand-in may mean. The one that counts comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    /// The paths and flags that it was graded with, unless they are the assignment's own.
    #[serde(default, skip_serializing_if = "Origin::is_assignments")]
    pub origin: Origin,
    /// Which of the student's series of attempts it is from. One attempt of each series counts.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub series: usize,
    /// The time that a sheet first gave for this program, if that may now be about other work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub first_submitted_at: Option<Time>,
    /// It has passes that count only because the teacher has read the code.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_confirmed: bool,
    /// A small input on which the program fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
}

/// The result of one of a problem's own programs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SolutionRow {
    /// A built-in's name, or the path below the solutions folder.
    pub solution: String,
    #[serde(flatten)]
    pub grading: Grading,
    /// What it is filed under, in words.
    #[serde(default)]
    pub expected: String,
    /// Whether the result is what it is filed under.
    pub as_expected: bool,
}

/// What grading one program gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grading {
    /// The problem's id.
    pub problem: String,
    /// The language's id. Null if no program was found, and for a built-in.
    #[serde(default)]
    pub language: Option<String>,
    /// Of the program as a whole.
    pub verdict: Verdict,
    /// In `results` it is the mark that counts, after lateness and the teacher's entries. Elsewhere it is what the
    /// tests gave. Null if it is unknown.
    #[serde(default, serialize_with = "optional_number")]
    pub score: Option<f64>,
    /// The problem's points when this row was graded.
    #[serde(default, serialize_with = "number")]
    pub max_score: f64,
    /// The first failure in words. It may quote a hidden test.
    #[serde(default)]
    pub message: String,
    /// How the build failed, or how the program ended on every test without printing anything.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub failure_to_start: String,
    /// Why it does not compile, by which programs with the same mistake are grouped. Reports before version 1.2 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Symptom>,
    /// Advice for the student. A hint never quotes a test or an output.
    #[serde(default)]
    pub hints: Vec<String>,
    /// The lines that the hints are about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hint_places: Vec<hint::Place>,
    /// What `[lint]` found on the student's own lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<hint::LintFinding>,
    /// The same hints without their lines and files, as they are for any student. Present if any has a place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub general_hints: Vec<String>,
    /// Whether one of the hints is what the memory check found.
    #[serde(default, skip_serializing_if = "is_false")]
    pub has_memory_error: bool,
    /// How the files were read, such as which of several was chosen. Never names another student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The compiler's errors, or its warnings.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub compiler_output: String,
    /// The files that make up the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    pub files: Vec<File>,
    /// Points per group, where the problem has groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_per_line")]
    pub groups: Vec<GroupScore>,
    /// The name of the machine that graded this row.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub machine: String,
    /// The problem's fingerprint when this row was graded.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    /// Those of the problem's `language_fingerprints` that this row used.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub language_fingerprints: BTreeMap<String, String>,
    /// The runs, in the order of the problem's `tests`. Empty if nothing was run, as for CE and MISSING.
    #[serde(default, serialize_with = "one_per_line")]
    pub tests: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct File {
    /// Its path within the program.
    pub name: String,
    /// A digest of its bytes, and its key in `sources` if it is text.
    pub source: String,
    /// Whether the program starts in this file.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_entry: bool,
    /// It only came along, and neither the program nor the tests name it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_spare: bool,
    /// For a notebook: what its cells showed, in a run without hidden code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<CellOutput>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupScore {
    /// The group's name.
    pub name: String,
    /// What the group earned. Null if that is unknown.
    #[serde(serialize_with = "optional_number")]
    pub score: Option<f64>,
    /// The most that the group can earn.
    #[serde(serialize_with = "number")]
    pub max_score: f64,
}

/// One program on one test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// The test's name.
    pub name: String,
    /// Of this run alone.
    pub verdict: Verdict,
    /// The CPU time that it used.
    pub cpu_ms: f64,
    /// The time that passed while it ran.
    pub wall_ms: f64,
    /// The most memory that it used.
    pub memory_kib: u64,
    /// Why it did not pass. It may quote the test and the output.
    #[serde(default)]
    pub message: String,
    /// What a student may read of `message`, where some of that is for staff alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_message: Option<String>,
    /// The CPU time is within 15% of the limit, on either side.
    #[serde(default, skip_serializing_if = "is_false")]
    pub close_to_limit: bool,
    /// It timed out and was stopped, so it needs more than these times. Reports before version 1.2 lack it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub was_stopped: bool,
    /// Measured again with nothing else running.
    #[serde(default, skip_serializing_if = "is_false")]
    pub remeasured: bool,
    /// How it failed, by which programs with the same mistake are grouped. Reports before version 1.2 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Symptom>,
    /// For failed runs, as far as the row's allowance of excerpts goes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Identical {
    /// The problem's id.
    pub problem: String,
    /// Their ids.
    pub students: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// The student's id.
    pub student: String,
    /// The id of the problem or manual part.
    pub problem: String,
    /// In the earlier report. Null if it was unknown.
    #[serde(serialize_with = "optional_number")]
    pub before: Option<f64>,
    /// In this report. Null if it is unknown.
    #[serde(serialize_with = "optional_number")]
    pub after: Option<f64>,
    /// These are the tests' scores, and the mark is still the teacher's.
    #[serde(default, skip_serializing_if = "is_false")]
    pub under_override: bool,
}

/// What the markers have done for one student on one problem or manual part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Marked {
    /// The student's id.
    pub student: String,
    /// The id of the problem or manual part.
    pub part: String,
    /// The items in the rubric's order, and then the comments.
    pub annotations: Vec<Annotation>,
    /// Whether the markers have finished with the student on this part.
    pub is_done: bool,
    /// For a manual part: whether its items are added to 0, and not to its maximum.
    #[serde(skip_serializing_if = "is_false")]
    pub starts_at_zero: bool,
    /// Who disagrees on what. It is for staff.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<String>,
    /// For each problem whose code has changed since it was marked: a digest of what was marked.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_code: BTreeMap<String, String>,
}

/// A rubric item that was given, or a comment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Annotation {
    /// Null for a comment.
    pub item: Option<String>,
    /// The words that the student reads.
    pub text: String,
    /// What the item adds, which is negative for a deduction. It is 0 for a comment.
    #[serde(serialize_with = "number")]
    pub points: f64,
    /// The lines of today's code that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Lines>,
    /// The same lines in words. A notebook's are named by their cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<String>,
}

/// One student's mark on a part that the teacher marks by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ManualRow {
    /// The student's id.
    pub student: String,
    /// The manual part's id.
    pub part: String,
    /// The mark that counts. Null while it is unknown.
    #[serde(serialize_with = "optional_number")]
    pub score: Option<f64>,
    /// What the marks sheet gives.
    #[serde(serialize_with = "optional_number")]
    pub entered: Option<f64>,
    /// The notes in the marks sheet.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// Keeps each item on one line of an indented file, so that a report can be searched with grep.
fn one_per_line<S: Serializer>(items: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
    let lines: Result<Vec<_>, _> = items.iter().map(serde_json::value::to_raw_value).collect();
    lines.map_err(serde::ser::Error::custom)?.serialize(serializer)
}

/// Writes 100 as `100`, which scripts read more easily than `100.0`.
fn number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        serializer.serialize_i64(*value as i64)
    } else {
        serializer.serialize_f64(*value)
    }
}

pub fn optional_number<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => number(value, serializer),
        None => serializer.serialize_none(),
    }
}
