//! Where a hand-in's chosen program is not accepted, its rivals are graded too, and the best counts.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::batch;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::problem::parts::GradingOptions;
use crate::problem::{Code, Graded, Subject};
use crate::results::{Grading, Report, RowBuilder};
use crate::submission::{Candidate, Submission};
use crate::text::list;
use crate::verdict::Verdict;

/// A submission, with the code of each of its candidates.
pub struct Programs<'a> {
    pub submission: &'a Submission,
    pub codes: Vec<Result<Code, Fault>>,
}

/// What came of the candidate that counts.
pub struct Counted<'a> {
    pub submission: &'a Submission,
    /// Its place among the submission's candidates.
    pub candidate: usize,
    pub code: Option<&'a Code>,
    pub graded: Graded,
    pub notes: Vec<String>,
}

impl<'a> Programs<'a> {
    pub fn new(submission: &'a Submission) -> Self {
        let codes =
            submission.candidates.iter().map(|candidate| candidate.program.clone().map(Code::Sources));
        Self { submission, codes: codes.collect() }
    }

    fn counted(&self, index: usize, graded: Graded, note: Option<String>) -> Counted<'_> {
        let submission = self.submission;
        let notes =
            submission.notes.iter().cloned().chain(note).chain(submission.candidates[index].notes.clone());
        Counted {
            submission,
            candidate: index,
            code: self.codes[index].as_ref().ok(),
            graded,
            notes: notes.collect(),
        }
    }
}

/// Hands `consume` what counts for each submission. `builders` are by problem.
pub fn grade<'a>(
    engine: &Engine,
    builders: &BTreeMap<usize, RowBuilder>,
    all_programs: &'a [Programs],
    options: GradingOptions,
    mut consume: impl FnMut(Counted<'a>),
) -> Result<()> {
    // Only the program that counts may leave its sources and warnings in the real report.
    let grading = |programs: &Programs, index: usize, graded: &Graded| {
        let builder = &builders[&programs.submission.problem];
        match &programs.codes[index] {
            Ok(code) => builder.grading(&mut Report::default(), None, code, graded.clone()).0,
            Err(fault) => builder.of_fault(fault.clone()),
        }
    };
    // A candidate is named by its submission's place in `all_programs`, and its own index there.
    let grade_each = |stage: &str,
                      candidates: Vec<(usize, usize)>,
                      consume: &mut dyn FnMut(usize, usize, Graded)| {
        let mut places = Vec::new();
        let mut subjects = Vec::new();
        for (place, index) in candidates {
            match &all_programs[place].codes[index] {
                Ok(code) => {
                    places.push((place, index));
                    subjects
                        .push(Subject::new(builders[&all_programs[place].submission.problem].prepared, code));
                }
                Err(fault) => consume(place, index, fault.clone().into()),
            }
        }
        batch::grade(engine, stage, &subjects, options, |place, graded| {
            consume(places[place].0, places[place].1, graded)
        })
    };

    let mut contested = BTreeMap::new();
    grade_each(
        "grading",
        (0..all_programs.len()).map(|place| (place, 0)).collect(),
        &mut |place, _, graded| {
            let programs = &all_programs[place];
            if programs.codes.len() == 1 || grading(programs, 0, &graded).verdict == Verdict::Ac {
                consume(programs.counted(0, graded, None));
            } else {
                contested.insert(place, vec![graded; programs.codes.len()]);
            }
        },
    )?;
    let rivals =
        contested.iter().flat_map(|(&place, all)| (1..all.len()).map(move |index| (place, index))).collect();
    grade_each("grading rivals", rivals, &mut |place, index, graded| {
        contested.entry(place).and_modify(|all| all[index] = graded);
    })?;
    for (place, mut all) in contested {
        let programs = &all_programs[place];
        let gradings =
            Vec::from_iter(all.iter().enumerate().map(|(index, graded)| grading(programs, index, graded)));
        let (index, note) = best(&programs.submission.candidates, &gradings);
        consume(programs.counted(index, all.swap_remove(index), Some(note)));
    }
    Ok(())
}

/// The index of the candidate whose grading counts, and a note that says so.
fn best(candidates: &[Candidate], gradings: &[Grading]) -> (usize, String) {
    let merit = |grading: &Grading| {
        let passed = grading.tests.iter().filter(|run| run.verdict == Verdict::Ac).count();
        (grading.score.unwrap_or(0.0), grading.verdict == Verdict::Ac, passed)
    };
    let highest =
        (0..gradings.len()).reduce(|a, b| if merit(&gradings[b]) > merit(&gradings[a]) { b } else { a });
    let highest = highest.unwrap_or(0);
    let is_full = gradings[highest].score >= Some(gradings[highest].max_score);
    let unknown = gradings.iter().enumerate().filter(|(_, grading)| grading.score.is_none() && !is_full);
    let unknown = unknown.min_by_key(|(_, grading)| grading.verdict != Verdict::Je).map(|(index, _)| index);

    let counted = unknown.unwrap_or(highest);
    let name = &candidates[counted].name;
    let others = candidates.iter().enumerate().filter(|(index, _)| *index != counted);
    let others = list(others.map(|(_, other)| &other.name), candidates.len());
    let note = match counted {
        _ if unknown.is_some() => {
            format!("The mark is not known, since {name} could earn more than {others}.")
        }
        0 => format!("Also tried, without earning more: {others}."),
        _ => format!("{name} counts, since it did best. Also tried: {others}."),
    };
    (counted, note)
}
