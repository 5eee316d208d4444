//! The cells of a notebook that are marked by hand, and nbgrader's `submitted` folder.

use serde_json::{Value, json};

use crate::support::{Course, assert_has, course_venv, row};

const RIGHT: &str = "def half(n):\n    return n / 2";
const WRONG: &str = "def half(n):\n    return n";
const ON_TIME: &str = "2026-10-05 12:00:00.123456 UTC";
const HEADER: &str = "student,problem,score\n";

fn cell(kind: &str, id: &str, source: &str, points: Option<u32>, is_solution: bool) -> Value {
    let mut facts = json!({
        "grade_id": id, "grade": points.is_some(), "solution": is_solution, "locked": !is_solution, "schema_version": 3,
    });
    if let Some(points) = points {
        facts["points"] = points.into();
    }
    json!({"cell_type": kind, "source": source, "metadata": {"nbgrader": facts}})
}

fn file_of(cells: Vec<Value>) -> String {
    json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}

/// Its test is worth 3 points.
fn notebook(code: &str, answer: &str, by_hand: &[(&str, u32)]) -> String {
    let mut cells = vec![
        cell("code", "half", code, None, true),
        cell("code", "test", "assert half(8) == 4", Some(3), false),
    ];
    cells.extend(by_hand.iter().map(|&(id, points)| cell("markdown", id, answer, Some(points), true)));
    file_of(cells)
}

fn work(code: &str, answer: &str) -> String {
    notebook(code, answer, &[("why", 2)])
}

fn set(course: &Course, id: &str, by_hand: &[(&str, u32)]) {
    let manifest = format!(
        "time_limit = '5s'\nreference = '{id}.ipynb'\n[[suite]]\nname = 'cells'\nframework = 'nbgrader'\n"
    );
    let solution = "def half(n):\n    ### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION";
    course.write(&format!("problems/{id}/problem.toml"), manifest);
    course.write(&format!("problems/{id}/{id}.ipynb"), notebook(solution, "Because.", by_hand));
}

/// It has the problem `one`, whose cell `why` is worth 40 of 100.
fn course(settings: &str) -> Course {
    let course = Course::new();
    let python = course_venv().join("bin/python");
    course
        .write("grader.toml", format!("timezone = 'UTC'\n[language.python]\ntool = {python:?}\n{settings}"));
    set(&course, "one", &[("why", 2)]);
    course
}

fn assignment(name: &str, problems: &str) -> String {
    format!(
        "[assignment.{name}]\nproblems = ['{problems}']\nsubmissions = 'submitted'\ndue = 2026-10-05T23:59:00\n\
         late = {{ per_day = '10%' }}\nmarks = '{name}.csv'\n"
    )
}

fn submit(course: &Course, folder: &str, problem: &str, notebook: String, time: &str) {
    course.write(&format!("submitted/{folder}/{problem}.ipynb"), notebook);
    course.write(&format!("submitted/{folder}/timestamp.txt"), time);
}

/// Each student's cells in these columns of `grades.csv`.
fn grades(course: &Course, folder: &str, columns: &[&str]) -> Vec<String> {
    let table = course.table(&format!("{folder}/grades.csv"));
    let place = |column: &&str| table[0].split('|').position(|own| own == *column).expect(column);
    let cells = |line: &String| {
        let cells = Vec::from_iter(line.split('|'));
        Vec::from_iter([0].into_iter().chain(columns.iter().map(place)).map(|at| cells[at])).join("|")
    };
    table[1..].iter().map(cells).collect()
}

#[test]
#[ignore = "needs IPython"]
fn without_an_assignment_cells_are_marked_by_overrides_and_follow_the_notebook() {
    let course = course("");
    course
        .write("submissions/ada/one.ipynb", work(RIGHT, "So."))
        .write("submissions/bo/one.ipynb", work(WRONG, "No."));
    let totals = || grades(&course, "report", &["one", "one/why", "total"]);
    course.run("grade").says(&["one/why is not entered yet", "`grader grade --overrides FILE`"]);
    assert_eq!(totals(), ["ada|60||", "bo|0||"]);
    course.write("marks.csv", format!("{HEADER}ada,one/why,41\n"));
    course.run("grade --overrides marks.csv").exits(2).says(&["above its maximum of 40"]);
    course.write("marks.csv", format!("{HEADER}ada,one/why,30\nbo,one/why,5\n"));
    course.grade("--overrides marks.csv");
    assert_eq!(totals(), ["ada|60|30|90", "bo|0|5|5"]);

    course.grade("--shard 1/2 --out a --overrides marks.csv");
    course.grade("--shard 2/2 --out b --overrides marks.csv");
    course.run("merge a b --out whole").exits(0);
    assert_eq!(grades(&course, "whole", &["total"]), ["ada|90", "bo|5"]);

    course.write("submissions/bo/one.ipynb", work(WRONG, "A better answer."));
    course.run("grade --student bo").says(&["given for earlier code"]);
    assert_eq!(totals(), ["ada|60|30|90", "bo|0||"]);

    set(&course, "one", &[("why", 2), ("how", 1)]);
    course.run("show ada").says(&["one/how"]);
    course.run("grade").says(&["one/how is not entered yet"]);
    assert_eq!(grades(&course, "report", &["one/how", "total"]), ["ada||", "bo||"]);

    for folder in ["problems", "submissions"] {
        std::fs::remove_dir_all(course.path(folder)).unwrap();
    }
    course.run("show ada").says(&["stands as it was stored", "one/why", "30 of 33.33"]);
}

