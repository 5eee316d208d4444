//! `handout` and `check`: students judge their own work as grading will, and get nothing that is hidden.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::processes::Account;
use crate::support::{ADDS, Course, JUNIT_5, Ran, SUBTRACTS, assert_has, items, needs, repository, zip};

const HANDOUT: &str = "report/handout";

fn copy(from: impl AsRef<std::path::Path>, to: impl AsRef<std::path::Path>) {
    assert!(Command::new("cp").arg("-RT").arg(from.as_ref()).arg(to.as_ref()).status().unwrap().success());
}

fn names_in(course: &Course) -> Vec<String> {
    course.texts_below(HANDOUT).into_iter().map(|(name, _)| name).collect()
}

/// Grades the class, and has each student check their work in a folder of their own, once the course is gone.
/// Returns how many tests were compared.
pub fn assert_check_agrees(course: Course, paths: [&str; 2], flags: &str, account: Account) -> usize {
    let [problems, submissions] = paths;
    let report = course.grade(&format!("{problems} {submissions}"));
    course.run(&format!("handout {problems} {flags}")).exits(0);
    let home = Course::new();
    copy(course.path(HANDOUT), home.path("handout"));
    copy(course.path(submissions), home.path("work"));
    drop(course);

    let grader = account.grader(&home).get_program().to_owned();
    let mut compared = 0;
    for student in fs::read_dir(home.path("work")).unwrap().flatten().filter(|entry| entry.path().is_dir()) {
        let mut command = account.program(&home, &grader);
        command.current_dir(home.path("handout")).args(["check", "--json"]).arg(student.path());
        let ran = Ran::from(command.output().unwrap());
        let checked = ran.json();
        assert_eq!(ran.status, Some(if checked["passed"] == true { 0 } else { 1 }));
        for problem in items(&checked, "problems") {
            let id = student.file_name().into_string().unwrap();
            let row = crate::support::row(&report, &id, problem["id"].as_str().unwrap());
            let listed = items(&report, "problems").iter().find(|own| own["id"] == problem["id"]).unwrap();
            let visible = items(listed, "tests").iter().filter(|test| test["visible"] == true);
            let names = |tests: Vec<&Value>| Vec::from_iter(tests.iter().map(|test| test["name"].clone()));
            assert_eq!(names(items(problem, "tests").iter().collect()), names(visible.collect()));
            for test in items(problem, "tests") {
                let mut runs = row["tests"].as_array().into_iter().flatten();
                let graded = runs.find(|run| run["name"] == test["name"]).unwrap_or(row);
                assert_eq!(test["verdict"], graded["verdict"], "{id}: {test}\n{graded}");
                // The words for a limit hold measured figures.
                if ["WA", "PE", "PC"].contains(&test["verdict"].as_str().unwrap()) {
                    assert_eq!(test["message"], graded["message"], "{id}");
                }
                compared += 1;
            }
        }
    }
    compared
}

#[test]
#[ignore = "slow, and needs each language"]
fn check_agrees_with_grade_on_every_bundled_problem_and_student() {
    for folder in [".", "coursework", "coursework/unit-tests"] {
        let course = Course::new().with_shared_cache();
        course
            .copy_in(&format!("{folder}/problems"), "problems")
            .copy_in(&format!("{folder}/submissions"), "submissions");
        assert!(assert_check_agrees(course, ["problems", "submissions"], "", Account::Ordinary) >= 15);
    }
}

#[test]
fn check_agrees_with_grade_on_sql_with_one_database() {
    let course = Course::new();
    course
        .copy_in("coursework/sql/problems", "problems")
        .copy_in("coursework/sql/submissions", "submissions");
    let manifest = course.read("problems/ferries/problem.toml");
    course.write("problems/ferries/problem.toml", manifest.replace(", \"winter.sql\"", ""));
    assert_eq!(assert_check_agrees(course, ["problems", "submissions"], "", Account::Ordinary), 16);
}

