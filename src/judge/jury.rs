//! The problem's own programs: how a checker or interactor is called, and what its answer means.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::Result;

use super::workers::Worker;
use super::{Data, Given, Judgement, WORK_QUOTA, crash};
use crate::check::{Blob, Content};
use crate::language::Executable;
use crate::problem::Protocol;
use crate::sandbox::{Command, Ending, Input, Limits, Outcome, Sandbox, Stop};
use crate::text::{from_output, printable, shorten};
use crate::units::{Size, show_duration};
use crate::verdict::Verdict;

/// Far more than an honest checker needs, and little enough that a hanging one is soon reported.
pub const CHECKER_TIME: Duration = Duration::from_secs(10);
/// Of generators and validators; checkers have less time.
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    patient: true,
    memory: Size::mib(2048),
    output: Size::mib(1024),
};
const LONGEST_MESSAGE: usize = 2000;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
pub const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

/// Runtimes and shells also exit with testlib's 1 or 2 when they fail, and that must not cost a student a mark.
const CRASH_SIGNS: &[&str] = &[
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "\nIndentationError: ",
    "\nTabError: ",
    "Exception in thread \"",
    "\nNode.js v",
    "Sanitizer:",
    "\ngoroutine ",
    ": syntax error",
    ": Syntax error",
    ": command not found",
    ": not found\n",
];

const KATTIS_ACCEPT: i32 = 42;
const KATTIS_REJECT: i32 = 43;

/// The files in a Kattis validator's feedback folder, which last from pass to pass.
#[derive(Default)]
pub struct Feedback(BTreeMap<String, Vec<u8>>);

impl Feedback {
    pub fn take_next_input(&mut self) -> Option<Vec<u8>> {
        self.0.remove("nextpass.in")
    }
}

pub struct Hearing<'a> {
    pub protocol: Protocol,
    pub time: Duration,
    pub args: &'a [String],
    pub input: &'a Blob,
    pub answer: &'a Blob,
}

pub struct Ruling {
    pub verdict: Verdict,
    given: Option<Given>,
    words: String,
    /// The program ran into one of its limits.
    pub is_stuck: bool,
}

impl Ruling {
    pub fn on(self, mut judgement: Judgement) -> Judgement {
        (judgement.remarks, judgement.given) = (None, self.given.or(judgement.given));
        if self.is_stuck {
            judgement.remarks().jury_is_stuck = true;
        }
        judgement.with(self.verdict, self.words)
    }
}

