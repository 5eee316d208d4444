//! Programs of several files, some of which are misnamed, misplaced or the starter's.

use super::{ADDS_IN_C, assert_all_accepted};
use crate::support::{Course, assert_has, marks, needs, row, zip};

const MAIN_PY: &str = "from calc import plus\nprint(plus(*map(int, input().split())))\n";
const RIGHT_PY: &str = "def plus(a, b):\n    return a + b\n";
const STUB_PY: &str = "def plus(a, b):\n    pass\n";
const HEADER: &str = "int plus(int, int);\n";
const RIGHT_C: &str = "#include \"calc.h\"\nint plus(int x, int y) { return x + y; }\n";
const STUB_C: &str = "#include \"calc.h\"\nint plus(int a, int b) { return -99; }\n";
const SUITE: &str =
    "reference = 'own'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['check.py']";

fn main_c() -> String {
    format!("#include \"calc.h\"\n{}", ADDS_IN_C.replace("a + b", "plus(a, b)"))
}

fn course(keys: &str) -> Course {
    needs(&["gcc", "python3"]);
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", format!("time_limit = 10\n{keys}"));
    course
}

/// Writes the files into each of the folders.
fn write(course: &Course, folders: &[&str], files: &[(&str, &str)]) {
    for folder in folders {
        files.iter().for_each(|(name, text)| _ = course.write(&format!("{folder}/{name}"), text));
    }
}

fn hand_in(course: &Course, files: &[(&str, &str)]) {
    write(course, &["submissions"], files);
}

fn suite_course(keys: &str, modules: &str, assertion: &str) -> Course {
    needs(&["python3"]);
    let course = Course::new();
    course.write("problems/calc/problem.toml", format!("time_limit = 10\n{keys}\n{SUITE}"));
    let test = format!(
        "import unittest, {modules}\nclass T(unittest.TestCase):\n    def test_a(self): assert {assertion}\n"
    );
    course.write("problems/calc/check.py", test).write("problems/calc/own/calc.py", RIGHT_PY);
    course
}

#[test]
fn a_helper_of_the_starter_never_stands_in_for_the_file_that_the_tests_import() {
    let course = suite_course("starter = 'given'", "calc", "calc.plus(3, 4) == 7");
    let folders =
        ["problems/calc/given", "submissions/ada", "submissions/bo", "submissions/cy", "submissions/di"];
    write(&course, &folders, &[("calc.py", STUB_PY), ("calc_model.py", RIGHT_PY)]);
    hand_in(
        &course,
        &[
            ("bo/calc_model.py", &format!("# Bo\n{RIGHT_PY}")),
            ("cy/show.py", "from calc_model import plus\nprint(plus(1, 1))\n"),
            ("di/mine.py", "def plus(a, b):\n    return b + a\n"),
        ],
    );
    assert_eq!(marks(&course.grade("")), ["ada/calc=WA:0", "bo/calc=WA:0", "cy/calc=WA:0", "di/calc=AC:100"]);
}

#[test]
fn a_suite_finds_its_modules_in_separate_zips() {
    let course = suite_course("", "calc, units", "calc.plus(units.ONE, 1) == 2");
    course.write("problems/calc/own/units.py", "ONE = 1\n");
    course.write("submissions/ada/calc.zip", zip(&[("calc.py", RIGHT_PY.as_bytes())]));
    course.write("submissions/ada/units.zip", zip(&[("units.py", b"ONE = 1\n")]));
    course.write("submissions/bo/calc.py", RIGHT_PY).write("submissions/bo/units.py", "ONE = 1\n");
    assert_all_accepted(&course.grade(""), 2);
}

#[test]
fn changed_work_takes_the_place_of_the_stub_whatever_its_folder_or_name() {
    let course = course("starter = 'given'");
    let folders = ["problems/sum/given", "submissions/ada/given", "submissions/bo", "submissions/cy"];
    write(&course, &folders, &[("main.c", &main_c()), ("calc.h", HEADER), ("calc.c", STUB_C)]);
    write(&course, &["problems/sum/given", "submissions/di"], &[("main.py", MAIN_PY), ("calc.py", STUB_PY)]);
    hand_in(
        &course,
        &[
            ("ada/calc.c", RIGHT_C),
            ("bo/work/calc.c", RIGHT_C),
            ("cy/answer.c", RIGHT_C),
            ("di/work/calc.py", RIGHT_PY),
        ],
    );
    let report = course.grade("");
    assert_all_accepted(&report, 4);
    assert_has(&row(&report, "bo", "sum")["notes"].to_string(), &["`work/calc.c` was graded as `calc.c`"]);
}

