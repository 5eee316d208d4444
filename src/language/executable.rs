//! [`Executable`]: a built program, and how it is loaded into a sandbox.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::toolchain::Placeholders;
use super::{LoneWord, Recipe, Toolchain, java, warm};
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::files;
use crate::sandbox::{Command, Limits, PROGRAM_FOLDER, Quota, Sandbox, in_system_path, is_executable};
use crate::units::Size;

/// The grader keeps it beside a build, and it is no part of the program.
pub const LOG_FILE: &str = ".build-log";

/// Files by their paths from a program's home, which is its working folder.
pub type HomeFiles = BTreeMap<String, Data>;

/// Dropping it removes its folder.
pub struct Executable {
    /// A hash of all that went into it, which is what it serializes as.
    pub key: Digest,
    folder: PathBuf,
    pub toolchain: Arc<Toolchain>,
    /// `None` where a part of the problem starts it in its own way.
    start: Option<Start>,
    /// Each run gets a copy of these in its working folder, and a link to each of `compiled_files`.
    data_files: Vec<(String, Size)>,
    compiled_files: Vec<String>,
    /// The caches of the libraries that it imports, of which each run gets a copy too.
    pub home_files: HomeFiles,
    /// `NAME=value` settings for every run, which win over the language's.
    pub env: Vec<String>,
    /// Whether it may trace its own threads.
    pub may_trace: bool,
    /// What a warm interpreter may load before it starts.
    modules: Vec<String>,
}

enum Start {
    /// By the language's `run` command, in this file or class and with these first arguments.
    Main(String, Vec<String>),
    /// By the words of `[build]`'s `run`, whose first stands for the executable at `path`.
    Tree { path: String, run: Vec<String>, tools: Vec<Arc<Toolchain>> },
}

