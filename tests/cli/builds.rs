//! `[build]`: a student's own tree, built by a tool.

use crate::support::{Course, assert_has, marks, message, needs, row};

const MAIN: &str =
    "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\\n\", add(3, 4)); }\n";
const ADD: &str = "int add(int a, int b) { return a + b; }\n";

fn course(settings: &str) -> Course {
    Course::with_manifest(&format!(
        "{settings}\n[[test]]\nname = 'a'\nstdout = '7'\n[[test]]\nname = 'b'\nshell = './sum | cat'\nstdout = '7'"
    ))
}

#[test]
fn make_builds_the_tree_as_it_was_handed_in() {
    needs(&["make", "gcc"]);
    let course = course("supplied = 'given'\n[build]\ncommand = 'make'\nrequire = ['Makefile']");
    course.write("problems/sum/given/src/main.c", MAIN);
    let makefile = "sum: obj/main.o obj/add.o\n\t$(CC) -o $@ $^\nobj/%.o: src/%.c\n\t$(CC) -c -o $@ $<\n";
    for (top, add) in [
        ("ada/final version/hw", ADD),
        ("broken", "int add(int a) { return b; }"),
        ("stale", "int add() { return 0; }"),
        ("two/v1", ""),
        ("two/v2", ADD),
    ] {
        course.write(
            &format!("submissions/{top}/Makefile"),
            format!("\u{FEFF}{}", makefile.replace('\n', "\r\n")),
        );
        course
            .write(&format!("submissions/{top}/src/add.c"), add)
            .write(&format!("submissions/{top}/src/main.c"), "own");
        std::fs::create_dir(course.path(format!("submissions/{top}/obj"))).unwrap();
    }
    course.write("main.c", MAIN).write("add.c", ADD);
    assert!(
        course
            .program("gcc")
            .args(["main.c", "add.c", "-o", "submissions/stale/sum"])
            .status()
            .unwrap()
            .success()
    );
    course.write("submissions/lacks/Makefile.txt", makefile).write("submissions/lacks/add.c", ADD);
    course
        .write("submissions/other/Makefile", "all:\n\t$(CC) -o a src/main.c add.c\n")
        .write("submissions/other/add.c", ADD);
    course
        .write("submissions/talks/Makefile", "all:\n\t@seq 5000\n\t$(CC) add.c\n")
        .write("submissions/talks/add.c", "int a = b;");
    course.write("submissions/typo/Makefile", "all:\n\tgccc add.c\n").write("submissions/typo/add.c", ADD);
    let report = course.grade("");
    let expected = [
        "ada/sum=AC:100",
        "broken/sum=CE:0",
        "lacks/sum=CE:0",
        "other/sum=CE:0",
        "stale/sum=WA:0",
        "talks/sum=CE:0",
        "two/sum=AC:100",
        "typo/sum=CE:0",
    ];
    assert_eq!(marks(&report), expected);
    assert_has(message(&report, "broken"), &["src/add.c:1:", "undeclared"]);
    assert_has(message(&report, "lacks"), &["`Makefile` is required", "only `Makefile.txt`"]);
    assert_has(message(&report, "other"), &["the build left no program `./sum`; it made `a`"]);
    assert_has(message(&report, "talks"), &["add.c:1:"]);
    assert_has(message(&report, "typo"), &["gccc"]);
    assert_has(&row(&report, "stale", "sum")["notes"].to_string(), &["must make them again: `sum`"]);
    assert_has(&row(&report, "two", "sum")["notes"].to_string(), &["`v2/` was built, not `v1/`"]);
    let alone = course.grade("problems submissions/two/v2 --sandbox landlock --out one");
    assert_eq!(marks(&alone), ["v2/sum=AC:100"]);
    assert_eq!(course.run("show stale sum a --part output").exits(0).stdout, "0\n");
}

#[test]
fn a_missing_tool_is_not_the_students_fault_and_a_build_has_limits() {
    needs(&["python3"]);
    let course = course("[build]\ncommand = 'sh prepare.sh && no-such-tool'\ntime_limit = '1s'");
    course.write("submissions/ada/sum.py", "print(7)").write("submissions/ada/prepare.sh", "true");
    course.write("submissions/bo/sum.py", "print(7)").write("submissions/bo/prepare.sh", "sleep 60");
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=JE:null", "bo/sum=CE:0"]);
    assert_has(message(&report, "ada"), &["the build needs `no-such-tool`"]);
    assert_has(message(&report, "bo"), &["time limit of 1 s"]);
}

#[test]
fn a_run_has_its_own_copy_of_the_tree_and_a_lone_reference_needs_no_build() {
    needs(&["python3"]);
    let course =
        course("reference = 'right.sh'\n[build]\ncommand = 'echo 7 > data/n'\nrun = 'python3 app/main.py'");
    course.write("problems/sum/right.sh", "#!/bin/sh\necho 7\n").write("submissions/ada/data/readme.txt", "");
    course.write("submissions/ada/Makefile", "");
    course.write(
        "submissions/ada/app/main.py",
        "print(open('data/n').read())\nopen('data/n', 'w').write('8')\n",
    );
    assert_eq!(marks(&course.grade("-j1")), ["ada/sum=AC:100"]);
}

