//! Turns confirmed trials into what the teacher reads: who fails, how, and with what score.

use std::cmp::Reverse;

use itertools::Itertools;

use super::accepted::Accepted;
use super::model::{Failure, Finding, NewScore};
use super::tester::Tester;
use super::trial::{Outcome, Trial};
use crate::fault::Fault;
use crate::judge::Judgement;
use crate::problem::parts::Part;
use crate::problem::{Placement, Prepared};
use crate::score::{self, Credit, TestScore};
use crate::units::rounded;
use crate::verdict::Verdict;

pub fn ids_of(
    tester: &Tester,
    accepted: &[Accepted],
    programs: impl IntoIterator<Item = usize>,
) -> Vec<String> {
    let students = programs.into_iter().flat_map(|program| &tester.programs[program].students);
    students.sorted().map(|index| accepted[*index].student.clone()).collect()
}

pub fn finding(tester: &Tester, accepted: &[Accepted], trial: &Trial) -> Finding {
    let confirmed = trial.outcomes.iter().enumerate().filter_map(|(program, outcome)| match outcome {
        Outcome::Confirmed(run, output) => Some(((run.verdict.code(), output), (program, run))),
        _ => None,
    });
    let groups = confirmed.into_group_map();
    let fails = ids_of(tester, accepted, groups.values().flatten().map(|(program, _)| *program));
    let failures = groups.into_iter().map(|((_, output), members)| Failure {
        students: ids_of(tester, accepted, members.iter().map(|(program, _)| *program)),
        verdict: members[0].1.verdict,
        message: members[0].1.message(),
        output: output.clone(),
    });
    let failures =
        failures.sorted_by_key(|own| (Reverse(own.students.len()), own.students.clone())).collect();
    let input = trial.candidate.input().clone();
    Finding { input: input.text, args: input.args, answer: trial.answer.clone(), fails, failures }
}

/// What the wrong programs would score if these trials were tests.
pub fn new_scores(
    prepared: &Prepared,
    tester: &Tester,
    accepted: &[Accepted],
    trials: &[&Trial],
) -> Vec<NewScore> {
    let Some(placement) = &prepared.problem.placement else { return Vec::new() };
    let first = prepared.items.len();
    let scoring = placement.scoring_with(&prepared.scoring, first..first + trials.len());
    // The memory checks would repeat the new tests, and so may another group.
    let counts_elsewhere = prepared.problem.parts.iter().any(Part::follows_runs)
        || matches!(placement, Placement::Group { is_shared: true, .. });
    let mut scores = Vec::new();
    for (index, program) in tester.programs.iter().enumerate() {
        let outcomes = || trials.iter().map(|trial| &trial.outcomes[index]);
        let earns = |outcome: &Outcome| match outcome {
            Outcome::Confirmed(run, _) if run.verdict == Verdict::Pc => {
                Judgement { verdict: Verdict::Ac, ..*run.clone() }.weighed(tester.model.credit).1
            }
            Outcome::Confirmed(run, _) => TestScore { verdict: run.verdict, credit: Credit::Share(0.0) },
            _ => TestScore::FULL,
        };
        let earned = std::iter::repeat_n(TestScore::FULL, first).chain(outcomes().map(earns)).collect_vec();
        let no_grader = |_: &_, _: &_| Err(Fault::problem("only a package has a grader"));
        let after = score::score(&scoring, &earned, &no_grader).ok().and_then(|score| score.total);
        let is_wrong = outcomes().any(|outcome| matches!(outcome, Outcome::Confirmed(..)));
        let Some(after) = after.filter(|_| is_wrong) else { continue };
        scores.extend(program.students.iter().map(|student| NewScore {
            student: accepted[*student].student.clone(),
            before: rounded(prepared.problem.max_score - accepted[*student].lost_for_style),
            after: rounded(after - accepted[*student].lost_for_style),
            max_score: rounded(scoring.best_score()),
            is_exact: !counts_elsewhere
                && outcomes().all(|own| matches!(own, Outcome::Passed | Outcome::Confirmed(..))),
        }));
    }
    scores.sort_by(|a, b| a.student.cmp(&b.student));
    scores
}
