//! A program's tokens without its starter code, and the grams that are made of them.

use std::collections::HashSet;

use super::model::{File, Place};
use crate::source::{Parser, TokenClass};

/// A gram is so many tokens with names, numbers and strings made alike, or so many tokens as written.
pub const SHAPE: usize = 13;
const WORDING: usize = 3;
/// So many tokens in a row, written as in the starter code, are starter code.
const STARTER_WORDING: usize = 6;

pub type Gram = u64;

pub struct Token {
    pub shape: u64,
    pub wording: u64,
    pub place: Place,
}

/// The code that everyone was given.
#[derive(Clone, Default)]
pub struct Starter {
    /// Runs that are long enough to tell that a program's tokens are starter code.
    long_runs: HashSet<Gram>,
    /// These never count as a program's own.
    grams: HashSet<Gram>,
}

impl Token {
    pub fn is_closing(&self) -> bool {
        b";)],".iter().any(|sign| self.wording == hash(0, [u64::from(*sign)].into_iter()))
    }
}

impl Starter {
    pub fn add(&mut self, files: &[File]) {
        for file in files {
            let tokens = tokens_of(std::slice::from_ref(file));
            self.long_runs.extend(shapes(&tokens).chain(wordings(&tokens, STARTER_WORDING)));
            self.grams.extend(shapes(&tokens).chain(wordings(&tokens, WORDING)));
        }
    }

    /// For each token, whether it is starter code.
    pub(super) fn marked(&self, tokens: &[Token]) -> Vec<bool> {
        let mut marked = vec![false; tokens.len()];
        if !self.long_runs.is_empty() {
            mark(&mut marked, SHAPE, shapes(tokens), |gram| self.long_runs.contains(&gram));
            mark(&mut marked, STARTER_WORDING, wordings(tokens, STARTER_WORDING), |gram| {
                self.long_runs.contains(&gram)
            });
        }
        marked
    }

    /// The grams of a program's own code, each once.
    pub fn grams_of(&self, files: &[File]) -> Vec<Gram> {
        let mut tokens = tokens_of(files);
        let mut marked = self.marked(&tokens).into_iter();
        tokens.retain(|_| marked.next() == Some(false));
        let all = shapes(&tokens).chain(wordings(&tokens, WORDING));
        let mut grams: Vec<_> = all.filter(|gram| !self.grams.contains(gram)).collect();
        grams.sort_unstable();
        grams.dedup();
        grams.shrink_to_fit();
        grams
    }
}

/// Sets the flag of every token of the grams that are `wanted`. The nth gram starts at the nth token.
pub fn mark(
    flags: &mut [bool],
    length: usize,
    grams: impl Iterator<Item = Gram>,
    wanted: impl Fn(Gram) -> bool,
) {
    for (start, _) in grams.enumerate().filter(|(_, gram)| wanted(*gram)) {
        flags[start..start + length].fill(true);
    }
}

pub fn tokens_of(files: &[File]) -> Vec<Token> {
    let (parser, mut all) = (Parser::default(), Vec::new());
    for (index, File { name, text }) in files.iter().enumerate() {
        all.extend(parser.tokens(name, text).into_iter().map(|token| {
            let wording = hash(0, text[token.bytes.clone()].bytes().map(u64::from));
            let shape = if token.class == TokenClass::Fixed { wording } else { token.class as u64 };
            Token { shape, wording, place: Place { file: index, bytes: token.bytes } }
        }));
    }
    all
}

pub fn shapes(tokens: &[Token]) -> impl Iterator<Item = Gram> {
    tokens.windows(SHAPE).map(|run| hash(1, run.iter().map(|token| token.shape)))
}

pub fn wordings(tokens: &[Token], length: usize) -> impl Iterator<Item = Gram> {
    tokens.windows(length).map(|run| hash(2, run.iter().map(|token| token.wording)))
}

/// The standard library's hash would take longer than all the rest of the comparison.
pub fn hash(kind: u64, parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(kind + 1, |sum, part| {
        (sum.rotate_left(26) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1)
    })
}
