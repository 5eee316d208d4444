//! The facts that go into a problem's [`Fingerprint`]. They are taken from its files, so nothing is built or run.
//!
//! Reports store the fingerprint, so each fact is named here or in [`Part::facts`]. A fact that is empty is left out, so
//! a new key changes nothing for a problem without it. Any other change needs a new [`VERSION`]. So does a change to how
//! a fact serializes: a linter's penalties, SQL's questions and a notebook's outline and tests are hashed whole.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::fingerprint::{Fingerprint, VERSION};
use super::parts::Part;
use super::{Code, Command, Origin, Problem, Program, Test, Text};
use crate::check::Matcher;
use crate::digest::Digest;
use crate::judge::Exit;
use crate::language::Language;
use crate::language::sources::SourceFile;
use crate::score::{Group, Member};

/// The digests of a problem's files. Many tests may be given one file, which is then read once.
#[derive(Default)]
struct Contents(RefCell<HashMap<PathBuf, Option<Digest>>>);

impl Problem {
    /// Ask before grading. A test that is edited meanwhile then makes the rows stale, and not current.
    pub fn fingerprint(&self) -> &Fingerprint {
        self.fingerprint.get_or_init(|| Fingerprint::of(self))
    }
}

impl Fingerprint {
    fn of(problem: &Problem) -> Self {
        let contents = &Contents::default();
        let part = |part: &Part| json!({ "name": part.name(), "points": part.points(), "settings": part.facts(), "files": contents.files(part.files()) });
        let build = problem.build.as_ref().map(|build| {
            json!({ "command": build.command, "run": build.run, "require": build.required, "supplied": contents.files(&build.supplied) })
        });
        let judging = &problem.judging;
        let jury = [&judging.checker, &judging.interactor, &problem.grader];
        let rule = problem
            .time_limit
            .is_none()
            .then_some((problem.time_rule.above_accepted, problem.time_rule.resolution));
        let reference = problem.references.first().filter(|_| depends_on_reference(problem));
        let facts = json!({
            "tests": Vec::from_iter(problem.tests.iter().map(|own| test(own, problem, contents))),
            "parts": Vec::from_iter(problem.parts.iter().map(part)),
            "scoring": group(&problem.scoring),
            "points": problem.max_score,
            "time_limit": problem.time_limit,
            "time_rule": rule,
            "memory_limit": problem.memory_limit.as_bytes(),
            "output_limit": problem.output_limit.map(|size| size.as_bytes()),
            "wall_limit": problem.wall_limit,
            "jury": (jury.map(|own| own.as_ref().map(|own| contents.program(own)))),
            "judging": (judging.protocol, judging.extra_passes, judging.jury_time, judging.lines_per_case),
            "input_file": judging.input_file,
            "output_file": judging.output_file,
            "reference": reference.map(|own| contents.program(own)),
            "cleans_inputs": problem.cleans_inputs,
            "build": build,
            "build_limits": (problem.build_limits.time, problem.build_limits.memory.as_bytes()),
            "permitted": (&problem.admission.languages, problem.admission.code_size.map(|size| size.as_bytes())),
            "forbid": Vec::from_iter(problem.admission.forbidden.iter().map(|own| &own.written)),
            "files": contents.files(&problem.files),
            "hand_in": problem.hand_in,
            "starter": contents.files(&problem.starter),
        });
        let language = |own: &Language| {
            let extensions = own
                .extensions
                .iter()
                .filter(|end| problem.languages.of_file(&format!("a.{end}")) == Some(own));
            let facts = json!({
                "commands": own.commands(),
                "extensions": Vec::from_iter(extensions),
                "time_factor": problem.time_factor.get(&own.id),
                "supplied": contents.files(problem.supplied_for(&own.id)),
            });
            (own.id.clone(), hash(facts))
        };
        Self { problem: hash(facts), languages: problem.languages.all().map(language).collect() }
    }
}

