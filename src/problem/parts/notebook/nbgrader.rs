//! [`Source`]: what nbgrader's marks in the teacher's notebook say, and the students' version of it.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::case::{Case, Check};
use super::outline::{Role, Slot};
use crate::source::ipynb::joined;
use crate::source::notebook::Labels;
use crate::text::pattern;

const CODE_STUB: &str = "# YOUR CODE HERE\nraise NotImplementedError()";
const TEXT_STUB: &str = "YOUR ANSWER HERE";

#[derive(Default)]
pub struct Source {
    pub outline: Vec<Slot>,
    pub cases: Vec<Case>,
    pub by_hand: Vec<(String, f64)>,
    /// All the code but for the hidden tests.
    pub open_code: String,
    /// The whole file, as students get it.
    pub released: Value,
}

/// The error is the rest of a sentence about the notebook.
pub fn read(notebook: &Value) -> Result<Source, String> {
    let mut source = Source::default();
    let mut cells = Vec::new();
    let mut ids = HashSet::new();
    for (number, cell) in (1..).zip(notebook["cells"].as_array().into_iter().flatten()) {
        let id = cell["metadata"]["nbgrader"]["grade_id"].as_str();
        if let Some(id) = id
            && !ids.insert(id)
        {
            return Err(format!("has the id `{id}` on two cells, such as cell {number}"));
        }
        cells.push(source.add(cell).map_err(|why| format!("{why}, in cell {number}"))?);
    }
    if source.cases.is_empty() && source.by_hand.is_empty() {
        return Err("has no cell that nbgrader grades".into());
    }
    // Other keys may hold outputs, as those of widgets do.
    let kept = ["kernelspec", "language_info"]
        .into_iter()
        .filter_map(|key| Some((key, notebook["metadata"].get(key)?.clone())));
    source.released = json!({
        "cells": cells,
        "metadata": Value::from_iter(kept),
        "nbformat": notebook["nbformat"],
        "nbformat_minor": notebook["nbformat_minor"],
    });
    Ok(source)
}

impl Source {
    /// Returns the cell as students get it.
    fn add(&mut self, cell: &Value) -> Result<Value, String> {
        let marks = &cell["metadata"]["nbgrader"];
        let [is_graded, is_answer, is_locked, is_task] =
            ["grade", "solution", "locked", "task"].map(|key| marks[key] == true);
        let is_code = cell["cell_type"] == "code";
        let whole = joined(&cell["source"]);
        if is_code && pattern!(r"(?m)^\s*#+\s*(HASHED )?AUTOTEST\b").is_match(&whole) {
            return Err("has an AUTOTEST line; use the notebook that `nbgrader generate_assignment --source_with_tests` writes".into());
        }
        let stub = if is_code { CODE_STUB } else { TEXT_STUB };
        let without_scheme = without(&whole, "MARK SCHEME", "")?;
        let unsolved = match without(&without_scheme, "SOLUTION", stub)? {
            same if same == without_scheme && is_answer => stub.into(),
            changed => changed,
        };
        let released = without(&unsolved, "HIDDEN TESTS", "")?;
        if is_code {
            self.open_code += &without(&whole, "HIDDEN TESTS", "")?;
        }

        let grade_id = marks["grade_id"].as_str().map(String::from);
        let mut role = if !is_code {
            Role::Text
        } else if is_answer || unsolved != without_scheme {
            Role::Answer
        } else if is_locked {
            Role::Locked(released.clone())
        } else {
            Role::Given(released.clone())
        };
        if is_graded || is_task {
            let id = grade_id.clone().filter(|id| !id.is_empty()).ok_or("has points without an id")?;
            let points =
                marks["points"].as_f64().or(marks["points"].as_str().and_then(|text| text.parse().ok()));
            let weight = points
                .filter(|points| (0.0..=1e9).contains(points))
                .ok_or("has no valid number of points")?;
            if is_code && !is_answer && !is_task {
                let is_hidden = released != unsolved;
                role = Role::Tests(id.clone());
                let checks = vec![Check::Cell { text: unsolved }];
                self.cases.push(Case {
                    question: id.clone(),
                    id,
                    weight,
                    is_hidden,
                    is_hidden_by_manifest: false,
                    checks,
                    public_part: released.clone(),
                });
            } else {
                self.by_hand.push((id, weight));
            }
        }
        let labels = Labels { id: cell["id"].as_str().map(String::from), grade_id, is_ignored: false };
        self.outline.push(Slot::new(labels, &released, role));

        let mut own = json!({ "cell_type": cell["cell_type"], "metadata": {}, "source": Vec::from_iter(released.split_inclusive('\n')) });
        if !marks.is_null() {
            own["metadata"] = json!({ "nbgrader": marks, "deletable": false, "editable": is_answer || !(is_graded || is_locked) });
        }
        if let Some(id) = cell.get("id") {
            own["id"] = id.clone();
        }
        if is_code {
            own["outputs"] = json!([]);
            own["execution_count"] = Value::Null;
        }
        // A picture may have been part of the solution.
        let pictures = cell["attachments"].as_object().into_iter().flatten();
        let shown = pictures.filter(|(name, _)| released.contains(&format!("attachment:{name}")));
        let shown = Vec::from_iter(shown.map(|(name, data)| (name.clone(), data.clone())));
        if !shown.is_empty() {
            own["attachments"] = Value::from_iter(shown);
        }
        Ok(own)
    }
}

/// The text with `stub` in place of each region of this name, indented as the region's first line is.
fn without(text: &str, region: &str, stub: &str) -> Result<String, String> {
    let begin = format!("BEGIN {region}");
    let end = format!("END {region}");
    let mut kept = Vec::new();
    let mut is_inside = false;
    for line in text.split('\n') {
        // nbgrader wants capitals, and hands out a region whose marks have none.
        let says = |mark: &str| {
            line.contains(mark) || line.trim_matches(['#', ' ', '\t']).eq_ignore_ascii_case(mark)
        };
        match (says(&begin), says(&end)) {
            (true, _) if is_inside => return Err(format!("has one {begin} inside another")),
            (true, _) => {
                is_inside = true;
                let indent = &line[..line.len() - line.trim_start().len()];
                kept.extend(stub.lines().map(|own| format!("{indent}{own}")));
            }
            (false, true) if !is_inside => return Err(format!("has {end} without {begin}")),
            (false, true) => is_inside = false,
            (false, false) if is_inside => {}
            (false, false) => kept.push(line.to_owned()),
        }
    }
    if is_inside { Err(format!("has {begin} without {end}")) } else { Ok(kept.join("\n")) }
}
