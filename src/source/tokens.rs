//! [`Token`]: the words and signs of a source, without its comments, imports and braces.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Dialect, LITERALS, PARSED_BYTES, Parser};
use crate::text::is_among;

/// An editor adds and sorts these by itself.
const IMPORTS: &str = "future_import_statement import_declaration import_from_statement import_statement \
    package_clause package_declaration preproc_include use_declaration using_declaration";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub bytes: Range<usize>,
    pub class: TokenClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Name,
    Number,
    /// A string or a character.
    Text,
    /// A keyword or a sign, which an author cannot choose.
    Fixed,
}

/// What a kind of node is to the list of tokens.
#[derive(Clone, Copy)]
enum Role {
    LeftOut,
    Text,
    Name,
    /// Its children are looked at, or else its own words.
    Other,
}

impl Parser {
    /// A file without a grammar, or one that takes too long to parse, is read as plain words and signs.
    pub fn tokens(&self, file: &str, text: &str) -> Vec<Token> {
        let grammar =
            Dialect::of_file(file, false).filter(|_| text.len() <= PARSED_BYTES).map(Dialect::grammar);
        let mut tokens = Vec::new();
        let Some(tree) = grammar.and_then(|grammar| self.parse(text.as_bytes(), &grammar)) else {
            add_plain(text, 0..text.len(), &mut tokens);
            return tokens;
        };
        // Comparing the names of kinds would take longer than parsing.
        let mut roles = HashMap::new();
        // A loop, since a tree can be deeper than the stack.
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            match *roles.entry(node.kind_id()).or_insert_with(|| role_of(node)) {
                Role::LeftOut => {}
                Role::Text => tokens.push(Token { bytes: node.byte_range(), class: TokenClass::Text }),
                Role::Name => add_plain(text, node.byte_range(), &mut tokens),
                Role::Other if cursor.goto_first_child() => continue,
                Role::Other => add_leaf(text, node, &mut tokens),
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    tokens.retain(|token| text.get(token.bytes.clone()).is_some_and(|own| !own.is_empty()));
                    return without_std(text, tokens);
                }
            }
        }
    }
}

/// Whether `std::` is written depends only on the imports.
fn without_std(text: &str, all: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::with_capacity(all.len());
    for token in all {
        let is_separator = &text[token.bytes.clone()] == "::";
        if kept.pop_if(|last| is_separator && &text[last.bytes.clone()] == "std").is_none() {
            kept.push(token);
        }
    }
    kept
}

fn role_of(node: Node) -> Role {
    match node.kind() {
        "{" | "}" => Role::LeftOut,
        _ if !node.is_named() => Role::Other,
        kind if kind.ends_with("comment") || is_among(kind, IMPORTS) => Role::LeftOut,
        kind if is_among(kind, LITERALS) => Role::Text,
        kind if kind.ends_with("identifier") && !kind.contains("scoped") && !kind.contains("qualified") => {
            Role::Name
        }
        _ => Role::Other,
    }
}

fn add_leaf(text: &str, node: Node, tokens: &mut Vec<Token>) {
    let bytes = node.byte_range();
    let own = text.get(node.byte_range()).unwrap_or_default();
    // The body of a macro, and what could not be parsed, come as one piece.
    if node.is_error() || node.kind() == "preproc_arg" || own.contains(char::is_whitespace) {
        add_plain(text, bytes, tokens);
    } else {
        let is_number = own.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit());
        tokens.push(Token { bytes, class: if is_number { TokenClass::Number } else { TokenClass::Fixed } });
    }
}

fn add_plain(text: &str, bytes: Range<usize>, tokens: &mut Vec<Token>) {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let mut rest = text.get(bytes.clone()).unwrap_or_default().trim_start();
    let end = bytes.end;
    while let Some(first) = rest.chars().next() {
        let length = if is_in_word(first) {
            rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let class = match first {
            '0'..='9' => TokenClass::Number,
            _ if is_in_word(first) => TokenClass::Name,
            _ => TokenClass::Fixed,
        };
        if !matches!(first, '{' | '}') {
            tokens.push(Token { bytes: end - rest.len()..end - rest.len() + length, class });
        }
        rest = rest[length..].trim_start();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(file: &str, text: &str) -> String {
        let shape = |token: Token| match token.class {
            TokenClass::Name => "N",
            TokenClass::Number => "0",
            TokenClass::Text => "T",
            TokenClass::Fixed => &text[token.bytes],
        };
        Vec::from_iter(Parser::default().tokens(file, text).into_iter().map(shape)).join(" ")
    }

    #[test]
    fn comments_imports_and_braces_are_left_out_in_each_language() {
        for (file, text, expected) in [
            (
                "a.c",
                "#include <a.h>\n#define M(x) x + 1\nint f() { /* c */ return 'c'; }",
                "#define N ( N ) N + 0 int N ( ) return T ;",
            ),
            (
                "a.cpp",
                "using namespace std; // c\nauto s = std::a::b(\"x y\", 1.5);",
                "auto N = N :: N ( T , 0 ) ;",
            ),
            ("a.java", "package p; import a.B; class C { B é = null; }", "class N N N = null ;"),
            ("a.py", "import os\nfrom a import b\nif x >= 2: # c\n  y = f'{x}'", "if N >= 0 : N = T"),
            ("a.js", "import a from 'a'; const b = `x`; // c", "const N = T ;"),
            ("a.go", "package main\nimport \"fmt\"\nfunc f() { a.B(1) }", "func N ( ) N . N ( 0 )"),
            ("a.rs", "use a::b; /// c\nfn f() { a::b(1) }", "fn N ( ) N :: N ( 0 )"),
            ("a.rb", "puts { a + 12 }", "N N + 0"),
        ] {
            assert_eq!(shapes(file, text), expected, "{file}");
        }
    }

    #[test]
    fn a_file_that_does_not_parse_keeps_its_tokens() {
        assert!(shapes("a.java", "class { int @@ x = = 1; while (y").ends_with("while ( N"));
    }
}
