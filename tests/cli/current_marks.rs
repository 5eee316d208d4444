//! A mark that leaves the grader is today's, or it is unknown.

use std::fs;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, marks, needs};

pub const HEADER: &str = "student,problem,score,adjust,note\n";

/// Ada's program is right, and Bo's earns a third. `more` goes into `[assignment.hw]`.
pub fn course(more: &str) -> Course {
    let course = Course::with_sum();
    course.write("grader.toml", format!("timezone = 'UTC'\nroster = 'class.csv'\n[assignment.hw]\n{more}"));
    course
        .write("class.csv", "id\nada\nbo\n")
        .write("submissions/ada/sum", ADDS)
        .write("submissions/bo/sum", SUBTRACTS);
    course
}

/// Each student's total, as `export csv` gives it with these arguments.
pub fn totals_with(course: &Course, arguments: &str) -> String {
    course.run(&format!("export csv --out exported {arguments}")).exits(0);
    let total =
        |line: &String| format!("{}={}", line.split('|').next().unwrap(), line.rsplit('|').nth(2).unwrap());
    Vec::from_iter(course.table("exported/grades.csv")[1..].iter().map(total)).join(" ")
}

pub fn totals(course: &Course) -> String {
    totals_with(course, "-a hw")
}

fn add_less(course: &Course) {
    course.write("problems/less/problem.toml", "time_limit = 5").add_test("less", "1", "9 4\n", "5\n");
}

#[test]
fn an_assignment_is_its_problems_as_the_course_file_has_them() {
    let course = course("");
    course.grade("-a hw");
    add_less(&course);
    course.write("submissions/bo/less", SUBTRACTS);
    assert_eq!(totals(&course), "ada= bo=");
    course.grade("-a hw --problem less");
    assert_eq!(totals(&course), "ada=100 bo=133.33");

    fs::rename(course.path("problems/less"), course.path("problems/minus")).unwrap();
    course
        .write("problems/minus/problem.toml", "time_limit = 5\naliases = ['less']")
        .grade("-a hw --problem minus");
    assert_eq!(totals(&course), "ada=100 bo=133.33");

    course.write("problems/sum/problem.toml", "time_limit = 5\npoints = 30").grade("-a hw --student bo");
    assert_eq!(totals(&course), "ada= bo=110");
}

#[test]
fn a_path_on_the_command_line_adds_no_problem_to_an_assignment() {
    let course = course("problems = 'problems/sum'");
    add_less(&course);
    course.run("grade -a hw problems").exits(0).says(&["less is not among the `problems` of hw"]);
    assert_eq!(totals(&course), "ada=100 bo=33.33");
    course.run("grade -a hw problems/less").exits(2).says(&["add it there"]);
}

#[test]
fn an_edit_that_is_undone_brings_the_marks_back() {
    let course = course("");
    add_less(&course);
    course.grade("-a hw");
    for (file, text, expected) in [
        ("problems/sum/tests/secret/big.ans", "0\n", "ada= bo="),
        ("submissions/bo/sum", ADDS, "ada=100 bo="),
        ("class.csv", "id\nada\nbo\ncy\n", "ada=100 bo=33.33 cy="),
        ("grader.toml", "[assignment.hw]\nproblems = 'problems/less'", "ada= bo="),
        ("problems/sum/problem.toml", "time_limit = 'soon'", "ada= bo="),
    ] {
        let before = course.read(file);
        assert_eq!(totals(course.write(file, text)), expected, "{file}");
        assert_eq!(totals(course.write(file, before)), "ada=100 bo=33.33", "{file}");
    }
}

