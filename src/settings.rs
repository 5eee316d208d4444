//! [`SettingsFile`]: a TOML file that people write, read so that all its mistakes show at once.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::text;
use crate::units::{Size, count};

const LARGEST: Size = Size::mib(1);
const MOST_MISTAKES: usize = 50;

/// A setter's mistake, with its place and what to do about it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    file: PathBuf,
    line: Option<(usize, String)>,
    message: String,
    help: String,
}

impl Diagnostic {
    pub fn new(file: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, message: message.into(), help: help.into() }
    }

    /// The same, for a file below `from` that the user knows as being below `to`.
    pub fn moved(mut self, from: &Path, to: &Path) -> Self {
        if let Ok(below) = self.file.strip_prefix(from) {
            self.file = to.components().chain(below.components()).collect();
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.line {
            Some((number, line)) => {
                write!(f, "{}:{number}: {}\n    {number} | {line}", self.file.display(), self.message)?
            }
            None => write!(f, "{}: {}", self.file.display(), self.message)?,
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
        self.0.iter().try_for_each(|diagnostic| write!(f, "\n\n{diagnostic}"))
    }
}

impl std::error::Error for Diagnostics {}

pub struct SettingsFile {
    path: PathBuf,
    text: String,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        let meta = path.metadata().with_context(context)?;
        ensure!(
            meta.is_file() && meta.len() <= LARGEST.as_bytes(),
            "{} must be a file of at most {LARGEST}",
            path.display()
        );
        let bytes = std::fs::read(path).with_context(context)?;
        Ok(Self::new(path, &text::decode(&bytes)))
    }

    pub fn new(path: &Path, text: &str) -> Self {
        Self { path: path.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Reads what can be read; each key that cannot is reported and left out. `None` if it is not TOML.
    pub fn parse<T: DeserializeOwned>(&self, mistakes: &mut Diagnostics) -> Option<T> {
        let (table, errors) = DeTable::parse_recoverable(&self.text);
        let mut broken: Vec<_> =
            errors.iter().take(MOST_MISTAKES).map(|error| self.explain_syntax(error)).collect();
        broken.sort_by(|a, b| a.line.cmp(&b.line));
        broken.dedup_by(|a, b| a.line == b.line);
        let mut root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        let (mut found, mut parsed) = (Vec::new(), None);
        while parsed.is_none() && found.len() < MOST_MISTAKES {
            match T::deserialize(ValueDeserializer::from(root.clone())) {
                Ok(value) => parsed = Some(value),
                Err(error) => {
                    let span = error.span().unwrap_or(0..0);
                    found.push(self.explain_value(error.message(), &span));
                    if !remove_key_at(root.get_mut(), &span) {
                        break;
                    }
                }
            }
        }
        found.retain(|mistake| broken.iter().all(|syntax| syntax.line != mistake.line));
        found.extend(broken);
        found.sort_by(|a, b| a.line.cmp(&b.line));
        mistakes.0.extend(found);
        parsed.filter(|_| errors.is_empty())
    }

    /// Whether the file has this top-level key, or a misspelling of it.
    pub fn attempts(&self, key: &str) -> bool {
        let table = DeTable::parse_recoverable(&self.text).0;
        table.get_ref().keys().any(|written| strsim::levenshtein(&written.get_ref().to_lowercase(), key) <= 2)
    }

    /// A mistake at the key that `keys` leads to, or as near as the file has one. Numbers index arrays.
    pub fn mistake(&self, keys: &[&str], message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let root = DeValue::Table(DeTable::parse_recoverable(&self.text).0.into_inner());
        let (mut value, mut offset) = (&root, 0);
        for key in keys {
            let Some(next) = value.get(*key).or_else(|| value.get(key.parse::<usize>().ok()?)) else { break };
            (value, offset) = (next.get_ref(), next.span().start);
        }
        self.at(offset, message.into(), help.into())
    }

    fn at(&self, offset: usize, message: String, help: String) -> Diagnostic {
        let number = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        self.on_line(number + 1, message, help)
    }

    /// Lines count from 1.
    pub fn on_line(&self, number: usize, message: String, help: String) -> Diagnostic {
        let line = self.text.lines().nth(number.saturating_sub(1)).unwrap_or_default();
        let line = Some((number, text::shorten(line, 100).into_owned()));
        Diagnostic { file: self.path.clone(), line, message, help }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn explain_syntax(&self, error: &toml::de::Error) -> Diagnostic {
        let mut mistake =
            self.at(error.span().map_or(0, |span| span.start), error.message().into(), String::new());
        let line = mistake.line.as_ref().map_or("", |(_, line)| line);
        mistake.help = if line.contains(['“', '”', '‘', '’']) {
            "use straight quotes (\"); an editor has made these curly"
        } else if error.message().contains("duplicate") {
            "keep only one of the two"
        } else {
            "write `key = value` with text in quotes, as in `time_limit = \"1s\"`"
        }
        .into();
        mistake
    }

    /// Rewords serde's messages. Our own have their advice after a semicolon.
    fn explain_value(&self, message: &str, span: &Range<usize>) -> Diagnostic {
        let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        let unknown = [("unknown field", "key"), ("unknown variant", "value")];
        let (message, help) =
            match (unknown.iter().find(|(start, _)| message.starts_with(start)), &quoted[..]) {
                (Some((_, noun)), [written, known @ ..]) => {
                    let help = match text::nearest(written, known.iter().copied()) {
                        Some(near) if near != *written => format!("did you mean `{near}`?"),
                        _ => format!("use one of: {}", known.join(", ")),
                    };
                    (format!("unknown {noun} `{written}`"), help)
                }
                _ => match (message.rsplit_once("; "), message.rsplit_once(", expected ")) {
                    (Some((what, advice)), _) => (what.into(), advice.into()),
                    (_, Some((what, wanted))) => (what.into(), format!("write {}", plain_type(wanted))),
                    _ => (message.into(), String::new()),
                },
            };
        self.at(span.start, message, help)
    }
}

fn plain_type(serde_name: &str) -> &str {
    match serde_name {
        "f64" => "a number",
        "u64" | "usize" | "a nonzero u64" => "a whole number above zero",
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list in [brackets], or [[double brackets]] around a repeated table's name",
        name if name == "a map" || name.starts_with("struct") => "a table, with its name in [brackets]",
        other => other,
    }
}

/// Removes the innermost key whose name or value holds `span`.
fn remove_key_at(value: &mut DeValue, span: &Range<usize>) -> bool {
    let holds = |outer: Range<usize>| outer.start <= span.start && span.end <= outer.end;
    match value {
        DeValue::Array(items) => items.iter_mut().any(|item| remove_key_at(item.get_mut(), span)),
        DeValue::Table(table) => {
            if table.iter_mut().any(|(_, value)| remove_key_at(value.get_mut(), span)) {
                return true;
            }
            let culprit = table.iter().find(|(key, value)| holds(key.span()) || holds(value.span()));
            culprit.map(|(key, _)| key.clone()).is_some_and(|key| table.remove(&key).is_some())
        }
        _ => false,
    }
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
