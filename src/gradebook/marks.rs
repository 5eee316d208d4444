//! [`Gradebook`]: each row's [`Mark`], and each student's [`Standing`].

use std::collections::HashMap;

use itertools::Itertools;

use super::lateness::Lateness;
use crate::course::ManualPart;
use crate::people::Student;
use crate::results::totals::sum_of_scores;
use crate::results::{Change, Override, Report, Row, Terms};
use crate::text::id_and_name;
use crate::units::rounded;

pub const FLAGS: [&str; 4] = ["late", "stale", "overridden", "adjusted"];

pub struct Gradebook<'a> {
    pub report: &'a Report,
    /// In the order of the report's rows.
    pub marks: Vec<Mark<'a>>,
    /// Every student, in the order of the rows.
    pub standings: Vec<Standing<'a>>,
}

/// What counts for one student on one problem.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub row: &'a Row,
    /// `None` if it is unknown.
    pub score: Option<f64>,
    /// What the teacher entered.
    pub entry: Option<&'a Override>,
    pub lateness: Lateness,
    pub terms: Option<&'a Terms>,
}

/// What counts for one student on a part that the teacher marks by hand.
#[derive(Clone, Copy)]
pub struct ManualMark<'a> {
    pub part: &'a ManualPart,
    /// `None` if it is unknown.
    pub score: Option<f64>,
    pub entry: Option<&'a Override>,
    /// The lateness that costs most among the student's problems.
    pub lateness: Lateness,
    pub terms: &'a Terms,
}

/// By student and column: the mark, and the tests' own score if an override hides it.
type Scores = HashMap<(String, String), (Option<f64>, Option<Option<f64>>)>;

/// One student's marks.
pub struct Standing<'a> {
    pub id: &'a str,
    /// Empty if it is unknown, or the same as the id.
    pub name: &'a str,
    pub student: Option<&'a Student>,
    /// In the order of the report's problems.
    pub marks: Vec<Option<Mark<'a>>>,
    /// In the order of the assignment's manual parts.
    pub manual: Vec<ManualMark<'a>>,
}

impl<'a> Gradebook<'a> {
    pub fn of(report: &'a Report) -> Self {
        let overrides: HashMap<_, _> =
            report.overrides.iter().map(|own| ((own.student.as_str(), own.problem.as_str()), own)).collect();
        let entry = |student: &str, column: &str| overrides.get(&(student, column)).copied();
        let terms = report.assignment.as_ref();
        let mark = |row: &'a Row| Mark::new(row, entry(&row.student, &row.grading.problem), terms);
        let marks: Vec<_> = report.results.iter().map(mark).collect();
        let mut standings = standings(report, &marks);
        if let Some(terms) = terms {
            for standing in &mut standings {
                let mark = |part: &'a ManualPart| {
                    ManualMark::new(part, entry(standing.id, &part.id), standing, terms)
                };
                standing.manual = terms.manual.iter().map(mark).collect();
            }
        }
        Self { report, standings, marks }
    }

    /// A function from a student's id to their [`Standing::label`].
    pub(super) fn labeller(&self) -> impl Fn(&str) -> String {
        let names: HashMap<_, _> =
            self.standings.iter().map(|standing| (standing.id, standing.name)).collect();
        move |id| id_and_name(id, names.get(id).unwrap_or(&""))
    }

    /// For [`Self::changes_since`].
    pub fn scores(&self) -> Scores {
        let hidden = |mark: &Mark| mark.overridden().map(|_| mark.row.grading.score);
        let mut scores: Scores =
            self.marks.iter().map(|mark| (mark.row.key(), (mark.score, hidden(mark)))).collect();
        for standing in &self.standings {
            let key = |mark: &ManualMark| (standing.id.to_owned(), mark.part.id.clone());
            scores.extend(standing.manual.iter().map(|mark| (key(mark), (mark.score, None))));
        }
        scores
    }

    pub fn changes_since(&self, earlier: &Scores) -> Vec<Change> {
        let mut changes = Vec::new();
        for (key, (mark, hidden)) in self.scores().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
            let Some(&(mark_before, hidden_before)) = earlier.get(&key) else { continue };
            let hidden = hidden_before.zip(hidden).map(|(before, after)| (before, after, true));
            for (before, after, under_override) in [(mark_before, mark, false)].into_iter().chain(hidden) {
                if before != after {
                    let (student, problem) = key.clone();
                    changes.push(Change { student, problem, before, after, under_override });
                }
            }
        }
        changes
    }
}

