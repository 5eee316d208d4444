//! A test that would give wrong marks draws a warning, from `grade` and from `verify`.

use crate::support::{ADDS, Course, assert_has};

fn warnings(course: &Course) -> [String; 2] {
    course.write("submissions/ada/sum", ADDS);
    ["grade --json", "verify --json"].map(|command| course.run(command).json()["warnings"].to_string())
}

#[track_caller]
fn assert_warns(course: &Course, part: &str) {
    warnings(course).iter().for_each(|warnings| assert_has(warnings, &[part]));
}

#[test]
fn sound_tests_draw_no_warning_from_grade() {
    assert_eq!(warnings(&Course::with_sum())[0], "[]");
}

#[test]
fn an_input_without_a_final_newline() {
    let course = Course::with_sum();
    assert_warns(course.add_test("sum", "secret/cut", "1 1", "2\n"), "read whole lines may fail: secret/cut");
}

#[test]
fn an_empty_answer() {
    let course = Course::with_sum();
    assert_warns(course.add_test("sum", "secret/blank", "1 1\n", "\n"), "does nothing passes: secret/blank");
}

#[test]
fn a_tolerance_that_lets_a_wrong_whole_number_pass() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\n[checker]\nkind = 'float'\n");
    assert_warns(
        course.add_test("sum", "secret/huge", "0 1000000000\n", "1000000000\n"),
        "compare tokens: secret/huge",
    );
}
