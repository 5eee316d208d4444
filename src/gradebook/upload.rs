//! [`Upload`]: each student's total for a course site, and the row of the site's sheet that it belongs in.
//!
//! A mark is uploaded only for a student who is matched for certain.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::{Gradebook, ManualMark, Mark, Standing};
use crate::notice::{Name, Notice, Notices};
use crate::people::{Person, Site, Student};
use crate::results::score_of;
use crate::results::totals::sum_of_scores;
use crate::sheet::is_digits;
use crate::submission::roster::{Match, Roster, moodle_grade_columns};
use crate::text::list;
use crate::units::rounded;
use crate::verdict::Verdict;

pub struct Upload<'a> {
    pub book: &'a Gradebook<'a>,
    /// The problem or manual part, if it is of one alone.
    pub only: Option<&'a str>,
    pub max_total: f64,
    pub totals: Vec<Total<'a>>,
}

pub struct Total<'a> {
    pub standing: &'a Standing<'a>,
    pub student: Student,
    pub marks: Vec<Mark<'a>>,
    pub manual: Vec<ManualMark<'a>>,
    /// `None` if it is unknown.
    pub points: Option<f64>,
    /// No program was found under this name, which says little about what the student did.
    pub is_absent: bool,
    pub has_teachers_mark: bool,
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
        let is_chosen = |id: &str| only.is_none_or(|only| only == id);
        let total = |standing: &'a Standing<'a>| {
            let marks = standing.graded().filter(|mark| is_chosen(&mark.row.grading.problem)).collect_vec();
            let manual =
                standing.manual.iter().copied().filter(|mark| is_chosen(&mark.part.id)).collect_vec();
            let has_teachers_mark = marks.iter().any(Mark::has_teachers_mark)
                || manual.iter().any(|mark| mark.entered().is_some());
            let is_absent = marks.iter().all(is_unaccounted) && !(marks.is_empty() && has_teachers_mark);
            let scores = ids().zip(standing.scores()).filter(|(id, _)| is_chosen(id));
            let points = sum_of_scores(scores.map(|(_, score)| score));
            let student =
                standing.student.cloned().unwrap_or(Student { id: standing.id.into(), ..Student::default() });
            Total { standing, student, marks, manual, points, is_absent, has_teachers_mark }
        };
        let totals = book
            .standings
            .iter()
            .filter(|standing| standing.graded().next().is_some())
            .map(total)
            .collect_vec();
        ensure!(!totals.is_empty(), "the report has no students; grade a class first");
        let maxima = book.report.columns().filter(|(id, _)| is_chosen(id));
        Ok(Self { book, only, max_total: rounded(maxima.map(|(_, most)| most).sum()), totals })
    }

    /// Fails if any score is unknown, since a site would keep the gap or count it as zero.
    pub fn ensure_known(&self) -> Result<()> {
        let unknown = self.totals.iter().filter(|total| total.points.is_none()).collect_vec();
        let who = |applies: &dyn Fn(&Total) -> bool| {
            unknown.iter().filter(|total| applies(total)).map(|total| &total.student.id).join(", ")
        };
        let mut causes = Vec::new();
        for part in self.book.report.manual_parts() {
            let students =
                who(&|total| total.manual.iter().any(|mark| mark.part == part && mark.is_waiting()));
            if !students.is_empty() {
                causes.push(format!(
                    "{} is marked by hand, and these students have no mark for it yet: {students}; enter their \
                     marks in the marks sheet, and grade again",
                    part.id
                ));
            }
        }
        let others = who(&|total| {
            total.marks.iter().any(|mark| mark.score.is_none())
                || !total.manual.iter().any(ManualMark::is_waiting)
        });
        if !others.is_empty() {
            let advice = match self.book.report.assignment {
                Some(_) => {
                    "`grader show` says why; fill in the marks or dates sheet, or fix the cause, and grade again"
                }
                None => "fix the cause and grade again in full, or set the scores with --overrides",
            };
            causes.push(format!("these students have a mark that is not known: {others}; {advice}"));
        }
        ensure!(unknown.is_empty(), "{}", causes.join(". Also, "));
        Ok(())
    }

    /// Fails if the download was not understood, so that even the few matches may be chance.
    /// `is_unmatched` says whether a total has no row in the site's sheet.
    pub fn ensure_identified(&self, is_unmatched: impl Fn(usize) -> bool) -> Result<()> {
        // Version 1.0 did not record the site, but a real id is always a number.
        let is_anonymous = |student: &Student| {
            student.site == Some(Site::CanvasAnonymous)
                || student.site_id.as_ref().is_some_and(|id| !is_digits(id))
        };
        ensure!(
            !self.totals.iter().any(|total| is_anonymous(&total.student)),
            "the download is from anonymous grading, so it has no real student ids, and Canvas would read an id \
             such as 3xKp9 as user 3; enter the marks in SpeedGrader, or download again once the names are shown"
        );
        let had_roster = self.book.report.roster_path.is_some();
        let is_astray = |&(index, total): &(usize, &Total)| {
            total.student.site_id.is_none()
                && if had_roster { total.student.stranger } else { is_unmatched(index) }
        };
        let handed_in = self.totals.iter().enumerate().filter(|(_, total)| !total.is_absent).collect_vec();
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

    /// Pairs rows of the sheet with totals, and warns of everyone who is on one side only.
    pub fn place(
        &self,
        roster: &Roster,
        path: &Path,
        notices: &mut Notices,
    ) -> Result<Vec<(usize, &Total<'a>)>> {
        let people: Vec<_> = self.totals.iter().map(|total| total.person(roster.site)).collect();
        let matches = roster.identify(&people, |_, _| true);
        let is_unmatched = |index: usize| matches!(matches[index], Match::Unclear(_) | Match::Unknown);
        self.ensure_identified(is_unmatched)?;
        self.check_numbers(roster, &matches, path, notices)?;
        let has_unplaced_work =
            self.totals.iter().enumerate().any(|(index, total)| !total.is_absent && is_unmatched(index));
        let has_unknown_teams = self
            .totals
            .iter()
            .flat_map(|total| &total.marks)
            .any(|mark| mark.row.submitted.has_unknown_authors);
        let doubt = match (has_unplaced_work, has_unknown_teams) {
            (true, _) => Some("a hand-in that matches no student could be theirs"),
            (_, true) => Some("they may be in a group that the roster lacks"),
            _ => None,
        };

        let (mut placed, path) = (vec![None; roster.members.len()], path.display());
        let (mut groups, mut spared) = (Vec::new(), HashSet::new());
        let mut own_totals = HashMap::new();
        for (total, matched) in self.totals.iter().zip(matches) {
            let who = total.label();
            if let Match::Member(member) = matched {
                own_totals.insert(member, total);
            }
            match matched {
                Match::Member(member) if total.is_absent && doubt.is_some() => _ = spared.insert(member),
                Match::Member(member)
                    if roster.members[member].status.is_submitted && total.handed_in_nothing() =>
                {
                    notices.push(total.notice(
                        Name::MarkLeftAlone,
                        format!("{path} shows a hand-in, but no work was found"),
                    ));
                }
                Match::Unclear(_) if total.has_teachers_mark => bail!(
                    "{who} has an override, but their row in {path} is not certain; grade with that file as \
                     --roster, and set the override there"
                ),
                Match::Member(member) | Match::ForGroup(member) => placed[member] = Some(total),
                Match::Group(members) => groups.extend(members.into_iter().map(|member| (member, total))),
                Match::Unclear(doubt) => {
                    let text = format!(
                        "it is not certain which row of {path} is the student's; enter the mark by hand"
                    );
                    notices.push(total.notice(Name::NotUploaded, text).with_detail(doubt));
                }
                Match::Unknown => {
                    notices.push(
                        total
                            .notice(Name::NotUploaded, format!("graded, but not in {path}, so not uploaded")),
                    );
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

        for member in (0..placed.len()).filter(|&member| placed[member].is_none()) {
            let notice = match doubt {
                Some(doubt) if spared.contains(&member) => Notice::new(
                    Name::MarkLeftAlone,
                    format!("no work was found, but 0 was not entered, since {doubt}"),
                ),
                _ => Notice::new(Name::NotGraded, format!("in {path}, but not graded, so left unchanged")),
            };
            let member = &roster.members[member];
            notices.push(notice.about(member.best_id(), &member.name));
        }

        Ok(roster
            .members
            .iter()
            .zip(placed)
            .filter_map(|(member, total)| Some((member.row, total?)))
            .collect())
    }

    /// Moodle numbers each assignment anew, so a worksheet without any of the download's numbers is another's.
    fn check_numbers(
        &self,
        roster: &Roster,
        matches: &[Match],
        path: &Path,
        notices: &mut Notices,
    ) -> Result<()> {
        let mut agreements = Vec::new();
        for (total, matched) in self.totals.iter().zip(matches) {
            let (Some(Site::Moodle), Match::Member(member)) = (roster.site, matched) else { continue };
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

    /// The total, and how each mark in it came about.
    pub fn comment(&self, total: &Total) -> Vec<String> {
        let mut lines = vec![format!("Total: {}", score_of(total.points, self.max_total))];
        for mark in &total.marks {
            let grading = &mark.row.grading;
            lines.push(format!("{}: {}", grading.problem, grading.outcome(mark.score)));
            lines.extend(mark.explanation().into_iter().map(|line| format!("- {line}")));
        }
        for mark in &total.manual {
            lines.push(format!("{}:", mark.part.id));
            lines.extend(mark.explanation().into_iter().map(|line| format!("- {line}")));
        }
        lines
    }
}

impl Total<'_> {
    fn person(&self, sheets_site: Option<Site>) -> Person {
        let Student { id, name, email, site_id, site, .. } = self.student.clone();
        // Without a roster the id is the site's number, which must not be taken for a student number.
        let handles = Vec::from_iter(Some(id.clone()).filter(|id| Some(id) != site_id.as_ref()));
        // Version 1.0 did not record the site.
        let site = site_id.as_ref().and(site.or(sheets_site));
        Person { site, id: site_id.unwrap_or(id), name, email, handles, ..Person::default() }
    }

    fn has_own_part(&self) -> bool {
        !self.is_absent || self.has_teachers_mark
    }

    /// Whether this has work or a mark of its own, but lacks a program that the group handed in.
    fn needs_work_of(&self, group: &Total) -> bool {
        let group_has = |own: &Mark| {
            let problem = &own.row.grading.problem;
            group.marks.iter().any(|mark| mark.row.grading.problem == *problem && !is_unaccounted(mark))
        };
        self.has_own_part() && self.marks.iter().any(|mark| is_unaccounted(mark) && group_has(mark))
    }

    pub fn handed_in_nothing(&self) -> bool {
        self.is_absent && self.standing.graded().all(|mark| mark.row.submitted.absent)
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
