//! A case of a Python suite earns its points only by running and passing, and one mistake costs only its own cases.

use crate::suites_python::{ADD, TESTS, course, halving, names, under_both};
use crate::support::{Course, assert_has, marks, message, row, verdicts};

under_both! {
    a_failed_teardown_fails_the_case_before_it,
    an_object_that_equals_everything_passes_no_comparison,
    a_case_may_ask_for_an_object_that_equals_everything,
    a_broken_module_costs_only_the_cases_that_use_it,
    a_test_that_cannot_run_is_the_problems_fault,
    a_file_of_a_folder_is_searched_whatever_its_name,
    a_coroutine_that_is_never_awaited_is_no_pass,
    a_case_that_is_expected_to_fail_is_left_out,
    a_visible_failure_shows_its_statement_and_its_subtest,
    asking_for_too_much_input_gets_a_hint,
    #[ignore = "needs gradescope-utils"]
    a_score_that_a_case_sets_counts_within_its_weight,
}

pub fn change_manifest(course: &Course, from: &str, to: &str) {
    course.write("problems/sum/problem.toml", course.read("problems/sum/problem.toml").replace(from, to));
}

fn a_failed_teardown_fails_the_case_before_it(framework: &str) {
    let tests = "import unittest, calc
def tearDownModule(): calc.halve(3)
class A(unittest.TestCase):
    def test_1(self): pass
    def test_2(self): pass
    @classmethod
    def tearDownClass(cls): calc.halve(1)
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): calc.halve(2)
    def test_1(self): pass
";
    let course = course(framework, tests, "");
    let students = [
        ("class-raises", "assert n != 1", "AC WA AC"),
        ("class-exits", "n == 1 and os._exit(0)", "AC RTE AC"),
        ("set-up-exits", "n == 2 and os._exit(0)", "AC AC RTE"),
        ("module-raises", "1 / (n - 3)", "AC AC RTE"),
        ("module-exits", "n == 3 and os._exit(0)", "AC AC RTE"),
    ];
    for (student, body, _) in students {
        course.write(&format!("submissions/{student}/calc.py"), halving(body));
    }
    let report = course.grade("");
    for (student, _, expected) in students {
        assert_eq!(verdicts(&report, student), expected, "{student}");
    }
}

fn an_object_that_equals_everything_passes_no_comparison(framework: &str) {
    let tests = "import unittest
from calc import halve
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(4, halve(8))
    def test_2(self): assert {'a': [halve(8)]} == {'a': [4]}
    def test_3(self): self.assertAlmostEqual(halve(8), 4)
    def test_4(self):
        if halve(8) != 4: self.fail()
    def test_5(self): assert halve(8) in (4, 5)
    def test_6(self): self.assertIsNotNone(halve(8))
";
    let course = course(framework, tests, "");
    let class = |test: &str| {
        format!(
            "class Half:\n    def __init__(self, n): self.n = n\n    def __eq__(self, other): return {test}\n\
             def halve(n): return Half(n // 2)\n"
        )
    };
    course.write("submissions/stub/calc.py", class("True"));
    course.write("submissions/honest/calc.py", class("self.n == getattr(other, 'n', other)"));
    course.write("submissions/borrows/calc.py", "from unittest.mock import ANY\nhalve = lambda n: ANY\n");
    let report = course.grade("");
    assert_eq!(verdicts(&report, "stub"), "WA WA WA WA WA AC");
    assert_eq!(verdicts(&report, "borrows"), "WA WA WA WA WA AC");
    assert_eq!(verdicts(&report, "honest"), "AC AC AC AC AC AC");
    assert_has(&course.read("report/feedback/stub.txt"), &["equal to everything"]);
}

fn a_case_may_ask_for_an_object_that_equals_everything(framework: &str) {
    let tests = "import unittest, calc
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(calc.Joker(), 7)
    def test_2(self): self.assertEqual(calc.seven(), 7)
";
    let joker = "class Joker:\n    def __eq__(self, other): return True\n";
    let course = course(framework, tests, "");
    course.write("problems/sum/calc.py", format!("{joker}seven = lambda: 7\n"));
    course.write("submissions/ada/calc.py", format!("{joker}seven = Joker\n"));
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
}

