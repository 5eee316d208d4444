//! Adding what tests earn up to a [`Score`], by a problem's tree of groups.

mod groups;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::groups::{
    Aggregate, CustomGrading, DEFAULT_POINTS, Group, Member, ROUNDING, VerdictRule, in_required_order,
};
use crate::fault::Fault;
use crate::units::rounded;
use crate::verdict::Verdict;

/// What a score from a checker means on a test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CreditRule {
    /// The test is worth this much, and a checker may give a share of it or up to that many points.
    UpTo(f64),
    /// As `UpTo`, but testlib's `points` are points rather than a share.
    PointsUpTo(f64),
    /// testlib's `points` are a percentage of what the test is worth.
    Percent,
    /// A score is the checker's mistake.
    PassFail,
    /// The checker must give points, and any number is a pass.
    Unbounded,
}

/// What a test earns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Credit {
    /// This part of the test's points.
    Share(f64),
    /// This many points.
    Points(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct TestScore {
    pub verdict: Verdict,
    pub credit: Credit,
}

impl TestScore {
    pub const FULL: Self = Self { verdict: Verdict::Ac, credit: Credit::Share(1.0) };
    const NONE: Self = Self { verdict: Verdict::Wa, credit: Credit::Share(0.0) };
}

pub struct Score {
    /// `None` if a judge error or a skipped test leaves it unknown.
    pub total: Option<f64>,
    /// Each group that directly holds tests, other than the top one.
    pub groups: Vec<(String, Option<f64>)>,
    /// The top group's verdict, in which partial credit is a pass.
    pub overall: Verdict,
    /// What it was added up from.
    pub earned: Vec<TestScore>,
}

/// What a test or a group hands to the group above it.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub verdict: Verdict,
    pub points: f64,
}

/// Has a package's own grader fold a group's members.
pub type Grader<'a> = &'a dyn Fn(&CustomGrading, &[Outcome]) -> Result<Outcome, Fault>;

/// The verdict of a submission: JE if any test is, else that of its first failed test.
pub fn verdict(earned: &[TestScore]) -> Verdict {
    let verdicts = || earned.iter().map(|one| one.verdict);
    let judge_error = verdicts().find(|verdict| *verdict == Verdict::Je);
    judge_error.or(verdicts().find(|verdict| verdict.is_failure())).unwrap_or(Verdict::Ac)
}

/// A score is known if it comes out the same whether the open tests pass or fail.
pub fn score(root: &Group, earned: &[TestScore], grader: Grader) -> Result<Score, Fault> {
    let is_open = |one: &TestScore| matches!(one.verdict, Verdict::Skip | Verdict::Je);
    let supposing = |supposed: TestScore| {
        let earned = earned.iter().map(|one| if is_open(one) { supposed } else { *one }).collect();
        let mut fold = Fold { earned, grader, passed: BTreeSet::new(), groups: Vec::new() };
        fold.group(root).map(|top| (top, fold.groups))
    };
    let (low, low_groups) = supposing(TestScore::NONE)?;
    // A test that is scored in points could have earned any number of them, which a grader may refuse.
    let has_points = earned.iter().any(|one| matches!(one.credit, Credit::Points(_)));
    let credit = if has_points { Credit::Points(1e9) } else { Credit::Share(1.0) };
    let high = supposing(TestScore { credit, ..TestScore::FULL }).ok();
    let known = |low: f64, high: Option<f64>| (high.map(rounded) == Some(rounded(low))).then(|| rounded(low));
    let group = |(index, (name, low)): (usize, (&str, f64))| {
        (name.to_owned(), known(low, high.as_ref().map(|(_, groups)| groups[index].1)))
    };
    let has_error = verdict(earned) == Verdict::Je;
    Ok(Score {
        total: if has_error { None } else { known(low.points, high.as_ref().map(|(top, _)| top.points)) },
        groups: low_groups
            .into_iter()
            .enumerate()
            .map(group)
            .filter(|(name, _)| *name != root.name)
            .collect(),
        overall: if has_error { Verdict::Je } else { low.verdict },
        earned: earned.into(),
    })
}

/// What each of [`Score::groups`] earns if every test is passed.
pub fn most_per_group(root: &Group, tests: usize) -> Vec<f64> {
    let best = |grading: &CustomGrading, members: &[Outcome]| {
        Ok(Outcome {
            verdict: Verdict::Ac,
            points: grading.best(members.iter().map(|member| member.points).sum()),
        })
    };
    let groups =
        score(root, &vec![TestScore::FULL; tests], &best).map(|score| score.groups).unwrap_or_default();
    groups.into_iter().map(|(_, most)| most.unwrap_or(0.0)).collect()
}

