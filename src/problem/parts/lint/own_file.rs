//! [`OwnFile`]: one of a student's files, and which of its lines they wrote themselves.

use std::collections::BTreeSet;

use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::silencers;
use crate::hint::LintFinding;
use crate::source::{self, Colour};

/// The rule of a comment that was added to silence the linter.
const SILENCED: &str = "silenced";

pub struct OwnFile {
    pub name: String,
    pub text: String,
    /// The linter's copy, in which the student's silencers do nothing.
    pub defused: String,
    pub silenced: Vec<LintFinding>,
    /// Whether it has a line of code that the starter lacks.
    pub has_own_code: bool,
    /// From 1.
    starters_lines: BTreeSet<usize>,
}

impl OwnFile {
    /// `starter` is the text that it began as, and `command` is the linter's.
    pub fn new(name: &str, text: String, starter: &str, command: &str) -> Self {
        // Editors trim the ends of lines by themselves.
        let [old, new] = [starter, &text].map(|text| source::lines(text).map(str::trim_end).collect_vec());
        let mut given = silencers::find(name, starter, command);
        let mut added = silencers::find(name, &text, command);
        let mut starters_lines = BTreeSet::new();
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old_lines, new_lines) = step.as_tag_tuple();
            if tag == DiffTag::Equal {
                starters_lines.extend(new_lines.clone().map(|index| index + 1));
            }
            // The teacher's comment stays the teacher's when the code before it is changed.
            for kept in given.extract_if(.., |own| old_lines.contains(&own.line)) {
                let same =
                    added.iter().position(|own| new_lines.contains(&own.line) && own.text == kept.text);
                if let Some(index) = same {
                    added.remove(index);
                }
            }
        }
        let meant = added.iter().filter(|own| own.is_meant).unique_by(|own| own.line);
        let silenced = meant.map(|own| LintFinding {
            file: name.into(),
            line: own.line + 1,
            rule: SILENCED.into(),
            message: "This tries to silence the linter; remove it, and mend what the linter finds".into(),
        });
        let changes = capture_diff_slices(Algorithm::Myers, &code_of(name, starter), &code_of(name, &text));
        Self {
            name: name.into(),
            defused: silencers::defuse(&text, &added),
            silenced: silenced.collect(),
            has_own_code: changes.iter().any(|step| matches!(step.tag(), DiffTag::Insert | DiffTag::Replace)),
            starters_lines,
            text,
        }
    }

    /// The finding, if it is on one of the student's lines. One about a whole file, or its end, gets the nearest.
    pub fn claim(&self, finding: LintFinding) -> Option<LintFinding> {
        let line = finding.line.clamp(1, source::lines(&self.text).count().max(1));
        (!self.starters_lines.contains(&line)).then_some(LintFinding { line, ..finding })
    }
}

/// Its lines without comments, and without those that are then blank.
fn code_of(name: &str, text: &str) -> Vec<String> {
    let code = |spans: Vec<(Colour, String)>| {
        let spans = spans.into_iter().filter(|(colour, _)| *colour != Colour::Comment);
        spans.map(|(_, span)| span).collect::<String>().trim().to_owned()
    };
    source::coloured(name, text).into_iter().map(code).filter(|line| !line.is_empty()).collect()
}
