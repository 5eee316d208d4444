//! The main screens and a student's feedback, whole, so that a change of wording shows in review.
//!
//! After such a change, run these tests with `INSTA_UPDATE=always` and read the diff of `snapshots/`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{ADDS, Course, SUBTRACTS};

const GIVES_UP: &str = "#!/bin/sh\necho 'no idea' >&2; exit 3\n";

fn course() -> Course {
    let course = Course::with_sum();
    course
        .write("problems/sum/solutions/accepted/adds", ADDS)
        .write("problems/sum/solutions/wrong_answer/subtracts", SUBTRACTS)
        .write("submissions/ada/sum", ADDS)
        .write("submissions/bo/sum", SUBTRACTS)
        .write("submissions/cy/sum", "#!/bin/sh\nread x y\necho $((x - y))\n")
        .write("submissions/dee/sum", GIVES_UP);
    course
}

fn graded() -> Course {
    let course = course();
    course.run("grade").exits(0);
    course
}

/// A graded course whose report has the same figures every time, so that even its columns' widths are steady.
fn graded_with_fixed_figures() -> Course {
    let course = graded();
    let mut report = course.report("report");
    fix_figures(&mut report);
    course.write("report/report.json", report.to_string());
    course
}

fn fix_figures(value: &mut Value) {
    match value {
        Value::Object(run) if run.contains_key("cpu_ms") => {
            run["cpu_ms"] = 2.into();
            run["wall_ms"] = 3.into();
            run["memory_kib"] = 1024.into();
            run.remove("remeasured");
        }
        Value::Object(fields) => fields.values_mut().for_each(fix_figures),
        Value::Array(list) => list.iter_mut().for_each(fix_figures),
        _ => {}
    }
}

/// All that a command prints.
#[track_caller]
fn screen(course: &Course, folder: &str, line: &str, status: i32) -> String {
    let ran = course.run_in(folder, line).exits(status);
    let stderr = if ran.stderr.is_empty() { String::new() } else { format!("--- stderr\n{}", ran.stderr) };
    let text = format!("$ grader {line}\n{}{stderr}", ran.stdout);
    text.replace(course.path("").to_str().unwrap(), "[course]/")
}

/// Measured figures are replaced along with their padding, which depends on their digits.
fn assert_steady(name: &str, text: &str) {
    let filters = vec![
        (r" +\*?[\d.]+ m?s +[\d.]+ [KM]i?B", "  [time]  [memory]"),
        (r" +time +memory", "  time  memory"),
    ];
    insta::with_settings!({ filters => filters, omit_expression => true }, { assert_snapshot!(name, text) });
}

#[test]
fn help() {
    assert_steady("help", &screen(&Course::new(), "", "--help", 0));
}

#[test]
fn grade() {
    assert_steady("grade", &screen(&course(), "", "grade", 0));
}

#[test]
fn show() {
    let course = graded_with_fixed_figures();
    assert_steady("show_student", &screen(&course, "", "show bo", 0));
    assert_steady("show_test", &screen(&course, "", "show bo sum secret/big", 0));
}

#[test]
fn status() {
    let course = graded();
    assert_steady("status_current", &screen(&course, "", "status", 0));
    course.write("submissions/bo/sum", ADDS);
    assert_steady("status_stale", &screen(&course, "", "status", 1));
}

#[test]
fn mistakes() {
    assert_steady("mistakes", &screen(&graded(), "", "mistakes", 0));
}

#[test]
fn verify() {
    let course = course();
    course.write("problems/sum/solutions/accepted/gives_up", GIVES_UP);
    assert_steady("verify", &screen(&course, "", "verify", 1));
}

#[test]
fn check() {
    let course = course();
    course.run("handout").exits(0);
    course.write("report/handout/sum", SUBTRACTS);
    assert_steady("check_failing", &screen(&course, "report/handout", "check", 1));
    course.write("report/handout/sum", ADDS);
    assert_steady("check_passing", &screen(&course, "report/handout", "check", 0));
}

#[test]
fn feedback() {
    assert_steady("feedback", &graded().read("report/feedback/bo.txt"));
}
