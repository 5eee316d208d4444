//! Toolchains that are missing, broken or in odd places.

use std::fs;

use crate::sandbox::{in_own_namespaces, levels};
use crate::support::{ADDS, Course, Ran, assert_has, items, marks, needs};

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
fn a_missing_toolchain_is_named_once_and_is_no_zero() {
    let course = Course::with_sum();
    course.write("grader.toml", "[language.go]\ntool = \"no-such-go\"\n").write("submissions/ada/sum", ADDS);
    course.write("submissions/bo/sum.go", "package main\n").write("submissions/cy/sum.go", "package  main\n");
    let ran = course.run("grade --json").exits(3);
    assert_eq!(ran.stderr.matches("apt install golang-go").count(), 1, "{}", ran.stderr);
    assert_eq!(marks(&ran.json()), ["ada/sum=AC:100", "bo/sum=JE:null", "cy/sum=JE:null"]);
    assert_has(&course.read("report/grades.csv"), &["bo,bo,,,"]);
    course.run("export canvas").exits(2).says(&["bo"]);
    let tables = course.run("grade").exits(3).says(&["apt install golang-go", "bo JE ? not graded"]);
    assert!(!tables.stdout.contains("no-such-go"), "{}", tables.stdout);
}
