//! A package's groups as a scoring tree: by the legacy grader's flags, or by the new `max_score`.

use anyhow::Result;

use super::data::{Child, Folder};
use super::yaml::Node;
use super::{Reader, Version};
use crate::notice::Name;
use crate::problem::package::mistake;
use crate::score::{Aggregate, CreditRule, CustomGrading, DEFAULT_POINTS, Group, Member, VerdictRule};
use crate::units::rounded;

const LEGACY_KEYS: &[&str] = &["accept_score", "reject_score", "range", "grading", "grader_flags"];
const NEW_KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass", "scoring"];

/// A key of a group's own, under its final name or the drafts'.
fn new_key<'a>(folder: &'a Folder, key: &str, in_drafts: &str) -> Option<&'a Node> {
    let own = folder.settings.own();
    own.get(key).or_else(|| own.get("scoring")?.get(in_drafts))
}

fn any_key<'a>(folders: &[&'a Folder], keys: &[&str]) -> Option<&'a Node> {
    folders.iter().find_map(|folder| keys.iter().find_map(|key| folder.settings.own().get(key)))
}

fn highest_score(folder: &Folder) -> Result<Option<f64>> {
    let range = folder.settings.inherited(&["range"]).map(Node::range).transpose()?;
    Ok(range.map(|(_, high)| high).filter(|high| high.is_finite()))
}

