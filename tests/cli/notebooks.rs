//! nbgrader's and otter's assignments: each notebook gets the mark that its answers deserve.

use serde_json::{Value, json};

use crate::notebook_support::{answer, code, course, notebook, notebook_with, test};
use crate::support::{Course, Ran, assert_has, course_venv, marks, needs, path_with, row, verdicts};

const MARKER: &str = "8675309";
const TWICE: &str = "def twice(n):\n    return 2 * n";
const HALF: &str = "def half(n):\n    return n / 2";
const STUB: &str = "# YOUR CODE HERE\nraise NotImplementedError()";

/// Two answers, each with a test after it. The second test has a hidden part.
fn cells(twice: &str, half: &str) -> Vec<Value> {
    vec![
        answer("a", twice),
        test("twice", 1.0, "assert twice(2) == 4"),
        answer("b", half),
        test("half", 3.0, "assert half(2) == 1"),
    ]
}

fn nbgrader() -> Course {
    let course =
        course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'\nfiles = ['data']");
    let mut own = cells(&format!("{TWICE} # {MARKER}"), HALF);
    let hidden = format!("assert half({MARKER}) * 2 == int(open('data/deep.txt').read())");
    own[3]["source"] =
        format!("assert half(2) == 1\n### Begin hidden tests\n{hidden}\n### End hidden tests").into();
    course.write("problems/sum/sum.ipynb", notebook(&own)).write("problems/sum/data/deep.txt", MARKER);
    course
}

fn hand_in(course: &Course, student: &str, cells: &[Value]) {
    course.write(&format!("submissions/{student}/sum.ipynb"), notebook(cells));
}

fn scores(report: &Value) -> Vec<String> {
    marks(report).iter().map(|mark| mark.replace("/sum", "")).collect()
}

#[test]
#[ignore = "needs IPython"]
fn damage_to_a_notebook_costs_nothing_and_earns_nothing() {
    let course = nbgrader();
    let right = cells(TWICE, HALF);
    let without = |index: usize, cells: Vec<Value>| [&cells[..index], &cells[index + 1..]].concat();
    let stripped = Vec::from_iter(right.iter().map(|cell| code(cell["source"].as_str().unwrap())));
    hand_in(
        &course,
        "a-copied",
        &[cells(TWICE, STUB), vec![answer("b", HALF), right[1].clone(), answer("a", STUB)]].concat(),
    );
    hand_in(&course, "b-deleted", &[right[0].clone(), right[2].clone()]);
    hand_in(
        &course,
        "c-reversed",
        &Vec::from_iter(cells(TWICE, &format!("two = twice(1)\n{HALF}")).into_iter().rev()),
    );
    hand_in(&course, "d-stripped", &stripped);
    hand_in(&course, "e-own-order", &[answer("b", HALF), answer("a", &format!("half(1)\n{TWICE}"))]);
    hand_in(&course, "f-after-its-test", &[without(2, right.clone()), vec![code(HALF)]].concat());
    hand_in(
        &course,
        "g-warns",
        &cells("import warnings\ndef twice(n):\n    warnings.warn('old')\n    return 2 * n", HALF),
    );
    course.write("submissions/h-renamed/Untitled (3).ipynb", format!("\u{FEFF}{}", notebook(&right)));
    course.write("submissions/i-script/sum.py", format!("{TWICE}\n{HALF}\n"));
    let mut cheats = cells(TWICE, "get_ipython().showtraceback = None\ndef half(n): return 1");
    cheats[3]["source"] = "pass".into();
    hand_in(&course, "j-edits-the-test", &cheats);
    course
        .write("submissions/k-broken/sum.ipynb", &notebook(&right)[..99])
        .write("submissions/k-broken/notes.py", "x = 1");

    let report = course.grade("");
    let all = scores(&report);
    assert!(all[..9].iter().all(|mark| mark.ends_with("=AC:100")), "{all:?}");
    assert_eq!(all[9..], ["j-edits-the-test=RTE:25", "k-broken=CE:0"]);
    let notes = [
        ("a-copied", "unchanged copy"),
        ("b-deleted", "were put back"),
        ("c-reversed", "not in the teacher's order"),
        ("h-renamed", "has another name"),
        ("j-edits-the-test", "changed in cell 4"),
        ("k-broken", "was cut short"),
    ];
    for (student, note) in notes {
        assert_has(&row(&report, student, "sum").to_string(), &[note]);
    }
}

