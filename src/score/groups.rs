//! [`Group`]: the tree by which tests add up to a score.

use serde::Serialize;

pub const DEFAULT_POINTS: f64 = 100.0;
/// Points that differ by less are the same once they are rounded.
pub const ROUNDING: f64 = 0.005;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    /// What a failed test earns.
    pub points_for_failure: f64,
    /// Whether the members after the first failed one are left out.
    pub stops_at_failure: bool,
    /// Earlier groups that must be passed for this one to earn anything.
    pub requires: Vec<String>,
    /// Whether its parent leaves it out, as packages do with samples.
    pub is_ignored: bool,
    /// Decides the verdict that a package's labels speak of. A student's verdict does not use it.
    pub verdict_rule: VerdictRule,
    pub accepts_if_any_accepted: bool,
    /// The problem's grader folds its members, in place of the rules above.
    pub custom: Option<CustomGrading>,
}

/// How a package's own grader is called for one group.
#[derive(Clone, Debug, Serialize)]
pub struct CustomGrading {
    pub args: Vec<String>,
    /// The lowest and the highest score that it may give.
    pub range: (f64, f64),
    /// Only its verdict counts.
    pub is_pass_fail: bool,
}

impl CustomGrading {
    /// The most that it can give, as far as that is known without running it. `sum` is that of the members.
    pub fn best(&self, sum: f64) -> f64 {
        match self.range {
            _ if self.is_pass_fail => DEFAULT_POINTS,
            (_, highest) if highest.is_finite() => highest,
            _ => sum,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub enum Member {
    /// An index into the problem's tests, and what passing it earns.
    Test {
        index: usize,
        points: f64,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

impl Aggregate {
    /// Zero for no points at all.
    pub fn of(self, points: Vec<f64>) -> f64 {
        let count = points.len() as f64;
        let points = points.into_iter();
        match self {
            Self::Sum => points.reduce(|a, b| a + b),
            Self::Average => points.reduce(|a, b| a + b).map(|sum| sum / count),
            Self::Min => points.reduce(f64::min),
            Self::Max => points.reduce(f64::max),
        }
        .unwrap_or(0.0)
    }
}

impl Group {
    /// What passing every test earns.
    pub fn best_score(&self) -> f64 {
        let best = |member: &Member| match member {
            Member::Test { points, .. } => Some(*points),
            Member::Group(group) => (!group.is_ignored).then(|| group.best_score()),
        };
        let points = self.aggregate.of(self.members.iter().filter_map(best).collect());
        self.custom.as_ref().map_or(points, |grading| grading.best(points))
    }

    /// With `Min`, the worst test decides how much of `points` is earned; with `Sum`, they are spread evenly.
    pub fn of_tests(name: &str, tests: &[usize], points: f64, aggregate: Aggregate) -> Self {
        let points = if aggregate == Aggregate::Sum { points / tests.len() as f64 } else { points };
        let members = tests.iter().map(|&index| Member::Test { index, points }).collect();
        Self { name: name.into(), members, aggregate, ..Self::default() }
    }

    /// Whether its verdict can be AC though a test that counts has failed.
    pub fn can_forgive(&self) -> bool {
        self.accepts_if_any_accepted
            || self.custom.is_some()
            || self.verdict_rule == VerdictRule::AlwaysAccept
            || self.members.iter().any(|member| matches!(member, Member::Group(group) if group.can_forgive()))
    }

    /// Every test below it, with its points.
    pub fn tests(&self) -> Vec<(usize, f64)> {
        let below = |member: &Member| match member {
            Member::Test { index, points } => vec![(*index, *points)],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(below).collect()
    }
}

/// Takes out of `waiting` each item after those that it requires. An item that is left behind is part of
/// a circle, or requires something that is not there.
pub fn in_required_order<T>(waiting: &mut Vec<T>, parts: fn(&T) -> (&str, &[String])) -> Vec<T> {
    let mut ordered = Vec::new();
    let is_done = |name: &str, ordered: &[T]| ordered.iter().any(|done| parts(done).0 == name);
    let is_ready = |item: &T, ordered: &[T]| parts(item).1.iter().all(|name| is_done(name, ordered));
    while let Some(next) = waiting.iter().position(|item| is_ready(item, &ordered)) {
        ordered.push(waiting.remove(next));
    }
    ordered
}
