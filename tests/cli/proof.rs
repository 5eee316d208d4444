//! A fault of the problem or the machine is found before it costs or earns a student anything.

use crate::support::{ADDS, Course, assert_has, marks, message, path_with, verdicts};

const RIGHT: &str = "def total(a, b):\n    return a + b\n";
const UNIT: &str = "import unittest\nfrom sum import total\n\nclass T(unittest.TestCase):\n    \
    def test_small(self):\n        self.assertEqual(total(1, 2), 3)\n";
const PRINTS_THREE: &str = "[[test]]\nname = 'sample/1'\nstdout = \"3\\n\"\n";

fn unknown(course: &Course, arguments: &str) -> serde_json::Value {
    course.run(&format!("grade --json {arguments}")).exits(3).json()
}

#[test]
fn a_suite_that_holds_the_solution_marks_no_one() {
    let suite = "[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_sum.py', 'sum.py']\n";
    for rest in [String::new(), format!("points = 60\n{PRINTS_THREE}")] {
        let course = Course::with_manifest(&format!("reference = 'sum.py'\n{suite}{rest}"));
        course.write("problems/sum/test_sum.py", UNIT);
        course.write("problems/sum/sum.py", format!("{RIGHT}if __name__ == '__main__':\n    print(3)\n"));
        let report = unknown(course.write("submissions/bo/sum.py", "total = None\n"), "");
        assert_eq!(marks(&report), ["bo/sum=JE:null"]);
        assert_has(message(&report, "bo"), &["an empty hand-in passes", "`sum.py`"]);
        course.run("verify --out checked").exits(1);
    }
}

#[test]
fn a_supplied_solution_marks_no_one_with_or_without_a_reference() {
    for reference in ["", "reference = 'given/main.py'\n"] {
        let course = Course::with_manifest(&format!("{reference}supplied = 'given'\n{PRINTS_THREE}"));
        course.write("problems/sum/given/main.py", "print(3)\n").write("submissions/bo/sum.py", "print(4)\n");
        assert_has(message(&unknown(&course, ""), "bo"), &["an empty hand-in earns full marks"]);
    }
}

#[test]
fn tests_that_doing_nothing_passes_mark_no_one() {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "1 1\n", "").write("submissions/ada/sum", "#!/bin/sh\ntrue\n");
    assert_has(message(&unknown(&course, ""), "ada"), &["an empty hand-in earns full marks"]);

    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\n[checker]\nprogram = 'check'\n");
    course.write("problems/sum/check", "#!/bin/sh\nexit 0\n").write("submissions/ada/sum", ADDS);
    assert_eq!(marks(&unknown(&course, "")), ["ada/sum=JE:null"]);
}

#[test]
fn an_empty_hand_in_may_earn_a_part() {
    let course = Course::with_sum();
    course.add_test("sum", "a-blank", "0 0\n", "").write("submissions/bo/sum", "#!/bin/sh\ntrue\n");
    assert_eq!(marks(&course.grade("")), ["bo/sum=WA:25"]);
}

#[test]
fn a_reference_that_does_not_build_spares_a_program_that_does_not_either() {
    let course = Course::with_manifest(&format!(
        "reference = 'own'\n[build]\ncommand = 'make nothing'\n{PRINTS_THREE}"
    ));
    for folder in ["problems/sum/own", "submissions/ada"] {
        course
            .write(&format!("{folder}/sum.c"), "int main(void) { return 0; }\n")
            .write(&format!("{folder}/Makefile"), "sum: sum.c\n");
    }
    assert_has(message(&unknown(&course, ""), "ada"), &["the reference solution own cannot be built"]);
}

#[test]
fn a_slow_reference_fails_only_verify() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = '200ms'\nreference = 'slow.py'\n");
    let slow =
        "import time\nwhile time.process_time() < 0.6:\n    pass\nprint(sum(map(int, input().split())))\n";
    course.write("problems/sum/slow.py", slow).write("submissions/ada/sum", ADDS);
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
    course.run("verify --out checked").exits(1).says(&["slow.py would lose marks", "TLE"]);
}

#[test]
fn a_reference_with_partial_credit_fails_only_verify() {
    let course = Course::with_sum();
    course.write(
        "problems/sum/problem.toml",
        "time_limit = 5\nreference = 'own'\n[checker]\nprogram = 'check'\nprotocol = 'cms'\n",
    );
    course
        .write("problems/sum/check", "#!/bin/sh\ncmp -s $2 $3 && echo 0.5 || echo 0\n")
        .write("problems/sum/own", ADDS);
    assert_eq!(marks(&course.write("submissions/ada/sum", ADDS).grade("")), ["ada/sum=PC:50"]);
    course.run("verify --out checked").exits(1).says(&["own would lose marks"]);
}

#[test]
fn a_class_that_fails_to_build_alike_is_not_marked() {
    let course =
        Course::with_manifest(&format!("[build]\ncommand = 'make'\nrun = './other'\n{PRINTS_THREE}"));
    for student in ["ada", "bo"] {
        course.write(
            &format!("submissions/{student}/sum.c"),
            format!("int main(void) {{ return 0; }} // {student}\n"),
        );
        course.write(&format!("submissions/{student}/Makefile"), "sum: sum.c\n");
    }
    let said = course.run("grade").exits(3).stdout;
    assert!(said.starts_with("sum: every program fails to build or start"), "{said}");
    let both = ["ada/sum=JE:null", "bo/sum=JE:null"];
    assert_eq!(marks(&course.report("report")), both);
    course.run("grade --student bo").exits(3);
    assert_eq!(marks(&course.report("report")), both);

    course.write("submissions/bo/Makefile", "other: sum.c\n\t$(CC) -o other sum.c\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=CE:0", "bo/sum=WA:0"]);
}

