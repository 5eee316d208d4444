//! The reports that tests draw, and ways to look at what a format wrote.

use std::fmt::Debug;
use std::io::Write;

use crate::gradebook::Gradebook;
pub use crate::results::fixture::*;
use crate::results::{Report, StoredReport};
use crate::sandbox::Level;

pub const HOSTILE: &str = "=1+1 </script><script>window.broken=1</script><img src=x onerror=window.broken=1> \
                           \x1b[2J\x07\u{202E}\u{FFFF} |*a*|[b](c) ]]>&amp;\",\n<!--<script>";

/// The class without a sandbox, and with [`HOSTILE`] before every text that a person supplies.
pub fn hostile() -> Report {
    fn spoil(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => text.insert_str(0, HOSTILE),
            serde_json::Value::Array(items) => items.iter_mut().for_each(spoil),
            serde_json::Value::Object(fields) => {
                let free = fields
                    .iter_mut()
                    .filter(|(key, _)| !["verdict", "source", "sandbox"].contains(&key.as_str()));
                free.for_each(|(_, value)| spoil(value));
            }
            _ => {}
        }
    }
    let mut value =
        serde_json::from_str(&written(|out| super::json::write(&Gradebook::of(&class()), out))).unwrap();
    spoil(&mut value);
    Report { sandbox: Level::None, ..serde_json::from_value::<StoredReport>(value).unwrap().into() }
}

pub fn written<E: Debug>(write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// What a pipe gets. Only colours are taken out, so any other escape is left for a test to find.
pub fn unstyled<E: Debug>(write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> String {
    regex_lite::Regex::new("\x1b\\[[0-9;]*m").unwrap().replace_all(&written(write), "").into_owned()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