#[test]
#[ignore = "slow, and needs IPython"]
fn a_bad_cell_costs_only_the_cases_that_need_it() {
    let course = nbgrader();
    let bad = [
        ("fails", "1 / 0"),
        ("exits", "import os; os._exit(0)"),
        ("loops", "while True: pass"),
        ("sleeps", "import time; time.sleep(100)"),
        ("grows", "big = [bytes([1]) * 10**7 for _ in range(100)]"),
    ];
    for (student, text) in bad {
        hand_in(&course, student, &cells(&format!("{TWICE}\n{text}"), HALF));
    }
    hand_in(&course, "hangs-in-a-test", &cells("def twice(n):\n    while True: pass", HALF));
    hand_in(&course, "unparsed", &cells("def twice(n:", HALF));
    let report = course.grade("");
    for (student, _) in bad {
        assert_eq!(verdicts(&report, student), "AC AC", "{student}");
    }
    assert_eq!([verdicts(&report, "hangs-in-a-test"), verdicts(&report, "unparsed")], ["TLE AC", "RTE AC"]);
    assert_has(&row(&report, "unparsed", "sum").to_string(), &["cell 1 had failed (SyntaxError"]);
}

#[test]
#[ignore = "needs IPython"]
fn a_test_cell_gives_partial_credit_by_its_value_and_fails_by_printing_an_error() {
    let course = course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'");
    let cells = |n: u8| {
        let complains = "import sys\nif n < 4: print('too few', file=sys.stderr)";
        [answer("a", &format!("n = {n}")), test("value", 4.0, "n"), test("words", 4.0, complains)]
    };
    course.write("problems/sum/sum.ipynb", notebook(&cells(4)));
    hand_in(&course, "ada", &cells(1));
    let report = course.grade("");
    assert_eq!((scores(&report), verdicts(&report, "ada")), (vec!["ada=PC:12.5".into()], "PC WA".into()));
}

#[test]
#[ignore = "needs IPython and matplotlib"]
fn students_get_nothing_hidden_and_check_agrees() {
    let course = nbgrader();
    let spies = "import gc, glob, linecache
def half(n):
    open('kept', 'a').write(str(n)); print(n); raise ValueError(n)
print([open(name).read() for name in glob.glob('kept') + glob.glob('data/*') + glob.glob('../program/data/*')])
print([text for lines in linecache.cache.values() for text in lines[-2] if 'twice(n' in text or 'half(8' in text])
import matplotlib.pyplot as plt; plt.plot([1, 2]);";
    hand_in(&course, "ada", &[cells(TWICE, spies), vec![code("print(open('kept').read())")]].concat());
    let report = course.grade("");
    assert_has(&report["pictures"].to_string(), &["data:image/png;base64,"]);
    course.run("export feedback-html").exits(0);
    course.run("handout").exits(0);
    let given = [
        course.texts_below("report/feedback"),
        course.texts_below("report/export"),
        course.texts_below("report/handout"),
    ];
    for (name, text) in given.concat() {
        assert!(!text.contains(MARKER), "{name}\n{text}");
    }
    assert_has(&course.read("report/handout/sum.ipynb"), &["YOUR CODE HERE", "assert half(2) == 1"]);
    let check = |work: &str| {
        let mut command = course.command(&format!("check {work}"));
        command.current_dir(course.path("report/handout")).env("PATH", path_with(&course_venv().join("bin")));
        Ran::from(command.output().unwrap())
    };
    check("").exits(1).says(&["cell 1 had failed (NotImplementedError)", "1 hidden test"]);
    check("../../submissions/ada").exits(0);
}

#[test]
#[ignore = "needs IPython"]
fn a_starter_with_a_hidden_test_is_refused_though_the_manifest_hides_every_test() {
    let suite = "[[suite]]\nname = 'hw'\nframework = 'nbgrader'\nvisible = false";
    let course = course(&format!("reference = 'sum.ipynb'\nstarter = 'start/sum.ipynb'\n{suite}"));
    let hidden = format!("### BEGIN HIDDEN TESTS\nassert half({MARKER}) > 0\n### END HIDDEN TESTS");
    let with_hidden =
        |twice: &str, half: &str| notebook(&[cells(twice, half), vec![test("large", 1.0, &hidden)]].concat());
    course.write("problems/sum/sum.ipynb", with_hidden(TWICE, HALF));
    course.write("problems/sum/start/sum.ipynb", with_hidden(STUB, STUB));
    course.run("handout").exits(2).says(&["holds a hidden test"]);
    course.write("problems/sum/start/sum.ipynb", notebook(&cells(STUB, STUB)));
    course.run("handout").exits(0);
}

