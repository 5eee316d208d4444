//! [`Choice`]: what one attempt holds for one problem, and the notes that say how it was chosen.

use std::collections::HashSet;

use itertools::Itertools;

use super::attempt::Attempt;
use super::context::Context;
use super::gather;
use super::item::{Item, Role};
use super::names;
use super::rank::{REASONS, Rank, candidates, ranked};
use super::scan::Scanner;
use super::tree::Tree;
use super::{Unmatched, clutter, limits, program};
use crate::fault::Fault;
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::sheet::is_digits;
use crate::units::Size;

#[derive(Clone)]
pub struct Choice {
    pub program: Result<Sources, Fault>,
    pub notes: Vec<String>,
    /// Whether anything at all was meant for this problem.
    pub attempted: bool,
    /// How many other programs were passed over.
    pub rivals: usize,
}

struct Chooser<'a> {
    tree: &'a Tree<'a>,
    scanner: Scanner<'a>,
    room: Size,
    /// Why each item is in no program, until it is in one.
    unused: Vec<Option<String>>,
}

/// What an attempt holds.
pub struct Choices {
    pub by_problem: Vec<Choice>,
    /// The files that end in no program.
    pub unmatched: Vec<Unmatched>,
    /// Whether programs lie in several folders that are named by a number alone.
    pub has_numbered_folders: bool,
}

pub fn choices(context: &Context, attempt: &Attempt) -> Choices {
    let problems = 0..context.catalog.problems.len();
    let mut room = limits::STUDENT_UNPACKED;
    let (items, guess) = match gather::gather(context, attempt, &mut room) {
        Ok(gathered) => gathered,
        Err(excess) => {
            let reason = format!("was not opened: {excess}");
            let unmatched = attempt.nodes.iter().map(|node| Unmatched::new(&node.origin, &reason)).collect();
            let program = Err(Fault::missing(format!("the submission {reason}")));
            let by_problem =
                vec![Choice { program, notes: Vec::new(), attempted: false, rivals: 0 }; problems.len()];
            return Choices { by_problem, unmatched, has_numbered_folders: false };
        }
    };
    let scanner = Scanner::new(&context.catalog, &items, context.tree.encoding);
    let mut chooser =
        Chooser { tree: &context.tree, scanner, room, unused: items.iter().map(why_unused).collect() };
    let mut choices: Vec<_> = problems.map(|problem| chooser.choice(problem)).collect();
    if let Some(guess) = guess {
        choices.iter_mut().for_each(|choice| choice.notes.push(guess.guess_about("A file's name") + "."));
    }
    let unused = items.iter().zip(chooser.unused);
    let unmatched = unused.filter_map(|(item, reason)| Some(Unmatched::new(&item.origin, reason?))).collect();
    let folders =
        items.iter().filter(|item| item.language().is_some()).filter_map(|item| item.folders.first());
    let mut numbered = folders.filter(|name| is_digits(name) && context.catalog.exact(name).is_none());
    Choices { by_problem: choices, unmatched, has_numbered_folders: !numbered.all_equal() }
}

impl Chooser<'_> {
    fn choice(&mut self, problem: usize) -> Choice {
        let items = self.scanner.items;
        let attempted = items.iter().any(|item| item.problem == Some(problem));
        let candidates = candidates(&self.scanner, problem);
        let mut notes = Vec::new();
        let concerns = |item: &&Item| item.problem.is_none_or(|other| other == problem) && !item.generated;
        let may_be_only_copy = |item: &Item| candidates.is_empty() && names::is_other_archive(&item.name);
        for item in items.iter().filter(concerns) {
            match &item.role {
                Role::Flawed(fault, is_vital)
                    if !fault.is_submissions() && (*is_vital || may_be_only_copy(item)) =>
                {
                    let program = Err(Fault::machine(describe(item)));
                    return Choice { program, notes: Vec::new(), attempted, rivals: 0 };
                }
                Role::Flawed(..) if !candidates.is_empty() => notes.push(describe(item)),
                _ => {}
            }
        }
        if !notes.is_empty() {
            notes = vec![format!("Left out: {}.", listed(notes.into_iter(), "; "))];
        }
        let mut rivals = 0;
        let program = match ranked(&self.scanner, candidates, problem).as_slice() {
            [] => Err(Fault::missing(self.what_was_found(problem))),
            ranked => {
                let files = program::files_of(&self.scanner, ranked[0].1, problem);
                rivals = self.explain(ranked, &files, problem, &mut notes);
                notes.extend(files.iter().filter_map(|&index| items[index].note.clone()).take(8));
                self.write_out(&files, problem)
            }
        };
        Choice { program, notes, attempted, rivals }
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
        let has_classes =
            chosen.language().is_some_and(|language| scanner.catalog.kinds[language].has_classes);
        let is_module = |index: usize| {
            let stem = items[index].stem();
            within.contains(&index)
                && (!scanner.of(index).starts
                    || stem == "__init__"
                    || (has_classes
                        && scanner.catalog.problems[problem].classes.iter().any(|class| class == stem))
                    || (scanner.is_script(chosen) && imported.contains(stem) && stem != chosen.stem()))
        };
        let is_replaced = |index: usize| program::is_supplied(scanner, &items[index], problem);
        let is_rival =
            |index| !is_module(index) && !is_replaced(index) && items[index].generated == chosen.generated;
        let rivals: Vec<_> = ranked[1..].iter().filter(|&&(_, index)| is_rival(index)).collect();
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

    fn write_out(&mut self, files: &[usize], problem: usize) -> Result<Sources, Fault> {
        let (items, catalog) = (self.scanner.items, self.scanner.catalog);
        let chosen = &items[files[0]];
        let depth = files.iter().map(|&index| items[index].shared_depth(chosen)).min().unwrap_or(0);
        let (mut written, mut total) = (Vec::new(), Size::default());
        for &index in files {
            let item = &items[index];
            let Some(blob) = &item.blob else { continue };
            if blob.size().is_ok_and(|size| size > limits::OTHER_FILE) {
                self.unused[index] = Some(format!("is over the limit of {}", limits::OTHER_FILE));
                continue;
            }
            total = total + blob.size().unwrap_or_default();
            if total > limits::PROGRAM {
                let message =
                    format!("the program's files come to more than the limit of {}", limits::PROGRAM);
                return Err(Fault::missing(message));
            }
            let path = self.tree.store(blob, &mut self.room).map_err(|fault| {
                self.unused[index] = Some(fault.message.clone());
                fault.about(format!("`{}`", item.path()))
            })?;
            self.unused[index] = None;
            written.push(SourceFile { name: item.path_below(depth), path });
        }
        let language = chosen.language().map_or(BINARY, |language| &catalog.kinds[language].language);
        let starts_elsewhere = chosen.language().is_some()
            && !self.scanner.of(files[0]).starts
            && (files.len() > 1 || !catalog.problems[problem].supplied.is_empty());
        let entry = (!starts_elsewhere).then(|| chosen.path_below(depth));
        Ok(Sources { language: language.into(), files: written, entry })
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
            (!matches!(item.role, Role::Flawed(..) | Role::Source(_)), item.problem.is_none())
        });
        let paths = items.iter().map(|item| format!("`{}`", item.path()));
        match found.len() {
            0 if items.is_empty() => "the submission is empty: it holds no files".into(),
            0 => format!("nothing was handed in for {id}; found only {}", listed(paths, ", ")),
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
        (Role::Flawed(fault, _), _) => fault.message.clone(),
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
pub fn listed(things: impl Iterator<Item = String>, separator: &str) -> String {
    crate::text::join_first(things, 8, separator)
}
