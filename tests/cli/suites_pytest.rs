//! pytest's settings and plugins.

use crate::suites_earned::change_manifest;
use crate::suites_python::{course, halving, names};
use crate::support::{Course, course_venv, verdicts};

const TESTS: &str = "import pytest
from calc import add, halve
def test_add(): assert add(1, 2) == 3
def check_halve(): assert halve(8) == 4
";
const CHECKS_TOO: &str = "python_functions = test_* check_*\n";

/// With `TESTS` and these files in the suite, and a student whose `halve` is wrong.
fn course_with(files: &[(&str, &str)]) -> Course {
    let course = course("pytest", TESTS, "");
    for (name, text) in files {
        course.write(&format!("problems/sum/{name}"), text);
        let top = name.split('/').next().unwrap();
        change_manifest(&course, "files = [", &format!("files = ['{top}', "));
    }
    course.write("submissions/ada/calc.py", halving("n = 0"));
    course
}

#[test]
#[ignore = "needs pytest"]
fn the_settings_are_those_that_pytest_would_find() {
    let hidden_file = course_with(&[(".pytest.ini", &format!("[pytest]\n{CHECKS_TOO}"))]);
    let later_file = course_with(&[
        ("pyproject.toml", "[tool.other]\n"),
        ("setup.cfg", &format!("[tool:pytest]\n{CHECKS_TOO}")),
    ]);
    let nested =
        course_with(&[("more/pytest.ini", &format!("[pytest]\n{CHECKS_TOO}")), ("more/test_more.py", TESTS)]);
    change_manifest(&nested, ", 'test_calc.py'", "");
    for course in [hidden_file, later_file, nested] {
        assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
    }
}

#[test]
#[ignore = "needs pytest"]
fn the_settings_say_which_files_and_cases_count() {
    let marked = "import pytest
@pytest.mark.xfail
def test_loose(): pass
@pytest.mark.xfail(strict=True)
def test_strict(): pass
@pytest.mark.slow
def test_deselected(): pass
def test_kept(): pass
";
    let course = course_with(&[
        ("pytest.ini", "[pytest]\npython_files = *_spec.py\naddopts = -m 'not slow'\n"),
        ("more/conftest.py", "collect_ignore = ['test_old.py']\n"),
        ("more/test_old.py", "def test_old(): assert False\n"),
        ("more/marked_spec.py", marked),
    ]);
    assert_eq!(names(&course.grade("")), ["unit/test_calc.test_add", "unit/more.marked_spec.test_kept"]);
}

#[test]
#[ignore = "needs pytest"]
fn options_for_order_and_for_several_processes_do_no_harm() {
    let course = course_with(&[(
        "pytest.ini",
        &format!("[pytest]\naddopts = --ff -x -n auto --dist=load\n{CHECKS_TOO}"),
    )]);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
}

#[test]
#[ignore = "needs pytest with plugins"]
fn an_installed_plugin_is_loaded_only_for_a_suite_that_needs_it() {
    let python = course_venv().with_file_name("plugins-venv").join("bin/python");
    let is_loaded =
        "def test_is_loaded(pytestconfig): assert pytestconfig.pluginmanager.hasplugin('rerunfailures')";
    let plain = format!("{is_loaded} is False\n");
    let with_fixture = "import calc\ndef test_spy(mocker): assert mocker.spy(calc, 'halve')(8) == 4\n";
    let with_mark = format!("import pytest\n@pytest.mark.flaky\ndef test_flaky(): pass\n{is_loaded}\n");
    for (tests, expected) in [(&*plain, "AC AC"), (with_fixture, "WA AC"), (&with_mark, "AC AC AC")] {
        let course = course_with(&[("test_more.py", tests), ("pytest.ini", "[pytest]\naddopts = -n 2\n")]);
        course.write("grader.toml", format!("[language.python]\ntool = {python:?}\n"));
        assert_eq!(verdicts(&course.grade(""), "ada"), expected, "{tests}");
    }
}
