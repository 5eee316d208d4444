//! [`pack`]: what students may see of a prepared problem.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::packer::{Packer, StoredFile};
use super::secrets::{Secrets, words_of};
use super::stored::{self, FORMAT, PROBLEM_FILE, Stored};
use crate::check::Matcher;
use crate::data::Data;
use crate::engine::Engine;
use crate::files;
use crate::judge::{Kind, Shell, TestSpec};
use crate::language::sources::SourceFile;
use crate::problem::{Code, Item, Prepared, Problem, Program, Test, recipes};

/// Visible tests that are not in the handout.
pub struct LeftOut {
    pub names: Vec<String>,
    /// The files that they need, and that may give the answer away.
    pub needs: BTreeSet<String>,
}

pub struct Packed {
    pub packer: Packer,
    pub visible: usize,
    pub hidden: usize,
    pub left_out: Vec<LeftOut>,
}

/// `failed` names the items that the reference did not pass without the files that were kept back.
pub fn pack(
    engine: &Engine,
    prepared: &Prepared,
    aliases: Vec<String>,
    revealed: &[PathBuf],
    failed: &BTreeSet<String>,
) -> Result<Packed> {
    let problem = prepared.problem;
    let secrets = &Secrets::of(problem, revealed);
    if let Some(file) = problem.starter.iter().find(|file| secrets.is_hidden_test(file)) {
        bail!(
            "nothing was written, since `{}` in the starter of {} belongs to the hidden tests; take it out, or pass \
             --reveal {} if students may read it",
            file.name,
            problem.id,
            secrets.name_of(&file.path)
        );
    }
    let mut packer = Packer::default();
    let mut needs = BTreeMap::new();
    let mut tests = Vec::new();
    let mut has_jury = false;
    for (test, spec) in problem.tests.iter().zip(&prepared.tests).filter(|(test, _)| test.visible) {
        let spec = spec.as_ref().map_err(Clone::clone)?;
        let secret = secrets_needed(problem, test, spec, secrets);
        if !secret.is_empty() {
            needs.insert(&test.name, secret);
        } else if !failed.contains(&test.name) {
            has_jury |= matches!(spec.kind, Kind::ByChecker(_) | Kind::Interactive(_));
            tests.push(stored_test(problem, test, spec, secrets, &mut packer));
        }
    }

    let mut included: BTreeSet<_> = tests.iter().map(|test| test.name.clone()).collect();
    let mut parts = Vec::new();
    for (part, range) in &prepared.parts {
        let items = &prepared.items[range.clone()];
        let is_wanted = |item: &&Item| match item.test {
            Some(test) => included.contains(&problem.tests[test].name),
            None => item.visible && !failed.contains(&item.name),
        };
        let wanted = items.iter().filter(is_wanted).collect_vec();
        if let Some((stored, names)) = part.pack(engine, problem, &wanted, secrets, &mut packer)? {
            parts.push(stored);
            included.extend(names);
        }
    }

    let mut stored = settings(engine, prepared, !included.is_empty(), secrets, &mut packer)?;
    stored.jury = has_jury.then(|| jury(problem, &mut packer)).transpose()?;
    let left_out = prepared.items.iter().filter(|item| item.visible && !included.contains(&item.name));
    let left_out = left_out.into_group_map_by(|item| {
        let own = item.test.and_then(|test| needs.get(&problem.tests[test].name));
        own.unwrap_or(&packer.kept_back).clone()
    });
    let left_out = left_out
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .map(|(needs, items)| LeftOut { names: items.iter().map(|item| item.name.clone()).collect(), needs });
    let left_out = left_out.collect_vec();
    let hidden = prepared.items.iter().filter(|item| !item.visible).count();
    let waits = prepared.waits.iter().filter(|(name, _)| included.contains(*name));
    let stored = Stored {
        aliases,
        hidden,
        left_out: left_out.iter().flat_map(|own| own.names.clone()).collect(),
        waits: waits.map(|(name, wait)| (name.clone(), wait.as_secs())).collect(),
        tests,
        parts,
        digests: packer.files.iter().map(|(path, data)| (path.clone(), data.digest.to_string())).collect(),
        ..stored
    };
    let text = serde_json::to_string_pretty(&stored)? + "\n";
    packer.files.insert(PROBLEM_FILE.into(), Data::from_bytes(text.as_bytes()));
    Ok(Packed { packer, visible: included.len(), hidden, left_out })
}

