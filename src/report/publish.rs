//! [`Outbox`]: files for the output folder, all written before any replaces an earlier one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::model::Report;
use super::{csv, feedback, html, json};
use crate::scratch::{self, Scratch};

pub const REPORT_FILE: &str = "report.json";
pub const PAGE_FILE: &str = "report.html";
pub const GRADES_FILE: &str = "grades.csv";
const FEEDBACK_FOLDER: &str = "feedback";

pub struct Outbox {
    folder: PathBuf,
    staging: Scratch,
    /// Each staged file, and its name in the folder.
    staged: Vec<(PathBuf, String)>,
    outdated: Vec<String>,
}

impl Outbox {
    /// Opened before the long work, so that a folder that cannot be written is found out first.
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        Ok(Self {
            folder: folder.into(),
            staging: Scratch::inside(folder)?,
            staged: Vec::new(),
            outdated: Vec::new(),
        })
    }

    pub fn add<E: Into<anyhow::Error>>(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<()> {
        let path = self.staging.fresh_path();
        let stage = || {
            let mut file = BufWriter::with_capacity(64 * 1024, File::create(&path)?);
            write(&mut file).map_err(Into::into)?;
            file.flush()?;
            // Network file systems report a full disk only now. All else can be made again from this file.
            if name == REPORT_FILE {
                file.get_ref().sync_data()?;
            }
            anyhow::Ok(())
        };
        stage().with_context(|| {
            format!(
                "cannot write {}, so the files there are left as they were",
                self.folder.join(name).display()
            )
        })?;
        self.staged.push((path, name.into()));
        Ok(())
    }

    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, |out| out.write_all(bytes))
    }

    pub fn add_tables(&mut self, report: &Report) -> Result<()> {
        self.add(GRADES_FILE, |out| csv::grades(report, out))?;
        self.add("tests.csv", |out| csv::tests(report, out))
    }

    pub fn add_feedback(&mut self, report: &Report) -> Result<()> {
        feedback::files(report).try_for_each(|(name, text)| {
            self.add_bytes(&format!("{FEEDBACK_FOLDER}/{name}"), text.as_bytes())
        })
    }

    /// Everything that `grade` writes. `earlier_feedback` is removed unless it is written anew.
    pub fn add_class(&mut self, report: &Report, earlier_feedback: Vec<String>) -> Result<()> {
        self.outdated.extend(earlier_feedback.iter().map(|name| format!("{FEEDBACK_FOLDER}/{name}")));
        self.add_feedback(report)?;
        self.add_tables(report)?;
        self.add(PAGE_FILE, |out| html::write(report, out))?;
        self.add_report(report)
    }

    pub fn add_report(&mut self, report: &Report) -> Result<()> {
        self.add(REPORT_FILE, |out| json::write(report, out))
    }

    /// Removes this file on delivery, since it would belie the new ones.
    pub fn withdraw(&mut self, name: &str) {
        self.outdated.push(name.into());
    }

    /// Moves the files into place, and returns their paths.
    pub fn deliver(self) -> Result<Vec<PathBuf>> {
        let folder = File::open(&self.folder)?;
        // Two graders must not mix their files. Where locks do not work, each file is still whole.
        let _ = folder.lock();
        let paths: Vec<_> = self.staged.iter().map(|(_, name)| self.folder.join(name)).collect();
        let deliver = || -> io::Result<()> {
            let parents: std::collections::BTreeSet<_> =
                paths.iter().filter_map(|path| path.parent()).collect();
            parents.into_iter().try_for_each(fs::create_dir_all)?;
            self.staged.iter().zip(&paths).try_for_each(|((staged, _), path)| fs::rename(staged, path))?;
            let written: std::collections::BTreeSet<_> = self.staged.iter().map(|(_, name)| name).collect();
            for name in self.outdated.iter().filter(|name| !written.contains(name)) {
                let _ = fs::remove_file(self.folder.join(name));
            }
            Ok(())
        };
        scratch::uninterrupted(deliver)
            .with_context(|| format!("cannot replace the files in {}", self.folder.display()))?;
        Ok(paths)
    }
}
