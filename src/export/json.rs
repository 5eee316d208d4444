//! `report.json`: the results, with each row's mark as its `score`.

use std::io::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::gradebook::{Gradebook, ManualMark, Mark, Standing};
use crate::results::{Entry, ManualRow, Pictures, StoredAdjustment, StoredOverride, StoredRow};

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut stored = book.report.with_rows(Rows(book));
    stored.waiting_overrides.extend(book.report.waiting_entries().cloned());
    stored.manual.extend(book.standings.iter().flat_map(manual_rows));
    stored.gather_pictures(Pictures::of(book.marks().map(|mark| &mark.row.grading)));
    serde_json::to_writer_pretty(&mut *out, &stored)?;
    writeln!(out)
}

pub fn manual_rows(standing: &Standing) -> Vec<ManualRow> {
    let row = |mark: &ManualMark| ManualRow {
        student: standing.id.into(),
        part: mark.part.id.clone(),
        score: mark.score,
        entered: mark.in_sheet(),
        note: notes(mark.entries),
    };
    standing.manual.iter().map(row).collect()
}

/// They are made one at a time, so that the class's runs are never in memory twice.
struct Rows<'a>(&'a Gradebook<'a>);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let marks = self.0.marks().sorted_by_key(|mark| (&mark.row.student, &mark.row.grading.problem));
        serializer.collect_seq(marks.map(stored))
    }
}

fn notes(entries: &[Entry]) -> String {
    entries.iter().map(|entry| &entry.note).filter(|note| !note.is_empty()).join("\n")
}

fn stored(mark: Mark) -> StoredRow {
    let mut row = mark.row.clone();
    row.grading.pictures_mut().for_each(|address| *address = Pictures::key_of(address));
    let graded_score = std::mem::replace(&mut row.grading.score, mark.score);
    let late_by_site = std::mem::replace(&mut row.submitted.late, mark.lateness.is_late());
    let note = notes(mark.entries);
    let (overridden, adjustment) = match mark.overridden() {
        Some(_) => (Some(StoredOverride { graded_score, note }), None),
        None if mark.entries.is_empty() => (None, None),
        None => (None, Some(StoredAdjustment { points: mark.adjustment(), note })),
    };
    StoredRow {
        graded_score: Some(graded_score),
        late_by_site: (late_by_site != row.submitted.late).then_some(late_by_site),
        late_penalty: mark.lateness.penalty().filter(|penalty| *penalty > 0.0 && overridden.is_none()),
        row,
        runs: Vec::new(),
        adjustment,
        overridden,
    }
}

#[cfg(test)]
mod tests {
    use anyhow::Result;

    use super::*;
    use crate::export::fixture::{self, written};
    use crate::results::{Report, read};

    fn read_text(text: &str) -> Result<Report> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("marks.json");
        std::fs::write(&path, text)?;
        read(&path)
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        for report in [fixture::class(), fixture::hostile(), fixture::verification()] {
            assert_eq!(read_text(&written(|out| write(&Gradebook::of(&report), out))).unwrap(), report);
        }
    }

    #[test]
    fn each_run_has_one_line() {
        let text = written(|out| write(&Gradebook::of(&fixture::large(3, 7)), out));
        let runs = text.lines().filter(|line| line.contains("cpu_ms"));
        let whole = runs.filter_map(|line| serde_json::from_str(line.trim_end_matches(',')).ok());
        assert_eq!(whole.collect::<Vec<crate::results::Run>>().len(), 21);
    }

    #[test]
    fn refusals_name_the_file_and_the_reason() {
        let whole = written(|out| write(&Gradebook::of(&fixture::class()), out));
        for (text, reason) in [
            (r#"{"results": "laid out anew", "format": 2}"#, "has format 2"),
            (&whole.replacen("\"format\": 1", "\"format\": 7", 1), "has format 7"),
            (&whole.replacen("\"id\": \"fire\"", "\"id\": \"ice\"", 1), "not among its problems"),
            (&whole[..100], "EOF"),
            ("student,name", "as a report"),
        ] {
            let error = format!("{:#}", read_text(text).unwrap_err());
            assert!(error.contains("marks.json") && error.contains(reason), "{error}");
        }
    }
}
