//! A class on a suite of 50 cases, against running the framework by hand on each student.

use crate::measure::{against, cold, medians, shell};
use crate::support::{Course, JUNIT_5, course_venv, needs};

const CASES: usize = 50;

const PYTEST_BY_HAND: &str = "for s in submissions/*; do
    rm -rf by-hand; mkdir by-hand; cp $s/calc.py problems/sum/test_calc.py by-hand
    (cd by-hand; PYTHON -m pytest -q --junitxml=report.xml || test $? = 1)
done";
const JUNIT_BY_HAND: &str = "jars=$(printf '%s:' /usr/share/java/junit-*.jar /usr/share/java/opentest4j.jar)
for s in submissions/*; do
    rm -rf by-hand; mkdir by-hand
    javac -d by-hand -cp $jars $s/Calc.java problems/sum/CalcTest.java
    java -cp by-hand:$jars org.junit.platform.console.ConsoleLauncher -c CalcTest --details=none || test $? = 1
done";

pub fn against_the_framework() {
    against_pytest();
    against_junit();
}

fn against_pytest() {
    let python = course_venv().join("bin/python");
    let case = |n| format!("def test_{n}():\n    assert add({n}, 1) == {}\n", n + 1);
    let tests = format!("from calc import add\n{}", String::from_iter((0..CASES).map(case)));
    let source = |wrong: usize| format!("def add(a, b):\n    return 0 if a == {wrong} else a + b\n");
    let course = class(40, "framework = 'pytest'", ("test_calc.py", &tests), ("calc.py", &source));
    course.write("grader.toml", format!("[language.python]\ntool = {python:?}\n"));
    compare("pytest", &course, &PYTEST_BY_HAND.replace("PYTHON", &python.to_string_lossy()), 0.5);
}

fn against_junit() {
    needs(&["/usr/share/java/junit-platform-console.jar"]);
    let case =
        |n| format!("  @Test void t{n}() {{ Assertions.assertEquals({}, Calc.add({n}, 1)); }}\n", n + 1);
    let cases = String::from_iter((0..CASES).map(case));
    let tests = format!("import org.junit.jupiter.api.*;\nclass CalcTest {{\n{cases}}}\n");
    let source = |wrong: usize| {
        format!("class Calc {{ static int add(int a, int b) {{ return a == {wrong} ? 0 : a + b; }} }}\n")
    };
    let keys = format!("framework = 'junit'\nlibraries = {JUNIT_5}");
    compare(
        "JUnit 5",
        &class(20, &keys, ("CalcTest.java", &tests), ("Calc.java", &source)),
        JUNIT_BY_HAND,
        1.2,
    );
}

/// All the sources differ, and every second student fails one case.
fn class(
    students: usize,
    keys: &str,
    tests: (&str, &str),
    (name, source): (&str, &dyn Fn(usize) -> String),
) -> Course {
    let manifest =
        format!("reference = '{name}'\n[[suite]]\nname = 'unit'\nfiles = ['{}']\n{keys}\n", tests.0);
    let course = Course::with_manifest(&manifest);
    course
        .write(&format!("problems/sum/{}", tests.0), tests.1)
        .write(&format!("problems/sum/{name}"), source(999));
    for student in 0..students {
        course.write(&format!("submissions/s{student}/{name}"), source(student + student % 2 * CASES));
    }
    course
}

fn compare(framework: &str, course: &Course, by_hand: &str, most: f64) {
    let [theirs, ours] = medians(3, || [shell(course, by_hand), cold(course, "-j1")]);
    against(&format!("{framework}: {ours:.1} s against {theirs:.1} s by hand"), ours / theirs, ..=most);
}
