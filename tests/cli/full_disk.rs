//! What fails on a full disk is never the student's fault, and is never cached.

use crate::sandbox::{in_own_namespaces, levels};
use crate::support::{ADDS, Course, Ran, marks};

/// Writes 48 MiB and removes them again, and sets `size` to how many were written. It ends well either way.
const FILLS: &str = "head -c 48M /dev/zero > big; size=$(wc -c < big); sleep 0.5; rm big";
const WHOLE: &str = "50331648";

/// Grades with 32 MiB for `TMPDIR`, and then with room and the same cache.
fn assert_no_mark_until_there_is_room(course: &Course) {
    let script = "mount -t tmpfs -o size=32m tmpfs .tmp && exec \"$0\" grade --sandbox landlock";
    let ran = Ran::from(in_own_namespaces(course, script).output().unwrap()).says(&["no space is left"]);
    assert!(matches!(ran.status, Some(2 | 3)), "{}", ran.stdout);
    assert_eq!(marks(&course.grade("--sandbox landlock")), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_run_that_meets_a_full_disk_gets_no_verdict() {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "\n", WHOLE);
    course.write("submissions/ada/sum.sh", format!("#!/bin/sh\n{FILLS}; echo $size\n"));
    assert_no_mark_until_there_is_room(&course);
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_build_that_meets_a_full_disk_is_not_kept() {
    let course = Course::with_manifest("[build]\ncommand = 'sh build.sh'\nrun = 'sh made.sh'");
    course.add_test("sum", "1", "\n", WHOLE);
    course.write("submissions/ada/build.sh", format!("#!/bin/sh\n{FILLS}; echo \"echo $size\" > made.sh\n"));
    assert_no_mark_until_there_is_room(&course);
}

#[test]
#[ignore = "needs both sandbox levels"]
fn a_case_that_meets_a_full_disk_gets_no_verdict() {
    let course = Course::with_manifest(
        "reference = 'calc.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_calc.py']",
    );
    let tests = format!(
        "import unittest, calc\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(calc.size(), {WHOLE})\n"
    );
    let fills = format!(
        "import subprocess\ndef size(): return int(subprocess.check_output('{FILLS}; echo $size', shell=True))\n"
    );
    course.write("problems/sum/test_calc.py", tests);
    course.write("problems/sum/calc.py", format!("def size(): return {WHOLE}\n"));
    course.write("submissions/ada/calc.py", fills);
    assert_no_mark_until_there_is_room(&course);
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
