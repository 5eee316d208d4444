//! Running a submission once, and the verdicts that follow from how it ended.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::workers::Worker;
use super::{Data, Judgement, Limits, Trial, WORK_QUOTA, crash};
use crate::check::excerpt::Excerpt;
use crate::check::{Blob, Content, Hint, Output};
use crate::language::sources::BINARY;
use crate::sandbox::{self, Command, Ending, MOST_FILES, MOST_TASKS, Outcome, Sandbox, Stop};
use crate::text;
use crate::units::{Size, show_duration};
use crate::verdict::Verdict;

/// A run goes on to this many times the limit, so that a near miss can be told from a clear one.
const OVERRUN: f64 = 1.5;

/// A judgement, with what [`super::fair`] needs to decide whether to trust it.
pub struct Attempt {
    pub judgement: Judgement,
    pub ending: Ending,
}

impl Limits {
    /// The limits under which a run is stopped at this time, and not somewhat past it.
    pub fn stopping_there(self) -> Self {
        Self { time: self.time.div_f64(OVERRUN), ..self }
    }

    pub(super) fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

impl Trial<'_> {
    /// Readies the sandbox for the submission.
    pub(super) fn load(&self, sandbox: &mut Sandbox, input: &Data, patient: bool) -> Result<Command> {
        let Limits { time, memory, output } = self.limits;
        let cpu = time.mul_f64(OVERRUN).max(time + Duration::from_millis(20));
        let limits = sandbox::Limits { cpu, wall: self.limits.wall(), patient, memory, output };
        let mut room = WORK_QUOTA;
        let mut files = Vec::new();
        for file in &self.test.files {
            files.push((&file.name, Blob::of_file(std::fs::File::open(&file.path)?)?));
        }
        files.extend(
            self.judging.input_file.as_ref().map(|name| anyhow::Ok((name, input.open()?))).transpose()?,
        );
        for size in files
            .iter()
            .map(|(_, blob)| Size::bytes(blob.size()))
            .chain(self.judging.output_file.as_ref().map(|_| output))
        {
            room = room + size;
        }
        let command = self.program.load(sandbox, room, &self.test.args, limits)?;
        for (name, content) in files {
            sandbox.stage(name, &mut content.reader())?;
        }
        Ok(command)
    }

    /// Runs a submission that is not interactive. Its output, from either place, goes to `sink`.
    pub(super) fn execute(
        &self,
        worker: &mut Worker,
        input: &Data,
        patient: bool,
        sink: &mut dyn Write,
    ) -> Result<Outcome> {
        let command = self.load(&mut worker.sandbox, input, patient)?;
        let stdin = match self.judging.input_file {
            Some(_) => worker.shared.inputs.open(&Data::from_bytes(&[]))?,
            None => worker.shared.inputs.open(input)?,
        };
        let Some(name) = &self.judging.output_file else { return worker.sandbox.run(&command, &stdin, sink) };
        let mut outcome = worker.sandbox.run(&command, &stdin, &mut io::sink())?;
        if let Some(mut file) =
            worker.sandbox.collect(name).filter(|_| !matches!(outcome.usage.ending, Ending::Stopped(_)))
        {
            match file.metadata()?.len() > self.limits.output.as_bytes() {
                true => outcome.usage.ending = Ending::Stopped(Stop::Output),
                false => drop(io::copy(&mut file, sink)?),
            }
        }
        Ok(outcome)
    }

