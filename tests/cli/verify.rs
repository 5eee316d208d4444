//! `grader verify`.

use crate::support::{ADDS, Course, SUBTRACTS, items};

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
