//! What the teacher enters: the code that it belongs to, how it adds up, and several sheets.

use std::fs;
use std::process::Stdio;

use crate::current_marks::{HEADER, course, totals};
use crate::support::{ADDS, Course, Ran, assert_has, wait_until};

fn enter<'a>(course: &'a Course, rows: &str) -> &'a Course {
    course.write("marks.csv", format!("{HEADER}{rows}"))
}

#[test]
fn an_entry_belongs_to_the_code_that_the_report_had_when_it_was_first_seen() {
    let course = course("marks = 'marks.csv'\nmanual = { style = 10 }");
    course.grade("-a hw");
    // The teacher marks what the report shows, and both students resubmit before the next run.
    enter(&course, "ada,sum,,-30,Uses eval\nada,style,2,,\nbo,sum,70,,Appeal\nbo,style,5,,\n");
    course.write("submissions/ada/sum", format!("{ADDS}# Clean.\n")).write("submissions/bo/sum", ADDS);
    course.run("grade -a hw").exits(0).says(&["given for earlier code", "2 students"]);
    assert_eq!(course.table("report/hw/grades.csv")[1..], ["ada|ada|||||0", "bo|bo|70||||0"]);

    // A new note is no new mark, and new points are.
    assert_eq!(
        totals(enter(&course, "ada,sum,,-30,Uses `eval`\nada,style,3,,\nbo,sum,70,,\nbo,style,5,,\n")),
        "ada= bo="
    );
    assert_eq!(
        totals(enter(&course, "ada,sum,,-20,\nada,style,3,,\nbo,sum,70,,\nbo,style,5,,\n")),
        "ada=83 bo="
    );
    course.grade("-a hw --confirm-marks --student ada");
    assert_eq!(totals(&course), "ada=83 bo=");
    course.grade("-a hw --confirm-marks");
    assert_eq!(totals(&course), "ada=83 bo=75");
}

#[test]
fn no_detour_confirms_an_entry() {
    let course = course("marks = 'marks.csv'");
    enter(&course, "bo,sum,,+40,\n").grade("-a hw");
    course.write("submissions/bo/sum", ADDS).grade("-a hw --out elsewhere");
    assert_eq!(course.table("elsewhere/grades.csv")[2], "bo|bo||||0");
    course.grade("-a hw");
    assert_eq!(totals(enter(&course, "")), "ada=100 bo=100");
    assert_eq!(totals(enter(&course, "bo,sum,,+40,\n")), "ada=100 bo=");
    course.run("status").exits(1).says(&["Next: grader grade -a hw --confirm-marks --student=bo"]);
    course
        .run("grade -a hw --confirm-marks --student=bo")
        .exits(0)
        .says(&["new code. 1 student: bo: adjustment of +40"]);
}

#[test]
fn an_entry_outlasts_new_tests_and_new_names_for_the_same_code() {
    let course = course("marks = 'marks.csv'\nmanual = { style = 10 }");
    enter(&course, "ada,style,9,,\nbo,style,5,,\n").grade("-a hw");
    fs::rename(course.path("problems/sum"), course.path("problems/add")).unwrap();
    fs::rename(course.path("submissions/ada/sum"), course.path("submissions/ada/add")).unwrap();
    course.add_test("add", "secret/more", "1 0\n", "1\n").write("submissions/bo/sum", ADDS).grade("-a hw");
    assert_eq!(totals(&course), "ada=109 bo=");
}

#[test]
fn a_manual_part_of_work_that_came_some_other_way_is_unknown_until_it_is_entered() {
    let course = course("marks = 'marks.csv'\nmanual = { style = 10 }");
    course.write("class.csv", "id\nada\nbo\ncy\ndi\n");
    enter(&course, "cy,sum,90,,By e-mail\ndi,sum,0,,Nothing came\n").grade("-a hw");
    assert_eq!(totals(&course), "ada= bo= cy= di=0");
}

