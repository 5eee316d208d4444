//! `grader audit`. The tests' ranges are small, so that a search ends when it has tried everything, and not by the clock.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Course, assert_has, items, marks};

const RIGHT: &str = "m=$a; [ $b -gt $m ] && m=$b; [ $c -gt $m ] && m=$c; echo $m";
/// It prints the last number where the first two are equal and the largest.
const MISSES_TIES: &str =
    "m=$c; [ $a -gt $b -a $a -gt $c ] && m=$a; [ $b -gt $a -a $b -gt $c ] && m=$b; echo $m";
const REFERENCE: &str = "reference = 'largest.py'\n";

fn hand_in(course: &Course, student: &str, line: &str) {
    course.write(
        &format!("submissions/{student}/largest"),
        format!("#!/bin/sh\nread a b c\n{line}\n# {student}\n"),
    );
}

/// The problem "print the largest", with so many right programs and these others.
fn course(manifest: &str, right: usize, others: &[(&str, &str)]) -> Course {
    let course = Course::new();
    course.write("problems/largest/problem.toml", format!("time_limit = '300ms' # Ample.\n{manifest}"));
    course.write("problems/largest/largest.py", "print(max(map(int, input().split())))\n");
    for (name, input) in [("sample/1", "1 2 3\n"), ("secret/1", "3 2 1\n"), ("secret/2", "1 3 2\n")] {
        course.add_test("largest", name, input, "3\n");
    }
    (0..right).for_each(|number| hand_in(&course, &format!("right{number}"), RIGHT));
    others.iter().for_each(|(student, line)| hand_in(&course, student, line));
    course
}

fn audit(course: &Course, flags: &str, status: i32) -> Value {
    course.run(&format!("audit --json --budget 120s {flags}")).exits(status).json()["problems"][0].take()
}

/// Each test's input, answer and failing students.
fn found(audit: &Value, key: &str) -> Value {
    items(audit, key).iter().map(|test| json!([test["input"], test["answer"], test["fails"]])).collect()
}

fn files_of(course: &Course) -> Vec<(String, Vec<u8>)> {
    let all =
        walkdir::WalkDir::new(course.path("problems")).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = all.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().display().to_string(), fs::read(file.path()).unwrap())).collect()
}

#[test]
fn one_smallest_test_exposes_the_wrong_programs_and_changes_their_scores_as_shown() {
    let crashes = format!("[ $a = $b ] && exit 3; {RIGHT}");
    let course = course(REFERENCE, 2, &[("ties", MISSES_TIES), ("crash", &crashes), ("failing", "echo 0")]);
    let before = files_of(&course);
    let shown = audit(&course, "", 1);
    assert_eq!(shown["accepted"], 4);
    assert_eq!(found(&shown, "tests"), json!([["2 2 1\n", "2\n", ["crash", "ties"]]]));
    let printed = course.run("audit --budget 120s").exits(1).stdout;
    let lines = [
        "2 of 4 accepted programs are wrong",
        "Printed by ties",
        "100 → 75 of 100: crash, ties",
        "against the statement",
    ];
    assert_has(&printed, &lines);
    assert_eq!(files_of(&course), before);
    assert!(!course.path("report").exists());

    // It would find nothing in this time.
    course
        .write("problems/largest/tests/audit/1.txt", "Mine.")
        .run("audit --write --budget 1ms --seed 9")
        .exits(1);
    assert_eq!(course.read("problems/largest/tests/audit/1.txt"), "Mine.");
    assert_eq!(course.read("problems/largest/tests/audit/2.in"), "2 2 1\n");
    let marks = marks(&course.grade("")).join("\n");
    assert_has(&marks, &["ties/largest=WA:75", "crash/largest=RTE:75", "right0/largest=AC:100"]);
    assert!(!course.read("report/feedback/ties.txt").contains("2 2 1"));
    assert_eq!(found(&audit(&course, "--write", 0), "tests"), json!([]));
}

