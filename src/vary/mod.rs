//! [`Variations`]: new inputs that have the shape of a problem's tests. It runs nothing, and knows no statement.

mod change;
mod feature;
mod field;
mod layout;
mod learning;
mod line;
mod number;
mod parsed;
mod resize;
mod shape;

use itertools::Itertools;

use self::line::{BETWEEN_ARGUMENTS, Line};
use self::parsed::Parsed;
use self::shape::Shape;
use crate::builtin::rng::Rng;

/// The bytes of a test that is varied, and of all such tests together.
pub const LARGEST_TEST: usize = 16 << 10;
const MOST_READ: usize = 64 << 10;
/// So many changes are drawn for each that is wanted, since many leave the shape.
const DRAWS_PER_CHANGE: usize = 6;
/// So many changed inputs are looked through for smaller ones.
const DRAWS_FOR_SMALLER: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    pub args: Vec<String>,
    pub text: String,
}

/// An input that was made here, and so can be varied further.
#[derive(Clone)]
pub struct Varied {
    pub input: Input,
    family: usize,
    parsed: Parsed,
}

pub struct Variations {
    /// One for each family of tests.
    shapes: Vec<Shape>,
    /// The smallest first.
    tests: Vec<Varied>,
}

impl Input {
    /// Shorter inputs come first, and then those with lower numbers.
    pub fn size(&self) -> (usize, u64) {
        let bytes = || self.args.iter().flat_map(|arg| arg.bytes().chain([0])).chain(self.text.bytes());
        (bytes().count(), bytes().map(u64::from).sum())
    }

    fn lines(&self) -> Vec<Line> {
        let args =
            (!self.args.is_empty()).then(|| Line::parse(&self.args.join(&BETWEEN_ARGUMENTS.to_string())));
        args.into_iter().chain(self.text.split_terminator('\n').map(Line::parse)).collect()
    }

    /// A changed version of it, whose last line has an end only if its own has.
    fn with(&self, parsed: &Parsed) -> Self {
        let mut lines = parsed.lines().map(Line::to_string);
        let args = if self.args.is_empty() { None } else { lines.next() };
        let args = args.iter().flat_map(|line| line.split(BETWEEN_ARGUMENTS)).map(String::from).collect();
        let mut text: String = lines.map(|line| line + "\n").collect();
        if !self.text.ends_with('\n') && !text.ends_with("\n\n") {
            text.pop();
        }
        Self { args, text }
    }

    /// Tests with the same family share a shape. One that gives a word where the others give a number stands apart.
    fn family(&self) -> impl PartialEq + use<> {
        let is_option = |arg: &String| arg.starts_with('-') && arg.parse::<f64>().is_err();
        let options =
            self.args.iter().filter(|arg| is_option(arg)).map(|arg| arg.replace(char::is_numeric, ""));
        let first = self.lines().into_iter().flat_map(|line| line.values).next();
        (self.args.is_empty(), options.collect_vec(), first.is_some_and(|value| value.number().is_some()))
    }
}

impl Variations {
    /// `is_keyword` knows the words that programs look for. `keeps_answer` says whether the test of that index still
    /// has its answer with this input, by which the order of values is found to matter or not.
    pub fn of(
        tests: &[Input],
        is_keyword: &dyn Fn(&str) -> bool,
        keeps_answer: &dyn Fn(usize, &Input) -> bool,
    ) -> Self {
        let mut room = MOST_READ;
        let mut groups = Vec::<(_, Vec<usize>)>::new();
        for (index, test) in tests.iter().enumerate().sorted_by_key(|(_, test)| test.size()) {
            let size = test.size().0;
            if !(1..=LARGEST_TEST.min(room)).contains(&size) || test.args.concat().contains(BETWEEN_ARGUMENTS)
            {
                continue;
            }
            room -= size;
            let key = test.family();
            match groups.iter_mut().find(|(own, _)| *own == key) {
                Some((_, members)) => members.push(index),
                None => groups.push((key, vec![index])),
            }
        }
        let mut variations = Self { shapes: Vec::new(), tests: Vec::new() };
        for (family, (_, members)) in groups.into_iter().enumerate() {
            let lines = members.iter().map(|index| tests[*index].lines()).collect_vec();
            let args = usize::from(!tests[members[0]].args.is_empty());
            let opening = args + usize::from(has_heading(&lines, args));
            let keeps = |member: usize, parsed: &Parsed| {
                keeps_answer(members[member], &tests[members[member]].with(parsed))
            };
            let shape = Shape::of(&lines, opening, is_keyword, &keeps);
            let own = members.iter().zip(shape.tests.clone());
            variations.tests.extend(own.map(|(index, parsed)| Varied {
                input: tests[*index].clone(),
                family,
                parsed,
            }));
            variations.shapes.push(shape);
        }
        variations.tests.sort_by_key(|test| test.input.size());
        variations
    }

    /// It may have been drawn before, or be one of the tests. `None` if there is no test to vary.
    pub fn draw(&self, rng: &mut Rng) -> Option<Varied> {
        let index = if rng.percent(50) {
            rng.below(self.tests.len())
        } else {
            rng.below(self.tests.len().div_ceil(2))
        };
        let changes = [1, 1, 2, 2, 3, 4, 6][rng.below(7)];
        Some(self.changed(self.tests.get(index)?, changes, rng))
    }

    /// Inputs near this one that are smaller, the smallest first.
    pub fn smaller(&self, varied: &Varied, rng: &mut Rng) -> Vec<Varied> {
        let size = varied.input.size();
        // A draw costs as much as the input is long.
        let draws = DRAWS_FOR_SMALLER.min(MOST_READ / size.0.max(1));
        let near = (0..draws).map(|draw| self.changed(varied, 1 + draw % 2, rng));
        let smaller = near.filter(|own| own.input.size() < size).unique_by(|own| own.input.clone());
        smaller.sorted_by_key(|own| own.input.size()).collect()
    }

    fn changed(&self, from: &Varied, changes: usize, rng: &mut Rng) -> Varied {
        let shape = &self.shapes[from.family];
        let mut parsed = from.parsed.clone();
        for _ in 0..changes {
            parsed =
                (0..DRAWS_PER_CHANGE).find_map(|_| change::changed(shape, &parsed, rng)).unwrap_or(parsed);
        }
        Varied { input: from.input.with(&parsed), family: from.family, parsed }
    }
}

/// Whether several inputs all have the same words on this line, as a table's first line has.
fn has_heading(inputs: &[Vec<Line>], line: usize) -> bool {
    let heading = inputs.iter().map(|lines| lines.get(line)).all_equal_value().ok().flatten();
    let is_words =
        |line: &Line| !line.values.is_empty() && line.values.iter().all(|value| value.number().is_none());
    inputs.len() > 1 && heading.is_some_and(is_words)
}

#[cfg(test)]
mod tests;
