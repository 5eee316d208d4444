//! [`Warning`]: the notices that say the same, in one sentence.
//!
//! The students come last, and all of them are named. A report thus keeps every name, and a terminal can cut a
//! long warning short without losing its cause, its advice or the number.

use itertools::Itertools;
use serde::Serialize;

use super::{Name, Notice};
use crate::text::{id_and_name, printable};

#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    pub name: Name,
    pub sentence: String,
    pub problem: Option<String>,
    /// Their ids.
    pub students: Vec<String>,
}

pub(super) fn draw(notices: &[Notice]) -> Vec<Warning> {
    let key = |notice: &Notice| (notice.name, opening(notice));
    let groups = notices.iter().unique().into_group_map_by(|notice| key(notice));
    let warning = |key: (Name, String)| {
        let group = &groups[&key];
        let (name, opening) = key;
        Warning {
            name,
            sentence: opening + &ending(name, group),
            problem: group[0].problem.clone(),
            students: group.iter().filter_map(|notice| notice.student.clone()).unique().collect(),
        }
    };
    notices.iter().map(key).unique().map(warning).collect()
}

/// The part of the sentence that is the same for every student.
pub(super) fn opening(notice: &Notice) -> String {
    match &notice.problem {
        Some(problem) if !notice.name.mentions_problem() => format!("{problem}: {}", notice.text),
        _ => notice.text.clone(),
    }
}

fn ending(name: Name, notices: &[&Notice]) -> String {
    let named = notices.iter().filter_map(|notice| {
        Some((id_and_name(notice.student.as_ref()?, &notice.student_name), &notice.detail))
    });
    let named: Vec<_> = named.unique().collect();
    if named.is_empty() || name.speaks_of_some_programs() {
        let example = notices.iter().find(|notice| !notice.detail.is_empty());
        return example.map(|notice| format!(". {}", notice.detail)).unwrap_or_default();
    }
    let students = named.iter().map(|(student, _)| student).unique().count();
    let names = if named.iter().all(|(_, detail)| detail.is_empty()) {
        named.iter().map(|(student, _)| student).join(", ")
    } else {
        named.iter().map(|(student, detail)| format!("{student}: {detail}")).join("; ")
    };
    let plural = if students == 1 { "" } else { "s" };
    format!(". {students} student{plural}: {}", printable(&names))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notice::Notices;

    #[test]
    fn a_warning_is_given_once_and_counts_each_student_once() {
        let mut notices = Notices::default();
        for (student, file) in [("ada", "a.c"), ("bo", "b\n.c"), ("ada", "c.c")] {
            notices.push(Notice::new(Name::MarkLocked, "locked").about(student, "").with_detail(file));
            notices.push(Notice::new(Name::PastCutoff, "late").about(student, "Ann").in_file(file));
        }
        let expected =
            ["locked. 2 students: ada: a.c; bo: b\\n.c; ada: c.c", "late. 2 students: ada (Ann), bo (Ann)"];
        assert_eq!(notices.sentences(), expected);
    }

    #[test]
    fn each_problem_has_its_own_warning_and_its_first_example() {
        let notice = |(problem, example)| {
            Notice::new(Name::CacheDamaged, "odd").in_problem(problem).with_detail(example)
        };
        let notices = Notices::from_iter([("sum", "One"), ("fire", ""), ("sum", "Two")].map(notice));
        assert_eq!(notices.sentences(), ["sum: odd. One", "fire: odd"]);
    }
}
