//! [`OwnBuild`]: a problem's `[build]`, which makes a program of a student's whole tree of files.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;

use super::recipe::{BuildInput, TreeBuild};
use super::sources::{BINARY, SourceFile, Sources, is_build_file, is_same_file};
use super::tools::commands_in;
use super::{Language, Languages, Setting, Toolchain};
use crate::data::Data;
use crate::fault::Fault;
use crate::{files, source};

#[derive(Clone, Debug, Serialize)]
pub struct OwnBuild {
    pub command: String,
    pub run: Vec<String>,
    pub required: Vec<String>,
    /// They are laid over the tree.
    pub supplied: Vec<SourceFile>,
    /// Those that the two commands name, as far as this machine has them.
    #[serde(skip)]
    tools: Vec<Language>,
}

impl OwnBuild {
    pub fn new(
        command: String,
        run: Vec<String>,
        required: Vec<String>,
        supplied: Vec<SourceFile>,
        languages: &Languages,
    ) -> Self {
        let names = commands_in(&command).into_iter().chain(run.first().cloned()).unique();
        let tools = names.filter_map(|name| languages.providing(&name)).collect();
        Self { command, run, required, supplied, tools }
    }

    pub fn tools(&self) -> &[Language] {
        &self.tools
    }

    /// The words of the two commands, among which are the folders that they look in.
    pub fn words(&self) -> Vec<String> {
        let words = self.command.split_whitespace().chain(self.run.iter().map(String::as_str));
        words.flat_map(|word| word.trim_start_matches("./").split('/').next()).map(String::from).collect()
    }

    /// All that the build of this tree may call. The first is the one that the program counts as written in.
    pub fn languages_for<'a>(&'a self, sources: &Sources, languages: &'a Languages) -> Vec<&'a Language> {
        let of_files =
            sources.files.iter().chain(&self.supplied).filter_map(|file| languages.of_file(&file.name));
        let counts = of_files.counts_by(|language| &language.id);
        let present = counts.keys().filter_map(|id| languages.get(id));
        // Unless `run` names their interpreter, scripts beside compiled code are most likely its tests.
        let is_run =
            |language: &Language| self.run.first().is_some_and(|program| language.tools.contains(program));
        let rank = |language: &&'a Language| {
            let is_other = language.id != sources.language;
            (!is_run(language), language.is_script(), is_other, Reverse(counts[&language.id]), &language.id)
        };
        let mut all: Vec<_> = present.sorted_by_key(rank).collect();
        if all.is_empty() {
            all.extend(languages.get(BINARY));
        }
        if all.iter().any(|language| language.is_c_or_cpp()) {
            all.extend(["c", "cpp"].iter().filter_map(|id| languages.get(id)));
        }
        all.into_iter().chain(&self.tools).unique_by(|language| &language.id).collect()
    }

    /// `tools` are those of [`Self::languages_for`] after the first.
    pub fn recipe(
        &self,
        toolchain: Arc<Toolchain>,
        tools: Vec<Arc<Toolchain>>,
        sources: &Sources,
        setting: &Setting,
    ) -> Result<TreeBuild, Fault> {
        let mut tree = TreeBuild {
            input: BuildInput::new(toolchain, setting.limits),
            command: self.command.clone(),
            run: Some(self.run.clone()),
            lone_word: super::LoneWord::Built,
            tools,
        };
        for file in &sources.files {
            let start =
                files::start_of(&file.path, 8).with_context(|| format!("cannot read {}", file.name))?;
            let is_covered = self
                .supplied
                .iter()
                .any(|own| files::collide(&own.name, &file.name) || is_same_file(&own.name, &file.name));
            if !files::is_compiled(&start) && !is_covered {
                tree.input.add(file, &tree.tools, setting)?;
            }
        }
        for file in &self.supplied {
            tree.input.add(file, &tree.tools, setting)?;
            tree.input.supplied.push(file.name.clone());
        }
        for path in &self.required {
            let twin = tree
                .input
                .files
                .iter()
                .find(|(name, _)| is_same_file(name, path))
                .map(|(_, data)| data.clone());
            if let Some(data) = twin {
                tree.input.files.entry(path.clone()).or_insert(data);
            }
        }
        let is_there =
            |path: &String| tree.input.files.keys().any(|name| std::path::Path::new(name).starts_with(path));
        let Some(missing) = self.required.iter().find(|path| !is_there(path)) else { return Ok(tree) };
        let is_like_it = |name: &&String| name.to_lowercase().contains(&missing.to_lowercase());
        let near = tree.input.files.keys().find(is_like_it).map(|name| format!("; there is only `{name}`"));
        Err(Fault::rejected(format!(
            "`{missing}` is required, and was not handed in{}",
            near.unwrap_or_default()
        )))
    }
}

impl BuildInput {
    /// Sources, scripts and build files become plain UTF-8. Data keeps its bytes. `tools` are the
    /// further toolchains whose sources may be among the files.
    pub fn add(&mut self, file: &SourceFile, tools: &[Arc<Toolchain>], setting: &Setting) -> Result<()> {
        let mut data = Data::of_file(&file.path)?;
        let is_code = tools.iter().chain([&self.toolchain]).any(|own| own.language.has_code(&file.name));
        let is_script = file.name.ends_with(".sh") || files::start_of(&file.path, 2)? == b"#!";
        if is_code || is_script || is_build_file(&file.name) {
            let bytes = std::fs::read(&file.path)?;
            let text = self.notebooks.admit(source::plain_text(&bytes, setting.encoding).text.into());
            if text.as_bytes() != bytes {
                data = Data::stored(text.as_bytes(), setting.scratch)?;
            }
        }
        self.files.insert(file.name.clone(), data);
        Ok(())
    }
}
