//! Finding out whether a toolchain works in the sandbox, by building and running a hello-world program.

use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Limits, RunSpec, TestSpec};
use crate::language::{Language, Recipe, SourceBuild, Toolchain};
use crate::notice::{Name, Notice};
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

    /// Builds and runs the language's own test program, and returns the CPU time of its start-up.
    pub fn say_hello(&self, toolchain: &Arc<Toolchain>) -> Result<Option<Duration>, Fault> {
        let Some(text) = toolchain.language.hello.as_ref().filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let recipe = Recipe::Sources(SourceBuild::of_text(toolchain, text));
        let broken = |cause: &str| {
            let Language { id, name, .. } = &toolchain.language;
            let advice = format!("repair the installation, or correct `[language.{id}]` in grader.toml");
            Fault::machine(format!(
                "{name} does not work in the sandbox, where even a hello-world program fails ({cause}); {advice}"
            ))
        };
        let (program, _) = self.make(&recipe).map_err(|fault| broken(&fault.message))?;
        let test = &TestSpec { answer: Data::from_bytes(b"hello\n"), ..TestSpec::default() };
        let limits = Limits::new(Duration::from_secs(20), Size::mib(1024), Size::mib(1));
        let spec = RunSpec { test, limits, checker: None, interactor: None };
        let judgement = spec.judge_quickly(&program, &self.workers)?;
        if judgement.verdict != Verdict::Ac {
            let stderr = judgement.remarks.as_ref().and_then(|remarks| remarks.detail.stderr.lines().next());
            return Err(broken(format!("{} {}", judgement.message(), stderr.unwrap_or_default()).trim_end()));
        }
        Ok(Some(judgement.cpu))
    }
}
