//! [`RowBuilder`]: fills a [`Report`] with what the engine found.

use anyhow::Result;

use super::common_failure;
use super::figures::LONGEST_SOURCE;
use super::model::{self, FORMAT, Grading, GroupScore, Report, Run, SolutionRow};
use super::{cell_names, file_names, test_quotes};
use crate::batch::{self, verify};
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files;
use crate::hint::Hint;
use crate::judge::{Judgement, Prompts, Symptom};
use crate::language::sources::Sources;
use crate::language::{Language, SOLUTION, first_error};
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::problem::{Code, Expectation, Fingerprint, Graded, Prepared, Program};
use crate::score::{self, Score};
use crate::source;
use crate::text;
use crate::units::millis;
use crate::verdict::Verdict;

/// The bytes of excerpts that one row may hold, which bounds a report when everything fails.
const EXCERPT_ALLOWANCE: usize = 16 * 1024;

/// The bytes of sources that one row may add to a report.
const SOURCE_ALLOWANCE: usize = 2 << 20;
/// No source is larger, and of a data file only the start is shown.
const MOST_READ: u64 = 16 << 20;
const LONGEST_MESSAGE: usize = 300;
/// How many files of one row get a note that their encoding is a guess.
const GUESSES_NOTED: usize = 8;

/// Makes the rows of one problem.
pub struct RowBuilder<'a> {
    pub prepared: &'a Prepared<'a>,
    fingerprint: &'a Fingerprint,
    engine: &'a Engine,
}

impl Report {
    pub fn new(engine: &Engine) -> Self {
        let installed = engine.toolchains().filter(|toolchain| !toolchain.path.as_os_str().is_empty());
        let toolchains = installed.map(|toolchain| {
            let [compile, run] = toolchain.commands();
            let path = toolchain.path.display().to_string();
            let language = toolchain.language.id.clone();
            let version = toolchain.version.clone();
            model::Toolchain { language, path, version, compile, run }
        });
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            graded_at: format!("{:.0}", jiff::Timestamp::now()),
            sandbox: engine.level(),
            machines: vec![engine.machine.clone()],
            toolchains: toolchains.collect(),
            ..Self::default()
        }
    }
}

impl<'a> RowBuilder<'a> {
    pub fn new(engine: &'a Engine, prepared: &'a Prepared) -> Self {
        Self { prepared, fingerprint: prepared.problem.fingerprint(), engine }
    }

    /// Adds the problem, once its rows are in the report.
    pub fn describe_problem(&self, report: &mut Report, shows_tests: bool) -> Result<()> {
        let Prepared { problem, limits, .. } = self.prepared;
        let tests = test_quotes::describe(self.prepared, report, shows_tests)?;
        report.problems.push(model::Problem {
            time_limit_ms: millis(limits.time).round() as u64,
            output_limit_kib: limits.output.as_kib(),
            tests,
            ..model::Problem::stated(problem)
        });
        Ok(())
    }

    /// The one place where a fault becomes a row.
    pub fn of_fault(&self, fault: Fault) -> Grading {
        let verdict = fault.verdict();
        let symptom = Symptom::of_fault(&fault);
        Grading { symptom, compiler_output: fault.compiler_output, ..self.unrun(verdict, fault.message) }
    }

    fn unrun(&self, verdict: Verdict, message: String) -> Grading {
        let problem = self.prepared.problem;
        let unrun = Grading::unrun(&problem.id, problem.max_score, verdict, message);
        Grading {
            machine: self.engine.machine.name.clone(),
            fingerprint: self.fingerprint.problem.clone(),
            ..unrun
        }
    }

