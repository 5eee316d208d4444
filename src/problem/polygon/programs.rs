//! A Polygon package's programs: checker, interactor, validators, solutions, and what is built with them.

use anyhow::{Error, Result, ensure};

use super::xml::Element;
use crate::fault::Fault;
use crate::files;
use crate::language::Languages;
use crate::language::sources::SourceFile;
use crate::notice::Name;
use crate::problem::expectation::{ACCEPTED, CRASHED, Rule, TOO_SLOW, WRONG};
use crate::problem::package::{lone_file, runnable, start_of};
use crate::problem::{Code, Expectation, Problem, Program, Solution};
use crate::verdict::Verdict;

/// How much of a source is searched for the names of resources.
const SEARCHED_BYTES: u64 = 1 << 20;

pub fn read(top: Element, problem: &mut Problem) -> Result<()> {
    let needed = |asset: Element, role: &str| {
        let source = asset.required("source")?;
        program_with_resources(top, source, &problem.languages).or_else(|error| {
            Err(source.mistake(format!("the {role} cannot be run: {}", unrunnable(error)?), ""))
        })
    };
    let checker = top.required("assets/checker")?;
    if let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib") {
        return Err(checker.mistake(format!("a checker of type `{kind}` is not supported"), ""));
    }
    problem.judging.checker = Some(needed(checker, "checker")?);
    if let Some(interactor) = top.first("assets/interactor") {
        problem.judging.interactor = Some(needed(interactor, "interactor")?);
        // These then name the interactor's files, and the solution has only the pipes.
        problem.judging.input_file = None;
        problem.judging.output_file = None;
    }
    if let Some(scorer) = top.first("assets/scorer") {
        return Err(scorer.mistake("a scorer is not supported", ""));
    }
    for source in [top.all("assets/validators/validator/source"), top.all("assets/validator/source")].concat()
    {
        let name = name_of(source);
        match program_with_resources(top, source, &problem.languages) {
            Ok(validator) => problem.validators.push(validator),
            Err(error) => {
                problem.warn(Name::NotRun, format!("the validator {name} is not run: {}", unrunnable(error)?))
            }
        }
    }
    read_supplied_files(top, problem)?;
    top.all("assets/solutions/solution").into_iter().try_for_each(|solution| read_solution(solution, problem))
}

fn name_of(source: Element<'_>) -> &str {
    source.attribute("path").unwrap_or_default()
}

/// Our id for a type such as `cpp.g++17` or `java11`.
fn language_of_type(kind: &str) -> &str {
    match kind.split_once('.').unwrap_or((kind, "")) {
        ("python", version) if version.contains("pypy3") => "pypy",
        ("python", version) if version.starts_with(['2', 'p']) => "python2",
        ("js", _) => "javascript",
        (family, _) => family.trim_end_matches(|letter: char| letter.is_ascii_digit()),
    }
}

/// The [`Fault`] of a program that cannot be run here. Any other error is a mistake in the package.
pub fn unrunnable(error: Error) -> Result<Fault> {
    error.downcast()
}

fn program(source: Element, name: &str, languages: &Languages) -> Result<Program> {
    let path = source.file()?;
    ensure!(path.is_file(), Fault::problem(format!("the package has no file {}", name_of(source))));
    let by_extension = || languages.of_file(name).map(|language| language.id.as_str());
    let language = source.attribute("type").map(language_of_type).or_else(by_extension);
    let language = language.ok_or(Fault::problem("it is in no known language"))?;
    Ok(runnable(lone_file(&path, name.into(), language), languages).map_err(Fault::problem)?)
}

