//! The terminal: results on stdout; progress, warnings and errors on stderr; and the exit status.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Deserializer, Serializer};
use serde_transcode::transcode;

use crate::batch::{Event, Listener};
use crate::export::page::{Line, Page};
use crate::fault;
use crate::text::{printable, printable_lines};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    DoesNotHold = 1,
    BadInput = 2,
    JudgeError = 3,
}

const SPINNER: &str = "{spinner} {msg}, {pos} tried";
const BAR_WITH_COUNT: &str = "{msg} {wide_bar} {pos}/{len} {elapsed}";
static BAR: LazyLock<Option<ProgressBar>> =
    LazyLock::new(|| io::stderr().is_terminal().then(|| ProgressBar::new(0)));

pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    columns_of(io::stdout()).or(asked.filter(|columns| *columns > 0)).unwrap_or(80)
}

fn columns_of(stream: impl std::os::fd::AsFd) -> Option<usize> {
    rustix::termios::tcgetwinsize(stream).ok().map(|size| size.ws_col.into()).filter(|columns| *columns > 0)
}

/// Writes styled text, which loses its colours unless it goes to a terminal.
pub fn print<E: Into<anyhow::Error>>(write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<()> {
    print_to(anstream::stdout().lock(), write)
}

/// Writes bytes as they are.
pub fn print_raw<E: Into<anyhow::Error>>(write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<()> {
    print_to(io::stdout().lock(), write)
}

/// Indented throughout, also where `report.json` has an item on each line.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let (compact, mut indented) = (serde_json::to_vec(value)?, Vec::new());
    transcode(&mut Deserializer::from_slice(&compact), &mut Serializer::pretty(&mut indented))?;
    print_raw(|out| out.write_all(&indented).and_then(|()| writeln!(out)))
}

fn print_to<E: Into<anyhow::Error>>(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<()> {
    clear_progress();
    let mut out = BufWriter::with_capacity(64 * 1024, stream);
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match write(&mut out).map_err(Into::into).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        result => result,
    }
}

fn say(label: &str, style: Style, text: &str) {
    clear_progress();
    let mut out = anstream::stderr();
    // In a log a message stays one line; a terminal would break it in mid-word.
    let _ = match columns_of(io::stderr()) {
        Some(columns) if !text.contains('\n') => {
            Page::terminal(&mut out, columns).hanging(Line::new(style, label), Style::new(), text)
        }
        _ => writeln!(out, "{style}{label}{style:#}{}", printable_lines(text)),
    };
}

pub fn note(text: &str) {
    say("", Style::new(), text);
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say("warning: ", AnsiColor::Yellow.on_default().bold(), warning));
}

pub fn error(error: &anyhow::Error) {
    say("error: ", AnsiColor::Red.on_default().bold(), &fault::describe(error));
}

pub fn progress() -> Listener {
    Arc::new(|event| match (&*BAR, event) {
        (_, Event::Note(text)) | (None, Event::Milestone(text)) => note(text),
        (None, _) | (_, Event::Milestone(_)) => {}
        (Some(bar), Event::Advanced(steps)) => bar.inc(steps as u64),
        (Some(bar), Event::Stage(name, steps)) => {
            let template = if steps == 0 { SPINNER } else { BAR_WITH_COUNT };
            bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            bar.set_message(printable(name).into_owned());
            bar.set_length(steps as u64);
            bar.reset();
            bar.enable_steady_tick(Duration::from_millis(200));
        }
    })
}

pub fn clear_progress() {
    if let Some(bar) = BAR.as_ref().filter(|bar| !bar.is_finished()) {
        bar.finish_and_clear();
    }
}
