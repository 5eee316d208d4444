//! Finding out whether a toolchain works in the sandbox, by building and running a hello-world program.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, RunSpec, TestSpec, WORK_QUOTA, Worker};
use crate::language::{BuildInput, Language, Recipe, SourceBuild, Toolchain, TreeBuild};
use crate::notice::{Name, Notice};
use crate::sandbox::{Input, WhyCold};
use crate::units::Size;
use crate::verdict::Verdict;

impl Engine {
    /// Asked before a compile error or a crash is believed: a broken toolchain would fail everyone.
    pub fn defect_of(&self, toolchain: &Arc<Toolchain>) -> Option<&Fault> {
        let test = || {
            let journal = self.cache.journal(toolchain.identity);
            let key = Digest::of(&("works", self.level(), &self.machine.name));
            if journal.holds(key) {
                return None;
            }
            let defect = self.say_hello(toolchain).err();
            match &defect {
                Some(defect) => self.warn(Notice::new(Name::ToolchainUnusable, &defect.message)),
                None => journal.put(key, &()),
            }
            defect
        };
        self.toolchains.slot(&toolchain.language).defect.get_or_init(test).as_ref()
    }

    /// If IPython is not among the packages, an import is tried, since the language's `env` may give a path to it.
    pub(super) fn ensure_has_ipython(&self, toolchain: &Arc<Toolchain>) -> Result<(), Fault> {
        let is_installed = toolchain.packages.iter().any(|folder| folder.join("IPython").is_dir());
        if is_installed
            || self.run_hello(SourceBuild::of_text(toolchain, "import IPython\nprint('hello')\n")).is_ok()
        {
            return Ok(());
        }
        let text = format!(
            "a notebook needs IPython, which {} lacks; install it with `pip install ipython`, and run this again with \
             that virtual environment active",
            toolchain.path.display()
        );
        self.warn(Notice::new(Name::ToolchainUnusable, &text));
        Err(Fault::machine(text))
    }

    /// Builds and runs the language's own test program, and returns how that went.
    pub fn say_hello(&self, toolchain: &Arc<Toolchain>) -> Result<Option<Judgement>, Fault> {
        let text = toolchain.language.hello.as_ref().filter(|text| !text.is_empty());
        text.map(|text| self.run_hello(SourceBuild::of_text(toolchain, text))).transpose()
    }

    /// Why this Python's programs do not start warm, if they do not.
    pub fn why_cold(&self, toolchain: &Arc<Toolchain>) -> Result<Option<WhyCold>, Fault> {
        let (program, _) = self.make(&Recipe::Sources(SourceBuild::of_text(toolchain, "")))?;
        let run = |worker: &mut Worker| {
            let command = program.load(&mut worker.sandbox, WORK_QUOTA, &[], limits().in_sandbox(true))?;
            worker.sandbox.run(&command, &Input::new(io::empty())?.open()?, &mut io::sink())
        };
        Ok(self.workers.together(run)?.usage.why_cold)
    }

    /// The program must print `hello`.
    pub(super) fn run_hello(&self, build: SourceBuild) -> Result<Judgement, Fault> {
        let toolchain = build.input.toolchain.clone();
        let recipe = Recipe::Sources(build);
        let broken = |cause: &str| {
            let Language { id, name, .. } = &toolchain.language;
            let advice = format!("repair the installation, or correct `[language.{id}]` in grader.toml");
            Fault::machine(format!(
                "{name} does not work in the sandbox, where even a hello-world program fails ({cause}); {advice}"
            ))
        };
        let (program, _) = self.make(&recipe).map_err(|fault| broken(&fault.message))?;
        let test = &TestSpec { answer: Data::from_bytes(b"hello\n"), ..TestSpec::default() };
        let spec = RunSpec { test, limits: limits(), checker: None, interactor: None };
        let judgement = spec.judge_quickly(&program, &self.workers)?;
        if judgement.verdict != Verdict::Ac {
            let stderr = judgement.remarks.as_ref().and_then(|remarks| remarks.detail.stderr.lines().next());
            return Err(broken(format!("{} {}", judgement.message(), stderr.unwrap_or_default()).trim_end()));
        }
        Ok(judgement)
    }
}

fn limits() -> Limits {
    Limits::new(Duration::from_secs(20), Size::mib(1024), Size::mib(1))
}

/// Why one of the tools that a tree's build names cannot start in the sandbox, if one cannot.
pub fn broken_tool(engine: &Engine, recipe: &Recipe) -> Option<Fault> {
    let Recipe::Tree(tree) = recipe else { return None };
    tree.tools.iter().filter(|tool| tool.language.is_only_a_tool()).find_map(|tool| {
        let name = &tool.language.name;
        // A tool that gave no version outside may not know the flag. A shell has these statuses for what cannot start.
        let lenience = if tool.version.is_empty() { "; case $? in 126 | 127) exit 1; esac" } else { "" };
        let input = BuildInput::new(tree.input.toolchain.clone(), tree.input.limits);
        let trial =
            TreeBuild { input, command: format!("{name} --version{lenience}"), run: None, ..tree.clone() };
        let cause = engine.make(&Recipe::Tree(trial)).err()?;
        let text = format!(
            "the build needs `{name}`, which does not start in the sandbox ({cause}); repair its installation"
        );
        engine.warn(Notice::new(Name::ToolchainUnusable, &text));
        Some(Fault::machine(text))
    })
}
