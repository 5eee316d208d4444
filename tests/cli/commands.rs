//! Tests with arguments, files, standard error and exit statuses.

use crate::support::{ADDS, Course, assert_has, items, marks, message, needs, row, verdicts};

const MANIFEST: &str = r#"
[[test]]
name = "sample/copy"
args = ["it's here", "data/in.txt"]
files = ["data/in.txt"]
stdin = "100%\n"
stdout = "it's here 100%\n"
expect_files = { "out.txt" = "expected/out.txt" }

[[test]]
name = "sample/usage"
stderr = "usage: sum FILE\n"
exit = [1, 2]

[[test]]
name = "secret/copy"
args = "'hush hush' data/private.txt"
files = "data/private.txt"
stdin = "whisper\n"
expect_files = { "out.txt" = "expected/private.txt" }
"#;

/// The line that writes the file, and the status after the usage message, are each student's own.
fn script(writes: &str, status: &str) -> String {
    format!(
        "#!/bin/sh\n[ $# = 2 ] || {{ echo 'usage: sum FILE' >&2; {status}; }}\nread line; echo \"$1 $line\"\n{writes}\n"
    )
}

fn course() -> Course {
    let course = Course::with_manifest(MANIFEST);
    course
        .write("problems/sum/data/in.txt", "-a\\b\n\tc\n")
        .write("problems/sum/expected/out.txt", "-A\\B\n\tC\n");
    course
        .write("problems/sum/data/private.txt", "quiet\n")
        .write("problems/sum/expected/private.txt", "QUIET\n");
    course.write("submissions/ada/sum.sh", script("tr a-z A-Z < $2 > out.txt", "exit 2"));
    course.write("submissions/bo/sum.sh", script("cp $2 out.txt", "exit 0"));
    course
}

#[test]
fn each_part_is_judged_and_named() {
    let course = course();
    course
        .write("submissions/link/sum.sh", script("tr a-z A-Z < $2 > real; ln -s real out.txt", "kill -9 $$"));
    course.write("submissions/pipe/sum.sh", script("mkfifo out.txt; echo astray", "echo more >&2; exit 1"));
    course.write(
        "submissions/thief/sum.sh",
        script("cat expected/* ../*/expected/* > out.txt; exit 0", "exit 3"),
    );
    course.write("submissions/zed/sum.sh", script("tr a-z A-Z < $2 > out.txt; exit 1", "exit 1"));
    let report = course.grade("");
    assert_eq!(report["warnings"], serde_json::json!([]));
    let expected = [
        ("ada", "AC AC AC"),
        ("bo", "WA WA WA"),
        ("link", "WA RTE WA"),
        ("pipe", "WA WA WA"),
        ("thief", "WA WA WA"),
        ("zed", "RTE AC RTE"),
    ];
    for (student, expected) in expected {
        assert_eq!(verdicts(&report, student), expected, "{student}");
    }
    assert_has(message(&report, "bo"), &["sample/copy, out.txt, line 1: expected -A\\B"]);
    assert_has(message(&report, "link"), &["`out.txt` was not written"]);
    let printed = |student| row(&report, student, "sum")["tests"][0]["detail"]["printed"]["text"].to_string();
    assert_has(&printed("pipe"), &["astray"]);
    assert_eq!(printed("bo"), "null");
    let usage = |student| row(&report, student, "sum")["tests"][1]["message"].to_string();
    assert_has(&usage("bo"), &["expected exit status 1 or 2, got exit status 0"]);
    assert_has(&usage("pipe"), &["standard error, line 2"]);
}

#[test]
fn feedback_has_a_command_that_can_be_pasted_and_nothing_of_a_hidden_test() {
    let course = course();
    course.grade("");
    let feedback = course.read("report/feedback/bo.txt");
    assert_has(&feedback, &["File data/in.txt", "output (+) in out.txt"]);
    for secret in ["hush", "private", "whisper", "quiet", "QUIET"] {
        assert!(!feedback.contains(secret), "{secret} in {feedback}");
    }
    let pasted = feedback.split_once("Command\n").unwrap().1.split_once("\n\n").unwrap().0;
    course.write("home/pasted", pasted).write("home/sum", course.read("submissions/ada/sum.sh"));
    let printed = course.program("bash").args(["-ec", "cd home; chmod +x sum; . ./pasted"]).output().unwrap();
    assert_eq!(printed.stdout, b"it's here 100%\n");
    assert_eq!(course.read("home/out.txt"), course.read("problems/sum/expected/out.txt"));
    course.run("show bo sum secret/copy").exits(0).says(&["./sum 'hush hush' data/private.txt", "QUIET"]);
    course.run("show bo sum sample/copy --part output").exits(0).says(&["it's here 100%"]);
    assert_has(&course.read("report/report.html"), &["hush hush"]);
}

#[test]
fn every_part_of_a_test_is_in_the_cache_key_and_the_fingerprint() {
    let course = course();
    let fingerprint = |report: &serde_json::Value| report["problems"][0]["fingerprint"].clone();
    let first = course.grade("");
    for (old, new, expected) in [
        ("[1, 2]", "1", "AC WA AC"),
        ("FILE\\n", "NAME\\n", "AC WA AC"),
        ("[\"it's here\"", "[\"x\"", "WA AC AC"),
        ("\"out.txt\" = \"expected/private", "\"other\" = \"expected/private", "AC AC WA"),
    ] {
        course.write("problems/sum/problem.toml", format!("time_limit = 5\n{}", MANIFEST.replace(old, new)));
        let report = course.grade("--student ada");
        assert_eq!(verdicts(&report, "ada"), expected, "{new}");
        assert_ne!(fingerprint(&report), fingerprint(&first));
    }
    course.write("problems/sum/problem.toml", format!("time_limit = 5\n{MANIFEST}"));
    course.write("problems/sum/data/private.txt", "loud\n");
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC AC WA");
}

