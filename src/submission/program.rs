//! [`Program`]: the files that are built together with a starting file.

use std::collections::HashSet;

use itertools::Itertools;

use super::hand_in::HandIn;
use super::item::{Item, Role};
use super::{names, zips};
use crate::source::graph::Link;
use crate::text::natural_order;
use crate::units::Size;

const UNNAMED_DATA: Size = Size::mib(8);
const UNNAMED_FILES: usize = 200;

/// Files are given by the indices of their items.
#[derive(Clone)]
pub struct Program {
    /// The starting file comes first.
    pub files: Vec<usize>,
    /// The starting file, and what it imports or uses.
    pub used: HashSet<usize>,
    /// The compiled sources around it that seem to be no part of it.
    pub doubted: Vec<usize>,
    /// Those of `files` that no source names. They come along since a suite's tests may open them.
    pub spare_data: Vec<usize>,
}

/// What decides whether a file belongs with the starting one.
struct Around<'a> {
    hand_in: &'a HandIn<'a>,
    problem: usize,
    start: usize,
    chosen: &'a Item,
}

impl Program {
    /// `others` start other programs, and are left out unless this one imports them.
    pub fn new(hand_in: &HandIn, problem: usize, start: usize, others: &[usize]) -> Self {
        let items = hand_in.items;
        let around = Around { hand_in, problem, start, chosen: &items[start] };
        if around.chosen.language().is_none() {
            return Self {
                files: vec![start],
                used: [start].into(),
                doubted: Vec::new(),
                spare_data: Vec::new(),
            };
        }
        let used =
            HashSet::from_iter(hand_in.graph.reach([start], Link::Use, |index| around.can_join(index)));
        let mut left_out = around.copies();
        left_out.extend(others);
        let is_wanted = |index: &usize| used.contains(index) || !left_out.contains(index);

        // Headers and modules come along unless there is a sign that they belong to another program.
        let near = (0..items.len()).filter(|&index| around.is_neighbour(index)).filter(is_wanted);
        // A spare header or script is harmless, but a spare compiled file can break the build.
        let (mut files, linked): (Vec<_>, Vec<_>) =
            near.partition(|&index| hand_in.is_script(index) || items[index].language().is_none());
        files.insert(0, start);
        files.extend(around.one_of_each_version(around.without_other_programs_files(linked.clone())));
        files.extend(around.distant_modules(&files).into_iter().filter(is_wanted));

        let mut present: HashSet<_> = files.iter().map(|&index| &items[index].name).collect();
        let is_asked_for = |index: usize| {
            let item = &items[index];
            let is_within_reach = item.problem.is_none_or(|own| own == problem)
                || !item.named
                || item.folders == around.chosen.folders;
            let is_data =
                (item.is_data() || matches!(item.role, Role::Header)) && !hand_in.is_supplied(index, problem);
            is_within_reach
                && is_wanted(&index)
                && (is_data || around.can_join(index) && present.insert(&item.name))
        };
        files = hand_in.graph.reach(files, Link::Quote, is_asked_for);
        let own = &hand_in.catalog.problems[problem];
        let mut spare_data = Vec::new();
        if !own.hand_in.is_empty() {
            let is_named =
                |&index: &usize| items[index].blob.is_some() && !hand_in.is_supplied(index, problem);
            let is_linked = |index: usize| {
                items[index].language() == around.chosen.language() && !hand_in.is_script(index)
            };
            files.extend(
                (0..items.len()).filter(is_named).filter(|&index| !is_linked(index)).filter(is_wanted),
            );
        } else if own.has_suite {
            spare_data
                .extend(around.data().into_iter().filter(is_wanted).filter(|index| !files.contains(index)));
            files.extend(&spare_data);
        }
        let taken: HashSet<_> = files.iter().copied().collect();
        let doubted = linked.into_iter().filter(|index| !taken.contains(index)).collect();
        files.retain(|&index| !items[index].holds(&around.chosen.folders));
        zips::drop_unpacked(items, &mut files);
        spare_data.retain(|index| files.contains(index));
        Self {
            files: files.into_iter().unique_by(|&index| items[index].path()).collect(),
            used,
            doubted,
            spare_data,
        }
    }

