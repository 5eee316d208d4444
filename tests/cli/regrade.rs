//! Grading again into the same folder, and grading only a part.

use std::fs;

use serde_json::{Value, json};

use crate::shards::class;
use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, row, verdicts};

fn stale_rows(report: &Value) -> Vec<String> {
    let stale = items(report, "results").iter().map(|row| row["stale"] == true);
    marks(report).into_iter().zip(stale).filter_map(|(mark, is_stale)| is_stale.then_some(mark)).collect()
}

#[test]
fn grading_again_lists_the_scores_that_changed() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).write("submissions/bo/sum", SUBTRACTS);
    course.add_test("sum", "secret/zero", "7 0\n", "8\n").write("submissions/cy/sum", "#!/bin/sh\n");
    course.grade("");
    course.add_test("sum", "secret/zero", "7 0\n", "7\n");
    course.run("grade").exits(0).says(&["66.67"]);
    let change = |student, before, after| json!({"student": student, "problem": "sum", "before": before, "after": after});
    let expected = json!([change("ada", json!(66.67), json!(100)), change("bo", json!(0), json!(33.33))]);
    assert_eq!(course.report("report")["changes"], expected);
    assert_eq!(course.grade("")["changes"], json!([]));
}

#[test]
fn the_teachers_marks_survive_until_they_are_withdrawn() {
    let course = class();
    course.write("marks.csv", "student,problem,score,note\nbo,sum,80,Appeal upheld\n");
    for arguments in ["--overrides marks.csv", "", "--student ada", "--student bo", "--problem less"] {
        let report = course.grade(arguments);
        assert_eq!(
            row(&report, "bo", "sum")["override"],
            json!({"graded_score": 33.33, "note": "Appeal upheld"})
        );
        assert_has(&course.read("report/grades.csv"), &["bo,bo,0,80,80,"]);
        assert_has(&course.read("report/feedback/bo.txt"), &["Appeal upheld"]);
    }
    course.write("marks.csv", "student,problem,score,note\n");
    assert_eq!(row(&course.grade("--overrides marks.csv"), "bo", "sum")["score"], 33.33);
}

#[test]
fn grading_a_part_keeps_the_other_rows_and_flags_the_outdated() {
    let course = class();
    let whole = course.grade("");
    course.write("submissions/bo/sum", ADDS).write("submissions/di/sum", ADDS);
    let report = course.grade("--student b*");
    assert_eq!(row(&report, "bo", "sum")["score"], 100);
    assert_eq!(row(&report, "ada", "sum"), row(&whole, "ada", "sum"));
    assert_eq!(marks(&report).len(), 10);
    assert_eq!(stale_rows(&report), ["di/sum=RTE:null"]);

    course.add_test("less", "0", "5 5\n", "0\n");
    let report = course.grade("--problem sum");
    assert_eq!(stale_rows(&report).len(), 5);
    assert!(stale_rows(&report).iter().all(|mark| mark.contains("/less=")));
    course.run("export csv").exits(0).says(&["graded under other tests", "run `grader grade`. 5 students"]);
    assert_eq!(stale_rows(&course.grade("--student ada")).len(), 4);
    assert_eq!(stale_rows(&course.grade("")).len(), 0);
}

#[test]
fn a_row_that_was_never_graded_has_no_score() {
    let course = class();
    course.grade("--student ada");
    let report = course.grade("--student bo --problem sum");
    assert_eq!(marks(&report), ["ada/less=AC:100", "ada/sum=AC:100", "bo/less=SKIP:null", "bo/sum=WA:33.33"]);
}

#[test]
fn a_student_who_is_gone_is_named_and_leaves_no_feedback() {
    let course = class();
    course.grade("");
    fs::remove_dir_all(course.path("submissions/cy")).unwrap();
    course.run("grade").exits(0).says(&["had rows for cy"]);
    assert!(!course.path("report/feedback/cy.txt").exists());
}

