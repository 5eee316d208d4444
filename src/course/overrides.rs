//! [`Override`]: what the teacher entered for one student and problem, and the [`MarksSheet`] that holds it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::terms::ManualPart;
use crate::encoding::Encoding;
use crate::notice::{Name, Notice, Notices};
use crate::people::Ids;
use crate::sheet::{self, Place, Row, Sheet};
use crate::text;
use crate::units::{decimal, rounded};

pub const HEADER: [&str; 5] = ["student", "problem", "score", "adjust", "note"];
pub(super) const STUDENT: &str = "student studentid id";
/// The headings that each column of [`HEADER`] may have.
const HEADINGS: [&str; 5] = [
    STUDENT,
    "problem problemid task part",
    "score points mark grade",
    "adjust adjustment",
    "note notes comment comments reason",
];

/// What the teacher entered for one student on one problem or manual part. It outlives regrading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Mark")]
pub struct Override {
    pub student: String,
    pub problem: String,
    /// Replaces a problem's mark, or is a manual part's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Is added to the tests' score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    pub note: String,
}

pub struct MarksSheet {
    path: PathBuf,
    rows: Vec<(Place, Override)>,
}

impl Override {
    pub fn key(&self) -> (String, String) {
        (self.student.clone(), self.problem.clone())
    }

    /// Whether it is more than a comment.
    pub fn changes_mark(&self) -> bool {
        self.score.is_some() || self.adjust.is_some()
    }
}

impl Override {
    /// Without its student, as in `mark of 90 on fire`.
    pub fn in_words(&self) -> String {
        let what = match (self.score, self.adjust) {
            (Some(score), _) => format!("mark of {score}"),
            (None, Some(adjust)) => format!("adjustment of {adjust:+}"),
            (None, None) => "comment".to_owned(),
        };
        format!("{what} on {}", self.problem)
    }
}

impl MarksSheet {
    /// Reports every bad row at once.
    pub fn read(path: &Path, stated: Option<Encoding>, notices: &mut Notices) -> Result<Self> {
        // A save that went wrong must not withdraw every mark.
        let is_empty = path.metadata().is_ok_and(|meta| meta.is_file() && meta.len() == 0);
        let advice = "to withdraw all overrides, give it the header student,problem,score,note";
        ensure!(!is_empty, "{} is empty; {advice}", path.display());
        let is_heading = |heading: &str| HEADINGS.iter().any(|known| text::is_among(heading, known));
        let sheet = Sheet::read(path, stated, is_heading)?;
        notices.extend(sheet.notices(path).chain(sheet.unread_columns(path, &HEADINGS)));
        Ok(Self { path: path.into(), rows: read_rows(&sheet).with_context(|| cannot_use(path))? })
    }

    /// The entries under the ids that reports use. Fails on one that does not fit the class.
    pub fn resolve(
        &self,
        students: &Ids,
        problems: &[(&str, f64)],
        manual: &[ManualPart],
        notices: &mut Notices,
    ) -> Result<Vec<Override>> {
        let parts = manual.iter().map(|part| (part.id.as_str(), part.max_score));
        let maxima: HashMap<_, _> = problems.iter().copied().chain(parts).collect();
        let (columns, mut places) = (Ids::new(maxima.keys().copied()), HashMap::new());

        let resolve = |&(place, ref written): &(Place, Override)| {
            let student = students.find("student", &written.student)?;
            let problem = columns
                .find(if manual.is_empty() { "problem" } else { "problem or part" }, &written.problem)?;
            if let Some(other) = places.insert((student, problem), place) {
                bail!("{other} already sets {student}'s {problem}; keep one");
            }
            let is_manual = manual.iter().any(|part| part.id == problem);
            let is_adjustable = !is_manual || written.adjust.is_none();
            ensure!(
                is_adjustable,
                "{problem} is marked by hand, so there is no score to adjust; enter its points under `score`"
            );
            if let Some(score) = written.score.filter(|score| *score > maxima[problem]) {
                let [score, most] = [score, maxima[problem]].map(|points| decimal(points, 2));
                ensure!(!is_manual, "it gives {student} {score} for {problem}, above its maximum of {most}");
                let text =
                    format!("your marks sheet gives a score for {problem} above its maximum of {most}");
                let notice =
                    Notice::new(Name::ScoreAboveMaximum, text).in_problem(problem).about(student, "");
                notices.push(notice.with_detail(score).at_line(self.path.display(), place.number()));
            }
            Ok(Some(Override { student: student.into(), problem: problem.into(), ..written.clone() }))
        };
        let rows = sheet::try_rows(self.rows.iter().map(|row| (row.0, row)), resolve);

        Ok(rows.with_context(|| cannot_use(&self.path))?.into_iter().map(|(_, own)| own).collect())
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use the overrides in {}", path.display())
}

/// The same overrides, with each id that is among these spelt as it is there. None takes another's place.
pub fn with_ids<'a>(
    mut overrides: Vec<Override>,
    students: impl Iterator<Item = &'a String>,
    problems: impl Iterator<Item = &'a String>,
) -> Vec<Override> {
    let (students, problems) =
        (Ids::new(students.map(String::as_str)), Ids::new(problems.map(String::as_str)));
    let mut taken: HashSet<_> = overrides.iter().map(Override::key).collect();
    for one in &mut overrides {
        let student = students.resolve(&one.student).unwrap_or(&one.student).to_owned();
        let problem = problems.resolve(&one.problem).unwrap_or(&one.problem).to_owned();
        if taken.insert((student.clone(), problem.clone())) {
            (one.student, one.problem) = (student, problem);
        }
    }
    let by_row: BTreeMap<_, _> = overrides.into_iter().map(|one| (one.key(), one)).collect();
    by_row.into_values().collect()
}

