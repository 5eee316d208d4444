//! [`Previous`]: the report in the output folder, whose marks no run may lose.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::current::free_days_before;
use super::today::{self, Context, Run, Update, earlier_releases};
use crate::course::Assignment;
use crate::export::feedback;
use crate::export::staging::{self, GRADES_FILE, Staging};
use crate::files::{self, Stamp};
use crate::gradebook::{FreeDays, Gradebook};
use crate::notice::{Name, Notice};
use crate::people::Student;
use crate::results::{self, Damaged, REPORT_FILE, Report, Row, Setup, Terms};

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
        staging::finish_delivery(folder)?;
        let path = folder.join(REPORT_FILE);
        let stamp = files::stamp_of(&path);
        let mut report = Report::default();
        let mut damage = None;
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
        Ok(Self { folder: folder.into(), report, is_kept, has_new_overrides, damage, stamp })
    }

    /// Drops the runs and sources, which take much memory, if a run with this setup will replace every row.
    pub fn lighten(&mut self, run: &Setup) {
        let Report { setup, results, sources, .. } = &mut self.report;
        let has_same_paths = setup.as_ref().is_some_and(|own| own.own_submissions == run.own_submissions)
            && results.iter().all(|row| row.origin.submissions == run.origin.submissions);
        if !self.is_kept && has_same_paths {
            results.iter_mut().for_each(|row| row.grading.tests = Vec::new());
            sources.clear();
        }
    }

    /// For a command that writes a report of another kind.
    pub fn ensure_none(folder: &Path, command: &str) -> Result<()> {
        let Report { results, entries, .. } = Self::read(folder, false, false)?.report;
        let is_free = results.is_empty() && entries.is_empty();
        let folder = folder.display();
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
        if files::stamp_of(&self.folder.join(REPORT_FILE)) == self.stamp {
            return Ok(self);
        }
        Self::read(&self.folder, self.is_kept, self.has_new_overrides)
    }

    /// Writes `report` and all that is drawn from it in this one's place. Call [`Self::locked`] first.
    /// Returns the empty marks sheets that it wrote.
    pub fn replace_by(
        self,
        report: &mut Report,
        mut new: NewRun,
        mut staging: Staging,
    ) -> Result<Vec<PathBuf>> {
        self.ensure_terms_stay(report.assignment.is_some())?;
        if let Some(damage) = &self.damage {
            let aside = staging.set_report_aside()?;
            let text = format!(
                "{damage}. It is kept as {aside}, and the marks that you set by hand are not copied from it"
            );
            report.warnings.push(Notice::new(Name::ReportSetAside, text).in_file(aside));
        }
        report.setup.get_or_insert_default().place_in(&self.folder)?;
        let context = Context::of_report(report, &self.folder, None)?.ok();
        let assignment = context.as_ref().and_then(|context| context.assignment.as_ref());

        let mut earlier = self.report;
        let old_feedback = feedback::names(Gradebook::of(&earlier).standings.iter().map(|own| own.id));
        report.warnings.extend(earlier.follow_students(&new.class));
        let scores = Gradebook::of(&earlier).scores();
        new.run.earlier_codes = match assignment.filter(|_| self.stamp.is_none()).and_then(own_report) {
            // A first run into another folder must not take the teacher's marks for ones that were given on its code.
            Some(own) => {
                earlier.withdrawn_entries = [&own.entries[..], &own.withdrawn_entries].concat();
                own.codes()
            }
            None => earlier_releases::codes(&mut earlier, report, new.run.reading.as_ref()),
        };
        fit_to_run(&mut earlier, report, assignment, &new.run, &self.folder)?;
        let graded = report.results.iter().map(Row::key).collect();
        report.carry_over(earlier, self.is_kept);

        let context = context.filter(|context| !today::is_archived(report, context));
        let update = derive_marks(report, context.as_ref(), new.run, new.confirms_marks.then_some(&graded))?;
        if !self.is_kept {
            report.set_aside = Default::default();
        }
        report.changes = Gradebook::of(report).changes_since(&scores);
        update.finish(report);
        report.warnings.put_in_order();
        staging.add_class(&Gradebook::of(report), old_feedback)?;
        staging.deliver().map(|_| update.new_sheets)
    }
}

/// The assignment's own, if its sheets may hold marks.
fn own_report(assignment: &Assignment) -> Option<Report> {
    (!assignment.marks.is_empty()).then(|| results::read(&assignment.report_folder()).ok())?
}

/// `confirmed` has the student and problem of each row that `--confirm-marks` is for.
fn derive_marks(
    report: &mut Report,
    context: Option<&Context>,
    run: Run,
    confirmed: Option<&HashSet<(String, String)>>,
) -> Result<Update> {
    let is_confirmed = |row: &Row| confirmed.is_some_and(|rows| rows.contains(&row.key()));
    let mut update = today::update(report, context, Some(run))?;
    report.blame_common_failures();
    for row in report.results.iter_mut().chain(&mut report.other_attempts).filter(|row| is_confirmed(row)) {
        row.first_submitted_at = None;
    }
    // Shards can be merged where the course is not. Nothing says there what the earlier assignments have used.
    context.map_or_else(FreeDays::unknown, free_days_before).spend_on(report);
    update.take_marking(report);
    if confirmed.is_some() {
        update.confirm_marking(report, is_confirmed)?;
        let notices = report.confirm_entries(is_confirmed);
        report.warnings.extend(notices);
    }
    Ok(update)
}

/// The run whose rows replace a report.
pub struct NewRun {
    pub run: Run,
    /// Every student that it found, also those that it did not grade.
    pub class: Vec<Student>,
    pub confirms_marks: bool,
}

/// Gives `earlier` paths that mean the same from the new run's folder, and lets the run go on with its marks sheet.
fn fit_to_run(
    earlier: &mut Report,
    new: &mut Report,
    assignment: Option<&Assignment>,
    run: &Run,
    place: &Path,
) -> Result<()> {
    let Some(now) = &mut new.setup else { return Ok(()) };
    let Some(then) = &earlier.setup else {
        match (assignment, &run.reading) {
            (Some(own), _) if earlier.assignment.is_some() => earlier_releases::of_assignment(earlier, own),
            (None, Some(reading)) => earlier_releases::of_run(earlier, reading),
            _ => earlier.results.iter_mut().for_each(|row| row.origin.clone_from(&now.origin)),
        }
        return Ok(());
    };
    let folder = then.course_folder(&place.canonicalize()?);
    let base = if folder == Path::new(&now.folder) { Path::new("") } else { &folder };
    let rebase = |path: &mut String| *path = base.join(&*path).to_string_lossy().into_owned();
    if now.overrides.is_none() && assignment.is_none_or(|own| own.marks.is_empty()) {
        now.overrides.clone_from(&then.overrides);
        now.overrides.iter_mut().for_each(|sheet| rebase(&mut sheet.path));
    }
    for row in
        earlier.results.iter_mut().chain(&mut earlier.other_attempts).chain(&mut earlier.set_aside.rows)
    {
        row.origin.problems.iter_mut().chain(&mut row.origin.submissions).for_each(rebase);
    }
    Ok(())
}

/// What is lost of a report cannot be told from what is left, so any folder into which a class was graded counts.
fn may_hold_overrides(folder: &Path) -> bool {
    let left = fs::read(folder.join(REPORT_FILE)).unwrap_or_default();
    folder.join(GRADES_FILE).exists() || memchr::memmem::find(&left, b"\"override\"").is_some()
}
