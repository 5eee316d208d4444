//! [`Term`]: every student's totals across the assignments, and their weighted percentage.

use std::collections::HashMap;

use itertools::Itertools;

use super::Spread;
use crate::notice::{Name, Notice, Notices};
use crate::people::{Site, Student};
use crate::results::totals::Totals;
use crate::sandbox::Level;
use crate::sheet::{key, loose_identifier};
use crate::text::natural_order;
use crate::units::rounded;

pub struct Term {
    pub columns: Vec<Column>,
    /// In natural order of their ids.
    pub lines: Vec<Line>,
    pub notices: Notices,
}

/// An assignment that has been graded.
pub struct Column {
    pub name: String,
    pub weight: f64,
    pub totals: Totals,
}

pub struct Line {
    pub id: String,
    pub name: String,
    /// One for each column; `None` if it is unknown.
    pub totals: Vec<Option<f64>>,
    pub percentage: Option<f64>,
    /// Whether `id` is the roster's or a folder's, and no site's number.
    has_own_id: bool,
    /// Whether all they have is a number that Moodle gave them in one assignment.
    is_numbered: bool,
    /// Which columns have them at all.
    is_in: Vec<bool>,
}

/// What may tell that two reports' students are one person, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clue {
    Id,
    SiteId,
    Email,
    LooseId,
    /// Version 1.0 does not say whose number an id is, so it counts only with the name.
    NumberAndName,
    Name,
}

const CLUES: [Clue; 6] =
    [Clue::Id, Clue::SiteId, Clue::Email, Clue::LooseId, Clue::NumberAndName, Clue::Name];

fn has_own_id(student: &Student) -> bool {
    student.site_id.as_ref() != Some(&student.id)
}

fn is_numbered(student: &Student) -> bool {
    !has_own_id(student) && !matches!(student.site, Some(Site::Canvas | Site::Brightspace))
}

impl Clue {
    fn of(self, student: &Student) -> Option<String> {
        let text = match self {
            Self::Id if has_own_id(student) => student.id.clone(),
            Self::LooseId if has_own_id(student) => loose_identifier(&student.id),
            Self::SiteId if matches!(student.site?, Site::Canvas | Site::Brightspace) => {
                format!("{:?}/{}", student.site, student.site_id.as_ref()?)
            }
            Self::Email => student.email.as_ref().filter(|email| email.contains('@'))?.to_lowercase(),
            Self::NumberAndName if student.site != Some(Site::Moodle) => {
                format!("{}/{}", student.site_id.as_ref()?, key(&student.name))
            }
            Self::Name => key(&student.name),
            _ => return None,
        };
        (!text.is_empty()).then_some(text)
    }
}

impl Term {
    pub fn of(columns: Vec<Column>) -> Self {
        let mut term = Self { columns, lines: Vec::new(), notices: Notices::default() };
        let (mut known, mut by_name) = (HashMap::new(), Vec::new());
        for column in 0..term.columns.len() {
            term.join(column, &mut known, &mut by_name);
        }
        for line in &mut term.lines {
            line.percentage = percentage(&term.columns, &line.totals);
        }
        term.lines.sort_by(|a, b| natural_order(&a.id, &b.id).then(b.has_own_id.cmp(&a.has_own_id)));
        for namesakes in term.lines.chunk_by_mut(|a, b| a.id == b.id) {
            namesakes
                .iter_mut()
                .zip(1..)
                .skip(1)
                .for_each(|(line, number)| line.id += &format!(" ({number})"));
        }
        let text = "Moodle numbers students differently in each assignment, so some were joined by name alone; set a \
             `roster` in grader.toml to be certain";
        term.notices
            .extend(by_name.iter().map(|name| Notice::new(Name::JoinedWithoutId, text).about(name, "")));
        (0..term.columns.len()).for_each(|column| term.warn_about(column));
        term
    }

    pub fn spread(&self) -> Spread {
        Spread::of(self.lines.iter().map(|line| line.percentage), 100.0)
    }

