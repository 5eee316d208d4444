//! A grader that is killed while it replaces a report leaves no mix of two runs' marks.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use crate::support::{ADDS, Course};

const STUDENTS: usize = 150;

/// Grades a class out of 100, and then again out of 10. That run is killed as soon as it has replaced `watched`.
fn killed_at(watched: &str) -> Course {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "1 2\n", "3\n");
    for number in 0..STUDENTS {
        course.write(&format!("submissions/s{number}/sum"), ADDS);
    }
    course.grade("");
    course.write("report/feedback/letter.md", "The teacher's own");
    course.write("problems/sum/problem.toml", "time_limit = \"5s\"\npoints = 10\n");
    let inode = || fs::metadata(course.path(watched)).unwrap().ino();
    let old = inode();
    let mut grader = course.command("grade").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while grader.try_wait().unwrap().is_none() && inode() == old {
        std::thread::yield_now();
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    course
}

#[track_caller]
fn assert_all_new(course: &Course) {
    assert_eq!(course.report("report")["problems"][0]["max_score"], 10);
    assert!(!course.read("report/grades.csv").contains(",100"));
    for number in 0..STUDENTS {
        assert!(course.read(&format!("report/feedback/s{number}.txt")).contains("Total: 10 of 10\n"));
    }
    assert_eq!(course.read("report/feedback/letter.md"), "The teacher's own");
}

#[test]
fn once_any_feedback_is_new_everything_is() {
    assert_all_new(&killed_at("report/feedback/s0.txt"));
}

#[test]
fn the_next_command_finishes_what_was_begun() {
    let course = killed_at("report/grades.csv");
    course.run("export markdown --out report").exits(0);
    assert_all_new(&course);
}
