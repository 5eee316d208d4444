//! [`Earlier`]: the report that a new one replaces, and what the new one takes over from it.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::model::{Change, Grading, Identical, Problem, Report, Row, Student};
use super::overrides::{self, Mark};
use super::publish::REPORT_FILE;
use super::{feedback, json};
use crate::text::{list, natural_order, printable};
use crate::units::count;
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Earlier {
    report: Report,
    /// Whether its rows that are not graded again go into the new report.
    is_kept: bool,
    /// It could not be read, so it is set aside rather than replaced.
    pub damage: Option<String>,
    /// The inode and time of the file that was read.
    stamp: Option<(u64, i64, i64)>,
}

impl Earlier {
    pub fn read(out: &Path, is_kept: bool) -> Result<Self> {
        let path = out.join(REPORT_FILE);
        let stamp = stamp_of(&path);
        Ok(Self { is_kept, stamp, ..Self::load(&path, is_kept)? })
    }

    /// Grading can take hours, and marks that another run wrote meanwhile must not be lost.
    pub fn brought_up_to_date(self, out: &Path) -> Result<Self> {
        if stamp_of(&out.join(REPORT_FILE)) == self.stamp { Ok(self) } else { Self::read(out, self.is_kept) }
    }

    fn load(path: &Path, is_kept: bool) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut report = match json::read(path) {
            Ok(report) => report,
            Err(error) if is_kept => {
                return Err(
                    error.context("the other rows cannot be kept; grade everything, or choose another --out")
                );
            }
            Err(error) => return Ok(Self { damage: Some(format!("{error:#}")), ..Self::default() }),
        };
        if report.shard.is_some() {
            return Ok(Self::default());
        }
        if !is_kept {
            // Only the scores are needed, and a large class's runs take much memory.
            report.results.iter_mut().for_each(|row| row.grading.tests = Vec::new());
            report.sources.clear();
        }
        Ok(Self { report, ..Self::default() })
    }

    pub fn ensure_no_marks(&self, out: &Path, command: &str) -> Result<()> {
        ensure!(
            self.report.results.is_empty(),
            "{} holds a class's marks, which {command} would replace; choose another --out",
            out.display()
        );
        Ok(())
    }

    /// With another roster, or none, students may get other ids, and would then be in the report twice.
    pub fn ensure_same_ids(
        &self,
        has_roster: bool,
        class: &[Student],
        chosen: &BTreeSet<usize>,
    ) -> Result<()> {
        let known: BTreeSet<_> = self.kept_students().collect();
        let new: Vec<_> = chosen
            .iter()
            .map(|&index| &class[index])
            .filter(|one| !known.contains(one.id.as_str()))
            .collect();
        if known.is_empty() || new.is_empty() {
            return Ok(());
        }
        if let (Some(roster), false) = (&self.report.roster_path, has_roster) {
            bail!("the report was graded with --roster {roster}; pass it again");
        }
        let ids: BTreeSet<_> = class.iter().map(|student| &student.id).collect();
        let new_clues: BTreeSet<_> = new.into_iter().flat_map(clues_to).collect();
        let could_be_new = |old: &&Student| {
            self.report.roster_path.is_none() || clues_to(old).any(|clue| new_clues.contains(&clue))
        };
        let gone =
            self.report.students.iter().filter(|old| has_roster && !ids.contains(&old.id)).find(could_be_new);
        match gone {
            Some(old) => bail!(
                "with this roster the report's `{}` may have another id; grade everything, so that no one is in it twice",
                printable(&old.id)
            ),
            None => Ok(()),
        }
    }

    /// Whether rows of this problem will be kept, and so must be checked against it.
    pub fn keeps_rows_of(&self, problem: &str) -> bool {
        self.is_kept && self.report.problem(problem).is_some()
    }

    pub fn kept_students(&self) -> impl Iterator<Item = &str> {
        self.report.students.iter().filter(|_| self.is_kept).map(|student| student.id.as_str())
    }

    /// The teacher's marks on the rows that `report` does not replace.
    pub fn marks_kept_beside(&self, report: &Report) -> Vec<Mark> {
        let graded: BTreeSet<_> =
            report.results.iter().map(|row| (&row.student, &row.grading.problem)).collect();
        let mut marks = overrides::held_in(&self.report);
        marks.retain(|mark| self.is_kept && !graded.contains(&(&mark.student, &mark.problem)));
        marks
    }

    pub fn feedback_names(&self) -> Vec<String> {
        feedback::files(&self.report).map(|(name, _)| name).collect()
    }

    /// Makes `report` the successor of this one. Without new `marks`, the teacher's earlier ones stand.
    pub fn hand_over(mut self, report: &mut Report, marks: Option<Vec<Mark>>) {
        let key = |row: &Row| (row.student.clone(), row.grading.problem.clone());
        let before: BTreeMap<_, _> =
            self.report.results.iter().map(|row| (key(row), row.grading.score)).collect();
        let earlier_marks = overrides::held_in(&self.report);
        if self.is_kept {
            self.keep_other_rows(report);
        }
        let graded: BTreeSet<_> = report.results.iter().map(key).collect();
        if marks.is_none() {
            for mark in earlier_marks
                .iter()
                .filter(|mark| !graded.contains(&(mark.student.clone(), mark.problem.clone())))
            {
                let Mark { student, problem, score, .. } = mark;
                report.warnings.push(format!("the teacher's mark of {score} for {student} on {problem} is kept aside until that row is graded again"));
                report.waiting_overrides.push(mark.clone());
            }
        }
        overrides::apply(report, &marks.unwrap_or(earlier_marks));
        report.put_in_order();
        let change = |row: &Row| {
            let (before, after) = (*before.get(&key(row))?, row.grading.score);
            (before != after).then(|| Change {
                student: row.student.clone(),
                problem: row.grading.problem.clone(),
                before,
                after,
            })
        };
        report.changes = report.results.iter().filter_map(change).collect();
        report.identical = identical(report);
        report.warnings.extend(ungraded_files_warning(report));
        let gone = before.keys().filter(|row| !graded.contains(row));
        let gone: BTreeSet<_> = gone
            .map(|(student, problem)| if report.problem(problem).is_some() { student } else { problem })
            .collect();
        if !gone.is_empty() {
            let names = list(gone, 5);
            report.warnings.push(format!(
                "the report that this one replaces had rows for {names} that this one has not"
            ));
        }
    }

    fn keep_other_rows(&mut self, report: &mut Report) {
        let earlier = std::mem::take(&mut self.report);
        let graded: BTreeSet<_> =
            report.results.iter().map(|row| (row.student.clone(), row.grading.problem.clone())).collect();
        let mut kept = earlier.results;
        kept.retain(|row| !graded.contains(&(row.student.clone(), row.grading.problem.clone())));
        if kept.is_empty() {
            return;
        }
        for row in &mut kept {
            let (was_run, problem) =
                (row.grading.verdict != Verdict::Skip, report.problem(&row.grading.problem));
            row.stale = problem
                .map_or(row.stale, |problem| was_run && problem.fingerprint != row.grading.fingerprint);
        }
        if let stale @ 1.. = kept.iter().filter(|row| row.stale).count() {
            report.warnings.push(format!(
                "kept {} graded under other tests or limits; grade everything to renew them",
                count(stale, "row")
            ));
        }
        let unread: BTreeSet<_> =
            kept.iter().map(|row| &row.grading.problem).filter(|id| report.problem(id).is_none()).collect();
        if !unread.is_empty() {
            report.warnings.push(format!(
                "kept the rows of {} unchecked: this run did not look at those tests and limits, which may have changed",
                list(unread, 5)
            ));
        }
        let was_hidden = |problem: &Problem, name: &String| {
            let own = earlier.problems.iter().filter(|own| own.id == problem.id);
            own.flat_map(|own| &own.tests).any(|test| test.name == *name && !test.visible)
        };
        for problem in &report.problems {
            if kept.iter().any(|row| row.grading.problem == problem.id)
                && problem.tests.iter().any(|test| test.visible && was_hidden(problem, &test.name))
            {
                report.warnings.push(format!(
                    "{}: tests that were hidden are now shown in every student's feedback, not only in that of the chosen ones",
                    problem.id
                ));
            }
        }
        let used: BTreeSet<_> =
            kept.iter().flat_map(|row| &row.grading.files).map(|file| file.source.clone()).collect();
        let mut solutions = earlier.solutions;
        solutions.retain(|row| report.problem(&row.grading.problem).is_none());
        let sources = earlier.sources.into_iter().filter(|(key, _)| used.contains(key)).collect();
        report.roster_path = report.roster_path.take().or(earlier.roster_path.clone());
        report.absorb(Report {
            results: kept,
            solutions,
            sources,
            unmatched: Vec::new(),
            warnings: Vec::new(),
            ..earlier
        });
        fill_gaps(report);
    }
}