/// The secret files without which a visible test is not the same test.
fn secrets_needed(problem: &Problem, test: &Test, spec: &TestSpec, secrets: &Secrets) -> BTreeSet<String> {
    let mut paths =
        Vec::from_iter(test.files.iter().filter(|file| secrets.has(file)).map(|file| file.path.clone()));
    if matches!(spec.kind, Kind::ByChecker(_) | Kind::Interactive(_)) {
        let jury = problem.judging.checker.iter().chain(&problem.judging.interactor);
        for sources in jury.filter_map(|program| program.code.sources()) {
            // Its own headers and modules go with it, but a solution that it imports does not.
            let is_main = |file: &SourceFile| sources.entry.as_ref().is_none_or(|entry| *entry == file.name);
            let secret =
                sources.files.iter().filter(|file| is_main(file) || secrets.is_secret_outside_jury(file));
            paths.extend(secret.map(|file| file.path.clone()).filter(|path| !secrets.is_revealed(path)));
        }
    }
    // The script that runs before all the shell lines may make the hidden tests' data.
    let has_setup = spec.invocation.shell().is_some_and(|shell| !shell.setup.is_empty());
    if has_setup && problem.tests.iter().any(|test| !test.visible) {
        let places = ["tests/pre", "pre"].map(|name| problem.folder.join(name));
        paths
            .extend(places.into_iter().find(|path| path.is_file()).filter(|path| !secrets.is_revealed(path)));
    }
    paths.iter().map(|path| secrets.name_of(path)).collect()
}

/// All but the tests and the parts.
fn settings(
    engine: &Engine,
    prepared: &Prepared,
    has_tests: bool,
    secrets: &Secrets,
    packer: &mut Packer,
) -> Result<Stored> {
    let problem = prepared.problem;
    let mut give = |all: &[SourceFile]| {
        let (secret, public): (Vec<_>, Vec<_>) = all.iter().partition(|file| secrets.keeps_back(file));
        packer.kept_back.extend(secret.iter().map(|file| secrets.name_of(&file.path)));
        packer.give_all(public.into_iter().filter(|_| has_tests))
    };
    let mut supplied = BTreeMap::new();
    for (language, files) in problem.supplied.iter().filter(|(_, files)| !files.is_empty()) {
        supplied.insert(language.clone(), give(files)?);
    }
    let build = match &problem.build {
        Some(build) => Some(stored::Build {
            command: build.command.clone(),
            run: build.run.clone(),
            require: build.required.clone(),
            supplied: give(&build.supplied)?,
            lone_word: recipes::lone_word(engine, problem, build),
        }),
        None => None,
    };
    let files = give(&problem.files)?;
    let starter = problem.starter.iter().map(|file| {
        // Under its own name, a student might take this copy for the one to edit.
        let path = packer.put(&format!("starter/{}.orig", file.name), &Data::of_file(&file.path)?);
        Ok(StoredFile { name: file.name.clone(), path })
    });
    Ok(Stored {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        name: problem.name.clone(),
        aliases: Vec::new(),
        program: problem.program.clone(),
        hidden: 0,
        left_out: Vec::new(),
        time_limit: micros(prepared.limits.time),
        wall_limit: problem.wall_limit.map(micros),
        time_factor: problem.time_factor.clone(),
        memory_limit: problem.memory_limit.as_bytes(),
        output_limit: problem.output_limit.map(|size| size.as_bytes()),
        build_time_limit: micros(problem.build_limits.time),
        build_memory_limit: problem.build_limits.memory.as_bytes(),
        waits: BTreeMap::new(),
        languages: problem.languages.changes(),
        encoding: problem.encoding,
        permitted_languages: problem.admission.languages.clone(),
        code_size: problem.admission.code_size.map(|size| size.as_bytes()),
        forbid: problem.admission.forbidden.iter().map(|own| own.written.clone()).collect(),
        hand_in: problem.hand_in.clone(),
        starter: starter.collect::<Result<_>>()?,
        supplied,
        files,
        build,
        input_file: problem.judging.input_file.clone(),
        output_file: problem.judging.output_file.clone(),
        lines_per_case: problem.judging.lines_per_case,
        built_in: problem.setter_tools().map(|own| own.name.into()),
        jury: None,
        tests: Vec::new(),
        parts: Vec::new(),
        digests: BTreeMap::new(),
    })
}

