//! [`Toolchain`]: a language's tool as installed here, and its commands with their placeholders filled in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::installation::{Installation, ask, change_stamp, inspect, installed_with, on_path, stamps};
use super::{Language, packages};
use crate::digest::Digest;
use crate::sandbox::{SYSTEM_PATH, in_system_path};
use crate::units::Size;

/// Before glibc 2.34, a static program that starts a C++ thread crashes without the whole of this library.
const STATIC: [&str; 2] = ["-static", "-Wl,--whole-archive,-lpthread,--no-whole-archive"];
/// A C++ library that was built for such a glibc refers to these only weakly, so a static link would leave them out.
const THREAD_FUNCTIONS: &str = "-Wl,-u,__pthread_key_create,-u,pthread_key_create,-u,pthread_key_delete,\
    -u,pthread_getspecific,-u,pthread_setspecific,-u,pthread_once,-u,pthread_create,-u,pthread_join,-u,pthread_detach,\
    -u,pthread_mutex_lock,-u,pthread_mutex_unlock,-u,pthread_mutex_destroy,-u,pthread_cond_wait,-u,pthread_cond_signal,\
    -u,pthread_cond_broadcast,-u,pthread_cond_destroy";
/// GCC's linker would offer each object of a static library to the optimiser's plugin. The program is the same without.
const NO_PLUGIN: &str = "-fno-use-linker-plugin";

#[derive(Debug)]
pub struct Toolchain {
    pub language: Language,
    /// Empty for a language without a tool.
    pub path: PathBuf,
    runtime: Option<PathBuf>,
    pub version: String,
    /// What the sandbox must show beyond the system's folders.
    pub needed: Vec<PathBuf>,
    /// The folders of the packages that are installed for an interpreter.
    pub packages: Vec<PathBuf>,
    /// Changes whenever the tool, its version or its flags do.
    pub identity: Digest,
    /// Whether gold is installed, and the compile command is ours to add it to.
    pub has_fast_linker: bool,
    links_statically: bool,
}

impl serde::Serialize for Toolchain {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.identity.serialize(serializer)
    }
}

/// The values of the placeholders that depend on the program and its limits.
pub struct Placeholders<'a> {
    pub main: &'a str,
    pub sources: &'a [String],
    pub memory: Size,
    /// Without one, the words and settings that name it are left out.
    pub library: Option<&'a Path>,
}

impl Placeholders<'_> {
    /// For a command that names no file.
    pub fn new(memory: Size) -> Self {
        Self { main: "", sources: &[], memory, library: None }
    }
}

impl Toolchain {
    /// The error says what to install or change.
    pub fn find(language: &Language) -> Result<Self, String> {
        let Installation { path, version, mut needed } = first_working_tool(language)?;
        let runtime = language.runtime.as_ref().map(|name| {
            let missing = || format!("{} needs `{name}`, which is not on PATH; install it", language.name);
            on_path(name).into_iter().find_map(|file| file.canonicalize().ok()).ok_or_else(missing)
        });
        let runtime = runtime.transpose()?;
        needed.extend(runtime.iter().flat_map(|runtime| installed_with(language, runtime, &[])));
        let has_library = |name: &String| {
            ask(&path, &[format!("-print-file-name={name}")]).is_ok_and(|found| found.starts_with('/'))
        };
        let links_statically = language.compile.iter().any(|word| word == "{static}")
            && language.static_libraries.iter().all(has_library);
        let packages = packages::folders(&path, &needed);
        let stamps = stamps(language, &path, &packages);
        let tools = (path.as_os_str(), runtime.as_deref().map(change_stamp));
        let gold = in_system_path("ld.gold").filter(|_| language.is_c_or_cpp() && !language.has_own_compile);
        let linking = (links_statically, gold.as_deref().map(change_stamp));
        let identity = Digest::of(&(language, tools, &version, linking, stamps));
        Ok(Self {
            language: language.clone(),
            path,
            runtime,
            version,
            needed,
            packages,
            identity,
            has_fast_linker: gold.is_some(),
            links_statically,
        })
    }

    /// The commands that build and run, as reports record them.
    pub fn commands(&self) -> [Vec<String>; 2] {
        [&self.language.compile, &self.language.run].map(|command| self.with_tool(command).collect())
    }