#[test]
fn new_tests_count_and_stay_hidden_however_the_points_are_given() {
    let groups = "[[group]]\nname = 'secret' # The rest.\npoints = 60\nscoring = 'each'\n\
                  [[group]]\nname = 'sample'\npoints = 40\n";
    let visible = "group = [{ name = 'all', tests = '**', visible = true }]\n";
    let stated = "points = 9\ntest = [{ name = 'sample/1', points = 2 }, { name = 'secret/1', points = 3 }, { name = 'secret/2', points = 4 }]";
    for (manifest, score, most) in [(groups, 80.0, 100.0), (visible, 0.0, 100.0), (stated, 9.0, 11.0)] {
        let course = course(&format!("{REFERENCE}{manifest}"), 1, &[("ties", MISSES_TIES)]);
        let shown = audit(&course, "--write", 1);
        assert_eq!(
            [&shown["scores"][0]["after"], &shown["scores"][0]["max_score"]],
            [score, most],
            "{manifest}"
        );
        let report = course.grade("");
        assert_has(
            &marks(&report).join("\n"),
            &[&format!("ties/largest=WA:{score}"), &format!("right0/largest=AC:{most}")],
        );
        assert!(!course.read("report/feedback/ties.txt").contains("2 2 1"), "{manifest}");
        let edited = course.read("problems/largest/problem.toml");
        assert!(
            edited.contains("# Ample.") && edited.contains("# The rest.") == (manifest == groups),
            "{edited}"
        );
        fs::remove_dir_all(course.path("problems/largest/tests/audit")).unwrap();
        course.run("grade").exits(if manifest == groups { 0 } else { 2 });
    }
}

#[test]
fn an_input_is_no_evidence_unless_the_validator_the_reference_and_the_class_bear_it_out() {
    let distinct = course(&format!("{REFERENCE}validator = 'valid.py'"), 2, &[("ties", MISSES_TIES)]);
    distinct.write("problems/largest/valid.py", "exit(len(set(input().split())) != 3)\n");
    let shown = audit(&distinct, "", 0);
    assert_eq!((&shown["inputs_tried"], found(&shown, "tests")), (&json!(3), json!([])));

    for on_ties in ["exit(1)", "__import__('os').urandom(8).hex()"] {
        let unsure = course(REFERENCE, 2, &[("ties", MISSES_TIES)]);
        let reference = format!("n = input().split()\nprint(max(n) if len(set(n)) == 3 else {on_ties})\n");
        unsure.write("problems/largest/largest.py", reference);
        assert_eq!(audit(&unsure, "", 0)["inputs_tried"], 3, "{on_ties}");
    }

    let disputed = course("reference = ['largest.py', 'other']\n", 2, &[("ties", MISSES_TIES)]);
    disputed.write("problems/largest/other", disputed.read("submissions/ties/largest"));
    assert_eq!(found(&audit(&disputed, "", 0), "tests"), json!([]));

    let lines = [7, 8, 9].map(|own| format!("[ $a = $b ] && echo {own} && exit; {RIGHT}"));
    let split = audit(&course(REFERENCE, 1, &[("a", &lines[0]), ("b", &lines[1]), ("c", &lines[2])]), "", 0);
    assert_eq!([found(&split, "tests"), found(&split, "doubts")], [json!([]), json!([])]);
}

#[test]
fn a_reference_that_most_programs_contradict_is_doubted_and_accuses_nobody() {
    let course = course(REFERENCE, 3, &[("ties", MISSES_TIES)]);
    course.write(
        "problems/largest/largest.py",
        "a, b, c = input().split()\nprint(c if a == b else max(a, b, c))\n",
    );
    let shown = audit(&course, "--write", 0);
    assert_eq!(found(&shown, "doubts"), json!([["2 2 1\n", "1\n", ["right0", "right1", "right2"]]]));
    assert!(!course.path("problems/largest/tests/audit").exists());
}

#[test]
fn without_a_reference_four_fifths_of_five_programs_give_the_answer() {
    // The wrong program is the first to be asked for an answer.
    let course = course("", 4, &[("a-ties", MISSES_TIES)]);
    assert_eq!(found(&audit(&course, "", 1), "tests"), json!([["2 2 1\n", "2\n", ["a-ties"]]]));
    course.run("audit --write").exits(1).says(&["There is no reference", "four fifths"]);
    fs::remove_dir_all(course.path("problems/largest/tests/audit")).unwrap();
    hand_in(&course, "right3", MISSES_TIES);
    assert_eq!(found(&audit(&course, "", 0), "tests"), json!([]));
    fs::remove_dir_all(course.path("submissions/right3")).unwrap();
    course.run("audit").exits(0).says(&["not audited", "a reference or 5 accepted programs"]);
}

#[test]
fn a_time_out_counts_only_under_the_real_limit() {
    let hangs = format!("[ $a$b$c = 222 ] && ulimit -t 20 && while :; do :; done; {RIGHT}");
    let pauses = format!("[ $a$b$c = 111 ] && sleep 0.6; {RIGHT}");
    let course =
        course(&format!("{REFERENCE}wall_limit = '20s'"), 2, &[("hangs", &hangs), ("pauses", &pauses)]);
    let shown = audit(&course, "", 1);
    assert_eq!(found(&shown, "tests"), json!([["2 2 2\n", "2\n", ["hangs"]]]));
    assert_eq!(shown["tests"][0]["failures"][0]["verdict"], "TLE");

    let unsure = audit(&course, "--time-limit 200s", 0);
    assert_has(&unsure["unconfirmed"].to_string(), &["hangs"]);
}

