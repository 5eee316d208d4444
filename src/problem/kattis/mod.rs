//! Kattis, ICPC and DOMjudge packages, in the legacy format and in 2025-09 with its drafts.
//!
//! Real packages mix the versions, so either spelling of a thing is read under either version.

mod comparison;
mod constants;
mod data;
mod generators;
mod labels;
mod metadata;
mod programs;
mod scoring;
mod submissions;
mod yaml;

use std::path::Path;

use anyhow::Result;

use self::constants::Constants;
pub use self::metadata::{DOMJUDGE_METADATA, METADATA};
use self::metadata::{Metadata, Version, language_ids};
use super::package::mistake;
use super::{Bound, Problem};
use crate::language::Languages;
use crate::notice::Name;
use crate::scratch::Scratch;

struct Reader<'a> {
    problem: Problem,
    root: &'a Path,
    metadata: Metadata,
    constants: Constants<'a>,
    /// Validators need no speed, and may need a newer Python than PyPy is.
    validator_languages: &'a Languages,
}

/// Fills in `problem` from the package in `root`. `has_time_limit` says that one comes from elsewhere.
pub fn read(mut problem: Problem, root: &Path, has_time_limit: bool, scratch: &Scratch) -> Result<Problem> {
    let validator_languages = problem.languages.clone();
    problem.cleans_inputs = false;
    problem.languages.prefer_pypy();
    problem.languages.use_cpp23();
    if root.join(DOMJUDGE_METADATA).exists() {
        problem.languages.define_online_judge();
    } else if !root.join(METADATA).exists() {
        let warning = format!("there is no {METADATA}, so data/ is judged by the legacy Kattis defaults");
        problem.warn(Name::AssumedDefault, warning);
    }
    let metadata = Metadata::read(root, &mut problem)?;
    let constants = Constants::new(metadata.yaml.get("constants"), scratch)?;
    let mut reader = Reader { problem, root, metadata, constants, validator_languages: &validator_languages };
    reader.read_output_validator()?;
    reader.read_input_validators()?;
    reader.read_included_code()?;
    let data = reader.read_data()?;
    let has_full_score = reader.read_scoring(&data)?;
    reader.read_submissions(has_full_score)?;

    let problem = reader.problem;
    let can_derive =
        problem.solutions.iter().any(|solution| solution.expected.bound == Some(Bound::MustPass));
    if problem.time_limit.is_none() && !has_time_limit && !can_derive {
        let message = "there is no time limit, and no accepted solution that can be run to derive one";
        return Err(mistake(root, message, "pass --time-limit 1s, or put the seconds in a file .timelimit"));
    }
    Ok(problem)
}

impl Reader<'_> {
    /// A path as the package's author would write it.
    fn relative(&self, path: &Path) -> String {
        path.strip_prefix(self.root).unwrap_or(path).display().to_string()
    }
}
