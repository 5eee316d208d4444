//! What the sanitizers found in a checked run: its kind, file and line.

use std::io::{BufRead, BufReader, Read};

use anyhow::Result;
use itertools::Itertools;

use super::recipe::{FINDINGS, c_compilers};
use crate::hint::{Hint, Place};
use crate::judge::{Judgement, RunSpec, Symptom, Workers};
use crate::language::{Executable, Recipe};
use crate::sandbox::Sandbox;
use crate::text::{from_output, pattern, printable, shorten};
use crate::verdict::Verdict;

const MOST_READ: u64 = 64 * 1024;
const LINES_SHOWN: usize = 40;

/// What a report says, and the kind that this is. A program can write a report itself, so only these words
/// and a line that its source has reach a hint, which the student sees even for a hidden test.
const KINDS: &[(&str, &str)] = &[
    ("detected memory leaks", "a memory leak"),
    ("unclosed file", "a file that is never closed"),
    (
        "library precondition",
        "undefined behaviour: a container or an iterator is used in a way that it does not allow",
    ),
    ("heap-buffer-overflow", "a heap-buffer-overflow, which is an access outside a block from malloc or new"),
    ("stack-buffer-overflow", "a stack-buffer-overflow, which is an access past a local array"),
    ("stack-buffer-underflow", "a stack-buffer-underflow, which is an access before a local array"),
    ("global-buffer-overflow", "a global-buffer-overflow, which is an access outside a global array"),
    ("container-overflow", "a container-overflow, which is an access past the size of a vector"),
    ("heap-use-after-free", "a heap-use-after-free, which is an access to memory that has been freed"),
    (
        "stack-use-after-",
        "a stack-use-after-return or -scope, which is an access to a local variable that is gone",
    ),
    ("double-free", "a double-free, which is memory that is freed twice"),
    ("not malloc()-ed", "a bad free, of an address that did not come from malloc"),
    ("-mismatch", "memory that is freed in another way than it was allocated"),
    ("param-overlap", "a copy between two ranges that overlap"),
    ("stack-overflow", "a stack-overflow, from too deep a recursion"),
    ("AddressSanitizer: SEGV", "a segmentation fault (SEGV), from a null or wild pointer"),
    ("signed integer overflow", "undefined behaviour: signed integer overflow"),
    ("division by zero", "undefined behaviour: division by zero"),
    ("null pointer", "undefined behaviour: a null pointer is used"),
    ("out of bounds", "undefined behaviour: an index out of bounds, which is a buffer overflow"),
    ("insufficient space", "undefined behaviour: an access outside an object, which is a buffer overflow"),
    ("shift", "undefined behaviour: a shift that is out of range"),
    ("misaligned", "undefined behaviour: a misaligned address"),
    ("without returning a value", "undefined behaviour: a function ends without returning a value"),
    ("runtime error:", "undefined behaviour"),
];
const OTHER_KIND: &str = "a bad memory access";
/// The checks themselves broke down.
const BREAKDOWNS: [&str; 6] =
    ["fatal error", "CHECK failed", "failed to allocate", "Shadow memory", "out-of-memory", "failed to mmap"];

/// A source's name, and how many lines it has.
type SourceLines = (String, usize);

/// One run of a checked program. `recipe` has the sources that a finding's place may be in.
pub fn judge(spec: RunSpec, program: &Executable, recipe: &Recipe, workers: &Workers) -> Result<Judgement> {
    workers.together(|worker| Ok(apply(spec.judge_patiently(program, worker)?, &worker.sandbox, recipe)))
}

/// The author's own sources, and then the supplied ones.
fn sources_of(recipe: &Recipe) -> [Vec<SourceLines>; 2] {
    let input = recipe.input();
    let code =
        input.files.iter().filter(|(name, _)| c_compilers(recipe).any(|own| own.language.has_code(name)));
    let lines = code.filter_map(|(name, data)| {
        Some((name.clone(), BufReader::new(data.reader().ok()?).split(b'\n').count()))
    });
    let (supplied, own) = lines.partition(|(name, _)| input.supplied.contains(name));
    [own, supplied]
}

