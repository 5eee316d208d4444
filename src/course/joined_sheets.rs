//! [`join_sheets`]: the entries of all an assignment's marks sheets, checked against the class and each other.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::entry::Entry;
use super::marks_sheet::{MarksSheet, cannot_use};
use super::terms::ManualPart;
use crate::notice::{Name, Notice, Notices};
use crate::people::Ids;
use crate::sheet::{self, Place};
use crate::units::decimal;

/// An entry, and where it stands.
struct Placed<'a> {
    entry: Entry,
    path: &'a Path,
    place: Place,
}

/// The entries under the ids that reports use. `problems` has each one's id and points.
pub fn join_sheets(
    sheets: &[MarksSheet],
    students: &Ids,
    problems: &[(&str, f64)],
    manual: &[ManualPart],
    notices: &mut Notices,
) -> Result<Vec<Entry>> {
    let parts = manual.iter().map(|part| (part.id.as_str(), part.max_score));
    let maxima: HashMap<_, _> = problems.iter().copied().chain(parts).collect();
    let columns = Ids::new(maxima.keys().copied());
    let kind = if manual.is_empty() { "problem" } else { "problem or part" };

    let mut by_mark = HashMap::<_, Vec<Placed>>::new();
    let mut entries = Vec::new();
    for MarksSheet { path, rows } in sheets {
        let add = |&(place, ref written): &(Place, Entry)| {
            let student = students.find("student", &written.student)?;
            let problem = if written.is_excuse() { "" } else { columns.find(kind, &written.problem)? };
            let entry = Entry { student: student.into(), problem: problem.into(), ..written.clone() };
            let placed = Placed { entry: entry.clone(), path, place };
            if let Some(&most) = maxima.get(problem) {
                notices.extend(check_points(&placed, most, manual.iter().any(|part| part.id == problem))?);
            }
            let earlier = by_mark.entry((student, problem)).or_default();
            let mut is_repeat = false;
            for other in earlier.iter() {
                is_repeat |= repeats(&placed, other, notices)?;
            }
            if is_repeat {
                return Ok(None);
            }
            earlier.push(placed);
            Ok(Some(entry))
        };
        let added =
            sheet::try_rows(rows.iter().map(|row| (row.0, row)), add).with_context(|| cannot_use(path))?;
        entries.extend(added.into_iter().map(|(_, entry)| entry));
    }
    Ok(entries)
}

fn check_points(
    Placed { entry, path, place }: &Placed,
    most: f64,
    is_manual: bool,
) -> Result<Option<Notice>> {
    let Entry { student, problem, .. } = entry;
    ensure!(
        !is_manual || entry.adjust.is_none(),
        "{problem} is marked by hand, so there is no score to adjust; enter its points under `score`"
    );
    let Some(score) = entry.score.filter(|score| *score > most) else { return Ok(None) };
    let [score, most] = [score, most].map(|points| decimal(points, 2));
    ensure!(!is_manual, "it gives {student} {score} for {problem}, above its maximum of {most}");
    let text = format!("your marks sheet gives a score for {problem} above its maximum of {most}");
    let notice = Notice::new(Name::ScoreAboveMaximum, text).in_problem(problem).about(student, "");
    Ok(Some(notice.with_detail(score).at_line(path.display(), place.number())))
}

