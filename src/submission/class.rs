//! [`assemble`]: one row per student and problem, from the attempts that count.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Intake, Unmatched, Unreadable};
use super::context::Context;
use super::counted::Counted;
use super::doubts::{self, Work};
use super::fate::{Fate, FateKind};
use super::history::{self, Entry, History};
use super::opened::Opened;
use super::paths::Given;
use super::students::{self, Authorship, Claim, StudentWork};
use super::worksheet::Worksheet;
use super::{Class, Submission, Submitted};
use crate::course::{AttemptRule, DatesSheet, Terms};
use crate::fault::Fault;
use crate::notice::Notices;
use crate::people::{Site, Student};

const MAY_BE_IN_GROUP: &str = "no work was found, but a group whose members are not known handed some in; give the \
    roster a `group` column with the groups' names, and grade again";
const MAY_BE_AUTHOR: &str = "a hand-in that could not be matched may be this student's; name it by its student's id or its \
    group's name, list it in an assignment's `submissions` if it holds several, or take it out; then grade again";
const DRAFT: &str = "This is a draft, which was never submitted on the course site.";

/// What all the rows are made from.
struct Assembler<'a> {
    context: &'a Context<'a>,
    opened: &'a Opened<'a>,
    paths: &'a [Given<'a>],
    unreadable: &'a [Unreadable],
    /// The ids of the students for whom each attempt may count.
    authors: HashMap<usize, Vec<String>>,
    /// The attempts of groups whose members the roster does not give.
    of_unlisted_groups: Vec<usize>,
    takes_best: bool,
}

/// `terms` get their `dates` here, where the students' ids are first known.
pub fn assemble(
    context: &Context,
    paths: &[Given],
    intake: Intake,
    mut terms: Option<Terms>,
    dates: Option<&DatesSheet>,
) -> Result<Class> {
    let Intake { attempts, mut unmatched, ignored, mut notices, unreadable, .. } = intake;
    let opened = Opened::new(context, &attempts);
    let students = students::find(context.roster, &opened, &mut notices);
    if let (Some(terms), Some(dates)) = (&mut terms, dates) {
        terms.dates = dates.resolve(&Student::ids(students.iter().map(|own| &own.student)))?;
    }
    let owners = history::owners(&students);
    let worksheet = Worksheet::new(context.roster, &students, &attempts, terms.as_ref());
    notices.extend(worksheet.unused_due_dates());
    let mut histories = history::all(&students, &attempts, &owners, &worksheet);
    if let Some(terms) = &mut terms {
        history::apply_terms(&mut histories, &students, &attempts, &owners, terms);
    }

    let takes_best = terms.as_ref().is_some_and(|terms| terms.attempt == AttemptRule::Best);
    let authors = authors(&students, &histories, takes_best);
    let claims = students.iter().flat_map(|work| &work.claims);
    let unlisted = claims.filter(|claim| claim.authorship == Authorship::UnlistedGroup);
    let of_unlisted_groups = unlisted.map(|claim| claim.attempt).collect();
    let assembler = Assembler {
        context,
        opened: &opened,
        paths,
        unreadable: &unreadable,
        authors,
        of_unlisted_groups,
        takes_best,
    };
    let mut submissions = Vec::new();
    let mut other_attempts = Vec::new();
    let mut fates = Vec::from_iter(ignored.into_iter().map(|fate| (None, fate)));
    fates.extend(unmatched.iter().map(|file| (None, Fate::new(&file.path, &file.reason, FateKind::Stray))));
    for (index, (work, histories)) in students.iter().zip(&histories).enumerate() {
        let student = &work.student;
        let problems = 0..context.catalog.problems.len();
        let counted = problems
            .filter_map(|problem| Counted::of(histories, problem, &opened, terms.as_ref()))
            .collect_vec();
        let rows = assembler.rows(index, work, &counted, &mut notices);
        other_attempts.extend(assembler.other_attempts(&rows, &counted));

        let lacks_program = rows.iter().any(|row| row.program().is_err());
        for history in histories {
            let own = assembler.fates(history, &counted);
            // A program in a later path may have been meant to replace one that counts.
            if lacks_program || history.path > histories[0].path {
                let strays = own.iter().filter(|fate| fate.kind == FateKind::Stray);
                unmatched.extend(strays.map(|fate| Unmatched::new(&fate.path, &fate.reason)));
            }
            fates.extend(own.into_iter().map(|fate| (Some(index), fate)));
        }
        submissions.extend(rows);

        let status = context.roster.zip(work.member).map(|(roster, member)| &roster.statuses[member]);
        if histories.is_empty() && status.is_some_and(|status| status.is_submitted) {
            notices.push(doubts::not_downloaded(student));
        }
        notices.extend(doubts::numbered_folders(student, histories, &opened));
        notices.extend(doubts::draft(student, histories));
        notices.extend(doubts::unknown_attempts(student, histories, terms.as_ref()));
    }
    unmatched.sort();
    unmatched.dedup();
    let students = students.into_iter().map(|own| own.student).collect();
    let is_sorted_by_assignment = attempts.iter().all(|attempt| attempt.is_for_assignment);
    Ok(Class {
        students,
        submissions,
        other_attempts,
        unmatched,
        fates,
        terms,
        is_sorted_by_assignment,
        notices,
    })
}

