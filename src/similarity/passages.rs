//! The passages that two programs have in common, for reading them side by side. They play no part in the ranking.

use itertools::Itertools;

use super::grams::{self, Gram, SHAPE, Starter, Token, mark};
use super::index::Index;
use super::model::{File, Place};

/// Between inserted lines only short runs are left, which count if they are written alike.
const SHORTEST_WORDING: usize = 6;
/// Repetitive code has a gram in many places, and trying them all would take time that grows with the square.
const MOST_PLACES: usize = 16;

/// A program's tokens, and which of them are common code.
pub struct Tokenized {
    tokens: Vec<Token>,
    is_common: Vec<bool>,
    /// These match only where they are written alike.
    has_starter_shape: Vec<bool>,
}

impl Tokenized {
    pub fn new(files: &[File], starter: &Starter, index: &Index) -> Self {
        let tokens = grams::tokens_of(files);
        let mut is_common = starter.copied(&tokens);
        mark(&mut is_common, SHAPE, grams::shapes(&tokens), |gram| index.is_common(gram));
        let has_starter_shape = starter.shaped(&tokens);
        Self { tokens, is_common, has_starter_shape }
    }

    /// Starter code, and what much of the class wrote.
    pub fn common(&self) -> Vec<Place> {
        let all = self.tokens.iter().zip(&self.is_common).collect_vec();
        let runs = all.chunk_by(|one, next| one.1 == next.1 && one.0.place.file == next.0.place.file);
        runs.filter(|run| *run[0].1).map(|run| spanning(run[0].0, run[run.len() - 1].0)).collect()
    }

    /// In the order of this program. No two overlap.
    pub fn passages(&self, other: &Self) -> Vec<[Place; 2]> {
        let mut matching = Matching {
            sides: [self, other],
            taken: [self.is_common.clone(), other.is_common.clone()],
            found: Vec::new(),
        };
        let own_shape = |side: &Self, at: usize| (!side.has_starter_shape[at]).then(|| side.tokens[at].shape);
        let wording = |side: &Self, at: usize| Some(side.tokens[at].wording);
        matching.add(SHAPE, |tokens| grams::shapes(tokens).collect(), own_shape);
        matching.add(SHORTEST_WORDING, |tokens| grams::wordings(tokens, SHORTEST_WORDING).collect(), wording);
        matching.found.sort_by_key(|[place, _]| (place.file, place.bytes.start));
        matching.found
    }
}

struct Matching<'a> {
    sides: [&'a Tokenized; 2],
    taken: [Vec<bool>; 2],
    found: Vec<[Place; 2]>,
}

impl Matching<'_> {
    /// From each free token on the left, takes the longest free run on the right in which `key` agrees.
    /// A token without a key agrees with none.
    fn add(
        &mut self,
        shortest: usize,
        grams_of: fn(&[Token]) -> Vec<Gram>,
        key: fn(&Tokenized, usize) -> Option<u64>,
    ) {
        let [left, right] = self.sides.map(|side| &side.tokens[..]);
        let mut places =
            grams_of(right).into_iter().zip(0..).collect_vec().into_iter().rev().into_group_map();
        for (a, gram) in grams_of(left).into_iter().enumerate() {
            let Some(places) = places.get_mut(&gram).filter(|_| !self.taken[0][a]) else { continue };
            while places.pop_if(|b: &mut usize| self.taken[1][*b]).is_some() {}
            let length_from = |b: usize| {
                let agrees = |&(i, j): &(usize, usize)| {
                    let is_in_files = left[i].place.file == left[a].place.file
                        && right[j].place.file == right[b].place.file;
                    let is_alike =
                        key(self.sides[0], i).is_some_and(|own| Some(own) == key(self.sides[1], j));
                    !self.taken[0][i] && !self.taken[1][j] && is_in_files && is_alike
                };
                (a..left.len()).zip(b..right.len()).take_while(agrees).count()
            };
            let tried =
                places.iter().rev().take(MOST_PLACES).map(|&b| (length_from(b), std::cmp::Reverse(b)));
            if let Some((length, std::cmp::Reverse(b))) =
                tried.max().filter(|(length, _)| *length >= shortest)
            {
                self.taken[0][a..a + length].fill(true);
                self.taken[1][b..b + length].fill(true);
                // A passage would mostly begin with the end of the statement before it.
                let skipped = left[a..a + length - 1].iter().take_while(|token| token.is_closing()).count();
                let place = |tokens: &[Token], start: usize| {
                    spanning(&tokens[start + skipped], &tokens[start + length - 1])
                };
                self.found.push([place(left, a), place(right, b)]);
            }
        }
    }
}

fn spanning(first: &Token, last: &Token) -> Place {
    Place { file: first.place.file, bytes: first.place.bytes.start..last.place.bytes.end }
}