#[test]
fn what_a_row_did_not_use_leaves_it_current() {
    needs(&["python3"]);
    let course = course("");
    fs::remove_file(course.path("submissions/ada/sum")).unwrap();
    course.write("submissions/ada/sum.py", "print(sum(map(int, input().split())))\n").grade("-a hw");
    for file in [
        "submissions/ada/README.md",
        "submissions/bo/notes.txt",
        "submissions/bo/.idea/x.xml",
        "problems/sum/statement.md",
    ] {
        course.write(file, "Some words.\n");
    }
    course
        .write("problems/sum/solver", ADDS)
        .write("problems/sum/problem.toml", "time_limit = 5\nreference = 'solver'");
    assert_eq!(totals(&course), "ada=100 bo=33.33");

    fs::remove_file(course.path("problems/sum/tests/secret/big.ans")).unwrap();
    course.grade("-a hw");
    assert_eq!(totals(course.write("problems/sum/solver", format!("{ADDS}# Edited.\n"))), "ada= bo=");
}

#[test]
fn under_a_suite_a_data_file_is_the_programs_only_if_something_names_it() {
    needs(&["python3"]);
    let course = course("marks = 'marks.csv'");
    let suite = "time_limit = 5\nreference = 'work'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_sum.py']";
    let tests = "import unittest, sum\nclass T(unittest.TestCase):\n    def test_it(self): self.assertEqual(open('answer.txt').read(), sum.ANSWER)\n";
    for folder in ["problems/sum/tests", "submissions"] {
        fs::remove_dir_all(course.path(folder)).unwrap();
    }
    course.write("problems/sum/problem.toml", suite).write("problems/sum/test_sum.py", tests);
    for folder in ["problems/sum/work", "submissions/ada"] {
        course
            .write(&format!("{folder}/sum.py"), "ANSWER = '42'\n")
            .write(&format!("{folder}/answer.txt"), "42");
    }
    course.write("marks.csv", format!("{HEADER}ada,sum,,-1,\n")).grade("-a hw");
    assert_eq!(totals(course.write("submissions/ada/notes.txt", "Done.")), "ada=99 bo=0");
    course.grade("-a hw");
    assert_eq!(totals(&course), "ada=99 bo=0");
    assert_eq!(totals(course.write("submissions/ada/answer.txt", "41")), "ada= bo=0");
}

#[test]
fn a_row_is_compared_with_the_flags_and_paths_that_it_was_graded_with() {
    let course = course("");
    course.grade("-a hw --time-limit 7s --memory-limit 300MiB");
    assert_eq!(totals(&course), "ada=100 bo=33.33");
    course.add_test("sum", "secret/more", "1 0\n", "1\n");
    let status = course.run("status --json").exits(1).json();
    let next = status["assignments"][0]["next"].as_str().unwrap();
    assert_eq!(next, "grader grade -a hw --time-limit 7s --memory-limit 300MiB");
    course.run(next.strip_prefix("grader").unwrap()).exits(0);
    assert_eq!(totals(&course), "ada=100 bo=50");

    course.write("work/cy/sum", ADDS).write("class.csv", "id\ncy\n").grade("problems work --out plain");
    assert_eq!(totals_with(&course, "--report plain"), "cy=100");
    course.write("work/cy/sum", SUBTRACTS);
    course.run("show cy --report plain").exits(0).says(&["run `grader grade problems work --out plain`"]);
    assert_eq!(totals_with(&course, "--report plain"), "cy=");
}

#[test]
fn a_report_follows_its_course_to_a_copy_and_is_read_from_any_folder() {
    let course = course("");
    course.grade("");
    let copy = Course::new();
    assert!(course.program("cp").arg("-RT").arg(".").arg(copy.path("")).status().unwrap().success());
    copy.write("submissions/bo/sum", ADDS);
    assert_eq!(totals_with(&course, ""), "ada=100 bo=33.33");
    assert_eq!(totals_with(&course, &format!("--report {}", copy.path("report").display())), "ada=100 bo=");
}

