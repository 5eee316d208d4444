//! `[lint]`. Most tests use grep as their linter, and the others use real ones.

use serde_json::Value;

use crate::browser::Browser;
use crate::marking_page_support::{MarkingPage, Served};
use crate::support::{Course, Ran, assert_has, course_venv, marks, message, needs, path_with, row};

const TEST: &str = "[[test]]\nname = 'sample/a'\nstdout = '7'\n";
/// Each word of the form `bad_X1` is a finding of that rule, unless its line has `noqa`.
const GREP: &str = r#"grep -Hn bad_ ./**/*.py | grep -v noqa | sed -E 's/^([^:]*:[0-9]+):.*bad_(\w+).*/\1: \2 is bad/'; true"#;
const CLEAN: &str = "print(7)\n";

fn course(above: &str, command: &str, keys: &str) -> Course {
    Course::with_manifest(&format!("{above}\n{TEST}[lint]\ncommand = '''{command}'''\n{keys}"))
}

/// A right program with a finding of each of these rules, from its second line on.
fn with_findings(rules: &str) -> String {
    rules.split(' ').fold(CLEAN.into(), |text, rule| format!("{text}bad_{rule} = 1\n"))
}

/// `file:line rule` for each.
fn findings(report: &Value, student: &str) -> Vec<String> {
    let all = row(report, student, "sum")["findings"].as_array().into_iter().flatten();
    all.map(|own| format!("{}:{} {}", own["file"], own["line"], own["rule"]).replace('"', "")).collect()
}

#[test]
fn findings_cost_their_penalties_up_to_a_cap_for_each_rule() {
    let keys = "points = 10\npenalty = 2\npenalties = { 'E*' = 0.5, 'E5*' = 0.25 }";
    let course = course("", GREP, keys);
    course.write("submissions/a/sum.py", CLEAN).write("submissions/b/sum.py", with_findings("W1 E1 E501"));
    course.write("submissions/c/sum.py", with_findings("W1 W1 W1 W1 W1"));
    course.write("submissions/d/sum.py", with_findings("W1 W2 W3 W4 W5 W6"));
    course.write("submissions/e/sum.py", "print(8)\n");
    let report = course.grade("");
    assert_eq!(
        marks(&report),
        ["a/sum=AC:100", "b/sum=PC:97.25", "c/sum=PC:94", "d/sum=WA:90", "e/sum=WA:10"]
    );
    assert_eq!(findings(&report, "b"), ["sum.py:2 W1", "sum.py:3 E1", "sum.py:4 E501"]);
    assert_has(
        &course.read("report/feedback/c.txt"),
        &["sum.py:6: is bad [W1]", "5 findings (3 counted), 6 off"],
    );
}

#[test]
fn without_points_findings_are_advice_that_every_page_shows() {
    let course = course("", GREP, "");
    course.write("submissions/a/sum.py", with_findings("W1"));
    assert_eq!(marks(&course.grade("")), ["a/sum=AC:100"]);
    assert_has(&course.read("report/feedback/a.txt"), &["sum.py:2: is bad [W1]"]);
    assert_has(&course.read("report/report.html"), &["sum.py:2: is bad [W1]"]);
    course.run("export feedback-html --out pages").exits(0);
    assert_has(&course.texts_below("pages")[0].1, &["sum, line 2", "<p class=\"words\">is bad [W1]"]);
}

#[test]
#[ignore = "needs a browser"]
fn the_marking_page_marks_the_lines_and_lists_the_findings() {
    let course = course("", GREP, "");
    course.write("grader.toml", "[assignment.hw]\nproblems = ['problems/sum']\nsubmissions = 'in'\n");
    course.write("in/a/sum.py", with_findings("W1")).grade("-a hw");
    let served = Served::start(&course, "-a hw --as ann");
    let mut page = MarkingPage::open(Browser::blank(), &served);
    page.wait_for("#failure", "sum.py:2: is bad [W1]");
    assert_eq!(page.browser.texts(".named"), ["bad_W1 = 1"]);
}