/// The program gets every header among the resources, and the other resources that it names.
pub fn program_with_resources(top: Element, source: Element, languages: &Languages) -> Result<Program> {
    let mut built = program(source, name_of(source), languages)?;
    if let Code::Sources(sources) = &mut built.code
        && let Some(language) = languages.get(&sources.language)
    {
        let text = start_of(&source.file()?, SEARCHED_BYTES);
        // Some packages leave testlib.h out of the list.
        let mut resources = vec![source.resolve("files/testlib.h")?];
        for resource in top.all("files/resources/file") {
            resources.push(resource.file()?);
        }
        for path in resources.into_iter().filter(|path| path.is_file()) {
            let name = files::name_of(&path);
            let module = name.strip_suffix(".py");
            let is_imported =
                language.has_source(&name) && module.is_some_and(|module| text.contains(module));
            let is_used = language.has_header(&name) || is_imported || text.contains(&name);
            if is_used && sources.files.iter().all(|file| file.name != name) {
                sources.files.push(SourceFile { name, path });
            }
        }
    }
    Ok(built)
}

/// The resources that are built with each solution.
fn read_supplied_files(top: Element, problem: &mut Problem) -> Result<()> {
    for resource in top.all("files/resources/file") {
        if !resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let path = resource.file()?;
        let name = files::name_of(&path);
        let types = resource.attribute("for-types").unwrap_or("*");
        let families: Vec<_> =
            types.split([';', ',']).map(|kind| language_of_type(kind.trim().trim_end_matches('*'))).collect();
        for language in problem.languages.all() {
            let family = if language.id == "pypy" { "python" } else { &language.id };
            if !families.iter().any(|own| own.is_empty() || *own == family) {
                continue;
            }
            // Which file starts is plain only where one of them defines `main`.
            if language.has_source(&name) && !matches!(family, "c" | "cpp" | "java") {
                return Err(resource.mistake(format!("a grader in {} is not supported", language.name), ""));
            }
            let file = SourceFile { name: name.clone(), path: path.clone() };
            problem.supplied.entry(language.id.clone()).or_default().push(file);
        }
    }
    Ok(())
}

fn read_solution(solution: Element, problem: &mut Problem) -> Result<()> {
    let source = solution.required("source")?;
    let tag = solution.attribute("tag").unwrap_or_default();
    let name = name_of(source).strip_prefix("solutions/").unwrap_or(name_of(source));
    let found = match expectation(tag) {
        _ if tag == "do-not-run" => return Ok(()),
        Some(expected) => {
            program(source, name, &problem.languages).map(|program| Solution { program, expected })
        }
        None => Err(Fault::problem(format!("its tag `{tag}` is not known")).into()),
    };
    match found {
        Ok(found) => problem.solutions.push(found),
        Err(error) => {
            problem.warn(Name::NotRun, format!("the solution {name} is not run: {}", unrunnable(error)?))
        }
    }
    if solution.first("extra-tags/extra-tag").is_some() {
        let text = format!("the tags of {name} for single groups are not checked");
        problem.warn(Name::SettingIgnored, text);
    }
    Ok(())
}

fn expectation(tag: &str) -> Option<Expectation> {
    let failures = match tag {
        "main" | "accepted" => return Some(Expectation { label: tag.into(), ..Expectation::accepted() }),
        "time-limit-exceeded-or-accepted" => {
            let rule = Rule { permitted: [ACCEPTED, TOO_SLOW].concat(), ..Rule::default() };
            return Some(Expectation { label: tag.into(), rules: vec![rule], ..Expectation::default() });
        }
        "wrong-answer" => [WRONG, &[Verdict::Pc]].concat(),
        "presentation-error" => vec![Verdict::Pe],
        "time-limit-exceeded" => TOO_SLOW.into(),
        "memory-limit-exceeded" => vec![Verdict::Mle],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![Verdict::Tle, Verdict::Mle],
        "rejected" | "failed" => [WRONG, TOO_SLOW, CRASHED, &[Verdict::Pc]].concat(),
        _ => return None,
    };
    // Another machine's speed and stack can add failures of another kind, so those only draw a warning.
    let mut expected = Expectation::failing_with(tag, &failures);
    expected.advised = std::mem::take(&mut expected.rules[0].permitted);
    Some(expected)
}
