//! What a teacher can get wrong in a suite. None of it may cost a student anything.

use crate::support::{Course, assert_has, marks, message, needs, verdicts};

const SUITE: &str =
    "reference = 'calc.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_calc.py']\n";
const TESTS: &str = "import unittest, calc
class T(unittest.TestCase):
    def test_one(self): self.assertEqual(calc.ONE, 1)
";

fn course(manifest: &str, tests: &str) -> Course {
    let course = Course::with_manifest(manifest);
    course.write("problems/sum/calc.py", "ONE = 1\n").write("problems/sum/test_calc.py", tests);
    course.write("submissions/ada/calc.py", "ONE = 1\nTWO = 2\n");
    course
}

#[test]
fn a_suite_that_cannot_mark_anyone_is_the_problems_fault() {
    needs(&["python3"]);
    let with = |case: &str| format!("{TESTS}    def test_two(self): {case}\n");
    for (more, tests, words) in [
        (
            "",
            with("self.assertEqual(calc.ONE, 2)"),
            "unit/T.test_two: the reference solution calc.py gets WA: 1 != 2",
        ),
        ("", with("calc.TWO"), "the reference solution calc.py gets RTE: AttributeError"),
        ("", with("__import__('os')._exit(0)"), "T.test_two: the program exited"),
        ("", "import calc\n".into(), "it has no cases"),
        ("", format!("import abacus_kit\n{TESTS}"), "`pip install abacus-kit`"),
        ("", format!("{TESTS}def broken(:\n"), "SyntaxError"),
        ("weights = { '*three*' = 2 }", TESTS.into(), "`*three*` in its `weights` matches no case"),
        ("weights = { '*' = 0 }", TESTS.into(), "every case weighs 0"),
        ("weights = { '*one' = 2, 'T.t*' = 3 }", TESTS.into(), "both match"),
        ("libraries = ['lib/*.whl']", TESTS.into(), "no file matches `lib/*.whl`"),
    ] {
        let course = course(&format!("{SUITE}{more}"), &tests);
        let report = course.run("grade --json").exits(3).json();
        assert_eq!(marks(&report), ["ada/sum=JE:null"], "{words}");
        assert_has(message(&report, "ada"), &[words]);
        let verified = course.run("verify --out checked").says(&[words]);
        assert!(verified.status.is_some_and(|status| status != 0), "{words}");
    }
}

#[test]
fn a_missing_pytest_is_a_judge_error_that_says_what_to_install() {
    let course = course(&SUITE.replace("'unittest'", "'pytest'"), TESTS);
    needs(&["python3"]);
    // Without the `site` module, Python finds no package that was installed.
    course.write("grader.toml", "[language.python]\nrun = '{tool} -S -B {program}/{main}'\n");
    course.run("grade").exits(3).says(&["JE", "`pip install pytest`"]);
}

#[test]
fn a_case_that_the_reference_skips_is_left_out_with_a_warning() {
    needs(&["python3"]);
    let skipped = "    @unittest.skip('later')\n    def test_two(self): pass\n    \
        @unittest.skipIf(not hasattr(calc, 'TWO'), 'extra')\n    def test_three(self): self.fail()\n";
    let report = course(SUITE, &format!("{TESTS}{skipped}")).grade("");
    assert_eq!((verdicts(&report, "ada"), &*marks(&report)[0]), ("AC".into(), "ada/sum=AC:100"));
    assert_has(&report["warnings"].to_string(), &["left out: T.test_three, T.test_two"]);
}

#[test]
fn a_mistake_in_the_table_is_refused_with_its_cause() {
    let changed = |from: &str, to: &str| SUITE.replace(from, to);
    for (manifest, words) in [
        (changed("reference = 'calc.py'", ""), "a suite needs a reference"),
        (changed("name = 'unit'", ""), "this suite needs a name"),
        (changed("framework = 'unittest'", ""), "this suite has no framework"),
        (changed("unittest", "nose"), "nose"),
        (changed("unittest", "junit"), "junit cannot test the reference"),
        (changed("unittest", "command"), "needs the line that runs it"),
        (changed("test_calc.py", "test_none.py"), "there is no file `test_none.py`"),
        (changed("test_calc.py", "../x.py"), "leaves the problem's folder"),
        (format!("{SUITE}run = 'true'"), "remove `run`"),
        (format!("{SUITE}weights = {{ 'a[' = 1 }}"), "glob"),
        (format!("{SUITE}weights = {{ a = -1 }}"), "out of range"),
        (format!("points = 50\n{SUITE}points = 60"), "add up to 60"),
        (format!("{SUITE}[[test]]\nname = 'a'\nstdout = ''"), "this suite has no points"),
        (format!("{SUITE}points = 100\n[[test]]\nname = 'a'\nstdout = ''"), "no points are left for `a`"),
        (format!("{SUITE}points = 5\n[[test]]\nname = 'unit/a'\nstdout = ''"), "is called `unit` too"),
        (format!("{SUITE}[memcheck]\npoints = 0"), "has only suites"),
    ] {
        course(&manifest, TESTS).run("grade").exits(2).says(&[words]);
    }
}

#[test]
fn a_group_can_require_a_suite() {
    needs(&["python3"]);
    let group = "points = 60\n[[group]]\nname = 'runs'\npoints = 30\nrequires = ['unit']";
    let course = course(&format!("{SUITE}{group}"), TESTS);
    course.add_test("sum", "runs/1", "\n", "").write("submissions/bo/calc.py", "ONE = 2\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:90", "bo/sum=WA:0"]);
}
