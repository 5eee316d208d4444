//! The short form, for a class whose table is too long to read. Every list in it has a fixed greatest length.

use std::io::{self, Write};

use itertools::Itertools;

use super::mistakes::draw_commonest;
use super::warn_of_sandbox;
use crate::export::page::{BAD, BOLD, CAUTION, DIM, Line, PLAIN, Page, elide, width_of};
use crate::gradebook::term::Term;
use crate::gradebook::{BAND_PERCENT, Gradebook, Overview, ProblemFigures, Spread};
use crate::results::show_score;
use crate::text::{list, shorten};
use crate::units::count;

const PROBLEMS_LISTED: usize = 4;
const HARD_PROBLEMS_LISTED: usize = 2;
const JUDGE_ERRORS_LISTED: usize = 2;
const MOST_NAMES: usize = 8;
const LONGEST_BAR: usize = 40;
const LONGEST_PROBLEM_ID: usize = 20;
const LONGEST_NAME: usize = 48;
const LONGEST_SENTENCE: usize = 200;
const TITLE_WIDTH: usize = 22;

/// What `grader grade` prints in place of a long table.
pub fn class_overview(book: &Gradebook, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let overview = &book.overview();
    super::draw_class_failures(page, book)?;
    let students = count(book.standings.len(), "student");
    let problems = count(book.report.problems.len(), "problem");
    let most = show_score(Some(book.report.max_total()));
    page.prose(0, BOLD, &format!("Summary ({students}, {problems}, out of {most})"))?;
    if overview.lacks_manual_parts {
        let most = show_score(Some(overview.totals.max_score));
        page.prose(2, PLAIN, &format!("Without the parts marked by hand, these figures are out of {most}."))?;
    }
    draw_spread(page, &overview.totals)?;
    draw_problems(page, &overview.problems)?;
    draw_commonest(page, book.report, 1)?;
    draw_findings(page, overview)?;
    draw_checklist(page, overview)?;
    warn_of_sandbox(page, book)?;
    point_to_table(page)
}

/// What `grader gradebook` prints in place of a long table.
pub fn term_overview(term: &Term, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let students = count(term.lines.len(), "student");
    let assignments = count(term.columns.len(), "assignment");
    page.prose(0, BOLD, &format!("Summary ({students}, {assignments}, in percent)"))?;
    draw_spread(page, &term.spread())?;
    point_to_table(page)
}

fn point_to_table(page: &mut Page) -> io::Result<()> {
    page.blank()?;
    page.prose(0, PLAIN, "This is a summary. --table prints every row.")
}

fn draw_spread(page: &mut Page, totals: &Spread) -> io::Result<()> {
    if totals.known == 0 {
        return page.prose(2, CAUTION, "No total is known yet.");
    }
    let [mean, median] = [totals.mean, totals.median].map(show_score);
    let figures = format!("Mean {mean}, median {median}");
    match totals.unknown {
        0 => page.prose(2, PLAIN, &figures)?,
        unknown => {
            page.prose(2, PLAIN, &format!("{figures}, leaving out {}", count(unknown, "unknown total")))?
        }
    }
    let name = |band: usize| match band * BAND_PERCENT {
        100 => "100%".to_owned(),
        lowest => format!("{lowest}-{}%", lowest + BAND_PERCENT - 1),
    };
    let largest = totals.bands.into_iter().fold(1, usize::max);
    let digits = largest.to_string().len();
    let room = page.width.saturating_sub(digits + 11).min(LONGEST_BAR);
    for (band, students) in totals.bands.into_iter().enumerate().rev() {
        let line = Line::default().right(DIM, &name(band), 8).right(PLAIN, &students.to_string(), digits + 2);
        page.line(line.gap(1).then(PLAIN, &"#".repeat((students * room).div_ceil(largest))))?;
    }
    Ok(())
}

