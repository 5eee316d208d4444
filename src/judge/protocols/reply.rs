//! What the protocols share: the files that a checker is given, and the [`Reply`] that it makes.

use std::collections::BTreeMap;

use crate::judge::judgement::CheckerScore;
use crate::text::{printable, shorten};
use crate::verdict::Verdict;

pub const INPUT: &str = "input";
pub const ANSWER: &str = "answer";
pub const OUTPUT: &str = "output";
pub const FEEDBACK: &str = "feedback/";
pub const LONGEST_MESSAGE: usize = 2000;

/// The files in the feedback folder by name, which last from pass to pass.
pub type Feedback = BTreeMap<String, Vec<u8>>;

pub struct Convention {
    /// The first arguments. Without [`OUTPUT`] among them, the output comes on standard input.
    pub files: [&'static str; 3],
    pub read: fn(&Reply) -> (Ruling, Said),
}

/// The checker's own words.
pub struct Said {
    /// Students may read these, on a visible test.
    pub public: String,
    pub private: String,
}

impl Said {
    pub fn openly(words: &str) -> Self {
        Self { public: words.into(), private: String::new() }
    }
}

/// What a checker left when it exited.
pub struct Reply<'a> {
    pub status: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    pub feedback: &'a Feedback,
}

/// The error says how the checker broke its protocol.
pub type Ruling = Result<(Verdict, Option<CheckerScore>), String>;

pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("gave `{}` where a score should be", shorten(&printable(text.trim()), 40)))
}
