//! [`assemble`]: joins hand-ins to people and people to the roster, giving one row per student and problem.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::choose::{self, Outcome, listed};
use super::handin::{Handin, Intake, Person};
use super::layout::Context;
use super::roster::{Match, Member, Roster};
use super::{Class, Content, Student, Submission};
use crate::text::natural_order;

/// So many programs for one problem suggest a class that was taken for one student.
const SUSPICIOUS_RIVALS: usize = 4;

/// A student with the hand-ins that count for them, their own before their group's.
struct Seat {
    student: Student,
    handins: Vec<usize>,
    late: bool,
}

/// Each hand-in, with its outcome for each problem.
type Work = [(Handin, Vec<Outcome>)];

pub fn assemble<'a>(context: &'a Context<'a>, intake: Intake) -> Class {
    let Intake { handins, mut unmatched, mut warnings, unseen } = intake;
    let with_outcomes = |handin: Handin| {
        let outcomes = choose::outcomes(context, &handin, &mut unmatched);
        (handin, outcomes)
    };
    let work: Vec<_> = handins.into_iter().map(with_outcomes).collect();
    let (people, theirs) = authors(&work);
    let mut seats = match context.roster {
        Some(roster) => seat_by_roster(roster, &people, theirs, &work, &mut warnings),
        None => {
            warnings.extend(namesakes(&people));
            people
                .iter()
                .zip(theirs)
                .map(|(person, handins)| Seat::of_person(person, handins, false))
                .collect()
        }
    };
    make_ids_unique(&mut seats, &mut warnings);
    seats.sort_by(|a, b| natural_order(&a.student.id, &b.student.id));
    let mut submissions = Vec::new();
    for (student, seat) in seats.iter().enumerate() {
        for (problem, names) in context.catalog.problems.iter().enumerate() {
            let (mut content, notes, late) = seat.best(problem, &names.id, &work, &mut warnings);
            if let (Content::Missing(_), Some((_, why))) =
                (&content, unseen.iter().find(|(other, _)| *other == problem))
            {
                content = Content::Unreadable(why.clone());
            }
            submissions.push(Submission { student, problem, late, notes, content });
        }
    }
    unmatched.sort();
    unmatched.dedup();
    Class { students: seats.into_iter().map(|seat| seat.student).collect(), submissions, unmatched, warnings }
}

/// The different people, and the hand-ins of each.
fn authors(work: &Work) -> (Vec<Person>, Vec<Vec<usize>>) {
    let mut people = BTreeMap::new();
    for (index, (handin, _)) in work.iter().enumerate() {
        for author in &handin.authors {
            people.entry(&author.key).or_insert_with(|| (author.clone(), Vec::new())).1.push(index);
        }
    }
    people.into_values().unzip()
}

fn seat_by_roster(
    roster: &Roster,
    people: &[Person],
    theirs: Vec<Vec<usize>>,
    work: &Work,
    warnings: &mut Vec<String>,
) -> Vec<Seat> {
    let attempted = |person: usize| {
        let outcomes = theirs[person].iter().flat_map(|&handin| work[handin].1.iter().enumerate());
        outcomes.filter(|(_, outcome)| outcome.attempted).map(|(problem, _)| problem)
    };
    // One person may be `fire/Ada.c` and `knights/1001.c`, but has one account and one answer each.
    let are_distinct = |a: usize, b: usize| {
        (people[a].download > 0 && people[a].download == people[b].download)
            || attempted(a).any(|problem| attempted(b).any(|other| other == problem))
    };
    let matches = roster.identify(people, are_distinct);
    let mut seats: Vec<_> = roster.members.iter().map(Seat::of_member).collect();
    let (mut group_work, mut strangers) = (Vec::new(), Vec::new());
    for ((person, handins), matched) in people.iter().zip(theirs).zip(matches) {
        match matched {
            Match::Member(member) => seats[member].join(person, handins),
            Match::Group(members) => group_work.push((members, handins)),
            Match::Unclear(doubt) => {
                warnings.push(format!(
                    "{} {doubt}, and so has a row of their own; name the submission by the roster's id, or use \
                     the course site's own export as the roster",
                    person.label()
                ));
                seats.push(Seat::of_person(person, handins, true));
            }
            Match::Unknown => {
                strangers.push(person.label());
                seats.push(Seat::of_person(person, handins, true));
            }
        }
    }
    for (members, handins) in group_work {
        members.into_iter().for_each(|member| seats[member].handins.extend(&handins));
    }
    if !strangers.is_empty() {
        warnings.push(format!("not on the roster, but graded: {}", listed(strangers.into_iter(), ", ")));
    }
    seats
}