/// The reference gives the answers that no file has, lists a suite's cases, and shows whether a failing status may
/// come from an uncaught exception, and whether lines may be left untyped.
fn depends_on_reference(problem: &Problem) -> bool {
    let expects_failure = |test: &Test| !matches!(test.exit, Exit::Zero | Exit::Any);
    let is_typed = |test: &Test| test.prompts.or(problem.judging.prompts).is_some();
    problem.tests.iter().any(|test| test.lacks_any_answer() || expects_failure(test) || is_typed(test))
        || problem.parts.iter().any(Part::is_suite)
}

fn test(own: &Test, problem: &Problem, contents: &Contents) -> Value {
    let text = |text: &Text| match text {
        Text::Written(text) => json!(Digest::of_bytes(text.as_bytes()).to_string()),
        Text::File(path) => contents.file(path),
    };
    let input = match &own.input {
        Origin::File(path) => contents.file(path),
        Origin::Written(text) => json!(Digest::of_bytes(text.as_bytes()).to_string()),
        Origin::Generated(call) => json!((contents.program(&call.program), &call.args)),
    };
    let command = |own: &Command| {
        let shell =
            own.shell.as_ref().map(|own| (&own.line, &own.before, &own.after, &own.setup, &own.folder));
        let written =
            own.expected_files.iter().map(|(name, answer)| json!((name, answer.as_ref().map(text))));
        json!({
            "program": problem.program, "shell": shell, "stdout": own.stdout, "ignores_stdout": own.ignores_stdout,
            "stderr": own.stderr.as_ref().map(text), "written": Vec::from_iter(written),
            "for_files": matcher(&own.matcher), "has_own_checker": own.has_own_checker,
            "keeps_bytes": own.keeps_bytes, "shared_files": contents.files(&own.shared_files),
        })
    };
    json!({
        "name": own.name, "input": input, "answer": own.answer.as_ref().map(|path| contents.file(path)),
        "compared": matcher(&own.matcher), "exit": own.exit, "prompts": own.prompts.or(problem.judging.prompts), "credit": own.credit, "wall_limit": own.wall_limit,
        "args": own.args, "checker_args": own.checker_args, "files": contents.files(&own.files),
        "command": own.command.as_deref().map(command),
    })
}

fn matcher(Matcher { comparison: own, search, extract, is_for_text }: &Matcher) -> Value {
    json!({
        "spacing": own.spacing, "ignore_case": own.ignore_case, "keeps_bom": own.keeps_bom, "search": search,
        "tolerance": own.tolerance.map(|own| (own.absolute, own.relative)), "extract": extract, "is_for_text": is_for_text,
    })
}

fn group(own: &Group) -> Value {
    let member = |member: &Member| match member {
        Member::Test { index, points } => json!((index, points)),
        Member::Group(inner) => group(inner),
    };
    json!({
        "name": own.name, "members": Vec::from_iter(own.members.iter().map(member)), "aggregate": own.aggregate,
        "for_failure": own.points_for_failure, "stops": own.stops_at_failure, "requires": own.requires,
        "is_ignored": own.is_ignored, "verdict": (own.verdict_rule, own.accepts_if_any_accepted),
        "custom": own.custom.as_ref().map(|own| (&own.args, own.range, own.is_pass_fail)),
    })
}

impl Contents {
    fn file(&self, path: &Path) -> Value {
        let mut known = self.0.borrow_mut();
        let digest = known.entry(path.into()).or_insert_with(|| Digest::of_file(path).ok());
        json!(digest.map(|digest| digest.to_string()))
    }

    fn files(&self, all: &[SourceFile]) -> Value {
        all.iter().map(|file| json!((&file.name, self.file(&file.path)))).collect()
    }

    fn program(&self, program: &Program) -> Value {
        match &program.code {
            Code::Solver(name) | Code::SetterTools(name) => json!(name),
            Code::Sources(sources) | Code::Scripted(sources) => self.files(&sources.files),
        }
    }
}

fn hash(mut facts: Value) -> String {
    drop_empty(&mut facts);
    format!("{VERSION}{}", Digest::of_bytes(facts.to_string().as_bytes()))
}

fn drop_empty(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(drop_empty),
        Value::Object(facts) => facts.retain(|_, fact| {
            drop_empty(fact);
            ![Value::Null, json!(false), json!([]), json!({})].contains(fact)
        }),
        _ => {}
    }
}
