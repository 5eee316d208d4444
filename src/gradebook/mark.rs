//! [`Mark`] and [`ManualMark`]: what counts for one student in one column.

use super::lateness::Lateness;
use crate::course::time::Time;
use crate::course::{Days, ManualPart};
use crate::results::{Annotation, Entry, Marked, Report, Row};
use crate::units::rounded;
use crate::verdict::Verdict;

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
    pub marked: Option<&'a Marked>,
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
    pub marked: Option<&'a Marked>,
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

/// A sum of points, and what counts of it.
#[derive(Clone, Copy)]
pub struct Bounded {
    pub sum: f64,
    pub points: f64,
}

impl Bounded {
    fn of(sum: f64, most: f64) -> Self {
        Self { sum: rounded(sum), points: rounded(sum).min(most).max(0.0) }
    }
}

pub(super) fn has_conflict(marked: Option<&Marked>) -> bool {
    marked.is_some_and(|own| !own.conflicts.is_empty())
}

impl<'a> Mark<'a> {
    pub(super) fn new(
        row: &'a Row,
        max_score: f64,
        entries: &'a [Entry],
        marked: Option<&'a Marked>,
        attempts: usize,
        shared: Shared<'a>,
    ) -> Self {
        let terms = shared.report.assignment.as_ref();
        let lateness = match shared.excuses {
            [] => Lateness::of(row, terms),
            _ => Lateness::with_free_days(row, terms, Days::default()),
        };
        let mut mark = Self { row, score: None, max_score, entries, marked, lateness, attempts, shared };
        mark.score = mark.overridden().or_else(|| lateness.applied_to(mark.earned()?));
        mark
    }

    /// The score that the teacher set in place of all the rest.
    pub fn overridden(&self) -> Option<f64> {
        self.entries.iter().find_map(|entry| entry.score)
    }

    /// The student's own deadline, if they have one.
    pub fn extension(&self) -> Option<Time> {
        self.shared.report.assignment.as_ref()?.extension(&self.row.student, self.row.submitted.extended_to)
    }

    /// The sum of them all.
    pub fn adjustment(&self) -> Option<f64> {
        self.entries.iter().filter_map(|entry| entry.adjust).reduce(|sum, more| rounded(sum + more))
    }

    /// Whether the teacher entered more than a comment.
    pub fn has_teachers_mark(&self) -> bool {
        self.entries.iter().any(Entry::changes_mark) || self.item_points().is_some()
    }

    pub fn annotations(&self) -> &'a [Annotation] {
        self.marked.map_or(&[], |marked| &marked.annotations)
    }

    /// The sum of the rubric's items, unless a `score` has taken their place.
    pub(super) fn item_points(&self) -> Option<f64> {
        self.marked?.points().filter(|_| self.overridden().is_none())
    }

    pub(super) fn is_undecided(&self) -> bool {
        let is_known = self.row.score_today().and_then(|score| self.lateness.applied_to(score)).is_some();
        self.attempts > 1 && !is_known && self.overridden().is_none()
    }

    /// Whether an adjustment or an item was given for other code.
    pub fn has_new_code(&self) -> bool {
        self.entries.iter().any(|entry| self.row.has_outgrown(entry))
            || self.marked.is_some_and(|own| own.points().is_some() && !own.earlier_code.is_empty())
    }

    /// The tests' score with the adjustments and the items, and the same within its bounds.
    pub(super) fn adjusted(&self) -> Option<Bounded> {
        let graded = self.row.score_today().filter(|_| !self.has_new_code() && !has_conflict(self.marked))?;
        if self.adjustment().or(self.item_points()).is_none() {
            return Some(Bounded { sum: graded, points: graded });
        }
        let adjusted = rounded(rounded(graded) + self.adjustment().unwrap_or(0.0));
        // An adjustment may give a bonus, but an item never does.
        Some(Bounded::of(adjusted + self.item_points().unwrap_or(0.0), adjusted.max(self.max_score)))
    }

    /// What the late penalty is taken from.
    pub(super) fn earned(&self) -> Option<f64> {
        self.adjusted().map(|own| own.points)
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
            self.adjustment().or(self.item_points()).is_some(),
        ];
        FLAGS.into_iter().zip(applies).filter_map(|(flag, applies)| applies.then_some(flag))
    }
}

impl<'a> ManualMark<'a> {
    /// `marks` are the student's on each problem.
    pub(super) fn new(
        part: &'a ManualPart,
        entries: &'a [Entry],
        marked: Option<&'a Marked>,
        marks: &[Option<Mark<'a>>],
        shared: Shared<'a>,
    ) -> Self {
        let of_problems = shared.report.problems.iter().zip(marks);
        let own = of_problems.filter(|(problem, _)| shared.report.is_about(&part.id, &problem.id));
        let marks = Vec::from_iter(own.map(|(_, mark)| *mark));
        let lateness = Lateness::worst(marks.iter().flatten().map(|mark| mark.lateness));
        let mut mark = Self { part, score: None, entries, marked, lateness, new_code: None, shared };
        let is_outgrown = |row: &&Row| match (mark.in_sheet(), marked) {
            (None, Some(own)) => {
                own.is_done && (row.has_new_work || own.earlier_code.contains_key(&row.grading.problem))
            }
            _ => entries.iter().any(|entry| row.has_outgrown(entry)),
        };
        mark.new_code = marks.iter().flatten().map(|mark| mark.row).find(is_outgrown);
        // A mark of the teacher's for a problem shows that there is work, though it came some other way.
        let lacks_work = |own: Mark| {
            // With a judge error, it is not known that there is no work.
            own.row.submitted.absent
                && (own.row.grading.verdict != Verdict::Je || own.score.is_some())
                && !own.entries.iter().any(|entry| entry.score.or(entry.adjust) > Some(0.0))
                && own.item_points() <= Some(0.0)
        };
        let is_begun = !mark.annotations().is_empty() || has_conflict(marked);
        mark.score = match mark.entered() {
            Some(_) if mark.new_code.is_some() || shared.undecided.is_some() => None,
            Some(entered) => lateness.applied_to(entered),
            None => (!is_begun && marks.iter().all(|own| own.is_some_and(lacks_work))).then_some(0.0),
        };
        mark
    }

    /// By the marks sheet, or else by the page once the student is done there.
    pub fn entered(&self) -> Option<f64> {
        let is_done = self.marked.is_some_and(|own| own.is_done && own.conflicts.is_empty());
        self.in_sheet().or(is_done.then(|| self.by_rubric().points))
    }

    pub fn in_sheet(&self) -> Option<f64> {
        self.entries.iter().find_map(|entry| entry.score)
    }

    /// What it has before any item.
    pub(super) fn start(&self) -> f64 {
        if self.marked.is_some_and(|own| own.starts_at_zero) { 0.0 } else { self.part.max_score }
    }

    /// Its start with the items so far.
    pub fn by_rubric(&self) -> Bounded {
        Bounded::of(self.start() + self.marked.and_then(Marked::points).unwrap_or(0.0), self.part.max_score)
    }

    pub fn annotations(&self) -> &'a [Annotation] {
        self.marked.map_or(&[], |marked| &marked.annotations)
    }

    /// Whether the teacher has yet to enter it. A student who handed in nothing has 0 without an entry.
    pub fn is_waiting(&self) -> bool {
        self.score.is_none() && self.entered().is_none()
    }
}