#[test]
fn the_top_of_a_tree_is_where_the_work_is() {
    needs(&["make"]);
    let (makefile, right) = ("sum:\n\tcp sum.py sum\n", "#!/bin/sh\necho 7\n");
    let own = course("[build]\ncommand = 'make'");
    for top in ["ada/src", "bo/test/hw1", "cleo/old", "dev/hw/final", "eve/sum"] {
        own.write(&format!("submissions/{top}/Makefile"), makefile)
            .write(&format!("submissions/{top}/sum.py"), right);
    }
    own.write("submissions/dev/old/Makefile", "").write("submissions/eve/work/Makefile", "");
    let report = own.write("submissions/cleo/sum.py", right).grade("");
    assert_eq!(marks(&report), ["ada", "bo", "cleo", "dev", "eve"].map(|name| format!("{name}/sum=AC:100")));
    assert_has(&row(&report, "cleo", "sum")["notes"].to_string(), &["`old/` was built"]);
    own.write(
        "problems/sum/problem.toml",
        own.read("problems/sum/problem.toml").replace("'make'", "'make -C src'\nrun = 'src/sum'"),
    );
    assert_eq!(marks(&own.grade("--student ada"))[0], "ada/sum=AC:100");

    let supplied = course("supplied = 'Makefile'\n[build]\ncommand = 'make'");
    supplied
        .write("problems/sum/Makefile", makefile)
        .write("submissions/ada/sum.py", right)
        .write("submissions/bo/sum.py", right);
    supplied
        .write("submissions/ada/starter/Makefile", makefile)
        .write("submissions/ada/starter/sum.py", "#!/bin/sh\n");
    assert_eq!(marks(&supplied.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
}

#[test]
fn canvas_uploads_keep_a_number_that_their_makefile_has() {
    needs(&["make"]);
    let course = course("[build]\ncommand = 'make'");
    course
        .write(
            "submissions/leeada_101_901_Makefile-1",
            "sum:\n\tcat head.sh part-1.sh > sum\n\tchmod +x sum\n",
        )
        .write("submissions/leeada_101_902_head-2.sh", "#!/bin/sh\n")
        .write("submissions/leeada_101_903_part-1.sh", "echo 7\n");
    assert_has(&marks(&course.grade("")).concat(), &["/sum=AC:100"]);
}

#[test]
fn a_tree_may_be_in_a_language_that_is_not_set_up() {
    let course = course("[build]\ncommand = 'sed s/say/echo/ sum.talk > sum.sh'\nrun = 'sh sum.sh'");
    course.write("submissions/ada/hw/sum.talk", "say 7\n").write("submissions/bo/essay.pdf", "");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=MISSING:0"]);
}

#[test]
#[ignore = "slow, and needs CMake, Cargo and Go"]
fn cmake_cargo_and_go_build_offline_at_both_levels() {
    needs(&["cmake", "make", "cargo", "go"]);
    let cmake = "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_library(add SHARED add.c)\n\
        set_target_properties(add PROPERTIES VERSION 1.2 SOVERSION 1)\nadd_executable(sum main.c)\ntarget_link_libraries(sum add)\n";
    let cargo = "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n";
    let go = "package main\nimport \"school/sum/add\"\nfunc main() { add.Print() }\n";
    let add = "package add\nimport \"fmt\"\nfunc Print() { fmt.Println(7) }\n";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let trees: [(&str, Files, [&str; 3]); 3] = [
        (
            "command = 'cmake -B build && cmake --build build'\nrun = 'build/sum'",
            &[
                ("CMakeLists.txt", cmake),
                ("main.c", MAIN),
                ("add.c", ADD),
                ("build/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere"),
            ],
            ["add.c)", "lost.c)", "Cannot find source file: lost.c"],
        ),
        (
            "command = 'cargo build'\nrun = 'target/debug/sum'",
            &[("Cargo.toml", cargo), ("src/main.rs", "fn main() { println!(\"7\"); }")],
            ["'2021'", "'2021'\n[dependencies]\nrand = '0.8'", "no matching package named `rand`"],
        ),
        (
            "command = 'go build -o sum .'",
            &[("go.mod", "module school/sum\ngo 1.18\n"), ("main.go", go), ("add/add.go", add)],
            ["(7)", "(seven)", "add.go:3:"],
        ),
    ];
    for (build, files, [right, wrong, error]) in trees {
        let course = course(&format!("[build]\n{build}\ntime_limit = '2m'"));
        for (name, text) in files {
            course
                .write(&format!("submissions/ada/{name}"), text)
                .write(&format!("submissions/bo/{name}"), text.replace(right, wrong));
        }
        let report = course.grade("");
        assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=CE:0"], "{build}: {}", message(&report, "ada"));
        assert_has(message(&report, "bo"), &[error]);
        let report = course.grade("--sandbox landlock --student ada");
        assert_eq!(marks(&report)[0], "ada/sum=AC:100", "{build}: {}", message(&report, "ada"));
    }
}
