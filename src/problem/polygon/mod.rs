//! Polygon packages, standard or full, as `problem.xml` describes them.

mod programs;
mod scoring;
mod testset;
mod xml;

use std::path::Path;

use anyhow::Result;

use self::xml::Element;
use super::Problem;
use crate::notice::Name;
use crate::settings::SettingsFile;
use crate::units::{parse_duration, parse_size};

pub const DESCRIPTOR: &str = "problem.xml";

/// Fills in `problem` from the package in `root`.
pub fn read(mut problem: Problem, root: &Path) -> Result<Problem> {
    let file = SettingsFile::read(&root.join(DESCRIPTOR), None)?;
    let document = xml::parse(&file)?;
    let top = Element::top(&document, &file, root);
    problem.languages.use_cpp23();
    problem.languages.define_online_judge();
    read_names(top, &mut problem);
    let judging = top.required("judging")?;
    let testset = read_judging(judging, &mut problem)?;
    programs::read(top, &mut problem)?;
    testset::read(top, testset, &mut problem)?;
    scoring::read(judging, testset, &mut problem)?;
    Ok(problem)
}

fn read_names(top: Element, problem: &mut Problem) {
    if let Some(short) = top.attribute("short-name") {
        // A download is called `NAME-REVISION$linux`.
        let revision =
            problem.id.split('$').next().and_then(|stem| stem.strip_prefix(short)?.strip_prefix('-'));
        match revision.is_some() && revision == top.attribute("revision") {
            true => problem.id = short.into(),
            false => problem.aliases.push(short.into()),
        }
    }
    let names = top.all("names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.name = name.and_then(|name| name.attribute("value")).unwrap_or(&problem.id).into();
}

/// Returns the testset that is judged.
fn read_judging<'a>(judging: Element<'a>, problem: &mut Problem) -> Result<Element<'a>> {
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging.mistake("a `run-count` above 1 is not supported", ""));
    }
    let file = |key, standard| match judging.attribute(key).filter(|name| *name != standard) {
        Some(name) if name.contains(['/', '\\']) || matches!(name, "." | "..") => {
            Err(judging.mistake(format!("`{name}` is not a plain file name"), ""))
        }
        name => Ok(name.map(str::to_owned)),
    };
    problem.judging.input_file = file("input-file", "stdin")?;
    problem.judging.output_file = file("output-file", "stdout")?;

    let (main, others): (Vec<_>, Vec<_>) =
        judging.all("testset").into_iter().partition(|testset| testset.attribute("name") == Some("tests"));
    let testset = *main.first().ok_or_else(|| judging.mistake("there is no testset called `tests`", ""))?;
    for name in others.iter().filter_map(|other| other.attribute("name")) {
        let text = format!("the testset `{name}` is not judged; only `tests` is");
        problem.warn(Name::UnusedFiles, text);
    }
    let time = testset.required("time-limit")?;
    let memory = testset.required("memory-limit")?;
    problem.time_limit =
        Some(parse_duration(&format!("{}ms", time.text())).map_err(|why| time.mistake(why, ""))?);
    problem.memory_limit =
        parse_size(&format!("{}B", memory.text())).map_err(|why| memory.mistake(why, ""))?;
    Ok(testset)
}
