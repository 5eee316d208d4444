//! `[memcheck]`.

use std::os::unix::fs::PermissionsExt;

use crate::processes::Account;
use crate::support::{Course, Ran, assert_has, marks, message, needs, path_with, row, verdicts};

const TESTS: &str = "[[test]]\nname = 'sample/a'\nstdout = '7'\n[[test]]\nname = 'secret/b'\nshell = './sum x 2> /dev/null | cat'\nstdout = '7'\n";
pub const LEAKS: &str = "for (int i = 0; i < 9; i++) p = malloc(4);";

/// It prints 7, and has `line` as its fifth.
pub fn source(line: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **w) {{\nchar *p = malloc(8);\n{line}\nfree(p); puts(\"7\"); }}\n"
    )
}

pub fn course(settings: &str) -> Course {
    needs(&["gcc"]);
    Course::with_manifest(&format!("{settings}\n{TESTS}"))
}

#[test]
fn a_test_earns_its_share_if_it_is_right_and_clean() {
    let course = course("reference = 'right.sh'\n[memcheck]\npoints = 20");
    course.write("problems/sum/right.sh", "#!/bin/sh\necho 7\n");
    course.write("submissions/clean/sum.c", source("")).write("submissions/leaks/sum.c", source(LEAKS));
    course.write("submissions/overflows/mine.c", source("if (n > 1) p[6 + n] = 1;"));
    course.write("submissions/undefined/sum.c", source("int big = 2147483647; big += n;"));
    course
        .write("submissions/wrong/sum.c", source("puts(\"1\");"))
        .write("submissions/x/sum.sh", "#!/bin/sh\necho 7\n");
    let report = course.run("grade --json").exits(3).json();
    let expected = [
        "clean/sum=AC:100",
        "leaks/sum=RTE:80",
        "overflows/sum=RTE:90",
        "undefined/sum=RTE:80",
        "wrong/sum=WA:0",
        "x/sum=JE:null",
    ];
    assert_eq!(marks(&report), expected);
    assert_has(
        message(&report, "leaks"),
        &["memcheck/sample/a: a memory leak, of memory allocated at sum.c:5"],
    );
    assert_has(message(&report, "overflows"), &["memcheck/secret/b: a heap-buffer-overflow", "mine.c:5"]);
    assert_has(message(&report, "undefined"), &["signed integer overflow, at sum.c:5"]);
    assert_has(message(&report, "x"), &["cannot be checked: only C and C++"]);
    assert_has(
        &course.read("report/feedback/overflows.txt"),
        &["Hint: The memory check found a heap-buffer-overflow", "line 5 of mine.c"],
    );
    assert_eq!(marks(&course.run("grade --json").exits(3).json()), expected);
}

#[test]
#[ignore = "needs root and both sandbox levels"]
fn leaks_are_found_at_each_level_and_for_each_account() {
    let course = course("[memcheck]\npoints = 20");
    course.write("submissions/leaks/sum.c", source(LEAKS));
    for account in [Account::Root, Account::Ordinary] {
        let for_root = (account == Account::Root).then_some("account");
        for level in ["namespaces", "landlock"].into_iter().chain(for_root) {
            let output =
                account.grader(&course).args(["grade", "--json", "--sandbox", level]).output().unwrap();
            assert_eq!(verdicts(&Ran::from(output).exits(0).json(), "leaks"), "AC AC RTE RTE", "{level}");
        }
    }
}

#[test]
fn a_set_up_script_cannot_switch_the_check_off_nor_a_program_write_its_own_hint() {
    let course = course("[memcheck]\npoints = 20");
    for (name, text) in [
        ("pre", "export ASAN_OPTIONS=detect_leaks=0; exit 0"),
        ("1.run", "./sum"),
        ("1.out", "7\n"),
        ("1.rc", "0"),
    ] {
        course.write(&format!("problems/sum/tests/{name}"), text);
    }
    let forges = r#"fputs("ERROR: whisper\n main.c:987654321\n", fopen(".grader-finding.1", "w"));"#;
    course.write("submissions/leaks/sum.c", source(LEAKS)).write("submissions/forges/sum.c", source(forges));
    let report = course.grade("");
    assert_eq!(verdicts(&report, "leaks"), "AC AC AC RTE RTE RTE");
    assert_eq!(row(&report, "forges", "sum")["hints"][0], "The memory check found a bad memory access.");
}

#[test]
#[ignore = "slow"]
fn the_checks_own_time_and_memory_cost_nothing() {
    needs(&["g++"]);
    let course = Course::with_manifest(
        "memory_limit = 40\n[memcheck]\npoints = 20\n[[test]]\nname = 'a'\nstdout = '7'",
    );
    let churn = "for (int i = 0; i < 200; i++) { std::vector<char> v(1 << 20, 1); sink = v[i]; }";
    let program = |line: &str| {
        format!(
            "#include <cstdio>\n#include <vector>\nvolatile char sink;\nint main() {{\n{line}\nputs(\"7\"); }}"
        )
    };
    course.write("submissions/ada/sum.cpp", program(churn));
    course.write("submissions/bo/sum.cpp", program("std::vector<char> v(8); v.reserve(64); sink = v[20];"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=RTE:80"]);
    assert!(row(&report, "ada", "sum")["tests"][1]["memory_kib"].as_u64().unwrap() < 40 << 10);
    assert_has(message(&report, "bo"), &["container-overflow", "sum.cpp:5"]);
}

#[test]
fn a_check_that_finds_nothing_in_a_flawed_program_judges_nobody() {
    let course = course("[memcheck]\npoints = 20");
    let blind = "#!/bin/sh\nfor word; do shift; case $word in -fsanitize=*) ;; *) set -- \"$@\" \"$word\";; esac; done\nexec /usr/bin/gcc \"$@\"\n";
    course.write("submissions/ada/sum.c", source(""));
    let tools = tempfile::tempdir().unwrap();
    std::fs::create_dir(tools.path().join("bin")).unwrap();
    std::fs::write(tools.path().join("bin/gcc"), blind).unwrap();
    for path in [tools.path().into(), tools.path().join("bin/gcc")] {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let output =
        course.command("grade --json").env("PATH", path_with(&tools.path().join("bin"))).output().unwrap();
    let report = Ran::from(output).exits(3).json();
    assert_eq!(verdicts(&report, "ada"), "AC AC JE JE");
    assert_has(message(&report, "ada"), &["the sanitizers of C do not work here", "`leak` gets AC"]);
}

#[test]
fn a_build_that_leaves_the_checks_out_is_told_from_a_clean_program() {
    needs(&["make"]);
    let course = course("[memcheck]\npoints = 20\n[build]\ncommand = 'make'");
    let makefiles = [
        ("clean", "sum: sum.o part.o\n\t$(CC) -s -o $@ $^\n"),
        ("leaks", "sum: sum.o part.o\n"),
        ("partly", "sum: sum.o part.o\npart.o:\n\t/usr/bin/gcc -c part.c\n"),
        ("sets", "CC = /usr/bin/gcc\nsum: sum.o part.o\n"),
        ("wrong", "sum:\n\techo 'int main() {}' | gcc -xc -o sum -\n"),
    ];
    for (student, makefile) in makefiles {
        course
            .write(&format!("submissions/{student}/Makefile"), makefile)
            .write(&format!("submissions/{student}/part.c"), "int part;");
        course.write(
            &format!("submissions/{student}/sum.c"),
            source(if student == "leaks" { LEAKS } else { "" }),
        );
    }
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(
        marks(&report),
        ["clean/sum=AC:100", "leaks/sum=RTE:80", "partly/sum=JE:null", "sets/sum=JE:null", "wrong/sum=WA:0"]
    );
    assert_has(message(&report, "partly"), &["`part.c` was compiled without our checks"]);
    assert_has(message(&report, "sets"), &["`sum` came out without our checks"]);
}

#[test]
fn a_checked_run_can_trace_only_itself_and_cannot_hold_up_its_end() {
    let course = course("[memcheck]\npoints = 20");
    // The child leaves the group, and would keep its parent's end from the helper for five minutes.
    let program = r#"#include <stdio.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <unistd.h>
int main(int count, char **words) {
    int parent = getpid(), helper = getppid();
    if (count == 1 && !ptrace(PTRACE_ATTACH, helper, 0, 0) || !ptrace(PTRACE_TRACEME, 0, 0, 0)) _exit(9);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (count == 1 && !fork()) {
        setsid();
        if (!ptrace(PTRACE_ATTACH, parent, 0, 0)) { usleep(200000); ptrace(PTRACE_CONT, parent, 0, 0); sleep(300); }
        _exit(0);
    }
    usleep(100000); puts("7"); fflush(stdout); _exit(0);
}"#;
    course.write("submissions/ada/sum.c", program);
    for level in ["namespaces", "landlock"] {
        let report = course.run(&format!("grade --json --time-limit 100ms --sandbox {level}")).json();
        assert!(
            verdicts(&report, "ada").starts_with("AC AC") && !verdicts(&report, "ada").contains("RTE"),
            "{report}"
        );
    }
}
