//! Hand-ins that do not show what they earn have no mark, until the teacher settles it.

use itertools::Itertools;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, message, needs, zip};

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
fn a_zip_under_another_name_has_no_mark_unless_it_may_be_a_programs_data() {
    let course = Course::with_sum();
    let packed = zip(&[("sum", ADDS.as_bytes())]);
    for name in
        ["ada/sum", "bo/sum.zip.txt", "cy/sum.py", "di/sum.zip.crdownload", "eli/data.npz", "fay/sum.docx"]
    {
        course.write(&format!("submissions/{name}"), &packed);
    }
    let report = course.write("submissions/eli/sum", SUBTRACTS).run("grade --json").json();
    let unknown = ["ada", "bo", "cy", "di"].map(|student| format!("{student}/sum=JE:null"));
    assert_eq!(marks(&report)[..4], unknown);
    assert_eq!(marks(&report)[4..], ["eli/sum=WA:33.33", "fay/sum=MISSING:0"]);
    assert_has(message(&report, "bo"), &["`sum.zip.txt` is a zip under another name"]);
}

#[test]
fn a_zip_that_names_no_problem_stays_the_data_of_the_programs_beside_it() {
    let course = Course::new();
    for problem in ["ebb", "flood"] {
        course.write(&format!("problems/{problem}/problem.toml"), "time_limit = 5\n");
        course.add_test(problem, "1", "\n", "PK\n");
    }
    for program in ["ada/ebb", "ada/flood", "bo/ebb"] {
        course
            .write(&format!("submissions/{program}.py"), "print(open('data.npz', 'rb').read(2).decode())\n");
    }
    for student in ["ada", "bo"] {
        course.write(&format!("submissions/{student}/data.npz"), zip(&[("heights", b"1 2")]));
    }
    let report = course.run("grade --json").json();
    assert_eq!(marks(&report), ["ada/ebb=AC:100", "ada/flood=AC:100", "bo/ebb=AC:100", "bo/flood=JE:null"]);
}

#[test]
fn a_download_beside_other_work_is_never_taken_for_a_student() {
    let roster =
        "Student,ID,SIS User ID\nAda Quill,101,s1\nBo Tinker,102,s2\nCy Marsh,103,s3\nDi Fern,104,s4\n";
    let adds = ADDS.as_bytes();
    let whole = zip(&[("quillada_101_9001_sum", adds), ("tinkerbo_102_9002_sum", adds)]);
    let late = zip(&[("marshcy_LATE_103_9003_sum", adds)]);
    let verdicts = |files: &[(&str, &[u8])]| {
        let course = Course::with_sum();
        files.iter().for_each(|(name, bytes)| _ = course.write(&format!("submissions/{name}"), bytes));
        let report = course.write("canvas.csv", roster).run("grade --json --roster canvas.csv").json();
        items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).join(" ")
    };
    assert_eq!(verdicts(&[("hw.zip", &whole), ("s4", adds)]), "AC AC MISSING AC");
    assert_eq!(verdicts(&[("hw.zip", &whole), ("late.zip", &late), ("s4/sum", adds)]), "AC AC AC AC");
    assert_eq!(verdicts(&[("quillada_101_9001_sum", adds), ("late.zip", &late)]), "AC MISSING AC MISSING");
    // A student's own zip gives no work to anyone else.
    assert_eq!(verdicts(&[("s3/sum", adds), ("s4.zip", &whole)]), "MISSING MISSING AC AC");

    let course = Course::with_sum();
    course.write("submissions/hw.zip", &whole).write("submissions/late.zip", &late[..40]);
    course.run("grade").exits(2).says(&["anyone's later work: `late.zip` is damaged"]);
}

#[test]
fn of_two_downloads_in_one_folder_the_later_counts() {
    let course = Course::with_sum();
    for (download, student, day, program) in
        [("a", "ada", 4, SUBTRACTS), ("b", "ada", 5, ADDS), ("a", "bo", 5, ADDS), ("b", "bo", 4, SUBTRACTS)]
    {
        course.write(
            &format!("submissions/{download}/Lab_{student}_attempt_2026-10-0{day}-09-00-00_sum"),
            program,
        );
    }
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
}

#[test]
fn two_programs_that_nothing_orders_have_no_mark_until_their_downloads_are_listed() {
    let course = Course::with_sum();
    course
        .write("submissions/a/quillada_101_9001_sum", SUBTRACTS)
        .write("submissions/b/quillada_101_9003_sum", ADDS)
        .write("submissions/a/tinkerbo_102_9002_sum", ADDS)
        .write("submissions/b/tinkerbo_102_9002_sum", ADDS);
    let report =
        course.run("grade --json").says(&["a/quillada_101_9001_sum", "b/quillada_101_9003_sum"]).json();
    assert_eq!(marks(&report), ["101/sum=JE:null", "102/sum=AC:100"]);
    assert_has(message(&report, "101"), &["list the downloads in an assignment's `submissions`"]);
    let listed =
        "[assignment.hw]\nproblems = ['problems/sum']\nsubmissions = ['submissions/a', 'submissions/b']\n";
    course.write("grader.toml", listed);
    assert_eq!(marks(&course.grade("-a hw")), ["101/sum=AC:100", "102/sum=AC:100"]);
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
