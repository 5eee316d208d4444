//! [`read`]: a problem from its folder in a handout.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::known::Known;
use super::packer::opened;
use super::stored::{self, FORMAT, PROBLEM_FILE, Stored};
use crate::builtin;
use crate::check::{Comparison, Matcher, Pattern};
use crate::digest::Digest;
use crate::judge::Shell;
use crate::language::sources::{SourceFile, Sources};
use crate::language::{BuildLimits, Languages, LoneWord, OwnBuild};
use crate::problem::admission::Admission;
use crate::problem::folders::files_below;
use crate::problem::parts::Part;
use crate::problem::{Code, Command, Judging, Origin, Problem, Program, Test, Text};
use crate::score::{Group, Member};
use crate::source::Forbidden;
use crate::units::Size;

const FRESH_COPY: &str = "keep your own files, and take this folder from a fresh copy of the handout";

/// What every format starts with.
#[derive(Deserialize)]
struct Head {
    format: u64,
    version: String,
}

/// A handout of `original` that was just written to `folder`, with the references that are to be checked against it.
/// It keeps this machine's toolchains.
pub fn read_back(original: &Problem, folder: &Path) -> Result<Problem> {
    let blank =
        Problem { id: original.id.clone(), path: folder.into(), folder: folder.into(), ..Problem::default() };
    let problem = read(blank, Some(original.languages.clone()))?;
    Ok(Problem { references: original.references.clone(), ..problem })
}

/// `blank` says where it is. Without `languages`, it has those that it states.
pub fn read(blank: Problem, languages: Option<Languages>) -> Result<Problem> {
    let folder = &blank.folder.clone();
    let stored = open(folder)?;
    let languages = languages.map_or_else(|| Languages::with_changes(&stored.languages), Ok)?;
    let tests = stored.tests.iter().map(|own| test(own, folder)).collect::<Result<Vec<_>>>()?;
    let forbidden = stored.forbid.iter().map(|own| Forbidden::new(own).map_err(|(why, _)| anyhow!(why)));
    let built_in = stored.built_in.as_deref().and_then(builtin::setter_tools);
    let members = (0..tests.len()).map(|index| Member::Test { index, points: 1.0 }).collect();
    let mut problem = Problem {
        handout: Some(Known {
            hidden: stored.hidden,
            left_out: stored.left_out,
            lone_word: stored.build.as_ref().map_or(LoneWord::Built, |build| build.lone_word),
            waits: stored.waits,
            allows_uncaught: stored.tests.iter().map(|test| test.allows_uncaught).collect(),
            allows_lines_left: stored.tests.iter().map(|test| test.allows_lines_left).collect(),
        }),
        name: stored.name,
        aliases: stored.aliases,
        program: stored.program,
        time_limit: Some(Duration::from_micros(stored.time_limit)),
        wall_limit: stored.wall_limit.map(Duration::from_micros),
        time_factor: stored.time_factor,
        memory_limit: Size::bytes(stored.memory_limit),
        output_limit: stored.output_limit.map(Size::bytes),
        build_limits: BuildLimits {
            time: Duration::from_micros(stored.build_time_limit),
            memory: Size::bytes(stored.build_memory_limit),
        },
        build: stored.build.map(|own| {
            OwnBuild::new(own.command, own.run, own.require, opened(&own.supplied, folder), &languages)
        }),
        encoding: stored.encoding,
        supplied: stored.supplied.iter().map(|(id, files)| (id.clone(), opened(files, folder))).collect(),
        hand_in: stored.hand_in,
        starter: opened(&stored.starter, folder),
        files: opened(&stored.files, folder),
        admission: Admission {
            languages: stored.permitted_languages,
            code_size: stored.code_size.map(Size::bytes),
            forbidden: forbidden.collect::<Result<_>>()?,
        },
        judging: Judging {
            input_file: stored.input_file,
            output_file: stored.output_file,
            lines_per_case: stored.lines_per_case,
            ..stored.jury.map(|own| jury(own, folder)).unwrap_or_default()
        },
        // Its data was cleaned before it was stored.
        cleans_inputs: false,
        parts: Vec::from_iter((!tests.is_empty()).then_some(Part::Runs)),
        scoring: Group { members, ..Group::default() },
        validators: Vec::from_iter(
            built_in.map(|own| Program { name: own.name.into(), code: Code::SetterTools(own.name) }),
        ),
        tests,
        languages,
        ..blank
    };
    for part in stored.parts {
        problem.parts.push(part.open(&problem)?);
    }
    problem.max_score = problem.tests.len() as f64 + problem.parts.iter().map(Part::points).sum::<f64>();
    Ok(problem)
}

