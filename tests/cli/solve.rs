//! `grader solve`.

use crate::support::Course;

#[test]
fn solve_reads_untidy_input_and_refuses_broken_input_by_line() {
    let course = Course::new();
    let solve = |input: &str| {
        let input = std::fs::File::open(course.write("input", input).path("input")).unwrap();
        crate::support::Ran::from(course.command("solve fire/two-pass").stdin(input).output().unwrap())
    };
    assert_eq!(solve("1\r\n\r\n1 2\r\nJF\r\n").exits(0).stdout, "1\n");
    solve("1\n2 2\nJ.\n.?\n").exits(2).says(&["line 4"]);
}