#[test]
fn graded_work_never_becomes_0_because_a_run_was_pointed_elsewhere() {
    let course = course("");
    course.write("class.csv", "id\nada\nbo\ncy\n").write("late/cy/sum", ADDS).grade("-a hw");
    for arguments in ["problems late", "", "--student cy"] {
        course.grade(&format!("-a hw {arguments}"));
        assert_eq!(totals(&course), "ada=100 bo=33.33 cy=100", "{arguments}");
    }
    assert_eq!(totals(course.write("late/cy/sum", SUBTRACTS)), "ada=100 bo=33.33 cy=");
    course.run("status").exits(1).says(&["Next: grader grade -a hw problems late"]);

    course
        .write("late/cy/sum", ADDS)
        .write("grader.toml", course.read("grader.toml") + "submissions = 'late'");
    course.run("grade -a hw").exits(0).says(&["work from submissions still counts"]);
    assert_eq!(totals(&course), "ada=100 bo=33.33 cy=100");
}

#[test]
fn work_that_is_taken_away_is_unknown_until_it_is_graded_as_missing() {
    let course = course("");
    course.grade("-a hw");
    fs::remove_dir_all(course.path("submissions/bo")).unwrap();
    assert_eq!(totals(&course), "ada=100 bo=");
    assert_eq!(marks(&course.grade("-a hw")), ["ada/sum=AC:100", "bo/sum=MISSING:0"]);
}

#[test]
fn a_new_worksheet_gives_extensions_but_no_new_time_to_old_work() {
    let course = course(
        "submissions = 'moodle'\nroster = 'sheet.csv'\ndue = 2026-10-05\ndates = 'dates.csv'\nlate.per_day = '10%'",
    );
    let with_worksheet = |status: &str, day: &str| {
        let time = if day.is_empty() { "-".to_owned() } else { format!("{day} October 2026, 9:00 AM") };
        let header = "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (submission)";
        course.write(
            "sheet.csv",
            format!("{header}\nParticipant 7,Ada Quill,ada,\"{status}\",,100,\"{time}\"\n"),
        )
    };
    course
        .write("moodle/Ada Quill_7_assignsubmission_file/sum", ADDS)
        .write("dates.csv", "student,submitted\n");
    with_worksheet("Submitted", "7").grade("-a hw");
    for (status, day, expected) in [
        ("Submitted - Extension granted until: 6 October 2026, 11:59 PM", "7", "ada=90"),
        ("Submitted", "9", "ada="),
        ("Reopened", "", "ada="),
        ("Submitted", "7", "ada=80"),
    ] {
        assert_eq!(totals(with_worksheet(status, day)), expected, "{status} {day}");
    }
    with_worksheet("Submitted", "9").grade("-a hw");
    assert_eq!(totals(&course), "ada=");
    assert_eq!(totals(course.write("dates.csv", "student,submitted\nada,2026-10-07 09:00\n")), "ada=80");
    course.write("dates.csv", "student,submitted\n").grade("-a hw --confirm-marks");
    assert_eq!(totals(&course), "ada=60");
}

#[test]
fn a_later_attempt_takes_no_time_that_was_an_earlier_ones() {
    let course = course(
        "submissions = ['submissions', 'late']\ndue = 2026-10-05\ndates = 'dates.csv'\nlate.per_day = '10%'",
    );
    add_less(&course);
    course.write("late/.keep", "").write("submissions/ada/less", SUBTRACTS);
    course.write("class.csv", "id,name\nada,Ada Quill\nbo,Bo Tinker\n");
    course
        .write("dates.csv", "student,submitted\nada,2026-10-06 09:00\nbo,2026-10-01 09:00\n")
        .grade("-a hw");
    assert_eq!(totals(&course), "ada=180 bo=33.33");
    course.write("late/ada/sum", format!("{ADDS}# Mended.\n")).grade("-a hw");
    assert_eq!(totals(&course), "ada= bo=33.33");
    let times =
        "student,attempt,submitted\nada,1,2026-10-06 09:00\nada,2,2026-10-08 09:00\nbo,,2026-10-01 09:00\n";
    assert_eq!(totals(course.write("dates.csv", times)), "ada=160 bo=33.33");

    fs::remove_dir_all(course.path("late/ada")).unwrap();
    course.write("late/tinkerbo_LATE_42_902_sum", ADDS).grade("-a hw");
    assert_eq!(totals(&course), "ada=180 bo=");
}