#[test]
fn a_damaged_report_is_set_aside_and_never_built_upon() {
    let course = class();
    course.write("report/report.json", "{\"format\": 1, \"res");
    course.run("grade --student ada").exits(2).says(&["cannot be kept"]);
    course.run("grade").exits(0).says(&["report.json.old"]);
    assert_eq!(course.read("report/report.json.old"), "{\"format\": 1, \"res");
}

#[test]
fn failing_fast_leaves_unknown_scores_empty() {
    let course = class();
    // Results that the cache already has must not change which tests count as skipped.
    course.grade("");
    let report = course.grade("--fail-fast");
    assert_eq!(verdicts(&report, "bo"), "WA SKIP SKIP");
    assert_has(&course.read("report/grades.csv"), &["ada,ada,100,100,200,", "bo,bo,0,,,"]);
    course.run("export gradescope --student bo").exits(2);
}

#[test]
fn requiring_acceptance_fails_on_any_other_verdict() {
    let course = class();
    for (student, status) in [("ada", 0), ("bo", 1), ("cy", 1)] {
        course.run(&format!("grade --require-accepted --student {student} --out {student}")).exits(status);
    }
}

#[test]
fn a_teachers_mark_outlasts_a_run_without_its_row() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", SUBTRACTS).write("late/bo/sum", ADDS);
    course
        .write("marks.csv", "student,problem,score,note\nada,sum,50,appeal\n")
        .grade("--overrides marks.csv");
    course.run("grade problems late").exits(0).says(&["kept aside"]);
    assert_eq!(marks(&course.grade("")), ["ada/sum=WA:50"]);
    course.run("grade --student ada --student typo").exits(2).says(&["--student typo matches no"]);
}

#[test]
fn forgetting_the_roster_never_doubles_the_class() {
    let course = Course::with_sum();
    course
        .write("submissions/Ada Quill/sum", ADDS)
        .write("class.csv", "id,name\n7,Ada Quill\n")
        .grade("--roster class.csv");
    assert_eq!(marks(&course.grade("--problem sum")), ["7/sum=AC:100"]);
}

#[test]
fn adding_a_roster_never_doubles_a_student() {
    let course = Course::with_sum();
    course.write("submissions/Ada Quill/sum", ADDS).write("class.csv", "id,name\n7,Ada Quill\n").grade("");
    course.write("class.csv", "id,name\n7,Ada Quill\n8,Bo Tinker\n");
    assert_eq!(marks(&course.grade("--roster class.csv --student 8")), ["7/sum=AC:100", "8/sum=MISSING:0"]);
    course.write("class.csv", "id,name\n7,Ada Quill\n9,Bo Tinker\n");
    assert_eq!(marks(&course.grade("--roster class.csv --student 9")), ["7/sum=AC:100", "9/sum=MISSING:0"]);
}

#[test]
fn likely_slips_that_would_cost_marks_are_warned_of() {
    let course = Course::with_sum();
    course
        .add_test("other", "1", "1 1", "2")
        .add_test("other", "2", "2 2", "")
        .write("submissions/ada/q1", ADDS)
        .write("submissions/bo/sum", ADDS);
    course.run("grade --time-limit 5").exits(0).says(&[
        "other: these answers are empty, so a program that does nothing passes: 2",
        "not graded (ada/q1)",
        "`aliases`",
    ]);
    course
        .write("marks.csv", "")
        .run("grade --time-limit 5 --overrides marks.csv")
        .exits(2)
        .says(&["marks.csv is empty"]);
    assert_eq!(
        marks(&course.grade("problems submissions/ada/q1 --problem sum --time-limit 5 --out one")),
        ["q1/sum=AC:100"]
    );
}

#[test]
fn exporting_an_old_copy_of_the_report_draws_a_warning() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", SUBTRACTS).grade("");
    course.run("export json --out upload").exits(0);
    assert!(!course.run("export csv --out upload").exits(0).stderr.contains("warning"));
    course.write("submissions/ada/sum", ADDS).grade("");
    course.run("export csv --out upload").exits(0).says(&["is newer", "--report report"]);
}
