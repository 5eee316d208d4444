//! [`Recipe`]: a program's files as its toolchain needs them, in UTF-8 and under workable names.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::source_text::{
    as_plain_text, quoted_include, without_comments_and_literals, without_switched_off_code,
};
use super::sources::{BINARY, SourceFile, Sources};
use super::supplied::Supplied;
use super::toolchain::{in_system_path, stamp};
use super::{Language, Languages, Toolchain, extension_of, java};
use crate::digest::Digest;
use crate::text;

/// The module as which supplied code can always import a submission.
pub(super) const SOLUTION: &str = "solution";
const ELF: &[u8] = b"\x7fELF";

/// Why a program cannot be run.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The program's own fault, with the compiler's output.
    Rejected { reason: String, output: String },
    /// The machine's or the grader's fault.
    Unavailable(String),
}

impl Obstacle {
    pub fn reason(&self) -> &str {
        match self {
            Self::Rejected { reason, .. } | Self::Unavailable(reason) => reason,
        }
    }
}

#[derive(Clone)]
pub struct Recipe {
    pub toolchain: Arc<Toolchain>,
    pub(super) files: BTreeMap<String, Vec<u8>>,
    pub(super) main: String,
    /// The files that the compiler is given.
    pub(super) sources: Vec<String>,
    /// The program is built by its own script `build`, and started by `run`.
    pub(super) has_build_script: bool,
    pub(super) has_supplied_code: bool,
    /// A source was handed in as `.C`, which is C to Windows and C++ to GCC.
    pub(super) may_be_cpp: bool,
    /// These two are set only by a remedy for a failed build.
    pub(super) options: Vec<String>,
    pub(super) avoids_static: bool,
}

impl Languages {
    /// The language that runs these sources. A script whose interpreter lies outside the system's
    /// folders is run by the language that has that tool.
    pub fn running(&self, sources: &Sources) -> Result<&Language, String> {
        let language = self
            .get(&sources.language)
            .ok_or(format!("this problem has no language `{}`", sources.language))?;
        let entry = sources
            .files
            .iter()
            .find(|file| Some(&file.name) == sources.entry.as_ref())
            .or(sources.files.first());
        let Some(interpreter) =
            entry.filter(|_| language.id == BINARY).and_then(|file| interpreter_of(&file.path))
        else {
            return Ok(language);
        };
        if in_system_path(&interpreter).is_some() {
            return Ok(language);
        }
        let name = interpreter.rsplit('/').next().unwrap_or_default();
        let owner = self.all().find(|language| language.tools.iter().any(|tool| tool == name));
        owner.ok_or(format!("a script needs `{interpreter}`, which is not installed; install {name}"))
    }
}

fn interpreter_of(script: &Path) -> Option<String> {
    use std::io::Read;
    let mut start = Vec::new();
    std::fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    interpreter_in(text::decode(&start).as_bytes())
}

fn interpreter_in(script: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&script[..script.len().min(256)]);
    let mut words = start.lines().next()?.strip_prefix("#!")?.split_whitespace();
    match words.next()? {
        env if env.ends_with("/env") => words.find(|word| !word.starts_with('-') && !word.contains('=')),
        direct => Some(direct),
    }
    .map(str::to_owned)
}

