//! `report.json`: a [`Report`] written with one run on a line, and read back.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::model::{FORMAT, Report};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, report)?;
    writeln!(out)?;
    out.flush()
}

pub fn read(path: &Path) -> Result<Report> {
    let name = path.display();
    let mut file = File::open(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no report at {name}; `grader grade` writes one"),
        _ => anyhow!("cannot read {name}: {error}"),
    })?;
    let report = serde_json::from_reader::<_, Report>(BufReader::new(&file));
    // A newer layout may not parse at all, and its number explains that better than the parser does.
    let format = report.as_ref().map_or_else(|_| stated_format(&mut file), |report| Some(report.format));
    let format = format.unwrap_or(FORMAT);
    ensure!(
        format <= FORMAT,
        "{name} has format {format}, and this grader reads up to {FORMAT}; use a newer one"
    );
    let report = report.with_context(|| format!("cannot read {name} as a report"))?;
    let rows = report.results.iter().map(|row| &row.grading);
    for grading in rows.chain(report.solutions.iter().map(|row| &row.grading)) {
        let id = &grading.problem;
        ensure!(
            report.problem(id).is_some(),
            "{name} has a result on {id:?}, which is not among its problems"
        );
    }
    Ok(report)
}

fn stated_format(file: &mut File) -> Option<u32> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    file.rewind().ok()?;
    serde_json::from_reader::<_, Header>(BufReader::new(file)).ok().map(|header| header.format)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixture::{self, written};

    fn read_text(text: &str) -> Result<Report> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("marks.json");
        std::fs::write(&path, text)?;
        read(&path)
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        for report in [fixture::class(), fixture::hostile(), fixture::verification()] {
            assert_eq!(read_text(&written(|out| write(&report, out))).unwrap(), report);
        }
    }

    #[test]
    fn each_run_has_one_line() {
        let text = written(|out| write(&fixture::large(3, 7), out));
        let runs = text.lines().filter(|line| line.contains("cpu_ms"));
        let whole = runs.filter_map(|line| serde_json::from_str(line.trim_end_matches(',')).ok());
        assert_eq!(whole.collect::<Vec<crate::report::model::Run>>().len(), 21);
    }

    #[test]
    fn refusals_name_the_file_and_the_reason() {
        let whole = written(|out| write(&fixture::class(), out));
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
