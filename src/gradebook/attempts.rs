//! Which attempt counts, where that is the best one. It depends on the late penalty, so it is chosen with the marks.

use std::collections::BTreeMap;
use std::mem::take;

use super::lateness::Lateness;
use crate::course::{AttemptRule, Terms};
use crate::results::{Report, Row, sum_of_scores};

/// Moves the rows of each student's best attempt into the report's results. An attempt counts whole.
pub fn choose_attempts(report: &mut Report) {
    let Some(terms) = report.assignment.as_ref().filter(|terms| terms.attempt == AttemptRule::Best) else {
        report.set_aside.rows.append(&mut report.other_attempts);
        return;
    };
    let mut by_series = BTreeMap::<_, BTreeMap<_, Vec<Row>>>::new();
    for row in take(&mut report.results).into_iter().chain(take(&mut report.other_attempts)) {
        // Another run may have numbered the series and attempts of other paths.
        let series =
            by_series.entry((row.student.clone(), row.origin.submissions.clone(), row.series)).or_default();
        series.entry(row.submitted.attempt).or_default().push(row);
    }
    for attempts in by_series.into_values() {
        let mut attempts = Vec::from_iter(attempts.into_values());
        let best = (0..attempts.len()).reduce(|best, next| {
            if merit(&attempts[next], terms) >= merit(&attempts[best], terms) { next } else { best }
        });
        report.results.extend(attempts.remove(best.unwrap_or_default()));
        report.other_attempts.extend(attempts.into_iter().flatten());
    }
    report.put_in_order();
}

/// An attempt whose marks are unknown may have earned everything, and then leaves the student's mark unknown.
/// Of two that earn the same, the one that needs fewer free days is better.
fn merit(rows: &[Row], terms: &Terms) -> (f64, bool, i64) {
    let lateness = |row: &Row| Lateness::of(row, Some(terms));
    let mark = |row: &Row| lateness(row).applied_to(row.score_today()?);
    let at_best = |row: &Row| mark(row).or(row.score_today()).or(Some(row.grading.max_score));
    let days = rows.iter().map(|row| lateness(row).days_to_cancel.most).max().unwrap_or(0);
    let is_known = rows.iter().all(|row| mark(row).is_some());
    (sum_of_scores(rows.iter().map(at_best)).unwrap_or_default(), is_known, -i64::from(days))
}
