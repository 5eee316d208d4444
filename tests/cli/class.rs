//! A class's download in; a gradebook, feedback and exports out.

use std::fs;
use std::time::SystemTime;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, row, zip};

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
fn feedback_holds_nothing_of_hidden_tests_or_of_other_students() {
    let course = Course::with_sum();
    course.add_test("sum", "secret/big", "864200 97531\n", "961731\n");
    course.write("submissions/bo-tinker/sum", "#!/bin/sh\nread a b; echo \"saw $a\" >&2; echo $((a - b))\n");
    course.write("submissions/ada-quill/sum", ADDS);
    let secrets = ["864200", "961731", "766669", "saw 864200"];
    course.grade("");
    course.run("export gradescope --student bo-tinker").exits(0);
    for file in ["report/feedback/bo-tinker.txt", "report/export/results.json"] {
        let feedback = course.read(file);
        assert_has(&feedback, &["saw 1", "secret/big"]);
        assert!(secrets.iter().chain(&["ada-quill"]).all(|secret| !feedback.contains(secret)), "{feedback}");
    }
    course
        .run("grade --show-tests --student ada-quill")
        .exits(0)
        .says(&["now shown in every student's feedback"]);
    course.grade("--show-tests");
    assert_has(&course.read("report/feedback/bo-tinker.txt"), &secrets);
}

#[test]
fn each_common_mistake_gets_its_hint() {
    let course = Course::new();
    course.write("problems/say/problem.toml", "time_limit = 5\nlines_per_case = 1\n");
    course.add_test("say", "1", "\n", "Yes\n0.3333\n4294967301\n");
    let cases = [
        ("prompt", "printf 'Enter n: Yes\\n0.3333\\n4294967301\\n'", "Print only the answer"),
        ("debug", "printf 'Yes\\nhere\\n0.3333\\n4294967301\\n'", "Print only the answer"),
        ("case", "printf 'YES\\n0.3333\\n4294967301\\n'", "letter case"),
        ("precision", "printf 'Yes\\n0.33\\n4294967301\\n'", "precision"),
        ("early", "printf 'Yes\\n0.3333\\n'", "stopped after case 2"),
        ("status", "printf 'Yes\\n0.3333\\n4294967301\\n'; exit 1", "must end normally"),
        ("overflow", "printf 'Yes\\n0.3333\\n5\\n'", "integer overflow"),
    ];
    for (student, script, _) in cases {
        course.write(&format!("submissions/{student}/say"), format!("#!/bin/sh\n{script}\n"));
    }
    course.run("grade").exits(0).says(&["Print only the answer", "debug, prompt"]);
    let report = course.report("report");
    for (student, _, hint) in cases {
        let row = row(&report, student, "say");
        assert_eq!((items(row, "hints").len(), &row["score"]), (1, &json!(0)), "{row}");
        assert_has(&row["hints"].to_string(), &[hint]);
    }
}

#[test]
fn show_gives_verdicts_a_diff_and_whole_data() {
    let course = Course::with_sum();
    let input = format!("9 4\n{}", "padding\n".repeat(20_000));
    course.add_test("sum", "secret/big", &input, "13\n").write("submissions/bo/sum", SUBTRACTS);
    course.run("show bo").exits(2).says(&["there is no report"]);
    course.grade("");
    // The output is that of the program that was graded.
    course.write("submissions/bo/sum", ADDS);
    course.run("show bo").exits(0).says(&["sample/1", "secret/zero", "WA"]);
    course.run("show bo sum big").exits(0).says(&["9 4", "expected 13, got 5"]);
    assert_eq!(course.run("show bo sum zero --json").json()["verdict"], "AC");
    assert!(course.run("show bo sum --json").stdout.contains("\"tests\": [\n      {\n        \"name\": "));
    for (part, whole) in [("input", &input[..]), ("answer", "13\n"), ("output", "5\n")] {
        let ran = course.run(&format!("show bo sum big --part {part}")).exits(0);
        assert_eq!((&ran.stdout[..], &ran.stderr[..]), (whole, ""));
    }
    course.run("show nobody").exits(2).says(&["nobody"]);
    course.add_test("sum", "secret/big", "1 1\n", "2\n");
    course.run("show bo sum big --part input").exits(0).says(&["has changed since"]);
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

/// Each path below these folders, with its time and content.
fn snapshot(course: &Course, folders: &[&str]) -> Vec<(String, SystemTime, Option<Vec<u8>>)> {
    let entries =
        folders.iter().flat_map(|folder| WalkDir::new(course.path(folder)).min_depth(1).sort_by_file_name());
    let state = |entry: walkdir::DirEntry| {
        let path = entry.path();
        (path.display().to_string(), entry.metadata().unwrap().modified().unwrap(), fs::read(path).ok())
    };
    entries.flatten().map(state).collect()
}

#[test]
fn nothing_is_written_among_problems_or_submissions_or_left_in_the_temporary_folder() {
    let course = crate::shards::class();
    course.write("problems/less/tests/2.in", "8 1\r\n");
    course.write("submissions/flo/sum.zip", zip(&[("sum.sh", b"#!/bin/sh\necho x >litter; echo 3\n")]));
    let before = snapshot(&course, &["problems", "submissions", ".tmp"]);
    assert!(marks(&course.grade("")).contains(&"flo/sum=WA:33.33".into()));
    course.run("show bo less 2 --part output").exits(0);
    assert_eq!(snapshot(&course, &["problems", "submissions", ".tmp"]), before);
}

#[test]
fn bad_input_is_named_and_leaves_the_earlier_report_untouched() {
    let course = crate::shards::class();
    course.grade("");
    let before = snapshot(&course, &["report"]);
    course.write("cut.zip", &zip(&[("ada/sum", ADDS.as_bytes())])[..40]).write("empty.csv", "");
    course.write("marks.csv", "adda,sum,5,\n").write("bad/problem.toml", "time_limt = 1\n");
    for (arguments, words) in [
        ("problems cut.zip", "cut.zip"),
        ("problems nowhere", "nowhere"),
        ("bad", "time_limt"),
        ("--roster empty.csv", "empty.csv"),
        ("--overrides marks.csv", "did you mean `ada`"),
        ("--student nobody", "matches no student"),
        ("--problem nothing", "matches none"),
        ("--time-limit soon", "soon"),
    ] {
        course.run(&format!("grade {arguments}")).exits(2).says(&[words]);
        assert_eq!(snapshot(&course, &["report"]), before, "{arguments}");
    }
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
