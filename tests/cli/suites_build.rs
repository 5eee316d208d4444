//! A hidden suite that a student's own Makefile builds.

use crate::support::{Course, assert_has, marks, message, needs};

const CHECKS: &str = r#"#include <stdio.h>
int twice(int);
static int failed;
static void check(const char *name, int holds) {
    printf("<testcase name='%s'>%s</testcase>", name, holds ? "" : "<failure/>");
    failed |= !holds;
}
int main(void) {
    puts("<testsuite>");
    check("small", twice(2) == 4);
    check("large", twice(4321) == 8642);
    puts("</testsuite>");
    return failed;
}
"#;
const MAKEFILE: &str = "all: checks\n\t./checks\nchecks: calc.c checks.c\n\tgcc -o checks calc.c checks.c\n";
const HALF_RIGHT: &str = "int twice(int n) { return 4; }\n";

fn course(build: &str, students: &[(&str, &str)]) -> Course {
    needs(&["gcc", "make"]);
    let course = Course::with_manifest(&format!(
        "reference = 'own'\n[[suite]]\nname = 'unit'\nframework = 'command'\nfiles = ['checks.c']\n\
         run = './checks > $JUNIT_XML'\n[build]\n{build}"
    ));
    course.write("problems/sum/checks.c", CHECKS).write("problems/sum/own/Makefile", MAKEFILE);
    course.write("problems/sum/own/calc.c", "int twice(int n) { return 2 * n; }\n");
    for (student, source) in students {
        course.write(&format!("submissions/{student}/calc.c"), source);
        course.write(&format!("submissions/{student}/Makefile"), MAKEFILE);
    }
    course
}

#[test]
fn a_failing_case_in_the_default_goal_costs_only_itself_and_a_failed_build_is_still_explained() {
    let garbled = "int twice(int n) { return n +; }\n";
    let students =
        [("ada", HALF_RIGHT), ("bo", garbled), ("cleo", "int double_it(int n) { return 2 * n; }\n")];
    let course = course("command = 'make'", &students);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=WA:50", "bo/sum=CE:0", "cleo/sum=CE:0"]);
    assert_has(&course.read("report/feedback/ada.txt"), &["A step of its Makefile fails"]);
    assert_has(&course.read("report/feedback/bo.txt"), &["calc.c:1", "return n +;"]);
    assert_has(message(&report, "cleo"), &["hidden tests", "undefined reference to 'twice'"]);
}

#[test]
fn a_step_of_the_teachers_own_still_fails_the_build() {
    let course = course("command = 'make && grep -q 2 calc.c'", &[("ada", HALF_RIGHT)]);
    assert_eq!(marks(&course.grade("")), ["ada/sum=CE:0"]);
}
