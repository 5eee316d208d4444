//! The *jury* is a problem's checker and interactor. This calls them, and reads their [`Decision`].

use std::io::{self, Read};
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::Protocol;
use super::judgement::CheckerScore;
use super::protocols::{
    ANSWER, FEEDBACK, Feedback, INPUT, LONGEST_MESSAGE, OUTPUT, Reply, Said, convention, kattis,
};
use super::run::Judged;
use super::tool::{LIMITS, how_it_failed};
use super::{Judgement, JuryCall, Symptom, WORK_QUOTA};
use crate::check::{Blob, Content};
use crate::data::Data;
use crate::language::Executable;
use crate::sandbox::{Command, Ending, Input, Limits, Outcome, Sandbox};
use crate::text::{from_output, printable, shorten};
use crate::units::Size;
use crate::verdict::Verdict;

/// Far more than an honest checker needs, and little enough that a hanging one is soon reported.
const CHECKER_TIME: Duration = Duration::from_secs(10);

/// Runs `pass` on the input, and again for as long as the jury asks for that. The figures are the worst pass's.
pub fn in_passes(
    call: &JuryCall,
    input: &Data,
    mut pass: impl FnMut(&Data, &mut Feedback) -> Result<Judged>,
) -> Result<Judged> {
    let mut input = input.clone();
    let mut feedback = Feedback::default();
    let mut cpu = Duration::ZERO;
    let mut wall = Duration::ZERO;
    let mut memory = Size::default();
    for _ in 0..=call.extra_passes {
        let Judged { judgement, ending, waited } = pass(&input, &mut feedback)?;
        cpu = cpu.max(judgement.cpu);
        wall = wall.max(judgement.wall);
        memory = memory.max(judgement.memory);
        match feedback.remove(kattis::NEXT_INPUT) {
            Some(next) if judgement.verdict == Verdict::Ac => input = Data::from_bytes(&next),
            _ => {
                return Ok(Judged {
                    judgement: Judgement { cpu, wall, memory, ..judgement },
                    ending,
                    waited,
                });
            }
        }
    }
    let words = format!("the checker asked for more than {} passes", call.extra_passes + 1);
    Ok(Judged {
        judgement: Judgement::without_run(Verdict::Je, words),
        ending: Ending::Exited(0),
        waited: Duration::ZERO,
    })
}

/// The jury's part in one run of the submission.
pub struct JuryRun<'a> {
    pub call: &'a JuryCall,
    pub input: &'a Blob,
    pub answer: &'a Blob,
}

pub struct Decision {
    pub verdict: Verdict,
    checker_score: Option<CheckerScore>,
    words: String,
    private_words: String,
    /// Present if it may earn less than full marks.
    symptom: Option<Symptom>,
    /// The checker or interactor ran into one of its limits.
    pub is_stuck: bool,
}

impl Decision {
    pub fn apply_to(self, mut judgement: Judgement) -> Judgement {
        judgement.remarks = None;
        judgement.checker_score = self.checker_score.or(judgement.checker_score);
        if self.is_stuck {
            judgement.remarks().jury_is_stuck = true;
        }
        if !self.private_words.is_empty() {
            judgement.remarks().private_words = self.private_words;
        }
        judgement.with(self.verdict, self.words).showing(self.symptom)
    }
}