#[test]
fn the_reference_supplies_what_is_left_out_and_the_setters_commands_work() {
    let course = course();
    let manifest = MANIFEST
        .replace("stdout = \"it's here 100%\\n\"", "")
        .replace("{ \"out.txt\" = \"expected/private.txt\" }", "[\"out.txt\"]");
    course.write(
        "problems/sum/problem.toml",
        format!("time_limit = 5\nreference = 'solutions/accepted/a.sh'\n{manifest}"),
    );
    course.write("problems/sum/solutions/accepted/a.sh", course.read("submissions/ada/sum.sh"));
    course.write("problems/sum/solutions/wrong_answer/b.sh", course.read("submissions/bo/sum.sh"));
    course.write("submissions/cleo/sum.sh", script("tr a-z A-Z < $2 > out.txt; echo done", "exit 1"));
    for part in 1..=2 {
        course.run(&format!("grade --shard {part}/2 --out shards/{part}")).exits(0);
    }
    course.run("merge shards/1 shards/2 --out report").exits(0);
    assert_eq!(marks(&course.report("report")), ["ada/sum=AC:100", "bo/sum=WA:0", "cleo/sum=WA:33.33"]);
    course.run("verify").exits(0);
    course.run("limits problems/sum --runs 1").says(&["a.sh"]);
}

#[test]
fn arguments_in_files_and_points_of_single_tests() {
    let course = Course::with_manifest(
        "exit = 'any'\n[[test]]\nname = 'b'\npoints = 70\nvisible = true\n[[test]]\nname = 'c'\nstdin = '1 1'\nstdout = '2'",
    );
    course.write("problems/sum/tests/a.args", "\u{FEFF}3 \"4\"\r\n").write("problems/sum/tests/a.ans", "7\n");
    course.add_test("sum", "b", "1 2\n", "3\n");
    course.write("submissions/ada/sum.sh", format!("{ADDS}exit 7\n"));
    course.write("submissions/bo/sum.sh", "#!/bin/sh\necho $(($1 + $2))\n");
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=WA:85", "bo/sum=WA:15"]);
    assert_eq!(
        Vec::from_iter(items(&report["problems"][0], "tests").iter().map(|test| &test["visible"])),
        [false, true, false]
    );
    let grouped = "time_limit = 5\nexit = 'nonzero'\n[[group]]\nname = 'g'\ntests = 'a'\n[[test]]\nname = 'b'\npoints = 70\n";
    course.write("problems/sum/problem.toml", grouped);
    assert_eq!(marks(&course.grade("")), ["ada/sum=WA:70", "bo/sum=WA:0"]);
}

#[test]
fn students_word_their_own_prompts() {
    let own = "[[test]]\nname = 'b'\nchecker = { kind = 'contains' }\n[[test]]\nname = 'c'\nstdin = '2 2'\nstdout = '^total +4$'\nchecker = { kind = 'regex', ignore_case = true }";
    let course = Course::with_manifest(&format!(
        "[checker]\nkind = 'tokens'\nextract = '(?i)total\\s+(-?\\d+)'\n{own}"
    ));
    course.add_test("sum", "a", "1 2\n", "Two numbers: total 3\n").add_test("sum", "b", "3 3\n", "Total 6\n");
    course.write(
        "submissions/ada/sum.sh",
        "#!/bin/sh\necho 'Give me 2!'; read a b; echo \"Total  $((a + b))\"\n",
    );
    course.write("submissions/bo/sum.sh", "#!/bin/sh\nread a b; echo \"Total $((a + b))1\"\n");
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC AC AC", "WA WA WA"]);
    assert_has(message(&report, "bo"), &["expected 3, got 31"]);
    course
        .add_test("sum", "a", "1 2\n", "3\n")
        .run("grade")
        .exits(3)
        .says(&["the answer of a has no match of `extract`"]);
}

#[test]
fn a_program_is_called_by_the_problems_id_and_a_handed_in_file_is_no_output() {
    needs(&["gcc"]);
    let tests = "[[test]]\nname = 'a'\nargs = 'x'\nstdout = './sum'\n[[test]]\nname = 'b'\nexpect_files = { 'out.txt' = 'right' }";
    let course = Course::with_manifest(tests);
    let source = "#include <stdio.h>\nint main(int n, char **w) { puts(n > 2 ? \"out.txt\" : w[0]); }";
    course
        .write("problems/sum/right", "7\n")
        .write("submissions/ada/out.txt", "7\n")
        .write("submissions/ada/sum.c", source);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
}

#[test]
fn a_checker_program_judges_the_output_and_the_rest_is_still_compared() {
    let tests = "[[test]]\nname = 'a'\nargs = '1'\n[[test]]\nname = 'b'\nstderr = 'none'\n[[test]]\nname = 'c'\nargs = '2'\nstdout = 'no'\nchecker = {}";
    let course = Course::with_manifest(&format!("[checker]\nprogram = 'check.sh'\n{tests}"));
    course.write("problems/sum/check.sh", "#!/bin/sh\ngrep -q yes \"$2\"\n");
    course.write(
        "submissions/ada/sum.sh",
        "#!/bin/sh\ncase $1 in 1) echo yes;; 2) echo no;; *) echo none >&2;; esac\n",
    );
    course.write("submissions/bo/sum.sh", "#!/bin/sh\necho yes\n");
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC AC AC", "AC WA WA"]);
}
