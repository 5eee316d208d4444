//! The same program on the same tests gets the same verdicts, whatever else differs.

use std::process::Stdio;

use rustix::process::Signal;

use crate::interruptions::{start_lingering, temporary_files};
use crate::processes::{descendants, is_alive, named, signal};
use crate::sandbox::levels;
use crate::support::{ADDS, Course, Ran, assert_has, marks, needs, row};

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

#[test]
fn two_graders_at_once_do_not_disturb_each_other() {
    let course = Course::with_sum();
    let (mut first, below) = start_lingering(&course, "auto");
    course.write("other/bo/sum", ADDS);
    assert_eq!(marks(&course.grade("problems other")), ["bo/sum=AC:100"]);
    assert!(below.iter().all(|&pid| is_alive(pid)) && !temporary_files(&course).is_empty());
    signal(first.id(), Signal::INT);
    assert_eq!(first.wait().unwrap().code(), Some(130));
}

#[test]
#[ignore = "needs both sandbox levels"]
fn the_graders_own_memory_is_never_charged_to_a_program() {
    const BALLAST: &str = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        __attribute__((constructor)) static void weigh_down(void) {
            unsetenv("LD_PRELOAD");
            memset(malloc(300 << 20), 1, 300 << 20);
            fputs("holding 300 MiB\n", stderr);
        }"#;
    let course = Course::new();
    course.add_test("idle", "1", "", "ok\n");
    course.write("submissions/ada/idle.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); }");
    let mut compiler = course.write("ballast.c", BALLAST).program("gcc");
    compiler.args(["-shared", "-fPIC", "-o", "ballast.so", "ballast.c"]);
    Ran::from(compiler.output().unwrap()).exits(0);
    for level in levels() {
        let mut grader = course.command(&format!("grade --json --time-limit 5s --sandbox {level}"));
        let ran = Ran::from(grader.env("LD_PRELOAD", "./ballast.so").output().unwrap());
        let report = ran.exits(0).says(&["holding 300 MiB"]).json();
        let memory = row(&report, "ada", "idle")["tests"][0]["memory_kib"].as_u64().unwrap();
        assert!((500..8 * 1024).contains(&memory), "{memory} KiB under {level}");
    }
}
