//! Compiling a [`Recipe`] in the sandbox, and the [`Executable`] that comes of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::remedies::Remedy;
use super::toolchain::Filling;
use super::{Obstacle, Recipe, Toolchain, java};
use crate::sandbox::{Command, Ending, Input, Limits, MOST_TASKS, Sandbox, Stop};
use crate::text;
use crate::units::{Size, show_duration};

const QUOTA: Size = Size::mib(512);
const MOST_OUTPUT: Size = Size::mib(8);
const KEPT_OUTPUT: usize = 6000;
/// With a large header in memory, GCC otherwise spends much of its time looking for garbage.
const LAZY_COLLECTION: &str = "--param=ggc-min-heapsize=400000";

/// The filter refuses chmod, and every built file is made executable anyway.
const BUILD_SCRIPT: &str = "mkdir .bin && ln -s /bin/true .bin/chmod && PATH=\"$PWD/.bin:$PATH\" && \
    if [ \"$(head -c 2 build)\" = '#!' ]; then ./build; else sh ./build; fi";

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

/// What the compiler said.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Compiled {
    /// Why there is no program, if there is none.
    pub failure: Option<String>,
    pub output: String,
}

/// Builds into the empty folder `into`. `headers` is a folder made by [`precompile_header`].
pub fn compile(
    recipe: &Recipe,
    limits: BuildLimits,
    headers: Option<&Path>,
    sandbox: &mut Sandbox,
    into: &Path,
) -> Result<Compiled> {
    let mut compiled = compile_once(recipe, limits, headers, sandbox, into)?;
    // A precompiled header must not change what compiles, nor what the errors say.
    if headers.is_some() && compiled.failure.is_some() {
        compiled = compile_once(recipe, limits, None, sandbox, into)?;
    }
    if compiled.failure.is_some() {
        for Remedy { recipe, note } in recipe.remedies(&compiled.output) {
            if let Compiled { failure: None, output } = compile_once(&recipe, limits, None, sandbox, into)? {
                return Ok(Compiled { failure: None, output: note + &output });
            }
        }
    }
    Ok(compiled)
}

fn compile_once(
    recipe: &Recipe,
    limits: BuildLimits,
    headers: Option<&Path>,
    sandbox: &mut Sandbox,
    into: &Path,
) -> Result<Compiled> {
    let toolchain = &recipe.toolchain;
    let filling = Filling { main: &recipe.main, sources: &recipe.sources, memory: limits.memory };
    let mut args = match recipe.has_build_script {
        true => ["/bin/sh", "-c", BUILD_SCRIPT].map(String::from).into(),
        false => toolchain.fill(&toolchain.language.compile, &filling),
    };
    if args.is_empty() {
        recipe.files.iter().try_for_each(|(name, bytes)| save(into, name, &mut &bytes[..]))?;
        return Ok(Compiled::default());
    }
    args.retain(|word| !recipe.avoids_static || word != "-static");
    args.extend(recipe.options.iter().cloned());
    args.extend(
        headers.into_iter().flat_map(|folder| [format!("-I{}", folder.display()), LAZY_COLLECTION.into()]),
    );
    let files = recipe.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
    let compiled = run_compiler(args, toolchain.environment(&filling), files, limits, sandbox)?;
    if compiled.failure.is_none() {
        let is_litter = |name: &String| {
            !recipe.files.contains_key(name) && (name.starts_with('.') || name.contains("__pycache__/"))
        };
        for name in sandbox.files_left().iter().filter(|name| !is_litter(name)) {
            if let Some(mut file) = sandbox.collect(name) {
                save(into, name, &mut file)?;
            }
        }
    }
    Ok(compiled)
}

/// Precompiles the language's header with the same flags as its programs, and says whether it could.
pub fn precompile_header(toolchain: &Toolchain, sandbox: &mut Sandbox, into: &Path) -> Result<bool> {
    // Clang does not look for precompiled headers along the include path.
    let Some(header) =
        toolchain.language.precompiled_header.as_ref().filter(|_| !toolchain.version.contains("clang"))
    else {
        return Ok(false);
    };
    let limits = BuildLimits::default();
    let sources = [LAZY_COLLECTION, "-c", "-x", "c++-header", "wrapper.h"].map(String::from);
    let filling = Filling { main: "", sources: &sources, memory: limits.memory };
    let args = toolchain.fill(&toolchain.language.compile, &filling);
    let wrapper = format!("#include <{header}>\n");
    let files = [("wrapper.h", wrapper.as_bytes())].into_iter();
    let compiled = run_compiler(args, toolchain.environment(&filling), files, limits, sandbox)?;
    let Some(mut built) = sandbox.collect("main").filter(|_| compiled.failure.is_none()) else {
        return Ok(false);
    };
    save(into, &format!("{header}.gch"), &mut built).map(|()| true)
}

