//! Several paths for one assignment, and the attempts besides the latest.

use super::*;
use crate::course::AttemptRule;
use crate::notice::Name;

const BOTH: &[&str] = &["in/hw", "in/late"];

fn both(course: &Course) -> Found {
    course.discover_all(BOTH, None, Some(&terms())).unwrap()
}

#[test]
fn a_later_path_replaces_only_the_problems_that_it_has_programs_for() {
    let specs = [
        "hw/ada/fire.c",
        "hw/ada/knights.c",
        "hw/bo/fire.c",
        "late/ada/knights.c",
        "late/ada/fire.pdf=%PDF",
        "late/bo_knights.c",
        "late/cy/fire.c",
    ];
    let class = both(&Course::new(TWO, &specs));
    assert_eq!(table(&class), "ada: fire.c, knights.c | bo: fire.c, bo_knights.c | cy: fire.c, -");
    assert!(text_of(&class, 0).ends_with("hw/ada/fire.c"));
    assert!(text_of(&class, 1).ends_with("late/ada/knights.c"));
    assert_eq!(said(&class, 0), "");
    assert_eq!(said(&class, 1), "The latest of 2 attempts was graded (attempt 2 in `late`).");
    let numbers = Vec::from_iter(class.submissions.iter().map(|row| row.submitted.attempt));
    assert_eq!(numbers, [None, Some(2), None, Some(2), None, None]);
    let replaced = class.fates.iter().find(|(_, fate)| fate.path == "hw/ada/knights.c").unwrap();
    assert_eq!(replaced.1.reason, "belongs to an earlier attempt");
    assert!(class.notices.is_empty() && class.other_attempts.is_empty());
}

#[test]
fn times_outrank_the_order_of_the_list() {
    let course = Course::new(
        ONE,
        &["hw/Lab_ada_attempt_2026-10-06-09-00-00_a.c", "late/Lab_ada_attempt_2026-10-04-09-00-00_b.c"],
    );
    assert_eq!(table(&both(&course)), "ada: a.c");
}

#[test]
fn the_dates_sheet_times_the_attempts_and_the_cut_off_applies() {
    let course = Course::new(ONE, &["hw/ada/a.c", "hw/bo/a.c", "late/ada/b.c", "late/bo/b.c", "late/cy/b.c"]);
    course.write(
        "dates.csv",
        "student,attempt,submitted\nada,2,2026-10-20 09:00\nbo,,2026-10-20 09:00\ncy,,2026-10-20 09:00\n",
    );
    let class = both(&course);
    assert_eq!(table(&class), "ada: a.c | bo: a.c | cy: b.c");
    assert_eq!(
        said(&class, 1),
        "Attempt 1 in `hw` was graded: it is the last of 2 that came before the cut-off."
    );
    let terms = class.terms.as_ref().unwrap();
    assert_eq!(terms.time_of("bo", class.submissions[1].submitted.attempt), None);
    assert!(terms.time_of("cy", class.submissions[2].submitted.attempt).is_some());
}

#[test]
fn each_problem_may_have_a_download_of_its_own() {
    let course = Course::new(TWO, &["fire/ada/main.c", "fire/bo/main.c", "knights/ada/main.c"]);
    course.write("dates.csv", "student,submitted\nada,2026-10-06 09:00\n");
    for layout in [None, Some("{id}/*")] {
        let class = course.discover_all(&["in/fire", "in/knights"], layout, Some(&terms())).unwrap();
        assert_eq!(table(&class), "ada: main.c, main.c | bo: main.c, -");
        assert!(text_of(&class, 1).ends_with("knights/ada/main.c"));
        let terms = class.terms.as_ref().unwrap();
        assert!(
            class.submissions[..2].iter().all(|row| terms.time_of("ada", row.submitted.attempt).is_some())
        );
    }
}

#[test]
fn one_person_is_one_student_where_that_is_certain() {
    let moodle = |start: &str| format!("{start}_assignsubmission_file/a.c");
    let [ada, namesake] = ["hw/Ada Lee_7", "hw/Ada Lee_8"].map(moodle);
    for (specs, expected) in [
        (&[&*ada, "late/7/b.c", "late/bo/b.c"][..], "7: b.c | bo: b.c"),
        (&[&ada, "late/ada lee.c"], "7: ada lee.c"),
        (&[&ada, &namesake, "late/Ada Lee.c"], "7: a.c | 8: a.c | Ada Lee: Ada Lee.c"),
        (&[&ada, "late/Ada Lee_9_assignsubmission_file/b.c"], "7: a.c | 9: b.c"),
        (&["hw/leeada_41_901_a.c", "late/leeada_LATE_41_955_b.c"], "41: b.c!"),
        (&["hw/007.c", "late/7.c"], "007: 7.c"),
    ] {
        assert_eq!(table(&both(&Course::new(ONE, specs))), expected, "{specs:?}");
    }
    for (specs, expected) in [
        (&[&*ada, "late/s1/b.c"], "s1: b.c"),
        (&["hw/leeada_41_901_a.c", "late/leeada_42_955_b.c"], "41*: a.c | 42*: b.c | s1: ?"),
    ] {
        assert_eq!(
            table(&both(Course::new(ONE, specs).write("roster.csv", "id,name\ns1,Ada Lee"))),
            expected
        );
    }
}

