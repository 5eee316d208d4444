//! The [`Feature`]s of an input, by which it is held to the [`Shape`] of the tests.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::field::Field;
use super::layout::{Length, Spot, Times};
use super::line::Line;
use super::number::Number;
use super::parsed::{Parsed, Place};
use super::shape::{Feature, Role, Shape};

impl Shape {
    pub fn allows(&self, input: &Parsed) -> bool {
        let is_within =
            |place| self.field_at(input, place).is_some_and(|field| field.allows(&input[place].text));
        let has_fitting_lines = input.0.iter().all(|block| {
            let is_text = |line: &&Line| line.values.iter().any(|value| value.number().is_none());
            let form = self.forms[block.number];
            let mut text = block.lines.iter().filter(is_text).filter(|_| form.list == Length::Free);
            text.all(|line| line.to_string().len() <= self.longest_lines[block.number])
        });
        has_fitting_lines && input.places().all(is_within) && self.features(input).is_subset(&self.allowed)
    }

    pub fn features(&self, input: &Parsed) -> BTreeSet<Feature> {
        let mut features = BTreeSet::new();
        self.add_comparisons(input, &mut features);
        self.add_features_of_lines(input, &mut features);
        for series in input.series(&self.layout, &self.forms) {
            self.add_features_of_series(input, &series, &mut features);
        }
        for block in (0..input.0.len()).filter(|block| self.forms[input.0[*block].number].has_cells) {
            self.add_features_of_grid(input, block, &mut features);
        }
        let text = input.lines().map(Line::to_string).join("\n");
        features.extend((!has_closed_brackets(&text)).then_some(Feature::HasOpenBrackets));
        let closing = text.rsplit('\n').next().filter(|_| self.layout.has_closing_line());
        if text.split('\n').filter(|line| Some(*line) == closing).count() > 1 {
            features.insert(Feature::HasClosingLineEarlier);
        }
        features
    }

    fn add_comparisons(&self, input: &Parsed, features: &mut BTreeSet<Feature>) {
        let mut latest = BTreeMap::<Role, (Place, Number)>::new();
        for place in input.places() {
            let role = self.role_at(input, place);
            let Some(number) = input[place].number().filter(|_| role.is_number) else { continue };
            for (&other, &(at, bound)) in latest.iter().filter(|(other, _)| **other != role) {
                let is_single = self.layout.blocks[other.spot.block] == Times::Once;
                let matters = match number.cmp(&bound) {
                    Ordering::Greater => true,
                    Ordering::Equal => input[at].is_pinned && !self.allowed_above(role, other),
                    Ordering::Less => self.is_in_head(role),
                };
                if matters && (is_single || (at.block, at.line) == (place.block, place.line)) {
                    features.insert(Feature::Compares(role, number.cmp(&bound), other));
                }
            }
            if self.is_in_head(role) {
                latest.insert(role, (place, number));
            }
        }
    }

