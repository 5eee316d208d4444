//! [`assemble`]: one row per student and problem, from the attempts that count.

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Attempt, Intake, Unmatched};
use super::choose::{self, Choice, Choices};
use super::context::Context;
use super::describe::listed;
use super::fate::{Fate, FateKind};
use super::history::{Counted, Histories};
use super::roster::Status;
use super::students::{self, Authorship, StudentWork};
use super::{Class, Submission, Submitted};
use crate::course::{DatesSheet, Terms};
use crate::fault::Fault;
use crate::notice::{Name, Notice, Notices};
use crate::people::{Site, Student};

/// So many programs for one problem suggest a class that was taken for one student.
const SUSPICIOUS_RIVALS: usize = 4;

struct Assembler<'a> {
    context: &'a Context<'a>,
    attempts: &'a [Attempt],
    /// An attempt that counts for nobody need not be opened.
    choices: Vec<OnceCell<Choices>>,
    downloads: usize,
}

/// `terms` get their `dates` here, where the students' ids are first known.
pub fn assemble(
    context: &Context,
    intake: Intake,
    mut terms: Option<Terms>,
    dates: Option<&DatesSheet>,
) -> Result<Class> {
    let Intake { attempts, mut unmatched, ignored, mut notices, unreadable } = intake;
    let downloads = attempts.iter().map(|attempt| attempt.download).max().unwrap_or(0);
    let choices = attempts.iter().map(|_| OnceCell::new()).collect();
    let assembler = Assembler { context, attempts: &attempts, choices, downloads };
    let attempted =
        |attempt| assembler.open(attempt).by_problem.iter().positions(|own| own.attempted).collect();
    let students = students::find(context.roster, &attempts, attempted, &mut notices);
    if let (Some(terms), Some(dates)) = (&mut terms, dates) {
        terms.dates = dates.resolve(&Student::ids(students.iter().map(|own| &own.student)))?;
    }

    let histories = Histories::new(&students, &attempts, terms.as_ref());
    let counted = students.iter().map(|own| histories.counted(own)).collect_vec();
    let mut authors = HashMap::<_, Vec<_>>::new();
    for (work, counted) in students.iter().zip(&counted) {
        counted
            .iter()
            .for_each(|own| authors.entry(own.claim.attempt).or_default().push(work.student.id.clone()));
    }
    let mut submissions = Vec::new();
    for (student, (work, counted)) in students.iter().zip(&counted).enumerate() {
        for problem in 0..context.catalog.problems.len() {
            let submitted = Submitted { absent: true, ..Submitted::default() };
            let candidates = vec![Fault::missing("nothing was handed in").into()];
            let mut submission =
                Submission { student, problem, series: 0, submitted, notes: Vec::new(), candidates };
            if let Some(best) = assembler.best(counted, problem) {
                assembler.fill(&mut submission, work, best);
                assembler.add_doubts(&mut submission, &work.student, best, counted, &mut notices);
                if authors[&best.claim.attempt].len() > 1 {
                    submission.submitted.authors.clone_from(&authors[&best.claim.attempt]);
                }
            }
            let is_missing = submission.program().as_ref().is_err_and(Fault::is_submissions);
            if is_missing && let Some((_, why)) = unreadable.iter().find(|(other, _)| *other == problem) {
                submission.candidates = vec![Fault::machine(why).into()];
            }
            submissions.push(submission);
        }
    }

    notices.extend(assembler.numbered_folders(&students, &counted));
    notices.extend(lacking_attempts(&students, &counted, terms.as_ref()));
    let mut fates = Vec::from_iter(ignored.into_iter().map(|fate| (None, fate)));
    fates.extend(unmatched.iter().map(|file| (None, Fate::new(&file.path, &file.reason, FateKind::Stray))));
    for (student, rows) in submissions.chunk_by(|a, b| a.student == b.student).enumerate() {
        let own = assembler.fates(&counted[student]);
        if rows.iter().any(|row| row.program().is_err()) {
            let strays = own.iter().filter(|fate| fate.kind == FateKind::Stray);
            unmatched.extend(strays.map(|fate| Unmatched::new(&fate.path, &fate.reason)));
        }
        fates.extend(own.into_iter().map(|fate| (Some(student), fate)));
    }
    unmatched.sort();
    unmatched.dedup();
    let students = students.into_iter().map(|own| own.student).collect();
    Ok(Class { students, submissions, other_attempts: Vec::new(), unmatched, fates, terms, notices })
}

