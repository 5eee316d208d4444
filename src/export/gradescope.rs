//! [`Results`]: Gradescope's `results.json` for one student, who will read it.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::feedback::Feedback;
use super::page::{PLAIN, Page};
use crate::gradebook::{Gradebook, ManualMark, Mark, Standing};
use crate::results::score_of;
use crate::text::printable;
use crate::units::{Size, rounded};
use crate::verdict::Verdict;

const NOT_GRADED: &str = "NOT GRADED: the score shown here is not your mark. The autograder could not judge all of \
    this work. Please tell your teacher, who can see why, and can have it graded again.";

#[derive(Serialize)]
struct Results {
    score: f64,
    output: String,
    /// Gradescope renders HTML unless it is told that this is text.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Item>,
}

/// A problem, which carries the points, or one run.
#[derive(Serialize)]
struct Item {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    output: String,
}

impl Results {
    fn new(score: f64, output: String) -> Self {
        Self {
            score,
            output,
            output_format: "text",
            test_output_format: "text",
            test_name_format: "text",
            // The grader's own tables quote hidden tests.
            stdout_visibility: "hidden",
            tests: Vec::new(),
        }
    }
}

impl Item {
    fn new(name: &str, verdict: Verdict, output: String) -> Self {
        let status = if verdict == Verdict::Ac { "passed" } else { "failed" };
        Self { name: printable(name).into_owned(), status, score: None, max_score: None, output }
    }
}

pub fn write(book: &Gradebook, student: &str, out: &mut dyn Write) -> Result<()> {
    let standing = book.find_student(student)?;
    let Some(score) = standing.total() else {
        ensure!(!standing.is_excused(), "`{}` is excused, and so has no score", printable(standing.id));
        let unknowns = standing.unknowns();
        let problems = unknowns.iter().map(|(id, _)| printable(id)).join(", ");
        let why = unknowns.iter().map(|(_, own)| &own.words).unique().join(". Also, ");
        bail!("`{}` has no score on {problems}: {why}", printable(standing.id));
    };
    let feedback = &Feedback::new(book);
    let total = format!("Total: {}", score_of(Some(score), book.report.max_total()));
    let output = book.report.sandbox_warning().map_or(total.clone(), |warning| format!("{total}\n{warning}"));
    let mut results = Results::new(score, output);
    results.tests.extend(standing.problem_marks().flat_map(|mark| items(feedback, standing, mark)));
    results.tests.extend(standing.manual.iter().map(|mark| manual_item(feedback, standing, mark)));
    Ok(writeln!(out, "{}", serde_json::to_string_pretty(&results)?)?)
}

/// For a hand-in whose mark is not known. Gradescope insists on a score, so the words must say that it is none.
pub fn not_graded(known: Option<(&Gradebook, &str)>) -> Result<Vec<u8>> {
    let mut results = Results::new(0.0, NOT_GRADED.into());
    results.tests.push(Item::new("NOT GRADED", Verdict::Je, NOT_GRADED.into()));
    if let Some((book, student)) = known {
        let feedback = &Feedback::new(book);
        let standing = book.find_student(student)?;
        results.score = rounded(standing.scores().flatten().sum());
        results.tests.extend(standing.problem_marks().flat_map(|mark| items(feedback, standing, mark)));
    }
    Ok(serde_json::to_vec_pretty(&results)?)
}

fn manual_item(feedback: &Feedback, standing: &Standing, mark: &ManualMark) -> Item {
    let verdict = if mark.score == Some(mark.part.max_score) { Verdict::Ac } else { Verdict::Pc };
    let item =
        Item::new(&mark.part.id, verdict, Page::text(|page| feedback.manual_part(page, standing, mark)));
    Item { score: mark.score, max_score: Some(mark.part.max_score), ..item }
}

fn items(feedback: &Feedback, standing: &Standing, mark: Mark) -> impl Iterator<Item = Item> {
    let grading = &mark.row.grading;
    let summary = Page::text(|page| feedback.problem(page, standing, mark));
    let score = mark.score.map(rounded);
    let max_score = Some(rounded(mark.max_score));
    let problem = Item { score, max_score, ..Item::new(&grading.problem, grading.verdict, summary) };
    let runs = grading.tests.iter().map(move |run| {
        let mut facts = vec![run.verdict.in_words().to_owned()];
        if run.was_run() {
            facts.extend([run.cpu_time(), Size::kib(run.memory_kib).to_string()]);
        }
        facts.extend(Some(feedback.comment(grading, run)).filter(|comment| !comment.is_empty()));
        let output = Page::text(|page| {
            page.prose(0, PLAIN, &facts.join(", "))?;
            page.blocks(&feedback.excerpts(grading, run))
        });
        Item::new(&format!("{}: {}", grading.problem, feedback.name(grading, run)), run.verdict, output)
    });
    [problem].into_iter().chain(runs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{self, assert_has, written};

    #[test]
    fn gives_the_score_and_keeps_hidden_tests_hidden() {
        let text = written(|out| write(&Gradebook::of(&fixture::class()), "s2", out));
        assert!(fixture::SECRETS.iter().all(|secret| !text.contains(secret)), "{text}");
        let results: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(results["score"], 150.0);
        assert_eq!(results["output_format"], "text");
        assert_eq!(results["tests"][0]["score"], 50.0);
        assert_eq!(results["tests"][3]["name"], "fire: secret/mixed");
        assert_eq!(results["tests"][3]["output"], "wrong answer, 4.5 ms, 3.5 MiB, hidden test\n");
        let mut graded_again = fixture::class();
        graded_again.results.iter_mut().for_each(|row| row.stale = false);
        let text = written(|out| write(&Gradebook::of(&graded_again), "s3", out));
        assert_has(&text, &["#JF#", "3 ·steps"]);
    }

    #[test]
    fn an_overridden_score_is_out_of_todays_points() {
        let mut report = fixture::class();
        report.problems[0].max_score = 40.0;
        report.results[6].stale = true;
        let text = written(|out| write(&Gradebook::of(&report), "s4", out));
        let results: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(results["tests"][0]["score"], 40.0);
        assert_eq!(results["tests"][0]["max_score"], 40.0);
    }

    #[test]
    fn refuses_an_unknown_score_before_writing_anything() {
        let mut out = Vec::new();
        let error = write(&Gradebook::of(&fixture::class()), "s5", &mut out).unwrap_err();
        assert_has(&error.to_string(), &["`s5` has no score on fire"]);
        assert!(out.is_empty());
    }
}
