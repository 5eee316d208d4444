//! Sources that are handed in as something else: `sum.py.txt`, or a notebook. They count where a
//! problem has no plain source, or as a rival if they have its name or a plain source's.

use std::collections::HashSet;

use serde_json::Value;

use super::context::Context;
use super::item::{Item, Role};
use super::limits;
use super::names;
use super::node::Blob;
use crate::encoding;
use crate::fault::Fault;
use crate::settings::Texts;
use crate::units::Size;

/// Pictures make a notebook far larger than its code.
const LARGEST_NOTEBOOK: Size = Size::mib(64);

/// Turns such items into the sources that they hold.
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
        let (Role::Other, Some(blob), Some(problem)) = (&item.role, &item.blob, item.problem) else {
            continue;
        };
        let stem = catalog.source_stem(&item.name);
        let is_best_named = catalog.named(stem) == Some(problem) && !named.contains(&problem);
        let is_rival = (stems.contains(stem) || is_best_named) && catalog.problems[problem].tree.is_none();
        let revealed = match catalog.without_txt(&item.name) {
            _ if answered.contains(&problem) && !is_rival => continue,
            Some(name) => Ok((name.to_owned(), blob.clone())),
            None if names::is_notebook(&item.name) => code_cells(blob).and_then(|(extension, code)| {
                Ok((
                    format!("{}.{extension}", item.stem()),
                    Blob::Disk(context.opener.keep(code.as_bytes())?),
                ))
            }),
            None => continue,
        };
        match revealed.and_then(|revealed| admit(&revealed.1, &mut room).map(|()| revealed)) {
            Ok((name, blob)) => {
                item.role = match catalog.language(&name) {
                    Some(language) => Role::Source(language),
                    None if catalog.is_header(&name) => Role::Header,
                    None => continue,
                };
                item.rename(&name);
                item.blob = Some(blob);
            }
            Err(fault) => item.role = Role::Flawed { fault, may_be_code: true },
        }
    }
}

fn admit(blob: &Blob, room: &mut Size) -> Result<(), Fault> {
    let (size, limit) = (blob.size()?, limits::SOURCE_FILE.min(*room));
    if size > limit {
        return Err(limits::exceeded(format!("is {size}, over the limit of {limit}")));
    }
    *room = Size::bytes(room.as_bytes() - size.as_bytes());
    Ok(())
}

/// The extension of the notebook's language, and its code cells in order.
fn code_cells(notebook: &Blob) -> Result<(String, String), Fault> {
    #[derive(serde::Deserialize)]
    struct Notebook {
        cells: Vec<Cell>,
        #[serde(default)]
        metadata: Value,
    }
    #[derive(serde::Deserialize)]
    struct Cell {
        cell_type: String,
        source: Texts,
    }
    let bytes = notebook.head(LARGEST_NOTEBOOK)?;
    let read = serde_json::from_str::<Notebook>(&encoding::decode(&bytes, None).text);
    let advice = "export its code by hand";
    let notebook =
        read.map_err(|error| Fault::machine(format!("cannot be read as a notebook ({error}); {advice}")))?;
    let mut code = String::new();
    for cell in notebook.cells.into_iter().filter(|cell| cell.cell_type == "code") {
        cell.source.into_list().concat().lines().for_each(|line| code += &(without_magic(line) + "\n"));
        code.push('\n');
    }
    let extension = notebook.metadata["language_info"]["file_extension"].as_str().unwrap_or(".py");
    Ok((names::extension(&format!("a{extension}")), code))
}

/// Lines such as `%matplotlib inline` and `!pip install` speak to Jupyter, and are no Python.
fn without_magic(line: &str) -> String {
    let command = line.trim_start_matches(['%', '!']);
    let is_magic = command.len() < line.len() && command.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_magic { format!("# {line}") } else { line.into() }
}
