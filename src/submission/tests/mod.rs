//! Discovery from end to end, on folders and zips that each test writes.

mod bad_input;
mod choosing;
mod downloads;
mod layouts;
mod patterns;
mod rosters;
mod sites;
mod worksheets;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use regex_lite::Regex;
use tempfile::TempDir;

use super::*;
use crate::archive::fixture;
use crate::course::DatesSheet;
use crate::language::sources::FileKind;

const ONE: &[&str] = &["fire"];
const TWO: &[&str] = &["fire 11624", "knights"];

/// A course in a temporary folder.
struct Course {
    folder: Rc<TempDir>,
    problems: Vec<ProblemNames>,
}

/// A class, which keeps the folder that its files are in.
#[derive(Debug)]
struct Found {
    class: Class,
    _folder: Rc<TempDir>,
}

impl std::ops::Deref for Found {
    type Target = Class;

    fn deref(&self) -> &Class {
        &self.class
    }
}

/// `name` is a program whose text holds its name; `name=text` has that text.
fn file(spec: &str) -> (&str, Vec<u8>) {
    let (name, text) = spec
        .split_once('=')
        .map_or_else(|| (spec, format!("int main() {{}} // {spec}")), |(name, text)| (name, text.into()));
    (name, text.into_bytes())
}

fn zip(specs: &[&str]) -> Vec<u8> {
    fixture::zip(&specs.iter().map(|spec| file(spec)).collect::<Vec<_>>())
}

fn kinds() -> Vec<FileKind> {
    let kind = |language: &str, extension: &str, headers: &[&str], entry: Option<&str>| FileKind {
        language: language.into(),
        extensions: vec![extension.into()],
        headers: headers.iter().map(|&header| header.into()).collect(),
        entry: entry.map(|entry| Regex::new(entry).unwrap()),
        has_classes: language == "java",
    };
    let main = Some(r"\bmain\s*\(");
    vec![
        kind("c", "c", &["h"], main),
        kind("cpp", "cpp", &["h"], main),
        kind("python", "py", &[], None),
        kind("java", "java", &[], main),
        kind("rust", "rs", &[], main),
        kind("d", "d", &[], main),
    ]
}

impl Course {
    /// Each problem is its id, then its aliases and its `+supplied` files.
    fn new(problems: &[&str], specs: &[&str]) -> Self {
        let problem = |spec: &&str| {
            let (supplied, mut names): (Vec<_>, Vec<_>) =
                spec.split(' ').map(str::to_owned).partition(|word| word.starts_with('+'));
            ProblemNames {
                id: names.remove(0),
                aliases: names,
                supplied: supplied.iter().map(|name| name[1..].into()).collect(),
                ..ProblemNames::default()
            }
        };
        let course = Self {
            folder: tempfile::tempdir().unwrap().into(),
            problems: problems.iter().map(problem).collect(),
        };
        fs::create_dir(course.path("in")).unwrap();
        for (name, bytes) in specs.iter().map(|spec| file(spec)) {
            course.write(&format!("in/{name}"), bytes);
        }
        course
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    /// `name/` is a folder, and `name -> target` a link.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let (name, target) = name.split_once(" -> ").unwrap_or((name, ""));
        fs::create_dir_all(self.path(name.rsplit_once('/').map_or("", |(folder, _)| folder))).unwrap();
        if !target.is_empty() {
            symlink(target, self.path(name)).unwrap();
        } else if !name.ends_with('/') {
            fs::write(self.path(name), bytes).unwrap();
        }
        self
    }

    /// Uses `roster.csv` if it was written.
    fn discover(&self, name: &str) -> Result<Found> {
        self.discover_by(name, None)
    }

    fn discover_by(&self, name: &str, layout: Option<&str>) -> Result<Found> {
        self.discover_all(&[name], layout, None)
    }

