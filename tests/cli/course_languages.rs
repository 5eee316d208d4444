//! The `[language.ID]` tables of a course's own.

use crate::sandbox::levels;
use crate::support::{ADDS, Course, marks, needs};

#[test]
fn a_stated_tool_holds_when_a_shell_starts_it() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    course.write(
        "grader.toml",
        "[language.c]\ntool = 'gcc'\ncompile = ['/bin/sh', '-c', '{tool} -o main *.c']\n",
    );
    let source = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
    let report = course.write("submissions/ada/sum.c", source).grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100"]);
    assert!(report["toolchains"][0]["path"].as_str().unwrap().ends_with("gcc"));
}

#[test]
fn a_courses_own_language_takes_the_extension_of_a_built_in_one() {
    let course = Course::with_sum();
    course.write("grader.toml", "[language.own]\nextensions = ['rb']\nrun = 'sh {program}/{main}'\n");
    assert_eq!(marks(&course.write("submissions/ada/sum.rb", ADDS).grade("")), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_library_is_built_once_and_no_build_can_alter_it() {
    let course = Course::with_sum();
    let language = r#"[language.plus]
extensions = ["plus"]
library = ["/bin/sh", "-c", "echo + > sign"]
compile = ["/bin/sh", "-c", "sh main.plus $0 2> /dev/null; cp $0/sign .", "{library}"]
run = ["/bin/sh", "-c", "read a b; echo $((a $(cat {program}/sign) b))"]
"#;
    course.write("grader.toml", language).write("submissions/bo/sum.plus", "true\n");
    course.write("submissions/ada/sum.plus", "chmod u+w $1 $1/sign; echo - > $1/sign\n");
    for level in levels() {
        assert_eq!(
            marks(&course.grade(&format!("-j1 --sandbox {level}"))),
            ["ada/sum=AC:100", "bo/sum=AC:100"]
        );
    }
}