fn run_compiler<'a>(
    args: Vec<String>,
    env: Vec<String>,
    files: impl Iterator<Item = (&'a str, &'a [u8])>,
    limits: BuildLimits,
    sandbox: &mut Sandbox,
) -> Result<Compiled> {
    sandbox.install(None)?;
    sandbox.clear(QUOTA)?;
    for (name, mut bytes) in files {
        sandbox.stage(name, &mut bytes)?;
    }
    let BuildLimits { time, memory } = limits;
    let command = Command {
        args,
        env,
        limits: Limits { cpu: time, wall: time, patient: true, memory, output: MOST_OUTPUT },
    };
    let mut printed = Vec::new();
    let ending = sandbox.run_merged(&command, &Input::new(io::empty())?.open()?, &mut printed)?.usage.ending;
    let is_cut = printed.len() > KEPT_OUTPUT;
    printed.truncate(KEPT_OUTPUT);
    let mut output = text::from_output(&sandbox.without_own_paths(printed));
    output.push_str(if is_cut { "\n[the rest is left out]\n" } else { "" });
    let exceeded = |what: String| Some(format!("the compiler exceeded its {what}"));
    let is_full = ["File size limit exceeded", "File too large", "No space left on device"]
        .iter()
        .any(|sign| output.contains(sign));
    let failure = match ending {
        Ending::Exited(0) => None,
        Ending::Stopped(Stop::Cpu | Stop::Wall) => exceeded(format!("time limit of {}", show_duration(time))),
        Ending::Stopped(Stop::Memory) => exceeded(format!("memory limit of {memory}")),
        Ending::Stopped(Stop::Output) => exceeded(format!("output limit of {MOST_OUTPUT}")),
        Ending::Stopped(Stop::Tasks) => exceeded(format!("limit of {MOST_TASKS} processes")),
        Ending::Stopped(Stop::Starved | Stop::Cancelled) | Ending::Signalled(libc::SIGKILL) => {
            bail!("the machine is too busy, or too short of memory, to compile; try a lower --jobs")
        }
        _ if is_full || ending == Ending::Stopped(Stop::Disk) => {
            exceeded(format!("file size limit of {QUOTA}"))
        }
        Ending::NotStarted(code) => {
            Some(format!("cannot start {}: {}", command.args[0], io::Error::from_raw_os_error(code)))
        }
        _ => Some(first_error(&output)),
    };
    Ok(Compiled { failure, output })
}

fn first_error(output: &str) -> String {
    if output.contains("undefined reference to `main'") {
        return "it has no main function".into();
    }
    let lines = || output.lines().map(str::trim);
    let telling = ["error:", "error[", "Error:", "undefined reference", "multiple definition"];
    let line = lines()
        .find(|line| telling.iter().any(|sign| line.contains(sign)))
        .or(lines().find(|line| !line.is_empty() && !line.starts_with('#')));
    line.map_or("the compiler failed without a message".into(), |line| text::shorten(line, 200).into_owned())
}

fn save(folder: &Path, name: &str, content: &mut impl io::Read) -> Result<()> {
    let path = folder.join(name);
    let mut save = || {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create(&path)?;
        io::copy(content, &mut file)?;
        file.flush()
    };
    save().with_context(|| format!("cannot write {}", path.display()))
}

/// A built program. It owns its folder.
pub struct Executable {
    folder: PathBuf,
    pub toolchain: Arc<Toolchain>,
    main: String,
    first_args: Vec<String>,
    data_files: Vec<String>,
}

impl Executable {
    pub fn new(recipe: &Recipe, folder: PathBuf) -> Result<Self, Obstacle> {
        let (toolchain, main) = (recipe.toolchain.clone(), recipe.main.clone());
        let mut built =
            Self { folder, toolchain, main, first_args: Vec::new(), data_files: recipe.data_files() };
        if built.toolchain.language.java_classes {
            let reason = "no class has a `public static void main(String[] args)` method".into();
            built.main = java::main_class(&built.folder, &built.main)
                .ok_or(Obstacle::Rejected { reason, output: String::new() })?;
        }
        Ok(built)
    }

    /// The grader's own binary with these arguments. `toolchain` is that of ready executables.
    pub fn own_binary(toolchain: Arc<Toolchain>, folder: PathBuf, first_args: Vec<String>) -> Result<Self> {
        std::os::unix::fs::symlink("/proc/self/exe", folder.join("grader"))?;
        Ok(Self { folder, toolchain, main: "grader".into(), first_args, data_files: Vec::new() })
    }

    /// Readies the sandbox for a run, with `room` for files beyond the program's own.
    pub fn load(
        &self,
        sandbox: &mut Sandbox,
        room: Size,
        args: &[String],
        limits: Limits,
    ) -> Result<Command> {
        let data =
            self.data_files.iter().filter_map(|name| Some((name, File::open(self.folder.join(name)).ok()?)));
        let data: Vec<_> = data.collect();
        let data_size = data.iter().filter_map(|(_, file)| file.metadata().ok()).map(|meta| meta.len()).sum();
        sandbox.install(Some(&self.folder))?;
        sandbox.clear(room + Size::bytes(data_size))?;
        for (name, mut file) in data {
            sandbox.stage(name, &mut file)?;
        }
        let filling = Filling { main: &self.main, sources: &[], memory: limits.memory };
        let mut words = self.toolchain.fill(&self.toolchain.language.run, &filling);
        words.extend(self.first_args.iter().chain(args).cloned());
        Ok(Command { args: words, env: self.toolchain.environment(&filling), limits })
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