impl Executable {
    /// `folder` holds what building the recipe left.
    pub fn new(recipe: &Recipe, key: Digest, folder: PathBuf) -> Result<Self, Fault> {
        let toolchain = recipe.input().toolchain.clone();
        let mut built = Self {
            key,
            folder,
            toolchain,
            start: None,
            data_files: Vec::new(),
            compiled_files: Vec::new(),
            home_files: HomeFiles::new(),
            env: Vec::new(),
            may_trace: false,
            modules: Vec::new(),
        };
        match recipe {
            Recipe::Sources(build) => {
                let no_main =
                    || Fault::rejected("no class has a `public static void main(String[] args)` method");
                let main = match built.toolchain.language.java_classes {
                    true => java::main_class(&built.folder, &build.main).ok_or_else(no_main)?,
                    false => build.main.clone(),
                };
                built.data_files = recipe.data_files();
                if built.toolchain.language.is_python() {
                    built.modules = warm::modules_for(&build.input, &main);
                }
                built.start = Some(Start::Main(main, Vec::new()));
            }
            Recipe::Script(_) => built.start = Some(Start::Main("run".into(), Vec::new())),
            Recipe::Solver(_, name) => {
                std::os::unix::fs::symlink("/proc/self/exe", built.folder.join("grader"))?;
                built.start = Some(Start::Main("grader".into(), vec!["solve".into(), name.to_string()]));
            }
            Recipe::Tree(tree) => {
                built.list_files()?;
                if let Some(run) = tree.run.clone() {
                    let path = built.program_of(recipe, &run, tree.lone_word)?;
                    built.start = Some(Start::Tree { path, run, tools: tree.tools.clone() });
                }
            }
            Recipe::Classes(_) => built.data_files = recipe.data_files(),
            Recipe::Files(_) => built.list_files()?,
        }
        Ok(built)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The library that a warm interpreter may load before it runs this code among the program's files.
    pub fn library_imported_first(&self, code: String) -> Option<String> {
        let own_files = files::below(&self.folder).map(|(name, _)| name).collect_vec();
        warm::library_imported_first(code, &own_files)
    }

    fn list_files(&mut self) -> Result<()> {
        for (name, path) in files::below(&self.folder).filter(|(name, _)| name != LOG_FILE) {
            match files::is_compiled(&files::start_of(&path, 8)?) {
                true => self.compiled_files.push(name),
                false => self.data_files.push((name, Size::bytes(path.metadata()?.len()))),
            }
        }
        Ok(())
    }

    /// The path of the executable that a tree's `run` names.
    fn program_of(&self, recipe: &Recipe, run: &[String], lone_word: LoneWord) -> Result<String, Fault> {
        let written = run[0].as_str();
        let beside_tools = recipe.toolchains().map(|own| own.path.with_file_name(written));
        let installed = match written.contains('/') {
            true => written.starts_with('/').then(|| written.into()),
            false => beside_tools
                .filter(|path| path.is_absolute() && is_executable(path))
                .chain(in_system_path(written))
                .next(),
        };
        Ok(match installed {
            _ if !written.starts_with('/') && self.folder.join(written).is_file() => {
                format!("{PROGRAM_FOLDER}/{}", written.trim_start_matches("./"))
            }
            Some(path) if run.len() > 1 || written.starts_with('/') || lone_word == LoneWord::Installed => {
                path.display().to_string()
            }
            Some(path) if lone_word == LoneWord::Unknown => {
                return Err(Fault::problem(format!(
                    "the build left no `{written}`, and the machine has one; write `run = \"./{written}\"` if students \
                     must build it, or else `run = \"{}\"`",
                    path.display()
                )));
            }
            None if run.len() > 1 && !written.contains('/') => {
                return Err(Fault::machine(format!(
                    "`run` needs `{written}`, which is not on PATH; install it"
                )));
            }
            _ => {
                let made = crate::text::list(self.compiled_files.iter().map(|name| format!("`{name}`")), 5);
                let others = if made.is_empty() { made } else { format!("; it made {made}") };
                return Err(Fault::rejected(format!("the build left no program `{written}`{others}")));
            }
        })
    }

    pub fn is_tree(&self) -> bool {
        matches!(self.start, Some(Start::Tree { .. }))
    }

    /// Whether the file that is started comes from the submission, so that it is no fault of ours if it cannot be.
    pub fn starts_own_file(&self) -> bool {
        match &self.start {
            Some(Start::Main(..)) => self.toolchain.language.id == super::sources::BINARY,
            Some(Start::Tree { path, .. }) => path.starts_with(PROGRAM_FOLDER),
            None => false,
        }
    }

    /// Readies the sandbox for a run. The program's own files come on top of `quota`.
    pub fn load(
        &self,
        sandbox: &mut Sandbox,
        quota: Quota,
        args: &[String],
        limits: Limits,
    ) -> Result<Command> {
        self.install(&[], sandbox, quota)?;
        self.command(args, limits)
    }

    /// Puts its files into the sandbox. None of them may take one of the `reserved` paths in the working folder.
    pub fn install(&self, reserved: &[String], sandbox: &mut Sandbox, quota: Quota) -> Result<()> {
        sandbox.install(Some(&self.folder))?;
        let links = self.compiled_files.iter().map(|name| (name.as_str(), Size::kib(1)));
        let own = self.data_files.iter().map(|(name, size)| (name.as_str(), *size)).chain(links);
        let caches = self.home_files.iter().map(|(name, data)| (name.as_str(), data.size));
        sandbox.clear(quota.with_room_for(own.clone().chain(caches)))?;
        let is_free = |name: &&String| !reserved.iter().any(|path| files::collide(path, name));
        for (name, data) in &self.home_files {
            if is_free(&name) && !own.clone().any(|(path, _)| files::collide(path, name)) {
                sandbox.stage(name, &mut data.reader()?)?;
            }
        }
        for name in self.data_files.iter().map(|(name, _)| name).filter(is_free) {
            // The build may have removed it.
            if self.folder.join(name).is_file() {
                sandbox.stage(name, &mut File::open(self.folder.join(name))?)?;
            }
        }
        for name in self.compiled_files.iter().filter(is_free) {
            sandbox.stage_link(name, &format!("{PROGRAM_FOLDER}/{name}"))?;
        }
        Ok(())
    }

    pub fn command(&self, args: &[String], limits: Limits) -> Result<Command> {
        let toolchain = &self.toolchain;
        let mut command = match self.start.as_ref().context("the program cannot start by itself")? {
            Start::Main(main, first_args) => {
                let placeholders = &Placeholders { main, ..Placeholders::new(limits.memory) };
                let words =
                    [&toolchain.fill(&toolchain.language.run, placeholders), first_args, args].concat();
                let mut command = Command::new(words, toolchain.environment(placeholders), limits);
                toolchain.allow_warm_start(&mut command, self.modules.clone(), &[]);
                command
            }
            Start::Tree { path, run, tools } => {
                let env = toolchain.environment_with(tools, &Placeholders::new(limits.memory));
                let words = [std::slice::from_ref(path), &run[1..], args].concat();
                Command {
                    name: self.starts_own_file().then(|| run[0].clone()),
                    ..Command::new(words, env, limits)
                }
            }
        };
        command.env.splice(..0, self.env.iter().cloned());
        command.env.extend(self.library_path());
        command.may_trace = self.may_trace;
        Ok(command)
    }

    /// A build tool records where it left a shared library, and the run may be in another folder.
    pub fn library_path(&self) -> Option<String> {
        let libraries =
            self.compiled_files.iter().filter(|name| name.ends_with(".so") || name.contains(".so."));
        let folders = libraries
            .map(|name| format!("{{work}}/{}", name.rsplit_once('/').map_or("", |(folder, _)| folder)));
        let path = folders.unique().take(20).join(":");
        (!path.is_empty()).then(|| format!("LD_LIBRARY_PATH={path}"))
    }
}

impl Serialize for Executable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
