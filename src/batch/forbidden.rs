//! Holding a submission to a problem's `forbid`, before it is built.

use std::collections::HashSet;

use anyhow::Context;

use crate::fault::Fault;
use crate::language::Recipe;
use crate::language::sources::SourceFile;
use crate::problem::parts::Part;
use crate::problem::{self, Problem};
use crate::source::forbid::{self, Code, Finding};
use crate::source::{self, Dialect, quoted_include, words};

/// A certain use is a fault. Uncertain ones are returned, and each becomes a warning.
pub(super) fn check(problem: &Problem, code: &problem::Code, recipe: &Recipe) -> Result<Vec<String>, Fault> {
    let forbidden = &problem.admission.forbidden;
    // The rule is for students, and a reference may take the short way.
    let is_exempt = forbidden.is_empty() || problem.is_reference(code);
    let Some(sources) = code.sources().filter(|_| !is_exempt) else {
        return Ok(Vec::new());
    };
    let language = &recipe.input().toolchain.language;
    let supplied =
        [problem.built_with(&language.id)].into_iter().chain(problem.parts.iter().map(Part::files));
    let supplied = supplied.collect::<Vec<_>>().concat();
    let is_c = language.has_source("a.c");
    let dialect = |name: &str| Dialect::of_file(name, is_c);
    // A Makefile builds C and C++ together.
    let is_of_c_family = |name: &str| matches!(dialect(name), Some(Dialect::C | Dialect::Cpp));
    let is_code = |name: &str| language.has_code(name) || language.has_header("a.h") && is_of_c_family(name);
    // A lone file is renamed rather than replaced.
    let is_replaced = |name: &str| {
        (sources.files.len() > 1 || problem.build.is_some()) && supplied.iter().any(|file| file.name == name)
    };
    let read = |file: &SourceFile| {
        let bytes = std::fs::read(&file.path).with_context(|| format!("cannot read {}", file.name))?;
        anyhow::Ok((file.name.clone(), source::plain_text(&bytes, problem.encoding).text.into_owned()))
    };
    let is_entry = |name: &String| sources.entry.as_ref() == Some(name);
    let own = sources
        .files
        .iter()
        .filter(|file| (is_code(&file.name) || is_entry(&file.name)) && !is_replaced(&file.name));
    let mut texts = own.map(read).collect::<Result<Vec<_>, _>>()?;
    // Templates are often kept in files such as `list.tpp`.
    let included: HashSet<_> =
        texts.iter().flat_map(|(_, text)| text.lines().filter_map(quoted_include)).map(base_name).collect();
    let is_included = |file: &&SourceFile| !is_code(&file.name) && included.contains(&base_name(&file.name));
    let included = sources.files.iter().filter(is_included).filter(|file| !is_replaced(&file.name));
    let included = included.map(read).collect::<Result<Vec<_>, _>>()?;
    if language.is_script() && sources.entry.is_some() {
        let callers =
            supplied.iter().filter(|file| is_code(&file.name)).map(read).collect::<Result<Vec<_>, _>>()?;
        let start = texts.extract_if(.., |(name, _)| is_entry(name)).collect();
        texts = reached(start, &callers, texts);
    }
    let is_test = |name: &str| problem.build.is_some() && is_test(name);
    let code: Option<Vec<_>> = texts
        .iter()
        .map(|(name, text)| Some(Code { name, text, dialect: dialect(name)?, is_test: is_test(name) }))
        .collect();

    let Some(mut code) = code.filter(|code| !code.is_empty()) else {
        return Ok(vec![format!("`forbid` is not checked in this language ({})", language.name)]);
    };
    let dialect = if is_c { Dialect::C } else { Dialect::Cpp };
    code.extend(included.iter().map(|(name, text)| Code { name, text, dialect, is_test: false }));
    match forbid::find(forbidden, &code) {
        Finding::Used { forbidden, file, line } => {
            Err(Fault::rejected(format!("{file}:{line}: `{forbidden}` is forbidden in this problem")))
        }
        Finding::Unreadable(file) => {
            Err(Fault::problem(format!("`forbid` cannot be checked, since {file} is too large to parse")))
        }
        Finding::Clean(doubts) => {
            let doubt = |name| {
                format!(
                    "the forbidden `{name}` may have been used, but that is not certain, so no marks were taken off"
                )
            };
            Ok(doubts.into_iter().map(doubt).collect())
        }
    }
}

/// Only the build knows whether it uses such a file.
fn is_test(path: &str) -> bool {
    path.split('/').any(|part| matches!(part, "test" | "tests")) || path.ends_with("_test.go")
}

fn base_name(path: &str) -> String {
    crate::files::name_of(path.as_ref())
}

/// Spare scripts come along with a program, such as its author's own tests, which may use anything. This
/// adds to `start` the `others` that it or the supplied `callers` name, directly or through each other.
fn reached(
    mut start: Vec<(String, String)>,
    callers: &[(String, String)],
    mut others: Vec<(String, String)>,
) -> Vec<(String, String)> {
    let mut pending: Vec<_> = start.iter().chain(callers).map(|(_, text)| text.clone()).collect();
    while !others.is_empty()
        && let Some(text) = pending.pop()
    {
        let mentioned: HashSet<_> = words(&text).collect();
        let is_named = |name: &str| {
            let path = name.rsplit_once('.').map_or(name, |(path, _)| path);
            path.split('/').any(|part| words(part).all(|word| mentioned.contains(word)))
        };
        for file in others.extract_if(.., |(name, _)| is_named(name)) {
            pending.push(file.1.clone());
            start.push(file);
        }
    }
    start
}
