//! Moodle's worksheet as the source of times, deadlines and drafts.

use super::*;
use crate::notice::Name;

const HEADER: &str =
    "Identifier,Full name,ID number,Group,Status,Due date,Grade,Maximum grade,Last modified (submission)";
const ON_TIME: &str = "Submitted for grading";
const LATE: &str = "Submitted for grading - 1 day late";

/// Each row is a status, the day in October of the due date, and that of the hand-in. Ada comes first, then Bo.
fn course(specs: &[&str], rows: &[(&str, u8, u8)]) -> Course {
    let date =
        |day: u8, clock| if day == 0 { "-".into() } else { format!("\"{day} October 2026, {clock}\"") };
    let mut sheet = HEADER.to_owned();
    for (&(status, due, time), who) in rows.iter().zip(["101,Ada Lee,s1,Owls", "102,Bo Wu,s2,Larks"]) {
        let [due, time] = [date(due, "11:59 PM"), date(time, "9:00 AM")];
        sheet += &format!("\nParticipant {who},\"{status}\",{due},,100.00,{time}");
    }
    let specs = Vec::from_iter(specs.iter().map(|spec| spec.replace('@', "_assignsubmission_file/")));
    let course = Course::new(ONE, &Vec::from_iter(specs.iter().map(String::as_str)));
    course.write("roster.csv", sheet);
    course
}

/// Each row's day of handing in, `?` if it may be late, or `-`; and after `<`, the day of its own deadline.
fn days(course: &Course, paths: &[&str]) -> String {
    let class = course.discover_all(paths, None, Some(&terms())).unwrap();
    let day = |time: Time| time.to_string()[8..10].to_owned();
    let cell = |row: &Submission| {
        let own = &row.submitted;
        let time = own.submitted_at.map_or(if own.may_be_late { "?" } else { "-" }.into(), day);
        time + &own.extended_to.map(|due| format!("<{}", day(due))).unwrap_or_default()
    };
    Vec::from_iter(class.submissions.iter().map(cell)).join(" ")
}

#[test]
fn times_hold_only_for_the_download_that_has_the_worksheets_numbers() {
    let rows = [(ON_TIME, 5, 4), (LATE, 6, 7)];
    for (specs, expected) in [
        (["Ada Lee_101@a.c", "Bo Wu_102@a.c"], "04 07<06"),
        (["Ada Lee_201@a.c", "Bo Wu_202@a.c"], "- -"),
        (["Owls_5@a.c", "Larks_6@a.c"], "04 07<06"),
        // These may be the download, renamed, or another assignment's work.
        (["s1/a.c", "s2/a.c"], "- ?"),
    ] {
        assert_eq!(days(&course(&specs, &rows), &["in"]), expected, "{specs:?}");
    }
}

#[test]
fn work_that_came_after_the_worksheets_download_is_not_taken_to_be_on_time() {
    let rows = [(ON_TIME, 5, 4), (LATE, 5, 7)];
    for (later, expected) in [
        ("late/s1/fire.c", "? 07"),
        ("late/Ada Lee_101@a.c=changed", "? 07"),
        ("late/Ada Lee_301@a.c=changed", "? 07"),
        ("late/Bo Wu_102@a.c=same", "04 07"),
    ] {
        let course = course(&["hw/Ada Lee_101@a.c=same", "hw/Bo Wu_102@a.c=same", later], &rows);
        assert_eq!(days(&course, &["in/hw", "in/late"]), expected, "{later}");
    }
    let specs = ["hw/Ada Lee_101@a.c", "late/Bo Wu_102@a.c"];
    assert_eq!(days(&course(&specs, &rows), &["in/hw", "in/late"]), "04 07");
    assert_eq!(days(&course(&specs, &[rows[0], ("No submission", 5, 0)]), &["in/hw", "in/late"]), "04 ?");
}

#[test]
fn the_dates_sheet_outranks_a_worksheet_that_only_fits_by_the_names_of_groups() {
    let course = course(&["Owls_5@a.c", "Larks_6@a.c"], &[(ON_TIME, 5, 4); 2]);
    course.write("dates.csv", "student,submitted\ns1,2026-10-07 09:00\n");
    assert_eq!(days(&course, &["in"]), "- 04");
}

#[test]
fn a_due_date_that_differs_from_the_assignments_is_the_students_own() {
    let extended = "Submitted for grading - Extension granted until: Monday, 12 October 2026, 11:59 PM -  - ";
    for (rows, expected) in [
        ([(ON_TIME, 5, 4), (ON_TIME, 9, 8)], "04 08<09"),
        ([(ON_TIME, 5, 4), (LATE, 3, 4)], "04 04<03"),
        ([(ON_TIME, 0, 4), (extended, 9, 8)], "04 08<12"),
        // The course file has given everyone two more days.
        ([(LATE, 3, 4), (ON_TIME, 9, 8)], "04 08<09"),
    ] {
        assert_eq!(days(&course(&["Ada Lee_101@a.c", "Bo Wu_102@a.c"], &rows), &["in"]), expected);
    }
}

#[test]
fn the_cut_off_runs_from_the_students_own_deadline() {
    let course = course(&["hw/Ada Lee_101@a.c", "late/s1/fire.c"], &[(ON_TIME, 12, 4)]);
    for (due, expected) in [("", "s1: fire.c"), ("2026-10-06", "s1: a.c")] {
        course.write("dates.csv", format!("student,due,submitted\ns1,{due},2026-10-13 09:00\n"));
        assert_eq!(
            table(&course.discover_all(&["in/hw", "in/late"], None, Some(&terms())).unwrap()),
            expected
        );
    }
}

#[test]
fn an_extension_that_cannot_be_read_is_refused() {
    let course = course(&["Ada Lee_101@a.c"], &[("Submitted - Extension granted until: Friday", 5, 8)]);
    let message = course.discover_all(&["in"], None, Some(&terms())).unwrap_err().to_string();
    assert!(message.contains("line 2: `Friday` is not a date"), "{message}");
}

#[test]
fn a_draft_is_graded_with_a_note_and_a_warning() {
    let rows = [(ON_TIME, 5, 4), ("Draft (not submitted)", 5, 4)];
    let class = course(&["Ada Lee_101@a.c", "Bo Wu_102@a.c"], &rows).class();
    assert_eq!(table(&class), "s1: a.c | s2: a.c");
    assert!(said(&class, 0).is_empty() && said(&class, 1).contains("never submitted"));
    assert!(has_notice(&class, Name::NeverSubmitted));
    assert!(course(&["Ada Lee_201@a.c", "Bo Wu_202@a.c"], &rows).class().notices.is_empty());
}
