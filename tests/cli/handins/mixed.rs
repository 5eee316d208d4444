//! Downloads, folders of late work and single hand-ins that lie in one folder.

use itertools::Itertools;

use crate::support::{ADDS, Course, SUBTRACTS, assert_has, items, marks, message, zip};

pub const ROSTER: &str = "id,name\n1001,Ada Quill\n1002,Bo Tinker\n1003,Cy Marsh\n1004,Di Fern\n";

fn download() -> Vec<u8> {
    zip(&[
        ("Ada Quill_11_assignsubmission_file/sum", ADDS.as_bytes()),
        ("Bo Tinker_12_assignsubmission_file/sum", SUBTRACTS.as_bytes()),
    ])
}

fn beside_download(files: &[(&str, &[u8])]) -> Course {
    let course = Course::with_sum();
    course.write("class.csv", ROSTER).write("submissions/download.zip", download());
    files.iter().for_each(|(name, bytes)| _ = course.write(&format!("submissions/{name}"), bytes));
    course
}

pub fn verdicts(course: &Course, options: &str) -> String {
    let marks = marks(&course.run(&format!("grade --json {options}")).json());
    marks.iter().map(|mark| mark.split(':').next().unwrap().replace("/sum", "")).join(" ")
}

#[test]
fn a_folder_or_zip_with_the_rosters_names_holds_those_students() {
    let right = ADDS.as_bytes();
    let wrong = SUBTRACTS.as_bytes();
    let plain = zip(&[("1003/sum", right), ("1004/sum", wrong)]);
    let wrapped = zip(&[("late/1003/sum", right), ("late/1004/sum", wrong)]);
    let from_site = zip(&[
        ("Cy Marsh_13_assignsubmission_file/sum", right),
        ("Di Fern_14_assignsubmission_file/sum", wrong),
    ]);
    let layouts: [&[(&str, &[u8])]; 12] = [
        &[("Cy Marsh - sum.sh", right), ("sum_1004.sh", wrong)],
        &[("Cy Marsh.zip", &zip(&[("lab_3_1_sum", right)])), ("1004.zip", &zip(&[("lab_3_1_sum", wrong)]))],
        &[("late/week1/Cy Marsh/sum", right), ("late/week2/Di Fern/sum", wrong)],
        &[("late/Cy Marsh/sum", right), ("late/Di Fern/sum", wrong)],
        &[("late/Cy Marsh/sum", right), ("1004/sum", wrong)],
        &[("late/Cy Marsh.sh", right), ("late/1004_sum.sh", wrong)],
        &[("late/sum/1003/sum", right), ("late/sum/1004/sum", wrong)],
        &[("late.zip", &plain)],
        &[("late.zip", &wrapped)],
        &[("late", &plain)],
        &[("late", &from_site)],
        &[("late/again.zip", &from_site)],
    ];
    for (index, files) in layouts.into_iter().enumerate() {
        let found = verdicts(&beside_download(files), "--roster class.csv");
        assert_eq!(found, "1001=AC 1002=WA 1003=AC 1004=WA", "layout {index}");
    }

    let sections = Course::with_sum();
    sections.write("submissions/monday/1001/sum", right).write("submissions/friday/1004/sum", wrong);
    let found = verdicts(sections.write("class.csv", ROSTER), "--roster class.csv");
    assert_eq!(found, "1001=AC 1002=MISSING 1003=MISSING 1004=WA");
}

#[test]
fn a_folder_that_may_hold_several_unknown_students_has_no_mark() {
    let right = ADDS.as_bytes();
    let course = beside_download(&[
        ("late/Cy Marsh/sum", right),
        ("late/Di Fern/sum", SUBTRACTS.as_bytes()),
        ("zed/sum", right),
        ("zed/a/sum", right),
        ("zed/b/sum", right),
    ]);
    assert_eq!(verdicts(&course, ""), "11=AC 12=WA late=JE zed=AC");
    assert_has(
        message(&course.run("grade --json").json(), "late"),
        &["list it in an assignment's `submissions`"],
    );
}

#[test]
fn a_student_with_other_work_beside_the_download_has_one_row_and_no_mark() {
    for place in ["Bo Tinker/sum", "1002/sum", "late/Bo Tinker/sum"] {
        let course = beside_download(&[(place, ADDS.as_bytes())]);
        assert_eq!(verdicts(&course, "--roster class.csv"), "1001=AC 1002=JE 1003=MISSING 1004=MISSING");
    }
    for place in ["Bo Tinker/sum", "late/Bo Tinker/sum"] {
        assert_eq!(verdicts(&beside_download(&[(place, ADDS.as_bytes())]), ""), "11=AC 12=JE");
    }
    let plain = Course::with_sum();
    plain.write("submissions/1001/sum", ADDS).write("submissions/Ada Quill/sum", SUBTRACTS);
    assert_eq!(
        verdicts(plain.write("class.csv", "id,name\n1001,Ada Quill\n"), "--roster class.csv"),
        "1001=JE"
    );
    let same = beside_download(&[("Bo Tinker/sum", SUBTRACTS.as_bytes())]);
    assert_eq!(verdicts(&same, "--roster class.csv"), "1001=AC 1002=WA 1003=MISSING 1004=MISSING");
}

#[test]
fn students_who_may_own_an_unmatched_hand_in_get_no_zero() {
    let course = beside_download(&[]);
    course.write("class.csv", format!("{ROSTER}1005,Ada Quill\n"));
    let found = verdicts(&course, "--roster class.csv");
    assert_eq!(found, "1001=JE 1002=WA 1003=MISSING 1004=MISSING 1005=JE 11=AC");
}

