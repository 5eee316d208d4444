//! [`place`]: the row of a site's sheet that each total belongs in.
//!
//! A mark is uploaded only for a student who is matched for certain.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::total::Total;
use crate::notice::{Name, Notice, Notices};
use crate::people::{Match, Site, Student};
use crate::results::Report;
use crate::sheet::is_digits;
use crate::submission::roster::{Roster, moodle_grade_columns};
use crate::text::list;

/// A total, and whose row it goes into.
pub struct Placed<'u> {
    /// Among the sheet's rows.
    pub row: usize,
    /// The site's own number for the student.
    pub site_id: String,
    /// It may be the total of the student's group.
    pub total: &'u Total<'u>,
    /// As the report calls the student, or else as the sheet does.
    pub id: String,
    pub name: String,
}

impl Placed<'_> {
    pub fn notice(&self, name: Name, text: impl Into<String>) -> Notice {
        Notice::new(name, text).about(&self.id, &self.name)
    }
}

/// Pairs rows of the sheet with totals, and warns of everyone who is on one side only.
pub fn place<'u>(
    totals: &'u [Total<'u>],
    report: &Report,
    roster: &Roster,
    path: &Path,
    notices: &mut Notices,
) -> Result<Vec<Placed<'u>>> {
    let people: Vec<_> = totals.iter().map(|total| total.person(roster.site)).collect();
    let matches = roster.identify(&people, |_, _| true);
    let is_unmatched = |index: usize| matches!(matches[index], Match::Unclear { .. } | Match::Unknown);
    ensure_identified(totals, report, is_unmatched)?;
    check_numbers(totals, roster, &matches, path, notices)?;
    let doubt = doubt_about_absence(totals, is_unmatched);

    let path = path.display();
    let mut placed = vec![None; roster.members.len()];
    let mut groups = Vec::new();
    let mut spared = HashSet::new();
    let mut own_totals = HashMap::new();
    for (total, matched) in totals.iter().zip(matches) {
        if let Match::Member(member) = matched {
            own_totals.insert(member, total);
        }
        match matched {
            Match::Member(member) if total.is_excused => placed[member] = Some(total),
            Match::Member(member) if total.is_absent && doubt.is_some() => _ = spared.insert(member),
            Match::Member(member) if roster.statuses[member].is_submitted && total.handed_in_nothing() => {
                let text = format!("{path} shows a hand-in, but no work was found");
                notices.push(total.notice(Name::MarkLeftAlone, text));
            }
            Match::Unclear { .. } if total.has_teachers_mark => bail!(
                "{} has an override, but their row in {path} is not certain; grade with that file as \
                 --roster, and set the override there",
                total.label()
            ),
            Match::Member(member) | Match::ForGroup(member) => placed[member] = Some(total),
            Match::Group(members) => groups.extend(members.into_iter().map(|member| (member, total))),
            Match::Unclear { doubt, .. } => {
                let text =
                    format!("it is not certain which row of {path} is the student's; enter the mark by hand");
                notices.push(total.notice(Name::NotUploaded, text).with_detail(doubt));
            }
            Match::Unknown => {
                let text = format!("graded, but not in {path}, so not uploaded");
                notices.push(total.notice(Name::NotUploaded, text));
            }
        }
    }
    for (member, shared) in groups {
        if let Some(own) = own_totals.get(&member).filter(|own| own.needs_work_of(shared)) {
            bail!(
                "{path} has {} in the group {}, but the student and the group were graded separately, and each has a part of the mark; \
                 grade with that file as --roster",
                own.label(),
                shared.label()
            );
        }
        // A roster without the groups has its members as absent.
        placed[member] = placed[member].filter(|own| own.has_own_part()).or(Some(shared));
    }
    let has_any = placed.iter().any(Option::is_some);
    ensure!(has_any, "none of the report's students is in {path}; download it from this assignment");

    let mut rows = Vec::new();
    for (index, (member, total)) in roster.members.iter().zip(placed).enumerate() {
        let Some(total) = total else {
            let notice = match doubt {
                Some(doubt) if spared.contains(&index) => Notice::new(
                    Name::MarkLeftAlone,
                    format!("no work was found, but 0 was not entered, since {doubt}"),
                ),
                _ => Notice::new(Name::NotGraded, format!("in {path}, but not graded, so left unchanged")),
            };
            notices.push(notice.about(member.best_id(), &member.name));
            continue;
        };
        let student = own_totals.get(&index).map(|own| &own.student);
        rows.push(Placed {
            row: member.row,
            site_id: member.site_id.clone(),
            total,
            id: student.map_or(member.best_id(), |student| &student.id).to_owned(),
            name: student.map_or(&member.name, |student| &student.name).clone(),
        });
    }
    Ok(rows)
}

