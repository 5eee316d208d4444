//! Which sandbox level is used, and that it holds in every program that is run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{ADDS, Course, GRADER, Ran, assert_has, marks, needs, row};

pub fn levels() -> impl Iterator<Item = &'static str> {
    ["namespaces", "landlock"].into_iter()
}

/// Runs a shell script, in which `$0` is the grader, in namespaces of its own.
pub fn in_own_namespaces(course: &Course, script: &str) -> Command {
    let works = Command::new("unshare").args(["-Urm", "true"]).status().is_ok_and(|status| status.success());
    assert!(works, "this test needs `unshare` and user namespaces");
    let mut command = course.program("unshare");
    command.args(["-Urm", "sh", "-c", script, GRADER]);
    command
}

#[test]
#[ignore = "needs both sandbox levels"]
fn auto_falls_back_when_user_namespaces_are_refused_and_stops_when_nothing_works() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS);
    // The limit belongs to the test's own user namespace, not to the machine.
    let script = "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$0\" grade --json";
    let mut command = in_own_namespaces(&course, script);
    let report = Ran::from(command.output().unwrap()).exits(0).json();
    assert_eq!((&report["sandbox"], marks(&report)), (&"landlock".into(), vec!["ada/sum=AC:100".into()]));

    let before = course.read("report/report.json");
    let refused = Ran::from(command.env("GRADER_LANDLOCK_ABI", "0").output().unwrap());
    refused.exits(2).says(&[
        "no sandbox works",
        "user namespaces are refused",
        "max_user_namespaces",
        "no Landlock",
        "--sandbox none",
    ]);
    assert_eq!(course.read("report/report.json"), before);
}

#[test]
fn grading_without_a_sandbox_is_flagged_everywhere() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).run("grade --sandbox none").exits(0).says(&["no sandbox"]);
    assert_eq!(course.report("report")["sandbox"], "none");
    for file in ["report.html", "feedback/ada.txt"] {
        assert_has(&course.read(&format!("report/{file}")), &["Graded without a sandbox"]);
    }
    let table = course.table("report/tests.csv");
    let last_column = table.iter().map(|line| line.rsplit('|').next().unwrap());
    assert_eq!(Vec::from_iter(last_column), ["sandbox", "none", "none", "none"]);
}

#[test]
fn a_submission_that_is_a_link_to_an_answer_is_not_followed() {
    let course = Course::with_sum();
    course.write("submissions/bo/sum", ADDS).write("submissions/ada/.keep", "");
    symlink(course.path("problems/sum/tests/secret/big.ans"), course.path("submissions/ada/sum.py")).unwrap();
    let report = course.grade("");
    assert_eq!(row(&report, "ada", "sum")["verdict"], "MISSING");
    assert!(!report.to_string().contains("4321\\n"));
}

#[test]
fn a_problems_own_programs_are_contained_too() {
    let course = Course::with_sum();
    let escape = format!("#!/bin/sh\necho out > {:?}\n", course.path("escaped"));
    let manifest = "time_limit = 5\ngenerator = 'tool'\nvalidator = 'tool'\nreference = 'tool'\n[generate]\nmore = ''\n[checker]\nprogram = 'tool'";
    course
        .write("problems/sum/tool", escape + "echo 1; [ $# != 3 ] || [ -s $2 ]\n")
        .write("problems/sum/problem.toml", manifest);
    fs::set_permissions(course.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    course.run("verify").exits(0);
    assert!(!course.path("escaped").exists());
    course.write("problems/sum/problem.toml", "time_limit = 5\n[language.c]\nlocate = ['-c', 'anything']\n");
    course.run("verify").exits(2).says(&["problem.toml:3", "outside the sandbox"]);
}

/// Runs its arguments as some containers do: under a seccomp filter whose listener it keeps.
const HOLDS_THE_LISTENER: &str = r#"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    struct sock_fprog filter = {1, &allow};
    int status;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter) < 0) return 99;
    if (fork() == 0) return execv(words[1], words + 1);
    wait(&status);
    return WEXITSTATUS(status);
}
"#;

#[test]
#[ignore = "needs both sandbox levels"]
fn in_a_container_that_supervises_calls_programs_pass_stay_confined_and_the_teacher_is_warned() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    course.write("container.c", HOLDS_THE_LISTENER).write("outside", "ok");
    assert!(course.program("gcc").args(["-o", "container", "container.c"]).status().unwrap().success());
    let outside = course.path("outside");
    let before = outside.metadata().unwrap();
    let program = format!(
        "#!/bin/sh\nchmod 777 {0}; touch -c -d 2001-01-01 {0}; truncate -c -s 0 {0}\n\
         cat > own && cp -p own copy && read a b < copy && echo $((a + b))",
        outside.display()
    );
    course.write("submissions/ada/sum", program);
    for level in levels() {
        let mut grade = course.program(course.path("container"));
        grade.args([GRADER, "grade", "--json", "--sandbox", level]);
        let report = Ran::from(grade.output().unwrap()).exits(0).json();
        assert_eq!(marks(&report), ["ada/sum=AC:100"]);
        assert_has(&report["warnings"].to_string(), &["does not let the sandbox supervise"]);
        let after = outside.metadata().unwrap();
        assert_eq!((after.len(), after.permissions()), (2, before.permissions()));
        assert_eq!(after.modified().unwrap(), before.modified().unwrap());
    }
}
