//! [`Work`]: one student's code and runs, and how the code differs from what was marked.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::marks::Code;
use crate::export::html::code::{Colour, NamedLine, coloured_lines, named_lines};
use crate::export::html::data::{self, Data};
use crate::gradebook::{Gradebook, Mark};
use crate::marking::Marking;
use crate::results::Report;
use crate::source::{self, notebook};

/// After this, a comparison settles for showing more lines as changed than need be.
const COMPARING_TIME: Duration = Duration::from_secs(1);

#[derive(Serialize)]
pub struct Work<'a> {
    /// As `report.html` would have it, with this student alone.
    report: Data<'a>,
    programs: Vec<Program<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Program<'a> {
    problem: &'a str,
    /// Present if the row is stale or not graded. It gives the command.
    alert: Option<String>,
    named_lines: Vec<NamedLine<'a>>,
    /// It was to be compared with code of which no copy is kept.
    lacks_earlier_code: bool,
    files: Vec<File>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct File {
    name: String,
    /// Its key among the report's notebooks, if it is one.
    source: String,
    /// `None` if it is not text, or is a notebook.
    lines: Option<Vec<Vec<(Colour, String)>>>,
    is_cut: bool,
    /// Only the earlier code has it.
    is_gone: bool,
    /// The numbers of the lines that the earlier code lacks.
    added: Vec<usize>,
    /// The lines that only the earlier code has, each with the number of the line that now follows.
    removed: Vec<(usize, String)>,
}

impl<'a> Work<'a> {
    /// The gradebook is of one student.
    pub fn of(book: &'a Gradebook, report_path: &Path, earlier: &Code, marking: &Marking) -> Self {
        let programs = book.marks().map(|mark| {
            let digest = earlier.get(&mark.row.grading.problem);
            // No digest stands for a hand-in without files.
            let kept = digest
                .and_then(|own| if own.is_empty() { Some(BTreeMap::new()) } else { marking.kept_code(own) });
            Program {
                lacks_earlier_code: digest.is_some() && kept.is_none(),
                ..program(book.report, mark, kept)
            }
        });
        Self { report: data::of(book, report_path), programs: programs.collect() }
    }
}

fn program<'a>(
    report: &Report,
    mark: Mark<'a>,
    mut earlier: Option<BTreeMap<String, String>>,
) -> Program<'a> {
    let row = mark.row;
    // A course site renames a lone file with each attempt.
    if let Some(earlier) = earlier.as_mut().filter(|earlier| earlier.len() == 1)
        && let [file] = &row.grading.files[..]
    {
        *earlier = std::mem::take(earlier).into_values().map(|text| (file.name.clone(), text)).collect();
    }
    let mut files = Vec::new();
    for file in row.grading.files.iter().sorted_by_key(|file| (file.is_spare, !file.is_entry)) {
        let text = report.sources.get(&file.source);
        let before = earlier.as_mut().map(|earlier| earlier.remove(&file.name).unwrap_or_default());
        files.push(File {
            name: file.name.clone(),
            source: file.source.clone(),
            lines: text
                .filter(|text| !notebook::is_notebook(text.as_bytes()))
                .map(|text| coloured_lines(&file.name, text)),
            is_cut: text.is_some() && report.whole_source(file).is_none(),
            ..before.map(|before| compared(&before, text.map_or("", String::as_str))).unwrap_or_default()
        });
    }
    for (name, text) in earlier.into_iter().flatten() {
        let name = notebook::shown_name(&name, &text);
        files.push(File { name, lines: Some(Vec::new()), is_gone: true, ..compared(&text, "") });
    }
    Program {
        problem: &row.grading.problem,
        alert: mark.why_unknown().filter(|_| row.stale || !row.is_graded()),
        named_lines: named_lines(report, &row.grading),
        lacks_earlier_code: false,
        files,
    }
}

/// A file with nothing but its differences.
fn compared(before: &str, now: &str) -> File {
    let [old, new] = [before, now].map(lines_to_compare);
    let deadline = Some(Instant::now() + COMPARING_TIME);
    let mut file = File::default();
    for step in capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline) {
        let (tag, old_lines, new_lines) = step.as_tag_tuple();
        if tag != DiffTag::Equal {
            let follows = new_lines.start + 1;
            file.removed.extend(old[old_lines].iter().flatten().map(|line| (follows, line.clone())));
            file.added.extend(new_lines.filter(|index| new[*index].is_some()).map(|index| index + 1));
        }
    }
    file
}

/// A notebook's headings are `None`. They keep the cells in step, but are no change of the student's.
fn lines_to_compare(text: &str) -> Vec<Option<String>> {
    let trimmed = |line: &str| Some(line.trim_end().to_owned());
    let Some(cells) = notebook::cells_of(text) else { return source::lines(text).map(trimmed).collect() };
    let mut lines = vec![None];
    for cell in cells {
        lines.push(None);
        lines.extend(cell.text.split('\n').take(cell.length).map(trimmed));
    }
    lines
}
