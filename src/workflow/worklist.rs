//! [`Worklist`]: all that `grade` has read, and the rows that it is to fill. Nothing has been run yet.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::options::{Grade, Problems};
use super::previous::Previous;
use super::selection::Selection;
use super::session::{ClassLocation, Session};
use super::today::{self, Sheets, are_gone, earlier_releases, is_one_file, roster_for};
use crate::course::{COURSE_FILE, DatesSheet, Entry, MARKING_FOLDER};
use crate::digest::Digest;
use crate::engine::{Event, Listener};
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::results::{self, HandIns, Program, Reading, Setup};
use crate::submission::{Class, Fate, FateKind, Submission};
use crate::text::{list, printable};

pub struct Worklist<'a> {
    pub options: &'a Grade,
    pub session: Session,
    /// It has every student, but only the submissions that are to be graded, by problem and then by student.
    pub class: Class,
    /// The indices of the students that were chosen.
    pub students: BTreeSet<usize>,
    /// The indices of the problems that were chosen.
    pub problems: BTreeSet<usize>,
    pub setup: Setup,
    pub roster: Option<PathBuf>,
    /// Of the whole class, taken before anything is graded.
    pub reading: Reading,
    /// The files besides problems and submissions that `reading` rests on, as they were then.
    files_read: Vec<(PathBuf, Option<Digest>)>,
    /// `None` if no marks sheet is given.
    pub entries: Option<Vec<Entry>>,
    /// Each student and program whose passes the teacher has confirmed.
    pub confirmed: HashSet<(String, String)>,
}

impl<'a> Worklist<'a> {
    /// Also returns the report that the run will replace.
    pub fn read(options: &'a Grade, listener: &Listener) -> Result<(Self, Previous)> {
        let (mut work, previous, dates) = Self::read_class(options, &[], listener)?;
        work.check_sheets(&previous, dates.as_ref())?;
        Ok((work, previous))
    }

    /// For work that gives no marks, such as an audit or a job on a cluster. The `private` paths are no submissions,
    /// and programs must not read them.
    pub fn read_without_marks(options: &'a Grade, private: &[PathBuf], listener: &Listener) -> Result<Self> {
        let (work, ..) = Self::read_class(options, private, listener)?;
        Ok(work)
    }

    fn read_class(
        options: &'a Grade,
        private: &[PathBuf],
        listener: &Listener,
    ) -> Result<(Self, Previous, Option<DatesSheet>)> {
        let assignment = options.assignment.as_ref();
        let dates_path = assignment.and_then(|assignment| assignment.dates.as_ref());
        let mut files_read = vec![with_digest(COURSE_FILE)];
        files_read.extend(dates_path.map(with_digest));
        let mut session = Session::with_problems(&options.problems, &options.running, listener)?;
        let sheets = options.marks_sheets();
        session.hide([&session.course.folder.join(MARKING_FOLDER)]);
        session.hide([&options.out].into_iter().chain(&sheets).chain(dates_path).chain(private));
        if assignment.is_none() && session.course.has_late_policy {
            let text = "[late] in grader.toml applies only with --assignment, so no penalty was taken";
            session.warnings.push(Notice::new(Name::LatePolicyUnused, text));
        }
        // With one problem left, a lone file is taken for it whatever its name.
        if is_one_file(&options.submissions) {
            session.keep_only(&options.problems.only)?;
        }
        let has_sheets = !sheets.is_empty() && sheets.iter().all(|path| path.exists());
        let mut previous = Previous::read(&options.out, options.is_selection(), has_sheets)?;
        previous.ensure_terms_stay(assignment.is_some())?;
        let mut setup = options.setup()?;
        previous.lighten(&setup);
        let mut roster = roster_for(&session.course, assignment, &setup, &options.submissions);
        if options.roster.is_none() && previous.is_kept && !is_one_file(&options.submissions) {
            // The rows that are kept have the ids and the times of that roster.
            let stored = &previous.report;
            let given = match &stored.setup {
                Some(own) => stored.roster_path.clone().filter(|_| own.roster.is_some()),
                None => earlier_releases::given(&stored.roster_path, roster.as_slice()),
            };
            setup.roster = given.filter(|path| Path::new(path).is_file());
            roster = setup.roster.as_ref().map(PathBuf::from).or(roster);
        }
        files_read.extend(roster.iter().map(with_digest));

        let read_dates =
            |path: &PathBuf| DatesSheet::read(path, session.course.encoding, &mut Notices::default());
        let dates = dates_path.map(read_dates).transpose()?;
        let location = ClassLocation {
            paths: &options.submissions,
            roster: roster.as_deref(),
            layout: options.layout.as_ref(),
            assignment,
            dates: dates.as_ref(),
            is_one_student: false,
        };
        let mut class = session.find_class(&location)?;
        let reading = Reading {
            origin: setup.origin.clone(),
            problems: Some(session.problems.iter().map(results::Problem::stated).collect()),
            class: Some(HandIns::of(&class, &session.problems)),
        };
        let students = chosen_students(options, &class)?;
        let problems = chosen_problems(options, &setup, &mut session)?;
        for submissions in [&mut class.submissions, &mut class.other_attempts] {
            submissions.retain(|own| students.contains(&own.student) && problems.contains(&own.problem));
            submissions.sort_by_key(|own| (own.problem, own.student));
        }
        let confirmed = previous
            .report
            .results
            .iter()
            .chain(&previous.report.other_attempts)
            .filter(|row| row.is_confirmed);
        let confirmed =
            confirmed.filter_map(|row| Some((row.student.clone(), row.programs.first()?.clone()))).collect();
        let work = Self {
            options,
            session,
            class,
            students,
            problems,
            setup,
            roster,
            reading,
            files_read,
            entries: None,
            confirmed,
        };
        if options.debug {
            work.tell_fates();
        }
        work.ensure_distinct_columns()?;
        Ok((work, previous, dates))
    }

