//! Failing programs are in one group exactly if they go wrong in the same way.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items};

const READS: &str = "a, b = map(int, input().split())\n";

fn hand_in(course: &Course, programs: &[(&str, &str)]) {
    for (path, source) in programs {
        course.write(&format!("submissions/{path}"), source);
    }
}

fn mistakes(course: &Course) -> Vec<Value> {
    items(&course.run("mistakes --json").exits(0).json(), "mistakes").to_vec()
}

/// Each group's members, with spaces between them.
fn members(groups: &[Value]) -> Vec<String> {
    let ids = |group| items(group, "students").iter().map(|id| id.as_str().unwrap()).join(" ");
    groups.iter().map(ids).sorted().collect()
}

fn grouped(course: &Course) -> Vec<String> {
    course.grade("");
    members(&mistakes(course))
}

#[test]
fn the_same_wrong_outputs_make_a_group_in_any_language() {
    let course = Course::with_sum();
    hand_in(
        &course,
        &[
            ("ada/sum.py", &format!("{READS}print(a)")),
            ("bo/sum", SUBTRACTS),
            ("cy/sum.py", &format!("{READS}print(a - b, end=' ')")),
            ("di/sum", ADDS),
            ("eve/notes.pdf", ""),
        ],
    );
    course.run("grade").exits(0).says(&["Commonest mistakes", "got -1 (2 students, such as bo)"]);
    let groups = mistakes(&course);
    assert_eq!(members(&groups), ["ada", "bo cy"]);
    let summary = "wrong answer on 2 tests, such as sample/1: line 1: expected 3, got -1";
    let tests = ["sample/1", "secret/big"];
    assert_eq!(
        groups[0],
        serde_json::json!({"problem": "sum", "summary": summary, "tests": tests, "students": ["bo", "cy"]})
    );
    course.run("mistakes").exits(0).says(&[
        "3 failing programs in 2 groups",
        summary,
        "Most typical: bo. Also cy",
    ]);
    assert_has(&course.read("report/report.html"), &[summary]);
    assert!(!course.read("report/feedback/bo.txt").contains("such as"));

    course.write("submissions/bo/sum", ADDS);
    assert_eq!(members(&mistakes(&course)), ["ada", "cy"]);
    course.run("mistakes").exits(0).says(&["Left out as stale"]);
}

#[test]
fn a_difference_beyond_every_excerpt_and_message_parts_two_programs() {
    let course = Course::with_manifest("");
    for test in 1..=30 {
        course.add_test("sum", &format!("secret/{test}"), &format!("{test}\n"), "right\n");
    }
    let program =
        |last: &str| format!("#!/bin/sh\nread n; seq 500; seq 400 >&2; [ $n = 30 ] && echo {last}; exit 0\n");
    hand_in(&course, &[("ada/sum", &program("1")), ("bo/sum", &program("2")), ("cy/sum", &program("'1'"))]);
    assert_eq!(grouped(&course), ["ada cy", "bo"]);
    course.run("mistakes").says(&["[variant 1 of 2]", "[variant 2 of 2]"]);
}

#[test]
fn a_summary_quotes_the_test_that_tells_its_group_from_the_others() {
    let course = Course::with_sum();
    let program = |big: u32| format!("#!/bin/sh\nread a b; [ $a = 4000 ] && echo {big} || echo 0\n");
    hand_in(&course, &[("ada/sum", &program(8)), ("bo/sum", &program(9))]);
    course.grade("");
    course.run("mistakes").says(&["secret/big: line 1: expected 4321, got 8", "expected 4321, got 9"]);
}

#[test]
fn crashes_are_grouped_by_their_kind() {
    let course = Course::with_sum();
    hand_in(
        &course,
        &[
            ("ada/sum.py", "print(total)"),
            ("bo/sum.py", "\n\ndef f():\n    return answer\nf()"),
            ("cy/sum.py", "print(1 // 0)"),
            ("di/sum", "#!/bin/sh\nkill -FPE $$\n"),
            ("eve/sum", "#!/bin/sh\nkill -SEGV $$\n"),
            ("fay/sum.py", "print(map(int, []))"),
            ("gus/sum.py", "kept = [object() for _ in range(999)]\nprint(map(str, kept))"),
        ],
    );
    assert_eq!(grouped(&course), ["ada bo", "cy di", "eve", "fay gus"]);
    course.run("mistakes").says(&["run-time error (division by zero) on every test"]);
}

