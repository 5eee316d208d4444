//! What a new report takes over from the one that it replaces.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::model::{Grading, Identical, Override, Problem, Report, Row};
use crate::course::overrides;
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::problem::Fingerprint;
use crate::text::{list, natural_order, printable};
use crate::units::count;
use crate::verdict::Verdict;

impl Report {
    /// Takes what must outlive `earlier`, which this replaces. With `keeps_rows`, the rows that were not graded again stay.
    /// Without new `overrides`, the teacher's earlier ones stand.
    pub fn carry_over(&mut self, mut earlier: Report, keeps_rows: bool, overrides: Option<Vec<Override>>) {
        let before: BTreeSet<_> = earlier.results.iter().map(Row::key).collect();
        let stored = std::mem::take(&mut earlier.overrides);
        let known: BTreeSet<_> = earlier.student_ids().cloned().collect();
        self.exported = std::mem::take(&mut earlier.exported);
        if keeps_rows {
            self.keep_other_rows(earlier);
        }
        self.carry_over_overrides(stored, &known);
        if let Some(overrides) = overrides {
            let replaced = std::mem::take(&mut self.overrides);
            self.set_overrides(overrides);
            let standing: BTreeSet<_> = self.overrides.iter().map(Override::key).collect();
            let withdrawn = replaced.iter().filter(|old| !standing.contains(&old.key()));
            let text = "an entry of yours is withdrawn, because the marks sheet no longer has it";
            self.warnings.extend(about_overrides(Name::EntryWithdrawn, text, withdrawn));
        }
        let now: BTreeSet<_> = self.results.iter().map(Row::key).collect();
        let text = "an entry of yours is kept aside until its row is graded again";
        self.warnings.extend(about_overrides(Name::EntryWaiting, text, self.waiting_overrides()));
        self.put_in_order();
        self.identical = identical(self);
        self.warnings.extend(about_ungraded_files(self));
        let gone = before.difference(&now);
        let gone =
            gone.map(|(student, problem)| if self.problem(problem).is_some() { student } else { problem });
        let gone = list(BTreeSet::from_iter(gone), 5);
        if !gone.is_empty() {
            let text = format!("the report that this one replaces had rows for {gone}, which are now gone");
            self.warnings.push(Notice::new(Name::RowsGone, text));
        }
    }

    /// The overrides whose rows this report lacks.
    pub fn waiting_overrides(&self) -> impl Iterator<Item = &Override> {
        let rows: HashSet<_> = self.results.iter().map(|row| (&row.student, &row.grading.problem)).collect();
        let students: HashSet<_> = self.student_ids().collect();
        self.overrides.iter().filter(move |own| {
            let is_manual =
                own.adjust.is_none() && self.manual_parts().iter().any(|part| part.id == own.problem);
            !(rows.contains(&(&own.student, &own.problem)) || is_manual && students.contains(&own.student))
        })
    }

    fn student_ids(&self) -> impl Iterator<Item = &String> {
        self.results.iter().map(|row| &row.student).chain(self.students.iter().map(|one| &one.id))
    }

    /// Makes these the only overrides, under the ids that this report uses.
    pub fn set_overrides(&mut self, overrides: Vec<Override>) {
        let problems = self.problems.iter().map(|problem| &problem.id);
        self.overrides = overrides::with_ids(overrides, self.student_ids(), problems);
    }

    /// A stored override follows its student to a new spelling of their id, as from `007` to `7`. An id that was
    /// `known` before is somebody else's.
    fn carry_over_overrides(&mut self, stored: Vec<Override>, known: &BTreeSet<String>) {
        let owners: BTreeSet<_> = stored.iter().map(|own| own.student.clone()).collect();
        let present: BTreeSet<_> = self.student_ids().collect();
        let (placed, astray) = stored.into_iter().partition(|own| present.contains(&own.student));
        let newcomers = present.into_iter().filter(|id| !known.contains(*id) && !owners.contains(*id));
        let problems = || self.problems.iter().map(|problem| &problem.id);
        let placed = overrides::with_ids(placed, std::iter::empty(), problems());
        self.overrides = [placed, overrides::with_ids(astray, newcomers, problems())].concat();
        let moved = self.overrides.iter().filter(|own| !owners.contains(&own.student));
        let text = "an entry of yours was made under another spelling of the student's id";
        self.warnings.extend(about_overrides(Name::EntryRespelled, text, moved));
    }