#[test]
#[ignore = "needs IPython"]
fn a_cell_takes_the_lateness_and_the_code_of_its_own_problem() {
    let course = course(&assignment("hw", "problems"));
    set(&course, "two", &[("why", 2)]);
    submit(&course, "ada/one", "one", work(RIGHT, "So."), ON_TIME);
    submit(&course, "ada/two", "two", work(RIGHT, "So."), "2026-10-05 20:00:00.5 America/Los_Angeles\n");
    submit(&course, "bo/one", "one", work(RIGHT, "Thus."), ON_TIME);
    course.run("grade -a hw").says(&["grader mark -a hw"]);
    assert_has(&course.read("hw.csv"), &["ada,one/why", "bo,two/why"]);
    course.run("status").exits(1).says(&["one/why"]);

    course.write("hw.csv", format!("{HEADER}ada,one/why,40\nada,two/why,40\nbo,one/why,10\n"));
    course.write("marking/hw/rubric.toml", "[part.'one/why']\nstart = 'zero'\n");
    course.run("gradebook").exits(0);
    let marks = || grades(&course, "report/hw", &["one/why", "two/why", "total"]);
    assert_eq!(marks(), ["ada|40|36|190", "bo|10|0|70"]);
    course.write(
        "canvas.csv",
        "Student,ID,SIS User ID,Section,one (7)\nPoints Possible,,,,100\nAda,1,ada,A,\nBo,2,bo,A,\n",
    );
    course.run("export -a hw canvas --problem one --sheet canvas.csv").exits(0);
    let upload = course.table("report/hw/export/canvas.csv");
    assert!(upload.last().unwrap().ends_with("|70"), "{upload:?}");

    submit(&course, "ada/two", "two", work(RIGHT, "Otherwise."), ON_TIME);
    course.run("grade -a hw --problem two");
    assert_eq!(marks(), ["ada|40||", "bo|10|0|70"]);
}

#[test]
#[ignore = "needs IPython"]
fn a_notebook_may_have_no_test_and_students_own_runs_leave_its_cells_out() {
    let course = course("");
    let essay = |text| file_of(vec![cell("markdown", "why", text, Some(2), true)]);
    set(&course, "essay", &[]);
    course.write("problems/essay/essay.ipynb", essay("Because."));
    course
        .write("submissions/ada/essay.ipynb", essay("I think so."))
        .write("submissions/ada/one.ipynb", work(RIGHT, "So."));
    course.write("marks.csv", format!("{HEADER}ada,essay/why,80\nada,one/why,40\n"));
    course.grade("--overrides marks.csv");
    assert_eq!(grades(&course, "report", &["essay", "essay/why", "total"]), ["ada|0|80|180"]);

    course.write("source/autograder.json", json!({"problems": ["problems"], "languages": []}).to_string());
    std::fs::rename(course.path("problems"), course.path("source/problems")).unwrap();
    let mut autograde = course.command("autograde source submissions/ada results/results.json");
    autograde.env("PATH", crate::support::path_with(&course_venv().join("bin")));
    let ran = autograde.output().unwrap();
    let results = course.read("results/results.json");
    assert!(!results.contains("NOT GRADED") && !results.contains("one/why"), "{results} {ran:?}");
    assert_eq!(serde_json::from_str::<Value>(&results).unwrap()["score"].as_f64(), Some(60.0));
}

#[test]
#[ignore = "needs IPython"]
fn only_the_right_assignment_in_nbgraders_folder_is_graded() {
    let course = course(&(assignment("ps2", "problems") + &assignment("ps3", "problems")));
    submit(&course, "ada/ps1", "one", work(RIGHT, "So."), ON_TIME);
    submit(&course, "bo/ps1", "one", work(RIGHT, "Thus."), ON_TIME);
    assert_eq!(row(&course.grade("problems submitted --out only"), "bo", "one")["score"], 60);
    course.run("grade -a ps2").exits(2).says(&["work for ps1, but nothing for ps2"]);

    submit(&course, "ada/ps2", "one", work(WRONG, "So."), "2026-10-05 12:00:00");
    submit(&course, "cy/ps2", "one", work(RIGHT, "Hence."), "2026-10-05 23:30:00 -0100");
    submit(&course, "di/ps2", "one", work(RIGHT, "Well."), "yesterday");
    course.run("grade problems submitted").exits(2).says(&["ps1", "ps2", "-a NAME"]);

    course.run("grade -a ps2").says(&["di/ps2/timestamp.txt", "does not say when"]);
    assert_eq!(grades(&course, "report/ps2", &["one", "one/why"]), ["ada|0|", "bo|0|0", "cy|54|", "di||"]);
}

#[test]
#[ignore = "needs IPython"]
fn a_problem_of_another_assignment_does_not_claim_a_notebook_in_this_ones_folder() {
    let course = course(&(assignment("ps1", "problems/one") + &assignment("ps2", "problems/two")));
    set(&course, "two", &[("why", 2)]);
    submit(&course, "ada/ps1", "one", work(WRONG, "So."), ON_TIME);
    submit(&course, "ada/ps2", "one", work(RIGHT, "So."), ON_TIME);
    let report = course.grade("-a ps2");
    assert_eq!(row(&report, "ada", "two")["score"], 60);
    assert!(!report["results"].to_string().contains("timestamp.txt"));
}
