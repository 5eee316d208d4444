//! What rows and reports say about the files that are in no program.

use super::fate::{Fate, FateKind};
use super::item::{Item, Role};
use super::{ProblemNames, clutter, names};
use crate::language::sources::is_build_file;

/// Why a problem has no program.
pub fn what_was_found(items: &[Item], problem: usize, names: &ProblemNames) -> String {
    let asked = listed(names.hand_in.iter().map(|pattern| format!("`{}`", pattern.written)), ", ");
    let id = if asked.is_empty() { names.id.clone() } else { format!("{} ({asked})", names.id) };
    let mut found: Vec<_> =
        items.iter().filter(|item| item.problem.is_none_or(|other| other == problem)).collect();
    let is_notable = |item: &&Item| fate_of(item).kind != FateKind::Ignored;
    if found.iter().any(is_notable) {
        found.retain(is_notable);
    }
    found.sort_by_key(|item| {
        (!matches!(item.role, Role::Flawed { .. } | Role::Source(_)), item.problem.is_none())
    });
    let paths = items.iter().map(|item| format!("`{}`", item.path()));
    match found.len() {
        0 if items.is_empty() => "the submission is empty: it holds no files".into(),
        0 => format!("nothing was handed in for {id}; found only {}", listed(paths, ", ")),
        _ => format!("no program for {id} was found: {}", listed(found.into_iter().map(describe), "; ")),
    }
}

/// What becomes of it unless a program takes it.
pub fn fate_of(item: &Item) -> Fate {
    let kind = match item.role {
        Role::Leftover => FateKind::Ignored,
        _ if item.generated && item.language().is_none() => FateKind::Ignored,
        Role::Source(_) | Role::Executable if item.problem.is_none() => FateKind::Stray,
        _ => FateKind::PassedOver,
    };
    Fate::new(&item.origin, what_it_is(item), kind)
}

/// The rest of a sentence about the file.
fn what_it_is(item: &Item) -> String {
    match (&item.role, clutter::describe(&names::extension(&item.name))) {
        (Role::Flawed { fault, .. }, _) => fault.message.clone(),
        (Role::Unwanted(reason), _) => (*reason).into(),
        (Role::Source(_) | Role::Executable, _) if item.problem.is_none() => "names no problem".into(),
        (Role::Source(_), _) if item.generated => "is in a build tool's folder".into(),
        (Role::Source(_), _) => "is not part of the program that was graded".into(),
        (Role::Executable, _) => "is an executable, and another file was graded".into(),
        (Role::Header, _) => "is a header that belongs to no program".into(),
        (_, Some(description)) => format!("is {description}"),
        (Role::Leftover, None) => "is a backup or a compiler's by-product".into(),
        (Role::Other, None) if is_build_file(&item.name) => {
            "is a build file, which only a problem with `[build]` uses".into()
        }
        (Role::Other, None) => "is not a source file in a known language".into(),
    }
}

pub fn describe(item: &Item) -> String {
    match item.path().as_str() {
        "" => format!("the submission's folder {}", what_it_is(item)),
        path => format!("`{path}` {}", what_it_is(item)),
    }
}

/// The first few, and how many more there are.
pub fn listed(things: impl Iterator<Item = String>, separator: &str) -> String {
    crate::text::join_first(things, 8, separator)
}
