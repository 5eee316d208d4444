//! A notebook as the text that the rest of the grader reads as a Python source.
//!
//! ```text
//! # %% Notebook
//! # %% Cell 1 (markdown, 1 lines) {}
//! # Each line of text is a comment.
//! # %% Cell 2 (code, 1 lines) {"grade_id":"mean"}
//! code = "stands as it was written"
//! # %% Picture 1 data:image/png;base64,...
//! ```
//!
//! A heading counts its cell's lines, so no line of a student's can pass for one. Reports store this text.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{is_among, pattern};

const MARK: &str = "# %% Notebook";
const MARK_WITH_IPYTHON: &str = "# %% Notebook for IPython";
const PICTURE: &str = "# %% Picture ";
/// The magics that run the Python after them.
const RUNS_PYTHON: &str = "time timeit prun capture";

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// From 1, among cells of every kind.
    pub number: usize,
    pub kind: CellKind,
    /// The number of its first line in the whole text. The heading is the line before.
    pub line: usize,
    /// How many lines it has there.
    pub length: usize,
    pub text: String,
    pub labels: Labels,
    /// Those that were pasted into its text, as `data:` addresses. One that was too large to keep is empty.
    pub pictures: Vec<String>,
}

impl Cell {
    /// The numbers of its lines in the whole text.
    pub fn lines(&self) -> Range<usize> {
        self.line..self.line + self.length
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum CellKind {
    #[default]
    Code,
    Markdown,
    Raw,
}

/// What a cell's metadata says that matters for grading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Labels {
    /// Jupyter's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// nbgrader's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grade_id: Option<String>,
    /// otter does not run it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_ignored: bool,
}

/// What a cell showed when it ran without any hidden code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CellOutput {
    /// Its number, from 1 and among cells of every kind.
    pub cell: usize,
    /// What it printed and displayed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub error: String,
    /// PNG or JPEG files as `data:` addresses, which `report.json` keeps in its `pictures`. One that was too large to keep is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<String>,
}

pub fn is_notebook(text: &[u8]) -> bool {
    [MARK, MARK_WITH_IPYTHON]
        .iter()
        .any(|mark| text.strip_prefix(mark.as_bytes()).is_some_and(|rest| rest.starts_with(b"\n")))
}

pub fn needs_ipython(text: &[u8]) -> bool {
    text.starts_with(MARK_WITH_IPYTHON.as_bytes())
}

/// Whether a page can show it without running anything.
pub fn is_picture(address: &str) -> bool {
    let data =
        ["png", "jpeg"].iter().find_map(|kind| address.strip_prefix(&format!("data:image/{kind};base64,")));
    data.is_some_and(|data| data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)))
}

/// The cells' numbers and lines are worked out anew. Their texts must have no CR.
pub(super) fn text_of(cells: &[Cell], needs_ipython: bool) -> String {
    let mut text = format!("{}\n", if needs_ipython { MARK_WITH_IPYTHON } else { MARK });
    for (number, cell) in (1..).zip(cells) {
        let labels = serde_json::to_string(&cell.labels).expect("labels are plain data");
        text +=
            &format!("# %% Cell {number} ({}, {} lines) {labels}\n", cell.kind, cell.text.lines().count());
        let before = if cell.kind == CellKind::Code { "" } else { "# " };
        cell.text.lines().for_each(|line| text += &format!("{before}{line}\n"));
    }
    for (number, cell) in (1..).zip(cells) {
        cell.pictures.iter().for_each(|address| text += &format!("{PICTURE}{number} {address}\n"));
    }
    text
}

/// `None` if the text is no notebook. One that was cut short gives the cells that it has.
pub fn cells_of(text: &str) -> Option<Vec<Cell>> {
    if !is_notebook(text.as_bytes()) {
        return None;
    }
    let mut cells = Vec::<Cell>::new();
    let mut lines = (1..).zip(text.lines()).skip(1);
    while let Some((at, line)) = lines.next() {
        if let Some((number, address)) = line.strip_prefix(PICTURE).and_then(|rest| rest.split_once(' ')) {
            let cell = number.parse::<usize>().ok().and_then(|number| cells.get_mut(number.checked_sub(1)?));
            let address = if is_picture(address) { address } else { "" };
            if let Some(cell) = cell {
                cell.pictures.push(address.into());
            }
            continue;
        }
        let Some(heading) = pattern!(r"^# %% Cell \d+ \((\w+), (\d+) lines\) (.*)$").captures(line) else {
            break;
        };
        let kind = match &heading[1] {
            "code" => CellKind::Code,
            "markdown" => CellKind::Markdown,
            _ => CellKind::Raw,
        };
        let own = lines.by_ref().take(heading[2].parse().ok()?).map(|(_, line)| match kind {
            CellKind::Code => line,
            _ => line.strip_prefix("# ").unwrap_or(line),
        });
        let own = Vec::from_iter(own);
        let length = own.len();
        let text = own.join("\n");
        let labels = serde_json::from_str(&heading[3]).unwrap_or_default();
        cells.push(Cell {
            number: cells.len() + 1,
            kind,
            line: at + 1,
            length,
            text,
            labels,
            pictures: Vec::new(),
        });
    }
    Some(cells)
}