    /// Whether the student changed none of its code. A script's spare neighbours do not count.
    pub fn is_untouched(&self, hand_in: &HandIn, problem: usize) -> bool {
        let items = hand_in.items;
        if !items[self.start()].is_untouched {
            return false;
        }
        let is_start = |&index: &usize| {
            index == self.start() || !hand_in.is_script(index) || hand_in.is_asked_for(index, problem)
        };
        let own: HashSet<_> = self.files.iter().copied().filter(|&index| !items[index].is_data()).collect();
        let needed = hand_in
            .graph
            .reach(own.iter().copied().filter(is_start), Link::Mention, |index| own.contains(&index));
        needed.into_iter().all(|index| items[index].is_untouched)
    }

    pub fn start(&self) -> usize {
        self.files[0]
    }
}

impl Around<'_> {
    /// A compiled file with an entry point of its own cannot, unless it is a class.
    fn can_join(&self, index: usize) -> bool {
        let hand_in = self.hand_in;
        if index == self.start {
            return false;
        }
        let item = &hand_in.items[index];
        let fits = match (&item.role, self.chosen.language()) {
            (Role::Source(language), Some(own)) if *language == own => {
                hand_in.is_script(index)
                    || hand_in.has_classes(index)
                    || !hand_in.can_start(index) && !self.is_alternative(index, own)
            }
            (Role::Header, Some(own)) => {
                hand_in.catalog.kinds[own].headers.contains(&names::extension(&item.name))
            }
            _ => false,
        };
        fits && !hand_in.is_supplied(index, self.problem)
    }

    /// Whether it is a second answer to what the course's code calls, which could not be linked with the first.
    fn is_alternative(&self, index: usize, language: usize) -> bool {
        let hand_in = self.hand_in;
        !hand_in.catalog.problems[self.problem].supplied.is_empty()
            && !hand_in.catalog.kinds[language].headers.is_empty()
            && !hand_in.definitions(index).is_disjoint(&hand_in.definitions(self.start))
    }

    /// The scripts that a suite imports and `files` lack, wherever they lie.
    fn distant_modules(&self, files: &[usize]) -> Vec<usize> {
        let hand_in = self.hand_in;
        if !hand_in.catalog.problems[self.problem].has_suite {
            return Vec::new();
        }
        let present: HashSet<_> = files.iter().map(|&index| &hand_in.items[index].name).collect();
        let is_lacking = |&index: &usize| {
            let item = &hand_in.items[index];
            item.problem == Some(self.problem)
                && !item.generated
                && !present.contains(&item.name)
                && hand_in.is_script(index)
                && hand_in.is_asked_for(index, self.problem)
                && self.can_join(index)
        };
        (0..hand_in.items.len()).filter(is_lacking).collect()
    }

    /// A class that the course's code uses belongs to the program, even if it has a `main` to try itself out.
    fn is_neighbour(&self, index: usize) -> bool {
        let hand_in = self.hand_in;
        let item = &hand_in.items[index];
        let is_other_program =
            || index != self.start && hand_in.has_classes(index) && hand_in.can_start(index);
        let is_asked_for = item.folders == self.chosen.folders && hand_in.is_asked_for(index, self.problem);
        // A suite could otherwise take it for the file that this program lacks.
        let could_stand_in = hand_in.is_starters_helper(index, self.problem)
            && !hand_in.is_asked_for(self.start, self.problem);
        (is_asked_for || self.is_near(item) && !is_other_program()) && !could_stand_in && self.can_join(index)
    }

    fn is_near(&self, item: &Item) -> bool {
        item.folders.starts_with(&self.chosen.folders[..self.chosen.home.unwrap_or(0)])
            && item.problem.is_none_or(|problem| problem == self.problem)
            && item.generated == self.chosen.generated
    }

    /// Where another folder has a file of the starting file's name, its files that the program's own folder has too.
    fn copies(&self) -> HashSet<usize> {
        let items = self.hand_in.items;
        let home = &self.chosen.folders;
        let is_namesake = |item: &&Item| item.name == self.chosen.name && item.stem() != "__init__";
        let places: HashSet<_> = items.iter().filter(is_namesake).map(|item| &item.folders[..]).collect();
        let at_home = items.iter().filter(|item| item.folders.starts_with(home));
        let own: HashSet<_> = at_home.map(|item| item.path_below(home.len())).collect();
        let is_copy = |item: &Item| {
            let place = (0..=item.folders.len()).rfind(|&depth| places.contains(&item.folders[..depth]));
            place.is_some_and(|depth| {
                item.folders[..depth] != home[..] && own.contains(&item.path_below(depth))
            })
        };
        // A problem may ask for both `pets.sql` and `pets_old.sql`.
        let is_version = |index: usize| {
            let is_asked_for = items[index].folders == *home
                && [index, self.start].into_iter().all(|own| self.hand_in.is_asked_for(own, self.problem));
            !is_asked_for && names::are_versions(&items[index].path(), &self.chosen.path())
        };
        (0..items.len()).filter(|&index| is_copy(&items[index]) || is_version(index)).collect()
    }

    /// A suite's tests may open any file by any name. Those that no source names come along while they are small.
    fn data(&self) -> Vec<usize> {
        let items = self.hand_in.items;
        let data = items.iter().positions(|item| self.is_near(item) && item.is_data());
        let by_size = data.map(|index| (items[index].size(), index)).sorted();
        let mut total = Size::default();
        let fits = |(size, _): &(Size, usize)| {
            total = total + *size;
            total <= UNNAMED_DATA
        };
        by_size.take(UNNAMED_FILES).take_while(fits).map(|(_, index)| index).collect()
    }

    fn without_other_programs_files(&self, mut linked: Vec<usize>) -> Vec<usize> {
        if linked.is_empty() {
            return linked;
        }
        let HandIn { items, catalog, graph, .. } = self.hand_in;
        let is_module = |index: usize| !self.hand_in.can_start(index);
        let is_rival = |&index: &usize| {
            index != self.start && items[index].language() == self.chosen.language() && !is_module(index)
        };
        let rivals = (0..items.len()).filter(is_rival).collect_vec();
        let folders_above =
            |index: usize| (1..=items[index].folders.len()).map(move |depth| &items[index].folders[..depth]);
        let mut their_folders: HashSet<_> = rivals.iter().flat_map(|&rival| folders_above(rival)).collect();
        their_folders.retain(|folder| !self.chosen.folders.starts_with(folder));
        // With the course's `main`, a student's own trial `main` shows what belongs with their work.
        let has_supplied = !catalog.problems[self.problem].supplied.is_empty();
        let beside = rivals
            .into_iter()
            .filter(|&rival| !has_supplied && items[rival].folders.starts_with(&self.chosen.folders));
        let theirs = HashSet::<_>::from_iter(graph.reach(beside, Link::Mention, is_module));
        let ours = HashSet::<_>::from_iter(graph.reach([self.start], Link::Mention, is_module));
        let defined: HashSet<_> = ours.iter().flat_map(|&index| &graph.node(index).defines).collect();
        linked.retain(|&index| {
            let item = &items[index];
            let is_elsewhere = item.is_in_draft_folder(catalog)
                && !self.chosen.folders.starts_with(&item.folders)
                || folders_above(index).any(|folder| their_folders.contains(folder));
            let clashes = graph.node(index).defines.iter().any(|name| defined.contains(name));
            let is_doubtful = theirs.contains(&index) || clashes || names::is_draft(item.stem());
            !is_elsewhere
                && (!is_doubtful || ours.contains(&index) || self.hand_in.is_asked_for(index, self.problem))
        });
        linked
    }

    /// Of `util.c` and `util (1).c`, which would define everything twice, the plain name stays.
    fn one_of_each_version(&self, linked: Vec<usize>) -> impl Iterator<Item = usize> {
        let items = self.hand_in.items;
        let original = |index: usize| (&items[index].folders, names::undecorated(items[index].stem()));
        let is_plain = |index: usize| original(index).1 == items[index].stem();
        let order = |&a: &usize, &b: &usize| {
            is_plain(b).cmp(&is_plain(a)).then(natural_order(&items[b].name, &items[a].name))
        };
        linked.into_iter().sorted_by(order).unique_by(|&index| original(index)).sorted()
    }
}
