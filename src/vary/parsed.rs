//! [`Parsed`]: an input in the blocks of its layout, and ways to reach its values.

use std::collections::HashSet;
use std::ops::{Index, IndexMut};

use itertools::Itertools;

use super::layout::{Form, Layout, Length, Piece, Spot, Times};
use super::line::{Line, Value};

/// The first few values of an input are where a count would stand.
const OPENING_VALUES: usize = 3;

#[derive(Clone)]
pub struct Parsed(pub Vec<Block>);

/// The lines of one of the layout's blocks, at one place.
#[derive(Clone)]
pub struct Block {
    pub number: usize,
    pub lines: Vec<Line>,
}

/// Where a value stands. `block` counts the input's blocks, whereas a [`Spot`] counts the layout's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub block: usize,
    pub line: usize,
    pub position: usize,
}

impl Parsed {
    pub fn new(pieces: &[Piece], forms: &[Form]) -> Self {
        let block = |piece: &Piece| {
            let read = if forms[piece.block].has_cells { Line::in_cells } else { Line::clone };
            Block { number: piece.block, lines: piece.lines.iter().map(read).collect() }
        };
        Self(pieces.iter().map(block).collect())
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.0.iter().flat_map(|block| &block.lines)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.0.iter().enumerate().flat_map(|(block, own)| {
            let on_line = move |(line, own): (usize, &Line)| {
                (0..own.values.len()).map(move |position| Place { block, line, position })
            };
            own.lines.iter().enumerate().flat_map(on_line)
        })
    }

    pub fn spot_of(&self, place: Place) -> Spot {
        Spot { block: self.0[place.block].number, position: place.position }
    }

    /// The values that follow each other as a list does: along a line, or down a column.
    pub fn series(&self, layout: &Layout, forms: &[Form]) -> Vec<Vec<Place>> {
        let mut all = Vec::new();
        for (block, Block { number, lines }) in self.0.iter().enumerate() {
            let head = forms[*number].head;
            for position in (0..head).filter(|_| layout.blocks[*number] != Times::Once) {
                all.push((0..lines.len()).map(|line| Place { block, line, position }).collect_vec());
            }
            for (line, own) in lines.iter().enumerate() {
                all.push((head..own.values.len()).map(|position| Place { block, line, position }).collect());
            }
        }
        all.retain(|series| !series.is_empty());
        all
    }

    pub fn swap(&mut self, one: Place, other: Place) {
        let text = self[one].text.clone();
        self[one].text = std::mem::replace(&mut self[other].text, text);
    }

    /// The places whose number is small enough to count some of the values after it.
    fn possible_counts(&self) -> HashSet<Place> {
        let total = self.places().count();
        let fits = |(index, place): &(usize, Place)| {
            self[*place].text.parse::<usize>().is_ok_and(|count| count <= total - index)
        };
        self.places().enumerate().filter(fits).map(|(_, place)| place).collect()
    }
}

/// Where the layout leaves a length unexplained, pins each number that could be what states it. Returns whether
/// lengths must therefore stay as they are.
pub fn pin_possible_counts(inputs: &mut [Parsed], layout: &Layout, forms: &[Form]) -> bool {
    let is_open = |number: usize| {
        layout.blocks[number] == Times::Rest || matches!(forms[number].list, Length::Free | Length::Even)
    };
    let last_open = (0..forms.len()).rfind(|number| is_open(*number) || layout.cases == Times::Rest);
    let Some(last_open) = last_open else { return false };
    let possible = inputs.iter().map(Parsed::possible_counts).collect_vec();
    // Only a last line by itself is surely a plain list. Elsewhere a line's first number may say what follows it.
    let is_formless = |number: usize| {
        forms[number].list == Length::Free
            && (layout.blocks[number] != Times::Once
                || number + 1 < forms.len()
                || layout.cases != Times::Once)
    };
    let mut is_any = false;
    for (input, own) in inputs.iter_mut().zip(&possible) {
        let opening = input.places().take(OPENING_VALUES).collect_vec();
        for place in input.places().filter(|place| input[*place].number().is_some()).collect_vec() {
            let number = input.0[place.block].number;
            let is_header = layout.blocks[number] == Times::Once
                && number <= last_open
                && place.position < forms[number].head;
            let is_always = || possible.iter().all(|others| others.contains(&place));
            let may_count = match is_formless(number) {
                true => place.position == 0 || own.contains(&place),
                false => (is_header || opening.contains(&place)) && is_always(),
            };
            is_any |= is_formless(number) || may_count && !input[place].is_pinned;
            input[place].is_pinned |= may_count;
        }
    }
    is_any
}

impl Index<Place> for Parsed {
    type Output = Value;

    fn index(&self, place: Place) -> &Value {
        &self.0[place.block].lines[place.line].values[place.position]
    }
}

impl IndexMut<Place> for Parsed {
    fn index_mut(&mut self, place: Place) -> &mut Value {
        &mut self.0[place.block].lines[place.line].values[place.position]
    }
}
