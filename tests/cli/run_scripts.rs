//! `.run` tests that lean on the programs and files in their folder.

use crate::support::{Course, assert_has, marks, message, verdicts};

pub const RUNS_A_SCRIPT: &str = "#!/bin/sh\nsh \"$1\"\n";

pub fn add_line(course: &Course, name: &str, line: &str, answer: &str) {
    for (extension, text) in [("run", line), ("out", answer), ("rc", "0")] {
        course.write(&format!("problems/sum/tests/{name}.{extension}"), text);
    }
}

#[test]
fn a_line_that_calls_another_program_is_a_judge_error_until_program_names_it() {
    let course = Course::with_manifest("");
    add_line(&course, "1", "./adder | cat", "3\n");
    course.write("submissions/ada/adder.py", "print(3)\n");
    assert_has(message(&course.run("grade --json").exits(3).json(), "ada"), &["program = \"adder\""]);
    course.write("problems/sum/problem.toml", "time_limit = 5\nprogram = 'adder'\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
    course.write("problems/sum/problem.toml", "time_limit = 5\nprogram = 'bin/adder'\n");
    course.run("grade").exits(2).says(&["is not a plain file name"]);
}

#[test]
fn a_file_that_the_program_should_have_made_is_its_own_fault() {
    let course = Course::with_manifest("[[test]]\nname = '1'\nshell = './sum; ./made'\nstdout = '3'\n");
    assert_eq!(marks(&course.write("submissions/bo/sum.py", "pass\n").grade("")), ["bo/sum=RTE:0"]);
}

#[test]
fn a_build_must_leave_what_program_names() {
    let course = Course::with_manifest(
        "program = 'adder'\n[build]\ncommand = 'make'\n[[test]]\nname = '1'\nstdout = '3'\n",
    );
    course.write("submissions/ada/adder.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n");
    assert_eq!(
        marks(&course.write("submissions/ada/Makefile", "adder: adder.c\n").grade("")),
        ["ada/sum=AC:100"]
    );
}

#[test]
fn a_shared_script_finds_its_data_though_another_test_names_that_too() {
    let course = Course::with_manifest("");
    add_line(&course, "sample1", "./sum tests/list.sh", "one\n");
    add_line(&course, "2", "./sum tests/list.sh; ls tests/data", "one\none\n");
    add_line(&course, "3", "cd tests; ../sum other.sh", "secret\n");
    add_line(&course, "4", "./sum tests/list.sh; cat tests/big.txt", "one\nsecret\n");
    add_line(&course, "sample2", "./sum tests/list.sh; cd tests; ls | grep big; true", "one\n");
    course.write("problems/sum/tests/list.sh", "ls tests/data\n").write("problems/sum/tests/data/one", "");
    course
        .write("problems/sum/tests/other.sh", "cat big.txt\n")
        .write("problems/sum/tests/big.txt", "secret\n");
    assert_eq!(
        verdicts(&course.write("submissions/ada/sum", RUNS_A_SCRIPT).grade(""), "ada"),
        "AC AC AC AC AC"
    );
}

#[test]
fn answers_that_the_set_up_writes_count_and_the_program_cannot_write_them() {
    let course = Course::with_manifest("");
    add_line(&course, "1", "./sum $word", "stale\n");
    course.write("problems/sum/tests/1.err", "stale\n");
    course.write(
        "problems/sum/tests/1.pre",
        "word=$RANDOM; echo $word > tests/1.out; ls /nowhere 2> tests/1.err",
    );
    course.write("submissions/ada/sum", "#!/bin/sh\necho $1; ls /nowhere; true\n");
    course.write("submissions/bo/sum", "#!/bin/sh\necho mine | tee tests/1.out; : > tests/1.err\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=WA:0"]);
}
