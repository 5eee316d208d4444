//! [`Filled`]: a course site's own grade sheet with each student's total written in.

mod canvas;
mod moodle;
#[cfg(test)]
pub mod tests;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

pub use canvas::{canvas, canvas_fresh};
pub use moodle::moodle;

use super::model::{Report, Row, Student};
use crate::sheet;
use crate::submission::roster::{Match, Roster};
use crate::submission::{Person, Site};
use crate::units::decimal;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

struct Total {
    student: Student,
    points: f64,
    /// Its zero says only that no files were found under this name.
    is_absent: bool,
    has_override: bool,
}

/// Turns totals into the numbers that a sheet wants.
struct Scale {
    factor: f64,
    decimal_comma: bool,
}

/// Fails if any score is unknown, since a site would keep the gap or count it as zero.
fn totals(report: &Report) -> Result<Vec<Total>> {
    let mut scores = HashMap::<_, Vec<_>>::new();
    let mut ids = Vec::new();
    for row in &report.results {
        scores
            .entry(row.student.as_str())
            .or_insert_with(|| {
                ids.push(row.student.as_str());
                Vec::new()
            })
            .extend(row.grading.score);
    }
    let unknown: Vec<_> = ids.iter().copied().filter(|id| scores[id].len() < report.problems.len()).collect();
    ensure!(
        unknown.is_empty(),
        "these students have a problem without a score: {}; mend the cause and grade again in full, or set \
         the scores with --overrides",
        unknown.join(", ")
    );
    ensure!(!ids.is_empty(), "the report has no students; grade a class first");
    let students: HashMap<_, _> =
        report.students.iter().map(|student| (student.id.as_str(), student)).collect();
    let with_a_row = |is_such: fn(&Row) -> bool| -> HashSet<_> {
        report.results.iter().filter(|row| is_such(row)).map(|row| row.student.as_str()).collect()
    };
    let (present, overridden) = (
        with_a_row(|row| row.grading.verdict != Verdict::Missing),
        with_a_row(|row| row.overridden.is_some()),
    );
    let total = |id: &str| Total {
        is_absent: !present.contains(id) && !overridden.contains(id),
        has_override: overridden.contains(id),
        student: students
            .get(id)
            .map_or_else(|| Student { id: id.into(), ..Student::default() }, |&student| student.clone()),
        points: scores[id].iter().sum(),
    };
    Ok(ids.into_iter().map(total).collect())
}

fn most_points(report: &Report) -> f64 {
    report.problems.iter().map(|problem| problem.max_score).sum()
}

impl Total {
    fn person(&self, site: Site) -> Person {
        let Student { id, name, email, site_id, .. } = self.student.clone();
        // Without a roster the id is the site's number, which must not be taken for a student number.
        let handles = Vec::from_iter(Some(id.clone()).filter(|id| Some(id) != site_id.as_ref()));
        Person {
            site: site_id.as_ref().map(|_| site),
            id: site_id.unwrap_or(id),
            name,
            email,
            handles,
            ..Person::default()
        }
    }

    fn label(&self) -> String {
        Person { id: self.student.id.clone(), name: self.student.name.clone(), ..Person::default() }.label()
    }
}

/// Pairs rows of the sheet with points, and warns of everyone who is on one side only.
fn place(
    report: &Report,
    roster: &Roster,
    site: Site,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<(usize, f64)>> {
    let totals = totals(report)?;
    let people: Vec<_> = totals.iter().map(|total| total.person(site)).collect();
    let mut points = vec![None; roster.members.len()];
    let (mut groups, mut unlisted) = (Vec::new(), Vec::new());
    let matches = roster.identify(&people, |_, _| true);
    let is_astray = |(total, matched): (&Total, &Match)| {
        !total.is_absent && matches!(matched, Match::Unclear(_) | Match::Unknown)
    };
    let has_unplaced_work = totals.iter().zip(&matches).any(is_astray);
    for (total, matched) in totals.iter().zip(matches) {
        match matched {
            Match::Member(_) if total.is_absent && has_unplaced_work => {
                warnings.push(format!(
                    "{} is not given 0, since work that matches no row could be theirs",
                    total.label()
                ));
            }
            Match::Unclear(_) if total.has_override => bail!(
                "{} has an override, but their row in {} is not certain; grade with that file as --roster, and set the override there",
                total.label(),
                path.display()
            ),
            Match::Member(member) => points[member] = Some(total.points),
            Match::Group(members) => groups.extend(members.into_iter().map(|member| (member, total.points))),
            Match::Unclear(doubt) => {
                warnings.push(format!("{} {doubt}; enter that grade by hand", total.label()))
            }
            Match::Unknown => unlisted.push(total.label()),
        }
    }
    for (member, shared) in groups {
        points[member].get_or_insert(shared);
    }
    let path = path.display();
    ensure!(
        points.iter().any(Option::is_some),
        "none of the report's students is in {path}; download it from this assignment"
    );
    if !unlisted.is_empty() {
        warnings.push(format!("graded, but not in {path}, so not uploaded: {}", unlisted.join(", ")));
    }
    let members = || roster.members.iter().zip(&points);
    let ungraded: Vec<_> =
        members().filter(|(_, points)| points.is_none()).map(|(member, _)| member.label()).collect();
    if !ungraded.is_empty() {
        warnings.push(format!("in {path}, but not graded, so left as they were: {}", ungraded.join(", ")));
    }
    Ok(members().filter_map(|(member, points)| Some((member.row, (*points)?))).collect())
}

impl Scale {
    /// `maximum` is the sheet's cell, whose decimal mark is the one that the site expects.
    fn new(report: &Report, maximum: &str, warnings: &mut Vec<String>) -> Self {
        let (ours, theirs) = (most_points(report), site_number(maximum).unwrap_or_default());
        let differs = ours > 0.0 && theirs > 0.0 && (ours - theirs).abs() >= 0.005;
        if differs {
            let (ours, theirs) = (decimal(ours, 2), decimal(theirs, 2));
            warnings.push(format!(
                "the totals are out of {ours} and the sheet's maximum is {theirs}, so they were scaled to it"
            ));
        }
        let decimal_comma = maximum.rfind(',') > maximum.rfind('.');
        Self { factor: if differs { theirs / ours } else { 1.0 }, decimal_comma }
    }

    fn write(&self, scaled: f64) -> String {
        let number = decimal(scaled, 2);
        if self.decimal_comma { number.replace('.', ",") } else { number }
    }
}

/// In `1,000.00` and `1.000,00` the last mark is the decimal one.
fn site_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.split_at(cell.rfind(['.', ',']).unwrap_or(cell.len()));
    sheet::number(&(whole.replace(['.', ',', ' ', '\u{A0}'], "") + fraction))
}
