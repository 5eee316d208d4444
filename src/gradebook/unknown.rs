//! [`Unknown`]: why there is no mark, and what would settle it.

use serde::Serialize;

use super::lateness::{Lateness, Timing};
use super::mark::{ManualMark, Mark, has_conflict};
use super::standing::Standing;
use crate::results::{Origin, Problem, Report, Row, quoted};
use crate::verdict::Verdict;

pub(super) const GIVE_TIME: &str = "give each time under `submitted` in the assignment's `dates` sheet";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unknown {
    pub cause: Cause,
    /// The same for every student whose mark is unknown in this way.
    pub words: String,
    /// The command that settles it, if one does.
    pub command: Option<String>,
}

/// In the order in which a teacher would settle them. `status --json` gives these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    NotGraded,
    OtherTests,
    OtherWork,
    JudgeError,
    TestsSkipped,
    OtherCode,
    Conflict,
    Lateness,
    FreeDays,
    Unmarked,
}

impl Unknown {
    /// `None` if the tests' score holds today.
    fn of_grading(row: &Row, report: &Report) -> Option<Self> {
        let cause = match row.grading.score {
            _ if !row.is_graded() => Cause::NotGraded,
            _ if row.has_new_work => Cause::OtherWork,
            _ if row.stale => Cause::OtherTests,
            None if row.grading.verdict == Verdict::Je => Cause::JudgeError,
            None => Cause::TestsSkipped,
            Some(_) => return None,
        };
        Some(Self::of_row(cause, row, report))
    }

    /// For the row on which it depends which attempt is the best.
    fn of_attempt(row: &Row, report: &Report) -> Self {
        Self::of_grading(row, report)
            .unwrap_or_else(|| Self::of_lateness(Lateness::of(row, report.assignment.as_ref())))
    }

    fn of_row(cause: Cause, row: &Row, report: &Report) -> Self {
        let origin = &row.origin;
        let mut command =
            report.grade_command(&if origin.is_former() { Origin::default() } else { origin.clone() });
        let (what, first) = match cause {
            Cause::OtherTests => ("some rows were graded under other tests or limits", ""),
            Cause::OtherWork => ("some work has changed since it was graded", ""),
            Cause::JudgeError => {
                ("some rows have a judge error (JE)", "mend the cause that `grader show` gives, and ")
            }
            Cause::TestsSkipped => ("some tests were skipped", ""),
            Cause::OtherCode => {
                command += " --confirm-marks";
                (
                    "an adjustment, an item or a manual mark was given for earlier code",
                    "read the new code, and change the points or ",
                )
            }
            _ => ("some work is not graded yet", ""),
        };
        let last = if origin.submissions.is_empty() || report.assignment.is_none() {
            ""
        } else {
            ", or give a `score`"
        };
        let former = match origin.is_former() && cause != Cause::OtherCode {
            true => format!("add {} to the assignment's `submissions`, and ", origin.submissions.join(", ")),
            false => String::new(),
        };
        Self {
            cause,
            words: format!("{what}, so the mark is not known; {former}{first}run `{command}`{last}"),
            command: Some(command),
        }
    }

    fn of_conflict(report: &Report) -> Self {
        let command = mark_command(report);
        let words = format!("two markers disagree, so the mark is not known; settle it with `{command}`");
        Self { cause: Cause::Conflict, words, command: Some(command) }
    }

    fn of_lateness(lateness: Lateness) -> Self {
        let (cause, words) = match lateness.timing {
            Timing::Flagged => (Cause::Lateness, format!("some work is late by an unknown time, so its mark is not known; {GIVE_TIME}")),
            Timing::InDoubt => (
                Cause::Lateness,
                format!("the worksheet or the download does not say when some work was handed in, so its mark is not known; {GIVE_TIME}"),
            ),
            Timing::Retimed => (
                Cause::Lateness,
                format!(
                    "a sheet has another time for some work than when it was graded, or none, so its mark is not known; \
                     if there is newer work, download it and grade. Otherwise {GIVE_TIME}, with its `attempt` if there \
                     are several, or grade with --confirm-marks to take the sheets as they are"
                ),
            ),
            _ => (
                Cause::FreeDays,
                "some work is late, and how many free days are left for it is not known; an assignment that was due \
                 before it lacks a time, cannot be read, or has the student under another id"
                    .to_owned(),
            ),
        };
        Self { cause, words, command: None }
    }
}

