//! [`Colour`]: which pieces of a source are keywords, comments, strings and numbers.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use super::syntax::{Dialect, LITERALS, PARSED_BYTES, Parser};
use super::text::{lines, without_end};
use crate::text::is_among;

/// The grammars give these keywords a kind of their own. All others are nodes without a name.
const NAMED_KEYWORDS: &str = "auto boolean_type crate false iota mutable_specifier nil none null null_literal \
    preproc_directive primitive_type self super this true undefined void_type";
const NUMBERS: &str = "binary_integer_literal decimal_floating_point_literal decimal_integer_literal float \
    float_literal hex_floating_point_literal hex_integer_literal imaginary_literal int_literal integer \
    integer_literal number number_literal octal_integer_literal";

/// It is written as the name of its class in `code.css`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Colour {
    Plain,
    Keyword,
    Comment,
    String,
    Number,
    /// The characters that end a line.
    LineEnd,
}

impl From<Colour> for &str {
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Plain => "",
            Colour::Keyword => "kw",
            Colour::Comment => "com",
            Colour::String => "str",
            Colour::Number => "num",
            Colour::LineEnd => "eol",
        }
    }
}

/// The spans of each line, which join to exactly `text`. A file that cannot be parsed is all plain.
pub fn coloured(file_name: &str, text: &str) -> Vec<Vec<(Colour, String)>> {
    let mut colours = vec![Colour::Plain; text.len()];
    for (colour, bytes) in coloured_ranges(file_name, text).unwrap_or_default() {
        colours[bytes].fill(colour);
    }
    let mut start = 0;
    let spans_of = |line: &str| {
        let body = without_end(line);
        let mut spans: Vec<(Colour, String)> = Vec::new();
        for (at, character) in line.char_indices() {
            let colour = if at < body.len() { colours[start + at] } else { Colour::LineEnd };
            match spans.last_mut() {
                Some((last, span)) if *last == colour => span.push(character),
                _ => spans.push((colour, character.into())),
            }
        }
        start += line.len();
        spans
    };
    lines(text).map(spans_of).collect()
}

fn coloured_ranges(file_name: &str, text: &str) -> Option<Vec<(Colour, Range<usize>)>> {
    let dialect = Dialect::of_file(file_name, false).filter(|_| text.len() <= PARSED_BYTES)?;
    let tree = Parser::default().parse(with_line_feeds(text).as_bytes(), &dialect.grammar())?;
    let mut ranges = Vec::new();
    let mut colours_by_kind = HashMap::new();
    // A loop, since a tree can be deeper than the stack.
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        match *colours_by_kind.entry(node.kind_id()).or_insert_with(|| colour_of(node)) {
            Some(colour) => ranges.push((colour, node.byte_range())),
            None if cursor.goto_first_child() => continue,
            None => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(ranges);
            }
        }
    }
}

/// The grammars do not end a comment at a lone CR. Every byte keeps its place.
fn with_line_feeds(text: &str) -> String {
    lines(text).flat_map(|line| line.strip_suffix('\r').map_or([line, ""], |body| [body, "\n"])).collect()
}

fn colour_of(node: Node) -> Option<Colour> {
    let kind = node.kind();
    if !node.is_named() {
        let is_word = kind.trim_start_matches(['#', '@']).starts_with(|c: char| c.is_ascii_alphabetic());
        return is_word.then_some(Colour::Keyword);
    }
    match kind {
        _ if kind.ends_with("comment") => Some(Colour::Comment),
        _ if is_among(kind, LITERALS) || kind == "system_lib_string" => Some(Colour::String),
        _ if is_among(kind, NUMBERS) => Some(Colour::Number),
        _ if is_among(kind, NAMED_KEYWORDS) => Some(Colour::Keyword),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Each line without its end, and each coloured span as `class‹text›`.
    fn drawn(file: &str, text: &str) -> Vec<String> {
        let draw = |(colour, span): &(Colour, String)| match colour {
            Colour::Plain => span.clone(),
            Colour::LineEnd => String::new(),
            _ => format!("{}‹{span}›", <&str>::from(*colour)),
        };
        coloured(file, text).iter().map(|line| line.iter().map(draw).join("")).collect()
    }

    #[test]
    fn each_language_has_its_keywords_comments_strings_and_numbers() {
        for (file, text, expected) in [
            ("a.c", "#include <a.h>\n", "kw‹#include› str‹<a.h>›"),
            ("a.c", "int x1 = 'a' + 0x1F; // if", "kw‹int› x1 = str‹'a'› + num‹0x1F›; com‹// if›"),
            ("a.cpp", "auto é = f(\"//\", 1.5, true);", "kw‹auto› é = f(str‹\"//\"›, num‹1.5›, kw‹true›);"),
            ("A.java", "class A { long n = 1L; }", "kw‹class› A { kw‹long› n = num‹1L›; }"),
            (
                "a.py",
                "if x is None: y = '#' * 2 # z",
                "kw‹if› x kw‹is› kw‹None›: y = str‹'#'› * num‹2› com‹# z›",
            ),
            ("a.js", "const a = `b` + 1; /* c */", "kw‹const› a = str‹`b`› + num‹1›; com‹/* c */›"),
            ("a.go", "var a = f(\"b\", 1, nil)", "kw‹var› a = f(str‹\"b\"›, num‹1›, kw‹nil›)"),
            ("a.rs", "fn f(mut a: u8) { 1 } /// b", "kw‹fn› f(kw‹mut› a: kw‹u8›) { num‹1› } com‹/// b›"),
            ("a.rb", "if a then 1 end # b", "if a then 1 end # b"),
        ] {
            assert_eq!(drawn(file, text), [expected], "{file}");
        }
    }

    #[test]
    fn lines_are_the_same_whatever_ends_them() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = ["# a", "", "b = '''c\x0C", "d'''", ""].join(end);
            assert_eq!(drawn("a.py", &text), ["com‹# a›", "", "b = str‹'''c\x0C›", "str‹d'''›"], "{end:?}");
        }
    }

    #[test]
    fn a_file_that_is_too_large_to_parse_stays_plain() {
        let text = format!("if a: pass\n{}", " ".repeat(PARSED_BYTES));
        assert_eq!(drawn("a.py", &text)[0], "if a: pass");
    }

    proptest::proptest! {
        #[test]
        fn spans_join_to_the_text(
            text in r#"(if|int|é|林|0|1\.|"|'|`|#|//|/\*|\*/|\\|\r|\n|\x00|\u{FEFF}| |\(|\{|;){0,40}"#,
            file in r"a\.(c|cpp|go|java|js|py|rs|txt)",
        ) {
            let joined: String = coloured(&file, &text).into_iter().flatten().map(|(_, span)| span).collect();
            assert_eq!(joined, text);
        }
    }
}
