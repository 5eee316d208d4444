//! [`Package`]: a small problem package, written into a course file by file.

use std::io::Write;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{Course, items};

pub const NEW: &str = "problem_format_version: 2025-09\n";

pub struct Package<'a> {
    course: &'a Course,
    folder: String,
}

impl<'a> Package<'a> {
    pub fn at(course: &'a Course, folder: &str) -> Self {
        Self { course, folder: folder.into() }
    }

    /// The Kattis package `problems/p`, with a time limit and no tests.
    pub fn kattis(course: &'a Course, metadata: &str) -> Self {
        let package = Self::at(course, "problems/p");
        package.file("problem.yaml", metadata).file(".timelimit", "5\n");
        package
    }

    pub fn file(&self, name: &str, content: &str) -> &Self {
        self.course.write(&format!("{}/{name}", self.folder), content);
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        std::fs::remove_file(self.course.path(&self.folder).join(name)).unwrap();
        self
    }

    pub fn test(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.file(&format!("data/{name}.in"), input).file(&format!("data/{name}.ans"), answer)
    }

    /// Tests whose input and answer are both the last part of their name.
    pub fn echo_tests(&self, names: &[&str]) -> &Self {
        for name in names {
            let line = format!("{}\n", name.rsplit('/').next().unwrap());
            self.test(name, &line, &line);
        }
        self
    }

    /// Moves it into a zip, with `prefix` before each name.
    pub fn zip(&self, to: &str, prefix: &str) {
        let (folder, mut zip) =
            (self.course.path(&self.folder), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
        for entry in walkdir::WalkDir::new(&folder).into_iter().flatten() {
            let name = format!("{prefix}{}", entry.path().strip_prefix(&folder).unwrap().display());
            if let Ok(target) = entry.path().read_link() {
                zip.add_symlink(name, target.display(), SimpleFileOptions::default()).unwrap();
            } else if entry.file_type().is_file() {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(&std::fs::read(entry.path()).unwrap()).unwrap();
            }
        }
        std::fs::remove_dir_all(folder).unwrap();
        self.course.write(to, zip.finish().unwrap().into_inner());
    }
}

pub fn sh(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// Echoes its input, except that it does `otherwise` for the inputs that `pattern` matches.
pub fn echoes_but(pattern: &str, otherwise: &str) -> String {
    sh(&format!("read x; case $x in {pattern}) {otherwise};; *) echo $x;; esac"))
}

/// Grades each student's script on the problem `p`, and gives `VERDICT:score` for each.
#[track_caller]
pub fn graded(course: &Course, scripts: &[&str]) -> Vec<String> {
    for (number, script) in scripts.iter().enumerate() {
        course.write(&format!("submissions/s{number}/p"), script);
    }
    let report = course.grade("");
    let mark =
        |row: &Value| format!("{}:{}", row["verdict"].as_str().unwrap(), row["score"].as_f64().unwrap());
    items(&report, "results").iter().map(mark).collect()
}

/// The solutions in a report of `verify` that are, or are not, what they are filed as.
pub fn solutions(report: &Value, as_expected: bool) -> Vec<&str> {
    let rows = items(report, "solutions").iter().filter(|row| row["as_expected"] == as_expected);
    let mut names: Vec<_> = rows.map(|row| row["solution"].as_str().unwrap()).collect();
    names.sort();
    names
}
