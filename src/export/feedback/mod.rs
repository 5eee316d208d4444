//! [`Feedback`]: what a student may read, and the files in `feedback/` that are made of it.
//!
//! This is the one place that keeps hidden tests hidden. It never quotes `Grading::message` where
//! tests were run, since that may come from any of them.

mod own_code;

use std::collections::{HashMap, HashSet};
use std::io;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub use self::own_code::{Listing, OwnCode, Remark};
use super::page::blocks::{self, Block};
use super::page::{PLAIN, Page};
use crate::gradebook::upload::Total;
use crate::gradebook::{Gradebook, ManualMark, Mark, Standing};
use crate::results::{Grading, Problem, Run, Test, score_of};
use crate::text::printable;
use crate::units::count;
use crate::verdict::Verdict;

const NOT_YOUR_FAULT: &str =
    "The grader could not judge this. It is not your fault; your teacher will look into it.";
/// Past so many failures, an input without the output that went with it is not worth showing.
const FAILURES_EXPLAINED: usize = 10;
/// In bytes, well below any file system's limit.
const LONGEST_STEM: usize = 120;

/// A file name and a text for each student.
pub fn files<'a>(book: &'a Gradebook<'a>) -> impl Iterator<Item = (String, String)> {
    let feedback = Feedback::new(book);
    each_student(book, "txt").map(move |(name, standing)| (name, feedback.whole_letter(standing)))
}

/// Each student, with the name of their file.
pub(super) fn each_student<'a>(
    book: &'a Gradebook<'a>,
    extension: &str,
) -> impl Iterator<Item = (String, &'a Standing<'a>)> {
    let mut taken = HashSet::new();
    book.standings.iter().map(move |standing| (file_name(standing.id, extension, &mut taken), standing))
}

/// The names that [`files`] gives these students, without the texts.
pub fn names<'a>(students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    students.map(|id| file_name(id, "txt", &mut taken)).collect()
}

pub(super) struct Feedback<'a> {
    book: &'a Gradebook<'a>,
    /// By problem and name. A test that is not known to be visible is hidden.
    tests: HashMap<(&'a str, &'a str), &'a Test>,
}

impl<'a> Feedback<'a> {
    pub fn new(book: &'a Gradebook<'a>) -> Self {
        let tests = book.report.problems.iter().flat_map(|problem| {
            problem.tests.iter().map(|test| ((problem.id.as_str(), test.name.as_str()), test))
        });
        Self { book, tests: tests.collect() }
    }

    /// The verdict, the first failure and the advice.
    pub fn summary(&self, mark: Mark) -> Vec<Block> {
        let grading = &mark.row.grading;
        let mut summary = vec![Block::Prose(mark.outcome())];
        summary.extend(blocks::prose_if_any(self.headline(grading)));
        summary.push(Block::Explanation(mark.explanation()));
        summary.extend(blocks::circumstances(mark.caveat().as_slice(), grading));
        summary.extend(blocks::advice(grading, mark.row.counterexample.as_ref()));
        summary
    }

    /// The summary as text, with the lines that were marked.
    pub fn problem(&self, page: &mut Page, standing: &Standing, mark: Mark) -> io::Result<()> {
        page.blocks(&self.summary(mark))?;
        own_code::quote(page, self.book.report, standing, mark.annotations())
    }

    pub fn manual_part(&self, page: &mut Page, standing: &Standing, mark: &ManualMark) -> io::Result<()> {
        page.explanation(&mark.explanation())?;
        own_code::quote(page, self.book.report, standing, mark.annotations())
    }

