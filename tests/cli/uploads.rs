//! From a course site's download to its upload: the right mark for the right student, or none.

use crate::support::{ADDS, Course, SUBTRACTS, assert_has};

const GRADEBOOK: &str = "Student,ID,SIS User ID,Section,sum (77),other (78)\nPoints Possible,,,,100,100\n\
                         \"Able, Ada\",101,s1,A,,\n\"Baker, Bo\",102,s2,A,,\n";

fn uploaded(course: &Course) -> Vec<String> {
    let marks = |line: &String| line.split_once("|A|").unwrap().1.to_owned();
    course.table("report/export/canvas.csv")[2..].iter().map(marks).collect()
}

#[test]
fn teammates_in_canvas_get_no_mark_unless_the_roster_has_the_groups() {
    let course = Course::with_sum();
    course.write("submissions/team1_101_9001_sum", ADDS).write("canvas.csv", GRADEBOOK);
    course.grade("");
    course
        .run("export canvas --sheet canvas.csv --column 77")
        .exits(0)
        .says(&["left unchanged", "s2 (Baker, Bo)"]);
    assert_eq!(uploaded(&course), ["100"]);
    course.run("grade --roster canvas.csv").says(&["s1 (Able, Ada): `team1`", "`group` column"]);
    course.run("export canvas --sheet canvas.csv --column 77").exits(2).says(&["not known: s2"]);
    // An adjustment does not show that the teacher knows of the group's work.
    let grade = "grade --roster canvas.csv --overrides marks.csv";
    course.write("marks.csv", "student,problem,adjust\ns2,sum,5\n").run(grade).exits(3);
    course.run("export canvas --sheet canvas.csv --column 77").exits(2).says(&["not known: s2"]);
    course.write("marks.csv", "student,problem,adjust\n").run(grade).exits(3);
    course
        .write("class.csv", "id,name,group\ns1,Ada Able,Team 1\ns2,Bo Baker,Team 1\n")
        .grade("--roster class.csv");
    course.run("export canvas --sheet canvas.csv --column 77").exits(0);
    assert_eq!(uploaded(&course), ["100", "100"]);
    course
        .write("marks.csv", "student,problem,adjust\ns2,sum,-5\n")
        .grade("--roster class.csv --overrides marks.csv");
    course.run("export canvas --sheet canvas.csv --column 77").exits(0).says(&["team1 have different marks"]);
    // Canvas would give Ada's mark to Bo too, in place of the grade that he has there.
    course.write("marks.csv", "student,problem,adjust\n").grade("--roster class.csv --overrides marks.csv");
    course.write("canvas.csv", GRADEBOOK.replace("s2,A,", "s2,A,42"));
    course.run("export canvas --sheet canvas.csv --column 77").exits(0).says(&["team1 have different marks"]);
    assert_eq!(uploaded(&course), ["100"]);
}

#[test]
fn a_column_that_is_named_after_one_problem_gets_only_its_marks() {
    let course = Course::with_sum();
    course.write("problems/other/problem.toml", "time_limit = 5");
    course.add_test("other", "1", "1 1\n", "0\n").write("canvas.csv", GRADEBOOK);
    course.write("submissions/ableada_101_1_sum", ADDS).write("submissions/ableada_101_2_other", ADDS);
    course.write("submissions/bakerbo_102_3_other", SUBTRACTS).grade("--roster canvas.csv");
    for command in ["export canvas --sheet canvas.csv --column sum", "export canvas --column Sum"] {
        course.run(command).exits(2).says(&["--problem sum"]);
    }
    course.run("export canvas --sheet canvas.csv --problem other").exits(0);
    assert_eq!(uploaded(&course), ["0", "100"]);
}

#[test]
fn ids_that_are_no_students_are_not_uploaded() {
    for (files, flags, cause) in [
        (["anon_3xKp9_9001_sum", "LATE_anon_Qw7Zt_9002_sum"], "", "anonymous grading"),
        (["anon_00101_9001_sum", "anon_101_9002_sum"], "", "anonymous grading"),
        (
            ["Ada Able_101_assignsubmission_file/sum", "Bo Baker_102_assignsubmission_file/sum"],
            "",
            "no student has a Canvas id",
        ),
        (["upload 7f3a/sum", "upload 9c0d/sum"], "--roster canvas.csv", "`layout`"),
    ] {
        let course = Course::with_sum();
        files.iter().for_each(|file| _ = course.write(&format!("submissions/{file}"), ADDS));
        course.write("canvas.csv", GRADEBOOK).grade(flags);
        course.run("export canvas").exits(2).says(&[cause]);
        assert!(!course.path("report/export/canvas.csv").exists());
    }
}

#[test]
fn a_groups_feedback_goes_under_its_own_number_and_holds_nobodys_own_mark() {
    let course = Course::with_sum();
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 11,Ada Able,Owls_1,,100.00\n\
                     Participant 12,Bo Baker,Owls_1,,100.00\nParticipant 13,Cy Cole,Bats,,100.00\n";
    course.write("worksheet.csv", worksheet).write("submissions/Owls 1_13_assignsubmission_file/sum", ADDS);
    course
        .write("marks.csv", "student,problem,adjust,note\n11,sum,-50,did no work\n")
        .grade("--roster worksheet.csv --overrides marks.csv");
    for flags in ["", "--sheet worksheet.csv"] {
        course
            .run(&format!("export moodle-feedback {flags}"))
            .exits(0)
            .says(&["not in the zip. 1 student: 13 (Cy Cole)", "check the names"]);
        let [(name, text)] = &course.unzip("report/export/moodle-feedback.zip")[..] else {
            panic!("not one file")
        };
        assert_eq!(name, "Owls 1_13_assignsubmission_file_feedback.txt");
        assert_has(text, &["Feedback for Owls 1", "100 of 100"]);
        assert!(!text.contains("did no work") && !text.contains("Ada"));
    }
}

