//! `--shard` and `grader merge`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{ADDS, Course, SUBTRACTS, items, marks, row, without_timings};

/// Five students on two problems: right, wrong, crashing, identical and missing work.
pub fn class() -> Course {
    let course = Course::with_sum();
    course.write("problems/less/problem.toml", "time_limit = 5\nreference = \"less.sh\"\n");
    course.write("problems/less/less.sh", SUBTRACTS).add_test("less", "1", "9 4\n", "5\n");
    for (path, source) in [
        ("ada/sum", ADDS),
        ("ada/less", SUBTRACTS),
        ("bo/sum", SUBTRACTS),
        ("bo/less", ADDS),
        ("cy/sum", ADDS),
        ("di/sum", "#!/bin/sh\necho oops >&2; exit 3\n"),
        ("di/less", "#!/bin/sh\necho 'Answer: 5'\n"),
        ("ed/notes.pdf", "%PDF"),
    ] {
        course.write(&format!("submissions/{path}"), source);
    }
    course
}

/// Returns the shards' folders, as arguments.
fn grade_shards(course: &Course, count: usize, arguments: &str) -> String {
    let grade = |index| {
        course.grade(&format!("--shard {index}/{count} --out shards/{index} {arguments}"));
        format!("shards/{index} ")
    };
    (1..=count).rev().map(grade).collect()
}

fn alter(course: &Course, folder: &str, change: impl FnOnce(&mut Value)) {
    let mut report = course.report(folder);
    change(&mut report);
    course.write(&format!("{folder}/report.json"), report.to_string());
}

#[test]
fn shards_are_balanced_disjoint_and_always_the_same() {
    let course = class();
    let shard = |index| course.grade(&format!("--no-cache --shard {index}/3 --out shard"));
    let shards = [1, 2, 3].map(shard);
    assert_eq!(shards.each_ref().map(|shard| marks(shard).len()), [4, 3, 3]);
    let rows_run =
        |shard: &Value| items(shard, "results").iter().filter(|row| row["verdict"] != "MISSING").count();
    assert_eq!(shards.each_ref().map(rows_run), [3, 2, 2]);
    assert_eq!(
        BTreeSet::from_iter(shards.iter().flat_map(marks)),
        BTreeSet::from_iter(marks(&course.grade("")))
    );
    assert_eq!(marks(&shard(2)), marks(&shards[1]));
}

#[test]
fn merged_files_equal_those_of_one_run() {
    let course = class();
    course.write("marks.csv", "bo,sum,80,Appeal\n");
    let shards = grade_shards(&course, 3, "--overrides marks.csv");
    course.run(&format!("merge {shards} --out merged")).exits(0);
    // The one run takes its timings from the shards' cache, so that whole files can be compared.
    course.grade("--overrides marks.csv");
    let [merged, whole] = ["merged", "report"].map(|folder| {
        let graded_at = course.report(folder)["graded_at"].as_str().unwrap().to_owned();
        let feedback = fs::read_dir(course.path(folder).join("feedback")).unwrap();
        let feedback = feedback.map(|file| format!("feedback/{}", file.unwrap().file_name().display()));
        let names: BTreeSet<_> = feedback
            .chain(["report.json", "report.html", "grades.csv", "tests.csv"].map(String::from))
            .collect();
        // The commands on the page name the folder that it is in.
        let own_path = course.path(folder).display().to_string();
        let read = |name: String| {
            (course.read(&format!("{folder}/{name}")).replace(&graded_at, "").replace(&own_path, ""), name)
        };
        names.into_iter().map(read).collect::<Vec<_>>()
    });
    assert_eq!(merged.len(), 9);
    merged.iter().zip(&whole).for_each(|(merged, whole)| assert_eq!(merged, whole));
}

#[test]
fn there_may_be_more_shards_than_rows() {
    let course = class();
    let shards = grade_shards(&course, 4, "--student bo --no-cache");
    assert!(marks(&course.report("shards/4")).is_empty());
    let merged = course.run(&format!("merge {shards} --json --require-accepted")).exits(1).json();
    assert_eq!(without_timings(merged), without_timings(course.grade("--student bo")));
}

