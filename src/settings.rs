//! [`SettingsFile`]: a TOML file that people write, read so that all its mistakes show at once.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml_edit::{Item, TableLike, Value};

use crate::encoding::{self, Encoding};
use crate::text;
use crate::units::{Size, count};

const LARGEST: Size = Size::mib(1);
const MOST_MISTAKES: usize = 50;

/// A mistake in a teacher's file, with its place and what to do about it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    file: PathBuf,
    /// The number of its line, and that line as it is drawn.
    line: Option<(usize, String)>,
    message: String,
    help: String,
}

impl Diagnostic {
    pub fn new(file: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, message: message.into(), help: help.into() }
    }

    fn line_number(&self) -> Option<usize> {
        self.line.as_ref().map(|(number, _)| *number)
    }

    /// The same, for a file below `from` that the user knows as being below `to`.
    pub fn moved(mut self, from: &Path, to: &Path) -> Self {
        if let Ok(below) = self.file.strip_prefix(from) {
            self.file = to.components().chain(below.components()).collect();
            self.message = self.message.replace(&*from.to_string_lossy(), &to.to_string_lossy());
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.display();
        let message = &self.message;
        match &self.line {
            Some((number, drawn)) => write!(f, "{file}:{number}: {message}\n{drawn}")?,
            None => write!(f, "{file}: {message}")?,
        }
        if self.help.is_empty() { Ok(()) } else { write!(f, "\n    help: {}", self.help) }
    }
}

#[derive(Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn into_result(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(self.into()) }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        write!(f, "{} to mend", count(self.0.len(), "mistake"))?;
        self.0.iter().take(MOST_MISTAKES).try_for_each(|diagnostic| write!(f, "\n\n{diagnostic}"))
    }
}

impl std::error::Error for Diagnostics {}

pub struct SettingsFile {
    path: PathBuf,
    text: String,
    /// The encoding in which it was read, if that is a guess.
    pub guess: Option<Encoding>,
    /// How many mistakes have been looked up, each of which parses the file again.
    lookups: Cell<usize>,
}

