//! The [`Recipe`] of a program together with a suite's files.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::by_path::configures_tests;
use super::by_type::JavaFile;
use super::driver::Driver;
use super::harness::{Framework, Harness};
use super::partial::{self, simple_name};
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::files::name_of;
use crate::language::sources::{SourceFile, Sources, extension_of};
use crate::language::{BuildInput, Language, Recipe, Setting, Toolchain, TreeBuild};
use crate::problem::parts::Plan;
use crate::source::Parser;
use crate::text::list;

struct JavaSources {
    sources: Vec<String>,
    /// Whether they declare all that the tests ask for.
    has_every_type: bool,
}

impl Harness {
    /// Works out what the tests need of a program, from the reference and the problem's `names`.
    pub fn learn_from_reference(
        &mut self,
        reference: &Sources,
        language: &Language,
        names: &[&String],
    ) -> Result<()> {
        self.asked_for = match self.framework {
            Framework::Junit => self.types_asked_for(reference)?,
            _ => self.paths_asked_for(reference, language, names),
        };
        self.references_files = reference.files.iter().map(|file| digest_of_name(&file.name)).collect();
        Ok(())
    }

    /// Whether a program has a source that neither the reference has nor the tests ask for.
    pub(super) fn has_spare_source(&self, input: &BuildInput) -> bool {
        let is_spare = |name: &String| {
            let is_expected =
                self.asked_for.contains(name) || self.references_files.contains(&digest_of_name(name));
            input.toolchain.language.has_source(name) && !input.supplied.contains(name) && !is_expected
        };
        input.files.keys().any(is_spare)
    }

    pub(super) fn plan(
        &self,
        toolchain: Arc<Toolchain>,
        driver: &Driver,
        sources: &Sources,
        setting: &Setting,
    ) -> Result<Plan, Fault> {
        let language = &toolchain.language;
        if !self.framework.takes(language) {
            let needed = self.tools.first().map_or("", |own| &own.name);
            return Err(Fault::rejected(format!("it is in {}, and the tests need {needed}", language.name)));
        }
        let mut input = BuildInput::new(toolchain.clone(), setting.limits);
        let mut notes = Vec::new();
        let mut java_sources = None;
        let own = match self.framework {
            Framework::Junit => {
                java_sources = Some(self.add_java(&mut input, sources, setting, &mut notes)?);
                let is_data = |file: &&SourceFile| !matches!(&*extension_of(&file.name), "java" | "class");
                sources.files.iter().filter(is_data).cloned().collect()
            }
            _ => self.own_files(sources, language, &mut notes)?,
        };
        for file in own.iter().filter(|file| !configures_tests(&file.name)) {
            if !input.files.keys().any(|name| crate::files::collide(name, &file.name)) {
                input.add(file, &[], setting)?;
            }
        }
        notes.extend(note_on_settings(sources));
        self.lay_over(&mut input, &[], setting)?;
        let recipe = match java_sources {
            Some(java) if java.has_every_type => Recipe::Classes(driver.classes(input, java.sources)),
            // javac might take a library's type of the same name, and so find nothing wrong.
            Some(java) => partial::recipe(driver.classes(input, java.sources), &self.asked_for, driver),
            // Python's driver finds syntax errors itself, and a suite's own command does any compiling.
            None => Recipe::Files(input),
        };
        Ok(Plan { recipe, notes })
    }

    /// For a tree that the problem's `[build]` makes. The tests are there when it does, so it may build them too.
    pub(super) fn plan_tree(&self, mut tree: TreeBuild, setting: &Setting) -> Result<Plan, Fault> {
        let BuildInput { files, supplied, .. } = &mut tree.input;
        files.retain(|name, _| !configures_tests(name) || name.ends_with(".toml") || supplied.contains(name));
        self.lay_over(&mut tree.input, &tree.tools, setting)?;
        Ok(Recipe::Tree(TreeBuild { run: None, ..tree }).into())
    }

    fn own_files(
        &self,
        sources: &Sources,
        language: &Language,
        notes: &mut Vec<String>,
    ) -> Result<Vec<SourceFile>, Fault> {
        let (files, renamings) = self.place(sources, language);
        notes.extend(renamings);
        let lacks_all = !files.iter().any(|file| self.asked_for.contains(&file.name));
        if self.framework.is_pythons() && !self.asked_for.is_empty() && lacks_all {
            let asked = list(self.asked_for.iter().map(|path| format!("`{path}`")), 5);
            return Err(Fault::rejected(format!("the tests import {asked}, and no file has such a name")));
        }
        Ok(files)
    }

    /// Adds every Java source.
    fn add_java(
        &self,
        input: &mut BuildInput,
        sources: &Sources,
        setting: &Setting,
        notes: &mut Vec<String>,
    ) -> Result<JavaSources, Fault> {
        let parser = &Parser::default();
        let teachers =
            JavaFile::read_all(&[&self.files, setting.supplied].concat(), parser, setting.encoding)?;
        let own = JavaFile::read_all(&sources.files, parser, setting.encoding)?;
        let (own, changes) = self.sources_used(sources, &input.toolchain.language, own, &teachers, parser);
        notes.extend(changes);
        let declared = own.iter().chain(&teachers).flat_map(JavaFile::qualified_types).collect_vec();
        let is_absent = |name: &&str| !declared.iter().any(|own| simple_name(own) == *name);
        let absent = self.asked_for.iter().map(|name| simple_name(name)).filter(is_absent).collect_vec();
        if !absent.is_empty() && own.iter().all(|file| file.text().trim().is_empty()) {
            let classes = list(absent.iter().map(|name| format!("the class `{name}`")), 5);
            return Err(Fault::rejected(format!("it lacks what the tests use: {classes}")));
        }
        for file in own.iter().chain(&teachers) {
            input.files.insert(file.path(), Data::from_bytes(file.text().as_bytes()));
        }
        input.supplied.extend(teachers.iter().map(JavaFile::path));
        // The student's come first, so that an error of their own is the first that javac reports.
        let sources = own.iter().chain(&teachers).map(JavaFile::path).unique().collect();
        Ok(JavaSources { sources, has_every_type: absent.is_empty() })
    }

    fn lay_over(&self, input: &mut BuildInput, tools: &[Arc<Toolchain>], setting: &Setting) -> Result<()> {
        let is_added =
            |file: &&SourceFile| self.framework == Framework::Junit && extension_of(&file.name) == "java";
        for file in setting.supplied.iter().chain(&self.files).filter(|file| !is_added(file)) {
            input.files.retain(|name, _| !crate::files::collide(name, &file.name));
            input.add(file, tools, setting)?;
            input.supplied.push(file.name.clone());
        }
        Ok(())
    }
}

fn digest_of_name(path: &str) -> String {
    Digest::of_bytes(name_of(Path::new(path)).as_bytes()).to_string()
}

fn note_on_settings(sources: &Sources) -> Option<String> {
    let names = sources.files.iter().map(|file| &file.name).filter(|name| configures_tests(name));
    let names = list(names.map(|name| format!("`{name}`")), 5);
    (!names.is_empty() && sources.files.len() > 1)
        .then(|| format!("Left out, since the tests run as the teacher set them up: {names}."))
}
