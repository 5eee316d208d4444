//! [`Node`]: a value in a stranger's YAML file, which knows its line. Scalars stay as they were spelled.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options, Spanned};

use crate::notice::{Name, Notice, Notices};
use crate::problem::package::mistake_on_line;
use crate::settings::SettingsFile;
use crate::text::is_among;

const UNKNOWN_KEYS_NAMED: usize = 20;

#[derive(Clone)]
pub struct Node {
    file: Rc<SettingsFile>,
    line: usize,
    /// The key that it stands under, for messages.
    key: String,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<Node>),
}

impl Node {
    /// The map in a file, after `edit` has changed its text. A file that is not there is an empty map.
    pub fn read(path: &Path, edit: impl FnOnce(&str) -> String) -> Result<Self> {
        let text = match path.symlink_metadata() {
            Ok(_) => edit(SettingsFile::read(path, None)?.text()),
            Err(_) => String::new(),
        };
        let file = Rc::new(SettingsFile::new(path, &text));
        let mut root = Self { file: file.clone(), line: 1, key: "the file".into(), value: Value::Null };
        let is_blank = |line: &str| matches!(line.split('#').next().unwrap_or_default().trim(), "" | "---");
        if !text.lines().all(is_blank) {
            // The parser's default budget bounds the depth, and what aliases may expand to.
            let mut options = Options::default();
            options.duplicate_keys = DuplicateKeyPolicy::LastWins;
            options.non_finite_float_policy = NonFiniteFloatPolicy::PassThrough;
            options.strict_booleans = true;
            let parsed = serde_saphyr::from_str_with_options(file.text(), options).map_err(|error| {
                let line = error.location().map_or(1, |place| place.line() as usize);
                mistake_on_line(&file, line, format!("this is not YAML: {}", error.without_snippet()), "")
            })?;
            root = Self::new(&file, &root.key, parsed);
        }
        root.entries()?;
        Ok(root)
    }

    fn new(file: &Rc<SettingsFile>, key: &str, parsed: Spanned<Parsed>) -> Self {
        let child = |key: &str, parsed| Self::new(file, key, parsed);
        let value = match parsed.value {
            Parsed::Null => Value::Null,
            Parsed::Text(text) => Value::Text(text),
            Parsed::Number(number, shown) => {
                // An argument such as `007` or `1.50` must reach its program as it was written.
                let rest = parsed.defined.span().byte_offset().and_then(|at| file.text().get(at as usize..));
                let written = rest.and_then(|rest| rest.split([' ', '\t', '\n', ',', ']', '}']).next());
                Value::Text(written.filter(|text| text.parse() == Ok(number)).map_or(shown, str::to_owned))
            }
            Parsed::List(items) => Value::List(items.into_iter().map(|item| child(key, item)).collect()),
            Parsed::Map(entries) => {
                Value::Map(entries.into_iter().map(|(key, value)| child(&key, value)).collect())
            }
        };
        Self { file: file.clone(), line: parsed.referenced.line() as usize, key: key.into(), value }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn mistake(&self, message: impl Into<String>, help: &str) -> Error {
        mistake_on_line(&self.file, self.line, message, help)
    }

    pub fn must_be(&self, what: &str) -> Error {
        self.mistake(format!("`{}` must be {what}", self.key), "")
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The values of a map, each of which knows its key.
    pub fn entries(&self) -> Result<&[Node]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.must_be("a map, with `key: value` on each line")),
        }
    }

    /// Those of a list; anything else has none.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// A key without a value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().rfind(|entry| entry.key == key).filter(|entry| !matches!(entry.value, Value::Null))
    }

    /// The value of `key`, if there is one, as `read` understands it.
    pub fn read_key<'a, T>(&'a self, key: &str, read: fn(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("a single value")),
        }
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Null => Ok(Vec::new()),
            Value::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            Value::List(items) => items.iter().map(|item| item.text().map(str::to_owned)).collect(),
            Value::Map(_) => Err(self.must_be("a string or a list")),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let number = self.text()?.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e15);
        number.ok_or_else(|| self.must_be("a number"))
    }

    /// One number, which is both ends, or two in order.
    pub fn range(&self) -> Result<(f64, f64)> {
        let ends: Result<Vec<f64>, _> = self.words()?.iter().map(|word| word.parse()).collect();
        match ends.as_deref() {
            Ok(&[only]) if !only.is_nan() => Ok((only, only)),
            Ok(&[low, high]) if low <= high => Ok((low, high)),
            _ => Err(self.must_be("a lowest and a highest number")),
        }
    }

    pub fn boolean(&self) -> Result<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }

    /// A notice for each of the first keys that are not among the space-separated `known`.
    pub fn unknown_keys(&self, file: &str, known: &str) -> Result<Notices> {
        let mut unknown = self.entries()?.iter().filter(|entry| !is_among(&entry.key, known));
        let notice = |entry: &Node| {
            let text = format!("{file}:{}: the unknown key `{}` is ignored", entry.line, entry.key);
            Notice::new(Name::SettingIgnored, text).at_line(file, entry.line)
        };
        let mut notices: Notices = unknown.by_ref().take(UNKNOWN_KEYS_NAMED).map(notice).collect();
        if let more @ 1.. = unknown.count() {
            let text = format!("{file}: {more} more unknown keys are ignored");
            notices.push(Notice::new(Name::SettingIgnored, text).in_file(file));
        }
        Ok(notices)
    }
}

enum Parsed {
    Null,
    Text(String),
    /// With its usual spelling.
    Number(f64, String),
    List(Vec<Spanned<Parsed>>),
    Map(Vec<(String, Spanned<Parsed>)>),
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Parsed;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_none<E>(self) -> Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Parsed, E> {
        Ok(Parsed::Text(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Parsed, E> {
        Ok(Parsed::Number(value as f64, value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Parsed, E> {
        Ok(Parsed::Number(value as f64, value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Parsed, E> {
        Ok(Parsed::Number(value, format!("{value:?}")))
    }

    fn visit_str<E>(self, value: &str) -> Result<Parsed, E> {
        Ok(Parsed::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Parsed, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Parsed::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Parsed, A::Error> {
        let mut entries = Vec::new();
        // BAPCtools takes the key `~` for an empty name.
        while let Some((key, value)) = map.next_entry::<Option<String>, _>()? {
            entries.push((key.unwrap_or_default(), value));
        }
        Ok(Parsed::Map(entries))
    }
}