/// What a person is known by, whatever id a roster gives them.
fn clues_to(student: &Student) -> impl Iterator<Item = String> {
    let login = student.email.as_deref().and_then(|email| email.split('@').next());
    let clues = [Some(student.id.as_str()), Some(&student.name), student.site_id.as_deref(), login];
    clues.into_iter().flatten().filter(|clue| !clue.is_empty()).map(str::to_lowercase)
}

fn stamp_of(path: &Path) -> Option<(u64, i64, i64)> {
    path.metadata().ok().map(|meta| (meta.ino(), meta.mtime(), meta.mtime_nsec()))
}

/// A student who is new to the report has rows for its other problems too.
fn fill_gaps(report: &mut Report) {
    let present: BTreeSet<_> =
        report.results.iter().map(|row| (&row.student, &row.grading.problem)).collect();
    let pairs = report
        .students
        .iter()
        .flat_map(|student| report.problems.iter().map(move |problem| (student, problem)));
    let gaps = pairs.filter(|(student, problem)| !present.contains(&(&student.id, &problem.id))).map(
        |(student, problem)| {
            Row::new(
                student.id.clone(),
                Grading::unrun(&problem.id, problem.max_score, Verdict::Skip, "not graded yet".into()),
                false,
            )
        },
    );
    let gaps: Vec<_> = gaps.collect();
    report.results.extend(gaps);
}

