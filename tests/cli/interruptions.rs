//! A grading that is interrupted, or whose helper dies, leaves nothing behind.

use std::process::{Child, Stdio};

use rustix::process::Signal;

use crate::processes::{descendants, is_alive, signal};
use crate::sandbox::levels;
use crate::support::{ADDS, Course, Ran, marks, wait_until};

/// The keeper, the helper, the script and its two children.
const RUNNING: usize = 5;

const LINGERS: &str = "#!/bin/sh\nsleep 20 & sleep 20; wait\n";

pub fn start_lingering(course: &Course, level: &str) -> (Child, Vec<u32>) {
    course.write("submissions/ada/sum", LINGERS);
    let mut command = course.command(&format!("grade -j1 --time-limit 60 --json --sandbox {level}"));
    let grader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the program runs", || descendants(grader.id()).len() == RUNNING);
    let below = descendants(grader.id());
    (grader, below)
}

pub fn temporary_files(course: &Course) -> Vec<String> {
    let places =
        [".tmp", "report", ".cache/grader-store"].map(|folder| course.path(folder).read_dir().unwrap());
    let names = places.into_iter().flatten().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with('.')).collect()
}

#[test]
#[ignore = "needs both sandbox levels"]
fn an_interrupt_leaves_no_process_or_file_and_the_earlier_report_whole() {
    for (level, how) in
        levels().flat_map(|level| [Signal::INT, Signal::TERM, Signal::KILL].map(|how| (level, how)))
    {
        let course = Course::with_sum();
        course.write("submissions/ada/sum", ADDS).grade("");
        let before = course.read("report/report.json");
        let (grader, below) = start_lingering(&course, level);
        signal(grader.id(), how);
        let ran = Ran::from(grader.wait_with_output().unwrap());
        assert_eq!(course.read("report/report.json"), before);
        if how == Signal::KILL {
            wait_until("the helpers are gone", || !below.iter().any(|&pid| is_alive(pid)));
            assert!(!temporary_files(&course).is_empty());
            course.write("submissions/ada/sum", ADDS).grade("");
        } else {
            ran.exits(130);
            assert!(!below.iter().any(|&pid| is_alive(pid)), "{level}: a process survived {how:?}");
        }
        assert_eq!(temporary_files(&course), [""; 0], "{level}, {how:?}");
    }
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_dead_helper_is_replaced_and_the_run_repeated() {
    for level in levels() {
        let course = Course::new();
        course
            .add_test("nap", "1", "", "done\n")
            .write("submissions/ada/nap", "#!/bin/sh\nsleep 2 & sleep 2; echo done\n");
        let mut command = course.command(&format!("grade -j1 --time-limit 20 --json --sandbox {level}"));
        let grader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("the program runs", || descendants(grader.id()).len() == RUNNING);
        let below = descendants(grader.id());
        signal(below[1], Signal::KILL);
        assert_eq!(marks(&Ran::from(grader.wait_with_output().unwrap()).exits(0).json()), ["ada/nap=AC:100"]);
        assert!(!below.iter().any(|&pid| is_alive(pid)));
    }
}
