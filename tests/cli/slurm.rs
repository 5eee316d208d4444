//! `--slurm`, against the real cluster that `.ci/slurm` starts.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::shards::class;
use crate::support::{
    ADDS, Course, Ran, SUBTRACTS, assert_has, marks, path_with, row, wait_until, without_timings,
};

pub fn needs_slurm() {
    assert!(std::env::var_os("GRADER_TEST_SLURM").is_some(), "this test needs the cluster of .ci/slurm");
}

fn slurm(course: &Course, program: &str, arguments: &[&str]) -> String {
    Ran::from(course.program(program).args(arguments).output().unwrap()).exits(0).stdout
}

/// The id (`ARRAY_INDEX`) and one field of each job of this course in these states, in order.
fn jobs(course: &Course, states: &str, field: &str) -> Vec<(String, String)> {
    let listing = slurm(course, "squeue", &["-hr", "-S", "i", "-t", states, "-o", &format!("%i {field} %Z")]);
    let folder = course.path(".").canonicalize().unwrap();
    let job = |line: &str| {
        let (id, field) = line.strip_suffix(folder.to_str().unwrap())?.trim_end().split_once(' ')?;
        Some((id.to_owned(), field.to_owned()))
    };
    listing.lines().filter_map(job).collect()
}

fn states(course: &Course) -> Vec<String> {
    jobs(course, "all", "%T").into_iter().map(|(_, state)| state).collect()
}

