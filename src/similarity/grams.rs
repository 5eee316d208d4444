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

#[derive(Clone)]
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
            self.long_runs.extend(wordings(&tokens, STARTER_WORDING));
            self.grams.extend(shapes(&tokens).chain(wordings(&tokens, WORDING)));
        }
    }

    /// For each token, whether it is starter code as it was written.
    pub(super) fn copied(&self, tokens: &[Token]) -> Vec<bool> {
        let mut copied = vec![false; tokens.len()];
        let runs = wordings(tokens, STARTER_WORDING);
        mark(&mut copied, STARTER_WORDING, runs, |gram| self.long_runs.contains(&gram));
        copied
    }

    /// For each token, whether it is starter code or has its shape.
    pub(super) fn shaped(&self, tokens: &[Token]) -> Vec<bool> {
        let mut shaped = self.copied(tokens);
        mark(&mut shaped, SHAPE, shapes(tokens), |gram| self.grams.contains(&gram));
        shaped
    }

    /// The grams of a program's own code, each once.
    ///
    /// Code in the starter's shape may be starter code with new names, or new code that follows its example. Either
    /// way the shape was given, and the wording is the student's.
    pub fn grams_of(&self, files: &[File]) -> Vec<Gram> {
        let tokens = tokens_of(files);
        let (own_shape, own_wording) = if self.grams.is_empty() {
            (&tokens, &tokens)
        } else {
            (&without(&tokens, self.shaped(&tokens)), &without(&tokens, self.copied(&tokens)))
        };
        let all = shapes(own_shape).chain(wordings(own_wording, WORDING));
        let mut grams: Vec<_> = all.filter(|gram| !self.grams.contains(gram)).collect();
        grams.sort_unstable();
        grams.dedup();
        grams.shrink_to_fit();
        grams
    }
}

fn without(tokens: &[Token], flags: Vec<bool>) -> Vec<Token> {
    tokens.iter().zip(flags).filter(|(_, is_flagged)| !is_flagged).map(|(token, _)| token.clone()).collect()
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
    let parser = Parser::default();
    let mut all = Vec::new();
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
