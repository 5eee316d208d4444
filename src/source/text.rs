//! A source file as compilers expect it: UTF-8 with LF line ends, whatever the editor saved.

use regex_lite::Regex;

use crate::encoding::{self, Decoded, Encoding};
use crate::text::pattern;

/// The comment in its first two lines by which a Python source states its encoding.
fn declaration() -> &'static Regex {
    pattern!(r#"^((?:.*\n)?[ \t]*#[^"\n]*?coding[:=][ \t]*)([-\w.]+)"#)
}

/// The text as its author saw it.
pub fn decode(bytes: &[u8], stated: Option<Encoding>) -> Decoded<'_> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let declared = declaration().captures(&start).and_then(|found| found[2].parse().ok());
    // Editors declare UTF-8 by habit, whatever they then save.
    let declared = declared.filter(|declared| *declared != Encoding::Web(encoding_rs::UTF_8));
    encoding::decode(bytes, declared.or(stated))
}

/// The text with LF line ends, and with any declaration of its encoding changed to UTF-8.
pub fn plain_text(mut bytes: &[u8], stated: Option<Encoding>) -> Decoded<'_> {
    // Old DOS editors end a file with Ctrl-Z.
    if bytes.ends_with(b"\n\x1A") || bytes.ends_with(b"}\x1A") {
        bytes = &bytes[..bytes.len() - 1];
    }
    let mut decoded = decode(bytes, stated);
    // Python believes the declaration, which must therefore name the new encoding.
    if !bytes.is_ascii() {
        decoded.text = declaration().replace(&decoded.text, "${1}utf-8").into_owned().into();
    }
    if decoded.text.contains('\r') {
        let line_end = if decoded.text.contains('\n') { "\r\n" } else { "\r" };
        decoded.text = decoded.text.replace(line_end, "\n").into();
    }
    decoded
}

/// Each line with its end, as a compiler counts them in [`plain_text`]. A lone CR ends a line too.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let body = text.find(['\r', '\n']).unwrap_or(text.len());
        let end = ["\r\r\n", "\r\n", "\r", "\n"].into_iter().find(|end| text[body..].starts_with(end));
        let (line, rest) = text.split_at(body + end.map_or(0, str::len));
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// One of [`lines`], without its end.
pub fn without_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// The identifiers and numbers of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn is_name(text: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    text.starts_with(|c: char| is_part(c) && !c.is_numeric()) && text.chars().all(is_part)
}