#[test]
fn compile_errors_are_grouped_without_their_names_and_lines() {
    let course = Course::with_manifest("forbid = ['eval']\n");
    course.add_test("sum", "1", "1 2\n", "3\n");
    hand_in(
        &course,
        &[
            ("ada/sum.c", "int main(void) { return total; }"),
            ("bo/mine.c", "\n\nint main(void) {\n  return n + 1;\n}"),
            ("cy/sum.c", "int main(void) { return 0 }"),
            ("di/sum.py", "print(eval('3'))"),
            ("eve/sum.py", "\nanswer = eval('1 + 2')"),
            ("fay/sum.py", "if 1\n  pass"),
            ("gus/sum.py", "\n\nwhile True\n  pass"),
        ],
    );
    assert_eq!(grouped(&course), ["ada bo", "cy", "di eve", "fay gus"]);
    course.run("mistakes").says(&["compile error: expected ';'", "compile error: `eval` is forbidden"]);
}

#[test]
fn cases_of_a_suite_are_grouped_by_what_they_found() {
    let course = Course::with_manifest(
        "reference = 'tides.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_tides.py']\n",
    );
    course.write("problems/sum/tides.py", "def top(levels):\n    return max(levels)\n").write(
        "problems/sum/test_tides.py",
        "import unittest\nfrom tides import top\nclass T(unittest.TestCase):\n    def test_top(self):\n        self.assertEqual(top([1, 4, 2]), 4)\n",
    );
    let bodies = ["xs[0]", "min(xs)", "xs[-1]", "xs[3]", "tuple(xs)[9]", "iter(xs)", "iter(xs[1:])"];
    for (index, body) in bodies.iter().enumerate() {
        course.write(&format!("submissions/s{index}/tides.py"), format!("def top(xs):\n    return {body}\n"));
    }
    hand_in(&course, &[("s7/tides.py", "def best(xs): pass"), ("s8/tides.py", "def most(xs): pass")]);
    assert_eq!(grouped(&course), ["s0 s1", "s2", "s3 s4", "s5 s6", "s7 s8"]);
    course.run("mistakes").says(&["(a name that the tests use is missing) on unit/T.test_top"]);
}

#[test]
fn a_wrong_status_or_file_is_part_of_the_mistake() {
    let course = Course::with_manifest(
        "[[test]]\nname = 'usage'\nexit = 2\nstdout = \"usage\\n\"\nstderr = \"no\\n\"\n",
    );
    let lines = [
        "echo usage",
        "echo 'usage'",
        "true",
        "echo usage; exit 1",
        "echo hm; exit 2",
        "echo usage; echo hm >&2; exit 2",
    ];
    for (index, line) in lines.iter().enumerate() {
        course.write(&format!("submissions/s{index}/sum"), format!("#!/bin/sh\n{line}\n"));
    }
    assert_eq!(grouped(&course), ["s0 s1", "s2", "s3", "s4", "s5"]);
}

#[test]
fn reports_of_earlier_releases_are_grouped() {
    for release in ["format-1", "release-1.1", "release-1.2"] {
        let course = Course::new();
        course.copy_in(&format!("tests/{release}/report.json"), "report/report.json");
        let report = course.report("report");
        let is_failing = |row: &&Value| !["AC", "JE", "MISSING"].contains(&row["verdict"].as_str().unwrap());
        let failing = items(&report, "results").iter().filter(is_failing).count();
        let grouped: usize = mistakes(&course).iter().map(|group| items(group, "students").len()).sum();
        assert!(failing > 0 && grouped == failing, "{release}: {grouped} of {failing}");
    }
}

#[test]
fn without_a_report_it_says_what_to_run() {
    Course::with_sum().run("mistakes").exits(2).says(&["run `grader grade` first"]);
}
