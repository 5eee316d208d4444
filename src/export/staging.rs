//! [`Staging`]: files for the output folder, all written before any replaces an earlier one.

mod delivery;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::delivery::{Delivery, FEEDBACK_FOLDER};
use super::{csv, feedback, html, json};
use crate::gradebook::Gradebook;
use crate::problem::handout::INDEX_FILE;
use crate::results::REPORT_FILE;
use crate::scratch::{self, Scratch};

pub const PAGE_FILE: &str = "report.html";
pub const GRADES_FILE: &str = "grades.csv";

pub struct Staging {
    folder: PathBuf,
    _scratch: Scratch,
    /// In the scratch folder. It holds each new file under its name.
    staged: PathBuf,
    lock: Option<File>,
    delivery: Delivery,
}

/// Puts in place the files that a killed grader left waiting. Call it before reading anything in `folder`.
pub fn finish_delivery(folder: &Path) -> Result<()> {
    if delivery::is_pending(folder) {
        lock(folder)?;
    }
    Ok(())
}

/// Waits until no other grader writes to the folder, and finishes what one left undone.
fn lock(folder: &Path) -> Result<File> {
    let lock = File::open(folder)?;
    // Where locks do not work, each file is still whole.
    let _ = lock.lock();
    scratch::uninterrupted(|| delivery::finish(folder))?;
    Ok(lock)
}

impl Staging {
    /// Opened before the long work, so that a folder that cannot be written is found out first.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(
            !std::path::absolute(folder)?.ancestors().any(|above| above.join(INDEX_FILE).exists()),
            "{} is in a handout, so students would get the results; pass another folder with --out",
            folder.display()
        );
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        finish_delivery(folder)?;
        let scratch = Scratch::inside(folder)?;
        let staged = scratch.fresh_folder()?;
        Ok(Self {
            folder: folder.into(),
            _scratch: scratch,
            staged,
            lock: None,
            delivery: Delivery::default(),
        })
    }

    /// Waits until no other grader writes to the folder, and keeps them out until delivery. Call it before
    /// reading anything there that the new files build on.
    pub fn lock(&mut self) -> Result<()> {
        if self.lock.is_none() {
            self.lock = Some(lock(&self.folder)?);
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
        let path = self.staged.join(name);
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
        self.delivery.written.push(name.into());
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
        self.add_letters(feedback::files(book))
    }

    /// Files for the feedback folder, by their names there.
    pub fn add_letters(&mut self, mut letters: impl Iterator<Item = (String, String)>) -> Result<()> {
        fs::create_dir_all(self.staged.join(FEEDBACK_FOLDER))
            .with_context(|| format!("cannot write in {}", self.folder.display()))?;
        letters.try_for_each(|(name, text)| {
            self.add_bytes(&format!("{FEEDBACK_FOLDER}/{name}"), text.as_bytes())
        })
    }

    /// Everything that `grade` writes. `earlier_feedback` is removed unless it is written anew.
    pub fn add_class(&mut self, book: &Gradebook, earlier_feedback: Vec<String>) -> Result<()> {
        self.delivery
            .outdated
            .extend(earlier_feedback.iter().map(|name| Path::new(FEEDBACK_FOLDER).join(name)));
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
        self.delivery.outdated.push(name.into());
    }

    /// Moves the files into place, and returns their paths.
    pub fn deliver(mut self) -> Result<Vec<PathBuf>> {
        self.lock()?;
        scratch::uninterrupted(|| self.delivery.make(&self.staged, &self.folder))?;
        Ok(self.delivery.written.iter().map(|name| self.folder.join(name)).collect())
    }
}
