//! A Polygon testset's points and groups, as a scoring tree.

use anyhow::Result;
use itertools::Itertools;

use super::xml::Element;
use crate::notice::Name;
use crate::problem::Problem;
use crate::score::{Aggregate, CreditRule, DEFAULT_POINTS, Group, Member, in_required_order};
use crate::units::rounded;

pub fn read(judging: Element, testset: Element, problem: &mut Problem) -> Result<()> {
    let points = testset.all("tests/test").into_iter().map(|test| Ok(test.points()?.unwrap_or(0.0)));
    let points = points.collect::<Result<Vec<_>>>()?;
    let declared = testset.all("groups/group");
    let names = declared.iter().filter_map(|group| group.attribute("name"));
    let names = names.chain(problem.tests.iter().map(|test| &*test.group)).unique();
    let mut credits = vec![CreditRule::PassFail; points.len()];
    let mut waiting = Vec::new();
    for name in names {
        let tests: Vec<_> = (0..points.len()).filter(|&index| problem.tests[index].group == name).collect();
        let element = declared.iter().copied().find(|group| group.attribute("name") == Some(name));
        waiting.push(group(name, element, &tests, &points, &mut credits)?);
    }
    let ordered = in_required_order(&mut waiting, |group| (&group.name, &group.requires));
    if let Some(stuck) = waiting.first() {
        let message = format!("group `{}` depends on a group that is not there, or on itself", stuck.name);
        return Err(testset.required("groups")?.mistake(message, ""));
    }
    let scoring = Group { members: ordered.into_iter().map(Member::Group).collect(), ..Group::default() };
    match rounded(scoring.best_score()) {
        0.0 => {
            let all: Vec<_> = (0..points.len()).collect();
            problem.scoring = Group::of_tests("", &all, DEFAULT_POINTS, Aggregate::Min);
        }
        best => {
            problem.scoring = scoring;
            problem.max_score = best;
            problem.tests.iter_mut().zip(credits).for_each(|(test, credit)| test.credit = credit);
        }
    }
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        problem.tests.iter_mut().for_each(|test| test.credit = CreditRule::Percent);
        if declared.iter().any(|group| group.attribute("points-policy") == Some("complete-group")) {
            let warning = "a complete group earns the lowest percentage that the checker gives in it";
            problem.warn(Name::PointsInDoubt, warning);
        }
    }
    Ok(())
}

/// Also says in `credits` what a checker's score means on its tests.
fn group(
    name: &str,
    element: Option<Element>,
    tests: &[usize],
    points: &[f64],
    credits: &mut [CreditRule],
) -> Result<Group> {
    let mut group = match element.map(|element| (element, element.attribute("points-policy"))) {
        Some((element, Some("complete-group"))) => {
            let stated = element.points()?.filter(|stated| *stated > 0.0);
            let worth = stated.unwrap_or_else(|| tests.iter().map(|&index| points[index]).sum());
            Group::of_tests(name, tests, worth, Aggregate::Min)
        }
        None | Some((_, None | Some("each-test"))) => {
            let members = tests.iter().map(|&index| Member::Test { index, points: points[index] }).collect();
            Group { name: name.into(), members, ..Group::default() }
        }
        Some((element, Some(policy))) => {
            return Err(element.mistake(format!("the points policy `{policy}` is not supported"), ""));
        }
    };
    for (index, worth) in group.tests() {
        // What a part of one test's points makes of a complete group is not documented, so it is not guessed.
        if group.aggregate == Aggregate::Sum || worth == 0.0 {
            credits[index] = CreditRule::PointsUpTo(worth);
        }
    }
    let dependencies = element.iter().flat_map(|element| element.all("dependencies/dependency"));
    group.requires =
        dependencies.filter_map(|dependency| dependency.attribute("group")).map(str::to_owned).collect();
    Ok(group)
}
