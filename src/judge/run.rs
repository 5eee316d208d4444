//! [`Runner`]: runs a submission once, and has its ending and all that it wrote judged.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::exchange::{Exchange, Typed};
use super::workers::Worker;
use super::{Judgement, Kind, Limits, RunSpec, Symptom, WORK_QUOTA, uncaught};
use crate::check::excerpt::Excerpt;
use crate::check::{Blob, Comparison, Content, Cutoff, Output, Spacing};
use crate::data::Data;
use crate::digest::Digest;
use crate::hint::{self, Hint};
use crate::language::Executable;
use crate::sandbox::{self, Command, Ending, Outcome, Refusal, Sandbox, Stop};
use crate::text;
use crate::units::count;
use crate::verdict::Verdict;

/// A run goes on to this many times the limit, so that a near miss can be told from a clear one.
pub(super) const OVERRUN: f64 = 1.5;

pub struct Runner<'a> {
    pub program: &'a Executable,
    pub spec: RunSpec<'a>,
    /// If set, time spent waiting for a core does not count against the wall limit.
    pub patient: bool,
}

/// A judgement, with the facts by which fair timing decides whether to trust it.
#[derive(Clone)]
pub struct Judged {
    pub judgement: Judgement,
    pub ending: Ending,
    /// How long it could have run but had no core.
    pub waited: Duration,
}

impl Limits {
    /// The limits under which a run is stopped at this time, and not somewhat past it.
    pub fn stopping_there(self) -> Self {
        Self { time: self.time.div_f64(OVERRUN), ..self }
    }

    pub fn wall(&self) -> Duration {
        match self.own_wall {
            Some(own) => own.wall + self.time.saturating_sub(own.time) * 2,
            None => self.time * 2 + Duration::from_secs(1),
        }
    }

    /// The limits at which the sandbox stops a run, which lie somewhat past these.
    pub fn in_sandbox(self, patient: bool) -> sandbox::Limits {
        let Self { time, memory, output, .. } = self;
        let cpu = time.mul_f64(self.overrun.unwrap_or(OVERRUN)).max(time + Duration::from_millis(20));
        sandbox::Limits { cpu, wall: self.wall(), patient, memory, output }
    }
}

