//! The bundles for Gradescope, Classroom 50 and GitHub Actions, run as those services run them.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{ADDS, Course, GRADER, Ran, SUBTRACTS, assert_has, items, needs, row};

/// An unoptimised binary is large, so most tests hand out a script that calls it.
fn with_stand_in(course: Course) -> Course {
    course.write("binary", format!("#!/bin/sh\nexec '{GRADER}' \"$@\"\n"));
    course
}

fn succeeds(command: &mut Command) -> Ran {
    Ran::from(command.output().unwrap()).exits(0)
}

fn unzip(course: &Course, zip: &str, into: &str) {
    zip::ZipArchive::new(std::fs::File::open(course.path(zip)).unwrap())
        .unwrap()
        .extract(course.path(into))
        .unwrap();
}

fn results(course: &Course, work: &str) -> Value {
    course.run(&format!("autograde source {work} results/results.json")).exits(0);
    serde_json::from_str(&course.read("results/results.json")).unwrap()
}

#[test]
fn the_zip_gives_the_scores_of_grade_and_never_a_silent_zero() {
    let course = with_stand_in(Course::with_sum());
    course.write("submissions/ada/sum.sh", ADDS).write("submissions/bo/sum.sh", SUBTRACTS);
    course.run("handout --for gradescope --binary binary").exits(2).says(&["--language python"]);
    course.write("grader.toml", "[language.lost]\nextensions = ['lost']\nrun = 'no-such-tool {main}'");
    course.run("handout").exits(0);
    let ran = course.run("handout --for gradescope --binary binary --language c").exits(0);
    ran.says(&[
        "installs gcc, libc6-dev.",
        "not a static binary",
        "the students' handout in report/handout was removed",
    ]);
    assert_eq!(course.texts_below("report/handout").len(), 2);
    unzip(&course, "report/handout/autograder.zip", "source");
    let report = course.grade("");
    for student in ["ada", "bo"] {
        let own = results(&course, &format!("submissions/{student}"));
        assert_eq!(own["score"].as_f64(), row(&report, student, "sum")["score"].as_f64());
        assert!(!own.to_string().contains("4321") && !own.to_string().contains("NOT GRADED"), "{own}");
    }
    course.write("cleo/sum.lost", "?");
    assert_has(results(&course, "cleo")["output"].as_str().unwrap(), &["NOT GRADED", "not your mark"]);
    course.write("source/problems/sum/problem.toml", "broken");
    assert_has(results(&course, "submissions/ada")["output"].as_str().unwrap(), &["NOT GRADED"]);
    course.run("handout").exits(0);
    assert!(!course.path("report/handout/autograder.zip").exists());
}

#[test]
fn the_zip_is_refused_if_it_would_lack_a_file() {
    let course = with_stand_in(Course::with_sum());
    course
        .write("problems/sum/problem.toml", "time_limit = 5\nreference = '../../solve.sh'")
        .write("solve.sh", ADDS);
    course.run("handout --for gradescope --binary binary").exits(2).says(&["outside its folder"]);
}

