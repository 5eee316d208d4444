//! No run loses a mark that the teacher has set.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::Value;

use crate::support::{ADDS, Course, Ran, SUBTRACTS, assert_has, items, marks, needs, row, wait_until};

const MARKED: [&str; 2] = ["ada/sum=AC:100", "bo/sum=WA:90"];

fn course() -> Course {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).write("submissions/bo/sum", SUBTRACTS);
    course.write("marks.csv", "student,problem,score,note\nbo,sum,90,Appeal\n");
    course
}

#[test]
fn what_another_run_writes_while_this_one_waits_for_the_folder_is_kept() {
    let course = course();
    course.grade("--overrides marks.csv --out other");
    course.grade("");
    let folder = File::open(course.path("report")).unwrap();
    folder.lock().unwrap();
    let waiting = course
        .command("grade --student ada --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the grader waits for the lock", || {
        let locks = fs::read_to_string("/proc/locks").unwrap();
        locks.lines().any(|lock| lock.contains("->") && lock.contains(&format!(" {} ", waiting.id())))
    });
    fs::rename(course.path("other/report.json"), course.path("report/report.json")).unwrap();
    folder.unlock().unwrap();
    assert_eq!(marks(&Ran::from(waiting.wait_with_output().unwrap()).exits(0).json()), MARKED);
}

#[test]
fn a_damaged_report_stops_every_run_that_would_lose_its_marks() {
    let course = course();
    course.grade("--overrides marks.csv");
    for (damaged, aside) in [(&course.read("report/report.json")[..500], "old"), ("", "old2")] {
        course.write("report/report.json", damaged);
        for command in ["grade", "verify --out report", "grade --shard 1/2"] {
            course.run(command).exits(2).says(&["marks", "--overrides", "report.json"]);
            assert_eq!(course.read("report/report.json"), damaged);
        }
        assert_eq!(marks(&course.grade("--overrides marks.csv")), MARKED);
        assert_eq!(course.read(&format!("report/report.json.{aside}")), damaged);
    }
}

#[test]
fn a_report_of_a_newer_format_is_never_replaced() {
    let (course, newer) = (course(), r#"{"format": 2, "rows": []}"#);
    course.write("report/report.json", newer).grade("--shard 1/1 --out shard");
    for command in ["grade", "grade --overrides marks.csv", "verify --out report", "merge shard --out report"]
    {
        course.run(command).exits(2).says(&["has format 2"]);
        assert_eq!(course.read("report/report.json"), newer);
    }
}

#[test]
fn a_mark_for_a_row_that_is_not_graded_yet_waits_for_it() {
    let course = course();
    course
        .run("grade --student ada --overrides marks.csv")
        .exits(0)
        .says(&["is kept aside", "1 student: bo: mark of 90 on sum"]);
    assert_eq!(marks(&course.grade("--student bo")), MARKED);
    course.write("none.csv", "student,problem,score,note\n");
    course
        .run("grade --overrides none.csv")
        .exits(0)
        .says(&["is withdrawn", "1 student: bo: mark of 90 on sum"]);
}

#[test]
fn an_export_over_a_class_keeps_the_report_that_has_the_marks() {
    let course = course();
    course.grade("--overrides marks.csv");
    course.grade("--out plain");
    course.run("export json --report plain --out report").exits(0).says(&["report.json.old"]);
    assert_has(&course.read("report/report.json.old"), &["Appeal"]);
    course.run("show bo --json --report report/report.json.old").exits(0).says(&["\"score\": 90"]);
}

#[test]
fn rows_of_version_1_0_are_stale_only_if_their_problem_has_changed() {
    needs(&["python3"]);
    let course = Course::new();
    course.copy_in("tests/format-1/course", ".");
    let stale_rows = || {
        let stored = course.copy_in("tests/format-1/report.json", "report/report.json").report("report");
        let report = course.grade("--roster roster.csv --student s1");
        let kept = items(&stored, "results").iter().filter(|old| old["student"] != "s1");
        kept.filter(|old| {
            let new = row(&report, old["student"].as_str().unwrap(), old["problem"].as_str().unwrap());
            let is_unknown = new["stale"] == true && old["override"].is_null();
            assert_eq!(&new["score"], if is_unknown { &Value::Null } else { &old["score"] });
            assert_eq!(new["override"], old["override"]);
            new["stale"] == true
        })
        .count()
    };
    assert_eq!(stale_rows(), 0);
    course.add_test("sum", "small/9", "1 1\n", "2\n");
    assert_ne!(stale_rows(), 0);
}

#[test]
fn a_mark_follows_its_student_and_never_goes_to_a_classmate_with_a_like_id() {
    let course = Course::with_sum();
    for student in ["007", "7", "Ann", "ann", "003"] {
        course.write(&format!("submissions/{student}/sum"), ADDS);
    }
    course
        .write("marks.csv", "007,sum,20\n7,sum,90\nAnn,sum,10\n003,sum,30\n")
        .grade("--overrides marks.csv");
    let rename = |from: &str, to: &str| fs::rename(course.path(from), course.path(to)).unwrap();
    rename("submissions/7", "7");
    rename("submissions/Ann", "Ann");
    rename("submissions/003", "submissions/3");
    let report = course.grade("");
    assert_eq!(marks(&report), ["007/sum=AC:20", "3/sum=AC:30", "ann/sum=AC:100"]);
    assert_has(
        &report["warnings"].to_string(),
        &[
            "is graded again. 2 students: ",
            "7: mark of 90 on sum",
            "student's id. 1 student: 3: mark of 30 on sum",
        ],
    );
    rename("7", "submissions/7");
    rename("Ann", "submissions/Ann");
    let all = ["007/sum=AC:20", "3/sum=AC:30", "7/sum=AC:90", "Ann/sum=AC:10", "ann/sum=AC:100"];
    assert_eq!(marks(&course.grade("")), all);
}