#[test]
fn a_members_own_mark_does_not_hide_the_work_of_a_group_that_only_the_worksheet_knows() {
    let course = Course::with_sum();
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 11,Ada Able,Owls,,100.00\n\
                     Participant 12,Bo Baker,Owls,,100.00\nParticipant 13,Cy Cole,Bats,,100.00\n";
    course
        .write("worksheet.csv", worksheet)
        .write("class.csv", "id,name\n11,Ada Able\n12,Bo Baker\n13,Cy Cole\n");
    course.write("submissions/Owls_77_assignsubmission_file/sum", ADDS);
    course.write("submissions/Cy Cole_13_assignsubmission_file/sum", SUBTRACTS);
    let grades = || {
        course.run("export moodle --sheet worksheet.csv").exits(0);
        let grade = |line: &String| line.split('|').nth(3).unwrap().parse::<f64>().unwrap();
        course.table("report/export/moodle.csv")[1..].iter().map(grade).collect::<Vec<_>>()
    };
    course.write("marks.csv", "student,problem,adjust\n12,sum,-5\n");
    course.grade("--roster class.csv --overrides marks.csv");
    course.run("export moodle --sheet worksheet.csv").exits(2).says(&["Bo Baker", "Owls", "--roster"]);
    course.grade("--roster worksheet.csv --overrides marks.csv --confirm-marks");
    assert_eq!(grades(), [100.0, 95.0, 33.33]);
    // A score replaces the mark, whatever the group earned.
    course.write("marks.csv", "student,problem,score\n12,sum,40\n");
    course.grade("--roster class.csv --overrides marks.csv");
    assert_eq!(grades(), [100.0, 40.0, 33.33]);
}

#[test]
fn another_assignments_sheet_is_not_filled_in() {
    let course = Course::with_sum();
    course.write("grader.toml", "[assignment.hw1]\n[assignment.hw2]\nmanual = { style = 5 }");
    course.write("submissions/Ada Able_201_assignsubmission_file/sum", ADDS);
    course.write("marks.csv", "201,style,5").grade("-a hw2 --overrides marks.csv");
    course.write("old.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 101,Ada Able,95,100\n");
    course.run("export moodle -a hw2 --sheet old.csv").exits(2).says(&["belongs to another assignment"]);
    for (column, cause) in [("hw1", "belongs to another assignment"), ("Style", "--problem style")] {
        course.write("old.csv", format!("Student,ID,Section,{column} (7)\nAda Able,41,A,95\n"));
        course.run("export canvas -a hw2 --sheet old.csv").exits(2).says(&[cause]);
    }
}

#[test]
fn a_worksheets_times_are_not_passed_over() {
    let course = Course::with_sum();
    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n\
                     Participant 1,Ada Able,Submitted,,100,2026-10-07 21:00\n\
                     Participant 2,Bo Baker,Submitted,,100,2026-10-01 10:00\n";
    course.write("grader.toml", "[assignment.hw1]\ndue = 2026-10-05\nroster = 'worksheet.csv'");
    course.write("submissions/Ada Able_1_assignsubmission_file/sum", ADDS).write("worksheet.csv", worksheet);
    course.run("grade -a hw1").exits(0).says(&["not in the download", "1 student: 2"]);
    course.run("export moodle -a hw1").exits(0).says(&["no work was found. 1 student: 2 (Bo Baker)"]);
    let rows = course.table("report/hw1/export/moodle.csv");
    assert_eq!(rows[1..], ["Participant 1|Ada Able|Submitted|100|100|2026-10-07 21:00"]);
    course.write("worksheet.csv", worksheet.replace("2026-10-07", "07/10/2026"));
    course.run("grade -a hw1").exits(2).says(&["worksheet.csv, line 2", "two ways"]);
}

#[test]
fn under_blind_marking_the_marks_go_by_number_and_nobody_is_named_after_a_status() {
    let course = Course::with_sum();
    let header = "Identifiant,Statut,Groupe,Note,Note maximale,Modifiable,Remis le,Noté le\n";
    let row = |number, grade| format!("Participant {number},Travail remis,Aucun,{grade},\"20,00\",Oui,-,-\n");
    course.write("worksheet.csv", [header.into(), row(7, ""), row(8, "")].concat());
    course.write("submissions/Participant_7_assignsubmission_file/sum", ADDS);
    course.write("submissions/Participant_8_assignsubmission_file/sum", SUBTRACTS);
    let students = course.grade("--roster worksheet.csv")["students"].to_string();
    assert!(!students.contains("remis") && !students.contains("Aucun"), "{students}");
    course.run("export moodle --sheet worksheet.csv").exits(0);
    let expected = [header.into(), row(7, "20"), row(8, "\"6,67\"")].concat();
    assert_eq!(course.read("report/export/moodle.csv"), expected);
}