/// A zero for work under the wrong name looks like absence in a gradebook.
fn ungraded_files_warning(report: &Report) -> Option<String> {
    let has_gaps = report.results.iter().any(|row| row.grading.verdict == Verdict::Missing);
    let paths: Vec<_> = report.unmatched.iter().map(|file| &file.path).collect();
    (has_gaps && !paths.is_empty()).then(|| {
        let (files, some) = (count(paths.len(), "file"), list(&paths, 3));
        format!("some rows are MISSING, with {files} not graded ({some}); look at those before giving a zero, and add names in use to the problem's `aliases`")
    })
}

fn identical(report: &Report) -> Vec<Identical> {
    let mut by_content: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for row in report.results.iter().filter(|row| !row.grading.files.is_empty()) {
        let content: BTreeSet<_> = row.grading.files.iter().map(|file| &file.source).collect();
        by_content.entry((&row.grading.problem, content)).or_default().push(row.student.clone());
    }
    let shared = by_content.into_iter().filter(|(_, students)| students.len() > 1);
    let mut groups: Vec<_> =
        shared.map(|((problem, _), students)| Identical { problem: problem.clone(), students }).collect();
    groups.sort_by(|a, b| natural_order(&a.problem, &b.problem).then_with(|| a.students.cmp(&b.students)));
    groups
}

impl Row {
    pub fn new(student: String, grading: Grading, late: bool) -> Self {
        Self { student, grading, late, stale: false, overridden: None, counterexample: None }
    }
}
