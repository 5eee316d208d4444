//! The solutions' times drawn against the limit, in the terminal and in HTML.

mod words;

use std::io::{self, Write};

use askama::Template;

use crate::export::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, elide};
use crate::results::limits::{Advice, Assessment, Passing, Survey, Timed};
use crate::sandbox::Level;
use crate::text::printable;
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

    fn percent(&self, ms: f64) -> String {
        format!("{:.1}%", self.position(ms) * 100.0)
    }

    fn bar_width(&self, timed: &Timed) -> String {
        self.percent(timed.scaled_ms())
    }

    /// Where the band of fitting limits begins and ends, and where the current limit lies.
    fn band(&self) -> String {
        let (from, to) = (self.lower_ms.unwrap_or(f64::INFINITY), self.upper_ms.unwrap_or(f64::INFINITY));
        let [from, to, at] = [from, to.max(from), self.time_limit_ms as f64].map(|ms| self.percent(ms));
        format!("--from:{from};--to:{to};--at:{at}")
    }

    /// The powers of ten along the chart, each with its place and its label.
    fn ticks(&self) -> Vec<(String, String)> {
        let times = (0..8).map(|power| 10_f64.powi(power));
        let within = times.filter(|&ms| (0.01..0.99).contains(&self.position(ms)));
        within.map(|ms| (self.percent(ms), show_millis(ms))).collect()
    }

    fn sentences(&self) -> Vec<String> {
        self.reasons().into_iter().chain(self.class.iter().map(|passing| self.describe(passing))).collect()
    }

    fn describe(&self, passing: &Passing) -> String {
        let is = |limit: Option<u64>, word| if limit == Some(passing.time_limit_ms) { word } else { "" };
        let (current, suggested) =
            (is(Some(self.time_limit_ms), " (current)"), is(self.suggested_ms, " (suggested)"));
        let limit = show_millis(passing.time_limit_ms as f64);
        format!("{} of {} students pass at {limit}{current}{suggested}", passing.passing, passing.submitted)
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
            let mut bar: Vec<_> = (0..=end.max(limit)).map(|at| if at <= end { fill } else { ' ' }).collect();
            bar[limit] = '|';
            let name = Line::new(PLAIN, "  ").left(PLAIN, &elide(&timed.solution, name_width), name_width);
            page.line(
                name.right(PLAIN, &timed.time(), time_width).gap(1).then(style, &String::from_iter(bar)),
            )?;
        }
        page.prose(2, if advice.assessment == Assessment::Right { GOOD } else { BAD }, &advice.headline())?;
        for sentence in advice.sentences() {
            page.hanging(Line::new(PLAIN, "  - "), PLAIN, &sentence)?;
        }
        page.blank()?;
    }
    let unsandboxed = if survey.sandbox == Level::None { UNSANDBOXED } else { "" };
    page.prose(0, DIM, &format!("= accepted, # too slow, | the limit. {LEGEND} {unsandboxed}"))
}

#[derive(Template)]
#[template(path = "limits/page.html")]
struct LimitsPage<'a> {
    survey: &'a Survey,
}

pub fn html(survey: &Survey, out: &mut dyn Write) -> io::Result<()> {
    LimitsPage { survey }.write_into(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{assert_has, written};
    use crate::export::html::browser::Browser;

    #[test]
    #[ignore = "needs Chromium"]
    fn the_page_has_an_axis_and_a_key_and_fits_a_phone() {
        let timed = |solution: &str, is_accepted, cpu_ms| Timed {
            solution: solution.repeat(5),
            language: None,
            is_accepted,
            test: "secret/xl/labyrinth".into(),
            cpu_ms,
            runs_ms: vec![cpu_ms],
            was_stopped: false,
            time_factor: 1.0,
        };
        let solutions = vec![timed("accepted/", true, 20.0), timed("time_limit_exceeded/", false, 4000.0)];
        let problems = vec![Advice { time_limit_ms: 1000, solutions, ..Advice::default() }];
        let survey = Survey { format: 1, sandbox: Level::Landlock, problems, warnings: Default::default() };
        let mut page = Browser::open(|file| html(&survey, file));
        page.become_phone();
        assert!(!page.scrolls_sideways());
        assert_eq!(page.texts(".axis span"), ["10 ms", "100 ms", "1 s"]);
        assert_has(&page.text(".legend"), &["should pass", "too slow", "the limit of 1 s"]);
    }

    #[test]
    fn escaped_text_is_no_markup() {
        let advice = Advice { id: "<a b=\"c\" d='&'>\x1b".into(), ..Advice::default() };
        let survey =
            Survey { format: 1, sandbox: Level::None, problems: vec![advice], warnings: Default::default() };
        assert_has(&written(|out| html(&survey, out)), &["&#60;a b=&#34;c&#34; d=&#39;&#38;&#39;&#62;\\x1B"]);
    }
}