#[test]
fn a_class_that_fails_to_start_alike_is_not_marked_but_copies_and_broken_rules_are() {
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum.py", "import course_library\n")
        .write("submissions/bo/sum.py", "import course_library\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=RTE:0", "bo/sum=RTE:0"]);
    course.write("submissions/bo/sum.py", "import course_library\nprint(3)\n");
    assert_eq!(marks(&unknown(&course, "")), ["ada/sum=JE:null", "bo/sum=JE:null"]);
    course.write("problems/sum/problem.toml", "time_limit = 5\nforbid = 'course_library'\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=CE:0", "bo/sum=CE:0"]);
}

#[test]
fn a_build_tool_that_cannot_start_is_not_the_students_fault() {
    let course =
        Course::with_manifest(&format!("[build]\ncommand = 'meson && cc -o sum sum.c'\n{PRINTS_THREE}"));
    course.write("submissions/ada/sum.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n");
    // The sandbox shows the tool, but not the settings that it reads from elsewhere.
    let tools = tempfile::tempdir().unwrap();
    let settings = course.write("settings", "1.0\n").path("settings");
    std::fs::write(tools.path().join("meson"), format!("#!/bin/sh\ncat {}\n", settings.display())).unwrap();
    assert!(course.program("chmod").args(["-R", "755"]).arg(tools.path()).status().unwrap().success());
    let ran = crate::support::Ran::from(
        course.command("grade --json").env("PATH", path_with(tools.path())).output().unwrap(),
    );
    assert_has(message(&ran.exits(3).json(), "ada"), &["`meson`, which does not start in the sandbox"]);
}

#[test]
fn the_references_build_shows_whether_run_names_an_installed_program() {
    let grade = |reference: &str, recipe: &str| {
        let course = Course::with_manifest(&format!(
            "{reference}[build]\ncommand = 'make'\nrun = 'cat'\n{PRINTS_THREE}stdin = \"3\\n\"\n"
        ));
        let source = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";
        course.write("problems/sum/own/sum.c", source).write("problems/sum/own/Makefile", recipe);
        course.write("submissions/ada/sum.c", source).write("submissions/ada/Makefile", "sum: sum.c\n");
        marks(&course.run("grade --json").json())
    };
    assert_eq!(grade("reference = 'own'\n", "sum: sum.c\n"), ["ada/sum=AC:100"]);
    assert_eq!(grade("reference = 'own'\n", "cat: sum.c\n\t$(CC) -o cat sum.c\n"), ["ada/sum=CE:0"]);
    assert_eq!(grade("", ""), ["ada/sum=JE:null"]);
}

#[test]
fn an_uncaught_exception_is_no_way_to_give_an_exit_status() {
    let grade = |manifest: &str, reference: &str| {
        let course =
            Course::with_manifest(&format!("{manifest}\n[[test]]\nname = 'usage'\nstdout = \"no\\n\"\n"));
        course.write("problems/sum/own.py", format!("print('no')\n{reference}\n"));
        course.write("submissions/ada/sum.py", "print('no')\nraise SystemExit(1)\n");
        marks(&course.write("submissions/bo/sum.py", "print('no')\npritn()\n").grade(""))
    };
    let strict = ["ada/sum=AC:100", "bo/sum=RTE:0"];
    let lenient = ["ada/sum=AC:100", "bo/sum=AC:100"];
    assert_eq!(grade("exit = 1", ""), strict);
    assert_eq!(grade("exit = 'nonzero'\nreference = 'own.py'", "exit(2)"), strict);
    assert_eq!(grade("exit = 'any'", ""), lenient);
    assert_eq!(grade("exit = 1\nreference = 'own.py'", "raise ValueError()"), lenient);
}

#[test]
#[ignore = "needs Java, Node, Go, Rust, Ruby and PHP"]
fn every_runtimes_uncaught_exception_is_a_run_time_error() {
    let course = Course::with_manifest("[[test]]\nname = 'usage'\nexit = 'nonzero'\n");
    let programs = [
        ("java", "public class Main { public static void main(String[] a) { throw new Error(); } }"),
        ("js", "null.x;"),
        ("go", "package main\nfunc main() { panic(1) }"),
        ("rs", "fn main() { panic!() }"),
        ("rb", "nil.x"),
        ("php", "<?php throw new Exception();"),
    ];
    for (extension, source) in programs {
        course.write(&format!("submissions/{extension}/sum.{extension}"), source);
    }
    let report = course.grade("");
    for (extension, _) in programs {
        assert_has(message(&report, extension), &["from an uncaught exception"]);
    }
}

#[test]
fn a_test_on_which_the_references_disagree_marks_no_one() {
    let course = Course::with_sum();
    course
        .write("problems/sum/good", ADDS)
        .write("problems/sum/bad", ADDS.replace("a + b", "a > 99 ? 0 : a + b"))
        .write("submissions/ada/sum", ADDS);
    course
        .write("problems/sum/problem.toml", "time_limit = 5\nreference = ['good', 'bad']")
        .write("problems/sum/tests/unanswered.in", "5 5");
    let report = course
        .run("grade --json")
        .exits(3)
        .says(&["the reference solution bad gets WA on secret/big"])
        .json();
    assert_eq!(verdicts(&report, "ada"), "AC JE AC AC");
    assert_eq!(marks(&report), ["ada/sum=JE:null"]);
}
