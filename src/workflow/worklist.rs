//! [`Worklist`]: all that `grade` has read, and the rows that it is to fill. Nothing has been run yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::options::Grade;
use super::previous::Previous;
use super::selection::Selection;
use super::session::Session;
use crate::archive::is_zip;
use crate::batch::Listener;
use crate::course::{Override, overrides};
use crate::digest::Digest;
use crate::submission::{Class, Student};

pub struct Worklist<'a> {
    pub options: &'a Grade,
    pub session: Session,
    /// It has every student, but only the submissions that are to be graded, by problem and then by student.
    pub class: Class,
    /// The indices of the students that were chosen.
    pub students: BTreeSet<usize>,
    /// The indices of the problems that were chosen, and of those whose kept rows must be checked.
    pub problems: BTreeSet<usize>,
    /// Whether only a part of the class was chosen.
    pub is_selection: bool,
    pub overrides: Option<Vec<Override>>,
}

impl<'a> Worklist<'a> {
    /// `private` has further paths that are no submissions, and that programs must not read.
    pub fn read(options: &'a Grade, private: &[PathBuf], listener: &Listener) -> Result<(Self, Previous)> {
        let mut session = Session::with_problems(&options.problems, &options.running, listener)?;
        session.hide([&options.out].into_iter().chain(&options.overrides).chain(private));
        // With one problem left, a lone file is taken for it whatever its name.
        if options.submissions.is_file() && !is_zip(&options.submissions) {
            session.keep_only(&options.problems.only)?;
        }
        let class = session.find_class(&options.submissions, options.roster.as_deref())?;
        let mut work = Self::choose(options, session, class)?;

        let previous = Previous::read(&options.out, work.is_selection, options.overrides.is_some())?;
        work.ensure_same_ids(&previous)?;
        if previous.is_kept {
            work.also_prepare(previous.report.problems.iter().map(|problem| &problem.id));
        }
        work.read_overrides(&previous)?;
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
        class.submissions.retain(|row| students.contains(&row.student) && problems.contains(&row.problem));
        class.submissions.sort_by_key(|row| (row.problem, row.student));
        let is_selection = by_name.is_partial() || by_id.is_partial();
        Ok(Self { options, session, class, students, problems, is_selection, overrides: None })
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

    fn read_overrides(&mut self, previous: &Previous) -> Result<()> {
        let Some(path) = &self.options.overrides else { return Ok(()) };
        let read = overrides::read(path, self.session.course.encoding, &mut self.session.warnings)?;
        let kept = if previous.is_kept { &previous.report.students[..] } else { &[] };
        let students: Vec<_> =
            self.class.students.iter().chain(kept).map(|student| student.id.as_str()).collect();
        let problems: Vec<_> =
            self.session.problems.iter().map(|problem| (problem.id.as_str(), problem.max_score)).collect();
        let warnings =
            overrides::check(&read, &students, &problems).with_context(|| path.display().to_string())?;
        self.session.warnings.extend(warnings);
        self.overrides = Some(read);
        Ok(())
    }

    /// A digest of each kind of input, under the words that `merge` uses when shards differ in it. Nothing is
    /// built or run for them, so a login node can take them, and no path goes into them.
    pub fn inputs(&self) -> BTreeMap<String, Digest> {
        let problems = self.problems.iter().map(|&index| &self.session.problems[index]);
        let problems = problems.map(|problem| (problem_kind(&problem.id), Digest::of(problem)));
        let rows = self.class.submissions.iter().map(|row| {
            let program = row.program.as_ref().map_err(|fault| fault.verdict());
            (row.student, row.problem, &row.authors, row.time.map(|time| time.to_string()), row.late, program)
        });
        let others = [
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
