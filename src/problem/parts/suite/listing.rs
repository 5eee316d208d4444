//! [`Listing`]: a suite's cases, as running the reference shows them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each Python module the names that it defines, and for each of those its methods.
pub type Names = BTreeMap<String, BTreeMap<String, Vec<String>>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// In the order in which they run.
    pub cases: Vec<Listed>,
    /// The cases, classes and files that it skips.
    pub skipped: Vec<String>,
    /// Whether it gets further with the plugins that are installed for pytest than without them.
    pub needs_plugins: bool,
    /// What the reference defines, as far as the tests mention it.
    pub names: Names,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    /// Its module or package, which is part of its name only where a suite has several.
    pub file: String,
    pub name: String,
    /// Whether its name may be made of its data, so that students get a number in its place.
    pub name_holds_data: bool,
    /// These two come from Gradescope's decorators.
    pub weight: Option<f64>,
    pub visible: Option<bool>,
    /// How the reference fails it, as the rest of a sentence about the reference.
    pub failure: Option<String>,
    /// Its own lines, and the suite's files that it opens, where its driver can tell.
    pub source: String,
    pub reads: Vec<String>,
    /// The reference gives it an object that equals everything, so that is what it asks for.
    pub takes_wildcard: bool,
}

impl Listing {
    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.failure.is_none()).count()
    }
}
