//! [`Shape`]: all that some tests have in common, which a new input must have too.
//!
//! What no test does may be forbidden by the statement. So a new input stays within the tests' ranges, and has no
//! [`Feature`] that they all lack, unless a run has shown that it does not matter.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::field::Field;
use super::layout::{Form, Layout, Length, Spot, Times};
use super::parsed::{Parsed, Place};
use crate::builtin::rng::Rng;

/// A place in an input. All the values of a list have the same role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Role {
    pub spot: Spot,
    pub is_number: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// How a number compares with a single number before it, as an index does with its bound.
    Compares(Role, Ordering, Role),
    /// How a number in a series compares with the next.
    Steps(Role, Ordering),
    IsNoPermutation(Role),
    /// The series does not have at its end, and there alone, the value that ends the first test's.
    LacksEndMarker(Role),
    IsNotOnceInGrid(Role, String),
    IsOnBorder(Role, String),
    /// Two single words differ in length.
    IsNotAsLongAs(Role, Role),
    /// A line of a block starts with the same index twice, as a loop in a graph does.
    HasLoop(usize),
    /// A line of a block has a mark of punctuation more or less often than the block's first line in the first test.
    HasOtherPunctuation(usize, char),
    /// The lines of words that stand together in a block differ in length.
    IsRagged(usize),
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
    pub same_as: BTreeMap<Role, Role>,
    pub fields: BTreeMap<Role, Field>,
    pub end_markers: BTreeMap<Role, String>,
    /// By block. A program may read a line of text into a buffer.
    pub longest_lines: Vec<usize>,
    pub allowed: BTreeSet<Feature>,
}

impl Shape {
    pub fn is_count(&self, spot: Spot) -> bool {
        self.layout.cases == Times::Counted(spot)
            || self.layout.blocks.contains(&Times::Counted(spot))
            || self.forms.iter().any(|form| form.list == Length::Counted(spot))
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

    pub fn is_in_head(&self, role: Role) -> bool {
        role.spot.position < self.forms[role.spot.block].head
    }
}