impl Hearing<'_> {
    fn load(
        &self,
        sandbox: &mut Sandbox,
        program: &Executable,
        names: [&str; 3],
        limits: Limits,
        room: u64,
        feedback: &Feedback,
    ) -> Result<Command> {
        let args: Vec<_> = names.map(String::from).into_iter().chain(self.args.iter().cloned()).collect();
        let room = WORK_QUOTA + Size::bytes(self.input.size() + self.answer.size() + room);
        let command = program.load(sandbox, room, &args, limits)?;
        sandbox.stage(INPUT, &mut self.input.reader())?;
        sandbox.stage(ANSWER, &mut self.answer.reader())?;
        if self.protocol == Protocol::Kattis {
            sandbox.stage_folder(FEEDBACK)?;
            feedback
                .0
                .iter()
                .try_for_each(|(name, bytes)| sandbox.stage(&format!("{FEEDBACK}{name}"), &mut &bytes[..]))?;
        }
        Ok(command)
    }

    fn names(&self) -> [&'static str; 3] {
        match self.protocol {
            Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
            Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
            Protocol::Cms => [INPUT, ANSWER, OUTPUT],
        }
    }

    pub fn check(
        &self,
        sandbox: &mut Sandbox,
        checker: &Executable,
        output: &impl Content,
        feedback: &mut Feedback,
    ) -> Result<Ruling> {
        let command = self.load(
            sandbox,
            checker,
            self.names(),
            Limits { cpu: self.time, wall: self.time, output: Size::mib(8), ..LIMITS },
            output.size(),
            feedback,
        )?;
        let stdin = match self.protocol {
            Protocol::Kattis => Input::new(output.reader())?,
            Protocol::Testlib | Protocol::Cms => {
                sandbox.stage(OUTPUT, &mut output.reader())?;
                Input::new(io::empty())?
            }
        };
        let mut printed = Vec::new();
        let outcome = sandbox.run(&command, &stdin.open()?, &mut printed)?;
        Ok(self.ruling(sandbox, "checker", &outcome, &printed, feedback))
    }

    /// It may wait for as long as the submission may run, and then have its own time.
    pub fn load_interactor(
        &self,
        sandbox: &mut Sandbox,
        interactor: &Executable,
        waiting: Duration,
        feedback: &Feedback,
    ) -> Result<Command> {
        let limits = Limits { wall: self.time + waiting, cpu: self.time + waiting, ..LIMITS };
        self.load(sandbox, interactor, self.names(), limits, 0, feedback)
    }

    /// Whether an interactor that ended so may have accepted. testlib's partial scores are any status.
    pub fn lets_it_go_on(&self, interactor: &Outcome) -> bool {
        match self.protocol {
            Protocol::Kattis => interactor.usage.ending == Ending::Exited(KATTIS_ACCEPT),
            _ => {
                matches!(interactor.usage.ending, Ending::Exited(status) if matches!(testlib(status, &from_output(&interactor.stderr)), Ok((Verdict::Ac, _))))
            }
        }
    }

    pub fn ruling(
        &self,
        sandbox: &Sandbox,
        role: &str,
        outcome: &Outcome,
        printed: &[u8],
        feedback: &mut Feedback,
    ) -> Ruling {
        let (stderr, printed) =
            (from_output(&outcome.stderr), from_output(&printed[..printed.len().min(LONGEST_MESSAGE)]));
        let mut said = if stderr.trim().is_empty() && self.protocol == Protocol::Testlib {
            printed.clone()
        } else {
            stderr.clone()
        };
        let decided = match (outcome.usage.ending, self.protocol) {
            (Ending::Exited(status), Protocol::Testlib) => testlib(status, &said),
            (Ending::Exited(status), Protocol::Kattis) => {
                feedback.collect(sandbox);
                let messages =
                    ["judgemessage.txt", "teammessage.txt"].iter().filter_map(|name| feedback.0.get(*name));
                let decided = kattis(status, feedback);
                let messages = messages.map(|bytes| from_output(&bytes[..bytes.len().min(LONGEST_MESSAGE)]));
                said =
                    messages.chain(decided.is_err().then(|| stderr.clone())).collect::<Vec<_>>().join("\n");
                decided
            }
            (Ending::Exited(0), Protocol::Cms) => {
                said = said
                    .replace("translate:success", "output is correct")
                    .replace("translate:wrong", "output is not correct");
                said = said.replace("translate:partial", "output is partly correct");
                number(printed.lines().next().unwrap_or_default())
                    .map(|share| (Verdict::Ac, Some(Given::Share(share))))
            }
            _ => Err(how_it_failed(outcome)),
        };
        let said =
            shorten(&printable(&said.split_whitespace().collect::<Vec<_>>().join(" ")), LONGEST_MESSAGE)
                .into_owned();
        let is_stuck = matches!(outcome.usage.ending, Ending::Stopped(_));
        match decided {
            Ok((Verdict::Wa, given)) if said.is_empty() => {
                Ruling { verdict: Verdict::Wa, given, words: format!("the {role} rejected it"), is_stuck }
            }
            Ok((verdict, given)) => Ruling { verdict, given, words: said, is_stuck },
            Err(cause) => Ruling {
                verdict: Verdict::Je,
                given: None,
                words: format!("the {role} {cause}. {said}").trim_end().into(),
                is_stuck,
            },
        }
    }
}

impl Feedback {
    fn collect(&mut self, sandbox: &Sandbox) {
        let read = |path: String| {
            let (name, mut bytes) = (path.strip_prefix(FEEDBACK)?.to_owned(), Vec::new());
            sandbox.collect(&path)?.take(WORK_QUOTA.as_bytes()).read_to_end(&mut bytes).ok()?;
            Some((name, bytes))
        };
        self.0 = sandbox.files_left().into_iter().filter_map(read).collect();
    }
}

