//! [`Exchange`]: typing a test's input line by line, and telling a program's answer from its prompts.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem::take;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Prompts;
use crate::data::Data;
use crate::sandbox::{Ends, LONGEST_TYPED, Typist, wants_no_more};
use crate::text;

/// ECMA-48's control sequences, its strings and its other escapes, and then the carriage return and the bell.
static CONTROLS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\r\x07]")
        .expect("the pattern is valid")
});

pub struct Exchange<'a> {
    prompts: Prompts,
    input: BufReader<Box<dyn Read>>,
    /// The line that is being typed, from where typing has got to.
    line: Vec<u8>,
    /// It gets what is judged.
    answer: &'a mut dyn Write,
    /// Under `ignore_all`: what was printed since a line was typed, while another may follow.
    held: Vec<u8>,
    /// What was held before a blank line at the end of the input. It is the answer if that line only ends a pause.
    before_pause: Vec<u8>,
    /// Whether the last text that it printed was left out as a prompt, once every line was typed.
    ends_in_prompt: bool,
    /// What was printed since the last line break or wait.
    unfinished: Vec<u8>,
    /// What was just typed, if it is about to be printed.
    echo: Vec<u8>,
    /// How many lines that are not blank have yet to be typed.
    lines_left: usize,
    screen: Ends,
}

/// What is left of an exchange, besides the answer.
pub struct Typed {
    /// What was typed stands between « and ».
    pub screen: String,
    pub lines_left: usize,
    pub ends_in_prompt: bool,
}

impl<'a> Exchange<'a> {
    pub fn new(prompts: Prompts, input: &Data, answer: &'a mut dyn Write) -> anyhow::Result<Self> {
        let mut lines_left = 0;
        for line in BufReader::new(input.reader()?).split(b'\n') {
            lines_left += usize::from(!is_blank(&line?));
        }
        Ok(Self {
            prompts,
            input: BufReader::new(input.reader()?),
            line: Vec::new(),
            answer,
            held: Vec::new(),
            before_pause: Vec::new(),
            ends_in_prompt: false,
            unfinished: Vec::new(),
            echo: Vec::new(),
            lines_left,
            screen: Ends::default(),
        })
    }

    /// Call it once the program has ended. Its last line is no prompt, even if it is unfinished.
    pub fn finish(mut self) -> io::Result<Typed> {
        match self.judge_unfinished().and_then(|()| self.judge_held()) {
            // The answer is far too long and wrong already.
            Err(error) if wants_no_more(&error) => {}
            result => result?,
        }
        Ok(Typed {
            screen: text::from_output(&self.screen.into_bytes()),
            lines_left: self.lines_left,
            ends_in_prompt: self.ends_in_prompt,
        })
    }

    fn judge_held(&mut self) -> io::Result<()> {
        let was_pause = is_blank(&self.held) && !self.before_pause.is_empty();
        self.answer.write_all(if was_pause { &self.before_pause } else { &self.held })
    }

    /// Puts it on the screen, and returns it without the echo and the control sequences.
    fn take_unfinished(&mut self) -> io::Result<Vec<u8>> {
        let printed = without_controls(&take(&mut self.unfinished));
        let own = printed.strip_prefix(take(&mut self.echo).as_slice()).unwrap_or(&printed);
        self.screen.write_all(own)?;
        Ok(own.into())
    }

    fn judge_unfinished(&mut self) -> io::Result<()> {
        let text = self.take_unfinished()?;
        self.ends_in_prompt &= is_blank(&text);
        if self.prompts == Prompts::Ignore
            || self.before_pause.is_empty() && self.input.fill_buf()?.is_empty()
        {
            self.answer.write_all(&text)
        } else {
            self.held.write_all(&text)
        }
    }
}

impl Write for Exchange<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished.extend(piece);
            if piece.ends_with(b"\n") {
                self.judge_unfinished()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Typist for Exchange<'_> {
    fn type_next(&mut self, will_echo: bool) -> io::Result<Vec<u8>> {
        let prompt = self.take_unfinished()?;
        self.ends_in_prompt |= self.lines_left == 0 && !is_blank(&prompt);
        if self.line.is_empty() {
            if self.input.read_until(b'\n', &mut self.line)? == 0 {
                return Ok(Vec::new());
            }
            let held = take(&mut self.held);
            if self.lines_left == 0 && !is_blank(&held) {
                self.before_pause = held;
            }
            self.lines_left -= usize::from(!is_blank(&self.line));
            let text = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
            self.screen.write_all(&["«".as_bytes(), text, "»\n".as_bytes()].concat())?;
            self.line = [text, b"\n"].concat();
        }
        let keys = Vec::from_iter(self.line.drain(..self.line.len().min(LONGEST_TYPED)));
        if will_echo {
            self.echo = without_controls(&keys);
        }
        Ok(keys)
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.trim_ascii().is_empty()
}

pub fn without_controls(bytes: &[u8]) -> Vec<u8> {
    CONTROLS.replace_all(bytes, &b""[..]).into_owned()
}
