//! [`StoredSuite`]: a suite's visible cases as a handout stores them, with all that the reference showed.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::hidden_files::{is_case_in, text_of};
use super::listing::{Listed, Listing, Names};
use super::{Framework, Harness, Suite};
use crate::data::Data;
use crate::engine::Engine;
use crate::files;
use crate::language::sources::{SourceFile, stem_of};
use crate::problem::handout::{Packer, Secrets, StoredFile, opened};
use crate::problem::{Item, Problem};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSuite {
    name: String,
    points: f64,
    framework: Framework,
    /// The reference's.
    language: Option<String>,
    files: Vec<StoredFile>,
    test_files: Vec<String>,
    other_scripts: Vec<String>,
    import_paths: Vec<String>,
    jars: Vec<String>,
    run: String,
    run_case: String,
    asked_for: Vec<String>,
    references_files: Vec<String>,
    references_programs: Vec<String>,
    references_names: Names,
    types: Vec<String>,
    needs_plugins: bool,
    cases: Vec<StoredCase>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCase {
    id: String,
    /// Without the suite's name.
    name: String,
    takes_wildcard: bool,
}

impl Suite {
    /// Also returns the names of the items that it holds.
    pub fn pack(
        &self,
        engine: &Engine,
        problem: &Problem,
        wanted: &[&Item],
        secrets: &Secrets,
        packer: &mut Packer,
    ) -> Result<Option<(StoredSuite, Vec<String>)>> {
        let harness = &self.harness;
        let Some(listing) = self.listing.get() else { return Ok(None) };
        if !listing.cases.iter().any(|case| self.shows(case)) {
            return Ok(None);
        }
        let is_public =
            |file: &&SourceFile| !secrets.keeps_back(file) || self.holds_only_visible_cases(problem, file);
        let (public, secret): (Vec<_>, Vec<_>) = harness.files.iter().partition(is_public);
        packer.kept_back.extend(secret.iter().map(|file| secrets.name_of(&file.path)));

        let listed: HashMap<_, _> = listing.cases.iter().map(|case| (&case.id, case)).collect();
        let wanted = wanted.iter().filter_map(|item| Some((item, *listed.get(&item.id)?)));
        let wanted =
            wanted.filter(|(_, case)| !secret.iter().any(|file| is_case_in(case, file))).collect_vec();
        if wanted.is_empty() {
            return Ok(None);
        }
        let case = |(item, case): &(&&Item, &Listed)| StoredCase {
            id: case.id.clone(),
            name: item.name[self.name.len() + 1..].into(),
            takes_wildcard: case.takes_wildcard,
        };
        let jar = |path: &std::path::PathBuf| {
            Ok(packer.put(&format!("jars/{}", files::name_of(path)), &Data::of_file(path)?))
        };
        let jars = harness.jars.iter().map(jar).collect::<Result<_>>()?;
        let only_public = |names: &[String]| {
            Vec::from_iter(names.iter().filter(|name| public.iter().any(|file| file.name == **name)).cloned())
        };
        let text = text_of(&public);
        let is_public_type = |name: &&String| {
            let simple = name.rsplit(['.', '$']).next().unwrap_or(name);
            text.contains(simple) && !secret.iter().any(|file| stem_of(&file.name) == simple)
        };
        let has_programs = problem.build.is_some() && harness.framework != Framework::Junit;
        let reference = problem.references.first().and_then(|own| own.code.sources());
        let stored = StoredSuite {
            name: self.name.clone(),
            points: self.points,
            framework: harness.framework,
            language: reference.map(|sources| sources.language.clone()),
            files: packer.give_all(public.iter().copied())?,
            test_files: only_public(&harness.test_files),
            other_scripts: only_public(&harness.other_scripts),
            import_paths: harness.import_paths.clone(),
            jars,
            run: harness.run.clone(),
            run_case: harness.run_case.clone(),
            asked_for: harness.asked_for.clone(),
            references_files: harness.references_files.clone(),
            references_programs: if has_programs {
                self.references_programs(engine, problem)?
            } else {
                Vec::new()
            },
            references_names: if secret.is_empty() {
                listing.names.clone()
            } else {
                mentioned(&listing.names, &text)
            },
            types: harness
                .types
                .iter()
                .filter(|name| secret.is_empty() || is_public_type(name))
                .cloned()
                .collect(),
            needs_plugins: listing.needs_plugins,
            cases: wanted.iter().map(case).collect(),
        };
        Ok(Some((stored, wanted.iter().map(|(item, _)| item.name.clone()).collect())))
    }

    /// Grading hides every file of a suite that has a hidden case, but such a file holds nothing hidden.
    fn holds_only_visible_cases(&self, problem: &Problem, file: &SourceFile) -> bool {
        let suites = problem.parts.iter().filter_map(|part| part.as_suite());
        let suites = suites.filter(|suite| suite.harness.files.iter().any(|own| own.path == file.path));
        let text = text_of(&[file]);
        let mut has_any = false;
        for suite in suites {
            for case in suite.listing.get().into_iter().flat_map(|listing| &listing.cases) {
                // A class in another file may inherit the case.
                let is_here =
                    is_case_in(case, file) || !case.source.is_empty() && text.contains(case.source.trim());
                if is_here && !suite.shows(case) {
                    return false;
                }
                has_any |= is_here && suite.name == self.name;
            }
        }
        has_any
    }
}

/// Without the names that only hidden tests mention.
fn mentioned(names: &Names, text: &str) -> Names {
    let mut names = names.clone();
    for module in names.values_mut() {
        module.retain(|name, _| text.contains(name));
        module.values_mut().for_each(|methods| methods.retain(|name| text.contains(name)));
    }
    names
}

impl StoredSuite {
    pub fn open(self, problem: &Problem) -> Suite {
        let language = self.language.and_then(|id| problem.languages.get(&id));
        let case = |case: StoredCase| Listed {
            id: case.id,
            name: case.name,
            takes_wildcard: case.takes_wildcard,
            ..Listed::default()
        };
        let listing = Listing {
            cases: self.cases.into_iter().map(case).collect(),
            skipped: Vec::new(),
            needs_plugins: self.needs_plugins,
            names: self.references_names,
        };
        let harness = Harness {
            framework: self.framework,
            files: opened(&self.files, &problem.folder),
            test_files: self.test_files,
            other_scripts: self.other_scripts,
            import_paths: self.import_paths,
            jars: self.jars.iter().map(|path| problem.folder.join(path)).collect(),
            tools: self.framework.tools(&self.run, language, &problem.languages),
            run: self.run,
            run_case: self.run_case,
            asked_for: self.asked_for,
            references_files: self.references_files,
            types: self.types,
        };
        Suite {
            name: self.name,
            harness,
            points: self.points,
            has_stated_points: true,
            weights: Default::default(),
            is_visible: true,
            lacking_libraries: Vec::new(),
            driver: Default::default(),
            programs: Some(self.references_programs),
            listing: listing.into(),
        }
    }
}
