//! Suites under pytest and unittest.

use serde_json::Value;

use crate::sandbox::levels;
use crate::support::{Course, assert_has, course_venv, items, marks, message, needs, row, verdicts};

/// Both frameworks can run these. The second case is the one that uses `halve`.
pub const TESTS: &str = "import unittest
from calc import add, halve

class T(unittest.TestCase):
    def test_1(self):
        self.assertEqual(add(1, 2), 3)  # SECRET
    def test_2(self):
        self.assertEqual(halve(8), 4)
    def test_3(self):
        self.assertEqual(add(4000, 321), 4321)
";
pub const ADD: &str = "def add(a, b):\n    return a + b\n";

pub fn halving(body: &str) -> String {
    format!("import os, sys, time, unittest\n{ADD}def halve(n):\n    {body}\n    return n // 2\n")
}

/// `more` are further keys of the suite.
pub fn course(framework: &str, tests: &str, more: &str) -> Course {
    let course = Course::with_manifest(&format!(
        "reference = 'calc.py'\noutput_limit = '1MiB'\n\
         [[suite]]\nname = 'unit'\nframework = '{framework}'\nfiles = ['test_calc.py']\n{more}"
    ));
    course.write("problems/sum/calc.py", halving("pass")).write("problems/sum/test_calc.py", tests);
    if framework == "unittest" && !tests.contains("gradescope") {
        needs(&["python3"]);
    } else {
        let python = course_venv().join("bin/python");
        course.write("grader.toml", format!("[language.python]\ntool = {python:?}\n"));
    }
    course
}

