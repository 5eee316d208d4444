//! Fair timing. The programs watch their own CPU clock, so what they need does not depend on the machine.

use serde_json::Value;

use crate::support::{Course, items, marks, row};

fn course_with(tests: usize, students: &[(&str, u32)]) -> Course {
    let course = Course::new();
    for number in 0..tests {
        course.add_test("spin", &number.to_string(), &number.to_string(), "done");
    }
    for (student, ms) in students {
        let source = format!(
            "#include <stdio.h>\n#include <time.h>\n\
            int main(void) {{ while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}} puts(\"done\"); }}"
        );
        course.write(&format!("submissions/{student}/spin.c"), source);
    }
    course
}

fn flagged(report: &Value, student: &str, flag: &str) -> usize {
    items(row(report, student, "spin"), "tests").iter().filter(|run| run[flag] == true).count()
}

#[test]
fn near_misses_are_marked_and_measured_again_but_clear_ones_seldom() {
    let report =
        course_with(3, &[("clear", 5000), ("fast", 10), ("near", 520)]).grade("--time-limit 500ms -j1");
    assert_eq!(marks(&report), ["clear/spin=TLE:0", "fast/spin=AC:100", "near/spin=TLE:0"]);
    assert_eq!(["fast", "near"].map(|student| flagged(&report, student, "remeasured")), [0, 3]);
    assert_eq!(
        ["fast", "near", "clear"].map(|student| flagged(&report, student, "close_to_limit")),
        [0, 3, 0]
    );
    // On a quiet machine each has its core to itself, and none is repeated.
    assert!(flagged(&report, "clear", "remeasured") < 3);
}

#[test]
fn a_time_out_of_a_large_program_is_always_measured_again() {
    let course = course_with(1, &[]);
    let source = "#include <time.h>\nvolatile char kept[1 << 24];\n\
        int main(void) { for (int at = 0; clock() < 5 * CLOCKS_PER_SEC; at = (at + 4099) % sizeof kept) kept[at]++; }";
    let report = course.write("submissions/large/spin.c", source).grade("--time-limit 300ms -j1");
    assert_eq!((flagged(&report, "large", "remeasured"), &*marks(&report)[0]), (1, "large/spin=TLE:0"));
}

#[test]
fn sleeping_runs_hold_no_job_and_keep_their_verdicts() {
    // Each prints when it began and ended, and so the report shows whether they overlapped.
    let course = course_with(4, &[]);
    course.write(
        "submissions/naps/spin.sh",
        "#!/bin/bash\necho $EPOCHREALTIME >&2; sleep 2; echo $EPOCHREALTIME >&2; echo 1\n",
    );
    course
        .write("submissions/waits/spin.sh", "#!/bin/sh\nsleep 60\n")
        .write("submissions/wakes/spin.sh", "#!/bin/sh\nsleep 1; echo done\n");
    let report = course.grade("--time-limit 1500ms --memory-limit 32 -j1");
    assert_eq!(marks(&report), ["naps/spin=WA:0", "waits/spin=TLE:0", "wakes/spin=AC:100"]);
    let times = |run: &Value| {
        Vec::from_iter(
            run["detail"]["stderr"].as_str().unwrap().lines().map(|line| line.parse::<f64>().unwrap()),
        )
    };
    let naps: Vec<_> = items(row(&report, "naps", "spin"), "tests").iter().map(times).collect();
    assert!(
        naps.iter().any(|one| naps.iter().any(|other| one[0] < other[0] && other[0] < one[1])),
        "{naps:?}"
    );
}

#[test]
fn every_run_may_use_every_core() {
    let (course, cores) = (course_with(0, &[]), rustix::thread::sched_getaffinity(None).unwrap().count());
    (0..40).for_each(|number| {
        _ = course.add_test("spin", &number.to_string(), &number.to_string(), &cores.to_string())
    });
    let source = "#define _GNU_SOURCE\n#include <sched.h>\n#include <stdio.h>\n\
        int main(void) { cpu_set_t own; sched_getaffinity(0, sizeof own, &own); printf(\"%d\", CPU_COUNT(&own)); }";
    assert_eq!(
        marks(&course.write("submissions/ada/spin.c", source).grade("--time-limit 5")),
        ["ada/spin=AC:100"]
    );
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
