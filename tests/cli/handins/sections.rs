//! A roster's group may be a team, which shares a mark, or a section, which does not.

use super::mixed::{ROSTER, verdicts};
use crate::support::{ADDS, Course, SUBTRACTS};

/// Ada and Bo are in Lab 1, and Cy and Di in Lab 2.
fn with_groups(files: &[(&str, &str)]) -> Course {
    let course = Course::with_sum();
    let groups = ["group", "Lab 1", "Lab 1", "Lab 2", "Lab 2"];
    let rows = ROSTER.lines().zip(groups).map(|(row, group)| format!("{row},{group}\n"));
    course.write("class.csv", String::from_iter(rows));
    files.iter().for_each(|(name, text)| _ = course.write(&format!("submissions/{name}"), text));
    course
}

fn verdicts_of(files: &[(&str, &str)]) -> String {
    verdicts(&with_groups(files), "--roster class.csv")
}

#[test]
fn a_groups_folder_with_students_names_in_it_has_no_mark_until_it_is_listed() {
    let course = with_groups(&[
        ("Lab 1/Ada Quill/sum", ADDS),
        ("Lab 1/Bo Tinker/sum", SUBTRACTS),
        ("Lab 2/1003/sum", ADDS),
    ]);
    assert_eq!(verdicts(&course, "--roster class.csv"), "1001=JE 1002=JE 1003=JE 1004=JE");
    assert!(!course.read("report/feedback/1002.txt").contains("Ada Quill/"));
    let keys = "problems = ['problems/sum']\nroster = 'class.csv'";
    let paths = "submissions = ['submissions/Lab 1', 'submissions/Lab 2']";
    course.write("grader.toml", format!("[assignment.hw]\n{keys}\n{paths}\n"));
    assert_eq!(verdicts(&course, "-a hw"), "1001=AC 1002=WA 1003=AC 1004=MISSING");
}

#[test]
fn a_groups_folder_with_several_programs_has_no_mark_unless_one_is_plainly_its_own() {
    let by_nicknames = [("Lab 1/owl/sum", ADDS), ("Lab 1/lark/sum", SUBTRACTS)];
    let with_own = [("Lab 2/sum", ADDS), ("Lab 2/first/sum", SUBTRACTS), ("Lab 2/second/sum", SUBTRACTS)];
    assert_eq!(verdicts_of(&[&by_nicknames[..], &with_own].concat()), "1001=JE 1002=JE 1003=AC 1004=AC");
}

#[test]
fn a_section_shows_by_first_names_and_despite_a_file_without_a_name() {
    let unknown = "1001=JE 1002=JE 1003=JE 1004=JE";
    let by_first_names = [("Lab 1/ada/sum", ADDS), ("Lab 1/bo/sum", SUBTRACTS), ("Lab 2/marsh.sh", ADDS)];
    assert_eq!(verdicts_of(&by_first_names), unknown);
    let with_loose_files = [
        ("Lab 1/Ada Quill.sh", ADDS),
        ("Lab 1/main.sh", SUBTRACTS),
        ("Lab 2/1003/sum", ADDS),
        ("Lab 2/1004/sum", SUBTRACTS),
        ("Lab 2/sum", ADDS),
    ];
    assert_eq!(verdicts_of(&with_loose_files), unknown);
}

#[test]
fn folders_that_all_fit_both_a_student_and_a_group_have_no_mark() {
    let course = with_groups(&[("1/sum", ADDS), ("2/sum", SUBTRACTS)]);
    course.write("class.csv", "id,name,group\n1,Ada Quill,2\n2,Bo Tinker,1\n3,Cy Marsh,1\n");
    assert_eq!(verdicts(&course, "--roster class.csv"), "1=JE 1 (2)=AC 2=JE 2 (2)=WA 3=JE");
    course.write("submissions/3/sum", ADDS);
    assert_eq!(verdicts(&course, "--roster class.csv"), "1=AC 2=WA 3=AC");
}

#[test]
fn a_teams_one_program_may_have_its_members_names() {
    let files = [("Lab 1/1001_1002.sh", ADDS), ("Lab 2/Cy Marsh/sum", ADDS)];
    assert_eq!(verdicts_of(&files), "1001=AC 1002=AC 1003=AC 1004=AC");
    let files = [("Lab 1/Lab 1/sum", ADDS), ("Lab 2/my_sum.sh", ADDS), ("Lab 2/test_sum.sh", SUBTRACTS)];
    assert_eq!(verdicts_of(&files), "1001=AC 1002=AC 1003=AC 1004=AC");
}

#[test]
fn a_hand_in_that_names_a_group_leaves_only_work_done_alone_marked() {
    let files =
        [("Lab 1/sum", SUBTRACTS), ("Lab1_final/sum", ADDS), ("late/Lab 2/sum", ADDS), ("1004/sum", ADDS)];
    assert_eq!(verdicts_of(&files), "1001=JE 1002=JE 1003=JE 1004=AC Lab1_final=AC late=AC");
}