    /// For one student's work, with no roster, sheet or earlier report. The session has read its problems.
    pub fn of_one_student(options: &'a Grade, mut session: Session) -> Result<Self> {
        let location = ClassLocation { is_one_student: true, ..ClassLocation::at(&options.submissions[0]) };
        let mut class = session.find_class(&location)?;
        let setup = options.setup()?;
        let reading = Reading {
            origin: setup.origin.clone(),
            problems: Some(session.problems.iter().map(results::Problem::stated).collect()),
            class: Some(HandIns::of(&class, &session.problems)),
        };
        let problems = chosen_problems(options, &setup, &mut session)?;
        class.submissions.retain(|own| problems.contains(&own.problem));
        Ok(Self {
            options,
            session,
            students: (0..class.students.len()).collect(),
            class,
            problems,
            setup,
            roster: None,
            reading,
            files_read: Vec::new(),
            entries: None,
            confirmed: HashSet::new(),
        })
    }

    /// Whether `reading` is whole, and the course file, the roster and the dates are still as they were for it.
    pub fn is_reading_current(&self) -> bool {
        self.session.unusable.is_empty() && self.files_read.iter().all(|file| with_digest(&file.0) == *file)
    }

    /// Its candidates, as they were before anything was graded.
    pub fn programs_of(&self, submission: &Submission) -> &[Program] {
        let student = &self.class.students[submission.student].id;
        let attempts =
            self.reading.work(student, &self.session.problems[submission.problem].id).unwrap_or_default();
        attempts.iter().find(|own| own.submitted == submission.submitted).map_or(&[], |own| &own.programs)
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

    /// The sheets are read again when the marks are worked out, but a mistake in them should not wait for that.
    fn check_sheets(&mut self, previous: &Previous, dates: Option<&DatesSheet>) -> Result<()> {
        let Session { course, problems, unusable, .. } = &self.session;
        let stored = &previous.report;
        let has_own_paths = self.setup.origin.is_assignments()
            && stored.results.iter().all(|row| row.origin.is_assignments());
        let may_keep = previous.is_kept || self.options.assignment.is_some() && !has_own_paths;
        let kept = stored.students.iter().filter(|_| may_keep);
        let students = self.class.students.iter().chain(kept).cloned().collect_vec();
        dates.map(|dates| dates.ensure_only(&Student::ids(students.iter()))).transpose()?;

        let paths = self.options.marks_sheets();
        let kept =
            stored.problems.iter().filter(|_| may_keep).map(|own| (&own.id, own.max_score, &own.manual));
        let stated = problems.iter().chain(unusable).map(|own| {
            // A manifest that cannot be read has the manual parts that it had.
            let earlier = stored.problem(&own.id).filter(|_| !own.max_score.is_finite());
            (&own.id, own.max_score, earlier.map_or(&own.manual, |earlier| &earlier.manual))
        });
        let problems = stated.chain(kept).unique_by(|(id, ..)| *id).collect_vec();
        let sheets = Sheets {
            course,
            assignment: self.options.assignment.as_ref(),
            students: &students,
            problems: problems.iter().map(|&(id, max_score, _)| (id.as_str(), max_score)).collect(),
            cells: problems.iter().flat_map(|&(.., manual)| manual).collect(),
            stored: &stored.entries,
        };
        sheets.missing(&paths).into_iter().try_for_each(|path| sheets.empty(path).map(drop))?;
        let mut notices = Notices::default();
        self.entries = (!paths.is_empty()).then(|| sheets.read(&paths, &mut notices)).transpose()?;
        self.session.warnings.replace_derived(notices);
        Ok(())
    }

    /// A digest of each kind of input, under the words that `merge` uses when shards differ in it. Nothing is
    /// built or run for them, so a login node can take them, and no path goes into them.
    pub fn inputs(&self) -> BTreeMap<String, Digest> {
        let problems = self.problems.iter().map(|&index| &self.session.problems[index]);
        let problems = problems.map(|problem| (problem_kind(&problem.id), Digest::of(problem)));
        let rows = self.class.submissions.iter().chain(&self.class.other_attempts).map(|row| {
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
            ("flags", Digest::of(&(self.options.rows, self.options.is_selection()))),
            ("grader version", Digest::of(&env!("CARGO_PKG_VERSION"))),
        ];
        problems.chain(others.map(|(kind, digest)| (kind.into(), digest))).collect()
    }
}

/// Reading a pipe would use it up, so only a regular file gets a digest.
fn with_digest(path: impl AsRef<Path>) -> (PathBuf, Option<Digest>) {
    let path = path.as_ref();
    (path.into(), path.is_file().then(|| Digest::of_file(path).ok()).flatten())
}

fn chosen_students(options: &Grade, class: &Class) -> Result<BTreeSet<usize>> {
    let selection = Selection::new(&options.students)?;
    if let Some(pattern) = selection.unmatched(class.students.iter().flat_map(|one| [&one.id, &one.name])) {
        bail!("--student {pattern} matches no student's id or name");
    }
    Ok(class.students.iter().positions(|own| selection.has(&own.id) || selection.has(&own.name)).collect())
}

/// An assignment is its problems as the course file has them, whatever else a path on the command line holds.
fn chosen_problems(options: &Grade, setup: &Setup, session: &mut Session) -> Result<BTreeSet<usize>> {
    let selection = session.select(&options.problems.only)?;
    let mut chosen: BTreeSet<_> =
        session.problems.iter().positions(|own| selection.has_problem(own)).collect();
    let assignment = options
        .assignment
        .as_ref()
        .filter(|own| !setup.origin.problems.is_empty() && !are_gone(&own.problems));
    let Some(assignment) = assignment else { return Ok(chosen) };
    let own = today::with_all_problems(
        &session.course,
        &Problems { paths: assignment.problems.clone(), ..options.problems.clone() },
    )?;
    let is_own = |index: &usize| {
        own.problems.iter().chain(&own.unusable).any(|own| own.id == session.problems[*index].id)
    };
    let others =
        list(chosen.iter().filter(|index| !is_own(index)).map(|&index| &session.problems[index].id), 5);
    chosen.retain(is_own);
    let text = format!("{others} is not among the `problems` of {} in {COURSE_FILE}", assignment.name());
    if chosen.is_empty() {
        bail!("{text}; add it there, or leave out --assignment");
    }
    session.warnings.extend(
        (!others.is_empty())
            .then(|| Notice::new(Name::GradedOtherwise, format!("{text}, and so is not graded"))),
    );
    Ok(chosen)
}

/// What [`Worklist::inputs`] calls a problem.
pub fn problem_kind(id: &str) -> String {
    format!("problem {id} (its tests, limits or points)")
}
