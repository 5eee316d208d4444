//! One course from its first download to the gradebook. Every figure is worked out here by plain arithmetic.

use std::fs;

use calamine::Reader;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, row};

const SETTINGS: &str = r#"
timezone = "Europe/Lisbon"
roster = "class.csv"

[late]
grace = "15m"
per_day = "10%"
cutoff = "5d"

[assignment.hw1]
problems = ["problems/sum"]
submissions = "downloads/hw1"
roster = "worksheet.csv"
due = 2026-10-05T23:59:00
dates = "hw1-dates.csv"
manual = { style = 20 }
marks = "hw1-marks.csv"

[assignment.hw2]
problems = ["problems/difference"]
submissions = "downloads/hw2"
due = 2026-10-24T12:00:00
dates = "hw2-dates.csv"
weight = 3

[assignment.exam]
problems = ["problems/sum"]
submissions = "downloads/exam"
"#;

const WORKSHEET: &str = r#"Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ada Quill,001,Submitted for grading - 6 mins late,,120.00,Yes,"Tuesday, 6 October 2026, 12:05 AM",-,
Participant 12,Bo Tinker,002,Submitted for grading - 1 day 3 hours late,,120.00,Yes,"Wednesday, 7 October 2026, 2:59 AM",-,
Participant 13,Cleo Marsh,003,Submitted for grading - 2 days late,,120.00,Yes,"Wednesday, 7 October 2026, 11:59 PM",-,
Participant 14,Dov Pepper,004,No submission,,120.00,Yes,-,-,
"#;

const CLASS: &str =
    "id,name,group\n001,Ada Quill,Owls\n002,Bo Tinker,Owls\n003,Cleo Marsh,Bats\n004,Dov Pepper,\n";
const CANVAS: &str = "Student,ID,SIS User ID,Section,hw1 (7),hw2 (8)\nPoints Possible,,,,120,10\n\
                      \"Quill, Ada\",41,001,A,,\n\"Tinker, Bo\",42,002,A,,\n\"Marsh, Cleo\",43,003,A,,\n\"Pepper, Dov\",44,004,A,,\n";

fn course() -> Course {
    let course = Course::new();
    course.write("grader.toml", SETTINGS).write("worksheet.csv", WORKSHEET).write("class.csv", CLASS);
    for (problem, sign) in [("sum", 1), ("difference", -1)] {
        course.write(&format!("problems/{problem}/problem.toml"), "time_limit = '5s'");
        // A program with the wrong sign passes the two tests in which the second number is 0.
        for (test, second) in [0, 0, 3, 4].into_iter().enumerate() {
            course.add_test(
                problem,
                &test.to_string(),
                &format!("{test} {second}\n"),
                &format!("{}\n", test as i32 + sign * second),
            );
        }
    }
    for (folder, program) in [("Ada Quill_11", ADDS), ("Bo Tinker_12", SUBTRACTS), ("Cleo Marsh_13", ADDS)] {
        course.write(&format!("downloads/hw1/{folder}_assignsubmission_file/sum"), program);
    }
    course.write("hw1-dates.csv", "student,due,submitted\n3,2026-10-08,\n");
    course
        .write("downloads/hw2/owls_41_901_difference", SUBTRACTS)
        .write("downloads/hw2/bats_LATE_43_902_difference", SUBTRACTS);
    course.write("hw2-dates.csv", "student,due,submitted\n001,,2026-10-24 11:00\n");
    course
}

