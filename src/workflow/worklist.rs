//! [`Worklist`]: all that `grade` has read, and the rows that it is to fill. Nothing has been run yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::options::Grade;
use super::previous::Previous;
use super::selection::Selection;
use super::session::{ClassLocation, Session};
use crate::archive::is_zip;
use crate::course::{DatesSheet, MarksSheet, Override};
use crate::digest::Digest;
use crate::engine::{Event, Listener};
use crate::export::marks_sheet;
use crate::notice::{Name, Notice};
use crate::people::{Ids, Student};
use crate::problem::Fingerprint;
use crate::results::Report;
use crate::submission::{Class, Fate, FateKind, Submission};
use crate::text::printable;

pub struct Worklist<'a> {
    pub options: &'a Grade,
    pub session: Session,
    /// It has every student, but only the submissions that are to be graded, by problem and then by student.
    pub class: Class,
    /// The submissions that were not chosen.
    others: Vec<Submission>,
    /// The indices of the students that were chosen.
    pub students: BTreeSet<usize>,
    /// The indices of the problems that were chosen, and of those whose kept rows must be checked.
    pub problems: BTreeSet<usize>,
    /// Whether only a part of the class was chosen.
    pub is_selection: bool,
    pub overrides: Option<Vec<Override>>,
    /// The assignment's marks sheet and what to write there, if there is none yet.
    pub new_marks_sheet: Option<(&'a Path, Vec<u8>)>,
}

impl<'a> Worklist<'a> {
    /// `private` has further paths that are no submissions, and that programs must not read.
    pub fn read(options: &'a Grade, private: &[PathBuf], listener: &Listener) -> Result<(Self, Previous)> {
        let mut session = Session::with_problems(&options.problems, &options.running, listener)?;
        let assignment = options.assignment.as_ref();
        let dates_path = assignment.and_then(|assignment| assignment.dates.as_ref());
        session.hide([&options.out].into_iter().chain(&options.overrides).chain(dates_path).chain(private));
        if assignment.is_none() && session.course.has_late_policy {
            let text = "[late] in grader.toml applies only with --assignment, so no penalty was taken";
            session.warnings.push(Notice::new(Name::LatePolicyUnused, text));
        }
        // With one problem left, a lone file is taken for it whatever its name.
        if options.submissions[0].is_file() && !is_zip(&options.submissions[0]) {
            session.keep_only(&options.problems.only)?;
        }
        let read_dates =
            |path: &PathBuf| DatesSheet::read(path, session.course.encoding, &mut session.warnings);
        let dates = dates_path.map(read_dates).transpose()?;
        let (roster, layout) = (options.roster.as_deref(), options.layout.as_ref());
        let location =
            ClassLocation { paths: &options.submissions, roster, layout, assignment, dates: dates.as_ref() };
        let class = session.find_class(&location)?;
        let mut work = Self::choose(options, session, class)?;
        if options.debug {
            work.tell_fates();
        }
        work.ensure_distinct_columns()?;
        let has_sheet = options.overrides.as_ref().is_some_and(|path| path.exists());
        let previous = Previous::read(&options.out, work.is_selection, has_sheet)?;
        previous.ensure_terms_stay(assignment.is_some())?;
        work.ensure_same_ids(&previous)?;
        if previous.is_kept {
            work.also_prepare(previous.report.problems.iter().map(|problem| &problem.id));
        }
        work.read_overrides(&previous)?;
        if let Some(terms) = &mut work.class.terms {
            options.overrides.iter().chain(dates_path).for_each(|path| terms.record_sheet(path));
        }
        Ok((work, previous))
    }

    fn choose(options: &'a Grade, session: Session, mut class: Class) -> Result<Self> {
        let (by_name, by_id) = (Selection::new(&options.students)?, session.select(&options.problems.only)?);
        if let Some(pattern) = by_name.unmatched(class.students.iter().flat_map(|one| [&one.id, &one.name])) {
            bail!("--student {pattern} matches no student's id or name");
        }
        let is_chosen = |student: &Student| by_name.has(&student.id) || by_name.has(&student.name);
        let students: BTreeSet<_> = class.students.iter().positions(is_chosen).collect();
        let problems: BTreeSet<_> = session.problems.iter().positions(|one| by_id.has_problem(one)).collect();
        let is_other =
            |row: &mut Submission| !students.contains(&row.student) || !problems.contains(&row.problem);
        let others = class.submissions.extract_if(.., is_other).collect();
        class.submissions.sort_by_key(|row| (row.problem, row.student));
        let is_selection = by_name.is_partial() || by_id.is_partial();
        Ok(Self {
            options,
            session,
            class,
            others,
            students,
            problems,
            is_selection,
            overrides: None,
            new_marks_sheet: None,
        })
    }

    /// A row with an older version's fingerprint stands only while its sources are still what was handed in.
    pub fn mark_changed_work(&self, stored: &mut Report) {
        let key =
            |own: &Submission| (&self.class.students[own.student].id, &self.session.problems[own.problem].id);
        let others: BTreeMap<_, _> = self.others.iter().map(|own| (key(own), own)).collect();
        for row in stored.results.iter_mut().filter(|row| !Fingerprint::is_current(&row.grading.fingerprint))
        {
            let Some(today) = others.get(&(&row.student, &row.grading.problem)) else { continue };
            let files =
                today.candidates.iter().flat_map(|own| &own.program).flat_map(|sources| &sources.files);
            let today: BTreeSet<_> =
                files.filter_map(|file| Some(Digest::of_file(&file.path).ok()?.to_string())).collect();
            let then = &row.grading.files;
            row.stale |=
                then.is_empty() != today.is_empty() || then.iter().any(|file| !today.contains(&file.source));
        }
    }

