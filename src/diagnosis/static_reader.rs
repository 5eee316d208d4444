//! A Java program's static reader of `System.in`, which does not follow when a case calls `System.setIn`.

use super::code::Code;
use crate::hint::{Hint, Place};
use crate::judge::Remarks;
use crate::language::BuildInput;
use crate::source::Parser;
use crate::text::pattern;

/// The tests replace `System.in`, and a case fails in the reader's file as it would at the end of the input.
pub fn hint(code: &Code, input: &BuildInput, failed: &[&Remarks]) -> Option<Hint> {
    let declaration = pattern!(r"\bstatic\b[^;(){}=]*\b(\w+)\s*=[^;]*\bSystem\.in\b");
    let at_end = pattern!(
        r"(?m)^java\.\w+\.(?:NoSuchElement|NullPointer|NumberFormat)Exception|(?:Scanner|Stream) closed"
    );
    let (file, source, at) = code
        .files
        .iter()
        .find_map(|(file, own)| Some((*file, own, *own.live_matches(declaration).first()?)))?;
    let frame = format!("({}:", file.rsplit('/').next()?);
    let runs_out =
        |case: &&Remarks| case.detail.traceback.contains(&frame) && at_end.is_match(&case.detail.traceback);
    let parser = Parser::default();
    let sets_input = |name: &String| {
        input.source(&parser, name).is_ok_and(|test| test.words().any(|word| word == "setIn"))
    };
    if !failed.iter().any(runs_out) || !input.supplied.iter().any(sets_input) {
        return None;
    }
    let name = declaration.captures(&source.text()[at..])?[1].into();
    Some(Hint::StaticReader(name, Place { file: file.into(), line: source.line_at(at) }))
}
