//! A real failure gets the hint that explains it, and no other.

use crate::support::{Course, assert_has, message, needs, row};

/// Each case is a file's name, its text, and a part of its only hint. An empty part means no hint at all.
#[track_caller]
fn assert_hints(course: &Course, cases: &[(&str, &str, &str)]) {
    for (number, (name, source, _)) in cases.iter().enumerate() {
        course.write(&format!("submissions/s{number}/{name}"), source);
    }
    let report = course.write("submissions/absent/.keep", "").grade("");
    for (number, (_, _, wanted)) in cases.iter().enumerate() {
        let row = row(&report, &format!("s{number}"), "sum");
        let hints = row["hints"].as_array().unwrap();
        assert_ne!(row["verdict"], "AC", "{row:#}");
        assert_eq!(hints.len(), usize::from(!wanted.is_empty()), "{row:#}");
        assert_has(&row["hints"].to_string(), &[wanted]);
    }
}

#[test]
fn c_mistakes() {
    needs(&["g++"]);
    let unset = "#include <stdio.h>\nint main(void) {\nint total;\nprintf(\"%d!\\n\", total); }";
    let no_return = "#include <cstdio>\nint greet() { puts(\"?\"); }\nint main() { greet(); }";
    let wide = "#include <stdio.h>\nint main(void) {\nprintf(\"%I64d\\n\", 3LL); }";
    assert_hints(
        &Course::with_sum(),
        &[
            ("sum.c", unset, "`total` may be used uninitialised"),
            (
                "sum.cpp",
                no_return,
                "without a `return`, which can make a program crash or loop; return a value, or make the function `void`. See line 2 of sum.cpp.",
            ),
            ("sum.cpp", "void main() {}", "`void main`"),
            ("sum.cpp", "#include \"stdafx.h\"\nint main() {}", "`stdafx.h` exists only on Windows"),
            ("sum.c", "#include <conio.h>\nint main(void) {}", "`conio.h` exists only on Windows"),
            ("sum.c", "int main(void) { int a; scanf_s(\"%d\", &a); }", "`scanf_s` exists only on Windows"),
            ("sum.cpp", "#include <cstdio>\nint main() { char s[9]; gets(s); }", "`gets` has been removed"),
            ("sum.c", wide, "write `%lld`. See line 3"),
            ("sum.c", "// conio.h\n#include <grid.h>\nint main(void) {}", ""),
        ],
    );
}

#[test]
fn python_mistakes() {
    needs(&["python3"]);
    let course = Course::with_sum();
    course.write("submissions/s0/data/base.txt", "0");
    assert_hints(
        &course,
        &[
            ("sum.py", "input()\nprint(open('base.txt').read())", "The file base.txt was not found"),
            ("sum.py", "print(sum(map(int, input().split())))\ninput()", "waits for a key"),
            ("sum.py", "print(sum(map(int, input().split())))\nexit(1)", "it must end normally"),
            ("sum.py", "print 3", "Python 2"),
            ("sum.py", "print(raw_input())", "Python 2"),
            ("sum.py", "print(open('in.txt').read())", "Read from standard input"),
            ("sum.py", "input()\nraise SystemExit(\"NameError: name 'raw_\" \"input' is not defined\")", ""),
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_second_scanner() {
    needs(&["javac"]);
    let source = "import java.util.Scanner;\nclass Sum { public static void main(String[] all) {\n\
                  int a = new Scanner(System.in).nextInt();\nSystem.out.println(a + new Scanner(System.in).nextInt()); } }";
    assert_hints(&Course::with_sum(), &[("Sum.java", source, "make one and use it everywhere. See line 4")]);
}

#[test]
fn c_errors_are_those_that_remain_once_the_headers_are_found() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    course.write("submissions/ada/sum/include/words.h", "#define WORD 1\n");
    course.write("submissions/ada/sum/src/sum.c", "#include \"words.h\"\nint main(void) { return wrod; }\n");
    let report = course.write("submissions/bo/.keep", "").grade("");
    assert_has(message(&report, "ada"), &["wrod"]);
}

#[test]
fn a_combining_mark_is_spelt_out() {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "1\n", "caf\u{E9}\n");
    assert_hints(&course, &[("sum", "#!/bin/sh\necho cafe\u{301}\n", "combining mark")]);
    assert_has(message(&course.report("report"), "s0"), &["301"]);
}
