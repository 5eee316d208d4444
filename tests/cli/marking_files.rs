//! The marks that follow from a rubric and the markers' files. The lines here are of a stored format.

use std::fs;

use serde_json::{Value, json};

use crate::current_marks::{self, HEADER, totals};
use crate::support::{ADDS, Course, SUBTRACTS, assert_has};

/// Markers' files hold the digests of programs, so these two must never change.
const CODE_OF_ADA: &str = "a79c9018d37fbe5a77410aa2797f86df";
const CODE_OF_BO: &str = "5a50447a364db2466028d6295b90d41b";

const RUBRIC: &str = r#"
item = [
    { id = "names", part = "style", text = "Poor names", points = -4 },
    { id = "mess", part = "style", text = "Unreadable", points = -9 },
    { id = "sign", part = "sum", text = "Only the sign is wrong", points = 70 },
    { id = "eval", part = "sum", text = "Uses eval", points = -10 },
]
"#;

fn course() -> Course {
    let course = current_marks::course("manual = { style = 10 }\nmarks = 'marks.csv'");
    course.write("marking/hw/rubric.toml", RUBRIC).grade("-a hw");
    course
}

/// Adds a line to the marker's file. `act` has its other keys.
fn act(course: &Course, by: &str, id: &str, student: &str, part: &str, mut act: Value) {
    let code = if student == "ada" { CODE_OF_ADA } else { CODE_OF_BO };
    let common = json!({"at": "2026-10-07T19:02:11Z", "by": by, "student": student, "part": part, "id": id, "code": {"sum": code}, "format": 1});
    act.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    let file = format!("marking/hw/{by}.jsonl");
    course.write(&file, format!("{}{act}\n", fs::read_to_string(course.path(&file)).unwrap_or_default()));
}

fn item(id: &str, given: bool, replaces: &[&str]) -> Value {
    json!({"kind": "item", "item": id, "given": given, "replaces": replaces})
}

/// Ada has 6 for style and Bo 10, and Bo has 10 taken off his program.
fn marked_course() -> Course {
    let course = course();
    act(&course, "ann", "1", "ada", "style", item("names", true, &[]));
    act(&course, "ann", "2", "ada", "style", json!({"kind": "done", "done": true}));
    act(&course, "bob", "3", "bo", "style", json!({"kind": "done", "done": true}));
    act(&course, "bob", "4", "bo", "sum", item("eval", true, &[]));
    assert_eq!(totals(&course), "ada=106 bo=33.33");
    course
}

#[test]
fn a_manual_part_is_its_start_and_its_items_once_the_student_is_done() {
    let course = course();
    act(&course, "ann", "1", "ada", "style", item("names", true, &[]));
    act(&course, "bob", "2", "ada", "style", item("names", true, &[]));
    assert_eq!(totals(&course), "ada= bo=");
    course.run("status").exits(1).says(&["Next: grader mark -a hw"]);
    act(&course, "ann", "3", "ada", "style", json!({"kind": "done", "done": true}));
    assert_eq!(totals(&course), "ada=106 bo=");
    act(&course, "ann", "4", "ada", "style", item("mess", true, &[]));
    assert_eq!(totals(&course), "ada=100 bo=");
    let lines = [
        "Start: 10 of 10",
        "Rubric: -4 (Poor names)",
        "Rubric: -9",
        "A mark stops at 0: +3",
        "Mark: 0 of 10",
    ];
    assert_has(&course.read("report/hw/feedback/ada.txt"), &lines);

    let from_zero = RUBRIC.replace("-9", "7.5") + "part.style.start = 'zero'";
    assert_eq!(totals(course.write("marking/hw/rubric.toml", from_zero)), "ada=103.5 bo=");
    course
        .write("marks.csv", format!("{HEADER}ada,style,9,,\n"))
        .run("gradebook")
        .exits(0)
        .says(&["wins over what was marked"]);
    assert_eq!(totals(&course), "ada=109 bo=");
}

#[test]
fn items_on_a_problem_never_lift_it_above_its_maximum() {
    let course = marked_course();
    act(&course, "bob", "5", "bo", "sum", item("sign", true, &[]));
    assert_eq!(totals(&course), "ada=106 bo=103.33");
    act(&course, "bob", "6", "bo", "sum", item("eval", false, &["4"]));
    assert_eq!(totals(&course), "ada=106 bo=110");
    assert_has(&course.read("report/hw/feedback/bo.txt"), &["Rubric: +70", "A mark stops at 100: -3.33"]);
}

#[test]
fn a_conflict_leaves_the_mark_unknown_until_an_action_in_sight_of_both() {
    let course = marked_course();
    act(&course, "ann", "5", "bo", "sum", item("eval", false, &[]));
    course
        .run("export csv -a hw")
        .exits(0)
        .says(&["two markers disagree", "ann and bob on the item \"Uses eval\""]);
    assert_eq!(totals(&course), "ada=106 bo=");
    assert!(!course.read("report/hw/feedback/bo.txt").contains("bob"));
    act(&course, "ann", "6", "bo", "sum", item("eval", false, &["5"]));
    assert_eq!(totals(&course), "ada=106 bo=");
    act(&course, "cy", "7", "bo", "sum", item("eval", false, &["4", "6"]));
    assert_eq!(totals(&course), "ada=106 bo=43.33");
}

