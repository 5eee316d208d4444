//! Comparisons, checkers, interactors and groups, through manifests.

use serde_json::Value;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, needs, row, verdicts};

/// Grades one script for each name on a problem with one test, whose input is `1` and answer `3`.
fn grade(checker: &str, jury: &str, scripts: &[(&str, &str)], status: i32) -> Value {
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
fn each_comparison_forgives_what_it_should() {
    let scripts =
        [("a", "printf '3 \\r\\n\\n'"), ("b", "echo ' 3'"), ("c", "echo 3.0000001"), ("d", "printf '\\377'")];
    for (kind, verdicts) in [
        ("lines", "AC PE WA WA"),
        ("exact", "PE PE WA WA"),
        ("tokens", "AC AC WA WA"),
        ("float", "AC AC AC WA"),
    ] {
        let report = grade(&format!("kind = '{kind}'"), "", &scripts, 0);
        let got: Vec<_> =
            items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).collect();
        assert_eq!(got.join(" "), verdicts, "{kind}");
        assert_has(row(&report, "d", "p")["message"].as_str().unwrap(), &["\\xFF"]);
    }
}

#[test]
fn tests_saved_by_windows_editors_reach_programs_as_plain_text() {
    let course = Course::new();
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    course.add_test("sum", "bom", "\u{FEFF}1 2\n", "\u{FEFF}3\n").add_test("sum", "crlf", "2 2\r\n", "4\r\n");
    course
        .write("problems/sum/tests/wide.in", utf16("3 2\r\n"))
        .write("problems/sum/tests/wide.ans", utf16("5\r\n"));
    course.write("problems/sum/problem.toml", utf16("time_limit = 5\r\n")).write("submissions/ada/sum", ADDS);
    let report = course.grade("");
    assert_eq!((marks(&report), items(&report, "warnings").len()), (vec!["ada/sum=AC:100".into()], 1));
    let report = course.write("problems/sum/problem.toml", "time_limit = 5\nclean_inputs = false").grade("");
    assert_ne!(row(&report, "ada", "sum")["verdict"], "AC");
    assert!(!report["warnings"].to_string().contains("plain UTF-8 text"));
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

const INTERACTIVE: &str = "kind = 'interactive'\nprogram = 'jury'";
const ASKS_FOR_3: &str = "echo ready; while read n; do [ $n = 3 ] && exit 0; [ $n = 0 ] || { echo no; exit 1; }; echo again; done; exit 1";

#[test]
fn an_interaction_is_judged_by_what_happened_first() {
    let scripts = [
        ("answers", "read word; echo 3"),
        ("asks-for-ever", "for i in $(seq 2000000); do read word; echo 0; done"),
        ("crashes-after", "read word; echo 3; exit 1"),
        ("dies-at-once", "kill -SEGV $$"),
        ("keeps-printing", "read word; echo 3; sleep 0.1; seq 100000"),
        ("never-flushes", "read word; read more"),
        ("says-nothing", "true"),
    ];
    let report = grade(INTERACTIVE, ASKS_FOR_3, &scripts, 0);
    let verdicts: Vec<_> =
        items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["AC", "TLE", "RTE", "RTE", "AC", "TLE", "WA"], "{report:#}");
    assert_has(&row(&report, "never-flushes", "p")["hints"].to_string(), &["flush"]);
    assert_eq!(marks(&grade(INTERACTIVE, "kill -SEGV $$", &scripts[..1], 3)), ["answers/p=JE:null"]);
}

#[test]
fn a_solution_sees_the_end_of_its_input_while_the_interactor_waits() {
    let jury = "seq 3; exec >&-; read lines; [ $lines = 3 ]";
    assert_eq!(marks(&grade(INTERACTIVE, jury, &[("counts", "wc -l")], 0)), ["counts/p=AC:100"]);
}

#[test]
fn the_time_that_an_interactor_thinks_is_not_the_solutions_idleness() {
    let jury = "timeout 4.5 sh -c 'while :; do :; done'; echo ready; read n";
    assert_eq!(
        marks(&grade(INTERACTIVE, jury, &[("patient", "read word; echo 3")], 0)),
        ["patient/p=AC:100"]
    );
}

