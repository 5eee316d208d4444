//! [`Current`]: a stored report with today's marks, as `show`, `export`, `gradebook` and `status` have it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::today::{self, Context, Reason, Update, earlier_releases};
use crate::course::{Assignment, Course};
use crate::digest::Digest;
use crate::encoding::Encoding;
use crate::export::staging::{self, GRADES_FILE, Staging};
use crate::export::{feedback, json};
use crate::files::{self, Stamp};
use crate::gradebook::{FreeDays, Gradebook};
use crate::marking::Marking;
use crate::notice::{Name, Notice, Notices};
use crate::results::{self, REPORT_FILE, Report, report_file};

pub struct Current {
    pub report: Report,
    /// Whether the stored report has other marks than these.
    pub has_new_marks: bool,
    /// What the teacher has not been told yet, or must hear each time. Unknown marks are not among them.
    pub notices: Notices,
    /// As it was read for these marks. `None` without an assignment, or if the report stands as it was stored.
    pub marking: Option<Marking>,
    file: PathBuf,
    stored: Stored,
}

/// What is kept of a report as it was read.
struct Stored {
    stamp: Option<Stamp>,
    marks: Digest,
    students: Vec<String>,
    warnings: Notices,
}

/// A report whose files have been read. It lacks only the free days.
struct Compared {
    current: Current,
    /// `None` if it stands as it was stored.
    update: Option<Update>,
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn has_report(assignment: &Assignment) -> Result<bool> {
    staging::finish_delivery(&assignment.report_folder())?;
    Ok(assignment.report_folder().join(REPORT_FILE).exists())
}

impl Current {
    /// `assignment` is the one that the user named, if any.
    pub fn read(path: &Path, assignment: Option<&Assignment>, encoding: Option<Encoding>) -> Result<Self> {
        let mut current = Self::as_stored(path)?;
        let report = &current.report;
        if report.shard.is_some() || report.results.is_empty() && report.setup.is_none() {
            return Ok(current);
        }
        let place = folder_of(&current.file);
        let context = match assignment {
            Some(own) => Context::of_assignment(report, place, &Course::read(encoding)?, own),
            None => Context::of_report(report, place, encoding)?,
        };
        let mut free_days = context.as_ref().map(free_days_before).unwrap_or_default();
        let update = current.compare(context)?;
        let mut compared = Compared { current, update };
        compared.spend(&mut free_days);
        Ok(compared.finish())
    }

    /// Of each of the course's assignments, in the file's order. `None` for one without a report.
    pub fn of_term(course: &Course) -> Vec<Option<Result<Self>>> {
        let in_order = course.by_deadline();
        let is_graded = |own: &&Assignment| has_report(own).unwrap_or(true);
        let needed = in_order.iter().rposition(is_graded).map_or(0, |last| last + 1);
        let (all, _) = in_turn(course, &in_order[..needed]);
        let all: Vec<_> = all.into_par_iter().map(|own| Some(own?.map(Compared::finish))).collect();
        let mut all = in_order.iter().map(|own| own.name()).zip(all).into_group_map();
        course.assignments.iter().map(|own| all.remove(own.name())?.pop()?).collect()
    }

    fn as_stored(path: &Path) -> Result<Self> {
        let file = report_file(path);
        staging::finish_delivery(folder_of(&file))?;
        let advice = "run `grader grade` first, or pass --assignment NAME or --report DIR";
        ensure!(file.exists(), "there is no report in {}; {advice}", path.display());
        let stamp = files::stamp_of(&file);
        Ok(Self::of(results::read(&file)?, file, stamp))
    }

    fn of(report: Report, file: PathBuf, stamp: Option<Stamp>) -> Self {
        let book = Gradebook::of(&report);
        let warnings = report.warnings.clone();
        let students = book.standings.iter().map(|own| own.id.to_owned()).collect();
        let stored = Stored { stamp, marks: book.digest(), students, warnings };
        Self { report, has_new_marks: false, notices: Notices::default(), marking: None, file, stored }
    }

    fn compare(&mut self, context: Result<Context, Reason>) -> Result<Option<Update>> {
        let mut before_migration = None;
        if self.report.setup.is_none()
            && let Ok(Context { assignment: Some(own), .. }) = &context
        {
            before_migration = Some(self.report.clone());
            earlier_releases::of_assignment(&mut self.report, own);
        }
        let Reason(reason) = match context {
            Ok(context) if !today::is_archived(&self.report, &context) => {
                if before_migration.is_some() {
                    self.report.setup.get_or_insert_default().place_in(&context.place)?;
                }
                return today::update(&mut self.report, Some(&context), None).map(Some);
            }
            Ok(_) => Reason("its problems and submissions are gone".into()),
            Err(reason) => reason,
        };
        if let Some(stored) = before_migration {
            self.report = stored;
        }
        let text = format!(
            "{} stands as it was stored, and no sheet is read for it, because {reason}",
            self.file.display()
        );
        self.notices.push(Notice::new(Name::StandsAsStored, text).in_file(self.file.display()));
        Ok(None)
    }