#[test]
fn a_linter_that_is_missing_or_crashes_or_cannot_be_read_is_a_judge_error() {
    for (command, words) in [
        ("no-such-linter . || true", "command not found"),
        ("echo 'sum.py:1: W1 bad'; kill -SEGV $$", "the linter failed with"),
        ("echo 'sum.py:1: W1 bad'; sh -c 'kill -TERM $$' | cat", "status 143"),
        ("echo 'sum.py:1: W1 bad'; python3 -c 1/0", "Traceback"),
        ("yes", "wrote too much"),
        ("exit 2", "status 2 and no finding"),
        ("echo line 1 is bad", "neither SARIF nor"),
        ("echo '{\"runs\": ['", "cannot be read"),
        ("echo '{\"errors\": 3}'", "not SARIF"),
        ("echo 'other.py:1: W1 bad'", "a file that it was not given"),
        ("echo 'sum.py:1:0: F0002: fatal (astroid-error)'", "could not check"),
        ("echo 'sum.py:1:1: error: no [clang-diagnostic-error]'", "could not check"),
        ("echo 'sum.py:1:1: E999 SyntaxError'", "cannot read a program that builds"),
    ] {
        let course = course("", command, "points = 10");
        course.write("submissions/a/sum.py", CLEAN);
        let report = course.run("grade --json").exits(3).json();
        assert_eq!(marks(&report), ["a/sum=JE:null"], "{command}");
        assert_has(message(&report, "a"), &[words]);
    }
}

#[test]
fn findings_in_supplied_files_and_on_the_starters_lines_are_not_the_students() {
    let course = course("starter = 'starter'\nsupplied = 'given.py'", GREP, "points = 10");
    course.write("problems/sum/given.py", "bad_G1 = 1\n");
    course.write("problems/sum/starter/sum.py", "bad_S1 = 1\nbad_S2 = 1  # noqa\nbad_S3 = 1\n");
    let work = "bad_W1 = 1\r\nbad_S1 = 1\r\nbad_S2 = 2  # noqa\r\nbad_S3 = 3\r\nprint(7)\r\n";
    course.write("submissions/a/renamed.py", work);
    let report = course.grade("");
    assert_eq!(findings(&report, "a"), ["renamed.py:1 W1", "renamed.py:4 S3"]);
    assert_eq!(marks(&report), ["a/sum=PC:98"]);
}

#[test]
fn silencing_is_a_finding_and_hides_nothing() {
    let course = course("", GREP, "points = 10");
    let lines =
        "bad_W1 = 1  # noqa\ntext = '# noqa'\n# pylint: skip-file\n# ruff: noqa\nn = 1  # type: ignore\n";
    course.write("submissions/a/sum.py", format!("{CLEAN}{lines}"));
    let expected = ["sum.py:2 W1", "sum.py:2 silenced", "sum.py:4 silenced", "sum.py:5 silenced"];
    assert_eq!(findings(&course.grade(""), "a"), expected);
}

#[test]
fn a_hand_in_that_is_empty_or_does_not_build_earns_nothing_for_style() {
    let course = course("starter = 'starter'", GREP, "points = 10");
    course.write("problems/sum/starter/sum.py", "x = 1\n");
    course.write("submissions/broken/sum.py", "print(7\n").write("submissions/comments/sum.py", "# To do\n");
    course
        .write("submissions/starter/sum.py", "# Mine\nx = 1  # too\n")
        .write("submissions/tried/sum.py", "x = 2\n");
    let expected = ["broken/sum=CE:0", "comments/sum=WA:0", "starter/sum=WA:0", "tried/sum=WA:10"];
    assert_eq!(marks(&course.grade("")), expected);
}

#[test]
fn a_suite_shares_the_points_that_style_leaves() {
    let suite =
        "reference = 'sum.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_sum.py']";
    let course = Course::with_manifest(&format!("{suite}\n[lint]\ncommand = '''{GREP}'''\npoints = 10"));
    let tests = "import unittest, sum\nclass T(unittest.TestCase):\n    def test_x(self): self.assertEqual(sum.X, 7)\n";
    course.write("problems/sum/test_sum.py", tests).write("problems/sum/sum.py", "X = 7\n");
    course.write("submissions/a/sum.py", "X = 7\nbad_W1 = 1\n").write("submissions/b/sum.py", "X = (\n");
    assert_eq!(marks(&course.grade("")), ["a/sum=PC:99", "b/sum=CE:0"]);
}

#[test]
fn points_for_style_do_not_hide_tests_that_an_empty_hand_in_passes() {
    let test = "[[test]]\nname = 'a'\nstdout = ''";
    let course = Course::with_manifest(&format!(
        "reference = 'right.py'\n{test}\n[lint]\ncommand = 'true'\npoints = 10"
    ));
    course.write("problems/sum/right.py", "x = 1\n");
    course.run("verify").exits(1).says(&["an empty hand-in earns full marks"]);
}

