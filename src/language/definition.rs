//! [`Definition`]: a language as written, and the [`Language`] that definitions add up to.

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sources::extension_of;
use crate::sandbox::in_system_path;
use crate::settings::{Texts, Words};
use crate::text::is_among;

const PLACEHOLDERS: &[&str] = &[
    "tool",
    "bin",
    "sources",
    "main",
    "program",
    "static",
    "heap_mib",
    "stack_kib",
    "work",
    "runtime",
    "library",
];

/// Who wrote a definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    /// Problems come from strangers, so they may not run or expose anything outside the sandbox.
    Problem,
}

/// A language. When a built-in one is changed, keys that are left out keep their values.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    /// What messages call it.
    name: Option<String>,
    /// The extensions of its sources.
    extensions: Option<Texts>,
    /// The extensions of files that belong with sources but are not compiled by themselves.
    headers: Option<Texts>,
    /// A regular expression that matches a source in which a program can start.
    entry: Option<String>,
    /// Whether files are named after their public class, and `{main}` is a class, as in Java.
    java_classes: Option<bool>,
    /// The compiler or interpreter; of several, the first that is on PATH.
    tool: Option<Texts>,
    /// A second tool that programs need, such as `java` for Kotlin. It is found on PATH, and is `{runtime}`.
    runtime: Option<String>,
    /// What to install when the tool is missing.
    install: Option<String>,
    /// The Debian and Ubuntu packages that a handout's scripts install for it.
    apt: Option<Texts>,
    /// The arguments with which the tool prints its version.
    version: Option<Words>,
    /// The arguments with which the tool prints its real path or its installation's folders.
    locate: Option<Words>,
    /// A regular expression whose first group picks those paths from that output.
    locate_pattern: Option<String>,
    /// More that the sandbox must show: absolute paths, or paths within the installation.
    reads: Option<Texts>,
    /// The command that builds or checks the sources, in their folder.
    compile: Option<Words>,
    /// `{static}` is `-static` if the tool finds all of these libraries, and otherwise nothing.
    static_libraries: Option<Texts>,
    /// A header that GCC precompiles for the sources that begin by including it.
    precompiled_header: Option<String>,
    /// A command that is run once, before the first build. Builds can read what it writes, in `{library}`.
    library: Option<Words>,
    /// The command that starts the program.
    run: Option<Words>,
    /// `NAME=value` settings for both commands.
    env: Option<Texts>,
    /// Words on standard error that make a crash MLE, for runtimes that limit their own heap.
    out_of_memory: Option<Texts>,
    /// A regular expression that matches what the runtime prints when an exception is not caught.
    uncaught: Option<String>,
    /// A regular expression that matches what the runtime prints when it cannot start the program.
    not_started: Option<String>,
    /// A program that prints `hello`, by which a broken toolchain is told from a broken submission.
    hello: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub hello: Option<String>,
    pub out_of_memory: Vec<String>,
    pub precompiled_header: Option<String>,
    pub(super) rank: usize,
    pub(super) entry: Option<String>,
    pub(super) uncaught: Option<String>,
    pub(super) not_started: Option<String>,
    pub(super) java_classes: bool,
    pub(super) tools: Vec<String>,
    pub(super) install: Option<String>,
    pub apt: Vec<String>,
    pub(super) version: Vec<String>,
    pub(super) locate: Vec<String>,
    pub(super) locate_pattern: Option<String>,
    pub(super) reads: Vec<String>,
    pub(super) compile: Vec<String>,
    pub(super) static_libraries: Vec<String>,
    pub run: Vec<String>,
    pub(super) env: Vec<String>,
    pub(super) runtime: Option<String>,
    pub(super) library: Vec<String>,
    /// Whether a course or a problem chose the compiler's flags, which are then never changed.
    pub(super) has_own_compile: bool,
}

impl Language {
    pub(super) fn new(id: &str) -> Self {
        Self { id: id.into(), name: id.into(), version: vec!["--version".into()], ..Self::default() }
    }

    pub fn has_source(&self, name: &str) -> bool {
        self.extensions.contains(&extension_of(name))
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.contains(&extension_of(name))
    }

    /// Whether the file is one of its sources or headers, and not data.
    pub fn has_code(&self, name: &str) -> bool {
        self.has_source(name) || self.has_header(name)
    }

    /// A course may define a Python or a Java of its own, under another id.
    pub fn is_python(&self) -> bool {
        self.extensions.iter().any(|extension| extension == "py")
    }

    pub fn is_java(&self) -> bool {
        self.extensions.iter().any(|extension| extension == "java")
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.id.as_str(), "c" | "cpp")
    }

    /// All that it says of how a program is built and run, as written.
    pub fn commands(&self) -> [&[String]; 6] {
        [&self.tools, &self.compile, &self.library, &self.run, &self.env, &self.out_of_memory]
    }

    pub fn has_library(&self) -> bool {
        !self.library.is_empty()
    }

    /// Whether the compiler is given every source, where otherwise the main file imports the rest.
    pub(super) fn compiles_all_sources(&self) -> bool {
        self.compile.iter().any(|word| word == "{sources}")
    }

    /// Whether any of its files can be started, so that it has no entry points.
    pub fn is_script(&self) -> bool {
        self.entry.is_none()
    }

    /// Whether its runtime says on standard error that the program died of an exception or a panic.
    pub fn reports_uncaught(&self, stderr: &str) -> bool {
        is_match(self.uncaught.as_deref(), stderr)
    }

    /// Whether its runtime says there that it could not start the program.
    pub fn reports_not_started(&self, stderr: &str) -> bool {
        is_match(self.not_started.as_deref(), stderr)
    }

    pub(super) fn entry_pattern(&self) -> Option<Regex> {
        Regex::new(self.entry.as_ref()?).ok()
    }
}

