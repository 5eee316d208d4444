//! What can be read off a [`Report`] and its rows, in the wording on which all formats must agree.

use itertools::Itertools;

use super::model::{Detail, Excerpt, File, Grading, Problem, Report, Row, Run, Submitted, Test};
use super::setup::Origin;
use crate::course::Terms;
use crate::course::time::Time;
use crate::sandbox::Level;
use crate::source::notebook::split_off_pictures;
use crate::units::{Size, count, decimal, rounded, show_millis, show_points, show_run_time};
use crate::verdict::Verdict;

/// A report keeps so many characters of a source. A notebook's pictures do not count.
pub const LONGEST_SOURCE: usize = 64 * 1024;

impl Report {
    pub fn gradings(&self) -> impl Iterator<Item = &Grading> {
        self.results
            .iter()
            .chain(&self.other_attempts)
            .map(|row| &row.grading)
            .chain(self.solutions.iter().map(|row| &row.grading))
    }

    /// `None` for a file that is not text, or was too long to keep whole.
    pub fn whole_source(&self, file: &File) -> Option<&String> {
        self.sources
            .get(&file.source)
            .filter(|text| split_off_pictures(text).0.chars().count() <= LONGEST_SOURCE)
    }

    pub fn has_judge_error(&self) -> bool {
        self.gradings().any(|grading| grading.verdict == Verdict::Je)
    }

    pub fn max_total(&self) -> f64 {
        rounded(self.columns().map(|(_, max_score)| max_score).sum())
    }

    /// The id and the points of each problem, and then of each manual part.
    pub fn columns(&self) -> impl Iterator<Item = (&str, f64)> {
        let problems = self.problems.iter().map(|problem| (problem.id.as_str(), problem.max_score));
        problems.chain(self.manual_parts().map(|part| (part.id.as_str(), part.max_score)))
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// The rows are sorted by student.
    pub fn rows_of(&self, student: &str) -> &[Row] {
        slice_of(&self.results, student, |row| &row.student)
    }

    /// A report of one student alone, at a cost that does not grow with the class. `marked` is left empty.
    pub fn of_student(&self, id: &str) -> Self {
        let results = self.rows_of(id).to_vec();
        let files = results.iter().flat_map(|row| &row.grading.files);
        let sources =
            files.filter_map(|file| Some((file.source.clone(), self.sources.get(&file.source)?.clone())));
        let authors = results.iter().flat_map(|row| &row.submitted.authors).map(String::as_str).chain([id]);
        Self {
            format: self.format,
            sandbox: self.sandbox,
            setup: self.setup.clone(),
            assignment: self.assignment.as_ref().map(|terms| terms.for_students(authors)),
            problems: self.problems.clone(),
            students: slice_of(&self.students, id, |student| &student.id).to_vec(),
            other_attempts: slice_of(&self.other_attempts, id, |row| &row.student).to_vec(),
            entries: slice_of(&self.entries, id, |entry| &entry.student).to_vec(),
            sources: sources.collect(),
            results,
            ..Self::default()
        }
    }

    /// What every format must say if programs were not contained.
    pub fn sandbox_warning(&self) -> Option<&'static str> {
        (self.sandbox == Level::None)
            .then_some("Graded without a sandbox: programs could read the answers and affect each other.")
    }
}

impl Problem {
    /// Marks the row as graded under the problem as it is here.
    pub fn adopt(&self, grading: &mut Grading) {
        let used = grading.language.as_ref().and_then(|id| self.language_fingerprints.get_key_value(id));
        grading.language_fingerprints = used.into_iter().map(|(id, own)| (id.clone(), own.clone())).collect();
        grading.fingerprint.clone_from(&self.fingerprint);
    }

    /// The id, and the name if that says more.
    pub fn title(&self) -> String {
        if self.name.is_empty() || self.name == self.id {
            return self.id.clone();
        }
        format!("{}: {}", self.id, self.name)
    }

    pub fn time_limit_for(&self, language: Option<&str>) -> f64 {
        let factor = language.and_then(|language| self.time_factor.get(language));
        self.time_limit_ms as f64 * factor.unwrap_or(&1.0)
    }

    /// `12 tests, 1 s (python x3), 256 MiB, 100 points`.
    pub fn summary(&self) -> String {
        let factors =
            self.time_factor.iter().map(|(name, factor)| format!("{name} x{}", decimal(*factor, 2)));
        let factors = factors.collect::<Vec<_>>().join(", ");
        format!(
            "{}, {}{}, {}, {}",
            count(self.tests.len(), "test"),
            show_millis(self.time_limit_ms as f64),
            if factors.is_empty() { factors } else { format!(" ({factors})") },
            Size::kib(self.memory_limit_kib),
            show_points(self.max_score),
        )
    }
}

impl Row {
    pub fn new(student: String, grading: Grading) -> Self {
        Self {
            student,
            grading,
            submitted: Submitted::default(),
            stale: false,
            has_new_work: false,
            programs: Vec::new(),
            origin: Origin::default(),
            series: 0,
            first_submitted_at: None,
            is_confirmed: false,
            counterexample: None,
        }
    }

    /// The time that it has had from a sheet which may since have come to speak of other work: Moodle's worksheet,
    /// or a row of the `dates` sheet that names no attempt. `terms` are those that the report stored.
    pub(super) fn first_time(&self, terms: Option<&Terms>) -> Option<Time> {
        let in_dates =
            || terms?.dates.get(&self.student)?.submitted.filter(|_| self.submitted.submitted_at.is_none());
        self.first_submitted_at.or_else(|| {
            if self.submitted.moodle_number.is_some() { self.submitted.submitted_at } else { in_dates() }
        })
    }

