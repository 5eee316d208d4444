//! [`Runner`]: runs a submission once, and gives the verdicts that follow from how it ended.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::workers::Worker;
use super::{Judgement, Limits, RunSpec, WORK_QUOTA, crash};
use crate::check::excerpt::Excerpt;
use crate::check::{Blob, Content, Output};
use crate::data::Data;
use crate::hint::{self, Hint};
use crate::language::Executable;
use crate::language::sources::BINARY;
use crate::sandbox::{self, Command, Ending, MOST_TASKS, Outcome, Quota, Refusal, Sandbox, Stop, Usage};
use crate::text;
use crate::units::show_duration;
use crate::verdict::Verdict;

/// A run goes on to this many times the limit, so that a near miss can be told from a clear one.
const OVERRUN: f64 = 1.5;

const TOO_BUSY: &str = "the machine is too busy to time this run; grade again when it is quieter";

const KILLED: &str = "it was killed from outside, most likely for want of memory on the machine or in the job; \
    give the grader more memory, or a lower --jobs";

pub struct Runner<'a> {
    pub program: &'a Executable,
    pub spec: RunSpec<'a>,
    /// If set, time spent waiting for a core does not count against the wall limit.
    pub patient: bool,
}

/// A judgement, with the ending by which fair timing decides whether to trust it.
pub struct Judged {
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

impl Runner<'_> {
    /// Readies the sandbox for the submission.
    pub fn load(&self, sandbox: &mut Sandbox, input: &Data) -> Result<Command> {
        let (Limits { time, memory, output }, invocation) = (self.spec.limits, &self.spec.test.invocation);
        let cpu = time.mul_f64(OVERRUN).max(time + Duration::from_millis(20));
        let limits =
            sandbox::Limits { cpu, wall: self.spec.limits.wall(), patient: self.patient, memory, output };
        let given = invocation.files.iter().map(|(name, data)| (name.as_str(), data));
        let files: Vec<_> = given.chain(invocation.input_file.as_deref().map(|name| (name, input))).collect();
        let sizes = files.iter().map(|(name, data)| (*name, data.size));
        let quota = WORK_QUOTA
            .with_room_for(sizes.chain(invocation.output_file.as_deref().map(|name| (name, output))));
        let command = self.program.load(sandbox, quota, &invocation.args, limits)?;
        for (name, data) in files {
            sandbox.stage(name, &mut data.reader()?)?;
        }
        Ok(command)
    }

    /// Runs the submission, and has `judge_output` decide if it ended well.
    pub fn run_and_judge(
        &self,
        worker: &mut Worker,
        input: &Data,
        mut judge_output: impl FnMut(&mut Worker, Judgement, &Blob, &Output) -> Result<Judgement>,
    ) -> Result<Judged> {
        let (answer, shared) = (self.spec.test.answer.open()?, worker.shared.clone());
        let mut output = Output::new(&answer, shared.scratch.path());
        let outcome = self.execute(worker, input, &mut output)?;
        let (mut judgement, ending) = (self.judge_ending(&outcome), outcome.usage.ending);
        if judgement.verdict == Verdict::Ac {
            judgement = judge_output(worker, judgement, &answer, &output)?;
        } else if judgement.verdict == Verdict::Rte
            && matches!(ending, Ending::Exited(_))
            && output.size() > 0
        {
            let but_for_status =
                judge_output(worker, judgement.clone().with(Verdict::Ac, ""), &answer, &output)?;
            if but_for_status.verdict == Verdict::Ac {
                judgement.remarks().hints.push(Hint::ExitStatus);
            }
        }
        Ok(Judged { judgement: with_evidence(judgement, &outcome, Some((&answer, &output)))?, ending })
    }

