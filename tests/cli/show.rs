//! `grader show`.

use crate::support::{ADDS, Course, SUBTRACTS};

#[test]
fn show_gives_verdicts_a_diff_and_whole_data() {
    let course = Course::with_sum();
    let input = format!("9 4\n{}", "padding\n".repeat(20_000));
    course.add_test("sum", "secret/big", &input, "13\n").write("submissions/bo/sum", SUBTRACTS);
    course.run("show bo").exits(2).says(&["there is no report"]);
    course.grade("");
    // The output is that of the program that was graded.
    course.write("submissions/bo/sum", ADDS);
    course.run("show bo").exits(0).says(&["sample/1", "secret/zero", "WA"]);
    course.run("show bo sum big").exits(0).says(&["9 4", "expected 13, got 5"]);
    assert_eq!(course.run("show bo sum zero --json").json()["verdict"], "AC");
    assert!(course.run("show bo sum --json").stdout.contains("\"tests\": [\n      {\n        \"name\": "));
    for (part, whole) in [("input", &input[..]), ("answer", "13\n"), ("output", "5\n")] {
        let ran = course.run(&format!("show bo sum big --part {part}")).exits(0);
        assert_eq!((&ran.stdout[..], &ran.stderr[..]), (whole, ""));
    }
    course.run("show nobody").exits(2).says(&["nobody"]);
    course.add_test("sum", "secret/big", "1 1\n", "2\n");
    course.run("show bo sum big --part input").exits(0).says(&["has changed since"]);
}
