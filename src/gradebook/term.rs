//! [`Term`]: every student's totals across the assignments, and their weighted percentage.

use itertools::Itertools;

use super::Spread;
use super::standing::{EXCUSED, Gradebook, Standing};
use crate::course::Days;
use crate::notice::{Name, Notice, Notices};
use crate::people::Register;
use crate::results::show_score;
use crate::sandbox::Level;
use crate::text::natural_order;
use crate::units::rounded;

pub struct Term {
    pub columns: Vec<Column>,
    /// In natural order of their ids.
    pub lines: Vec<Line>,
    pub rules: Rules,
    pub notices: Notices,
}

/// What the course file says of the whole term.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub free_days: u32,
    pub drop_lowest: usize,
}

/// An assignment that has been graded.
pub struct Column {
    pub name: String,
    pub weight: f64,
    pub max_total: f64,
}

pub struct Line {
    pub id: String,
    pub name: String,
    /// One for each column.
    pub totals: Vec<Total>,
    /// The places of the columns that are left out as the lowest.
    pub dropped: Vec<usize>,
    /// `None` if it is unknown, or nothing counts.
    pub percentage: Option<f64>,
    days_used: Days,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Total {
    Points(f64),
    Excused,
    Unknown,
    /// The student is not in the assignment's report, so it is unknown too.
    NotListed,
}

impl Total {
    pub fn points(self) -> Option<f64> {
        if let Self::Points(points) = self { Some(points) } else { None }
    }

    pub fn show(self) -> String {
        if self == Self::Excused { EXCUSED.to_owned() } else { show_score(self.points()) }
    }
}

impl Term {
    /// Takes each assignment's name, weight and marks.
    pub fn of(assignments: &[(&str, f64, Gradebook)], rules: Rules) -> Self {
        let column = |(name, weight, book): &(&str, f64, Gradebook)| Column {
            name: name.to_string(),
            weight: *weight,
            max_total: book.report.max_total(),
        };
        let columns = assignments.iter().map(column).collect_vec();
        let mut register = Register::default();
        let mut lines = Vec::new();
        for (column, (_, _, book)) in assignments.iter().enumerate() {
            let places = register.add(&book.standings.iter().map(Standing::as_student).collect_vec());
            lines.resize_with(register.people.len(), || Line::blank(columns.len()));
            for (standing, place) in book.standings.iter().zip(places) {
                lines[place].enter(column, standing);
            }
        }
        for (line, person) in lines.iter_mut().zip(&register.people) {
            line.id.clone_from(&person.id);
            line.name.clone_from(&person.name);
            line.add_up(&columns, rules.drop_lowest);
        }
        let in_order = lines.into_iter().zip(&register.people).sorted_by(|(a, one), (b, other)| {
            natural_order(&a.id, &b.id).then(other.has_own_id.cmp(&one.has_own_id))
        });
        let mut lines = in_order.map(|(line, _)| line).collect_vec();
        for namesakes in lines.chunk_by_mut(|a, b| a.id == b.id) {
            namesakes
                .iter_mut()
                .zip(1..)
                .skip(1)
                .for_each(|(line, number)| line.id += &format!(" ({number})"));
        }

        let text = "Moodle numbers students differently in each assignment, so some were joined by name alone; set a \
             `roster` in grader.toml to be certain";
        let by_name = register
            .joined_by_name
            .iter()
            .map(|name| Notice::new(Name::JoinedWithoutId, text).about(name, ""));
        let mut term = Self { columns, lines, rules, notices: by_name.collect() };
        for (column, (_, _, book)) in assignments.iter().enumerate() {
            term.warn_about(column, book);
        }
        term
    }

    pub fn spread(&self) -> Spread {
        Spread::of(self.lines.iter().map(|line| line.percentage), 100.0)
    }

    /// The headings of what follows the percentage. Each is there only if the course has that rule.
    pub fn further_headings(&self) -> Vec<&'static str> {
        let headings =
            [("dropped", self.rules.drop_lowest > 0), ("free_days_left", self.rules.free_days > 0)];
        headings.into_iter().filter_map(|(heading, is_there)| is_there.then_some(heading)).collect()
    }

    /// The names of the line's dropped assignments, if the course drops any.
    pub fn dropped(&self, line: &Line) -> Option<String> {
        (self.rules.drop_lowest > 0)
            .then(|| line.dropped.iter().map(|&column| &self.columns[column].name).join(", "))
    }

    /// If the course has free days: how many the student has left, unless that is unknown.
    pub fn free_days_left(&self, line: &Line) -> Option<Option<f64>> {
        let budget = self.rules.free_days;
        (budget > 0).then(|| line.days_used.taken_from(budget).known().map(f64::from))
    }