    /// Also puts the program's sources and notices into the report. A problem's own program has no `author`.
    pub fn grading(
        &self,
        report: &mut Report,
        author: Option<&Student>,
        code: &Code,
        mut graded: Graded,
    ) -> (Grading, Option<Score>) {
        let failure_to_start = common_failure::of(&graded, self.prepared.tests.len());
        let mut tests = self.prepared.tests.iter().flatten();
        let ignores_all = graded.hints.contains(&Hint::ExtraOutput)
            && tests.any(|test| test.invocation.prompts == Some(Prompts::IgnoreAll));
        let is_news = |hint: &&Hint| **hint != Hint::ExtraOutput || !ignores_all;
        let mut notices: Notices = graded.hints.iter().filter(is_news).filter_map(Hint::notice).collect();
        if let Some(sources) = code.sources() {
            notices.extend(self.account_for_supplied_files(&mut graded, sources));
        }
        let remarks = graded.runs().iter().filter_map(|run| run.remarks.as_ref());
        let findings = remarks.flat_map(|remarks| remarks.findings.clone()).collect();
        let (mut grading, score) = match graded.outcome {
            Ok(runs) => self.of_runs(code, runs),
            Err(fault) => (self.of_fault(fault), None),
        };
        grading.findings = findings;
        grading.hints = graded.hints.iter().map(Hint::to_string).collect();
        grading.hint_places = graded.hints.iter().filter_map(Hint::place).collect();
        if !grading.hint_places.is_empty() {
            grading.general_hints = graded.hints.iter().map(Hint::in_general).collect();
        }
        grading.failure_to_start = failure_to_start.unwrap_or_default();
        grading.has_memory_error = graded.hints.iter().any(|hint| matches!(hint, Hint::Finding(..)));
        let remedy = graded.build.remedy.map(|note| text::shorten(&note, LONGEST_MESSAGE).into_owned());
        grading.notes.extend(graded.notes.into_iter().chain(remedy));
        grading.compiler_output += &graded.build.warnings;
        if let Some(sources) = code.sources() {
            grading.language = Some(sources.language.clone());
            let used = self.prepared.problem.languages_of([code]).into_iter();
            let used = used.filter_map(|language| self.fingerprint.languages.get_key_value(&language.id));
            grading.language_fingerprints = used.map(|(id, own)| (id.clone(), own.clone())).collect();
            notices.extend(self.add_files(report, &mut grading, sources));
            let start = grading.files.iter().position(|file| file.is_entry).unwrap_or(0);
            if let Some(file) = grading.files.get_mut(start) {
                file.outputs.clone_from(&graded.cells);
            }
            cell_names::add(&mut grading, &report.sources);
        }
        for notice in notices {
            let notice = notice.in_problem(&grading.problem);
            report.warnings.push(match author {
                Some(student) => notice.about(&student.id, &student.name),
                None => notice,
            });
        }
        (grading, score)
    }

    /// Lists the files, keeps their text, and says where their encoding was a guess.
    fn add_files(&self, report: &mut Report, grading: &mut Grading, sources: &Sources) -> Notices {
        let problem = self.prepared.problem;
        let mut allowance = SOURCE_ALLOWANCE;
        let mut guesses = Vec::new();
        for file in &sources.files {
            let Ok(bytes) = files::start_of(&file.path, MOST_READ) else { continue };
            let Ok(source) = Digest::of_file(&file.path).map(|digest| digest.to_string()) else { continue };
            let is_entry = sources.entry.as_ref() == Some(&file.name);
            let is_code =
                problem.languages.get(&sources.language).is_some_and(|own| own.has_code(&file.name));
            let has_bom = encoding_rs::Encoding::for_bom(&bytes).is_some();
            if is_code || has_bom || !bytes.contains(&0) {
                let decoded = source::decode(&bytes, problem.encoding);
                if is_code || is_entry {
                    guesses.extend(decoded.guess.map(|guess| (&file.name, guess)));
                }
                let (written, _) = source::notebook::split_off_pictures(&decoded.text);
                let text = match written.chars().count() <= LONGEST_SOURCE {
                    true => decoded.text.as_ref().into(),
                    false => text::shorten(written, LONGEST_SOURCE),
                };
                if text.len() <= allowance && !text.contains('\0') {
                    allowance -= text.len();
                    report.sources.entry(source.clone()).or_insert_with(|| text.into_owned());
                }
            }
            grading.files.push(model::File {
                name: file.name.clone(),
                source,
                is_entry,
                is_spare: false,
                outputs: Vec::new(),
            });
        }
        let mut notices = Notices::default();
        for (name, guess) in guesses.into_iter().take(GUESSES_NOTED) {
            grading.notes.push(guess.guess_about(format!("`{name}` is not UTF-8, and")) + ".");
            notices.push(guess.notice_about("a source that is not UTF-8").in_file(name));
        }
        notices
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
        let (grading, score) = self.grading(report, None, &program.code, graded);
        let mismatch = verify::mismatch(self.prepared, expected, grading.verdict, score.as_ref(), &messages);
        let solution = program.name.clone();
        let expected = expected.label.clone();
        report.solutions.push(SolutionRow { solution, grading, expected, as_expected: mismatch.is_none() });
        mismatch
    }

    pub fn add_references(&self, report: &mut Report) {
        for (program, graded) in self.prepared.problem.references.iter().zip(&self.prepared.references) {
            self.add_solution(report, program, &Expectation::accepted(), graded.clone());
        }
    }