fn a_broken_module_costs_only_the_cases_that_use_it(framework: &str) {
    let tests = "import unittest
import calc
from parts import halve
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(calc.add(1, 2), 3)
    def test_2(self): self.assertEqual(halve(8), 4)
    def test_3(self): self.assertRaises(Exception, halve, None)
";
    let course = course(framework, tests, "");
    change_manifest(&course, "'calc.py'", "'own'");
    let halve = "def halve(n):\n    return n // 2\n";
    for (folder, calc, parts) in [
        ("problems/sum/own", ADD, halve),
        ("submissions/ada", ADD, "\ndef halve(n:\n"),
        ("submissions/bo", "def add(:\n", halve),
        ("submissions/cleo", ADD, "halve = 1 / 0\n"),
        ("submissions/dov", "def add(:\n", "def halve(:\n"),
    ] {
        course.write(&format!("{folder}/calc.py"), calc).write(&format!("{folder}/parts.py"), parts);
    }
    let report = course.grade("");
    assert_eq!(
        ["ada", "bo", "cleo"].map(|student| verdicts(&report, student)),
        ["AC CE CE", "CE AC AC", "AC RTE RTE"]
    );
    assert_eq!(marks(&report)[3], "dov/sum=CE:0");
    assert_has(&course.read("report/feedback/ada.txt"), &["syntax error", "line 2 of parts.py"]);
}

fn a_test_that_cannot_run_is_the_problems_fault(framework: &str) {
    let mut mistakes = vec![
        ("    def test_1(self): pass\n", "`test_1` in line 5 of test_calc.py never runs, since a later"),
        ("class Checks:\n    def test_4(self): pass\n", "`test_4` in line 12 of test_calc.py never runs"),
        ("        def test_4(self): pass\n", "`test_4` in line 11 of test_calc.py never runs"),
        ("    async def test_4(self): pass\n", "T.test_4"),
    ];
    if framework == "unittest" {
        mistakes.push(("def test_4(): pass\n", "`framework = \"pytest\"`"));
        mistakes.push(("    def test_4(self): yield\n", "its body never runs"));
    }
    for (more, words) in mistakes {
        let course = course(framework, &format!("{TESTS}{more}"), "");
        let report =
            course.write("submissions/ada/calc.py", halving("pass")).run("grade --json").exits(3).json();
        assert_eq!(marks(&report), ["ada/sum=JE:null"], "{more}");
        assert_has(message(&report, "ada"), &[words]);
    }
}

fn a_file_of_a_folder_is_searched_whatever_its_name(framework: &str) {
    let course = course(framework, "", "");
    change_manifest(&course, "'test_calc.py'", "'checks'");
    let shared = "class Shared:\n    def test_shared(self): test_value(self)\ndef test_value(case): pass\n";
    let edges = "import unittest, calc, shared
class Edges(shared.Shared, unittest.TestCase):
    def test_zero(self): self.assertEqual(calc.halve(0), 0)
";
    course.write("problems/sum/checks/shared.py", shared).write("problems/sum/checks/edges.py", edges);
    course.write("problems/sum/checks/make_data.py", "raise SystemExit('this is not to be imported')\n");
    let report = course.write("submissions/ada/calc.py", halving("n += 2")).grade("");
    assert_eq!(names(&report), ["unit/Edges.test_shared", "unit/Edges.test_zero"]);
    assert_eq!(verdicts(&report, "ada"), "AC WA");
}

fn a_coroutine_that_is_never_awaited_is_no_pass(framework: &str) {
    let tests = "import unittest, calc
class T(unittest.IsolatedAsyncioTestCase):
    def test_1(self): self.assertTrue(calc.is_even(2))
    async def test_2(self): self.assertEqual(await calc.one(), 1)
";
    let one = "async def one():\n    return 1\n";
    let course = course(framework, tests, "");
    course.write("problems/sum/calc.py", format!("{one}def is_even(n): return n % 2 == 0\n"));
    course.write("submissions/ada/calc.py", format!("{one}async def is_even(n): return False\n"));
    // What a program drops by itself is its own business.
    course.write("submissions/bo/calc.py", format!("{one}def is_even(n): return one() and n % 2 == 0\n"));
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["RTE AC", "AC AC"]);
    assert_has(message(&report, "ada"), &["`is_even` is a coroutine"]);
}