#[test]
fn a_test_that_is_hidden_after_grading_leaves_the_feedback() {
    let course = course("");
    course.add_test("sum", "sample/2", "31337 1\n", "31338\n").grade("-a hw");
    assert_has(&course.read("report/hw/feedback/bo.txt"), &["31337"]);
    for end in ["in", "ans"] {
        let path = |folder: &str| course.path(format!("problems/sum/tests/{folder}/2.{end}"));
        fs::rename(path("sample"), path("secret")).unwrap();
    }
    course.run("export feedback -a hw").exits(0);
    for letter in
        ["feedback/bo.txt", "export/feedback/bo.txt"].map(|name| course.read(&format!("report/hw/{name}")))
    {
        assert!(!letter.contains("3133") && letter.contains("expected 3, got -1"), "{letter}");
    }
}

#[test]
fn a_student_who_has_left_blocks_no_export() {
    let course = course("marks = 'marks.csv'");
    course.write("marks.csv", format!("{HEADER}bo,sum,,+10,\n")).grade("-a hw");
    fs::remove_dir_all(course.path("submissions/bo")).unwrap();
    assert_eq!(totals(course.write("class.csv", "id\nada\n")), "ada=100");
}

#[test]
fn an_archived_report_stands_as_it_was_stored() {
    let course = course("marks = 'marks.csv'");
    course.write("marks.csv", format!("{HEADER}bo,sum,,+10,\n")).grade("-a hw");
    for gone in ["problems", "submissions"] {
        fs::remove_dir_all(course.path(gone)).unwrap();
    }
    fs::remove_file(course.path("marks.csv")).unwrap();
    assert_eq!(totals(&course), "ada=100 bo=43.33");
    course.run("gradebook").exits(0).says(&["stands as it was stored", "are gone"]);
    fs::rename(course.path("report/hw"), course.path("report/lab")).unwrap();
    course
        .write("grader.toml", "[assignment.lab]")
        .run("status")
        .exits(0)
        .says(&["not made for the assignment lab"]);
}

#[test]
fn status_writes_nothing_and_export_brings_the_reports_own_files_up_to_date() {
    let course = course("marks = 'marks.csv'\n[assignment.next]");
    course.write("submissions/notes.py", "print()\n").grade("-a hw");
    let stored = course.read("report/hw/report.json");
    course.write("marks.csv", format!("{HEADER}bo,sum,,+10,Good effort\n"));
    course.run("show -a hw bo").exits(0).says(&["Mark: 43.33 of 100"]);
    let status = course.run("status --json").exits(0).json();
    let [graded, next] = [0, 1].map(|index| &status["assignments"][index]);
    assert_eq!([&graded["lags"], &graded["has_report"], &next["has_report"]], [true, true, false]);
    assert_eq!([&graded["next"], &next["next"]], ["grader export csv -a hw", "grader grade -a next"]);
    assert_eq!(graded["not_on_roster"][0], "notes");
    assert_eq!(course.read("report/hw/report.json"), stored);

    course.run("export markdown -a hw").exits(0);
    for file in ["grades.csv", "feedback/bo.txt", "report.html", "report.json"] {
        assert_has(&course.read(&format!("report/hw/{file}")), &["43.33"]);
    }
    assert_eq!(course.run("status -a hw --json").exits(0).json()["assignments"][0]["lags"], false);
}

#[test]
fn a_sheet_from_the_command_line_is_read_again_and_may_be_deleted() {
    let course = course("");
    course.write("marks.csv", format!("{HEADER}bo,sum,50,,\n")).grade("--overrides marks.csv");
    assert_eq!(totals_with(course.write("marks.csv", format!("{HEADER}bo,sum,60,,\n")), ""), "ada=100 bo=60");
    fs::remove_file(course.path("marks.csv")).unwrap();
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=WA:60"]);
}
