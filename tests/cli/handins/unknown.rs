//! Hand-ins that do not show what they earn have no mark, until the teacher settles it.

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, marks, message, needs, zip};

#[test]
fn a_students_zip_that_cannot_be_unpacked_has_no_mark() {
    let course = Course::with_sum();
    let sound = zip(&[("sum", ADDS.as_bytes())]);
    let cut = &sound[..sound.len() / 2];
    course
        .write("submissions/ada/work.zip", cut)
        .write("submissions/bo.zip", zip(&[("../sum", ADDS.as_bytes())]))
        .write("submissions/cy/work.zip", zip(&[("/home/cy/sum", ADDS.as_bytes())]))
        .write("submissions/di/work.zip", cut)
        .write("submissions/di/sum", ADDS)
        .write("submissions/eli/work.zip", cut)
        .write("submissions/eli/sum", SUBTRACTS);
    let report = course.run("grade --json").json();
    let expected =
        ["ada/sum=JE:null", "bo/sum=JE:null", "cy/sum=JE:null", "di/sum=AC:100", "eli/sum=JE:null"];
    assert_eq!(marks(&report), expected);
    assert_has(message(&report, "ada"), &["`work.zip` is damaged", "in its place, and grade again"]);
    assert_has(message(&report, "bo"), &["leads out", "in its place, and grade again"]);
    assert_has(message(&report, "cy"), &["absolute name"]);
}

#[test]
fn a_student_who_may_be_in_a_canvas_group_has_no_mark_until_the_roster_has_the_groups() {
    let course = Course::with_sum();
    let rows =
        ["Student,ID,SIS User ID", "\"Quill, Ada\",101,s1", "\"Tinker, Bo\",102,s2", "\"Marsh, Cy\",103,s3"];
    course.write("submissions/owls_101_9001_sum", ADDS).write("canvas.csv", rows.join("\n"));
    let report = course.run("grade --roster canvas.csv --json").json();
    assert_eq!(marks(&report), ["s1/sum=AC:100", "s2/sum=JE:null", "s3/sum=JE:null"]);
    assert_has(message(&report, "s2"), &["`group` column"]);
    assert!(course.table("report/grades.csv")[2].starts_with("s2|Tinker, Bo|||"));
    let with_groups =
        rows.iter().zip(["group", "Owls", "Owls", "Larks"]).map(|(row, own)| format!("{row},{own}\n"));
    course.write("canvas.csv", String::from_iter(with_groups));
    let report = course.grade("--roster canvas.csv");
    assert_eq!(marks(&report), ["s1/sum=AC:100", "s2/sum=AC:100", "s3/sum=MISSING:0"]);
}

#[test]
#[ignore = "needs Rust and Go"]
fn a_project_that_needs_its_own_tool_has_no_mark_without_a_build() {
    needs(&["rustc", "go"]);
    let course = Course::with_sum().with_shared_cache();
    let cargo = "[package]\nname = 'adder'\nversion = '0.1.0'\nedition = '2021'\n";
    let module = "module school/adder\ngo 1.18\n";
    let main = "package main\nimport \"school/adder/add\"\nfunc main() { add.Run() }\n";
    let package = "package add\nfunc Run() {}\n";
    for (name, text) in [
        ("ada/Cargo.toml", cargo),
        ("ada/src/main.rs", "fn main() { adder::run(); }"),
        ("ada/src/lib.rs", "pub fn run() {}"),
        ("al/Cargo.toml", cargo),
        ("al/src/main.rs", "fn main() { env!(\"CARGO_PKG_VERSION\"); }"),
        ("bo/src/main.rs", "fn main() { let = 1; }"),
        ("cy/go.mod", module),
        ("cy/main.go", main),
        ("cy/add/add.go", package),
        ("di/go.mod", module),
        ("di/cmd/sum/main.go", main),
        ("di/add/add.go", package),
        ("eli/go.mod", module),
        ("eli/main.go", "package main\nfunc main() { := }\n"),
    ] {
        course.write(&format!("submissions/{name}"), text);
    }
    let report = course.run("grade --json").json();
    let expected = [
        "ada/sum=JE:null",
        "al/sum=JE:null",
        "bo/sum=CE:0",
        "cy/sum=JE:null",
        "di/sum=JE:null",
        "eli/sum=CE:0",
    ];
    assert_eq!(marks(&report), expected);
    assert_has(message(&report, "ada"), &["Cargo project", "`[build]`"]);
    assert_has(message(&report, "cy"), &["Go module", "`[build]`"]);
}
