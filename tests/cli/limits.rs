//! `grader limits`.

use crate::support::{Course, assert_has, items};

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
