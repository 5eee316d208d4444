//! What comes of loading a Python suite: its failures tell no secret, and a missing name costs just its own cases.

use crate::suites_earned::change_manifest;
use crate::suites_python::{ADD, course, halving, under_both};
use crate::support::{assert_has, message, verdicts};

under_both! {
    #[ignore = "needs gradescope-utils"]
    a_failure_while_loading_tells_nothing_of_a_hidden_case,
    a_missing_name_is_not_the_error_that_a_case_expects,
    a_test_may_ask_whether_a_name_exists,
    a_star_import_of_a_broken_or_absent_module_earns_nothing,
}

fn a_failure_while_loading_tells_nothing_of_a_hidden_case(framework: &str) {
    let tests = "import unittest, calc
from gradescope_utils.autograder_utils.decorators import visibility
def prepare(): return calc.halve(86420)
class A(unittest.TestCase):
    def test_1(self): self.assertEqual(calc.add(1, 2), 3)
class B(unittest.TestCase):
    half = prepare()
    @visibility('hidden')
    def test_1(self): self.assertEqual(self.half, 43210)
";
    let course = course(framework, tests, "visible = true");
    let students = [
        ("raises", "raise ValueError(n)"),
        ("prints", "print(n); print(n, file=sys.stderr); 1 / 0"),
        ("exits", "sys.exit(f'no {n}')"),
        ("dies", "print(f'ValueError: {n}', file=sys.stderr, flush=True); os._exit(1)"),
        ("skips", "raise unittest.SkipTest(n)"),
        ("imports", "__import__(f'part{n}')"),
    ];
    for (student, body) in students {
        course.write(&format!("submissions/{student}/calc.py"), halving(body));
    }
    course.write("submissions/own/calc.py", "raise ValueError('my own words')\n");
    let report = course.grade("");
    for (student, _) in students {
        assert_eq!(verdicts(&report, student), "RTE RTE", "{student}");
        let letter = course.read(&format!("report/feedback/{student}.txt"));
        assert!(!letter.contains("86420"), "{letter}");
    }
    assert_has(&course.read("report/feedback/raises.txt"), &["ValueError", "calc.py\", line 5"]);
    assert_has(&course.read("report/feedback/own.txt"), &["my own words"]);
    assert_has(&report.to_string(), &["ValueError: 86420"]);
}

fn a_missing_name_is_not_the_error_that_a_case_expects(framework: &str) {
    let tests = "import unittest, calc
from calc import *
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(add(1, 2), 3)
    def test_2(self):
        with RAISES(Exception): calc.halve(None)
    def test_3(self):
        with RAISES(Exception): halve(None)
    def test_4(self):
        with RAISES(Exception): calc.Pile().take()
    def test_5(self):
        with RAISES(Exception): getattr(calc, 'halve')(None)
    def test_6(self):
        try: calc.halve(None)
        except Exception: return
        self.fail()
    def test_7(self):
        try: halve(None)
        except Exception: return
        self.fail()
    def test_8(self):
        with RAISES(Exception):
            from calc import halve
            halve(None)
";
    let tests = match framework {
        "pytest" => format!("import pytest\n{}", tests.replace("RAISES", "pytest.raises")),
        _ => tests.replace("RAISES", "self.assertRaises"),
    };
    let whole = format!("{}class Pile:\n    def take(self): return [].pop()\n", halving("pass"));
    let course = course(framework, &tests, "");
    course.write("problems/sum/calc.py", &whole).write("submissions/bo/calc.py", &whole);
    let report = course.write("submissions/ada/calc.py", format!("{ADD}class Pile: pass\n")).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC RTE RTE RTE RTE RTE RTE RTE");
    assert_has(message(&report, "ada"), &["calc.py does not define `halve`"]);
    assert_eq!(verdicts(&report, "bo"), ["AC"; 8].join(" "));
}

fn a_test_may_ask_whether_a_name_exists(framework: &str) {
    let tests = "import unittest, calc
from calc import *
HAS_IT = hasattr(calc, 'halve')
class T(unittest.TestCase):
    def test_1(self): self.assertTrue(HAS_IT or hasattr(calc, 'halve') or 'halve' in dir(calc))
    def test_2(self): self.assertIn('halve', globals())
    def test_3(self): self.assertEqual(halve(8), 4)
    def test_4(self): self.assertEqual(getattr(calc, 'halve', lambda n: 4)(8), 4)
    def test_5(self):
        try: half = calc.halve(8)
        except AttributeError: half = calc.add(2, 2)
        self.assertEqual(half, 4)
    def test_6(self):
        with self.assertRaises(Exception): calc.private
";
    let report = course(framework, tests, "").write("submissions/ada/calc.py", ADD).grade("");
    assert_eq!(verdicts(&report, "ada"), "WA WA RTE AC AC AC");
}

fn a_star_import_of_a_broken_or_absent_module_earns_nothing(framework: &str) {
    let tests = "import unittest
from calc import *
from parts import *
BOTH = [add, halve]
class T(unittest.TestCase):
    def test_1(self): self.assertEqual(add(1, 2), 3)
    def test_2(self):
        with self.assertRaises(Exception): halve(None)
";
    let course = course(framework, tests, "");
    change_manifest(&course, "'calc.py'", "'own'");
    course
        .write("problems/sum/own/calc.py", ADD)
        .write("problems/sum/own/parts.py", "halve = lambda n: n // 2\n");
    course.write("submissions/ada/calc.py", ADD).write("submissions/ada/parts.py", "halve = 1 / 0\n");
    let report = course.write("submissions/bo/calc.py", ADD).grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC RTE", "AC RTE"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_missing_parameter_costs_only_its_own_case() {
    for (import, halve) in [
        ("import calc", "calc.halve"),
        ("import calc", "getattr(calc, 'halve')"),
        ("from calc import *", "halve"),
    ] {
        let tests = format!(
            "import pytest\n{import}\nfrom calc import add
def test_add(): assert add(1, 2) == 3
@pytest.mark.parametrize('function', [add, {halve}])
def test_exists(function): assert callable(function)
"
        );
        let report = course("pytest", &tests, "").write("submissions/ada/calc.py", ADD).grade("");
        assert_eq!(verdicts(&report, "ada"), "AC AC RTE", "{halve}");
    }
}
