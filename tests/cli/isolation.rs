//! Nothing in one hand-in can do more than fail its own row.

use crate::handins::ADDS_IN_C;
use crate::sandbox::levels;
use crate::support::{ADDS, Course, assert_has, items, marks, message, needs, row, zip};

pub fn calling_add() -> String {
    format!("int add(int, int);\n{}", ADDS_IN_C.replace("a + b", "add(a, b)"))
}

pub const ADD: &str = "int add(int a, int b) { return a + b; }\n";

#[test]
#[ignore = "needs both sandbox levels"]
fn thousands_of_headers_and_data_files_are_graded() {
    needs(&["gcc"]);
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "1 2\n", "3\n");
    let mut names = String::new();
    for number in 0..4200 {
        course
            .write(&format!("submissions/ada/lib/h{number}.h"), "")
            .write(&format!("submissions/bo/{number}.txt"), "x");
        names += &format!("\"{number}.txt\",\n");
    }
    course.write("submissions/ada/sum.c", ADDS_IN_C);
    course.write("submissions/bo/sum.c", format!("const char *names[] = {{{names}}};\n{ADDS_IN_C}"));
    for level in levels() {
        assert_eq!(marks(&course.grade(&format!("--sandbox {level}"))), ["ada/sum=AC:100", "bo/sum=AC:100"]);
    }
}

#[test]
fn a_name_that_is_too_long_for_linux_is_graded() {
    needs(&["gcc", "python3"]);
    let (course, long) = (Course::with_sum(), "作".repeat(90));
    let (includes, imports) = (format!("#include \"{long}.h\"\n{}", calling_add()), format!("import {long}"));
    let adds = b"print(sum(map(int, input().split())))";
    course.write(
        "submissions/ada.zip",
        zip(&[(&format!("{long}.c"), includes.as_bytes()), (&format!("{long}.h"), ADD.as_bytes())]),
    );
    course.write("submissions/bo.zip", zip(&[("sum.py", imports.as_bytes()), (&format!("{long}.py"), adds)]));
    course.write("submissions/cy.zip", zip(&[(&format!("{long}/{long}.py"), adds)]));
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=AC:100"]);
}

#[test]
fn a_hand_in_that_cannot_be_laid_out_costs_only_its_row() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    let file_and_folder = zip(&[("sum.c", ADDS_IN_C.as_bytes()), ("x.h", b""), ("x.h/y.h", b"")]);
    course.write("submissions/ada.zip", file_and_folder).write("submissions/bo/sum.c", ADDS_IN_C);
    let report = course.run("grade -j1 --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=JE:null", "bo/sum=AC:100"]);
    assert_has(message(&report, "ada"), &["x.h"]);
}

#[test]
fn a_hand_in_adds_only_so_much_source_to_the_report() {
    let course = Course::with_sum();
    course.write("grader.toml", "[language.shell]\nextensions = ['sh']\nrun = 'sh {program}/{main}'\n");
    for number in 0..100 {
        course.write(
            &format!("submissions/ada/part{number}.sh"),
            format!("# {number}{}\n", "x".repeat(60_000)),
        );
    }
    let report = course.write("submissions/ada/sum.sh", ADDS).grade("");
    assert_eq!(
        (marks(&report), items(row(&report, "ada", "sum"), "files").len()),
        (vec!["ada/sum=AC:100".into()], 101)
    );
    assert!(report["sources"].to_string().len() < 2_200_000);
}