    /// Uses `dates.csv` too, if it was written.
    fn discover_all(&self, names: &[&str], layout: Option<&str>, terms: Option<&Terms>) -> Result<Found> {
        let scratch = tempfile::tempdir_in(self.folder.path()).unwrap().keep();
        let written = |name| Some(self.path(name)).filter(|path| path.exists());
        let dates = written("dates.csv").map(|path| DatesSheet::read(&path, None, &mut Notices::default()));
        let class = discover(&Request {
            is_one_student: false,
            encoding: None,
            layout: layout.map(|text| text.parse().unwrap()).as_ref(),
            terms,
            dates: dates.transpose()?.as_ref(),
            paths: &Vec::from_iter(names.iter().map(|name| self.path(name))),
            problems: &self.problems,
            kinds: &kinds(),
            roster: written("roster.csv").as_deref(),
            scratch: &scratch,
            exclude: &[self.path("in/report")],
        })?;
        Ok(Found { class, _folder: self.folder.clone() })
    }

    fn class(&self) -> Found {
        self.discover("in").unwrap()
    }
}

/// The files as a folder, and then as a zip.
fn both_ways(problems: &[&str], specs: &[&str]) -> [Found; 2] {
    let course = Course::new(problems, specs);
    [course.class(), course.write("in.zip", zip(specs)).discover("in.zip").unwrap()]
}

/// Such as `ada: fire.c util.h, - | bo: -, ?`, where `-` is missing, `?` unreadable and `!` late.
fn table(class: &Class) -> String {
    let cell = |row: &Submission| match row.program() {
        Ok(sources) => {
            assert!(sources.files.iter().all(|file| file.path.symlink_metadata().unwrap().is_file()));
            let names: Vec<_> = sources.files.iter().map(|file| file.name.as_str()).collect();
            names.join(" ") + if row.submitted.late { "!" } else { "" }
        }
        Err(fault) if fault.is_submissions() => "-".into(),
        Err(_) => "?".into(),
    };
    let line = |(student, rows): (&Student, &[Submission])| {
        let cells: Vec<_> = rows.iter().map(cell).collect();
        format!("{}{}: {}", student.id, if student.stranger { "*" } else { "" }, cells.join(", "))
    };
    let rows = class.submissions.chunk_by(|a, b| a.student == b.student);
    class.students.iter().zip(rows).map(line).collect::<Vec<_>>().join(" | ")
}

/// Checks every case both ways, and reports all that fail.
#[track_caller]
fn assert_tables(cases: &[(&[&str], &[&str], &str)]) {
    let found = cases.iter().flat_map(|&(problems, specs, expected)| {
        both_ways(problems, specs).map(|class| (specs, table(&class), expected))
    });
    let wrong: Vec<_> =
        found.filter(|(_, found, expected)| found != expected).map(|case| format!("{case:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn program(class: &Class, row: usize) -> &Sources {
    match class.submissions[row].program() {
        Ok(sources) => sources,
        other => panic!("row {row} is {other:?}"),
    }
}

fn text_of(class: &Class, row: usize) -> String {
    fs::read_to_string(&program(class, row).files[0].path).unwrap()
}

/// Everything that a row tells its student.
fn said(class: &Class, row: usize) -> String {
    let Submission { notes, candidates, .. } = &class.submissions[row];
    match &candidates[0].program {
        Err(fault) => fault.message.clone(),
        Ok(_) => [&notes[..], &candidates[0].notes].concat().join(" "),
    }
}

fn unmatched(class: &Class) -> Vec<&str> {
    class.unmatched.iter().map(|file| file.path.as_str()).collect()
}

/// The work is due at the end of 5 October 2026, and is cut off three days later.
fn terms() -> Terms {
    let mut terms = Terms { due: "2026-10-05T23:59:59".parse().ok(), ..Terms::default() };
    terms.late.percent_per_day = 10.0;
    terms.late.cutoff_seconds = Some(3 * 24 * 60 * 60);
    terms
}

fn has_notice(class: &Class, name: crate::notice::Name) -> bool {
    class.notices.iter().any(|notice| notice.name == name)
}
