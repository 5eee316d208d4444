//! The course file's assignments: their sheets, their attempts, and what is refused.

use calamine::Reader;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, marks, needs, row, without_timings};

const HW1: &str = "timezone = 'UTC'\n[assignment.hw1]\ndue = 2026-10-05T12:00:00\n";

/// `007` and `bo` have handed in `sum`. `more` goes into `[assignment.hw1]`.
fn course(more: &str) -> Course {
    let course = Course::with_sum();
    course
        .write("grader.toml", format!("{HW1}{more}"))
        .write("submissions/007/sum", ADDS)
        .write("submissions/bo/sum", ADDS);
    course
}

#[test]
fn a_bad_sheet_is_refused_with_its_row_before_anything_is_written() {
    for (file, text, cause) in [
        ("dates.csv", "student,due\nbo,2026-10-09\n007,03/04/2026", "two ways"),
        ("dates.csv", "student,due\nbo,2026-10-09\nzed,2026-10-09", "no student `zed`"),
        ("dates.csv", "student,due\n7,2026-10-09\n007,2026-10-10", "line 2 already"),
        ("dates.csv", "student,attempt,submitted\nbo,1,2026-10-01 10:00\nbo,,2026-10-09 10:00", "`attempt`"),
        ("marks.csv", "student,problem,score\nbo,style,1\n7,essay,1", "no problem or part `essay`"),
        ("marks.csv", "student,problem,score\n7,style,1\n007,STYLE,2", "line 2 already"),
        ("marks.csv", "student,problem,score\nbo,style,1\n7,style,21", "above its maximum"),
        ("marks.csv", "student,problem,score\nbo,style,1\n7,sum,+18", "`adjust`"),
    ] {
        let course = course("manual = { style = 20 }\nmarks = 'marks.csv'\ndates = 'dates.csv'");
        course.write("dates.csv", "student,due,submitted\n").write(file, text);
        course.run("grade -a hw1").exits(2).says(&[file, "line 3", cause]);
        assert!(
            !course.path("report").exists() && course.path("marks.csv").exists() == (file == "marks.csv")
        );
    }
}

#[test]
fn mistakes_in_the_course_file_name_their_lines() {
    let course = course(
        "weight = -1\nmanual = { total = 5 }\nlayout = '{user}/*'\n[late]\nper_day = '0.1'\ngrace = 15\n[assignment.export]\ndue = '03/04/2026'",
    );
    course.run("grade -a hw1").exits(2).says(&[
        ":4: the weight is out of range",
        ":5:",
        ":6: a layout has no {user}",
        ":8: `0.1` is not a percentage",
        ":9: this must be text",
        ":10:",
        ":11: `03/04/2026` can be read two ways",
    ]);
    course.write("grader.toml", HW1).run("grade -a hw2").exits(2).says(&["no assignment `hw2`; it has hw1"]);
    course.run("grade hw1").exits(2).says(&["pass -a hw1"]);
}

