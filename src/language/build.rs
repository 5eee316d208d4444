//! Running a compiler in the sandbox, once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::toolchain::Placeholders;
use super::{BuildInput, BuildLimits, SourceBuild, Toolchain, first_error, warm};
use crate::data::Data;
use crate::fault::Fault;
use crate::sandbox::{Command, Ending, Input, Limits, MOST_TASKS, Quota, Sandbox, Stop};
use crate::text;
use crate::units::{Size, show_duration};

pub(super) const QUOTA: Quota = Quota::of(Size::mib(512));
const MOST_OUTPUT: Size = Size::mib(8);
const KEPT_OUTPUT: usize = 6000;
/// With a large header in memory, GCC otherwise spends much of its time looking for garbage.
const LAZY_COLLECTION: &str = "--param=ggc-min-heapsize=400000";

pub const FAST_LINKER: &str = "-fuse-ld=gold";

pub(super) const BUILD_SCRIPT: &str =
    "if [ \"$(head -c 2 build)\" = '#!' ]; then ./build; else sh ./build; fi";
/// Go's standard library takes about half a minute, and is a few thousand files.
const LIBRARY_LIMITS: BuildLimits = BuildLimits { time: Duration::from_secs(900), memory: Size::mib(4096) };
const LIBRARY_QUOTA: Quota = Quota { size: Size::mib(2048), files: 50_000 };

/// What was built or found out once for a toolchain, and that no build can change.
#[derive(Clone, Copy, Default)]
pub struct Prebuilt<'a> {
    /// Made by [`precompile_header`].
    pub headers: Option<&'a Path>,
    /// Made by [`build_library`].
    pub library: Option<&'a Path>,
    pub links_fast: bool,
}

pub struct Compiled {
    /// The compiler's warnings, or why there is no program.
    pub result: Result<String, Fault>,
    /// Whether a busy machine could have caused the failure.
    pub is_doubtful: bool,
}

/// The language's own command, with this build's changes to it. It is empty if nothing is compiled.
pub(super) fn command(build: &SourceBuild, placeholders: &Placeholders, prebuilt: Prebuilt) -> Vec<String> {
    let toolchain = &build.input.toolchain;
    let mut args = toolchain.fill(&toolchain.language.compile, placeholders);
    args.retain(|word| !build.dropped_options.contains(word));
    args.extend(build.options.iter().cloned());
    args.extend(prebuilt.links_fast.then(|| FAST_LINKER.into()));
    if let Some(folder) = prebuilt.headers {
        args.extend([format!("-I{}", folder.display()), LAZY_COLLECTION.into()]);
    }
    args
}

/// Runs `args` among the files, and keeps what that leaves in `into`. Without `args` the files are copied.
pub(super) fn compile_with(
    args: Vec<String>,
    input: &BuildInput,
    placeholders: &Placeholders,
    sandbox: &mut Sandbox,
    into: &Path,
) -> Result<Compiled> {
    if args.is_empty() {
        input.files.iter().try_for_each(|(name, data)| save(into, name, &mut data.reader()?))?;
        return Ok(Compiled { result: Ok(String::new()), is_doubtful: false });
    }
    let env = input.toolchain.environment(placeholders);
    let compiled = run_compiler(args, env, &input.files, input.limits, QUOTA, sandbox)?;
    if compiled.result.is_ok() {
        save_all(&input.files, sandbox, into)?;
    }
    Ok(compiled)
}

/// Runs the language's `library` command, which may write nothing.
pub fn build_library(toolchain: &Toolchain, sandbox: &mut Sandbox, into: &Path) -> Result<()> {
    let placeholders = Placeholders::new(LIBRARY_LIMITS.memory);
    let args = toolchain.fill(&toolchain.language.library, &placeholders);
    let env = toolchain.environment(&placeholders);
    run_compiler(args, env, &BTreeMap::new(), LIBRARY_LIMITS, LIBRARY_QUOTA, sandbox)?.result?;
    save_all(&BTreeMap::new(), sandbox, into)
}

/// Precompiles the language's header with the same flags as its programs.
pub fn precompile_header(toolchain: &Toolchain, sandbox: &mut Sandbox, into: &Path) -> Result<()> {
    let header = toolchain.language.precompiled_header.as_ref().context("it has no such header")?;
    ensure!(!toolchain.version.contains("clang"), "Clang does not look for one along the include path");
    let limits = BuildLimits::default();
    let sources = [LAZY_COLLECTION, "-c", "-x", "c++-header", "wrapper.h"].map(String::from);
    let placeholders = Placeholders { main: "", sources: &sources, memory: limits.memory, library: None };
    let args = toolchain.fill(&toolchain.language.compile, &placeholders);
    let files = [("wrapper.h".into(), Data::from_bytes(format!("#include <{header}>\n").as_bytes()))].into();
    run_compiler(args, toolchain.environment(&placeholders), &files, limits, QUOTA, sandbox)?.result?;
    save(into, &format!("{header}.gch"), &mut sandbox.collect("main").context("the compiler wrote nothing")?)
}

