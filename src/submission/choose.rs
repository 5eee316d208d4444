//! [`Outcome`]: what one hand-in holds for one problem, and the rule that chooses among rivals.

use std::collections::{HashMap, HashSet};

use super::gather::{self, Item, Role};
use super::handin::Handin;
use super::layout::Context;
use super::names;
use super::scan::Scanner;
use super::tree::{Flaw, Tree};
use super::{Content, ProblemNames, Unmatched, clutter, limits, program};
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::text::natural_order;
use crate::units::Size;

#[derive(Clone)]
pub struct Outcome {
    pub content: Content,
    pub notes: Vec<String>,
    /// Whether anything at all was meant for this problem.
    pub attempted: bool,
    /// How many other programs were passed over.
    pub rivals: usize,
}

/// The choosing rule, step by step. The first step at which two candidates differ decides.
const REASONS: [&str; 11] = [
    "it is not in a build folder",
    "it fits the files that the course supplies",
    "its name does not mark it as a test or a draft",
    "it does more than define things or say hello",
    "it is not imported by the other",
    "it is named after the problem",
    "its name is closest to the problem's",
    "it has an entry point",
    "it is in the shallowest folder",
    "its language comes first in the list of languages",
    "its name sorts last",
];
type Rank = [usize; REASONS.len() - 1];

struct Chooser<'a> {
    tree: &'a Tree<'a>,
    scanner: Scanner<'a>,
    room: Size,
    /// Why each item is in no program, until it is in one.
    unused: Vec<Option<String>>,
}

/// One outcome per problem. Files that end in no program are added to `unmatched`.
pub fn outcomes<'a>(
    context: &'a Context<'a>,
    handin: &Handin,
    unmatched: &mut Vec<Unmatched>,
) -> Vec<Outcome> {
    let problems = 0..context.catalog.problems.len();
    let mut room = limits::STUDENT_UNPACKED;
    let items = match gather::gather(context, handin, &mut room) {
        Ok(items) => items,
        Err(excess) => {
            let reason = format!("was not opened: {excess}");
            unmatched.extend(
                handin
                    .nodes
                    .iter()
                    .map(|node| Unmatched { path: node.origin.clone(), reason: reason.clone() }),
            );
            let content = Content::Missing(format!("the submission {reason}"));
            return problems
                .map(|_| Outcome { content: content.clone(), notes: Vec::new(), attempted: false, rivals: 0 })
                .collect();
        }
    };
    let scanner = Scanner::new(&context.catalog, &items);
    let mut chooser =
        Chooser { tree: &context.tree, scanner, room, unused: items.iter().map(why_unused).collect() };
    let outcomes = problems.map(|problem| chooser.outcome(problem)).collect();
    let unused = items.iter().zip(chooser.unused);
    unmatched.extend(
        unused.filter_map(|(item, reason)| Some(Unmatched { path: item.origin.clone(), reason: reason? })),
    );
    outcomes
}

