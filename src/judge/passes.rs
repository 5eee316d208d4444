//! A whole attempt at a test: the run, its checker or interactor, and any further passes.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::jury::{CHECKER_TIME, Feedback, Hearing};
use super::run::{Attempt, with_evidence};
use super::workers::Worker;
use super::{Data, Judgement, Trial};
use crate::check::{Blob, Content, Hint, Output};
use crate::language::Executable;
use crate::sandbox::{self, Ending, Stop};
use crate::verdict::Verdict;

impl Trial<'_> {
    pub(super) fn attempt(&self, worker: &mut Worker, patient: bool) -> Result<Attempt> {
        let (mut input, mut feedback) = (self.input.clone(), Feedback::default());
        let mut slowest = (Duration::ZERO, Duration::ZERO, Default::default());
        for passes_left in (0..=self.judging.extra_passes).rev() {
            let mut attempt = match &self.jury.interactor {
                Some(interactor) => {
                    self.converse(worker, interactor, &input, patient, &mut feedback, None)?
                }
                None => self.run_and_check(worker, &input, patient, &mut feedback)?,
            };
            let judgement = &mut attempt.judgement;
            slowest = (
                slowest.0.max(judgement.cpu),
                slowest.1.max(judgement.wall),
                judgement.memory.max(slowest.2),
            );
            (judgement.cpu, judgement.wall, judgement.memory) = slowest;
            match feedback.take_next_input().filter(|_| judgement.verdict == Verdict::Ac) {
                Some(next) if passes_left > 0 => input = Data::from_bytes(&next),
                Some(_) => break,
                None => return Ok(attempt),
            }
        }
        let words = format!("the checker asked for more than {} passes", self.judging.extra_passes + 1);
        Ok(Attempt { judgement: Judgement::without_run(Verdict::Je, words), ending: Ending::Exited(0) })
    }

    /// Runs the program for its output alone. The judgement is AC if it ended well.
    pub fn produce(&self, worker: &mut Worker, sink: &mut dyn Write) -> Result<Judgement> {
        match &self.jury.interactor {
            Some(interactor) => Ok(self
                .converse(worker, interactor, self.input, true, &mut Feedback::default(), Some(sink))?
                .judgement),
            None => {
                let outcome = self.execute(worker, self.input, true, sink)?;
                with_evidence(self.judge_ending(&outcome), &outcome, None)
            }
        }
    }

    fn hearing<'a>(&'a self, input: &'a Blob, answer: &'a Blob) -> Hearing<'a> {
        let time = self.judging.jury_time.unwrap_or(CHECKER_TIME);
        Hearing { protocol: self.judging.protocol, time, args: &self.test.checker_args, input, answer }
    }

    fn run_and_check(
        &self,
        worker: &mut Worker,
        input: &Data,
        patient: bool,
        feedback: &mut Feedback,
    ) -> Result<Attempt> {
        let (answer, shared) = (self.answer.open()?, worker.shared.clone());
        let mut output = Output::new(&answer, shared.scratch.path());
        let outcome = self.execute(worker, input, patient, &mut output)?;
        let mut judgement = self.judge_ending(&outcome);
        let mut check = |judgement: Judgement| match &self.jury.checker {
            Some(checker) => Ok(self
                .hearing(&input.open()?, &answer)
                .check(worker.both()?.1, checker, &output, feedback)?
                .on(judgement)),
            None => self.compare(judgement, &output),
        };
        match (judgement.verdict, outcome.usage.ending) {
            (Verdict::Ac, _) => judgement = check(judgement)?,
            (Verdict::Rte, Ending::Exited(_))
                if output.size() > 0
                    && check(judgement.clone().with(Verdict::Ac, ""))?.verdict == Verdict::Ac =>
            {
                judgement.remarks().hints.push(Hint::ReturnZero);
            }
            _ => {}
        }
        Ok(Attempt {
            judgement: with_evidence(judgement, &outcome, Some((&answer, &output)))?,
            ending: outcome.usage.ending,
        })
    }

    /// With a `sink`, what the interactor wrote goes there in place of the checker.
    fn converse(
        &self,
        worker: &mut Worker,
        interactor: &Executable,
        input: &Data,
        patient: bool,
        feedback: &mut Feedback,
        sink: Option<&mut dyn Write>,
    ) -> Result<Attempt> {
        let (input_blob, answer, shared) = (input.open()?, self.answer.open()?, worker.shared.clone());
        let hearing = self.hearing(&input_blob, &answer);
        let (sandbox, jury) = worker.both()?;
        let mut command = self.load(sandbox, input, patient)?;
        if patient {
            // The submission waits while the interactor thinks, and that is not its idleness.
            command.limits.wall += hearing.time;
        }
        let interactor_command = hearing.load_interactor(jury, interactor, command.limits.wall, feedback)?;
        let dialogue = sandbox::converse((sandbox, &command), (jury, &interactor_command), |outcome| {
            hearing.lets_it_go_on(outcome)
        })?;
        let ruling = hearing.ruling(jury, "interactor", &dialogue.interactor, &[], feedback);

        let (solution, mut ending) = (&dialogue.solution, dialogue.solution.usage.ending);
        let mut judgement = self.judge_ending(solution);
        let is_rejection = matches!(ruling.verdict, Verdict::Wa | Verdict::Pe);
        // An interactor may well break down when its input ends, which is then the submission's doing.
        let stands_alone =
            dialogue.interactor_decided_alone && (is_rejection || ruling.verdict == Verdict::Je);
        // Which of two clean exits came first is a race, so it does not matter.
        if stands_alone || ruling.is_stuck || is_rejection && ending == Ending::Exited(0) {
            // However the submission went on after that, it is not judged by it.
            judgement.cpu = judgement.cpu.min(self.limits.time);
            (judgement, ending) = (ruling.on(judgement), Ending::Exited(0));
        } else if judgement.verdict == Verdict::Ac {
            judgement = ruling.on(judgement);
        } else if ending == Ending::Stopped(Stop::Wall) {
            let thinking = dialogue.interactor.usage.cpu + dialogue.interactor.usage.waited;
            if thinking > solution.usage.wall / 10 && !patient {
                ending = Ending::Stopped(Stop::Starved);
            } else if !dialogue.interactor_decided_alone
                && thinking + solution.usage.cpu < solution.usage.wall / 2
            {
                judgement.remarks().hints.push(Hint::Flush);
            }
        }

        if judgement.verdict == Verdict::Ac && (sink.is_some() || self.jury.checker.is_some()) {
            let mut written = Output::new(&answer, shared.scratch.path());
            if let Some(mut file) = jury.collect(super::jury::OUTPUT) {
                io::copy(&mut file, &mut written)?;
            }
            match (sink, &self.jury.checker) {
                (Some(sink), _) => drop(io::copy(&mut written.reader(), sink)?),
                (None, Some(checker)) => {
                    judgement = hearing.check(jury, checker, &written, feedback)?.on(judgement)
                }
                (None, None) => {}
            }
        }
        Ok(Attempt { judgement: with_evidence(judgement, solution, None)?, ending })
    }
}
