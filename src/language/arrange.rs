//! Arranging a program's files and the supplied ones into a [`SourceBuild`].

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::installation::change_stamp;
use super::recipe::{BuildInput, BuildLimits, SourceBuild};
use super::script::interpreter_of;
use super::sources::{BINARY, SourceFile, Sources, extension_of, stem_of};
use super::supplied::{SOLUTION, Supplied};
use super::toolchain::Toolchain;
use crate::data::Data;
use crate::digest::Digest;
use crate::encoding::Encoding;
use crate::fault::Fault;
use crate::files::ELF;
use crate::sandbox::in_system_path;
use crate::scratch::Scratch;
use crate::source::graph::Link;
use crate::source::{self, Parser, Source};

/// Linux allows a name 255 bytes, and tools add endings to it. Windows allows as many characters.
const LONGEST_NAME: usize = 200;

/// What a problem brings to the build of a program.
pub struct Setting<'a> {
    pub problem: &'a str,
    /// They replace the program's own files of the same name.
    pub supplied: &'a [SourceFile],
    pub limits: BuildLimits,
    pub encoding: Option<Encoding>,
    /// Where converted sources are kept.
    pub scratch: &'a Scratch,
}

struct Arrangement<'a> {
    build: SourceBuild,
    setting: &'a Setting<'a>,
    parser: &'a Parser,
    /// What stands for each name that is too long, in paths and in the code that refers to them.
    short_names: BTreeMap<&'a str, String>,
}

impl SourceBuild {
    pub fn new(toolchain: Arc<Toolchain>, sources: &Sources, setting: &Setting) -> Result<Self, Fault> {
        let language = &toolchain.language;
        let parser = &Parser::default();
        let supplied = Supplied::new(language, setting.supplied, parser);
        let mut build = Self::empty(BuildInput::new(toolchain.clone(), setting.limits));
        build.may_be_cpp = sources.files.iter().any(|file| file.name.ends_with(".C"));
        build.project = sources.project;
        let mut arrangement =
            Arrangement { build, setting, parser, short_names: short_names(&sources.files) };
        let own_main = arrangement.add_own(sources, &supplied)?;
        let supplied_main = arrangement.add_supplied(own_main.as_deref(), &supplied)?;
        if let [only] = &sources.files[..]
            && let Some(own) = &own_main
            && supplied_main.is_some()
        {
            arrangement.keep_own_name(&only.name, own, &supplied);
        }
        let mut build = arrangement.build;
        let no_source = || Fault::rejected(format!("it has no {} source file", language.name));
        build.main = supplied_main.or(own_main).ok_or_else(no_source)?;
        let interpreter = interpreter_of(build.input.files[&build.main].reader()?);
        build.interpreter = interpreter.and_then(|name| change_stamp(&in_system_path(&name)?));
        Ok(build)
    }

    /// A program of one file, which the grader itself holds.
    pub fn of_text(toolchain: &Arc<Toolchain>, text: &str) -> Self {
        let mut build = Self::empty(BuildInput::new(toolchain.clone(), BuildLimits::default()));
        build.main = build.source_name(&Parser::default(), "main", text, true);
        build.sources.push(build.main.clone());
        let data = Data::from_bytes(with_interpreter(&build, text.into()).as_bytes());
        build.input.files.insert(build.main.clone(), data);
        build
    }

    /// The name under which the toolchain can use a source.
    fn source_name(&self, parser: &Parser, name: &str, text: &str, is_alone: bool) -> String {
        let language = &self.input.toolchain.language;
        let written = Some(extension_of(name)).filter(|extension| language.extensions.contains(extension));
        let extension = written.or(language.extensions.first().cloned());
        // javac wants a file to be named after its public type.
        let class =
            language.java_classes.then(|| Source::new(parser, ".java", text.into(), false).public_type());
        // A lone file's name says nothing, and without it equal sources are built once.
        let stem =
            class.flatten().filter(|class| class.len() <= LONGEST_NAME).or(is_alone.then(|| "main".into()));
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
        if name.starts_with(['-', '@']) { format!("x{name}") } else { name }
    }
}