impl Chooser<'_> {
    fn outcome(&mut self, problem: usize) -> Outcome {
        let items = self.scanner.items;
        let attempted = items.iter().any(|item| item.problem == Some(problem));
        let candidates = self.candidates(problem);
        let mut notes = Vec::new();
        let concerns = |item: &&Item| item.problem.is_none_or(|other| other == problem) && !item.generated;
        for item in items.iter().filter(concerns) {
            match &item.role {
                Role::Flawed { flaw: Flaw::Unreadable(_), vital: true } => {
                    return Outcome {
                        content: Content::Unreadable(describe(item)),
                        notes: Vec::new(),
                        attempted,
                        rivals: 0,
                    };
                }
                Role::Flawed { .. } if !candidates.is_empty() => notes.push(describe(item)),
                _ => {}
            }
        }
        if !notes.is_empty() {
            notes = vec![format!("Left out: {}.", listed(notes.into_iter(), "; "))];
        }
        let mut rivals = 0;
        let content = match self.ranked(candidates, problem).as_slice() {
            [] => Content::Missing(self.what_was_found(problem)),
            ranked => {
                let files = program::files_of(&self.scanner, ranked[0].1, problem);
                rivals = self.explain(ranked, &files, problem, &mut notes);
                self.write_out(&files, problem).unwrap_or_else(|failure| failure)
            }
        };
        Outcome { content, notes, attempted, rivals }
    }

    /// The files from which the program could start: sources, or else executables.
    fn candidates(&self, problem: usize) -> Vec<usize> {
        let (scanner, items) = (&self.scanner, self.scanner.items);
        let pool = || (0..items.len()).filter(|&index| items[index].problem == Some(problem));
        let mut sources: Vec<_> = pool().filter(|&index| items[index].language().is_some()).collect();
        if sources.is_empty() {
            return pool().filter(|&index| matches!(items[index].role, Role::Executable)).collect();
        }
        if !scanner.catalog.problems[problem].supplied.is_empty() {
            return sources;
        }
        if sources.iter().all(|&index| !scanner.of(index).starts || scanner.of(index).is_idle) {
            // `fire.c` may be a module of a `main.c` that names no problem.
            let beside = &items[sources[0]];
            sources.extend((0..items.len()).filter(|&index| {
                let item = &items[index];
                (item.problem, item.language(), &item.folders) == (None, beside.language(), &beside.folders)
                    && scanner.of(index).starts
                    && (names::is_main(item.stem()) || scanner.of(index).mentions.contains(beside.stem()))
            }));
        }
        // Without any entry point the likeliest file is still built, so that the compiler can say so.
        let is_start = |index: usize| scanner.of(index).starts && !items[index].generated;
        let started: HashSet<_> =
            sources.iter().filter(|&&index| is_start(index)).map(|&index| items[index].language()).collect();
        sources.retain(|&index| scanner.of(index).starts || !started.contains(&items[index].language()));
        sources
    }

    /// Best first.
    fn ranked(&self, candidates: Vec<usize>, problem: usize) -> Vec<(Rank, usize)> {
        let (scanner, items, catalog) = (&self.scanner, self.scanner.items, self.scanner.catalog);
        const MAIN: usize = 3;
        let closeness = |item: &Item| {
            let is_it = |found| found == Some(problem);
            let stem = item.stem();
            let steps = [
                is_it(catalog.exact(stem)),
                is_it(catalog.named(stem)),
                is_it(catalog.mentioned(stem)),
                names::is_main(stem),
            ];
            steps.iter().position(|&holds| holds).unwrap_or(MAIN + 1)
        };
        // `main.py` takes over from a `fire.py` that it imports; `plot.py` and `fire_demo.py` do not.
        let (mut importers, mut any_reads_input) = (HashMap::new(), false);
        for &index in candidates.iter().filter(|&&index| !items[index].is_aside(catalog)) {
            let item = &items[index];
            let claim = if scanner.is_script(item) && closeness(item) == MAIN { 0 } else { closeness(item) };
            for &stem in scanner.of(index).imports.iter().filter(|&&stem| stem != item.stem()) {
                let closest = importers.entry((item.language(), stem)).or_insert(usize::MAX);
                *closest = claim.min(*closest);
            }
            any_reads_input |= scanner.of(index).reads_input;
        }
        let ProblemNames { supplied, imported, .. } = &catalog.problems[problem];
        let supplied_languages: Vec<_> = supplied.iter().filter_map(|name| catalog.language(name)).collect();
        let rank = |index: usize| {
            let item = &items[index];
            let starts = scanner.of(index).starts;
            let scripted = scanner.is_script(item);
            let foreign = !supplied_languages.is_empty()
                && item.language().is_none_or(|language| !supplied_languages.contains(&language));
            let second_main = starts && !scripted && !supplied_languages.is_empty();
            let is_passed_by =
                scripted && !imported.is_empty() && !imported.iter().any(|module| module == item.stem());
            let can_be_imported =
                scripted || item.language().is_some_and(|language| catalog.kinds[language].has_classes);
            let is_template = scanner.of(index).only_greets && any_reads_input && closeness(item) >= MAIN;
            let importer = importers.get(&(item.language(), item.stem()));
            [
                item.generated.into(),
                usize::from(program::is_supplied(scanner, item, problem)) * 4
                    + usize::from(foreign) * 2
                    + usize::from(second_main && closeness(item) >= MAIN || is_passed_by),
                item.is_aside(catalog).into(),
                (supplied.is_empty() && (scanner.of(index).is_idle || is_template)).into(),
                (can_be_imported && importer.is_some_and(|&importer| importer <= closeness(item))).into(),
                (!item.named).into(),
                closeness(item),
                (!starts).into(),
                item.folders.len(),
                item.language().unwrap_or(usize::MAX),
            ]
        };
        let mut ranked: Vec<_> =
            candidates.into_iter().map(|index| (rank(index), index, items[index].path())).collect();
        let last_first = |a: &str, b: &str| natural_order(names::stem(b), names::stem(a));
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| last_first(&a.2, &b.2)));
        ranked.into_iter().map(|(rank, index, _)| (rank, index)).collect()
    }

    /// Notes what was passed over, and counts the rival programs.
    fn explain(
        &mut self,
        ranked: &[(Rank, usize)],
        files: &[usize],
        problem: usize,
        notes: &mut Vec<String>,
    ) -> usize {
        let (scanner, items) = (&self.scanner, self.scanner.items);
        let (best, chosen) = (ranked[0].0, &items[ranked[0].1]);
        let within: HashSet<_> = files.iter().copied().collect();
        let imported: HashSet<_> =
            files.iter().flat_map(|&index| scanner.of(index).imports.iter().copied()).collect();
        let is_module = |index: usize| {
            let stem = items[index].stem();
            within.contains(&index)
                && (!scanner.of(index).starts
                    || stem == "__init__"
                    || (scanner.is_script(chosen) && imported.contains(stem) && stem != chosen.stem()))
        };
        let is_replaced = |index: usize| program::is_supplied(scanner, &items[index], problem);
        let rivals: Vec<_> = ranked[1..]
            .iter()
            .filter(|&&(_, index)| {
                !is_module(index) && !is_replaced(index) && items[index].generated == chosen.generated
            })
            .collect();
        let quoted = |index: usize| format!("`{}`", items[index].path());
        if let Some((runner_up, _)) = rivals.first() {
            let step = best.iter().zip(runner_up).take_while(|(a, b)| a == b).count();
            let others = listed(rivals.iter().map(|&&(_, index)| quoted(index)), ", ");
            notes.push(format!("`{}` was graded, not {others}, because {}.", chosen.path(), REASONS[step]));
        }
        let rivals: HashSet<_> = rivals.into_iter().map(|&(_, index)| index).collect();
        let spare = |&index: &usize| {
            items[index].problem == Some(problem) && !within.contains(&index) && !items[index].generated
        };
        let (replaced, mut skipped): (Vec<_>, Vec<_>) =
            (0..items.len()).filter(spare).partition(|&index| is_replaced(index));
        skipped.retain(|index| items[*index].language().is_some() && !rivals.contains(index));
        for (indices, what) in
            [(&replaced, "The course's own version was used in place of"), (&skipped, "Not built with it:")]
        {
            if !indices.is_empty() {
                notes.push(format!("{what} {}.", listed(indices.iter().map(|&index| quoted(index)), ", ")));
            }
        }
        for index in rivals.iter().copied().chain(skipped).chain(replaced) {
            if let Some(reason) = &mut self.unused[index] {
                *reason = format!("was passed over; `{}` was graded", chosen.path());
            }
        }
        rivals.len()
    }

    fn write_out(&mut self, files: &[usize], problem: usize) -> Result<Content, Content> {
        let (items, catalog) = (self.scanner.items, self.scanner.catalog);
        let chosen = &items[files[0]];
        let shared_depth = |&index: &usize| {
            items[index].folders.iter().zip(&chosen.folders).take_while(|(a, b)| a == b).count()
        };
        let depth = files.iter().map(shared_depth).min().unwrap_or(0);
        let mut written = Vec::new();
        for &index in files {
            let item = &items[index];
            let Some(blob) = &item.blob else { continue };
            if blob.size().is_ok_and(|size| size > limits::OTHER_FILE) {
                self.unused[index] = Some(format!("is over the limit of {}", limits::OTHER_FILE));
                continue;
            }
            let path = self.tree.store(blob, &mut self.room).map_err(|flaw| {
                self.unused[index] = Some(flaw.reason().into());
                let message = format!("`{}` {}", item.path(), flaw.reason());
                if matches!(flaw, Flaw::Refused(_)) {
                    Content::Missing(message)
                } else {
                    Content::Unreadable(message)
                }
            })?;
            self.unused[index] = None;
            written.push(SourceFile { name: item.path_below(depth), path });
        }
        let language = chosen.language().map_or(BINARY, |language| &catalog.kinds[language].language);
        let starts_elsewhere = chosen.language().is_some()
            && !self.scanner.of(files[0]).starts
            && (files.len() > 1 || !catalog.problems[problem].supplied.is_empty());
        let entry = (!starts_elsewhere).then(|| chosen.path_below(depth));
        Ok(Content::Program(Sources { language: language.into(), files: written, entry }))
    }

    fn what_was_found(&self, problem: usize) -> String {
        let items = self.scanner.items;
        let id = &self.scanner.catalog.problems[problem].id;
        let mut found: Vec<_> =
            items.iter().filter(|item| item.problem.is_none_or(|other| other == problem)).collect();
        let is_notable = |item: &&Item| why_unused(item).is_some();
        if found.iter().any(is_notable) {
            found.retain(is_notable);
        }
        found.sort_by_key(|item| {
            (!matches!(item.role, Role::Flawed { .. } | Role::Source(_)), item.problem.is_none())
        });
        match found.len() {
            0 if items.is_empty() => "the submission is empty: it holds no files".into(),
            0 => format!(
                "nothing was handed in for {id}; found only {}",
                listed(items.iter().map(|item| format!("`{}`", item.path())), ", ")
            ),
            _ => format!("no program for {id} was found: {}", listed(found.into_iter().map(describe), "; ")),
        }
    }
}

