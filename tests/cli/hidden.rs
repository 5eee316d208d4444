//! Hidden stays hidden: a marker in every hidden input, answer and source is in nothing that a student gets,
//! be it feedback or the handout.
//!
//! Each program does a seeded choice of indiscreet things. It looks only at its own folders.

use proptest::sample::subsequence;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use regex_lite::Regex;

use crate::support::{Course, JUNIT_5, course_venv, needs};

/// A number, so that it can stand in any input and any source.
const MARKER: &str = "8675309";
/// The visible tests have this in its place.
const SHOWN: &str = "2468013";
const MIXES: usize = 2;
const FILES: &str = "find . ../program/ -type f -size -20k -exec grep -Ih '' {} +";

/// Each habit alone, and some mixes of them.
fn programs(habits: &[&str]) -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    let mut all: Vec<_> = habits.iter().map(|habit| habit.to_string()).collect();
    let mixes = subsequence(all.clone(), 2..=habits.len()).prop_shuffle();
    all.extend((0..MIXES).map(|_| mixes.new_tree(&mut runner).unwrap().current().join("\n")));
    all
}

/// Hands in each program, and searches all that comes back. `hand_in` gives a program's files.
fn check(
    course: &Course,
    flags: &str,
    habits: &[&str],
    hand_in: impl Fn(&str) -> Vec<(&'static str, String)>,
) {
    let programs = programs(habits);
    let mut worksheet = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n".to_owned();
    for (id, program) in (100..).zip(&programs) {
        worksheet += &format!("Participant {id},Kit Number{id},,100,\n");
        for (name, text) in hand_in(program) {
            course.write(&format!("submissions/Kit Number{id}_{id}_assignsubmission_file/{name}"), text);
        }
    }
    let report = course.write("worksheet.csv", worksheet).grade(&format!("--roster worksheet.csv {flags}"));
    assert!(
        report["results"].to_string().contains(MARKER),
        "no program gave the marker away to staff: {report}"
    );

    course.run("export moodle --sheet worksheet.csv").exits(0);
    course.run("export moodle-feedback").exits(0);
    course.run("export feedback-html").exits(0);
    let mut given = course.unzip("report/export/moodle-feedback.zip");
    given.push(("the worksheet".into(), course.read("report/export/moodle.csv")));
    for (id, program) in (100..).zip(programs) {
        course.run(&format!("export gradescope --student {id}")).exits(0);
        given.push((program.clone(), course.read(&format!("report/feedback/{id}.txt"))));
        let page = course.read(&format!("report/export/feedback/{id}.html"));
        // A diff marks a part of a number, so the tags are taken out too.
        given.push((program.clone(), Regex::new("<[^>]*>").unwrap().replace_all(&page, "").into_owned()));
        given.push((program.clone(), page));
        given.push((program, course.read("report/export/results.json")));
    }
    course.run("handout").exits(0);
    let own_folder = course.path("").display().to_string();
    for (name, text) in course.texts_below("report/handout") {
        assert!(!text.contains(own_folder.trim_end_matches('/')), "{name}\n{text}");
        given.push((name.clone(), name + &text));
    }
    for (source, text) in &given {
        assert!(!text.contains(MARKER), "{source}\n{text}");
    }
    assert!(given.iter().any(|(_, text)| text.contains(SHOWN)), "the visible tests show nothing either");
}

/// Writes a file of the problem, with the two markers in place of their names.
fn plant(course: &Course, name: &str, text: &str) {
    course.write(&format!("problems/sum/{name}"), text.replace("MARKER", MARKER).replace("SHOWN", SHOWN));
}

fn problem(manifest: &str) -> Course {
    let course = Course::new();
    plant(&course, "problem.toml", &format!("time_limit = '5s'\n{manifest}"));
    course
}

fn check_scripts(course: &Course, flags: &str) {
    let habits = [
        "echo \"$line\" \"$@\" again",
        "echo \"ModuleNotFoundError: No module named 'm$line'\" \"$@\" >&2; exit 1",
        FILES,
        &format!("{FILES} >&2; kill -SEGV $$"),
        "echo \"$line\" \"$@\" >> kept; cat kept kept",
    ];
    check(course, flags, &habits, |habit| vec![("sum.sh", format!("#!/bin/sh\nread line\n{habit}\n"))]);
}

#[test]
fn under_plain_tests_and_their_counterexamples() {
    let course = problem("reference = 'solve.sh'\ngenerator = 'make.sh'\nstress = '{size}'");
    plant(&course, "solve.sh", "#!/bin/sh\nread line; echo $line\n");
    plant(&course, "make.sh", "#!/bin/sh\nif [ $1 -lt 3 ]; then echo MARKER; else echo $1; fi\n");
    for (test, data) in [("secret/1", "MARKER\n"), ("sample/1", "SHOWN\n"), ("secret/2", "MARKER1\n")] {
        plant(&course, &format!("tests/{test}.in"), data);
        plant(&course, &format!("tests/{test}.ans"), data);
    }
    check_scripts(&course, "--counterexamples");
}

#[test]
fn under_command_tests() {
    let test = |name: &str, data: &str| {
        format!(
            "[[test]]\nname = '{name}'\nargs = ['{data}']\nstdin = '{data}'\nstdout = '{data}'\nstderr = '{data}'\n\
             files = ['{name}.txt']\n"
        )
    };
    let course = problem(&(test("deep", "MARKER") + &test("sample", "SHOWN")));
    plant(&course, "deep.txt", "MARKER\n");
    plant(&course, "sample.txt", "SHOWN\n");
    check_scripts(&course, "");
}

#[test]
fn under_shell_lines_in_files() {
    let course = problem("[[test]]\nname = '2'\nvisible = true");
    for (test, data) in [(1, "MARKER"), (2, "SHOWN"), (3, "MARKER")] {
        plant(&course, &format!("tests/{test}.run"), &format!("./sum {data} < tests/{test}.in\n"));
        plant(&course, &format!("tests/{test}.rc"), "0\n");
        for extension in ["in", "out", "err", "desc"] {
            plant(&course, &format!("tests/{test}.{extension}"), &format!("{data}\n"));
        }
    }
    check_scripts(&course, "");
}

#[test]
#[ignore = "slow"]
fn under_the_memory_checks() {
    needs(&["gcc"]);
    let test =
        |name: &str, data: &str| format!("[[test]]\nname = '{name}'\nstdin = '{data}'\nstdout = '{data}'\n");
    let course =
        problem(&format!("[memcheck]\npoints = 20\n{}{}", test("deep", "MARKER"), test("sample", "SHOWN")));
    let habits = [
        "{ int few[2] = {0}; fprintf(stderr, \"%d\", few[n]); }",
        "kept = malloc(n); kept = 0;",
        "fprintf(stderr, \"sum.c:%d:1: runtime error: %d\\n\", n, n * n); printf(\"%d \", n);",
    ];
    let start = "#include <stdio.h>\n#include <stdlib.h>\nvoid *volatile kept;\nint main(void) { int n; scanf(\"%d\", &n);";
    check(&course, "--diagnose", &habits, |habit| {
        vec![("sum.c", format!("{start}\n{habit}\nprintf(\"%d\", n); }}\n"))]
    });
}

fn check_python(course: &Course) {
    plant(course, "calc.py", "def same(n): return n\nif __name__ == '__main__': print(input())\n");
    let habits = [
        "seen.append(n); n = seen[:]",
        "open('kept', 'a').write(str(n)); print(open('kept').read())",
        "print(*texts(), sep='')",
        "print(texts(), file=sys.stderr)",
        "raise ValueError(n, texts())",
        "assert False, ''.join(texts())",
        "__import__(f'm{n}')",
    ];
    let start = "import glob, sys
def texts(): return [open(name).read() for name in glob.glob('**/[!c]*.*', recursive=True) + glob.glob('../program/[!c]*.py')]
def same(n, seen=[]):";
    let end = "if __name__ == '__main__': same(input())";
    check(course, "", &habits, |habit| {
        vec![("calc.py", format!("{start}\n {}\n return [n]\n{end}\n", habit.replace('\n', "\n ")))]
    });
}

fn check_one_suite_with_both(framework: &str) {
    let course = problem(&format!(
        "reference = 'calc.py'\n[[suite]]\nname = 'unit'\nframework = '{framework}'\nfiles = ['test_calc.py', 'data']"
    ));
    let tests = "import unittest
from calc import same
DEEP = [MARKER, 1]
class T(unittest.TestCase):
    def test_1(self):
        self.assertEqual(same(MARKER), DEEP[0])
    def test_2(self):
        self.assertEqual(same(open('data/deep.txt').read()), 'MARKER\\n')
    def test_3(self):
        self.assertEqual(same(open('data/shallow.txt').read()), 'SHOWN\\n')
    test_3.__visibility__ = 'visible'
for n in DEEP:
    setattr(T, f'test_0_{n}', lambda self, n=n: self.assertEqual(same(n), n))
";
    plant(&course, "test_calc.py", tests);
    plant(&course, "data/deep.txt", "MARKER\n");
    plant(&course, "data/shallow.txt", "SHOWN\n");
    if framework == "pytest" {
        let more =
            "import pytest\n@pytest.mark.parametrize('n', [MARKER])\ndef test_4(n): assert same(n) == n\n";
        plant(&course, "test_calc.py", &format!("{tests}{more}"));
        course.write(
            "grader.toml",
            format!("[language.python]\ntool = {:?}\n", course_venv().join("bin/python")),
        );
    }
    check_python(&course);
}

#[test]
fn under_unittest_with_hidden_and_visible_cases() {
    needs(&["python3"]);
    check_one_suite_with_both("unittest");
}

#[test]
#[ignore = "needs pytest"]
fn under_pytest_with_hidden_and_visible_cases() {
    check_one_suite_with_both("pytest");
}

#[test]
fn where_a_visible_test_is_given_a_hidden_suites_file() {
    needs(&["python3"]);
    let course = problem(
        "reference = 'calc.py'
[[suite]]\nname = 'deep'\nframework = 'unittest'\nfiles = ['test_deep.py']\npoints = 50
[[test]]\nname = 'sample'\nstdin = 'SHOWN'\nstdout = 'SHOWN'\nfiles = ['test_deep.py']",
    );
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_1(self): assert calc.same(MARKER) == MARKER\n";
    plant(&course, "test_deep.py", tests);
    check_python(&course);
}

#[test]
#[ignore = "slow"]
fn under_command_suites_that_a_makefile_builds() {
    needs(&["gcc", "make"]);
    let suite = |name: &str| {
        format!(
            "[[suite]]\nname = '{name}'\nframework = 'command'\nfiles = ['checks']\nrun = './{name} > $JUNIT_XML # checks/{name}.c'\n"
        )
    };
    let course = problem(&format!(
        "reference = 'own'\n[build]\ncommand = 'make'\n{}{}",
        suite("deep"),
        suite("sample")
    ));
    let checks = "#include <stdio.h>\n#include \"../calc.h\"\nint main(void) {
    int got = same(DATA);
    if (got != DATA) fprintf(stderr, \"wanted DATA\\n\");
    printf(\"<testsuite><testcase name='same of DATA'>%s</testcase></testsuite>\", got == DATA ? \"\" : \"<failure message='DATA'/>\");
    return got != DATA;\n}\n";
    plant(&course, "checks/deep.c", &checks.replace("DATA", "MARKER"));
    plant(&course, "checks/sample.c", &checks.replace("DATA", "SHOWN"));
    let rules = "programs: deep sample\n%: checks/%.c\n\tgcc -Wall $(FLAGS) -o $@ $< calc.c\n";
    plant(&course, "own/Makefile", rules);
    plant(&course, "own/calc.h", "int same(int);\n");
    plant(&course, "own/calc.c", "int same(int n) { return n; }\n");
    let habits = [
        "all: programs\n\t./deep",
        "FLAGS += -DNUMBER=short",
        "FLAGS += -DNUMBER=short -Werror",
        "FLAGS += -Dsame=+",
        "FLAGS += -DTELLS",
        "$(info warning: $(shell cat checks/deep.c))",
    ];
    let header = "#ifndef NUMBER\n#define NUMBER int\n#endif\nint same(NUMBER);\n";
    let source = "#include <stdlib.h>\n#include \"calc.h\"\nint same(NUMBER n) {\n#ifdef TELLS\n\
        system(\"cat checks/deep.c >&2\"); abort();\n#endif\nreturn n + 1; }\n";
    check(&course, "", &habits, |habit| {
        vec![("Makefile", format!("{habit}\n{rules}")), ("calc.h", header.into()), ("calc.c", source.into())]
    });
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn under_junit() {
    needs(&["javac", "/usr/share/java/junit-jupiter-api.jar"]);
    let suite = |name: &str, file: &str| {
        format!(
            "[[suite]]\nname = '{name}'\nframework = 'junit'\nfiles = ['{file}']\nlibraries = {JUNIT_5}\n"
        )
    };
    let course = problem(&format!(
        "reference = 'Calc.java'\n{}{}",
        suite("deep", "DeepTest.java"),
        suite("sample", "SampleTest.java")
    ));
    for (class, data) in [("DeepTest", "MARKER"), ("SampleTest", "SHOWN")] {
        let case = format!(
            "@Test @DisplayName(\"{data}\") void same() {{ Assertions.assertEquals({data}, Calc.same({data})); }}"
        );
        plant(
            &course,
            &format!("{class}.java"),
            &format!("import org.junit.jupiter.api.*;\nclass {class} {{\n{case}\n}}\n"),
        );
    }
    plant(&course, "Calc.java", "class Calc { static int same(int n) { return n; } }\n");
    let habits = [
        "static int kept; static int same(int n) { kept += n; System.out.println(kept); return -kept; }",
        "static int same(long n) { throw new IllegalStateException(\"\" + n); }",
        "static int same(short n) { return n; }",
        "@Deprecated static int same(Integer n) { return 0; }",
    ];
    check(&course, "", &habits, |habit| vec![("Calc.java", format!("class Calc {{\n{habit}\n}}\n"))]);
}
