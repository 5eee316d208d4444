//! A Python course with a virtual environment.

use crate::sandbox::levels;
use crate::support::{Course, Ran, assert_has, course_venv, marks, needs, path_with, row};

const WITH_NUMPY: &str =
    "import numpy\nprint(int(numpy.ones(2) @ numpy.array(input().split(), dtype=int)))\n";

#[test]
#[ignore = "needs numpy"]
fn numpy_works_from_the_active_environment_at_both_levels() {
    let venv = course_venv();
    let course = Course::with_sum();
    course.write("submissions/ada/sum.py", WITH_NUMPY);
    for level in levels() {
        let mut grade = course.command(&format!("grade --json --sandbox {level}"));
        let report =
            Ran::from(grade.env("PATH", path_with(&venv.join("bin"))).output().unwrap()).exits(0).json();
        assert_eq!(marks(&report), ["ada/sum=AC:100"], "{level}");
    }
    course.write("grader.toml", format!("[language.python]\ntool = {:?}\n", venv.join("bin/python")));
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}

#[test]
fn a_module_that_is_not_installed_is_named_to_the_student_and_the_teacher() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let report = course.write("submissions/ada/sum.py", "import abacus_kit\n").grade("");
    assert_has(&row(&report, "ada", "sum")["hints"].to_string(), &["`abacus_kit`", "not installed"]);
    assert_has(&report["warnings"].to_string(), &["`abacus_kit`", "virtual environment"]);
}
