//! A class's download in; a gradebook, feedback and exports out.

use std::fs;

use serde_json::{Value, json};

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, row, zip};

const GRADE_DOWNLOAD: &str = "tests/ download.zip --time-limit 2s";

/// A bare folder of tests, and a Moodle download.
fn download() -> Course {
    let course = Course::new();
    course.write("tests/input1.txt", "1 2\n").write("tests/output1.txt", "3\n");
    course.write("tests/input2.txt", "7 0\n").write("tests/output2.txt", "7\n");
    let inner = zip(&[("work/add.sh", SUBTRACTS.as_bytes()), ("__MACOSX/work/._add.sh", b"\0\x05")]);
    let entries = [
        ("Ada Quill_11_assignsubmission_file/add.sh", ADDS.as_bytes()),
        ("王小明_12_assignsubmission_file/work.zip", &inner),
        ("Cy Marsh_13_assignsubmission_file/essay.pdf", b"%PDF"),
    ];
    course.write("download.zip", zip(&entries));
    course
}

fn scores(report: &Value) -> Vec<String> {
    let score =
        |row: &Value| format!("{} {} {}", row["student"], row["verdict"], row["score"]).replace('"', "");
    items(report, "results").iter().map(score).collect()
}

#[test]
fn one_command_turns_a_download_into_a_gradebook_and_feedback() {
    let course = download();
    course.run(&format!("grade {GRADE_DOWNLOAD}")).exits(0).says(&["Ada Quill", "essay.pdf", "report.html"]);
    let grades = course.read("report/grades.csv");
    assert!(grades.starts_with("\u{FEFF}student,name,"));
    let rows: Vec<_> = grades.lines().skip(1).collect();
    assert_eq!(rows, ["11,Ada Quill,100,100,,0", "12,王小明,50,50,,0", "13,Cy Marsh,0,0,,0"]);
    assert_eq!(course.read("report/tests.csv").lines().count(), 6);
    assert_has(&course.read("report/feedback/12.txt"), &["王小明", "Passed 1 of 2 tests"]);
    assert_has(&course.read("report/report.html"), &["Cy Marsh"]);
}

#[test]
fn a_roster_adds_the_absent_and_flags_strangers() {
    let course = download();
    course.write("class.csv", "Algorithms 1\n\nID;Name\ns1;Ada Quill\ns2;王小明\ns4;Di Fox\n");
    let report = course.grade(&format!("{GRADE_DOWNLOAD} --roster class.csv"));
    assert_eq!(scores(&report), ["13 MISSING 0", "s1 AC 100", "s2 WA 50", "s4 MISSING 0"]);
    let strangers = items(&report, "students").iter().filter(|student| student["stranger"] == true);
    assert_eq!(Vec::from_iter(strangers.map(|student| &student["name"])), ["Cy Marsh"]);
    assert_has(&report["warnings"].to_string(), &["Cy Marsh"]);
}

#[test]
fn a_canvas_download_shows_who_was_late_and_tells_only_the_teacher_of_identical_work() {
    let course = Course::with_sum();
    let entries =
        [("quillada_LATE_71_900_sum.sh", ADDS.as_bytes()), ("tinkerbo_72_901_sum-1.sh", ADDS.as_bytes())];
    course.write("canvas.zip", zip(&entries));
    let report = course.grade("problems canvas.zip");
    assert_eq!(
        course.table("report/grades.csv")[1..],
        ["71|quillada|100|100|yes|", "72|tinkerbo|100|100||0"]
    );
    assert_eq!(report["identical"], json!([{"problem": "sum", "students": ["71", "72"]}]));
    assert!(!course.read("report/feedback/71.txt").contains("tinkerbo"));
}