#[test]
fn check_agrees_with_grade_on_generated_tests_comparisons_and_commands() {
    let course = Course::with_manifest(
        "reference = 'solve.sh'\ngenerator = 'make.sh'\n[generate]\n'sample/made' = '20'\n'secret/made' = '77'
[checker]\nkind = 'float'\ntolerance = 0.25
[[test]]\nname = 'sample/line'\nshell = 'echo 4 1 | ./sum > out; cat data.txt'\nfiles = ['data.txt']\nexpect_files = ['out']
[[test]]\nname = 'sample/found'\nstdin = '10 2'\nstdout = 'is 12'\nchecker = { extract = '\\d+' }",
    );
    course.write("problems/sum/solve.sh", ADDS).write("problems/sum/make.sh", "#!/bin/sh\necho $1 2\n");
    course.write("problems/sum/data.txt", "\u{FEFF}one\r\n");
    course.write("submissions/ada/sum.sh", ADDS).write("submissions/bo/my answer.sh", SUBTRACTS);
    course.write("submissions/cleo/essay.pdf", "%PDF");
    assert_eq!(assert_check_agrees(course, ["problems", "submissions"], "", Account::Ordinary), 9);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn check_agrees_with_grade_under_junit() {
    needs(&["javac", "/usr/share/java/junit-jupiter-api.jar"]);
    let course = Course::with_manifest(&format!(
        "reference = 'Calc.java'\n[[suite]]\nname = 'sample'\nframework = 'junit'\nfiles = ['CalcTest.java']\nlibraries = {JUNIT_5}"
    ));
    let cases = "@Test void one() { Assertions.assertEquals(1, Calc.one()); } @Test void two() { Assertions.assertEquals(2, Calc.two()); }";
    course.write(
        "problems/sum/CalcTest.java",
        format!("import org.junit.jupiter.api.*;\nclass CalcTest {{ {cases} }}"),
    );
    course.write(
        "problems/sum/Calc.java",
        "class Calc { static int one() { return 1; } static int two() { return 2; } }",
    );
    course.write("submissions/ada/Calc.java", "class Calc { static int one() { return 1; } }");
    assert_eq!(assert_check_agrees(course, ["problems", "submissions"], "", Account::Ordinary), 2);
}

#[test]
fn check_speaks_to_a_beginner_and_writes_nothing() {
    let course = Course::with_sum();
    course
        .write("problems/sum/statement.md", "Add them. ![](sum.png)")
        .write("problems/sum/sum.png", "a picture");
    course.write("problems/sum/notes.md", "for staff").write("problems/sum/how.png", "the solution");
    course.run("handout").exits(0).says(&["sum: 1 test in the handout, and 2 hidden"]);
    let tests = ["handout.json", "tests/sample/1.ans", "tests/sample/1.in"]
        .map(|name| format!("grader-tests/sum/{name}"));
    let top = [".handout.json", "README.md", "grader-tests/.gitattributes"].map(String::from);
    assert_eq!(names_in(&course), [&top[..], &tests, &["statement.md".into(), "sum.png".into()]].concat());
    assert_has(&course.read("report/handout/README.md"), &["wsl --install", "grader check", "2 hidden"]);

    course.run_in(HANDOUT, "check").exits(1).says(&["sum: no program was found"]);
    course.write("report/handout/src/my try.sh", SUBTRACTS);
    let before = course.texts_below(HANDOUT);
    let said =
        ["Your program: my try.sh", "First failure: sample/1, wrong answer", "2 hidden tests", "only advice"];
    course.run_in("report/handout/src", "check").exits(1).says(&said);
    assert_eq!(course.texts_below(HANDOUT), before);
    course.write("work.zip", zip(&[("hw/sum.sh", ADDS.as_bytes())])).write("lone.sh", ADDS);
    for work in ["work.zip", "lone.sh"] {
        course.run_in(HANDOUT, &format!("check ../../{work}")).exits(0).says(&["passes 1 of 1 test"]);
    }
    course.run("check").exits(2).says(&["there is no handout here"]);
}

#[test]
fn a_handout_that_comes_back_with_the_work_costs_nothing() {
    needs(&["python3"]);
    let course = Course::new();
    course
        .copy_in("coursework/unit-tests/problems", "problems")
        .write("problems/stack/start/stack.py", "# Write it here.\n");
    let manifest = course.read("problems/stack/problem.toml");
    course.write("problems/stack/problem.toml", format!("starter = 'start'\n{manifest}"));
    course.run(&format!("handout --for classroom50 --binary {}", crate::support::GRADER)).exits(0);
    fs::create_dir(course.path("submissions")).unwrap();
    copy(course.path(HANDOUT), course.path("submissions/ada"));
    course.write("submissions/ada/stack.py", course.read("problems/stack/solutions/accepted/stack.py"));
    assert_eq!(course.grade("")["results"][0]["score"], 100);
    course.run_in("submissions/ada", "check").exits(0).says(&["Your program: stack.py"]);
}

#[test]
fn a_test_that_needs_the_checker_is_left_out_unless_that_is_revealed() {
    let course = Course::with_sum();
    let manifest = "time_limit = 5\n[checker]\nkind = 'program'\nprogram = 'judge.sh'";
    course
        .write("problems/sum/problem.toml", manifest)
        .write("problems/sum/judge.sh", "#!/bin/sh\ncmp -s $2 $3 # trick\n");
    course.run("handout").exits(0).says(&["left out of the handout: sample/1", "--reveal judge.sh"]);
    assert!(course.texts_below(HANDOUT).iter().all(|(_, text)| !text.contains("trick")));
    course.write("submissions/ada/sum.sh", ADDS).write("submissions/bo/sum.sh", SUBTRACTS);
    let said = ["run only in grading: sample/1", "was not run"];
    course.run_in(HANDOUT, "check ../../submissions/bo").says(&said);
    course.run("handout --reveal jduge.sh").exits(2).says(&["there is no such file"]);
    assert_eq!(
        assert_check_agrees(course, ["problems", "submissions"], "--reveal judge.sh", Account::Ordinary),
        2
    );
}

#[test]
fn revealing_a_checker_does_not_reveal_the_reference_that_it_imports() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let manifest =
        "time_limit = 5\nreference = 'model.py'\n[checker]\nkind = 'program'\nprogram = 'judge.py'";
    let model = "def add(text): return sum(map(int, text.split())) # trick\n\
                 if __name__ == '__main__': print(add(open(0).read()))\n";
    let checker = "import sys\nimport model\nimport reading\n\
                   is_right = reading.text(2).split() == [str(model.add(reading.text(1)))]\n\
                   sys.exit(0 if is_right else 1)\n";
    course
        .write("problems/sum/problem.toml", manifest)
        .write("problems/sum/model.py", model)
        .write("problems/sum/reading.py", "import sys\ndef text(n): return open(sys.argv[n]).read()\n")
        .write("problems/sum/judge.py", checker);
    let ran = course.run("handout --reveal judge.py");
    assert!(course.texts_below(HANDOUT).iter().all(|(_, text)| !text.contains("trick")));
    ran.exits(0).says(&["left out of the handout: sample/1", "--reveal model.py"]);
    course.run("handout --reveal judge.py --reveal model.py").exits(0);
    assert!(names_in(&course).iter().any(|name| name.ends_with("reading.py")));
}