fn open(folder: &Path) -> Result<Stored> {
    let text =
        std::fs::read(folder.join(PROBLEM_FILE)).with_context(|| format!("cannot read {PROBLEM_FILE}"))?;
    let damaged = |error: serde_json::Error| anyhow!("{PROBLEM_FILE} cannot be read ({error}); {FRESH_COPY}");
    let Head { format, version } = serde_json::from_slice(&text).map_err(damaged)?;
    ensure!(
        format <= FORMAT,
        "this handout has format {format}, and this grader reads format {FORMAT}; install grader {version} or later"
    );
    let stored: Stored = serde_json::from_slice(&text).map_err(damaged)?;
    let is_stray = |file: &SourceFile| file.name != PROBLEM_FILE && !stored.digests.contains_key(&file.name);
    if let Some(file) = files_below(folder).into_iter().find(is_stray) {
        bail!(
            "{} is among the tests, where grading does not look; move it up to the handout's own folder",
            file.name
        );
    }
    for (path, digest) in &stored.digests {
        let is_whole = Digest::of_file(&folder.join(path)).is_ok_and(|own| own.to_string() == *digest);
        ensure!(
            is_whole,
            "{path} is missing or was changed, so the tests would not be your teacher's; {FRESH_COPY}"
        );
    }
    Ok(stored)
}

fn jury(own: stored::Jury, folder: &Path) -> Judging {
    let program = |own: stored::Program| {
        let sources = Sources::new(&own.language, opened(&own.files, folder), own.entry);
        Program {
            name: own.name,
            code: if own.is_scripted { Code::Scripted(sources) } else { Code::Sources(sources) },
        }
    };
    Judging {
        checker: own.checker.map(program),
        interactor: own.interactor.map(program),
        protocol: own.protocol,
        extra_passes: own.extra_passes,
        jury_time: own.time_limit.map(Duration::from_micros),
        ..Judging::default()
    }
}

fn test(own: &stored::Test, folder: &Path) -> Result<Test> {
    let text = |path: &String| Text::File(folder.join(path));
    let command = |command: &stored::Command| {
        let shell = command.shell.as_ref().map(|own| Shell {
            line: own.line.clone(),
            before: own.before.clone(),
            after: own.after.clone(),
            setup: own.setup.clone(),
            folder: own.folder.clone(),
            rewrites: own.rewrites.clone(),
        });
        let expected = command.expected_files.iter().map(|file| (file.name.clone(), Some(text(&file.path))));
        anyhow::Ok(Box::new(Command {
            description: command.description.clone(),
            shell,
            stdout: None,
            ignores_stdout: own.answer.is_none(),
            stderr: command.stderr.as_ref().map(text),
            expected_files: expected.collect(),
            matcher: matcher(&command.comparison)?,
            has_own_checker: command.has_own_checker,
            keeps_bytes: command.keeps_bytes,
            shared_files: opened(&command.shared_files, folder).into(),
        }))
    };
    let input =
        own.input.as_ref().map_or(Origin::Written(String::new()), |path| Origin::File(folder.join(path)));
    Ok(Test {
        group: own.group.clone(),
        visible: true,
        matcher: matcher(&own.comparison)?,
        exit: own.exit.clone(),
        prompts: own.prompts,
        credit: own.credit,
        wall_limit: own.wall_limit.map(Duration::from_micros),
        args: own.args.clone(),
        checker_args: own.checker_args.clone(),
        files: opened(&own.files, folder),
        command: own.command.as_ref().map(command).transpose()?,
        ..Test::new(own.name.clone(), input, own.answer.as_ref().map(|path| folder.join(path)))
    })
}

fn matcher(own: &stored::Comparison) -> Result<Matcher> {
    let stored::Comparison { spacing, ignore_case, tolerance, keeps_bom, search, is_for_text, .. } = *own;
    let extract = own.extract.as_ref().map(|text| Pattern::new(text, ignore_case)).transpose();
    Ok(Matcher {
        comparison: Comparison { spacing, ignore_case, tolerance, keeps_bom },
        search,
        extract: extract.map_err(|why| anyhow!("a test has {why}"))?,
        is_for_text,
    })
}