type Decision = Result<(Verdict, Option<Given>), String>;

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("gave `{}` where a score should be", shorten(&printable(text.trim()), 40)))
}

fn testlib(status: i32, said: &str) -> Decision {
    let after = |prefix: &str| said.lines().find_map(|line| line.strip_prefix(prefix));
    // A partial result exits with its own percentage, which can be any of the other statuses.
    if let Some(rest) = after("partially correct (") {
        return Ok((
            Verdict::Ac,
            Some(Given::Share(number(rest.split(')').next().unwrap_or_default())? / 100.0)),
        ));
    }
    match status {
        0 => Ok((Verdict::Ac, None)),
        1 | 2 if !said.starts_with("wrong ") && CRASH_SIGNS.iter().any(|sign| said.contains(sign)) => {
            Err("crashed".into())
        }
        1 => Ok((Verdict::Wa, None)),
        2 | 4 | 8 => Ok((Verdict::Pe, None)),
        3 => Err("failed".into()),
        7 => Ok((
            Verdict::Ac,
            Some(Given::OwnScale(number(
                after("points ").unwrap_or(said).split_whitespace().next().unwrap_or_default(),
            )?)),
        )),
        _ => Err(format!("exited with the unknown status {status}")),
    }
}

fn kattis(status: i32, feedback: &Feedback) -> Decision {
    let score = |name: &str| feedback.0.get(name).map(|bytes| number(&from_output(bytes))).transpose();
    let given = match (score("score.txt")?, score("score_multiplier.txt")?) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        (points, share) => points.map(Given::Points).or(share.map(Given::Share)),
    };
    match status {
        KATTIS_ACCEPT => Ok((Verdict::Ac, given)),
        KATTIS_REJECT if feedback.0.contains_key("nextpass.in") => {
            Err("rejected, yet asked for another pass".into())
        }
        // Real validators write a score of 0 with a rejection, which contradicts nothing.
        KATTIS_REJECT if matches!(given, None | Some(Given::Points(0.0) | Given::Share(0.0))) => {
            Ok((Verdict::Wa, None))
        }
        KATTIS_REJECT => Err("rejected, yet gave a score".into()),
        _ => Err(format!("exited with status {status} rather than {KATTIS_ACCEPT} or {KATTIS_REJECT}")),
    }
}

fn how_it_failed(outcome: &Outcome) -> String {
    match outcome.usage.ending {
        Ending::Stopped(Stop::Cpu | Stop::Wall | Stop::Starved) => {
            format!("hung, and was stopped after {}", show_duration(outcome.usage.wall))
        }
        Ending::Stopped(Stop::Memory) => format!("used more than {} of memory", LIMITS.memory),
        Ending::Stopped(Stop::Output | Stop::Disk) => "wrote too much".into(),
        Ending::Stopped(Stop::Tasks | Stop::Cancelled) => "started too many processes".into(),
        ending => format!("failed with {}", crash::describe(ending, "")),
    }
}

/// How a generator or validator ended.
pub struct ToolRun {
    /// `None` if it did not exit by itself.
    pub status: Option<i32>,
    /// What to say if that is a failure.
    pub words: String,
}

/// Runs a generator or a validator in the jury's sandbox.
pub fn run_tool(
    worker: &mut Worker,
    tool: &Executable,
    args: &[String],
    input: &Data,
    output: &mut dyn Write,
) -> Result<ToolRun> {
    let stdin = worker.shared.inputs.open(input)?;
    let sandbox = worker.both()?.1;
    let command = tool.load(sandbox, WORK_QUOTA, args, LIMITS)?;
    let outcome = sandbox.run(&command, &stdin, output)?;
    let stderr = from_output(&outcome.stderr);
    let said = printable(stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default());
    let status = if let Ending::Exited(status) = outcome.usage.ending { Some(status) } else { None };
    Ok(ToolRun {
        status,
        words: format!("{}. {}", how_it_failed(&outcome), shorten(&said, 300)).trim_end().into(),
    })
}
