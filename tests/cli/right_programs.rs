//! Programs that are right, however they were written, packed or built.

use std::io::Write;

use crate::sandbox::levels;
use crate::support::{ADDS, Course, Ran, assert_has, marks, needs, row, zip};

const ADDS_IN_PYTHON: &str = "print(sum(map(int, input().split())))\n";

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
#[ignore = "needs user namespaces"]
fn tmp_can_be_written_in_namespaces_without_tmpdir() {
    let course = Course::with_sum();
    let through_tmp =
        "#!/bin/sh\n[ -e /tmp/kept ] && exit 1\ncat > /tmp/kept && read a b < /tmp/kept && echo $((a + b))";
    let mut grade =
        course.write("submissions/ada/sum", through_tmp).command("grade --json -j1 --sandbox namespaces");
    assert_eq!(marks(&Ran::from(grade.env_remove("TMPDIR").output().unwrap()).json()), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_class_with_a_main_of_its_own_stays_in_the_program() {
    needs(&["javac"]);
    let course = Course::with_sum();
    let driver = "public class Main { public static void main(String[] all) { var in = new java.util.Scanner(System.in); \
                  System.out.println(Left.of(in.nextInt()) + Right.of(in.nextInt())); } }";
    course.write("problems/sum/problem.toml", "time_limit = 15\nsupplied = 'Main.java'\n");
    course.write("problems/sum/Main.java", driver);
    for class in ["Left", "Right"] {
        let source = format!(
            "class {class} {{ static int of(int n) {{ return n; }} public static void main(String[] all) {{}} }}"
        );
        course.write(&format!("submissions/ada/{class}.java"), source);
    }
    assert_eq!(marks(&course.write("submissions/bo/.keep", "").grade("--student ada")), ["ada/sum=AC:100"]);
}

#[test]
fn a_lone_file_keeps_its_name_for_imports_and_in_tracebacks() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let report =
        course.write("submissions/ada/week_one.py", "1 / 0\n").write("submissions/bo/sum", ADDS).grade("");
    assert_has(
        row(&report, "ada", "sum")["tests"][0]["detail"]["stderr"].as_str().unwrap(),
        &["week_one.py"],
    );

    course.write("problems/sum/problem.toml", "time_limit = 15\nsupplied = 'main.py'\n");
    course.write("problems/sum/main.py", "__import__('week_' + 'one').go()\n");
    course.write("submissions/ada/week_one.py", format!("def go():\n    {ADDS_IN_PYTHON}"));
    assert_eq!(row(&course.grade(""), "ada", "sum")["score"], 100);
}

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
fn tars_are_opened_and_what_cannot_be_opened_is_no_zero() {
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(ADDS.len() as u64);
    tar.append_data(&mut header, "work/sum", ADDS.as_bytes()).unwrap();
    let tar = tar.into_inner().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar).unwrap();

    let course = Course::with_sum();
    course.write("submissions/ada/sum.tar", &tar).write("submissions/bo/sum.tar.gz", gzip.finish().unwrap());
    course
        .write("submissions/cy/sum.7z", b"7z\xBC\xAF\x27\x1C")
        .write("submissions/di/sum.zip", b"Rar!\x1A\x07\x00");
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=JE:null", "di/sum=JE:null"]);
    assert_has(&row(&report, "cy", "sum").to_string(), &["unpack it by hand"]);
}

#[test]
fn a_zip_in_deflate64_is_opened() {
    let mut bytes = zip(&[("ada/sum", ADDS.as_bytes())]);
    // A Deflate stream without long matches is a Deflate64 stream too, so only the method's number differs.
    let index = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    (bytes[8], bytes[index + 10]) = (9, 9);
    assert_eq!(
        marks(&Course::with_sum().write("in.zip", bytes).grade("problems in.zip")),
        ["ada/sum=AC:100"]
    );
}

#[test]
fn a_source_inside_a_text_file_or_a_notebook_is_graded() {
    needs(&["python3"]);
    let cells = serde_json::json!({"cells": [
        {"cell_type": "markdown", "source": ["Not code."]},
        {"cell_type": "code", "source": ["# Add them.\n", ADDS_IN_PYTHON]},
    ]});
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum.py.txt", ADDS_IN_PYTHON)
        .write("submissions/bo/sum.ipynb", cells.to_string());
    course.write("submissions/cy/sum.py.txt", "print(0)").write("submissions/cy/sum.py", ADDS_IN_PYTHON);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=AC:100"]);
    assert_has(&row(&report, "ada", "sum")["notes"].to_string(), &["was graded as `sum.py`"]);
}

#[test]
fn canvas_marks_before_the_first_dot_are_removed() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    let source = "#include \"io.impl.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
    course.write("submissions/quillada_101_901_sum-1.c", source);
    course.write("submissions/quillada_101_902_io-1.impl.h", "#include <stdio.h>\n");
    assert_eq!(marks(&course.grade("")), ["101/sum=AC:100"]);
}

#[test]
fn without_cleaning_an_answer_keeps_its_bytes_too() {
    let course = Course::new();
    course.write(
        "problems/cat/problem.toml",
        "time_limit = 5\nclean_inputs = false\n[checker]\nkind = 'exact'\n",
    );
    course
        .add_test("cat", "1", "\u{FEFF}a\rb\r", "\u{FEFF}a\rb\r")
        .write("submissions/ada/cat", "#!/bin/sh\ncat\n");
    assert_eq!(marks(&course.grade("")), ["ada/cat=AC:100"]);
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
