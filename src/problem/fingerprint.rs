//! [`Fingerprint`]: a hash of the facts that a row's mark depends on, which is the same on every machine.
//!
//! Reports store it, so each fact is named here and no struct is hashed whole. A fact that is empty is left out, so a
//! new key changes nothing for a problem without it. Any other change to this file needs a new [`VERSION`].

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::parts::Part;
use super::{Item, Prepared, Program};
use crate::check::Matcher;
use crate::data::Data;
use crate::digest::Digest;
use crate::judge::{Expected, Invocation, Kind, TestSpec};
use crate::language::Language;
use crate::language::sources::SourceFile;
use crate::score::{Group, Member};

const VERSION: &str = "2:";

pub struct Fingerprint {
    /// Of what every row uses.
    pub problem: String,
    /// Of what only a row in that language uses, by the language's id.
    pub languages: BTreeMap<String, String>,
}

impl Fingerprint {
    pub fn of(prepared: &Prepared) -> Self {
        let Prepared { problem, limits, .. } = prepared;
        let program = |own: &Option<Program>| {
            own.as_ref().and_then(|own| own.code.sources()).map(|own| files(&own.files))
        };
        let item = |item: &Item| {
            let test = item.test.and_then(|index| prepared.tests[index].as_ref().ok()).map(test);
            let wall = item.test.and_then(|index| problem.tests[index].wall_limit);
            json!({
                "name": item.name, "id": item.id, "credit": item.credit, "test": test, "wall_limit": wall,
                "is_broken": item.fault.is_some(),
            })
        };
        let part = |part: &Part| json!({ "settings": part.facts(), "files": files(part.files()) });
        let build = problem.build.as_ref().map(|build| {
            json!({ "command": build.command, "run": build.run, "require": build.required, "supplied": files(&build.supplied) })
        });
        let facts = json!({
            "items": Vec::from_iter(prepared.items.iter().map(item)),
            "parts": Vec::from_iter(problem.parts.iter().map(part)),
            "scoring": group(&prepared.scoring),
            "limits": (limits.time, limits.memory.as_bytes(), limits.output.as_bytes()),
            "jury": ([&problem.judging.checker, &problem.judging.interactor, &problem.grader].map(program)),
            "build": build,
            "build_limits": (problem.build_limits.time, problem.build_limits.memory.as_bytes()),
            "permitted": (&problem.admission.languages, problem.admission.code_size.map(|size| size.as_bytes())),
            "forbid": Vec::from_iter(problem.admission.forbidden.iter().map(|own| &own.written)),
            "wall_limit": problem.wall_limit,
            "files": files(&problem.files),
            "hand_in": problem.hand_in,
            "starter": files(&problem.starter),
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
                "supplied": files(problem.supplied_for(&own.id)),
            });
            (own.id.clone(), hash(facts))
        };
        Self { problem: hash(facts), languages: problem.languages.all().map(language).collect() }
    }

    /// Whether a stored fingerprint can be compared with today's.
    pub fn is_current(stored: &str) -> bool {
        stored.starts_with(VERSION)
    }
}

fn test(TestSpec { invocation, answer, kind, expected }: &TestSpec) -> Value {
    let Invocation { args, input, input_file, output_file, files, command } = invocation;
    let Expected { exit, allows_uncaught, stderr, files: written, matcher: for_files } = expected;
    let named =
        |all: &[(String, Data)]| Vec::from_iter(all.iter().map(|(name, data)| json!((name, data.digest))));
    let shell = invocation.shell().map(|own| (&own.line, &own.before, &own.after, &own.setup, &own.folder));
    let judged = match kind {
        Kind::Compared { matcher: own, lines_per_case } => {
            json!({ "compared": matcher(own), "lines_per_case": lines_per_case })
        }
        Kind::ByChecker(call) | Kind::Interactive(call) => {
            json!((call.protocol, &call.args, call.time, call.extra_passes))
        }
        Kind::Unread => Value::Null,
    };
    json!({
        "args": args, "input": input.digest, "input_file": input_file, "output_file": output_file, "files": named(files),
        "program": command.as_ref().map(|own| &own.program), "shell": shell,
        "answer": answer.digest, "judged": judged, "exit": exit, "allows_uncaught": allows_uncaught,
        "stderr": stderr.as_ref().map(|data| data.digest), "written": named(written), "for_files": matcher(for_files),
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

fn files(all: &[SourceFile]) -> Value {
    all.iter().map(|file| json!((&file.name, Digest::of_file(&file.path).ok()))).collect()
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
