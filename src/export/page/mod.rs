//! [`Page`]: text laid out in lines, for the terminal and for feedback.
//!
//! All text passes through [`Line`], which makes it inert, and every line through [`Page::line`],
//! which holds it to the width. Only a command that is to be pasted is left whole.

pub mod blocks;
mod evidence;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::{printable, printable_lines};
use crate::verdict::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Pc | Verdict::Pe => CAUTION,
        Verdict::Wa => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => AnsiColor::Magenta.on_default(),
        Verdict::Rte | Verdict::Ce => AnsiColor::Cyan.on_default(),
        Verdict::Je => BAD.invert(),
        Verdict::Skip | Verdict::Missing => DIM,
    }
}

/// Styled pieces of text.
#[derive(Clone, Default)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    pub fn new(style: Style, text: &str) -> Self {
        Self::default().then(style, text)
    }

    pub fn then(mut self, style: Style, text: &str) -> Self {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some((last, pieces)) if *last == style => pieces.push_str(&printable(text)),
            _ => self.0.push((style, printable(text).into_owned())),
        }
        self
    }

    pub fn gap(self, columns: usize) -> Self {
        self.then(PLAIN, &" ".repeat(columns))
    }

    /// Adds `text` at the start of a cell of so many columns.
    pub fn left(self, style: Style, text: &str, columns: usize) -> Self {
        self.then(style, text).gap(columns.saturating_sub(width_of(text)))
    }

    /// Adds `text` at the end of a cell of so many columns.
    pub fn right(self, style: Style, text: &str, columns: usize) -> Self {
        self.gap(columns.saturating_sub(width_of(text))).then(style, text)
    }

    pub fn join(self, other: Self) -> Self {
        other.0.iter().fold(self, |line, (style, text)| line.then(*style, text))
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }
}

pub struct Page<'a> {
    out: &'a mut dyn Write,
    pub width: usize,
    styled: bool,
}

impl<'a> Page<'a> {
    pub fn terminal(out: &'a mut dyn Write, width: usize) -> Self {
        Self { out, width: width.max(1), styled: true }
    }

    /// Plain text whose lines are never broken, so that an input can be copied from it.
    pub fn text(draw: impl FnOnce(&mut Page) -> io::Result<()>) -> String {
        let mut bytes = Vec::new();
        draw(&mut Page { out: &mut bytes, width: usize::MAX, styled: false })
            .expect("memory takes every write");
        String::from_utf8(bytes).expect("a page holds only strings")
    }

    /// Writes one line, cut short if it is too wide.
    pub fn line(&mut self, mut line: Line) -> io::Result<()> {
        if let Some((PLAIN, padding)) = line.0.last_mut() {
            padding.truncate(padding.trim_end_matches(' ').len());
        }
        let whole: String = line.0.iter().map(|(_, piece)| piece.as_str()).collect();
        let is_cut = whole.len() > self.width && whole.width() > self.width;
        let mut bytes_left = if is_cut { start_of(&whole, self.width - 1).len() } else { whole.len() };
        let mut text = String::new();
        for (style, piece) in &line.0 {
            let shown = &piece[..piece.len().min(bytes_left)];
            bytes_left -= shown.len();
            if self.styled && *style != PLAIN {
                text += &format!("{style}{shown}{style:#}");
            } else {
                text += shown;
            }
        }
        text += if is_cut { "…\n" } else { "\n" };
        self.out.write_all(text.as_bytes())
    }

    /// Writes one line however wide it is, since a command that is broken cannot be pasted.
    pub fn unbroken(&mut self, indent: usize, text: &str) -> io::Result<()> {
        writeln!(self.out, "{:indent$}{}", "", printable(text))
    }

    pub fn blank(&mut self) -> io::Result<()> {
        self.line(Line::default())
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.blank()?;
        self.prose(0, BOLD, text)
    }

    pub fn prose(&mut self, indent: usize, style: Style, text: &str) -> io::Result<()> {
        self.hanging(Line::default().gap(indent), style, text)
    }

    pub fn prose_if_any(&mut self, indent: usize, text: &str) -> io::Result<()> {
        if text.is_empty() { Ok(()) } else { self.prose(indent, PLAIN, text) }
    }

    /// Writes `text` after `lead`, broken at spaces into lines that all start in the same column.
    pub fn hanging(&mut self, lead: Line, style: Style, text: &str) -> io::Result<()> {
        let next = Line::default().gap(lead.width());
        self.fold([lead, next], style, &printable(text), WordSeparator::AsciiSpace)
    }

    /// Writes a program's text line by line, behind a bar that tells it from ours.
    pub fn verbatim(&mut self, text: &str) -> io::Result<()> {
        let unbroken = WordSeparator::Custom(|line| Box::new([Word::from(line)].into_iter()));
        for line in printable_lines(text).split('\n') {
            self.fold([Line::new(DIM, "  | "), Line::new(DIM, "  : ")], PLAIN, line, unbroken)?;
        }
        Ok(())
    }

    fn fold(
        &mut self,
        [mut lead, next]: [Line; 2],
        style: Style,
        text: &str,
        words: WordSeparator,
    ) -> io::Result<()> {
        let room = self.width.saturating_sub(lead.width()).max(1);
        let options =
            textwrap::Options::new(room).word_separator(words).word_splitter(WordSplitter::NoHyphenation);
        for piece in textwrap::wrap(text, options) {
            self.line(std::mem::replace(&mut lead, next.clone()).then(style, &piece))?;
        }
        Ok(())
    }
}

/// The columns that `text` takes once it is made printable.
pub fn width_of(text: &str) -> usize {
    printable(text).width()
}

/// As much of the start of printable text as fits in so many columns.
pub fn start_of(text: &str, columns: usize) -> &str {
    let mut start = &text[..fitting_bytes(text.chars(), columns)];
    // Some sequences, such as emoji, are wider than their characters.
    while start.width() > columns {
        start = &start[..start.floor_char_boundary(start.len() - 1)];
    }
    start
}

/// As much of the end of printable text as fits in so many columns.
pub fn end_of(text: &str, columns: usize) -> &str {
    &text[text.len() - fitting_bytes(text.chars().rev(), columns)..]
}

fn fitting_bytes(chars: impl Iterator<Item = char>, columns: usize) -> usize {
    let mut used = 0;
    let fitting = chars.take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= columns
    });
    fitting.map(char::len_utf8).sum()
}

/// Shortens in the middle, since long names tend to differ at one end or the other.
pub fn elide(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text.into_owned();
    }
    let start = start_of(&text, columns / 2);
    format!("{start}…{}", end_of(&text, columns.saturating_sub(start.width() + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::unstyled;

    #[test]
    fn prose_breaks_at_spaces_and_keeps_those_within_a_line() {
        let text = unstyled(|out| Page::terminal(out, 12).prose(2, BAD, "got 1  2 instead 林小蟲林小蟲"));
        assert_eq!(text, "  got 1  2\n  instead\n  林小蟲林小\n  蟲\n");
    }

    proptest::proptest! {
        #[test]
        fn no_line_is_too_wide(text in "[a 林❤\u{FE0F}\u{301}\t\n\x1b]{0,40}", width in 1..30usize) {
            let shown = unstyled(|out| {
                let mut page = Page::terminal(out, width);
                page.line(Line::new(BOLD, &text).gap(1).then(DIM, &text))?;
                page.prose(4, PLAIN, &text)?;
                page.verbatim(&text)
            });
            assert!(shown.lines().all(|line| line.width() <= width), "{shown}");
        }
    }
}
