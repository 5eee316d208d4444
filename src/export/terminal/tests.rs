use unicode_width::UnicodeWidthStr;

use super::*;
use crate::course::{ManualPart, Terms};
use crate::export::fixture::{self, assert_has, unstyled};
use crate::results::{Problem, Report};
use crate::sandbox::Level;
use crate::verdict::Verdict;

fn class_text(report: &Report, width: usize) -> String {
    unstyled(|out| class(&Gradebook::of(report), width, out))
}

fn shown(student: &str, problem: &str, test: Option<&str>) -> String {
    unstyled(|out| show(&Gradebook::of(&fixture::class()), None, student, Some(problem), test, 80, out))
}

/// The class with its first problem set thirty times.
fn thirty_problems() -> Report {
    let mut report = fixture::class();
    let problem = report.problems.remove(0);
    let rows = std::mem::take(&mut report.results);
    (report.problems, report.solutions) = (Vec::new(), Vec::new());
    for id in (1..=30).map(|number| format!("task{number:02}")) {
        for mut row in rows.iter().filter(|row| row.grading.problem == problem.id).cloned() {
            row.grading.problem = id.clone();
            report.results.push(row);
        }
        report.problems.push(Problem { id, ..problem.clone() });
    }
    report
}

#[test]
fn a_class_reads_without_colour() {
    assert_eq!(class_text(&fixture::class(), 80), include_str!("class.txt"));
}

#[test]
fn no_line_is_too_wide_and_no_text_steers_the_terminal() {
    for report in [fixture::class(), fixture::hostile(), fixture::large(3, 500), thirty_problems()] {
        let row = &report.results[2];
        let student = &row.student;
        let problem = Some(row.grading.problem.as_str());
        for width in [1, 20, 57, 80, 200] {
            let text = unstyled(|out| {
                class(&Gradebook::of(&report), width, out)?;
                class_overview(&Gradebook::of(&report), width, out)?;
                solutions(&Gradebook::of(&report), width, out)?;
                show(&Gradebook::of(&report), None, student, None, None, width, out)?;
                show(
                    &Gradebook::of(&report),
                    None,
                    student,
                    problem,
                    Some(&row.grading.tests[2].name),
                    width,
                    out,
                )
            });
            for line in text.lines() {
                // A command must stay on one line, or it could not be pasted.
                let fits = line.width() <= width || line.starts_with("  grader show ");
                assert!(fits && !line.contains(char::is_control), "{width}: {line:?}");
            }
        }
    }
}

fn overview_text(report: &Report) -> String {
    unstyled(|out| class_overview(&Gradebook::of(report), 80, out))
}

#[test]
fn the_short_form_has_all_that_a_teacher_must_act_on() {
    let mut report = fixture::class();
    report.sandbox = Level::None;
    for row in report.results.iter_mut().filter(|row| row.student == "s1") {
        (row.grading.verdict, row.grading.score, row.submitted.absent) = (Verdict::Missing, Some(0.0), true);
    }
    assert_eq!(overview_text(&report), include_str!("overview.txt"));
}

#[test]
fn the_short_form_does_not_grow_with_the_class() {
    let lines = |report| overview_text(&report).lines().count();
    assert!(lines(fixture::large(1000, 20)) <= 24);
    assert!(lines(thirty_problems()) <= 40);
    assert_has(
        &overview_text(&thirty_problems()),
        &["and 26 more problems", "and 28 more problems with judge errors"],
    );
}

#[test]
fn the_short_form_gives_no_mean_while_every_total_is_unknown() {
    let text = overview_text(&fixture::of_scores(&[("ada", "Ada Lee", None, None)]));
    assert_has(&text, &["No total is known yet", "mean ? of 100 (1 unknown)", "ada (Ada Lee)"]);
    assert!(!text.contains('%'), "{text}");
}