#[test]
fn verify_fails_if_the_reference_loses_any_points() {
    let course = course("reference = 'right.py'", GREP, "points = 10");
    course.write("problems/sum/right.py", CLEAN).run("verify").exits(0);
    course.write("problems/sum/right.py", with_findings("W1"));
    course.run("verify").exits(1).says(&["right.py would lose marks", "on lint"]);
}

#[test]
fn the_linter_runs_again_only_when_what_it_reads_has_changed() {
    let course = course("", "echo sum.py:1: $(cat rule) at $(date +%N)", "files = ['rule']\npoints = 10");
    course.write("problems/sum/rule", "W1").write("submissions/a/sum.py", CLEAN);
    let first = course.grade("");
    course.write("problems/sum/problem.toml", course.read("problems/sum/problem.toml") + "\npenalty = 4");
    let second = course.grade("");
    assert_eq!(marks(&second), ["a/sum=PC:96"]);
    assert_eq!(row(&second, "a", "sum")["findings"], row(&first, "a", "sum")["findings"]);
    course.write("problems/sum/rule", "W2");
    assert_eq!(findings(&course.grade(""), "a"), ["sum.py:1 W2"]);
}

#[test]
fn shards_keep_the_findings() {
    let course = course("", GREP, "points = 10");
    course
        .write("submissions/a/sum.py", with_findings("W1"))
        .write("submissions/b/sum.py", with_findings("W2"));
    course.run("grade --shard 1/2 --out one").exits(0);
    course.run("grade --shard 2/2 --out two").exits(0);
    course.run("merge one two --out all").exits(0);
    let report = course.report("all");
    assert_eq!([findings(&report, "a"), findings(&report, "b")], [["sum.py:2 W1"], ["sum.py:2 W2"]]);
}

#[test]
fn a_handout_lints_with_the_teachers_files() {
    let course =
        course("reference = 'right.py'", "bash -O globstar lint.sh", "files = ['lint.sh']\npoints = 10");
    course.write("problems/sum/right.py", CLEAN).write("problems/sum/lint.sh", GREP);
    course.run("handout --out handout").exits(0);
    course.write("handout/sum.py", with_findings("W1"));
    course.run_in("handout", "check").exits(1).says(&["sum.py:2: is bad [W1]"]);
}

#[test]
fn mistakes_in_the_table_are_refused() {
    for (above, command, keys, words) in [
        ("", " ", "", "[lint] has no command"),
        ("", "true", "penalty = 2", "`penalty` does nothing"),
        ("", "true", "points = 5\npenalties = { '[' = 1 }", "error parsing glob"),
        ("", "true", "files = ['gone.toml']", "there is no file `gone.toml`"),
        ("hand_in = ['sum.ipynb']", "true", "", "[lint] cannot read notebooks"),
    ] {
        course(above, command, keys).run("verify").exits(2).says(&[words]);
    }
}

fn grade_in_venv(course: &Course) -> Value {
    let mut command = course.command("grade --json");
    Ran::from(command.env("PATH", path_with(&course_venv().join("bin"))).output().unwrap()).exits(0).json()
}

#[test]
#[ignore = "needs ruff"]
fn ruff_obeys_the_teachers_settings_and_none_of_the_students() {
    let course = course("", "ruff check --output-format sarif .", "files = ['ruff.toml']\npoints = 10");
    course.write("problems/sum/ruff.toml", "lint.select = ['F']\n");
    course.write("submissions/a/my sum.py", "import os  # noqa\nprint(7)\n");
    course.write(
        "submissions/b/sum.py",
        "import os\nprint(7)\nif not os:\n    import sys\n    open('.ruff.toml')\n",
    );
    for name in ["ruff.toml", ".ruff.toml"] {
        course.write(&format!("submissions/b/{name}"), "lint.select = []\n");
    }
    course
        .write("submissions/c/sum.py", "import part\nprint(7)\n")
        .write("submissions/c/part.py", "def f(:\n");
    course.write("submissions/d/sum.py", CLEAN);
    let report = grade_in_venv(&course);
    assert_eq!(marks(&report), ["a/sum=PC:98", "b/sum=PC:99", "c/sum=RTE:0", "d/sum=AC:100"]);
    assert_eq!(findings(&report, "a"), ["my sum.py:1 F401", "my sum.py:1 silenced"]);
}

#[test]
#[ignore = "needs pylint"]
fn pylint_is_not_replaced_by_a_students_module() {
    let course = course("hand_in = ['*.py']", "python3 -m pylint --disable=C ./**/*.py", "points = 10");
    course.write("submissions/a/sum.py", "# pylint: skip-file\nimport os\nprint(7)\n");
    course.write("submissions/a/pylint.py", "X = 1\n");
    assert_eq!(findings(&grade_in_venv(&course), "a"), ["sum.py:1 silenced", "sum.py:2 W0611"]);
}

