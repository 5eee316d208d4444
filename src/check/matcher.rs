//! [`Matcher`]: a built-in checker. It compares the whole output with the answer, or searches it.

use std::io::{self, Write};
use std::num::NonZeroU64;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::describe::{Description, QUOTED};
use super::excerpt::{Detail, Excerpt};
use super::pattern::Pattern;
use super::{Blob, Comparison, Content, Leniency, Output, Spacing, bytes, contains};
use crate::digest::Digest;
use crate::text::{from_output, printable, shorten};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Matcher {
    pub comparison: Comparison,
    /// If set, the output need only hold the answer.
    pub search: Option<Search>,
    /// Picks what is compared out of both texts.
    pub extract: Option<Pattern>,
    /// The teacher has asked for a comparison of text, which then holds for an answer with a NUL byte too.
    pub is_for_text: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    /// For each line of the answer, in order.
    Contains,
    /// For the answer as a regular expression.
    Regex,
}

impl From<Comparison> for Matcher {
    fn from(comparison: Comparison) -> Self {
        Self { comparison, ..Self::default() }
    }
}

static BYTES: Matcher =
    Matcher { comparison: Comparison::BYTES, search: None, extract: None, is_for_text: false };

impl Matcher {
    /// The matcher for one answer. In binary data a space or a CR is a value like any other.
    pub fn fitted(&self, is_binary: bool) -> &Self {
        let Comparison { spacing, ignore_case, tolerance, .. } = self.comparison;
        let is_lenient =
            spacing == Spacing::Ignored || ignore_case || tolerance.is_some() || !self.is_literal();
        if is_binary && !is_lenient && !self.is_for_text { &BYTES } else { self }
    }

    /// Whether the answer is the very output that is wanted.
    pub fn is_literal(&self) -> bool {
        self.search.is_none() && self.extract.is_none()
    }

    /// What a diff of the whole output and the answer must forgive.
    pub fn leniency(&self) -> Option<Leniency> {
        if self.is_literal() { self.comparison.leniency() } else { None }
    }

    /// Why no output can be judged by this answer, if none can. It is the rest of a sentence about the answer.
    pub fn objection_to(&self, answer: &Blob) -> io::Result<Option<String>> {
        if self.extract.is_none() && self.search != Some(Search::Regex) {
            return Ok(None);
        }
        Ok(self.wanted(&text_of(answer)?).err())
    }

    /// `None` if the output is right.
    pub fn mismatch(
        &self,
        output: &Output,
        lines_per_case: Option<NonZeroU64>,
    ) -> Result<Option<Description>> {
        if self.is_literal() {
            return Ok(self.compare(output, lines_per_case)?);
        }
        let wanted = self.wanted(&text_of(output.answer)?).map_err(|why| anyhow!("the answer {why}"))?;
        let mut printed = text_of(output)?;
        if let Some(pattern) = &self.extract {
            // One match too many settles a comparison, and finding each further one may cost a pass.
            let most = if self.search.is_none() { wanted.text.len() + 1 } else { usize::MAX };
            printed = pattern.matches_in(&printed, most);
        }
        let quoted = |what: &str| shorten(&printable(what.trim()), QUOTED).into_owned();
        let words = match (&wanted.pattern, &self.extract) {
            (_, Some(pattern)) if printed.is_empty() => {
                Some(format!("nothing in the output has the form `{}`", quoted(pattern.as_str())))
            }
            (Some(pattern), _) if pattern.is_found_in(&printed) => None,
            (Some(pattern), _) => Some(format!("the output does not match `{}`", quoted(pattern.as_str()))),
            _ if self.search.is_some() => {
                contains::first_missing(&wanted.text, &printed, self.comparison.ignore_case).map(|missing| {
                    let place = if missing.is_out_of_order {
                        " in its place, which is after the earlier lines"
                    } else {
                        ""
                    };
                    format!("the output lacks \"{}\"{place}", quoted(missing.line))
                })
            }
            _ => {
                let answer = Blob::Memory(wanted.text.into_bytes());
                let mut extracted = Output::new(&answer, output.spill_folder);
                extracted.write_all(printed.as_bytes())?;
                self.compare(&extracted, None)?.map(|description| description.words)
            }
        };
        let Some(words) = words else { return Ok(None) };
        let [expected, output] = Excerpt::starts_of(output.answer, output)?;
        Ok(Some(Description {
            place: None,
            case: None,
            words,
            only_spacing: false,
            expected,
            output,
            hints: Vec::new(),
        }))
    }

    /// Two wrong outputs have the same digest if they differ only in what this matcher does not look at.
    pub fn digest(&self, output: &Output) -> io::Result<Digest> {
        let Some(pattern) = &self.extract else { return self.comparison.digest(output) };
        // Each further match may cost a pass, and so many of them tell two outputs apart.
        let most = output.answer.size() as usize + 1;
        self.comparison.digest(&Blob::Memory(pattern.matches_in(&text_of(output)?, most).into()))
    }