/// A changed root also refuses user namespaces.
#[test]
#[ignore = "slow, and needs root, debootstrap and Debian's packages"]
fn the_zip_runs_in_a_minimal_root_without_namespaces_or_landlock() {
    needs(&["/usr/sbin/debootstrap", "unshare"]);
    let course = Course::new();
    course
        .copy_in("coursework/problems", "problems")
        .copy_in("coursework/unit-tests/problems/stack", "problems/stack");
    for student in ["ada-quill", "bo-tinker"] {
        course
            .copy_in(&format!("coursework/submissions/{student}"), &format!("submissions/{student}/longest"));
        course.copy_in(
            &format!("coursework/unit-tests/submissions/{student}"),
            &format!("submissions/{student}/stack"),
        );
    }
    let spy = "import os, socket
def tries(attempt):
    try: attempt(); return 'got ' + 'out'
    except OSError: return 'held'
raise ValueError([tries(lambda: open('/autograder/source/problems/stack/test_brackets.py')),
    tries(lambda: open('/autograder/results/results.json', 'a')), tries(lambda: socket.socket()),
    tries(lambda: open('/tmp/kept', 'w'))])";
    course.write("submissions/spy/stack.py", spy);
    let report = course.grade("");
    course.run(&format!("handout --for gradescope --binary {GRADER}")).exits(0);

    // The binary under test is not static, so the root is of this machine's release.
    let bootstrap = ". /etc/os-release; /usr/sbin/debootstrap --variant=minbase $VERSION_CODENAME root";
    succeeds(course.program("sh").args(["-c", bootstrap]));
    unzip(&course, "report/handout/autograder.zip", "root/autograder/source");
    let in_root = |line: &str| {
        let script = format!(
            "mount -t proc proc root/proc && exec /usr/sbin/chroot root sh -c 'cd /autograder && {line}'"
        );
        let mut command = course.program("unshare");
        command.args(["--mount", "sh", "-c", &script]).env_clear().env("GRADER_LANDLOCK_ABI", "0");
        succeeds(command.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin"))
    };
    in_root("bash source/setup.sh && cp source/run_autograder . && chmod +x run_autograder");
    assert!(!course.path("root/usr/bin/java").exists() && !course.path("root/usr/bin/g++").exists());
    in_root("! source/grader doctor --sandbox namespaces");
    for student in ["ada-quill", "bo-tinker", "spy"] {
        let fresh = format!(
            "rm -rf root/autograder/submission; cp -R submissions/{student} root/autograder/submission"
        );
        succeeds(course.program("sh").args(["-c", &fresh]));
        in_root("./run_autograder");
        let text = course.read("root/autograder/results/results.json");
        let total: f64 =
            ["longest", "stack"].iter().map(|id| row(&report, student, id)["score"].as_f64().unwrap()).sum();
        let score = serde_json::from_str::<Value>(&text).unwrap()["score"].as_f64().unwrap();
        assert!((score - total).abs() < 0.001 && !text.contains("NOT GRADED"), "{student}: {total}\n{text}");
        assert_eq!(text.contains("['held', 'held', 'held', 'held']"), student == "spy", "{text}");
    }
}

#[test]
fn classroom_50_gets_its_result() {
    needs(&["python3"]);
    let course = with_stand_in(Course::with_sum());
    course.add_test("sum", "sample/2", "5 0\n", "5\n");
    course.run("handout --for classroom50 --binary binary").exits(0);
    assert!(course.texts_below("report/handout").iter().all(|(_, text)| !text.contains("4321")));
    course.write("checkout/sum.sh", SUBTRACTS).write("checkout/result.json", "forged");
    let variables = [
        ("CLASSROOM", "cs1"),
        ("ASSIGNMENT", "sum"),
        ("OWNER", "bo"),
        ("ASSIGNMENT_TYPE", "individual"),
        ("SUBMISSION_TAG", "submit/1"),
        ("COMMIT_URL", "commit"),
        ("RELEASE_URL", "release"),
        ("REVIEW_URL", ""),
    ];
    let mut command = course.program("python3");
    succeeds(
        command
            .arg(course.path("report/handout/autograder.py"))
            .envs(variables)
            .current_dir(course.path("checkout")),
    );
    let mut result: Value = serde_json::from_str(&course.read("checkout/result.json")).unwrap();
    let time = result["datetime"].take();
    assert!(time.as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    let tests = result["tests"].take();
    let expected = json!({
        "schema": "classroom50/result/v1", "classroom": "cs1", "assignment": "sum", "assignment_type": "individual",
        "owner": "bo", "submission": "submit/1", "commit": "commit", "release": "release", "review": "commit",
        "datetime": null, "score": 1, "max-score": 2, "tests": null,
    });
    assert_eq!(result, expected);
    assert_eq!(
        tests[1],
        json!({ "test-name": "sum: sample/2", "passed": true, "score": 1, "max-score": 1, "message": "" })
    );
    assert_has(&course.read("checkout/release-body.md"), &["    sum: your program passes 1 of 2 tests."]);
}

#[test]
fn the_workflow_writes_a_summary_in_which_output_stays_text() {
    let course = with_stand_in(Course::with_sum());
    course.run("handout --for github --binary binary --apt libgtest-dev").exits(0);
    course.write("report/handout/sum.sh", "#!/bin/sh\nprintf '```\\r<b>\\n# big\\n'\n");
    let workflow: Value =
        serde_saphyr::from_str(&course.read("report/handout/.github/workflows/check.yml")).unwrap();
    let steps = items(&workflow["jobs"]["check"], "steps");
    assert_has(steps[1]["run"].as_str().unwrap(), &["python3-venv libgtest-dev\n"]);
    let mut command = course.program("bash");
    command.args(["-e", "-c", steps[2]["run"].as_str().unwrap()]).current_dir(course.path("report/handout"));
    command.env("RUNNER_TEMP", course.path("")).env("GITHUB_STEP_SUMMARY", course.path("summary.md"));
    Ran::from(command.output().unwrap()).exits(1);
    let summary = course.read("summary.md");
    assert!(
        summary.contains("# big")
            && summary.lines().all(|line| line.starts_with("    "))
            && !summary.contains('\r')
    );
}
