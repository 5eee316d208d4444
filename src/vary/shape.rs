//! [`Shape`]: all that some tests have in common, which a new input must have too.
//!
//! What no test does may be forbidden by the statement. So a new input stays within the tests' ranges, and has no
//! [`Feature`] that they all lack, unless a run has shown that it does not matter.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::field::Field;
use super::layout::{Form, Layout, Length, Spot, Times};
use super::line::Line;
use super::number::Number;
use super::parsed::{Parsed, Place, pin_possible_counts};
use crate::builtin::rng::Rng;

/// Each costs a run for each test.
const MOST_PROBES: usize = 12;

/// A role in an input. All the values of a list have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Role {
    spot: Spot,
    is_number: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    /// How a number compares with a single number before it, as an index does with its bound.
    Compares(Role, Ordering, Role),
    /// How a number in a series compares with the next.
    Steps(Role, Ordering),
    IsNoPermutation(Role),
    /// The series does not have at its end, and there alone, the value that ends the first test's.
    LacksEndMarker(Role),
    IsNotOnceInGrid(Role, String),
    IsOnBorder(Role, String),
    HasOpenBrackets,
    HasClosingLineEarlier,
}

pub struct Shape {
    pub layout: Layout,
    pub forms: Vec<Form>,
    pub tests: Vec<Parsed>,
    /// Some numbers may count what the layout does not explain, so no length may change.
    pub is_rigid: bool,
    /// A role whose values can change places with those of an earlier one is that role.
    same_as: BTreeMap<Role, Role>,
    fields: BTreeMap<Role, Field>,
    end_markers: BTreeMap<Role, String>,
    /// By block. A program may read a line of text into a buffer.
    longest_lines: Vec<usize>,
    allowed: BTreeSet<Feature>,
}

/// Whether the test of this index, once changed so, still has its answer.
pub type KeepsAnswer<'a> = &'a dyn Fn(usize, &Parsed) -> bool;

impl Shape {
    pub fn of(
        inputs: &[Vec<Line>],
        opening: usize,
        is_keyword: &dyn Fn(&str) -> bool,
        keeps: KeepsAnswer,
    ) -> Self {
        let layout = Layout::of(inputs, opening);
        let cut = |lines| layout.cut(lines).expect("the layout fits every input");
        let forms = layout.forms(&inputs.iter().flat_map(|lines| cut(lines)).collect_vec());
        let tests = inputs.iter().map(|lines| Parsed::new(&cut(lines), &forms)).collect();
        let mut shape = Self {
            layout,
            forms,
            tests,
            is_rigid: false,
            same_as: BTreeMap::new(),
            fields: BTreeMap::new(),
            end_markers: BTreeMap::new(),
            longest_lines: Vec::new(),
            allowed: BTreeSet::new(),
        };
        shape.pin_counts();
        shape.join_interchangeable_roles(keeps);
        shape.learn_values(is_keyword);
        shape.allowed = shape.tests.iter().flat_map(|test| shape.features(test)).collect();
        shape.allow_any_order_where_it_is_free(keeps);
        shape
    }

    pub fn is_count(&self, spot: Spot) -> bool {
        self.layout.cases == Times::Counted(spot)
            || self.layout.blocks.contains(&Times::Counted(spot))
            || self.forms.iter().any(|form| form.list == Length::Counted(spot))
    }

    fn pin_counts(&mut self) {
        let mut tests = std::mem::take(&mut self.tests);
        for test in &mut tests {
            for place in test.places().collect_vec() {
                test[place].is_pinned = self.is_count(test.spot_of(place));
            }
        }
        self.is_rigid = pin_possible_counts(&mut tests, &self.layout, &self.forms);
        self.tests = tests;
    }

    pub fn role_at(&self, input: &Parsed, place: Place) -> Role {
        let Spot { block, position } = input.spot_of(place);
        let form = self.forms[block];
        let is_number = !form.has_cells && input[place].number().is_some();
        let role = Role { spot: Spot { block, position: position.min(form.head) }, is_number };
        self.same_as.get(&role).copied().unwrap_or(role)
    }

    pub fn field_at(&self, input: &Parsed, place: Place) -> Option<&Field> {
        self.fields.get(&self.role_at(input, place))
    }

    /// Whether the lists of this block hold only numbers, only plain words or only cells.
    pub fn has_plain_lists(&self, block: usize) -> bool {
        let spot = Spot { block, position: self.forms[block].head };
        let fields =
            [false, true].into_iter().filter_map(|is_number| self.fields.get(&Role { spot, is_number }));
        fields.exactly_one().is_ok_and(|field| self.forms[block].has_cells || !field.has_keywords())
    }