#[test]
fn parts_that_wait_to_be_marked_by_hand_do_not_hide_the_spread() {
    let mut report = fixture::of_scores(&[("ada", "", None, Some(90.0)), ("bo", "", None, Some(50.0))]);
    let manual = vec![ManualPart { id: "style".into(), max_score: 20.0 }];
    report.assignment = Some(Terms { manual, ..Terms::default() });
    let parts =
        ["out of 120", "these figures are out of 100", "Mean 70", "Total not known yet      2  ada, bo"];
    assert_has(&overview_text(&report), &parts);
}

#[test]
fn five_hundred_tests_wrap_without_losing_a_mark() {
    let report = fixture::large(2, 500);
    let text = class_text(&report, 80);
    assert_has(&text, &["all 500 tests: accepted"]);
    let grid =
        text.lines().filter(|line| line.starts_with("    ") && line.contains("...")).collect::<String>();
    let passed = report.results[1].grading.passed();
    assert_eq!((grid.matches('.').count(), grid.matches('t').count()), (passed, 500 - passed));
}

#[test]
fn thirty_problems_all_reach_the_summary() {
    let text = class_text(&thirty_problems(), 80);
    let summary = text.split_once("Summary").unwrap().1.split_once("Hints").unwrap().0;
    assert_eq!(summary.matches("task").count(), 30);
    assert_eq!(summary.matches("AC 100").count(), 30);
    assert_has(summary, &["total", " 3000\n"]);
}

#[test]
fn a_single_student_gets_the_advice_at_once() {
    let mut report = fixture::class();
    assert!(!class_text(&report, 80).contains("Counterexample"));
    report.results.retain(|row| row.student == "s2");
    report.students.retain(|student| student.id == "s2");
    assert_has(&class_text(&report, 80), &[&format!("Hint: {}", fixture::HINT), "Counterexample", "| JF"]);
}

#[test]
fn verifying_says_what_is_unexpected_and_what_catches_it() {
    let text = unstyled(|out| solutions(&Gradebook::of(&fixture::verification()), 100, out));
    assert_has(
        &text,
        &[
            "as expected: wrong answer",
            "NOT AS EXPECTED: filed under time limit exceeded",
            "wrong_answer/one-fire.cpp is caught by only 1 test: secret/mixed",
            "No solution fails sample/1, secret/edges",
            "2 of 3 solutions as expected",
        ],
    );
}

#[test]
fn a_test_shows_its_input_diff_and_stderr() {
    let diff = "    16 | 7\n  - 17 | 31337\n  + 17 | IMPOSSIBLE\n    18 | 4\n";
    let text = shown("s2", "fire", Some("mixed"));
    assert_has(&text, &["Input (only the start)", "| #.JF.#", diff, "| queue size 0"]);
    assert_has(&shown("s3", "fire", Some("sample/1")), &["  + 1 | 3 ·steps\n          ^\n", "· is a space"]);
}

#[test]
fn a_run_without_excerpts_points_to_the_whole_data() {
    let pointer = "  grader show --part answer s1 fire sample/1\n";
    assert_has(&shown("s1", "fire", Some("1")), &["holds no excerpt", pointer]);
    assert_has(&shown("s4", "fire", Some("1")), &["CE (compile error)", "expected ';'"]);
}

#[test]
fn the_difference_in_a_long_line_stays_in_view() {
    let line = |middle| format!("{0}{middle}{0}\n", "10 ".repeat(100));
    let mut example = fixture::class().results.remove(2).counterexample.unwrap();
    (example.expected, example.output) = (line("abc "), line("xyz "));
    assert_has(&unstyled(|out| counterexample(&example, 60, out)), &["10 abc 10", "10 xyz 10", " ^^^\n"]);
}

#[test]
fn ids_are_in_natural_order() {
    let mut report = fixture::large(12, 4);
    report.put_in_order();
    let text = class_text(&report, 200);
    let ids = text.lines().filter(|line| line.contains(" Pupil ")).filter_map(|line| line.split(' ').next());
    assert_eq!(Vec::from_iter(ids.take(12)), Vec::from_iter((1..=12).map(|at| format!("s{at}"))));
}