    /// The student's files, and what the markers said of them.
    pub fn own_code(&self, standing: &Standing<'a>) -> OwnCode<'a> {
        OwnCode::of(self.book.report, standing)
    }

    /// What may be said of a run besides its verdict, time and memory.
    pub fn comment(&self, grading: &Grading, run: &Run) -> String {
        let is_idle = |problem: &Problem| run.is_idle(problem.time_limit_for(grading.language.as_deref()));
        match self.shown_test(grading, run) {
            _ if run.verdict == Verdict::Je => "not your fault".to_owned(),
            Some(_) => run.public_message.as_ref().unwrap_or(&run.message).clone(),
            None if run.verdict.is_failure() && self.had_other_tests(grading) => {
                "the tests have changed since".to_owned()
            }
            // A time-out with almost no CPU time would look like a mistake of the grader's.
            None if self.book.report.problem(&grading.problem).is_some_and(is_idle) => {
                "hidden test; idle (sleeping or waiting)".to_owned()
            }
            None if run.verdict.is_failure() => "hidden test".to_owned(),
            None => String::new(),
        }
    }

    /// The name of a parametrized case holds its arguments, and often its answer.
    pub fn name(&self, grading: &Grading, run: &Run) -> String {
        // A kept row may name a test that is gone, and nothing says any more whether that name was secret.
        let Some(test) = self.test_of(grading, run) else { return "an earlier test".to_owned() };
        if test.visible {
            return run.name.clone();
        }
        match (&test.public_name, run.name.split_once('[')) {
            (Some(name), _) => name.clone(),
            (None, Some((case, _))) => format!("{case}[…]"),
            (None, None) => run.name.clone(),
        }
    }

    /// The data of a failed run, if it may be shown.
    pub fn excerpts(&self, grading: &Grading, run: &Run) -> Vec<Block> {
        match self.shown_test(grading, run) {
            Some(test) if run.verdict.is_failure() => blocks::excerpts(Some(test), run.detail.as_deref()),
            _ => Vec::new(),
        }
    }

    fn test_of(&self, grading: &Grading, run: &Run) -> Option<&Test> {
        self.tests.get(&(grading.problem.as_str(), run.name.as_str())).copied()
    }

    fn shown_test(&self, grading: &Grading, run: &Run) -> Option<&Test> {
        // A judge error quotes the checker or the reference, so even a visible test's stays private.
        if run.verdict == Verdict::Je || self.had_other_tests(grading) {
            return None;
        }
        self.test_of(grading, run).filter(|test| test.visible)
    }

    /// In such a row, the name of a visible test may have been that of a hidden one.
    fn had_other_tests(&self, grading: &Grading) -> bool {
        let problem = self.book.report.problem(&grading.problem);
        problem.is_none_or(|problem| problem.fingerprint != grading.fingerprint)
    }

    pub fn headline(&self, grading: &Grading) -> String {
        if grading.verdict == Verdict::Je {
            return NOT_YOUR_FAULT.to_owned();
        }
        if grading.tests.is_empty() {
            return grading.message.clone();
        }
        let passed = format!("Passed {} of {}.", grading.passed(), count(grading.tests.len(), "test"));
        let Some(run) = grading.first_failure() else { return passed };
        let comment = self.comment(grading, run);
        let comment = if comment.is_empty() { comment } else { format!(" ({comment})") };
        format!("{passed} First failure: {}, {}{comment}", self.name(grading, run), run.verdict.in_words())
    }

    fn whole_letter(&self, standing: &Standing) -> String {
        let marks = Vec::from_iter(standing.problem_marks());
        Page::text(|page| self.letter(page, standing, &standing.total_in_words(), &marks, &standing.manual))
    }

    /// A letter about the marks that are uploaded, which may be one problem's alone.
    pub fn letter_about(&self, total: &Total, most: f64) -> String {
        let points =
            if total.is_excused { total.standing.total_in_words() } else { score_of(total.points, most) };
        Page::text(|page| self.letter(page, total.standing, &points, &total.marks, &total.manual))
    }

    /// For every member to read, so it has what the tests gave and nobody's own mark, extension or note.
    pub fn group_letter(&self, group: &str, marks: &[Mark]) -> String {
        Page::text(|page| {
            page.prose(0, PLAIN, &format!("Feedback for {group}"))?;
            page.prose(0, PLAIN, "These are the tests' results. Your own mark is in the gradebook.")?;
            page.prose_if_any(0, self.book.report.sandbox_warning().unwrap_or_default())?;
            for Mark { row, .. } in marks {
                let grading = &row.grading;
                page.heading(&format!("== {} ==", self.title(grading)))?;
                page.prose(2, PLAIN, &grading.outcome(row.score_today(), grading.max_score))?;
                page.prose_if_any(2, &self.headline(grading))?;
                page.circumstances(&[], grading)?;
                page.advice(grading, row.counterexample.as_ref())?;
                page.blocks(&self.runs(grading))?;
            }
            Ok(())
        })
    }

    fn letter(
        &self,
        page: &mut Page,
        standing: &Standing,
        total: &str,
        marks: &[Mark],
        manual: &[ManualMark],
    ) -> io::Result<()> {
        page.prose(0, PLAIN, &format!("Feedback for {}", standing.label()))?;
        page.prose(0, PLAIN, &format!("Total: {total}"))?;
        page.prose_if_any(0, self.book.report.sandbox_warning().unwrap_or_default())?;
        for mark in marks {
            page.heading(&format!("== {} ==", self.title(&mark.row.grading)))?;
            self.problem(page, standing, *mark)?;
            page.blocks(&self.runs(&mark.row.grading))?;
        }
        for mark in manual {
            page.heading(&format!("== {} ==", mark.title()))?;
            self.manual_part(page, standing, mark)?;
        }
        Ok(())
    }

    pub fn title(&self, grading: &Grading) -> String {
        let problem = self.book.report.problem(&grading.problem);
        problem
            .map_or(grading.problem.clone(), |problem| format!("{} ({})", problem.title(), problem.summary()))
    }

    /// A line for each run, and then the failures that may be shown.
    pub fn runs(&self, grading: &Grading) -> Vec<Block> {
        if grading.tests.is_empty() {
            return Vec::new();
        }
        let lines =
            blocks::runs(&grading.tests, |run| self.name(grading, run), |run| self.comment(grading, run));
        let mut shown = vec![Block::Heading("Tests".into()), lines];
        let has_data = |run: &&Run| {
            self.shown_test(grading, run).is_some_and(|test| test.input.is_some() || run.detail.is_some())
        };
        // An error on import fails every case of a suite in the same way.
        let is_repeat = |one: &&Run, next: &&Run| {
            one.detail == next.detail && self.shown_test(grading, next).is_some_and(|test| test.is_case)
        };
        let failures = grading.failures().filter(has_data).dedup_by(is_repeat).enumerate();
        for (_, run) in failures.filter(|(index, run)| *index < FAILURES_EXPLAINED || run.detail.is_some()) {
            shown.push(Block::Failure(run.name.clone(), run.verdict));
            shown.extend(self.excerpts(grading, run));
        }
        shown
    }
}

/// The id and the extension, where that is safe on any system. Otherwise a digest of the id is added, so that the
/// name cannot be taken for another student's.
fn file_name(id: &str, extension: &str, taken: &mut HashSet<String>) -> String {
    let mut stem = printable(id).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    if stem.is_empty() || stem.starts_with(['.', '-', ' ']) || is_windows_device(&stem) {
        stem.insert(0, '_');
    }
    stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
    let mut claim = |stem: &str| taken.insert(stem.to_uppercase().to_lowercase().nfd().collect());
    if stem == id && claim(&stem) {
        return format!("{stem}.{extension}");
    }
    let mut digest = blake3::hash(id.as_bytes());
    loop {
        let unique = format!("{stem}~{}", &digest.to_hex()[..8]);
        if claim(&unique) {
            return format!("{unique}.{extension}");
        }
        digest = blake3::hash(digest.as_bytes());
    }
}

fn is_windows_device(stem: &str) -> bool {
    let base = stem.split('.').next().unwrap_or(stem).trim_end().to_ascii_lowercase();
    let is_port =
        matches!(base.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    is_port || matches!(base.as_str(), "con" | "prn" | "aux" | "nul")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{self, assert_has};
    use crate::results::Report;

    fn letter(report: &Report, id: &str) -> String {
        files(&Gradebook::of(report)).find(|(name, _)| *name == format!("{id}.txt")).unwrap().1
    }

    #[test]
    fn hidden_tests_show_only_verdict_time_and_memory() {
        let mut report = fixture::class();
        for (name, text) in files(&Gradebook::of(&report)) {
            assert!(fixture::SECRETS.iter().all(|secret| !text.contains(secret)), "{name}: {text}");
        }
        assert_has(&letter(&report, "s2"), &["secret/mixed   WA     4.5 ms    3.5 MiB  hidden test"]);
        report.problems[0].tests.iter_mut().for_each(|test| test.visible = true);
        assert_has(&letter(&report, "s2"), &fixture::SECRETS);
        report.problems[0].tests.clear();
        assert!(fixture::SECRETS.iter().all(|secret| !letter(&report, "s2").contains(secret)));
    }

    #[test]
    fn a_hidden_time_out_with_little_cpu_time_is_explained() {
        let mut report = fixture::class();
        assert!(!letter(&report, "s2").contains("idle"));
        report.results[2].grading.tests[3].cpu_ms = 1.0;
        assert_has(&letter(&report, "s2"), &["hidden test; idle"]);
    }

    #[test]
    fn a_letter_has_what_helps_its_student() {
        let report = fixture::class();
        assert_has(&letter(&report, "s2"), &["Total: 150 of 200", fixture::HINT, "Counterexample", "late"]);
        assert_has(&letter(&report, "s3"), &["First failure: sample/1", "+ 1 | 3 ·steps"]);
        assert_has(&letter(&report, "s4"), &["expected ';'", "marked by reading", "only essay.pdf"]);
    }

    #[test]
    fn a_letter_names_no_other_student() {
        let report = fixture::class();
        for (student, (_, text)) in report.students.iter().zip(files(&Gradebook::of(&report))) {
            for other in &report.students {
                let is_named = text.contains(&other.id) || text.contains(&other.name);
                assert_eq!(is_named, other == student, "{text}");
            }
        }
    }

    #[test]
    fn a_judge_error_is_neither_a_zero_nor_explained() {
        let text = letter(&fixture::class(), "s5");
        assert_has(&text, &["Total: no score yet", "JE (judge error), no score yet", "not your fault"]);
        assert!(!text.contains("checker"), "{text}");
    }

    #[test]
    fn file_names_are_safe_and_distinct_on_any_disk() {
        let long = "蟲".repeat(200);
        let ids =
            ["a/b", "a_b", "Ann", "ann", "é", "e\u{301}", "../up", "", "NUL", "-rf", "\n", &long, &long[3..]];
        let taken = &mut HashSet::new();
        let names = ids.map(|id| file_name(id, "txt", taken));
        assert_eq!([&names[1], &names[2], &names[4]], ["a_b.txt", "Ann.txt", "é.txt"]);
        let folded: HashSet<String> = names.iter().map(|name| name.to_lowercase().nfc().collect()).collect();
        assert_eq!(folded.len(), ids.len());
        assert!(!folded.contains("nul.txt"));
        for name in names {
            let is_plain = !name.contains(['/', '\\', '\n']) && !name.starts_with(['.', '-']);
            assert!(name.len() < 140 && is_plain, "{name}");
        }
    }
}