    /// `known` has the lines that each clue has pointed to. A clue joins only where it points to one on each side.
    fn join(
        &mut self,
        column: usize,
        known: &mut HashMap<(Clue, String), Vec<usize>>,
        by_name: &mut Vec<String>,
    ) {
        let (students, width) = (&self.columns[column].totals.students, self.columns.len());
        let clues = CLUES.map(|clue| students.iter().map(|(student, _)| clue.of(student)).collect_vec());
        let mut places = vec![None; students.len()];
        for (clue, texts) in CLUES.into_iter().zip(&clues) {
            if places.iter().all(Option::is_some) {
                break;
            }
            let uses = texts.iter().flatten().counts();
            for (((student, _), text), place) in students.iter().zip(texts).zip(&mut places) {
                let Some(text) = text.as_ref().filter(|text| place.is_none() && uses[text] == 1) else {
                    continue;
                };
                let Some(&[index]) = known.get(&(clue, text.clone())).map(Vec::as_slice) else { continue };
                let line = &mut self.lines[index];
                if line.is_in[column] || clue == Clue::Name && !line.is_numbered && !is_numbered(student) {
                    continue;
                }
                by_name.extend((clue == Clue::Name).then(|| student.name.clone()));
                (*place, line.is_in[column]) = (Some(index), true);
            }
        }
        for (at, ((student, total), place)) in students.iter().zip(places).enumerate() {
            let index = place.unwrap_or_else(|| {
                let (id, name, totals, is_in) =
                    (student.id.clone(), String::new(), vec![None; width], vec![false; width]);
                self.lines.push(Line {
                    id,
                    name,
                    totals,
                    percentage: None,
                    is_numbered: true,
                    has_own_id: false,
                    is_in,
                });
                self.lines.len() - 1
            });
            let line = &mut self.lines[index];
            (line.totals[column], line.is_in[column]) = (*total, true);
            line.is_numbered &= is_numbered(student);
            if !line.has_own_id && has_own_id(student) {
                (line.id, line.has_own_id) = (student.id.clone(), true);
            }
            if line.name.is_empty() || line.name == line.id {
                line.name.clone_from(&student.name);
            }
            for (clue, texts) in CLUES.into_iter().zip(&clues) {
                let lines = texts[at].clone().map(|text| known.entry((clue, text)).or_default());
                lines.into_iter().filter(|lines| !lines.contains(&index)).for_each(|lines| lines.push(index));
            }
        }
    }

    fn warn_about(&mut self, column: usize) {
        let Column { name, totals, .. } = &self.columns[column];
        let notice = |kind, text: &str| Notice::new(kind, format!("{name}: {text}"));
        for line in &self.lines {
            let text = if !line.is_in[column] {
                "some students are not in its report, so their total is unknown; with a `roster`, those who handed in nothing get 0"
            } else if line.totals[column].is_none() {
                "a mark is unknown, so the total is unknown too"
            } else {
                continue;
            };
            self.notices.push(notice(Name::TotalUnknown, text).about(&line.id, &line.name));
        }
        for (student, _) in totals.students.iter().filter(|(student, _)| student.stranger) {
            let text =
                "some who handed in are not on its roster, and their work may belong to a student who has 0";
            self.notices.push(notice(Name::WorkWithoutOwner, text).about(&student.id, &student.name));
        }
        if totals.has_stale_rows {
            let text = "some rows were graded under other tests or limits; grade it again in full";
            self.notices.push(notice(Name::StaleRows, text));
        }
        if totals.has_unknown_authors {
            let text = "the roster lacks the groups, so teammates may have 0 for their group's work; add a `group` column to it";
            self.notices.push(notice(Name::WorkWithoutOwner, text));
        }
        if totals.sandbox == Level::None {
            self.notices.push(notice(Name::NoSandbox, "it was graded without a sandbox"));
        }
        if totals.max_total <= 0.0 {
            let text = "it is worth no points, so it does not count towards the total";
            self.notices.push(notice(Name::NoPoints, text));
        }
    }
}

/// An assignment of weight 0 is no part of it, and so may be unknown.
fn percentage(columns: &[Column], totals: &[Option<f64>]) -> Option<f64> {
    let (mut earned, mut weights) = (0.0, 0.0);
    for (column, total) in columns.iter().zip(totals) {
        if column.weight > 0.0 && column.totals.max_total > 0.0 {
            earned += column.weight * (*total)? / column.totals.max_total;
            weights += column.weight;
        }
    }
    (weights > 0.0).then(|| rounded(100.0 * earned / weights))
}
