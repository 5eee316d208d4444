//! [`Programs`]: the one that a hand-in seems to mean, and the rivals that are tried if it fails.

use itertools::Itertools;

use super::hand_in::HandIn;
use super::program::Program;
use super::rank::{Start, ranked};
use super::{limits, names};
use crate::source::graph::Link;

#[derive(Default)]
pub struct Programs {
    /// The chosen one, and then its rivals.
    pub graded: Vec<Program>,
    /// The files in which the other programs start, whether they are tried or not.
    pub others: Vec<usize>,
    /// Why the chosen one comes before the first of those.
    pub reason: &'static str,
}

pub fn find(hand_in: &HandIn, problem: usize) -> Programs {
    let mut programs = Programs::default();
    let ranked = ranked(hand_in, problem);
    let Some((first, rest)) = ranked.split_first() else { return programs };
    let mut untouched = Vec::new();
    let program = Program::new(hand_in, problem, first.index, &[]);
    untouched.extend(program.is_untouched(hand_in, problem).then_some(first.index));
    programs.graded.push(program);
    for later in rest.iter().filter(|other| !hand_in.is_supplied(other.index, problem)) {
        let index = later.index;
        if programs.graded.iter().any(|program| is_part_of(hand_in, program, index, problem)) {
            continue;
        }
        // A module with a program of its own is tried, but was not passed over.
        let is_module = hand_in.is_script(index) && programs.graded[0].used.contains(&index);
        if !is_module && hand_in.items[index].generated == hand_in.items[first.index].generated {
            if programs.others.is_empty() {
                programs.reason = first.why_before(later);
            }
            programs.others.push(index);
        }
        let earlier = Vec::from_iter(programs.graded.iter().map(Program::start));
        let is_version = |&start: &usize| {
            let other = &hand_in.items[start];
            names::are_versions(&other.path(), &hand_in.items[index].path())
        };
        let changed = earlier.iter().filter(|start| !untouched.contains(*start)).copied().collect_vec();
        let has_room = changed.len() <= limits::RIVALS
            && (untouched.len() <= limits::RIVALS || !hand_in.items[index].is_untouched);
        let is_new = has_room && !changed.iter().any(is_version);
        if is_new
            && could_be_meant(hand_in, later, first, problem)
            && !passes_on_a_helper(hand_in, index, first.index, problem)
        {
            let program = Program::new(hand_in, problem, index, &earlier);
            untouched.extend(program.is_untouched(hand_in, problem).then_some(index));
            programs.graded.push(program);
        }
    }
    if untouched.len() < programs.graded.len() {
        programs.graded.retain(|program| !untouched.contains(&program.start()));
    }
    let chosen = programs.graded[0].start();
    if chosen != first.index {
        programs.others.retain(|&other| other != chosen);
        programs.others.insert(0, first.index);
        programs.reason = "it is not the untouched starter";
    }
    programs.graded.truncate(1 + limits::RIVALS);
    programs
}

/// Whether the file only serves this program, or tests it.
fn is_part_of(hand_in: &HandIn, program: &Program, index: usize, problem: usize) -> bool {
    let is_used = program.used.contains(&index);
    let is_asked_for = hand_in.is_asked_for(index, problem);
    let serves = if hand_in.is_asked_for(program.start(), problem) {
        is_used || is_asked_for || hand_in.graph.links(index, Link::Use).contains(&program.start())
    } else {
        is_used
            && (is_asked_for || hand_in.catalog.problems[problem].supplied.is_empty() && !hand_in.runs(index))
    };
    (serves || !hand_in.can_start(index) || hand_in.items[index].stem() == "__init__")
        && (is_used || program.files.contains(&index))
}

/// Whether the file could stand in for the one that is asked for only by what it imports from the starter.
fn passes_on_a_helper(hand_in: &HandIn, index: usize, first: usize, problem: usize) -> bool {
    let is_helper = |module: usize| hand_in.is_starters_helper(module, problem);
    hand_in.is_asked_for(first, problem)
        && !hand_in.is_asked_for(index, problem)
        && hand_in.graph.links(index, Link::Import).into_iter().any(is_helper)
        && !hand_in.definitions(first).is_empty()
        && hand_in.definitions(first).is_disjoint(&hand_in.definitions(index))
}

fn could_be_meant(hand_in: &HandIn, later: &Start, first: &Start, problem: usize) -> bool {
    let own = &hand_in.catalog.problems[problem];
    let item = &hand_in.items[later.index];
    let chosen = &hand_in.items[first.index];
    // A file that does nothing would pass each test that expects no output.
    let can_be_run =
        own.has_suite || !own.supplied.is_empty() || hand_in.runs(later.index) || item.language().is_none();
    // Such a file is likelier a page's script or a tool, whose language need not be installed.
    let is_aside = item.language() != chosen.language() && item.folders.len() > chosen.folders.len();
    can_be_run && (!later.is_misfit || first.is_misfit) && (later.has_telling_name || !is_aside)
}
