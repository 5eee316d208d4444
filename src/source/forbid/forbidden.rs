//! [`Forbidden`]: one entry of a problem's `forbid`, and the headers that count as it.

use serde::Serialize;

use crate::source::names::segments;
use crate::source::text::is_name;
use crate::text::is_among;

/// No forbidden name has more parts, and a longer chain is read from its last ones.
pub(super) const MOST_SEGMENTS: usize = 12;
/// C++ has each of these as `<cNAME>` besides `<NAME.h>`.
const C_HEADERS: &str = "assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg stddef stdint \
    stdio stdlib string time uchar wchar wctype";
/// The C++ headers that hold nothing of their own name, unlike `<vector>`. Such an entry can only mean the header.
const CPP_HEADERS: &str =
    "algorithm bit chrono functional iomanip memory numeric random ranges sstream utility";
/// GCC's header that includes all the standard ones.
const EVERY_HEADER: &str = "bits/stdc++.h";
const PYTHON_TYPES: &str = "bytearray bytes dict float frozenset int list set str tuple";

#[derive(Clone, Debug, Serialize)]
pub struct Forbidden {
    pub written: String,
    #[serde(skip)]
    pub(super) path: Vec<String>,
    /// Including one of these includes it.
    #[serde(skip)]
    pub(super) headers: Vec<Vec<String>>,
}

impl Forbidden {
    /// A header may keep its `<>`, and a call its `()` or `!`. The error is a message and advice.
    pub fn new(written: &str) -> Result<Self, (String, String)> {
        let written = written.trim();
        let bare = written.trim_end_matches("()").trim_end_matches(".*").trim_matches(['<', '>', '!']);
        let path = segments(bare);
        let is_part = |part: &String| is_name(&part.replace(['-', '+', '@'], "_"));
        let is_sound = (1..=MOST_SEGMENTS).contains(&path.len())
            && path.iter().all(is_part)
            && written.contains(char::is_alphabetic);
        if !is_sound {
            let help = "write one such as \"goto\", \"java.util.LinkedList\" or \"string.h\"";
            return Err((format!("`{written}` is not a keyword, a name or an import"), help.into()));
        }
        if let Some(method) = method_of_values(bare) {
            let message = format!(
                "`{written}` would never match, since programs call it on a value, as in `items.{method}()`"
            );
            return Err((message, format!("write \"{method}\"")));
        }
        let c_name =
            bare.strip_suffix(".h").or(bare.strip_prefix('c')).filter(|name| is_among(name, C_HEADERS));
        let mut headers = vec![bare.to_owned()];
        headers.extend(c_name.into_iter().flat_map(|name| [format!("{name}.h"), format!("c{name}")]));
        if c_name.is_some() || is_among(bare, CPP_HEADERS) || written.starts_with('<') && path.len() == 1 {
            headers.push(EVERY_HEADER.into());
        }
        Ok(Self {
            written: written.into(),
            path,
            headers: headers.iter().map(|header| segments(header)).collect(),
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.path[self.path.len() - 1]
    }

    /// Whether a text can hold a use at all. Most cannot, and need not be parsed.
    pub(super) fn may_be_in(&self, text: &str) -> bool {
        text.contains(self.name()) || self.headers[1..].iter().any(|header| text.contains(&header[0]))
    }
}

/// The method in `list.sort` or `Array.prototype.sort`. `dict.fromkeys` and its like are called as they are written.
fn method_of_values(entry: &str) -> Option<&str> {
    let (owner, method) = entry.rsplit_once('.')?;
    let is_called_on_type = ["from", "maketrans"].iter().any(|start| method.starts_with(start));
    let is_pythons = is_among(owner, PYTHON_TYPES) && method.starts_with(char::is_lowercase) && method != "h";
    (is_pythons && !is_called_on_type || owner.ends_with(".prototype")).then_some(method)
}