/// Whether it says only what an earlier entry for the same mark said. Fails if the two cannot both hold.
fn repeats(new: &Placed, earlier: &Placed, notices: &mut Notices) -> Result<bool> {
    let Entry { student, problem, score, adjust, .. } = &new.entry;
    let is_same_sheet = new.path == earlier.path;
    let other = match is_same_sheet {
        true => earlier.place.to_string(),
        false => format!("{}, {},", earlier.path.display(), earlier.place),
    };
    let old = &earlier.entry;
    if score.is_some() && old.score.is_some() && *score != old.score {
        bail!("{other} already sets {student}'s {problem} to other points; keep one");
    }
    if score.or(old.score).is_some() && adjust.or(old.adjust).is_some() {
        bail!("{other} is for {student}'s {problem} too, and a `score` cannot be adjusted; keep one");
    }
    if adjust.is_none() || *adjust != old.adjust || sheet::key(&new.entry.note) != sheet::key(&old.note) {
        return Ok(new.entry == *old);
    }
    // One sheet may have started as a copy of the other.
    ensure!(
        is_same_sheet,
        "{other} has the same adjustment; keep one, or give each its own note if both count"
    );
    let text = "your marks sheet has the same adjustment twice, and both count";
    let notice = Notice::new(Name::AdjustedTwice, text).in_problem(problem).about(student, "");
    notices.push(notice.at_line(new.path.display(), new.place.number()));
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For the students `ada` and `007`, the problem `fire` and the part `style`. Also returns the warnings.
    fn read_text(text: &str) -> Result<(Vec<Entry>, String), String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let students = Ids::with_emails([("ada", Some("al@example.edu")), ("007", None)].into_iter());
        let manual = [ManualPart { id: "style".into(), max_score: 20.0 }];
        let mut notices = Notices::default();
        let sheet = MarksSheet::read(file.path(), None, &mut notices);
        let read = sheet
            .and_then(|sheet| join_sheets(&[sheet], &students, &[("fire", 100.0)], &manual, &mut notices));
        read.map(|read| (read, notices.sentences().join("\n"))).map_err(|error| format!("{error:#}"))
    }

    fn entry(student: &str, score: Option<f64>, adjust: Option<f64>) -> Entry {
        Entry {
            student: student.into(),
            problem: "fire".into(),
            score,
            adjust,
            note: "late, but ill".into(),
            ..Entry::default()
        }
    }

    #[test]
    fn reads_marks_as_spreadsheets_save_them() {
        for text in [
            "student,problem,score,note\n007,fire,7.5,\"late, but ill\"\n",
            "7,Fire,7.5,late, but ill",
            "\u{FEFF}Appeals\r\nNote;Score;Problem;Student\r\n;;;\r\nlate, but ill;7,5;fire;7,0\r\n",
            "007,fire,\"7,50\",\"late, but ill\",,\n",
            "student,problem,score,adjust,note\ngone,style,,,\n007,fire,7.5,,late, but ill\n",
        ] {
            assert_eq!(read_text(text), Ok((vec![entry("007", Some(7.5), None)], String::new())), "{text}");
        }
        for (cell, adjust) in [("+5", Some(5.0)), ("−2,5", Some(-2.5)), ("'-1", Some(-1.0)), ("", None)] {
            let text = format!("student;problem;adjust;note\nAL@example.edu;fire;{cell};late, but ill");
            assert_eq!(read_text(&text).unwrap().0, [entry("ada", None, adjust)]);
        }
    }

    #[test]
    fn a_bad_row_is_refused_with_its_line() {
        for (row, cause) in [
            ("ada,fire,lots", "not a score"),
            ("ada,fire,NaN", "not a score"),
            ("ada,fire,+18", "`adjust`"),
            ("ada,fire,-1", "`adjust`"),
            ("ada,fire,7,5", "both"),
            ("ada,fire,,-7,5", "write -7.5"),
            ("ada,fire,\"1,250\"", "thousands"),
            (",fire,1", "lacks a student"),
            ("adda,fire,1", "did you mean `ada`"),
            ("ada,stile,1", "did you mean `style`"),
            ("7,FIRE,2", "line 2 already"),
            ("ada,style,20.5", "above its maximum of 20"),
            ("ada,style,,2", "under `score`"),
        ] {
            let error =
                read_text(&format!("student,problem,score,adjust,note\n007,fire,1\n{row}")).unwrap_err();
            assert!(error.contains("line 3: ") && error.contains(cause), "{row}: {error}");
        }
        assert!(read_text("student,score\na,1").unwrap_err().contains("lacks a column"));
        assert!(read_text("ada,fire,,5,bonus").unwrap_err().contains("header"));
    }

    #[test]
    fn a_bonus_and_a_column_that_is_not_read_draw_warnings() {
        let (_, warnings) =
            read_text("student,name,problem,score,ajust\nada,Ada,fire,101,\n7,Bo,fire,,5").unwrap();
        assert!(warnings.contains("above its maximum of 100") && warnings.contains("`ajust`"), "{warnings}");
        assert!(!warnings.contains("`name`"));
    }
}