fn mark_command(report: &Report) -> String {
    format!("grader mark -a {}", quoted(report.assignment.as_ref().map_or("", |terms| &terms.name)))
}

/// For the manual parts of a report without an assignment, which has no marking page.
pub(super) fn how_to_enter(report: &Report) -> String {
    let setup = report.setup.as_ref();
    if let Some(sheet) = setup.and_then(|own| own.overrides.as_ref()).filter(|own| !own.path.is_empty()) {
        return format!("enter its points in {}", sheet.path);
    }
    let command = report.grade_command(&setup.map(|own| own.origin.clone()).unwrap_or_default());
    format!(
        "enter its points in a sheet with the columns student, problem and score, and run `{command} --overrides FILE`"
    )
}

impl Mark<'_> {
    pub fn unknown(&self) -> Option<Unknown> {
        let report = self.shared.report;
        let new_code = self.has_new_code().then(|| Unknown::of_row(Cause::OtherCode, self.row, report));
        let conflict = has_conflict(self.marked).then(|| Unknown::of_conflict(report));
        let undecided = || self.shared.undecided.map(|row| Unknown::of_attempt(row, report));
        self.score.is_none().then(|| {
            Unknown::of_grading(self.row, report)
                .or(new_code)
                .or(conflict)
                .or_else(undecided)
                .unwrap_or_else(|| Unknown::of_lateness(self.lateness))
        })
    }

    /// Why there is no mark, and what settles it. It names no student.
    pub fn why_unknown(&self) -> Option<String> {
        self.unknown().map(|own| own.words)
    }
}

impl ManualMark<'_> {
    pub fn unknown(&self) -> Option<Unknown> {
        if self.score.is_some() {
            return None;
        }
        let report = self.shared.report;
        if self.entered().is_none() {
            if has_conflict(self.marked) {
                return Some(Unknown::of_conflict(report));
            }
            let command = report.assignment.is_some().then(|| mark_command(report));
            let advice = match &command {
                Some(command) => format!("mark it with `{command}`, or in the marks sheet"),
                None => how_to_enter(report),
            };
            let words = format!("{} is not entered yet, so the total is not known; {advice}", self.part.id);
            return Some(Unknown { cause: Cause::Unmarked, words, command });
        }
        Some(match self.new_code {
            Some(row) if row.has_new_work => Unknown::of_row(Cause::OtherWork, row, report),
            Some(row) => Unknown::of_row(Cause::OtherCode, row, report),
            None => match self.shared.undecided {
                Some(row) => Unknown::of_attempt(row, report),
                None => Unknown::of_lateness(self.lateness),
            },
        })
    }

    /// Why there is no mark, and what settles it. It names no student.
    pub fn why_unknown(&self) -> Option<String> {
        self.unknown().map(|own| own.words)
    }
}

impl<'a> Standing<'a> {
    /// Each with its column. Nothing is asked of a student who is excused.
    pub fn unknowns(&self) -> Vec<(&'a str, Unknown)> {
        if self.is_excused() {
            return Vec::new();
        }
        let report = self.shared.report;
        let of_problem = |(problem, mark): (&'a Problem, &Option<Mark>)| {
            let absent = || {
                let command = report.grade_command(&Origin::default());
                Some(Unknown {
                    cause: Cause::NotGraded,
                    words: format!("some rows are missing; run `{command}`"),
                    command: Some(command),
                })
            };
            Some((problem.id.as_str(), mark.map_or_else(absent, |mark| mark.unknown())?))
        };
        let of_parts = self.manual.iter().filter_map(|mark| Some((mark.part.id.as_str(), mark.unknown()?)));
        report.problems.iter().zip(&self.marks).filter_map(of_problem).chain(of_parts).collect()
    }
}
