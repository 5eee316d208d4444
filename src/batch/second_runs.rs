//! Running tests again under the memory checks: all of them for `[memcheck]`, or the first failure for `--diagnose`.

use std::time::Duration;

use anyhow::Result;

use super::Engine;
use super::task::Task;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, TestSpec};
use crate::units::Size;
use crate::verdict::Verdict;

/// Unoptimised C++ under the checks can be dozens of times as slow, and naming a finding's place takes time too.
const TIME_FACTOR: u32 = 30;
const EXTRA_TIME: Duration = Duration::from_secs(5);
const MEMORY_FACTOR: u64 = 4;
const EXTRA_MEMORY: Size = Size::mib(512);

impl Task<'_> {
    /// The tests that are to be run again and have no result yet. The first runs must be over.
    pub fn second_runs(&self) -> Vec<usize> {
        let tests = self.subject.prepared.problem.tests.iter().enumerate();
        let due = tests.filter(|(index, test)| test.repeats.is_some() && self.is_due(*index));
        if matches!(*self.build.lock(), Some(Ok(_))) {
            due.map(|(index, _)| index).collect()
        } else {
            Vec::new()
        }
    }

    /// Settles the second runs that need no program, and builds one if any is left.
    pub fn prepare_second_runs(&mut self, engine: &Engine) -> Result<()> {
        for index in self.second_runs() {
            let first = self.first_run_of(index);
            // With more room, a run that hit a limit would only take longer to fail.
            if matches!(
                first.verdict,
                Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Je | Verdict::Skip
            ) {
                self.record(index, failed_anyway(&first));
            }
        }
        let diagnosis = self.test_to_diagnose().map(|(test, first)| self.diagnosis_key(test, first));
        self.finding = diagnosis.and_then(|key| self.journal.get(key));
        if self.second_runs().is_empty() && (diagnosis.is_none() || self.finding.is_some()) {
            return Ok(());
        }
        let fault = match engine.build_checked(&self.plan) {
            Ok(program) => {
                self.checked_program = Some(program);
                return Ok(());
            }
            Err(fault) => engine.confine(fault)?.about("its memory cannot be checked:"),
        };
        let problem = self.subject.prepared.problem;
        // A reference that cannot be checked still vouches for the answers, and students may be checkable.
        let is_excused = problem.is_reference(self.subject.code);
        if self.second_runs().is_empty() {
            let warning = format!("{}: --diagnose has no hint for some programs", problem.id);
            engine.warn_with_example(warning, format!(". For one of them, {fault}"));
        } else if is_excused && self.is_c_or_cpp() {
            engine.warn(format!(
                "{}: a reference solution is assumed to have no memory errors, because {fault}",
                problem.id
            ));
        }
        for index in self.second_runs() {
            let first = self.first_run_of(index);
            let judgement = match first.verdict {
                _ if is_excused => first,
                Verdict::Ac => Judgement::of_fault(&fault),
                _ => failed_anyway(&first),
            };
            self.record(index, judgement);
        }
        Ok(())
    }

    pub fn run_again(&self, engine: &Engine, index: usize) -> Result<()> {
        let (Ok(test), true) = (&self.subject.prepared.tests[index], self.is_due(index)) else {
            return Ok(());
        };
        let first = self.first_run_of(index);
        let checked = self.run_checked(engine, test, &first)?;
        let is_over_limit = matches!(checked.verdict, Verdict::Tle | Verdict::Mle);
        let judgement = match first.verdict {
            _ if checked.finding().is_some() || checked.verdict == Verdict::Je => checked,
            Verdict::Ac if is_over_limit => {
                let why = format!("its memory cannot be checked: under the checks it {}", checked.message());
                Judgement::of_fault(&Fault::problem(why))
            }
            Verdict::Ac if checked.verdict != Verdict::Ac => only_under_checks(checked),
            Verdict::Ac => checked,
            _ => failed_anyway(&first),
        };
        // The checks' own time and memory say nothing about the program.
        let judgement = Judgement { cpu: first.cpu, wall: first.wall, memory: first.memory, ..judgement };
        self.keep(index, test, judgement);
        Ok(())
    }

    pub fn diagnose(&mut self, engine: &Engine) -> Result<()> {
        let (Some((test, first)), None, Some(_)) =
            (self.test_to_diagnose(), &self.finding, &self.checked_program)
        else {
            return Ok(());
        };
        let checked = self.run_checked(engine, test, first)?;
        let finding = checked.finding().cloned();
        if checked.verdict != Verdict::Je {
            self.journal.put(self.diagnosis_key(test, first), &finding);
        }
        self.finding = Some(finding);
        Ok(())
    }

    /// The first test that failed, with its run. Under `[memcheck]` every finding is a hint already.
    fn test_to_diagnose(&self) -> Option<(&TestSpec, &Judgement)> {
        let prepared = self.subject.prepared;
        if !self.options.diagnoses
            || self.part.is_some()
            || !self.is_c_or_cpp()
            || prepared.problem.tests.iter().any(|test| test.repeats.is_some())
        {
            return None;
        }
        let mut runs = prepared
            .tests
            .iter()
            .zip(&self.runs)
            .filter_map(|(test, run)| Some((test.as_ref().ok()?, run.get()?)));
        runs.find(|(_, run)| run.verdict.is_failure() && run.verdict != Verdict::Je)
    }

    fn diagnosis_key(&self, test: &TestSpec, first: &Judgement) -> Digest {
        Digest::of(&("diagnosis", self.result_key(test, true), first.verdict))
    }

    fn is_c_or_cpp(&self) -> bool {
        self.plan.recipe().is_some_and(|recipe| recipe.toolchain.language.is_c_or_cpp())
    }

    fn first_run_of(&self, second: usize) -> Judgement {
        let first =
            self.subject.prepared.problem.tests[second].repeats.and_then(|first| self.runs[first].get());
        first.cloned().unwrap_or_else(|| Judgement::without_run(Verdict::Skip, ""))
    }

    fn run_checked(&self, engine: &Engine, test: &TestSpec, first: &Judgement) -> Result<Judgement> {
        let Limits { time, memory, output, .. } = self.subject.limits;
        // A program that ran out of time may never end, and has shown by then what it will show.
        let time = if first.verdict == Verdict::Tle { time } else { time * TIME_FACTOR + EXTRA_TIME };
        let limits = Limits::new(time, Size::bytes(memory.as_bytes() * MEMORY_FACTOR) + EXTRA_MEMORY, output);
        let Some(program) = &self.checked_program else { anyhow::bail!("the checked program is not built") };
        match self.subject.prepared.run_spec(test, limits).judge_quickly(program, &engine.workers) {
            Err(error) => Ok(Judgement::of_fault(&engine.confine(error.into())?)),
            judgement => judgement,
        }
    }
}

/// A second run earns nothing where the first has failed.
fn failed_anyway(first: &Judgement) -> Judgement {
    let words = if first.verdict == Verdict::Skip { "" } else { "the test fails without the checks too" };
    Judgement {
        cpu: first.cpu,
        wall: first.wall,
        memory: first.memory,
        ..Judgement::without_run(first.verdict, words)
    }
}

fn only_under_checks(mut checked: Judgement) -> Judgement {
    if let Some(remarks) = &mut checked.remarks {
        remarks.words += "; it fails only under the checks, often from reading memory that was never set";
    }
    checked
}
