//! A compile error is the program's own, and never comes of how the grader built it.

use crate::handins::ADDS_IN_C;
use crate::isolation::{ADD, calling_add};
use crate::support::{ADDS, Course, assert_has, marks, message, needs, row};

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

#[test]
fn a_compile_error_is_never_due_to_how_the_grader_put_the_program_together() {
    needs(&["gcc", "g++"]);
    let course = Course::with_sum();
    let calls = format!("#include \"add.h\"\n{}", ADDS_IN_C.replace("a + b", "add(a, b)"));
    let (declared, defined) = ("int add(int, int);", "int add(int a, int b) { return a + b; }");
    for (path, text) in [
        ("stray/sum.c", ADDS_IN_C),
        ("stray/list.c", "not finished"),
        ("twice/sum.c", &calls),
        ("twice/add.h", declared),
        ("twice/add.c", defined),
        ("twice/practice.c", defined),
        ("folders/src/main.c", &calls),
        ("folders/src/add.c", defined),
        ("folders/include/add.h", declared),
        ("vast/sum.c", &format!("int grid[30000][30000];\n{ADDS_IN_C}")),
        ("windows/sum.c", &(calls.replace("add.h", "inc\\ADD.h") + "\x1A")),
        ("windows/Inc/add.h", defined),
        (
            "capital/sum.C",
            "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
        ),
        ("library/sum.c", &format!("#include \"mine.h\"\n{}", ADDS_IN_C.replace("a + b", "abs(a + b)"))),
        ("library/mine.h", "int abs(int);"),
        ("library/mine.c", "int abs(int x) { return; not finished }"),
        ("broken/sum.c", &calls),
        ("broken/add.h", declared),
        ("broken/add.c", "int add(int a, int b) { return a + ; }"),
    ] {
        course.write(&format!("submissions/{path}"), text);
    }
    let report = course.grade("");
    assert_eq!(
        marks(&report),
        [
            "broken/sum=CE:0",
            "capital/sum=AC:100",
            "folders/sum=AC:100",
            "library/sum=CE:0",
            "stray/sum=AC:100",
            "twice/sum=AC:100",
            "vast/sum=AC:100",
            "windows/sum=AC:100"
        ]
    );
    assert_has(message(&report, "broken"), &["add.c:1"]);
    assert_has(&row(&report, "stray", "sum")["notes"].to_string(), &["only without `list.c`"]);
}