fn is_match(pattern: Option<&str>, text: &str) -> bool {
    pattern.and_then(|pattern| Regex::new(pattern).ok()).is_some_and(|pattern| pattern.is_match(text))
}

/// A key, what is wrong with it, and advice.
type Mistake = (&'static str, String, String);

impl Definition {
    pub(super) fn apply(self, language: &mut Language, author: Author, rank: usize) -> Result<(), Mistake> {
        self.check(author)?;
        let stated =
            Stated { tool: self.tool.is_some(), compile: self.compile.is_some(), run: self.run.is_some() };
        language.has_own_compile |= stated.compile;
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        let list = |texts: Option<Texts>| texts.map(Texts::into_list);
        let words = |words: Option<Words>| words.map(|words| words.0);
        let extensions = |texts| {
            list(texts).map(|all| all.iter().map(|e| e.trim_start_matches('.').to_lowercase()).collect())
        };
        set(&mut language.rank, self.extensions.as_ref().map(|_| rank));
        set(&mut language.name, self.name);
        set(&mut language.extensions, extensions(self.extensions));
        set(&mut language.headers, extensions(self.headers));
        set(&mut language.entry, self.entry.map(Some));
        set(&mut language.java_classes, self.java_classes);
        set(&mut language.tools, list(self.tool));
        set(&mut language.runtime, self.runtime.map(Some));
        set(&mut language.library, words(self.library));
        set(&mut language.install, self.install.map(Some));
        set(&mut language.apt, list(self.apt));
        set(&mut language.version, words(self.version));
        set(&mut language.locate, words(self.locate));
        set(&mut language.locate_pattern, self.locate_pattern.map(Some));
        set(&mut language.reads, list(self.reads));
        set(&mut language.compile, words(self.compile));
        set(&mut language.static_libraries, list(self.static_libraries));
        set(&mut language.precompiled_header, self.precompiled_header.map(Some));
        set(&mut language.run, words(self.run));
        set(&mut language.env, list(self.env));
        set(&mut language.out_of_memory, list(self.out_of_memory));
        set(&mut language.uncaught, self.uncaught.map(Some));
        set(&mut language.not_started, self.not_started.map(Some));
        set(&mut language.hello, self.hello.map(Some));
        adopt_named_tool(language, stated);
        if language.run.is_empty() {
            let help = "add one, such as `run = \"ruby {program}/{main}\"`, or correct the language's id";
            return Err(("run", format!("language `{}` has no `run` command", language.id), help.into()));
        }
        if author == Author::Problem
            && language.tools.iter().chain(&language.runtime).any(|tool| is_outside_path(tool))
        {
            let help = "use a name that is on PATH";
            return Err(("tool", "a problem cannot name a tool by its path".into(), help.into()));
        }
        Ok(())
    }

    fn check(&self, author: Author) -> Result<(), Mistake> {
        let outside = [
            ("version", self.version.is_some()),
            ("locate", self.locate.is_some()),
            ("reads", self.reads.is_some()),
        ];
        if let Some((key, _)) = outside.into_iter().find(|(_, is_set)| *is_set && author == Author::Problem) {
            let message = format!("`{key}` reaches outside the sandbox, so a problem cannot set it");
            return Err((key, message, "move it to grader.toml".into()));
        }
        for (key, pattern) in [
            ("entry", &self.entry),
            ("uncaught", &self.uncaught),
            ("not_started", &self.not_started),
            ("locate_pattern", &self.locate_pattern),
        ] {
            if let Some(Err(error)) = pattern.as_deref().map(Regex::new) {
                let help = "write it between 'single quotes'";
                return Err((key, format!("bad regular expression: {error}"), help.into()));
            }
        }
        for (key, command) in [("compile", &self.compile), ("library", &self.library), ("run", &self.run)] {
            let pieces = command.iter().flat_map(|words| &words.0).flat_map(|word| word.split('{').skip(1));
            let mut names = pieces.filter_map(|piece| Some(piece.split_once('}')?.0));
            let looks_like_one =
                |name: &str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
            if let Some(name) = names.find(|name| looks_like_one(name) && !PLACEHOLDERS.contains(name)) {
                let help = format!("use one of: {}", PLACEHOLDERS.join(", "));
                return Err((key, format!("unknown placeholder {{{name}}}"), help));
            }
        }
        Ok(())
    }
}

fn is_outside_path(tool: &str) -> bool {
    tool.contains('/') && !crate::sandbox::is_in_system_folder(tool.as_ref())
}

/// Which of these keys a definition has.
#[derive(Clone, Copy)]
struct Stated {
    tool: bool,
    compile: bool,
    run: bool,
}

/// `compile = "clang++ ..."` means what it says, without a `tool` key as well.
fn adopt_named_tool(language: &mut Language, stated: Stated) {
    let has_tool = !language.tools.is_empty();
    let is_interpreted = !language.compiles_all_sources();
    let commands =
        [(stated.compile, &mut language.compile), (stated.run && is_interpreted, &mut language.run)];
    for (_, command) in commands.into_iter().filter(|(is_stated, _)| *is_stated) {
        let Some(first) = command.first().filter(|first| !first.contains('{')) else { continue };
        // A shell or `env` only starts the tool.
        let is_wrapper = command.iter().any(|word| word.contains("{tool}"))
            || is_among(first.rsplit('/').next().unwrap_or_default(), "sh bash dash env")
            || stated.tool && !language.tools.contains(first) && in_system_path(first).is_some();
        if !(has_tool && is_wrapper) {
            language.tools = vec![std::mem::replace(&mut command[0], "{tool}".into())];
            return;
        }
    }
}
