//! [`StudentWork`]: each student of the class, with the attempts that are theirs.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::attempt::Attempt;
use super::opened::Opened;
use super::roster::Roster;
use crate::notice::{Name, Notice, Notices};
use crate::people::{self, Match, Person, Student};
use crate::text::natural_order;

const STRANGER: &str = "graded, but not on the roster";
const UNCLEAR: &str = "a hand-in could not be matched to one student on the roster, so it has a row of its own; name \
    it by the roster's id, or use the course site's own export as the roster";
const UNLISTED_GROUP: &str = "some work was handed in under what looks like a group's name; students without \
    work have no mark until the roster has a `group` column with those names";
const NAMESAKE: &str = "students who share a name with another student are graded separately";
const SAME_ID: &str = "two students have the same id, so a number was added to one of them";

pub struct StudentWork {
    pub student: Student,
    /// Their index among the roster's members.
    pub member: Option<usize>,
    /// Their own come before their group's.
    pub claims: Vec<Claim>,
    /// The attempts that have rows of their own, but may be theirs.
    pub possible: Vec<Claim>,
}

/// An attempt that is a student's.
#[derive(Clone, Copy)]
pub struct Claim {
    pub attempt: usize,
    pub authorship: Authorship,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Authorship {
    Own,
    /// It came under the name of a group that the roster has them in.
    Group,
    /// It came under their number but another name, which the roster does not have as a group.
    UnlistedGroup,
}

/// In natural order of their ids, which are unique.
pub fn find(roster: Option<&Roster>, opened: &Opened, notices: &mut Notices) -> Vec<StudentWork> {
    let attempts = opened.attempts;
    let (people, theirs) = authors(attempts);
    let mut students = match roster {
        Some(roster) => {
            let attempted = |own| opened.choices(own).by_problem.iter().positions(|choice| choice.attempted);
            let answers = |person: usize| theirs[person].iter().flat_map(|&own| attempted(own)).collect_vec();
            // One person may be `Ada Lee/` and `1001/`, but has one account, and is in a site's download once.
            let are_distinct = |a: usize, b: usize| {
                let share_a_problem = || answers(a).iter().any(|problem| answers(b).contains(problem));
                (people[a].download > 0 && people[a].download == people[b].download)
                    || people[a].has_other_account(&people[b]) && share_a_problem()
            };
            let mut matches = roster.identify(&people, are_distinct);
            roster.doubt_numbered_groups(&people, &mut matches);
            let mut students = match_to_roster(roster, &people, &theirs, matches, notices);
            add_possible_groups(roster, opened, &mut students);
            students
        }
        None => {
            let places = |person: usize| {
                theirs[person].iter().map(|&own| (attempts[own].path, attempts[own].download))
            };
            let share_a_place = |a: usize, b: usize| places(a).any(|place| places(b).contains(&place));
            let groups = people::same_people(&people, share_a_place);
            let different = groups.iter().map(|same| &people[same[0]]);
            notices.extend(namesakes(different).map(|person| about(person, Name::Namesakes, NAMESAKE)));
            let own_work = |same: &Vec<usize>| {
                let mut work = StudentWork::of_person(&people[same[0]], &theirs[same[0]], false);
                same[1..].iter().for_each(|&other| work.claim(&theirs[other], Authorship::Own));
                work
            };
            groups.iter().map(own_work).collect()
        }
    };
    make_ids_unique(&mut students, notices);
    students.sort_by(|a, b| natural_order(&a.student.id, &b.student.id));
    students
}

/// The different people, and the attempts of each.
fn authors(attempts: &[Attempt]) -> (Vec<Person>, Vec<Vec<usize>>) {
    let mut people = BTreeMap::new();
    for (index, attempt) in attempts.iter().enumerate() {
        for author in &attempt.authors {
            let person = || Person { download: attempt.download, ..author.clone() };
            let (known, theirs) = people.entry(&author.key).or_insert_with(|| (person(), Vec::new()));
            if known.name.is_empty() {
                known.name.clone_from(&author.name);
            }
            theirs.push(index);
        }
    }
    people.into_values().unzip()
}

fn match_to_roster(
    roster: &Roster,
    people: &[Person],
    theirs: &[Vec<usize>],
    matches: Vec<Match>,
    notices: &mut Notices,
) -> Vec<StudentWork> {
    let of_member = |member| StudentWork::of_member(member, roster);
    let mut students: Vec<_> = (0..roster.members.len()).map(of_member).collect();
    let mut group_attempts = Vec::new();
    for ((person, attempts), matched) in people.iter().zip(theirs).zip(matches) {
        match roster.with_mentions(person, matched) {
            Match::Member(member) => students[member].join(person, attempts, Authorship::Own),
            Match::ForGroup(member) => {
                let notice = students[member].student.notice(Name::UnlistedGroup, UNLISTED_GROUP);
                notices.push(notice.with_detail(format!("`{}`", person.name)));
                students[member].join(person, attempts, Authorship::UnlistedGroup);
            }
            Match::Group(members) => group_attempts.push((members, attempts)),
            Match::Unclear { doubt, members } => {
                let claims = attempts.iter().map(|&attempt| Claim { attempt, authorship: Authorship::Own });
                members.into_iter().for_each(|member| students[member].possible.extend(claims.clone()));
                notices.push(about(person, Name::OwnerUnclear, UNCLEAR).with_detail(doubt));
                students.push(StudentWork::of_person(person, attempts, true));
            }
            Match::Unknown => {
                notices.push(about(person, Name::NotOnRoster, STRANGER));
                students.push(StudentWork::of_person(person, attempts, true));
            }
        }
    }
    for (members, attempts) in group_attempts {
        members.into_iter().for_each(|member| students[member].claim(attempts, Authorship::Group));
    }
    students
}

/// `Team 3 final.zip` or `late/Team 3/` may be that group's, or a stranger's whose section is so called.
fn add_possible_groups(roster: &Roster, opened: &Opened, students: &mut [StudentWork]) {
    let (members, strangers) = students.split_at_mut(roster.members.len());
    for &Claim { attempt, .. } in strangers.iter().flat_map(|work| &work.claims) {
        let Attempt { authors, nodes, download: 0, .. } = &opened.attempts[attempt] else { continue };
        let paths = opened.choices(attempt).fates.iter().map(|(_, fate)| &fate.path);
        let within = paths.filter_map(|path| nodes.iter().find_map(|node| path.strip_prefix(&node.origin)));
        let labels = within.flat_map(|path| path.split('/').nth(1)).chain([authors[0].id.as_str()]).unique();
        for member in labels.flat_map(|label| roster.in_groups_mentioned_in(label)).unique() {
            members[member].possible.push(Claim { attempt, authorship: Authorship::Group });
        }
    }
}

fn about(person: &Person, name: Name, text: &str) -> Notice {
    Notice::new(name, text).about(&person.id, &person.name)
}

fn namesakes<'a>(people: impl Iterator<Item = &'a Person>) -> impl Iterator<Item = &'a Person> {
    let mut seen = HashSet::new();
    people.filter(move |person| !person.name.is_empty() && !seen.insert(person.name.to_lowercase()))
}

