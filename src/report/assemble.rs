//! Filling a [`Report`] with what the engine found.

use std::mem::discriminant;

use anyhow::Result;

use super::model::{self, Excerpt, FORMAT, Grading, GroupScore, Report, Run, SolutionRow};
use crate::batch::{Engine, Graded, Suite, verify};
use crate::check::Hint;
use crate::digest::Digest;
use crate::judge::Judgement;
use crate::language::sources::Sources;
use crate::language::{Obstacle, split_remedy};
use crate::problem::{Code, Expectation, Program};
use crate::score::{self, Mark};
use crate::text;
use crate::units::{millis, rounded};
use crate::verdict::Verdict;

/// The bytes of excerpts that one row may hold, which bounds a report when everything fails.
const EXCERPT_ALLOWANCE: usize = 16 * 1024;
const LONGEST_SOURCE: usize = 64 * 1024;
const LONGEST_MESSAGE: usize = 300;

/// Makes the rows of one problem.
pub struct Marker<'a> {
    pub suite: &'a Suite<'a>,
    pub fingerprint: String,
    machine: &'a str,
}

impl Report {
    pub fn new(engine: &Engine) -> Self {
        let toolchains =
            engine.toolchains().filter(|toolchain| !toolchain.path.as_os_str().is_empty()).map(|toolchain| {
                let ([compile, run], path) = (toolchain.commands(), toolchain.path.display().to_string());
                model::Toolchain {
                    language: toolchain.language.id.clone(),
                    path,
                    version: toolchain.version.clone(),
                    compile,
                    run,
                }
            });
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            graded_at: format!("{:.0}", jiff::Timestamp::now()),
            sandbox: engine.level().to_string(),
            machines: vec![engine.machine.clone()],
            toolchains: toolchains.collect(),
            ..Self::default()
        }
    }
}

impl<'a> Marker<'a> {
    pub fn new(engine: &'a Engine, suite: &'a Suite) -> Self {
        Self { suite, fingerprint: suite.fingerprint().to_string(), machine: &engine.machine.name }
    }

    /// Adds the problem, once its rows are in the report.
    pub fn describe_problem(&self, report: &mut Report, shows_tests: bool) -> Result<()> {
        let Suite { problem, limits, cases, .. } = self.suite;
        let mut has_failure = vec![false; cases.len()];
        for grading in report.gradings().filter(|grading| grading.problem == problem.id) {
            has_failure
                .iter_mut()
                .zip(&grading.tests)
                .for_each(|(has, run)| *has |= run.verdict.is_failure());
        }
        let mut tests = Vec::new();
        for ((test, case), has_failure) in problem.tests.iter().zip(cases).zip(has_failure) {
            let input = match case {
                Ok(case) if has_failure => Some(Excerpt::start_of(&case.input.open()?)?),
                _ => None,
            };
            tests.push(model::Test {
                name: test.name.clone(),
                group: test.group.clone(),
                visible: test.visible || shows_tests,
                input,
            });
        }
        report.problems.push(model::Problem {
            id: problem.id.clone(),
            name: problem.name.clone(),
            path: std::path::absolute(&problem.path)?.display().to_string(),
            time_limit_ms: millis(limits.time).round() as u64,
            memory_limit_kib: limits.memory.as_kib(),
            output_limit_kib: limits.output.as_kib(),
            max_score: rounded(problem.max_score),
            time_factor: problem.time_factor.clone(),
            fingerprint: self.fingerprint.clone(),
            tests,
        });
        Ok(())
    }

    /// A row without tests.
    pub fn unrun(&self, verdict: Verdict, message: String) -> Grading {
        let problem = self.suite.problem;
        Grading {
            machine: self.machine.into(),
            fingerprint: self.fingerprint.clone(),
            ..Grading::unrun(&problem.id, problem.max_score, verdict, message)
        }
    }

