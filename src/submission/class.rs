//! [`assemble`]: joins hand-ins to people and people to the roster, giving one row per student and problem.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::attempt::{Attempt, Intake, Person};
use super::choose::{self, Choice, listed};
use super::context::Context;
use super::roster::{Match, Member, Roster};
use super::{Class, Student, Submission};
use crate::fault::Fault;
use crate::text::natural_order;

/// So many programs for one problem suggest a class that was taken for one student.
const SUSPICIOUS_RIVALS: usize = 4;

/// A student with the hand-ins that count for them, their own before their group's.
struct StudentWork {
    student: Student,
    attempts: Vec<usize>,
    late: bool,
}

/// Each hand-in, with its choice for each problem.
type Attempts = [(Attempt, Vec<Choice>)];

pub fn assemble(context: &Context, intake: Intake) -> Class {
    let Intake { attempts, mut unmatched, mut warnings, unseen } = intake;
    let with_choices = |attempt: Attempt| {
        let choices = choose::choices(context, &attempt, &mut unmatched);
        (attempt, choices)
    };
    let found: Vec<_> = attempts.into_iter().map(with_choices).collect();
    let (people, theirs) = authors(&found);
    let mut students = match context.roster {
        Some(roster) => match_to_roster(roster, &people, theirs, &found, &mut warnings),
        None => {
            warnings.extend(namesakes(&people));
            let own_work = |(person, attempts)| StudentWork::of_person(person, attempts, false);
            people.iter().zip(theirs).map(own_work).collect()
        }
    };
    make_ids_unique(&mut students, &mut warnings);
    students.sort_by(|a, b| natural_order(&a.student.id, &b.student.id));
    let (mut submissions, mut students_of) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (student, own) in students.iter().enumerate() {
        own.attempts.iter().for_each(|&attempt| students_of.entry(attempt).or_default().push(student));
    }
    for (student, own) in students.iter().enumerate() {
        for (problem, names) in context.catalog.problems.iter().enumerate() {
            let (authors, notes, program) =
                (Vec::new(), Vec::new(), Err(Fault::missing("nothing was handed in")));
            let mut submission =
                Submission { student, problem, authors, time: None, late: false, notes, program };
            if let Some(index) = own.best(problem, &found) {
                own.fill(&mut submission, index, &names.id, &found, &mut warnings);
                submission.authors.clone_from(&students_of[&index]);
            }
            let is_missing = submission.program.as_ref().is_err_and(Fault::is_submissions);
            if is_missing && let Some((_, why)) = unseen.iter().find(|(other, _)| *other == problem) {
                submission.program = Err(Fault::machine(why));
            }
            submissions.push(submission);
        }
    }
    unmatched.sort();
    unmatched.dedup();
    let students = students.into_iter().map(|own| own.student).collect();
    Class { students, submissions, unmatched, warnings }
}

/// The different people, and the hand-ins of each.
fn authors(found: &Attempts) -> (Vec<Person>, Vec<Vec<usize>>) {
    let mut people = BTreeMap::new();
    for (index, (attempt, _)) in found.iter().enumerate() {
        for author in &attempt.authors {
            people.entry(&author.key).or_insert_with(|| (author.clone(), Vec::new())).1.push(index);
        }
    }
    people.into_values().unzip()
}

fn match_to_roster(
    roster: &Roster,
    people: &[Person],
    theirs: Vec<Vec<usize>>,
    found: &Attempts,
    warnings: &mut Vec<String>,
) -> Vec<StudentWork> {
    let attempted = |person: usize| {
        let choices = theirs[person].iter().flat_map(|&attempt| found[attempt].1.iter().enumerate());
        choices.filter(|(_, choice)| choice.attempted).map(|(problem, _)| problem)
    };
    // One person may be `fire/Ada.c` and `knights/1001.c`, but has one account and one answer each.
    let are_distinct = |a: usize, b: usize| {
        (people[a].download > 0 && people[a].download == people[b].download)
            || attempted(a).any(|problem| attempted(b).any(|other| other == problem))
    };
    let matches = roster.identify(people, are_distinct);
    let mut students: Vec<_> = roster.members.iter().map(StudentWork::of_member).collect();
    let (mut group_attempts, mut strangers) = (Vec::new(), Vec::new());
    for ((person, attempts), matched) in people.iter().zip(theirs).zip(matches) {
        match matched {
            Match::Member(member) => students[member].join(person, attempts),
            Match::Group(members) => group_attempts.push((members, attempts)),
            Match::Unclear(doubt) => {
                warnings.push(format!(
                    "{} {doubt}, and so has a row of their own; name the submission by the roster's id, or use \
                     the course site's own export as the roster",
                    person.label()
                ));
                students.push(StudentWork::of_person(person, attempts, true));
            }
            Match::Unknown => {
                strangers.push(person.label());
                students.push(StudentWork::of_person(person, attempts, true));
            }
        }
    }
    for (members, attempts) in group_attempts {
        members.into_iter().for_each(|member| students[member].attempts.extend(&attempts));
    }
    if !strangers.is_empty() {
        warnings.push(format!("not on the roster, but graded: {}", listed(strangers.into_iter(), ", ")));
    }
    students
}