#[test]
fn the_latest_attempt_before_the_cutoff_counts() {
    let course = Course::with_sum();
    course
        .write("grader.toml", format!("{HW1}dates = 'dates.csv'\nlate = {{ flat = '50%', cutoff = '1d' }}"));
    for student in ["ada", "bo"] {
        for (day, program) in [("04", SUBTRACTS), ("06", ADDS), ("09", SUBTRACTS)] {
            course.write(&format!("submissions/HW_{student}_attempt_2026-10-{day}-12-00-00_sum"), program);
        }
    }
    course
        .write("submissions/HW_cy_attempt_2026-10-06-12-00-01_sum", ADDS)
        .write("dates.csv", "student,due\nbo,2026-10-09\n");
    let report = course.grade("-a hw1");
    assert_eq!(marks(&report), ["ada/sum=AC:50", "bo/sum=WA:33.33", "cy/sum=AC:0"]);
    assert_has(
        &row(&report, "ada", "sum").to_string(),
        &[r#""attempt":2"#, "last of 3 that came before the cut-off"],
    );

    // A row that is only kept cannot follow a new cut-off to another attempt.
    course.write("dates.csv", "student,due\nbo,2026-10-09\nada,2026-10-09\n");
    course.run("grade -a hw1 --student cy").exits(0).says(&["changed since it was graded", "1 student: ada"]);
    let kept = course.grade("-a hw1 --student cy");
    assert_eq!(
        [&row(&kept, "ada", "sum")["stale"], &row(&kept, "bo", "sum")["stale"]],
        [&true.into(), &serde_json::Value::Null]
    );

    for (attempt, program) in [(9, ADDS), (10, SUBTRACTS)] {
        course.write(&format!("numbered/bo/{attempt}/sum"), program);
    }
    course.write("dates.csv", "student,due\n");
    let numbered = "problems numbered -a hw1 --out other --layout {id}/{attempt}/*";
    assert_eq!(marks(&course.grade(numbered)), ["bo/sum=WA:33.33"]);
    course.write("dates.csv", "student,attempt,submitted\nbo,9,2026-10-05 11:00\nbo,10,2026-10-07 11:00\n");
    assert_eq!(marks(&course.grade(numbered)), ["bo/sum=AC:100"]);
    // One member's rows hold for the group.
    course
        .write("class.csv", "id,group\ns1,bo\ns2,bo\n")
        .write("dates.csv", course.read("dates.csv").replace("bo,", "s1,"));
    assert_eq!(
        marks(&course.grade(&format!("{numbered} --roster class.csv"))),
        ["s1/sum=AC:100", "s2/sum=AC:100"]
    );
}

#[test]
fn workbooks_keep_leading_zeros_and_dates() {
    let course = course("roster = 'class.xlsx'\ndates = 'dates.xlsx'\nlate.per_day = '10%'");
    let (mut roster, mut dates) = (Workbook::new(), Workbook::new());
    let sheet =
        roster.add_worksheet().write(0, 0, "Autumn").unwrap().write_row(1, 0, ["ID", "Name"]).unwrap();
    sheet
        .write_with_format(2, 0, 7, &Format::new().set_num_format("0000"))
        .unwrap()
        .write(2, 1, "Ada Quill")
        .unwrap();
    sheet.write_row(3, 0, ["bo", "Bo Tinker"]).unwrap();
    let time = ExcelDateTime::parse_from_str("2026-10-06 12:01").unwrap();
    let sheet =
        dates.add_worksheet().write_row(0, 0, ["Student", "Submitted"]).unwrap().write(1, 0, 7).unwrap();
    sheet.write_with_format(1, 1, &time, &Format::new().set_num_format("dd/mm/yyyy hh:mm")).unwrap();
    roster.save(course.path("class.xlsx")).and(dates.save(course.path("dates.xlsx"))).unwrap();
    assert_eq!(marks(&course.grade("-a hw1")), ["0007/sum=AC:80", "bo/sum=AC:100"]);
}

#[test]
fn an_empty_marks_sheet_is_written_once_in_the_format_of_its_name() {
    for name in ["marks.csv", "marks.xlsx", "marks.ods"] {
        let course = course(&format!("manual = {{ style = 20, essay = 5 }}\nmarks = '{name}'"));
        course.run("grade -a hw1").exits(0).says(&[&format!("Wrote {name}")]);
        let written = std::fs::read(course.path(name)).unwrap();
        course.write("submissions/cy/sum", ADDS).run("grade -a hw1").exits(0).says(&["essay is not entered"]);
        assert_eq!(std::fs::read(course.path(name)).unwrap(), written);
        assert_eq!(
            course.table("report/hw1/grades.csv")[0],
            "student|name|sum|style|essay|total|late|days_late"
        );
        if name != "marks.csv" {
            let sheet = calamine::open_workbook_auto(course.path(name)).unwrap().worksheets().remove(0).1;
            assert_eq!([sheet[(2, 0)].to_string(), sheet[(2, 1)].to_string()], ["007", "essay"]);
        }
        course.run("grade -a hw1 --overrides absent.csv").exits(2).says(&["cannot read absent.csv"]);
    }
}

#[test]
fn a_change_under_an_override_is_told() {
    let course = course("");
    course.write("marks.csv", "student,problem,score\nbo,sum,55\n").grade("--overrides marks.csv");
    course.add_test("sum", "secret/odd", "1 1\n", "3\n");
    course.run("grade").exits(0).says(&["100 -> 75 under the override for bo", "bo: from 100 to 75"]);
}

#[test]
fn assignments_that_share_a_folder_leave_each_others_files_alone() {
    let course = course(
        "problems = 'problems/sum'\nmanual = { style = 5 }\n[assignment.hw2]\nproblems = 'problems/other'",
    );
    course.add_test("other", "1", "1 1\n", "2\n").write("submissions/cy/other", ADDS);
    assert_eq!(marks(&course.grade("-a hw1")), ["007/sum=AC:100", "bo/sum=AC:100", "cy/sum=MISSING:0"]);
    assert_eq!(course.table("report/hw1/grades.csv")[3], "cy|cy|0|0|0||0");
}

#[test]
fn shards_and_selections_give_the_marks_of_a_whole_run() {
    let course =
        course("manual = { style = 20 }\nmarks = 'marks.csv'\ndates = 'dates.csv'\nlate.flat = '25%'");
    course.write("dates.csv", "student,submitted\nbo,2026-10-06 10:00\n");
    course.write("marks.csv", "student,problem,score,adjust\nbo,style,8,\nbo,sum,,-20\n7,style,4,\n");
    let whole = without_timings(course.grade("-a hw1"));
    assert_eq!(course.table("report/hw1/grades.csv")[1..], ["007|007|100|4|104||0", "bo|bo|60|6|66|yes|1"]);
    (1..=2).for_each(|part| _ = course.grade(&format!("-a hw1 --shard {part}/2 --out shards/{part}")));
    let merged = course.run("merge shards/1 shards/2 --json").exits(0).json();
    for other in [merged, course.grade("-a hw1 --student 007")].map(without_timings) {
        assert_eq!(
            ["results", "manual"].map(|key| &other[key]),
            ["results", "manual"].map(|key| &whole[key])
        );
    }
}

#[test]
fn the_example_that_init_writes_works_once_it_is_uncommented() {
    needs(&["python3"]);
    let course = Course::new();
    course.run("init").exits(0);
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let settings = course.read("grader.toml");
    let settings = settings.lines().filter_map(|line| line.strip_prefix("# ")).filter(is_setting);
    course
        .write("grader.toml", Vec::from_iter(settings).join("\n"))
        .write("class.csv", "id\nexample-student\n");
    assert_eq!(marks(&course.grade("-a hw1")), ["example-student/sum=AC:100"]);
}

#[test]
fn a_manual_mark_is_shown_as_json_and_its_change_reaches_the_page() {
    let course = course("manual = { style = 20 }\nmarks = 'marks.csv'");
    for score in [10, 15] {
        course.write("marks.csv", format!("student,problem,score\nbo,style,{score}\n")).grade("-a hw1");
    }
    assert_eq!(course.run("show -a hw1 bo style --json").exits(0).json()[0]["score"], 15);
    let page = course.read("report/hw1/report.html");
    assert_has(
        &page,
        &[r#""score":15.0,"waiting":false,"flags":["changed"]"#, r#""waiting":true,"flags":[]"#],
    );
}
