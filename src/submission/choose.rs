//! [`Choice`]: what one attempt holds for one problem, and the notes that say how it was chosen.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::attempt::Attempt;
use super::context::Context;
use super::describe::{describe, fate_of, listed, what_was_found};
use super::fate::{Fate, FateKind};
use super::gather::{self, Gathered};
use super::hand_in::HandIn;
use super::item::{Item, Role};
use super::names::{self, Catalog, TreeNames};
use super::program::Program;
use super::store::Store;
use super::whole_tree::{self, WholeTree};
use super::{Candidate, clutter, limits, named_files, projects, rivals, starter, variants};
use crate::fault::Fault;
use crate::language::sources::{BINARY, SharedGraph, SourceFile, Sources};
use crate::sheet::is_digits;
use crate::source::ipynb;
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Choice {
    /// The chosen program, and then its rivals. There is one at least.
    pub candidates: Vec<Candidate>,
    /// Whether anything at all was meant for this problem.
    pub attempted: bool,
    /// How many other programs there are.
    pub others: usize,
}

struct Chooser<'a> {
    catalog: &'a Catalog<'a>,
    folders: &'a [Vec<String>],
    store: &'a Store<'a>,
    /// One for each item.
    fates: Vec<Fate>,
    /// What this problem's programs had to do without.
    too_large: BTreeSet<usize>,
}

/// What an attempt holds.
pub struct Choices {
    pub by_problem: Vec<Choice>,
    /// Of each file, with the problem that it is for if that is known.
    pub fates: Vec<(Option<usize>, Fate)>,
    /// Whether programs lie in several folders that are named by a number alone.
    pub has_numbered_folders: bool,
}

pub fn choices(context: &Context, attempt: &Attempt) -> Choices {
    let catalog = &context.catalog;
    let Gathered { mut items, folders, ignored, guess } = match gather::gather(context, attempt) {
        Ok(gathered) => gathered,
        Err(excess) => {
            let reason = format!("was not opened: {excess}");
            let fates = attempt
                .nodes
                .iter()
                .map(|node| (None, Fate::new(&node.origin, &reason, FateKind::PassedOver)))
                .collect();
            let refused = || Choice {
                candidates: vec![limits::exceeded(format!("the submission {reason}")).into()],
                ..Choice::default()
            };
            let by_problem = catalog.problems.iter().map(|_| refused()).collect();
            return Choices { by_problem, fates, has_numbered_folders: false };
        }
    };
    let store = &Store::new(&context.opener);
    starter::put_work_in_place(catalog, &mut items, store);
    let mut chooser = Chooser {
        catalog,
        folders: &folders,
        store,
        fates: items.iter().map(fate_of).collect(),
        too_large: BTreeSet::new(),
    };
    let without_sql = with_sql_as_data(&items);
    let hand_in = OnceCell::new();
    let hand_in_without_sql = OnceCell::new();
    let mut choices = Vec::new();
    for (problem, own) in catalog.problems.iter().enumerate() {
        let (items, hand_in) = match &without_sql {
            Some(items) if own.takes_sql_as_data => (items, &hand_in_without_sql),
            _ => (&items, &hand_in),
        };
        choices.push(match own.hand_in.is_empty() {
            true => chooser.choice(items, hand_in, problem),
            false => chooser.among_named(attempt, items, problem),
        });
    }
    for candidate in choices.iter_mut().flat_map(|choice| &mut choice.candidates) {
        candidate.notes.extend(guess.map(|guess| guess.guess_about("A file's name") + "."));
    }
    let mut fates = items.iter().map(|item| item.problem).zip(chooser.fates).collect_vec();
    fates.extend(
        ignored.iter().map(|path| (None, Fate::new(path, "is hidden, or a tool's own", FateKind::Ignored))),
    );
    let folders =
        items.iter().filter(|item| item.language().is_some()).filter_map(|item| item.folders.first());
    let mut numbered = folders.filter(|name| is_digits(name) && catalog.exact(name).is_none());
    Choices { by_problem: choices, fates, has_numbered_folders: !numbered.all_equal() }
}

/// `None` if no item is a source in SQL.
fn with_sql_as_data(items: &[Item]) -> Option<Vec<Item>> {
    let is_sql = |item: &Item| item.language().is_some() && names::extension(&item.name) == "sql";
    let as_data = |item: &Item| Item {
        role: if is_sql(item) { Role::Other } else { item.role.clone() },
        ..item.clone()
    };
    items.iter().any(is_sql).then(|| items.iter().map(as_data).collect())
}