#[test]
fn every_format_is_exported_from_the_report_alone() {
    let course = download();
    course.grade(GRADE_DOWNLOAD);
    fs::remove_dir_all(course.path("tests"))
        .and_then(|()| fs::remove_file(course.path("download.zip")))
        .unwrap();
    course.write("moodle.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 12,王小明,,10.00\n");
    course.write("canvas.csv", "Student,ID,Section,Sums (5)\nPoints Possible,,,20\n\"Quill, Ada\",77,A,\n");
    let export = |arguments: &str, file: &str| {
        course.run(&format!("export {arguments}")).exits(0);
        course.read(&format!("report/export/{file}"))
    };
    for (format, file) in [
        ("json", "report.json"),
        ("csv", "grades.csv"),
        ("csv", "tests.csv"),
        ("html", "report.html"),
        ("feedback", "feedback/12.txt"),
    ] {
        assert_eq!(export(format, file), course.read(&format!("report/{file}")));
    }
    assert_has(&export("markdown", "report.md"), &["Ada Quill", "王小明"]);
    assert_has(&export("moodle --sheet moodle.csv", "moodle.csv"), &["Participant 12,王小明,5,10.00"]);
    assert_has(&export("canvas --sheet canvas.csv", "canvas.csv"), &["\"Quill, Ada\",77,A,20"]);
    let junit = export("junit", "junit.xml");
    assert_eq!(roxmltree::Document::parse(&junit).unwrap().root_element().attribute("tests"), Some("5"));
    let results: Value = serde_json::from_str(&export("gradescope --student 12", "results.json")).unwrap();
    assert_eq!(results["score"].as_f64(), Some(50.0));
    course.run("export gradescope").exits(2).says(&["--student"]);
    course.run("export moodle").exits(2).says(&["--sheet"]);
    course.run("export xlsx").exits(0);
    let book = course.unzip("report/export/report.xlsx");
    let (_, strings) = book.iter().find(|(name, _)| name == "xl/sharedStrings.xml").unwrap();
    assert_has(strings, &["王小明", "WA"]);
}

#[test]
fn names_and_outputs_stay_text() {
    let course = Course::with_sum();
    course.write("submissions/=1+1/sum", "#!/bin/sh\nprintf '<script>x()</script>\\033[2J\\n'\n");
    course.write("submissions/ada/sum", ADDS);
    let shown = [course.run("grade").exits(0).stdout, course.run("show =1+1 sum sample/1").exits(0).stdout];
    assert!(shown.iter().all(|text| text.contains("\\x1B[2J") && !text.contains('\x1B')), "{shown:?}");
    assert_has(&course.read("report/grades.csv"), &["'=1+1"]);
    assert!(!course.read("report/report.html").contains("<script>x()"));
    course.run("export junit").exits(0);
    roxmltree::Document::parse(&course.read("report/export/junit.xml")).unwrap();
}

#[test]
fn a_group_keeps_its_authors_and_time_and_is_no_copy_of_itself() {
    let course = Course::with_sum();
    let record = |id: u8, names: &[&str]| {
        let submitters: String = names.iter().map(|name| format!("  - :sid: {name}\n")).collect();
        format!(
            "submission_{id}:\n  :created_at: 2031-03-01 10:00:00.000000000 -08:00\n  :submitters:\n{submitters}"
        )
    };
    course.write("submissions/submission_metadata.yml", record(1, &["ada", "bo"]));
    let report = course.write("submissions/submission_1/sum", ADDS).grade("");
    let ada = row(&report, "ada", "sum");
    assert_eq!(
        (ada["authors"].to_string(), &ada["submitted_at"]),
        (r#"["ada","bo"]"#.into(), &"2031-03-01T18:00:00Z".into())
    );
    assert_eq!(items(&report, "identical").len(), 0);
    assert!(!course.read("report/feedback/bo.txt").contains("ada"));

    course.write("submissions/submission_metadata.yml", record(1, &["ada", "bo"]) + &record(2, &["cy"]));
    let report = course.write("submissions/submission_2/sum", ADDS).grade("--student cy");
    assert_eq!(report["identical"][0]["students"].to_string(), r#"["ada","bo","cy"]"#);
}
