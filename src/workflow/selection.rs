//! [`Selection`]: the globs that choose students or problems. Without any, everything matches.

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

use crate::problem::Problem;

pub struct Selection(Vec<(String, GlobMatcher)>);

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let glob = |pattern: &str| GlobBuilder::new(pattern).case_insensitive(true).build();
            let glob = glob(pattern).or_else(|_| glob(&globset::escape(pattern)))?;
            Ok((pattern.clone(), glob.compile_matcher()))
        };
        patterns.iter().map(compile).collect::<Result<_>>().map(Self)
    }

    pub fn is_partial(&self) -> bool {
        !self.0.is_empty()
    }

    /// A name such as `Lee [2]` finds itself, though it reads as a glob of something else.
    fn matches((pattern, glob): &(String, GlobMatcher), name: &str) -> bool {
        pattern.to_lowercase() == name.to_lowercase() || glob.is_match(name)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.is_partial() || self.0.iter().any(|pattern| Self::matches(pattern, name))
    }

    /// A pattern that matches none of the names, and so is most likely mistyped.
    pub fn unmatched<'a>(&self, names: impl Iterator<Item = &'a String> + Clone) -> Option<&String> {
        let idle = self.0.iter().find(|pattern| !names.clone().any(|name| Self::matches(pattern, name)));
        idle.map(|(pattern, _)| pattern)
    }

    pub fn has_problem(&self, problem: &Problem) -> bool {
        problem.aliases.iter().chain([&problem.id]).any(|name| self.has(name))
    }
}
