//! Notebooks on the pages, in the feedback and in the report, and under `similar` and `mistakes`.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::marking_page_support::{MarkingPage, Served};
use crate::support::{Course, assert_has, items, row};

/// A PNG file of one pixel.
const DOT: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const MARKUP: &str = "<img src=x onerror=document.title=7><script>document.title=7</script>";
const STARTER: &str = "def load(path):\n    with open(path) as handle:\n        rows = [line.split(',') for line in handle]\n    \
                       return sorted(rows, key=lambda row: (row[0], int(row[1]) % 24))";

fn code(text: &str) -> Value {
    json!({"cell_type": "code", "metadata": {}, "source": text})
}

fn prose(text: &str, pictures: &[&str]) -> Value {
    let pasted = pictures.iter().enumerate().map(|(at, data)| (at.to_string(), json!({"image/png": data})));
    json!({"cell_type": "markdown", "metadata": {}, "source": text, "attachments": Value::from_iter(pasted)})
}

fn graded(id: &str, is_test: bool, text: &str) -> Value {
    let labels =
        json!({"grade_id": id, "grade": is_test, "solution": !is_test, "locked": is_test, "points": 1});
    json!({"cell_type": "code", "metadata": {"nbgrader": labels}, "source": text})
}

fn notebook(cells: &[Value]) -> String {
    json!({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).to_string()
}

/// The cells `before`, and then an answer with this body and its test.
fn homework(before: &[Value], body: &str) -> String {
    let answer = graded("half", false, &format!("def half(n):\n    {body}"));
    notebook(&[before, &[answer, graded("check", true, "assert half(4) == 2")]].concat())
}

fn course() -> Course {
    let course = Course::new();
    let solution = "### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION";
    course
        .write("grader.toml", "[assignment.hw]\nproblems = [\"problems/hw\"]\nsubmissions = \"in\"\n")
        .write("problems/hw/hw.ipynb", homework(&[], solution))
        .write(
            "problems/hw/problem.toml",
            "time_limit = \"2s\"\nreference = \"hw.ipynb\"\n[[suite]]\nname = \"hw\"\nframework = \"nbgrader\"\n",
        );
    course
}

#[track_caller]
fn assert_shows_cells(page: &mut Browser) {
    assert_eq!(page.texts(".notebook-cell h4"), ["Cell 1", "Cell 2", "Cell 3", "Cell 4"]);
    assert_has(&page.text(".notebook-cell.prose"), &[MARKUP, "A picture was too large to keep."]);
    assert_eq!(page.texts(".cell-output pre")[0].trim(), MARKUP);
    assert_eq!(page.texts(".notebook-cell .kw")[0], "def");
    let all = page.eval("document.body.innerText").as_str().unwrap().to_owned();
    assert!(all.contains("hw.ipynb") && !all.contains("# %%"), "{all}");
    let widths =
        "[...document.querySelectorAll('.notebook-cell :is(img, script)')].map((own) => own.naturalWidth)";
    crate::support::wait_until("the picture is drawn", || page.eval(widths) == json!([1]));
    assert_ne!(page.eval("document.title"), "7");
}

#[test]
#[ignore = "needs Chromium"]
fn every_page_shows_cells_as_text_and_their_lines_take_comments() {
    let course = course();
    let before = [
        prose(&format!("Notes\n{MARKUP}"), &[DOT, &"A".repeat(500_000)]),
        code(&format!("print('{MARKUP}')")),
    ];
    course.write("in/ada/hw.ipynb", homework(&before, "return m / 2")).grade("-a hw");

    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(Browser::blank(), &served);
    assert_shows_cells(&mut page.browser);
    assert_has(&page.browser.texts(".line.named").concat(), &["return m / 2"]);
    page.browser.click(".notebook-cell .line");
    page.press("j Shift+ArrowDown");
    page.comment("Across two cells");
    assert_eq!(page.browser.texts(".line.annotated").len(), 2);
    page.press("l");
    page.comment("What is m?");
    drop(served);

    course.run("show ada -a hw").exits(0).says(&["Files: hw.ipynb"]);
    course.run("export feedback -a hw").exits(0);
    assert_has(
        &course.read("report/hw/export/feedback/ada.txt"),
        &["hw.ipynb, cell 1, line 2 to cell 2, line 1", "hw.ipynb, cell 3, line 2", "2 |     return m / 2"],
    );
    // An edited report must not get an address of its choice onto a page.
    let mut report = course.report("report/hw");
    report["results"][0]["files"][0]["outputs"][0]["pictures"] = json!(["data:image/svg+xml,<svg/>"]);
    course.write("report/hw/report.json", report.to_string());
    course.run("export feedback-html -a hw").exits(0);
    let (letter, _) = course
        .texts_below("report/hw/export")
        .into_iter()
        .find(|(name, _)| name.ends_with("ada.html"))
        .unwrap();
    let mut page = Browser::blank();
    page.visit(&course.path("report/hw/export").join(letter), "");
    assert_shows_cells(&mut page);
    assert_has(&page.texts(".notebook-cell .remark").concat(), &["cell 3, line 2", "What is m?"]);
    page.visit(&course.path("report/hw/report.html"), "#student=ada");
    assert_shows_cells(&mut page);
}

#[test]
fn a_picture_that_many_have_is_stored_once_and_cuts_no_source_short() {
    let course = course();
    let picture = "QUJD".repeat(50_000);
    for student in ["ada", "bo", "cy"] {
        course.write(
            &format!("in/{student}/hw.ipynb"),
            homework(&[prose(student, &[&picture])], "return n / 2"),
        );
    }
    // The second grading keeps the others' rows, which it has read from the file.
    for arguments in ["-a hw", "-a hw --student bo"] {
        course.grade(arguments);
        for file in ["report.json", "report.html"] {
            assert_eq!(course.read(&format!("report/hw/{file}")).matches(&picture).count(), 1, "{file}");
        }
    }
    course.run("export feedback-html -a hw").exits(0);
    let letters = course.texts_below("report/hw/export");
    let is_whole = |text: &str| text.contains(&picture) && !text.contains("only the start");
    assert_eq!(letters.iter().filter(|(_, text)| is_whole(text)).count(), 3);
}

#[test]
fn notebooks_that_fail_alike_in_other_cells_are_one_group() {
    let course = course();
    let broken = code("import no_such_module");
    course
        .write("in/ada/hw.ipynb", homework(std::slice::from_ref(&broken), "return m / 2"))
        .write("in/bo/hw.ipynb", homework(&[prose("Mine", &[]), code("x = 1"), broken], "return m / 2"))
        .write("in/cy/hw.ipynb", homework(&[], "return n"))
        .write("in/di/hw.ipynb", homework(&[code("x = 1\ny = 2")], "return n"));
    let report = course.grade("-a hw");
    assert_has(&row(&report, "bo", "hw").to_string(), &["cell 3 had failed"]);
    let found = course.run("mistakes -a hw --json").exits(0).json();
    let groups =
        Vec::from_iter(items(&found, "mistakes").iter().map(|own| json!([own["students"], own["cell"]])));
    assert_eq!(groups, [json!([["ada", "bo"], 1]), json!([["cy", "di"], 2])]);
    course.run("mistakes -a hw").exits(0).says(&["ada, whose cell 1 is the first to fail"]);
}

/// Ada and Bo share only the starter code. Ada's picture is larger than any file that is compared.
fn class_with_starter() -> Course {
    let course = Course::new();
    let picture = prose("Mine", &[&"QUJD".repeat(80_000)]);
    course
        .write("given/hw.ipynb", notebook(&[code(STARTER)]))
        .write("given/helper.py", "pass")
        .write(
            "in/ada/hw.ipynb",
            notebook(&[picture, code(STARTER), code("top = lambda r: max(x[2] for x in r)")]),
        )
        .write("in/bo/hw.ipynb", notebook(&[code(STARTER), code("while rows:\n    best += rows.pop()")]))
        .write("in/cy/hw.ipynb", notebook(&[code("class Top: pass")]))
        .write("in/di/hw.ipynb", notebook(&[code("print(1, 2, 3)")]));
    course
}

#[test]
fn a_notebook_works_as_starter_code() {
    let course = class_with_starter();
    course
        .write("problems/hw/problem.toml", "starter = \"hw.ipynb\"\n")
        .write("problems/hw/hw.ipynb", course.read("given/hw.ipynb"));
    let likeness = |flags: &str| {
        let found = course.run(&format!("similar in --json {flags}")).exits(0).json();
        found["pairs"][0]["similarity"].as_f64().unwrap_or(0.0)
    };
    assert!(likeness("") > 0.4);
    for flags in ["--base given/hw.ipynb", "--base given", "--problems problems/hw"] {
        assert!(likeness(flags) < 0.1, "{flags}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn similar_notebooks_are_shown_by_their_code_cells() {
    let course = class_with_starter();
    course.run("similar in").exits(0);
    let mut page = Browser::blank();
    page.visit(&course.path("report/similar/similar.html"), "#a=ada&b=bo");
    assert_eq!(page.texts(".source h3"), ["hw.ipynb", "hw.ipynb"]);
    assert_eq!(page.texts(".source h4"), ["Cell 2", "Cell 3", "Cell 1", "Cell 2"]);
    assert_has(&page.texts(".source mark").concat(), &["open(path)"]);
    assert!(!page.text(".sides").contains("# %%"));
}