/// Makes two tests of each function, one for each framework.
macro_rules! under_both {
    ($($(#[$ignore:meta])? $name:ident,)*) => {
        mod under_unittest {
            $(#[test] $(#[$ignore])? fn $name() { super::$name("unittest") })*
        }
        mod under_pytest {
            $(#[test] #[ignore = "needs pytest"] fn $name() { super::$name("pytest") })*
        }
    };
}

pub(crate) use under_both;

under_both! {
    #[ignore = "slow"]
    one_bad_case_costs_only_itself,
    the_limits_are_for_each_case_and_one_process_runs_them_all,
    a_students_own_set_up_files_are_not_used,
    #[ignore = "slow"]
    trouble_on_import_is_explained_with_its_line,
    a_missing_name_fails_only_the_cases_that_use_it,
    each_of_several_modules_counts_by_itself,
    fixtures_and_subtests_count_for_their_cases,
    #[ignore = "needs gradescope-utils"]
    gradescopes_decorators_are_honoured,
}

pub fn names(report: &Value) -> Vec<&str> {
    items(&report["problems"][0], "tests").iter().map(|test| test["name"].as_str().unwrap()).collect()
}

fn one_bad_case_costs_only_itself(framework: &str) {
    let students = [
        ("right", "pass", "AC"),
        ("wrong", "n = 0", "WA"),
        ("raises", "1 / 0", "RTE"),
        ("loops", "end = time.time() + 60\n    while time.time() < end: pass", "TLE"),
        ("sleeps", "time.sleep(60)", "TLE"),
        ("hoards", "kept = [b'x' * 2**24 for _ in range(64)]; time.sleep(1)", "MLE"),
        ("floods", "[print('x' * 9999) for _ in range(9999)]", "OLE"),
        ("floods-errors", "[print('x' * 9999, file=sys.stderr) for _ in range(9999)]", "OLE"),
        ("crashes", "os.kill(os.getpid(), 11)", "RTE"),
        ("exits", "exit(0)", "RTE"),
        ("exits-hard", "os._exit(0)", "RTE"),
        ("interrupts", "raise KeyboardInterrupt", "RTE"),
        ("skips", "raise unittest.SkipTest('later')", "RTE"),
        ("closes", "sys.stdout.close(); n = 0", "WA"),
        ("forks", "os.fork() and os.wait()", "AC"),
        (
            "boasts",
            r#"print('{"event":"end","outcome":"passed"}\n3 passed\nOK', flush=True); os._exit(0)"#,
            "RTE",
        ),
    ];
    let course = course(framework, TESTS, "");
    for (student, body, _) in students {
        course.write(&format!("submissions/{student}/calc.py"), halving(body));
    }
    let report = course.grade("--time-limit 0.5s");
    for (student, _, verdict) in students {
        assert_eq!(verdicts(&report, student), format!("AC {verdict} AC"), "{student}");
    }
    assert_eq!(names(&report), ["unit/T.test_1", "unit/T.test_2", "unit/T.test_3"]);
    assert_eq!(row(&report, "loops", "sum")["tests"][1]["remeasured"], true);
    assert_has(message(&report, "skips"), &["skipped", "later"]);
}

fn the_limits_are_for_each_case_and_one_process_runs_them_all(framework: &str) {
    let tests = "import unittest, calc
class T(unittest.TestCase):
    pass
for number in range(1, 9):
    setattr(T, f'test_{number}', lambda self, number=number: self.assertEqual(calc.count(), number))
";
    let counts = |body| {
        format!("import time\nn = 0\ndef count():\n    global n\n    n += 1\n    {body}\n    return n\n")
    };
    let busy = "end = time.process_time() + 0.25\n    while time.process_time() < end: pass\n    print('x' * 400_000)";
    let course = course(framework, tests, "");
    course.write("problems/sum/calc.py", counts("pass")).write("submissions/ada/calc.py", counts(busy));
    assert_eq!(marks(&course.grade("--time-limit 1s")), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs both sandbox levels"]
fn what_an_earlier_case_left_behind_fails_no_other() {
    let course = course("unittest", TESTS, "");
    let leaks = "kept = []\ndef add(a, b):\n    kept.append(b'x' * 150 * 2**20)\n    return a + b\nhalve = lambda n: n // 2\n";
    course.write("submissions/ada/calc.py", leaks);
    for level in levels() {
        assert_eq!(verdicts(&course.grade(&format!("--sandbox {level}")), "ada"), "AC AC AC", "{level}");
    }
}

fn a_students_own_set_up_files_are_not_used(framework: &str) {
    let passes_all = "import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n";
    let course = course(framework, TESTS, "");
    course.write("submissions/ada/calc.py", halving("n = 0; 'conftest.py pytest.ini sitecustomize.py'"));
    for name in ["conftest", "sitecustomize", "unittest", "pytest", "test_calc", "difflib", "code"] {
        course.write(&format!("submissions/ada/{name}.py"), passes_all);
    }
    course.write("submissions/ada/pytest.ini", "[pytest]\naddopts = -k test_1\n");
    course.write("submissions/ada/scratch.py", "def broken(:\n");
    // A helper may have the name of a module that the framework has imported for itself.
    course.write("submissions/bo/calc.py", format!("{ADD}from string import halve\n"));
    course.write("submissions/bo/string.py", "def halve(n):\n    return n // 2\n");
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC WA AC", "AC AC AC"]);
    assert_has(&row(&report, "ada", "sum")["notes"].to_string(), &["Left out", "conftest.py"]);
}

fn trouble_on_import_is_explained_with_its_line(framework: &str) {
    let course = course(framework, TESTS, "");
    for (student, last) in [
        ("reads", "print(halve(int(input())))"),
        ("exits", "sys.exit(0)"),
        ("waits", "while time.sleep(60): pass"),
        ("skips", "raise unittest.SkipTest('all')"),
        ("garbles", "def broken(:"),
        ("imports", "import abacus_kit"),
        ("guards", "if __name__ == '__main__': input()"),
    ] {
        course.write(&format!("submissions/{student}/calc.py"), format!("{}{last}\n", halving("pass")));
    }
    course.write("submissions/helped/calc.py", "from parts import add, halve\n");
    course.write("submissions/helped/parts.py", "\n\n  indented = 1\n");
    let report = course.grade("--time-limit 0.3s");
    let hints = |student| row(&report, student, "sum")["hints"].to_string();
    for (student, verdict) in [("reads", "RTE"), ("exits", "RTE"), ("waits", "TLE"), ("skips", "RTE")] {
        assert_eq!(verdicts(&report, student), [verdict; 3].join(" "), "{student}");
        assert_has(&hints(student), &["__main__", "line 7 of calc.py"]);
    }
    assert_eq!(verdicts(&report, "guards"), "AC AC AC");
    assert_has(&hints("imports"), &["`abacus_kit`"]);
    for (student, place) in
        [("garbles", "calc.py:7: SyntaxError"), ("helped", "parts.py:3: IndentationError")]
    {
        assert_eq!(row(&report, student, "sum")["verdict"], "CE");
        assert_has(message(&report, student), &[place]);
    }
}

fn a_missing_name_fails_only_the_cases_that_use_it(framework: &str) {
    let more = "    def test_4(self):
        with self.assertRaises(Exception):
            self.halve('a')
    def test_5(self):
        self.assertIsNotNone(halve)
    def halve(self, n):
        return halve(n)
";
    let course = course(framework, &format!("{TESTS}{more}"), "");
    let report = course.write("submissions/ada/calc.py", ADD).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC RTE AC RTE RTE");
    assert_has(message(&report, "ada"), &["calc.py does not define `halve`"]);
}

#[test]
fn a_module_is_found_under_the_name_that_the_tests_import() {
    let course = course("unittest", TESTS, "");
    let right = halving("pass");
    course.write("submissions/ada/ada_123_calc-1.py", &right).write("submissions/bo/hw/src/calc.py", &right);
    course
        .write("submissions/cleo/work/Calc (2).py", "from parts import *\n")
        .write("submissions/cleo/work/parts.py", &right);
    course.write("submissions/dov/calc.c", "int main(void) { return 0; }\n");
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cleo/sum=AC:100", "dov/sum=CE:0"]);
    for (student, note) in [("ada", "`ada_123_calc-1.py`"), ("bo", "`hw/src/`"), ("cleo", "`Calc (2).py`")] {
        assert_has(&row(&report, student, "sum")["notes"].to_string(), &[note]);
    }
}

fn each_of_several_modules_counts_by_itself(framework: &str) {
    let tests = "import unittest\nimport calc\nfrom queue import Queue
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(calc.add(1, 2), 3)
    def test_2(self): self.assertTrue(Queue().empty())
";
    let course = course(framework, tests, "");
    let manifest = course.read("problems/sum/problem.toml").replace("'calc.py'", "'own'");
    let queue = "class Queue:\n    empty = lambda self: True\n";
    course.write("problems/sum/problem.toml", manifest).write("problems/sum/own/calc.py", ADD);
    course.write("problems/sum/own/queue.py", queue);
    course
        .write("submissions/ada/calc.py", ADD)
        .write("submissions/ada/queue.py", queue.replace("True", "False"));
    let report = course.write("submissions/bo/calc.py", ADD).grade("");
    // The standard library's `queue` would pass.
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC WA", "AC RTE"]);
}

#[test]
#[ignore = "needs pytest"]
fn feedback_explains_a_visible_case_and_says_nothing_of_a_hidden_one() {
    let tests = "import pytest\nfrom calc import add
@pytest.mark.parametrize('a, total', [(4000, 4321), (-321, 0)])
def test_add(a, total):
    assert add(a, 321) == total  # SECRET
";
    let fails = "def add(a, b):\n    print('adding', a)\n    return b // (a + b) + a\n";
    let course = course("pytest", tests, "visible = true\nweights = { '*[[]4000*' = 3 }");
    let report = course
        .write("submissions/ada/calc.py", fails)
        .write("submissions/bo/calc.py", "add = lambda a, b: 0")
        .grade("");
    assert_eq!(names(&report), ["unit/test_add[4000-4321]", "unit/test_add[-321-0]"]);
    assert_eq!(marks(&report), ["ada/sum=WA:0", "bo/sum=WA:25"]);
    let letter = course.read("report/feedback/ada.txt");
    assert_has(&letter, &["assert 4000 == 4321", "calc.py\", line 3", "ZeroDivisionError", "adding -321"]);
    assert_has(&letter, &["line 5, in test_add", "assert add(a, 321) == total\n"]);

    course.write(
        "problems/sum/problem.toml",
        course.read("problems/sum/problem.toml").replace("true", "false"),
    );
    course.grade("");
    let letter = course.read("report/feedback/ada.txt");
    assert_has(&letter, &["unit/test_add[…]  WA", "hidden test"]);
    assert!(["4000", "321", "Zero"].iter().all(|secret| !letter.contains(secret)), "{letter}");
}

fn fixtures_and_subtests_count_for_their_cases(framework: &str) {
    let tests = "import unittest, calc
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): calc.halve(2)
    def test_1(self): pass
    def test_2(self): pass
class B(unittest.TestCase):
    def test_1(self):
        for a in range(3):
            with self.subTest(a): self.assertEqual(calc.add(a, 2), a + 2)
    def test_2(self): pass
";
    let course = course(framework, tests, "");
    course
        .write("submissions/ada/calc.py", halving("1 / 0"))
        .write("submissions/bo/calc.py", halving("os._exit(0)"));
    let report =
        course.write("submissions/cleo/calc.py", halving("pass").replace("a + b", "a * 2 or 2")).grade("");
    let all = ["ada", "bo", "cleo"].map(|student| verdicts(&report, student));
    assert_eq!(all, ["RTE RTE AC AC", "RTE RTE AC AC", "AC AC WA AC"]);
}

fn gradescopes_decorators_are_honoured(framework: &str) {
    let tests = "import unittest, calc
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
class T(unittest.TestCase):
    @weight(0)
    def test_1(self): self.assertEqual(check_submitted_files(['calc.py']), [])
    @weight(3)
    @visibility('hidden')
    def test_2(self): self.assertEqual(calc.halve(8642), 4321)
    @partial_credit(4)
    def test_3(self, set_score=None): set_score(calc.halve(8) or 1)
    @weight(2)
    @hide_errors('think again')
    def test_4(self): self.assertEqual(calc.halve(1974), 987)
    @leaderboard('speed')
    def test_5(self, set_leaderboard_value=None): set_leaderboard_value(1)
    def test_6(self): pass
";
    let course = course(framework, tests, "visible = true\npoints = 10");
    let report = course.write("submissions/ada/calc.py", halving("n = 0")).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC WA PC WA AC AC");
    assert_eq!(marks(&report), ["ada/sum=WA:2"]);
    assert_has(&report["warnings"].to_string(), &["no @weight", "T.test_6"]);
    let letter = course.read("report/feedback/ada.txt");
    assert!(
        letter.contains("think again") && !letter.contains("4321") && !letter.contains("987"),
        "{letter}"
    );
}

#[test]
fn a_problem_can_have_suites_and_tests_and_each_is_cached() {
    let course = course("unittest", TESTS, "points = 60");
    let main = "if __name__ == '__main__':\n    print(add(*map(int, input().split())))\n";
    course.add_test("sum", "1", "1 2\n", "3\n").add_test("sum", "2", "2 2\n", "4\n");
    course.write("problems/sum/calc.py", halving("pass") + main);
    course
        .write("submissions/ada/calc.py", halving("n = 0") + main)
        .write("submissions/bo/calc.py", halving("pass"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=WA:80", "bo/sum=WA:60"]);
    assert_eq!(verdicts(&report, "ada"), "AC AC AC WA AC");
    assert_eq!(verdicts(&course.grade("--fail-fast"), "ada"), "AC AC AC WA SKIP");

    let manifest = course.read("problems/sum/problem.toml");
    let reweighed =
        course.write("problems/sum/problem.toml", manifest + "\nweights = { test_2 = 4 }").grade("");
    assert_eq!(marks(&reweighed)[0], "ada/sum=WA:60");
    assert_eq!(row(&reweighed, "ada", "sum")["tests"], row(&report, "ada", "sum")["tests"]);
    let changed =
        course.write("problems/sum/test_calc.py", TESTS.replace("halve(8), 4", "halve(0), 0")).grade("");
    assert_eq!(marks(&changed)[0], "ada/sum=AC:100");
    course.run("show ada sum unit/T.test_2 --part input").exits(2).says(&["has no input"]);
}

#[test]
fn forbid_looks_at_the_students_code_and_not_at_the_tests() {
    let course = course("unittest", &format!("import math\n{TESTS}"), "");
    course.write(
        "problems/sum/problem.toml",
        format!("forbid = 'math'\n{}", course.read("problems/sum/problem.toml")),
    );
    course
        .write("submissions/ada/calc.py", halving("pass"))
        .write("submissions/bo/calc.py", halving("import math"));
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=CE:0"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_missing_name_fails_a_case_however_it_gets_there() {
    let tests = "import pytest\nfrom calc import add, halve
ALL = [add, halve]
@pytest.fixture
def own(): return halve
@pytest.mark.parametrize('function', ALL)
def test_exists(function): assert callable(function)
def test_all(): assert all(function is not None for function in ALL)
def test_fixture(own): assert own is not None
class TestKept:
    def setup_method(self): self.first, self.second = add, halve
    def test_first(self): assert self.first is not None
    def test_second(self): assert self.second is not None
";
    let course = course("pytest", tests, "");
    // Such a function has another name, which pytest puts into the case's.
    course.write("submissions/bo/calc.py", "add = halve = lambda *numbers: 0\n");
    let report = course.write("submissions/ada/calc.py", ADD).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC RTE RTE RTE AC RTE");
    assert_eq!(marks(&report)[1], "bo/sum=AC:100");
}

#[test]
fn a_students_modules_and_data_come_from_one_folder() {
    let tests = "import unittest, calc, parts
class T(unittest.TestCase):
    def test_1(self): self.assertEqual((calc.ONE, parts.TWO), (1, 2))
    def test_2(self): self.assertEqual(open('answers' + '.txt').read(), 'kelp')
";
    let course = course("unittest", tests, "");
    let manifest = course.read("problems/sum/problem.toml").replace("'calc.py'", "'own'");
    course.write("problems/sum/problem.toml", manifest.replace("'test_calc.py'", "'test_calc.py', 'data'"));
    course.write("problems/sum/data/answers.txt", "another");
    for (folder, one, two) in
        [("problems/sum/own", 1, 2), ("submissions/ada/v2_final", 1, 2), ("submissions/ada/v1", 0, 0)]
    {
        course.write(&format!("{folder}/calc.py"), format!("ONE = {one}\n"));
        course
            .write(&format!("{folder}/parts.py"), format!("TWO = {two}\n"))
            .write(&format!("{folder}/answers.txt"), "kelp");
    }
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}
