//! Small random changes to an input: ties, repeats, reorderings, and the ends of the ranges.
//!
//! A change keeps the counts true. Whether it keeps the rest of the shape is checked afterwards.

use itertools::Itertools;

use super::field::mirror;
use super::layout::Length;
use super::parsed::{Parsed, Place};
use super::resize::resize;
use super::shape::Shape;
use crate::builtin::rng::Rng;

/// `None` if the change that was drawn does not apply, or leaves the shape.
pub fn changed(shape: &Shape, input: &Parsed, rng: &mut Rng) -> Option<Parsed> {
    let mut new = input.clone();
    let change = match rng.below(16) {
        0..=4 => replace_value,
        5..=8 => tie_or_swap,
        9..=11 => rearrange_series,
        _ if shape.is_rigid => return None,
        12 => replace_gap,
        13 => copy_or_swap_line,
        _ => resize,
    };
    change(shape, &mut new, rng)?;
    (new.lines().ne(input.lines()) && shape.allows(&new)).then_some(new)
}

/// A keyword may decide what follows it on a line that has no fixed form.
fn is_free(shape: &Shape, input: &Parsed, place: Place) -> bool {
    let block = input.0[place.block].number;
    let is_command = shape.forms[block].list == Length::Free
        && !shape.forms[block].has_cells
        && shape.field_at(input, place).is_some_and(|field| field.has_keywords());
    !input[place].is_pinned && !is_command
}

fn free_places(shape: &Shape, input: &Parsed) -> Vec<Place> {
    input.places().filter(|place| is_free(shape, input, *place)).collect()
}

fn redraw(shape: &Shape, input: &mut Parsed, place: Place, rng: &mut Rng) -> Option<()> {
    input[place].text = shape.field_at(input, place)?.another(&input[place].text, rng);
    Some(())
}

fn replace_value(shape: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let place = rng.pick(&free_places(shape, input))?;
    redraw(shape, input, place, rng)
}

fn tie_or_swap(shape: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let mut places = free_places(shape, input);
    let one = rng.pick(&places)?;
    let stays_near = rng.percent(50);
    places.retain(|other| {
        let is_near = other.block == one.block
            && other.line.abs_diff(one.line) + other.position.abs_diff(one.position) < 3;
        *other != one
            && (is_near || !stays_near)
            && input[*other].number().is_some() == input[one].number().is_some()
    });
    let other = rng.pick(&places)?;
    match rng.percent(50) {
        true => input.swap(one, other),
        false => input[other].text = input[one].text.clone(),
    }
    Some(())
}

fn rearrange_series(shape: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let mut all = input.series(&shape.layout, &shape.forms);
    all.push(input.places().collect());
    let mut series = all.swap_remove(rng.below(all.len()));
    let role = shape.role_at(input, rng.pick(&series)?);
    series.retain(|place| is_free(shape, input, *place) && shape.role_at(input, *place) == role);
    if rng.percent(50) {
        series.iter().try_for_each(|place| redraw(shape, input, *place, rng))?;
    }
    let mut values =
        series.iter().map(|place| (input[*place].number(), input[*place].text.clone())).collect_vec();
    let one = values.get(rng.below(values.len()))?.clone();
    let other = values[rng.below(values.len())].clone();
    match rng.below(7) {
        0 => values.sort(),
        1 => values.sort_by(|a, b| b.cmp(a)),
        2 => values.reverse(),
        3 => mirror(&mut values),
        4 => values.fill(one),
        5 => values.fill_with(|| if rng.percent(50) { one.clone() } else { other.clone() }),
        _ => {}
    }
    for (place, (_, text)) in series.into_iter().zip(values) {
        input[place].text = text;
    }
    Some(())
}

/// As from `1 + 2` to `1 - 2`.
fn replace_gap(shape: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let place = rng.pick(&input.places().collect_vec())?;
    input[place].gap = shape.gap_like(input.0[place.block].number, place.position, rng)?;
    Some(())
}

fn copy_or_swap_line(_: &Shape, input: &mut Parsed, rng: &mut Rng) -> Option<()> {
    let block = rng.below(input.0.len());
    let lines = &mut input.0.get_mut(block)?.lines;
    let one = rng.below(lines.len());
    let other = rng.below(lines.len());
    let copy = lines.get(one)?.clone();
    match rng.percent(50) {
        true => lines.swap(one, other),
        false => lines[other] = copy,
    }
    Some(())
}
