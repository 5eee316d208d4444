//! The search for an input on which a program fails, by `stress` and by `--counterexamples`.

use crate::support::{Course, assert_has, needs, row};

/// The starter problem, whose generator is made to give long lists, and a program that fails on a negative number.
fn starter() -> Course {
    let course = Course::new();
    course.run("init").exits(0);
    course.write(
        "problems/sum/problem.toml",
        course.read("problems/sum/problem.toml").replace("{size} {seed}", "12 {seed}"),
    );
    course.copy_in("src/cli/init/starter/solutions/wrong_answer/no_negatives.py", "submissions/bo/sum.py");
    course
}

#[test]
#[ignore = "slow"]
fn stress_shrinks_a_list_together_with_its_count() {
    let course = starter();
    course
        .run("stress problems/sum submissions/bo/sum.py --budget 60")
        .exits(1)
        .says(&["expected -1, got 1"]);
    assert_eq!(
        ["in", "ans", "out"].map(|part| course.read(&format!("report/stress/counterexample.{part}"))),
        ["1\n-1\n", "-1\n", "1\n"]
    );
    course
        .run("stress problems/sum submissions/example-student/sum.py --budget 0.5")
        .exits(0)
        .says(&["none found in"]);
    assert!(!course.path("report/stress/counterexample.in").exists());
}

#[test]
fn without_a_validator_only_generated_inputs_are_used() {
    needs(&["python3"]);
    let course = starter();
    course.write(
        "problems/sum/problem.toml",
        course.read("problems/sum/problem.toml").replace("validator", "# validator"),
    );
    let found = course.run("stress problems/sum submissions/bo/sum.py --json").exits(1).json();
    assert_eq!(found["counterexample"]["input"].as_str().unwrap().split_whitespace().count(), 13);
}

#[test]
fn a_failing_generator_or_reference_is_the_problems_fault() {
    needs(&["python3"]);
    for (file, culprit) in [("generate.py", "the generator"), ("solutions/accepted/sum.py", "the reference")]
    {
        let course = starter();
        course.write(&format!("problems/sum/{file}"), "raise KeyError(7)");
        course.run("stress problems/sum submissions/bo/sum.py").exits(3).says(&[
            "problem's fault",
            culprit,
            "KeyError",
        ]);
    }
}

#[test]
fn a_counterexample_for_feedback_is_never_a_hidden_test() {
    needs(&["python3"]);
    let course = starter();
    let report = course.add_test("sum", "secret/smallest", "1\n-1\n", "-1\n").grade("--counterexamples");
    let input = row(&report, "bo", "sum")["counterexample"]["input"].as_str().unwrap();
    assert_ne!(input, "1\n-1\n");
    let last_line = input.lines().last().unwrap();
    assert_has(&course.read("report/feedback/bo.txt"), &[last_line]);
    assert_has(&course.read("report/report.html"), &[last_line]);
    assert!(row(&report, "example-student", "sum").get("counterexample").is_none());
}
