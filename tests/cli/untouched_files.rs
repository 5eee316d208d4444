//! Grading leaves the teacher's files as they are, and so does a command that is refused.

use std::fs;
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::support::{ADDS, Course, marks, zip};

/// Each path below these folders, with its time and content.
fn snapshot(course: &Course, folders: &[&str]) -> Vec<(String, SystemTime, Option<Vec<u8>>)> {
    let entries =
        folders.iter().flat_map(|folder| WalkDir::new(course.path(folder)).min_depth(1).sort_by_file_name());
    let state = |entry: walkdir::DirEntry| {
        let path = entry.path();
        (path.display().to_string(), entry.metadata().unwrap().modified().unwrap(), fs::read(path).ok())
    };
    entries.flatten().map(state).collect()
}

#[test]
fn nothing_is_written_among_problems_or_submissions_or_left_in_the_temporary_folder() {
    let course = crate::shards::class();
    course.write("problems/less/tests/2.in", "8 1\r\n");
    course.write("submissions/flo/sum.zip", zip(&[("sum.sh", b"#!/bin/sh\necho x >litter; echo 3\n")]));
    let before = snapshot(&course, &["problems", "submissions", ".tmp"]);
    assert!(marks(&course.grade("")).contains(&"flo/sum=WA:33.33".into()));
    course.run("show bo less 2 --part output").exits(0);
    assert_eq!(snapshot(&course, &["problems", "submissions", ".tmp"]), before);
}

#[test]
fn bad_input_is_named_and_leaves_the_earlier_report_untouched() {
    let course = crate::shards::class();
    course.grade("");
    let before = snapshot(&course, &["report"]);
    course.write("cut.zip", &zip(&[("ada/sum", ADDS.as_bytes())])[..40]).write("empty.csv", "");
    course.write("marks.csv", "adda,sum,5,\n").write("bad/problem.toml", "time_limt = 1\n");
    for (arguments, words) in [
        ("problems cut.zip", "cut.zip"),
        ("problems nowhere", "nowhere"),
        ("bad", "time_limt"),
        ("--roster empty.csv", "empty.csv"),
        ("--overrides marks.csv", "did you mean `ada`"),
        ("--student nobody", "matches no student"),
        ("--problem nothing", "matches none"),
        ("--time-limit soon", "soon"),
    ] {
        course.run(&format!("grade {arguments}")).exits(2).says(&[words]);
        assert_eq!(snapshot(&course, &["report"]), before, "{arguments}");
    }
}