impl Choice {
    pub fn program(&self) -> &Result<Sources, Fault> {
        &self.candidates[0].program
    }
}

impl<'a> Chooser<'a> {
    /// `hand_in` is made of `items` when a problem first needs it.
    fn choice<'i>(&mut self, items: &'i [Item], hand_in: &OnceCell<HandIn<'i>>, problem: usize) -> Choice
    where
        'a: 'i,
    {
        let own = &self.catalog.problems[problem];
        let mut choice = match &own.tree {
            _ if own.takes_all => return self.all_sources(items),
            Some(names) => self.trees(items, problem, names),
            None => {
                self.programs(hand_in.get_or_init(|| HandIn::new(self.catalog, items, self.store)), problem)
            }
        };
        choice.attempted = items.iter().any(|item| item.problem == Some(problem));
        let mut left_out = Vec::new();
        let mut unread = Vec::new();
        let mut damaged = None;
        let concerns = |item: &&Item| item.problem.is_none_or(|other| other == problem) && !item.generated;
        for item in items.iter().filter(concerns) {
            let Role::Flawed { fault, may_be_code } = &item.role else { continue };
            let may_be_only_copy = choice.candidates.is_empty() && names::is_other_archive(&item.name);
            if !fault.is_submissions() && (*may_be_code || may_be_only_copy) {
                unread.push((item, Fault::machine(describe(item))));
            }
            // A helper or an untouched starter beside it must not hide that the work itself cannot be read.
            let is_the_work = item.named || choice.candidates.is_empty() || own.takes_notebook;
            if ipynb::is_ipynb(&item.name)
                && fault.verdict() == Verdict::Ce
                && is_the_work
                && damaged.is_none()
            {
                damaged = Some(Candidate { name: item.quoted(), ..Fault::rejected(describe(item)).into() });
                continue;
            }
            left_out.push(describe(item));
        }
        if let Some(damaged) = damaged {
            choice.candidates.insert(0, damaged);
        }
        for item in std::mem::take(&mut self.too_large).into_iter().map(|index| &items[index]) {
            let cause = format!("{} is over the limit of {}", item.quoted(), limits::OTHER_FILE);
            unread.push((item, limits::exceeded(&cause)));
            left_out.push(cause);
        }
        let note =
            (!left_out.is_empty()).then(|| format!("Left out: {}.", listed(left_out.into_iter(), "; ")));
        for candidate in &mut choice.candidates {
            candidate.notes.splice(..0, note.clone());
        }
        // What could not be read may hold a better program, so only full marks stand beside it.
        if let Some((item, fault)) = unread.into_iter().next() {
            choice.candidates.retain(|candidate| candidate.program.is_ok());
            choice.candidates.push(Candidate { name: item.quoted(), ..fault.into() });
        }
        if choice.candidates.is_empty() {
            choice.candidates.push(Fault::missing(what_was_found(items, problem, own)).into());
        }
        choice
    }

    fn among_named(&mut self, attempt: &Attempt, items: &[Item], problem: usize) -> Choice {
        let named = named_files::of(self.catalog, attempt, items, problem);
        for (item, fate) in named
            .iter()
            .zip(&mut self.fates)
            .filter(|(item, _)| item.problem.is_none_or(|own| own == problem))
        {
            if let Role::Unwanted(reason) = item.role {
                fate.pass_over(reason);
            }
        }
        let mut choice = self.choice(&named, &OnceCell::new(), problem);
        // With a file for each question, one wrong name among right ones would go unnoticed.
        let has_questions = !self.catalog.problems[problem].takes_sql_as_data;
        if has_questions || named.iter().any(|item| item.is_untouched && item.blob.is_some()) {
            let is_other_work = |(item, named): (&Item, &Item)| {
                let is_work = item.language().is_some() && !item.is_untouched && !item.generated;
                is_work && named.blob.is_none() && item.problem.is_none_or(|own| own == problem)
            };
            let others = items.iter().zip(&named).positions(is_other_work).collect_vec();
            let opening = "Not graded, since the problem does not ask for it:";
            choice.candidates[0].notes.extend(about(items, opening, &others));
        }
        if let Some(restored) = named_files::as_handed_in(items, &named) {
            let fates = self.fates.clone();
            let mut rival = self.choice(&restored, &OnceCell::new(), problem).candidates.swap_remove(0);
            self.fates = fates;
            rival.name += " with the files named as they were handed in";
            choice.candidates.extend(rival.program.is_ok().then_some(rival));
        }
        choice
    }

