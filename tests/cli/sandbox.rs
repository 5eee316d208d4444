//! Choosing a level, toolchains in odd places, interruptions, and a helper that dies.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;

use crate::processes::{descendants, is_alive, signal};
use crate::support::{ADDS, Course, GRADER, Ran, assert_has, items, marks, needs, row, wait_until};

/// The keeper, the helper, the script and its two children.
const RUNNING: usize = 5;
const LINGERS: &str = "#!/bin/sh\nsleep 20 & sleep 20; wait\n";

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

fn start_lingering(course: &Course, level: &str) -> (Child, Vec<u32>) {
    course.write("submissions/ada/sum", LINGERS);
    let mut command = course.command(&format!("grade -j1 --time-limit 60 --json --sandbox {level}"));
    let grader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the program runs", || descendants(grader.id()).len() == RUNNING);
    let below = descendants(grader.id());
    (grader, below)
}

fn temporary_files(course: &Course) -> Vec<String> {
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

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_is_an_error_and_leaves_the_earlier_report_whole() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).write("report/.keep", "");
    let script = "mount -t tmpfs -o size=1m tmpfs report && \"$0\" grade && cp report/report.json before.json
        cat /dev/zero > report/filler 2> /dev/null
        \"$0\" grade --time-limit 9; status=$?
        cp report/report.json after.json; exit $status";
    let mut command = in_own_namespaces(&course, script);
    Ran::from(command.output().unwrap()).exits(2).says(&["No space left", "disk is full"]);
    assert_eq!(course.read("after.json"), course.read("before.json"));
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_full_temporary_folder_is_never_a_compile_error() {
    for level in levels() {
        let course = Course::with_sum();
        course.write("submissions/ada/sum.c", "int main(void) { return 0; }");
        let script = format!("mount -t tmpfs -o size=300k tmpfs .tmp && exec \"$0\" grade --sandbox {level}");
        let mut command = in_own_namespaces(&course, &script);
        Ran::from(command.output().unwrap()).exits(2).says(&["space", "TMPDIR"]);
    }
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

#[test]
#[ignore = "needs both sandbox levels"]
fn a_virtual_environment_behind_a_shim_works_and_each_grading_calls_the_shim_once() {
    needs(&["python3"]);
    let course = Course::with_sum();
    assert!(
        course
            .program("python3")
            .args(["-m", "venv", "--without-pip", "home/env"])
            .status()
            .unwrap()
            .success()
    );
    let version = course.path("home/env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    fs::write(version.join("site-packages/adder.py"), "add = sum").unwrap();
    let shim = format!(
        "#!/bin/sh\necho call >> {:?}\nexec {:?} \"$@\"\n",
        course.path("calls"),
        course.path("home/env/bin/python3")
    );
    course
        .write("shim", shim)
        .write("submissions/ada/sum.py", "import adder\nprint(adder.add(map(int, input().split())))");
    assert!(course.program("install").args(["-D", "shim", "home/shims/python3"]).status().unwrap().success());
    for level in levels() {
        let mut command = course.command(&format!("grade --json --sandbox {level}"));
        command
            .env("HOME", course.path("home"))
            .env("PATH", format!("{}:/usr/bin:/bin", course.path("home/shims").display()));
        let report = Ran::from(command.output().unwrap()).exits(0).json();
        assert_eq!(marks(&report), ["ada/sum=AC:100"]);
        assert_eq!(report["toolchains"][0]["path"], course.path("home/env/bin/python3").to_str().unwrap());
    }
    assert_eq!(course.read("calls"), "call\ncall\n");
}

#[test]
fn a_broken_toolchain_is_a_judge_error_and_not_everyones_compile_error() {
    let course = Course::with_sum();
    course.write("grader.toml", "[language.c]\ncompile = '{tool} -o main {sources} -lmissing'");
    course.write("submissions/ada/sum.c", "int main(void) { return 0; }").write("submissions/bo/sum", ADDS);
    let ran = course.run("grade --json").exits(3).says(&["C does not work in the sandbox"]);
    assert_eq!(marks(&ran.json()), ["ada/sum=JE:null", "bo/sum=AC:100"]);
}

#[test]
#[ignore = "needs user namespaces and Debian's link to awk"]
fn a_script_is_not_blamed_for_a_machine_without_awk() {
    let is_alternative =
        fs::read_link("/usr/bin/awk").is_ok_and(|link| link.starts_with("/etc/alternatives"));
    assert!(is_alternative, "this test needs Debian's link to awk");
    let course = Course::with_sum();
    course.write("submissions/ada/sum", "#!/bin/sh\nexec awk '{ print $1 + $2 }'\n");
    course.write("submissions/bo/sum", "#!/bin/sh\nexec akw '{ print $1 + $2 }'\n");
    let script = "mount -t tmpfs none /etc/alternatives && exec \"$0\" grade --json";
    let mut command = in_own_namespaces(&course, script);
    let ran = Ran::from(command.output().unwrap()).exits(3).says(&["needs `awk`"]);
    assert_eq!(marks(&ran.json()), ["ada/sum=JE:null", "bo/sum=RTE:0"]);
}

#[test]
fn the_doctor_tries_each_language_and_says_what_to_install() {
    needs(&["python3"]);
    let course = Course::new();
    course.write(
        "grader.toml",
        "[language.cobol]\nextensions = ['cob']\nrun = 'no-such-cobol {main}'\ninstall = 'a COBOL'",
    );
    let checkup = course.run("doctor --json").exits(0).json();
    let language =
        |id: &str| items(&checkup, "languages").iter().find(|language| language["id"] == id).unwrap();
    assert_eq!((&language("c")["works"], &language("cobol")["works"]), (&true.into(), &false.into()));
    assert!(
        language("python")["startup_ms"].as_f64().unwrap() > 0.0
            && !language("python")["path"].to_string().contains("shims")
    );
    assert!(
        language("cobol")["advice"].to_string().contains("install a COBOL")
            && !items(&checkup, "not_enforced").is_empty()
    );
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
