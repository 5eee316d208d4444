//! What stands out among a report's rows and files.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Identical, Report, Row};
use crate::notice::{Name, Notice};
use crate::text::{list, natural_order};
use crate::units::count;
use crate::verdict::Verdict;

/// A zero for work under the wrong name looks like absence in a gradebook.
pub fn about_ungraded_files(report: &Report) -> Option<Notice> {
    let has_gaps = report.results.iter().any(|row| row.grading.verdict == Verdict::Missing);
    let paths: Vec<_> =
        report.unmatched.iter().filter(|file| !file.superseded).map(|file| &file.path).collect();
    (has_gaps && !paths.is_empty()).then(|| {
        let files = count(paths.len(), "file");
        let some = list(&paths, 3);
        let text = format!(
            "some rows are MISSING, with {files} not graded ({some}); look at those before you give a zero. If \
             one is a program under another name, add that name to the problem's `aliases`"
        );
        Notice::new(Name::UngradedFiles, text)
    })
}

/// The members of a group hand in the same bytes by right, so it takes two different attempts.
pub fn identical(report: &Report) -> Vec<Identical> {
    let mut by_content: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in report.results.iter().filter(|row| !row.grading.files.is_empty()) {
        let content: BTreeSet<_> = row.grading.files.iter().map(|file| &file.source).collect();
        by_content.entry((&row.grading.problem, content)).or_default().push(row);
    }
    let mut groups = Vec::new();
    for ((problem, _), rows) in by_content {
        if rows[1..].iter().any(|row| !rows[0].submitted.authors.contains(&row.student)) {
            let students = rows.iter().map(|row| row.student.clone()).collect();
            groups.push(Identical { problem: problem.clone(), students });
        }
    }
    groups.sort_by(|a, b| natural_order(&a.problem, &b.problem).then_with(|| a.students.cmp(&b.students)));
    groups
}
