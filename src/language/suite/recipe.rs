//! The [`Recipe`] of a program together with a suite's files.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::by_path::{is_set_up, top_of};
use super::by_type::JavaFile;
use super::harness::{Framework, Harness};
use super::kit::Kit;
use super::launch::Launch;
use crate::data::Data;
use crate::fault::Fault;
use crate::language::sources::{SourceFile, Sources, extension_of};
use crate::language::{Language, Recipe, Setting, Toolchain};
use crate::source::Parser;
use crate::text::list;

impl Harness {
    /// Works out what the tests need of a program, from the reference and the problem's `names`.
    pub fn ask_as_of(&mut self, reference: &Sources, language: &Language, names: &[&String]) -> Result<()> {
        self.asked_for = match self.framework {
            Framework::Junit => self.types_asked_for(reference)?,
            _ => self.paths_asked_for(reference, language, names),
        };
        Ok(())
    }

    /// Also returns notes for the student. `tools` are the toolchains of [`Harness::tools`].
    pub fn recipe(
        &self,
        toolchain: Arc<Toolchain>,
        tools: Vec<Arc<Toolchain>>,
        kit: &Kit,
        sources: &Sources,
        setting: &Setting,
    ) -> Result<(Recipe, Vec<String>), Fault> {
        let language = &toolchain.language;
        if !self.framework.takes(language) {
            let needed = tools.first().map_or("", |own| &own.language.name);
            return Err(Fault::rejected(format!("it is in {}, and the tests need {needed}", language.name)));
        }
        let mut recipe = Recipe::empty(toolchain.clone(), setting.limits);
        let (mut notes, mut args) = (Vec::new(), Vec::new());
        let own = match self.framework {
            Framework::Junit => {
                (notes, args) = self.add_java(&mut recipe, sources, setting)?;
                let is_data = |file: &&SourceFile| !matches!(&*extension_of(&file.name), "java" | "class");
                sources.files.iter().filter(is_data).cloned().collect()
            }
            _ => self.own_files(sources, language, &mut notes)?,
        };
        for file in own.iter().filter(|file| !is_set_up(&file.name)) {
            if !recipe.files.keys().any(|name| crate::files::collide(name, &file.name)) {
                recipe.add_to_tree(file, setting)?;
            }
        }
        notes.extend(note_on_set_up(sources));
        let launch =
            Launch { args, compiles: !language.is_script(), ..self.launch(kit, toolchain.clone(), tools) };
        Ok((self.laid_over(recipe, launch, setting)?, notes))
    }

    /// For a tree that the problem's `[build]` makes. The tests are there when it does, so it may build them too.
    pub fn recipe_of_tree(
        &self,
        mut recipe: Recipe,
        tools: Vec<Arc<Toolchain>>,
        kit: &Kit,
        setting: &Setting,
    ) -> Result<Recipe, Fault> {
        let supplied = &recipe.supplied;
        recipe.files.retain(|name, _| !is_set_up(name) || name.ends_with(".toml") || supplied.contains(name));
        let mut launch = self.launch(kit, recipe.toolchain.clone(), tools);
        launch.toolchains.extend(recipe.toolchains().skip(1).cloned());
        self.laid_over(recipe, launch, setting)
    }

    fn launch(&self, kit: &Kit, own: Arc<Toolchain>, mut toolchains: Vec<Arc<Toolchain>>) -> Launch {
        toolchains.push(own);
        Launch {
            framework: self.framework,
            driver: kit.driver(),
            toolchains,
            args: Vec::new(),
            compiles: false,
            is_hidden: self.is_hidden,
        }
    }