    fn compare(
        &self,
        output: &Output,
        lines_per_case: Option<NonZeroU64>,
    ) -> io::Result<Option<Description>> {
        let Some(difference) = self.comparison.compare(output)? else { return Ok(None) };
        if self.comparison.spacing != Spacing::Bytes
            && let Some(as_text) = difference.describe(output, &self.comparison, lines_per_case)?
        {
            return Ok(Some(as_text));
        }
        bytes::describe(&difference, output).map(Some)
    }

    fn wanted(&self, answer: &str) -> Result<Wanted, String> {
        let text = match &self.extract {
            Some(pattern) => Some(pattern.matches_in(answer, usize::MAX))
                .filter(|matches| !matches.is_empty())
                .ok_or_else(|| format!("has no match of `extract`, which is `{}`", pattern.as_str()))?,
            None => answer.to_owned(),
        };
        let pattern = (self.search == Some(Search::Regex))
            .then(|| Pattern::new(text.strip_suffix('\n').unwrap_or(&text), self.comparison.ignore_case))
            .transpose()
            .map_err(|why| format!("is {why}"))?;
        Ok(Wanted { text, pattern })
    }
}

impl Detail {
    /// Notes how its two texts were compared, so that they are shown in the same way.
    pub fn record(&mut self, matcher: &Matcher) {
        self.searched = !matcher.is_literal();
        self.leniency = matcher.leniency();
    }
}

/// What is left of an answer after `extract`.
struct Wanted {
    text: String,
    /// The same, where it is a regular expression.
    pattern: Option<Pattern>,
}

/// A search cannot go block by block, so the output limit is what bounds its memory.
fn text_of(content: &impl Content) -> io::Result<String> {
    let text = from_output(&content.slice(0, usize::MAX)?);
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Tolerance;

    fn words(matcher: &Matcher, answer: &str, printed: &[u8]) -> Option<String> {
        let answer = Blob::Memory(answer.into());
        let folder = std::env::temp_dir();
        let mut output = Output::new(&answer, &folder);
        output.write_all(printed).unwrap();
        matcher.mismatch(&output, None).unwrap().map(|description| description.words)
    }

    #[test]
    fn a_regex_is_searched_for_line_by_line() {
        let mut matcher = Matcher { search: Some(Search::Regex), ..Matcher::default() };
        assert_eq!(words(&matcher, "^sum: \\d+$\n", b"two numbers?\r\nsum: 12\r\nbye"), None);
        assert_eq!(words(&matcher, "^caf.* 3$\n", b"caf\xE9 3"), None);
        assert_eq!(words(&matcher, "^sum$\n", b"SUM\n").unwrap(), "the output does not match `^sum$`");
        // A backtracking matcher would never finish this.
        assert!(words(&matcher, "(a+)+b", &[b'a'; 5000]).is_some());
        assert!(matcher.objection_to(&Blob::Memory("(".into())).unwrap().unwrap().contains("unclosed group"));
        matcher.comparison.ignore_case = true;
        assert_eq!(words(&matcher, "^sum$\n", b"SUM\n"), None);
    }

    #[test]
    fn extracted_matches_are_compared_by_the_kind() {
        let extract = Pattern::new(r"(-?[\d.]+) is the (median|mean)", true).ok();
        let comparison = Comparison { spacing: Spacing::Ignored, ignore_case: true, ..Comparison::default() };
        let mut matcher = Matcher { comparison, extract, ..Matcher::default() };
        let answer = "Numbers? 6 is the median\n";
        assert_eq!(words(&matcher, answer, b"go> 6 IS THE MEDIAN of 2 6 8"), None);
        assert_eq!(words(&matcher, answer, b"-6 is the median").unwrap(), "expected 6 median, got -6 median");
        assert!(words(&matcher, answer, b"6 is the median\n8 is the median").unwrap().contains("no more"));
        assert!(words(&matcher, answer, b"6").unwrap().starts_with("nothing in the output has the form"));
        assert!(matcher.objection_to(&Blob::Memory("6".into())).unwrap().unwrap().contains("no match"));
        assert!(words(&matcher, answer, b"6.001 is the median").is_some());
        matcher.comparison.tolerance = Some(Tolerance { absolute: 0.01, relative: 0.0 });
        assert_eq!(words(&matcher, answer, b"6.001 is the median"), None);
    }

    #[test]
    fn matches_with_empty_groups_do_not_hide_later_ones() {
        let extract = Pattern::new(r"(\d+)|[a-z]+", false).ok();
        let comparison = Comparison { spacing: Spacing::Ignored, ..Comparison::default() };
        let matcher = Matcher { comparison, extract, ..Matcher::default() };
        assert_eq!(words(&matcher, "6\n", b"the sum of them is 6"), None);
        assert!(words(&matcher, "6\n", b"6 or else it is 7").is_some());
    }
}
