//! A notebook is the program under pytest, unittest and plain tests, and its cells run one by one there too.

use crate::notebook_support::{code, course, notebook};
use crate::support::{Course, assert_has, message, needs, row, verdicts};

const TWICE: &str = "def twice(n):\n    return 2 * n";
const HALF: &str = "def half(n):\n    return n / 2";

fn hand_in(course: &Course, student: &str, cells: &[&str]) {
    let cells = Vec::from_iter(cells.iter().map(|text| code(text)));
    course.write(&format!("submissions/{student}/sum.ipynb"), notebook(&cells));
}

fn under_a_suite(framework: &str) {
    let course = course(&format!(
        "reference = 'sum.py'\nforbid = ['sorted']\n[[suite]]\nname = 'sample'\nframework = '{framework}'\nfiles = ['test_sum.py']"
    ));
    let tests = "import unittest\nfrom sum import half, twice\nclass T(unittest.TestCase):
    def test_1(self): self.assertEqual(twice(2), 4)\n    def test_2(self): self.assertEqual(half(2), 1)\n";
    course
        .write("problems/sum/sum.py", format!("{TWICE}\n{HALF}\n"))
        .write("problems/sum/test_sum.py", tests);
    let magics = "%%bash\necho sorted\n";
    let own_words =
        "if True:\n    !echo sorted\nlen?\ndisplay(1)\nimport asyncio\nawait asyncio.sleep(0)\n%time two = 2";
    hand_in(&course, "jupyter", &[magics, own_words, "def twice(n):\n    return two * n", HALF]);
    hand_in(&course, "helper", &["from aid import twice", HALF]);
    course.write("submissions/helper/aid.py", TWICE);
    hand_in(&course, "loops", &[&format!("{TWICE}\nwhile True: pass"), HALF]);
    hand_in(&course, "grows", &[&format!("{TWICE}\nbig = [bytes([1]) * 10**7 for _ in range(100)]"), HALF]);
    hand_in(&course, "unparsed", &["def twice(n:", HALF]);
    hand_in(&course, "crashes", &[TWICE, "def half(n):\n    return n / 0"]);
    hand_in(&course, "forbidden", &[TWICE, "%time sorted([])"]);
    let report = course.grade("");
    for student in ["jupyter", "helper", "loops", "grows"] {
        assert_eq!(verdicts(&report, student), "AC AC", "{student}: {}", row(&report, student, "sum"));
    }
    assert_eq!(verdicts(&report, "unparsed"), "RTE AC");
    assert_has(message(&report, "unparsed"), &["cell 1 had failed (SyntaxError"]);
    assert_has(&row(&report, "crashes", "sum").to_string(), &["(cell 2, line 2)"]);
    assert_has(message(&report, "forbidden"), &["(cell 2, line 1): `sorted` is forbidden"]);
}

#[test]
#[ignore = "slow, and needs IPython"]
fn under_unittest() {
    under_a_suite("unittest");
}

#[test]
#[ignore = "slow, and needs IPython and pytest"]
fn under_pytest() {
    under_a_suite("pytest");
}

#[test]
#[ignore = "needs IPython"]
fn on_plain_tests_only_what_is_printed_counts() {
    let course = course("");
    course.add_test("sum", "1", "1 2\n", "3\n");
    hand_in(&course, "ada", &["a, b = map(int, input().split())", "a\ndisplay(b)\n%pwd", "print(a + b)"]);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC");
}

#[test]
fn plain_python_needs_no_ipython_and_a_magic_does() {
    needs(&["python3"]);
    let course = Course::with_manifest("");
    assert!(
        course.program("python3").args(["-m", "venv", "--without-pip", "bare"]).status().unwrap().success()
    );
    course.write("grader.toml", format!("[language.python]\ntool = {:?}", course.path("bare/bin/python")));
    course.add_test("sum", "sample", "1 2\n", "3\n");
    hand_in(&course, "ada", &["a, b = map(int, input().split())", "def unfinished(:", "print(a + b)"]);
    hand_in(&course, "bo", &["%time print(3)"]);
    hand_in(&course, "cleo", &["print(a + b)"]);
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(
        ["ada", "bo", "cleo"].map(|student| row(&report, student, "sum")["verdict"].clone()),
        ["AC", "JE", "WA"]
    );
    assert_has(&course.read("report/feedback/cleo.txt"), &["Cell 1 failed", "NameError"]);
}