    /// Fails for a shard, which could pass for a class.
    pub fn ensure_whole(&self) -> Result<()> {
        let advice = "join the shards with `grader merge` first";
        ensure!(
            self.report.shard.is_none(),
            "{} is only a shard of a class; {advice}",
            folder_of(&self.file).display()
        );
        Ok(())
    }

    /// Whether its folder has the other files that `grade` writes, and so is no mere copy of the report.
    pub fn has_own_files(&self) -> bool {
        self.file.ends_with(REPORT_FILE) && folder_of(&self.file).join(GRADES_FILE).exists()
    }

    /// Brings the report's own files up to date, unless another command has just done so. A failure is a notice,
    /// since the marks are right without them.
    pub fn refresh(&mut self) {
        let write = || {
            let mut staging = Staging::open(folder_of(&self.file))?;
            staging.lock()?;
            if files::stamp_of(&self.file) == self.stored.stamp { self.store(staging) } else { Ok(()) }
        };
        if self.has_new_marks
            && self.has_own_files()
            && let Err(error) = write()
        {
            let text = format!(
                "the files in {} still have the earlier marks: {error:#}",
                folder_of(&self.file).display()
            );
            self.notices.push(Notice::new(Name::ReportNotWritten, text));
        }
    }

    /// `staging` is of the report's folder, and has been locked since before the report was read.
    pub fn store(&self, mut staging: Staging) -> Result<()> {
        let book = Gradebook::of(&self.report);
        if self.has_new_marks && self.has_own_files() {
            staging.add_class(&book, feedback::names(self.stored.students.iter().map(String::as_str)))?;
        } else {
            staging.add(&files::name_of(&self.file), |out| json::write(&book, out))?;
        }
        staging.deliver().map(drop)
    }
}

impl Compared {
    /// An assignment without a report is read too, if the course has free days, since late work uses them up.
    fn of_assignment(course: &Course, assignment: &Assignment) -> Option<Result<Self>> {
        let place = assignment.report_folder();
        let read = || {
            let mut current = match has_report(assignment)? {
                true => Current::as_stored(&place)?,
                false => {
                    let report = Report {
                        assignment: Some(assignment.terms.clone()),
                        setup: Some(Default::default()),
                        ..Report::default()
                    };
                    Current::of(report, place.join(REPORT_FILE), None)
                }
            };
            current.ensure_whole()?;
            let update =
                current.compare(Context::of_assignment(&current.report, &place, course, assignment))?;
            Ok(Self { current, update })
        };
        (course.free_days > 0 || has_report(assignment).unwrap_or(true)).then(read)
    }

    fn spend(&mut self, free_days: &mut FreeDays) {
        match self.update {
            Some(_) => free_days.spend_on(&mut self.current.report),
            None => free_days.take_stored(&self.current.report),
        }
    }

    /// Call [`Self::spend`] first.
    fn finish(self) -> Current {
        let Self { mut current, update } = self;
        let Some(mut update) = update else { return current };
        update.take_marking(&mut current.report);
        let told: HashSet<_> = current.stored.warnings.iter().collect();
        update.finish(&mut current.report);
        let book = Gradebook::of(&current.report);
        current.has_new_marks = book.digest() != current.stored.marks;
        let unknown: HashSet<_> = book.about_unknown_marks().into_iter().collect();
        let new = current.report.warnings.iter().filter(|notice| !told.contains(notice));
        let all =
            update.lasting_notices().chain(new).map(|notice| Notice { is_derived: false, ..notice.clone() });
        current.notices.extend(all.filter(|notice| !unknown.contains(notice)).unique());
        current.marking = update.marking;
        current
    }
}

/// The assignments are in the order of their deadlines. `None` stands for one without a report.
fn in_turn(course: &Course, assignments: &[&Assignment]) -> (Vec<Option<Result<Compared>>>, FreeDays) {
    let mut all: Vec<_> = assignments.par_iter().map(|own| Compared::of_assignment(course, own)).collect();
    let mut free_days = FreeDays::default();
    for (assignment, compared) in assignments.iter().zip(&mut all) {
        match compared {
            Some(Ok(own)) if !own.current.report.results.is_empty() => own.spend(&mut free_days),
            _ if assignment.terms.late.percent_per_day > 0.0 => free_days.take_unknown(),
            _ => {}
        }
        compared.take_if(|_| !has_report(assignment).unwrap_or(true));
    }
    (all, free_days)
}

/// What the assignments that were due before this one have used.
pub(super) fn free_days_before(context: &Context) -> FreeDays {
    let Some(own) = context.assignment.as_ref().filter(|_| context.course.free_days > 0) else {
        return FreeDays::default();
    };
    let earlier = context.course.by_deadline().into_iter().take_while(|other| other.name() != own.name());
    in_turn(&context.course, &earlier.collect_vec()).1
}
