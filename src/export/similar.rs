//! The pairs that `grader similar` finds, as `pairs.csv` and in the terminal.

use std::io::{self, Write};

use anyhow::Result;

use super::csv::{defused, start};
use super::page::{BOLD, DIM, Line, PLAIN, Page, elide, width_of};
use crate::similarity::{Pair, Survey};
use crate::text::{id_and_name, list, printable};
use crate::units::{count, decimal};

pub const PAGE_FILE: &str = "similar.html";
pub const CAUTION: &str = "A high rank is a reason to read the code, not proof of copying. Short honest programs are \
    alike, and so are those that follow one lecture.";
const TOO_LITTLE: &str = "too little to tell";
const PAIRS_PRINTED: usize = 20;
const LONGEST_NAME: usize = 40;
const FIGURES_WIDTH: usize = 25;

pub fn csv(survey: &Survey, out: &mut dyn Write) -> Result<()> {
    let mut table = start(out)?;
    let headings = "rank problem a b similarity share_of_a share_of_b rare_code above against note";
    table.write_record(headings.split(' '))?;
    for (rank, pair) in (1..).zip(&survey.pairs) {
        let names = [&pair.problem, &pair.a, &pair.b].map(|name| defused(name).into_owned());
        let figures = [pair.similarity, pair.share_of_a, pair.share_of_b, pair.rare_code, pair.above];
        let last = [defused(pair.against.as_deref().unwrap_or_default()).into_owned(), note(pair).into()];
        let cells = names.into_iter().chain(figures.map(|figure| decimal(figure, 6))).chain(last);
        table.write_record([usize::to_string(&rank)].into_iter().chain(cells))?;
    }
    Ok(table.flush()?)
}

pub fn terminal(survey: &Survey, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let printed = &survey.pairs[..survey.pairs.len().min(PAIRS_PRINTED)];
    for spread in survey.problems.iter().filter(|spread| spread.pairs > 0) {
        let programs = count(spread.programs, "program");
        let pairs = count(spread.pairs, "pair");
        let about = prefixed(&spread.problem, &format!("{programs} make {pairs}"));
        page.prose(0, PLAIN, &format!("{about}; the median similarity is {:.2}.", spread.median))?;
    }
    if printed.is_empty() {
        return page.prose(0, PLAIN, "No two programs have anything in common.");
    }
    let widest = |labels: &[String]| labels.iter().map(|label| width_of(label)).max().unwrap_or(0);
    let labels = |has_names| Vec::from_iter(printed.iter().map(|pair| label(survey, pair, has_names)));
    let notes = printed.iter().map(|pair| note(pair).len()).max().unwrap_or(0);
    // Names are left out where they would push the figures off the line.
    let labels = labels(widest(&labels(true)) + FIGURES_WIDTH + notes <= width);
    let longest = widest(&labels);
    page.blank()?;
    page.line(Line::default().left(BOLD, "pair", longest).right(BOLD, "similarity", 12).right(
        BOLD,
        "rare code",
        11,
    ))?;
    for (pair, label) in printed.iter().zip(&labels) {
        let line =
            Line::default().left(PLAIN, label, longest).right(PLAIN, &format!("{:.2}", pair.similarity), 12);
        page.line(line.right(PLAIN, &decimal(pair.rare_code, 0), 11).gap(2).then(DIM, note(pair)))?;
    }
    if survey.pairs.len() > printed.len() {
        page.prose(0, DIM, &format!("and {} more in pairs.csv", survey.pairs.len() - printed.len()))?;
    }
    if survey.is_cut {
        let cut =
            format!("The ranking stops at {}, and `--top` sets that.", count(survey.pairs.len(), "pair"));
        page.prose(0, DIM, &format!("{cut} {PAGE_FILE} also has each student's closest pair."))?;
    }
    if !survey.rings.is_empty() {
        page.heading("Rings that share the same rare code")?;
    }
    for ring in survey.rings.iter().take(PAIRS_PRINTED) {
        page.hanging(Line::new(DIM, "  - "), PLAIN, &prefixed(&ring.problem, &list(&ring.students, 12)))?;
    }
    page.blank()?;
    page.prose(0, PLAIN, CAUTION)
}

fn label(survey: &Survey, pair: &Pair, has_names: bool) -> String {
    let names = pair.owners.map(|owner| if has_names { survey.owners[owner].name.as_str() } else { "" });
    let [a, b] = [(&pair.a, names[0]), (&pair.b, names[1])]
        .map(|(id, name)| elide(&id_and_name(id, name), LONGEST_NAME));
    let from = pair.against.as_ref().map(|path| format!(" ({})", elide(path, LONGEST_NAME)));
    prefixed(&printable(&pair.problem), &format!("{a} and {b}{}", from.unwrap_or_default()))
}

fn note(pair: &Pair) -> &'static str {
    if pair.too_little_to_tell { TOO_LITTLE } else { "" }
}

fn prefixed(problem: &str, text: &str) -> String {
    if problem.is_empty() { text.into() } else { format!("{problem}: {text}") }
}