fn namesakes(people: &[Person]) -> Option<String> {
    let mut seen = HashSet::new();
    let repeated =
        people.iter().filter(|person| !person.name.is_empty() && !seen.insert(person.name.to_lowercase()));
    let names = listed(repeated.map(Person::label), ", ");
    (!names.is_empty())
        .then(|| format!("these share a name with another student, and are kept apart from them: {names}"))
}

/// The roster's students come first, and so keep their ids.
fn make_ids_unique(students: &mut [StudentWork], warnings: &mut Vec<String>) {
    let mut taken: HashSet<_> = students.iter().map(|own| own.student.id.clone()).collect();
    let mut counts = HashMap::new();
    for StudentWork { student, .. } in students {
        let count = counts.entry(student.id.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{} ({count})", student.id)) {
                *count += 1;
            }
            let id = format!("{} ({count})", student.id);
            warnings.push(format!("two students have the id `{}`, so one is called `{id}`", student.id));
            student.id = id;
        }
    }
}

impl StudentWork {
    fn of_person(person: &Person, attempts: Vec<usize>, stranger: bool) -> Self {
        let Person { id, name, email, .. } = person.clone();
        let site_id = person.site.map(|_| id.clone());
        Self { student: Student { id, name, email, site_id, stranger }, attempts, late: false }
    }

    fn of_member(member: &Member) -> Self {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let (id, name) = (member.best_id().into(), member.name.clone());
        let (email, site_id) = (given(&member.email), given(&member.site_id));
        let student = Student { id, name, email, site_id, stranger: false };
        Self { student, attempts: Vec::new(), late: member.late }
    }

    /// What the roster leaves out, the download may know.
    fn join(&mut self, person: &Person, attempts: Vec<usize>) {
        let student = &mut self.student;
        if student.name.is_empty() {
            student.name.clone_from(&person.name);
        }
        student.email = student.email.take().or(person.email.clone());
        student.site_id = student.site_id.take().or(person.site.map(|_| person.id.clone()));
        self.attempts.extend(attempts);
    }

    /// The attempt that counts for a problem.
    fn best(&self, problem: usize, found: &Attempts) -> Option<usize> {
        self.attempts.iter().copied().min_by_key(|&index| {
            let (attempt, choice) = (&found[index].0, &found[index].1[problem]);
            match &choice.program {
                Err(fault) if !fault.is_submissions() => 0,
                Ok(_) => 1,
                Err(_) if choice.attempted => 2,
                Err(_) => 3 + usize::from(attempt.default_problem.is_some_and(|other| other != problem)),
            }
        })
    }

    /// Fills a submission in from the attempt at `index`. `id` is its problem's.
    fn fill(
        &self,
        submission: &mut Submission,
        index: usize,
        id: &str,
        found: &Attempts,
        warnings: &mut Vec<String>,
    ) {
        let (attempt, choice) = (&found[index].0, &found[index].1[submission.problem]);
        submission.program = choice.program.clone();
        submission.notes = [attempt.notes.as_slice(), &choice.notes].concat();
        if choice.attempted {
            (submission.time, submission.late) = (attempt.time, attempt.late || self.late);
        }
        let has_program = |other: &&usize| found[**other].1[submission.problem].program.is_ok();
        let (offers, student) = (Vec::from_iter(self.attempts.iter().filter(has_program)), &self.student.id);
        if choice.program.is_ok() && offers.len() > 1 {
            let places = offers.iter().filter_map(|&&other| found[other].0.nodes.first());
            let places = listed(places.map(|node| format!("`{}`", node.origin)), ", ");
            let remark = "in several places, of which the first was graded";
            warnings.push(format!("{student} handed in {id} {remark}: {places}"));
            submission
                .notes
                .push("This problem was handed in in several places; the first was graded.".into());
        }
        if choice.rivals >= SUSPICIOUS_RIVALS {
            let advice = "if that folder or zip is a whole class, give it by itself";
            warnings.push(format!("{student} has {} programs for {id}; {advice}", choice.rivals + 1));
        }
    }
}
