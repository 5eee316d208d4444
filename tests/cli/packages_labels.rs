//! Kattis packages under `verify` and `limits`: labels, input validators and derived time limits.

use crate::packages_support::{NEW, Package, echoes_but, sh, solutions};
use crate::support::Course;

fn right() -> String {
    sh("cat")
}

fn wrong_on(pattern: &str) -> String {
    echoes_but(pattern, "echo no")
}

#[test]
fn a_folder_is_checked_against_the_top_verdict() {
    let course = Course::new();
    let wrong_then_crashes = sh("read x; [ $x = 1 ] || exit 1");
    Package::kattis(&course, "colour: red\n")
        .echo_tests(&["secret/1", "secret/2"])
        .file("input_validators/format.ctd", "INT(1, 9) NEWLINE\n")
        .file("submissions/accepted/good.sh", &right())
        .file("submissions/accepted/bad.sh", &wrong_on("2"))
        .file("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 1\n")
        .file("submissions/accepted/Main.scala", "fun main() {}\n")
        .file("submissions/wrong_answer/both.sh", &wrong_then_crashes)
        .file("submissions/run_time_error/both.sh", &wrong_then_crashes)
        .file(
            "submissions/mixed/tagged.sh",
            &(wrong_on("1") + "# @expected_results@: CORRECT, WRONG-ANSWER\n"),
        )
        .file("submissions/mixed/mistagged.sh", &(right() + "# @EXPECTED_RESULTS@: RUN-ERROR\n"))
        .file("submissions/mixed/untagged.sh", &right());
    let ran = course.run("verify --json").exits(1).says(&[
        "wrong_answer/both.sh counts as wrong_answer, though it gets RTE on secret/2",
        "format.ctd is not run",
        "accepted/old.py is not run: its language, python2",
        "accepted/Main.scala is not run: its language, scala",
        "are not run: mixed/untagged.sh",
        "problem.yaml:1: the unknown key `colour`",
    ]);
    let report = ran.json();
    assert_eq!(solutions(&report, true), ["accepted/good.sh", "mixed/tagged.sh", "wrong_answer/both.sh"]);
    assert_eq!(
        solutions(&report, false),
        ["accepted/bad.sh", "mixed/mistagged.sh", "run_time_error/both.sh"]
    );
}

#[test]
fn a_partial_solution_scores_something_but_not_everything() {
    let course = Course::new();
    Package::kattis(&course, "type: scoring\n")
        .echo_tests(&["secret/1", "secret/2"])
        .file("data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted\n")
        .file("submissions/partially_accepted/all.sh", &right())
        .file("submissions/partially_accepted/half.sh", &wrong_on("1"))
        .file("submissions/partially_accepted/none.sh", &wrong_on("?"));
    let report = course.run("verify --json").exits(1).says(&["it gets the full score"]).json();
    assert_eq!(solutions(&report, true), ["partially_accepted/half.sh"]);
}

#[test]
fn submissions_yaml_adds_and_replaces_rules() {
    let course = Course::new();
    let labels = "accepted: {permitted: [AC, WA]}\n\
        'x/{total, no-total}.sh': {score: [35, 45]}\n\
        x/*group.sh:\n  secret/a: {permitted: [AC], score: 40}\n  secret/b: {required: [WA]}\n\
        x/*said.sh: {message: got no}\n\
        x/folder: {entrypoint: second.sh, permitted: [AC]}\n\
        x/script.txt: {language: bash, permitted: [AC]}\n";
    let validator = "read x; read y < $2; [ $x = $y ] && exit 42; echo got $x > $3judgemessage.txt; exit 43";
    let package = Package::kattis(&course, &format!("{NEW}type: scoring\n"));
    package
        .echo_tests(&["secret/a/1", "secret/b/2"])
        .file("data/secret/a/test_group.yaml", "max_score: 40\n")
        .file("data/secret/b/test_group.yaml", "max_score: 60\n")
        .file("output_validator/run", &sh(validator))
        .file("submissions/submissions.yaml", labels)
        .file("submissions/x/folder/first.sh", &wrong_on("1"))
        .file("submissions/x/folder/second.sh", &right())
        .file("submissions/x/script.txt", "cat\n")
        .file("submissions/accepted/no-crash.sh", &sh("exit 1"));
    for name in ["accepted/loose", "x/total", "x/group", "x/said"] {
        package.file(&format!("submissions/{name}.sh"), &wrong_on("2"));
    }
    for name in ["total", "group", "said"] {
        package.file(&format!("submissions/x/no-{name}.sh"), &right());
    }
    let report = course
        .run("verify --json")
        .exits(1)
        .says(&["it scores 100, not 35 to 45", "never says `got no`"])
        .json();
    assert_eq!(
        solutions(&report, false),
        ["accepted/no-crash.sh", "x/no-group.sh", "x/no-said.sh", "x/no-total.sh"]
    );
    assert_eq!(solutions(&report, true).len(), 6);
}

#[test]
fn input_validators_get_their_own_arguments() {
    let course = Course::new();
    Package::kattis(&course, NEW)
        .echo_tests(&["secret/3", "secret/8"])
        .file("data/secret/test_group.yaml", "input_validator_args:\n  most: [5]\n")
        .file("input_validators/most.sh", &sh("read x; [ $x -le $1 ] && exit 42; exit 43"))
        .file("input_validators/plain.sh", &sh("[ $# = 0 ] && exit 42; exit 43"));
    let report = course.run("verify --json").exits(1).says(&["secret/8 is not valid"]).json();
    assert_eq!(report["faults"].as_array().unwrap().len(), 1);
}

#[test]
fn a_missing_time_limit_comes_from_the_solutions() {
    let course = Course::new();
    let package = Package::kattis(&course, &format!("{NEW}limits:\n  time_resolution: 30\n"));
    package.remove(".timelimit").echo_tests(&["secret/1"]).file("submissions/accepted/a.sh", &right());
    let limit = |flags| {
        course.run(&format!("verify --json {flags}")).exits(0).json()["problems"][0]["time_limit_ms"].clone()
    };
    assert_eq!(limit(""), 30_000);
    package.file("submissions/wrong_answer/b.sh", &wrong_on("1"));
    assert!(course.run("limits --json").exits(0).json()["problems"][0]["suggested_ms"].is_u64());

    package.file("submissions/submissions.yaml", "'*/*': {use_for_time_limit: false}\n");
    course.run("verify").exits(2).says(&["no time limit", "--time-limit"]);
    assert_eq!(limit("--time-limit 7s"), 7000);
}

#[test]
fn a_wrong_solution_may_use_the_safety_margin_and_an_accepted_one_may_not() {
    let course = Course::new();
    // Past the wall limit of 1.2 s, and far within that of the margin.
    let slow = |answer| sh(&format!("sleep 1.6; echo {answer}"));
    Package::kattis(&course, "limits: {time_safety_margin: 200}\n")
        .file(".timelimit", "0.1")
        .echo_tests(&["secret/1"])
        .file("submissions/accepted/slow.sh", &slow(1))
        .file("submissions/wrong_answer/slow.sh", &slow(2));
    let report = course.run("verify --json").exits(1).says(&["only when given 20 s"]).json();
    assert_eq!(solutions(&report, true), ["wrong_answer/slow.sh"]);
}