    fn add_features_of_lines(&self, input: &Parsed, features: &mut BTreeSet<Feature>) {
        let single =
            input.places().filter(|place| self.layout.blocks[input.0[place.block].number] == Times::Once);
        let single = single
            .map(|place| (self.role_at(input, place), &input[place]))
            .filter(|(role, _)| self.is_in_head(*role));
        let (numbers, words): (Vec<_>, Vec<_>) = single.partition(|(role, _)| role.is_number);
        for ((role, one), (next, other)) in words.into_iter().tuple_windows() {
            features.extend(
                (one.text.chars().count() != other.text.chars().count())
                    .then_some(Feature::IsNotAsLongAs(role, next)),
            );
        }
        for (block, own) in input.0.iter().enumerate().filter(|(_, own)| !self.forms[own.number].has_cells) {
            let model = self.tests.iter().flat_map(|test| &test.0).filter(|other| other.number == own.number);
            let model =
                model.flat_map(|other| other.lines.first()).next().map(punctuation_of).unwrap_or_default();
            let words =
                own.lines.iter().filter(|line| matches!(&line.values[..], [word] if word.number().is_none()));
            let is_ragged = !words.map(|line| line.values[0].text.chars().count()).all_equal();
            features.extend(is_ragged.then_some(Feature::IsRagged(own.number)));
            for (line, values) in own.lines.iter().enumerate() {
                let marks = punctuation_of(values);
                let differing =
                    marks.keys().chain(model.keys()).filter(|mark| marks.get(mark) != model.get(mark));
                features.extend(differing.map(|mark| Feature::HasOtherPunctuation(own.number, *mark)));
                if let [first, second, ..] = &values.values[..]
                    && first.text == second.text
                    && self.forms[own.number].head > 1
                    && self.layout.blocks[own.number] != Times::Once
                {
                    let role = self.role_at(input, Place { block, line, position: 0 });
                    let is_index =
                        role.is_number && numbers.iter().any(|(bound, _)| !self.allowed_above(role, *bound));
                    features.extend(is_index.then_some(Feature::HasLoop(own.number)));
                }
            }
        }
    }

    /// It is then no bound, and may be met too.
    fn allowed_above(&self, role: Role, bound: Role) -> bool {
        self.allowed.contains(&Feature::Compares(role, Ordering::Greater, bound))
    }

    fn add_features_of_series(&self, input: &Parsed, series: &[Place], features: &mut BTreeSet<Feature>) {
        let last = series[series.len() - 1];
        let role = self.role_at(input, last);
        if self.forms[role.spot.block].has_cells {
            return;
        }
        let marker = self.end_markers.get(&role);
        if series.iter().find(|place| Some(&input[**place].text) == marker) != Some(&last) {
            features.insert(Feature::LacksEndMarker(role));
        }
        let numbers: Option<Vec<_>> = series.iter().map(|place| input[*place].number()).collect();
        let Some(numbers) = numbers else { return };
        features
            .extend(numbers.iter().tuple_windows().map(|(one, next)| Feature::Steps(role, one.cmp(next))));
        let counts_from =
            |first: i128| numbers.iter().sorted().zip(first..).all(|(own, next)| *own == Number::whole(next));
        features.extend((!counts_from(0) && !counts_from(1)).then_some(Feature::IsNoPermutation(role)));
    }

    fn add_features_of_grid(&self, input: &Parsed, block: usize, features: &mut BTreeSet<Feature>) {
        let own = &input.0[block];
        let role = Role { spot: Spot { block: own.number, position: 0 }, is_number: false };
        let times = own.lines.iter().flat_map(|line| &line.values).counts_by(|cell| &cell.text);
        for symbol in self.fields.get(&role).map_or(&[][..], Field::seen) {
            features.extend(
                (times.get(symbol) != Some(&1)).then(|| Feature::IsNotOnceInGrid(role, symbol.clone())),
            );
        }
        for (row, line) in own.lines.iter().enumerate() {
            let is_on_border = |column: usize| {
                [0, own.lines.len() - 1].contains(&row) || [0, line.values.len() - 1].contains(&column)
            };
            let border = line.values.iter().enumerate().filter(|(column, _)| is_on_border(*column));
            features.extend(border.map(|(_, cell)| Feature::IsOnBorder(role, cell.text.clone())));
        }
    }
}

fn punctuation_of(line: &Line) -> HashMap<char, usize> {
    let gaps = line.values.iter().map(|value| &value.gap).chain([&line.end]);
    gaps.flat_map(|gap| gap.chars()).filter(char::is_ascii_punctuation).counts()
}

fn has_closed_brackets(text: &str) -> bool {
    let mut open = Vec::new();
    for letter in text.chars() {
        match letter {
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            ')' | ']' | '}' if open.pop() != Some(letter) => return false,
            _ => {}
        }
    }
    open.is_empty()
}
