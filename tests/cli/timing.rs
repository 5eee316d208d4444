//! Fair timing. The programs watch their own CPU clock, so what they need does not depend on the machine.

use serde_json::Value;

use crate::support::{Course, items, marks, row};

fn course_with(tests: usize, students: &[(&str, u32)]) -> Course {
    let course = Course::new();
    for number in 0..tests {
        course.add_test("spin", &number.to_string(), &number.to_string(), "");
    }
    for (student, ms) in students {
        let source = format!(
            "#include <time.h>\nint main(void) {{ while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}} }}"
        );
        course.write(&format!("submissions/{student}/spin.c"), source);
    }
    course
}

fn flagged(report: &Value, student: &str, flag: &str) -> usize {
    items(row(report, student, "spin"), "tests").iter().filter(|run| run[flag] == true).count()
}

#[test]
fn near_misses_are_marked_and_measured_again_but_clear_ones_only_once() {
    let report =
        course_with(3, &[("clear", 5000), ("fast", 10), ("near", 520)]).grade("--time-limit 500ms -j1");
    assert_eq!(marks(&report), ["clear/spin=TLE:0", "fast/spin=AC:100", "near/spin=TLE:0"]);
    assert_eq!(["fast", "near"].map(|student| flagged(&report, student, "remeasured")), [0, 3]);
    assert_eq!(
        ["fast", "near", "clear"].map(|student| flagged(&report, student, "close_to_limit")),
        [0, 3, 0]
    );
    // A busy machine may starve, and so repeat, one more.
    assert!((1..3).contains(&flagged(&report, "clear", "remeasured")));
}

#[test]
fn a_starved_run_is_repeated_and_never_counted() {
    // With 24 runs on one core, each gets about 50 ms of it before its wall limit of 1.3 s.
    let course = course_with(24, &[("patient", 100)]);
    let core = rustix::thread::sched_getcpu().to_string();
    let mut command = course.program("taskset");
    command.args(["-c", &core, crate::support::GRADER, "grade", "--json", "-j24", "--time-limit", "150ms"]);
    let report = crate::support::Ran::from(command.output().unwrap()).exits(0).json();
    assert_eq!(marks(&report), ["patient/spin=AC:100"]);
    assert!(flagged(&report, "patient", "remeasured") > 0);
}
