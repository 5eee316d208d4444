//! What students hand in, built and run.

mod clutter;
mod helpers;
mod mixed;
mod rivals;
mod sections;
mod stated;
mod unknown;
mod zips;

use encoding_rs::{BIG5, GBK, WINDOWS_1252};
use serde_json::Value;

use crate::support::{ADDS, Course, assert_has, items, marks, needs, row, zip};

pub const ADDS_IN_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

#[track_caller]
pub fn assert_all_accepted(report: &Value, count: usize) {
    let rows = items(report, "results");
    rows.iter().for_each(|row| assert_eq!(row["verdict"], "AC", "{row}"));
    assert_eq!(rows.len(), count);
}

#[test]
fn odd_file_names_are_graded() {
    needs(&["gcc", "g++"]);
    let course = Course::with_sum();
    let names = ["a/Müller (1).c", "b/作業1.cpp", "c/-o.c", "d/SUM.CPP", "e e/my work/it's $1.c", "f/@sum.c"];
    for name in names {
        course.write(&format!("submissions/{name}"), format!("{ADDS_IN_C}// {name}\n"));
    }
    assert_all_accepted(&course.grade(""), names.len());
}

#[test]
#[ignore = "needs a JDK"]
fn java_is_graded_whatever_its_class_file_and_package_are_called() {
    needs(&["javac"]);
    let course = Course::new();
    course.write("problems/hi/problem.toml", "time_limit = 10\n").add_test("hi", "1", "\n", "hi\n");
    let main = "public static void main(String[] args) { System.out.println(\"hi\"); }";
    course.write("submissions/ada/Greeter.java", format!("public class Greeter {{ {main} }}"));
    course.write("submissions/bo/hi (2).java", format!("package edu.hw1;\npublic class Main {{ {main} }}"));
    course.write("submissions/cy/Main.java", "public class Main { int one() { return 1; } }");
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/hi=AC:100", "bo/hi=AC:100", "cy/hi=CE:0"]);
    assert_has(&row(&report, "cy", "hi")["message"].to_string(), &["main"]);
}