    /// AC if the run stayed within every limit and exited with 0; its output is then still to be judged.
    pub(super) fn judge_ending(&self, outcome: &Outcome) -> Judgement {
        let (usage, limits) = (outcome.usage, self.limits);
        let stderr = text::from_output(&outcome.stderr);
        let too_slow = |took: &str| {
            (
                Verdict::Tle,
                format!(
                    "{took} {} of CPU time; the limit is {}",
                    show_duration(usage.cpu),
                    show_duration(limits.time)
                ),
            )
        };
        let too_large =
            || (Verdict::Mle, format!("used {} of memory; the limit is {}", usage.memory, limits.memory));
        let ran_out_of_heap =
            || self.program.toolchain.language.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let (verdict, words) = match usage.ending {
            Ending::Stopped(Stop::Cpu) => too_slow("stopped after"),
            Ending::Stopped(Stop::Wall) if usage.cpu > limits.time => too_slow("stopped after"),
            Ending::Stopped(Stop::Wall) => {
                let (wall, cpu) = (show_duration(usage.wall), show_duration(usage.cpu));
                (
                    Verdict::Tle,
                    format!("idle (sleeping or waiting): still running after {wall}, with {cpu} of CPU time"),
                )
            }
            Ending::Stopped(Stop::Starved) => (
                Verdict::Je,
                "the machine is too busy to time this run; grade again when it is quieter".into(),
            ),
            Ending::Stopped(Stop::Memory) => too_large(),
            Ending::Stopped(Stop::Output) => {
                (Verdict::Ole, format!("printed more than the limit of {}", limits.output))
            }
            Ending::Stopped(Stop::Disk) => (
                Verdict::Ole,
                format!("filled its working folder; the quota is {WORK_QUOTA} in {MOST_FILES} files"),
            ),
            Ending::Stopped(Stop::Tasks) => {
                (Verdict::Rte, format!("started more than {MOST_TASKS} processes or threads"))
            }
            Ending::NotStarted(_) if self.program.toolchain.language.id != BINARY => (
                Verdict::Je,
                format!("check the language's `run` command: {}", crash::describe(usage.ending, "")),
            ),
            _ if usage.cpu > limits.time => too_slow("used"),
            _ if usage.memory > limits.memory => too_large(),
            Ending::Exited(0) => (Verdict::Ac, String::new()),
            _ if ran_out_of_heap() => {
                (Verdict::Mle, format!("its heap ran out under the memory limit of {}", limits.memory))
            }
            ending => (Verdict::Rte, crash::describe(ending, &stderr)),
        };
        let figures = Judgement {
            cpu: usage.cpu,
            wall: usage.wall,
            memory: usage.memory,
            ..Judgement::without_run(verdict, "")
        };
        figures.with(verdict, words)
    }

    /// Judges the output by the test's own comparison.
    pub(super) fn compare(&self, mut judgement: Judgement, output: &Output) -> Result<Judgement> {
        let rules = &self.test.comparison;
        let Some(difference) = rules.compare(output)? else { return Ok(judgement) };
        let description = difference.describe(output, rules, self.judging.lines_per_case)?;
        let remarks = judgement.remarks();
        (remarks.place, remarks.hints) = (Some(description.place), description.hints);
        (remarks.detail.expected, remarks.detail.output) =
            (Some(description.expected), Some(description.output));
        let words = match &self.judging.output_file {
            Some(name) if output.size() == 0 => {
                remarks.hints.push(Hint::WriteFile(name.clone()));
                format!("nothing was written to {name}")
            }
            _ => description.words,
        };
        Ok(judgement.with(if difference.only_spacing { Verdict::Pe } else { Verdict::Wa }, words))
    }
}

/// Adds to a run that did not earn full marks what is needed to see why.
pub fn with_evidence(
    mut judgement: Judgement,
    outcome: &Outcome,
    texts: Option<(&dyn Content, &Output)>,
) -> Result<Judgement> {
    if judgement.verdict == Verdict::Ac && judgement.given.is_none() {
        return Ok(judgement);
    }
    let remarks = judgement.remarks();
    remarks.detail.stderr = text::from_output(&outcome.stderr);
    if let Some((answer, output)) = texts.filter(|_| remarks.detail.output.is_none()) {
        (remarks.detail.expected, remarks.detail.output) =
            (Some(Excerpt::start_of(answer)?), Some(Excerpt::start_of(output)?));
    }
    remarks.printed_nothing = texts.is_some_and(|(_, output)| output.size() == 0);
    Ok(judgement)
}
