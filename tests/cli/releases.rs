//! The courses and reports that earlier releases stored, which every later release must open whole.

use serde_json::{Value, json};

use crate::support::{ADDS, Course, items, marks, needs, row};

const STORED: [&str; 3] = ["tests/format-1", "tests/release-1.1", "tests/release-1.2"];

fn with_report_of(release: &str) -> Course {
    let course = Course::new();
    course.copy_in(&format!("{release}/report.json"), "report/report.json");
    course
}

fn graded_course_of(release: &str) -> Course {
    let course = Course::new();
    course.copy_in(&format!("{release}/course"), ".");
    course.copy_in(&format!("{release}/report.json"), "report/hw/report.json");
    course
}

/// The gradebook's column for the one assignment.
fn totals(course: &Course) -> Vec<String> {
    course.run("gradebook").exits(0);
    let total = |line: &String| line.split('|').nth(2).unwrap().to_owned();
    course.table("report/gradebook.csv")[1..].iter().map(total).collect()
}

/// Grades the stored course afresh, and expects the marks of the stored report.
fn assert_grades_as_it_did(release: &str, arguments: &str) {
    let (course, stored) = (Course::new(), with_report_of(release).report("report"));
    let report = course.copy_in(&format!("{release}/course"), ".").grade(arguments);
    assert_eq!(marks(&report), marks(&stored));
    assert_holds(&report["manual"], &stored["manual"]);
}

/// Later releases may add keys, but must keep every value.
#[track_caller]
fn assert_holds(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => fields.iter().for_each(|(key, old)| assert_holds(&new[key], old)),
        Value::Array(list) => list.iter().enumerate().for_each(|(index, old)| assert_holds(&new[index], old)),
        _ => assert_eq!(new, old),
    }
}

#[test]
fn the_course_of_release_1_0_grades_as_it_did() {
    needs(&["python3"]);
    assert_grades_as_it_did(STORED[0], "--roster roster.csv --overrides overrides.csv");
}

#[test]
fn the_course_of_release_1_1_grades_as_it_did() {
    needs(&["python3", "gcc", "make"]);
    assert_grades_as_it_did(STORED[1], "-a hw");
}

#[test]
fn the_course_of_release_1_2_grades_as_it_did() {
    needs(&["python3", "awk"]);
    assert_grades_as_it_did(STORED[2], "-a hw");
}

#[test]
fn every_stored_report_opens_whole() {
    for release in STORED {
        let course = with_report_of(release);
        for format in ["json", "csv", "html", "feedback", "xlsx", "markdown", "junit"] {
            course.run(&format!("export {format}")).exits(0);
        }
        assert_holds(&course.report("report/export"), &course.report("report"));
    }
}

#[test]
fn a_stored_report_still_explains_its_marks() {
    with_report_of(STORED[0]).run("show s2 sum small/2").exits(0).says(&["expected 5, got -1"]);
    let course = with_report_of(STORED[1]);
    course.run("show s2").exits(0).says(&[
        "Appeal upheld",
        "penalty 20%",
        "ValueError",
        "heap-buffer-overflow",
    ]);
    course.run("export csv").exits(0);
    let expected = [
        "student|name|greet|tides|twice|style|total|late|days_late",
        "s1|Ada Quill|20|40|30|9|99||0",
        "s2|Bo Tinker|12|12|16|4|44|yes|1",
        "s3|Cleo Marsh|0|40|15|7|62||0",
        "s4|Fay Nimbus|0|0|0|0|0||0",
    ];
    assert_eq!(course.table("report/export/grades.csv"), expected);
}

