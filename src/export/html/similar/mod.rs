//! `similar.html`: one file holding the ranked pairs, each student's closest pair, and the sources of the first of them.

#[cfg(test)]
mod tests;

use std::io::{self, Write};

use askama::Template;
use serde_json::{Value, json};

use crate::export::similar::CAUTION;
use crate::similarity::{File, Pair, Place, Survey, View};
use crate::source::notebook::{self, Cell, CellKind};

const SCRIPT: &str = concat!(
    include_str!("../script/dom.js"),
    include_str!("../script/search.js"),
    include_str!("data.js"),
    include_str!("find.js"),
    include_str!("ranking.js"),
    include_str!("pair.js"),
    include_str!("main.js"),
);

#[derive(Template)]
#[template(path = "html/similar/page.html")]
struct SimilarPage {
    data: Value,
}

pub fn write(survey: &Survey, out: &mut dyn Write) -> io::Result<()> {
    let offsets: Vec<Vec<_>> =
        survey.shown.iter().map(|shown| shown.files.iter().map(Offsets::of).collect()).collect();
    let range = |program: usize, Place { file, bytes }: &Place| {
        [*file, offsets[program][*file].at(bytes.start), offsets[program][*file].at(bytes.end)]
    };
    let view = |view: &View| {
        let [a, b] = view.programs;
        let passages =
            Vec::from_iter(view.passages.iter().map(|[left, right]| [range(a, left), range(b, right)]));
        json!({"programs": view.programs, "passages": passages})
    };
    let pair = |pair: &Pair, rank: Option<usize>| {
        let view = pair.view.as_ref().map(view);
        json!({"facts": pair, "rank": rank, "owners": pair.owners, "view": view})
    };
    let ranked = survey.pairs.iter().take_while(|own| own.view.is_some());
    let ranked = ranked.zip(1..).map(|(own, rank)| pair(own, Some(rank)));
    let closest = survey.closest.iter().map(|own| pair(own, None));
    let rings = survey
        .rings
        .iter()
        .map(|ring| json!({"problem": ring.problem, "owners": ring.owners, "rare_code": ring.rare_code}));
    let programs = survey.shown.iter().enumerate().map(|(index, shown)| {
        let common = Vec::from_iter(shown.common.iter().map(|place| range(index, place)));
        json!({"files": Vec::from_iter(shown.files.iter().map(file_of)), "common": common})
    });
    let data = json!({
        "pairs": Vec::from_iter(ranked.chain(closest)),
        "isCut": survey.is_cut,
        "owners": survey.owners,
        "reported": survey.pairs.len(),
        "programs": Vec::from_iter(programs),
        "rings": Vec::from_iter(rings),
        "problems": survey.problems,
        "warnings": survey.notices.warnings(),
    });
    SimilarPage { data }.write_into(out)
}

/// Of a notebook the page shows only the code cells, since nothing else is compared.
fn file_of(File { name, text }: &File) -> Value {
    let code_cells = |cells: Vec<Cell>| {
        let code = cells.into_iter().filter(|cell| cell.kind == CellKind::Code && cell.length > 0);
        Vec::from_iter(
            code.map(|cell| json!({"number": cell.number, "line": cell.line, "length": cell.length})),
        )
    };
    json!({"name": notebook::shown_name(name, text), "text": text, "cells": notebook::cells_of(text).map(code_cells)})
}

/// A script counts a text in UTF-16. This has the end of each letter that is not ASCII, in bytes and in that count.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn of(file: &File) -> Self {
        let mut units = 0;
        let ends = file.text.char_indices().filter_map(|(at, letter)| {
            units += letter.len_utf16();
            (!letter.is_ascii()).then_some((at + letter.len_utf8(), units))
        });
        Self(ends.collect())
    }

    fn at(&self, byte: usize) -> usize {
        let before = &self.0[..self.0.partition_point(|(end, _)| *end <= byte)];
        before.last().map_or(byte, |(end, units)| units + byte - end)
    }
}
