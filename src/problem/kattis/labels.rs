//! [`Labels`]: what is expected of a solution, by its folder, `submissions.yaml` or a tag in its source.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use regex_lite::Regex;

use super::Version;
use super::yaml::Node;
use crate::notice::Name;
use crate::problem::expectation::{ACCEPTED, CRASHED, Rule, TOO_SLOW, WRONG};
use crate::problem::{Bound, Expectation, Problem};
use crate::text::is_among;
use crate::verdict::Verdict;

const STANDARD_FOLDERS: &[&str] = &["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const PROGRAM_KEYS: &str = "language entrypoint authors model_solution";

pub struct Labels<'a> {
    /// The entries of `submissions.yaml`.
    entries: Vec<(Regex, &'a Node)>,
    /// Whether every solution that may not time out bears on the limit, and not only the accepted ones.
    times_all: bool,
    has_full_score: bool,
}

/// A rule, and what it implies about the time limit.
struct Clause {
    rule: Rule,
    bound: Option<Bound>,
}

impl<'a> Labels<'a> {
    pub fn new(file: &'a Node, version: Version, has_full_score: bool) -> Result<Self> {
        let entries = file.entries()?.iter().map(|entry| Ok((glob(entry)?, entry))).collect::<Result<_>>()?;
        Ok(Self { entries, times_all: version == Version::Final, has_full_score })
    }

    fn matching(&self, solution: &str) -> impl Iterator<Item = &'a Node> {
        self.entries.iter().filter(move |(glob, _)| glob.is_match(solution)).map(|(_, entry)| *entry)
    }

    pub fn setting(&self, solution: &str, key: &str) -> Result<Option<&'a str>> {
        self.matching(solution).filter_map(|entry| entry.get(key)).last().map(Node::text).transpose()
    }

    /// `None` if nothing says what is expected of it.
    pub fn expectation(
        &self,
        solution: &str,
        source: &str,
        problem: &mut Problem,
    ) -> Result<Option<Expectation>> {
        let folder = solution.split_once('/').map_or("", |(folder, _)| folder);
        let tagged = if STANDARD_FOLDERS.contains(&folder) { None } else { tagged(source) };
        let is_tagged = tagged.is_some();
        let usual = tagged.or_else(|| Expectation::of_folder(folder));
        if usual.is_none() && self.matching(solution).next().is_none() {
            return Ok(None);
        }
        let label = if folder.is_empty() { "submissions.yaml says" } else { folder };
        let mut expected = usual.unwrap_or(Expectation { label: label.into(), ..Expectation::default() });
        expected.is_partial &= self.has_full_score;
        // Only a legacy grader can accept a solution that fails some tests.
        if folder == "partially_accepted" && !is_tagged && problem.scoring.can_forgive() {
            expected.overall = ACCEPTED.into();
        }
        expected.may_run_over = matches!(folder, "wrong_answer" | "run_time_error" | "partially_accepted");
        let mut own = expected.rules.pop().unwrap_or_default();
        if own.permitted == [Verdict::Ac] {
            own.permitted = ACCEPTED.into();
        }
        let replacing = self.matching(solution).find(|entry| entry.key() == folder);
        let mut clauses = Vec::new();
        let is_replaced =
            replacing.is_some_and(|entry| entry.get("permitted").or(entry.get("required")).is_some());
        let mut first = clause(replacing, own)?;
        if !is_replaced && STANDARD_FOLDERS.contains(&folder) {
            // As in problemtools, the top group's verdict decides; the stricter rule only warns.
            let Rule { permitted, required, .. } = &mut first.rule;
            expected.overall = if required.is_empty() { ACCEPTED.into() } else { std::mem::take(required) };
            expected.advised = std::mem::take(permitted);
        }
        if !self.times_all && replacing.is_none() {
            first.bound = expected.bound;
        }
        clauses.push(first);
        for entry in self.matching(solution) {
            if entry.key() != folder {
                clauses.push(clause(Some(entry), Rule::default())?);
            }
            let is_about_tests =
                |node: &&Node| !is_among(node.key(), RULE_KEYS) && !is_among(node.key(), PROGRAM_KEYS);
            for part in entry.entries()?.iter().filter(is_about_tests) {
                clauses.extend(clause_on_tests(part, problem)?);
            }
        }
        if let Some(score) = after_tag(source, "@EXPECTED_SCORE@:")
            .and_then(|text| text.split_whitespace().next()?.parse().ok())
        {
            expected.rules.push(Rule { score: Some((score, score)), ..Rule::default() });
        }
        let is_untimed = self.setting(solution, "use_for_time_limit")?.is_some_and(|word| word == "false");
        (expected.bound, expected.timed_tests) = if is_untimed { (None, None) } else { timing(&clauses) };
        expected.rules.extend(clauses.into_iter().map(|clause| clause.rule));
        Ok(Some(expected))
    }
}

/// The lower bound goes first, since a derived limit comes from it.
fn timing(clauses: &[Clause]) -> (Option<Bound>, Option<Vec<usize>>) {
    for bound in [Bound::MustPass, Bound::MustTimeOut] {
        let bounding: Vec<_> = clauses.iter().filter(|clause| clause.bound == Some(bound)).collect();
        if !bounding.is_empty() {
            let lists: Option<Vec<_>> = bounding.iter().map(|clause| clause.rule.tests.clone()).collect();
            return (Some(bound), lists.map(|lists| lists.concat()));
        }
    }
    (None, None)
}

