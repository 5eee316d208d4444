//! The same program on the same tests gets the same verdicts, whatever else differs.

use std::process::Stdio;

use rustix::process::Signal;

use crate::processes::{descendants, named, signal};
use crate::sandbox::levels;
use crate::support::{Course, Ran, assert_has, marks, needs, row};

const TELLS_ALL: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
int main(void) {
    int local;
    printf("%p %p %p %o %s\n", (void *)&local, malloc(8), malloc(1 << 24), umask(0), getenv("TZ"));
}"#;

#[test]
#[ignore = "needs both sandbox levels"]
fn addresses_and_surroundings_do_not_depend_on_where_the_report_and_cache_lie() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    course.write("submissions/ada/sum.c", TELLS_ALL);
    let is_fixed =
        course.program("setarch").args(["-R", "true"]).status().is_ok_and(|status| status.success());
    assert!(is_fixed, "this test needs a machine that can fix addresses");
    for level in levels() {
        let printed = |folder: &str, zone: &str| {
            let mut grade = course
                .command(&format!("grade --json --sandbox {level} --out {folder} --cache {folder}/cache"));
            let temporary = course.write(&format!("{folder}-tmp/.keep"), "").path(format!("{folder}-tmp"));
            let report = Ran::from(grade.env("TMPDIR", temporary).env("TZ", zone).output().unwrap()).json();
            let runs = row(&report, "ada", "sum")["tests"].as_array().unwrap().clone();
            Vec::from_iter(
                runs.iter().map(|run| run["detail"]["output"]["text"].as_str().unwrap().to_owned()),
            )
        };
        let (first, second) = (printed("a", "Asia/Tokyo"), printed("a-much-longer-name-than-that", "UTC"));
        assert!(first.iter().chain(&second).all(|text| *text == first[0]), "{level}: {first:?} {second:?}");
        assert_has(&first[0], &["0x", " 22 UTC"]);
    }
}

#[test]
fn a_run_that_is_killed_from_outside_each_time_is_a_judge_error() {
    let course = Course::new();
    let name = format!("idle{}", std::process::id());
    course.write("problems/wait/problem.toml", "time_limit = 20\n").add_test("wait", "1", "1\n", "1\n");
    course.write("submissions/ada/wait", format!("#!/bin/sh\ncp /bin/sleep {name} && exec ./{name} 20\n"));
    let mut grader =
        course.command("grade --json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut killed = Vec::new();
    while grader.try_wait().unwrap().is_none() {
        let own = descendants(grader.id());
        let due = named(&name).into_iter().find(|pid| own.contains(pid) && !killed.contains(pid));
        killed.extend(due.inspect(|pid| signal(*pid, Signal::KILL)));
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let report = Ran::from(grader.wait_with_output().unwrap()).exits(3).json();
    assert_eq!((marks(&report), killed.len()), (vec!["ada/wait=JE:null".into()], 2));
    assert_has(&row(&report, "ada", "wait").to_string(), &["ran out of memory"]);
}