impl SettingsFile {
    pub fn read(path: &Path, stated: Option<Encoding>) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        let meta = path.metadata().with_context(context)?;
        let is_small_file = meta.is_file() && meta.len() <= LARGEST.as_bytes();
        ensure!(is_small_file, "{} must be a file of at most {LARGEST}", path.display());
        let bytes = std::fs::read(path).with_context(context)?;
        let decoded = encoding::decode(&bytes, stated);
        Ok(Self { guess: decoded.guess, ..Self::new(path, &decoded.text) })
    }

    pub fn new(path: &Path, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { path: path.into(), text, guess: None, lookups: Cell::new(0) }
    }

    /// Reads what can be read; each key that cannot is reported and left out. `None` if it is not TOML.
    pub fn parse<T: DeserializeOwned>(&self, mistakes: &mut Diagnostics) -> Option<T> {
        let (table, errors) = DeTable::parse_recoverable(&self.text);
        let mut found: Vec<_> =
            errors.iter().take(MOST_MISTAKES).map(|error| self.bad_syntax(error)).collect();
        let mut root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        let mut parsed = None;
        while parsed.is_none() && found.len() < MOST_MISTAKES {
            match T::deserialize(ValueDeserializer::from(root.clone())) {
                Ok(value) => parsed = Some(value),
                Err(error) => {
                    let key = remove_key_at(root.get_mut(), &error.span().unwrap_or(0..0));
                    found.push(self.bad_value(&error, key.is_some() && key == error.span()));
                    if key.is_none() {
                        break;
                    }
                }
            }
        }
        // The later mistakes on a line may only follow from its first.
        found.sort_by_key(Diagnostic::line_number);
        found.dedup_by_key(|mistake| mistake.line_number());
        mistakes.0.extend(found);
        if errors.is_empty() { parsed } else { None }
    }

    /// Whether the file has this top-level key, or a misspelling of it.
    pub fn attempts(&self, key: &str) -> bool {
        let table = DeTable::parse_recoverable(&self.text).0;
        table.get_ref().keys().any(|written| strsim::levenshtein(&written.get_ref().to_lowercase(), key) <= 2)
    }

    /// A mistake at the key that `keys` leads to, or as near as the file has one. Numbers index arrays.
    pub fn mistake(&self, keys: &[&str], message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        self.lookups.set(self.lookups.get() + 1);
        if self.lookups.get() > MOST_MISTAKES {
            return Diagnostic::new(&self.path, message, help);
        }
        let root = DeValue::Table(DeTable::parse_recoverable(&self.text).0.into_inner());
        let mut value = &root;
        let mut span = 0..0;
        for key in keys {
            let Some(next) = value.get(*key).or_else(|| value.get(key.parse::<usize>().ok()?)) else { break };
            value = next.get_ref();
            span = next.span();
        }
        self.at(span, message.into(), help.into())
    }

    /// Lines count from 1.
    pub fn on_line(&self, number: usize, message: String, help: String) -> Diagnostic {
        let start = self.text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
        self.at(start..self.text.len(), message, help)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Underlines as much of `span` as lies on its first line.
    fn at(&self, span: Range<usize>, message: String, help: String) -> Diagnostic {
        let line = self.line_around(span.start);
        let number = self.text[..line.start].matches('\n').count() + 1;
        let underlined = span.start.min(line.end) - line.start..span.end.min(line.end) - line.start;
        let snippet = Snippet::source(&self.text[line])
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(underlined));
        let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Diagnostic { file: self.path.clone(), line: Some((number, drawn)), message, help }
    }

    fn line_around(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        before.rfind('\n').map_or(0, |at| at + 1)..before.len() + after.find('\n').unwrap_or(after.len())
    }

    fn bad_syntax(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or(0..0);
        let help = if self.text[self.line_around(span.start)].contains(['“', '”', '‘', '’']) {
            "use straight quotes (\"); an editor has made these curly"
        } else {
            "write each `key = value` once, with text in quotes, as in `time_limit = \"1s\"`"
        };
        self.at(span, error.message().into(), help.into())
    }

    fn bad_value(&self, error: &toml::de::Error, is_about_key: bool) -> Diagnostic {
        let span = error.span().unwrap_or(0..0);
        let message = error.message();
        let written = self.text.get(span.clone()).unwrap_or_default().trim_matches(['"', '\'']);
        let offered = message.split('`').skip(1).step_by(2).filter(|word| *word != written);
        let suggestion = text::nearest(written, offered).map(|near| format!("did you mean `{near}`?"));
        if is_about_key && message.contains(written) {
            let known = message.split_once(", ").map_or("", |(_, known)| known);
            return self.at(span, format!("unknown key `{written}`"), suggestion.unwrap_or(known.into()));
        }
        if message.starts_with("invalid type") && message.ends_with("expected a string") {
            return self.at(span, "this must be text".into(), "write one value, in quotes".into());
        }
        self.at(span, message.into(), suggestion.unwrap_or_default())
    }
}

/// Removes the innermost key whose name or value holds `span`, and returns where its name stood.
fn remove_key_at(value: &mut DeValue, span: &Range<usize>) -> Option<Range<usize>> {
    let holds = |outer: Range<usize>| outer.start <= span.start && span.end <= outer.end;
    match value {
        DeValue::Array(items) => items.iter_mut().find_map(|item| remove_key_at(item.get_mut(), span)),
        DeValue::Table(table) => {
            let inner = table.iter_mut().find_map(|(_, value)| remove_key_at(value.get_mut(), span));
            if inner.is_some() {
                return inner;
            }
            let key = table.iter().find(|(key, value)| holds(key.span()) || holds(value.span()))?.0.clone();
            table.remove(&key);
            Some(key.span())
        }
        _ => None,
    }
}

/// Keeps the comment that stands beside the old value.
pub fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            table.insert(key, Item::Value(value));
        }
    }
}

/// A whole number is written without a point.
pub fn points_value(points: f64) -> Value {
    if points.fract() == 0.0 && points.abs() < 1e15 { (points as i64).into() } else { points.into() }
}

/// One text or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this must be text or a list of texts; put each in quotes")]
pub enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Texts {
    pub fn into_list(self) -> Vec<String> {
        match self {
            Self::One(text) => vec![text],
            Self::Many(texts) => texts,
        }
    }
}

/// A command or its arguments: a list, or one text that is split as a shell would split it.
#[derive(Clone, Debug, Default, JsonSchema)]
pub struct Words(#[schemars(with = "Texts")] pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Texts::deserialize(deserializer)? {
            Texts::Many(words) => Ok(Self(words)),
            Texts::One(line) => shlex::split(&line)
                .map(Self)
                .ok_or_else(|| de::Error::custom("a quote is left open; close it")),
        }
    }
}
