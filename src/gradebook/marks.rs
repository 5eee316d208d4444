//! [`Gradebook`]: each row's [`Mark`], and each student's [`Standing`].

use std::collections::{HashMap, HashSet};

use crate::results::{Change, Override, Report, Row, Student};
use crate::units::{decimal, rounded};

pub const FLAGS: [&str; 3] = ["late", "stale", "overridden"];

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
    pub overridden: Option<&'a Override>,
}

/// One student's marks.
pub struct Standing<'a> {
    pub id: &'a str,
    /// Empty if it is unknown, or the same as the id.
    pub name: &'a str,
    pub student: Option<&'a Student>,
    /// In the order of the report's problems.
    pub marks: Vec<Option<Mark<'a>>>,
}

impl<'a> Gradebook<'a> {
    pub fn of(report: &'a Report) -> Self {
        let overrides: HashMap<_, _> =
            report.overrides.iter().map(|own| ((&own.student, &own.problem), own)).collect();
        let mark = |row: &'a Row| {
            let overridden = overrides.get(&(&row.student, &row.grading.problem)).copied();
            Mark { row, score: overridden.map(|own| own.score).or(row.grading.score), overridden }
        };
        let marks: Vec<_> = report.results.iter().map(mark).collect();
        Self { report, standings: standings(report, &marks), marks }
    }

    /// The overrides whose rows the report lacks.
    pub fn waiting_overrides(&self) -> impl Iterator<Item = &'a Override> {
        let placed: HashSet<_> = self.marks.iter().filter_map(|mark| Some(mark.overridden?.key())).collect();
        self.report.overrides.iter().filter(move |own| !placed.contains(&own.key()))
    }

    /// Each mark by its student and problem, for [`Self::changes_since`].
    pub fn scores(&self) -> HashMap<(String, String), Option<f64>> {
        self.marks.iter().map(|mark| (mark.row.key(), mark.score)).collect()
    }

    pub fn changes_since(&self, scores: &HashMap<(String, String), Option<f64>>) -> Vec<Change> {
        let change = |mark: &Mark| {
            let (before, after, (student, problem)) =
                (*scores.get(&mark.row.key())?, mark.score, mark.row.key());
            (before != after).then_some(Change { student, problem, before, after })
        };
        self.marks.iter().filter_map(change).collect()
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
            standings.push(Standing { id, name, student, marks: vec![None; report.problems.len()] });
            standings.len() - 1
        });
        if let Some(&problem) = mark.and_then(|mark| problems.get(&mark.row.grading.problem)) {
            standings[position].marks[problem] = mark;
        }
    }
    standings
}

impl Mark<'_> {
    /// What sets it apart from a plain result, each in one of [`FLAGS`].
    pub fn flags(&self) -> impl Iterator<Item = &'static str> + use<> {
        let applies = [self.row.submitted.late, self.row.stale, self.overridden.is_some()];
        FLAGS.into_iter().zip(applies).filter_map(|(flag, applies)| applies.then_some(flag))
    }
    /// What sets it apart from a plain result, in words that the student may read.
    pub fn remarks(&self) -> Vec<String> {
        let late = self.row.submitted.late.then(|| "handed in late".to_owned());
        let stale = self.row.stale.then(|| "stale: graded under earlier tests or limits".to_owned());
        let overridden = self.overridden.map(|Override { note, .. }| {
            let graded = self.row.grading.score.map_or("no score".to_owned(), |score| decimal(score, 2));
            let separator = if note.is_empty() { "" } else { ": " };
            format!("score overridden by the teacher (grading gave {graded}){separator}{note}")
        });
        [late, stale, overridden].into_iter().flatten().collect()
    }
}

impl<'a> Standing<'a> {
    pub fn graded(&self) -> impl Iterator<Item = Mark<'a>> {
        self.marks.iter().flatten().copied()
    }

    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.marks.iter().map(|&mark| mark?.score)
    }

    pub fn total(&self) -> Option<f64> {
        sum_of_scores(self.scores())
    }

    pub fn is_late(&self) -> bool {
        self.graded().any(|mark| mark.row.submitted.late)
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
        if self.name.is_empty() { self.id.to_owned() } else { format!("{} ({})", self.id, self.name) }
    }
}

/// Adds scores as they are shown, so that a total agrees with its cells.
fn sum_of_scores(scores: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    scores.map(|score| score.map(rounded)).sum::<Option<f64>>().map(rounded)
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
        let blank =
            Override { student: String::new(), problem: "fire".into(), score: 0.0, note: String::new() };
        let mark = |student: &str, score| Override { student: student.into(), score, ..blank.clone() };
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
