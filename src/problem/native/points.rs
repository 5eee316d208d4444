//! The points of tests that are in no group.

use itertools::Itertools;

use super::Reader;
use crate::problem::Placement;
use crate::score::{DEFAULT_POINTS, Member, ROUNDING};
use crate::units::decimal;

impl Reader<'_> {
    /// A new test is then worth as much as the least of those that are worth anything.
    pub(super) fn placement_with_own_points(&self) -> Option<Placement> {
        let stated = self.problem.tests.iter().filter_map(|test| self.points_of(&test.name));
        stated.filter(|points| *points > 0.0).reduce(f64::min).map(Placement::Own)
    }

    /// For a problem without groups. The tests that state no points share what the others and `reserved` leave.
    pub(super) fn share_among_tests(&mut self, total: Option<f64>, reserved: f64) {
        let own: Vec<_> = self.problem.tests.iter().map(|test| self.points_of(&test.name)).collect();
        let stated = reserved + own.iter().flatten().sum::<f64>();
        let unstated = own.iter().filter(|own| own.is_none()).count();
        let max_score = total.unwrap_or(if unstated == 0 { stated } else { DEFAULT_POINTS });
        let rest = max_score - stated;
        let stated_text = decimal(stated, 2);
        if let Some(index) = own.iter().position(Option::is_none)
            && stated > 0.0
            && rest < ROUNDING
        {
            let name = &self.problem.tests[index].name;
            let most = decimal(max_score, 2);
            let message =
                format!("no points are left for `{name}`: {stated_text} of {most} are given elsewhere");
            let first = self
                .test_settings
                .values()
                .filter(|own| own.points.is_some())
                .map(|own| own.position.clone())
                .min();
            let help = "give every test its `points`, or raise the problem's `points`";
            match (total.is_some(), first) {
                (false, Some(position)) => self.mistake(&["test", &position, "points"], message, help),
                (false, None) => self.mistake(self.problem.parts[0].keys_of_points(), message, help),
                (true, _) => self.mistake(&["points"], message, help),
            }
        } else if unstated == 0
            && (!own.is_empty() || !self.problem.parts.is_empty())
            && rest.abs() > ROUNDING
        {
            let message = format!("the tests' points add up to {stated_text}, which differs from this total");
            self.mistake(&["points"], message, "remove this key, or change the tests' points");
        }
        let member = |(index, own): (usize, &Option<f64>)| Member::Test {
            index,
            points: own.unwrap_or(rest / unstated as f64),
        };
        let sharing = Vec::from_iter(own.iter().positions(Option::is_none));
        self.problem.placement = match sharing.is_empty() {
            true => self.placement_with_own_points(),
            false => Some(Placement::Shared(sharing)),
        };
        self.problem.scoring.members = own.iter().enumerate().map(member).collect();
        self.problem.max_score = max_score;
    }
}
