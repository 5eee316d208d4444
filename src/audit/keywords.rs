//! [`Keywords`]: the words that programs look for in their input, as their sources show.

use std::collections::HashSet;

use super::accepted::Accepted;
use crate::files;
use crate::problem::{Code, Problem};
use crate::text::pattern;

/// The bytes of a source that are searched.
const MOST_READ: u64 = 1 << 20;

/// For each program, the words that stand between quotes in it.
pub struct Keywords {
    of_references: Vec<HashSet<String>>,
    of_class: Vec<HashSet<String>>,
}

impl Keywords {
    pub fn of(problem: &Problem, accepted: &[Accepted]) -> Self {
        let supplied = problem.supplied.values().flatten().map(|file| quoted_words(&file.path));
        Self {
            of_references: problem.references.iter().map(|own| words_of(&own.code)).chain(supplied).collect(),
            of_class: accepted.iter().map(|own| words_of(own.code)).collect(),
        }
    }

    /// As with an answer, the reference or a third of the class vouches for it.
    pub fn has(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let in_class = self.of_class.iter().filter(|words| words.contains(&word)).count();
        self.of_references.iter().any(|words| words.contains(&word)) || in_class * 3 >= self.of_class.len()
    }
}

fn words_of(code: &Code) -> HashSet<String> {
    code.sources()
        .into_iter()
        .flat_map(|sources| &sources.files)
        .flat_map(|file| quoted_words(&file.path))
        .collect()
}

fn quoted_words(path: &std::path::Path) -> HashSet<String> {
    let bytes = files::start_of(path, MOST_READ).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    pattern!(r#"["']([^\s"'\\]+)(?:\\n)?["']"#)
        .captures_iter(&text)
        .map(|found| found[1].to_owned())
        .collect()
}