fn a_case_that_is_expected_to_fail_is_left_out(framework: &str) {
    let more = "    @unittest.expectedFailure\n    def test_4(self): pass\n";
    let course = course(framework, &format!("{TESTS}{more}"), "");
    let report = course.write("submissions/ada/calc.py", halving("pass")).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC AC AC");
    assert_has(&report["warnings"].to_string(), &["left out: T.test_4"]);
}

fn a_visible_failure_shows_its_statement_and_its_subtest(framework: &str) {
    let tests = "import unittest, calc
class T(unittest.TestCase):
    def check(self, n, half): self.assertEqual(calc.halve(n), half)
    def test_1(self):
        self.check(8642,
                   4321)
    def test_2(self):
        for n in (0, 70, 90):
            with self.subTest('large', n=n): self.assertTrue(calc.halve(n) == n // 2)
";
    let course = course(framework, tests, "visible = true");
    course.write("submissions/ada/calc.py", halving("n = 0")).grade("");
    let evidence = ["self.check(8642,", "  4321)", "subtest [large] (n=70): False is not true"];
    assert_has(&course.read("report/feedback/ada.txt"), &evidence);

    change_manifest(&course, "true", "false");
    assert_has(&course.grade("").to_string(), &evidence);
    let letter = course.read("report/feedback/ada.txt");
    assert!(evidence.iter().all(|part| !letter.contains(part)), "{letter}");
}

fn asking_for_too_much_input_gets_a_hint(framework: &str) {
    for keyboard in ["'builtins.input', side_effect=['3']", "'sys.stdin', io.StringIO('3')"] {
        let tests = format!(
            "import io, unittest, calc\nfrom unittest.mock import patch\nclass T(unittest.TestCase):\n    \
             def test_1(self):\n        with patch({keyboard}): self.assertEqual(calc.ask(), 3)\n"
        );
        let course = course(framework, &tests, "");
        course.write("problems/sum/calc.py", "ask = lambda: int(input())\n");
        course.write(
            "submissions/ada/calc.py",
            "def ask():\n    n = int(input())\n    input()\n    return n\n",
        );
        let report = course.write("submissions/bo/calc.py", "ask = lambda: [][int(input())]\n").grade("");
        assert_has(&row(&report, "ada", "sum")["hints"].to_string(), &["more input", "line 3 of calc.py"]);
        assert!(!row(&report, "bo", "sum").to_string().contains("more input"));
    }
}

fn a_score_that_a_case_sets_counts_within_its_weight(framework: &str) {
    let tests = "import unittest, calc
from unittest.mock import patch
from gradescope_utils.autograder_utils.decorators import partial_credit
def bare(test):
    def test_inside(self): test(self)
    return test_inside
class T(unittest.TestCase):
    @partial_credit(10)
    def test_1(self, set_score=None): set_score(14 - calc.halve(8))
    @partial_credit(10)
    def test_2(self, set_score=None): set_score(6 * calc.halve(8) - 14)
    @partial_credit(10)
    def test_3(self, set_score=None):
        set_score(10)
        self.assertEqual(calc.halve(8), 4)
    @patch('builtins.input')
    @partial_credit(10)
    def test_4(self, keyboard, set_score=None): set_score(2 + 2 * calc.halve(8))
    @bare
    @partial_credit(10)
    def test_5(self, set_score=None): set_score(6 + calc.halve(8))
";
    let course = course(framework, tests, "points = 50");
    let report = course.write("submissions/ada/calc.py", halving("n = 0")).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC WA AC PC PC");
    assert_eq!(marks(&report), ["ada/sum=WA:28"]);
}
