//! A manifest's `[[suite]]` table for one of these frameworks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::GlobBuilder;
use itertools::Itertools;

use super::cases::glob_of_cases;
use super::{Framework, Harness, Suite};
use crate::files;
use crate::language::sources::SourceFile;
use crate::problem::arguments::check_command;
use crate::problem::folders::{children, files_below};
use crate::problem::is_sample;
use crate::problem::parts::table::Table;
use crate::problem::reader::{Reader, list};

pub fn read(
    reader: &mut Reader,
    position: &str,
    framework: Framework,
    table: Table,
) -> Result<Option<Suite>> {
    let Some(mut suite) = suite(reader, position, framework, table) else { return Ok(None) };
    fit_to_reference(reader, position, &mut suite.harness)?;
    Ok(Some(suite))
}

fn suite(reader: &mut Reader, position: &str, framework: Framework, table: Table) -> Option<Suite> {
    let keys = |key| ["suite", position, key];
    let name = table.checked_name(reader, position);
    let run = table.run.unwrap_or_default();
    check_run(reader, &keys("run"), framework, &run);
    let run_case = table.run_case.unwrap_or_default();
    if framework != Framework::Command && !run_case.is_empty() {
        reader.mistake(
            &keys("run_case"),
            format!("{framework} gives each case its own limits"),
            "remove `run_case`",
        );
    }
    reader.ok_or_report(&keys("run_case"), check_command(std::slice::from_ref(&run_case)));
    for pattern in table.weights.keys() {
        let objection = |error: globset::Error| (error.to_string(), "write one such as \"*pop*\"".into());
        reader.ok_or_report(
            &["suite", position, "weights", pattern],
            glob_of_cases(pattern).map_err(objection),
        );
    }
    let is_visible = table.visible.unwrap_or(name.as_deref().is_some_and(is_sample));
    let mut harness = Harness::new(framework, run, run_case);
    add_files(reader, &keys("files"), list(table.files), &mut harness);
    let lacking = list(table.libraries)
        .into_iter()
        .filter(|glob| !add_library(reader, &keys("libraries"), glob, &mut harness));
    let lacking_libraries = lacking.collect();
    harness.files = harness.files.into_iter().unique_by(|file| file.name.clone()).collect();
    let weights = table.weights.into_iter().map(|(pattern, weight)| (pattern, weight.0)).collect();
    Some(Suite {
        name: name?,
        harness,
        points: table.points.map_or(0.0, |points| points.0),
        has_stated_points: table.points.is_some(),
        weights,
        is_visible,
        lacking_libraries,
        driver: Default::default(),
        programs: None,
        listing: Default::default(),
    })
}

fn check_run(reader: &mut Reader, keys: &[&str], framework: Framework, run: &str) {
    if framework != Framework::Command && !run.is_empty() {
        reader.mistake(
            keys,
            format!("{framework} is started by the grader"),
            "remove `run`, or say `framework = \"command\"`",
        );
    } else if framework == Framework::Command && run.trim().is_empty() {
        let help = "add a line such as `run = \"./tests --gtest_output=xml:$JUNIT_XML\"`";
        reader.mistake(keys, "a `command` suite needs the line that runs it", help);
    }
    reader.ok_or_report(keys, check_command(&[run.into()]));
}

/// Of a folder's files, those with `test` in their names are sure to be searched for cases.
fn add_files(reader: &mut Reader, keys: &[&str], written: Vec<String>, harness: &mut Harness) {
    if written.is_empty() && harness.framework != Framework::Command {
        reader.mistake(keys, "this suite has no files", "add `files = [\"test_stack.py\"]`");
    }
    for path in written {
        let is_folder = reader.folder.join(&path).is_dir();
        for file in reader.own_files(keys, &path) {
            let name = files::name_of(&file.path).to_lowercase();
            let is_script = name.ends_with(".py") && !matches!(&*name, "conftest.py" | "__init__.py");
            let is_test = !is_folder || name.contains("test");
            let scripts = if is_test { &mut harness.test_files } else { &mut harness.other_scripts };
            if is_script && !scripts.contains(&file.name) {
                scripts.push(file.name.clone());
            }
            harness.files.push(file);
        }
    }
}

/// Says whether the glob matches anything. If not, this machine may only lack a package.
fn add_library(reader: &mut Reader, keys: &[&str], glob: &str, harness: &mut Harness) -> bool {
    let found = matching(reader.folder, glob)
        .map_err(|error| (error.to_string(), "write one such as \"lib/*.jar\"".into()));
    let Some(found) = reader.ok_or_report(keys, found) else { return true };
    for path in &found {
        if harness.framework == Framework::Junit {
            let below =
                files_below(path).into_iter().map(|file| file.path.canonicalize().unwrap_or(file.path));
            let jars = below.filter(|path| path.extension().is_some_and(|extension| extension == "jar"));
            harness.jars = harness.jars.drain(..).chain(jars).unique().collect();
            continue;
        }
        let name = match path.strip_prefix(reader.folder) {
            Ok(own) if !glob.starts_with('/') && !glob.contains("..") => own.display().to_string(),
            _ => format!("libraries/{}", files::name_of(path)),
        };
        let below = |file: SourceFile| SourceFile {
            name: format!("{name}/{}", file.name).trim_end_matches('/').into(),
            ..file
        };
        harness.files.extend(files_below(path).into_iter().map(below));
        let is_module = name.ends_with(".py") || path.join("__init__.py").exists();
        let folder = name.rsplit_once('/').map_or(".", |(folder, _)| folder).into();
        harness.import_paths.push(if is_module { folder } else { name });
    }
    !found.is_empty()
}

fn fit_to_reference(reader: &mut Reader, position: &str, harness: &mut Harness) -> Result<()> {
    let problem = &reader.problem;
    let Some(reference) = problem.references.first() else { return Ok(()) };
    let framework = harness.framework;
    let language = problem.language_of(&reference.code).ok();
    harness.tools = framework.tools(&harness.run, language, &problem.languages);
    // Python's frameworks can test whatever a [build] makes, by running or loading it.
    let is_testable =
        |language: &&_| framework.takes(language) || framework.is_pythons() && problem.build.is_some();
    if let Some(sources) = reference.code.sources()
        && let Some(language) = language.filter(is_testable)
    {
        harness.list_types(problem.built_with(&sources.language), problem.encoding)?;
        return harness.learn_from_reference(
            sources,
            language,
            &Vec::from_iter([&problem.id].into_iter().chain(&problem.aliases)),
        );
    }
    let message = format!("{framework} cannot test the reference solution {}", reference.name);
    let help = "give a reference solution in the framework's language, or say `framework = \"command\"`";
    reader.mistake(&["suite", position, "framework"], message, help);
    Ok(())
}

/// The paths that a glob names. A `*` stays within one folder.
fn matching(folder: &Path, glob: &str) -> Result<Vec<PathBuf>, globset::Error> {
    let mut paths = vec![if glob.starts_with('/') { PathBuf::from("/") } else { folder.into() }];
    for part in glob.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        let matcher = GlobBuilder::new(part).build()?.compile_matcher();
        let below = |path: &PathBuf| match path.join(part) {
            named if named.exists() => vec![named],
            _ => children(path).into_iter().filter(|child| matcher.is_match(files::name_of(child))).collect(),
        };
        paths = paths.iter().flat_map(below).collect();
    }
    Ok(paths)
}
