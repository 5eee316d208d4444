//! [`Class`]: the report and the marking as the files hold them now, and what has changed since a page last asked.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::changes::{self, Change};
use super::share::Share;
use crate::course::{Assignment, COURSE_FILE, Course};
use crate::encoding::Encoding;
use crate::export::html::marking::{Code, Outline, StudentMarks, Update, Work};
use crate::fault;
use crate::files::{self, Stamp};
use crate::gradebook::Gradebook;
use crate::marking::Marking;
use crate::notice::Notices;
use crate::results::{REPORT_FILE, Report, quoted};
use crate::workflow::current::{Current, has_report};

pub struct Options {
    pub assignment: String,
    pub marker: String,
    pub share: Option<Share>,
    pub encoding: Option<Encoding>,
}

pub struct Class {
    options: Options,
    graded: Graded,
    /// What the marking draws as a whole, as of the rubric's last change.
    notices: Notices,
    /// Why the files cannot be read just now. Nothing is saved meanwhile.
    trouble: Option<String>,
    /// It goes up with each change. The next three say at which revision something last changed.
    revision: u64,
    report_changed: u64,
    rubric_changed: u64,
    student_changed: HashMap<String, u64>,
}

/// What is read anew when one of its files changes.
struct Graded {
    report: Report,
    marking: Marking,
    report_folder: PathBuf,
    /// Taken before the files were read.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

impl Class {
    pub fn read(options: Options) -> Result<(Self, Notices)> {
        let (graded, notices) = Graded::read(&options)?;
        let mut class = Self {
            options,
            graded,
            notices: Notices::default(),
            trouble: None,
            revision: 1,
            report_changed: 1,
            rubric_changed: 1,
            student_changed: HashMap::new(),
        };
        class.take_rubric()?;
        Ok((class, notices))
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes in what other markers, an editor or `grade` have written.
    pub fn refresh(&mut self) {
        let trouble = self.read_changes().err().map(|error| fault::describe(&error));
        if trouble != self.trouble {
            self.revision += 1;
            self.trouble = trouble;
        }
    }

    fn read_changes(&mut self) -> Result<()> {
        if self.graded.stamps.iter().any(|(path, stamp)| files::stamp_of(path) != *stamp) {
            self.graded = Graded::read(&self.options)?.0;
            self.revision += 1;
            self.report_changed = self.revision;
            self.take_rubric()?;
        }
        let Graded { marking, .. } = &mut self.graded;
        let notices = marking.notices.clone();
        let files = marking.file_names();
        let changed = marking.refresh()?;
        if !changed.students.is_empty() || notices != marking.notices {
            self.revision += 1;
        }
        self.student_changed.extend(changed.students.into_iter().map(|student| (student, self.revision)));
        if changed.rubric || files != marking.file_names() || self.trouble.is_some() {
            self.take_rubric()?;
        }
        Ok(())
    }

    /// Any student's marks may change with the rubric.
    fn take_rubric(&mut self) -> Result<()> {
        let Graded { report, marking, .. } = &mut self.graded;
        self.notices = report.place_marking(marking)?;
        self.notices.extend(report.take_marking(marking));
        self.revision += 1;
        self.rubric_changed = self.revision;
        Ok(())
    }

    pub fn save(&mut self, change: Change) -> Result<()> {
        self.refresh();
        if let Some(trouble) = &self.trouble {
            bail!("{trouble}");
        }
        let Graded { report, marking, .. } = &mut self.graded;
        changes::save(change, report, marking, &self.options.marker)?;
        self.refresh();
        Ok(())
    }

    /// As JSON: all that a page lacks which has seen this revision.
    pub fn update(&mut self, since: u64) -> Result<String> {
        let Graded { report, marking, .. } = &mut self.graded;
        let mut marks = Vec::new();
        if since < self.rubric_changed {
            report.take_marking(marking);
            marks = StudentMarks::of_all(&Gradebook::of(report), marking);
        } else {
            for (student, _) in self.student_changed.iter().filter(|(_, changed)| since < **changed) {
                let mut own = report.of_student(student);
                own.take_marking(marking);
                marks.extend(StudentMarks::of_all(&Gradebook::of(&own), marking));
            }
        }
        let outline = || {
            let Options { marker, share, .. } = &self.options;
            let share = share.map(|share| (share.to_string(), share.students(&report.results)));
            Outline::of(&Gradebook::of(report), marker, share)
        };
        let notices = Notices::from_iter(marking.notices.iter().chain(self.notices.iter()).cloned());
        let update = Update {
            revision: self.revision,
            trouble: self.trouble.as_deref(),
            warnings: notices.warnings(),
            outline: (since < self.report_changed).then(outline),
            items: &marking.rubric.items,
            starts: report.columns().map(|(part, _)| marking.rubric.start_of(part)).collect(),
            marks,
        };
        Ok(serde_json::to_string(&update)?)
    }

    /// As JSON: one student's code and runs. The size of the class makes no difference to its cost.
    pub fn work(&self, student: &str, earlier: &Code) -> Result<String> {
        let Graded { report, marking, report_folder, .. } = &self.graded;
        let mut own = report.of_student(student);
        ensure!(!own.results.is_empty(), "that student is not in the class");
        own.take_marking(marking);
        let book = Gradebook::of(&own);
        Ok(serde_json::to_string(&Work::of(&book, report_folder, earlier, marking))?)
    }
}

impl Graded {
    fn read(options: &Options) -> Result<(Self, Notices)> {
        let mut stamps = vec![(COURSE_FILE.into(), files::stamp_of(COURSE_FILE.as_ref()))];
        let course = Course::read(options.encoding)?;
        let assignment = course.assignment(&options.assignment)?;
        let grade = format!("grader grade -a {}", quoted(assignment.name()));
        ensure!(has_report(assignment)?, "{} is not graded yet; run `{grade}` first", assignment.name());
        stamps.extend(paths_behind(assignment).map(|path| (path.clone(), files::stamp_of(&path))));

        let report_folder = assignment.report_folder();
        let current = Current::read(&report_folder, Some(assignment), options.encoding)?;
        current.ensure_whole()?;
        let why_not = || format!("it cannot be marked: {}", current.notices.sentences().join("; "));
        let marking = current.marking.with_context(why_not)?;
        Ok((Self { report: current.report, marking, report_folder, stamps }, current.notices))
    }
}

fn paths_behind(assignment: &Assignment) -> impl Iterator<Item = PathBuf> {
    let sheets = assignment.marks.iter().chain(&assignment.dates).chain(&assignment.roster);
    sheets.chain(&assignment.submissions).cloned().chain([assignment.report_folder().join(REPORT_FILE)])
}