    /// With another roster, or none, students may get other ids, and would then be in the report twice.
    pub fn ensure_same_ids(&self, has_roster: bool, class: &[Student], chosen: &[&Student]) -> Result<()> {
        let known: BTreeSet<_> = self.students.iter().map(|student| student.id.as_str()).collect();
        let new: Vec<_> = chosen.iter().copied().filter(|one| !known.contains(one.id.as_str())).collect();
        if known.is_empty() || new.is_empty() {
            return Ok(());
        }
        if let (Some(roster), false) = (&self.roster_path, has_roster) {
            bail!("the report was graded with --roster {roster}; pass it again");
        }
        let ids: BTreeSet<_> = class.iter().map(|student| &student.id).collect();
        let new_clues: BTreeSet<_> = new.into_iter().flat_map(clues_to).collect();
        let could_be_new = |old: &&Student| {
            self.roster_path.is_none() || clues_to(old).any(|clue| new_clues.contains(&clue))
        };
        let gone = self.students.iter().filter(|old| has_roster && !ids.contains(&old.id)).find(could_be_new);
        let Some(id) = gone.map(|old| printable(&old.id)) else { return Ok(()) };
        let advice = "grade everything, so that no one is in it twice";
        bail!("with this roster the report's `{id}` may have another id; {advice}")
    }

    fn keep_other_rows(&mut self, earlier: Report) {
        let graded: BTreeSet<_> = self.results.iter().map(Row::key).collect();
        let mut kept = earlier.results;
        kept.retain(|row| !graded.contains(&row.key()));
        if kept.is_empty() {
            return;
        }
        let mut undecided = BTreeSet::new();
        if let (Some(then), Some(now)) = (&earlier.assignment, &self.assignment) {
            let may_differ = |row: &&mut Row| {
                let mut students = row.submitted.authors.iter().chain([&row.student]);
                row.submitted.attempt.is_some() && students.any(|student| !now.has_same_cutoff(then, student))
            };
            for row in kept.iter_mut().filter(may_differ) {
                // Without its fingerprint the row stays stale until it is graded again.
                (row.stale, row.grading.fingerprint) = (true, String::new());
                undecided.insert(row.student.clone());
            }
        }
        if !undecided.is_empty() {
            let who = list(undecided, 5);
            let text =
                format!("the cut-off has changed for {who}, so another attempt may count; grade them again");
            self.warnings.push(Notice::new(Name::CutoffChanged, text));
        }
        for row in &mut kept {
            let Some(problem) = self.problem(&row.grading.problem) else { continue };
            let stored = earlier.problems.iter().find(|own| own.id == problem.id);
            if !row.stale && stored.is_some_and(|stored| stands(&row.grading, stored, problem)) {
                problem.adopt(&mut row.grading);
            }
            row.stale = row.grading.verdict != Verdict::Skip && !problem.matches(&row.grading);
        }
        if let stale @ 1.. = kept.iter().filter(|row| row.stale).count() {
            let kept = format!("kept {} graded under other tests or limits", count(stale, "row"));
            let text = format!("{kept}; grade everything to renew them");
            self.warnings.push(Notice::new(Name::StaleRows, text));
        }
        let unread: BTreeSet<_> =
            kept.iter().map(|row| &row.grading.problem).filter(|id| self.problem(id).is_none()).collect();
        if !unread.is_empty() {
            let reason = "this run did not look at those tests and limits, which may have changed";
            let text = format!("kept the rows of {} unchecked: {reason}", list(unread, 5));
            self.warnings.push(Notice::new(Name::RowsUnchecked, text));
        }
        let was_visible = |problem: &Problem, name: &String| {
            let own = earlier.problems.iter().filter(|own| own.id == problem.id);
            own.flat_map(|own| &own.tests).find(|test| test.name == *name).map(|test| test.visible)
        };
        for problem in &self.problems {
            let mut rows = kept.iter_mut().filter(|row| row.grading.problem == problem.id).peekable();
            let mut visibility =
                problem.tests.iter().map(|test| (was_visible(problem, &test.name), test.visible));
            if rows.peek().is_some() && visibility.clone().contains(&(Some(false), true)) {
                let place = "in every student's feedback, not only in that of the chosen ones";
                let text = format!("tests that were hidden are now shown {place}");
                self.warnings.push(Notice::new(Name::TestsNowShown, text).in_problem(&problem.id));
            }
            // A counterexample was checked only against the tests that were hidden when it was found.
            let hides_more = visibility.any(|(before, is_visible)| !is_visible && before != Some(false));
            rows.filter(|row| hides_more || row.stale).for_each(|row| row.counterexample = None);
        }
        let used: BTreeSet<_> =
            kept.iter().flat_map(|row| &row.grading.files).map(|file| file.source.clone()).collect();
        let mut solutions = earlier.solutions;
        solutions.retain(|row| self.problem(&row.grading.problem).is_none());
        let sources = earlier.sources.into_iter().filter(|(key, _)| used.contains(key)).collect();
        self.roster_path = self.roster_path.take().or(earlier.roster_path.clone());
        let (unmatched, warnings) = Default::default();
        self.absorb(Report { results: kept, solutions, sources, unmatched, warnings, ..earlier });
        fill_gaps(self);
    }
}