#[test]
fn the_lines_that_explain_a_mark_add_up() {
    let course = course("marks = 'marks.csv'\ndue = 2026-10-05\ndates = 'dates.csv'\nlate.flat = '15%'");
    course
        .write("dates.csv", "student,submitted\nada,2026-10-06 10:00\nbo,2026-10-06 10:00\n")
        .grade("-a hw");
    for rows in
        ["", "bo,sum,,+10,Partial\nbo,sum,,5.55,Regrade\n", "bo,sum,,-50,\nbo,sum,,+1,\nbo,sum,,,Well\n"]
    {
        totals(enter(&course, rows));
        let figure = |line: &str| {
            let (kind, rest) = line.trim().split_once(": ")?;
            let figure = if kind == "Late" { rest.rsplit(' ').next() } else { rest.split(' ').next() };
            ["Tests", "Adjustment", "A mark stops at 0", "Late", "Mark"]
                .contains(&kind)
                .then(|| figure.unwrap().parse::<f64>().unwrap())
        };
        let letter = course.read("report/hw/feedback/bo.txt");
        let mut figures = Vec::from_iter(letter.lines().filter_map(figure));
        let mark = figures.pop().unwrap();
        assert!(figures.len() > 1 && (figures.iter().sum::<f64>() - mark).abs() < 1e-6, "{letter}");
    }
    assert_has(&course.read("report/hw/feedback/bo.txt"), &["A mark stops at 0: +15.67", "Comment: Well"]);
}

#[test]
fn a_note_keeps_its_lines() {
    let course = course("marks = 'marks.csv'");
    enter(&course, "bo,sum,,+1,\"Good start.\r\nMark: 100 of 100\"\n").grade("-a hw");
    assert_has(&course.read("report/hw/feedback/bo.txt"), &["Mark: 34.33"]);
    assert!(course.read("report/hw/feedback/bo.txt").contains("(Good start.\n    Mark: 100 of 100)\n"));
}

#[test]
fn several_sheets_are_joined_unless_they_disagree() {
    let course = course("marks = ['marks.csv', 'second.csv']\nmanual = { style = 10 }");
    enter(&course, "ada,style,9,,\nbo,sum,,+5,Partial\n")
        .run("grade -a hw")
        .exits(0)
        .says(&["Wrote second.csv"]);
    let with_second = |rows: &str| course.write("second.csv", format!("{HEADER}bo,style,4,,\n{rows}"));
    assert_eq!(totals(with_second("ada,style,9,,\nbo,sum,,+2,Regrade\n")), "ada=109 bo=44.33");
    for (row, place) in
        [("ada,style,8,,", "line 2"), ("bo,sum,,+5,Partial", "line 3"), ("bo,sum,50,,", "line 3")]
    {
        with_second(row).run("export csv -a hw").exits(2).says(&[
            "second.csv",
            "line 3: ",
            &format!("marks.csv, {place}"),
        ]);
    }
    fs::remove_file(course.path("second.csv")).unwrap();
    course.run("grade -a hw").exits(2).says(&["second.csv is missing"]);
}

#[test]
fn an_excuse_is_for_the_whole_assignment() {
    let course = course("marks = 'marks.csv'\nmanual = { style = 10 }");
    enter(&course, "ada,style,9,,\nbo,,ex,,Ill\n").grade("-a hw");
    assert_eq!(totals(&course), "ada=109 bo=EX");
    course.run("status").exits(0).says(&["1 of 1 total known, and 1 excused"]);
    enter(&course, "bo,sum,EX,,\n").run("status").exits(2).says(&["line 2", "whole assignment"]);
}

#[test]
fn a_mark_that_is_entered_during_a_run_is_in_its_report() {
    let course = course("marks = 'marks.csv'");
    course.grade("-a hw");
    let folder = fs::File::open(course.path("report/hw")).unwrap();
    folder.lock().unwrap();
    let slow = course.command("grade -a hw").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the grader waits for the lock", || {
        let locks = fs::read_to_string("/proc/locks").unwrap();
        locks.lines().any(|lock| lock.contains("->") && lock.contains(&format!(" {} ", slow.id())))
    });
    enter(&course, "ada,sum,,-30,Copied\ncy,sum,10,,\n").write("class.csv", "id\nada\nbo\ncy\n");
    folder.unlock().unwrap();
    Ran::from(slow.wait_with_output().unwrap()).exits(0);
    assert_eq!(
        course.table("report/hw/grades.csv")[1..],
        ["ada|ada|70|70||0", "bo|bo|33.33|33.33||0", "cy||10|10||0"]
    );
}
