//! Hand-ins that hold several programs.

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, needs, row};

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const WRONG: &str = "a, b = map(int, input().split())\nprint(a - b)\n";

#[test]
fn the_best_program_counts_and_the_row_says_so() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let notebook = serde_json::json!({"cells": [{"cell_type": "code", "source": RIGHT}]}).to_string();
    for (path, text) in [
        ("folder/sum.py", WRONG),
        ("folder/src/sum.py", RIGHT),
        ("named/test_sum.py", RIGHT),
        ("named/utils.py", "print('helpers')"),
        ("notebook/sum.py", "pass"),
        ("notebook/sum.ipynb", &notebook),
        ("version/sum.py", WRONG),
        ("version/sum_old.py", RIGHT),
        ("worse/sum.py", WRONG),
        ("worse/plot.py", "print('x')"),
    ] {
        course.write(&format!("submissions/{path}"), text);
    }
    let report = course.grade("");
    let expected = [
        "folder/sum=AC:100",
        "named/sum=AC:100",
        "notebook/sum=AC:100",
        "version/sum=WA:33.33",
        "worse/sum=WA:33.33",
    ];
    assert_eq!(marks(&report), expected);
    let notes = |student| row(&report, student, "sum")["notes"].to_string();
    assert_has(&notes("folder"), &["`src/sum.py` counts", "Also tried: `sum.py`"]);
    assert_has(&notes("notebook"), &["`sum.ipynb` counts"]);
    assert_has(&notes("worse"), &["without earning more: `plot.py`"]);
    assert_eq!(items(row(&report, "folder", "sum"), "files").len(), 1);
    assert_eq!(course.run("show folder sum sample/1 --part output").exits(0).stdout, "3\n");

    for shard in ["1/2 --out one", "2/2 --out two"] {
        course.run(&format!("grade --shard {shard}")).exits(0);
    }
    assert_eq!(marks(&course.run("merge one two --out merged --json").exits(0).json()), expected);
}

#[test]
fn a_rival_that_cannot_be_graded_leaves_every_mark_but_the_full_one_unknown() {
    let course = Course::with_sum();
    course.write("grader.toml", "[language.go]\ntool = 'no-such-go'\n[language.shell]\nextensions = ['sh']\nrun = 'sh {program}/{main}'");
    for (student, script) in [("ada", ADDS), ("bo", SUBTRACTS)] {
        course.write(&format!("submissions/{student}/sum.sh"), script);
        course.write(&format!("submissions/{student}/main.go"), "package main\nfunc main() {}\n");
    }
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=JE:null"]);
    assert_has(&row(&report, "bo", "sum")["notes"].to_string(), &["`main.go` could earn more than `sum.sh`"]);
}

#[test]
fn similar_finds_a_copy_in_a_rival() {
    let course = Course::with_sum();
    let program = crate::support::made_up_program;
    for (seed, student) in (1..).zip(["ada", "bo", "cy", "di"]) {
        course.write(&format!("submissions/{student}/sum.c"), program(seed, 40));
    }
    let survey = course
        .write("submissions/bo/work/sum.c", program(1, 40))
        .run("similar submissions --problems problems --json");
    assert_has(&survey.exits(0).json()["pairs"][0].to_string(), &["\"ada\"", "\"bo\"", "\"share_of_a\":1.0"]);
}

#[test]
fn debug_says_what_became_of_each_file_and_only_work_without_an_owner_is_listed() {
    needs(&["python3"]);
    let course = Course::with_sum();
    for (path, text) in [
        ("ada/sum.py", "import work\nwork.go()"),
        ("ada/work.py", "def go(): pass"),
        ("ada/sum_old.py", WRONG),
        ("ada/gradlew", "#!/bin/sh"),
        ("ada/.git/HEAD", ""),
        ("bo/sum.py", RIGHT),
        ("scores.csv", "username,score"),
        ("cy.lua", "print(3)"),
    ] {
        course.write(&format!("submissions/{path}"), text);
    }
    let ran = course.run("grade --json --debug --student ada").exits(0).says(&[
        "ada/sum.py: taken: it starts the program for sum",
        "ada/work.py: taken: it is imported or used by `sum.py`",
        "ada/sum_old.py: passed over: it is another version",
        "ada/.git: passed over: it is hidden",
        "scores.csv: passed over",
    ]);
    assert!(!ran.stderr.contains("bo/sum.py"), "{}", ran.stderr);
    let report = ran.json();
    assert_eq!(Vec::from_iter(items(&report, "unmatched").iter().map(|file| &file["path"])), ["cy.lua"]);
}

#[test]
fn a_mistake_in_a_problem_that_is_not_chosen_stops_nothing() {
    let course = Course::with_sum();
    course
        .write("problems/later/problem.toml", "aliases = ['next']\n")
        .add_test("later", "1", "1 1\n", "0\n");
    course.write("problems/broken/problem.toml", "not TOML");
    course
        .write("submissions/ada/sum", ADDS)
        .write("submissions/bo/next", ADDS)
        .write("submissions/cy/broken", ADDS);
    course.write("marks.csv", "student,problem,score\nada,later,5\n");
    let expected = ["ada/sum=AC:100", "bo/sum=MISSING:0", "cy/sum=MISSING:0"];
    assert_eq!(marks(&course.grade("--problem sum --overrides marks.csv")), expected);
    course.run("verify --problem sum --out checked").exits(0);
    course.run("grade --problem next").exits(2).says(&["there is no time limit"]);
    course.run("grade").exits(2);
}
