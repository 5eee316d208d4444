//! Source code as text: in the encoding that compilers expect, and without its comments.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text;

/// UTF-8 with LF line ends and no mark, whatever the editor saved.
pub fn as_plain_text(mut bytes: Vec<u8>) -> Vec<u8> {
    static DECLARATION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"^((?:.*\n)?[ \t]*#[^"\n]*?coding[:=][ \t]*)([-\w.]+)"#).ok());
    // Old DOS editors end a file with Ctrl-Z.
    if bytes.ends_with(b"\n\x1A") || bytes.ends_with(b"}\x1A") {
        bytes.pop();
    }
    if bytes.is_ascii() && !bytes.contains(&0) && !bytes.contains(&b'\r') {
        return bytes;
    }
    let mut text = text::decode(&bytes).into_owned();
    // Python believes a declared encoding, which must then name the new one.
    if let Some(declaration) = DECLARATION.as_ref() {
        let declared = declaration
            .captures(&text)
            .and_then(|found| encoding_rs::Encoding::for_label(found[2].as_bytes()));
        if let Some(encoding) =
            declared.filter(|encoding| *encoding != encoding_rs::UTF_8 && str::from_utf8(&bytes).is_err())
        {
            text = encoding.decode(&bytes).0.into_owned();
        }
        text = declaration.replace(&text, "${1}utf-8").into_owned();
    }
    let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
    text.replace(line_end, "\n").into_bytes()
}

/// For languages with C's comments and quotes. Each comment or literal becomes a space.
pub fn without_comments_and_literals(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code.push_str(&rest[..start]);
        rest = &rest[start..];
        let after =
            |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |at| skip + at + end.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => after(2, "*/"),
            [b'"', b'"', b'"', ..] => after(3, "\"\"\""),
            [b'/', ..] => 0,
            bytes => {
                let mut is_escaped = false;
                let closes = |&byte: &u8| {
                    let closes = !is_escaped && (byte == bytes[0] || byte == b'\n');
                    is_escaped = !is_escaped && byte == b'\\';
                    closes
                };
                bytes[1..].iter().position(closes).map_or(rest.len(), |at| at + 2)
            }
        };
        code.push(if length == 0 { '/' } else { ' ' });
        rest = &rest[length.max(1)..];
    }
    code + rest
}

/// Without what C's `#ifdef` and `#if 0` switch off: code for trying a program out at home.
pub fn without_switched_off_code(source: &str) -> String {
    // `off_from` is the depth of the outermost block that is off.
    let (mut code, mut depth, mut off_from) = (String::new(), 0usize, None);
    let mut defined = HashSet::from(["ONLINE_JUDGE"]);
    for line in source.lines() {
        let directive =
            line.trim_start().strip_prefix('#').map(|rest| words(rest).take(2).collect::<Vec<_>>());
        match directive.as_deref() {
            Some(&[keyword @ ("if" | "ifdef" | "ifndef"), name]) => {
                depth += 1;
                // The compiler's own names may well be defined.
                let is_own = !name.starts_with('_') && !defined.contains(name);
                let is_off = keyword == "ifdef" && is_own || keyword == "if" && name == "0";
                off_from = off_from.or(is_off.then_some(depth));
            }
            Some(&[keyword @ ("else" | "elif" | "endif"), ..]) => {
                off_from = off_from.filter(|&from| from < depth);
                depth = depth.saturating_sub(usize::from(keyword == "endif"));
            }
            _ if off_from.is_some() => {}
            Some(&["define", name]) => drop(defined.insert(name)),
            _ => code.extend([line, "\n"]),
        }
    }
    code
}

/// The path in a line `#include "PATH"`.
pub fn quoted_include(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.split('"').nth(1)
}

/// The identifiers and numbers of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