/// Where each column of [`HEADER`] is.
type Columns = [Option<usize>; 5];

fn read_rows(sheet: &Sheet) -> Result<Vec<(Place, Override)>> {
    let columns = match &sheet.header {
        None => [Some(0), Some(1), Some(2), None, Some(3)],
        Some(_) => HEADINGS.map(|headings| sheet.column(headings)),
    };
    let is_whole = columns[..2].iter().all(Option::is_some) && columns[2..].iter().any(Option::is_some);
    ensure!(is_whole, "its header lacks a column; write `{}`", HEADER.join(","));
    sheet::try_rows(sheet.entries(), |row| read_row(sheet, row, columns))
}

/// `None` for a row that is not filled in yet.
fn read_row(sheet: &Sheet, row: &Row, columns: Columns) -> Result<Option<Override>> {
    let [student, problem, score, adjust, _] = columns.map(|column| column.map_or("", |at| row.cell(at)));
    let (note, header) = (read_note(sheet, row, columns[4]), HEADER.join(","));
    ensure!(
        sheet.header.is_some() || !score.is_empty(),
        "it has no score, or the sheet does not start with the header `{header}`"
    );
    let spills = columns[4].is_none() && (width(sheet)..row.cells.len()).any(|at| !row.cell(at).is_empty());
    if score.is_empty() && adjust.is_empty() && note.is_empty() {
        ensure!(!spills, "it has more cells than the header; write `{header}`");
        return Ok(None);
    }
    let (student, problem) = (sheet::identifier(student), sheet::identifier(problem));
    ensure!(!student.is_empty() && !problem.is_empty(), "it lacks a student or a problem; write `{header}`");
    ensure!(
        score.is_empty() || adjust.is_empty(),
        "it has both the score `{score}` and the adjustment `{adjust}`; keep one, since `score` replaces the mark \
         and `adjust` adds to it"
    );
    ensure!(
        !sheet::identifier(score).starts_with(['+', '-', '−']),
        "`{score}` cannot be a `score`, since a score replaces the mark; to add or take off points, use the column `adjust`"
    );
    let points = |column: Option<usize>| match column.filter(|&at| !row.cell(at).is_empty()) {
        Some(at) => read_points(sheet, row, at, columns[4]).map(Some),
        None => Ok(None),
    };
    Ok(Some(Override { student, problem, score: points(columns[2])?, adjust: points(columns[3])?, note }))
}

fn width(sheet: &Sheet) -> usize {
    sheet.header.as_ref().map_or(4, |header| header.cells.len())
}

fn read_points(sheet: &Sheet, row: &Row, column: usize, note: Option<usize>) -> Result<f64> {
    // An apostrophe is how a spreadsheet is told that `+5` is no formula.
    let (written, next) = (row.cell(column).trim_start_matches('\''), row.cell(column + 1));
    let value = sheet::number(written).filter(|value| value.abs() < 1e9);
    let value = value
        .with_context(|| format!("`{written}` is not a score; write a number of points, such as 87.5"))?;
    let digits = written.trim_start_matches(['+', '-', '−']);

    let spills = note == Some(column + 1) || row.cells.len() > width(sheet);
    let may_be_one_number = sheet::is_digits(digits) && sheet::is_digits(next) && next.len() <= 2;
    ensure!(
        !(sheet.separator == Some(b',') && spills && may_be_one_number),
        "`{written},{next}` may be one score or a score and a note; write {written}.{next}, or put words in the note"
    );
    let grouping = if sheet.separator == Some(b';') { &['.', ','][..] } else { &[','] };
    let is_grouped = digits.split_once(grouping).is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    ensure!(
        !is_grouped,
        "`{written}` is unclear, since its separator could mark decimals or thousands; write at most two decimals"
    );
    Ok(rounded(value))
}

fn read_note(sheet: &Sheet, row: &Row, column: Option<usize>) -> String {
    let note = match (column, sheet.separator.map(char::from)) {
        // A note that was typed without quotes runs on over its commas.
        (Some(column), Some(separator)) if column + 1 >= width(sheet) => {
            let note = row.cells.get(column..).unwrap_or_default().join(&separator.to_string());
            note.trim_end_matches(separator).to_owned()
        }
        _ => column.map_or("", |column| row.cell(column)).to_owned(),
    };
    note.trim().replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For the students `ada` and `007`, the problem `fire` and the part `style`. Also returns the warnings.
    fn read_text(text: &str) -> Result<(Vec<Override>, String), String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let students = Ids::with_emails([("ada", Some("al@example.edu")), ("007", None)].into_iter());
        let manual = [ManualPart { id: "style".into(), max_score: 20.0 }];
        let mut notices = Notices::default();
        let sheet = MarksSheet::read(file.path(), None, &mut notices);
        let read =
            sheet.and_then(|sheet| sheet.resolve(&students, &[("fire", 100.0)], &manual, &mut notices));
        read.map(|read| (read, notices.sentences().join("\n"))).map_err(|error| format!("{error:#}"))
    }

    fn entry(student: &str, score: Option<f64>, adjust: Option<f64>) -> Override {
        Override {
            student: student.into(),
            problem: "fire".into(),
            score,
            adjust,
            note: "late, but ill".into(),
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
