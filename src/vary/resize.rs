//! Makes a list, a block or the number of cases longer or shorter, together with whatever counts it.

use itertools::Itertools;

use super::field::{length_within, span};
use super::layout::{Length, Spot, Times};
use super::line::{Line, Value};
use super::parsed::{Block, Parsed, Place};
use super::shape::Shape;
use crate::builtin::rng::Rng;

#[derive(Clone, Copy)]
enum Target {
    Count(Place),
    /// These are by their places in the input.
    List {
        block: usize,
        line: usize,
    },
    Lines {
        block: usize,
    },
    Cases,
}

pub fn resize(shape: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let counts = input.places().filter(|place| shape.is_count(input.spot_of(*place)));
    let mut targets = counts.map(Target::Count).collect_vec();
    for (block, Block { number, lines }) in input.0.iter().enumerate() {
        if shape.forms[*number].list == Length::Free && shape.has_plain_lists(*number) {
            targets.extend((0..lines.len()).map(|line| Target::List { block, line }));
        }
        targets.extend((shape.layout.blocks[*number] == Times::Rest).then_some(Target::Lines { block }));
    }
    targets.extend((shape.layout.cases == Times::Rest).then_some(Target::Cases));

    let in_tests =
        |number: usize| shape.tests.iter().flat_map(|test| &test.0).filter(move |own| own.number == number);
    match rng.pick(&targets)? {
        Target::Count(place) => {
            let spot = input.spot_of(place);
            let seen = in_tests(spot.block)
                .flat_map(|own| &own.lines)
                .filter_map(|line| line.count_at(spot.position));
            recount(shape, input, place, length_within(&span(seen), rng), rng)
        }
        Target::List { block, line } => {
            let Block { number, lines } = &mut input.0[block];
            let seen = in_tests(*number).flat_map(|own| &own.lines).map(|line| line.values.len());
            let length = length_within(&span(seen), rng);
            resize_lists(shape, *number, &mut lines[line..=line], length, rng)
        }
        Target::Lines { block } => {
            let Block { number, lines } = &mut input.0[block];
            let length = length_within(&span(in_tests(*number).map(|own| own.lines.len())), rng);
            resize_items(lines, length, rng)
        }
        Target::Cases => {
            let first = shape.layout.case.start;
            let seen = shape.tests.iter().map(|test| test.0.iter().filter(|own| own.number == first).count());
            resize_cases(shape, input, length_within(&span(seen), rng), rng)
        }
    }
}

/// Sets a count, and gives that length to all that it counts.
fn recount(shape: &Shape, input: &mut Parsed, place: Place, length: usize, rng: &mut Rng) -> Option<()> {
    let spot: Spot = input.spot_of(place);
    input[place].text = length.to_string();
    if shape.layout.cases == Times::Counted(spot) {
        resize_cases(shape, input, length, rng)?;
    }
    if shape.forms[spot.block].list == Length::Counted(spot) {
        let line = &mut input.0[place.block].lines[place.line..=place.line];
        resize_lists(shape, spot.block, line, length, rng)?;
    }
    for Block { number, lines } in
        input.0[place.block + 1..].iter_mut().take_while(|own| own.number != spot.block)
    {
        if shape.layout.blocks[*number] == Times::Counted(spot) {
            resize_items(lines, length, rng)?;
        }
        if shape.forms[*number].list == Length::Counted(spot) {
            resize_lists(shape, *number, lines, length, rng)?;
        }
    }
    Some(())
}

fn resize_cases(shape: &Shape, input: &mut Parsed, length: usize, rng: &mut Rng) -> Option<()> {
    let case = &shape.layout.case;
    let place = case.start..input.0.len() - (shape.layout.blocks.len() - case.end);
    let mut cases = input.0[place.clone()].chunks(case.len()).map(<[Block]>::to_vec).collect();
    resize_items(&mut cases, length, rng)?;
    input.0.splice(place, cases.concat());
    Some(())
}

/// Drops or repeats items. `None` if there is none to repeat.
fn resize_items<T: Clone>(items: &mut Vec<T>, length: usize, rng: &mut Rng) -> Option<()> {
    while items.len() > length {
        items.remove(rng.below(items.len()));
    }
    while items.len() < length {
        let index = rng.below(items.len());
        items.insert(index, items.get(index)?.clone());
    }
    Some(())
}

/// The lines lose or repeat the same columns, so that a grid keeps its walls.
fn resize_lists(shape: &Shape, block: usize, lines: &mut [Line], length: usize, rng: &mut Rng) -> Option<()> {
    let head = shape.forms[block].head;
    let Some(first) = lines.first() else { return Some(()) };
    let mut columns = (head..first.values.len()).collect();
    resize_items(&mut columns, length, rng)?;
    for line in lines {
        let old = line.values.clone();
        line.values.truncate(head);
        for (index, &column) in columns.iter().enumerate() {
            let gap = match index {
                0 => old[head].gap.clone(),
                _ if column > head => old[column].gap.clone(),
                _ => shape.gap_like(block, head + 1, rng)?,
            };
            line.values.push(Value { gap, ..old[column].clone() });
        }
        if line.values.is_empty()
            && let Some(first) = old.first()
        {
            line.end.insert_str(0, &first.gap);
        }
    }
    Some(())
}
