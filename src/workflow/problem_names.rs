//! What finding submissions must know of each problem.

use std::path::Path;

use itertools::Itertools;

use crate::files;
use crate::language::sources::{FilePattern, stem_of};
use crate::language::{Language, classes_used_by, imported_by};
use crate::problem::Problem;
use crate::problem::parts::Part;
use crate::problem::parts::notebook::Notebook;
use crate::problem::parts::sql::Sql;
use crate::problem::parts::suite::{Framework, Harness};
use crate::submission::{ProblemNames, TreeNames, is_main, starter};

pub fn of(problems: &[&Problem]) -> Vec<ProblemNames> {
    if problems.is_empty() {
        return vec![ProblemNames { id: "PROGRAM".into(), takes_all: true, ..ProblemNames::default() }];
    }
    let mut all: Vec<_> = problems.iter().map(|problem| names_of(problem)).collect();
    // A file that is called as only one problem asks is meant for that problem.
    let asked: Vec<_> = problems.iter().map(|problem| file_names(problem)).collect();
    let known = all.iter().flat_map(|names| names.aliases.iter().chain([&names.id]));
    let counts = asked.iter().flatten().chain(known).counts_by(|name| name.to_lowercase());
    for (names, asked) in all.iter_mut().zip(asked) {
        names.aliases.extend(asked.into_iter().filter(|name| counts[&name.to_lowercase()] == 1));
    }
    all
}

fn names_of(problem: &Problem) -> ProblemNames {
    let supplied = problem.supplied.values().flatten().map(|file| file.name.clone());
    let imported =
        |language: &Language| imported_by(language, problem.supplied_for(&language.id), &problem.id);
    let classes = |language: &Language| classes_used_by(language, problem.supplied_for(&language.id));
    let of_parts = problem.parts.iter().map(Part::files).collect_vec().concat();
    let called = |language: &Language| [classes(language), classes_used_by(language, &of_parts)].concat();
    let suites_files =
        problem.parts.iter().filter_map(Part::as_suite).flat_map(|suite| test_files(&suite.harness));
    let mut names = ProblemNames {
        id: problem.id.clone(),
        aliases: problem.aliases.clone(),
        supplied: supplied.sorted().dedup().collect(),
        suites_files: suites_files.chain(notebooks(problem).flat_map(Notebook::test_files)).collect(),
        is_foreign: false,
        takes_all: false,
        hand_in: hand_in(problem),
        starter: problem.starter.iter().filter_map(starter::digest_of_file).collect(),
        starter_names: problem.starter.iter().map(|file| files::name_of(file.name.as_ref())).collect(),
        has_suite: problem.parts.iter().any(Part::is_suite),
        takes_notebook: notebooks(problem).next().is_some(),
        takes_sql_as_data: problem.languages.of_file("1.sql").is_none(),
        imported: problem.languages.all().flat_map(imported).collect(),
        called: problem.languages.all().flat_map(called).collect(),
        classes: problem
            .languages
            .all()
            .filter(|own| own.file_kind().has_classes)
            .flat_map(classes)
            .chain(asked_for(problem))
            .collect(),
        tree: problem.build.as_ref().map(|build| TreeNames {
            required: build.required.iter().chain(&problem.hand_in).cloned().collect(),
            words: build.words(),
            supplied: build.supplied.iter().map(|file| file.name.clone()).collect(),
        }),
    };
    // The queries are all one program, though none of them names another.
    names.imported.extend(problem.parts.iter().filter_map(Part::as_sql).flat_map(Sql::stems));
    // Without ordinary tests the program needs no entry point, as when the course supplies one.
    if problem.tests.is_empty() {
        names.supplied.extend(names.suites_files.clone());
        names.imported.extend(asked_for(problem));
    }
    names
}

/// What `[build]` requires is part of the program without saying.
fn hand_in(problem: &Problem) -> Vec<FilePattern> {
    let required =
        problem.build.iter().flat_map(|build| &build.required).filter(|_| !problem.hand_in.is_empty());
    problem
        .hand_in
        .iter()
        .chain(required)
        .unique()
        .filter_map(|written| FilePattern::new(written).ok())
        .collect()
}

/// The names, besides its own, by which it knows a student's program.
fn file_names(problem: &Problem) -> Vec<String> {
    let sources = problem.hand_in.iter().filter(|name| problem.languages.of_file(name).is_some());
    let sole = sources
        .exactly_one()
        .ok()
        .map(|name| stem_of(name))
        .filter(|stem| !stem.contains(['*', '?', '[', '{']));
    let stated =
        sole.into_iter().chain([problem.program.as_str()]).filter(|stem| !stem.is_empty() && !is_main(stem));
    asked_for(problem)
        .into_iter()
        .chain(stated.map(String::from))
        .unique_by(|name| name.to_lowercase())
        .collect()
}

/// A helper or a data file may have the name of a student's in another folder, and is not among these.
fn test_files(harness: &Harness) -> impl Iterator<Item = String> {
    let is_test = |name: &&String| match harness.framework.is_pythons() {
        true => harness.test_files.contains(name),
        false => name.ends_with(".java") || files::name_of(name.as_ref()).to_lowercase().contains("test"),
    };
    harness.files.iter().map(|file| &file.name).filter(is_test).cloned()
}

/// The modules and classes that its suites ask a submission for.
fn asked_for(problem: &Problem) -> Vec<String> {
    let stems = |harness: &Harness| {
        let stem = |asked: &String| match harness.framework {
            Framework::Junit => asked.rsplit('.').next().map(String::from),
            _ => Some(Path::new(asked).file_stem()?.to_str()?.into()),
        };
        harness.asked_for.iter().filter_map(stem).collect_vec()
    };
    let all = problem.parts.iter().filter_map(Part::as_suite).flat_map(|suite| stems(&suite.harness));
    let all = all.chain(notebooks(problem).map(|own| own.stem.clone()));
    all.filter(|stem| stem != "__init__").unique().collect()
}

fn notebooks(problem: &Problem) -> impl Iterator<Item = &Notebook> {
    problem.parts.iter().filter_map(Part::as_notebook)
}
