//! [`Toolchains`]: each language that the work needs, found once and tested when in doubt.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::Engine;
use super::builds::Plan;
use crate::digest::Digest;
use crate::judge::{Data, Jury, Limits, Trial};
use crate::language::{BuildLimits, Language, Obstacle, Recipe, Toolchain};
use crate::problem::{Judging, Test};
use crate::units::Size;
use crate::verdict::Verdict;

pub struct Toolchains(Vec<Slot>);

struct Slot {
    language: Language,
    found: Result<Arc<Toolchain>, String>,
    /// Why it does not work in the sandbox, once that has been asked.
    defect: OnceLock<Option<String>>,
    headers: OnceLock<Option<std::path::PathBuf>>,
}

impl Toolchains {
    pub fn find(mut languages: Vec<&Language>, pool: &rayon::ThreadPool) -> Self {
        languages.sort_by_key(|language| &language.id);
        let mut distinct: Vec<&Language> = Vec::new();
        for language in languages {
            if !distinct.iter().any(|known| std::ptr::eq(*known, language) || *known == language) {
                distinct.push(language);
            }
        }
        let slot = |language: &Language| {
            let found = Toolchain::find(language).map(Arc::new);
            Slot { language: language.clone(), found, defect: OnceLock::new(), headers: OnceLock::new() }
        };
        Self(pool.install(|| distinct.into_par_iter().map(slot).collect()))
    }

    pub fn found(&self) -> impl Iterator<Item = &Arc<Toolchain>> {
        self.0.iter().filter_map(|slot| slot.found.as_ref().ok())
    }

    fn slot(&self, language: &Language) -> &Slot {
        self.0
            .iter()
            .find(|slot| slot.language == *language)
            .expect("the engine was started with every language in use")
    }

    pub fn headers(&self, toolchain: &Toolchain) -> &OnceLock<Option<std::path::PathBuf>> {
        &self.slot(&toolchain.language).headers
    }
}

impl Engine {
    pub fn toolchains(&self) -> impl Iterator<Item = &Arc<Toolchain>> {
        self.toolchains.found()
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>, String> {
        self.toolchains.slot(language).found.clone()
    }

    /// Asked before a compile error or a crash is believed: a broken toolchain would fail everyone.
    pub(super) fn defect_of(&self, toolchain: &Arc<Toolchain>) -> Option<&String> {
        let test = || {
            let journal = self.cache.journal(toolchain.identity);
            let key = Digest::of(&("works", self.level(), &self.machine.name));
            if journal.holds(key) {
                return None;
            }
            let defect = self.say_hello(toolchain).unwrap_or_else(|error| Err(format!("{error:#}"))).err();
            match &defect {
                Some(defect) => self.warn(defect.clone()),
                None => journal.put(key, &()),
            }
            defect
        };
        self.toolchains.slot(&toolchain.language).defect.get_or_init(test).as_ref()
    }

    /// Builds and runs the language's own test program, and returns the CPU time of its start-up.
    pub fn say_hello(&self, toolchain: &Arc<Toolchain>) -> Result<Result<Option<Duration>, String>> {
        let Some(recipe) = Recipe::hello(toolchain) else { return Ok(Ok(None)) };
        let broken = |cause: String| {
            let language = &toolchain.language;
            let advice = format!("mend the installation, or `[language.{}]` in grader.toml", language.id);
            Ok(Err(format!(
                "{} does not work in the sandbox, where its hello program fails ({cause}); {advice}",
                language.name
            )))
        };
        let program = match self.compile(&Plan::Recipe(recipe, BuildLimits::default()))? {
            Ok(built) => built.program,
            Err(Obstacle::Rejected { reason, .. } | Obstacle::Unavailable(reason)) => return broken(reason),
        };
        let trial = Trial {
            program: &program,
            limits: Limits { time: Duration::from_secs(20), memory: Size::mib(1024), output: Size::mib(1) },
            test: &Test::default(),
            input: &Data::from_bytes(b""),
            answer: &Data::from_bytes(b"hello\n"),
            judging: &Judging::default(),
            jury: &Jury::default(),
        };
        let judgement = trial.judge_quickly(&self.workers)?;
        if judgement.verdict != Verdict::Ac {
            let stderr = judgement.remarks.as_ref().and_then(|remarks| remarks.detail.stderr.lines().next());
            return broken(
                format!("{} {}", judgement.message(), stderr.unwrap_or_default()).trim_end().into(),
            );
        }
        Ok(Ok(Some(judgement.cpu)))
    }
}
