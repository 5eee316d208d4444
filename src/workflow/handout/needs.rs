//! What another machine must install to judge the problems.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::options::{Options, Service};
use crate::export::handout::Needs;
use crate::language::{Language, Languages};
use crate::problem::Problem;
use crate::problem::parts::suite::Framework;
use crate::source::ipynb;
use crate::text::pattern;
use crate::workflow::session::Session;
use crate::{encoding, files};

const REQUIREMENTS: &str = "requirements.txt";

pub fn of(session: &Session, options: &Options) -> Result<Needs> {
    let is_whole = options.service == Some(Service::Gradescope);
    let mut needs = Needs { apt: options.apt.iter().cloned().collect(), ..Needs::default() };
    for problem in &session.problems {
        let students = students_languages(problem, options)?;
        ensure!(
            !is_whole || !students.is_empty(),
            "nothing says which language students use for {}; pass it, as in --language python",
            problem.id
        );
        // A student who may choose among languages needs only one of them.
        let is_installed = options.service.is_some() || students.len() == 1;
        let mut languages = if is_installed { students } else { Vec::new() };
        let jury = problem.jury_programs().map(|program| &program.code).filter(|_| is_whole);
        languages.extend(jury.filter_map(|code| problem.language_of(code).ok()));
        languages.extend(problem.parts.iter().flat_map(|part| part.tools()));
        languages.extend(problem.build.iter().flat_map(|build| build.tools()));
        languages.iter().for_each(|language| add_language(language, &mut needs));
        add_frameworks(problem, &mut needs);
        if languages.iter().any(|language| language.is_python()) {
            for folder in [&problem.folder, &session.course.folder] {
                needs.pip.extend(requirements_in(&folder.join(REQUIREMENTS))?);
            }
        }
    }
    Ok(needs)
}

fn students_languages<'a>(problem: &'a Problem, options: &Options) -> Result<Vec<&'a Language>> {
    let languages = &problem.languages;
    if !options.languages.is_empty() {
        let known = || languages.all().map(|language| &language.id).join(", ");
        let find = |id: &String| {
            languages.get(id).with_context(|| format!("--language {id} is none of {}", known()))
        };
        return options.languages.iter().map(find).collect();
    }
    let names = problem.hand_in.iter().chain(problem.starter.iter().map(|file| &file.name));
    let mut found = names.filter_map(|name| languages.of_file(name)).collect_vec();
    if found.is_empty() {
        let programs = problem.references.iter().chain(problem.solutions.iter().map(|own| &own.program));
        found.extend(programs.filter_map(|program| languages.get(&program.code.sources()?.language)));
    }
    Ok(found.into_iter().unique_by(|language| &language.id).collect())
}

fn add_language(language: &Language, needs: &mut Needs) {
    needs.apt.extend(language.apt.iter().cloned());
    let built_in = Languages::built_in();
    let base = built_in.get(&language.id);
    let has_own_tool = base.is_none_or(|base| base.tool_names() != language.tool_names());
    let has_own_packages = base.map_or(!language.apt.is_empty(), |base| base.apt != language.apt);
    if has_own_tool && !has_own_packages {
        needs.commands.extend(language.tool_names().into_iter().take(1));
    }
}

fn add_frameworks(problem: &Problem, needs: &mut Needs) {
    let names =
        problem.references.iter().map(|own| &own.name).chain(problem.starter.iter().map(|file| &file.name));
    if names.chain(&problem.hand_in).any(|name| ipynb::is_ipynb(name)) {
        needs.pip.insert("ipython".into());
    }
    for harness in problem.parts.iter().filter_map(|part| Some(&part.as_suite()?.harness)) {
        if harness.framework == Framework::Pytest {
            needs.pip.insert("pytest".into());
        }
        let starts = harness.files.iter().filter(|file| file.name.ends_with(".py"));
        let mut starts = starts.filter_map(|file| files::start_of(&file.path, 1 << 16).ok());
        if starts.any(|start| String::from_utf8_lossy(&start).contains("from gradescope_utils")) {
            needs.pip.insert("gradescope-utils".into());
        }
    }
}

/// Only names and versions are taken, since an address or a path may be private.
fn requirements_in(path: &std::path::Path) -> Result<Vec<String>> {
    let Ok(bytes) = std::fs::read(path) else { return Ok(Vec::new()) };
    let text = encoding::decode(&bytes, None).text;
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let plain = |line: &str| {
        ensure!(
            pattern!(r#"^\w[\w\s.,;<>=!~*+'"\[\]()-]*$"#).is_match(line),
            "{}: `{line}` would not hold on another machine; write only packages' names and versions",
            path.display()
        );
        Ok(line.to_owned())
    };
    lines.filter(|line| !line.is_empty()).map(plain).collect()
}
