//! [`Layout`]: how the lines of some inputs fall into blocks, and which numbers count them.
//!
//! It is found by trying layouts, the shortest first, and keeping the one that explains the most of every input.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::line::{BETWEEN_ARGUMENTS, Line};

/// Counts are looked for among this many values at the start of a line.
const COUNTS_PER_LINE: usize = 4;
const MOST_BLOCKS: usize = 10;
const MOST_TRIED: usize = 1000;
/// More values on a line than this are a list, even if their number never changes.
const MOST_FIXED_VALUES: usize = 6;

/// A position on the lines of one of the layout's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub block: usize,
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Times {
    Once,
    Counted(Spot),
    /// Up to the end, or to a last line that is always the same.
    Rest,
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// How many lines each block has.
    pub blocks: Vec<Times>,
    /// The blocks that make one case.
    pub case: Range<usize>,
    pub cases: Times,
}

/// What the lines of one block have in common: `head` values, and then perhaps a list.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub head: usize,
    pub list: Length,
    /// Each character is a value, as in a grid.
    pub has_cells: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    None,
    Counted(Spot),
    /// The same on all the lines that stand together.
    Even,
    Free,
}

/// The lines of one block, at one place in an input.
pub struct Piece<'a> {
    pub block: usize,
    pub lines: &'a [Line],
    /// By block, its last line before these.
    earlier: Vec<Option<&'a Line>>,
}

impl<'a> Piece<'a> {
    /// The line on which this spot stands, for one of its lines.
    fn holder(&self, spot: Spot, line: &'a Line) -> Option<&'a Line> {
        if spot.block == self.block { Some(line) } else { self.earlier[spot.block] }
    }
}

struct Cutter<'a> {
    rest: &'a [Line],
    latest: Vec<Option<&'a Line>>,
    pieces: Vec<Piece<'a>>,
}

impl Cutter<'_> {
    fn count(&self, spot: Spot) -> Option<usize> {
        self.latest[spot.block]?.count_at(spot.position)
    }

    fn take(&mut self, layout: &Layout, blocks: Range<usize>) -> Option<()> {
        for block in blocks {
            let length = match layout.blocks[block] {
                Times::Once => 1,
                Times::Counted(spot) => self.count(spot)?,
                Times::Rest => self.rest.len().checked_sub(layout.blocks.len() - block - 1)?,
            };
            let lines = self.rest.split_off(..length)?;
            self.pieces.push(Piece { block, lines, earlier: self.latest.clone() });
            self.latest[block] = lines.last();
        }
        Some(())
    }
}

impl Layout {
    /// The first `opening` lines of each input are blocks of their own.
    pub fn of(inputs: &[Vec<Line>], opening: usize) -> Self {
        let has_closing_line = inputs.iter().map(|lines| lines.last()).all_equal();
        let plain = Self::opening_with(opening, Times::Once).with(Times::Rest);
        let mut waiting = VecDeque::from([Self::opening_with(opening, Times::Once)]);
        for lines in opening..=opening + 2 {
            let start = Self::opening_with(lines, Times::Rest);
            let repeats = start.spots(lines).map(Times::Counted).chain([Times::Rest]);
            waiting.extend(repeats.map(|cases| Self { cases, ..start.clone() }.with(Times::Once)));
        }
        let mut tried = vec![plain.clone()];
        while let Some(layout) = waiting.pop_front().filter(|_| tried.len() < MOST_TRIED) {
            if inputs.iter().any(|lines| layout.cut_cases(lines, 1).is_none()) {
                continue;
            }
            let is_open = layout.cases == Times::Rest || layout.blocks.contains(&Times::Rest);
            if is_open && has_closing_line {
                tried.push(Self { blocks: [&layout.blocks[..], &[Times::Once]].concat(), ..layout.clone() });
            }
            if layout.blocks.len() < MOST_BLOCKS && !layout.blocks.contains(&Times::Rest) {
                let counted = layout.spots(layout.blocks.len()).map(Times::Counted);
                let rest = (layout.cases == Times::Once).then_some(Times::Rest);
                waiting
                    .extend(counted.chain([Times::Once]).chain(rest).map(|times| layout.clone().with(times)));
            }
            tried.push(layout);
        }
        // A case of one line is better described as a block.
        tried.retain(|layout| layout.cases == Times::Once || layout.case.len() > 1);
        let rated = tried.into_iter().filter_map(|layout| Some((layout.shortcomings(inputs)?, layout)));
        rated.min_by_key(|(shortcomings, _)| *shortcomings).map_or(plain, |(_, layout)| layout)
    }

    pub fn has_closing_line(&self) -> bool {
        self.case.end < self.blocks.len()
    }

    fn opening_with(lines: usize, cases: Times) -> Self {
        Self { blocks: vec![Times::Once; lines], case: lines..lines, cases }
    }

    fn with(mut self, times: Times) -> Self {
        self.blocks.push(times);
        self.case.end += 1;
        self
    }

    /// Where a count of this block may stand.
    fn spots(&self, block: usize) -> impl Iterator<Item = Spot> + Clone + use<> {
        let single = self.blocks[..block].iter().positions(|times| *times == Times::Once).rev().collect_vec();
        iproduct!(single, 0..COUNTS_PER_LINE).map(|(block, position)| Spot { block, position })
    }