#[test]
fn the_schemas_name_every_key_of_the_stored_files() {
    let schema = |name: &str| Course::new().run(&format!("schema {name}")).exits(0).json();
    let (of_report, of_manifest) = (schema("report"), schema("manifest"));
    assert_eq!(of_manifest["additionalProperties"], false);
    let assert_names = |schema: &Value, key: &String| assert!(schema["properties"][key].is_object(), "{key}");
    for release in STORED {
        let course = with_report_of(release);
        let stored = course.report("report");
        stored.as_object().unwrap().keys().for_each(|key| assert_names(&of_report, key));
        for row in items(&stored, "results") {
            row.as_object().unwrap().keys().for_each(|key| assert_names(&of_report["$defs"]["Row"], key));
        }
        course.copy_in(&format!("{release}/course"), ".");
        for problem in items(&stored, "problems") {
            let text = course.read(&format!("problems/{}/problem.toml", problem["id"].as_str().unwrap()));
            text.parse::<toml::Table>().unwrap().keys().for_each(|key| assert_names(&of_manifest, key));
        }
    }
}

/// The rows that are stale once the stored course has had this edit, and one of its students is graded again.
fn stale_after(release: &str, arguments: &str, edit: impl Fn(&Course)) -> Vec<String> {
    let course = with_report_of(release);
    edit(course.copy_in(&format!("{release}/course"), "."));
    let report = course.grade(&format!("{arguments} --student s1 --out report"));
    assert_eq!(
        items(&report, "results").len(),
        items(&with_report_of(release).report("report"), "results").len()
    );
    let stale = items(&report, "results").iter().filter(|row| row["stale"] == true);
    stale
        .map(|row| format!("{}/{}", row["student"].as_str().unwrap(), row["problem"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_stored_row_stands_while_its_tests_points_limits_and_sources_are_todays() {
    assert_eq!(stale_after(STORED[0], "--roster roster.csv", |_| {}), [""; 0]);
    assert_eq!(stale_after(STORED[1], "-a hw", |_| {}), [""; 0]);
    assert_eq!(stale_after(STORED[2], "-a hw", |_| {}), [""; 0]);
    let with_more_memory = |course: &Course| {
        let path = "problems/greet/problem.toml";
        course.write(path, format!("memory_limit = 300\n{}", course.read(path)));
    };
    assert_eq!(stale_after(STORED[1], "-a hw", with_more_memory), ["s2/greet", "s3/greet", "s4/greet"]);
    let resubmitted = |course: &Course| _ = course.write("submissions/s2/1/greet.c", "print('Hello')\n");
    assert_eq!(stale_after(STORED[1], "-a hw", resubmitted), ["s2/greet"]);
}

/// Reports store fingerprints. If this fails, the fingerprint needs a new version.
#[test]
fn the_fingerprints_of_a_stored_course_do_not_change() {
    let course = Course::new();
    let report = course.copy_in(&format!("{}/course", STORED[1]), ".").grade("-a hw --student s4");
    let fingerprints: Vec<_> =
        items(&report, "problems").iter().map(|problem| problem["fingerprint"].clone()).collect();
    assert_eq!(
        fingerprints,
        [
            "2:1acb9897bfd0a07f9d151bd4173afde1",
            "2:b4411c2d4db8b8f75b16fd9d12882460",
            "2:99b32ec7324cb5fd5f1a41122685a983"
        ]
    );
    assert_eq!(
        row(&course.grade("-a hw --student s2 --problem greet"), "s2", "greet")["programs"][0],
        "7134fb992c87b066ce4531dedd134859"
    );
}

#[test]
fn a_row_is_stale_only_through_a_language_that_it_used() {
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum.py", "print(3)\n")
        .write("submissions/bo/sum", ADDS)
        .write("submissions/cleo/sum", ADDS);
    course.grade("");
    let stale = |settings: &str| {
        let report = course.write("grader.toml", settings).grade("--student cleo");
        ["ada", "bo"].map(|student| row(&report, student, "sum")["stale"] == true)
    };
    assert_eq!(
        stale("[language.ruby]\nenv = 'A=1'\n[language.python]\ninstall = 'a snake'\n"),
        [false, false]
    );
    assert_eq!(stale("[language.python]\nenv = 'A=1'\n"), [true, false]);
}

#[test]
fn a_report_of_release_1_1_has_todays_marks_without_being_graded_again() {
    let course = graded_course_of(STORED[1]);
    let totals = || totals(&course);
    assert!(course.run("status").exits(0).stderr.is_empty());
    assert_eq!(totals(), ["99", "44", "62", "0"]);
    let marks = course.read("marks.csv");
    course.write("marks.csv", format!("{marks}s1,greet,,-2,Magic numbers\n"));
    course.write("submissions/s3/1/greet.c", "int main(void) { return 0; }\n");
    assert_eq!(totals(), ["97", "44", "", "0"]);

    for gone in ["problems", "submissions"] {
        std::fs::remove_dir_all(course.path(gone)).unwrap();
    }
    assert_eq!(totals(), ["99", "44", "62", "0"]);
}

#[test]
fn a_report_of_release_1_1_keeps_what_its_last_run_was_given() {
    let course = Course::new();
    course
        .copy_in(&format!("{}/course", STORED[1]), ".")
        .copy_in(&format!("{}/course/submissions/s3", STORED[1]), "late/s3");
    std::fs::remove_dir_all(course.path("submissions/s3")).unwrap();
    let mut stored = with_report_of(STORED[1]).report("report");
    stored["submissions_path"] = json!(course.path("late"));
    stored["assignment"]["sheets"] = json!({"appeals.csv": "gone"});
    course.write("report/hw/report.json", stored.to_string()).write("marks.csv", "student,problem,score\n");
    course.run("export json -a hw").exits(0).says(&["graded with --overrides"]);
    assert_eq!(marks(&course.report("report/hw/export")), marks(&stored));
    let late = course.path("late");
    assert_eq!(
        marks(&course.grade(&format!("-a hw problems {} --problem greet", late.display())))[..3],
        marks(&stored)[..3]
    );
}

#[test]
fn an_archived_mark_stands_though_todays_rules_would_give_another() {
    let course = with_report_of(STORED[1]);
    let mut stored = course.report("report");
    // Release 1.1 took a late flag without a time for a time after the grace period.
    stored["assignment"]["dates"] = json!({});
    stored["assignment"]["late"] = json!({"percent_flat": 20, "grace_seconds": 60});
    course.write("report/report.json", stored.to_string());
    course.run("show s2").exits(0).says(&["Total: 44 of 100", "stands as it was stored"]);
}

#[test]
fn the_marking_of_release_1_2_counts_and_follows_its_rubric() {
    let course = graded_course_of(STORED[2]);
    assert!(course.run("status").exits(0).stderr.is_empty());
    assert_eq!(totals(&course), ["115", "45", "99", "0", "EX"]);
    course.run("show -a hw s2").exits(0).says(&[
        "Rubric: -3 (The first row is written out) [steps.py:2]",
        "Comment: What if it is empty? [stack.py:1-2]",
        "Free days: 1 spent",
    ]);
    let rubric = course.read("marking/hw/rubric.toml");
    course.write("marking/hw/rubric.toml", rubric.replace("points = -2", "points = -4"));
    assert_eq!(totals(&course), ["115", "43.2", "99", "0", "EX"]);
}

#[test]
fn a_report_of_release_1_2_remembers_what_it_uploaded() {
    let course = graded_course_of(STORED[2]);
    let on_site = course.read("canvas.csv").replace("bo,A,", "bo,A,45").replace("cleo,A,", "cleo,A,70");
    course.write("canvas.csv", on_site);
    course.write("marks-ben.csv", course.read("marks-ben.csv").replace(",-1,", ",-11,"));
    course.run("export canvas -a hw --sheet canvas.csv").exits(0);
    let upload = course.read("report/hw/export/canvas.csv");
    assert!(upload.contains("bo,A,36") && !upload.contains("cleo"), "{upload}");
}

#[test]
fn the_handout_of_release_1_2_still_checks_a_students_work() {
    needs(&["python3", "awk"]);
    let course = Course::new();
    course.copy_in(&format!("{}/handout", STORED[2]), "handout");
    course.copy_in(&format!("{}/course/first", STORED[2]), "work");
    course.run_in("handout", "check ../work/s1/1").exits(0);
    let checked = course.run_in("handout", "check --json ../work/s2/1").exits(1).json();
    let tests = items(&checked, "problems").iter().flat_map(|problem| items(problem, "tests"));
    let verdicts = Vec::from_iter(tests.map(|test| test["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["WA", "AC", "AC", "PC"]);
}
