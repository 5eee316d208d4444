//! The verdicts that follow from how a run ended, before its output is looked at.

use super::{Judgement, RunSpec, Shell, Symptom, WORK_QUOTA, crash, uncaught};
use crate::language::{Executable, missing_command, missing_utility};
use crate::sandbox::{Ending, MOST_TASKS, Outcome, Quota, Stop, Usage};
use crate::text::{self, pattern};
use crate::units::show_duration;
use crate::verdict::Verdict;

const TOO_BUSY: &str = "the machine is too busy to time this run; grade again when it is quieter";
const KILLED: &str = "it was killed from outside, most likely because the machine or the job ran out of memory; \
    give the grader more memory, or a lower --jobs";
/// A shell adds this to the number of the signal that ended a command.
const SIGNALLED: i32 = 128;
const LAST_SIGNAL: i32 = 64;
/// A shell's status for a command that it did not find.
const NOT_FOUND: i32 = 127;

impl RunSpec<'_> {
    /// AC if the run stayed within every limit and exited as it should; its output is then still to be judged.
    /// `noted_uncaught` is whether it died of an exception, if its runtime has left a note of that.
    pub fn judge_ending(
        self,
        program: &Executable,
        outcome: &Outcome,
        noted_uncaught: Option<bool>,
    ) -> Judgement {
        let usage = outcome.usage;
        let limits = self.limits;
        let exit = &self.test.expected.exit;
        let stderr = text::from_output(&outcome.stderr);
        let shell = self.test.invocation.shell();
        let cpu = || show_duration(usage.cpu);
        let limit = || show_duration(limits.time);
        let too_slow =
            |took| (Verdict::Tle, format!("{took} {} of CPU time; the limit is {}", cpu(), limit()));
        let too_large =
            || (Verdict::Mle, format!("used {} of memory; the limit is {}", usage.memory, limits.memory));
        let ran_out_of_heap =
            || program.toolchain.language.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let mut quote = String::new();
        let mut has_only_uncaught = false;
        let language = &program.toolchain.language;
        let is_uncaught = || noted_uncaught.unwrap_or_else(|| language.reports_uncaught(&stderr));
        let (verdict, words) = match self.programs_ending(usage.ending) {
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
            Ending::NotStarted(_) if shell.is_some() || !program.starts_own_file() => (
                Verdict::Je,
                format!("check the language's `run` command: {}", crash::describe(usage.ending)),
            ),
            _ if usage.cpu > limits.time => too_slow("used"),
            _ if usage.memory > limits.memory => too_large(),
            _ if let Some(name) = shell.and_then(|shell| missing_command(&shell.line, &stderr)) => (
                Verdict::Je,
                format!("the test's line needs `{name}`, which the sandbox cannot find; install it"),
            ),
            _ if let Some(words) = self.wrong_name(program, &stderr) => (Verdict::Je, words),
            Ending::Exited(NOT_FOUND) if let Some(name) = missing_utility(&stderr) => (
                Verdict::Je,
                format!("the program needs `{name}`, which the sandbox cannot find; install it"),
            ),
            ending if ending != Ending::Exited(0) && ran_out_of_heap() => {
                (Verdict::Mle, format!("its heap ran out under the memory limit of {}", limits.memory))
            }
            ending @ Ending::Exited(status @ 1..)
                if exit.accepts(status) && language.reports_not_started(&stderr) =>
            {
                quote = crash::cause(&stderr);
                (Verdict::Rte, format!("{} because the program could not start", crash::describe(ending)))
            }
            ending @ Ending::Exited(status @ 1..)
                if exit.accepts(status) && uncaught::matters(&self.test.expected) && is_uncaught() =>
            {
                has_only_uncaught = true;
                quote = crash::cause(&stderr);
                (Verdict::Rte, format!("{} from an uncaught exception", crash::describe(ending)))
            }
            Ending::Exited(status) if exit.accepts(status) => (Verdict::Ac, String::new()),
            ending @ Ending::Exited(_) if !exit.accepts(0) => {
                quote = crash::cause(&stderr);
                (Verdict::Wa, format!("expected {exit}, got {}", crash::describe(ending)))
            }
            ending => {
                quote = crash::cause(&stderr);
                (Verdict::Rte, crash::describe(ending))
            }
        };
        let Usage { cpu, wall, memory, .. } = usage;
        let mut judgement =
            Judgement { cpu, wall, memory, ..Judgement::without_run(verdict, words).quoting(quote) };
        if verdict == Verdict::Rte {
            judgement.remarks().symptom =
                Some(Symptom::of_ending(self.programs_ending(usage.ending), &stderr));
        }
        if matches!(usage.ending, Ending::Stopped(Stop::Cpu | Stop::Wall)) {
            judgement.remarks().was_stopped = true;
        }
        if has_only_uncaught {
            judgement.remarks().has_only_uncaught = true;
        }
        judgement
    }

    /// What is wrong if the test's line never names the program, and calls a file that is not there. A tree's build
    /// may be meant to make that file.
    fn wrong_name(self, program: &Executable, stderr: &str) -> Option<String> {
        let command = self.test.invocation.command.as_ref().filter(|_| !program.is_tree())?;
        let Shell { line, before, .. } = command.shell.as_ref()?;
        let called = pattern!(r"(?m)^bash: .*: \./([^/\s]+): No such file or directory$").captures(stderr)?;
        let names = |name: &str| {
            let mut words = [line, before]
                .into_iter()
                .flat_map(|text| text.split(|c: char| c.is_whitespace() || "<>|&;()`'\"".contains(c)));
            words.any(|word| word.strip_prefix("./") == Some(name))
        };
        let called = &called[1];
        let own = &command.program;
        (names(called) && !names(own)).then(|| {
            format!("the test's line calls ./{called}, but the program is ./{own}; add `program = \"{called}\"` to problem.toml")
        })
    }

    /// bash may run a command as its child or replace itself with it, so a crash shows as a status or as a signal.
    /// This makes the two alike, since that choice must not decide a verdict.
    fn programs_ending(self, ending: Ending) -> Ending {
        let exit = &self.test.expected.exit;
        match ending {
            _ if self.test.invocation.shell().is_none() => ending,
            Ending::Signalled(signal) if exit.names(SIGNALLED + signal) => Ending::Exited(SIGNALLED + signal),
            Ending::Exited(status)
                if (1..=LAST_SIGNAL).contains(&(status - SIGNALLED)) && !exit.names(status) =>
            {
                Ending::Signalled(status - SIGNALLED)
            }
            _ => ending,
        }
    }
}
