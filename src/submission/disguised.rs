//! Sources that are handed in as something else. A notebook always counts. `sum.py.txt` counts where a problem has no
//! plain source, or as a rival if it has the problem's name or a plain source's.

use std::collections::HashSet;

use super::context::Context;
use super::item::{Item, Role};
use super::limits;
use super::names;
use super::node::Blob;
use crate::fault::Fault;
use crate::source::ipynb;
use crate::units::Size;

/// Pictures make a notebook far larger than its code.
const LARGEST_NOTEBOOK: Size = Size::mib(256);

/// Turns text files into the sources that they hold.
pub fn reveal(context: &Context, items: &mut [Item]) {
    let catalog = &context.catalog;
    let mut room = limits::STUDENT_UNPACKED;
    let programs = items
        .iter()
        .filter(|item| matches!(item.role, Role::Source(_) | Role::Executable) && !item.generated);
    let answered: HashSet<_> =
        programs.clone().filter(|item| !item.is_untouched).filter_map(|item| item.problem).collect();
    let named: HashSet<_> = programs.clone().filter_map(|item| catalog.named(item.stem())).collect();
    let asked =
        catalog.problems.iter().flat_map(|own| &own.hand_in).map(|pattern| names::stem(pattern.name()));
    let stems: HashSet<_> = programs.map(Item::stem).chain(asked).map(str::to_owned).collect();
    for item in items {
        if !matches!(item.role, Role::Other) {
            continue;
        }
        let Some(blob) = &item.blob else { continue };
        let Some(problem) = item.problem else { continue };
        let stem = catalog.source_stem(&item.name);
        let is_best_named = catalog.named(stem) == Some(problem) && !named.contains(&problem);
        let is_rival = (stems.contains(stem) || is_best_named) && catalog.problems[problem].tree.is_none();
        if (is_rival || !answered.contains(&problem))
            && let Some(name) = catalog.without_txt(&item.name)
        {
            let revealed = Ok((name.to_owned(), blob.clone()));
            turn_into_source(context, item, revealed, &mut room);
        }
    }
}

/// Turns each notebook into a source. A tree's build gets it as it is, unless the tree has no other code.
pub fn reveal_notebooks(context: &Context, items: &mut [Item]) {
    let mut room = limits::STUDENT_UNPACKED;
    let with_sources: HashSet<_> =
        items.iter().filter(|item| item.language().is_some()).map(|item| item.problem).collect();
    for item in
        items.iter_mut().filter(|item| matches!(item.role, Role::Other) && ipynb::is_ipynb(&item.name))
    {
        let is_in_tree = item.problem.is_some_and(|problem| context.catalog.problems[problem].tree.is_some());
        if is_in_tree && with_sources.contains(&item.problem) {
            continue;
        }
        let Some(blob) = &item.blob else { continue };
        let revealed = source_of(context, item.stem(), blob);
        turn_into_source(context, item, revealed, &mut room);
    }
}

fn source_of(context: &Context, stem: &str, notebook: &Blob) -> Result<(String, Blob), Fault> {
    let size = notebook.size()?;
    if size > LARGEST_NOTEBOOK {
        return Err(limits::exceeded(format!("is {size}, over the limit of {LARGEST_NOTEBOOK}")));
    }
    let source = ipynb::convert(&notebook.head(LARGEST_NOTEBOOK)?).map_err(Fault::rejected)?;
    Ok((format!("{stem}.{}", source.extension), Blob::Disk(context.opener.keep(source.text.as_bytes())?)))
}

fn turn_into_source(
    context: &Context,
    item: &mut Item,
    revealed: Result<(String, Blob), Fault>,
    room: &mut Size,
) {
    let catalog = &context.catalog;
    match revealed.and_then(|revealed| admit(&revealed.1, room).map(|()| revealed)) {
        Ok((name, blob)) => {
            item.role = match catalog.language(&name) {
                Some(language) => Role::Source(language),
                None if catalog.is_header(&name) => Role::Header,
                None => return,
            };
            item.rename(&name);
            item.blob = Some(blob);
        }
        Err(fault) => item.role = Role::Flawed { fault, may_be_code: true },
    }
}

fn admit(blob: &Blob, room: &mut Size) -> Result<(), Fault> {
    let size = blob.size()?;
    let limit = limits::SOURCE_FILE.min(*room);
    if size > limit {
        return Err(limits::exceeded(format!("is {size}, over the limit of {limit}")));
    }
    *room = Size::bytes(room.as_bytes() - size.as_bytes());
    Ok(())
}
