//! The solutions' times drawn against the limit, in the terminal and in HTML.

use std::io::{self, Write};

use super::{Advice, Assessment, Passing, Survey, Timed};
use crate::report::html::{STYLE, escape};
use crate::report::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, elide};
use crate::units::show_millis;

const LEGEND: &str = "The scale is logarithmic, and times are divided by their language's factor.";
const UNSANDBOXED: &str = "These programs ran without a sandbox.";

impl Advice {
    /// Where a time lies along the chart, from 0 to 1.
    fn position(&self, ms: f64) -> f64 {
        let times = || self.solutions.iter().map(Timed::scaled_ms).chain([self.time_limit_ms as f64]);
        let (low, high) =
            (times().fold(f64::INFINITY, f64::min).max(1.0) / 3.0, times().fold(1.0, f64::max) * 1.3);
        ((ms / low).ln() / (high / low).ln()).clamp(0.0, 1.0)
    }

    fn describe(&self, passing: &Passing) -> String {
        let is = |limit: Option<u64>, word| if limit == Some(passing.time_limit_ms) { word } else { "" };
        let (current, suggested) =
            (is(Some(self.time_limit_ms), " (current)"), is(self.suggested_ms, " (suggested)"));
        format!(
            "{} of {} students pass at {}{current}{suggested}",
            passing.passing,
            passing.submitted,
            show_millis(passing.time_limit_ms as f64)
        )
    }
}

pub fn terminal(survey: &Survey, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::terminal(out, width);
    let (name_width, time_width) = (page.width / 2, 13);
    let bar_width = page.width.saturating_sub(name_width + time_width + 4).max(4);
    for advice in &survey.problems {
        let column = |ms: f64| (advice.position(ms) * (bar_width - 1) as f64).round() as usize;
        let limit = column(advice.time_limit_ms as f64);
        page.line(Line::new(BOLD, &advice.id))?;
        for timed in &advice.solutions {
            let (fill, style) = if timed.is_accepted { ('=', GOOD) } else { ('#', BAD) };
            let end = column(timed.scaled_ms());
            let mark = |at| {
                if at == limit {
                    '|'
                } else if at <= end {
                    fill
                } else {
                    ' '
                }
            };
            let bar: String = (0..=end.max(limit)).map(mark).collect();
            page.line(
                Line::new(PLAIN, "  ")
                    .left(PLAIN, &elide(&timed.solution, name_width), name_width)
                    .right(PLAIN, &timed.time(), time_width)
                    .then(PLAIN, " ")
                    .then(style, &bar),
            )?;
        }
        page.hanging(
            Line::new(PLAIN, "  "),
            if advice.assessment == Assessment::Right { GOOD } else { BAD },
            &advice.headline(),
        )?;
        for sentence in
            advice.reasons().into_iter().chain(advice.class.iter().map(|passing| advice.describe(passing)))
        {
            page.hanging(Line::new(PLAIN, "  - "), PLAIN, &sentence)?;
        }
        page.blank()?;
    }
    let unsandboxed = if survey.sandbox == "none" { UNSANDBOXED } else { "" };
    page.hanging(
        Line::default(),
        DIM,
        &format!("= accepted, # too slow, | the limit. {LEGEND} {unsandboxed}"),
    )
}

pub fn html(survey: &Survey, out: &mut dyn Write) -> io::Result<()> {
    let own_style = include_str!("chart.css");
    writeln!(out, "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Time limits</title>")?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><style>{STYLE}{own_style}</style>"
    )?;
    writeln!(
        out,
        "<h1>Time limits</h1><p class=\"muted\">The line is the current limit, and the band is where one fits. {LEGEND}</p>"
    )?;
    if survey.sandbox == "none" {
        writeln!(out, "<p class=\"alert\">{UNSANDBOXED}</p>")?;
    }
    for advice in &survey.problems {
        let percent = |ms: f64| advice.position(ms) * 100.0;
        let (from, to) = (advice.lower_ms.map_or(100.0, percent), advice.upper_ms.map_or(100.0, percent));
        let limit = percent(advice.time_limit_ms as f64);
        writeln!(
            out,
            "<section class=\"card\"><h2>{}: {}</h2>",
            escape(&advice.id),
            escape(&advice.headline())
        )?;
        writeln!(
            out,
            "<table style=\"--from:{from:.1}%;--to:{:.1}%;--at:{limit:.1}%\"><thead><tr><th>Solution<th>Slowest test",
            to.max(from)
        )?;
        writeln!(
            out,
            "<th class=\"number\">CPU time<th>Against the limit of {}<tbody>",
            show_millis(advice.time_limit_ms as f64)
        )?;
        for timed in &advice.solutions {
            let (solution, test, class) = (
                escape(&timed.solution),
                escape(&timed.test),
                if timed.is_accepted { "fast" } else { "slow" },
            );
            write!(out, "<tr><td>{solution}<td class=\"muted\">{test}<td class=\"number\">{}", timed.time())?;
            writeln!(
                out,
                "<td class=\"track\"><div class=\"{class}\" style=\"width:{:.1}%\"></div>",
                percent(timed.scaled_ms())
            )?;
        }
        writeln!(out, "</table><ul>")?;
        for sentence in
            advice.reasons().into_iter().chain(advice.class.iter().map(|passing| advice.describe(passing)))
        {
            writeln!(out, "<li>{}", escape(&sentence))?;
        }
        writeln!(out, "</ul></section>")?;
    }
    Ok(())
}
