//! Free late days, and the best attempt.

use crate::current_marks::{HEADER, totals_with};
use crate::support::{ADDS, Course, SUBTRACTS, assert_has};

/// `second` comes first in the file, but is due later. Ada, who is Canvas's user 41, has two free days.
fn course(first: &str) -> Course {
    let course = Course::with_sum();
    let assignment = |name: &str, due: &str| {
        format!(
            "[assignment.{name}]\nsubmissions = '{name}'\ndue = {due}\ndates = '{name}.csv'\nmarks = '{name}-marks.csv'\n"
        )
    };
    let late = "timezone = 'UTC'\n[late]\nper_day = '10%'\nfree_days = 2\n";
    course.write(
        "grader.toml",
        [late, &assignment("second", "2026-11-10"), &assignment("first", "2026-10-10"), first].concat(),
    );
    for name in ["first", "second"] {
        course
            .write(&format!("{name}/quillada_LATE_41_901_sum"), ADDS)
            .write(&format!("{name}-marks.csv"), HEADER);
        hand_in(&course, name, "");
    }
    course
}

fn hand_in<'a>(course: &'a Course, name: &str, day: &str) -> &'a Course {
    let time = if day.is_empty() { String::new() } else { format!("2026-{day} 12:00") };
    course.write(&format!("{name}.csv"), format!("student,submitted\n41,{time}\n"))
}

#[test]
fn free_days_go_to_the_earlier_deadline_unless_they_would_do_nothing_there() {
    let course = course("late.cutoff = '5d'");
    hand_in(&course, "second", "11-12").grade("-a second");
    for (day, entry, expected) in [
        ("10-10", "", "41=100"),
        ("10-11", "", "41=90"),
        ("10-14", "", "41=80"),
        ("10-16", "", "41=100"),
        ("10-14", "41,,EX,,", "41=100"),
        ("10-14", "41,sum,50,,", "41=100"),
        ("10-14", "41,sum,,-5,", "41=80"),
    ] {
        hand_in(&course, "first", day).write("first-marks.csv", format!("{HEADER}{entry}"));
        assert_eq!(totals_with(&course, "-a second"), expected, "{day} {entry}");
    }
}

#[test]
fn unknown_lateness_makes_a_later_mark_unknown_only_if_it_could_differ() {
    let course = course("");
    hand_in(&course, "second", "11-10").grade("-a second");
    assert_eq!(totals_with(&course, "-a second"), "41=100");
    assert_eq!(totals_with(hand_in(&course, "second", "11-11"), "-a second"), "41=");
    course.run("status -a second").exits(1).says(&["how many free days are left"]);
    // Late work has begun one day at least.
    course.write("grader.toml", course.read("grader.toml").replace("free_days = 2", "free_days = 1"));
    assert_eq!(totals_with(&course, "-a second"), "41=90");
    std::fs::remove_dir_all(course.path("first")).unwrap();
    assert_eq!(totals_with(&course, "-a second"), "41=");
}

#[test]
fn a_student_who_may_have_had_another_id_gets_no_second_set_of_free_days() {
    let course = course("");
    std::fs::remove_file(course.path("first-marks.csv")).unwrap();
    hand_in(hand_in(&course, "first", "10-11"), "second", "11-12").grade("-a second");
    assert_eq!(totals_with(&course, "-a second"), "41=90");
    std::fs::rename(
        course.path("first/quillada_LATE_41_901_sum"),
        course.path("first/quillada_LATE_7_901_sum"),
    )
    .unwrap();
    course.write("first.csv", course.read("first.csv").replace("41,", "7,"));
    assert_eq!(totals_with(&course, "-a second"), "41=");
}

#[test]
fn an_assignment_cannot_change_the_free_days() {
    course("late.free_days = 9").run("status").exits(2).says(&["for the whole term"]);
}

#[test]
fn the_best_attempt_counts_whole_and_follows_an_extension() {
    let course = Course::with_sum();
    course
        .write("problems/less/problem.toml", "time_limit = 5\npoints = 50")
        .add_test("less", "1", "9 4\n", "5\n");
    let settings = "timezone = 'UTC'\n[assignment.hw]\nattempt = 'best'\nlayout = '{id}/{attempt}/*'\n\
                    due = 2026-10-10\ndates = 'dates.csv'\nlate.per_day = '20%'";
    course.write("grader.toml", settings);
    let attempts = [("sum", ADDS), ("less", SUBTRACTS), ("sum", ADDS), ("less", SUBTRACTS)];
    for ((problem, program), attempt) in attempts.into_iter().zip([1, 2, 3, 3]) {
        course.write(&format!("submissions/ada/{attempt}/{problem}"), program);
    }
    let dates = "student,attempt,submitted,due\nada,1,2026-10-09 12:00,\nada,2,2026-10-10 12:00,\nada,3,2026-10-12 12:00,\n";
    course.write("dates.csv", dates).grade("-a hw");
    // The third has 150, but loses 40%.
    assert_eq!(totals_with(&course, "-a hw"), "ada=100");
    assert_has(&course.read("report/hw/feedback/ada.txt"), &["Attempt 1 counts: it is the best of 3"]);
    assert_eq!(
        totals_with(course.write("dates.csv", format!("{dates}ada,,,2026-10-11\n")), "-a hw"),
        "ada=120"
    );

    // An attempt that is not graded may be better, unless nothing can be.
    course.write("submissions/ada/4/sum", SUBTRACTS).write("submissions/ada/4/less", ADDS);
    assert_eq!(totals_with(&course, "-a hw"), "ada=");
    assert_eq!(
        totals_with(course.write("dates.csv", format!("{dates}ada,,,2026-10-12\n")), "-a hw"),
        "ada=150"
    );

    (1..=2).for_each(|part| _ = course.grade(&format!("-a hw --shard {part}/2 --out shards/{part}")));
    course.run("merge shards/1 shards/2").exits(0);
    assert_has(&course.table("report/merge/grades.csv")[1], &["|50|100|150|"]);
}