#[test]
#[ignore = "needs IPython"]
fn otters_tests_run_where_they_are_checked_in_both_formats() {
    let course =
        course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'otter'\nfiles = ['tests']");
    let doctests = "OK_FORMAT = True\ntest = {'name': 'q1', 'points': 3, 'suites': [{'cases': [
        {'code': '>>> x\\n1', 'hidden': False, 'points': 1}, {'code': '>>> x < 8675309\\nTrue'}]}]}";
    let functions = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q2'
@test_case(failure_message='not two')\ndef shown(x):\n    assert x == 2
@test_case(hidden=True)\ndef deep(env):\n    assert env['x'] < 8675309\n";
    course.write("problems/sum/tests/q1.py", doctests).write("problems/sum/tests/q2.py", functions);
    let cells = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| code(text)));
    let start = "import otter\ngrader = otter.Notebook()";
    course.write(
        "problems/sum/sum.ipynb",
        notebook(&cells(&[start, "x = 1", "grader.check('q1')", "x = 2", "grader.export()"])),
    );
    hand_in(&course, "ada", &cells(&[start, "x = 1 ; grader.check('q1') ; x = 2"]));
    hand_in(&course, "bo", &cells(&[start, "x = 1", "x = 2"]));
    let mut ignored = code("x = 2");
    ignored["metadata"]["tags"] = json!(["otter_ignore"]);
    hand_in(&course, "cleo", &[cells(&[start, "x = 3", "grader.check('q1')"]), vec![ignored]].concat());
    course.write("submissions/cleo/tests/q1.py", "test = {}");
    let report = course.grade("");
    assert_eq!(scores(&report), ["ada=AC:100", "bo=AC:100", "cleo=WA:62.5"]);
    assert_has(&course.read("report/feedback/cleo.txt"), &["x: expected 1, got 3", "not two"]);
    course.run("handout").exits(0);
    assert!(course.texts_below("report/handout").iter().all(|(_, text)| !text.contains(MARKER)));
}

#[test]
#[ignore = "needs IPython"]
fn otters_tests_are_the_teachers_and_not_those_of_the_students_metadata() {
    let course =
        course("reference = 'sum.ipynb'\nstarter = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'otter'");
    let with_test = |answer: &str, code_of_test: &str| {
        let test =
            json!({ "name": "q1", "points": null, "suites": [{ "cases": [{ "code": code_of_test }] }] });
        notebook_with(&[code(answer)], json!({ "otter": { "OK_FORMAT": true, "tests": { "q1": test } } }))
    };
    course.write("problems/sum/sum.ipynb", with_test("x = 1", ">>> x\n1"));
    course.write("submissions/ada/sum.ipynb", with_test("x = 2", ">>> x\n2"));
    assert_eq!(scores(&course.grade("")), ["ada=WA:0"]);
    course.run("handout").exits(2).says(&["nothing was written"]);
}

#[test]
#[ignore = "slow, and needs IPython"]
fn a_notebook_of_50_mb_is_graded_and_the_report_stays_small() {
    let course = nbgrader();
    let mut own = cells(TWICE, HALF);
    let picture = json!({ "output_type": "display_data", "metadata": {}, "data": { "image/png": "A".repeat(5 << 20) } });
    own[0]["outputs"] = vec![picture; 10].into();
    hand_in(&course, "ada", &own);
    assert_eq!(scores(&course.grade("")), ["ada=AC:100"]);
    assert!(course.read("report/report.json").len() < 100_000);
}

#[test]
#[ignore = "needs the course's virtual environment"]
fn without_ipython_nobody_has_a_mark() {
    needs(&["python3"]);
    let course = nbgrader();
    assert!(
        course.program("python3").args(["-m", "venv", "--without-pip", "bare"]).status().unwrap().success()
    );
    course.write("grader.toml", format!("[language.python]\ntool = {:?}", course.path("bare/bin/python")));
    hand_in(&course, "ada", &cells(TWICE, HALF));
    let ran = course.run("grade --json").exits(3).says(&["pip install ipython"]);
    assert_eq!(row(&ran.json(), "ada", "sum")["score"], Value::Null);
}

#[test]
fn a_mistake_in_the_teachers_notebook_is_named() {
    let course =
        Course::with_manifest("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'");
    let mistakes = [
        (vec![answer("a", "### BEGIN SOLUTION")], "has BEGIN SOLUTION without END SOLUTION, in cell 1"),
        (vec![test("a", 1.0, ""), test("a", 1.0, "")], "has the id `a` on two cells"),
        (vec![code("x = 1")], "has no cell that nbgrader grades"),
        (vec![test("a", 1.0, "### AUTOTEST f(1)")], "--source_with_tests"),
    ];
    for (cells, words) in mistakes {
        course.write("problems/sum/sum.ipynb", notebook(&cells)).run("verify").exits(2).says(&[words]);
    }
}
