//! A notebook's author knows its cells, and not the lines of its source. So each place that a row names gets its cell.

use std::collections::BTreeMap;

use regex_lite::{Captures, Regex};

use super::model::Grading;
use crate::source::notebook::{self, cell_at};

pub fn add(grading: &mut Grading, sources: &BTreeMap<String, String>) {
    let notebooks = grading.files.iter().filter_map(|file| {
        let name = file.name.rsplit('/').next().unwrap_or_default();
        Some((name.to_owned(), notebook::cells_of(sources.get(&file.source)?)?))
    });
    for (name, cells) in Vec::from_iter(notebooks) {
        let name = regex_lite::escape(&name);
        let Ok(place) = Regex::new(&format!(r#"(?:^|[\s"/(`]){name}(?:", line |:)(\d+)(?::\d+)?"#)) else {
            continue;
        };
        let with_cell = |found: &Captures| {
            let line = found[1].parse().unwrap_or(0);
            match cell_at(&cells, line) {
                Some(cell) => format!("{} (cell {}, line {})", &found[0], cell.number, line + 1 - cell.line),
                None => found[0].to_owned(),
            }
        };
        let mut texts = vec![&mut grading.message, &mut grading.compiler_output];
        texts.extend(&mut grading.hints);
        for run in &mut grading.tests {
            texts.push(&mut run.message);
            texts.extend(&mut run.public_message);
            texts
                .extend(run.detail.iter_mut().flat_map(|detail| [&mut detail.traceback, &mut detail.stderr]));
        }
        texts.extend(
            grading.files.iter_mut().flat_map(|file| &mut file.outputs).map(|output| &mut output.error),
        );
        for text in texts {
            *text = place.replace_all(text, with_cell).into_owned();
        }
    }
}