fn draw_problems(page: &mut Page, problems: &[ProblemFigures]) -> io::Result<()> {
    let shown = &problems[..problems.len().min(PROBLEMS_LISTED)];
    let id_width = shown.iter().map(|own| width_of(own.id)).max().unwrap_or(0).min(LONGEST_PROBLEM_ID);
    for ProblemFigures { id, marks, verdicts } in shown {
        let [mean, most] = [marks.mean, Some(marks.max_score)].map(show_score);
        let unknown =
            if marks.unknown == 0 { String::new() } else { format!(" ({} unknown)", marks.unknown) };
        let verdicts = verdicts.iter().map(|(verdict, students)| format!("{students} {verdict}")).join(", ");
        let lead = Line::default().gap(2).left(PLAIN, &elide(id, id_width), id_width + 2);
        page.hanging(lead, PLAIN, &format!("mean {mean} of {most}{unknown}; {verdicts}"))?;
    }
    and_more(
        page,
        problems.len(),
        PROBLEMS_LISTED,
        "more problem",
        ", on which the class did as well or better",
    )
}

fn draw_findings(page: &mut Page, overview: &Overview) -> io::Result<()> {
    let Overview { commonest_hint, hard_tests, .. } = overview;
    if let Some(hint) = commonest_hint {
        page.heading("Commonest hint")?;
        let text = format!("{}: {} got \"{}\"", hint.problem, count(hint.students, "student"), hint.text);
        bullet(page, &text)?;
    }
    if !hard_tests.is_empty() {
        page.heading("Tests that nearly everyone fails")?;
    }
    hard_tests.iter().take(HARD_PROBLEMS_LISTED).try_for_each(|tests| bullet(page, &tests.sentence(0)))?;
    let others = hard_tests.iter().skip(HARD_PROBLEMS_LISTED).map(|tests| tests.problem);
    match list(others, MOST_NAMES).as_str() {
        "" => Ok(()),
        others => bullet(page, &format!("There are such tests in {others} too.")),
    }
}

fn draw_checklist(page: &mut Page, overview: &Overview) -> io::Result<()> {
    let Overview { judge_errors, checklist, .. } = overview;
    if !judge_errors.is_empty() || !checklist.is_empty() {
        page.heading("To check before you hand out the marks")?;
    }
    for error in judge_errors.iter().take(JUDGE_ERRORS_LISTED) {
        counted_names(page, Line::new(BAD, "Judge error (JE)"), &error.students)?;
        page.prose(4, DIM, &shorten(&format!("{}: {}", error.problem, error.message), LONGEST_SENTENCE))?;
    }
    and_more(page, judge_errors.len(), JUDGE_ERRORS_LISTED, "more problem", " with judge errors")?;
    checklist.iter().try_for_each(|own| counted_names(page, Line::new(CAUTION, own.title), &own.items))
}

/// The number of names, and as many of them as fit on the line, but at least one.
fn counted_names(page: &mut Page, title: Line, names: &[String]) -> io::Result<()> {
    let padding = TITLE_WIDTH.saturating_sub(title.width());
    let lead =
        Line::default().gap(2).join(title).gap(padding).right(BOLD, &names.len().to_string(), 4).gap(2);
    let listed = |most| list(names.iter().map(|name| elide(name, LONGEST_NAME)), most);
    let fits = |text: &String| lead.width() + width_of(text) <= page.width;
    let text = (2..=MOST_NAMES).rev().map(listed).find(fits).unwrap_or_else(|| listed(1));
    page.hanging(lead, PLAIN, &text)
}

fn bullet(page: &mut Page, text: &str) -> io::Result<()> {
    page.hanging(Line::new(DIM, "  - "), PLAIN, &shorten(text, LONGEST_SENTENCE))
}

fn and_more(page: &mut Page, all: usize, listed: usize, noun: &str, rest: &str) -> io::Result<()> {
    if all <= listed {
        Ok(())
    } else {
        page.prose(2, DIM, &format!("and {}{rest}", count(all - listed, noun)))
    }
}
