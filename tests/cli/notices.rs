//! Notices are values with names, which the manual lists.

use std::collections::BTreeSet;
use std::fs;

use regex_lite::Regex;
use serde_json::json;

use crate::support::{ADDS, Course, assert_has, items, message, needs, repository, row};

/// What the pattern's group matches, anywhere in the text.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn variant_of(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

#[test]
fn the_manual_lists_exactly_the_names_that_the_code_has() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let declared = found(r"(?m)^    ([A-Z]\w+),$", &read("src/notice/name.rs"));
    let page = read("docs/notices.md");
    let (_, tables) = page.split_once("\n## ").unwrap();
    let listed = found(r"(?m)^\| `([a-z0-9-]+)` \|", tables).iter().map(|name| variant_of(name)).collect();
    assert!(declared.len() > 20);
    assert_eq!(Vec::from_iter(declared.symmetric_difference(&listed)), [""; 0]);
}

/// Ada and Bo get a bonus that takes them above the maximum.
fn course_with_bonuses() -> Course {
    let course = Course::with_sum();
    course.write("submissions/ada/sum.sh", ADDS).write("submissions/bo/sum.sh", ADDS);
    course.write("marks.csv", "student,problem,score\nada,sum,105\nbo,sum,110\n");
    course
}

#[test]
fn a_report_has_a_value_for_each_student_and_one_sentence_for_all() {
    let ran = course_with_bonuses().run("grade --json --overrides marks.csv").exits(0);
    let report = ran.json();
    let text = "your marks sheet gives a score for sum above its maximum of 100";
    let sentence = format!("{text}. 2 students: ada: 105; bo: 110");
    assert_eq!(report["warnings"], json!([sentence]));
    let bos = json!({
        "name": "score-above-maximum", "text": text, "problem": "sum", "student": "bo", "detail": "110",
        "place": {"file": "marks.csv", "line": 3}, "is_derived": true,
    });
    assert_eq!(items(&report, "notices").len(), 2);
    assert_eq!(report["notices"][1], bos);
    ran.says(&[&format!("warning: {sentence} [score-above-maximum]")]);
}

#[test]
fn merged_shards_have_the_notices_of_a_single_run() {
    let course = course_with_bonuses();
    let whole = course.grade("--overrides marks.csv --out whole");
    course.grade("--overrides marks.csv --shard 1/2 --out one");
    course.grade("--overrides marks.csv --shard 2/2 --out two");
    course.run("merge one two --out merged").exits(0);
    let merged = course.report("merged");
    assert_eq!(items(&merged, "notices").len(), 2);
    assert_eq!(merged["notices"], whole["notices"]);
    assert_eq!(merged["warnings"], whole["warnings"]);
}

#[test]
fn a_notice_about_some_programs_knows_their_students() {
    needs(&["python3"]);
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum.py", "import abacus_kit\n")
        .write("submissions/bo/sum.py", "import abacus_kit\n");
    let report = course.grade("");
    let about =
        items(&report, "notices").iter().map(|own| json!([own["name"], own["problem"], own["student"]]));
    let expected = ["ada", "bo"].map(|student| json!(["missing-module", "sum", student]));
    assert_eq!(Vec::from_iter(about), expected);
    assert_eq!(items(&report, "warnings").len(), 1);
}

#[test]
fn a_hint_is_grouped_whatever_its_place_and_only_a_tools_words_get_the_sources_name() {
    needs(&["python3"]);
    let course = Course::with_manifest("[[test]]\nname = 'a'\nstdout = 'main.py'");
    let waits = "print('main.py')\ninput()\n";
    course.write("submissions/ada/first.py", waits);
    course.write("submissions/bo/second.py", format!("\n\n{waits}"));
    course.write("submissions/cleo/third.py", "raise OSError('in ' + __file__)\n");
    course.write("submissions/dov/fourth.py", "print('not main.py')\n");
    course.run("grade").exits(0).says(&["remove it.\" to 2 students: ada, bo"]);
    let report = course.report("report");
    assert_has(&row(&report, "bo", "sum")["hints"].to_string(), &["remove it. See line 4 of second.py."]);
    assert_has(message(&report, "cleo"), &["exit status 1: OSError: in third.py"]);
    assert_has(message(&report, "dov"), &["expected main.py, got not main.py"]);
}