#[test]
fn only_the_files_that_hold_nothing_hidden_go_out_of_a_suite() {
    needs(&["python3"]);
    let course = Course::with_manifest(
        "reference = 'calc.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['checks', 'oracle.py']",
    );
    let solution = "def same(n): return n # trick\n";
    course.write("problems/sum/calc.py", solution).write("problems/sum/oracle.py", solution);
    let file = |imports: &str, cases: &[(&str, &str)]| {
        let case = |(name, visibility): &(&str, &str)| {
            format!(
                "    def test_{name}(self): self.assertEqual(calc.same('{name}'), '{name}')\n    test_{name}.__visibility__ = '{visibility}'\n"
            )
        };
        format!(
            "import unittest, {imports}\nclass T(unittest.TestCase):\n{}",
            cases.iter().map(case).collect::<String>()
        )
    };
    course.write("problems/sum/checks/test_open.py", file("calc", &[("plain", "visible")]));
    course.write(
        "problems/sum/checks/test_mixed.py",
        file("calc", &[("near", "visible"), ("trick", "hidden")]),
    );
    course.write("problems/sum/checks/test_peek.py", file("calc, oracle", &[("peek", "visible")]));
    course.run("handout").exits(0).says(&[
        "1 test in the handout, and 1 hidden",
        "test_near",
        "test_peek",
        "oracle.py",
    ]);
    for (name, text) in course.texts_below(HANDOUT) {
        assert!(!text.contains("trick"), "{name}");
    }
    course.write("report/handout/calc.py", "def same(n): return n\n");
    course.run_in(HANDOUT, "check").exits(0).says(&["unit/checks.test_open.T.test_plain AC"]);
}

