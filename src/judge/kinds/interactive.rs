//! A test in which the program talks to the problem's interactor.

use std::io::{self, Write};

use anyhow::{Context, Result};

use crate::check::{Content, Output};
use crate::data::Data;
use crate::hint::Hint;
use crate::judge::jury::{JuryRun, in_passes};
use crate::judge::protocols::{Feedback, OUTPUT};
use crate::judge::run::{Judged, Runner, with_evidence};
use crate::judge::{JuryCall, Worker};
use crate::sandbox::{self, Ending, Stop};
use crate::verdict::Verdict;

pub fn judge(runner: &Runner, worker: &mut Worker, call: &JuryCall) -> Result<Judged> {
    in_passes(call, &runner.spec.test.invocation.input, |input, feedback| {
        converse(runner, worker, call, input, feedback, None)
    })
}

/// The output of an interaction is what the interactor wrote.
pub fn produce(runner: &Runner, worker: &mut Worker, call: &JuryCall, to: &mut dyn Write) -> Result<Judged> {
    let input = &runner.spec.test.invocation.input;
    converse(runner, worker, call, input, &mut Feedback::default(), Some(to))
}

/// With a `sink`, what the interactor wrote goes there in place of the checker.
fn converse(
    runner: &Runner,
    worker: &mut Worker,
    call: &JuryCall,
    input: &Data,
    feedback: &mut Feedback,
    sink: Option<&mut dyn Write>,
) -> Result<Judged> {
    let interactor = runner.spec.interactor.context("the interactor is not built")?;
    let answer = runner.spec.test.answer.open()?;
    let shared = worker.shared.clone();
    let jury_run = JuryRun { call, input: &input.open()?, answer: &answer };
    let (sandbox, jury) = worker.sandbox_and_jury()?;
    let mut command = runner.load(sandbox, input)?;
    if runner.patient {
        // The submission waits while the interactor thinks, and that is not its idleness.
        command.limits.wall += jury_run.time();
    }
    let interactor_command = jury_run.load_interactor(jury, interactor, command.limits.wall, feedback)?;
    let dialogue = sandbox::converse((sandbox, &command), (jury, &interactor_command), |outcome| {
        jury_run.may_have_accepted(outcome)
    })?;
    let decision = jury_run.decision(jury, "interactor", &dialogue.interactor, &[], feedback);

    let solution = &dialogue.solution;
    let mut ending = dialogue.solution.usage.ending;
    let mut judgement = runner.judge_ending(solution, sandbox);
    let is_rejection = matches!(decision.verdict, Verdict::Wa | Verdict::Pe);
    // An interactor may well break down when its input ends, which is then the submission's doing.
    let stands_alone = dialogue.interactor_decided_alone && (is_rejection || decision.verdict == Verdict::Je);
    // Which of two clean exits came first is a race, so it does not matter.
    if stands_alone || decision.is_stuck || is_rejection && ending == Ending::Exited(0) {
        // However the submission went on after that, it is not judged by it.
        judgement.cpu = judgement.cpu.min(runner.spec.limits.time);
        judgement = decision.apply_to(judgement);
        ending = Ending::Exited(0);
    } else if judgement.verdict == Verdict::Ac {
        judgement = decision.apply_to(judgement);
    } else if ending == Ending::Stopped(Stop::Wall) {
        let thinking = dialogue.interactor.usage.cpu + dialogue.interactor.usage.waited;
        if thinking > solution.usage.wall / 10 && !runner.patient {
            ending = Ending::Stopped(Stop::Starved);
        } else if !dialogue.interactor_decided_alone
            && thinking + solution.usage.cpu < solution.usage.wall / 2
        {
            judgement.remarks().hints.push(Hint::Flush);
        }
    }

    if judgement.verdict == Verdict::Ac && (sink.is_some() || runner.spec.checker.is_some()) {
        let mut written = Output::new(&answer, shared.scratch.path());
        if let Some(mut file) = jury.collect(OUTPUT) {
            io::copy(&mut file, &mut written)?;
        }
        if let Some(sink) = sink {
            io::copy(&mut written.reader(), sink)?;
        } else if let Some(checker) = runner.spec.checker {
            judgement = jury_run.check(jury, checker, &written, feedback)?.apply_to(judgement);
        }
    }
    Ok(Judged { judgement: with_evidence(judgement, solution, None)?, ending, waited: solution.usage.waited })
}
