//! What a class looks like on a real pseudo-terminal, which `script` provides.

use crate::support::{ADDS, Course, GRADER, Ran, SUBTRACTS, assert_has, items, needs};

const SUMMARY_NOTE: &str = "--table prints every row";
/// It stands under each wrong submission in the table.
const ROW_MESSAGE: &str = "sample/1, line 1: expected 3, got -1";

/// The roster has so many students. The first hands in nothing, and every other one of the rest is wrong.
fn class_of(students: usize) -> Course {
    let course = Course::with_sum();
    let roster = (1..=students).map(|number| format!("s{number},Pupil No{number}\n"));
    course.write("roster.csv", format!("id,name\n{}", String::from_iter(roster)));
    course.write("grader.toml", "[assignment.hw]\nproblems = [\"problems/sum\"]\nsubmissions = \"submissions\"\nroster = \"roster.csv\"\n");
    for number in 2..=students {
        course.write(&format!("submissions/s{number}/sum.sh"), [SUBTRACTS, ADDS][number % 2]);
    }
    course
}

/// Runs the grader on a terminal of 80 columns. Both of its streams are in `stdout`, without colours.
fn on_terminal(course: &Course, rows: usize, arguments: &str) -> Ran {
    let line = format!("stty cols 80 rows {rows}; {} {arguments}", shlex::try_quote(GRADER).unwrap());
    let mut script = course.program("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    script.env("SHELL", "/bin/sh").env("TERM", "xterm").env("NO_COLOR", "1");
    Ran::from(script.output().unwrap()).exits(0)
}

#[test]
#[ignore = "needs the `script` program"]
fn a_large_class_is_summed_up_unless_the_table_fits_or_is_asked_for() {
    needs(&["script"]);
    let course = class_of(30);
    let short = on_terminal(&course, 24, "grade -a hw").says(&[
        "Summary (30 students, 1 problem, out of 100)",
        "sum: wrong answer on 2 tests, such as sample/1: line 1: expected 3, got -1 (15 students, such as",
        "Handed in nothing 1 s1 (Pupil No1)",
        SUMMARY_NOTE,
        "report/hw/report.html",
        "29 builds, 87 runs left",
        "writing the reports",
    ]);
    assert!(!short.stdout.contains(ROW_MESSAGE), "{}", short.stdout);
    for (rows, arguments) in [(24, "grade -a hw --table"), (24, "grade -a hw | cat"), (60, "grade -a hw")] {
        let whole = on_terminal(&course, rows, arguments).stdout;
        assert_eq!(
            (whole.matches(ROW_MESSAGE).count(), whole.contains(SUMMARY_NOTE)),
            (15, false),
            "{whole}"
        );
    }
    on_terminal(&course, 10, "gradebook").says(&["30 students, 1 assignment", SUMMARY_NOTE]);
    on_terminal(&course, 10, "gradebook --table").says(&["s30 Pupil No30"]);
    course.run("grade --shard 1/1 --out shard").exits(0);
    on_terminal(&course, 24, "merge shard").says(&[SUMMARY_NOTE]);
    on_terminal(&course, 24, "merge shard --table").says(&[ROW_MESSAGE]);
}

#[test]
#[ignore = "needs the `script` program"]
fn a_small_class_gets_its_table_on_any_screen() {
    needs(&["script"]);
    on_terminal(&class_of(12), 5, "grade").says(&[ROW_MESSAGE]);
}

#[test]
#[ignore = "needs the `script` program"]
fn a_warning_about_many_students_is_given_once_and_the_report_names_them_all() {
    needs(&["script"]);
    let course = class_of(30);
    let marks = (1..=30).map(|number| format!("s{number},sum,200\n"));
    course.write("marks.csv", format!("student,problem,adjust\n{}", String::from_iter(marks)));
    let (arguments, start) =
        ("grade -a hw --overrides marks.csv", "above the maximum. 30 students: s1 (Pupil No1),");
    let short = on_terminal(&course, 24, arguments).says(&[start, "report.html has every warning in full"]);
    assert!(!short.stdout.contains("No30"), "{}", short.stdout);
    let report = course.report("report/hw");
    let [warning] = items(&report, "warnings") else { panic!("{}", report["warnings"]) };
    assert_has(warning.as_str().unwrap(), &[start, "s30 (Pupil No30)"]);
    on_terminal(&course, 24, &format!("{arguments} --table")).says(&[warning.as_str().unwrap()]);
}