    fn with_tool(&self, command: &[String]) -> impl Iterator<Item = String> {
        let bin = self.path.parent().unwrap_or(&self.path).to_string_lossy();
        let tool = self.path.to_string_lossy();
        let runtime = self.runtime.as_deref().unwrap_or(&self.path).to_string_lossy();
        command.iter().flat_map(move |word| match word.as_str() {
            "{static}" if self.links_statically => {
                let is_cpp = self.language.static_libraries.iter().any(|name| name == "libstdc++.a");
                let needs_no_plugin =
                    !self.version.contains("clang") && !command.iter().any(|word| word.starts_with("-flto"));
                let mut words = Vec::from(STATIC.map(String::from));
                words.extend(is_cpp.then(|| THREAD_FUNCTIONS.into()));
                words.extend(needs_no_plugin.then(|| NO_PLUGIN.into()));
                words
            }
            "{static}" => Vec::new(),
            _ => vec![word.replace("{tool}", &tool).replace("{bin}", &bin).replace("{runtime}", &runtime)],
        })
    }

    pub fn fill(&self, words: &[String], placeholders: &Placeholders) -> Vec<String> {
        let memory_mib = placeholders.memory.as_kib() / 1024;
        // A runtime needs room beside its heap, and beneath its deepest frame.
        let heap_mib = memory_mib.saturating_sub(48).max(memory_mib / 2).max(8);
        let stack_kib = placeholders.memory.as_kib().min(1 << 20) / 8 * 7;
        let fill = |word: String| match word.as_str() {
            "{sources}" => placeholders.sources.to_vec(),
            _ if !word.contains('{') => vec![word],
            _ if word.contains("{library}") => Vec::from_iter(
                placeholders.library.map(|folder| word.replace("{library}", &folder.to_string_lossy())),
            ),
            _ => vec![
                word.replace("{heap_mib}", &heap_mib.to_string())
                    .replace("{stack_kib}", &stack_kib.to_string())
                    .replace("{program}", crate::sandbox::PROGRAM_FOLDER)
                    .replace("{main}", placeholders.main),
            ],
        };
        let mut filled: Vec<_> = self.with_tool(words).flat_map(fill).collect();
        if let Some(first) = filled.first_mut().filter(|first| !first.contains(['/', '=']))
            && let Some(found) = in_system_path(first)
        {
            *first = found.to_string_lossy().into_owned();
        }
        filled
    }

    pub fn environment(&self, placeholders: &Placeholders) -> Vec<String> {
        self.environment_with(&[], placeholders)
    }

    /// Where two set one variable, the earlier counts.
    pub fn environment_with(&self, others: &[Arc<Self>], placeholders: &Placeholders) -> Vec<String> {
        let all = || [self].into_iter().chain(others.iter().map(Arc::as_ref));
        let mut settings: Vec<_> = all().flat_map(|own| own.fill(&own.language.env, placeholders)).collect();
        let tools = all().flat_map(|own| [&own.path].into_iter().chain(&own.runtime));
        // A system folder would hide the tools after it, and it ends the list anyway.
        let is_own = |tool: &&PathBuf| {
            others.is_empty() || !SYSTEM_PATH.split(':').any(|folder| tool.parent() == Some(folder.as_ref()))
        };
        let tools = tools.filter(is_own);
        let folders: String =
            tools.filter_map(|tool| Some(format!("{}:", tool.parent()?.display()))).collect();
        settings.push(format!("PATH={folders}{SYSTEM_PATH}"));
        settings
    }
}

/// A shim may stand for nothing here, with a working tool further along PATH. A language without a tool gets an
/// empty installation.
fn first_working_tool(language: &Language) -> Result<Installation, String> {
    let Some(first) = language.tools.first() else { return Ok(Installation::default()) };
    let install = language.install.as_ref().unwrap_or(first);
    let mut failure = format!("{} needs `{first}`, which is not on PATH; install {install}", language.name);
    for tool in language.tools.iter().flat_map(|tool| on_path(tool)) {
        match inspect(language, &tool) {
            Ok(installation) => return Ok(installation),
            Err(cause) => {
                failure =
                    format!("{} does not work ({cause}); repair it, or install {install}", tool.display());
            }
        }
    }
    Err(failure)
}

/// Whether `{static}` put this word into a command.
pub fn is_for_static(word: &str) -> bool {
    STATIC.contains(&word) || [THREAD_FUNCTIONS, NO_PLUGIN].contains(&word)
}