fn authors(
    students: &[StudentWork],
    histories: &[Vec<History>],
    takes_best: bool,
) -> HashMap<usize, Vec<String>> {
    let mut authors = HashMap::<_, Vec<_>>::new();
    for (work, histories) in students.iter().zip(histories) {
        for entry in histories.iter().flat_map(|history| history.graded(takes_best)) {
            authors.entry(entry.claim.attempt).or_default().push(work.student.id.clone());
        }
    }
    authors
}

impl Assembler<'_> {
    /// One student's. `counted` has one for each problem, or is empty if they handed in nothing.
    fn rows(
        &self,
        index: usize,
        StudentWork { student, possible, .. }: &StudentWork,
        counted: &[Counted],
        notices: &mut Notices,
    ) -> Vec<Submission> {
        let mut rows = Vec::new();
        for (problem, names) in self.context.catalog.problems.iter().enumerate() {
            let mut row = Submission {
                student: index,
                problem,
                series: 0,
                submitted: Submitted { absent: true, ..Submitted::default() },
                notes: Vec::new(),
                candidates: vec![Fault::missing("nothing was handed in").into()],
            };
            if let Some(own) = counted.get(problem) {
                row.series = counted.iter().position(|other| other.has_same_series(own)).unwrap_or(problem);
                row = self.of_attempt(&row, own, own.entry);
                let work = Work { student, problem, counted: own };
                let mut found = vec![doubts::many_programs(&work, self.opened)];
                if !self.takes_best {
                    row.notes.extend(own.note(&self.paths[own.history.path].label));
                    found.push(doubts::only_earlier_attempt(&work, self.opened));
                    found.push(doubts::part_of_a_program(&work, self.opened));
                }
                let doubt = doubts::handed_in_twice(&work, self.opened);
                if let Some((fault, notice)) = doubt.or_else(|| doubts::may_be_class(&work, self.opened)) {
                    row.candidates = vec![fault.into()];
                    row.notes.clear();
                    found.push(Some(notice));
                }
                notices.extend(found.into_iter().flatten().map(|own| own.in_problem(&names.id)));
            }
            self.mark_possible_teammate(&mut row);
            self.mark_possible_author(&mut row, possible);
            self.mark_unreadable(&mut row, counted.get(problem));
            rows.push(row);
        }
        rows
    }

    fn other_attempts(&self, rows: &[Submission], counted: &[Counted]) -> Vec<Submission> {
        if !self.takes_best {
            return Vec::new();
        }
        let mut others = Vec::new();
        for (row, counted) in rows.iter().zip(counted) {
            let is_own =
                |entry: &&Entry| self.opened.likeness_to_class(entry.claim.attempt, row.problem).is_none();
            let own = counted.others().filter(is_own);
            others.extend(own.map(|entry| self.of_attempt(row, counted, entry)));
        }
        others
    }

    /// What this attempt gives for the student, problem and series of `row`.
    fn of_attempt(&self, row: &Submission, counted: &Counted, entry: &Entry) -> Submission {
        let index = entry.claim.attempt;
        let attempt = &self.opened.attempts[index];
        let author = &attempt.authors[0];
        let record = entry.record;
        let mut notes = attempt.notes.clone();
        let mut submitted = Submitted { absent: true, ..Submitted::default() };
        let is_numbered = attempt.number.is_some() || entry.number > 1 || counted.entries().count() > 1;
        if self.opened.is_for(index, row.problem) {
            notes.extend(record.is_draft.then(|| DRAFT.into()));
            submitted = Submitted {
                absent: false,
                authors: Vec::new(),
                group: (entry.claim.authorship == Authorship::Group).then(|| author.name.clone()),
                has_unknown_authors: entry.claim.authorship == Authorship::UnlistedGroup,
                moodle_number: (author.site == Some(Site::Moodle)).then(|| author.id.clone()),
                attempt: is_numbered.then_some(entry.number),
                submitted_at: attempt.time.or(record.time),
                extended_to: record.deadline,
                late: attempt.late || record.late,
                may_be_late: attempt.may_be_late
                    || record.may_be_late && attempt.time.is_none() && !attempt.late,
            };
        } else if self.takes_best {
            // The number says which attempt lacks the problem.
            submitted.attempt = is_numbered.then_some(entry.number);
        }
        if self.authors[&index].len() > 1 {
            submitted.authors.clone_from(&self.authors[&index]);
        }
        let candidates = self.opened.choice(index, row.problem).candidates.clone();
        Submission { submitted, notes, candidates, ..*row }
    }

    fn mark_possible_teammate(&self, row: &mut Submission) {
        let is_for_problem = |&attempt: &usize| self.opened.is_for(attempt, row.problem);
        if row.submitted.absent && self.of_unlisted_groups.iter().any(is_for_problem) {
            row.candidates = vec![Fault::machine(MAY_BE_IN_GROUP).into()];
        }
    }

    /// A student has one account on a site, but a folder that somebody named may hold their second hand-in.
    fn mark_possible_author(&self, row: &mut Submission, possible: &[Claim]) {
        let matters = |&Claim { attempt, authorship }: &Claim| {
            // The group of a student who works alone is a section, and hands in nothing.
            let fits = authorship == Authorship::Own || row.submitted.group.is_some();
            let may_be_second = fits && self.opened.attempts[attempt].download == 0;
            (row.submitted.absent || may_be_second) && self.opened.is_for(attempt, row.problem)
        };
        if possible.iter().any(matters) {
            row.candidates = vec![Fault::machine(MAY_BE_AUTHOR).into()];
            row.notes.clear();
        }
    }

    /// A folder that cannot be read may hold the student's only work, or their later work.
    fn mark_unreadable(&self, row: &mut Submission, counted: Option<&Counted>) {
        let is_missing = row.program().as_ref().is_err_and(Fault::is_submissions);
        let matters = |folder: &&Unreadable| {
            let is_later = counted.is_some_and(|own| folder.path > own.history.path);
            folder.problem == row.problem && (is_missing || is_later)
        };
        if let Some(folder) = self.unreadable.iter().find(matters) {
            row.candidates = vec![Fault::machine(&folder.message).into()];
        }
    }

    /// Of the files in all the attempts of one series.
    fn fates(&self, history: &History, counted: &[Counted]) -> Vec<Fate> {
        let reason = |entry: &Entry| match entry.is_past_cutoff {
            true => "came after the cut-off",
            false => "belongs to an earlier attempt",
        };
        let is_replaced = |problem: usize| {
            let own = &counted[problem];
            let is_outranked = own.is_later_in_path && !std::ptr::eq(own.history, history);
            !self.takes_best && (own.history.path != history.path || is_outranked)
        };
        let graded = history.graded(self.takes_best).map(|entry| entry.claim.attempt).collect_vec();
        let mut fates = Vec::new();
        for entry in &history.entries {
            let ignored = |path: &str| Fate::new(path, reason(entry), FateKind::Ignored);
            let attempt = entry.claim.attempt;
            if !graded.contains(&attempt) {
                fates.extend(self.opened.attempts[attempt].nodes.iter().map(|node| ignored(&node.origin)));
                continue;
            }
            for (problem, fate) in &self.opened.choices(attempt).fates {
                let is_outdated = fate.kind == FateKind::Taken && problem.is_some_and(is_replaced);
                fates.push(if is_outdated { ignored(&fate.path) } else { fate.clone() });
            }
        }
        fates
    }
}