struct Fold<'a> {
    earned: Vec<TestScore>,
    grader: Grader<'a>,
    passed: BTreeSet<&'a str>,
    groups: Vec<(&'a str, f64)>,
}

#[derive(Clone, Copy)]
struct Folded {
    verdict: Verdict,
    points: f64,
    is_flawless: bool,
}

impl<'a> Fold<'a> {
    fn group(&mut self, group: &'a Group) -> Result<Folded, Fault> {
        let mut counted = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let (folded, is_ignored) = match member {
                Member::Test { index, points } => (self.test(*index, *points, group), false),
                Member::Group(child) => (self.group(child)?, child.is_ignored),
            };
            if !has_stopped && !is_ignored {
                counted.push(folded);
                has_stopped = group.stops_at_failure && folded.verdict != Verdict::Ac;
            }
        }
        let is_unlocked = group.requires.iter().all(|name| self.passed.contains(name.as_str()));
        let Outcome { verdict, points } = match &group.custom {
            Some(grading) if !counted.is_empty() => {
                let members =
                    counted.iter().map(|&Folded { verdict, points, .. }| Outcome { verdict, points });
                (self.grader)(grading, &members.collect::<Vec<_>>())?
            }
            _ => {
                let earned = counted.iter().map(|member| member.points).collect();
                Outcome { verdict: group_verdict(group, &counted), points: group.aggregate.of(earned) }
            }
        };
        let points = if is_unlocked { points } else { 0.0 };
        let is_flawless = is_unlocked && counted.iter().all(|member| member.is_flawless);
        if is_flawless {
            self.passed.insert(&group.name);
        }
        if !group.is_ignored && group.members.iter().any(|member| matches!(member, Member::Test { .. })) {
            self.groups.push((&group.name, points));
        }
        Ok(Folded { verdict, points, is_flawless })
    }

    fn test(&self, index: usize, worth: f64, group: &Group) -> Folded {
        let TestScore { verdict, credit } = self.earned[index];
        let (verdict, points) = match (verdict, credit) {
            (Verdict::Ac | Verdict::Pc, Credit::Share(share)) => (Verdict::Ac, worth * share),
            (Verdict::Ac | Verdict::Pc, Credit::Points(points)) => (Verdict::Ac, points),
            _ => (verdict, group.points_for_failure),
        };
        Folded { verdict, points, is_flawless: self.earned[index].verdict == Verdict::Ac }
    }
}

fn group_verdict(group: &Group, members: &[Folded]) -> Verdict {
    use Verdict::{Ac, Mle, Ole, Pe, Rte, Tle, Wa};
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    match group.verdict_rule {
        _ if group.accepts_if_any_accepted && has(&Ac) => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::FirstError => members.iter().map(|member| member.verdict).find(|verdict| *verdict != Ac),
        VerdictRule::WorstError => [Rte, Mle, Tle, Ole, Wa, Pe].into_iter().find(has),
    }
    .unwrap_or(Ac)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Groups of two tests: `small` for 30 (all), `large` for 70 (each), which requires it.
    fn total(earned: &str) -> Option<f64> {
        let group = |name: &str, first, points, aggregate| {
            let members = [first, first + 1].map(|index| Member::Test { index, points }).into();
            Group { name: name.into(), members, aggregate, ..Group::default() }
        };
        let large = Group { requires: vec!["small".into()], ..group("large", 2, 35.0, Aggregate::Sum) };
        let members = [group("small", 0, 30.0, Aggregate::Min), large].map(Member::Group).into();
        let one = |letter| match letter {
            '.' => TestScore::FULL,
            'P' => TestScore { verdict: Verdict::Pc, credit: Credit::Share(1.0 / 3.0) },
            'S' => TestScore { verdict: Verdict::Skip, ..TestScore::NONE },
            'J' => TestScore { verdict: Verdict::Je, ..TestScore::NONE },
            _ => TestScore::NONE,
        };
        score(
            &Group { members, ..Group::default() },
            &earned.chars().map(one).collect::<Vec<_>>(),
            &|_, _| Err(Fault::problem("no grader")),
        )
        .unwrap()
        .total
    }

    #[test]
    fn groups_add_up() {
        for (earned, expected) in
            [("....", 100.0), ("...W", 65.0), ("...P", 76.67), ("W...", 0.0), ("P...", 10.0)]
        {
            assert_eq!(total(earned), Some(expected), "{earned}");
        }
    }

    #[test]
    fn a_score_is_null_only_when_it_is_unknown_or_has_a_judge_error() {
        assert_eq!(["WSSS", "..WS", "W..J"].map(total), [Some(0.0), None, None]);
    }
}
