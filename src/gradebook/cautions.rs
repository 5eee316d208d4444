//! Warnings about marks that the teacher should look at before handing them out.

use itertools::Itertools;

use super::lateness::{Lateness, time_in_sheet};
use super::marks::{Gradebook, Mark};
use crate::results::{Change, Terms, show_score};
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
            warnings.extend(self.about_lateness(terms).into_iter().flatten());
        }
        for (index, part) in self.report.manual_parts().iter().enumerate() {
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

    fn about_lateness(&self, terms: &Terms) -> [Option<String>; 7] {
        const GIVE_TIME: &str = "give each time under `submitted` in the assignment's `dates` sheet";
        let policy = terms.late;
        let has_cost =
            policy.percent_per_day > 0.0 || policy.percent_flat > 0.0 || policy.cutoff_seconds.is_some();
        let has_bounds = policy.grace_seconds > 0 || policy.cutoff_seconds.is_some();
        let and_due = if terms.due.is_none() { ", and give the assignment a `due`" } else { "" };

        let waived = self.whom(|mark| mark.overridden().is_some() && mark.lateness.penalty() != Some(0.0));
        let is_unknown = |mark: &Mark| mark.overridden().is_none() && mark.lateness.penalty().is_none();
        let unknown = self.whom(is_unknown);
        let unbounded =
            self.whom(|mark| has_bounds && matches!(mark.lateness, Lateness::Flagged { penalty: Some(_) }));
        let untimed = self.whom(|mark| mark.lateness == Lateness::Untimed);
        let overruled =
            self.whom(|mark| match (mark.row.submitted.submitted_at, time_in_sheet(mark.row, terms)) {
                (Some(by_site), Some(by_sheet)) => {
                    terms.timezone.seconds_between(by_site, by_sheet).abs() >= 60
                }
                _ => false,
            });
        let cut_off = self.whom(|mark| {
            let submitted = &mark.row.submitted;
            let has_earlier = submitted.attempt > Some(1) && submitted.submitted_at.is_none();
            let is_listed =
                terms.dates.get(&mark.row.student).is_some_and(|dates| !dates.attempts.is_empty());
            has_earlier
                && !is_listed
                && matches!(mark.lateness, Lateness::Timed(own) if policy.is_past_cutoff(own.seconds))
        });
        [
            waived.map(|who| format!("a `score` also waives the late penalty, which `adjust` would keep: {who}")),
            unknown.map(|who| format!("late, but by how much is not known, and so neither is the mark: {who}; {GIVE_TIME}{and_due}")),
            unbounded.map(|who| format!("late by an unknown time, and taken as past the grace and before the cut-off: {who}; {GIVE_TIME}")),
            untimed.map(|who| format!("these have neither a time nor a late flag, and count as on time: {who}; to change that, {GIVE_TIME}")),
            overruled.map(|who| format!("the download's time counts, and not the one in `dates`, for {who}; to excuse lateness, give a `due` there")),
            cut_off.map(|who| format!("the last attempt of {who} is past the cut-off; for an earlier one to count, give each one's time in `dates`, with a column `attempt`")),
            (has_cost && terms.due.is_none()).then(|| format!("{} has no `due`, so only work that the course site flags is late", terms.name)),
        ]
    }
}