#[test]
fn an_empty_path_is_no_error_but_lost_work_is() {
    let course = Course::new(TWO, &["hw/ada/fire.c", "hw/bo/fire.c", "late/", "none/"]);
    assert_eq!(table(&both(&course)), "ada: fire.c, - | bo: fire.c, -");
    assert_eq!(unmatched(&both(course.write("in/late/why.txt", "ill"))), ["late/why.txt"]);
    course.write("in/late/a.c", "int main() {}");
    for (paths, cause) in [
        (BOTH, "`late/a.c` names no problem"),
        (&["in/hw", "in/gone"], "cannot find the submissions"),
        (&["in/hw", "in/none/../hw"], "list them once"),
    ] {
        let message = course.discover_all(paths, None, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_path_inside_another_is_no_student() {
    let course = Course::new(ONE, &["hw/ada/a.c", "hw/bo/a.c", "hw/late/bo/fire.c"]);
    let class = course.discover_all(&["in/hw", "in/hw/late"], None, None).unwrap();
    assert_eq!(table(&class), "ada: a.c | bo: fire.c");
}

#[test]
fn later_work_that_may_be_lost_or_partial_is_named() {
    let specs = [
        "hw/ada/fire.c",
        "hw/ada/knights.c",
        "hw/bo/fire/main.c",
        "hw/bo/fire/util.c=int twice(int n) { return 2 * n; }",
        "late/ada/mended.c",
        "late/bo/fire/util.c=int twice(int n) { return n + n; }",
    ];
    let class = both(&Course::new(TWO, &specs));
    assert_eq!(unmatched(&class), ["late/ada/mended.c"]);
    assert!(has_notice(&class, Name::AttemptInDoubt));
}

#[test]
fn a_second_download_adds_only_its_new_attempts() {
    let specs = [
        "hw/ada/1/a.c=first",
        "hw/bo/1/a.c=first",
        "late/ada/1/a.c=first",
        "late/ada/2/b.c=second",
        "late/bo/1/b.c=another",
    ];
    let class = Course::new(ONE, &specs).discover_all(BOTH, Some("{id}/{attempt}/*"), None).unwrap();
    assert_eq!(table(&class), "ada: b.c | bo: b.c");
    for row in 0..2 {
        assert_eq!(said(&class, row), "The latest of 2 attempts was graded (attempt 2 in `late`).");
    }
}

#[test]
fn a_groups_attempt_has_one_number_for_all_its_members() {
    let course = Course::new(ONE, &["hw/ada/a.c", "hw/cy/a.c", "late/Owls/fire.c"]);
    let class = both(course.write("roster.csv", "id,group\nada,Owls\nbo,Owls\ncy,Larks\n"));
    assert_eq!(table(&class), "ada: fire.c | bo: fire.c | cy: a.c");
    assert_eq!([0, 1].map(|row| class.submissions[row].submitted.attempt), [Some(2); 2]);
}

/// Each submission as `series/attempt/problem`, with `-` if it has no program.
fn offered(class: &Class) -> String {
    let cell = |row: &Submission| {
        let lack = if row.program().is_ok() { "" } else { "-" };
        format!("{}/{}/{}{lack}", row.series, row.submitted.attempt.unwrap_or(0), row.problem)
    };
    [&class.submissions, &class.other_attempts]
        .map(|rows| Vec::from_iter(rows.iter().map(cell)).join(" "))
        .join(" | ")
}

#[test]
fn every_attempt_before_the_cut_off_is_offered_as_the_best() {
    let best = Terms { attempt: AttemptRule::Best, ..terms() };
    let specs = [
        "Lab_ada_attempt_2026-10-04-09-00-00_fire.c",
        "Lab_ada_attempt_2026-10-04-09-00-00_knights.c",
        "Lab_ada_attempt_2026-10-05-09-00-00.txt=Name: Ada Lee (ada)",
        "Lab_ada_attempt_2026-10-06-09-00-00_fire.c",
        "Lab_ada_attempt_2026-10-20-09-00-00_fire.c",
    ];
    let class = Course::new(TWO, &specs).discover_all(&["in"], None, Some(&best)).unwrap();
    assert_eq!(offered(&class), "0/3/0 0/3/1- | 0/1/0 0/1/1");
    assert_eq!(class.other_attempts[0].submitted.submitted_at, "2026-10-04T09:00".parse().ok());
    assert!(class.notices.is_empty() && class.submissions.iter().all(|row| row.notes.is_empty()));

    // The mended file competes for its own problem, and leaves the other alone.
    let course = Course::new(TWO, &["hw/ada/fire.c", "hw/ada/knights.c", "late/ada/knights.c"]);
    assert_eq!(offered(&course.discover_all(BOTH, None, Some(&best)).unwrap()), "0/0/0 1/2/1 | 1/1/1");
}