#[test]
fn nothing_is_written_that_is_wrong_or_gives_the_teacher_away() {
    let refuses = |manifest: &str, words: &str| {
        let course = Course::with_sum();
        let manifest = manifest.replace("COURSE/", &course.path("").display().to_string());
        course.write("problems/sum/problem.toml", format!("time_limit = 5\n{manifest}"));
        course.write("problems/sum/right.sh", ADDS).write("problems/sum/wrong.sh", SUBTRACTS);
        course.run("handout").exits(2).says(&[words]);
        assert!(!course.path(HANDOUT).exists());
    };
    refuses("reference = 'wrong.sh'", "the reference solution wrong.sh gets WA");
    refuses("reference = 'right.sh'\nstarter = 'right.sh'", "the starter of sum is its reference solution");
    refuses("[language.c]\ncompile = 'gcc -ICOURSE/include -o main {sources}'", "names your folder");
    let course = Course::with_sum();
    course.run("handout --with-binary").exits(2).says(&["not the static one", "--binary PATH"]);
    course.run("handout --out .").exits(2).says(&["holds the problem sum itself"]);
    course.run("handout --out problems/sum/given").exits(2).says(&["is inside the problem sum"]);
}

#[test]
fn a_new_handout_replaces_only_what_the_last_one_wrote() {
    let course = Course::with_sum();
    course.run("handout").exits(0);
    course.write("report/handout/extra.txt", "mine");
    let manifest = "time_limit = 5\n[[test]]\nname = 'sample/1'\nvisible = false";
    course.write("problems/sum/problem.toml", manifest);
    course.run("handout").exits(0).says(&["also holds extra.txt", "no test is visible"]);
    assert!(!course.path("report/handout/grader-tests/sum/tests").exists());
    course.write("report/handout/README.md", "edited");
    course.run("handout").exits(2).says(&["README.md is yours or was edited"]);
    assert_eq!(
        [course.read("report/handout/README.md"), course.read("report/handout/extra.txt")],
        ["edited", "mine"]
    );
}

#[test]
fn a_changed_test_and_a_newer_handout_are_refused() {
    let course = Course::with_sum();
    course.run("handout").exits(0);
    course
        .write("report/handout/sum.sh", SUBTRACTS)
        .write("report/handout/grader-tests/sum/tests/sample/1.ans", "-1\n");
    course.run_in(HANDOUT, "check").exits(2).says(&["1.ans is missing or was changed", "fresh copy"]);
    course.write(
        "report/handout/grader-tests/sum/handout.json",
        r#"{"format": 2, "version": "9.0.0", "new": 1}"#,
    );
    course.run_in(HANDOUT, "check").exits(2).says(&["has format 2", "install grader 9.0.0"]);
}

