//! [`Recipe`]: everything that goes into one build. Its digest is the key of that build in the cache.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::installation::ChangeStamp;
use super::notebook::{self, Notebooks};
use super::sources::Project;
use super::toolchain::Toolchain;
use crate::data::Data;
use crate::digest::Digest;
use crate::source::{Parser, Source, quoted_include};
use crate::units::Size;

/// The tools' caches and temporary files stay out of the tree. Go ignores a module that lies in TMPDIR.
pub const OWN_FOLDER: &str = ".grader";
/// A recipe's files in this folder come first on PATH.
pub const OWN_TOOLS: &str = ".grader/bin";

#[derive(Clone, Copy, Debug, Serialize)]
pub struct BuildLimits {
    pub time: Duration,
    pub memory: Size,
}

impl Default for BuildLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: Size::mib(1024) }
    }
}

#[derive(Clone, Serialize)]
pub enum Recipe {
    /// The language's own commands build and start it.
    Sources(SourceBuild),
    /// Its own script `build` makes it, and `run` starts it.
    Script(SourceBuild),
    /// The problem's `[build]` makes it.
    Tree(TreeBuild),
    /// The grader's own binary, as the built-in solver of this name.
    Solver(BuildInput, &'static str),
    /// Java classes that a part of the problem starts in its own way.
    Classes(ClassBuild),
    /// Files that are only copied, for a part of the problem to start in its own way.
    Files(BuildInput),
}

/// What every build starts from.
#[derive(Clone, Serialize)]
pub struct BuildInput {
    pub toolchain: Arc<Toolchain>,
    pub limits: BuildLimits,
    /// Sources and headers are in UTF-8 by now, and every name is one that the toolchain can use.
    pub files: BTreeMap<String, Data>,
    /// The names of the files that come from the problem.
    pub supplied: Vec<String>,
    pub notebooks: Notebooks,
}

#[derive(Clone, Serialize)]
pub struct SourceBuild {
    pub input: BuildInput,
    pub main: String,
    /// The files that the compiler is given.
    pub sources: Vec<String>,
    /// What the `#!` line of `main` starts, since a new version of it can change a result.
    pub(super) interpreter: Option<ChangeStamp>,
    /// A source was handed in as `.C`, which is C to Windows and C++ to GCC.
    pub(super) may_be_cpp: bool,
    /// Ever larger sets of the program's own sources that it may not need.
    pub(super) spare: Vec<Vec<String>>,
    pub(super) project: Option<Project>,
    /// These are added to the compiler's command, and `dropped_options` are taken out of it.
    pub options: Vec<String>,
    pub dropped_options: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct TreeBuild {
    pub input: BuildInput,
    /// A line for sh.
    pub command: String,
    /// `None` where a part of the problem starts it in its own way.
    pub run: Option<Vec<String>>,
    pub lone_word: LoneWord,
    /// What it may call besides its own toolchain.
    pub tools: Vec<Arc<Toolchain>>,
}

/// What a `run` of one word names, where the machine has a program of that name too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoneWord {
    Built,
    Installed,
    Unknown,
}

#[derive(Clone, Serialize)]
pub struct ClassBuild {
    pub input: BuildInput,
    pub sources: Vec<String>,
    /// The jars lie in another folder in every run, so `jars` is hashed in place of this.
    #[serde(skip)]
    pub class_path: String,
    pub jars: Digest,
    /// A class on the class path that compiles in place of javac, with its first arguments. Most builds have none.
    pub compiler: Vec<String>,
}

impl SourceBuild {
    pub(super) fn empty(input: BuildInput) -> Self {
        Self {
            input,
            main: String::new(),
            sources: Vec::new(),
            interpreter: None,
            may_be_cpp: false,
            spare: Vec::new(),
            project: None,
            options: Vec::new(),
            dropped_options: Vec::new(),
        }
    }

