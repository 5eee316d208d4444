//! [`Previous`]: the report in the output folder, whose marks no run may lose.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::export::feedback;
use crate::export::staging::{GRADES_FILE, Staging};
use crate::files::{self, Stamp};
use crate::gradebook::Gradebook;
use crate::notice::{Name, Notice};
use crate::results::{self, Damaged, Override, REPORT_FILE, Report, Terms};

pub struct Previous {
    folder: PathBuf,
    /// Empty if there is none.
    pub report: Report,
    /// Whether its rows that are not graded again go into the new report.
    pub is_kept: bool,
    /// Whether the teacher gives all overrides anew.
    has_new_overrides: bool,
    /// Why it cannot be read. It is then set aside rather than replaced.
    damage: Option<String>,
    /// Of the file that was read.
    stamp: Option<Stamp>,
}

impl Previous {
    pub fn read(folder: &Path, is_kept: bool, has_new_overrides: bool) -> Result<Self> {
        let path = folder.join(REPORT_FILE);
        let (stamp, mut report, mut damage) = (stamp_of(&path), Report::default(), None);
        match stamp.map(|_| results::read(&path)) {
            Some(Ok(read)) if read.shard.is_none() => report = read,
            Some(Err(error)) if !error.is::<Damaged>() => return Err(error),
            Some(Err(error)) if is_kept => {
                bail!("{error:#}. Its other rows cannot be kept; grade everything, or choose another --out")
            }
            Some(Err(error)) if !has_new_overrides && may_hold_overrides(folder) => bail!(
                "{error:#}. Replacing it would lose any marks that you set with --overrides; pass that file \
                 again, or delete the damaged report if you set none"
            ),
            Some(Err(error)) => damage = Some(format!("{error:#}")),
            _ => {}
        }
        if !is_kept {
            // Only the scores are needed, and a large class's runs take much memory.
            report.results.iter_mut().for_each(|row| row.grading.tests = Vec::new());
            report.sources.clear();
        }
        Ok(Self { folder: folder.into(), report, is_kept, has_new_overrides, damage, stamp })
    }

    /// For a command that writes a report of another kind.
    pub fn ensure_none(folder: &Path, command: &str) -> Result<()> {
        let Report { results, overrides, .. } = Self::read(folder, false, false)?.report;
        let (is_free, folder) = (results.is_empty() && overrides.is_empty(), folder.display());
        ensure!(
            is_free,
            "{folder} holds a class's marks, which {command} would replace; choose another --out"
        );
        Ok(())
    }

    /// A run without the assignment would drop its penalties and manual parts from the marks.
    pub fn ensure_terms_stay(&self, has_terms: bool) -> Result<()> {
        match &self.report.assignment {
            Some(Terms { name, .. }) if !has_terms => bail!(
                "{} holds the assignment {name}, whose deadline and manual parts this run would drop; add \
                 --assignment {name}, or choose another --out",
                self.folder.display()
            ),
            _ => Ok(()),
        }
    }

    /// Locks the folder. Grading can take hours, so what another run wrote meanwhile is read first.
    pub fn locked(self, staging: &mut Staging) -> Result<Self> {
        staging.lock()?;
        if stamp_of(&self.folder.join(REPORT_FILE)) == self.stamp {
            return Ok(self);
        }
        Self::read(&self.folder, self.is_kept, self.has_new_overrides)
    }

    /// Writes `report` and all that is drawn from it in this one's place. Call [`Self::locked`] first.
    pub fn replace_by(
        self,
        report: &mut Report,
        overrides: Option<Vec<Override>>,
        mut staging: Staging,
    ) -> Result<()> {
        self.ensure_terms_stay(report.assignment.is_some())?;
        if let Some(damage) = self.damage {
            let aside = staging.set_report_aside()?;
            let text = format!(
                "{damage}. It is kept as {aside}, and the marks that you set by hand are not copied from it"
            );
            report.warnings.push(Notice::new(Name::ReportSetAside, text).in_file(aside));
        }
        let before = Gradebook::of(&self.report);
        let (scores, old_feedback) = (before.scores(), feedback::names(&before));
        report.carry_over(self.report, self.is_kept, overrides);
        report.blame_common_failures();
        report.changes = Gradebook::of(report).changes_since(&scores);
        let notices = Gradebook::of(report).notices();
        report.warnings.extend(notices);
        staging.add_class(&Gradebook::of(report), old_feedback)?;
        staging.deliver().map(drop)
    }
}

/// What is lost of a report cannot be told from what is left, so any folder into which a class was graded counts.
fn may_hold_overrides(folder: &Path) -> bool {
    let left = fs::read(folder.join(REPORT_FILE)).unwrap_or_default();
    folder.join(GRADES_FILE).exists() || memchr::memmem::find(&left, b"\"override\"").is_some()
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().ok().as_ref().map(files::stamp)
}
