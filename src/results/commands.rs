//! A command test as something that a student can paste into a shell.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use anyhow::Result;
use itertools::Itertools;

use super::model::{Excerpt, TestCommand, TestFile};
use crate::check::Content;
use crate::data::Data;
use crate::judge::TestSpec;
use crate::problem::parts::suite::HiddenFiles;
use crate::problem::{Problem, Test};
use crate::text::{printable, shorten};

const FILES_SHOWN: usize = 8;
/// Longer data would make a line that nobody reads.
const LONGEST_PASTED: u64 = 2000;
const LONGEST_PASTED_BINARY: u64 = 64;

/// `None` for a test that has only an input. `hidden` has the names of the problem's hidden tests.
pub fn describe(
    problem: &Problem,
    test: &Test,
    spec: &TestSpec,
    hidden: &HashSet<&str>,
) -> Result<Option<TestCommand>> {
    let Some(command) = &test.command else { return Ok(None) };
    let invocation = &spec.invocation;
    // The files that all tests share come after the test's own.
    let own = &invocation.files[..test.files.len().min(invocation.files.len())];
    // A glob in a line can name the inputs of hidden tests, and a folder can hold a suite's hidden files.
    let of_suites = HiddenFiles::of(problem);
    let is_hidden = |name: &str| {
        let file = name.strip_prefix("tests/").unwrap_or_default();
        test.visible
            && (of_suites.has(name) || file.match_indices('.').any(|(at, _)| hidden.contains(&file[..at])))
    };
    let shown: Vec<_> = own.iter().filter(|(name, _)| !is_hidden(name)).take(FILES_SHOWN).collect();
    let folders = shown.iter().filter_map(|(name, _)| Some(name.rsplit_once('/')?.0));
    let folders: BTreeSet<_> =
        folders.chain(command.shell.iter().filter_map(|shell| shell.folder.as_deref())).collect();
    let mut lines = Vec::new();
    if !folders.is_empty() {
        lines.push(format!("mkdir -p {}", folders.into_iter().map(path).join(" ")));
    }
    let input_file = invocation.input_file.as_ref().map(|name| (name, &invocation.input));
    for (name, data) in shown.iter().map(|(name, data)| (name, data)).chain(input_file) {
        lines.push(match printing(data)? {
            Some(printing) => format!("{printing} > {}", path(name)),
            None => format!("# {} is {}, which is too long to show whole", printable(name), data.size),
        });
    }
    if own.len() > shown.len() {
        lines.push(format!("# It has {} more files", own.len() - shown.len()));
    }
    let program =
        problem.build.as_ref().map_or(vec![format!("./{}", problem.program)], |build| build.run.clone());
    let mut line = program.iter().chain(&test.args).map(|word| quoted(word)).join(" ");
    if let Some(shell) = &command.shell {
        lines.extend([&shell.setup, &shell.before].into_iter().filter(|text| !text.is_empty()).cloned());
        line.clone_from(&shell.line);
    }
    if invocation.input.size.as_bytes() > 0 && input_file.is_none() {
        let whole = if command.shell.is_some() { format!("(\n{line}\n)") } else { line };
        line = match printing(&invocation.input)? {
            Some(printing) => format!("{printing} | {whole}"),
            None => {
                format!("# The input is {}, which is too long to show whole\n{whole}", invocation.input.size)
            }
        };
    }
    lines.push(line);
    let start = |(name, data): &(String, Data)| {
        Ok(TestFile { name: name.clone(), start: Excerpt::start_of(&data.open()?)? })
    };
    let files = shown.into_iter().map(start).collect::<Result<_>>()?;
    Ok(Some(TestCommand {
        description: shorten(&command.description, 500).into(),
        script: lines.join("\n"),
        files,
    }))
}

/// A command of one line that prints the data, if that is short.
fn printing(data: &Data) -> Result<Option<String>> {
    let longest = if data.is_binary { LONGEST_PASTED_BINARY } else { LONGEST_PASTED };
    if data.size.as_bytes() > longest {
        return Ok(None);
    }
    let format = escaped(&data.open()?.slice(0, usize::MAX)?).replace('%', "%%").replace('\'', r"\047");
    Ok(Some(format!("printf {}'{format}'", if format.starts_with('-') { "-- " } else { "" })))
}

/// As `printf` and bash's `$'...'` both read it.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    let mut buffer = [0; 4];
    let in_octal =
        |text: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| _ = write!(text, "\\{byte:03o}"));
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match &*c.encode_utf8(&mut buffer) {
                "\n" | "\r" | "\t" | "\\" => text.extend(c.escape_default()),
                own if printable(own) == own => text.push(c),
                own => in_octal(&mut text, own.as_bytes()),
            }
        }
        in_octal(&mut text, chunk.invalid());
    }
    text
}

/// One word for bash, in printable characters alone.
pub fn quoted(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if printable(word) == word => quoted.into(),
        _ => format!("$'{}'", escaped(word.as_bytes()).replace('\'', r"\047")),
    }
}

fn path(name: &str) -> String {
    if name.starts_with('-') { quoted(&format!("./{name}")) } else { quoted(name) }
}
