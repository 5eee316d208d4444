//! [`Override`]: a score that the teacher set by hand, which outlives regrading.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use derive_more::Display;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::encoding::Encoding;
use crate::sheet::{self, Row, Sheet};
use crate::text;
use crate::units::decimal;

/// The headings of each column, in the order that a file without a header has them.
const HEADINGS: [&str; 4] = [
    "student studentid id",
    "problem problemid task",
    "score points mark grade",
    "note notes comment comments reason",
];

/// A score that the teacher has set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Display)]
#[display("the teacher's mark of {score} for {student} on {problem}")]
#[schemars(rename = "Mark")]
pub struct Override {
    pub student: String,
    pub problem: String,
    pub score: f64,
    pub note: String,
}

impl Override {
    pub fn key(&self) -> (String, String) {
        (self.student.clone(), self.problem.clone())
    }
}

/// Reads `student,problem,score,note`, reporting every bad row at once.
pub fn read(path: &Path, stated: Option<Encoding>, warnings: &mut Vec<String>) -> Result<Vec<Override>> {
    // A save that went wrong must not withdraw every mark.
    let is_empty = path.metadata().is_ok_and(|meta| meta.is_file() && meta.len() == 0);
    let advice = "to withdraw all overrides, give it the header student,problem,score,note";
    ensure!(!is_empty, "{} is empty; {advice}", path.display());
    let sheet =
        Sheet::read(path, stated, |heading| HEADINGS.iter().any(|known| text::is_among(heading, known)))?;
    warnings.extend(sheet.guess_warning(path));
    read_rows(&sheet).with_context(|| format!("cannot use the overrides in {}", path.display()))
}

/// Fails on an unknown student or problem, and warns of scores above the maximum.
pub fn check(overrides: &[Override], students: &[&str], problems: &[(&str, f64)]) -> Result<Vec<String>> {
    let known_students = Names::new(students.iter().copied());
    let known_problems = Names::new(problems.iter().map(|&(id, _)| id));
    let (mut errors, mut warnings, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    for Override { student: written, problem, score, .. } in overrides {
        let Some(student) = known_students.resolve(written) else {
            errors.push(known_students.unknown("student", written));
            continue;
        };
        let Some(problem) = known_problems.resolve(problem) else {
            errors.push(known_problems.unknown("problem", problem));
            continue;
        };
        if let Some(other) = seen.insert((student, problem), written) {
            errors.push(format!("`{other}` and `{written}` both set {student}'s {problem}; keep one"));
        }
        if let Some(&(_, most)) = problems.iter().find(|&&(id, most)| id == problem && *score > most) {
            let given = format!("{student} {} for {problem}", decimal(*score, 2));
            warnings.push(format!("the override gives {given}, above its maximum of {}", decimal(most, 2)));
        }
    }
    errors.dedup();
    ensure!(errors.is_empty(), "the overrides do not fit this class:\n{}", errors.join("\n"));
    Ok(warnings)
}

/// The same overrides, with each id that is among these spelt as it is there. None takes another's place.
pub fn with_ids<'a>(
    mut overrides: Vec<Override>,
    students: impl Iterator<Item = &'a String>,
    problems: impl Iterator<Item = &'a String>,
) -> Vec<Override> {
    let (students, problems) =
        (Names::new(students.map(String::as_str)), Names::new(problems.map(String::as_str)));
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

/// Ids, also as a spreadsheet leaves them: in another case, or without leading zeros.
struct Names<'a>(HashMap<String, Vec<&'a str>>);

impl<'a> Names<'a> {
    fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        Self(ids.unique().into_group_map_by(|id| sheet::loose_identifier(id)))
    }

    fn resolve(&self, written: &str) -> Option<&'a str> {
        match self.0.get(&sheet::loose_identifier(written))?.as_slice() {
            [only] => Some(only),
            alike => alike.iter().copied().find(|&id| id == written),
        }
    }

    fn unknown(&self, what: &str, written: &str) -> String {
        match text::nearest(written, self.0.values().flatten().copied().sorted()) {
            Some(id) => format!("there is no {what} `{written}`; did you mean `{id}`?"),
            None => format!("there is no {what} `{written}`; use the id that grades.csv shows"),
        }
    }
}

