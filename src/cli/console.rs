//! The terminal: results on stdout; progress, warnings and errors on stderr; and the exit status.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde_json::{Deserializer, Serializer};
use serde_transcode::transcode;

use super::progress;
use crate::engine::{Event, Listener};
use crate::export::page::{Line, Page};
use crate::fault;
use crate::notice::{Name, Notices, Warning};
use crate::text::{printable_lines, shorten};
use crate::units::count;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    JudgeError = 3,
}

/// Only a list of names makes a warning longer than this.
const LONGEST_WARNING: usize = 500;
const SHORTENED_WARNING: usize = 270;
const WARNINGS_LISTED: usize = 10;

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
    let compact = serde_json::to_vec(value)?;
    let mut indented = Vec::new();
    transcode(&mut Deserializer::from_slice(&compact), &mut Serializer::pretty(&mut indented))?;
    print_raw(|out| out.write_all(&indented).and_then(|()| writeln!(out)))
}

fn print_to<E: Into<anyhow::Error>>(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<()> {
    progress::clear();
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
    progress::clear();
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

pub fn warn(notices: &Notices) {
    notices.warnings().iter().for_each(|warning| say_warning(warning.name, &warning.sentence));
}

/// The name ends the first line, since any further lines are a quotation.
fn say_warning(name: Name, sentence: &str) {
    let (first_line, rest) = sentence.split_at(sentence.find('\n').unwrap_or(sentence.len()));
    say("warning: ", AnsiColor::Yellow.on_default().bold(), &format!("{first_line} [{name}]{rest}"));
}

/// Keeps the warnings short on a terminal. `where_whole` says where they can be read in full.
pub fn warn_briefly(notices: &Notices, where_whole: &str) {
    if !io::stderr().is_terminal() {
        return warn(notices);
    }
    let warnings = notices.warnings();
    let mut is_any_cut = false;
    for Warning { name, sentence, .. } in warnings.iter().take(WARNINGS_LISTED) {
        let shown = shortened(sentence);
        is_any_cut |= shown != *sentence;
        say_warning(*name, &shown);
    }
    match warnings.len().saturating_sub(WARNINGS_LISTED) {
        0 if is_any_cut => note(&format!("Long warnings were cut short; {where_whole}.")),
        0 => {}
        more => note(&format!("Not shown: {}; {where_whole}.", count(more, "more warning"))),
    }
}

/// A warning of several lines quotes a compiler or a checker, and is left whole.
fn shortened(warning: &str) -> String {
    if warning.chars().count() <= LONGEST_WARNING || warning.contains('\n') {
        return warning.to_owned();
    }
    let start = shorten(warning, SHORTENED_WARNING);
    start.rsplit_once(' ').map_or(start.to_string(), |(whole_words, _)| format!("{whole_words} …"))
}

pub fn error(error: &anyhow::Error) {
    say("error: ", AnsiColor::Red.on_default().bold(), &fault::describe(error));
}

pub fn progress() -> Listener {
    Arc::new(|event| match event {
        Event::Note(text) => note(text),
        Event::Milestone(text) if !progress::is_drawn() => note(text),
        _ => progress::draw(&event),
    })
}
