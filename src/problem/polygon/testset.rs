//! A Polygon testset's tests: the files that a package has, and the commands that make the others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::programs::{program_with_resources, unrunnable};
use super::xml::Element;
use crate::problem::package::{ensure_is_data, start_of};
use crate::problem::{Call, Origin, Problem, Program, Test};

const FULL_PACKAGE: &str = "download the full package, which holds every test";

pub fn read(top: Element, testset: Element, problem: &mut Problem) -> Result<()> {
    let listed = testset.all("tests/test");
    let count = testset.required("test-count")?;
    if listed.is_empty() || count.text().parse() != Ok(listed.len()) {
        let message = format!("<test-count> is {}, but {} tests are listed", count.text(), listed.len());
        return Err(count.mistake(message, ""));
    }
    let inputs = testset.required("input-path-pattern")?;
    let answers = testset.required("answer-path-pattern")?;
    let mut generators = BTreeMap::new();
    let checker_takes_options = checker_takes_options(problem);
    for (element, number) in listed.into_iter().zip(1..) {
        let input = numbered(inputs, number)?;
        let answer = numbered(answers, number)?;
        let origin = match present(input)? {
            Some(path) => Origin::File(path),
            None => Origin::Generated(generator_call(top, element, number, &mut generators, problem)?),
        };
        let mut test = Test::new(format!("{number:02}"), origin, present(answer)?);
        test.visible = element.attribute("sample") == Some("true");
        test.group = element.attribute("group").unwrap_or_default().into();
        let group = element.attribute("group").into_iter().flat_map(|group| ["--group", group]);
        let args: Vec<_> = ["--testset", "tests"].into_iter().chain(group).map(str::to_owned).collect();
        if checker_takes_options {
            test.checker_args.clone_from(&args);
        }
        test.validator_args = vec![args; problem.validators.len()];
        problem.tests.push(test);
    }
    if problem.tests.iter().any(|test| test.answer.is_none()) {
        let main = problem.solutions.iter().find(|solution| solution.expected.label == "main");
        let message = "answers are missing, and there is no main solution that can be run to make them";
        problem.references.push(main.ok_or_else(|| answers.mistake(message, FULL_PACKAGE))?.program.clone());
    }
    Ok(())
}

/// An older testlib.h would take further arguments for files to write.
fn checker_takes_options(problem: &Problem) -> bool {
    let sources = problem.judging.checker.iter().filter_map(|checker| checker.code.sources());
    let mut files = sources.flat_map(|sources| &sources.files);
    files.any(|file| file.name == "testlib.h" && start_of(&file.path, 1 << 20).contains("checker.setTestset"))
}

fn present(path: PathBuf) -> Result<Option<PathBuf>> {
    path.symlink_metadata().is_ok().then(|| ensure_is_data(&path).map(|()| path)).transpose()
}

/// The path that a pattern such as `tests/%02d.a` gives a test.
fn numbered(pattern: Element, number: usize) -> Result<PathBuf> {
    let filled = pattern.text().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        Some(format!("{before}{number:0width$}{after}"))
    });
    pattern.resolve(&filled.ok_or_else(|| pattern.mistake("this pattern has no `%d` or `%02d`", ""))?)
}

fn generator_call(
    top: Element,
    test: Element,
    number: usize,
    generators: &mut BTreeMap<String, Program>,
    problem: &Problem,
) -> Result<Call> {
    let refusal =
        |why: &str| test.mistake(format!("test {number} is not in the package, and {why}"), FULL_PACKAGE);
    let command = test.attribute("cmd").ok_or_else(|| refusal("has no generator"))?;
    if test.attribute("from-file").is_some() || command.split(' ').any(|word| word.starts_with('>')) {
        return Err(refusal("generators that write files are not supported"));
    }
    // Polygon runs on Windows, where only double quotes are special.
    let words = shlex::split(&command.replace('\\', "\\\\").replace('\'', "\\'").replace(" #", " \\#"))
        .unwrap_or_default();
    let (name, args) = words.split_first().ok_or_else(|| refusal("its command cannot be read"))?;
    if !generators.contains_key(name) {
        let is_named = |source: &Element| {
            let path = Path::new(source.attribute("path").unwrap_or_default());
            [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
        };
        let source = top.all("files/executables/executable/source").into_iter().find(is_named);
        let source = source.ok_or_else(|| refusal(&format!("there is no generator `{name}`")))?;
        match program_with_resources(top, source, &problem.languages) {
            Ok(program) => generators.insert(name.clone(), program),
            Err(error) => return Err(refusal(&format!("`{name}` cannot be run: {}", unrunnable(error)?))),
        };
    }
    Ok(Call { program: generators[name].clone(), args: args.into() })
}
