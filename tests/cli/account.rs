//! `--sandbox account`: when it is used, what it closes, and when it refuses to run.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Stdio;

use crate::processes::Account;
use crate::support::{ADDS, Course, GRADER, JUNIT_4, Ran, assert_has, marks, needs, wait_until};

fn grade(course: &Course, account: Account, flags: &[&str]) -> Ran {
    let mut grader = account.grader(course);
    grader.args(["grade", "--json", "--sandbox", "account"]).args(flags);
    Ran::from(grader.output().unwrap())
}

fn mode(course: &Course, path: &str) -> u32 {
    course.path(path).metadata().unwrap().mode() & 0o7777
}

fn set_mode(course: &Course, path: &str, mode: u32) {
    fs::create_dir_all(course.path(path)).unwrap();
    fs::set_permissions(course.path(path), Permissions::from_mode(mode)).unwrap();
}

/// Runs the grader as the root of a user namespace that has these ids, and neither further namespaces nor Landlock.
fn in_container(course: &Course, ids: &str, arguments: &str) -> Ran {
    // Ids are reserved for each network namespace, so a new one keeps other tests from holding them.
    // The second shell starts once the ids are mapped, and so has root's capabilities. The limit is the namespace's.
    let script = format!("echo 0 > /proc/sys/user/max_user_namespaces && exec \"$0\" {arguments}");
    let mut command = Account::Root.program(course, "unshare");
    command.args(["-Un", "sh", "-c", "read _; exec sh -c \"$1\" \"$0\"", GRADER, &script]);
    command
        .env("GRADER_LANDLOCK_ABI", "0")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    let namespace = |process: &str| fs::read_link(format!("/proc/{process}/ns/user")).unwrap();
    wait_until("the namespace is made", || namespace(&child.id().to_string()) != namespace("self"));
    for map in ["uid_map", "gid_map"] {
        fs::write(format!("/proc/{}/{map}", child.id()), ids).unwrap();
    }
    Ran::from(child.wait_with_output().unwrap())
}

#[test]
#[ignore = "needs root, `unshare` and user namespaces"]
fn it_works_without_namespaces_and_landlock_but_auto_only_suggests_it() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS);
    set_mode(&course, "problems", 0o755);
    in_container(&course, "0 0 65536", "grade").exits(2).says(&["no sandbox works", "--sandbox account"]);
    in_container(&course, "0 0 1", "grade --sandbox account").exits(2).says(&["cannot switch user ids"]);
    assert_eq!(mode(&course, "problems"), 0o755);

    let report = in_container(&course, "0 0 65536", "grade --json --sandbox account").exits(0).json();
    assert_eq!((&report["sandbox"], marks(&report)), (&"account".into(), vec!["ada/sum=AC:100".into()]));
    assert!(!report.to_string().contains("no sandbox"));
    assert!(!course.read("report/feedback/ada.txt").contains("without a sandbox"));
}

#[test]
fn a_user_who_is_not_root_is_refused_and_nothing_is_closed() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS);
    set_mode(&course, "problems", 0o755);
    grade(&course, Account::Ordinary, &[]).exits(2).says(&["--sandbox account needs root"]);
    assert_eq!(mode(&course, "problems"), 0o755);
}

#[test]
#[ignore = "needs root"]
fn secrets_are_closed_and_named_once_and_a_new_report_is_closed_too() {
    let course = Course::with_sum();
    let root = course.path("").display().to_string();
    let reads = "problems/sum/tests/sample/1.ans submissions/ada/sum .tmp/.grader-*/*";
    let attempts = format!(
        "(cd {root} || echo lost; cat {reads}; ls report new/report; touch report/own new/report/own) 2>/dev/null"
    );
    course.write("submissions/ada/sum", format!("{ADDS}{attempts}\nexit 0\n")).write("report/.keep", "");
    for (path, open) in [("problems", 0o755), ("submissions", 0o2775), ("report", 0o777)] {
        set_mode(&course, path, open);
    }
    let report = grade(&course, Account::Root, &[]).exits(0).json();
    assert_eq!(marks(&report), ["ada/sum=AC:100"]);
    let closed = ["problems", "submissions", "report"];
    assert_eq!(closed.map(|path| mode(&course, path)), [0o700, 0o2700, 0o700]);
    for path in closed {
        assert_has(&report["warnings"].to_string(), &["chmod go-rwx", &format!("{root}{path}")]);
    }

    let report = grade(&course, Account::Root, &["--no-cache", "--out", "new/report"]).exits(0).json();
    assert_eq!((marks(&report), mode(&course, "new/report")), (vec!["ada/sum=AC:100".into()], 0o700));
    assert!(!report["warnings"].to_string().contains("problems"), "{report:#}");
    assert!(!course.path("report/own").exists() && !course.path("new/report/own").exists());
}