/// Why a student without work may have handed some in after all.
fn doubt_about_absence(totals: &[Total], is_unmatched: impl Fn(usize) -> bool) -> Option<&'static str> {
    if totals.iter().enumerate().any(|(index, total)| !total.is_absent && is_unmatched(index)) {
        return Some("a hand-in that matches no student could be theirs");
    }
    let mut marks = totals.iter().flat_map(|total| &total.marks);
    marks
        .any(|mark| mark.row.submitted.has_unknown_authors)
        .then_some("they may be in a group that the roster lacks")
}

/// Fails if the download was not understood, so that even the few matches may be chance.
/// `is_unmatched` says whether a total has no row in the site's sheet.
pub fn ensure_identified(
    totals: &[Total],
    report: &Report,
    is_unmatched: impl Fn(usize) -> bool,
) -> Result<()> {
    // Version 1.0 did not record the site, but a real id is always a number.
    let is_anonymous = |student: &Student| {
        student.site == Some(Site::CanvasAnonymous)
            || student.site_id.as_ref().is_some_and(|id| !is_digits(id))
    };
    ensure!(
        !totals.iter().any(|total| is_anonymous(&total.student)),
        "the download is from anonymous grading, so it has no real student ids, and Canvas would read an id \
             such as 3xKp9 as user 3; enter the marks in SpeedGrader, or download again once the names are shown"
    );
    let had_roster = report.roster_path.is_some();
    let is_astray = |&(index, total): &(usize, &Total)| {
        total.student.site_id.is_none()
            && if had_roster { total.student.stranger } else { is_unmatched(index) }
    };
    let handed_in = totals.iter().enumerate().filter(|(_, total)| !total.is_absent).collect_vec();
    let astray =
        handed_in.iter().copied().filter(is_astray).map(|(_, total)| &total.student.id).collect_vec();
    ensure!(
        astray.len() * 2 <= handed_in.len(),
        "most hand-ins match nobody on the roster ({}), so the download was not understood; say how its \
             paths are named with `layout` or --layout, and grade again",
        list(astray, 3)
    );
    Ok(())
}

/// Moodle numbers each assignment anew, so a worksheet without any of the download's numbers is another's.
fn check_numbers(
    totals: &[Total],
    roster: &Roster,
    matches: &[Match],
    path: &Path,
    notices: &mut Notices,
) -> Result<()> {
    if roster.site != Some(Site::Moodle) {
        return Ok(());
    }
    let mut agreements = Vec::new();
    for (total, matched) in totals.iter().zip(matches) {
        let Match::Member(member) = matched else { continue };
        let own = total.marks.iter().map(|mark| &mark.row.submitted).filter(|own| own.group.is_none());
        let numbers = own.filter_map(|own| own.moodle_number.as_ref());
        agreements.extend(numbers.map(|number| *number == roster.members[*member].site_id));
    }
    if agreements.is_empty() || agreements.contains(&true) {
        return Ok(());
    }
    let doubt = format!(
        "{} has different participant numbers from the download, so it belongs to another assignment",
        path.display()
    );
    let grades = moodle_grade_columns(&roster.sheet).map(|(grade, _)| roster.sheet.values(grade).count());
    ensure!(
        grades.unwrap_or(0) == 0,
        "{doubt}, whose grades would be replaced; download the worksheet of this assignment"
    );
    notices.push(Notice::new(Name::OtherAssignment, doubt).in_file(path.display()));
    Ok(())
}