    /// Also puts the program's sources into the report.
    pub fn grading(&self, report: &mut Report, code: &Code, graded: Graded) -> (Grading, Vec<Mark>) {
        let (mut grading, marks) = match graded.outcome {
            Ok(runs) => self.of_runs(code, runs, graded.file_it_reads),
            Err(Obstacle::Rejected { reason, output }) => {
                (Grading { compiler_output: output, ..self.unrun(Verdict::Ce, reason) }, Vec::new())
            }
            Err(Obstacle::Unavailable(cause)) => (self.unrun(Verdict::Je, cause), Vec::new()),
        };
        let (remedy, warnings) = split_remedy(&graded.compiler_output);
        grading.notes.extend(remedy.map(|note| text::shorten(note, LONGEST_MESSAGE).into_owned()));
        grading.compiler_output += warnings;
        if let Some(sources) = code.sources() {
            self.account_for_supplied_files(report, &mut grading, sources);
        }
        grading.language = code.sources().map(|sources| sources.language.clone());
        for file in code.sources().iter().flat_map(|sources| &sources.files) {
            let Ok(bytes) = std::fs::read(&file.path) else { continue };
            let source = Digest::of_bytes(&bytes).to_string();
            if !report.sources.contains_key(&source)
                && (text::utf16_encoding(&bytes).is_some() || !bytes.contains(&0))
            {
                let text = text::decode(&bytes[..]);
                report.sources.insert(source.clone(), text::shorten(&text, LONGEST_SOURCE).into_owned());
            }
            let could_matter =
                matches!(grading.verdict, Verdict::Wa | Verdict::Ce) && report.sources.contains_key(&source);
            if let Some(encoding) = could_matter.then(|| text::guessed_encoding(&bytes)).flatten() {
                grading.notes.push(format!(
                    "`{}` is not UTF-8, and was read as {}.",
                    file.name,
                    encoding.name()
                ));
            }
            let is_entry = code.sources().is_some_and(|sources| sources.entry.as_ref() == Some(&file.name));
            grading.files.push(model::File { name: file.name.clone(), source, is_entry });
        }
        (grading, marks)
    }

    /// Adds the row of one of the problem's own programs, and returns why it is not as expected.
    pub fn add_solution(
        &self,
        report: &mut Report,
        program: &Program,
        expected: &Expectation,
        graded: Graded,
    ) -> Option<String> {
        let messages: Vec<_> = graded.runs().iter().map(Judgement::message).collect();
        let (grading, marks) = self.grading(report, &program.code, graded);
        let mismatch = verify::mismatch(self.suite.problem, expected, grading.verdict, &marks, &messages);
        let (solution, expected) = (program.name.clone(), expected.label.clone());
        report.solutions.push(SolutionRow { solution, grading, expected, as_expected: mismatch.is_none() });
        mismatch
    }

    pub fn add_references(&self, report: &mut Report) {
        for (program, graded) in self.suite.problem.references.iter().zip(&self.suite.references) {
            self.add_solution(report, program, &Expectation::accepted(), graded.clone());
        }
    }

    fn account_for_supplied_files(&self, report: &mut Report, grading: &mut Grading, sources: &Sources) {
        let problem = self.suite.problem;
        let code_for = |id: &str| {
            let is_code =
                |name: &&String| problem.languages.get(id).is_some_and(|language| language.has_code(name));
            problem.supplied_for(id).iter().map(|file| &file.name).filter(is_code).collect::<Vec<_>>()
        };
        let own = code_for(&sources.language);
        if let ([], [only]) = (&own[..], &sources.files[..]) {
            restore_file_name(grading, &only.name);
        }
        let is_blamed = |name: &&&String| {
            grading.verdict == Verdict::Ce && grading.message.starts_with(&format!("{name}:"))
        };
        let has_driver = |id: &String| {
            problem
                .languages
                .get(id)
                .is_some_and(|language| code_for(id).iter().any(|name| language.has_source(name)))
        };
        let warning = match own.iter().find(is_blamed) {
            Some(name) => format!(
                "{}: a first compile error lies in the supplied {name}; check that the file is sound",
                problem.id
            ),
            None if own.is_empty() && problem.supplied.keys().any(has_driver) => {
                format!(
                    "{}: no code is supplied for {}, so such programs are graded by themselves",
                    problem.id, sources.language
                )
            }
            None => return,
        };
        if !report.warnings.contains(&warning) {
            report.warnings.push(warning);
        }
    }

