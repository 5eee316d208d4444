//! Joining what a program got on each part of a problem into one result.

use itertools::Itertools;

use crate::engine::BuildLog;
use crate::hint::Hint;
use crate::judge::Judgement;
use crate::problem::{Graded, Item, Prepared};
use crate::verdict::Verdict;

/// A program that compiles for one part and not for another loses only the other's items.
pub fn join(prepared: &Prepared, mut parts: Vec<Graded>, fails_fast: bool) -> Graded {
    if let Some(index) = deciding_fault(&parts).or((parts.len() == 1).then_some(0)) {
        return parts.swap_remove(index);
    }
    let mut runs = Vec::new();
    for ((_, items), graded) in prepared.parts.iter().zip(&parts) {
        match &graded.outcome {
            Ok(own) => runs.extend(own.iter().cloned()),
            Err(fault) => {
                let result = |item: &Item| Judgement::of_fault(item.fault.as_ref().unwrap_or(fault));
                runs.extend(prepared.items[items.clone()].iter().map(result));
            }
        }
    }
    let has_failed =
        |(run, item): (&Judgement, &Item)| run.clone().weighed(item.credit).1.verdict.is_failure();
    if fails_fast && let Some(first) = runs.iter().zip(&prepared.items).position(has_failed) {
        runs[first + 1..].fill(Judgement::without_run(Verdict::Skip, ""));
    }
    let said = |graded: &Graded| match &graded.outcome {
        Ok(_) => graded.build.warnings.clone(),
        Err(fault) if fault.compiler_output.is_empty() && fault.is_submissions() => format!("{fault}\n"),
        Err(fault) => fault.compiler_output.clone(),
    };
    let remedy = parts.iter().find_map(|graded| graded.build.remedy.clone());
    let hints = parts.iter().flat_map(|graded| graded.hints.clone()).unique_by(ToString::to_string);
    Graded {
        outcome: Ok(runs),
        build: BuildLog { warnings: parts.iter().map(said).unique().collect(), remedy },
        // What the memory checks found is certain, so it comes first.
        hints: hints.sorted_by_key(|hint| !matches!(hint, Hint::Finding(..))).collect(),
        notes: parts.iter().flat_map(|graded| graded.notes.clone()).unique().collect(),
        doubts: parts.iter().flat_map(|graded| graded.doubts.clone()).unique().collect(),
        cells: parts
            .iter()
            .map(|graded| &graded.cells)
            .find(|cells| !cells.is_empty())
            .cloned()
            .unwrap_or_default(),
    }
}

/// If no part was built, the index of the one whose fault is the whole row's. A judge error outranks a compile
/// error, since that part might have earned points.
fn deciding_fault(parts: &[Graded]) -> Option<usize> {
    let faults: Vec<_> = parts.iter().map(|own| own.outcome.as_ref().err()).collect::<Option<_>>()?;
    faults.iter().position_min_by_key(|fault| fault.is_submissions())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fault::Fault;

    #[test]
    fn a_compile_error_in_one_part_does_not_hide_a_judge_error_in_another() {
        let rejected = || Graded::from(Fault::rejected("there is no main"));
        let broken = Graded::from(Fault::machine("the helper died"));
        assert_eq!(deciding_fault(&[rejected(), broken]), Some(1));
        assert_eq!(deciding_fault(&[rejected(), rejected()]), Some(0));
        assert_eq!(deciding_fault(&[rejected(), Graded::from(Vec::new())]), None);
        assert_eq!(deciding_fault(&[]), None);
    }
}