/// A fingerprint of an older version cannot be compared with today's. Its row stands if all that the report
/// `stored` of the problem is as it is `now`.
fn stands(grading: &Grading, stored: &Problem, now: &Problem) -> bool {
    let facts = |own: &Problem| {
        let names: Vec<_> = own.tests.iter().map(|test| test.name.clone()).collect();
        let factor = grading.language.as_ref().and_then(|id| own.time_factor.get(id).copied());
        (names, own.max_score, own.time_limit_ms, own.memory_limit_kib, own.output_limit_kib, factor)
    };
    !Fingerprint::is_current(&grading.fingerprint)
        && grading.fingerprint == stored.fingerprint
        && facts(stored) == facts(now)
}

/// What a person is known by, whatever id a roster gives them.
fn clues_to(student: &Student) -> impl Iterator<Item = String> {
    let login = student.email.as_deref().and_then(|email| email.split('@').next());
    let clues = [Some(student.id.as_str()), Some(&student.name), student.site_id.as_deref(), login];
    clues.into_iter().flatten().filter(|clue| !clue.is_empty()).map(str::to_lowercase)
}

/// A student who is new to the report has rows for its other problems too.
fn fill_gaps(report: &mut Report) {
    let present: BTreeSet<_> =
        report.results.iter().map(|row| (&row.student, &row.grading.problem)).collect();
    let mut gaps = Vec::new();
    for (student, problem) in report.students.iter().cartesian_product(&report.problems) {
        if !present.contains(&(&student.id, &problem.id)) {
            let grading =
                Grading::unrun(&problem.id, problem.max_score, Verdict::Skip, "not graded yet".into());
            gaps.push(Row::new(student.id.clone(), grading));
        }
    }
    report.results.extend(gaps);
}

fn about_overrides<'a>(name: Name, text: &str, overrides: impl Iterator<Item = &'a Override>) -> Notices {
    overrides.map(|own| Notice::new(name, text).about(&own.student, "").with_detail(own.in_words())).collect()
}

/// A zero for work under the wrong name looks like absence in a gradebook.
fn about_ungraded_files(report: &Report) -> Option<Notice> {
    let has_gaps = report.results.iter().any(|row| row.grading.verdict == Verdict::Missing);
    let paths: Vec<_> =
        report.unmatched.iter().filter(|file| !file.superseded).map(|file| &file.path).collect();
    (has_gaps && !paths.is_empty()).then(|| {
        let (files, some) = (count(paths.len(), "file"), list(&paths, 3));
        let text = format!(
"some rows are MISSING, with {files} not graded ({some}); look at those before you give a zero. If \
             one is a program under another name, add that name to the problem's `aliases`"
);
Notice::new(Name::UngradedFiles, text)
    })
}

/// The members of a group hand in the same bytes by right, so it takes two different attempts.
fn identical(report: &Report) -> Vec<Identical> {
    let mut by_content: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in report.results.iter().filter(|row| !row.grading.files.is_empty()) {
        let content: BTreeSet<_> = row.grading.files.iter().map(|file| &file.source).collect();
        by_content.entry((&row.grading.problem, content)).or_default().push(row);
    }
    let mut groups = Vec::new();
    for ((problem, _), rows) in by_content {
        if rows[1..].iter().any(|row| !rows[0].submitted.authors.contains(&row.student)) {
            let students = rows.iter().map(|row| row.student.clone()).collect();
            groups.push(Identical { problem: problem.clone(), students });
        }
    }
    groups.sort_by(|a, b| natural_order(&a.problem, &b.problem).then_with(|| a.students.cmp(&b.students)));
    groups
}