#[test]
fn a_module_that_the_students_code_imports_stays_where_it_is() {
    let course = course("starter = 'given'");
    write(
        &course,
        &["problems/sum/given", "submissions/ada", "submissions/bo"],
        &[("main.py", MAIN_PY), ("calc.py", STUB_PY)],
    );
    hand_in(
        &course,
        &[
            ("ada/main.py", &MAIN_PY.replace("calc", "own.calc")),
            ("ada/own/calc.py", RIGHT_PY),
            ("bo/main.py", &MAIN_PY.replace("calc", "answer")),
            ("bo/answer.py", RIGHT_PY),
        ],
    );
    assert_all_accepted(&course.grade(""), 2);
}

#[test]
fn a_file_that_hand_in_renames_is_also_tried_under_its_own_name() {
    let course = course("hand_in = ['main.py', 'calc.py']");
    hand_in(
        &course,
        &[
            ("ada/main.py", &MAIN_PY.replace("calc", "Calc")),
            ("ada/Calc.py", RIGHT_PY),
            ("bo/main.py", MAIN_PY),
            ("bo/Calc.py", RIGHT_PY),
        ],
    );
    assert_all_accepted(&course.grade(""), 2);
}

#[test]
fn hand_in_takes_a_version_with_or_without_the_starter_and_names_other_work() {
    let course = course("hand_in = 'calc.c'\nstarter = 'given'\nsupplied = ['main.c', 'calc.h']");
    write(&course, &["problems/sum"], &[("main.c", &main_c()), ("calc.h", HEADER)]);
    write(&course, &["problems/sum/given", "submissions/bo", "submissions/cy"], &[("calc.c", STUB_C)]);
    hand_in(
        &course,
        &[("ada/calc_final.c", RIGHT_C), ("bo/calc_final.c", RIGHT_C), ("cy/answer.c", RIGHT_C)],
    );
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=WA:0"]);
    assert_has(&row(&report, "cy", "sum")["notes"].to_string(), &["does not ask for it: `answer.c`"]);
}

#[test]
fn an_extra_source_does_not_break_the_build_with_a_supplied_main() {
    let course = course("starter = 'given'\nsupplied = ['main.c', 'calc.h']");
    write(&course, &["problems/sum"], &[("main.c", &main_c()), ("calc.h", HEADER), ("given/calc.c", STUB_C)]);
    hand_in(
        &course,
        &[
            ("ada/calc.c", RIGHT_C),
            ("ada/sum.c", "#include \"calc.h\"\nint main(void) { return plus(0, 0); }\n"),
            ("bo/calc.c", RIGHT_C),
            ("bo/calc_loop.c", &STUB_C.replace("-99", "-98")),
            ("cy/calc.c", STUB_C),
            ("cy/my_calc.c", RIGHT_C),
        ],
    );
    assert_all_accepted(&course.grade(""), 3);
}

#[test]
fn a_helper_is_found_despite_its_name_or_the_folder_that_imports_start_in() {
    let course = course("");
    let notebook = serde_json::json!({"cells": [{"cell_type": "code", "source": "print(sum(map(int, input().split())))"}]});
    hand_in(
        &course,
        &[
            ("ada/main.c", &main_c()),
            ("ada/calc.h", HEADER),
            ("ada/backup.c", RIGHT_C),
            ("bo/main.c", &main_c()),
            ("bo/calc (1).h", HEADER),
            ("bo/calc (1).c", RIGHT_C),
            ("cy/main.py", MAIN_PY),
            ("cy/calc (2).py", RIGHT_PY),
            ("di/app/main.py", &MAIN_PY.replace("calc", "app.calc")),
            ("di/app/calc.py", RIGHT_PY),
            ("ed/sum.ipynb", &notebook.to_string()),
            ("ed/chart.py", "print('chart')"),
        ],
    );
    let report = course.grade("");
    assert_all_accepted(&report, 5);
    assert_has(&row(&report, "ada", "sum")["notes"].to_string(), &["`main.c` with `backup.c` counts"]);
}

#[test]
fn a_number_that_the_code_quotes_is_not_taken_for_one_of_canvas() {
    let course = course("");
    hand_in(
        &course,
        &[
            ("quillada_501_7001_main.c", &main_c().replace("calc.h", "calc-1.h")),
            ("quillada_501_7002_calc-1.h", "static int plus(int a, int b) { return a + b; }\n"),
            ("tinkerbo_502_7003_main.py", MAIN_PY),
            ("tinkerbo_502_7004_calc-1.py", RIGHT_PY),
        ],
    );
    assert_all_accepted(&course.grade(""), 2);
}
