//! The line on stderr that shows what is left to do. It is drawn only on a terminal.
//!
//! It gives no estimate of the time left, since a cached run costs nothing and one that times out costs seconds,
//! and neither is known in advance.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use parking_lot::Mutex;

use crate::engine::{Event, Work};
use crate::text::{printable, shorten};
use crate::units::count;

const SPINNER: &str = "{spinner} {wide_msg} {elapsed}";
const BAR: &str = "{prefix} {wide_bar} {msg}  {elapsed}";
const LONGEST_NAME: usize = 60;

static DISPLAY: LazyLock<Option<Mutex<(ProgressBar, Stage)>>> = LazyLock::new(|| {
    let stage = Stage { name: String::new(), left: Left::Unknown };
    io::stderr().is_terminal().then(|| Mutex::new((ProgressBar::new(0), stage)))
});

struct Stage {
    name: String,
    left: Left,
}

enum Left {
    Unknown,
    /// A search has no end that is known in advance, so it shows how many inputs it has tried.
    Tried(usize),
    Steps(usize),
    Work(Work),
}

impl Stage {
    fn started_by(event: &Event) -> Option<Self> {
        let (name, left) = match *event {
            Event::Busy(name) => (name, Left::Unknown),
            Event::Search(name) => (name, Left::Tried(0)),
            Event::Stage(name, steps) => (name, Left::Steps(steps)),
            Event::Grading(name, work) => (name, Left::Work(work)),
            _ => return None,
        };
        Some(Self { name: shorten(&printable(name), LONGEST_NAME).into_owned(), left })
    }

    fn advance(&mut self, event: &Event) {
        match (&mut self.left, event) {
            (Left::Tried(tried), Event::Advanced(steps)) => *tried += steps,
            (Left::Steps(left), Event::Advanced(steps)) => *left = left.saturating_sub(*steps),
            (Left::Work(left), Event::Did(work)) => *left = left.without(*work),
            _ => {}
        }
    }

    /// While this is 0 there is a spinner, since a full bar would say that the work is over.
    fn steps_left(&self) -> usize {
        match self.left {
            Left::Unknown | Left::Tried(_) => 0,
            Left::Steps(steps) => steps,
            Left::Work(work) => work.steps(),
        }
    }

    /// What stands beside the bar or the spinner.
    fn message(&self) -> String {
        match self.left {
            Left::Unknown => self.name.clone(),
            Left::Tried(tried) => format!("{}, {} tried", self.name, count(tried, "input")),
            _ if self.steps_left() == 0 => format!("{}, finishing", self.name),
            Left::Steps(steps) => format!("{steps} left"),
            Left::Work(Work { builds, runs, second_runs }) => {
                let kinds = [(builds, "build"), (runs, "run"), (second_runs, "second run")];
                let left = kinds.into_iter().filter(|(left, _)| *left > 0);
                format!("{} left", left.map(|(left, noun)| count(left, noun)).join(", "))
            }
        }
    }
}

pub fn is_drawn() -> bool {
    DISPLAY.is_some()
}

pub fn draw(event: &Event) {
    let Some(display) = &*DISPLAY else { return };
    let (bar, stage) = &mut *display.lock();
    let style = |template| ProgressStyle::with_template(template).expect("the templates are valid");
    if let Some(next) = Stage::started_by(event) {
        *stage = next;
        // The new stage must not be drawn with the words of the last one.
        bar.set_style(style(""));
        bar.reset();
        bar.set_length(stage.steps_left() as u64);
        bar.set_prefix(stage.name.clone());
        bar.set_message(stage.message());
        bar.set_style(style(if stage.steps_left() == 0 { SPINNER } else { BAR }));
        bar.enable_steady_tick(Duration::from_millis(200));
        bar.force_draw();
    } else if !bar.is_finished() {
        stage.advance(event);
        if stage.steps_left() == 0 {
            bar.set_style(style(SPINNER));
        }
        bar.set_message(stage.message());
        bar.set_position(bar.length().unwrap_or(0) - stage.steps_left() as u64);
    }
}

pub fn clear() {
    let Some(display) = &*DISPLAY else { return };
    let (bar, _) = &*display.lock();
    if !bar.is_finished() {
        bar.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grading_says_what_is_left_until_nothing_is() {
        let work = Work { builds: 2, runs: 6, second_runs: 1 };
        let mut stage = Stage::started_by(&Event::Grading("grading", work)).unwrap();
        assert_eq!(stage.message(), "2 builds, 6 runs, 1 second run left");
        stage.advance(&Event::Did(Work { builds: 2, runs: 1, second_runs: 0 }));
        assert_eq!((stage.steps_left(), &*stage.message()), (6, "5 runs, 1 second run left"));
        stage.advance(&Event::Did(work));
        assert_eq!((stage.steps_left(), &*stage.message()), (0, "grading, finishing"));
    }

    #[test]
    fn a_name_cannot_steer_the_terminal() {
        assert_eq!(Stage::started_by(&Event::Busy("a\x1b[2J")).unwrap().message(), "a\\x1B[2J");
    }
}
