//! What a compiler says of a suite's files, without the lines that it quotes from hidden ones.

use std::collections::HashSet;
use std::io::Read;

use itertools::Itertools;

use super::Suite;
use crate::fault::Fault;
use crate::language::BuildInput;
use crate::problem::Graded;
use crate::text::pattern;

/// Rewrites the compiler's output for the student.
pub fn fit_for_students(suite: &Suite, input: &BuildInput, graded: &mut Graded) {
    let output = match &mut graded.outcome {
        Ok(_) => &mut graded.build.warnings,
        Err(fault) => {
            name_what_is_missing(input, fault);
            &mut fault.compiler_output
        }
    };
    if !suite.is_visible && !output.is_empty() {
        *output = without_quotes(input, output);
    }
}

/// javac's first line says only that it cannot find a symbol, and the lines below say which.
pub fn name_what_is_missing(input: &BuildInput, fault: &mut Fault) {
    let error = pattern!(
        r"(?m)^(.+\.java):\d+: error: cannot find symbol\n.*\n.*\n +symbol: +(\w+) (.+)(?:\n +location: .* (\S+)$)?"
    );
    let is_in_tests = |file: &str| input.supplied.iter().any(|own| own == file);
    let describe = |found: regex_lite::Captures| {
        let is_member =
            |owner: &&str| !input.supplied.iter().any(|own| own.ends_with(&format!("{owner}.java")));
        let owner = found.get(4).map(|owner| owner.as_str()).filter(is_member);
        // To javac, an unknown class before a dot is a variable.
        let kind = if owner.is_none() && &found[2] == "variable" { "class" } else { &found[2] };
        let place = owner.map(|owner| format!(" in `{owner}`")).unwrap_or_default();
        is_in_tests(&found[1]).then(|| format!("the {kind} `{}`{place}", &found[3]))
    };
    let missing: Vec<_> = error.captures_iter(&fault.compiler_output).filter_map(describe).unique().collect();
    if !missing.is_empty() && fault.message.split(':').next().is_some_and(is_in_tests) {
        fault.message = format!("it lacks what the tests use: {}", crate::text::list(missing, 5));
    }
}

fn without_quotes(input: &BuildInput, output: &str) -> String {
    let mut secret = String::new();
    for data in input.supplied.iter().filter_map(|name| input.files.get(name)) {
        // What is not text is not quoted either.
        let _ = data.reader().map(|mut reader| reader.read_to_string(&mut secret));
        secret.push('\n');
    }
    let lines: HashSet<_> = secret.split('\n').map(without_blanks).filter(|line| !line.is_empty()).collect();
    let mut was_quote = false;
    let is_shown = |(line, next): &(&str, &str)| {
        let quoted = without_blanks(pattern!(r"^ *\d* \|").replace(line, "").as_ref());
        let is_pointer = was_quote && quoted.chars().all(|c| matches!(c, '^' | '~' | '|'));
        // A line that was cut short is not among the file's lines.
        was_quote = is_pointer || lines.contains(&quoted) || next.starts_with("[the rest is left out]");
        !was_quote
    };
    let pairs = output.lines().chain([""]).tuple_windows();
    pairs.filter(is_shown).map(|(line, _)| format!("{line}\n")).collect()
}

/// GCC turns tabs into spaces.
fn without_blanks(line: &str) -> String {
    line.split_whitespace().collect()
}