    /// Someone who handed in no source in a known language may have written in another.
    fn all_sources(&mut self, items: &[Item]) -> Choice {
        let is_source = |item: &Item| matches!(item.role, Role::Source(_) | Role::Header);
        let is_text = |item: &Item| {
            matches!(item.role, Role::Other | Role::Executable)
                && !clutter::is_document(&names::extension(&item.name))
        };
        let is_wanted: &dyn Fn(&Item) -> bool =
            if items.iter().any(is_source) { &is_source } else { &is_text };
        let files: Vec<_> = items.iter().positions(|item| is_wanted(item) && !item.generated).collect();
        files.iter().for_each(|&index| self.fates[index].take("is a source".into()));
        let candidate = match files.is_empty() {
            true => Fault::missing("it holds no source").into(),
            false => self.candidate(items, &files, 0, None, String::new()),
        };
        Choice { candidates: vec![candidate], attempted: !files.is_empty(), others: 0 }
    }

    fn trees(&mut self, items: &[Item], problem: usize, names: &TreeNames) -> Choice {
        let (trees, others) = whole_tree::find(self.catalog, items, self.folders, problem, names);
        let mut candidates = trees.iter().map(|tree| self.of_tree(items, tree)).collect_vec();
        if let [first, ..] = &mut candidates[..]
            && !others.is_empty()
        {
            let others = listed(others.into_iter().map(quoted_folder), ", ");
            first.notes.push(format!("{} was built, not {others}.", first.name));
        }
        Choice { candidates, ..Choice::default() }
    }

    fn of_tree(&mut self, items: &[Item], tree: &WholeTree) -> Candidate {
        // Scripts beside compiled code are most likely its tests.
        let counts = tree.files.iter().filter_map(|&index| items[index].language()).counts();
        let rank =
            |language: &usize| (self.catalog.kinds[*language].entry.is_some(), counts[language], *language);
        let language = counts.keys().copied().max_by_key(rank);
        let mut candidate =
            self.candidate(items, &tree.files, tree.top.len(), language, quoted_folder(tree.top));
        candidate.program = candidate.program.and_then(|mut sources| {
            for folder in &tree.empty_folders {
                sources
                    .files
                    .push(SourceFile { name: format!("{folder}/.keep"), path: self.store.opener.keep(b"")? });
            }
            Ok(sources)
        });
        candidate.notes.extend(about(
            items,
            "Left out, since the build must make them again:",
            &tree.compiled,
        ));
        for &index in &tree.compiled {
            self.fates[index].pass_over("was compiled, and the build must make it again");
        }
        for &index in &tree.files {
            self.fates[index].take(format!("lies in {}, which is built", candidate.name));
        }
        candidate
    }

    fn programs(&mut self, hand_in: &HandIn, problem: usize) -> Choice {
        let items = hand_in.items;
        let rivals::Programs { graded, others, reason } = rivals::find(hand_in, problem);
        let mut candidates =
            graded.iter().map(|program| self.of_program(hand_in, program, problem)).collect_vec();
        for (place, program) in graded.iter().enumerate() {
            self.take(hand_in, program, problem, place > 0);
        }
        let Some(chosen) = graded.first() else { return Choice::default() };
        for variant in variants::of(hand_in, problem, chosen, self.store) {
            let arranged = HandIn::new(self.catalog, &variant.items, self.store);
            let mut candidate = self.of_program(&arranged, &variant.program, problem);
            candidate.name += &format!(" {}", variant.difference);
            for &index in variant.program.files.iter().filter(|index| !chosen.files.contains(index)) {
                self.fates[index].take(format!("is in the rival {}", candidate.name));
            }
            candidates.push(candidate);
        }
        let first = &mut candidates[0];
        if !others.is_empty() {
            let others = listed(others.iter().map(|&index| items[index].quoted()), ", ");
            first.notes.insert(0, format!("{} was graded, not {others}, because {reason}.", first.name));
        }
        let mut is_spare =
            items.iter().map(|item| item.problem == Some(problem) && !item.generated).collect_vec();
        chosen.files.iter().chain(&others).for_each(|&index| is_spare[index] = false);
        let spare = is_spare.into_iter().positions(|is_spare| is_spare);
        let (replaced, mut skipped): (Vec<_>, Vec<_>) =
            spare.partition(|&index| hand_in.is_supplied(index, problem));
        skipped.retain(|&index| items[index].language().is_some());
        first.notes.extend(about(items, "The course's own version was used in place of", &replaced));
        first.notes.extend(about(items, "Not built with it:", &skipped));
        let other_program =
            format!("is another version or program; {} comes first, because {reason}", first.name);
        let spare = format!("is a copy or a draft, or is not needed by {}", first.name);
        for (indices, reason) in [
            (&others, other_program.as_str()),
            (&skipped, &spare),
            (&replaced, "is replaced by the course's own file"),
        ] {
            indices.iter().for_each(|&index| self.fates[index].pass_over(reason));
        }
        Choice { candidates, attempted: true, others: others.len() }
    }

