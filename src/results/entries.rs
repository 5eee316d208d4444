//! The teacher's entries in a report, and the code that each was given for.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::model::{Entry, Report, Row};
use crate::digest::Digest;
use crate::notice::{Name, Notice, Notices};
use crate::people::{self, Student};

/// [`Row::code`] of each graded row, by student and then by problem.
pub type Codes = HashMap<String, BTreeMap<String, String>>;

impl Row {
    /// A digest of what is in its files, whatever they are called. It is empty if it has none.
    pub fn code(&self) -> String {
        let sources: BTreeSet<_> =
            self.grading.files.iter().filter(|file| !file.is_spare).map(|file| &file.source).collect();
        if sources.is_empty() { String::new() } else { Digest::of(&sources).to_string() }
    }

    /// Whether the entry was given for other code than the student has now.
    pub fn has_outgrown(&self, entry: &Entry) -> bool {
        let is_other = |code: &String| self.has_new_work || self.is_graded() && *code != self.code();
        entry.code.get(&self.grading.problem).is_some_and(is_other)
    }
}

impl Report {
    pub fn codes(&self) -> Codes {
        self.codes_of(|_| true)
    }

    fn codes_of(&self, is_chosen: impl Fn(&Row) -> bool) -> Codes {
        let mut codes = Codes::new();
        for row in self.results.iter().filter(|row| row.is_graded() && is_chosen(row)) {
            codes.entry(row.student.clone()).or_default().insert(row.grading.problem.clone(), row.code());
        }
        codes
    }

    /// Makes these the only entries. One whose points are unchanged still belongs to the code that it was given for.
    /// Returns notices about those that are withdrawn.
    pub fn replace_entries(&mut self, mut entries: Vec<Entry>) -> Notices {
        let replaced = std::mem::take(&mut self.entries);
        let former = std::mem::take(&mut self.withdrawn_entries);
        let mut earlier = replaced.iter().chain(&former).into_group_map_by(|entry| entry.key());
        let standing: HashSet<_> = entries.iter().map(Entry::key).collect();
        let withdrawn = replaced.iter().filter(|entry| !standing.contains(&entry.key()));
        let text = "an entry of yours is withdrawn, because the marks sheet no longer has it";
        let notices = about_entries(Name::EntryWithdrawn, text, withdrawn);
        let absent = replaced
            .iter()
            .chain(&former)
            .filter(|own| !own.code.is_empty() && !standing.contains(&own.key()));
        self.withdrawn_entries = absent.cloned().collect();

        // Of two adjustments with the same points, the note tells which is which.
        let mut codes = vec![None; entries.len()];
        for needs_same_note in [true, false] {
            for (entry, code) in entries.iter().zip(&mut codes).filter(|(_, code)| code.is_none()) {
                let Some(own) = earlier.get_mut(&entry.key()) else { continue };
                let is_same =
                    |old: &&Entry| old.gives_same(entry) && (!needs_same_note || old.note == entry.note);
                *code = own.iter().position(is_same).map(|place| own.remove(place).code.clone());
            }
        }
        for (entry, code) in entries.iter_mut().zip(codes) {
            entry.code = code.unwrap_or_default();
        }
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        self.entries = entries;
        notices
    }

    /// Ties each adjustment and manual mark to this code, on the problems for which it has none yet.
    pub fn tie_entries(&mut self, codes: &Codes) {
        let problems: HashSet<_> = self.problems.iter().map(|problem| problem.id.clone()).collect();
        self.for_tied_code(codes, |given, problem, code| {
            // Code under a new problem's name may be what was marked under a name that is gone.
            let is_marked = code.is_empty() || given.values().any(|marked| marked == code);
            let former = given
                .iter()
                .find(|(id, _)| !is_marked && !problems.contains(*id))
                .map(|(_, own)| own.clone());
            given.entry(problem.clone()).or_insert(former.unwrap_or(code.clone()));
        });
    }

    /// Makes the entries stand for the code of these rows. Returns notices about those that were for other code.
    pub fn confirm_entries(&mut self, is_chosen: impl Fn(&Row) -> bool) -> Notices {
        let codes = &self.codes_of(is_chosen);
        let before = self.entries.clone();
        self.for_tied_code(codes, |given, problem, code| _ = given.insert(problem.clone(), code.clone()));
        let has_moved =
            |(old, new): &(&Entry, &Entry)| old.code.iter().any(|(id, code)| new.code[id] != *code);
        let confirmed = before.iter().zip(&self.entries).filter(has_moved).map(|(old, _)| old);
        about_entries(
            Name::EntryConfirmed,
            "an entry of yours now stands for the student's new code",
            confirmed,
        )
    }