fn namesakes(people: &[Person]) -> Option<String> {
    let mut seen = HashSet::new();
    let repeated =
        people.iter().filter(|person| !person.name.is_empty() && !seen.insert(person.name.to_lowercase()));
    let names = listed(repeated.map(Person::label), ", ");
    (!names.is_empty())
        .then(|| format!("these share a name with another student, and are kept apart from them: {names}"))
}

/// The roster's seats come first, and so keep their ids.
fn make_ids_unique(seats: &mut [Seat], warnings: &mut Vec<String>) {
    let mut taken: HashSet<_> = seats.iter().map(|seat| seat.student.id.clone()).collect();
    let mut counts = HashMap::new();
    for Seat { student, .. } in seats {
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

impl Seat {
    fn of_person(person: &Person, handins: Vec<usize>, stranger: bool) -> Self {
        let Person { id, name, email, .. } = person.clone();
        let site_id = person.site.map(|_| id.clone());
        Self { student: Student { id, name, email, site_id, stranger }, handins, late: false }
    }

    fn of_member(member: &Member) -> Self {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let (id, name) = (member.best_id().into(), member.name.clone());
        let student = Student {
            id,
            name,
            email: given(&member.email),
            site_id: given(&member.site_id),
            stranger: false,
        };
        Self { student, handins: Vec::new(), late: member.late }
    }

    /// What the roster leaves out, the download may know.
    fn join(&mut self, person: &Person, handins: Vec<usize>) {
        let student = &mut self.student;
        if student.name.is_empty() {
            student.name.clone_from(&person.name);
        }
        student.email = student.email.take().or(person.email.clone());
        student.site_id = student.site_id.take().or(person.site.map(|_| person.id.clone()));
        self.handins.extend(handins);
    }

    /// The content, notes and late mark of this student's row for a problem.
    fn best(
        &self,
        problem: usize,
        id: &str,
        work: &Work,
        warnings: &mut Vec<String>,
    ) -> (Content, Vec<String>, bool) {
        let offers = || self.handins.iter().map(|&handin| (&work[handin].0, &work[handin].1[problem]));
        let best = offers().min_by_key(|(handin, outcome)| match outcome.content {
            Content::Unreadable(_) => 0,
            Content::Program(_) => 1,
            Content::Missing(_) if outcome.attempted => 2,
            Content::Missing(_) => {
                3 + usize::from(handin.default_problem.is_some_and(|other| other != problem))
            }
        });
        let Some((handin, outcome)) = best else {
            return (Content::Missing("nothing was handed in".into()), Vec::new(), false);
        };
        let mut notes = [handin.notes.as_slice(), &outcome.notes].concat();
        let is_program = |outcome: &Outcome| matches!(outcome.content, Content::Program(_));
        if is_program(outcome) && offers().filter(|(_, outcome)| is_program(outcome)).count() > 1 {
            let places = offers()
                .filter(|(_, outcome)| is_program(outcome))
                .filter_map(|(handin, _)| handin.nodes.first());
            let places = listed(places.map(|node| format!("`{}`", node.origin)), ", ");
            warnings.push(format!(
                "{} handed in {id} in several places, of which the first was graded: {places}",
                self.student.id
            ));
            notes.push("This problem was handed in in several places; the first was graded.".into());
        }
        if outcome.rivals >= SUSPICIOUS_RIVALS {
            warnings.push(format!(
                "{} has {} programs for {id}; if that folder or zip is a whole class, give it by itself",
                self.student.id,
                outcome.rivals + 1
            ));
        }
        (outcome.content.clone(), notes, outcome.attempted && (handin.late || self.late))
    }
}