impl Arrangement<'_> {
    /// Returns the file in which the program would start by itself.
    fn add_own(&mut self, sources: &Sources, supplied: &Supplied) -> Result<Option<String>> {
        let is_one_file = sources.files.len() == 1;
        let entry = sources.entry.as_deref().or(is_one_file.then(|| sources.files[0].name.as_str()));
        let mut main = None;
        let mut names = Vec::new();
        for file in &sources.files {
            let is_entry = Some(file.name.as_str()) == entry;
            // Under its own name it would be replaced, or could hide a module of the standard library.
            let is_renamed = is_one_file
                && (supplied.has_file(&file.name)
                    || supplied.imports_it() && !supplied.uses(stem_of(&file.name)));
            let renamed = format!("{SOLUTION}.{}", extension_of(&file.name));
            let name = if is_renamed { &renamed } else { &file.name };
            let name = self.add(name, &file.path, is_entry, is_one_file && !supplied.has_code())?;
            names.push(name.clone());
            main = main.or(is_entry.then_some(name));
        }
        let main = main.or_else(|| self.likeliest_main(&self.build.sources));
        let language = &self.build.input.toolchain.language;
        if !is_one_file && language.compiles_all_sources() {
            // With supplied code the hand-in's chosen file comes first, and need have no entry point.
            let first = names.iter().position(|name| supplied.has_code() || Some(name) == main.as_ref());
            let is_start = |file: &SourceFile| {
                Some(file) == sources.files.get(first.unwrap_or(0)) || supplied.mentions(stem_of(&file.name))
            };
            let outside = |kept: Vec<&SourceFile>| {
                let kept: HashSet<_> = kept.into_iter().map(|file| &file.name).collect();
                sources
                    .files
                    .iter()
                    .zip(&names)
                    .filter(|(file, _)| !kept.contains(&file.name))
                    .map(|(_, name)| name.clone())
                    .collect()
            };
            self.build.spare = [Link::Mention, Link::Use]
                .map(|link| outside(sources.reach(&language.file_kind(), is_start, link)))
                .into();
        }
        Ok(main)
    }

    /// Returns the supplied file in which the program starts, if it starts in one.
    fn add_supplied(&mut self, own_main: Option<&str>, supplied: &Supplied) -> Result<Option<String>> {
        let mut modules: Vec<_> = self.build.sources.iter().map(|name| stem_of(name).to_owned()).collect();
        // Supplied code must be able to import the student's, whatever the student called it.
        let extension = self.build.input.toolchain.language.extensions.first().cloned();
        if supplied.imports_it()
            && let (Some(own), Some(extension)) = (own_main, extension)
        {
            let content = self.build.input.files[own].clone();
            for module in [SOLUTION, self.setting.problem].into_iter().filter(|module| supplied.uses(module))
            {
                self.build
                    .input
                    .files
                    .entry(format!("{module}.{extension}"))
                    .or_insert_with(|| content.clone());
                modules.push(module.into());
            }
        }
        let can_start_alone = supplied.has_code() && own_main.is_some_and(|own| self.can_start(own));
        // A library may have a `main` of its own to show itself off, and that must not run.
        let callers: Vec<_> = modules.iter().flat_map(|module| supplied.users_of(module)).collect();
        let mut drivers = Vec::new();
        for file in self.setting.supplied {
            let name = self.add(&file.name, &file.path, false, false)?;
            self.build.input.supplied.push(name.clone());
            let takes_over =
                is_called_main(&name) || callers.contains(&file.name.as_str()) || !can_start_alone;
            if takes_over && self.build.sources.contains(&name) && self.can_start(&name) {
                drivers.push(name);
            }
        }
        // A file that is written to be included seldom builds by itself, so it stays out even if that line is
        // switched off. If the program needs it after all, a remedy brings it back.
        self.build.sources = self.build.input.without_included(self.parser, &self.build.sources, false)?;
        Ok(self.likeliest_main(&drivers))
    }

    /// Supplied code that names no module may import a lone one by a name that it works out as it runs.
    fn keep_own_name(&mut self, name: &str, built_as: &str, supplied: &Supplied) {
        let is_reached = [SOLUTION, self.setting.problem].iter().any(|module| supplied.uses(module));
        let hides_a_module = self
            .build
            .input
            .source(self.parser, built_as)
            .is_ok_and(|source| source.imported_paths().iter().any(|path| path == stem_of(name)));
        if supplied.imports_it() && !is_reached && !hides_a_module && name.len() <= LONGEST_NAME {
            let content = self.build.input.files[built_as].clone();
            self.build.input.files.entry(name.into()).or_insert(content);
        }
    }

    /// Returns the name that the file gets.
    fn add(&mut self, name: &str, path: &Path, is_entry: bool, is_alone: bool) -> Result<String> {
        let language = &self.build.input.toolchain.clone().language;
        let is_source = is_entry || language.has_source(name);
        let mut name = self.shortened(name.into());
        let mut data = Data::of_file(path)?;
        if is_source || language.has_header(&name) {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
            let mut text = String::new();
            if !bytes.starts_with(ELF) {
                text = self.shortened(source::plain_text(&bytes, self.setting.encoding).text.into());
                text = with_interpreter(&self.build, text);
                text = self.build.input.notebooks.admit(text);
                if text.as_bytes() != bytes {
                    data = Data::stored(text.as_bytes(), self.setting.scratch)?;
                }
            }
            if is_source {
                name = self.build.source_name(self.parser, &name, &text, is_alone);
            }
        }
        let replaces = self.build.input.files.insert(name.clone(), data).is_some();
        if is_source && !(replaces && self.build.sources.contains(&name)) {
            self.build.sources.push(name.clone());
        }
        Ok(name)
    }

    fn shortened(&self, text: String) -> String {
        self.short_names.iter().rev().fold(text, |text, (long, short)| text.replace(long, short))
    }

    fn can_start(&self, name: &str) -> bool {
        let Some(entry) = self.build.input.toolchain.language.entry_pattern() else { return true };
        self.build.input.source(self.parser, name).is_ok_and(|source| source.has_entry_point(&entry))
    }

    fn likeliest_main(&self, names: &[String]) -> Option<String> {
        let sources: HashSet<_> = self.build.sources.iter().collect();
        let candidates = names.iter().filter(|name| sources.contains(name));
        candidates.min_by_key(|name| (!self.can_start(name), !is_called_main(name), *name)).cloned()
    }
}

/// A script without a `#!` line is a shell script.
fn with_interpreter(build: &SourceBuild, text: String) -> String {
    let lacks_one = build.input.toolchain.language.id == BINARY && !text.starts_with("#!");
    if lacks_one { format!("#!/usr/bin/env bash\n{text}") } else { text }
}

/// A short stand-in for each long stem. There is a limit, since each costs a pass over all the code.
fn short_names(files: &[SourceFile]) -> BTreeMap<&str, String> {
    let stems = files.iter().flat_map(|file| file.name.split('/')).map(stem_of);
    let long: std::collections::BTreeSet<_> = stems.filter(|stem| stem.len() > LONGEST_NAME).collect();
    let short = |stem: &str| format!("{}_{}", &stem[..stem.floor_char_boundary(60)], Digest::of(&stem));
    long.into_iter().take(100).map(|stem| (stem, short(stem))).collect()
}

fn is_called_main(name: &str) -> bool {
    matches!(stem_of(name).to_lowercase().as_str(), "main" | "__main__")
}