    /// `None` unless it fits the whole input.
    pub fn cut<'a>(&self, lines: &'a [Line]) -> Option<Vec<Piece<'a>>> {
        let mut cutter = self.cut_cases(lines, usize::MAX)?;
        cutter.take(self, self.case.end..self.blocks.len())?;
        cutter.rest.is_empty().then_some(cutter.pieces)
    }

    fn cut_cases<'a>(&self, lines: &'a [Line], most: usize) -> Option<Cutter<'a>> {
        let mut cutter = Cutter { rest: lines, latest: vec![None; self.blocks.len()], pieces: Vec::new() };
        cutter.take(self, 0..self.case.start)?;
        let cases = match self.cases {
            Times::Once => 1,
            Times::Counted(spot) => cutter.count(spot)?,
            Times::Rest => usize::MAX,
        };
        for _ in 0..cases.min(most) {
            if self.cases == Times::Rest && cutter.rest.len() <= self.blocks.len() - self.case.end {
                break;
            }
            cutter.take(self, self.case.clone())?;
        }
        Some(cutter)
    }

    /// In the order of their weight, what it leaves unexplained. `None` if it does not fit.
    fn shortcomings(&self, inputs: &[Vec<Line>]) -> Option<impl Ord + Copy + use<>> {
        let pieces = inputs.iter().map(|lines| self.cut(lines)).collect::<Option<Vec<_>>>()?;
        let pieces = pieces.into_iter().flatten().collect_vec();
        let is_used = |block| pieces.iter().any(|piece| piece.block == block && !piece.lines.is_empty());
        if !(0..self.blocks.len()).all(is_used) {
            return None;
        }
        let forms = self.forms(&pieces);
        let mut formless_lines = 0;
        let mut counts = HashSet::new();
        for piece in &pieces {
            let list = forms[piece.block].list;
            formless_lines += if list == Length::Free { piece.lines.len() } else { 0 };
            let mut spots = Vec::new();
            if let Length::Counted(spot) = list {
                spots.push(spot);
            }
            for times in [self.blocks[piece.block], self.cases] {
                if let Times::Counted(spot) = times {
                    spots.push(spot);
                }
            }
            for (line, spot) in iproduct!(piece.lines, spots) {
                counts.extend(
                    piece.holder(spot, line).map(|holder| (std::ptr::from_ref(holder), spot.position)),
                );
            }
        }
        let is_open = self.cases == Times::Rest || self.blocks.contains(&Times::Rest);
        Some((formless_lines, is_open, Reverse(counts.len()), !self.has_closing_line(), self.blocks.len()))
    }

    /// One for each block.
    pub fn forms(&self, pieces: &[Piece]) -> Vec<Form> {
        let form =
            |block| self.form(block, &Vec::from_iter(pieces.iter().filter(|piece| piece.block == block)));
        (0..self.blocks.len()).map(form).collect()
    }

    fn form(&self, block: usize, pieces: &[&Piece]) -> Form {
        let lines = || pieces.iter().flat_map(|piece| piece.lines);
        let counts = |spot: Spot, length: &dyn Fn(&Line) -> Option<usize>| {
            let is_right = |piece: &Piece, line: &Line| {
                piece
                    .holder(spot, line)
                    .and_then(|own| own.count_at(spot.position))
                    .is_some_and(|count| Some(count) == length(line))
            };
            pieces.iter().all(|piece| piece.lines.iter().all(|line| is_right(piece, line)))
        };
        let is_even = |length: fn(&Line) -> usize| {
            pieces.iter().any(|piece| piece.lines.len() > 1)
                && pieces.iter().all(|piece| piece.lines.iter().map(length).all_equal())
        };
        let cells = |list| Form { head: 0, list, has_cells: true };
        let values = |head, list| Form { head, list, has_cells: false };

        let width = |line: &Line| line.to_string().chars().count();
        let is_spaced = |line: &Line| line.to_string().contains([' ', '\t', BETWEEN_ARGUMENTS]);
        let may_be_cells = !lines().any(is_spaced) && lines().any(|line| width(line) > 1);
        let mut spots = self.spots(block);
        if may_be_cells && let Some(spot) = spots.find(|spot| counts(*spot, &|line| Some(width(line)))) {
            return cells(Length::Counted(spot));
        }
        for head in 0..COUNTS_PER_LINE {
            let mut spots = (0..head).map(|position| Spot { block, position }).chain(self.spots(block));
            if let Some(spot) = spots.find(|spot| counts(*spot, &|line| line.values.len().checked_sub(head)))
            {
                return values(head, Length::Counted(spot));
            }
        }
        let has_number = |line: &Line| line.values.iter().any(|value| value.number().is_some());
        let is_word = |line: &Line| line.to_string().chars().all(char::is_alphabetic);
        if may_be_cells && is_even(width) && !lines().all(has_number) && !lines().all(is_word) {
            return cells(Length::Even);
        }
        match lines().map(|line| line.values.len()).all_equal_value() {
            Ok(0) if may_be_cells && !lines().any(|line| line.end.contains(char::is_alphabetic)) => {
                cells(Length::Free)
            }
            Ok(head @ ..=MOST_FIXED_VALUES) => values(head, Length::None),
            Ok(_) => values(0, Length::Even),
            Err(_) if is_even(|line| line.values.len()) => values(0, Length::Even),
            Err(_) => values(0, Length::Free),
        }
    }
}
