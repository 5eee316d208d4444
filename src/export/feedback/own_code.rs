//! [`OwnCode`]: one student's files, with the items and comments that were put on their lines.

use std::io;

use crate::export::page::{DIM, Page};
use crate::gradebook::Standing;
use crate::marking::Lines;
use crate::results::{Annotation, Entry, Report};
use crate::source;
use crate::text::shorten;
use crate::units::count;

/// Text feedback quotes so much for one item or comment.
const PLACES_QUOTED: usize = 3;
const LINES_QUOTED: usize = 5;
const LONGEST_QUOTED_LINE: usize = 160;

pub struct OwnCode<'a> {
    /// What is about no line that can be shown.
    pub general: Vec<Remark<'a>>,
    pub listings: Vec<Listing<'a>>,
}

pub struct Listing<'a> {
    pub problem: &'a str,
    pub name: &'a str,
    pub text: &'a str,
    /// A report keeps only the start of a long file.
    pub is_whole: bool,
    /// In the order of their first lines.
    pub remarks: Vec<(&'a Lines, Remark<'a>)>,
    is_spare: bool,
}

/// An item or a comment, as its student reads it.
#[derive(Clone, Copy)]
pub struct Remark<'a> {
    pub part: &'a str,
    pub text: &'a str,
    /// It is 0 where the item does not count.
    pub points: f64,
    /// Its points count once, and stand at its first place.
    pub is_repeat: bool,
}

impl<'a> OwnCode<'a> {
    pub(super) fn of(report: &'a Report, standing: &Standing<'a>) -> Self {
        let mut code = Self { general: Vec::new(), listings: listings(report, standing) };
        for mark in standing.graded() {
            code.add(&mark.row.grading.problem, mark.annotations(), mark.entries);
        }
        for mark in &standing.manual {
            code.add(&mark.part.id, mark.annotations(), mark.entries);
        }
        code.listings.retain(|listing| !listing.is_spare || !listing.remarks.is_empty());
        code.listings.iter_mut().for_each(|listing| listing.remarks.sort_by_key(|(lines, _)| lines.first));
        code
    }

    pub fn has_remarks_on_lines(&self) -> bool {
        self.listings.iter().any(|listing| !listing.remarks.is_empty())
    }

    fn add(&mut self, part: &'a str, annotations: &'a [Annotation], entries: &[Entry]) {
        let is_overridden = entries.iter().any(|entry| entry.score.is_some());
        for annotation in annotations {
            let points = if is_overridden { 0.0 } else { annotation.points };
            let mut remark = Remark { part, text: &annotation.text, points, is_repeat: false };
            for lines in &annotation.lines {
                if let Some(listing) = self.listings.iter_mut().find(|listing| listing.has(lines)) {
                    listing.remarks.push((lines, remark));
                    remark.is_repeat = true;
                }
            }
            if !remark.is_repeat {
                self.general.push(remark);
            }
        }
    }
}

impl Listing<'_> {
    fn has(&self, lines: &Lines) -> bool {
        let has_line = |index| source::lines(self.text).nth(index).is_some();
        self.problem == lines.problem
            && self.name == lines.file
            && lines.first.checked_sub(1).is_some_and(has_line)
    }
}

fn listings<'a>(report: &'a Report, standing: &Standing<'a>) -> Vec<Listing<'a>> {
    let mut listings = Vec::new();
    for grading in standing.graded().map(|mark| &mark.row.grading) {
        for file in &grading.files {
            listings.extend(report.sources.get(&file.source).map(|text| Listing {
                problem: &grading.problem,
                name: &file.name,
                text,
                is_whole: report.whole_source(file).is_some(),
                remarks: Vec::new(),
                is_spare: file.is_spare,
            }));
        }
    }
    listings
}

/// Writes the first few lines that each item or comment is about, under its words.
pub fn quote(
    page: &mut Page,
    report: &Report,
    standing: &Standing,
    annotations: &[Annotation],
) -> io::Result<()> {
    if annotations.iter().all(|annotation| annotation.lines.is_empty()) {
        return Ok(());
    }
    let listings = listings(report, standing);
    page.heading("Marked lines")?;
    for annotation in annotations.iter().filter(|annotation| !annotation.lines.is_empty()) {
        page.explanation(std::slice::from_ref(&annotation.text))?;
        for lines in annotation.lines.iter().take(PLACES_QUOTED) {
            page.prose(4, DIM, &lines.to_string())?;
            if let Some(listing) = listings.iter().find(|listing| listing.has(lines)) {
                quote_lines(page, listing.text, lines)?;
            }
        }
    }
    Ok(())
}

fn quote_lines(page: &mut Page, text: &str, lines: &Lines) -> io::Result<()> {
    let mut marked = (1..=lines.last).zip(source::lines(text)).skip(lines.first - 1);
    let width = lines.last.min(lines.first + LINES_QUOTED - 1).to_string().len();
    for (number, line) in marked.by_ref().take(LINES_QUOTED) {
        let line = source::without_end(line).replace('\t', "    ");
        page.unbroken(4, format!("{number:>width$} | {}", shorten(&line, LONGEST_QUOTED_LINE)).trim_end())?;
    }
    match marked.count() {
        0 => Ok(()),
        more => page.prose(4, DIM, &format!("(and {})", count(more, "more line"))),
    }
}