    pub fn with_option(mut self, option: &str) -> Self {
        self.options.push(option.into());
        self
    }
}

impl Recipe {
    pub fn input(&self) -> &BuildInput {
        match self {
            Self::Sources(build) | Self::Script(build) => &build.input,
            Self::Tree(build) => &build.input,
            Self::Classes(build) => &build.input,
            Self::Solver(input, _) | Self::Files(input) => input,
        }
    }

    /// All that the build may call. The first is the one that the program is written for.
    pub fn toolchains(&self) -> impl Iterator<Item = &Arc<Toolchain>> {
        let tools = if let Self::Tree(tree) = self { &tree.tools[..] } else { &[] };
        [&self.input().toolchain].into_iter().chain(tools)
    }

    /// The files that are no code, which the program expects beside it when it runs.
    pub fn data_files(&self) -> Vec<(String, Size)> {
        let BuildInput { toolchain, files, .. } = self.input();
        let is_code = |name: &str| match self {
            Self::Script(_) => true,
            Self::Sources(build) if build.main == name => true,
            _ => toolchain.language.has_code(name),
        };
        files
            .iter()
            .filter(|(name, _)| !is_code(name))
            .map(|(name, data)| (name.clone(), data.size))
            .collect()
    }

    /// Whether the precompiled header can stand in. Even a macro before it could change its meaning,
    /// and the program's own files could shadow the headers that it includes.
    pub fn begins_with_precompiled_header(&self) -> bool {
        let Self::Sources(SourceBuild { input, main, options, .. }) = self else { return false };
        let Some(header) = &input.toolchain.language.precompiled_header else { return false };
        options.is_empty()
            && input.files.len() == 1
            && input.source(&Parser::default(), main).is_ok_and(|only| only.begins_by_including(header))
    }
}

impl BuildInput {
    pub fn new(toolchain: Arc<Toolchain>, limits: BuildLimits) -> Self {
        Self { toolchain, limits, files: BTreeMap::new(), supplied: Vec::new(), notebooks: Notebooks::None }
    }

    pub fn source<'p>(&self, parser: &'p Parser, name: &str) -> Result<Source<'p>> {
        let mut bytes = Vec::new();
        self.files.get(name).context("a source is missing")?.reader()?.read_to_end(&mut bytes)?;
        let text = notebook::restored(String::from_utf8_lossy(&bytes).into());
        Ok(Source::new(parser, name, text, self.toolchain.language.is_script()))
    }

    pub(super) fn code_files(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|name| self.toolchain.language.has_code(name))
    }

    /// A source that another includes would be compiled twice. With `only_live`, an `#include` that is
    /// commented out or switched off does not count.
    pub fn without_included(&self, parser: &Parser, all: &[String], only_live: bool) -> Result<Vec<String>> {
        let base = |path: &str| Path::new(path).file_name().unwrap_or_default().to_owned();
        let mut compiled: std::collections::HashSet<_> = all.iter().map(|name| base(name)).collect();
        let searched =
            self.files.keys().filter(|name| all.len() > 1 && self.files[*name].size <= Size::mib(16));
        for name in searched {
            let source = self.source(parser, name)?;
            let mut included: Vec<_> = source.text().lines().filter_map(quoted_include).map(base).collect();
            if only_live && included.iter().any(|name| compiled.contains(name)) {
                included = source.includes().map(base).collect();
            }
            for name in &included {
                compiled.remove(name);
            }
        }
        Ok(all.iter().filter(|name| compiled.contains(&base(name))).cloned().collect())
    }

    /// The sources and headers that the program's author wrote, as far as they are small enough to read through.
    pub fn own_code<'a>(&'a self, parser: &'a Parser) -> Vec<(&'a str, Source<'a>)> {
        let is_own = |name: &&String| !self.supplied.contains(name) && self.files[*name].size <= Size::mib(1);
        let names = self.code_files().filter(is_own).take(200);
        names.filter_map(|name| Some((name.as_str(), self.source(parser, name).ok()?))).collect()
    }
}