impl Reader<'_> {
    /// Returns whether the score has an upper bound.
    pub(super) fn read_scoring(&mut self, data: &Folder) -> Result<bool> {
        let folders = data.all();
        let legacy = any_key(&folders, LEGACY_KEYS);
        let new = any_key(&folders, NEW_KEYS);
        if !self.metadata.is_scoring {
            if let Some(node) = any_key(&folders, &["accept_score", "max_score", "scoring"]) {
                let text = format!("`{}` is ignored, since the problem's type is not `scoring`", node.key());
                self.problem.warn(Name::SettingIgnored, text);
            }
            self.problem.scoring = self.legacy_group(data)?;
            return Ok(true);
        }
        if let Some(legacy) = legacy
            && let Some(new) = new
        {
            let message =
                format!("`{}` and the legacy `{}` cannot both decide the score", new.key(), legacy.key());
            return Err(new.mistake(message, "keep to one version's keys"));
        }
        let is_legacy = legacy.is_some() || new.is_none() && self.metadata.version == Version::Legacy;
        let (scoring, stated) = match is_legacy {
            true => (self.legacy_group(data)?, highest_score(data)?),
            false => self.new_tree(data)?,
        };
        let is_unbounded =
            |(index, _): (usize, f64)| self.problem.tests[index].credit == CreditRule::Unbounded;
        let is_open_ended = scoring.tests().into_iter().any(is_unbounded);
        let reachable = (!is_open_ended).then(|| rounded(scoring.best_score()));
        self.problem.scoring = scoring;
        self.problem.max_score = stated.or(reachable).unwrap_or(DEFAULT_POINTS);
        match (stated.map(rounded), reachable) {
            (Some(stated), Some(reachable)) if reachable > stated => {
                let message =
                    format!("the groups add up to {reachable}, which is over the full score of {stated}");
                let help = "correct the groups' scores, or the total";
                return Err(mistake(&self.root.join("data"), message, help));
            }
            (Some(stated), Some(reachable)) if reachable < stated => {
                let text = format!("passing every test earns only {reachable} of the {stated} points");
                self.problem.warn(Name::PointsInDoubt, text);
            }
            (None, None) => self.problem.warn(
                Name::PointsInDoubt,
                format!("scores have no upper bound, though they are shown out of {DEFAULT_POINTS}"),
            ),
            _ => {}
        }
        Ok(stated.or(reachable).is_some())
    }

    /// In a pass-fail problem, the same tree gives all the points if its verdict is AC, and else none.
    fn legacy_group(&mut self, folder: &Folder) -> Result<Group> {
        let (mut group, ignores_sample) = legacy_grader(folder, self.metadata.is_scoring)?;
        if group.custom.is_some() && self.problem.grader.is_none() {
            self.read_grader()?;
        }
        let number = |key| folder.settings.inherited(&[key]).map(Node::number).transpose();
        let mut points = number("accept_score")?.unwrap_or(1.0);
        let mut credit = CreditRule::PassFail;
        if !self.metadata.is_scoring {
            let flags = folder.settings.inherited(&["grader_flags"]);
            if matches!(group.verdict_rule, VerdictRule::AlwaysAccept)
                && let Some(node) = flags
            {
                return Err(node.mistake("`always_accept` is not supported in a pass-fail problem", ""));
            }
            points = DEFAULT_POINTS;
            group.aggregate = if group.accepts_if_any_accepted { Aggregate::Max } else { Aggregate::Min };
        } else {
            group.name = folder.name.clone();
            group.points_for_failure = number("reject_score")?.unwrap_or(0.0);
            if self.metadata.validator_scores {
                // The validator gives the points. These only show what the group can reach.
                let sharers = if group.aggregate == Aggregate::Sum { folder.children.len() } else { 1 };
                points = highest_score(folder)?.map_or(1.0, |highest| highest / sharers as f64);
                credit = CreditRule::Unbounded;
            }
        }
        for child in &folder.children {
            match child {
                Child::Test(index) => {
                    self.problem.tests[*index].credit = credit;
                    group.members.push(Member::Test { index: *index, points });
                }
                Child::Folder(inner) if inner.tests().is_empty() && !self.metadata.is_scoring => {}
                Child::Folder(inner) => {
                    let is_ignored = ignores_sample && inner.name == "sample";
                    group.members.push(Member::Group(Group { is_ignored, ..self.legacy_group(inner)? }));
                }
            }
        }
        Ok(group)
    }

    /// The tree, and its full score unless that is unbounded.
    fn new_tree(&mut self, data: &Folder) -> Result<(Group, Option<f64>)> {
        let Some(secret) = data.subfolder("secret").filter(|secret| !secret.tests().is_empty()) else {
            return Err(mistake(&self.root.join("data"), "a scoring problem needs tests in data/secret", ""));
        };
        let groups: Vec<_> = secret.subfolders().filter(|folder| folder.has_settings_file).collect();
        let mut others = data.all();
        others.retain(|folder| !["sample", "secret"].contains(&&*folder.name));
        others.retain(|folder| groups.iter().all(|group| group.name != folder.name));
        if let Some(node) = any_key(&others, NEW_KEYS) {
            let help = "only data/secret and the folders directly in it are scored";
            return Err(node.mistake(format!("`{}` is not supported here", node.key()), help));
        }
        let grouped: usize = groups.iter().map(|group| group.tests().len()).sum();
        if !groups.is_empty() && grouped < secret.tests().len() {
            let path = self.root.join("data/secret");
            let help = "put each test in a folder that has a test_group.yaml";
            return Err(mistake(&path, "this has groups, but some tests are not in any of them", help));
        }
        let samples = data.subfolder("sample").map(Folder::tests).unwrap_or_default();
        samples.iter().for_each(|&index| self.problem.tests[index].credit = CreditRule::UpTo(0.0));
        let mut earlier = vec!["sample".to_owned()];
        let most = max_score(secret, Some(DEFAULT_POINTS))?;
        let mut top = self.group(secret, most, "sum", &earlier)?;
        let is_all_or_nothing = aggregation(secret, "sum")? == "pass-fail";
        if !groups.is_empty() && !is_all_or_nothing {
            top.members.clear();
            for folder in groups {
                let own = max_score(folder, None)?;
                if own.is_none() && most.is_some() {
                    return Err(folder.settings.own().mistake("this group needs a `max_score`", ""));
                }
                top.members.push(Member::Group(self.group(folder, own, "pass-fail", &earlier)?));
                earlier.push(folder.name.clone());
            }
        }
        let sample = Group::of_tests("sample", &samples, 0.0, Aggregate::Min);
        let sample = Group { is_ignored: samples.is_empty(), ..sample };
        Ok((Group { members: vec![Member::Group(sample), Member::Group(top)], ..Group::default() }, most))
    }

    fn group(
        &mut self,
        folder: &Folder,
        most: Option<f64>,
        default: &str,
        earlier: &[String],
    ) -> Result<Group> {
        let tests = folder.tests();
        let how = aggregation(folder, default)?;
        if how == "pass-fail" && most.is_none() {
            return Err(folder.settings.own().mistake("a pass-fail group needs a `max_score`", ""));
        }
        let aggregate = if how == "sum" { Aggregate::Sum } else { Aggregate::Min };
        let mut group = Group::of_tests(&folder.name, &tests, most.unwrap_or(DEFAULT_POINTS), aggregate);
        for (index, points) in group.tests() {
            self.problem.tests[index].group = folder.name.clone();
            self.problem.tests[index].credit = match most {
                _ if how == "pass-fail" => CreditRule::PassFail,
                Some(_) => CreditRule::UpTo(points),
                None => CreditRule::Unbounded,
            };
        }
        let required = |in_drafts| new_key(folder, "require_pass", in_drafts);
        if let Some(node) = required("require_pass").or(required("require-pass")) {
            group.requires = node.words()?;
            if let Some(name) = group.requires.iter().find(|name| !earlier.contains(name)) {
                let help = format!("name one of: {}", earlier.join(", "));
                return Err(node.mistake(format!("there is no earlier group `{name}`"), &help));
            }
        }
        Ok(group)
    }
}