#[test]
fn a_hand_in_that_has_a_students_name_among_other_words_leaves_their_mark_unknown() {
    let right = ADDS.as_bytes();
    let course = beside_download(&[("Bo Tinker resubmit/sum", right), ("late/cy_marsh_hw1.sh", right)]);
    assert_eq!(
        verdicts(&course, "--roster class.csv"),
        "1001=AC 1002=JE 1003=JE 1004=MISSING Bo Tinker resubmit=AC cy_marsh_hw1=AC"
    );
}

#[test]
fn a_strangers_module_is_nobody_elses_work() {
    let course = beside_download(&[("zed/main.sh", ADDS.as_bytes()), ("zed/1003.sh", SUBTRACTS.as_bytes())]);
    assert_eq!(verdicts(&course, "--roster class.csv"), "1001=AC 1002=WA 1003=MISSING 1004=MISSING zed=AC");
}

#[test]
fn a_students_lone_zip_is_no_download_for_having_numbers_in_a_name() {
    let course = Course::with_sum();
    course.write("submissions/Ada Quill.zip", zip(&[("lab_3_1_sum", ADDS.as_bytes())]));
    assert_eq!(
        verdicts(course.write("class.csv", "id,name\n1001,Ada Quill\n"), "--roster class.csv"),
        "1001=AC"
    );
}

#[test]
fn a_download_within_a_students_work_earns_nothing_and_names_nobody() {
    let course = beside_download(&[
        ("1003/sum", ADDS.as_bytes()),
        ("1003/copy.zip", &download()),
        ("1004/sum", SUBTRACTS.as_bytes()),
        ("1004/copy.zip", &download()),
    ]);
    assert_eq!(verdicts(&course, "--roster class.csv"), "1001=AC 1002=WA 1003=AC 1004=JE");
    for student in ["1003", "1004"] {
        let feedback = course.read(&format!("report/feedback/{student}.txt"));
        assert_has(&feedback, &["`copy.zip`"]);
        assert!(!feedback.contains("Quill") && !feedback.contains("Tinker"), "{feedback}");
    }
}

#[test]
fn a_download_beside_other_work_is_never_taken_for_a_student() {
    let roster =
        "Student,ID,SIS User ID\nAda Quill,101,s1\nBo Tinker,102,s2\nCy Marsh,103,s3\nDi Fern,104,s4\n";
    let adds = ADDS.as_bytes();
    let whole = zip(&[("quillada_101_9001_sum", adds), ("tinkerbo_102_9002_sum", adds)]);
    let late = zip(&[("marshcy_LATE_103_9003_sum", adds)]);
    let verdicts = |files: &[(&str, &[u8])]| {
        let course = Course::with_sum();
        files.iter().for_each(|(name, bytes)| _ = course.write(&format!("submissions/{name}"), bytes));
        let report = course.write("canvas.csv", roster).run("grade --json --roster canvas.csv").json();
        items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).join(" ")
    };
    assert_eq!(verdicts(&[("hw.zip", &whole), ("s4", adds)]), "AC AC MISSING AC");
    assert_eq!(verdicts(&[("hw.zip", &whole), ("late.zip", &late), ("s4/sum", adds)]), "AC AC AC AC");
    assert_eq!(verdicts(&[("quillada_101_9001_sum", adds), ("late.zip", &late)]), "AC MISSING AC MISSING");
    // A student's own zip gives no work to anyone else, and takes none from them.
    assert_eq!(verdicts(&[("s3/sum", adds), ("s4.zip", &whole)]), "MISSING MISSING AC JE");

    let course = Course::with_sum();
    course.write("submissions/hw.zip", &whole).write("submissions/late.zip", &late[..40]);
    course.run("grade").exits(2).says(&["anyone's later work: `late.zip` is damaged"]);
}

#[test]
fn of_two_downloads_in_one_folder_the_later_counts() {
    let course = Course::with_sum();
    for (download, student, day, program) in
        [("a", "ada", 4, SUBTRACTS), ("b", "ada", 5, ADDS), ("a", "bo", 5, ADDS), ("b", "bo", 4, SUBTRACTS)]
    {
        course.write(
            &format!("submissions/{download}/Lab_{student}_attempt_2026-10-0{day}-09-00-00_sum"),
            program,
        );
    }
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
}

#[test]
fn two_programs_that_nothing_orders_have_no_mark_until_their_downloads_are_listed() {
    let course = Course::with_sum();
    course
        .write("submissions/a/quillada_101_9001_sum", SUBTRACTS)
        .write("submissions/b/quillada_101_9003_sum", ADDS)
        .write("submissions/a/tinkerbo_102_9002_sum", ADDS)
        .write("submissions/b/tinkerbo_102_9002_sum", ADDS);
    let report =
        course.run("grade --json").says(&["a/quillada_101_9001_sum", "b/quillada_101_9003_sum"]).json();
    assert_eq!(marks(&report), ["101/sum=JE:null", "102/sum=AC:100"]);
    assert_has(message(&report, "101"), &["list the downloads in an assignment's `submissions`"]);
    let listed =
        "[assignment.hw]\nproblems = ['problems/sum']\nsubmissions = ['submissions/a', 'submissions/b']\n";
    course.write("grader.toml", listed);
    assert_eq!(marks(&course.grade("-a hw")), ["101/sum=AC:100", "102/sum=AC:100"]);
}