impl Recipe {
    /// `supplied` files come from the problem, and replace the program's own of the same name.
    pub fn new(
        toolchain: Arc<Toolchain>,
        sources: &Sources,
        supplied: &[SourceFile],
        problem: &str,
    ) -> Result<Self, Obstacle> {
        let language = &toolchain.language;
        let (given, is_one_file) = (Supplied::new(language, supplied), sources.files.len() == 1);
        let is_imported = given.has_code() && !language.compiles_all_sources();
        let entry = sources.entry.as_deref().or(is_one_file.then(|| sources.files[0].name.as_str()));
        let mut recipe = Self {
            may_be_cpp: sources.files.iter().any(|file| file.name.ends_with(".C")),
            has_supplied_code: given.has_code(),
            ..Self::empty(toolchain.clone())
        };
        let mut own_main = None;
        for file in &sources.files {
            let is_entry = Some(file.name.as_str()) == entry;
            // Under its own name it would be replaced, or could hide a module of the standard library.
            let is_renamed = is_one_file
                && (given.has_file(&file.name) || is_imported && !given.uses(stem_of(&file.name)));
            let renamed =
                SourceFile { name: format!("{SOLUTION}.{}", extension_of(&file.name)), ..file.clone() };
            let name = recipe.add(
                if is_renamed { &renamed } else { file },
                is_entry,
                is_one_file && !given.has_code(),
            )?;
            own_main = own_main.or(is_entry.then_some(name));
        }
        let own_main = own_main.or_else(|| recipe.likeliest_main(&recipe.sources));
        let mut modules: Vec<_> = recipe.sources.iter().map(|name| stem_of(name).to_owned()).collect();
        // Supplied code must be able to import the student's, whatever the student called it.
        if let (Some(own), Some(extension), true) = (&own_main, language.extensions.first(), is_imported) {
            let content = recipe.files[own].clone();
            for module in [SOLUTION, problem].into_iter().filter(|module| given.uses(module)) {
                recipe.files.entry(format!("{module}.{extension}")).or_insert_with(|| content.clone());
                modules.push(module.into());
            }
        }
        let can_start_alone = own_main.as_ref().is_some_and(|own| recipe.can_start(own));
        // A library may have a `main` of its own to show itself off, and that must not run.
        let callers: Vec<_> = modules.iter().flat_map(|module| given.users_of(module)).collect();
        let mut drivers = Vec::new();
        for file in supplied {
            let name = recipe.add(file, false, false)?;
            if recipe.can_start(&name)
                && (is_called_main(&name) || callers.contains(&file.name.as_str()) || !can_start_alone)
            {
                drivers.push(name);
            }
        }
        recipe.leave_included_sources_out();
        let supplied_main = recipe.likeliest_main(&drivers);
        let reason = format!("it has no {} source file", language.name);
        recipe.main =
            supplied_main.or(own_main).ok_or(Obstacle::Rejected { reason, output: String::new() })?;
        Ok(recipe)
    }

    /// The language's own test program.
    pub fn hello(toolchain: &Arc<Toolchain>) -> Option<Self> {
        let language = &toolchain.language;
        let mut recipe = Self::empty(toolchain.clone());
        recipe.main = recipe.add_source(
            "main",
            language.hello.clone().filter(|hello| !hello.is_empty())?.into_bytes(),
            true,
        );
        Some(recipe)
    }

    pub fn with_build_script(mut self) -> Self {
        self.has_build_script = true;
        self.main = "run".into();
        self
    }

    fn empty(toolchain: Arc<Toolchain>) -> Self {
        Self {
            toolchain,
            files: BTreeMap::new(),
            main: String::new(),
            sources: Vec::new(),
            has_build_script: false,
            has_supplied_code: false,
            may_be_cpp: false,
            options: Vec::new(),
            avoids_static: false,
        }
    }

    /// Equal for recipes that build the same program.
    pub fn key(&self) -> Digest {
        let files: Vec<_> = self.files.iter().map(|(name, bytes)| (name, Digest::of_bytes(bytes))).collect();
        let interpreter = self
            .files
            .get(&self.main)
            .and_then(|main| interpreter_in(main))
            .and_then(|name| stamp(&in_system_path(&name)?));
        Digest::of(&(
            self.toolchain.identity,
            interpreter,
            files,
            &self.main,
            &self.sources,
            self.has_build_script,
            self.has_supplied_code,
            self.may_be_cpp,
        ))
    }

    /// Returns the name that the file gets.
    fn add(&mut self, file: &SourceFile, is_entry: bool, is_alone: bool) -> Result<String, Obstacle> {
        let bytes = std::fs::read(&file.path)
            .map_err(|error| Obstacle::Unavailable(format!("cannot read {}: {error}", file.name)))?;
        let language = &self.toolchain.language;
        if is_entry || language.has_source(&file.name) {
            return Ok(self.add_source(&file.name, bytes, is_alone));
        }
        let bytes = if language.has_header(&file.name) { as_plain_text(bytes) } else { bytes };
        self.files.insert(file.name.clone(), bytes);
        Ok(file.name.clone())
    }