    fn of_runs(
        &self,
        code: &Code,
        runs: Vec<Judgement>,
        file_it_reads: Option<String>,
    ) -> (Grading, Vec<Mark>) {
        let problem = self.suite.problem;
        let (runs, marks): (Vec<_>, Vec<_>) =
            runs.into_iter().zip(&problem.tests).map(|(run, test)| run.weighed(test.credit)).unzip();
        let verdict = score::verdict(&marks);
        let deciding =
            runs.iter().zip(&problem.tests).find(|(run, _)| verdict.is_failure() && run.verdict == verdict);
        let message = deciding.map(|(run, test)| run.message_about(&test.name)).unwrap_or_default();
        let score = score::score(&problem.scoring, &marks);
        let best = score::score(&problem.scoring, &vec![Mark::FULL; marks.len()]);
        let groups = score.groups.into_iter().zip(best.groups).map(|((name, score), (_, most))| GroupScore {
            name,
            score,
            max_score: most.unwrap_or(0.0),
        });
        let hints =
            hints(&runs, file_it_reads.filter(|name| Some(name) != problem.judging.input_file.as_ref()));

        let (limit, mut allowance) = (self.suite.limits_for(code).time, EXCERPT_ALLOWANCE);
        let tests = runs.into_iter().zip(&problem.tests).map(|(judgement, test)| {
            let message = if judgement.verdict == Verdict::Ac { String::new() } else { judgement.message() };
            let close_to_limit = judgement.is_close_to(limit);
            let detail = judgement
                .remarks
                .filter(|_| judgement.verdict.is_failure() && allowance > 0)
                .map(|remarks| Box::new(remarks.detail));
            allowance = allowance.saturating_sub(detail.as_ref().map_or(0, |detail| detail.weight()));
            Run {
                name: test.name.clone(),
                verdict: judgement.verdict,
                cpu_ms: millis(judgement.cpu),
                wall_ms: millis(judgement.wall),
                memory_kib: judgement.memory.as_kib(),
                message: if judgement.verdict == Verdict::Je {
                    message
                } else {
                    text::shorten(&message, LONGEST_MESSAGE).into()
                },
                close_to_limit,
                remeasured: judgement.remeasured,
                detail,
            }
        });
        (
            Grading {
                score: score.total,
                groups: groups.collect(),
                hints,
                tests: tests.collect(),
                ..self.unrun(verdict, message)
            },
            marks,
        )
    }
}

impl Grading {
    pub(super) fn unrun(problem: &str, max_score: f64, verdict: Verdict, message: String) -> Self {
        Self {
            problem: problem.into(),
            language: None,
            verdict,
            score: matches!(verdict, Verdict::Ce | Verdict::Missing).then_some(0.0),
            max_score: rounded(max_score),
            message,
            hints: Vec::new(),
            notes: Vec::new(),
            compiler_output: String::new(),
            files: Vec::new(),
            groups: Vec::new(),
            machine: String::new(),
            fingerprint: String::new(),
            tests: Vec::new(),
        }
    }
}

impl Report {
    pub fn gradings(&self) -> impl Iterator<Item = &Grading> {
        self.results.iter().map(|row| &row.grading).chain(self.solutions.iter().map(|row| &row.grading))
    }

    /// `None` for a file that is not text, or was too long to keep whole.
    pub fn whole_source(&self, file: &model::File) -> Option<&String> {
        self.sources.get(&file.source).filter(|text| text.chars().count() <= LONGEST_SOURCE)
    }

    pub fn has_judge_error(&self) -> bool {
        self.gradings().any(|grading| grading.verdict == Verdict::Je)
    }
}

/// A lone source is built as `main`, but its author knows it by its own name.
fn restore_file_name(grading: &mut Grading, name: &str) {
    let built_as = format!("main.{}:", name.rsplit('.').next().unwrap_or_default().to_lowercase());
    if grading.verdict == Verdict::Ce {
        grading.message = grading.message.replace(&built_as, &format!("{name}:"));
    }
    grading.compiler_output = grading.compiler_output.replace(&built_as, &format!("{name}:"));
}

/// One of each kind, in the order of the tests.
fn hints(runs: &[Judgement], file_it_reads: Option<String>) -> Vec<String> {
    let failed =
        || runs.iter().filter(|run| run.verdict.is_failure()).filter_map(|run| run.remarks.as_deref());
    let outputs: Vec<_> = failed().filter_map(|remarks| remarks.detail.output.as_ref()).collect();
    let passes = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
    // The file that it reads is often the sample, which it then passes.
    let ignores_input = passes <= 1 && outputs.len() >= 2 && outputs.iter().all(|one| *one == outputs[0]);
    // Many sources open a file only when they are tested at home, and fail for other reasons.
    let is_stuck_on_file = ignores_input || passes == 0 && failed().any(|remarks| remarks.printed_nothing);
    let mut hints = Vec::from_iter(file_it_reads.filter(|_| is_stuck_on_file).map(Hint::ReadsFile));
    for hint in failed().flat_map(|remarks| &remarks.hints) {
        if hints.iter().all(|known| discriminant(known) != discriminant(hint)) {
            hints.push(hint.clone());
        }
    }
    hints.iter().map(Hint::to_string).collect()
}