    /// Runs a submission that is not interactive. Its output, from either place, goes to `sink`.
    pub fn execute(&self, worker: &mut Worker, input: &Data, sink: &mut dyn Write) -> Result<Outcome> {
        let (command, invocation) = (self.load(&mut worker.sandbox, input)?, &self.spec.test.invocation);
        let stdin = match invocation.input_file {
            Some(_) => worker.shared.inputs.open(&Data::default())?,
            None => worker.shared.inputs.open(input)?,
        };
        let Some(name) = &invocation.output_file else { return worker.sandbox.run(&command, &stdin, sink) };
        let mut outcome = worker.sandbox.run(&command, &stdin, &mut io::sink())?;
        if !matches!(outcome.usage.ending, Ending::Stopped(_))
            && let Some(mut file) = worker.sandbox.collect(name)
        {
            match file.metadata()?.len() > self.spec.limits.output.as_bytes() {
                true => outcome.usage.ending = Ending::Stopped(Stop::Output),
                false => drop(io::copy(&mut file, sink)?),
            }
        }
        Ok(outcome)
    }

    /// AC if the run stayed within every limit and exited with 0; its output is then still to be judged.
    pub fn judge_ending(&self, outcome: &Outcome) -> Judgement {
        let (usage, limits) = (outcome.usage, self.spec.limits);
        let stderr = text::from_output(&outcome.stderr);
        let [cpu, limit] = [usage.cpu, limits.time].map(|time| move || show_duration(time));
        let too_slow =
            |took| (Verdict::Tle, format!("{took} {} of CPU time; the limit is {}", cpu(), limit()));
        let too_large =
            || (Verdict::Mle, format!("used {} of memory; the limit is {}", usage.memory, limits.memory));
        let ran_out_of_heap =
            || self.program.toolchain.language.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let (verdict, words) = match usage.ending {
            Ending::Stopped(Stop::Cpu) => too_slow("stopped after"),
            Ending::Stopped(Stop::Wall) if usage.cpu > limits.time => too_slow("stopped after"),
            Ending::Stopped(Stop::Wall) => {
                let figures =
                    format!("still running after {}, with {} of CPU time", show_duration(usage.wall), cpu());
                (Verdict::Tle, format!("idle (sleeping or waiting): {figures}"))
            }
            Ending::Stopped(Stop::Starved) => (Verdict::Je, TOO_BUSY.into()),
            Ending::Stopped(Stop::Killed) if usage.memory > limits.memory => too_large(),
            Ending::Stopped(Stop::Killed) => (Verdict::Je, KILLED.into()),
            Ending::Stopped(Stop::Memory) => too_large(),
            Ending::Stopped(Stop::Output) => {
                (Verdict::Ole, format!("printed more than the limit of {}", limits.output))
            }
            Ending::Stopped(Stop::Disk) => {
                let Quota { size, files } = WORK_QUOTA;
                (Verdict::Ole, format!("filled its working folder; the quota is {size} in {files} files"))
            }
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
        let Usage { cpu, wall, memory, .. } = usage;
        Judgement { cpu, wall, memory, ..Judgement::without_run(verdict, words) }
    }
}
/// Adds to a run that did not earn full marks what is needed to see why.
pub fn with_evidence(
    mut judgement: Judgement,
    outcome: &Outcome,
    texts: Option<(&dyn Content, &Output)>,
) -> Result<Judgement> {
    if judgement.verdict == Verdict::Ac && judgement.checker_score.is_none() {
        return Ok(judgement);
    }
    let is_crash = judgement.verdict == Verdict::Rte;
    let remarks = judgement.remarks();
    remarks.detail.stderr = text::from_output(&outcome.stderr);
    if remarks.detail.output.is_none()
        && let Some((answer, output)) = texts
    {
        remarks.detail.expected = Some(Excerpt::start_of(answer)?);
        remarks.detail.output = Some(Excerpt::start_of(output)?);
    }
    remarks.printed_nothing = texts.is_some_and(|(_, output)| output.size() == 0);
    remarks.has_failed_status = matches!(outcome.usage.ending, Ending::Exited(1..));
    // Runtimes try the network by themselves, so that counts only if the error speaks of it.
    let matters = |refusal: &Refusal| {
        *refusal != Refusal::Network || remarks.detail.stderr.to_lowercase().contains("socket")
    };
    if let Some(refusal) = outcome.usage.refusal.filter(matters) {
        remarks.hints.push(Hint::Refused(refusal));
        if is_crash {
            remarks.words = format!("the sandbox refused {}; then {}", hint::refused(refusal), remarks.words);
        }
    }
    Ok(judgement)
}
