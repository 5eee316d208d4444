//! A problem's own checker.

use serde_json::Value;

use crate::support::{ADDS, Course, assert_has, marks, row};

/// Grades one script for each name on a problem with one test, whose input is `1` and answer `3`.
pub fn grade(checker: &str, jury: &str, scripts: &[(&str, &str)], status: i32) -> Value {
    let course = Course::new();
    course
        .add_test("p", "1", "1\n", "3\n")
        .write("problems/p/problem.toml", format!("time_limit = '500ms'\n[checker]\n{checker}"));
    course.write("problems/p/jury", format!("#!/bin/sh\n{jury}"));
    for (name, script) in scripts {
        course.write(&format!("submissions/{name}/p"), format!("#!/bin/sh\n{script}"));
    }
    course.run("grade --json").exits(status).json()
}

#[test]
fn each_protocol_gives_its_verdicts_and_partial_credit() {
    let scripts = [("full", "echo 3"), ("half", "echo 2"), ("none", "echo 0")];
    let juries = [
        (
            "testlib",
            "cmp -s $2 $3 && exit 0; grep -q 2 $2 && { echo points 0.5 >&2; exit 7; }; echo wrong answer too low >&2; exit 1",
        ),
        (
            "testlib",
            "cmp -s $2 $3 && exit 0; grep -q 2 $2 && { echo 'partially correct (50)' >&2; exit 50; }; echo too low >&2; exit 1",
        ),
        (
            "kattis",
            "read n; [ $n = $(cat $2) ] && exit 42; [ $n = 2 ] && { echo 0.5 > $3score_multiplier.txt; exit 42; }; echo too low > $3judgemessage.txt; exit 43",
        ),
        (
            "cms",
            "grep -q 3 $2 || exit 9; cmp -s $2 $3 && { echo 1.0; exit; }; grep -q 2 $3 && { echo 0.5; exit; }; echo 0; echo too low >&2",
        ),
    ];
    for (protocol, jury) in juries {
        let report = grade(&format!("program = 'jury'\nprotocol = '{protocol}'"), jury, &scripts, 0);
        assert_eq!(marks(&report), ["full/p=AC:100", "half/p=PC:50", "none/p=WA:0"], "{protocol}");
        assert_has(row(&report, "none", "p")["message"].as_str().unwrap(), &["too low"]);
    }
}

#[test]
fn a_checker_that_goes_wrong_is_a_judge_error_with_its_stderr() {
    let juries = [
        ("testlib", "kill -SEGV $$"),
        ("testlib", "exit 3"),
        ("testlib", "exit 99"),
        ("testlib", "\nif true; then"),
        ("testlib", "echo points 1.5 >&2; exit 7"),
        ("testlib", "echo 'Traceback (most recent call last):' >&2; exit 1"),
        ("testlib", "sleep 19"),
        ("kattis", "exit 0"),
        ("cms", "echo -1"),
        ("cms", "echo nan"),
    ];
    for (protocol, jury) in juries {
        let checker = format!("program = 'jury'\nprotocol = '{protocol}'\ntime_limit = 1");
        let report = grade(&checker, &format!("echo last words >&2; {jury}"), &[("ada", "echo 3")], 3);
        assert_eq!(marks(&report), ["ada/p=JE:null"], "{jury}");
        assert_has(row(&report, "ada", "p")["message"].as_str().unwrap(), &["the checker", "last words"]);
    }
}

#[test]
fn a_checker_that_does_not_compile_leaves_other_problems_alone() {
    let course = Course::with_sum();
    course
        .add_test("bad", "1", "", "")
        .write("problems/bad/check.c", "oops")
        .write("submissions/ada/sum", ADDS);
    course
        .write("problems/bad/problem.toml", "time_limit = 1\nchecker.program = 'check.c'")
        .write("submissions/ada/bad", ADDS);
    let ran = course.run("grade --json").exits(3).says(&["check.c does not compile"]);
    assert_eq!(marks(&ran.json()), ["ada/bad=JE:null", "ada/sum=AC:100"]);
}