    fn add_source(&mut self, name: &str, bytes: Vec<u8>, is_alone: bool) -> String {
        let language = &self.toolchain.language;
        let mut bytes = if bytes.starts_with(ELF) { bytes } else { as_plain_text(bytes) };
        if language.id == BINARY && !bytes.starts_with(ELF) && !bytes.starts_with(b"#!") {
            bytes.splice(..0, *b"#!/usr/bin/env bash\n");
        }
        let written = Some(extension_of(name)).filter(|extension| language.extensions.contains(extension));
        let extension = written.or(language.extensions.first().cloned());
        let class =
            language.java_classes.then(|| java::public_type(&String::from_utf8_lossy(&bytes))).flatten();
        // A lone file's name says nothing, and without it equal sources are built once.
        let stem = class.or(is_alone.then(|| "main".into()));
        let path = Path::new(name);
        let name = match (stem, extension) {
            (Some(stem), extension) if is_alone => {
                Path::new(&stem).with_extension(extension.unwrap_or_default())
            }
            (Some(stem), Some(extension)) => path.with_file_name(stem).with_extension(extension),
            (_, Some(extension)) => path.with_extension(extension),
            (_, None) => path.into(),
        };
        let name = name.to_string_lossy().into_owned();
        // A compiler would take these for an option, or a file of options.
        let name = if name.starts_with(['-', '@']) { format!("x{name}") } else { name };
        if !self.sources.contains(&name) {
            self.sources.push(name.clone());
        }
        self.files.insert(name.clone(), bytes);
        name
    }

    /// A source that another includes would otherwise be compiled twice.
    fn leave_included_sources_out(&mut self) {
        let texts: Vec<_> = self.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        let paths = texts.iter().flat_map(|text| text.lines()).filter_map(quoted_include);
        let included: Vec<_> = paths.filter_map(|path| Path::new(path).file_name()).collect();
        if self.sources.len() > 1 {
            self.sources
                .retain(|name| Path::new(name).file_name().is_none_or(|name| !included.contains(&name)));
        }
    }

    fn can_start(&self, name: &str) -> bool {
        let entry = self.toolchain.language.entry_pattern();
        entry.is_none_or(|entry| entry.is_match(&String::from_utf8_lossy(&self.files[name])))
    }

    fn likeliest_main(&self, names: &[String]) -> Option<String> {
        let sources = names.iter().filter(|name| self.sources.contains(name));
        sources.min_by_key(|name| (!self.can_start(name), !is_called_main(name), *name)).cloned()
    }

    /// The files that are no code, which the program expects beside it when it runs.
    pub(super) fn data_files(&self) -> Vec<String> {
        let language = &self.toolchain.language;
        let is_data =
            |name: &&String| !self.has_build_script && **name != self.main && !language.has_code(name);
        self.files.keys().filter(is_data).cloned().collect()
    }

    /// Whether the precompiled header can stand in. Even a macro before it could change its meaning.
    pub fn begins_with_precompiled_header(&self) -> bool {
        let (Some(header), [only]) = (&self.toolchain.language.precompiled_header, &self.sources[..]) else {
            return false;
        };
        let code = without_comments_and_literals(&String::from_utf8_lossy(&self.files[only]));
        let first_line = code.trim_start().lines().next().unwrap_or_default().replace([' ', '\t'], "");
        // Its own files could shadow the headers that this one includes.
        first_line == format!("#include<{header}>") && self.files.len() == 1
    }

    /// The name of a file that the source opens for reading, if it plainly does.
    pub fn file_it_reads(&self) -> Option<String> {
        static OPENING: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let call = r"(?:\b(?:f|fre)?open|\bOpen|\bi?fstream(?:\s+\w+)?|\bFile(?:Reader|InputStream)?|readFileSync|read_to_string)";
            Regex::new(&format!(r#"(?m)^(?:[^/#\n]|/[^/\n])*?{call}\s*[({{]\s*["']([^"'\n]{{1,80}})["']\s*(?:[)}}]|,\s*["']?(?:r|utf|ios|std|enc))"#)).ok()
        });
        self.sources.iter().find_map(|name| {
            let source = without_switched_off_code(&String::from_utf8_lossy(&self.files[name]));
            let mut opened = OPENING.as_ref()?.captures_iter(&source).map(|found| found[1].to_owned());
            opened.find(|file| !file.starts_with("/dev/"))
        })
    }
}

pub(super) fn stem_of(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn is_called_main(name: &str) -> bool {
    matches!(stem_of(name).to_lowercase().as_str(), "main" | "__main__")
}