    /// What the tests gave, unless they or the work have changed since.
    pub fn score_today(&self) -> Option<f64> {
        self.grading.score.filter(|_| !self.stale)
    }

    /// Otherwise it only holds the place of work that is still to be graded.
    pub fn is_graded(&self) -> bool {
        self.grading.verdict != Verdict::Skip || !self.grading.tests.is_empty()
    }

    pub fn key(&self) -> (String, String) {
        (self.student.clone(), self.grading.problem.clone())
    }
}

impl Grading {
    /// The hints by which students with the same mistake are grouped.
    pub fn hints_in_general(&self) -> impl Iterator<Item = &str> {
        let hints = if self.general_hints.is_empty() { &self.hints } else { &self.general_hints };
        hints.iter().map(String::as_str).unique()
    }

    pub(super) fn unrun(problem: &str, max_score: f64, verdict: Verdict, message: String) -> Self {
        Self {
            problem: problem.into(),
            language: None,
            verdict,
            score: matches!(verdict, Verdict::Ce | Verdict::Missing).then_some(0.0),
            max_score: rounded(max_score),
            message,
            hints: Vec::new(),
            general_hints: Vec::new(),
            has_memory_error: false,
            notes: Vec::new(),
            compiler_output: String::new(),
            files: Vec::new(),
            groups: Vec::new(),
            machine: String::new(),
            fingerprint: String::new(),
            failure_to_start: String::new(),
            symptom: None,
            hint_places: Vec::new(),
            findings: Vec::new(),
            language_fingerprints: Default::default(),
            tests: Vec::new(),
        }
    }

    /// `WA (wrong answer), 30 of 100`, with the tests' score or with the mark.
    pub fn outcome(&self, score: Option<f64>, most: f64) -> String {
        format!("{} ({}), {}", self.verdict, self.verdict.in_words(), score_of(score, most))
    }

    /// The run that took the most CPU time.
    pub fn slowest(&self) -> Option<&Run> {
        self.measured().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    /// The time of its slowest run. If any run was stopped, that one might have been slower still.
    pub fn slowest_time(&self) -> Option<String> {
        let was_stopped = self.tests.iter().any(|run| run.was_stopped);
        self.slowest().map(|run| show_run_time(run.cpu_ms, was_stopped))
    }

    /// The most memory that any run took.
    pub fn peak(&self) -> Option<Size> {
        self.measured().map(|run| Size::kib(run.memory_kib)).max()
    }

    pub fn first_failure(&self) -> Option<&Run> {
        self.failures().next()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Run> {
        self.tests.iter().filter(|run| run.verdict.is_failure())
    }

    pub fn passed(&self) -> usize {
        self.tests.iter().filter(|run| run.verdict == Verdict::Ac).count()
    }

    fn measured(&self) -> impl Iterator<Item = &Run> {
        self.tests.iter().filter(|run| run.was_run())
    }
}

impl Run {
    /// Whether its time and memory mean anything.
    pub fn was_run(&self) -> bool {
        self.verdict != Verdict::Skip
    }

    /// Its CPU time, which is only a lower bound if it was stopped.
    pub fn cpu_time(&self) -> String {
        show_run_time(self.cpu_ms, self.was_stopped)
    }

    /// Whether it ran out of time while it slept or waited, and so used little CPU time.
    pub fn is_idle(&self, limit_ms: f64) -> bool {
        self.verdict == Verdict::Tle && self.cpu_ms < limit_ms
    }
}

impl Test {
    /// What to show of the input beside a run, with a title that says which part of the input it is.
    pub fn input_for(&self, detail: Option<&Detail>) -> Option<(String, &Excerpt)> {
        let number = detail.and_then(|detail| detail.case);
        if let Some((number, case)) = number.and_then(|number| self.cases.get_key_value(&number.to_string()))
        {
            let part = if case.continues { "the start of " } else { "" };
            return Some((format!("Input ({part}case {number}, from line {})", case.line), case));
        }
        let input = self.input.as_ref()?;
        let title = match (input.continues, number) {
            (false, _) => "Input".to_owned(),
            (true, None) => "Input (only the start)".to_owned(),
            (true, Some(number)) => format!("Input (only the start, which may not reach case {number})"),
        };
        Some((title, input))
    }
}

fn slice_of<'a, T>(sorted: &'a [T], student: &str, owner: impl Fn(&T) -> &String) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|own| owner(own).as_str() < student)..];
    &rest[..rest.partition_point(|own| owner(own) == student)]
}

/// Adds scores as they are shown, so that a total agrees with its cells.
pub fn sum_of_scores(scores: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    scores.map(|score| score.map(rounded)).sum::<Option<f64>>().map(rounded)
}

/// A score for a table. An unknown one is `?`, never 0.
pub fn show_score(score: Option<f64>) -> String {
    score.map_or("?".to_owned(), |score| decimal(rounded(score), 2))
}

/// A score for a sentence: `30 of 100`.
pub fn score_of(score: Option<f64>, most: f64) -> String {
    match score {
        Some(_) => format!("{} of {}", show_score(score), decimal(most, 2)),
        None => "no score yet".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    #[test]
    fn skipped_tests_are_not_measurements() {
        let mut grading = fixture::class().results.remove(0).grading;
        grading.tests.iter_mut().for_each(|run| run.verdict = Verdict::Skip);
        assert_eq!((grading.slowest(), grading.peak(), grading.first_failure()), (None, None, None));
    }
}