impl Runner<'_> {
    /// Readies the sandbox for the submission.
    pub fn load(&self, sandbox: &mut Sandbox, input: &Data) -> Result<Command> {
        let limits = self.spec.limits.in_sandbox(self.patient);
        let invocation = &self.spec.test.invocation;
        let given = invocation.files.iter().map(|(name, data)| (name.as_str(), data));
        let files: Vec<_> = given.chain(invocation.input_file.as_deref().map(|name| (name, input))).collect();
        let sizes = files.iter().map(|(name, data)| (*name, data.size));
        let written = &self.spec.test.expected.files;
        // A wrong file may be longer than the right one, and must then be seen to be wrong.
        let sizes = sizes.chain(written.iter().map(|(name, data)| (name.as_str(), data.size + data.size)));
        let quota = WORK_QUOTA
            .with_room_for(sizes.chain(invocation.output_file.as_deref().map(|name| (name, limits.output))));
        let reserved = self.spec.test.reserved_paths();
        self.program.install(&reserved, sandbox, quota)?;
        let mut command = self.program.command(&invocation.args, limits)?;
        if invocation.prompts.is_some() {
            // Line editors then print what was typed once, and do not redraw it.
            command.env.push("TERM=dumb".into());
        }
        if uncaught::is_watched(self.program, &self.spec.test.expected)
            || invocation.prompts.is_some() && uncaught::is_python_3(self.program)
        {
            uncaught::watch(&mut command, sandbox)?;
        }
        for (name, data) in files {
            sandbox.stage(name, &mut data.reader()?)?;
        }
        match &invocation.command {
            Some(line) => line.around(command, sandbox),
            None => Ok(command),
        }
    }

    /// Runs the submission. If it ended well, `judge_output` decides whether its output is right.
    pub fn run_and_judge(
        &self,
        worker: &mut Worker,
        input: &Data,
        judge_output: impl FnMut(&mut Worker, Judgement, &Blob, &Output) -> Result<Judgement>,
    ) -> Result<Judged> {
        let command = self.load(&mut worker.sandbox, input)?;
        let rewritten = self.spec.test.with_rewritten_answers(&worker.sandbox)?;
        let spec = RunSpec { test: rewritten.as_ref().unwrap_or(self.spec.test), ..self.spec };
        Runner { spec, ..*self }.judge_loaded(worker, &command, input, judge_output)
    }

    fn judge_loaded(
        &self,
        worker: &mut Worker,
        command: &Command,
        input: &Data,
        mut judge_output: impl FnMut(&mut Worker, Judgement, &Blob, &Output) -> Result<Judgement>,
    ) -> Result<Judged> {
        let answer = self.spec.test.answer.open()?;
        let shared = worker.shared.clone();
        let mut output = Output::new(&answer, shared.scratch.path());
        let expected_errors = self.spec.test.expected.stderr.as_ref().map(Data::open).transpose()?;
        let mut errors = expected_errors.as_ref().map(|answer| Output::new(answer, shared.scratch.path()));
        let rules = self.comparison_of_stdout();
        if rules.is_some_and(|rules| rules.spacing == Spacing::Lines) {
            output.forgive_blanks();
        }
        let mut sink = Cutoff::new(&mut output, rules.filter(|_| self.spec.limits.stops_hopeless));
        let (outcome, typed) =
            self.execute(worker, command, input, &mut sink, errors.as_mut().map(|errors| errors as _))?;
        let mut judgement = self.judge_ending(&outcome, &worker.sandbox);
        let ending = outcome.usage.ending;
        if sink.has_refused {
            let size = self.spec.test.answer.size;
            judgement.remarks().words =
                format!("printed far more than the answer's {size}, and was wrong by then");
        }
        let is_read = !matches!(self.spec.test.kind, Kind::Unread);
        if judgement.verdict == Verdict::Wa {
            // The exit status is wrong, and what was printed may be wrong in many ways besides.
            let printed = is_read.then(|| rules.unwrap_or_default().digest(&output)).transpose()?;
            let status = Symptom::of_ending(ending, &text::from_output(&outcome.stderr));
            judgement.remarks().symptom = Some(Symptom::of_output(Digest::of(&(status, printed))));
        }
        if judgement.verdict == Verdict::Ac {
            judgement = self.spec.judge_missing_files(judgement, worker, &output)?;
        }
        if judgement.verdict == Verdict::Ac {
            judgement = judge_output(worker, judgement, &answer, &output)?;
        } else if judgement.verdict == Verdict::Rte
            && matches!(ending, Ending::Exited(_))
            && is_read
            && output.size() > 0
        {
            let but_for_status =
                judge_output(worker, judgement.clone().with(Verdict::Ac, ""), &answer, &output)?;
            if but_for_status.verdict == Verdict::Ac {
                judgement.remarks().hints.push(Hint::ExitStatus);
            }
        }
        if judgement.verdict == Verdict::Ac {
            judgement = self.spec.judge_files_and_stderr(judgement, worker, errors.as_ref())?;
        }
        let lines_left = typed.as_ref().map_or(0, |typed| typed.lines_left);
        if lines_left > 0 && judgement.verdict == Verdict::Ac && !self.spec.test.expected.allows_lines_left {
            let words = format!("ended with {} of the input still to be typed", count(lines_left, "line"));
            judgement = judgement.with(Verdict::Wa, words);
            judgement.checker_score = None;
            judgement.remarks().has_only_lines_left = true;
        }
        let texts = is_read.then_some((&answer as &dyn Content, &output));
        let mut judgement = with_evidence(judgement, &outcome, texts)?;
        if let Some(remarks) = judgement.remarks.as_mut().filter(|remarks| remarks.detail.part.is_none()) {
            match &self.spec.test.kind {
                Kind::Compared { matcher, .. } => remarks.detail.record(matcher),
                _ => remarks.detail.by_checker = true,
            }
        }
        if let Some(typed) = typed.filter(|_| judgement.verdict != Verdict::Ac) {
            judgement.remarks().detail.exchange = typed.screen;
            if typed.ends_in_prompt && judgement.verdict == Verdict::Wa && output.size() < answer.size() {
                judgement.remarks().hints.push(Hint::TakenForPrompt);
            }
        }
        Ok(Judged { judgement, ending, waited: outcome.usage.waited })
    }

    /// The rules by which all of standard output is compared with the answer, if it is.
    fn comparison_of_stdout(&self) -> Option<Comparison> {
        let Kind::Compared { matcher, .. } = &self.spec.test.kind else { return None };
        let matcher = matcher.fitted(self.spec.test.answer.is_binary);
        (matcher.is_literal() && self.spec.test.invocation.output_file.is_none())
            .then_some(matcher.comparison)
    }

    /// Runs a loaded submission that is not interactive. Its output, from either place, goes to `sink`.
    pub fn execute(
        &self,
        worker: &mut Worker,
        command: &Command,
        input: &Data,
        sink: &mut dyn Write,
        errors: Option<&mut dyn Write>,
    ) -> Result<(Outcome, Option<Typed>)> {
        let invocation = &self.spec.test.invocation;
        let run = |sink: &mut dyn Write| {
            if let Some(prompts) = invocation.prompts {
                let mut exchange = Exchange::new(prompts, input, sink)?;
                let outcome = worker.sandbox.run_at_terminal(command, &mut exchange, errors)?;
                return Ok((outcome, Some(exchange.finish()?)));
            }
            let stdin = match invocation.input_file {
                Some(_) => worker.shared.inputs.open(&Data::default())?,
                None => worker.shared.inputs.open(input)?,
            };
            let outcome = match errors {
                Some(errors) => worker.sandbox.run_with_errors(command, &stdin, sink, errors)?,
                None => worker.sandbox.run(command, &stdin, sink)?,
            };
            anyhow::Ok((outcome, None))
        };
        let Some(name) = &invocation.output_file else { return run(sink) };
        let (mut outcome, typed) = run(&mut io::sink())?;
        if !matches!(outcome.usage.ending, Ending::Stopped(_))
            && let Some(mut file) = worker.sandbox.collect(name)
        {
            match file.metadata()?.len() > self.spec.limits.output.as_bytes() {
                true => outcome.usage.ending = Ending::Stopped(Stop::Output),
                false => drop(io::copy(&mut file, sink)?),
            }
        }
        Ok((outcome, typed))
    }

    /// `sandbox` is as the run left it.
    pub fn judge_ending(&self, outcome: &Outcome, sandbox: &Sandbox) -> Judgement {
        let is_watched = uncaught::is_watched(self.program, &self.spec.test.expected);
        let noted = is_watched.then(|| uncaught::noted(sandbox)).flatten();
        self.spec.judge_ending(self.program, outcome, noted)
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
        && remarks.detail.part.is_none()
        && let Some((answer, output)) = texts
    {
        let [expected, output] = Excerpt::starts_of(answer, output)?;
        remarks.detail.expected = Some(expected);
        remarks.detail.output = Some(output);
    }
    remarks.printed_nothing =
        remarks.detail.part.is_none() && texts.is_some_and(|(_, output)| output.size() == 0);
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