#[test]
#[ignore = "needs root"]
fn nothing_runs_while_a_program_could_make_or_replace_a_secret() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS);
    set_mode(&course, "shared", 0o777);
    let flags = ["--out", "shared/report"];
    grade(&course, Account::Root, &flags).exits(2).says(&["programs could", "shared/report", "chmod go-rwx"]);
    set_mode(&course, "shared", 0o1777);
    set_mode(&course, "shared/report", 0o755);
    grade(&course, Account::Root, &flags).exits(0);
    let flags = ["--no-cache", "--cache", "shared/cache"];
    grade(&course, Account::Root, &flags).exits(2).says(&["programs could make", "shared/cache"]);

    grade(&course, Account::Root, &["--cache", "shared"]).exits(2).says(&["which other accounts need"]);
    assert_eq!(mode(&course, "shared"), 0o1777);
    set_mode(&course, ".tmp", 0o700);
    grade(&course, Account::Root, &[]).exits(2).says(&["cannot reach the temporary folder"]);
}

#[test]
#[ignore = "needs root, `unshare` and user namespaces"]
fn nothing_runs_if_a_secret_belongs_to_the_programs_id() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS);
    // The namespace has only one id to offer.
    chown(course.path("problems"), Some(61_000), Some(61_000)).unwrap();
    let ran = in_container(&course, "0 0 1\n61000 61000 1", "grade -j1 --sandbox account");
    ran.exits(2).says(&["programs could open", "problems"]);
}

#[test]
#[ignore = "needs root"]
fn parallel_programs_cannot_read_or_signal_each_other() {
    let course = Course::new();
    course.write("problems/meet/problem.toml", "time_limit = 15").add_test("meet", "1", "\n", "ok\n");
    set_mode(&course, "board", 0o1777);
    let board = course.path("board").display().to_string();
    for (own, other) in [("ada", "bo"), ("bo", "ada")] {
        let script = format!(
            r#"#!/bin/sh
await() {{ for _ in $(seq 100); do [ -s {board}/$1 ] && return; sleep 0.1; done; echo alone; exit; }}
echo private > note
echo $$ $PWD > {board}/{own}
await {other}
read process folder < {board}/{other}
[ -d /proc/$process ] || echo gone
exec 2> /dev/null
kill -0 $process && echo signalled
cat $folder/note /proc/$process/cwd/note /proc/$process/environ
ls $folder/../program ${{folder%/work}}/program
echo done > {board}/{own}.done
await {other}.done
echo ok
"#
        );
        course.write(&format!("submissions/{own}/meet"), script);
    }
    let report = grade(&course, Account::Root, &["-j2"]).exits(0).json();
    assert_eq!(marks(&report), ["ada/meet=AC:100", "bo/meet=AC:100"], "{report:#}");
}

#[test]
#[ignore = "needs root"]
fn doctor_lists_the_gaps_and_names_a_toolchain_that_programs_cannot_reach() {
    let course = Course::new();
    let tool = course.path("home/bin/gcc");
    course.write("home/bin/gcc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\"\n");
    fs::set_permissions(&tool, Permissions::from_mode(0o755)).unwrap();
    let mut doctor = Account::Root.grader(&course);
    doctor.args(["doctor", "--json", "--sandbox", "account"]).env("PATH", course.path("home/bin"));
    let checkup = Ran::from(doctor.output().unwrap()).exits(0).json();
    assert_eq!(checkup["sandbox"], "account");
    assert_has(&checkup["not_enforced"].to_string(), &["/tmp and /dev/shm"]);
    assert_has(
        &checkup["warnings"].to_string(),
        &[&format!("{} is in a folder that is closed", tool.display())],
    );
}

#[test]
#[ignore = "needs root, Java and JUnit"]
fn programs_reach_what_the_grader_builds_for_all_of_them() {
    needs(&["javac", "/usr/share/java/junit4.jar"]);
    let course = Course::with_manifest(&format!(
        "reference = 'Calc.java'\n[[suite]]\nname = 'unit'\nframework = 'junit'\nfiles = ['CalcTest.java']\nlibraries = {JUNIT_4}"
    ));
    let calc = "public class Calc { int one() { return 1; } }";
    let test = "public class CalcTest { @org.junit.Test public void a() { assert new Calc().one() == 1; } }";
    course.write("problems/sum/Calc.java", calc).write("problems/sum/CalcTest.java", test);
    course.write("submissions/ada/sum/Calc.java", calc);
    assert_eq!(marks(&grade(&course, Account::Root, &[]).exits(0).json()), ["ada/sum=AC:100"]);
}