impl JuryRun<'_> {
    pub fn time(&self) -> Duration {
        self.call.time.unwrap_or(CHECKER_TIME)
    }

    fn files(&self) -> [&'static str; 3] {
        convention(self.call.protocol).files
    }

    fn load(
        &self,
        sandbox: &mut Sandbox,
        program: &Executable,
        limits: Limits,
        output_size: u64,
        feedback: &Feedback,
        options: &[String],
    ) -> Result<Command> {
        let args = [&self.files().map(String::from), options].concat();
        let sizes = [(INPUT, self.input.size()), (ANSWER, self.answer.size()), (OUTPUT, output_size)];
        let quota = WORK_QUOTA.with_room_for(sizes.map(|(name, size)| (name, Size::bytes(size))));
        let command = program.load(sandbox, quota, &args, limits)?;
        sandbox.stage(INPUT, &mut self.input.reader())?;
        sandbox.stage(ANSWER, &mut self.answer.reader())?;
        if self.files().contains(&FEEDBACK) {
            sandbox.stage_folder(FEEDBACK)?;
            for (name, bytes) in feedback {
                sandbox.stage(&format!("{FEEDBACK}{name}"), &mut &bytes[..])?;
            }
        }
        Ok(command)
    }

    pub fn check(
        &self,
        sandbox: &mut Sandbox,
        checker: &Executable,
        output: &impl Content,
        feedback: &mut Feedback,
    ) -> Result<Decision> {
        let limits = Limits { cpu: self.time(), wall: self.time(), output: Size::mib(8), ..LIMITS };
        let command = self.load(sandbox, checker, limits, output.size(), feedback, &self.call.args)?;
        let stdin = if self.files().contains(&OUTPUT) {
            sandbox.stage(OUTPUT, &mut output.reader())?;
            Input::new(io::empty())?
        } else {
            Input::new(output.reader())?
        };
        let mut printed = Vec::new();
        let outcome = sandbox.run(&command, &stdin.open()?, &mut printed)?;
        Ok(self.decision(sandbox, "checker", &outcome, &printed, feedback))
    }

    /// An interactor may wait for as long as the submission may run, and then have its own time.
    pub fn load_interactor(
        &self,
        sandbox: &mut Sandbox,
        interactor: &Executable,
        waiting: Duration,
        feedback: &Feedback,
    ) -> Result<Command> {
        let time = self.time() + waiting;
        // testlib's options are for the checker that follows; an interactor would take them for files.
        let options = if self.call.protocol == Protocol::Testlib { &[] } else { &self.call.args[..] };
        self.load(sandbox, interactor, Limits { wall: time, cpu: time, ..LIMITS }, 0, feedback, options)
    }

    /// Whether an interactor that ended so may have accepted. testlib's partial scores are any status.
    pub fn may_have_accepted(&self, interactor: &Outcome) -> bool {
        let Ending::Exited(status) = interactor.usage.ending else { return false };
        let stderr = &from_output(&interactor.stderr);
        let reply = Reply { status, stdout: "", stderr, feedback: &Feedback::new() };
        matches!((convention(self.call.protocol).read)(&reply).0, Ok((Verdict::Ac, _)))
    }

    pub fn decision(
        &self,
        sandbox: &Sandbox,
        role: &str,
        outcome: &Outcome,
        printed: &[u8],
        feedback: &mut Feedback,
    ) -> Decision {
        let stderr = from_output(&outcome.stderr);
        let stdout = from_output(&printed[..printed.len().min(LONGEST_MESSAGE)]);
        if self.files().contains(&FEEDBACK) {
            *feedback = collect_feedback(sandbox);
        }
        let ending = outcome.usage.ending;
        let read = convention(self.call.protocol).read;
        let (ruling, said) = match ending {
            Ending::Exited(status) => read(&Reply { status, stdout: &stdout, stderr: &stderr, feedback }),
            _ => (
                Err(how_it_failed(outcome)),
                Said::openly(if stderr.trim().is_empty() { &stdout } else { &stderr }),
            ),
        };
        let [said, private_words] = [said.public, said.private].map(|words| {
            let one_line = words.split_whitespace().collect::<Vec<_>>().join(" ");
            shorten(&printable(&one_line), LONGEST_MESSAGE).into_owned()
        });
        let symptom = match &ruling {
            Ok((Verdict::Ac, None)) | Err(_) => None,
            Ok((_, score)) => {
                Some(Symptom::of_rejection(&format!("{said}\n{private_words}\n{}", json!(score))))
            }
        };
        let (verdict, checker_score, words) = match ruling {
            Ok((Verdict::Wa, score)) if said.is_empty() => {
                (Verdict::Wa, score, format!("the {role} rejected it"))
            }
            Ok((verdict, score)) => (verdict, score, said),
            Err(cause) => (Verdict::Je, None, format!("the {role} {cause}. {said}").trim_end().into()),
        };
        Decision {
            verdict,
            checker_score,
            words,
            private_words,
            symptom,
            is_stuck: matches!(ending, Ending::Stopped(_)),
        }
    }
}

fn collect_feedback(sandbox: &Sandbox) -> Feedback {
    let read = |path: String| {
        let name = path.strip_prefix(FEEDBACK)?.to_owned();
        let mut bytes = Vec::new();
        sandbox.collect(&path)?.take(WORK_QUOTA.size.as_bytes()).read_to_end(&mut bytes).ok()?;
        Some((name, bytes))
    };
    sandbox.files_left().into_iter().filter_map(read).collect()
}
