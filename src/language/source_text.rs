//! Source code as text: in the encoding that compilers expect, and without its comments.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text;

/// UTF-8 with LF line ends and no mark, whatever the editor saved.
pub fn as_plain_text(bytes: Vec<u8>) -> Vec<u8> {
    static DECLARATION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"^((?:.*\n)?[ \t]*#[^"\n]*?coding[:=][ \t]*)([-\w.]+)"#).ok());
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
