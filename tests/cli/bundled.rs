//! The bundled problems, class and examples.

use crate::support::{Course, items, marks, needs, repository, row};

/// Mistakes of size, which no small case shows.
const NEED_LARGE_INPUTS: &[&str] = &[
    "short_line_buffer.c",
    "sixteen_bit_times.c",
    "small_infinity.c",
    "small_ring_queue.c",
    "board_too_small.c",
];

#[test]
#[ignore = "slow"]
fn the_class_shows_every_verdict() {
    let course = Course::example().with_shared_cache();
    let ran = course
        .run("grade")
        .exits(0)
        .says(&["secret/mixed, case 16 of 200: expected IMPOSSIBLE, got 13", "10426.cpp:"]);
    assert!(
        ran.stdout
            .lines()
            .all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80 && !line.contains('\x1b'))
    );
    let report = course.report("report");
    let expected = [
        ("ada-quill", "AC AC"),
        ("bo-tinker", "TLE WA"),
        ("cleo-marsh", "WA PE"),
        ("dov-pepper", "AC CE"),
        ("eli-ferris", "AC AC"),
        ("fay-nimbus", "AC MISSING"),
        ("gus-maple", "RTE MLE"),
        ("hana-sprout", "OLE MISSING"),
        ("ivo-lantern", "MISSING AC"),
        ("juno-pike", "WA WA"),
        ("kit-willow", "RTE WA"),
        ("王小明", "WA WA"),
    ];
    for (student, verdicts) in expected {
        assert_eq!(
            ["fire", "knights"]
                .map(|problem| row(&report, student, problem)["verdict"].as_str().unwrap())
                .join(" "),
            verdicts,
            "{student}"
        );
    }
    let references = items(&report, "solutions");
    assert!(references.len() == 3 && references.iter().all(|row| row["verdict"] == "AC"));
}

#[test]
fn the_unit_tests_show_each_kind_of_failure() {
    needs(&["python3"]);
    let expected = [
        "ada-quill/stack=AC:100",
        "bo-tinker/stack=WA:80",
        "cleo-marsh/stack=TLE:70",
        "dov-pepper/stack=RTE:60",
        "gus-maple/stack=AC:100",
        "hana-sprout/stack=RTE:0",
    ];
    let course = Course::example();
    assert_eq!(
        marks(&course.grade("coursework/unit-tests/problems coursework/unit-tests/submissions")),
        expected
    );
    course.run("verify coursework/unit-tests/problems --out checked").exits(0).says(&["2 of 2 solutions"]);
    course
        .run("limits coursework/unit-tests/problems --out checked")
        .exits(0)
        .says(&["The limit of 1 s is right", "/Test"]);
}

#[test]
#[ignore = "slow"]
fn the_coursework_shows_each_kind_of_failure() {
    let expected = [
        "ada-quill/longest=AC:100",
        "bo-tinker/longest=RTE:86.67",
        "cleo-marsh/longest=WA:50",
        "dov-pepper/longest=CE:0",
        "gus-maple/longest=RTE:86.67",
        "hana-sprout/longest=CE:0",
    ];
    assert_eq!(marks(&Course::example().grade("coursework/problems coursework/submissions")), expected);
}

#[test]
#[ignore = "slow"]
fn the_problems_and_the_examples_verify() {
    let course = Course::example().with_shared_cache();
    let report = course.copy_in("docs/examples", "problems").run("verify --json").exits(0).json();
    assert_eq!(items(&report, "problems").len(), 4);
    let remarks = items(&report, "warnings").iter().filter(|warning| {
        warning.to_string().contains("duplicate") || warning.to_string().contains("only one")
    });
    assert_eq!(remarks.collect::<Vec<_>>(), [&serde_json::Value::Null; 0]);
}

#[test]
#[ignore = "slow"]
fn each_mistake_comes_down_to_a_case_that_can_be_traced_by_hand() {
    let course = Course::example().with_shared_cache();
    for problem in ["fire", "knights"] {
        for entry in
            repository().join(format!("problems/{problem}/solutions/wrong_answer")).read_dir().unwrap()
        {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if NEED_LARGE_INPUTS.contains(&name.as_str()) {
                continue;
            }
            course
                .run(&format!(
                    "stress {problem} problems/{problem}/solutions/wrong_answer/{name} --budget 60"
                ))
                .exits(1);
            let input = course.read("report/stress/counterexample.in");
            let numbers =
                |line: &str| line.split(' ').map(|word| word.parse().ok()).collect::<Option<Vec<u32>>>();
            let sizes = input
                .lines()
                .filter_map(numbers)
                .filter(|numbers| numbers.len() == 2)
                .step_by(if problem == "fire" { 1 } else { 2 });
            let squares: Vec<_> = sizes.map(|size| size[0] * size[1]).collect();
            match ["stale_array.c", "fire_not_reset.c", "best_not_reset.c"].contains(&name.as_str()) {
                true => assert_eq!(squares.len(), 2, "{name}:\n{input}"),
                false => assert!(matches!(squares[..], [..=16]), "{name}:\n{input}"),
            }
        }
    }
}
