//! [`StudentMarks`]: what the markers have done with one student, and the marks that follow.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::gradebook::{Gradebook, ManualMark, Mark, Standing};
use crate::marking::{Act, Marking};
use crate::results::{Annotation, Marked};

/// A digest of a student's code, by problem.
pub type Code = BTreeMap<String, String>;

const IN_SHEET: &str = "scored in the marks sheet";
const ABSENT: &str = "nothing handed in";

#[derive(Serialize)]
pub struct StudentMarks {
    student: String,
    /// One for each part.
    parts: Vec<PartMarks>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct PartMarks {
    score: Option<f64>,
    /// What a manual part's items come to, whether the student is done or not.
    so_far: Option<f64>,
    /// Why there is nothing to mark, in a word or two.
    exemption: Option<&'static str>,
    why_unknown: Option<String>,
    explanation: Vec<String>,
    is_done: bool,
    has_conflict: bool,
    annotations: Vec<Annotation>,
    earlier_code: Code,
    actions: Vec<Action>,
}

#[derive(Serialize)]
struct Action {
    id: String,
    by: String,
    act: Act,
    code: Code,
}

impl StudentMarks {
    pub fn of_all(book: &Gradebook, marking: &Marking) -> Vec<Self> {
        book.standings.iter().map(|standing| Self::of(standing, marking)).collect()
    }

    fn of(standing: &Standing, marking: &Marking) -> Self {
        let problems = standing.marks.iter().map(|mark| mark.as_ref().map(of_problem).unwrap_or_default());
        let mut parts = Vec::from_iter(problems.chain(standing.manual.iter().map(of_manual_part)));
        for (marks, (part, _)) in parts.iter_mut().zip(standing.shared.report.columns()) {
            marks.exemption = standing.is_excused().then_some("excused").or(marks.exemption);
            let actions = marking.standing(standing.id, part).into_iter().cloned();
            marks.actions =
                actions.map(|own| Action { id: own.id, by: own.by, act: own.act, code: own.code }).collect();
        }
        Self { student: standing.id.into(), parts }
    }
}

fn of_problem(mark: &Mark) -> PartMarks {
    let exemption = if mark.overridden().is_some() {
        Some(IN_SHEET)
    } else if mark.row.submitted.absent {
        Some(ABSENT)
    } else {
        None
    };
    PartMarks {
        score: mark.score,
        exemption,
        why_unknown: mark.why_unknown(),
        explanation: mark.explanation(),
        ..of_marked(mark.marked)
    }
}

fn of_manual_part(mark: &ManualMark) -> PartMarks {
    let exemption = if mark.in_sheet().is_some() {
        Some(IN_SHEET)
    } else if mark.entered().is_none() && mark.score.is_some() {
        Some(ABSENT)
    } else {
        None
    };
    PartMarks {
        score: mark.score,
        so_far: Some(mark.by_rubric().points),
        exemption,
        why_unknown: mark.why_unknown().filter(|_| !mark.is_waiting()),
        explanation: mark.explanation(),
        ..of_marked(mark.marked)
    }
}

fn of_marked(marked: Option<&Marked>) -> PartMarks {
    let Some(marked) = marked else { return PartMarks::default() };
    PartMarks {
        is_done: marked.is_done,
        has_conflict: !marked.conflicts.is_empty(),
        annotations: marked.annotations.clone(),
        earlier_code: marked.earlier_code.clone(),
        ..PartMarks::default()
    }
}