/// The roster's students come first, and so keep their ids.
fn make_ids_unique(students: &mut [StudentWork], notices: &mut Notices) {
    let mut taken: HashSet<_> = students.iter().map(|own| own.student.id.clone()).collect();
    let mut counts = HashMap::new();
    for StudentWork { student, .. } in students {
        let count = counts.entry(student.id.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{} ({count})", student.id)) {
                *count += 1;
            }
            student.id = format!("{} ({count})", student.id);
            notices.push(student.notice(Name::SameId, SAME_ID));
        }
    }
}

impl StudentWork {
    fn of_person(person: &Person, attempts: &[usize], stranger: bool) -> Self {
        let student = Student { id: person.id.clone(), stranger, ..Student::default() };
        let mut work = Self { student, member: None, claims: Vec::new(), possible: Vec::new() };
        work.join(person, attempts, Authorship::Own);
        work
    }

    fn of_member(index: usize, roster: &Roster) -> Self {
        let member = &roster.members[index];
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let id = member.best_id().into();
        let name = member.name.clone();
        let email = given(&member.email);
        let site_id = given(&member.site_id);
        let site = site_id.as_ref().and(roster.site);
        let student = Student { id, name, email, site_id, site, stranger: false };
        Self { student, member: Some(index), claims: Vec::new(), possible: Vec::new() }
    }

    /// What the roster leaves out, the download may know.
    fn join(&mut self, person: &Person, attempts: &[usize], authorship: Authorship) {
        let student = &mut self.student;
        if student.name.is_empty() {
            student.name.clone_from(&person.name);
        }
        student.email = student.email.take().or(person.email.clone());
        if student.site.is_none() && person.site.is_some() {
            student.site = person.site;
            student.site_id = Some(person.id.clone());
        }
        self.claim(attempts, authorship);
    }

    fn claim(&mut self, attempts: &[usize], authorship: Authorship) {
        self.claims.extend(attempts.iter().map(|&attempt| Claim { attempt, authorship }));
    }
}