fn figure(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

#[test]
fn a_term() {
    let course = course();

    // Ada is within the grace, Bo has begun a second day, Cleo has an extension, and Dov handed in nothing.
    course.run("grade -a hw1").exits(0).says(&["Wrote hw1-marks.csv", "style is not entered"]);
    let (bo_keeps, header) = (1.0 - 2.0 * 0.1, "student|name|sum|style|total|late|days_late");
    let bo = format!("002|Bo Tinker|{}|||yes|2", 50.0 * bo_keeps);
    assert_eq!(
        course.table("report/hw1/grades.csv"),
        [header, "001|Ada Quill|100||||0", &bo, "003|Cleo Marsh|100||||0", "004|Dov Pepper|0|0|0||0"]
    );
    assert_eq!(course.table("hw1-marks.csv")[..2], ["student|problem|score|adjust|note", "001|style|||"]);
    course.run("export moodle -a hw1").exits(2).says(&["style", "001, 002, 003"]);

    // The teacher marks for style. No program is run again, so every run's figures stay.
    let runs =
        |report: serde_json::Value| ["001", "002", "003"].map(|id| row(&report, id, "sum")["tests"].clone());
    let first_runs = runs(course.report("report/hw1"));
    let marks =
        "student,problem,score,adjust,note\n001,style,18,,\n002,style,15,,\n003,style,\"12,5\",,=terse\n";
    course.write("hw1-marks.csv", marks).run("status").exits(0).says(&["4 of 4 totals known", "lag"]);
    course.run("gradebook").exits(0);
    assert_eq!(runs(course.report("report/hw1")), first_runs);
    assert_eq!(
        course.table("report/hw1/grades.csv")[2],
        format!("002|Bo Tinker|{}|{}|{}|yes|2", 50.0 * bo_keeps, 15.0 * bo_keeps, 65.0 * bo_keeps)
    );

    // A test is added, which Bo passes. He also wins an appeal.
    course
        .add_test("sum", "4", "9 0\n", "9\n")
        .write("hw1-marks.csv", format!("{marks}002,sum,,+5,Appeal upheld\n"));
    let bo_sum = (100.0 * 3.0 / 5.0 + 5.0) * bo_keeps;
    course.run("grade -a hw1").exits(0).says(&[&format!("40 -> {bo_sum} for 002")]);
    let report = course.report("report/hw1");
    assert_eq!(
        [&row(&report, "002", "sum")["score"], &row(&report, "002", "sum")["graded_score"]],
        [bo_sum, 60.0]
    );
    let lines = [
        "Tests: 60 of 100",
        "Adjustment: +5 (Appeal upheld)",
        &format!(
            "Late: 1 day 3 hours (handed in 2026-10-07 02:59, due 2026-10-05 23:59); penalty 20% for 2 days begun: {}",
            bo_sum - 65.0
        ),
        &format!("Mark: {bo_sum} of 100"),
        "Teacher's mark: 15 of 20",
    ];
    course.run("show -a hw1 002").exits(0).says(&lines).says(&["grader show -a hw1 002 sum 2"]);
    assert_has(&course.read("report/hw1/feedback/002.txt"), &lines);
    assert_has(&course.read("report/hw1/report.html"), &lines[..4]);
    let hw1 = [118.0, bo_sum + 15.0 * bo_keeps, 112.5, 0.0];

    // Canvas says that the Bats were late, but not by how much.
    course.run("grade -a hw2").exits(0).says(&["by how much is not known", "`submitted`"]);
    course
        .run("gradebook")
        .exits(0)
        .says(&["left out of the total: exam", "hw2: some work is late by an unknown time"]);
    assert_eq!(course.table("report/gradebook.csv")[3], "003|Cleo Marsh|112.5||");

    // The clocks went back that night, and the first day still ends at noon. At 12:30 a second day is begun.
    course.write("hw2-dates.csv", "student;submitted\n001;24.10.2026 11:00\n003;25.10.2026 12:30\n");
    let hw2 = [100.0, 100.0, 100.0 * (1.0 - 2.0 * 0.1), 0.0];
    assert_eq!(course.run("gradebook").exits(0).stderr.matches("warning").count(), 1);
    let total = |at: usize| figure(100.0 * (hw1[at] / 120.0 + 3.0 * hw2[at] / 100.0) / (1.0 + 3.0));
    let names = ["001|Ada Quill", "002|Bo Tinker", "003|Cleo Marsh", "004|Dov Pepper"];
    let lines = (0..4).map(|at| format!("{}|{}|{}|{}", names[at], hw1[at], hw2[at], total(at)));
    let expected = Vec::from_iter(["student|name|hw1|hw2|total".to_owned()].into_iter().chain(lines));
    assert_eq!(course.table("report/gradebook.csv"), expected);
    let sheet = calamine::open_workbook_auto(course.path("report/gradebook.xlsx"))
        .unwrap()
        .worksheet_range("Grades")
        .unwrap();
    let cells = sheet.rows().map(|row| Vec::from_iter(row.iter().map(ToString::to_string)).join("|"));
    assert_eq!(Vec::from_iter(cells), expected);

    // The marks are uploaded to Moodle and to Canvas.
    course.run("export moodle -a hw1").exits(0);
    for (line, mark) in course.table("report/hw1/export/moodle.csv")[1..].iter().zip(hw1) {
        assert_has(line, &[&format!("|{mark}|120.00|"), &format!("Total: {mark} of 120")]);
    }
    course.run("export moodle-feedback -a hw1").exits(0);
    let letter = (
        "Bo Tinker_12_assignsubmission_file_feedback.txt".into(),
        course.read("report/hw1/feedback/002.txt"),
    );
    assert_eq!(course.unzip("report/hw1/export/moodle-feedback.zip")[1], letter);
    course.write("canvas.csv", CANVAS).run("export canvas -a hw2 --sheet canvas.csv").exits(0);
    for (line, mark) in course.table("report/hw2/export/canvas.csv")[2..].iter().zip(hw2) {
        assert!(line.ends_with(&format!("|A|{}", mark / 10.0)), "{line}");
    }

    // A later deadline runs nothing either, and a lost marks sheet loses no mark.
    let last_runs = runs(report);
    course.write("grader.toml", SETTINGS.replace("2026-10-05T", "2026-10-06T"));
    course.run("export xlsx -a hw1").exits(0);
    let report = course.report("report/hw1");
    assert_eq!(row(&report, "002", "sum")["score"], figure(65.0 * (1.0 - 0.1)));
    assert_eq!(runs(report.clone()), last_runs);
    fs::remove_file(course.path("hw1-marks.csv")).unwrap();
    for command in ["grade -a hw1", "export csv -a hw1", "show -a hw1 001", "gradebook", "status"] {
        course.run(command).exits(2).says(&["hw1-marks.csv is missing"]);
    }
    course.run("grade problems/sum downloads/hw1 --out report/hw1").exits(2).says(&["--assignment hw1"]);
    assert_eq!(course.report("report/hw1"), report);
    course.write("hw1-marks.csv", format!("{marks}002,sum,,+5,Appeal upheld\n"));
    the_end_of_the_term(&course);
}

/// The course gives three free days and drops one mark. Bo resubmits, and Dov is excused from hw2.
fn the_end_of_the_term(course: &Course) {
    let settings = SETTINGS
        .replace("cutoff = \"5d\"", "cutoff = \"5d\"\nfree_days = 3\n[gradebook]\ndrop_lowest = 1")
        .replace("weight = 3", "weight = 3\nmarks = \"hw2-marks.csv\"")
        .replace(
            "\"downloads/exam\"",
            "\"downloads/exam\"\ndue = 2026-12-01T12:00:00\ndates = \"exam-dates.csv\"\nweight = 2",
        );
    course
        .write("grader.toml", settings)
        .write("hw2-marks.csv", "student,problem,score,note\n004,,EX,In hospital\n");
    for (student, program) in [("001", SUBTRACTS), ("002", ADDS), ("003", ADDS), ("004", ADDS)] {
        course.write(&format!("downloads/exam/{student}/sum"), program);
    }
    let times =
        ["001,2026-12-01 09:00", "002,2026-12-04 11:00", "003,2026-12-02 09:00", "004,2026-12-09 09:00"];
    course.write("exam-dates.csv", format!("student,submitted\n{}", times.join("\n"))).grade("-a exam");

    // Bo spends 2 days on hw1, and has 1 left for the exam's 3. Cleo spends 2 on hw2 and 1 on the exam.
    // Dov is past the exam's cut-off, which no free day moves.
    let [hw1, hw2, exam] = [1.0, 3.0, 2.0];
    let bo_exam = 100.0 * (1.0 - (3.0 - 1.0) * 0.1);
    let expected = |bo_hw1: &str, bo_rest: &str| {
        [
            "student|name|hw1|hw2|exam|total|dropped|free_days_left".to_owned(),
            format!(
                "001|Ada Quill|118|100|60|{}|exam|3",
                figure(100.0 * (hw1 * 118.0 / 120.0 + hw2) / (hw1 + hw2))
            ),
            format!("002|Bo Tinker|{bo_hw1}|100|{bo_exam}|{bo_rest}|0"),
            "003|Cleo Marsh|112.5|100|100|100|hw1|0".to_owned(),
            "004|Dov Pepper|0|EX|0|0|hw1|3".to_owned(),
        ]
    };
    let gradebook = || {
        course.run("gradebook").exits(0);
        course.table("report/gradebook.csv")
    };
    // Bo's lowest percentage is hw1's, which also raises his total most when it is left out.
    let without_hw1 = figure((hw2 * 100.0 + exam * bo_exam) / (hw2 + exam));
    assert_eq!(gradebook(), expected(&(60 + 5 + 15).to_string(), &format!("{without_hw1}|hw1")));
    assert_has(
        &course.read("report/exam/feedback/002.txt"),
        &[
            "penalty 20% for 3 days begun, less 1 free day: -20",
            "Free days: 1 spent on this assignment, 0 left",
        ],
    );
    assert_has(&course.read("report/hw2/feedback/004.txt"), &["Total: excused", "(In hospital)"]);
    course.run("export canvas -a hw2 --sheet canvas.csv").exits(0);
    assert!(course.table("report/hw2/export/canvas.csv")[5].ends_with("|EX"));

    // Bo's new program is right. His mark is unknown until it is graded, and then until the teacher has read it.
    course.write("downloads/hw1/Bo Tinker_12_assignsubmission_file/sum", ADDS);
    assert_eq!(gradebook(), expected("", "|"));
    course.run("status").exits(1).says(&["Next: grader grade -a hw1"]);
    course.grade("-a hw1");
    assert_eq!(gradebook(), expected("", "|"));
    course.write("hw1-marks.csv", course.read("hw1-marks.csv").replace("002,sum,,+5,Appeal upheld\n", ""));
    course.run("status").exits(1).says(&["style:", "Next: grader grade -a hw1 --confirm-marks"]);
    course.grade("-a hw1 --confirm-marks --student 002");
    let without_exam = figure(100.0 * (hw1 * 115.0 / 120.0 + hw2) / (hw1 + hw2));
    assert_eq!(gradebook(), expected("115", &format!("{without_exam}|exam")));
    assert!(course.run("status").exits(0).stderr.is_empty());
}

#[test]
fn a_report_of_version_1_0_is_part_of_a_gradebook() {
    let course = Course::new();
    course
        .copy_in("tests/format-1/report.json", "report/old/report.json")
        .write("grader.toml", "[assignment.old]");
    course.run("export csv -a old").exits(0);
    course.run("gradebook").exits(0);
    let totals = |file, from_end| {
        let cells = |line: &String| {
            (line.split('|').next().unwrap().to_owned(), line.rsplit('|').nth(from_end).unwrap().to_owned())
        };
        std::collections::BTreeMap::from_iter(course.table(file)[1..].iter().map(cells))
    };
    assert!(totals("report/gradebook.csv", 1).len() > 1);
    assert_eq!(totals("report/gradebook.csv", 1), totals("report/old/export/grades.csv", 2));
}