/// `rule`, with the keys that `entry` has in place of its own.
fn clause(entry: Option<&Node>, mut rule: Rule) -> Result<Clause> {
    let key = |key| entry.and_then(|entry| entry.get(key));
    rule.permitted = key("permitted").map_or(Ok(rule.permitted), verdicts)?;
    rule.required = key("required").map_or(Ok(rule.required), verdicts)?;
    rule.score = key("score").map(Node::range).transpose()?;
    rule.message = key("message").map(Node::text).transpose()?.map(str::to_owned);
    let implied = if !rule.permitted.is_empty() && !rule.permitted.contains(&Verdict::Tle) {
        Some(Bound::MustPass)
    } else {
        (rule.required == TOO_SLOW).then_some(Bound::MustTimeOut)
    };
    let bound = match key("use_for_time_limit") {
        None => implied,
        Some(node) => match node.text()? {
            "true" => implied,
            "false" => None,
            "lower" => Some(Bound::MustPass),
            "upper" => Some(Bound::MustTimeOut),
            _ => return Err(node.must_be("false, lower or upper")),
        },
    };
    Ok(Clause { rule, bound })
}

fn clause_on_tests(part: &Node, problem: &mut Problem) -> Result<Option<Clause>> {
    let glob = glob(part)?;
    let key = part.key();
    let tests: Vec<_> = problem.tests.iter().positions(|test| glob.is_match(&test.name)).collect();
    if tests.is_empty() {
        let text = format!("submissions.yaml: `{key}` is not a known key, and matches no test");
        problem.warn(Name::SettingIgnored, text);
        return Ok(None);
    }
    problem.warnings.extend(part.unknown_keys("submissions.yaml", RULE_KEYS)?);
    let groups: BTreeSet<_> = tests.iter().map(|&index| &problem.tests[index].group).collect();
    // The score of `secret` is the total, for which a rule names no group.
    let is_named = |group: &&String| glob.is_match(group) && !glob.is_match("secret");
    let groups = groups.into_iter().filter(is_named).cloned().collect();
    let mut clause = clause(Some(part), Rule { tests: Some(tests), groups, ..Rule::default() })?;
    if clause.rule.groups.is_empty() && !glob.is_match("secret") && clause.rule.score.take().is_some() {
        let warning =
            format!("submissions.yaml: the score of `{key}` is not checked, since it is not a group");
        problem.warn(Name::SettingIgnored, warning);
    }
    Ok(Some(clause))
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>> {
    let stands_for = |word: &String| match word.as_str() {
        "AC" => Ok(ACCEPTED),
        "WA" => Ok(WRONG),
        "TLE" => Ok(TOO_SLOW),
        "RTE" => Ok(CRASHED),
        _ => Err(node.must_be("a list of AC, WA, TLE and RTE")),
    };
    Ok(node.words()?.iter().map(stands_for).collect::<Result<Vec<_>>>()?.concat())
}

/// The entry's key as a glob. What matches a folder matches all in it.
fn glob(entry: &Node) -> Result<Regex> {
    let mut pattern = String::new();
    let mut depth = 0usize;
    for letter in entry.key().trim_end_matches('/').chars() {
        match letter {
            '*' => pattern += "[^/]*",
            '{' => {
                pattern += "(?:";
                depth += 1;
            }
            '}' => {
                pattern += ")";
                depth = depth.saturating_sub(1);
            }
            ',' if depth > 0 => pattern += "|",
            ' ' if depth > 0 => {}
            _ => pattern += &regex_lite::escape(&letter.to_string()),
        }
    }
    Regex::new(&format!("^{pattern}(?:/.*)?$"))
        .map_err(|_| entry.mistake(format!("`{}` is not a glob", entry.key()), "check its braces"))
}

/// The rest of the line after `tag`, in upper case.
fn after_tag(source: &str, tag: &str) -> Option<String> {
    source.lines().find_map(|line| Some(line.to_uppercase().split_once(tag)?.1.trim().to_owned()))
}

/// What DOMjudge's tag says: the final verdict is any of those listed.
fn tagged(source: &str) -> Option<Expectation> {
    let listed = after_tag(source, "@EXPECTED_RESULTS@:")?.replace('_', "-");
    let stands_for = |name: &str| match name {
        "CORRECT" | "ACCEPTED" => Some(ACCEPTED),
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => Some(WRONG),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(TOO_SLOW),
        "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => Some(CRASHED),
        "OUTPUT-LIMIT" | "OUTPUT-LIMIT-EXCEEDED" => Some(&[Verdict::Ole][..]),
        "COMPILER-ERROR" => Some(&[Verdict::Ce][..]),
        _ => None,
    };
    let known: Vec<_> = listed.split([',', ' ']).filter_map(|name| Some((name, stands_for(name)?))).collect();
    let (names, verdicts): (Vec<_>, Vec<_>) = known.into_iter().unzip();
    let label = names.join(" or ").to_lowercase();
    (!names.is_empty()).then(|| Expectation { label, overall: verdicts.concat(), ..Expectation::default() })
}