/// The text up to the lines of its pictures, and those lines. Any other source has none.
pub fn split_off_pictures(text: &str) -> (&str, &str) {
    let Some(last) = cells_of(text).and_then(|mut cells| cells.pop()) else { return (text, "") };
    let end = text.split_inclusive('\n').take(last.lines().end - 1).map(str::len).sum();
    if text[end..].starts_with(PICTURE) { text.split_at(end) } else { (text, "") }
}

/// Lets `change` replace the address of each pasted picture.
pub fn change_pictures(text: &mut String, mut change: impl FnMut(&mut String)) {
    let pictures = text.split_off(split_off_pictures(text).0.len());
    for line in pictures.lines() {
        let Some((start, address)) = line.rsplit_once(' ') else { continue };
        let mut address = address.to_owned();
        change(&mut address);
        *text += &format!("{start} {address}\n");
    }
}

/// What its author calls the source with this name and text.
pub fn shown_name(name: &str, text: &str) -> String {
    match is_notebook(text.as_bytes()) {
        true => format!("{}.ipynb", name.strip_suffix(".py").unwrap_or(name)),
        false => name.into(),
    }
}

/// The cell that holds this line of the whole text.
pub fn cell_at(cells: &[Cell], line: usize) -> Option<&Cell> {
    cells.iter().rfind(|cell| cell.line <= line)
}

/// These lines of the whole text, in words. It is `None` if no cell holds any of them.
pub fn place_of(cells: &[Cell], first: usize, last: usize) -> Option<String> {
    let own_lines = cells.iter().flat_map(|cell| cell.lines().map(move |at| (cell, at)));
    let wanted = own_lines.filter(|(_, at)| (first..=last.max(first)).contains(at));
    let mut places = wanted.map(|(cell, at)| (cell.number, at + 1 - cell.line));
    let (from, first) = places.next()?;
    Some(match places.next_back() {
        None => format!("cell {from}, line {first}"),
        Some((to, last)) if to == from => format!("cell {from}, lines {first}–{last}"),
        Some((to, last)) => format!("cell {from}, line {first} to cell {to}, line {last}"),
    })
}

/// A notebook with IPython's own syntax blanked out, so that a parser reads the Python around it. Every byte keeps
/// its place.
pub(super) fn as_python(text: &[u8]) -> Cow<'_, [u8]> {
    if !needs_ipython(text) {
        return text.into();
    }
    let mut python = text.to_vec();
    let mut is_foreign = false;
    for line in python.split_mut(|byte| *byte == b'\n') {
        let shown = String::from_utf8_lossy(line).into_owned();
        is_foreign &= !shown.starts_with("# %% Cell ");
        let magic = pattern!(r"^(\s*(?:[\w, ]+=\s*)?)(?:![^=]|(%%?)([A-Za-z]\w*))").captures(&shown);
        let Some(magic) = magic.filter(|_| !is_foreign && shown.len() == line.len()) else {
            if is_foreign {
                line.fill(b' ');
            }
            continue;
        };
        let [signs, name] = [2, 3].map(|group| magic.get(group).map_or("", |own| own.as_str()));
        let start = magic[1].len();
        is_foreign = signs == "%%" && !is_among(name, RUNS_PYTHON);
        let runs_rest = signs == "%" && is_among(name, RUNS_PYTHON);
        let end = if runs_rest { magic[0].len() } else { line.len() };
        line[start..end].fill(b' ');
        // A statement must stay, since it may be all that a block holds.
        line[start..start + 2].copy_from_slice(if runs_rest { b"0;" } else { b"0 " });
    }
    python.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn cells_come_back_whatever_they_hold(
            texts in proptest::collection::vec("(a|é|# |\n|# %% Cell 1 \\(code, 1 lines\\) \\{\\}){0,6}a", 0..5)
        ) {
            let kinds = [CellKind::Code, CellKind::Markdown].into_iter().cycle();
            let cells = Vec::from_iter(texts.iter().zip(kinds).map(|(text, kind)| Cell { kind, text: text.clone(), ..Cell::default() }));
            let whole = text_of(&cells, false);
            let read = cells_of(&whole).unwrap();
            assert_eq!(Vec::from_iter(read.iter().map(|cell| cell.text.clone())), texts);
            for cell in read {
                assert!(whole.lines().nth(cell.line - 2).unwrap().starts_with(&format!("# %% Cell {} ", cell.number)));
            }
        }
    }

    #[test]
    fn only_the_python_of_magics_is_parsed() {
        let cell = |text: &str| Cell { text: text.into(), ..Cell::default() };
        let text =
            text_of(&[cell("%%bash\nsort é"), cell("if x:\n    !sort\n%time eval(y)\nz = (1\n != 2)")], true);
        let python = String::from_utf8(as_python(text.as_bytes()).into_owned()).unwrap();
        assert!(python.len() == text.len() && !python.contains("sort"), "{python}");
        assert!(python.ends_with("if x:\n    0    \n0;    eval(y)\nz = (1\n != 2)\n"), "{python}");
    }
}