fn start(course: &Course, line: &str) -> Child {
    course.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts two shards that stay in the queue until they are released, and returns their ids.
fn start_held(course: &Course) -> (Child, [String; 2]) {
    let grader = start(course, "grade --slurm 2 --sbatch=--hold");
    wait_until("both shards are queued", || jobs(course, "pending", "%T").len() == 2);
    let held = jobs(course, "pending", "%T");
    (grader, [0, 1].map(|index| held[index].0.clone()))
}

fn release(course: &Course, job: &str) {
    slurm(course, "scontrol", &["release", job]);
}

fn finish(course: &Course, job: &str, state: &str) {
    release(course, job);
    wait_until("the shard has ended", || jobs(course, state, "%T").iter().any(|(id, _)| id == job));
}

fn stop(grader: Child, signal: Signal) -> Ran {
    kill_process(Pid::from_child(&grader), signal).unwrap();
    grader.wait_with_output().unwrap().into()
}

#[track_caller]
fn assert_equals_local_run(course: &Course, report: Value, arguments: &str) {
    let local = course.grade(&format!("--no-cache --out local {arguments}"));
    // A warning gives the command that settles it, with the report's folder.
    let local = serde_json::from_str(&local.to_string().replace(" --out local", "")).unwrap();
    assert_eq!(without_timings(report), without_timings(local));
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_cluster_gives_what_a_local_run_gives() {
    needs_slurm();
    let course = class();
    course.write("marks.csv", "bo,sum,80,Appeal\n").write("class.csv", "id\nada\nbo\ncy\ndi\nflo\n");
    let arguments =
        "--overrides marks.csv --roster class.csv --time-limit 4.5s --memory-limit 100MiB --show-tests";
    let ran =
        course.run(&format!("grade --json --slurm 3 --sbatch='-p second --comment \"a b\"' {arguments}"));
    let report = ran.exits(0).says(&["submitted 3 shards", "3 of 3 shards done"]).json();
    assert_equals_local_run(&course, report, arguments);
    assert_eq!(course.read("report/grades.csv"), course.read("local/grades.csv"));
    let placed: Vec<_> = jobs(&course, "all", "%N,%k").into_iter().map(|(_, place)| place).collect();
    assert_eq!(placed, ["node2,a b"; 3]);
    assert!(!course.path("report/slurm-shards").exists());
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn kept_rows_of_a_problem_that_has_changed_are_flagged() {
    needs_slurm();
    let course = class();
    course.grade("");
    course.grade("--out local");
    course.add_test("sum", "secret/new", "2 2\n", "4\n");
    let report = course.grade("--slurm 2 --problem less");
    assert_eq!(row(&report, "ada", "sum")["stale"], true);
    assert_equals_local_run(&course, report, "--problem less");
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn the_exit_status_is_that_of_a_local_run() {
    needs_slurm();
    let course = class();
    course.run("grade --slurm 2 --require-accepted").exits(1);
    course.add_test("less", "disputed", "2 1\n", "7\n");
    course.run("grade --slurm 2").exits(3).says(&["the reference solution less.sh gets WA"]);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn odd_paths_stay_paths() {
    needs_slurm();
    let course = class();
    let odd = "a b'c\"d%j$HOME;`e`";
    fs::create_dir(course.path(odd)).unwrap();
    for (from, to) in [("problems", format!("-p {odd}")), ("submissions", format!("s {odd}"))] {
        fs::rename(course.path(from), course.path(odd).join(to)).unwrap();
    }
    let grade = |arguments: &str| {
        let mut command = course.command(&format!("grade --json {arguments}"));
        command.current_dir(course.path(odd)).args([&format!("--cache=c {odd}"), &format!("--out=o {odd}")]);
        let paths = ["--", &format!("-p {odd}"), &format!("s {odd}")];
        without_timings(Ran::from(command.args(paths).output().unwrap()).exits(0).json())
    };
    assert_eq!(grade("--slurm 2"), grade("--no-cache"));
    assert_eq!(fs::read_dir(course.path(odd)).unwrap().count(), 4);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_report_among_the_submissions_is_no_student() {
    needs_slurm();
    let course = class();
    let expected = marks(&course.grade("--out submissions/report"));
    assert_eq!(marks(&course.grade("--out submissions/report --slurm 2")), expected);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_refused_job_gives_slurms_message() {
    needs_slurm();
    let course = class();
    course
        .run("grade --slurm 2 --sbatch=--partition=nowhere")
        .exits(2)
        .says(&["invalid partition specified"]);
    course.run("grade --slurm 5000").exits(2).says(&["Invalid job array specification"]);
    assert_eq!(fs::read_dir(course.path("report")).unwrap().count(), 0);
}

#[test]
fn a_missing_sbatch_and_unusable_options_are_explained() {
    let course = class();
    let run = |line| Ran::from(course.command(line).env("PATH", course.path("nothing")).output().unwrap());
    run("grade --slurm 2").exits(2).says(&["cannot run sbatch", "login node"]);
    run("grade --slurm 2 --sbatch=-Mother").exits(2).says(&["cannot take -M"]);
    run("grade --slurm 2 --sbatch=--array=1").exits(2).says(&["cannot take --array"]);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn ctrl_c_cancels_the_array() {
    needs_slurm();
    let course = class();
    let (grader, _) = start_held(&course);
    stop(grader, Signal::INT).exits(130).says(&["cancelled the Slurm jobs"]);
    assert_eq!(BTreeSet::from_iter(states(&course)), BTreeSet::from(["CANCELLED".to_owned()]));
    assert!(!course.path("report/report.json").exists());
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_lost_login_is_picked_up_without_submitting_again() {
    needs_slurm();
    for signal in [Signal::HUP, Signal::KILL] {
        let course = class();
        let (grader, [first, second]) = start_held(&course);
        stop(grader, signal);
        finish(&course, &first, "completed");
        let mut grader = start(&course, "grade --json --slurm 2");
        let mut progress = BufReader::new(grader.stderr.take().unwrap()).lines();
        assert_eq!(progress.next().unwrap().unwrap(), "1 of 2 shards done, 1 in the queue");
        release(&course, &second);
        assert_equals_local_run(&course, Ran::from(grader.wait_with_output().unwrap()).exits(0).json(), "");
        assert_eq!(states(&course), ["COMPLETED"; 2]);
    }
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn after_a_killed_shard_there_is_no_gradebook_and_only_that_shard_is_redone() {
    needs_slurm();
    let course = Course::with_sum();
    let (begun, gate) = (course.path("begun"), course.path("gate"));
    let waits = format!(
        ": >'{}'; for i in $(seq 200); do [ -e '{}' ] || sleep 0.1; done\nread",
        begun.display(),
        gate.display()
    );
    course.write("submissions/ada/sum", SUBTRACTS).write("submissions/bo/sum", ADDS.replace("read", &waits));
    // Only a program outside the sandbox can say when it has begun.
    let arguments = "--sandbox none --time-limit 20s";
    let line = format!("grade --json --slurm 2 {arguments}");
    let grader = start(&course, &line);
    wait_until("the second shard is at work", || begun.exists());
    let (second, _) = jobs(&course, "all", "%K").into_iter().find(|(_, index)| index == "2").unwrap();
    slurm(&course, "scancel", &["--signal=KILL", "--full", &second]);
    Ran::from(grader.wait_with_output().unwrap()).exits(2).says(&["1 shard did not finish", "shard 2/2"]);
    assert!(!course.path("report/grades.csv").exists() && !course.path("report/report.json").exists());

    course.write("gate", "");
    let report = course.run(&line).exits(0).says(&["1 of 2 shards done", "submitted 1 shard as"]).json();
    assert_equals_local_run(&course, report, arguments);
    assert_eq!(states(&course).len(), 3);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_mark_that_the_teacher_sets_while_the_shards_wait_is_kept() {
    needs_slurm();
    let course = class();
    let (grader, held) = start_held(&course);
    course.write("marks.csv", "bo,sum,80,Appeal\n").grade("--student bo --overrides marks.csv");
    held.iter().for_each(|job| release(&course, job));
    Ran::from(grader.wait_with_output().unwrap()).exits(0);
    assert_equals_local_run(&course, course.report("report"), "--overrides marks.csv");
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn shards_of_older_inputs_are_dropped() {
    needs_slurm();
    let course = class();
    // This one lies outside its problem's folder.
    course.write("problems/less/problem.toml", "time_limit = 5\nreference = \"../../less.sh\"\n");
    course.write("less.sh", SUBTRACTS).write("problems/less/tests/2.in", "8 1\n");
    fs::remove_file(course.path("problems/less/tests/1.ans")).unwrap();
    let (grader, [first, _]) = start_held(&course);
    stop(grader, Signal::KILL);
    finish(&course, &first, "completed");
    course.write("less.sh", ADDS);
    let report = course.run("grade --json --slurm 2").exits(0).says(&["submitted 2 shards"]).json();
    assert_equals_local_run(&course, report, "");
    assert_has(&states(&course).join(" "), &["CANCELLED"]);
}

#[test]
#[ignore = "needs the cluster of .ci/slurm"]
fn a_shard_refuses_inputs_that_changed_while_it_was_queued() {
    needs_slurm();
    let course = class();
    let (grader, held) = start_held(&course);
    course.write("problems/sum/tests/secret/big.ans", "3679\n");
    held.iter().for_each(|job| release(&course, job));
    Ran::from(grader.wait_with_output().unwrap()).exits(2).says(&["changed since this job was submitted"]);
    course.write("problems/sum/tests/secret/big.ans", "4321\n");
    assert_equals_local_run(&course, course.grade("--slurm 2"), "");
}

#[test]
fn a_job_asks_for_the_memory_that_its_runs_may_use() {
    let course = class();
    course.write("bin/sbatch", "#!/bin/sh\necho \"$@\" >&2; exit 1\n");
    course.write("bin/sinfo", "#!/bin/sh\necho 64000\n");
    assert!(course.program("chmod").args(["+x", "bin/sbatch", "bin/sinfo"]).status().unwrap().success());
    let asked = |flags: &str| {
        let mut grade = course.command(&format!("grade --slurm 2 --memory-limit 3GiB {flags}"));
        Ran::from(grade.env("PATH", path_with(&course.path("bin"))).output().unwrap()).exits(2).stderr
    };
    assert_has(&asked(""), &["--mem-per-cpu=3840M"]);
    assert_has(&asked("-j 2"), &["--mem=7680M"]);
    assert!(!asked("--sbatch=--mem=1G").contains("3840"));
}