#[test]
fn a_handout_and_a_report_never_share_a_folder() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).run("handout").exits(0);
    for out in [HANDOUT, "report/handout/marks"] {
        course.run(&format!("grade --out {out}")).exits(2).says(&["students would get the results"]);
    }
    course.run("grade --out term/hw1").exits(0);
    for out in ["term/hw1", "term"] {
        course.run(&format!("handout --out {out}")).exits(2).says(&["holds a report"]);
    }
}

#[test]
fn a_stored_handout_of_format_1_opens() {
    needs(&["python3"]);
    let course = Course::new();
    copy(repository().join("tests/handout-1"), course.path("handout"));
    let checked = course.run_in("handout", "check --json").exits(1).json();
    let tests = items(&checked, "problems").iter().flat_map(|problem| items(problem, "tests"));
    let verdicts = Vec::from_iter(tests.map(|test| test["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["AC", "WA", "AC", "WA", "WA", "AC"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn where_no_sandbox_works_check_runs_without_one_and_says_so() {
    let course = Course::with_sum();
    course.run("handout").exits(0);
    course.write("report/handout/sum.sh", ADDS);
    // The limit belongs to the test's own user namespace, not to the machine.
    let script = "echo 0 > /proc/sys/user/max_user_namespaces && GRADER_LANDLOCK_ABI=0 exec \"$0\" check";
    let mut command = crate::sandbox::in_own_namespaces(&course, script);
    Ran::from(command.current_dir(course.path(HANDOUT)).output().unwrap())
        .exits(0)
        .says(&["ran without a sandbox"]);
}

#[test]
fn what_lies_beside_the_visible_things_stays_with_the_teacher() {
    let test = |name: &str, file: &str| format!("[[test]]\nname = '{name}'\nargs = ['data/{file}']\n");
    let tests = test("sample", "shown.txt") + &test("deep", "deep.txt");
    let course =
        Course::with_manifest(&format!("reference = 'cat.sh'\nfiles = ['data']\nstarter = 'start'\n{tests}"));
    let files =
        [("cat.sh", "#!/bin/sh\ncat $1\n"), ("data/shown.txt", "plain"), ("start/sum.sh", "#!/bin/sh\n")];
    let secrets = ["data/deep.txt", "statement.solution.md", "how.png"].map(|name| (name, "trick"));
    for (name, text) in files.into_iter().chain(secrets).chain([("statement.md", "<!-- ![](how.png) -->")]) {
        course.write(&format!("problems/sum/{name}"), text);
    }
    course.run("handout").exits(0).says(&["1 test in the handout"]);
    assert_eq!(course.texts_below(HANDOUT).iter().find(|(_, text)| text.contains("trick")), None);
    course.add_test("sum", "secret/1", "77 78\n", "").write("problems/sum/start/copy.in", "77 78\n");
    course.write("problems/sum/cat.sh", "#!/bin/sh\ncat ${1:-/dev/null}\n");
    course.run("handout").exits(2).says(&["`copy.in` in the starter of sum belongs to the hidden tests"]);
}

#[test]
fn the_handouts_own_files_are_nobodys_program() {
    let course = Course::with_sum();
    course
        .add_test("other", "sample/1", "1 1\n", "2\n")
        .write("problems/other/problem.toml", "time_limit = 5");
    course.write("binary", "#!/bin/sh\n").run("handout --for classroom50 --binary binary").exits(0);
    fs::create_dir(course.path("submissions")).unwrap();
    copy(course.path(HANDOUT), course.path("submissions/ada"));
    assert_eq!(course.grade("problems/sum")["results"][0]["verdict"], "MISSING");
    course.write("submissions/ada/sum/main.sh", ADDS);
    course.run_in("submissions/ada/sum", "check main.sh").exits(0);
    course.write("submissions/ada/grader-tests/sum/sum.sh", ADDS);
    course.run_in("submissions/ada", "check").exits(2).says(&["sum.sh is among the tests"]);
}
