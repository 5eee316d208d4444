//! The keys that say what a test gets and how long it may wait.

use crate::support::{Course, marks, verdicts};

#[test]
fn every_test_gets_the_problems_files() {
    let course = Course::with_manifest("files = ['data']\n[[test]]\nname = 'written'\nstdout = '3'\n");
    course.add_test("sum", "in-files", "x\n", "3\n").write("problems/sum/data/n.txt", "3\n");
    assert_eq!(
        verdicts(&course.write("submissions/ada/sum", "#!/bin/sh\ncat data/n.txt\n").grade(""), "ada"),
        "AC AC"
    );
    course.write("problems/sum/problem.toml", "time_limit = 5\nfiles = ['tests']\n");
    course.run("grade").exits(2).says(&["which is an answer of `in-files`"]);
}

#[test]
fn a_tests_streams_can_be_in_files() {
    let keys =
        "stdin_file = 'tests/words.in'\nstdout_file = 'expected/1.txt'\nstderr_file = 'expected/said.txt'\n";
    let course = Course::with_manifest(&format!("[[test]]\nname = 'one'\n{keys}"));
    course.write("problems/sum/tests/words.in", "tide\r\n").write("problems/sum/expected/1.txt", "tide\n");
    course
        .write("problems/sum/expected/said.txt", "done\n")
        .write("submissions/ada/sum", "#!/bin/sh\ncat; echo done >&2\n");
    course
        .write("submissions/bo/sum", "#!/bin/sh\ncat\n")
        .write("submissions/cleo/sum", "#!/bin/sh\necho done >&2\n");
    let report = course.grade("");
    assert_eq!(["ada", "bo", "cleo"].map(|student| verdicts(&report, student)), ["AC", "WA", "WA"]);
    course.write(
        "problems/sum/problem.toml",
        format!("time_limit = 5\n[[test]]\nname = 'one'\nstdout = 'x'\n{keys}"),
    );
    course.run("grade").exits(2).says(&["either `stdout` or `stdout_file`"]);
}

#[test]
#[ignore = "sleeps for several seconds"]
fn a_wall_limit_is_stated_or_allows_for_what_the_reference_waits() {
    let grade = |top: &str, own: &str| {
        let course = Course::new();
        let test = format!("[[test]]\nname = '1'\nshell = 'sleep 3; ./sum'\nstdout = '3'\n{own}");
        course.write("problems/sum/problem.toml", format!("time_limit = '200ms'\n{top}\n{test}"));
        course.write("problems/sum/own", "#!/bin/sh\necho 3\n");
        verdicts(&course.write("submissions/ada/sum", "#!/bin/sh\necho  3\n").grade(""), "ada")
    };
    assert_eq!(grade("", ""), "TLE");
    assert_eq!(grade("reference = 'own'", ""), "AC");
    assert_eq!(grade("wall_limit = '20s'", ""), "AC");
    assert_eq!(grade("wall_limit = '20s'\nreference = 'own'", "wall_limit = '1s'"), "TLE");
}

#[test]
fn a_suite_gets_the_problems_files_and_its_wall_limit() {
    let course = Course::new();
    let suite = "[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = 'test_sum.py'\n";
    let manifest =
        format!("time_limit = '300ms'\nwall_limit = 30\nreference = 'sum.py'\nfiles = 'n.txt'\n{suite}");
    let test = "import unittest, sum\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(sum.read(), '3')\n";
    let reads = "def read(): return open('n.txt').read()\n";
    course.write("problems/sum/problem.toml", manifest).write("problems/sum/n.txt", "3");
    course.write("problems/sum/test_sum.py", test).write("problems/sum/sum.py", reads);
    course.write(
        "submissions/ada/sum.py",
        "import time\ndef read(): time.sleep(2); return open('n.txt').read()\n",
    );
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}
