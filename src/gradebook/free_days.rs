//! [`FreeDays`]: what each student has used of the term's free late days, assignment by assignment.

use itertools::Itertools;

use super::attempts::choose_attempts;
use super::standing::Gradebook;
use crate::course::Days;
use crate::people::Register;
use crate::results::Report;

/// Give it the assignments in the order of their deadlines.
#[derive(Default)]
pub struct FreeDays {
    register: Register,
    /// For each person in the register.
    used: Vec<Days>,
    /// What anybody may have used in assignments that could not be read.
    unread: Days,
}

impl FreeDays {
    /// For an assignment of which the earlier ones cannot be read.
    pub fn unknown() -> Self {
        Self { unread: Days::ANY, ..Self::default() }
    }

    /// Tells the report what its students have left, which also settles which attempts are best. Then takes what
    /// they use in it.
    pub fn spend_on(&mut self, report: &mut Report) {
        if let Some(terms) = report.assignment.as_mut().filter(|terms| terms.late.free_days > 0) {
            let known = self.used.len();
            let places = self.register.add(&report.students);
            self.used.resize(self.register.people.len(), Days::default());
            for (newcomer, other) in
                self.register.possible_doubles(&places).into_iter().filter(|(own, _)| *own >= known)
            {
                self.used[newcomer].most = self.used[newcomer].most.max(self.used[other].most);
            }
            let before = report
                .students
                .iter()
                .zip(&places)
                .map(|(own, &place)| (own.id.clone(), self.used[place].plus(self.unread)));
            terms.days_late_before = before.filter(|(_, days)| days.most > 0).collect();
            choose_attempts(report);
            self.take(report, &places);
        } else {
            choose_attempts(report);
        }
    }

    /// For a report that stands as it was stored, with the days that it was given then.
    pub fn take_stored(&mut self, report: &Report) {
        if report.assignment.as_ref().is_some_and(|terms| terms.late.free_days > 0) {
            let places = self.register.add(&report.students);
            self.used.resize(self.register.people.len(), Days::default());
            self.take(report, &places);
        }
    }

    /// For an assignment that cannot be read, in which anybody may have used any number of days.
    pub fn take_unknown(&mut self) {
        self.unread = Days::ANY;
    }

    /// `places` are those of the report's students in the register.
    fn take(&mut self, report: &Report, places: &[usize]) {
        let places = report.students.iter().map(|student| student.id.as_str()).zip(places).into_group_map();
        for standing in Gradebook::of(report).standings {
            for &&place in places.get(standing.id).into_iter().flatten() {
                self.used[place] = self.used[place].plus(standing.shared.days_to_cancel);
            }
        }
    }
}
