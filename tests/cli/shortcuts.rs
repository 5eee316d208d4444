//! What the grader leaves undone to save time must change no mark and no message.

use serde_json::Value;

use crate::support::{ADDS, Course, assert_has, items, marks, message, needs, row, verdicts};

/// Prints the right answer, and then two megabytes of this.
fn then(text: &str) -> String {
    format!("{ADDS}yes '{text}' | head -c 2000000\n")
}

#[test]
fn a_flood_is_stopped_early_only_if_it_cannot_pass_and_no_limit_is_stated() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum.sh", then("again")).write("submissions/bo/sum.sh", then(" "));
    course.write("problems/sum/solutions/wrong_answer/talks.sh", then("again"));
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["OLE OLE OLE", "AC AC AC"]);
    assert_has(message(&report, "ada"), &["far more than the answer"]);
    course.run("verify --out checked").exits(0).says(&["1 of 1 solution as expected"]);

    for (manifest, expected) in
        [("output_limit = 64", "WA WA WA"), ("[checker]\nkind = 'contains'", "AC AC AC")]
    {
        course.write("problems/sum/problem.toml", format!("time_limit = 5\n{manifest}"));
        assert_eq!(verdicts(&course.grade(""), "ada"), expected);
    }
}

/// A class is compiled in one start of the compiler, and a single student as usual.
fn gives_what_it_gives_alone(file: &str, programs: &[(&str, &str)], expected: &[&str]) {
    let course = Course::with_sum();
    for (student, source) in programs {
        course.write(&format!("submissions/{student}/{file}"), source);
    }
    let together = course.grade("--no-cache -j1");
    assert_eq!(marks(&together), expected);
    for (student, _) in programs {
        let alone = course.grade(&format!("--no-cache --student {student} --out {student}"));
        let said = |report: &Value| {
            ["message", "compiler_output", "hints"].map(|key| row(report, student, "sum")[key].clone())
        };
        assert_eq!(said(&together), said(&alone), "{student}");
    }
}

#[test]
fn c_gets_the_usual_linkers_words_and_a_courses_own_command_is_run_as_written() {
    needs(&["gcc", "ld.gold"]);
    let course = Course::with_sum();
    let says_its_linker = "#include <stdio.h>\n#include <string.h>\nchar all[1 << 21];\nvoid *memmem();\n\
        int main(void) {\n  size_t size = fread(all, 1, sizeof all, fopen(\"../program/main\", \"r\"));\n  \
        char name[] = \"-note.gnu.gold-version\";\n  name[0] = '.';\n  \
        return puts(memmem(all, size, name, strlen(name)) ? \"by gold\" : \"as usual\") < 0;\n}\n";
    course.write("submissions/ada/sum.c", says_its_linker);
    course.write("submissions/bo/sum.c", "int add(void);\nint main(void) { return add(); }\n");
    let own_malloc = "#include <stdio.h>\nchar heap[1 << 20], *next = heap;\n\
        void *malloc(size_t size) { next += size + 15 & ~15; return next - (size + 15 & ~15); }\n\
        int main(void) { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", a + b) < 0; }\n";
    course.write("submissions/cleo/sum.c", own_malloc);
    let report = course.grade("");
    assert_eq!(verdicts(&report, "cleo"), "AC AC AC");
    assert_has(message(&report, "ada"), &["by gold"]);
    assert_has(message(&report, "bo"), &["undefined reference to `add'"]);
    course.write("grader.toml", "[language.c]\ncompile = '{tool} -o main {sources}'\n");
    assert_has(message(&course.grade(""), "ada"), &["as usual"]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_that_is_compiled_with_others_gives_what_it_gives_alone() {
    let main = |body: &str, more: &str| {
        format!(
            "public class Main {{ public static void main(String[] args) {{\n\
             java.util.Scanner in = new java.util.Scanner(System.in);\n{body}\n}} }}\n{more}"
        )
    };
    let (uses, helper) = (
        "System.out.println(Sums.of(in.nextInt(), in.nextInt()));",
        "class Sums { static int of(int a, int b) { return a + b; } }",
    );
    let sources = [
        ("ada", main(uses, helper)),
        // Another student's class of that name must not be found.
        ("bo", main(uses, "")),
        ("cleo", main(uses, &helper.replace('+', "-"))),
        ("dov", main(&format!("new java.util.ArrayList().add(1); {uses}"), helper)),
        ("eli", "class Main {}".into()),
    ];
    needs(&["javac"]);
    let expected = ["ada/sum=AC:100", "bo/sum=CE:0", "cleo/sum=WA:33.33", "dov/sum=AC:100", "eli/sum=CE:0"];
    gives_what_it_gives_alone(
        "Main.java",
        &sources.each_ref().map(|(student, source)| (*student, &**source)),
        &expected,
    );
}

#[test]
fn identical_programs_are_run_once_even_in_a_large_class_without_the_cache() {
    let course = Course::with_sum();
    for student in 0..300 {
        course.write(&format!("submissions/s{student}/sum_{student}.sh"), "#!/bin/sh\ndate +%N\n");
    }
    let report = course.grade("--no-cache");
    let rows = items(&report, "results");
    assert!(rows.len() == 300 && rows.iter().all(|row| row["message"] == rows[0]["message"]));
    assert!(!course.path(".cache").exists());
}