/// Notices about attempts that the worksheet or the `dates` sheet knows, but the download lacks.
fn lacking_attempts(students: &[StudentWork], counted: &[Vec<Counted>], terms: Option<&Terms>) -> Notices {
    const NOT_DOWNLOADED: &str =
        "the worksheet shows hand-ins that are not in the download; download the submissions again";
    const UNKNOWN_ATTEMPT: &str =
        "the `dates` sheet gives a time for an attempt that does not exist; check its column `attempt`";
    let mut notices = Notices::default();
    for (work, counted) in students.iter().zip(counted) {
        let student = &work.student;
        if counted.is_empty() && work.member.is_some_and(|member| member.status.is_submitted) {
            notices.push(student.notice(Name::NotDownloaded, NOT_DOWNLOADED));
        }
        let dates = terms.and_then(|terms| terms.dates.get(&student.id));
        let listed = dates.into_iter().flat_map(|dates| dates.attempts.keys());
        for number in listed.filter(|number| counted.iter().all(|own| !own.numbers.contains(number))) {
            notices.push(
                student
                    .notice(Name::UnknownAttempt, UNKNOWN_ATTEMPT)
                    .with_detail(format!("attempt {number}")),
            );
        }
    }
    notices
}

impl Assembler<'_> {
    fn open(&self, attempt: usize) -> &Choices {
        self.choices[attempt].get_or_init(|| choose::choices(self.context, &self.attempts[attempt]))
    }

    fn choice(&self, attempt: usize, problem: usize) -> &Choice {
        &self.open(attempt).by_problem[problem]
    }

    fn is_for_another(&self, attempt: usize, problem: usize) -> bool {
        self.attempts[attempt].default_problem.is_some_and(|other| other != problem)
    }

    /// Of attempts in different places, the one that counts for a problem.
    fn best<'c>(&self, counted: &'c [Counted], problem: usize) -> Option<&'c Counted> {
        counted.iter().min_by_key(|own| {
            let choice = self.choice(own.claim.attempt, problem);
            match choice.program() {
                Err(fault) if !fault.is_submissions() => 0,
                Ok(_) => 1,
                Err(_) if choice.attempted => 2,
                Err(_) => 3 + usize::from(self.is_for_another(own.claim.attempt, problem)),
            }
        })
    }

    fn fill(&self, submission: &mut Submission, work: &StudentWork, counted: &Counted) {
        let (index, authorship) = (counted.claim.attempt, counted.claim.authorship);
        let (attempt, choice) = (&self.attempts[index], self.choice(index, submission.problem));
        submission.candidates.clone_from(&choice.candidates);
        submission.notes = attempt.notes.iter().chain(&counted.note).cloned().collect();

        // An essay that names no problem was still handed in, and its manual parts can be late.
        let names_none = self.open(index).by_problem.iter().all(|choice| !choice.attempted);
        if !choice.attempted
            && choice.program().is_err()
            && (!names_none || self.is_for_another(index, submission.problem))
        {
            return;
        }
        let (author, status) = (&attempt.authors[0], self.status(work, counted));
        submission.submitted = Submitted {
            absent: false,
            authors: Vec::new(),
            group: (authorship == Authorship::Group).then(|| author.name.clone()),
            has_unknown_authors: authorship == Authorship::UnlistedGroup,
            moodle_number: (author.site == Some(Site::Moodle)).then(|| author.id.clone()),
            attempt: counted.number,
            submitted_at: attempt.time.or(status.time),
            extended_to: status.extended_to,
            late: attempt.late || status.late,
        };
    }

    /// What Moodle's worksheet says of this attempt. A worksheet is about one download only.
    fn status(&self, work: &StudentWork, counted: &Counted) -> Status {
        let Some(member) = work.member else { return Status::default() };
        let attempt = &self.attempts[counted.claim.attempt];
        let is_about_it = match &attempt.authors[0] {
            author if author.site == Some(Site::Moodle) && counted.claim.authorship == Authorship::Own => {
                let downloads = work.claims.iter().map(|claim| &self.attempts[claim.attempt]);
                let mut under_number = downloads.filter(|other| other.authors[0].key == author.key);
                member.site_id == author.id && under_number.all(|other| other.download == attempt.download)
            }
            _ => self.downloads <= 1,
        };
        if is_about_it { member.status } else { Status::default() }
    }

    /// Warns of a row whose program may not be the one that the student meant.
    fn add_doubts(
        &self,
        submission: &mut Submission,
        student: &Student,
        best: &Counted,
        all: &[Counted],
        notices: &mut Notices,
    ) {
        let problem = submission.problem;
        let id = &self.context.catalog.problems[problem].id;
        let notice = |name: Name, text: &str| student.notice(name, text).in_problem(id);
        let has_program = |attempt: &usize| self.choice(*attempt, problem).program().is_ok();
        let offers = all.iter().map(|own| own.claim.attempt).filter(has_program).collect_vec();
        if submission.program().is_ok() && offers.len() > 1 {
            let places = offers.iter().filter_map(|&other| self.attempts[other].nodes.first());
            let places = listed(places.map(|node| format!("`{}`", node.origin)), ", ");
            let text = "it was handed in more than once, in several places, and the first was graded";
            notices.push(notice(Name::HandedInTwice, text).with_detail(places));
            submission
                .notes
                .push("This problem was handed in in several places; the first was graded.".into());
        }
        if submission.program().is_err() && best.earlier.iter().rev().any(has_program) {
            let text = "the attempt that counts has no program, but an earlier attempt has one";
            notices.push(notice(Name::OnlyEarlierAttempt, text));
        }
        let rivals = self.choice(best.claim.attempt, problem).others;
        if rivals >= SUSPICIOUS_RIVALS {
            let text = "a hand-in holds many programs; if that folder or zip is really a whole class, grade it by itself";
            notices.push(notice(Name::ManyPrograms, text).with_detail(format!("{} programs", rivals + 1)));
        }
    }

    fn numbered_folders(&self, students: &[StudentWork], counted: &[Vec<Counted>]) -> Vec<Notice> {
        const TEXT: &str = "some work is in numbered folders, and the one that was graded may not be the latest; if the \
            folders are attempts, say so with `layout = \"{id}/{attempt}/*\"` or --layout";
        let is_numbered =
            |own: &Counted| own.number.is_none() && self.open(own.claim.attempt).has_numbered_folders;
        let concerned = students.iter().zip(counted).filter(|(_, counted)| counted.iter().any(is_numbered));
        concerned.map(|(work, _)| work.student.notice(Name::AttemptInDoubt, TEXT)).collect()
    }

    /// Of the files in all one student's attempts.
    fn fates(&self, counted: &[Counted]) -> Vec<Fate> {
        let mut fates = Vec::new();
        for own in counted {
            fates.extend(self.open(own.claim.attempt).fates.iter().cloned());
            for (attempts, reason) in
                [(&own.earlier, "belongs to an earlier attempt"), (&own.too_late, "came after the cut-off")]
            {
                let nodes = attempts.iter().flat_map(|&attempt| &self.attempts[attempt].nodes);
                fates.extend(nodes.map(|node| Fate::new(&node.origin, reason, FateKind::Ignored)));
            }
        }
        fates
    }
}
