//! [`Staging`]: files for the output folder, all written before any replaces an earlier one.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{csv, feedback, html, json};
use crate::gradebook::Gradebook;
use crate::results::REPORT_FILE;
use crate::scratch::{self, Scratch};

pub const PAGE_FILE: &str = "report.html";
pub const GRADES_FILE: &str = "grades.csv";
const FEEDBACK_FOLDER: &str = "feedback";

pub struct Staging {
    folder: PathBuf,
    scratch: Scratch,
    lock: Option<File>,
    /// Each staged file, and its name in the folder.
    staged: Vec<(PathBuf, String)>,
    outdated: Vec<String>,
}

impl Staging {
    /// Opened before the long work, so that a folder that cannot be written is found out first.
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let (scratch, staged, outdated) = (Scratch::inside(folder)?, Vec::new(), Vec::new());
        Ok(Self { folder: folder.into(), scratch, lock: None, staged, outdated })
    }

    /// Waits until no other grader writes to the folder, and keeps them out until delivery. Call it before
    /// reading anything there that the new files build on.
    pub fn lock(&mut self) -> Result<()> {
        if self.lock.is_none() {
            // Where locks do not work, each file is still whole.
            let _ = self.lock.insert(File::open(&self.folder)?).lock();
        }
        Ok(())
    }

    /// Keeps a copy of the folder's report under a name that is still free, and returns that name.
    pub fn set_report_aside(&mut self) -> Result<String> {
        let mut names = (1..).map(|number| {
            format!("{REPORT_FILE}.old{}", if number == 1 { String::new() } else { number.to_string() })
        });
        let name = names.find(|name| !self.folder.join(name).exists()).unwrap_or_default();
        let mut report = File::open(self.folder.join(REPORT_FILE))?;
        self.add(&name, |copy| io::copy(&mut report, copy).map(drop)).map(|()| name)
    }

    pub fn add<E: Into<anyhow::Error>>(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<()> {
        let path = self.scratch.fresh_path();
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
        let target = self.folder.join(name);
        stage().with_context(|| {
            format!("cannot write {}, so the files there are left as they were", target.display())
        })?;
        self.staged.push((path, name.into()));
        Ok(())
    }

    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, |out| out.write_all(bytes))
    }

    pub fn add_tables(&mut self, book: &Gradebook) -> Result<()> {
        self.add(GRADES_FILE, |out| csv::grades(book, out))?;
        self.add("tests.csv", |out| csv::tests(book, out))
    }

    pub fn add_feedback(&mut self, book: &Gradebook) -> Result<()> {
        feedback::files(book).try_for_each(|(name, text)| {
            self.add_bytes(&format!("{FEEDBACK_FOLDER}/{name}"), text.as_bytes())
        })
    }

    /// Everything that `grade` writes. `earlier_feedback` is removed unless it is written anew.
    pub fn add_class(&mut self, book: &Gradebook, earlier_feedback: Vec<String>) -> Result<()> {
        self.outdated.extend(earlier_feedback.iter().map(|name| format!("{FEEDBACK_FOLDER}/{name}")));
        self.add_feedback(book)?;
        self.add_tables(book)?;
        self.add_page(book, &self.folder.clone())?;
        self.add_report(book)
    }

    /// The commands on the page read the report at `report`, from whichever folder they are pasted in.
    pub fn add_page(&mut self, book: &Gradebook, report: &Path) -> Result<()> {
        let report = std::path::absolute(report)?;
        self.add(PAGE_FILE, |out| html::write(book, &report, out))
    }

    pub fn add_report(&mut self, book: &Gradebook) -> Result<()> {
        self.add(REPORT_FILE, |out| json::write(book, out))
    }

    /// Removes this file on delivery, since it would belie the new ones.
    pub fn withdraw(&mut self, name: &str) {
        self.outdated.push(name.into());
    }

    /// Moves the files into place, and returns their paths.
    pub fn deliver(mut self) -> Result<Vec<PathBuf>> {
        self.lock()?;
        let paths: Vec<_> = self.staged.iter().map(|(_, name)| self.folder.join(name)).collect();
        let deliver = || -> io::Result<()> {
            let parents: BTreeSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
            parents.into_iter().try_for_each(fs::create_dir_all)?;
            self.staged.iter().zip(&paths).try_for_each(|((staged, _), path)| fs::rename(staged, path))?;
            let written: BTreeSet<_> = self.staged.iter().map(|(_, name)| name).collect();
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
