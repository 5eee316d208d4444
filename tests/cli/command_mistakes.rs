//! Mistakes in command tests, builds and memory checks are named with their line, before anything runs.

use crate::support::{ADDS, Course};

const TEST: &str = "[[test]]\nname = 'a'\n";

fn course(manifest: &str) -> Course {
    let course = Course::with_manifest(manifest);
    course
        .write("problems/sum/data/in.txt", "1\n")
        .write("problems/sum/data/right", "1\n")
        .write("outside", "1\n");
    std::os::unix::fs::symlink(course.path("outside"), course.path("problems/sum/link")).unwrap();
    course.write("submissions/ada/sum.sh", ADDS);
    course
}

#[test]
fn each_names_its_line() {
    let judged = |rest: &str| format!("{TEST}stdout = '1'\nfiles = 'data/in.txt'\n{rest}");
    let given = |files: &str| format!("{TEST}stdout = '1'\nfiles = {files}");
    let cases = [
        (given("['../../outside']"), "5: `../../outside` leaves the problem's folder"),
        (given("['/etc/hostname']"), "5: `/etc/hostname` leaves the problem's folder"),
        (given("['link']"), "5: `link` is a link that leaves the problem's folder"),
        (given("['nothing']"), "5: there is no file `nothing`"),
        (given("'data'\nexpect_files = { out = 'data/right' }"), "5: a program could read `data/right`"),
        (judged("expect_files = { '../out' = 'data/right' }"), "6: `../out` leaves the working folder"),
        (
            judged("expect_files = { out = '../../outside' }"),
            "6: `../../outside` leaves the problem's folder",
        ),
        (judged("expect_files = ['out']"), "6: there is nothing to compare `out` with"),
        (judged("args = 'a'\nshell = './sum'"), "7: a test has either `args` or `shell`"),
        (judged("args = \"'a\""), "6: a quote is left open"),
        (
            judged(&format!("args = '{}'", "a".repeat(40_000))),
            "6: this command is 39.1 KiB; the limit is 32 KiB",
        ),
        (judged("exit = 256"), "6: this must be a number from 0 to 255"),
        (judged("exit = []"), "6: no program can pass"),
        (judged("checker = { program = 'x' }"), "6: a test's own checker must be a built-in one"),
        (judged("checker = { extract = '(' }"), "6: this is a bad regular expression: unclosed group"),
        (judged("stderr = '['\nchecker.kind = 'regex'"), "6: this is a bad regular expression"),
        (judged("[checker]\nextract = '(?=a)'"), "7: this is a bad regular expression: look-around"),
        (judged(&format!("{TEST}exit = 1")), "7: two tests are called `a`"),
        (judged("points = 100\n[[test]]\nname = 'b'\nexit = 1"), "6: no points are left for `b`"),
        (judged("[memcheck]\npoints = 100"), "7: no points are left for `a`"),
        (judged("[memcheck]"), "6: [memcheck] has no points"),
        (judged("points = 1\n[[group]]\nname = 'g'\ntests = 'a'"), "6: `a` is in the group `g`"),
        (judged("[build]\nrun = './x'"), "6: [build] has no command"),
        (judged("[build]\ncommand = 'make'\nrequire = '../x'"), "8: `../x` leaves the submission's folder"),
        (format!("points = 9\n{}", judged("points = 2")), "2: the tests' points add up to 2"),
        (format!("exit = 1\n{TEST}files = 'data/in.txt'"), "4: test `a` judges nothing"),
        (format!("forbid = ['a b']\n{}", judged("")), "2: `a b` is not a keyword, a name or an import"),
    ];
    let course = course("");
    for (manifest, said) in cases {
        course.write("problems/sum/problem.toml", format!("time_limit = 5\n{manifest}"));
        course.run("grade").exits(2).says(&[&format!("problem.toml:{said}")]);
    }
}

#[test]
fn what_may_be_meant_otherwise_draws_a_warning() {
    let course = course(
        "[[test]]\nname = 'a'\nargs = '< data/right'\nfiles = 'data/in.txt'\nstdout = ''\nchecker.kind = 'contains'\n\
        [[test]]\nname = 'b'\nstdout = '3'",
    );
    course.run("grade").exits(0).says(&[
        "a passes `<` to the program, since `args` is not run by a shell",
        "until it is in their `files`: a (data/right)",
        "every output contains an empty answer",
    ]);
    let groups = "[[group]]\nname = 'g'\ntests = '2'\npoints = 100\n[[test]]\nname = '2'\nexit = 0\n";
    let manifest = format!(
        "time_limit = 5\n{groups}[[test]]\nname = 'a'\npoints = 5\nstdout = '0'\nfiles = 'tests/1.in'"
    );
    course.write("problems/sum/tests/1.in", "1 2\n").write("problems/sum/tests/2.in", "1 2\n");
    course.write("problems/sum/problem.toml", &manifest);
    course.run("grade").exits(0).says(&["2 has an input but no answer", "with the others that makes 105"]);
    course
        .write("problems/sum/problem.toml", format!("reference = 'a.sh'\n{manifest}"))
        .write("problems/sum/a.sh", ADDS);
    course.run("grade").exits(0).says(&["unless a [[test]] has their name: 1"]);
}
