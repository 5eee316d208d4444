//! Items and comments reach their student, in every form of feedback, and reach nobody else.

use serde_json::{Value, json};

use crate::support::{Course, SUBTRACTS, assert_has};

const WORKSHEET: &str = "Identifier,Full name,Group,Grade,Maximum Grade,Feedback comments
Participant 11,Ada Able,Owls,,110.00,\nParticipant 12,Bo Baker,Owls,,110.00,\n";
const RUBRIC: &str = "item = [{ id = 'names', part = 'style', text = 'Poor <names>', points = -4 }]";
/// The digest of `SUBTRACTS`, as markers' files hold it.
const CODE: &str = "5a50447a364db2466028d6295b90d41b";
const QUOTE: &str = "2 | read a b; echo $((a - b))";

/// Ada and Bo handed in one program together. Only Ada has an item and a comment.
fn marked_group() -> Course {
    let course = Course::with_sum();
    course.write("grader.toml", "roster = 'worksheet.csv'\n[assignment.hw]\nmanual = { style = 10 }");
    course
        .write("worksheet.csv", WORKSHEET)
        .write("submissions/Owls_77_assignsubmission_file/sum", SUBTRACTS);
    course.grade("-a hw");
    let lines = json!([{"problem": "sum", "file": "sum", "first": 2, "last": 2}]);
    let actions = [
        json!({"student": "11", "part": "style", "kind": "item", "item": "names", "given": true, "lines": lines}),
        json!({"student": "11", "part": "sum", "kind": "comment", "comment": "c", "text": "Mind the sign", "lines": lines}),
        json!({"student": "11", "part": "style", "kind": "done", "done": true}),
        json!({"student": "12", "part": "style", "kind": "done", "done": true}),
    ];
    let mut file = String::new();
    for (id, mut action) in actions.into_iter().enumerate() {
        let common = json!({"format": 1, "id": id.to_string(), "by": "mossop", "at": "2026-10-07T19:02:11Z", "code": {"sum": CODE}});
        action.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        file += &format!("{action}\n");
    }
    course.write("marking/hw/rubric.toml", RUBRIC).write("marking/hw/mossop.jsonl", file);
    course
}

fn assert_unmarked(text: &str) {
    assert!(["Poor", "Mind the sign", "Ada", "mossop"].iter().all(|word| !text.contains(word)), "{text}");
}

#[test]
fn each_student_gets_their_own_remarks_without_a_new_grading() {
    let course = marked_group();
    course.run("export feedback-html -a hw").exits(0);
    let page = course.read("report/hw/export/feedback/11.html");
    assert_has(
        &page,
        &["Total: 39.33 of 110", "Poor &#60;names&#62;", "style, line 2", "sum, line 2", "read a b"],
    );
    assert!(!page.contains("mossop") && !page.contains("<script"), "{page}");
    assert_has(&page, &["default-src 'none'"]);
    assert_unmarked(&course.read("report/hw/export/feedback/12.html"));

    course.run("export feedback -a hw").exits(0);
    let text = course.read("report/hw/export/feedback/11.txt");
    assert_has(
        &text,
        &[
            &format!("  Poor <names>\n    sum:2\n    {QUOTE}\n"),
            &format!("  Mind the sign\n    sum:2\n    {QUOTE}\n"),
        ],
    );
    assert_unmarked(&course.read("report/hw/export/feedback/12.txt"));
    assert!(course.path("report/hw/export/feedback/11.html").exists());
}

#[test]
fn the_uploads_carry_a_students_remarks_but_a_groups_file_has_none() {
    let course = marked_group();
    course.run("export gradescope -a hw --student 11").exits(0);
    let results: Value = serde_json::from_str(&course.read("report/hw/export/results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert_has(tests[0]["output"].as_str().unwrap(), &["Mind the sign", QUOTE]);
    assert_has(tests.last().unwrap()["output"].as_str().unwrap(), &["-4 (Poor <names>)", QUOTE]);

    course.run("export moodle -a hw --sheet worksheet.csv").exits(0);
    let rows = course.table("report/hw/export/moodle.csv");
    assert_has(&rows[1], &["-4 (Poor &lt;names&gt;) [sum:2]", "Mind the sign [sum:2]"]);
    assert_unmarked(&rows[2]);

    course.run("export moodle-feedback -a hw").exits(0);
    let [(_, text)] = &course.unzip("report/hw/export/moodle-feedback.zip")[..] else {
        panic!("not one file")
    };
    assert_has(text, &["Feedback for Owls", "33.33 of 100"]);
    assert_unmarked(text);

    course.write("bare.csv", WORKSHEET.replace(",Feedback comments", "").replace(",\n", "\n"));
    course.run("export moodle -a hw --sheet bare.csv").exits(0).says(&["no column for comments"]);
}
