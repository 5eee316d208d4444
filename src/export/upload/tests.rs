use std::path::Path;

use anyhow::Result;

use super::filled::Filled;
use super::*;
use crate::gradebook::Gradebook;
use crate::gradebook::upload::Upload;
use crate::results::Report;
use crate::results::exported::ExportedMark;
use crate::results::fixture::of_scores as report;
use crate::submission::roster::Roster;
use crate::verdict::Verdict;

/// The filled sheet and its warnings, or the error.
fn fill(sheet: &str, how: impl Fn(&Path) -> Result<Filled>) -> Result<(String, String), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, sheet).unwrap();
    let filled = how(file.path()).map_err(|error| format!("{error:#}"))?;
    Ok((String::from_utf8(filled.bytes).unwrap(), filled.notices.sentences().join("\n")))
}

fn to_moodle(sheet: &str, report: &Report) -> Result<(String, String), String> {
    let exported = || report.exported.clone();
    fill(sheet, |path| {
        moodle(
            &Upload::of(&Gradebook::of(report), None)?,
            Roster::read(path, None)?,
            path,
            &Overwrite::Nobody,
            &mut exported(),
        )
    })
}

fn to_canvas(sheet: &str, report: &Report, column: Option<&str>) -> Result<(String, String), String> {
    fill(sheet, |path| {
        canvas(
            &Upload::of(&Gradebook::of(report), None)?,
            Roster::read(path, None)?,
            path,
            column,
            &[],
            &Overwrite::Nobody,
            &mut report.exported.clone(),
        )
    })
}

fn fresh(report: &Report) -> Result<Filled> {
    canvas_fresh(&Upload::of(&Gradebook::of(report), None)?, None, &mut report.exported.clone())
}

fn without_rows(sheet: &str, words: &[&str]) -> String {
    sheet.split_inclusive('\n').filter(|line| !words.iter().any(|word| line.contains(word))).collect()
}

fn class() -> Report {
    report(&[
        ("11", "Ada Lee", Some("11"), Some(87.5)),
        ("12", "Ada Lee", Some("12"), Some(0.0)),
        ("Cy Doe", "Cy Doe", None, Some(120.0)),
        ("zed", "", None, Some(1.0)),
    ])
}

#[test]
fn no_zero_is_given_for_absence_while_work_is_unplaced() {
    let sheet =
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ada Lee,,100\nParticipant 12,Bo Fox,,100\n";
    let mut class = report(&[
        ("11", "Ada Lee", Some("11"), Some(50.0)),
        ("12", "Bo Fox", Some("12"), Some(0.0)),
        ("fox99", "", None, Some(90.0)),
    ]);
    class.results[1].grading.verdict = Verdict::Missing;
    let (filled, warnings) = to_moodle(sheet, &class).unwrap();
    assert!(!filled.contains("Bo Fox") && warnings.contains("0 was not entered"), "{filled}{warnings}");
    class.results.pop();
    assert!(to_moodle(sheet, &class,).unwrap().0.contains("Bo Fox,0,"));
}

#[test]
fn a_worksheet_changes_only_in_its_grades() {
    let english = "\u{FEFF}Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Online text\n\
        Participant 12,Ada Lee,Submitted,{b},100.00,No,\"two\nlines\"\nParticipant 11,Ada Lee,Submitted,{a},100.00,Yes,\n\
        Participant 13,Cy Doe,Submitted,{c},100.00,Yes,\nParticipant 14,Di Fox,No submission,5.00,100.00,Yes,\n";
    let finnish = "Tunniste,Koko nimi,Tila,Arviointi,Enintään,Muutettavissa,Muokattu\n\
        Osallistuja 12,Ada Lee,-,{b},\"10,00\",Kyllä,-\nOsallistuja 11,Ada Lee,-,{a},\"10,00\",Kyllä,-\n\
        Osallistuja 13,Cy Doe,-,{c},\"10,00\",Kyllä,-\n";
    for (sheet, grades, expected) in [
        (
            english,
            ["87.5", "0", "100"],
            &[
                "locked",
                "was lowered",
                ": 120",
                "not uploaded. 1 student: zed",
                "unchanged. 1 student: 14 (Di Fox)",
            ][..],
        ),
        (finnish, ["\"8,75\"", "0", "10"], &["out of 100 and the sheet's maximum is 10"]),
    ] {
        let with = |[a, b, c]: [&str; 3]| sheet.replace("{a}", a).replace("{b}", b).replace("{c}", c);
        let (filled, warnings) = to_moodle(&with([""; 3]), &class()).unwrap();
        assert_eq!(filled, without_rows(&with(grades), &["Di Fox"]));
        assert!(expected.iter().all(|warning| warnings.contains(warning)), "{warnings}");
    }
}

#[test]
fn a_groups_grade_goes_to_its_members_and_not_to_the_holder_of_its_number() {
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ada Lee,Owls,,100.00\n\
        Participant 2,Bo Wu,Bats,,100.00\nParticipant 3,Cy Doe,Bats,,100.00\n";
    let (filled, _) = to_moodle(sheet, &report(&[("1", "Bats", Some("1"), Some(9.0))])).unwrap();
    assert_eq!(filled, without_rows(&sheet.replace("Bats,,", "Bats,9,"), &["Owls"]));
}

const GRADEBOOK: &str = "Student,ID,SIS User ID,Section,Quiz (5),Fire (77),Final Score\n,,,,Manual Posting,,\n\
    Points Possible,,,,10.00,50.00,(read only)\n\"Lee, Ada\",11,12,A,3,{a},30\n\"Lee, Ada\",12,11,A,4,EX,40\n\
    \"Doe, Cy\",13,,A,5,{c},50\n\"Student, Test\",99,,A,,,\n";

