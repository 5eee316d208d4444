//! [`ShownCell`]: a notebook's cell as every page draws it. `script/cells.js` has the same types.

use serde::Serialize;

use super::code::{Colour, coloured_lines};
use crate::source::notebook::{self, Cell, CellKind};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownCell {
    pub number: usize,
    pub is_code: bool,
    pub grade_id: Option<String>,
    /// The number of its first line in the source, by which marks and failures name lines.
    pub line: usize,
    pub lines: Vec<Vec<(Colour, String)>>,
    /// Those that were pasted into it.
    pub pictures: Vec<String>,
}

/// `None` if the source is no notebook.
pub fn of(text: &str) -> Option<Vec<ShownCell>> {
    let cells = notebook::cells_of(text)?;
    // Only Python's notebooks are kept as cells.
    let code = coloured_lines("notebook.py", notebook::split_off_pictures(text).0);
    let shown = |cell: Cell| {
        let is_code = cell.kind == CellKind::Code;
        let plain = |line: &str| vec![(Colour::Plain, line.to_owned())];
        let lines = match is_code {
            true => code.iter().skip(cell.line - 1).take(cell.length).cloned().collect(),
            false => cell.text.split('\n').take(cell.length).map(plain).collect(),
        };
        let Cell { number, line, labels, pictures, .. } = cell;
        ShownCell { number, is_code, grade_id: labels.grade_id, line, lines, pictures }
    };
    Some(cells.into_iter().map(shown).collect())
}
