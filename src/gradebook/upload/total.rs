//! [`Total`]: what is uploaded for one student.

use itertools::Itertools;

use crate::gradebook::mark::{ManualMark, Mark};
use crate::gradebook::standing::Standing;
use crate::notice::{Name, Notice};
use crate::people::{Person, Site, Student};
use crate::results::Report;
use crate::results::sum_of_scores;
use crate::verdict::Verdict;

pub struct Total<'a> {
    pub standing: &'a Standing<'a>,
    pub student: Student,
    pub marks: Vec<Mark<'a>>,
    pub manual: Vec<ManualMark<'a>>,
    /// `None` if it is unknown, or the student is excused.
    pub points: Option<f64>,
    pub is_excused: bool,
    /// No program was found under this name, which says little about what the student did.
    pub is_absent: bool,
    pub has_teachers_mark: bool,
}

impl<'a> Total<'a> {
    /// Of all the report's columns, or `only` of one.
    pub(super) fn of(standing: &'a Standing<'a>, report: &Report, only: Option<&str>) -> Self {
        let is_chosen = |id: &str| only.is_none_or(|only| report.is_within(id, only));
        let marks =
            standing.problem_marks().filter(|mark| is_chosen(&mark.row.grading.problem)).collect_vec();
        let manual = standing.manual.iter().copied().filter(|mark| is_chosen(&mark.part.id)).collect_vec();
        let is_excused = standing.is_excused();
        let has_teachers_mark = is_excused
            || marks.iter().any(Mark::has_teachers_mark)
            || manual.iter().any(|mark| mark.entered().is_some());
        let is_absent = marks.iter().all(is_unaccounted) && !(marks.is_empty() && has_teachers_mark);
        let scores = report.columns().zip(standing.scores()).filter(|((id, _), _)| is_chosen(id));
        let points = sum_of_scores(scores.map(|(_, score)| score)).filter(|_| !is_excused);
        let student = standing.as_student();
        Self { standing, student, marks, manual, points, is_excused, is_absent, has_teachers_mark }
    }

    pub(super) fn person(&self, sheets_site: Option<Site>) -> Person {
        let Student { id, name, email, site_id, site, .. } = self.student.clone();
        // Without a roster the id is the site's number, which must not be taken for a student number.
        let handles = Vec::from_iter(Some(id.clone()).filter(|id| Some(id) != site_id.as_ref()));
        // Version 1.0 did not record the site.
        let site = site_id.as_ref().and(site.or(sheets_site));
        Person { site, id: site_id.unwrap_or(id), name, email, handles, ..Person::default() }
    }

    pub(super) fn has_own_part(&self) -> bool {
        !self.is_absent || self.has_teachers_mark
    }

    /// Whether this has work or a mark of its own, but lacks a program that the group handed in.
    pub(super) fn needs_work_of(&self, group: &Total) -> bool {
        let group_has = |own: &Mark| {
            let problem = &own.row.grading.problem;
            group.marks.iter().any(|mark| mark.row.grading.problem == *problem && !is_unaccounted(mark))
        };
        let lacks_work = self.marks.iter().any(|mark| is_unaccounted(mark) && group_has(mark));
        self.has_own_part() && lacks_work && !self.is_excused
    }

    /// Whether lateness has cost a part of it.
    pub fn has_late_penalty(&self) -> bool {
        let problems = self.marks.iter().filter(|mark| mark.overridden().is_none()).map(|mark| mark.lateness);
        let mut all = problems.chain(self.manual.iter().map(|mark| mark.lateness));
        !self.is_excused && all.any(|lateness| lateness.penalty().is_some_and(|percent| percent > 0.0))
    }

    pub fn handed_in_nothing(&self) -> bool {
        self.is_absent && self.standing.problem_marks().all(|mark| mark.row.submitted.absent)
    }

    pub fn notice(&self, name: Name, text: impl Into<String>) -> Notice {
        Notice::new(name, text).about(&self.student.id, &self.student.name)
    }

    pub fn label(&self) -> String {
        self.student.label()
    }
}

/// Only a `score` for a problem says that the teacher knows of the missing work.
fn is_unaccounted(mark: &Mark) -> bool {
    mark.row.grading.verdict == Verdict::Missing && mark.overridden().is_none()
}