#[test]
fn a_gradebook_keeps_only_the_chosen_column_and_the_rows_that_get_a_mark() {
    let sheet = GRADEBOOK.replace("{a}", "").replace("{c}", "60.00");
    let expected = "Student,ID,SIS User ID,Section,Fire (77)\nPoints Possible,,,,50.00\n\
                    \"Lee, Ada\",11,12,A,43.75\n\"Doe, Cy\",13,,A,60\n";
    for column in ["fire", "Fire (77)", "77"] {
        let (filled, warnings) = to_canvas(&sheet, &class(), Some(column)).unwrap();
        assert_eq!(filled, expected);
        assert!(
            warnings.contains("scaled") && warnings.contains("excused") && !warnings.contains("Test"),
            "{warnings}"
        );
    }
    for column in [None, Some("Ice")] {
        let error = to_canvas(GRADEBOOK, &class(), column).unwrap_err();
        assert!(error.ends_with("name one of `Quiz (5)`, `Fire (77)`"), "{error}");
    }
    let single = "Student;ID;Section;Fire (77);Current Score\nLee, Ada;11;A;;\n";
    assert_eq!(
        to_canvas(single, &class(), None).unwrap().0,
        "Student;ID;Section;Fire (77)\nLee, Ada;11;A;87.5\n"
    );
}

#[test]
fn a_fresh_gradebook_has_those_with_a_canvas_id() {
    let filled =
        fresh(&report(&[("a", "=Ada", Some("11"), Some(7.0)), ("bo", "", None, Some(1.0))])).unwrap();
    assert_eq!(filled.bytes, b"Student,ID,Section,fire\nPoints Possible,,,100\nAda,11,,7\n");
    assert!(filled.notices.sentences().last().unwrap().ends_with("bo"));
}

#[test]
fn refuses_what_would_upload_wrongly() {
    let unknown = report(&[("11", "Ada Lee", Some("11"), None)]);
    let others = report(&[("7", "Bo Wu", Some("7"), Some(1.0))]);
    let worksheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ada Lee,,100.00\n";
    for (result, cause) in [
        (to_moodle(worksheet, &unknown), "is not known: 11"),
        (to_canvas(GRADEBOOK, &unknown, Some("Fire")), "is not known: 11"),
        (fill("", |_| fresh(&unknown)), "is not known: 11"),
        (to_moodle(worksheet, &others), "none of the report's students"),
        (to_moodle(GRADEBOOK, &class()), "Download grading worksheet"),
        (to_canvas(worksheet, &class(), None), "choose Export"),
    ] {
        assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{result:?}");
    }
}

#[test]
fn a_comment_of_release_1_1_is_replaced_and_the_teachers_words_stay() {
    let comment_after = |before: &str| {
        let sheet = format!(
            "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 11,Ada Lee,6.00,10,\"{before}\"\n"
        );
        let mut class = report(&[("11", "Ada Lee", Some("11"), Some(90.0))]);
        class.exported.assume("11", ExportedMark { only: None, score: 60.0, max_score: 100.0 });
        let filled = to_moodle(&sheet, &class).unwrap().0;
        let row = csv::Reader::from_reader(filled.as_bytes()).records().next().unwrap().unwrap();
        assert_eq!(&row[2], "9");
        row[4].split_once("</p>").unwrap().1.to_owned()
    };
    let plain = "Total: 60 of 100fire: WA (wrong answer), 60 of 100";
    let adjusted = format!("{plain}- Tests: 100 of 100- Adjustment: -40 (Copied)- Mark: 60 of 100");
    assert_eq!(comment_after(plain), "");
    assert_eq!(comment_after(&format!("{adjusted}   {plain}   See me")), "<p>See me</p>");
    assert_eq!(comment_after(&format!("{adjusted} Well done!")), "<p>Well done!</p>");
    let teachers = "Total: 60 of 100 is harsh, 70 of 100 is fair";
    assert_eq!(comment_after(teachers), format!("<p>{teachers}</p>"));
}

#[test]
fn a_mark_that_the_site_has_for_an_absent_student_is_kept() {
    let mut class = report(&[
        ("11", "Ada Lee", Some("11"), Some(0.0)),
        ("12", "Bo Wu", Some("12"), Some(0.0)),
        ("13", "Cy Doe", Some("13"), Some(0.0)),
        ("14", "Di Fox", Some("14"), Some(9.0)),
    ]);
    class.results[..3].iter_mut().for_each(|row| row.grading.verdict = Verdict::Missing);
    let canvas = "Student,ID,Section,Fire (77)\nAda Lee,11,A,88.00\nBo Wu,12,A,N/A\nCy Doe,13,A,{c}\nDi Fox,14,A,{d}\n";
    let moodle = "Identifier,Full name,Grade,Maximum Grade,Marking workflow state,Grade can be changed\n\
                  Participant 11,Ada Lee,88.00,100,,Yes\nParticipant 13,Cy Doe,{c},100,,Yes\nParticipant 14,Di Fox,{d},100,Released,No\n";
    let with = |sheet: &str, c, d| sheet.replace("{c}", c).replace("{d}", d);
    for (sheet, filled, other) in [
        (canvas, to_canvas(&with(canvas, "", "9"), &class, None), "is anonymous. 1 student: 12 (Bo Wu)"),
        (
            moodle,
            to_moodle(&with(moodle, "", "9"), &class),
            "unlock it in Moodle before the upload. 1 student: 14 (Di Fox)",
        ),
    ] {
        let (filled, warnings) = filled.unwrap();
        assert_eq!(filled, without_rows(&with(sheet, "0", "9"), &["Ada Lee", "Bo Wu"]));
        assert!(warnings.contains("`88.00`") && warnings.contains(other), "{warnings}");
    }
}
