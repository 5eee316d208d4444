//! Each student's total for a course site, and the row of the site's sheet that it belongs in.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Gradebook, Standing};
use crate::results::Student;
use crate::submission::roster::{Match, Roster};
use crate::submission::{Person, Site};
use crate::verdict::Verdict;

pub struct Total {
    pub student: Student,
    pub points: f64,
    /// Its zero says only that no files were found under this name.
    is_absent: bool,
    has_override: bool,
}

/// Fails if any score is unknown, since a site would keep the gap or count it as zero.
pub fn totals(book: &Gradebook) -> Result<Vec<Total>> {
    let graded = || book.standings.iter().filter(|standing| standing.graded().next().is_some());
    let unknown: Vec<_> =
        graded().filter(|standing| standing.total().is_none()).map(|standing| standing.id).collect();
    ensure!(
        unknown.is_empty(),
        "these students have a problem without a score: {}; mend the cause and grade again in full, or set \
         the scores with --overrides",
        unknown.join(", ")
    );
    ensure!(graded().next().is_some(), "the report has no students; grade a class first");
    let total = |standing: &Standing| {
        let has_override = standing.graded().any(|mark| mark.overridden.is_some());
        let student =
            standing.student.cloned().unwrap_or(Student { id: standing.id.into(), ..Student::default() });
        let is_absent =
            !has_override && standing.graded().all(|mark| mark.row.grading.verdict == Verdict::Missing);
        Total { student, points: standing.total().unwrap_or_default(), is_absent, has_override }
    };
    Ok(graded().map(total).collect())
}

impl Total {
    fn person(&self, site: Site) -> Person {
        let Student { id, name, email, site_id, .. } = self.student.clone();
        // Without a roster the id is the site's number, which must not be taken for a student number.
        let handles = Vec::from_iter(Some(id.clone()).filter(|id| Some(id) != site_id.as_ref()));
        let site = site_id.as_ref().map(|_| site);
        Person { site, id: site_id.unwrap_or(id), name, email, handles, ..Person::default() }
    }

    pub fn label(&self) -> String {
        Person { id: self.student.id.clone(), name: self.student.name.clone(), ..Person::default() }.label()
    }
}

/// Pairs rows of the sheet with points, and warns of everyone who is on one side only.
pub fn place(
    book: &Gradebook,
    roster: &Roster,
    site: Site,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<(usize, f64)>> {
    let totals = totals(book)?;
    let people: Vec<_> = totals.iter().map(|total| total.person(site)).collect();
    let mut points = vec![None; roster.members.len()];
    let (mut groups, mut unlisted) = (Vec::new(), Vec::new());
    let matches = roster.identify(&people, |_, _| true);
    let is_astray = |(total, matched): (&Total, &Match)| {
        !total.is_absent && matches!(matched, Match::Unclear(_) | Match::Unknown)
    };
    let has_unplaced_work = totals.iter().zip(&matches).any(is_astray);
    let path = path.display();
    for (total, matched) in totals.iter().zip(matches) {
        let who = total.label();
        match matched {
            Match::Member(_) if total.is_absent && has_unplaced_work => {
                warnings
                    .push(format!("{who} is not given 0, since work that matches no row could be theirs"));
            }
            Match::Unclear(_) if total.has_override => bail!(
                "{who} has an override, but their row in {path} is not certain; grade with that file as --roster, and set the override there"
            ),
            Match::Member(member) => points[member] = Some(total.points),
            Match::Group(members) => groups.extend(members.into_iter().map(|member| (member, total.points))),
            Match::Unclear(doubt) => warnings.push(format!("{who} {doubt}; enter that grade by hand")),
            Match::Unknown => unlisted.push(who),
        }
    }
    for (member, shared) in groups {
        points[member].get_or_insert(shared);
    }
    let has_any = points.iter().any(Option::is_some);
    ensure!(has_any, "none of the report's students is in {path}; download it from this assignment");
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