#[test]
fn a_supplied_file_runs_only_if_it_drives_the_submission() {
    needs(&["python3"]);
    let course = Course::new();
    let programs = [
        (
            "fractions",
            "helper.py",
            "print('only a library')",
            "from fractions import Fraction\nprint(Fraction(6, 2))",
        ),
        (
            "triple",
            "driver.py",
            "from solution import triple\nprint(triple(1))",
            "def triple(n): return 3 * n",
        ),
    ];
    for (problem, name, supplied, own) in programs {
        course.add_test(problem, "1", "", "3").write(&format!("problems/{problem}/{name}"), supplied);
        course.write(
            &format!("problems/{problem}/problem.toml"),
            format!("time_limit = 5\nsupplied = '{name}'"),
        );
        course.write(&format!("submissions/ada/{problem}.py"), own);
    }
    assert_eq!(marks(&course.grade("")), ["ada/fractions=AC:100", "ada/triple=AC:100"]);
}

#[test]
fn a_rejection_stands_however_the_solution_goes_on() {
    let course = Course::new();
    for number in 0..200 {
        course.write(&format!("problems/p/tests/{number}.in"), number.to_string());
    }
    course.write("problems/p/problem.toml", format!("time_limit = 5\n[checker]\n{INTERACTIVE}"));
    course.write("problems/p/jury", format!("#!/bin/sh\n{ASKS_FOR_3}"));
    for (name, ending) in [
        ("crashes", "read word; kill -SEGV $$"),
        ("crashes-first", "exit 1"),
        ("spins", "timeout 20 sh -c 'while :; do :; done'"),
    ] {
        course.write(&format!("submissions/{name}/p"), format!("#!/bin/sh\nread word; echo 9; {ending}"));
    }
    for row in items(&course.grade("-j4"), "results") {
        assert_eq!(
            items(row, "tests").iter().filter(|run| run["verdict"] == "WA").count(),
            200,
            "{}",
            row["student"]
        );
    }
}

#[test]
fn groups_set_the_order_the_points_and_what_is_required() {
    let course = Course::new();
    for (name, input, answer) in [
        ("sample1", "0 0", "0"),
        ("small/10", "1 0", "1"),
        ("small/2", "2 0", "2"),
        ("large/1", "3 0", "3"),
        ("large/2", "3 1", "4"),
        ("loose", "9 0", "9"),
    ] {
        course.add_test("sum", name, input, answer);
    }
    let groups = "[[group]]\nname = 'large'\npoints = 70\nscoring = 'each'\nrequires = ['small']\n[[group]]\nname = 'small'\npoints = 30\n";
    course
        .write("problems/sum/problem.toml", format!("time_limit = 5\n{groups}"))
        .write("submissions/ada/sum", ADDS);
    course
        .write("submissions/bo/sum", SUBTRACTS)
        .write("submissions/cy/sum", ADDS.replace("a + b", "a == 1 ? 0 : a + b"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=WA:65", "cy/sum=WA:0"]);
    let names: Vec<_> =
        items(row(&report, "ada", "sum"), "tests").iter().map(|run| run["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["sample1", "small/2", "small/10", "large/1", "large/2", "loose"]);
    assert_has(&report["warnings"].to_string(), &["in no group earn nothing: loose"]);
}

#[test]
fn a_test_on_which_the_references_disagree_marks_no_one() {
    let course = Course::with_sum();
    course
        .write("problems/sum/good", ADDS)
        .write("problems/sum/bad", ADDS.replace("a + b", "a > 99 ? 0 : a + b"))
        .write("submissions/ada/sum", ADDS);
    course
        .write("problems/sum/problem.toml", "time_limit = 5\nreference = ['good', 'bad']")
        .write("problems/sum/tests/unanswered.in", "5 5");
    let report = course
        .run("grade --json")
        .exits(3)
        .says(&["the reference solution bad gets WA on secret/big"])
        .json();
    assert_eq!(verdicts(&report, "ada"), "AC JE AC AC");
    assert_eq!(marks(&report), ["ada/sum=JE:null"]);
}
