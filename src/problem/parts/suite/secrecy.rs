//! Keeps a suite's hidden files out of what a student reads: a build's output, and what visible tests print.

use std::collections::HashSet;
use std::io::Read;

use anyhow::Result;
use itertools::Itertools;

use super::hidden_files::{HiddenFiles, text_of};
use super::hidden_lines::HiddenLines;
use crate::data::Data;
use crate::fault::Fault;
use crate::judge::{Judgement, Remarks};
use crate::language::sources::{extension_of, is_build_file};
use crate::language::{BuildInput, Recipe};
use crate::problem::parts::Task;
use crate::problem::{Graded, Item};
use crate::source::words;
use crate::text::{is_among, pattern};

/// For a part of any kind, since a problem may give a suite's files to its other parts too.
pub fn fit_for_students(task: &Task, graded: &mut Graded) -> Result<()> {
    let is_shown = |(run, item): (&Judgement, &Item)| item.visible && run.remarks.is_some();
    let has_shown_runs = graded.runs().iter().zip(task.items).any(is_shown);
    if graded.outcome.is_ok() && graded.build.warnings.is_empty() && !has_shown_runs {
        return Ok(());
    }
    let hidden = HiddenFiles::in_reach(task);
    if hidden.is_empty() {
        return Ok(());
    }
    let input = task.recipe.input();
    let is_built_with_them = input.supplied.iter().any(|name| hidden.has(name));
    match (&task.recipe, &mut graded.outcome) {
        _ if !is_built_with_them => {}
        // javac runs nothing and prints no values, so only the lines that it quotes tell anything.
        (Recipe::Classes(_), Ok(_)) => graded.build.warnings = without_quotes(input, &graded.build.warnings),
        (Recipe::Classes(_), Err(fault)) => {
            fault.compiler_output = without_quotes(input, &fault.compiler_output)
        }
        (Recipe::Files(_), Err(fault)) => _ = hidden.lines().cut(&mut fault.compiler_output),
        (_, Ok(_)) => graded.build.warnings.clear(),
        (_, Err(fault)) if fault.is_submissions() && !fault.compiler_output.is_empty() => {
            *fault = without_hidden_files(task, &hidden, fault)?;
        }
        (_, Err(fault)) => fault.compiler_output.clear(),
    }
    if let Ok(runs) = &mut graded.outcome
        && has_shown_runs
    {
        let lines = hidden.lines();
        for (run, item) in runs.iter_mut().zip(task.items).filter(|(_, item)| item.visible) {
            run.remarks.iter_mut().for_each(|remarks| cut(&lines, remarks, item.test.is_some()));
        }
    }
    Ok(())
}

fn cut(lines: &HiddenLines, remarks: &mut Remarks, is_about_output: bool) {
    let detail = &mut remarks.detail;
    let mut was_in_output = lines.cut(&mut detail.stderr) | lines.cut(&mut detail.exchange);
    if let Some(output) = &mut detail.output
        && lines.cut(&mut output.text)
    {
        was_in_output = true;
        output.differs_at = None;
        detail.leniency = None;
    }
    let was_in_failure = lines.cut(&mut detail.traceback);
    // The message may quote too small a piece of such a line for it to be recognised.
    if lines.cut(&mut remarks.words)
        || lines.cut(&mut remarks.quote)
        || was_in_failure && !detail.traceback.contains(&remarks.words)
        || was_in_output && is_about_output
    {
        remarks.words = "the message is left out, since it may quote a hidden test".into();
        remarks.quote.clear();
    }
}

/// A build may quote the tests, work values out from them or run them, so no filter is safe. The program is built
/// again with those files emptied. If that ends in the same error, its output says as much, and can hold no secret.
fn without_hidden_files(task: &Task, hidden: &HiddenFiles, fault: &Fault) -> Result<Fault> {
    let references = task.subject.prepared.problem.references.iter().filter_map(|own| own.code.sources());
    let reference =
        text_of(&references.flat_map(|own| &own.files).filter(|file| !hidden.has(&file.name)).collect_vec());
    let is_included = |name: &str| {
        let base = name.rsplit('/').next().unwrap_or(name);
        is_among(&extension_of(name), "h hh hpp") && reference.contains(&format!("{base}\""))
    };
    let mut recipe = task.recipe.clone();
    let input = match &mut recipe {
        Recipe::Tree(build) => &mut build.input,
        Recipe::Sources(build) | Recipe::Script(build) => &mut build.input,
        Recipe::Classes(build) => &mut build.input,
        Recipe::Solver(input, _) | Recipe::Files(input) => input,
    };
    // A program cannot be built without the teacher's Makefile, or the header that says what to write.
    for name in
        input.supplied.iter().filter(|name| hidden.has(name) && !is_build_file(name) && !is_included(name))
    {
        input.files.insert(name.clone(), Data::default());
    }
    match task.engine.build(&recipe) {
        Err(own) if own.is_submissions() && own.message == fault.message => return Ok(own),
        Err(other) => _ = task.engine.confine(other)?,
        Ok(_) => {}
    }
    let errors = errors_about_names(&fault.compiler_output, &words(&reference).collect());
    let cause =
        errors.first().map_or("the build's output is left out, since it may quote them", String::as_str);
    Ok(Fault {
        compiler_output: errors.iter().map(|error| format!("{error}\n")).collect(),
        may_go_away: fault.may_go_away,
        ..Fault::rejected(format!("it does not build with the hidden tests: {cause}"))
    })
}

/// What GCC, Clang and the linker say of a name that the reference has too, without the rest of the line.
fn errors_about_names(output: &str, known: &HashSet<&str>) -> Vec<String> {
    let error = pattern!(
        r"(?:undefined reference to|declaration of function|(?:has )?no member named|unknown type name|conflicting types for|too (?:few|many) arguments to function|undeclared (?:identifier|function)) [`'‘]([A-Za-z_][\w:]*)[('’]|['‘]([A-Za-z_][\w:]*)['’] (?:was not declared|undeclared|does not name a type)"
    );
    let describe = |found: regex_lite::Captures| {
        let name = found.get(1).or(found.get(2))?.as_str();
        words(name).all(|word| known.contains(word)).then(|| found[0].replace(['`', '‘', '’', '('], "'"))
    };
    error.captures_iter(output).filter_map(describe).unique().take(10).collect()
}

/// A compiler's output without the lines that it quotes of the teacher's files.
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