pub(super) fn run_compiler(
    args: Vec<String>,
    env: Vec<String>,
    files: &BTreeMap<String, Data>,
    BuildLimits { time, memory }: BuildLimits,
    quota: Quota,
    sandbox: &mut Sandbox,
) -> Result<Compiled> {
    let quota = quota.with_room_for(files.iter().map(|(name, data)| (name.as_str(), data.size)));
    sandbox.install(None)?;
    // Some compilers write a file for each source.
    sandbox.clear(Quota { files: quota.files + files.len() as u64, ..quota })?;
    for (name, data) in files {
        sandbox.stage(name, &mut data.reader()?)?;
    }
    let limits = Limits { cpu: time, wall: time, patient: true, memory, output: MOST_OUTPUT };
    let mut command = Command::new(args, env, limits);
    warm::allow_for_syntax_check(&mut command, sandbox)?;
    let mut printed = Vec::new();
    let ending = sandbox.run_merged(&command, &Input::new(io::empty())?.open()?, &mut printed)?.usage.ending;
    // Maven prints colour codes even to a pipe.
    let printed = anstream::adapter::strip_bytes(&printed).into_vec();
    let output = kept_output(&printed, ending == Ending::Exited(0), sandbox);

    let fault = match ending {
        Ending::Exited(0) => return Ok(Compiled { result: Ok(output), is_doubtful: false }),
        Ending::Stopped(Stop::Cpu | Stop::Wall) => exceeded(format!("time limit of {}", show_duration(time))),
        Ending::Stopped(Stop::Memory) => exceeded(format!("memory limit of {memory}")),
        Ending::Stopped(Stop::Output) => exceeded(format!("output limit of {MOST_OUTPUT}")),
        Ending::Stopped(Stop::Tasks) => exceeded(format!("limit of {MOST_TASKS} processes")),
        Ending::Stopped(Stop::Disk) => exceeded(format!("file size limit of {}", QUOTA.size)),
        Ending::Stopped(Stop::Starved | Stop::Cancelled | Stop::Killed) => {
            Fault::machine("the machine is too busy, or too short of memory, to compile; try a lower --jobs")
        }
        Ending::NotStarted(code) => {
            let message = format!("cannot start {}: {}", command.args[0], io::Error::from_raw_os_error(code));
            Fault { may_go_away: true, ..Fault::rejected(message) }
        }
        _ => rejection(&output),
    };
    let is_doubtful = !fault.is_submissions() || matches!(ending, Ending::Stopped(Stop::Cpu | Stop::Wall));
    Ok(Compiled { result: Err(Fault { compiler_output: output, ..fault }), is_doubtful })
}

fn exceeded(what: String) -> Fault {
    Fault::rejected(format!("the compiler exceeded its {what}"))
}

/// The start, or the part from the first error on if a talkative build has it further down.
fn kept_output(printed: &[u8], has_worked: bool, sandbox: &Sandbox) -> String {
    let mut start = 0;
    if !has_worked && printed.len() > KEPT_OUTPUT {
        let whole = String::from_utf8_lossy(printed);
        let line = first_error::telling_line(&whole);
        let found = line.and_then(|line| memchr::memmem::find(printed, line.as_bytes()));
        start = found.filter(|at| *at > KEPT_OUTPUT - 1000).unwrap_or(0);
    }
    let end = printed.len().min(start + KEPT_OUTPUT);
    let before = if start > 0 { "[the start is left out]\n" } else { "" };
    let after = if end < printed.len() { "\n[the rest is left out]\n" } else { "" };
    format!("{before}{}{after}", text::from_output(&sandbox.without_own_paths(printed[start..end].into())))
}

fn rejection(output: &str) -> Fault {
    if first_error::own_lines(output).any(|line| line.contains("undefined reference to `main'")) {
        return Fault::rejected("it has no main function");
    }
    let line = &first_error::of(output);
    // The kernel tells only the compiler that its assembler or linker wrote too much. An error in the
    // program has a line number, and this one has none.
    let has_line_number = line.split(':').any(|part| part.parse::<u32>().is_ok());
    let signs = ["File size limit exceeded", "File too large", "No space left"];
    if !has_line_number && signs.iter().any(|sign| line.contains(sign)) {
        return exceeded(format!("file size limit of {}", QUOTA.size));
    }
    let lacks_file = ["No such file", "not found", "Could NOT find"].iter().any(|sign| line.contains(sign));
    Fault { may_go_away: lacks_file, is_quote: true, ..Fault::rejected(text::shorten(line, 200)) }
}

/// Keeps what the compiler left, but for its caches.
fn save_all(sources: &BTreeMap<String, Data>, sandbox: &Sandbox, into: &Path) -> Result<()> {
    let is_litter = |name: &String| {
        !sources.contains_key(name) && (name.starts_with('.') || name.contains("__pycache__/"))
    };
    for name in sandbox.files_left().iter().filter(|name| !is_litter(name)) {
        if let Some(mut file) = sandbox.collect(name) {
            save(into, name, &mut file)?;
        }
    }
    Ok(())
}

pub fn save(folder: &Path, name: &str, content: &mut impl io::Read) -> Result<()> {
    let path = folder.join(name);
    let mut save = || {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create(&path)?;
        io::copy(content, &mut file)?;
        file.flush()
    };
    save().with_context(|| format!("cannot write {}", path.display()))
}
