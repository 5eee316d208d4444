//! Nothing in one hand-in can do more than fail its own row, and a compile error is the program's own.

use crate::handins::ADDS_IN_C;
use crate::sandbox::levels;
use crate::support::{ADDS, Course, assert_has, items, marks, message, needs, row, zip};

fn calling_add() -> String {
    format!("int add(int, int);\n{}", ADDS_IN_C.replace("a + b", "add(a, b)"))
}

const ADD: &str = "int add(int a, int b) { return a + b; }\n";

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

#[test]
fn a_source_is_left_out_only_if_the_compiler_includes_it() {
    needs(&["gcc"]);
    let (course, include) = (Course::with_sum(), "#include \"util.c\"");
    let starts = [
        format!("/*\n{include}\n*/"),
        format!("#ifdef LOCAL\n{include}\n#endif"),
        format!("#if 0\n{include}\n#endif"),
        format!("#ifdef _WIN32\n{include}\n#endif"),
        format!("#if defined(LOCAL)\n{include}\n#endif"),
        format!("#include \"flag.h\"\n#ifdef UNITY\n{include}\n#endif"),
        include.into(),
    ];
    for (student, start) in starts.iter().enumerate() {
        course.write(&format!("submissions/s{student}/sum.c"), format!("{start}\n{}", calling_add()));
        course
            .write(&format!("submissions/s{student}/util.c"), ADD)
            .write(&format!("submissions/s{student}/flag.h"), "#define UNITY");
    }
    let report = course.grade("");
    assert_eq!(
        marks(&report),
        Vec::from_iter((0..starts.len()).map(|student| format!("s{student}/sum=AC:100")))
    );
    assert_has(&row(&report, "s0", "sum")["notes"].to_string(), &["with `util.c`"]);
    assert!(row(&report, "s6", "sum")["notes"].is_null());
}

#[test]
fn a_file_that_is_included_only_at_home_stays_out() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    let noisy =
        "#include <stdio.h>\n__attribute__((constructor)) static void hello(void) { puts(\"debug\"); }";
    for (student, debug) in [("ada", "void dump(void) { only_main_declares_this = 1; }"), ("bo", noisy)] {
        let main = format!("#ifdef LOCAL\n#include \"debug.c\"\n#endif\n{}\n{ADD}", calling_add());
        course.write(&format!("submissions/{student}/sum.c"), main);
        course.write(&format!("submissions/{student}/debug.c"), debug);
    }
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
}

#[test]
fn a_programs_own_text_is_never_taken_for_the_compilers() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    course.write("submissions/ada/sum.c", "int main(void) { puts(\"File too large\") }\n");
    course.write("submissions/bo/sum.c", "#error No space left on device\n");
    course.write("submissions/cy/sum.c", "int main(void) { puts(\"undefined reference to `main'\") }\n");
    let report = course.grade("");
    for (student, error) in [("ada", "expected"), ("bo", "#error"), ("cy", "expected")] {
        assert_has(message(&report, student), &["sum.c:1:", error]);
    }
}

#[test]
fn a_compiler_that_times_out_is_tried_again_alone() {
    let course = Course::new();
    course.write("p/problem.yaml", "limits: {compilation_time: 3}\n").write("p/.timelimit", "5");
    course.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "3\n");
    // Without a sandbox the compiler can leave a file, and so be slow only the first time.
    let tried = course.path("tried");
    let compile = format!("[ -e {0} ] || {{ : > {0}; sleep 30; }}", tried.display());
    course.write("grader.toml", format!("[language.slow]\nextensions = ['slow']\ncompile = ['sh', '-c', {compile:?}]\nrun = 'sh {{program}}/{{main}}'\n"));
    let report = course.write("submissions/ada/p.slow", ADDS).grade("p --sandbox none");
    assert!(tried.exists() && row(&report, "ada", "p")["verdict"] == "AC", "{report}");
}