fn jury(problem: &Problem, packer: &mut Packer) -> Result<stored::Jury> {
    let mut program = |program: &Program| {
        let sources = program.code.sources().context("a built-in checker cannot be handed out")?;
        anyhow::Ok(stored::Program {
            name: files::name_of(program.name.as_ref()),
            language: sources.language.clone(),
            files: packer.give_all(&sources.files)?,
            entry: sources.entry.clone(),
            is_scripted: matches!(program.code, Code::Scripted(_)),
        })
    };
    let judging = &problem.judging;
    Ok(stored::Jury {
        checker: judging.checker.as_ref().map(&mut program).transpose()?,
        interactor: judging.interactor.as_ref().map(&mut program).transpose()?,
        protocol: judging.protocol,
        extra_passes: judging.extra_passes,
        time_limit: judging.jury_time.map(micros),
    })
}

/// The data is taken from `spec`, where it has been generated, answered and cleaned.
fn stored_test(
    problem: &Problem,
    test: &Test,
    spec: &TestSpec,
    secrets: &Secrets,
    packer: &mut Packer,
) -> stored::Test {
    let path = |end: &str| format!("tests/{}.{end}", test.name);
    let mut give = |all: &[SourceFile], is_secret: &dyn Fn(&SourceFile) -> bool| {
        let (secret, public): (Vec<_>, Vec<_>) = all.iter().partition(|file| is_secret(file));
        packer.kept_back.extend(secret.iter().map(|file| secrets.name_of(&file.path)));
        let given = public
            .iter()
            .filter_map(|file| spec.invocation.files.iter().find(|(name, _)| *name == file.name));
        Vec::from_iter(given.map(|(name, data)| packer.give(name, data)))
    };
    let files = give(&test.files, &|file| secrets.is_for_hidden_tests(file));
    // A program among the shell lines' files that this test does not call may be what made the tests.
    let is_stray_program = |file: &SourceFile| {
        let is_program = problem.languages.of_file(&file.name).is_some() || file.name.ends_with(".sh");
        is_program
            && !secrets.is_revealed(&file.path)
            && !words_of(test).contains(&files::name_of(&file.path))
    };
    let shared = test.command.as_ref().map_or(&[][..], |command| &command.shared_files);
    let shared_files = give(shared, &|file| secrets.keeps_back(file) || is_stray_program(file));
    let command = test.command.as_deref().map(|command| {
        let expected = spec.expected.files.iter().map(|(name, data)| StoredFile {
            name: name.clone(),
            path: packer.put(&path(&format!("expected/{name}")), data),
        });
        let expected_files = expected.collect();
        stored::Command {
            description: command.description.clone(),
            shell: command.shell.clone().map(|Shell { line, before, after, setup, folder, rewrites }| {
                stored::Shell { line, before, after, setup, folder, rewrites }
            }),
            stderr: spec.expected.stderr.as_ref().map(|data| packer.put(&path("err"), data)),
            expected_files,
            comparison: comparison(&command.matcher),
            has_own_checker: command.has_own_checker,
            keeps_bytes: command.keeps_bytes,
            shared_files,
        }
    });
    let ignores_stdout = test.command.as_ref().is_some_and(|command| command.ignores_stdout);
    stored::Test {
        name: test.name.clone(),
        group: test.group.clone(),
        input: test.has_input().then(|| packer.put(&path("in"), &spec.invocation.input)),
        answer: (!ignores_stdout).then(|| packer.put(&path("ans"), &spec.answer)),
        comparison: comparison(&test.matcher),
        exit: test.exit.clone(),
        allows_uncaught: spec.expected.allows_uncaught,
        prompts: spec.invocation.prompts,
        allows_lines_left: spec.expected.allows_lines_left,
        credit: test.credit,
        wall_limit: test.wall_limit.map(micros),
        args: test.args.clone(),
        checker_args: test.checker_args.clone(),
        files,
        command,
    }
}

fn comparison(Matcher { comparison: own, search, extract, is_for_text }: &Matcher) -> stored::Comparison {
    stored::Comparison {
        spacing: own.spacing,
        ignore_case: own.ignore_case,
        tolerance: own.tolerance,
        keeps_bom: own.keeps_bom,
        search: *search,
        extract: extract.as_ref().map(|pattern| pattern.as_str().into()),
        is_for_text: *is_for_text,
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}
