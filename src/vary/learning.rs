//! Learns a [`Shape`] from tests, and from runs that show where the order of values makes no difference.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::field::Field;
use super::layout::Layout;
use super::line::Line;
use super::parsed::{Parsed, Place, pin_possible_counts};
use super::shape::{Feature, Role, Shape};

/// Each costs a run for each test.
const MOST_PROBES: usize = 12;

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
        let recurring = seen.values().flatten().duplicates().cloned().collect();
        let field = |(role, seen): (Role, _)| {
            let has_cells = self.forms[role.spot.block].has_cells;
            (role, Field::new(seen, &recurring, &|word| has_cells || is_keyword(word)))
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
}