/// A finding outranks whatever else came of the run.
fn apply(judgement: Judgement, sandbox: &Sandbox, recipe: &Recipe) -> Judgement {
    let read = |name: String| {
        let mut bytes = Vec::new();
        sandbox.collect(&name)?.take(MOST_READ).read_to_end(&mut bytes).ok()?;
        Some(from_output(&bytes))
    };
    let names = sandbox.files_left().into_iter().filter(|name| name.starts_with(FINDINGS)).sorted();
    let reports: Vec<_> = names.take(64).filter_map(read).collect();
    let is_headline = |line: &&str| {
        ["ERROR: ", "runtime error:", "fatal error", "CHECK failed"].iter().any(|sign| line.contains(sign))
    };
    let Some((report, headline)) =
        reports.iter().find_map(|report| Some((report, report.lines().find(is_headline)?)))
    else {
        return judgement;
    };
    let mut judgement = Judgement { remarks: None, checker_score: None, ..judgement };
    if !headline.contains("runtime error:") && BREAKDOWNS.iter().any(|sign| headline.contains(sign)) {
        let said = pattern!(r"^==\d+== ?").replace(headline, "");
        return judgement
            .with(Verdict::Je, format!("the memory check broke down: {}", shorten(&printable(&said), 200)));
    }
    let kind = KINDS.iter().find(|(sign, _)| headline.contains(sign)).map_or(OTHER_KIND, |(_, kind)| kind);
    let place = sources_of(recipe).iter().find_map(|names| place_in(report, names));
    let words = match &place {
        Some(_) if headline.contains("leaks") => format!("{kind}, of memory allocated at "),
        Some(_) => format!("{kind}, at "),
        None => kind.into(),
    };
    let quote = place.as_ref().map(|Place { file, line }| format!("{file}:{line}")).unwrap_or_default();
    let remarks = judgement.remarks();
    remarks.hints.push(Hint::Finding(kind.into(), place));
    remarks.symptom = Some(Symptom::Crash(kind.into()));
    remarks.detail.stderr = shown(report);
    judgement.with(Verdict::Rte, words).quoting(quote)
}

/// The first place in one of these files, which is where the program did it and not where a library did.
fn place_in(report: &str, sources: &[SourceLines]) -> Option<Place> {
    let is_programs = |line: &&str| {
        !["/usr/", "sanitizer_common", "libsanitizer", "sysdeps"].iter().any(|sign| line.contains(sign))
    };
    report.lines().filter(is_programs).find_map(|line| {
        let found = pattern!(r"^(.*?[^:]):(\d+)(?::\d+)?(?:: |$| \()").captures(line)?;
        let is_named = |path: &str| {
            found[1]
                .strip_suffix(path)
                .is_some_and(|before| before.is_empty() || before.ends_with([' ', '/']))
        };
        // A Makefile may have compiled it from within its folder.
        let by_base = || sources.iter().find(|(name, _)| is_named(name.rsplit('/').next().unwrap_or(name)));
        let by_path = sources.iter().filter(|(name, _)| is_named(name)).max_by_key(|(name, _)| name.len());
        let (file, lines) = by_path.or_else(by_base)?;
        Some(Place { file: file.clone(), line: found[2].parse().ok().filter(|line| line <= lines)? })
    })
}

/// The part that a person reads, without the addresses of code, process ids and the sandbox's folders.
fn shown(report: &str) -> String {
    let lines = report
        .lines()
        .filter(|line| !line.starts_with("===="))
        .take_while(|line| !line.starts_with("Shadow bytes"));
    let is_runtimes =
        |line: &&str| ["in _start", "__libc_start", "libc.so"].iter().any(|sign| line.contains(sign));
    let noise = pattern!(
        r"^==\d+==|\b0x[0-9a-f]+ in |(?:/[^/ ]+)*/work/(?:\./)?| \S*(?:libsanitizer|BuildId).*| \(\S*\+0x[0-9a-f]+\)"
    );
    let mut lines = lines
        .filter(|line| !is_runtimes(line))
        .take(LINES_SHOWN)
        .map(|line| shorten(&noise.replace_all(line, ""), 200).into_owned());
    lines.join("\n").trim().to_owned() + "\n"
}