    fn own_files(
        &self,
        sources: &Sources,
        language: &Language,
        notes: &mut Vec<String>,
    ) -> Result<Vec<SourceFile>, Fault> {
        let mut files;
        (files, *notes) = self.place(sources, language);
        if self.framework.is_pythons() {
            if !self.asked_for.is_empty() && !files.iter().any(|file| self.asked_for.contains(&file.name)) {
                let asked = list(self.asked_for.iter().map(|path| format!("`{path}`")), 5);
                return Err(Fault::rejected(format!(
                    "the tests import {asked}, and no file has such a name"
                )));
            }
            self.drop_spare_modules(&mut files);
        }
        Ok(files)
    }

    /// Adds every Java source, and returns notes and the driver's arguments.
    fn add_java(
        &self,
        recipe: &mut Recipe,
        sources: &Sources,
        setting: &Setting,
    ) -> Result<(Vec<String>, Vec<String>)> {
        let parser = &Parser::default();
        let teachers =
            JavaFile::read_all(&[&self.files, setting.supplied].concat(), parser, setting.encoding)?;
        let own = JavaFile::read_all(&sources.files, parser, setting.encoding)?;
        let (own, notes) = self.sources_used(own, &teachers, parser);
        for file in own.iter().chain(&teachers) {
            recipe.files.insert(file.path(), Data::from_bytes(file.text().as_bytes()));
        }
        // The student's come first, so that an error of their own is the first that javac reports.
        recipe.sources = own.iter().chain(&teachers).map(JavaFile::path).unique().collect();
        recipe.supplied.extend(teachers.iter().map(JavaFile::path));
        let types = teachers.iter().flat_map(JavaFile::qualified_types).join(":");
        Ok((notes, vec![types, own.iter().map(JavaFile::path).join(":")]))
    }

    fn laid_over(&self, mut recipe: Recipe, mut launch: Launch, setting: &Setting) -> Result<Recipe, Fault> {
        let is_added =
            |file: &&SourceFile| self.framework == Framework::Junit && extension_of(&file.name) == "java";
        for file in setting.supplied.iter().chain(&self.files).filter(|file| !is_added(file)) {
            recipe.files.retain(|name, _| !crate::files::collide(name, &file.name));
            recipe.add_to_tree(file, setting)?;
            recipe.supplied.push(file.name.clone());
        }
        match self.framework {
            Framework::Unittest | Framework::Pytest => launch.args = vec![self.layout_for_python(&recipe)],
            Framework::Command => launch.args = vec![self.run.clone()],
            Framework::Junit => {}
        }
        Ok(Recipe { suite: Some(launch), ..recipe })
    }

    fn layout_for_python(&self, recipe: &Recipe) -> String {
        let scripts =
            recipe.files.keys().filter(|name| matches!(&*extension_of(name), "py" | "ini" | "toml" | "cfg"));
        let (teachers, mut own): (Vec<_>, Vec<_>) = scripts.partition(|name| recipe.supplied.contains(name));
        own.retain(|name| name.ends_with(".py"));
        let asked_for = self.asked_for.iter().filter(|path| path.ends_with(".py"));
        let (asked_for, absent): (Vec<_>, Vec<_>) = asked_for.partition(|path| own.contains(path));
        let lacks = |top: &str| !own.iter().chain(&teachers).any(|name| top_of(name) == top);
        let module = |path: &String| match top_of(path) {
            top if lacks(top) => top.to_owned(),
            _ => path.trim_end_matches(".py").replace('/', "."),
        };
        let absent: Vec<_> = absent.into_iter().map(module).collect();
        let layout = serde_json::json!({
            "framework": self.framework,
            "libraries": self.import_paths,
            "test_files": self.test_files,
            "teachers_files": teachers,
            "own_files": own,
            "asked_for": asked_for,
            "absent": absent,
        });
        layout.to_string()
    }
}

fn note_on_set_up(sources: &Sources) -> Option<String> {
    let names = sources.files.iter().map(|file| &file.name).filter(|name| is_set_up(name));
    let names = list(names.map(|name| format!("`{name}`")), 5);
    (!names.is_empty() && sources.files.len() > 1)
        .then(|| format!("Left out, since the tests run as the teacher set them up: {names}."))
}
