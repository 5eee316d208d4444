//! [`Mark`] and [`ManualMark`]: what counts for one student in one column.

use super::lateness::Lateness;
use crate::course::{Days, ManualPart};
use crate::results::{Entry, Report, Row};
use crate::units::rounded;

pub const FLAGS: [&str; 4] = ["late", "stale", "overridden", "adjusted"];

/// What counts for one student on one problem.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub row: &'a Row,
    /// `None` if it is unknown.
    pub score: Option<f64>,
    /// The problem's points today.
    pub max_score: f64,
    /// What the teacher entered.
    pub entries: &'a [Entry],
    pub lateness: Lateness,
    /// How many attempts it was chosen from.
    pub attempts: usize,
    pub shared: Shared<'a>,
}

/// What counts for one student on a part that the teacher marks by hand.
#[derive(Clone, Copy)]
pub struct ManualMark<'a> {
    pub part: &'a ManualPart,
    /// `None` if it is unknown.
    pub score: Option<f64>,
    pub entries: &'a [Entry],
    /// The lateness that costs most among the student's problems.
    pub lateness: Lateness,
    /// A row whose code is not what the mark was given for.
    pub new_code: Option<&'a Row>,
    pub shared: Shared<'a>,
}

/// What holds for all of one student's marks.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub report: &'a Report,
    /// Empty unless they are excused.
    pub excuses: &'a [Entry],
    /// How many free days their work could use.
    pub days_to_cancel: Days,
    /// A row without a mark, on which it depends which attempt is the best.
    pub undecided: Option<&'a Row>,
}

impl<'a> Mark<'a> {
    pub(super) fn new(
        row: &'a Row,
        max_score: f64,
        entries: &'a [Entry],
        attempts: usize,
        shared: Shared<'a>,
    ) -> Self {
        let terms = shared.report.assignment.as_ref();
        let lateness = match shared.excuses {
            [] => Lateness::of(row, terms),
            _ => Lateness::with_free_days(row, terms, Days::default()),
        };
        let mut mark = Self { row, score: None, max_score, entries, lateness, attempts, shared };
        mark.score = mark.overridden().or_else(|| lateness.applied_to(mark.earned()?));
        mark
    }

    /// The score that the teacher set in place of all the rest.
    pub fn overridden(&self) -> Option<f64> {
        self.entries.iter().find_map(|entry| entry.score)
    }

    /// The sum of them all.
    pub fn adjustment(&self) -> Option<f64> {
        self.entries.iter().filter_map(|entry| entry.adjust).reduce(|sum, more| rounded(sum + more))
    }

    /// Whether the teacher entered more than a comment.
    pub fn has_teachers_mark(&self) -> bool {
        self.entries.iter().any(Entry::changes_mark)
    }

    pub(super) fn is_undecided(&self) -> bool {
        let is_known = self.row.score_today().and_then(|score| self.lateness.applied_to(score)).is_some();
        self.attempts > 1 && !is_known && self.overridden().is_none()
    }

    /// Whether an adjustment was given for other code.
    pub fn has_new_code(&self) -> bool {
        self.entries.iter().any(|entry| self.row.has_outgrown(entry))
    }

    /// The tests' score with the adjustments. It may be below 0.
    pub(super) fn adjusted(&self) -> Option<f64> {
        let graded = self.row.score_today().filter(|_| !self.has_new_code())?;
        Some(self.adjustment().map_or(graded, |adjust| rounded(rounded(graded) + adjust)))
    }

    /// What the late penalty is taken from.
    pub(super) fn earned(&self) -> Option<f64> {
        self.adjusted().map(|points| if self.adjustment().is_some() { points.max(0.0) } else { points })
    }

    /// `WA (wrong answer), 30 of 100`.
    pub fn outcome(&self) -> String {
        self.row.grading.outcome(self.score, self.max_score)
    }

    /// What sets it apart from a plain result, each in one of [`FLAGS`].
    pub fn flags(&self) -> impl Iterator<Item = &'static str> + use<> {
        let applies = [
            self.lateness.is_late(),
            self.row.stale,
            self.overridden().is_some(),
            self.adjustment().is_some(),
        ];
        FLAGS.into_iter().zip(applies).filter_map(|(flag, applies)| applies.then_some(flag))
    }
}

impl<'a> ManualMark<'a> {
    /// `marks` are the student's on each problem.
    pub(super) fn new(
        part: &'a ManualPart,
        entries: &'a [Entry],
        marks: &[Option<Mark<'a>>],
        shared: Shared<'a>,
    ) -> Self {
        let lateness = Lateness::worst(marks.iter().flatten().map(|mark| mark.lateness));
        let mut rows = marks.iter().flatten().map(|mark| mark.row);
        let new_code = rows.find(|row| entries.iter().any(|entry| row.has_outgrown(entry)));
        let mut mark = Self { part, score: None, entries, lateness, new_code, shared };
        // A mark of the teacher's for a problem shows that there is work, though it came some other way.
        let lacks_work = |own: Mark| {
            own.row.submitted.absent
                && !own.entries.iter().any(|entry| entry.score.or(entry.adjust) > Some(0.0))
        };
        mark.score = match mark.entered() {
            Some(_) if new_code.is_some() || shared.undecided.is_some() => None,
            Some(entered) => lateness.applied_to(entered),
            None => marks.iter().all(|own| own.is_some_and(lacks_work)).then_some(0.0),
        };
        mark
    }

    pub fn entered(&self) -> Option<f64> {
        self.entries.iter().find_map(|entry| entry.score)
    }

    /// Whether the teacher has yet to enter it. A student who handed in nothing has 0 without an entry.
    pub fn is_waiting(&self) -> bool {
        self.score.is_none() && self.entered().is_none()
    }
}