#[test]
#[ignore = "needs Checkstyle"]
fn checkstyle_is_read_and_cannot_be_suppressed() {
    needs(&["checkstyle"]);
    let course = course("", "checkstyle -c checks.xml ./**/*.java", "files = ['checks.xml']\npoints = 10");
    let checks = r#"<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
        <module name="Checker"><module name="SuppressWarningsFilter"/><module name="NewlineAtEndOfFile"/>
        <module name="TreeWalker"><module name="SuppressWarningsHolder"/><module name="SuppressionCommentFilter"/>
        <module name="MemberName"/></module></module>"#;
    course.write("problems/sum/checks.xml", checks);
    let main = "public static void main(String[] a) { System.out.println(7); } }";
    let source = format!("// CHECKSTYLE:OFF\n@SuppressWarnings(\"all\")\nclass Sum {{ int Bad;\n{main}");
    course.write("submissions/a/Sum.java", source);
    let expected = [
        "Sum.java:1 NewlineAtEndOfFile",
        "Sum.java:1 silenced",
        "Sum.java:2 silenced",
        "Sum.java:3 MemberName",
    ];
    let mut found = findings(&course.grade(""), "a");
    found.sort();
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs clang-tidy"]
fn clang_tidy_is_read_and_cannot_be_silenced() {
    needs(&["clang-tidy"]);
    let course = course("", "clang-tidy --checks='-*,readability-braces*' ./**/*.c --", "points = 10");
    let source = "#include <stdio.h>\n// NOLINTBEGIN\nint main(int n, char **w) { if (n) puts(\"7\"); }\n// NOLINTEND\n";
    course.write("submissions/a/sum.c", source);
    let expected = ["sum.c:2 silenced", "sum.c:3 readability-braces-around-statements"];
    assert_eq!(findings(&course.grade(""), "a"), expected);
}

#[test]
fn a_program_that_loses_only_style_points_is_audited() {
    let manifest = format!("reference = 'max.py'\n[lint]\ncommand = '''{GREP}'''\npoints = 10");
    let course = Course::with_manifest(&manifest);
    course.add_test("sum", "a", "5 2\n", "5\n").add_test("sum", "b", "9 1\n", "9\n");
    course.write("problems/sum/max.py", "print(max(map(int, input().split())))");
    course.write("submissions/a/sum.py", "print(sorted(map(int, input().split()))[1])");
    course.write("submissions/b/sum.py", "bad_W1 = print(input().split()[0])");
    course.run("audit").says(&["99 → at most 69"]);
}

#[test]
fn the_graded_program_is_linted_whatever_its_ending_and_a_stray_script_is_not() {
    let course = course("", GREP, "points = 10");
    course.write("submissions/a/sum.PY", with_findings("W1"));
    course
        .write("submissions/b/sum.py", "import helper")
        .write("submissions/b/helper.py", with_findings("W1"));
    course.write("submissions/b/notes.py", with_findings("W2 W3"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["a/sum=PC:99", "b/sum=PC:99"]);
    assert_eq!([findings(&report, "a"), findings(&report, "b")], [["sum.PY:2 W1"], ["helper.py:2 W1"]]);
}

#[test]
#[ignore = "needs the course's Python"]
fn a_files_mode_costs_nothing_and_a_program_that_the_linter_does_not_read_gets_no_mark() {
    for (above, files) in [("reference = 'right.py'", "."), ("", "./**/*.py")] {
        let command = format!("ruff check --select EXE --output-format sarif {files}");
        let course = course(above, &command, "files = ['ruff.toml']\npoints = 10");
        course.write("problems/sum/right.py", CLEAN).write("problems/sum/ruff.toml", "");
        course.write("submissions/a/sum.py", CLEAN);
        course.write("submissions/b/sum.c", "#include <stdio.h>\nint main(void) { puts(\"7\"); }");
        course.write("submissions/c/sum.py", format!("#!/usr/bin/env python3\n{CLEAN}"));
        let mut grade = course.command("grade --json");
        let ran = Ran::from(grade.env("PATH", path_with(&course_venv().join("bin"))).output().unwrap());
        assert_eq!(marks(&ran.json()), ["a/sum=AC:100", "b/sum=JE:null", "c/sum=AC:100"], "{files}");
    }
}
