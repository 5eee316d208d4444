//! Tests that are lines for bash, in the manifest and in files.

use crate::support::{Course, assert_has, message, needs, verdicts};

#[test]
fn the_program_is_called_by_the_id_in_any_language_and_its_name_is_never_run() {
    needs(&["python3", "gcc"]);
    let course = Course::with_manifest(
        "[[test]]\nname = 'a'\nshell = 'mkdir d && cd d && ../sum \"x y\" | tr x z; ls ..'\nstdout = \"z y\\nd\\nsum\"",
    );
    let trap = "sum '$(touch ..\u{2215}made; touch made)' `touch made`";
    course.write(&format!("submissions/$(touch made)/{trap}.py"), "import sys, helper\nprint(sys.argv[1])\n");
    course.write("submissions/$(touch made)/helper.py", "unused = 1\n");
    course.write("submissions/bo/sum.c", "#include <stdio.h>\nint main(int n, char **w) { puts(w[n - 1]); }");
    for level in ["namespaces", "landlock"] {
        let report = course.grade(&format!("--sandbox {level}"));
        assert_eq!([verdicts(&report, "$(touch made)"), verdicts(&report, "bo")], ["AC", "AC"]);
    }
}

#[test]
fn a_status_above_128_is_a_signal_unless_it_is_expected() {
    let lines = [
        ("./sum SEGV", "'any'\nstdout = ''", "RTE"),
        ("./sum SEGV; exit", "'nonzero'", "RTE"),
        ("./sum SEGV", "139", "AC"),
        ("./sum SEGV; exit", "[139]", "AC"),
        ("./sum 0; exit 255", "'nonzero'", "AC"),
        ("./sum 0; exit 2", "1", "WA"),
        ("./sum 0; exit 2", "0", "RTE"),
        ("./sum 0 | no-such-tool", "0", "JE"),
    ];
    let tests = lines.iter().enumerate().map(|(name, (line, exit, _))| {
        format!("[[test]]\nname = '{name}'\nshell = '{line}'\nexit = {exit}\n")
    });
    let course = Course::with_manifest(&String::from_iter(tests));
    let report = course
        .write("submissions/ada/sum.sh", "#!/bin/sh\nkill -$1 $$\n")
        .run("grade --json")
        .exits(3)
        .json();
    assert_eq!(verdicts(&report, "ada"), lines.map(|(.., verdict)| verdict).join(" "));
    assert_has(message(&report, "ada"), &["needs `no-such-tool`"]);
}

fn with_lines(files: &[(&str, &str)]) -> Course {
    let course = Course::new();
    for (name, content) in files {
        course.write(&format!("problems/sum/tests/{name}"), content);
    }
    course
}

#[test]
fn lines_in_files_are_judged_byte_for_byte() {
    let course = with_lines(&[
        ("pre", "export GREETING=hi\necho made > made-before\nexit 0\n"),
        ("1.run", "./sum tests/1.in tests/1?.in -\r\n"),
        ("1.in", "a\r\n"),
        ("1b.in", "b \n"),
        ("1.out", "a\r\nb \n"),
        ("1.err", ""),
        ("1.rc", "0\r\n"),
        ("2.pre", "echo noise; word=there"),
        ("2.run", "echo $GREETING $word | ./sum - made-before tests/1.out > tests-out/2.other; (exit 3)"),
        ("2.post", "echo end >> tests-out/2.other; exit 0"),
        ("2.other", "hi there\nmade\na\r\nb \nend\n"),
        ("2.desc", "Copies into a file"),
        ("2.out", ""),
        ("2.rc", "3\n"),
    ]);
    course.write("submissions/ada/sum.sh", "#!/bin/sh\ncat \"$@\"\n");
    course.write("submissions/bo/sum.sh", "#!/bin/sh\ncat \"$@\" | tr -d '\\r'\n");
    course.write("submissions/cleo/sum.sh", "#!/bin/sh\ncat \"$@\"; echo >&2\n");
    let report = course.grade("--time-limit 5s --show-tests");
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert_eq!(["ada", "bo", "cleo"].map(|student| verdicts(&report, student)), ["AC AC", "WA WA", "WA AC"]);
    assert_has(
        &course.read("report/feedback/bo.txt"),
        &["Copies into a file", "in tests-out/2.other", "but the spacing is not"],
    );
    course.write("problems/sum/tests/pre", "echo broken >&2; false\n");
    course.run("grade --time-limit 5s").exits(3).says(&["tests/pre failed with exit status 1. broken"]);
}

