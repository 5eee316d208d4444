//! What a student's page holds, and how a real browser lays it out.

use std::io::Write;

use serde_json::json;

use super::files;
use crate::export::feedback;
use crate::export::fixture::{self, HOSTILE, assert_has};
use crate::export::html::browser::Browser;
use crate::gradebook::Gradebook;
use crate::marking::Lines;
use crate::results::{Annotation, Marked, Report};

/// Puts an item or a comment on the student's first problem.
fn mark(report: &mut Report, student: &str, text: &str, points: f64, places: &[(usize, usize)]) {
    let row = report.results.iter().find(|row| row.student.ends_with(student)).unwrap();
    let part = row.grading.problem.clone();
    let file = &row.grading.files[0].name;
    let lines =
        places.iter().map(|&(first, last)| Lines { problem: part.clone(), file: file.clone(), first, last });
    let lines: Vec<_> = lines.collect();
    let places = lines.iter().map(Lines::to_string).collect();
    let annotation = Annotation { item: None, text: text.into(), points, lines, places };
    match report.marked.iter_mut().find(|marked| marked.student == row.student) {
        Some(marked) => marked.annotations.push(annotation),
        None => {
            let student = row.student.clone();
            report.marked.push(Marked { student, part, annotations: vec![annotation], ..Marked::default() });
        }
    }
}

fn letter(report: &Report, index: usize) -> String {
    files(&Gradebook::of(report)).nth(index).unwrap().1
}

fn open(text: &str) -> Browser {
    Browser::open(|file| file.write_all(text.as_bytes()))
}

#[test]
fn a_page_has_nothing_hidden_and_nothing_of_anyone_else() {
    let mut report = fixture::class();
    for student in report.students.clone() {
        mark(&mut report, &student.id, &format!("Dear {}", student.name), 0.0, &[(1, 1)]);
        report.marked.last_mut().unwrap().conflicts.push("Marker Mossop".into());
    }
    for (index, student) in report.students.iter().enumerate() {
        let text = letter(&report, index);
        assert!(fixture::SECRETS.iter().chain(&["Mossop"]).all(|secret| !text.contains(secret)), "{text}");
        for other in &report.students {
            assert_eq!(text.contains(&other.name), other == student, "{text}");
        }
    }
    report.problems[0].tests.iter_mut().for_each(|test| test.visible = true);
    assert_has(&letter(&report, 1), &fixture::SECRETS);
}

#[test]
fn a_score_from_the_sheet_leaves_only_the_words_of_an_item() {
    let mut report = fixture::class();
    mark(&mut report, "s3", "Too slow", -7.0, &[(3, 3)]);
    mark(&mut report, "s4", "Too slow", -7.0, &[(3, 3)]);
    assert_has(&letter(&report, 2), &["<b>−7</b>", "Too slow"]);
    let overridden = letter(&report, 3);
    assert!(overridden.contains("Too slow") && !overridden.contains("−7"), "{overridden}");
}

#[test]
fn text_feedback_quotes_only_a_few_of_the_marked_lines() {
    let mut report = fixture::class();
    report.sources.insert("digest".into(), (1..=30).map(|number| format!("\tstep({number});\r\n")).collect());
    mark(&mut report, "s1", "Use a loop", -1.0, &[(7, usize::MAX)]);
    mark(&mut report, "s1", "Again", 0.0, &[(1, 1), (2, 2), (3, 3), (4, 4)]);
    mark(&mut report, "s1", "Past the end", 0.0, &[(31, 32)]);
    let text = feedback::files(&Gradebook::of(&report)).next().unwrap().1;
    assert_has(
        &text,
        &["\n  Use a loop\n", "\n     7 |     step(7);\n", "11 |     step(11);\n    (and 19 more lines)\n"],
    );
    assert_has(&text, &["3 |     step(3);", "Comment: Past the end"]);
    assert!(!text.contains("step(4)") && !text.contains("step(12)"), "{text}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_remark_stands_beside_its_lines_and_above_them_on_a_phone() {
    let mut report = fixture::class();
    mark(&mut report, "s3", "Prints a constant", -2.5, &[(3, 4), (5, 5)]);
    mark(&mut report, "s3", "A good start", 0.0, &[]);
    mark(&mut report, "s3", "Past the end", 0.0, &[(6, 6)]);
    let mut page = open(&letter(&report, 2));
    assert_eq!(page.texts("#code > .remark .words"), ["A good start", "Past the end"]);
    assert_eq!(page.texts(".marked"), ["int main() {", "\tputs(\"3\");", "}"]);
    assert_eq!(page.texts(".remark b"), ["−2.5"]);
    assert_eq!([page.text(".marked .kw"), page.text(".marked .str")], ["int", "\"3\""]);
    assert_has(&page.text("main"), &["lines 3–4", "line 5 (counted once)", fixture::HINT, "3 ·steps"]);
    assert_eq!(
        page.eval("getComputedStyle(document.querySelector('.different .output')).backgroundColor"),
        "rgb(251, 211, 211)"
    );

    let placing = "{ const [remark, line] = ['.listing .remark', '.marked'].map(name => document.querySelector(name).getBoundingClientRect());
        return {beside: remark.left >= line.right && remark.top === line.top, above: remark.bottom <= line.top} }";
    assert_eq!(page.eval(placing), json!({"beside": true, "above": false}));
    page.become_phone();
    assert_eq!(page.eval(placing), json!({"beside": false, "above": true}));
    assert_eq!(page.eval("getComputedStyle(document.body).backgroundColor"), "rgb(17, 21, 28)");
    assert!(!page.scrolls_sideways());
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_text_stays_text() {
    let mut report = fixture::hostile();
    report.problems[0].tests.iter_mut().for_each(|test| test.visible = true);
    mark(&mut report, "s2", HOSTILE, -1.0, &[(1, 2)]);
    mark(&mut report, "s2", HOSTILE, 0.0, &[]);
    let text = letter(&report, 1);
    assert!(!text.contains(['\x1b', '\x07', '\u{202E}']) && !text.contains("<script"), "{text}");
    let mut page = open(&text);
    for part in [
        "h1",
        "#code > .remark",
        ".listing .remark",
        ".listing code",
        ".explanation",
        ".hint",
        ".diff",
        "pre",
    ] {
        assert_has(
            &page.text(part),
            &["</script><script>window.broken=1</script><img", "\\x1B[2J\\x07\\u{202E}"],
        );
    }
    assert_eq!(
        page.eval("[window.broken, document.images.length, document.scripts.length]"),
        json!([null, 0, 0])
    );
    page.become_phone();
    assert!(!page.scrolls_sideways());
}
