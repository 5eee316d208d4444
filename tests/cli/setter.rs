//! `verify`, `limits`, `stress` and `init`.

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, needs, row};

#[test]
fn a_new_course_and_a_new_problem_verify_as_they_stand() {
    needs(&["python3"]);
    let course = Course::new();
    course.run("init").exits(0);
    course.run("init --problem pairs").exits(0);
    assert_eq!(
        course.run("verify").exits(0).says(&["pairs", "sum"]).stderr,
        "Wrote the report; open report/verify/report.html\n"
    );
    assert_eq!(marks(&course.grade("--problem sum")), ["example-student/sum=AC:100"]);
    course
        .write("problems/pairs/statement.md", "mine")
        .run("init --problem pairs")
        .exits(2)
        .says(&["already exists"]);
    assert_eq!(course.read("problems/pairs/statement.md"), "mine");
}

#[test]
fn verify_names_what_does_not_hold() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\nvalidator = 'valid'").add_test(
        "sum",
        "secret/twin",
        "7 0\n",
        "7\n",
    );
    course.write(
        "problems/sum/valid",
        "#!/bin/sh\nread a b; [ $a -le 4000 ] || { echo a is too large >&2; exit 1; }",
    );
    course
        .write("problems/sum/solutions/accepted/adds", ADDS)
        .write("problems/sum/solutions/wrong_answer/subtracts", SUBTRACTS);
    course.write("problems/sum/solutions/wrong_answer/capped", ADDS.replace("a + b", "a > 99 ? 0 : a + b"));
    course.run("verify").exits(0).says(&[
        "duplicate tests",
        "secret/twin, secret/zero",
        "only one test, secret/big, catches wrong_answer/capped",
    ]);
    assert!(course.path("report/verify/report.html").exists() && !course.path("report/report.json").exists());

    course
        .write("problems/sum/solutions/accepted/mislabelled", SUBTRACTS)
        .write("problems/sum/solutions/run_time_error/calm", ADDS);
    let faults = [
        "secret/huge is not valid",
        "a is too large",
        "mislabelled is filed as accepted, but it gets WA on sample/1",
        "no test gives it RTE",
    ];
    let report = course
        .add_test("sum", "secret/huge", "5000 0\n", "5000\n")
        .run("verify --json")
        .exits(1)
        .says(&faults)
        .json();
    assert_eq!(items(&report, "solutions").iter().filter(|row| row["as_expected"] == false).count(), 2);
    let problem = &report["problems"][0];
    let faulty = items(problem, "tests").iter().filter(|test| test["faults"].is_array());
    assert_eq!(Vec::from_iter(faulty.map(|test| &test["name"])), ["secret/huge"]);
    assert_eq!(items(problem, "faults").len(), items(&report, "faults").len());
}

#[test]
fn verify_calls_the_same_tests_visible_as_grading_does() {
    let course = Course::with_sum();
    course.write("problems/sum/solutions/accepted/adds", ADDS).write("submissions/ada/sum", ADDS);
    for report in [course.run("verify --json").exits(0).json(), course.grade("")] {
        let visible = items(&report["problems"][0], "tests").iter().filter(|test| test["visible"] == true);
        assert_eq!(Vec::from_iter(visible.map(|test| &test["name"])), ["sample/1"]);
    }
}

#[test]
fn a_stopped_runs_time_is_not_shown_as_measured() {
    let course = Course::new();
    course
        .add_test("sum", "1", "1 2", "3")
        .write("problems/sum/problem.toml", "time_limit = '300ms'")
        .write("problems/sum/solutions/accepted/adds", ADDS)
        .write("problems/sum/solutions/time_limit_exceeded/loops", "#!/bin/sh\nwhile :; do :; done");
    // The second round reads the cache.
    for _ in 0..2 {
        let table = course.run("verify").exits(0).stdout;
        let is_over = |name| table.lines().find(|line| line.contains(name)).unwrap().contains("over ");
        assert_eq!([is_over("adds"), is_over("loops")], [false, true], "{table}");
    }
}

fn spinning(ms: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\n\
        int main(void) {{ while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}} puts(\"done\"); }}"
    )
}

#[test]
fn limits_judges_suggests_and_writes() {
    let course = Course::new();
    course
        .add_test("spin", "1", "", "done")
        .write("problems/spin/problem.toml", "# Mine.\ntime_limit = \"80ms\" # to be tuned\n");
    course
        .write("problems/spin/solutions/accepted/quick.c", spinning(60))
        .write("problems/spin/solutions/time_limit_exceeded/slow.c", spinning(450));
    course
        .write("submissions/ada/spin.c", spinning(1))
        .write("submissions/bo/spin.c", spinning(150))
        .write("submissions/cy/spin.c", "oops");
    let survey = course.run("limits problems submissions --json --runs 2").exits(1).json();
    let advice = &survey["problems"][0];
    assert_eq!(
        (&advice["assessment"], &advice["suggested_ms"]),
        (&"too_tight".into(), &200.into()),
        "{advice:#}"
    );
    assert!(
        (120.0..200.0).contains(&advice["lower_ms"].as_f64().unwrap())
            && (200.0..400.0).contains(&advice["upper_ms"].as_f64().unwrap())
    );
    let passing = |limit: u64| {
        &items(advice, "class").iter().find(|count| count["time_limit_ms"] == limit).unwrap()["passing"]
    };
    assert_eq!([passing(80), passing(200)], [1, 2]);
    assert_has(
        &course.read("report/limits/limits.html"),
        &["too tight", "accepted/quick.c", "2 of 3 students"],
    );

    course.run("limits --runs 1 --time-limit 1s").exits(1).says(&["too loose"]);
    course.run("limits --runs 1 --write").exits(0).says(&["which is 2 times", "accepted/quick.c takes"]);
    assert_eq!(course.read("problems/spin/problem.toml"), "# Mine.\ntime_limit = \"200ms\" # to be tuned\n");
    course.run("limits --runs 1").exits(0).says(&["200 ms is right"]);
    let survey = course
        .write("problems/spin/solutions/time_limit_exceeded/close.c", spinning(100))
        .run("limits --json --runs 1 --write")
        .exits(1)
        .json();
    assert!(survey["problems"][0]["suggested_ms"].is_null());
}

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
