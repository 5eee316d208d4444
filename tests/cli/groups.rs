//! Groups of tests.

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, row};

#[test]
fn groups_set_the_order_the_points_and_what_is_required() {
    let course = Course::new();
    for (name, input, answer) in [
        ("sample1", "0 0", "0"),
        ("small/10", "1 0", "1"),
        ("small/2", "2 0", "2"),
        ("large/1", "3 0", "3"),
        ("large/2", "3 1", "4"),
        ("loose", "9 0", "9"),
    ] {
        course.add_test("sum", name, input, answer);
    }
    let groups = "[[group]]\nname = 'large'\npoints = 70\nscoring = 'each'\nrequires = ['small']\n[[group]]\nname = 'small'\npoints = 30\n";
    course
        .write("problems/sum/problem.toml", format!("time_limit = 5\n{groups}"))
        .write("submissions/ada/sum", ADDS);
    course
        .write("submissions/bo/sum", SUBTRACTS)
        .write("submissions/cy/sum", ADDS.replace("a + b", "a == 1 ? 0 : a + b"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=WA:65", "cy/sum=WA:0"]);
    let names: Vec<_> =
        items(row(&report, "ada", "sum"), "tests").iter().map(|run| run["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["sample1", "small/2", "small/10", "large/1", "large/2", "loose"]);
    assert_has(&report["warnings"].to_string(), &["in no group earn nothing: loose"]);
}
