//! [`Upload`]: each student's total for a course site.

mod placing;
mod total;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

pub use self::placing::{Placed, ensure_identified, place};
pub use self::total::Total;
use super::Gradebook;
use super::unknown::how_to_enter;
use crate::results::score_of;
use crate::text::list;
use crate::units::rounded;

/// How a comment begins.
pub const TOTAL: &str = "Total: ";

pub struct Upload<'a> {
    pub book: &'a Gradebook<'a>,
    /// The problem or manual part, if it is of one alone. A problem includes its own manual parts.
    pub only: Option<&'a str>,
    pub max_total: f64,
    pub totals: Vec<Total<'a>>,
}

impl<'a> Upload<'a> {
    pub fn of(book: &'a Gradebook<'a>, only: Option<&str>) -> Result<Self> {
        let ids = || book.report.columns().map(|(id, _)| id);
        let find = |wanted: &str| {
            let id =
                ids().find(|id| *id == wanted).or_else(|| ids().find(|id| id.eq_ignore_ascii_case(wanted)));
            id.with_context(|| format!("the report has no problem `{wanted}`; it has {}", list(ids(), 20)))
        };
        let only = only.map(find).transpose()?;
        let totals = book
            .standings
            .iter()
            .filter(|standing| standing.problem_marks().next().is_some() || standing.is_excused())
            .map(|standing| Total::of(standing, book.report, only))
            .collect_vec();
        ensure!(!totals.is_empty(), "the report has no students; grade a class first");
        let maxima =
            book.report.columns().filter(|(id, _)| only.is_none_or(|only| book.report.is_within(id, only)));
        Ok(Self { book, only, max_total: rounded(maxima.map(|(_, most)| most).sum()), totals })
    }

    /// Fails if any score is unknown, since a site would keep the gap or count it as zero.
    pub fn ensure_known(&self) -> Result<()> {
        const UNKNOWN: &str = "these students have a mark that is not known";
        let mut causes = Vec::new();
        for total in self.totals.iter().filter(|total| total.points.is_none() && !total.is_excused) {
            let mut own = Vec::new();
            for mark in &total.manual {
                let id = &mark.part.id;
                if mark.is_waiting() {
                    let what = format!("{id} is marked by hand, and these students have no mark for it yet");
                    let advice = match self.book.report.assignment {
                        Some(_) => "enter their marks in the marks sheet".into(),
                        None => how_to_enter(self.book.report),
                    };
                    own.push((what, advice));
                } else {
                    own.extend(mark.why_unknown().map(|why| (format!("in {id}, {UNKNOWN}"), why)));
                }
            }
            for mark in &total.marks {
                let what = format!("in {}, {UNKNOWN}", mark.row.grading.problem);
                own.extend(mark.why_unknown().map(|why| (what, why)));
            }
            if own.is_empty() {
                own.push((
                    UNKNOWN.into(),
                    "a problem was not graded for them, so grade the whole class".into(),
                ));
            }
            causes.extend(own.into_iter().map(|cause| (cause, &total.student.id)));
        }
        let students = causes.iter().map(|(cause, student)| (cause, student)).into_group_map();
        let sentence = |cause: &(String, String)| {
            let (what, why) = cause;
            format!("{what}: {}; {why}", students[cause].iter().join(", "))
        };
        let message = causes.iter().map(|(cause, _)| cause).unique().map(sentence).join(". Also, ");
        ensure!(causes.is_empty(), "{message}");
        Ok(())
    }

    /// The total, and how each mark in it came about.
    pub fn comment(&self, total: &Total) -> Vec<String> {
        let mut lines = vec![format!("{TOTAL}{}", score_of(total.points, self.max_total))];
        for mark in &total.marks {
            let grading = &mark.row.grading;
            lines.push(format!("{}: {}", grading.problem, mark.outcome()));
            lines.extend(mark.explanation().into_iter().map(|line| format!("- {line}")));
        }
        for mark in &total.manual {
            lines.push(format!("{}:", mark.part.id));
            lines.extend(mark.explanation().into_iter().map(|line| format!("- {line}")));
        }
        lines
    }
}