#[test]
fn merge_says_which_shard_is_missing_doubled_or_foreign() {
    let course = class();
    grade_shards(&course, 3, "");
    course.grade("--shard 2/2 --out half");
    course.grade("--shard 2/3 --out twin");
    course.grade("--out whole");
    course.write("cut/report.json", &course.read("shards/3/report.json")[..200]);
    for (folders, words) in [
        ("shards/1 shards/3", "missing shard 2/3"),
        ("shards/1 shards/2 shards/3 twin", "shard 2/3 is given twice: in shards/2 and in twin"),
        ("shards/1 half", "shards/1 is one of 3 shards, but half is one of 2"),
        ("shards/1 whole", "whole is not a shard"),
        ("shards/1 shards/2 cut", "cannot read cut/report.json"),
        ("shards/1 shards/2 shards/9", "no report at shards/9"),
    ] {
        course.run(&format!("merge {folders} --out merged")).exits(2).says(&[words]);
    }
    assert!(!course.path("merged").exists());
}

#[test]
fn merge_says_in_which_input_shards_differ() {
    let course = class();
    course.write("marks.csv", "bo,sum,80,Appeal\n");
    let refuses = |arguments: &str, kind: &str| {
        course.grade(&format!("--shard 2/2 --out two {arguments}"));
        course.run("merge one two").exits(2).says(&["one and two are of different inputs", kind]);
    };
    course.grade("--shard 1/2 --out one");
    for (arguments, kind) in [
        ("--time-limit 4s", "problem sum"),
        ("--fail-fast", "flags"),
        ("--student ada", "submissions"),
        ("--overrides marks.csv", "overrides"),
    ] {
        refuses(arguments, kind);
    }
    for (path, content, kind) in [
        ("submissions/cy/sum", SUBTRACTS, "differ in submissions"),
        ("problems/sum/tests/secret/big.ans", "1\n", "differ in problem sum"),
    ] {
        course.grade("--shard 1/2 --out one");
        course.write(path, content);
        refuses("", kind);
    }
}

#[test]
fn shards_of_copies_in_different_places_belong_together() {
    let (here, there) = (class(), class());
    here.grade("--shard 1/2 --out one");
    there.grade(&format!("--shard 2/2 --out '{}'", here.path("two").display()));
    assert_eq!(marks(&here.run("merge one two --json").exits(0).json()), marks(&here.grade("")));
}

#[test]
fn merge_warns_of_different_machines_and_toolchains() {
    let course = class();
    let shards = grade_shards(&course, 2, "");
    let merge = || course.run(&format!("merge {shards}")).exits(0);
    assert!(!merge().stderr.contains("affect marks"));
    for (folder, name, time, version) in
        [("shards/1", "hare", 10, "gcc 12"), ("shards/2", "snail", 20, "gcc 14")]
    {
        alter(&course, folder, |report| {
            report["machines"] =
                json!([{"name": name, "cpu": name, "cores": 1, "kernel": "", "calibration_ms": time}]);
            report["toolchains"] =
                json!([{"language": "c", "path": "", "version": version, "compile": [], "run": []}]);
        });
    }
    merge().says(&[
        "different processors",
        "different c toolchains",
        "gcc 14",
        "snail is 2.00 times as slow as hare",
    ]);
}

#[test]
fn a_shard_never_passes_for_a_gradebook() {
    let course = class();
    let shard = course.grade("--shard 1/2 --out one");
    assert_eq!(items(&shard, "results")[0]["machine"], shard["machines"][0]["name"]);
    assert_eq!(fs::read_dir(course.path("one")).unwrap().count(), 1);
    course.run("export csv --report one").exits(2).says(&["only a shard"]);
    course.grade("");
    course.run("grade --shard 1/2").exits(2).says(&["holds a class's marks"]);
    fs::remove_file(course.path("report/report.json")).unwrap();
    course.run("grade --shard 1/2").exits(2).says(&["holds a grades.csv"]);
    course.run("grade --shard 3/2").exits(2).says(&["I from 1 to N"]);
}

#[test]
fn merge_checks_the_rows_that_it_keeps() {
    let course = class();
    course.grade("");
    let shards = grade_shards(&course, 2, "--problem less");
    course.add_test("sum", "secret/new", "1 1\n", "2\n");
    let merged = course.run(&format!("merge {shards} --out report --json")).exits(0).json();
    assert_eq!(marks(&merged)[..2], ["ada/less=AC:100", "ada/sum=AC:null"]);
}

#[test]
fn merging_a_selection_keeps_the_other_rows_and_their_overrides() {
    let course = class();
    course.write("marks.csv", "bo,sum,80,Appeal\ndi,sum,10,Effort\n");
    course.grade("--overrides marks.csv");
    let shards = grade_shards(&course, 2, "--student bo --overrides marks.csv");
    let merged = course.run(&format!("merge {shards} --out report --json")).exits(0).json();
    assert_eq!(marks(&merged).len(), 10);
    assert_eq!(["bo", "di"].map(|student| row(&merged, student, "sum")["score"].clone()), [80, 10]);
}
