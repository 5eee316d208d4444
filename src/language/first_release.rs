//! What version 1.0 knew of languages, which its courses and reports still rely on.

use super::catalog::LATER_LANGUAGES;
use super::{Language, Languages};
use crate::text::is_among;

/// The starts of the words that the built-in commands and settings have gained.
const LATER_WORDS: [&str; 4] =
    ["-DONLINE_JUDGE", "-W", "GOFLAGS='-pkgdir={library}'", "GODEBUG=installgoroot"];

impl Languages {
    /// As version 1.0 had them after reading the same settings, for the fingerprints in its reports.
    pub fn as_in_1_0(&self) -> Vec<Language> {
        let is_later = |word: &String| LATER_WORDS.iter().any(|start| word.starts_with(start));
        let known =
            self.all().filter(|language| !is_among(&language.id, LATER_LANGUAGES) || !language.is_built_in);
        let as_it_was = |mut language: Language| {
            language.compile.retain(|word| language.has_own_compile || !is_later(word));
            language.env.retain(|word| !is_later(word));
            Language { library: Vec::new(), has_own_compile: false, ..language }
        };
        known.cloned().map(as_it_was).collect()
    }
}