    /// A gap that a test has at this position in a line of this block, or anywhere within the same list.
    pub fn gap_like(&self, block: usize, position: usize, rng: &mut Rng) -> Option<String> {
        let within_list = self.forms[block].head + 1;
        let blocks = self.tests.iter().flat_map(|test| &test.0).filter(|own| own.number == block);
        let values = blocks.flat_map(|own| &own.lines).flat_map(|line| line.values.iter().enumerate());
        // The start of a line may open a quotation that its end closes.
        let alike = values.filter(|(own, _)| *own > 0 && *own.min(&within_list) == position.min(within_list));
        rng.pick(&alike.map(|(_, value)| &value.gap).collect_vec()).cloned()
    }

    fn is_in_head(&self, role: Role) -> bool {
        role.spot.position < self.forms[role.spot.block].head
    }

    /// Whether some test is changed by this, and each that is keeps its answer.
    fn makes_no_difference(&self, change: impl Fn(&mut Parsed), keeps: KeepsAnswer) -> bool {
        let changed = |(index, test): (usize, &Parsed)| {
            let mut copy = test.clone();
            change(&mut copy);
            copy.lines().ne(test.lines()).then_some((index, copy))
        };
        let mut all = self.tests.iter().enumerate().filter_map(changed).take(MOST_PROBES).peekable();
        all.peek().is_some() && all.all(|(index, test)| keeps(index, &test))
    }

    /// The three numbers of "print the largest" share one range, but an hour and a minute do not.
    fn join_interchangeable_roles(&mut self, keeps: KeepsAnswer) {
        let neighbours = |input: &Parsed| {
            let roles = input.places().map(|place| (place, self.role_at(input, place)));
            let is_free = |(place, role): &(Place, Role)| !input[*place].is_pinned && self.is_in_head(*role);
            let pairs = roles.tuple_windows().filter(|(one, other)| is_free(one) && is_free(other));
            pairs.filter(|(one, other)| one.1 < other.1 && one.1.is_number == other.1.is_number).collect_vec()
        };
        let pairs: BTreeSet<_> =
            self.tests.iter().flat_map(neighbours).map(|(one, other)| (one.1, other.1)).collect();
        let mut same_as = BTreeMap::new();
        for roles in pairs.into_iter().take(MOST_PROBES) {
            let swap = |input: &mut Parsed| {
                for (one, other) in
                    neighbours(input).into_iter().filter(|(one, other)| (one.1, other.1) == roles)
                {
                    input.swap(one.0, other.0);
                }
            };
            if self.makes_no_difference(swap, keeps) {
                same_as.insert(roles.1, same_as.get(&roles.0).copied().unwrap_or(roles.0));
            }
        }
        self.same_as = same_as;
    }

    fn learn_values(&mut self, is_keyword: &dyn Fn(&str) -> bool) {
        let mut seen = BTreeMap::<Role, Vec<String>>::new();
        self.longest_lines = vec![0; self.forms.len()];
        for test in &self.tests {
            for place in test.places() {
                seen.entry(self.role_at(test, place)).or_default().push(test[place].text.clone());
            }
            for series in test.series(&self.layout, &self.forms) {
                let last = series[series.len() - 1];
                self.end_markers.entry(self.role_at(test, last)).or_insert(test[last].text.clone());
            }
            for block in &test.0 {
                let longest = &mut self.longest_lines[block.number];
                *longest = block.lines.iter().map(|line| line.to_string().len()).fold(*longest, usize::max);
            }
        }
        let field = |(role, seen): (Role, _)| {
            let has_cells = self.forms[role.spot.block].has_cells;
            (role, Field::new(seen, &|word| has_cells || is_keyword(word)))
        };
        self.fields = seen.into_iter().map(field).collect();
    }

    /// A list that is sorted in every test stays so, unless the answer is the same for it backwards.
    fn allow_any_order_where_it_is_free(&mut self, keeps: KeepsAnswer) {
        for role in self.end_markers.keys().copied().collect_vec() {
            let reverse = |input: &mut Parsed| {
                let mut all = input.series(&self.layout, &self.forms);
                all.retain(|series| self.role_at(input, series[0]) == role);
                for series in all {
                    let pairs = series.iter().zip(series.iter().rev()).take(series.len() / 2);
                    pairs.for_each(|(one, other)| input.swap(*one, *other));
                }
            };
            let steps =
                [Ordering::Less, Ordering::Greater, Ordering::Equal].map(|step| Feature::Steps(role, step));
            let others = [Feature::IsNoPermutation(role), Feature::LacksEndMarker(role)];
            if self.makes_no_difference(reverse, keeps) {
                self.allowed.extend(steps.into_iter().chain(others));
            } else if steps[..2].iter().all(|step| self.allowed.contains(step)) {
                self.allowed.extend(steps);
            }
        }
    }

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

    fn features(&self, input: &Parsed) -> BTreeSet<Feature> {
        let mut features = BTreeSet::new();
        self.add_comparisons(input, &mut features);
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