#[test]
fn sources_in_any_encoding_are_graded() {
    needs(&["gcc", "python3"]);
    let course = Course::with_sum();
    let python = "a, b = map(int, input().split())\nprint(a + b)\n";
    for (extension, comment, program) in [("c", "//", ADDS_IN_C), ("py", "#", python)] {
        let source = |remark: &str| {
            format!(
                "{comment} {remark}\n{}",
                program.replace(
                    "#include <stdio.h>",
                    "int scanf(const char *, ...), printf(const char *, ...);"
                )
            )
        };
        let marked = format!("\u{FEFF}{}", source("é").replace('\n', "\r\n"));
        // In Big5 and GBK these comments end in the byte of a backslash, which would swallow the next line.
        for (student, bytes) in [
            ("bom", marked.clone().into_bytes()),
            ("utf16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("utf16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("big5", BIG5.encode(&source("讀入兩個整數並且輸出總和就成功")).0.into()),
            ("gbk", GBK.encode(&source("读入两个整数并且输出它们的和 作者王錦")).0.into()),
            ("western", WINDOWS_1252.encode(&source("Größe der Summe – café")).0.into()),
        ] {
            course.write(&format!("submissions/{student}-{extension}/sum.{extension}"), bytes);
        }
    }
    assert_all_accepted(&course.grade(""), 12);
}

#[test]
fn what_cannot_be_graded_is_described_and_costs_no_one_else() {
    let course = Course::with_sum();
    std::fs::create_dir_all(course.path("submissions/empty")).unwrap();
    course.write("submissions/ada/sum", ADDS).write("submissions/ada/sum~", "#!/bin/sh\n");
    course.write("submissions/ada/.DS_Store", "\0").write("submissions/windows/sum.exe", "MZ\0\0");
    course.write("submissions/climber/sum.zip", zip(&[("../sum.sh", ADDS.as_bytes())]));
    course.write("submissions/torn/sum.zip", &zip(&[("sum.sh", ADDS.as_bytes())])[..50]);
    course.write("submissions/slashes/work.zip", zip(&[("work\\sum.sh", ADDS.as_bytes())]));
    let report = course.run("grade --json").exits(3).json();
    for (student, verdict, words) in [
        ("ada", "AC", ""),
        ("slashes", "AC", ""),
        ("empty", "MISSING", "empty"),
        ("windows", "MISSING", "sum.exe"),
        ("climber", "JE", "../"),
        ("torn", "JE", "sum.zip"),
    ] {
        let row = row(&report, student, "sum");
        assert_eq!(row["verdict"], verdict, "{row}");
        assert_has(&format!("{} {}", row["message"], row["notes"]), &[words]);
    }
}

#[test]
fn a_problem_can_name_its_input_and_output_files() {
    let course = Course::with_sum();
    course.write(
        "problems/sum/problem.toml",
        "time_limit = 5\ninput_file = \"in.txt\"\noutput_file = \"out.txt\"\n",
    );
    course.write("submissions/ada/sum", "#!/bin/sh\nread a b <in.txt; echo $((a + b)) >out.txt; echo done\n");
    course.write("submissions/bo/sum", "#!/bin/sh\nread a b <in.txt; echo $((a + b))\n");
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=WA:0"]);
    assert_has(&row(&report, "bo", "sum")["hints"].to_string(), &["to the file out.txt"]);
}

#[test]
fn reading_a_file_in_place_of_standard_input_gets_a_hint() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    let source =
        ADDS_IN_C.replace("int a, b;", "int a, b; if (!freopen(\"in1.txt\", \"r\", stdin)) return 0;");
    course.write("submissions/ada/sum.c", source);
    let reads_own = ADDS_IN_C.replace("int a, b;", "int a, b; freopen(\"in1.txt\", \"r\", stdin);");
    course.write("submissions/bo/sum.c", reads_own).write("submissions/bo/in1.txt", "1 2\n");
    let at_home = "int main(void) {\n#ifdef LOCAL\nfreopen(\"in1.txt\", \"r\", stdin);\n#endif\n}\n";
    let report = course.write("submissions/cy/sum.c", at_home).grade("");
    for student in ["ada", "bo"] {
        assert_has(&row(&report, student, "sum")["hints"].to_string(), &["standard input", "in1.txt"]);
    }
    assert_eq!(items(row(&report, "cy", "sum"), "hints").len(), 0);
}

#[test]
fn code_pages_that_could_cost_a_mark_are_pointed_out() {
    let course = Course::new();
    let (answer, script) =
        (WINDOWS_1252.encode("Größe\n").0, WINDOWS_1252.encode("#!/bin/sh\necho Größe\n").0);
    course.write("problems/size/tests/1.in", "\n").write("problems/size/tests/1.ans", answer);
    let ran = course.write("submissions/ada/size", script).run("grade --json --time-limit 5s");
    ran.exits(0).says(&["the answer of 1 is not UTF-8", "was read as windows-1252"]);
}

#[test]
fn make_finds_its_file_under_each_of_its_names_and_the_courses_own_wins() {
    needs(&["make"]);
    let manifest =
        "[build]\ncommand = 'make'\nrequire = 'Makefile'\n[[test]]\nname = 'a'\nstdin = '3 4'\nstdout = '7'";
    let course = Course::with_manifest(manifest);
    for (student, name) in [("ada", "makefile"), ("bo", "GNUmakefile")] {
        course.write(&format!("submissions/{student}/hw/{name}"), "sum:\n\tcp sum.sh sum\n");
        course.write(&format!("submissions/{student}/hw/sum.sh"), ADDS);
    }
    assert_all_accepted(&course.grade(""), 2);
    course.write("problems/sum/problem.toml", format!("time_limit = 5\nsupplied = 'Makefile'\n{manifest}"));
    course.write("problems/sum/Makefile", "sum:\n\tsed s/+/-/ sum.sh > sum\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=WA:0", "bo/sum=WA:0"]);
}
