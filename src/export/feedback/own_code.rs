//! [`OwnCode`]: one student's files, with the items and comments that were put on their lines.

use std::borrow::Cow;
use std::io;

use itertools::Itertools;

use crate::export::page::{DIM, Page};
use crate::gradebook::Standing;
use crate::marking::Lines;
use crate::results::{Annotation, Entry, Grading, Report};
use crate::source;
use crate::source::notebook::{self, Cell, CellOutput};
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
    /// For a notebook.
    pub outputs: &'a [CellOutput],
    cells: Option<Vec<Cell>>,
    /// A report keeps only the start of a long file.
    pub is_whole: bool,
    /// In the order of their first lines.
    pub remarks: Vec<(Lines, Remark<'a>)>,
    is_spare: bool,
}

/// An item or a comment, as its student reads it.
#[derive(Clone)]
pub struct Remark<'a> {
    pub part: &'a str,
    pub text: Cow<'a, str>,
    /// It is 0 where the item does not count.
    pub points: f64,
    /// Its points count once, and stand at its first place.
    pub is_repeat: bool,
}

impl<'a> OwnCode<'a> {
    pub(super) fn of(report: &'a Report, standing: &Standing<'a>) -> Self {
        let mut code = Self { general: Vec::new(), listings: listings(report, standing) };
        for mark in standing.problem_marks() {
            code.add(&mark.row.grading.problem, mark.annotations(), mark.entries);
            code.add_findings(&mark.row.grading);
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

    /// What they cost is told with the tests, since it is capped by rule.
    fn add_findings(&mut self, grading: &'a Grading) {
        for finding in &grading.findings {
            let lines = Lines {
                problem: grading.problem.clone(),
                file: finding.file.clone(),
                first: finding.line,
                last: finding.line,
            };
            let text = format!("{} [{}]", finding.message, finding.rule).into();
            if let Some(listing) = self.listings.iter_mut().find(|listing| listing.has(&lines)) {
                listing
                    .remarks
                    .push((lines, Remark { part: &grading.problem, text, points: 0.0, is_repeat: false }));
            }
        }
    }

    fn add(&mut self, part: &'a str, annotations: &'a [Annotation], entries: &[Entry]) {
        let is_overridden = entries.iter().any(|entry| entry.score.is_some());
        for annotation in annotations {
            let points = if is_overridden { 0.0 } else { annotation.points };
            let mut remark = Remark { part, text: annotation.text.as_str().into(), points, is_repeat: false };
            for lines in &annotation.lines {
                if let Some(listing) = self.listings.iter_mut().find(|listing| listing.has(lines)) {
                    listing.remarks.push((lines.clone(), remark.clone()));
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
        self.problem == lines.problem && self.name == lines.file && self.marked(lines).next().is_some()
    }

    pub fn shown_name(&self) -> String {
        notebook::shown_name(self.name, self.text)
    }

    /// Those of the lines that the student wrote, each with its cell and with the number that they know it by.
    fn marked(&self, lines: &Lines) -> impl Iterator<Item = (Option<usize>, usize, &str)> {
        let range = lines.first..=lines.last.max(lines.first);
        let all: Vec<_> = match &self.cells {
            None => (1..).zip(source::lines(self.text)).map(|(at, line)| (at, (None, at, line))).collect(),
            Some(cells) => Vec::from_iter(cells.iter().flat_map(|cell| {
                let own = cell.lines().zip(cell.text.split('\n'));
                own.map(|(at, line)| (at, (Some(cell.number), at + 1 - cell.line, line)))
            })),
        };
        all.into_iter().filter(move |(at, _)| range.contains(at)).map(|(_, line)| line)
    }

    /// Where the lines are, in words. It is `None` unless they are a notebook's.
    pub fn place_in_cells(&self, lines: &Lines) -> Option<String> {
        notebook::place_of(self.cells.as_ref()?, lines.first, lines.last)
    }
}

fn listings<'a>(report: &'a Report, standing: &Standing<'a>) -> Vec<Listing<'a>> {
    let mut listings = Vec::new();
    for grading in standing.problem_marks().map(|mark| &mark.row.grading) {
        for file in &grading.files {
            listings.extend(report.sources.get(&file.source).map(|text| Listing {
                problem: &grading.problem,
                name: &file.name,
                text,
                outputs: &file.outputs,
                cells: notebook::cells_of(text),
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
        for (lines, place) in annotation.lines.iter().zip(&annotation.places).take(PLACES_QUOTED) {
            page.prose(4, DIM, place)?;
            if let Some(listing) = listings.iter().find(|listing| listing.has(lines)) {
                quote_lines(page, listing, lines)?;
            }
        }
    }
    Ok(())
}

fn quote_lines(page: &mut Page, listing: &Listing, lines: &Lines) -> io::Result<()> {
    let mut marked = listing.marked(lines);
    let quoted = marked.by_ref().take(LINES_QUOTED).collect_vec();
    let width = quoted.iter().map(|(_, number, _)| number.to_string().len()).max().unwrap_or(0);
    for (_, number, line) in quoted {
        let line = source::without_end(line).replace('\t', "    ");
        page.unbroken(4, format!("{number:>width$} | {}", shorten(&line, LONGEST_QUOTED_LINE)).trim_end())?;
    }
    match marked.count() {
        0 => Ok(()),
        more => page.prose(4, DIM, &format!("(and {})", count(more, "more line"))),
    }
}