    fn take(&mut self, hand_in: &HandIn, program: &Program, problem: usize, is_rival: bool) {
        let id = &self.catalog.problems[problem].id;
        let start = hand_in.items[program.start()].quoted();
        for &index in &program.files {
            let reason = match index == program.start() {
                true if is_rival => {
                    format!("starts a rival for {id}, which is graded if the first is not accepted")
                }
                true => format!("starts the program for {id}"),
                false if !self.catalog.problems[problem].hand_in.is_empty() => {
                    format!("is named by the `hand_in` of {id}")
                }
                false if program.used.contains(&index) => format!("is imported or used by {start}"),
                false if hand_in.items[index].is_data() => {
                    format!("is data that {start} or the tests may open")
                }
                false => format!("comes with {start}, since no other program claims it"),
            };
            self.fates[index].take(reason);
        }
    }

    fn of_program(&mut self, hand_in: &HandIn, program: &Program, problem: usize) -> Candidate {
        let items = hand_in.items;
        let own = &self.catalog.problems[problem];
        let chosen = &items[program.start()];
        let depth = program.files.iter().map(|&index| items[index].shared_depth(chosen)).min().unwrap_or(0);
        let mut candidate = self.candidate(items, &program.files, depth, chosen.language(), chosen.quoted());
        candidate.spare_data =
            program.spare_data.iter().map(|&index| items[index].path_below(depth)).collect();
        // Only the program's own code decides this, so that a file beside it changes nothing.
        let has_more_code = program.files[1..].iter().any(|&index| !items[index].is_data());
        let starts_elsewhere = has_more_code && !hand_in.can_start(program.start());
        if let Ok(sources) = &mut candidate.program {
            let nodes = program.files.iter().filter_map(|&index| Some((self.store.stored(index)?, index)));
            sources.graph = SharedGraph::new(hand_in.graph.clone(), nodes.collect());
            sources.project = projects::of(items, program);
            sources.entry = (!starts_elsewhere).then(|| chosen.path_below(depth));
        }
        // A student who runs the tests at home would see them miss a file in a subfolder.
        let is_nested = chosen.folders.len() > 1
            || chosen.home.is_none() && !chosen.folders.iter().all(|name| names::is_archive(name));
        if own.has_suite && is_nested {
            candidate.notes.push(format!(
                "`{}` was found in {}.",
                chosen.handed_in_as.as_ref().filter(|_| chosen.is_notebook()).unwrap_or(&chosen.name),
                quoted_folder(&chosen.folders)
            ));
        }
        candidate
    }

    /// These items under their paths below the first `depth` folders.
    fn candidate(
        &mut self,
        items: &[Item],
        files: &[usize],
        depth: usize,
        language: Option<usize>,
        name: String,
    ) -> Candidate {
        let (kept, too_large): (Vec<usize>, Vec<usize>) =
            files.iter().partition(|&&index| items[index].size() <= limits::OTHER_FILE);
        self.too_large.extend(&too_large);
        let language = language.map_or(BINARY, |language| &self.catalog.kinds[language].language);
        let above = files.first().map_or(&[][..], |&index| &items[index].folders[..depth]);
        Candidate {
            name,
            folder: above.iter().map(|folder| format!("{folder}/")).collect(),
            program: self.store.files(items, &kept, depth).map(|files| Sources::new(language, files, None)),
            spare_data: Vec::new(),
            notes: kept.iter().filter_map(|&index| items[index].note()).take(8).collect(),
        }
    }
}

fn quoted_folder(folders: &[String]) -> String {
    if folders.is_empty() { "the top folder".into() } else { format!("`{}/`", folders.join("/")) }
}

/// A note that ends with these files, if there are any.
fn about(items: &[Item], opening: &str, files: &[usize]) -> Option<String> {
    let names = listed(files.iter().map(|&index| items[index].quoted()), ", ");
    (!files.is_empty()).then(|| format!("{opening} {names}."))
}