/// `None` if it is unbounded.
fn max_score(folder: &Folder, default: Option<f64>) -> Result<Option<f64>> {
    match new_key(folder, "max_score", "score") {
        None => Ok(default),
        Some(node) if node.text()? == "unbounded" => Ok(None),
        Some(node) if node.number()? < 0.0 => Err(node.must_be("0 or more")),
        Some(node) => node.number().map(Some),
    }
}

fn aggregation<'a>(folder: &'a Folder, default: &'a str) -> Result<&'a str> {
    match new_key(folder, "score_aggregation", "aggregation") {
        None => Ok(default),
        Some(node) if matches!(node.text()?, "pass-fail" | "sum" | "min") => node.text(),
        Some(node) => Err(node.must_be("pass-fail, sum or min")),
    }
}

/// An empty group that folds as the legacy grader would, and whether it leaves the samples out.
fn legacy_grader(folder: &Folder, is_scoring: bool) -> Result<(Group, bool)> {
    let setting = |key| folder.settings.inherited(&[key]);
    let stops_at_failure = match setting("on_reject") {
        Some(node) if !matches!(node.text()?, "break" | "continue") => {
            return Err(node.must_be("break or continue"));
        }
        Some(node) => node.text()? == "break",
        None => true,
    };
    let mut group = Group { stops_at_failure, verdict_rule: VerdictRule::WorstError, ..Group::default() };
    if let Some(node) = setting("grading")
        && node.text()? != "default"
    {
        if node.text()? != "custom" {
            return Err(node.must_be("default or custom"));
        }
        let args = setting("grader_flags").map_or(Ok(Vec::new()), Node::words)?;
        let range = setting("range").map_or(Ok((f64::NEG_INFINITY, f64::INFINITY)), Node::range)?;
        group.custom = Some(CustomGrading { args, range, is_pass_fail: !is_scoring });
        return Ok((group, false));
    }
    let mut ignores_sample = false;
    let Some(flags) = setting("grader_flags") else { return Ok((group, false)) };
    for flag in flags.words()? {
        match flag.as_str() {
            // The second is its old name.
            "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstError,
            "first_error" => group.verdict_rule = VerdictRule::FirstError,
            "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
            "accept_if_any_accepted" => group.accepts_if_any_accepted = true,
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Average,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "ignore_sample" => ignores_sample = true,
            _ => return Err(flags.mistake(format!("the default grader has no flag `{flag}`"), "")),
        }
    }
    Ok((group, ignores_sample))
}