fn read_rows(sheet: &Sheet) -> Result<Vec<Override>> {
    let columns = match &sheet.header {
        None => [0, 1, 2, 3].map(Some),
        Some(_) => HEADINGS.map(|headings| sheet.column(headings)),
    };
    let [Some(student), Some(problem), Some(score), note] = columns else {
        bail!("its header lacks a column; write `student,problem,score,note`");
    };
    let (mut overrides, mut errors, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
    for row in sheet.rows.iter().filter(|row| !row.cell(0).starts_with("# ")) {
        let read = read_row(sheet, row, [student, problem, score], note).and_then(|one| {
            let Override { student, problem, .. } = &one;
            match lines.insert((student.clone(), problem.to_lowercase()), row.line) {
                Some(line) => bail!("line {line} already sets {student}'s {problem}; keep one"),
                None => Ok(one),
            }
        });
        match read {
            Ok(one) => overrides.push(one),
            Err(error) => errors.push(format!("line {}: {error}", row.line)),
        }
    }
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(overrides)
}

fn read_row(sheet: &Sheet, row: &Row, columns: [usize; 3], note: Option<usize>) -> Result<Override> {
    let [student, problem, score] = columns;
    let (student, problem) = (sheet::identifier(row.cell(student)), sheet::identifier(row.cell(problem)));
    let is_whole = !student.is_empty() && !problem.is_empty();
    ensure!(is_whole, "it lacks a student or a problem; write `student,problem,score,note`");
    let (written, next) = (row.cell(score), row.cell(score + 1));
    let value = sheet::number(written).filter(|value| (0.0..1e9).contains(value));
    let value = value.with_context(|| {
        format!("`{written}` is not a score; write a number of points from 0 up, such as 87.5")
    })?;
    let width = sheet.header.as_ref().map_or(HEADINGS.len(), |header| header.cells.len());
    let spills = note == Some(score + 1) || row.cells.len() > width;
    let may_be_one_number = sheet::is_digits(written) && sheet::is_digits(next) && next.len() <= 2;
    ensure!(
        !(sheet.separator == b',' && spills && may_be_one_number),
        "`{written},{next}` may be one score or a score and a note; write {written}.{next}, or put words in the note"
    );
    let grouping = if sheet.separator == b';' { &['.', ','][..] } else { &[','] };
    let is_grouped =
        written.split_once(grouping).is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    let advice = "write at most two decimals";
    ensure!(!is_grouped, "`{written}` may have a decimal mark or a thousands mark; {advice}");
    // A note that was typed without quotes runs on over its commas.
    let note = match note {
        Some(note) if note + 1 >= width => {
            row.cells.get(note..).unwrap_or_default().join(&char::from(sheet.separator).to_string())
        }
        note => note.map_or("", |note| row.cell(note)).to_owned(),
    };
    let note = note.trim_end_matches(char::from(sheet.separator)).trim().replace("\r\n", "\n");
    Ok(Override { student, problem, score: (value * 100.0).round().abs() / 100.0, note })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(text: &str) -> Result<Vec<Override>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read(file.path(), None, &mut Vec::new()).map_err(|error| format!("{error:#}"))
    }

    fn override_of(student: &str, problem: &str, score: f64) -> Override {
        Override { student: student.into(), problem: problem.into(), score, note: "late, but ill".into() }
    }

    #[test]
    fn reads_marks_as_spreadsheets_save_them() {
        for text in [
            "student,problem,score,note\n1001,fire,7.5,\"late, but ill\"\n",
            "1001,fire,7.5,late, but ill",
            "\u{FEFF}Appeals\r\nNote;Score;Problem;Student\r\n;;;\r\nlate, but ill;7,5;fire;1001,0\r\n",
            "1001,fire,\"7,50\",\"late, but ill\",,\n",
        ] {
            assert_eq!(read_text(text), Ok(vec![override_of("1001", "fire", 7.5)]), "{text}");
        }
    }

    #[test]
    fn bad_rows_are_named_by_line() {
        let rows = [
            "a,fire,lots",
            "b,fire,-1",
            "c,fire,NaN",
            "d,fire,",
            "e,fire,7,5",
            "f,fire,\"1,250\"",
            ",fire,1",
            "z,FIRE,2",
        ];
        let error =
            read_text(&format!("student,problem,score,note\nz,fire,1\n{}", rows.join("\n"))).unwrap_err();
        assert!((3..3 + rows.len()).all(|line| error.contains(&format!("line {line}: "))), "{error}");
        assert!(error.contains("line 2 already"), "{error}");
        assert!(read_text("student,score\na,1").unwrap_err().contains("lacks a column"));
    }

    #[test]
    fn checks_marks_against_the_class() {
        let check = |overrides: &[Override]| {
            check(overrides, &["ada", "007"], &[("fire", 100.0)]).map_err(|error| error.to_string())
        };
        assert_eq!(check(&[override_of("7", "Fire", 100.0)]), Ok(vec![]));
        assert!(check(&[override_of("ada", "fire", 101.0)]).unwrap()[0].contains("above its maximum of 100"));
        assert!(check(&[override_of("adda", "fire", 1.0)]).unwrap_err().contains("did you mean `ada`"));
        assert!(check(&[override_of("ada", "fier", 1.0)]).unwrap_err().contains("did you mean `fire`"));
        let twice = [override_of("7", "fire", 1.0), override_of("007", "fire", 2.0)];
        assert!(check(&twice).unwrap_err().contains("keep one"));
    }
}
