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
        let low = self.drawn_times().fold(f64::INFINITY, f64::min).max(1.0) / 3.0;
        let high = self.drawn_times().fold(1.0, f64::max) * 1.3;
        ((ms / low).ln() / (high / low).ln()).clamp(0.0, 1.0)
    }

    /// Every time that has a place on the chart, so that the axis reaches them all.
    fn drawn_times(&self) -> impl Iterator<Item = f64> {
        let limits = [Some(self.time_limit_ms as f64), self.new_limit_ms(), self.lower_ms, self.upper_ms];
        self.solutions.iter().map(Timed::scaled_ms).chain(limits.into_iter().flatten())
    }

    /// The suggested limit, unless that is the current one.
    fn new_limit_ms(&self) -> Option<f64> {
        self.suggested_ms.filter(|&ms| ms != self.time_limit_ms).map(|ms| ms as f64)
    }

    /// The place and the label of the suggested limit's line.
    fn suggestion(&self) -> Option<(String, String)> {
        self.new_limit_ms().map(|ms| (self.percent(ms), show_millis(ms)))
    }

    fn percent(&self, ms: f64) -> String {
        format!("{:.1}%", self.position(ms) * 100.0)
    }

    fn bar_width(&self, timed: &Timed) -> String {
        self.percent(timed.scaled_ms())
    }

    /// Where the band of fitting limits begins and ends, and where the current limit lies.
    fn band(&self) -> String {
        let from = self.lower_ms.unwrap_or(f64::INFINITY);
        let to = self.upper_ms.unwrap_or(f64::INFINITY);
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
        let current = is(Some(self.time_limit_ms), " (current)");
        let suggested = is(self.suggested_ms, " (suggested)");
        let limit = show_millis(passing.time_limit_ms as f64);
        format!("{} of {} students pass at {limit}{current}{suggested}", passing.passing, passing.submitted)
    }
}

pub fn terminal(survey: &Survey, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::terminal(out, width);
    let name_width = page.width / 2;
    let time_width = 13;
    let bar_width = page.width.saturating_sub(name_width + time_width + 4).max(4);
    for advice in &survey.problems {
        let column = |ms: f64| (advice.position(ms) * (bar_width - 1) as f64).round() as usize;
        let limit = column(advice.time_limit_ms as f64);
        let suggested = advice.new_limit_ms().map(column);
        page.line(Line::new(BOLD, &advice.id))?;
        for timed in &advice.solutions {
            let (fill, style) = if timed.is_accepted { ('=', GOOD) } else { ('#', BAD) };
            let end = column(timed.scaled_ms());
            let last = end.max(limit).max(suggested.unwrap_or_default());
            let mut bar: Vec<_> = (0..=last).map(|at| if at <= end { fill } else { ' ' }).collect();
            if let Some(suggested) = suggested {
                bar[suggested] = ':';
            }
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
    let suggests = survey.problems.iter().any(|advice| advice.new_limit_ms().is_some());
    let suggested = if suggests { ", : the suggested limit" } else { "" };
    page.prose(0, DIM, &format!("= accepted, # too slow, | the limit{suggested}. {LEGEND} {unsandboxed}"))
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
    use crate::results::limits::WithFactors;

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

    fn timed(solution: &str, is_accepted: bool, cpu_ms: f64) -> Timed {
        Timed {
            solution: solution.into(),
            language: None,
            is_accepted,
            test: "large".into(),
            cpu_ms,
            runs_ms: vec![cpu_ms],
            was_stopped: !is_accepted,
            time_factor: 1.0,
        }
    }

    fn survey_of(advice: Advice) -> Survey {
        Survey { format: 1, sandbox: Level::Landlock, problems: vec![advice], warnings: Default::default() }
    }

    #[test]
    #[ignore = "needs Chromium"]
    fn a_suggested_limit_beyond_every_bar_is_drawn() {
        let advice = Advice {
            time_limit_ms: 1000,
            assessment: Assessment::TooTight,
            suggested_ms: Some(10_000),
            lower_ms: Some(6000.0),
            solutions: vec![timed("sum.py", true, 3000.0)],
            ..Advice::default()
        };
        assert!(advice.position(6000.0) < advice.position(10_000.0));
        assert!(advice.position(10_000.0) < 1.0);
        let survey = survey_of(advice);
        assert_has(&written(|out| terminal(&survey, 80, out)), &["=      :", ": the suggested limit"]);
        let mut page = Browser::open(|file| html(&survey, file));
        assert_eq!(page.texts(".track .suggested").len(), 1);
        assert_eq!(page.texts(".axis span").last().unwrap(), "10 s");
        assert_has(&page.text(".legend"), &["the suggested limit of 10 s"]);
    }

    #[test]
    fn bounds_and_factors_are_explained_in_words() {
        let accepted = Timed { time_factor: 3.0, ..timed("sum.py", true, 900.0) };
        let advice = Advice {
            lower_ms: Some(600.0),
            upper_ms: Some(4000.0),
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            with_factors: Some(WithFactors {
                time_limit_ms: 200,
                time_factor: [("python".into(), 9.0)].into(),
            }),
            solutions: vec![accepted, timed("slow.c", false, 6000.0)],
            ..Advice::default()
        };
        assert_eq!(
            advice.reasons(),
            [
                "The limit should be at least 600 ms, which is 2 times what the slowest accepted solution takes. \
                 sum.py takes 900 ms on test large (one run). \
                 That counts as 300 ms, since its language gets 3 times as long.",
                "The limit should be at most 4 s, so that each too-slow solution takes at least 1.5 times the limit. \
                 slow.c takes over 6 s on test large (it was stopped there). A higher limit may therefore fit too.",
                "A limit of 200 ms fits if python gets 9 times as long. \
                 For that, write `python = 9` under [time_factor] in problem.toml.",
            ]
        );
    }

    #[test]
    fn escaped_text_is_no_markup() {
        let advice = Advice { id: "<a b=\"c\" d='&'>\x1b".into(), ..Advice::default() };
        let survey =
            Survey { format: 1, sandbox: Level::None, problems: vec![advice], warnings: Default::default() };
        assert_has(&written(|out| html(&survey, out)), &["&#60;a b=&#34;c&#34; d=&#39;&#38;&#39;&#62;\\x1B"]);
    }
}
