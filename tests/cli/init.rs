//! `grader init`.

use crate::support::{Course, marks, needs};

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