#[test]
fn lines_lie_in_folders_and_beside_plain_tests() {
    let course = with_lines(&[
        ("sample/2.run", "./sum > tests-out/sample/2.other <<END\nno-such-tool\nEND"),
        ("sample/2.other", "no-such-tool\n"),
        ("sample/2.out", ""),
        ("sample/2.rc", "0"),
        ("sample/2.1.in", "a\n"),
        ("sample/2.1.ans", "a\n"),
        ("in/3.txt", "b\n"),
        ("in/3.args", "-n"),
        ("out/3.txt", "     1\tb\n"),
    ]);
    course.write(
        "submissions/ada/sum.sh",
        "#!/bin/sh\ncat \"$@\"; echo 'bash: no-such-tool: command not found' >&2\n",
    );
    assert_eq!(verdicts(&course.grade("--time-limit 5s"), "ada"), "AC AC AC");
    course.write("problems/sum/tests/sample/2.pre", "[ -f x ] || exit 0");
    course.run("grade --time-limit 5s").exits(2).says(&["2.pre: `exit` would end the shell"]);
}

#[test]
fn a_program_sees_no_answer_and_no_other_tests_input_that_its_line_does_not_name() {
    let course = with_lines(&[
        ("1.run", "# not tests/2.in\n./sum tests/3.out tests tests/; : tests/1*"),
        ("1.in", "tests/2.err tests/3.in"),
        ("1.out", "tests/1.in\ntests/3.in\ntests/3.out\ntests/shared/words\n"),
        ("1.err", ""),
        ("1.rc", "0"),
        ("2.run", "true"),
        ("2.in", "hidden"),
        ("2.out", ""),
        ("2.err", ""),
        ("2.rc", "0"),
        ("3.run", "true"),
        ("3.in", ""),
        ("3.out", ""),
        ("3.rc", "0"),
        ("shared/words", "for all"),
    ]);
    course.write("submissions/ada/sum.sh", "#!/bin/sh\nfind tests -type f | grep -v '1.run' | sort\n");
    assert_eq!(message(&course.grade("--time-limit 5s"), "ada"), "");
    std::fs::remove_file(course.path("problems/sum/tests/3.out")).unwrap();
    course.run("grade --time-limit 5s").exits(2).says(&["test `3` has no answer", "add 3.out"]);
}

#[test]
fn a_variable_in_a_path_names_files_and_feedback_shows_none_of_a_hidden_test() {
    let course = with_lines(&[
        ("sample/1.run", "for n in 2; do ./sum tests/$n.in; done"),
        ("sample/1.out", "1\n"),
        ("sample/1.rc", "0"),
        ("2.run", "true"),
        ("2.in", "secret\n"),
        ("2.out", ""),
        ("2.rc", "0"),
    ]);
    course
        .write("submissions/ada/sum.sh", "#!/bin/sh\nwc -l < $1\n")
        .write("submissions/bo/sum.sh", "#!/bin/sh\n");
    let report = course.grade("--time-limit 5s");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC AC", "WA AC"]);
    let feedback = course.read("report/feedback/bo.txt");
    assert!(feedback.contains("It has 1 more files") && !feedback.contains("secret"), "{feedback}");
}

#[test]
fn a_line_may_reach_its_files_through_a_variable_or_another_folder() {
    let lines = [
        "T=tests; ./sum $T/1.in",
        "cd tests && ../sum 1.in",
        "T=./tests/; ./sum ${T}1.in; ls $T | grep -c out",
    ];
    let course =
        with_lines(&[("1.run", "./sum tests/1.in"), ("1.in", "hi\n"), ("1.out", "hi\n"), ("1.rc", "0")]);
    for (line, name) in lines.iter().zip(2..) {
        let lists = line.contains("grep");
        course.write(&format!("problems/sum/tests/{name}.run"), line);
        course.write(&format!("problems/sum/tests/{name}.out"), if lists { "hi\n0\n" } else { "hi\n" });
        course.write(&format!("problems/sum/tests/{name}.rc"), if lists { "1" } else { "0" });
    }
    let report = course.write("submissions/ada/sum.sh", "#!/bin/sh\ncat $1\n").grade("--time-limit 5s");
    assert_eq!(verdicts(&report, "ada"), "AC AC AC AC");
}