#[test]
fn the_checker_judges_and_arguments_are_varied() {
    let manifest = "reference = 'half.py'\nchecker = { kind = 'float', tolerance = 0.01 }\n\
                    test = [{ name = 'a', args = '--of 4' }, { name = 'b', args = '--of 8' }]";
    let course = Course::with_manifest(manifest);
    course.write("problems/sum/half.py", "import sys\nprint(int(sys.argv[2]) / 2)\n");
    course.write("submissions/close/sum", "#!/bin/sh\necho $(($2 / 2)).$(($2 % 2 * 5))001\n");
    course.write("submissions/whole/sum", "#!/bin/sh\necho $(($2 / 2))\n");
    let shown = audit(&course, "--write", 1);
    assert_eq!(found(&shown, "tests"), json!([["", "2.5\n", ["whole"]]]));
    assert_eq!(shown["tests"][0]["args"], json!(["--of", "5"]));
    assert_eq!(marks(&course.grade("")), ["close/sum=AC:100", "whole/sum=WA:66.67"]);
}

#[test]
fn a_generator_reaches_what_the_tests_do_not_show() {
    let from_zero = RIGHT.replace("m=$a;", "m=0; [ $a -gt $m ] && m=$a;");
    let course = course(
        &format!("{REFERENCE}generator = 'gen.py'\nstress = '{{size}} {{seed}}'"),
        1,
        &[("zero", &from_zero)],
    );
    course.write("problems/largest/gen.py", "import sys\nprint(-1 - int(sys.argv[2]) % 2, -5, -7)\n");
    assert_eq!(found(&audit(&course, "", 1), "tests"), json!([["-1 -5 -7\n", "-1\n", ["zero"]]]));
}

#[test]
fn what_cannot_be_varied_is_said_and_a_broken_problem_is_a_judge_error() {
    let course =
        course(&format!("{REFERENCE}[[test]]\nname = 'piped'\nshell = 'echo 1 2 3 | ./largest'"), 1, &[]);
    course.run("audit --budget 120s").exits(0).says(&["none of 1 accepted program", "Not audited: piped"]);
    course
        .write("problems/largest/largest.py", "print(0)\n")
        .run("audit")
        .exits(3)
        .says(&["a fault in the problem"]);
}

#[test]
fn grade_mentions_it_where_few_tests_accept_many_programs() {
    assert!(!course("", 9, &[]).run("grade").exits(0).stderr.contains("audit"));
    let course = course("", 10, &[]);
    course.run("grade").exits(0).says(&["`grader audit`"]);
    course.add_test("largest", "audit/1", "2 2 1\n", "2\n");
    assert!(!course.run("grade").exits(0).stderr.contains("audit"));
}

#[test]
#[ignore = "slow, and needs g++"]
fn on_their_samples_alone_the_bundled_problems_accuse_only_wrong_solutions() {
    for problem in ["fire", "knights"] {
        let course = Course::new();
        let folder = format!("problems/{problem}");
        course.copy_in(&folder, &folder);
        fs::remove_dir_all(course.path(format!("{folder}/tests/secret"))).unwrap();
        let manifest = course.read(&format!("{folder}/problem.toml"));
        course.write(&format!("{folder}/problem.toml"), manifest.split("[generate]").next().unwrap());
        for file in walkdir::WalkDir::new(course.path(format!("{folder}/solutions"))).min_depth(2) {
            let path = file.unwrap().into_path();
            let [name, filed] =
                [&path, path.parent().unwrap()].map(|own| own.file_name().unwrap().to_str().unwrap());
            let extension = name.rsplit('.').next().unwrap();
            let student = format!("{filed}-{}", name.replace('.', "-"));
            course.write(&format!("submissions/{student}/{problem}.{extension}"), fs::read(&path).unwrap());
        }
        let shown = course.run("audit --json").exits(1).json();
        let accused = items(&shown["problems"][0], "tests").iter().flat_map(|test| items(test, "fails"));
        let accused = Vec::from_iter(accused.map(|id| id.as_str().unwrap()));
        assert!(accused.iter().all(|id| !id.starts_with("accepted")), "{accused:?}");
        assert!(accused.contains(&"wrong_answer-rows_and_columns_swapped-c"), "{accused:?}");
    }
}
