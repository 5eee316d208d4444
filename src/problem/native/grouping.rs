//! A manifest's `[[group]]` tables: which tests each has, their order and their points.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;

use super::{Reader, list, suggestion};
use crate::notice::Name;
use crate::problem::manifest::{self, Scoring};
use crate::problem::parts::Part;
use crate::problem::{NEW_TESTS_FOLDER, Placement, is_sample};
use crate::score::{Aggregate, CreditRule, DEFAULT_POINTS, Group, Member, ROUNDING, in_required_order};
use crate::units::decimal;

/// A `[[group]]` that has been read, but has not been given its tests yet.
struct Draft {
    /// Its place in the manifest, as a key.
    position: String,
    name: String,
    patterns: Vec<String>,
    globs: GlobSet,
    points: Option<f64>,
    aggregate: Aggregate,
    requires: Vec<String>,
    /// These are scored before any group, so they do not affect the order.
    required_parts: Vec<String>,
    visible: Option<bool>,
}

impl Draft {
    /// A glob that matches a folder takes the tests in it.
    fn has(&self, test: &str) -> bool {
        self.globs.is_match(test) || test.match_indices('/').any(|(end, _)| self.globs.is_match(&test[..end]))
    }
}

impl Reader<'_> {
    pub(super) fn read_groups(&mut self, written: Vec<manifest::Group>, points: Option<f64>) {
        let reserved = self.problem.parts.iter().map(Part::points).sum();
        if written.is_empty() {
            self.share_among_tests(points, reserved);
        } else {
            let drafts =
                (0..).zip(written).filter_map(|(position, group)| self.draft(position, group)).collect();
            let drafts = self.in_required_order(drafts);
            self.assign_tests(drafts, points, reserved);
        }
        for test in &mut self.problem.tests {
            test.visible =
                self.test_settings.get(&test.name).and_then(|own| own.visible).unwrap_or(test.visible);
        }
        for (index, points) in self.problem.scoring.tests().into_iter().rev() {
            self.problem.tests[index].credit = CreditRule::UpTo(points);
        }
    }

    fn group_mistake(&mut self, draft: &Draft, key: &str, message: String, help: impl Into<String>) {
        self.mistake(&["group", &draft.position, key], message, help);
    }

    fn draft(&mut self, position: usize, group: manifest::Group) -> Option<Draft> {
        let position = position.to_string();
        let Some(name) = group.name else {
            let help = "add `name = \"small\"`, using the name of the folder that holds its tests";
            self.mistake(&["group", &position], "this group has no name", help);
            return None;
        };
        let is_at_top = self.problem.tests.iter().any(|test| test.name.starts_with(&format!("{name}/")));
        let folder = || vec![format!("{}{}/**", if is_at_top { "" } else { "**/" }, globset::escape(&name))];
        let mut globs = GlobSetBuilder::new();
        let patterns = group.tests.map_or_else(folder, |tests| tests.into_list());
        for pattern in &patterns {
            let glob = GlobBuilder::new(pattern.trim_end_matches('/')).build();
            let glob = glob.map_err(|error| (error.to_string(), "write one such as \"large/*\"".into()));
            globs.add(self.ok_or_report(&["group", &position, "tests"], glob)?);
        }
        let is_of_samples = is_sample(&name);
        Some(Draft {
            position,
            name,
            patterns,
            globs: globs.build().ok()?,
            points: group.points.map(|points| points.0).or(is_of_samples.then_some(0.0)),
            aggregate: if group.scoring == Some(Scoring::Each) { Aggregate::Sum } else { Aggregate::Min },
            requires: list(group.requires),
            required_parts: Vec::new(),
            visible: group.visible,
        })
    }

    fn in_required_order(&mut self, mut waiting: Vec<Draft>) -> Vec<Draft> {
        let names: Vec<_> = waiting.iter().map(|draft| draft.name.clone()).collect();
        let parts: Vec<_> = self
            .problem
            .parts
            .iter()
            .filter(|part| !part.follows_runs())
            .map(|part| part.name().to_owned())
            .collect();
        let known: Vec<_> = names.iter().chain(&parts).map(String::as_str).collect();
        for (index, draft) in waiting.iter_mut().enumerate() {
            if names[..index].contains(&draft.name) {
                let message = format!("two groups are called `{}`", draft.name);
                self.group_mistake(draft, "name", message, "rename one of them");
            }
            draft.required_parts = draft.requires.extract_if(.., |name| parts.contains(name)).collect();
            for unknown in draft.requires.extract_if(.., |name| !names.contains(name)).collect_vec() {
                let help = suggestion(&unknown, &known);
                self.group_mistake(draft, "requires", format!("there is no group `{unknown}`"), help);
            }
        }
        let mut ordered = in_required_order(&mut waiting, |draft| (&draft.name, &draft.requires));
        if let Some(draft) = waiting.first() {
            let message =
                format!("the groups that `{}` requires depend on each other in a circle", draft.name);
            self.group_mistake(draft, "requires", message, "remove one of the requirements");
        }
        ordered.extend(waiting);
        ordered
    }

    fn assign_tests(&mut self, drafts: Vec<Draft>, total: Option<f64>, mut reserved: f64) {
        let first_group = |name: &str| drafts.iter().position(|draft| draft.has(name));
        // The tests are in natural order, which a stable sort keeps within each group.
        let rank = |name: &str| (!is_sample(name)).then(|| first_group(name).unwrap_or(usize::MAX));
        self.problem.tests.sort_by_cached_key(|test| rank(&test.name));
        let mut with_own_points = Vec::new();
        for (index, name) in self.problem.tests.iter().map(|test| test.name.clone()).enumerate().collect_vec()
        {
            let Some(points) = self.points_of(&name) else { continue };
            if let Some(group) = first_group(&name) {
                let message = format!("`{name}` is in the group `{}`", drafts[group].name);
                let position = self.test_settings[&name].position.clone();
                self.mistake(&["test", &position, "points"], message, "give the points to the group");
            }
            with_own_points.push(Member::Test { index, points });
            reserved += points;
        }
        let share = self.share_of_rest(&drafts, total, reserved);
        for draft in &drafts {
            let Draft { name, requires, points, aggregate, .. } = draft;
            let indices: Vec<_> = self.problem.tests.iter().positions(|test| draft.has(&test.name)).collect();
            if indices.is_empty() {
                let help =
                    format!("put its tests in a folder `{name}`, or name them with `tests = [\"glob\"]`");
                self.group_mistake(draft, "name", format!("group `{name}` has no tests"), help);
            }
            let group = Group::of_tests(name, &indices, points.unwrap_or(share), *aggregate);
            let requires = [&requires[..], &draft.required_parts].concat();
            self.problem.scoring.members.push(Member::Group(Group { requires, ..group }));
        }
        self.problem.scoring.members.extend(with_own_points);
        self.problem.max_score =
            reserved + drafts.iter().map(|draft| draft.points.unwrap_or(share)).sum::<f64>();

        let mut outside = Vec::new();
        for test in &mut self.problem.tests {
            let own: Vec<_> = drafts.iter().filter(|draft| draft.has(&test.name)).collect();
            // Where groups disagree, the test stays hidden.
            test.visible = own.iter().filter_map(|draft| draft.visible).min().unwrap_or(test.visible);
            test.credit = CreditRule::UpTo(0.0);
            match own.first() {
                Some(draft) => test.group = draft.name.clone(),
                None if self.test_settings.get(&test.name).is_some_and(|own| own.points.is_some()) => {}
                None if !is_sample(&test.name) => outside.push(test.name.clone()),
                None => {}
            }
        }
        self.problem.warn_of(Name::PointsInDoubt, "tests in no group earn nothing", &outside);
        self.problem.placement =
            self.placement_among(&drafts, share).or_else(|| self.placement_with_own_points());
    }

    /// In the last hidden group that has points, or else in the last that has any.
    fn placement_among(&self, drafts: &[Draft], share: f64) -> Option<Placement> {
        let is_hidden =
            |draft: &Draft| self.problem.tests.iter().any(|test| draft.has(&test.name) && !test.visible);
        let position = |draft: &Draft| draft.position.parse::<usize>().unwrap_or(0);
        let with_points = drafts.iter().filter(|draft| draft.points.unwrap_or(share) > 0.0);
        let group = with_points.max_by_key(|draft| (is_hidden(draft), position(draft)))?;
        let names = Vec::from_iter((1..100).map(|number| format!("{NEW_TESTS_FOLDER}/{number}")));
        let others = drafts
            .iter()
            .filter(|own| own.name != group.name && names.iter().any(|name| own.has(name)))
            .collect_vec();
        Some(Placement::Group {
            position: position(group),
            name: group.name.clone(),
            patterns: (!names.iter().all(|name| group.has(name))).then(|| group.patterns.clone()),
            may_be_visible: others.iter().chain([&group]).any(|own| own.visible == Some(true)),
            is_shared: !others.is_empty(),
        })
    }

    /// The points of each group that states none. `reserved` is what single tests and the other parts get.
    fn share_of_rest(&mut self, drafts: &[Draft], total: Option<f64>, reserved: f64) -> f64 {
        let stated: f64 = drafts.iter().filter_map(|draft| draft.points).sum();
        let unstated = drafts.iter().filter(|draft| draft.points.is_none()).count();
        let rest = total.unwrap_or(DEFAULT_POINTS.max(stated + reserved)) - stated - reserved;
        if total.is_some() && (rest < -ROUNDING || unstated == 0 && rest > ROUNDING) {
            let others = if reserved > 0.0 { " and the others" } else { "" };
            let sum = decimal(stated + reserved, 2);
            let message =
                format!("the groups' points{others} add up to {sum}, which differs from this total");
            self.mistake(&["points"], message, "remove this key, or change the groups' points");
        }
        if total.is_none() && reserved > 0.0 && (stated - DEFAULT_POINTS).abs() < ROUNDING {
            let sum = decimal(stated + reserved, 2);
            let text = format!(
                "the groups have 100 points, and with the others that makes {sum}; \
                 if you mean that, write `points = {sum}`"
            );
            self.problem.warn(Name::PointsInDoubt, text);
        }
        let lacking = drafts.iter().find(|draft| draft.points.is_none());
        if let Some(draft) = lacking
            && total.is_none()
            && (stated > 0.0 || rest < ROUNDING)
        {
            let message = format!("group `{}` has no points, though others have", draft.name);
            self.group_mistake(draft, "name", message, "give it `points`, or give the problem its total");
        }
        rest.max(0.0) / unstated.max(1) as f64
    }
}