    /// Calls `change` with each entry's `code`, for each problem that the entry is about.
    fn for_tied_code(
        &mut self,
        codes: &Codes,
        change: impl Fn(&mut BTreeMap<String, String>, &String, &String),
    ) {
        let mut entries = std::mem::take(&mut self.entries);
        for entry in &mut entries {
            let is_manual = entry.score.is_some() && self.manual_parts().any(|part| part.id == entry.problem);
            for (problem, code) in codes.get(&entry.student).into_iter().flatten() {
                if is_manual && self.is_about(&entry.problem, problem)
                    || entry.adjust.is_some() && entry.problem == *problem
                {
                    change(&mut entry.code, problem, code);
                }
            }
        }
        self.entries = entries;
    }

    /// The entries whose rows this report lacks.
    pub fn waiting_entries(&self) -> impl Iterator<Item = &Entry> {
        let rows: HashSet<_> =
            self.results.iter().map(|row| (&*row.student, &*row.grading.problem)).collect();
        let students: HashSet<_> = self.results.iter().map(|row| &row.student).collect();
        self.entries.iter().filter(move |own| {
            let is_manual = own.adjust.is_none() && self.manual_parts().any(|part| part.id == own.problem);
            !(rows.contains(&own.key()) || (is_manual || own.is_excuse()) && students.contains(&own.student))
        })
    }

    pub fn about_waiting_entries(&self) -> Notices {
        let text = "an entry of yours is kept aside until its row is graded again";
        about_entries(Name::EntryWaiting, text, self.waiting_entries())
    }

    /// Gives rows and entries the ids that their students have in `class`. Returns notices.
    pub fn follow_students(&mut self, class: &[Student]) -> Notices {
        let owners = self
            .entries
            .iter()
            .map(|entry| &entry.student)
            .chain(self.set_aside.rows.iter().map(|row| &row.student));
        let known: HashSet<_> = self.students.iter().map(|student| &student.id).collect();
        let absent = owners.filter(|id| !known.contains(id)).unique();
        let absent = absent.map(|id| Student { id: id.clone(), ..Student::default() });
        let new_ids = people::new_ids(&self.students.iter().cloned().chain(absent).collect_vec(), class);

        let text = "an entry of yours was made under another spelling of the student's id";
        let moved = self
            .entries
            .iter()
            .filter_map(|own| Some(Entry { student: new_ids.get(&own.student)?.clone(), ..own.clone() }));
        let notices = about_entries(Name::EntryRespelled, text, moved.collect_vec().iter());

        let rows = self.results.iter_mut().chain(&mut self.other_attempts).chain(&mut self.set_aside.rows);
        let entries = self.entries.iter_mut().chain(&mut self.withdrawn_entries);
        let ids = rows.map(|row| &mut row.student).chain(entries.map(|entry| &mut entry.student));
        for id in ids.chain(self.students.iter_mut().map(|student| &mut student.id)) {
            if let Some(new) = new_ids.get(id) {
                id.clone_from(new);
            }
        }
        for id in self.earlier_ids.values_mut().chain(self.marked.iter_mut().map(|own| &mut own.student)) {
            *id = new_ids.get(id).unwrap_or(id).clone();
        }
        self.earlier_ids.extend(new_ids.clone());
        self.earlier_ids.retain(|old, new| old != new);
        for (old, new) in new_ids {
            if let Some(marks) = self.exported.assumed.remove(&old) {
                self.exported.assumed.insert(new, marks);
            }
        }
        self.entries.sort_by(|a, b| a.key().cmp(&b.key()));
        notices
    }
}

fn about_entries<'a>(name: Name, text: &str, entries: impl Iterator<Item = &'a Entry>) -> Notices {
    entries.map(|own| Notice::new(name, text).about(&own.student, "").with_detail(own.in_words())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    #[test]
    fn an_entry_that_is_put_back_under_a_new_id_is_still_for_its_code() {
        let mut report = fixture::class();
        let entry = |student: &str| Entry {
            student: student.into(),
            problem: "fire".into(),
            adjust: Some(5.0),
            ..Entry::default()
        };
        let code = BTreeMap::from([("fire".to_owned(), "earlier code".to_owned())]);
        report.entries = vec![Entry { code: code.clone(), ..entry("s2") }];
        report.replace_entries(Vec::new());

        report.students[1].email = Some("bo@example.edu".into());
        let mut class = report.students.clone();
        class[1].id = "bo".into();
        report.follow_students(&class);
        assert_eq!(report.students[1].id, "bo");

        report.replace_entries(vec![entry("bo")]);
        assert_eq!(report.entries[0].code, code);
    }
}