#[test]
fn after_a_resubmission_the_marks_wait_and_a_comment_follows_its_line() {
    let course = marked_course();
    let lines = json!([{"problem": "sum", "file": "sum", "first": 2, "last": 2}]);
    act(
        &course,
        "bob",
        "5",
        "bo",
        "sum",
        json!({"kind": "comment", "comment": "c", "text": "Look here", "lines": lines}),
    );
    course.write(&format!("marking/hw/code/{CODE_OF_BO}.json"), json!({"sum": SUBTRACTS}).to_string());
    course.write("submissions/bo/sum", SUBTRACTS.replacen('\n', "\n# One.\n# Two.\n", 1));
    assert_eq!(totals(&course), "ada=106 bo=");
    course.grade("-a hw");
    assert_eq!(course.table("report/hw/grades.csv")[2], "bo|bo|||||0");
    course.grade("-a hw --confirm-marks --student bo");
    assert_eq!(totals(&course), "ada=106 bo=33.33");
    assert_has(&course.read("report/hw/feedback/bo.txt"), &["Comment: Look here [sum:4]"]);

    // The confirmation is among the markers' files, and is for that code alone.
    fs::remove_dir_all(course.path("report")).unwrap();
    course.grade("-a hw");
    assert_eq!(totals(&course), "ada=106 bo=33.33");
    course.write("submissions/bo/sum", ADDS).grade("-a hw");
    assert_eq!(totals(&course), "ada=106 bo=");
}

#[test]
fn damage_is_named_and_costs_no_other_action() {
    let course = marked_course();
    let whole = course.read("marking/hw/ann.jsonl");
    course
        .write("marking/hw/ann.jsonl", format!("{whole}{{\"at\":\"2026"))
        .run("status")
        .exits(0)
        .says(&["ann.jsonl is half written"]);
    assert_eq!(totals(&course), "ada=106 bo=33.33");
    course
        .write("marking/hw/ann.jsonl", format!("<<<<<<< HEAD\n{whole}"))
        .run("status")
        .exits(2)
        .says(&["ann.jsonl, line 1"]);
    course
        .write("marking/hw/ann.jsonl", whole.replace("\"format\":1", "\"format\":2"))
        .run("status")
        .exits(2)
        .says(&["has format 2"]);
    fs::remove_file(course.path("marking/hw/ann.jsonl")).unwrap();
    course.run("export csv -a hw").exits(2).says(&["ann.jsonl is missing"]);

    course
        .write("marking/hw/ann.jsonl", whole)
        .write("marking/hw/rubric.toml", RUBRIC.replace("\"names\"", "\"naming\""));
    course.run("export csv -a hw").exits(0).says(&["no longer has the item `names`", "1 student: ada"]);
    assert_eq!(totals(&course), "ada=110 bo=33.33");
    course
        .write("marking/hw/rubric.toml", RUBRIC.replace("\"style\"", "\"stile\""))
        .run("status")
        .exits(2)
        .says(&["names `stile`"]);
    fs::remove_file(course.path("marking/hw/rubric.toml")).unwrap();
    course.run("status").exits(2).says(&["rubric.toml is missing"]);
}

#[test]
fn what_is_marked_follows_a_new_id_and_a_renamed_problem_and_outlasts_the_course() {
    let course = marked_course();
    fs::rename(course.path("problems/sum"), course.path("problems/add")).unwrap();
    course.write("marking/hw/rubric.toml", RUBRIC.replace("\"sum\"", "\"add\""));
    course.write("class.csv", "id,name\n1,ada\n2,bo\n").write("marks.csv", HEADER).grade("-a hw");
    assert_eq!(totals(&course), "1=106 2=33.33");
    for gone in ["problems", "submissions", "marking"] {
        fs::remove_dir_all(course.path(gone)).unwrap();
    }
    assert_eq!(totals(&course), "1=106 2=33.33");
    course.run("show -a hw 2").exits(0).says(&["Rubric: -10 (Uses eval)"]);
}

#[test]
fn what_is_marked_follows_its_student_by_name_and_code_without_a_report() {
    let course = course();
    let named = |name: &str, mut act: Value| {
        act["name"] = name.into();
        act
    };
    act(&course, "ann", "1", "ada", "style", named("Ada Quill", json!({"kind": "done", "done": true})));
    act(&course, "ann", "2", "bo", "style", named("Bo Tinker", json!({"kind": "done", "done": true})));
    act(&course, "ann", "3", "bo", "sum", named("Bo Tinker", item("eval", true, &[])));
    // The two had each other's ids.
    course.write("submissions/ada/sum", SUBTRACTS).write("submissions/bo/sum", ADDS);
    course.write("class.csv", "id,name\nada,Bo Tinker\nbo,Ada Quill\n").write("marks.csv", HEADER);
    fs::remove_dir_all(course.path("report")).unwrap();
    course.grade("-a hw");
    assert_eq!(totals(&course), "ada=33.33 bo=110");
}

#[test]
fn no_renaming_and_no_copy_of_the_rubric_drops_a_mark() {
    let course = marked_course();
    course
        .write("marking/hw/rubric (conflicted copy).toml", RUBRIC)
        .run("status")
        .exits(2)
        .says(&["a second rubric"]);
    fs::remove_file(course.path("marking/hw/rubric (conflicted copy).toml")).unwrap();

    course
        .write("grader.toml", course.read("grader.toml").replace("style", "form"))
        .write("marks.csv", HEADER);
    let rubric = RUBRIC.replace("style", "form");
    course.write("marking/hw/rubric.toml", &rubric).run("status").exits(1).says(&["was = [\"style\"]"]);
    course.write("marking/hw/rubric.toml", rubric + "part.form.was = ['style']");
    assert_eq!(totals(&course), "ada=106 bo=33.33");

    fs::rename(course.path("marking/hw"), course.path("marking/homework")).unwrap();
    fs::remove_dir_all(course.path("report")).unwrap();
    course.run("grade -a hw").exits(2).says(&["marking/homework has marks on this work"]);
}
