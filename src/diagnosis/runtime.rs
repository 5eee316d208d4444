//! Hints from the error with which a run ended. A program chooses what it writes to standard error, so
//! nothing is taken from there that its source does not confirm.

use super::code::Code;
use super::compiler;
use crate::hint::{Hint, Place};
use crate::judge::Remarks;
use crate::source::words;
use crate::text::{is_among, pattern};

const WINDOWS_MODULES: &str = "msvcrt winsound winreg";

pub fn hint(code: &Code, run: &Remarks) -> Option<Hint> {
    let stderr = &run.detail.stderr;
    if !run.has_failed_status {
        return None;
    }
    if code.is_c_or_cpp() {
        return compiler::has_void_main(code).then_some(Hint::VoidMain);
    }
    let is_past_end =
        pattern!(r"(?m)^EOFError|java\.util\.NoSuchElementException.*\n\s*at \S*java\.util\.Scanner");
    if is_past_end.is_match(stderr) {
        let is_otherwise_right = run.hints.contains(&Hint::ExitStatus);
        let certain =
            waits_for_key(code, stderr).or_else(|| second_scanner(code).filter(|_| !is_otherwise_right));
        return certain.or(is_otherwise_right.then_some(Hint::ReadsPastEnd));
    }
    of_error(code, stderr)
}

/// The hints that hold however the program was started.
pub fn of_error(code: &Code, stderr: &str) -> Option<Hint> {
    let python2 = pattern!(r"(?m)^NameError: name '(raw_input|xrange)' is not defined").captures(stderr);
    if python2.is_some_and(|found| code.mentions(&found[1])) {
        return Some(Hint::Python2);
    }
    missing_module(code, stderr)
}

/// The `input()` that failed throws its line away, and no other follows it.
fn waits_for_key(code: &Code, stderr: &str) -> Option<Hint> {
    let frame = pattern!(r#"File "([^"]+)", line (\d+)"#).captures_iter(stderr).last()?;
    let place = Place { file: frame[1].into(), line: frame[2].parse().ok()? };
    let line = code.file(&place.file)?.text().lines().nth(place.line.checked_sub(1)?)?;
    let is_later = |other: &Place| other.file == place.file && other.line > place.line;
    let is_last = !code.places(pattern!(r"\binput\s*\(|\bstdin\b")).iter().any(is_later);
    let is_bare = pattern!(r#"^\s*input\s*\(\s*(?:"[^"]*"|'[^']*')?\s*\)\s*;?\s*(?:#.*)?$"#).is_match(line);
    (is_bare && is_last).then_some(Hint::WaitsForKey(place))
}

/// The code makes two Scanners on standard input, or makes one in a method that is called from several places.
fn second_scanner(code: &Code) -> Option<Hint> {
    let making = pattern!(r"\bnew\s+(?:java\.util\.)?Scanner\s*\(\s*System\.in\b");
    let places = code.places(making);
    if let [_, second, ..] = &places[..] {
        return Some(Hint::SecondScanner(second.clone()));
    }
    let only = places.into_iter().next()?;
    let source = code.file(&only.file)?;
    let method = source.method_around(*source.live_matches(making).first()?)?;
    let uses: usize =
        code.files.iter().map(|(_, source)| source.words().filter(|word| *word == method).count()).sum();
    (method != "main" && uses > 2).then_some(Hint::SecondScanner(only))
}

fn missing_module(code: &Code, stderr: &str) -> Option<Hint> {
    let missing = pattern!(
        r"(?:ModuleNotFoundError: No module named|Error.*: Cannot find (?:module|package)|cannot load such file --) '?([\w@][\w/-]*)['\s]"
    );
    let name = missing.captures(stderr)?.get(1)?.as_str();
    let is_named =
        |line: &str| line.contains(name) && words(name).all(|part| words(line).any(|word| word == part));
    let is_imported =
        code.files.iter().any(|(_, source)| source.imported_paths().iter().any(|path| is_named(path)));
    let hint = if is_among(name, WINDOWS_MODULES) { Hint::WindowsOnly } else { Hint::MissingModule };
    is_imported.then(|| hint(name.into()))
}
