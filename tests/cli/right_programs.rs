//! Right programs are accepted by whichever compilers are installed. `.ci/newest-toolchains` runs this file by name.

use crate::support::{Course, assert_has, marks, needs, row};

#[test]
fn c_programs_see_online_judge_and_may_use_old_habits() {
    needs(&["g++"]);
    let course = Course::with_sum();
    let guarded = "#include <stdio.h>\nint main(void) {\n#ifndef ONLINE_JUDGE\n#error at home\n#endif\n\
                   int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    course.write("submissions/ada/sum.c", guarded).write("submissions/bo/sum.cpp", guarded);
    course.write(
        "submissions/cy/sum.c",
        "main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }",
    );
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=AC:100"]);
}

#[test]
fn what_the_compilers_own_standard_builds_is_no_ce_unless_the_course_chose_the_flags() {
    needs(&["g++"]);
    let course = Course::with_sum();
    let source = "#include <cstdio>\nint main() { int requires, b; scanf(\"%d %d\", &requires, &b); \
                  printf(\"%d\\n\", requires + b); }\n";
    course.write("submissions/ada/sum.cpp", source);
    // From GCC 16 on, C++20 is the compiler's own choice too.
    let at_home = course.program("g++").args(["-fsyntax-only", "submissions/ada/sum.cpp"]).output().unwrap();
    let report = course.grade("");
    if at_home.status.success() {
        assert_has(&row(&report, "ada", "sum").to_string(), &[r#""score":100"#, "own default standard"]);
    } else {
        assert_eq!(marks(&report), ["ada/sum=CE:0"]);
    }
    course.write("grader.toml", "[language.cpp]\ncompile = 'g++ -std=c++20 -o main {sources}'\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=CE:0"]);
}

#[test]
#[ignore = "slow, and needs Ruby and PHP"]
fn doctor_runs_the_self_test_of_each_language() {
    needs(&["ruby", "php"]);
    let checkup = Course::new().run("doctor --json").exits(0).json();
    let wants_all = std::env::var_os("GRADER_TEST_LANGUAGES").is_some();
    for language in checkup["languages"].as_array().unwrap() {
        let is_needed = wants_all || language["id"] == "ruby" || language["id"] == "php";
        assert!(!is_needed || language["works"] == true && language["startup_ms"].is_number(), "{language}");
    }
}