    /// Gives a lone source its own name back in the messages, and returns any doubt about the supplied code.
    fn account_for_supplied_files(&self, graded: &mut Graded, sources: &Sources) -> Option<Notice> {
        let problem = self.prepared.problem;
        let code_for = |id: &str| {
            let is_code =
                |name: &&String| problem.languages.get(id).is_some_and(|language| language.has_code(name));
            problem.supplied_for(id).iter().map(|file| &file.name).filter(is_code).collect::<Vec<_>>()
        };
        let supplied = code_for(&sources.language);
        if let [only] = &sources.files[..]
            && problem.build.is_none()
            && !problem.tests.is_empty()
        {
            let mut built_as = if supplied.is_empty() { vec!["main"] } else { vec![SOLUTION, &problem.id] };
            built_as.retain(|stem| !supplied.iter().any(|name| name.split('.').next() == Some(stem)));
            file_names::restore(graded, &only.name, &built_as);
        }
        if let Err(fault) = &graded.outcome
            && fault.is_quote
            && let Some(name) = supplied
                .iter()
                .find(|name| first_error::of(&fault.compiler_output).starts_with(&format!("{name}:")))
        {
            let text =
                format!("a first compile error lies in the supplied {name}; check that the file is sound");
            return Some(Notice::new(Name::ErrorInSuppliedFile, text).in_file(name));
        }
        let has_driver =
            |language: &Language| code_for(&language.id).iter().any(|name| language.has_source(name));
        (supplied.is_empty() && problem.languages.all().any(has_driver)).then(|| {
            let language = &sources.language;
            let text =
                format!("no code is supplied for {language}, so such programs are graded by themselves");
            Notice::new(Name::NoSuppliedCode, text)
        })
    }

    fn of_runs(&self, code: &Code, runs: Vec<Judgement>) -> (Grading, Option<Score>) {
        let Prepared { items, scoring, .. } = self.prepared;
        let (runs, earned): (Vec<_>, Vec<_>) =
            runs.into_iter().zip(items).map(|(run, test)| run.weighed(test.credit)).unzip();
        let verdict = score::verdict(&earned);
        let deciding = runs.iter().zip(items).find(|(run, _)| verdict.is_failure() && run.verdict == verdict);
        let message = deciding.map(|(run, test)| run.message_about(&test.name)).unwrap_or_default();
        let score = batch::score(self.engine, self.prepared, &earned);
        // Without the package's grader there is no score, whatever the tests gave.
        let (verdict, message) = match &score {
            Err(fault) if verdict != Verdict::Je => (Verdict::Je, fault.message.clone()),
            _ => (verdict, message),
        };
        let score = score.ok();
        let groups = score.iter().flat_map(|score| score.groups.clone());
        let groups = groups.zip(score::most_per_group(scoring, earned.len()));
        let groups = groups.map(|((name, score), max_score)| GroupScore { name, score, max_score }).collect();
        let limit = self.prepared.limits_for(code).time;
        let mut allowance = EXCERPT_ALLOWANCE;
        let tests = runs.into_iter().zip(items).map(|(judgement, test)| {
            let message = if judgement.verdict == Verdict::Ac { String::new() } else { judgement.message() };
            let longest = if judgement.verdict == Verdict::Je { usize::MAX } else { LONGEST_MESSAGE };
            let public_message =
                Some(judgement.public_message()).filter(|public| !message.is_empty() && *public != message);
            let close_to_limit = judgement.is_close_to(limit);
            let was_stopped = judgement.was_stopped();
            let symptom = judgement.symptom().filter(|_| judgement.verdict.is_failure()).cloned();
            let is_shown = judgement.verdict.is_failure() && allowance > 0;
            let detail =
                if is_shown { judgement.remarks.map(|remarks| Box::new(remarks.detail)) } else { None };
            allowance = allowance.saturating_sub(detail.as_ref().map_or(0, |detail| detail.weight()));
            Run {
                name: test.name.clone(),
                verdict: judgement.verdict,
                cpu_ms: millis(judgement.cpu),
                wall_ms: millis(judgement.wall),
                memory_kib: judgement.memory.as_kib(),
                message: text::shorten(&message, longest).into(),
                public_message: public_message.map(|public| text::shorten(&public, longest).into()),
                close_to_limit,
                was_stopped,
                remeasured: judgement.remeasured,
                symptom,
                detail,
            }
        });
        let tests = tests.collect();
        let total = score.as_ref().and_then(|score| score.total);
        (Grading { score: total, groups, tests, ..self.unrun(verdict, message) }, score)
    }
}
