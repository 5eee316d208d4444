//! Warnings about marks that the teacher should look at before handing them out.

use itertools::Itertools;

use super::lateness::{Lateness, time_in_sheet};
use super::marks::{Gradebook, Mark, Standing};
use crate::course::time::Time;
use crate::results::{Change, Row, Terms, show_score};
use crate::text::list;

const NAMES_LISTED: usize = 12;

impl Gradebook<'_> {
    /// Each kind is given once, with the students whom it concerns.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Change { student, problem, before, after, .. } in
            self.report.changes.iter().filter(|own| own.under_override)
        {
            let [before, after] = [before, after].map(|score| show_score(*score));
            warnings.push(format!(
                "the tests' score for {student} on {problem} went from {before} to {after}, but your override \
                 still sets the mark; check it, or use `adjust`"
            ));
        }
        let is_above =
            |mark: &Mark| mark.adjustment().is_some() && mark.earned() > Some(mark.row.grading.max_score);
        warnings.extend(
            self.whom(is_above).map(|who| format!("an adjustment takes these above the maximum: {who}")),
        );
        if let Some(terms) = &self.report.assignment {
            warnings.extend([self.about_lateness(terms), self.about_dates(terms)].concat());
        }
        for (index, part) in self.report.manual_parts().iter().enumerate() {
            let is_above = |own: &&Standing| own.manual[index].entered() > Some(part.max_score);
            let who = list(self.standings.iter().filter(is_above).map(|standing| standing.id), NAMES_LISTED);
            if !who.is_empty() {
                warnings.push(format!("your earlier marks for {} are above its new maximum: {who}", part.id));
            }
            let waiting = self
                .standings
                .iter()
                .filter(|own| own.manual[index].score.or(own.manual[index].entered()).is_none());
            let who = list(waiting.map(|standing| standing.id), NAMES_LISTED);
            if !who.is_empty() {
                warnings.push(format!(
                    "{} is not entered in the marks sheet yet, so these have no total: {who}",
                    part.id
                ));
            }
        }
        warnings
    }

    /// The students who have such a mark, if there are any.
    fn whom(&self, holds: impl Fn(&Mark) -> bool) -> Option<String> {
        let students = self.marks.iter().filter(|mark| holds(mark)).map(|mark| &mark.row.student).unique();
        Some(list(students, NAMES_LISTED)).filter(|who| !who.is_empty())
    }

    fn about_lateness(&self, terms: &Terms) -> Vec<String> {
        const GIVE_TIME: &str = "give each time under `submitted` in the assignment's `dates` sheet";
        let (policy, mut warnings) = (terms.late, Vec::new());
        let mut warn = |holds: &dyn Fn(&Mark) -> bool, what: &str, advice: &str| {
            warnings.extend(self.whom(holds).map(|who| format!("{what}: {who}; {advice}")));
        };
        warn(
            &|mark| mark.overridden().is_some() && mark.lateness.penalty() != Some(0.0),
            "a `score` also waives the late penalty for these",
            "`adjust` would keep it",
        );
        warn(
            &|mark| {
                mark.lateness.penalty().is_none() && (mark.overridden().is_none() || !terms.manual.is_empty())
            },
            "late, but by how much is not known, and so neither is the mark",
            GIVE_TIME,
        );
        let has_bounds = policy.grace_seconds > 0 || policy.cutoff_seconds.is_some();
        warn(
            &|mark| has_bounds && matches!(mark.lateness, Lateness::Flagged { penalty: Some(_) }),
            "late by an unknown time, and taken as past the grace and before the cut-off",
            GIVE_TIME,
        );
        warn(
            &|mark| mark.lateness == Lateness::Untimed,
            "these have neither a time nor a late flag, and count as on time",
            &format!("to change that, {GIVE_TIME}"),
        );
        let has_cost =
            policy.percent_per_day > 0.0 || policy.percent_flat > 0.0 || policy.cutoff_seconds.is_some();
        if has_cost && terms.due.is_none() {
            warnings.push(format!(
                "{} has no `due`, so only work that the course site flags is late",
                terms.name
            ));
        }
        warnings
    }

    fn about_dates(&self, terms: &Terms) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warn = |holds: &dyn Fn(&Row) -> bool, what: &str, advice: &str| {
            warnings.extend(self.whom(|mark| holds(mark.row)).map(|who| format!("{what}: {who}; {advice}")));
        };
        let seconds = |from: Option<Time>, to: Option<Time>| Some(terms.timezone.seconds_between(from?, to?));
        let differ = |one, other| seconds(one, other).is_some_and(|apart| apart.abs() >= 60);
        warn(
            &|row| differ(row.submitted.submitted_at, time_in_sheet(row, terms)),
            "the download's time counts for these, and not the one in `dates`",
            "to excuse lateness, give a `due` there",
        );
        warn(
            &|row| {
                let mut theirs =
                    row.submitted.authors.iter().map(|author| terms.time_of(author, row.submitted.attempt));
                theirs.any(|time| differ(time, time_in_sheet(row, terms)))
            },
            "`dates` gives these another time than a teammate, for the same work",
            "keep one row for the group",
        );
        warn(
            &|row| seconds(terms.due, terms.extension(&row.student, None)).is_some_and(|later| later < 0),
            "`dates` gives these a deadline before the assignment's own",
            "check the date",
        );
        warn(
            &|row| {
                let (attempt, time) = (row.submitted.attempt, time_in_sheet(row, terms));
                let is_listed = terms.time_of_attempt(&row.student, attempt).is_some();
                let has_earlier = attempt > Some(1) && row.submitted.submitted_at.is_none() && !is_listed;
                has_earlier && time.is_some_and(|time| terms.is_past_cutoff(&row.student, time))
            },
            "the last attempt of these is past the cut-off",
            "for an earlier one to count, give each one's time in `dates`, with a column `attempt`",
        );
        warnings
    }
}