fn standings<'a>(report: &'a Report, marks: &[Mark<'a>]) -> Vec<Standing<'a>> {
    let known: HashMap<_, _> = report.students.iter().map(|student| (student.id.as_str(), student)).collect();
    let problems: HashMap<_, usize> = report.problems.iter().map(|problem| &problem.id).zip(0..).collect();
    let (mut standings, mut positions) = (Vec::new(), HashMap::new());
    let graded = marks.iter().map(|mark| (mark.row.student.as_str(), Some(*mark)));
    for (id, mark) in graded.chain(report.students.iter().map(|student| (student.id.as_str(), None))) {
        let position = *positions.entry(id).or_insert_with(|| {
            let student = known.get(id).copied();
            let name = student.filter(|student| student.name != id).map_or("", |student| &student.name);
            let marks = vec![None; report.problems.len()];
            standings.push(Standing { id, name, student, marks, manual: Vec::new() });
            standings.len() - 1
        });
        if let Some(&problem) = mark.and_then(|mark| problems.get(&mark.row.grading.problem)) {
            standings[position].marks[problem] = mark;
        }
    }
    standings
}

impl<'a> Mark<'a> {
    fn new(row: &'a Row, entry: Option<&'a Override>, terms: Option<&'a Terms>) -> Self {
        let mut mark = Self { row, score: None, entry, lateness: Lateness::of(row, terms), terms };
        mark.score = mark.overridden().or_else(|| mark.lateness.applied_to(mark.earned()?));
        mark
    }

    /// The score that the teacher set in place of all the rest.
    pub fn overridden(&self) -> Option<f64> {
        self.entry?.score
    }

    pub fn adjustment(&self) -> Option<f64> {
        self.entry?.adjust
    }

    /// Whether the teacher entered more than a comment.
    pub fn has_teachers_mark(&self) -> bool {
        self.entry.is_some_and(Override::changes_mark)
    }

    /// Why there is no mark, and what settles it. It names no student.
    pub fn why_unknown(&self) -> Option<String> {
        self.score.is_none().then(|| "`grader show` says why".to_owned())
    }

    /// The tests' score with the teacher's adjustment.
    pub(super) fn earned(&self) -> Option<f64> {
        let graded = self.row.grading.score?;
        Some(self.adjustment().map_or(graded, |adjust| rounded(rounded(graded) + adjust).max(0.0)))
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
    fn new(part: &'a ManualPart, entry: Option<&'a Override>, standing: &Standing, terms: &'a Terms) -> Self {
        let lateness = Lateness::worst(standing.graded().map(|mark| mark.lateness));
        let is_absent = standing.marks.iter().all(|mark| mark.is_some_and(|mark| mark.row.submitted.absent));
        let entry = entry.filter(|entry| entry.adjust.is_none());
        let score = match entry.and_then(|entry| entry.score) {
            Some(entered) => lateness.applied_to(entered),
            None => is_absent.then_some(0.0),
        };
        Self { part, score, entry, lateness, terms }
    }

    pub fn entered(&self) -> Option<f64> {
        self.entry?.score
    }

    /// Why there is no mark, and what settles it. It names no student.
    pub fn why_unknown(&self) -> Option<String> {
        self.score.is_none().then(|| "`grader show` says why".to_owned())
    }

    /// Whether the teacher has yet to enter it. A student who handed in nothing has 0 without an entry.
    pub fn is_waiting(&self) -> bool {
        self.score.is_none() && self.entered().is_none()
    }
}

impl<'a> Standing<'a> {
    pub fn graded(&self) -> impl Iterator<Item = Mark<'a>> {
        self.marks.iter().flatten().copied()
    }

    /// One for each of [`Report::columns`].
    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.marks.iter().map(|&mark| mark?.score).chain(self.manual.iter().map(|mark| mark.score))
    }

    pub fn total(&self) -> Option<f64> {
        sum_of_scores(self.scores())
    }

    /// An excused student has no total.
    pub fn is_excused(&self) -> bool {
        false
    }

    pub fn is_late(&self) -> bool {
        self.graded().any(|mark| mark.lateness.is_late())
    }

    pub fn is_stranger(&self) -> bool {
        self.student.is_some_and(|student| student.stranger)
    }

    /// The name for a column of its own, where repeating the id does no harm.
    pub fn recorded_name(&self) -> &'a str {
        self.student.map_or("", |student| &student.name)
    }

    /// `s1001 (Ada Quill)`.
    pub fn label(&self) -> String {
        id_and_name(self.id, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    #[test]
    fn one_unknown_score_makes_the_total_unknown() {
        let report = fixture::class();
        let total =
            |id| Gradebook::of(&report).standings.iter().find(|standing| standing.id == id).unwrap().total();
        assert_eq!(total("s2"), Some(150.0));
        assert_eq!(total("s5"), None);
    }

    #[test]
    fn a_total_agrees_with_its_rounded_cells() {
        assert_eq!(sum_of_scores([Some(100.0 / 3.0); 3].into_iter()), Some(99.99));
    }

    #[test]
    fn new_marks_replace_old_ones_and_keep_the_graded_score() {
        let mark = |student: &str, score| Override {
            student: student.into(),
            problem: "fire".into(),
            score: Some(score),
            ..Override::default()
        };
        let scores =
            |report: &Report| Gradebook::of(report).marks.iter().map(|mark| mark.score).collect::<Vec<_>>();
        let graded = fixture::of_scores(&[("007", "Ada Lee", None, Some(30.0)), ("bo", "Bo Wu", None, None)]);
        let mut report = graded.clone();
        report.set_overrides(vec![mark("7", 50.0), mark("bo", 60.0)]);
        assert_eq!(report.overrides, [mark("007", 50.0), mark("bo", 60.0)]);
        assert_eq!(scores(&report), [Some(50.0), Some(60.0)]);
        report.set_overrides(vec![mark("007", 70.0)]);
        assert_eq!((scores(&report), report.results[0].grading.score), (vec![Some(70.0), None], Some(30.0)));
        assert_eq!(report.results[1], graded.results[1]);
        report.set_overrides(Vec::new());
        assert_eq!(report, graded);
    }
}
