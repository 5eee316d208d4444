//! What is hidden stays out of a student's feedback.

use crate::packages_support::{NEW, Package, sh};
use crate::support::{Course, SUBTRACTS, assert_has, row};

/// The student's feedback as text and as a page.
fn letters(course: &Course, student: &str) -> [String; 2] {
    course.run("export feedback-html").exits(0);
    [format!("feedback/{student}.txt"), format!("export/feedback/{student}.html")]
        .map(|file| course.read(&format!("report/{file}")))
}

#[test]
fn a_test_under_secret_is_no_sample_whatever_its_name() {
    let course = Course::with_sum();
    course
        .add_test("sum", "secret/sample-like", "86420 1\n", "86421\n")
        .write("submissions/ada/sum", SUBTRACTS)
        .grade("");
    for feedback in letters(&course, "ada") {
        assert!(feedback.contains("secret/sample-like") && !feedback.contains("8642"), "{feedback}");
    }
}

#[test]
fn a_counterexample_is_no_hidden_test_even_from_the_cache() {
    let course = Course::new();
    let manifest = |visible: bool| {
        let programs = "generator = 'make'\nstress = '{size}'\nreference = 'solve'";
        format!("time_limit = 5\n{programs}\n[[group]]\nname = 'more'\nvisible = {visible}\n")
    };
    course.write("problems/echo/make", sh("echo $1")).write("problems/echo/solve", sh("read x; echo $x"));
    course.add_test("echo", "more/1", "  1 \n\n", "1\n").write("submissions/ada/echo", sh("echo no"));
    for (visible, input) in [(true, "1\n"), (false, "2\n")] {
        let report = course.write("problems/echo/problem.toml", manifest(visible)).grade("--counterexamples");
        assert_eq!(row(&report, "ada", "echo")["counterexample"]["input"], input);
    }
}

#[test]
fn a_judges_message_is_for_staff_alone() {
    let kattis = Course::new();
    let validator = sh("echo for-staff > $3/judgemessage.txt; echo for-all > $3/teammessage.txt; exit 43");
    Package::kattis(&kattis, NEW)
        .echo_tests(&["sample/1", "secret/1"])
        .file("output_validator/run", &validator);

    let cms = Course::new();
    cms.write(
        "problems/p/problem.toml",
        "time_limit = 5\n[checker]\nkind = 'program'\nprogram = 'check'\nprotocol = 'cms'\n",
    );
    cms.add_test("p", "sample/1", "1\n", "1\n")
        .write("problems/p/check", sh("echo 0; echo 'for-all\nfor-staff' >&2"));
    for course in [kattis, cms] {
        let report = course.write("submissions/ada/p", sh("echo 2")).grade("");
        assert_has(row(&report, "ada", "p")["message"].as_str().unwrap(), &["for-all", "for-staff"]);
        course.run("export gradescope").exits(0);
        for text in letters(&course, "ada").into_iter().chain([course.read("report/export/results.json")]) {
            assert!(text.contains("for-all") && !text.contains("for-staff"), "{text}");
        }
    }
}

#[test]
fn a_kept_row_shows_nothing_of_a_hidden_test_whose_name_is_now_visible() {
    let course = Course::with_manifest("[[test]]\nname = 'one'\nstdin = '86420 1'\nstdout = '86421'");
    course.write("submissions/ada/sum", SUBTRACTS).write("submissions/bo/sum", SUBTRACTS).grade("");
    let renamed = course.read("problems/sum/problem.toml").replace("'one'", "'two'");
    let shown = "[[test]]\nname = 'one'\nstdin = '2 1'\nstdout = '3'\nvisible = true";
    course.write("problems/sum/problem.toml", format!("{renamed}\n{shown}")).grade("--student ada");
    for feedback in letters(&course, "bo") {
        assert!(feedback.contains("the tests have changed") && !feedback.contains("864"), "{feedback}");
    }
}

#[test]
fn a_kept_row_does_not_name_a_case_that_is_gone() {
    let manifest = |name: &str| {
        let report = format!("<testsuite><testcase name=\"{name}\"/></testsuite>");
        let run = format!("run = '''bash sum.sh | grep -q ok && echo '{report}' > $JUNIT_XML'''");
        format!(
            "time_limit = 5\nreference = 'sum.sh'\n[[suite]]\nname = 'unit'\nframework = 'command'\n{run}"
        )
    };
    let course = Course::new();
    course.write("submissions/ada/sum.sh", sh("echo ok")).write("submissions/bo/sum.sh", sh("echo no"));
    course.write("problems/sum/sum.sh", sh("echo ok"));
    course.write("problems/sum/problem.toml", manifest("is 86420")).grade("");
    course.write("problems/sum/problem.toml", manifest("gives 86420")).grade("--student ada");
    for feedback in letters(&course, "bo") {
        assert!(feedback.contains("an earlier test") && !feedback.contains("86420"), "{feedback}");
    }
}

#[test]
fn a_folder_of_a_visible_test_must_not_hold_a_hidden_input() {
    let test = |name: &str, file: &str| {
        format!("[[test]]\nname = '{name}'\nstdin_file = 'io/{file}'\nstdout = '3'\n")
    };
    let course =
        Course::with_manifest(&format!("files = 'io'\n{}{}", test("sample", "a"), test("more", "b")));
    course.write("problems/sum/io/a", "2 1").write("problems/sum/io/b", "1 2");
    course.write("submissions/ada/sum", SUBTRACTS).run("grade").exits(2).says(&["would show `io/b`"]);
    let manifest = course.read("problems/sum/problem.toml");
    course.write("problems/sum/problem.toml", manifest.replace("'sample'", "'first'")).grade("");
}
