//! Interactive problems.

use crate::checkers::grade;
use crate::support::{Course, assert_has, items, marks, row};

const INTERACTIVE: &str = "kind = 'interactive'\nprogram = 'jury'";

const ASKS_FOR_3: &str = "echo ready; while read n; do [ $n = 3 ] && exit 0; [ $n = 0 ] || { echo no; exit 1; }; echo again; done; exit 1";

#[test]
fn an_interaction_is_judged_by_what_happened_first() {
    let scripts = [
        ("answers", "read word; echo 3"),
        ("asks-for-ever", "for i in $(seq 2000000); do read word; echo 0; done"),
        ("crashes-after", "read word; echo 3; exit 1"),
        ("dies-at-once", "kill -SEGV $$"),
        ("keeps-printing", "read word; echo 3; sleep 0.1; seq 100000"),
        ("never-flushes", "read word; read more"),
        ("says-nothing", "true"),
    ];
    let report = grade(INTERACTIVE, ASKS_FOR_3, &scripts, 0);
    let verdicts: Vec<_> =
        items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["AC", "TLE", "RTE", "RTE", "AC", "TLE", "WA"], "{report:#}");
    assert_has(&row(&report, "never-flushes", "p")["hints"].to_string(), &["flush"]);
    assert_eq!(marks(&grade(INTERACTIVE, "kill -SEGV $$", &scripts[..1], 3)), ["answers/p=JE:null"]);
}

#[test]
fn a_solution_sees_the_end_of_its_input_while_the_interactor_waits() {
    let jury = "seq 3; exec >&-; read lines; [ $lines = 3 ]";
    assert_eq!(marks(&grade(INTERACTIVE, jury, &[("counts", "wc -l")], 0)), ["counts/p=AC:100"]);
}

#[test]
fn the_time_that_an_interactor_thinks_is_not_the_solutions_idleness() {
    let jury = "timeout 4.5 sh -c 'while :; do :; done'; echo ready; read n";
    assert_eq!(
        marks(&grade(INTERACTIVE, jury, &[("patient", "read word; echo 3")], 0)),
        ["patient/p=AC:100"]
    );
}

#[test]
fn a_rejection_stands_however_the_solution_goes_on() {
    let course = Course::new();
    for number in 0..200 {
        course.write(&format!("problems/p/tests/{number}.in"), number.to_string());
    }
    course.write("problems/p/problem.toml", format!("time_limit = 5\n[checker]\n{INTERACTIVE}"));
    course.write("problems/p/jury", format!("#!/bin/sh\n{ASKS_FOR_3}"));
    for (name, ending) in [
        ("crashes", "read word; kill -SEGV $$"),
        ("crashes-first", "exit 1"),
        ("spins", "timeout 20 sh -c 'while :; do :; done'"),
    ] {
        course.write(&format!("submissions/{name}/p"), format!("#!/bin/sh\nread word; echo 9; {ending}"));
    }
    for row in items(&course.grade("-j4"), "results") {
        assert_eq!(
            items(row, "tests").iter().filter(|run| run["verdict"] == "WA").count(),
            200,
            "{}",
            row["student"]
        );
    }
}