/// `None` for clutter, which is not worth listing.
fn why_unused(item: &Item) -> Option<String> {
    let is_clutter = matches!(item.role, Role::Leftover) || (item.generated && item.language().is_none());
    (!is_clutter).then(|| what_it_is(item))
}

fn what_it_is(item: &Item) -> String {
    match (&item.role, clutter::describe(&names::extension(&item.name))) {
        (Role::Flawed { flaw, .. }, _) => flaw.reason().into(),
        (Role::Source(_) | Role::Executable, _) if item.problem.is_none() => "names no problem".into(),
        (Role::Source(_), _) => "is no part of the program that was graded".into(),
        (Role::Executable, _) => "is an executable, and another file was graded".into(),
        (Role::Header, _) => "is a header that belongs to no program".into(),
        (_, Some(description)) => format!("is {description}"),
        (Role::Leftover, None) => "is a backup or a compiler's by-product".into(),
        (Role::Other, None) => "is not a source file in a known language".into(),
    }
}

fn describe(item: &Item) -> String {
    match item.path().as_str() {
        "" => format!("the submission's folder {}", what_it_is(item)),
        path => format!("`{path}` {}", what_it_is(item)),
    }
}

/// The first few, and how many more there are.
pub fn listed(mut things: impl Iterator<Item = String>, separator: &str) -> String {
    let shown = things.by_ref().take(8).collect::<Vec<_>>().join(separator);
    match things.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
