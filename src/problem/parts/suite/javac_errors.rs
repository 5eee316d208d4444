//! Saying what a Java program lacks, where javac's errors are in the tests that use it.

use itertools::Itertools;

use crate::fault::Fault;
use crate::language::BuildInput;
use crate::text::{list, pattern};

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
        fault.message = format!("it lacks what the tests use: {}", list(missing, 5));
    }
}
