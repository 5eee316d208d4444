//! Notices about marks that the teacher should look at before handing them out.

use std::collections::HashMap;

use super::lateness::{Timing, time_in_sheet};
use super::mark::Mark;
use super::standing::{Gradebook, Standing};
use super::unknown::{Cause, GIVE_TIME};
use crate::course::time::Time;
use crate::notice::{Name, Notice, Notices};
use crate::results::{Change, Marked, Row, Terms, show_score};

impl Gradebook<'_> {
    pub fn notices(&self) -> Notices {
        let mut notices = self.about_hidden_changes();
        notices.extend(self.about_unknown_marks());
        let above = Notice::new(Name::AdjustedAboveMaximum, "an adjustment takes a mark above the maximum");
        notices.extend(
            self.about_marks(above, |mark| {
                mark.adjustment().is_some() && mark.earned() > Some(mark.max_score)
            }),
        );
        let text = "a `score` in the marks sheet wins over what was marked on the page";
        notices.extend(self.about(Notice::new(Name::ScoreOverMarking, text), |own| {
            own.problem_marks()
                .any(|mark| mark.overridden().is_some() && mark.marked.and_then(Marked::points).is_some())
                || own.manual.iter().any(|mark| {
                    mark.in_sheet().is_some()
                        && mark.marked.is_some_and(|own| own.is_done || own.points().is_some())
                })
        }));
        if let Some(terms) = &self.report.assignment {
            notices.extend(self.about_lateness(terms));
            notices.extend(self.about_dates(terms));
        }
        for (index, part) in self.report.manual_parts().enumerate() {
            let text = format!("a mark that you gave earlier for {} is above its new maximum", part.id);
            let above = Notice::new(Name::ScoreAboveMaximum, text).in_problem(&part.id);
            notices.extend(self.about(above, |own| own.manual[index].entered() > Some(part.max_score)));
        }
        notices
    }

    /// A judge error and a skipped test speak for themselves, in their rows.
    pub fn about_unknown_marks(&self) -> Notices {
        let mut notices = Notices::default();
        for standing in &self.standings {
            for (column, unknown) in standing.unknowns() {
                let name = match unknown.cause {
                    Cause::NotGraded => Name::RowsNotGraded,
                    Cause::OtherTests | Cause::OtherWork => Name::StaleRows,
                    Cause::OtherCode => Name::EntryForOtherCode,
                    Cause::Conflict => Name::MarkersDisagree,
                    Cause::Lateness | Cause::FreeDays => Name::LatenessUnknown,
                    Cause::Unmarked => Name::ManualMarkMissing,
                    Cause::JudgeError | Cause::TestsSkipped => continue,
                };
                let conflicts = standing
                    .marked(column)
                    .filter(|_| unknown.cause == Cause::Conflict)
                    .map(|own| own.conflicts.join("; "));
                let notice = Notice::new(name, unknown.words)
                    .about(standing.id, standing.name)
                    .with_detail(conflicts.unwrap_or_default());
                notices.push(if unknown.cause == Cause::Unmarked {
                    notice.in_problem(column)
                } else {
                    notice
                });
            }
        }
        notices
    }

    /// A copy of the notice for each student to whom it applies, unless they are excused.
    fn about(&self, notice: Notice, applies: impl Fn(&Standing) -> bool) -> Notices {
        let standings = self.standings.iter().filter(|own| !own.is_excused() && applies(own));
        standings.map(|own| notice.clone().about(own.id, own.name)).collect()
    }

    fn about_marks(&self, notice: Notice, applies: impl Fn(&Mark) -> bool) -> Notices {
        self.about(notice, |standing| standing.problem_marks().any(|mark| applies(&mark)))
    }

    fn about_hidden_changes(&self) -> Notices {
        let names: HashMap<_, _> = self.standings.iter().map(|own| (own.id, own.name)).collect();
        let notice = |Change { student, problem, before, after, .. }: &Change| {
            let text = format!(
                "the tests' score on {problem} has changed, but your override still sets the mark; check it, or \
                 use `adjust`"
            );
            Notice::new(Name::ChangeUnderOverride, text)
                .in_problem(problem)
                .about(student, names.get(student.as_str()).unwrap_or(&""))
                .with_detail(format!("from {} to {}", show_score(*before), show_score(*after)))
        };
        self.report.changes.iter().filter(|change| change.under_override).map(notice).collect()
    }

    fn about_lateness(&self, terms: &Terms) -> Notices {
        let policy = terms.late;
        let mut notices = Notices::default();
        let mut warn = |name, applies: &dyn Fn(&Mark) -> bool, what: &str, advice: &str| {
            notices.extend(self.about_marks(Notice::new(name, format!("{what}; {advice}")), applies));
        };
        warn(
            Name::PenaltyWaived,
            &|mark| mark.overridden().is_some() && mark.lateness.penalty() != Some(0.0),
            "a `score` in the marks sheet also waives the late penalty",
            "use `adjust` to keep the penalty",
        );
        warn(
            Name::NoTime,
            &|mark| mark.lateness.timing == Timing::Untimed,
            "some work has neither a time nor a late flag, so it counts as on time",
            &format!("to change that, {GIVE_TIME}"),
        );
        let mut handed_in = self.report.results.iter().filter(|row| !row.submitted.absent);
        if let Some(due) = terms.due
            && handed_in.clone().count() > 1
            && handed_in.all(|row| row.submitted.extended_to.is_some())
        {
            let text = format!(
                "the worksheet gives everyone another deadline than `due` ({}), and the worksheet's counts",
                terms.timezone.show(due)
            );
            notices.push(Notice::new(Name::TimesDiffer, text));
        }
        let has_cost =
            policy.percent_per_day > 0.0 || policy.percent_flat > 0.0 || policy.cutoff_seconds.is_some();
        if has_cost && terms.due.is_none() {
            let text = format!(
                "{} has no `due`, so work counts as late only if the course site flags it",
                terms.name
            );
            notices.push(Notice::new(Name::LatePolicyUnused, text));
        }
        notices
    }

    fn about_dates(&self, terms: &Terms) -> Notices {
        let mut notices = Notices::default();
        let mut warn = |name, applies: &dyn Fn(&Row) -> bool, what: &str, advice: &str| {
            notices.extend(
                self.about_marks(Notice::new(name, format!("{what}; {advice}")), |mark| applies(mark.row)),
            );
        };
        let seconds = |from: Option<Time>, to: Option<Time>| Some(terms.timezone.seconds_between(from?, to?));
        let differ = |one, other| seconds(one, other).is_some_and(|apart| apart.abs() >= 60);
        warn(
            Name::TimesDiffer,
            &|row| {
                row.first_submitted_at.is_none()
                    && differ(row.submitted.submitted_at, time_in_sheet(row, terms))
            },
            "the download and the `dates` sheet give different times, and the download's time counts",
            "to excuse lateness, give a `due` in the sheet",
        );
        warn(
            Name::TimesDiffer,
            &|row| {
                let mut theirs =
                    row.submitted.authors.iter().map(|author| terms.time_of(author, row.submitted.attempt));
                theirs.any(|time| differ(time, time_in_sheet(row, terms)))
            },
            "the `dates` sheet gives teammates different times for the same work",
            "keep one row for the group",
        );
        warn(
            Name::EarlyDeadline,
            &|row| seconds(terms.due, terms.extension(&row.student, None)).is_some_and(|later| later < 0),
            "the `dates` sheet gives a deadline before the assignment's own",
            "check the date",
        );
        warn(
            Name::PastCutoff,
            &|row| {
                let attempt = row.submitted.attempt;
                let time = time_in_sheet(row, terms);
                let is_listed = terms.time_of_attempt(&row.student, attempt).is_some();
                let has_earlier = attempt > Some(1) && row.submitted.submitted_at.is_none() && !is_listed;
                has_earlier
                    && time.is_some_and(|time| {
                        terms.is_past_cutoff(&row.student, row.submitted.extended_to, time)
                    })
            },
            "the last attempt is past the cut-off",
            "to count an earlier one, add a column `attempt` to the `dates` sheet and give each attempt's time",
        );
        notices
    }
}