    fn tell_fates(&self) {
        for (student, Fate { path, reason, kind }) in &self.class.fates {
            if student.is_none_or(|student| self.students.contains(&student)) {
                let outcome = if *kind == FateKind::Taken { "taken" } else { "passed over" };
                let line = format!("{path}: {outcome}: it {reason}");
                self.session.tell(Event::Note(&printable(&line)));
            }
        }
    }

    pub fn also_prepare<'i>(&mut self, ids: impl IntoIterator<Item = &'i String>) {
        let index = |id: &String| self.session.problems.iter().position(|problem| problem.id == *id);
        self.problems.extend(ids.into_iter().filter_map(index));
    }

    pub fn ensure_same_ids(&self, previous: &Previous) -> Result<()> {
        if !previous.is_kept {
            return Ok(());
        }
        let chosen: Vec<_> = self.students.iter().map(|&index| &self.class.students[index]).collect();
        previous.report.ensure_same_ids(self.options.roster.is_some(), &self.class.students, &chosen)
    }

    fn ensure_distinct_columns(&self) -> Result<()> {
        let mut parts = self.class.terms.iter().flat_map(|terms| &terms.manual);
        let is_problem =
            |id: &str| self.session.problems.iter().any(|problem| problem.id.eq_ignore_ascii_case(id));
        match parts.find(|part| is_problem(&part.id)) {
            Some(part) => {
                bail!("the manual part `{}` has a problem's name; rename it in grader.toml", part.id)
            }
            None => Ok(()),
        }
    }

    fn read_overrides(&mut self, previous: &Previous) -> Result<()> {
        let Some(path) = &self.options.overrides else { return Ok(()) };
        let manual = self.class.terms.as_ref().map_or(&[][..], |terms| &terms.manual);
        let is_assignments =
            self.options.assignment.as_ref().is_some_and(|own| own.marks.as_ref() == Some(path));
        if is_assignments && path.symlink_metadata().is_err() {
            if !previous.report.overrides.is_empty() {
                let advice =
                    "put it back, or remove `marks` from grader.toml to keep those marks as they are";
                bail!(
                    "{} is missing, but the report holds marks that you set by hand; {advice}",
                    path.display()
                );
            }
            self.new_marks_sheet = Some((path, marks_sheet::bytes(path, &self.class.students, manual)?));
            return Ok(());
        }
        let users = self.session.course.assignments.iter().filter(|other| other.marks.as_ref() == Some(path));
        if let [first, second, ..] = users.map(|other| other.name()).collect_vec()[..] {
            let shared = format!("{first} and {second} both take their marks from {}", path.display());
            let text = format!("{shared}; give each assignment its own `marks` sheet");
            self.session.warnings.push(Notice::new(Name::SharedMarksSheet, text).in_file(path.display()));
        }
        let Session { course, problems, unusable, warnings, .. } = &mut self.session;
        let sheet = MarksSheet::read(path, course.encoding, warnings)?;
        let kept = if previous.is_kept { &previous.report.students[..] } else { &[] };
        let students: Ids = Student::ids(self.class.students.iter().chain(kept));
        let problems: Vec<_> = problems
            .iter()
            .chain(&*unusable)
            .map(|problem| (problem.id.as_str(), problem.max_score))
            .collect();
        self.overrides = Some(sheet.resolve(&students, &problems, manual, warnings)?);
        Ok(())
    }

    /// A digest of each kind of input, under the words that `merge` uses when shards differ in it. Nothing is
    /// built or run for them, so a login node can take them, and no path goes into them.
    pub fn inputs(&self) -> BTreeMap<String, Digest> {
        let problems = self.problems.iter().map(|&index| &self.session.problems[index]);
        let problems = problems.map(|problem| (problem_kind(&problem.id), Digest::of(problem)));
        let rows = self.class.submissions.iter().map(|row| {
            let programs =
                row.candidates.iter().map(|own| own.program.as_ref().map_err(|fault| fault.verdict()));
            (row.student, row.problem, format!("{:?}", row.submitted), programs.collect_vec())
        });
        // A job on a cluster does not read the marks sheet.
        let terms = self
            .class
            .terms
            .as_ref()
            .map(|terms| format!("{:?}", (&terms.name, &terms.settings, &terms.dates)));
        let others = [
            ("assignment's settings or dates", Digest::of(&terms)),
            ("submissions or roster", Digest::of(&(&self.class.students, Vec::from_iter(rows)))),
            ("flags", Digest::of(&(self.options.rows, self.is_selection))),
            ("grader version", Digest::of(&env!("CARGO_PKG_VERSION"))),
        ];
        problems.chain(others.map(|(kind, digest)| (kind.into(), digest))).collect()
    }
}

pub fn problem_kind(id: &str) -> String {
    format!("problem {id} (its tests, limits or points)")
}