    fn warn_about(&mut self, column: usize, book: &Gradebook) {
        let Column { name, max_total, .. } = &self.columns[column];
        let notice = |kind, text: &str| Notice::new(kind, format!("{name}: {text}"));
        for line in self.lines.iter().filter(|line| line.totals[column] == Total::NotListed) {
            let text = "some students are not in its report, so their total is unknown; with a `roster`, those who \
                handed in nothing get 0";
            self.notices.push(notice(Name::TotalUnknown, text).about(&line.id, &line.name));
        }
        for standing in &book.standings {
            let about = |kind, text: &str| notice(kind, text).about(standing.id, standing.name);
            self.notices
                .extend(standing.unknowns().iter().map(|(_, own)| about(Name::TotalUnknown, &own.words)));
            let text =
                "some who handed in are not on its roster, and their work may belong to a student who has 0";
            self.notices.extend(standing.is_stranger().then(|| about(Name::WorkWithoutOwner, text)));
        }
        if book.report.results.iter().any(|row| row.submitted.has_unknown_authors) {
            let text = "the roster lacks the groups, so teammates may have 0 for their group's work; add a `group` column to it";
            self.notices.push(notice(Name::WorkWithoutOwner, text));
        }
        if book.report.sandbox == Level::None {
            self.notices.push(notice(Name::NoSandbox, "it was graded without a sandbox"));
        }
        if *max_total <= 0.0 {
            let text = "it is worth no points, so it does not count towards the total";
            self.notices.push(notice(Name::NoPoints, text));
        }
    }
}

impl Line {
    fn blank(columns: usize) -> Self {
        let totals = vec![Total::NotListed; columns];
        Self {
            id: String::new(),
            name: String::new(),
            totals,
            dropped: Vec::new(),
            percentage: None,
            days_used: Days::default(),
        }
    }

    fn enter(&mut self, column: usize, standing: &Standing) {
        self.totals[column] = match standing.total() {
            Some(points) => Total::Points(points),
            None if standing.is_excused() => Total::Excused,
            None => Total::Unknown,
        };
        if let Some(terms) =
            standing.shared.report.assignment.as_ref().filter(|terms| terms.late.free_days > 0)
        {
            // An assignment without a deadline comes after those that are not even due yet.
            let has_place = terms.due.is_some() || standing.shared.days_to_cancel.most > 0;
            let before =
                terms.days_late_before.get(standing.id).copied().filter(|_| has_place).unwrap_or_default();
            self.days_used = self.days_used.max(before.plus(standing.shared.days_to_cancel));
        }
    }

    /// An assignment of weight 0 is no part of the percentage, and so may be unknown.
    fn add_up(&mut self, columns: &[Column], drop_lowest: usize) {
        let mut shares = Vec::new();
        for (place, (column, total)) in columns.iter().zip(&self.totals).enumerate() {
            if column.weight > 0.0 && column.max_total > 0.0 && *total != Total::Excused {
                let Some(points) = total.points() else { return };
                shares.push(Share { place, weight: column.weight, earned: points / column.max_total });
            }
        }
        if !shares.is_empty() {
            let dropped = drop_lowest.min(shares.len() - 1);
            put_lowest_first(&mut shares, dropped);
            self.dropped = shares[..dropped].iter().map(|share| share.place).sorted().collect();
            self.percentage = Some(rounded(100.0 * mean(&shares[dropped..])));
        }
    }
}

/// What a student earned of one assignment, from 0 to 1.
#[derive(Clone, Copy)]
struct Share {
    place: usize,
    weight: f64,
    earned: f64,
}

fn mean(shares: &[Share]) -> f64 {
    shares.iter().map(|own| own.weight * own.earned).sum::<f64>()
        / shares.iter().map(|own| own.weight).sum::<f64>()
}

/// Puts first the `count` whose absence raises the mean most. With unequal weights those need not be the lowest
/// percentages. Dropping what pulls hardest below the present mean gives a higher one, until it is the highest.
fn put_lowest_first(shares: &mut [Share], count: usize) {
    let mut reached = mean(shares);
    loop {
        let pull = |share: &Share| share.weight * (share.earned - reached);
        shares.sort_by(|a, b| pull(a).total_cmp(&pull(b)).then(a.place.cmp(&b.place)));
        let raised = mean(&shares[count..]);
        if raised <= reached {
            return;
        }
        reached = raised;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn no_other_choice_of_dropped_marks_gives_more(
            marks in proptest::collection::vec((1..20u32, 0..=12u32), 1..7),
            count in 0..6usize,
        ) {
            let share = |(place, &(weight, earned)): (usize, &(u32, u32))| Share { place, weight: weight.into(), earned: f64::from(earned) / 10.0 };
            let mut shares = marks.iter().enumerate().map(share).collect_vec();
            let count = count.min(shares.len() - 1);
            let best = shares.iter().copied().combinations(shares.len() - count).map(|kept| mean(&kept)).fold(0.0, f64::max);
            put_lowest_first(&mut shares, count);
            assert!((mean(&shares[count..]) - best).abs() < 1e-9);
        }
    }
}
