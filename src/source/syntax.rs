//! [`Parser`]: finds a source's comments and literals with tree-sitter, within a limit of time.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use tree_sitter::{Language, ParseOptions, ParseState, Tree};

use crate::machine::thread_cpu_time;
use crate::text::is_among;

/// The rest of a longer file counts as code.
const PARSED_BYTES: usize = 1 << 20;
/// Enough for megabytes of honest code. Some garbage takes a parser far longer than its size suggests.
const TIME_PER_HANDIN: Duration = Duration::from_secs(5);

const LITERALS: &str = "char_literal character_literal interpreted_string_literal raw_string_literal regex \
    rune_literal string string_literal template_string";

/// Serves the files of one hand-in. Once its time is used up, they are read as if they had no grammar.
#[derive(Default)]
pub struct Parser {
    time_used: Cell<Duration>,
}

/// Byte ranges, in order.
#[derive(Default)]
pub struct Outline {
    pub comments: Vec<Range<usize>>,
    pub literals: Vec<Range<usize>>,
}

/// A language of the course's own that is not a script is taken to have C++'s comments and quotes.
pub fn grammar_of(file: &str, is_script: bool) -> Option<Language> {
    let grammar = match file.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        "c" => tree_sitter_c::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "js" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "py" | "py3" | "pypy" => tree_sitter_python::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "hs" | "ml" | "mli" => return None,
        _ if is_script => return None,
        _ => tree_sitter_cpp::LANGUAGE,
    };
    Some(grammar.into())
}

impl Parser {
    pub(super) fn outline(&self, text: &str, grammar: &Language) -> Outline {
        let mut outline = Outline::default();
        let Some(tree) = self.parse(&text.as_bytes()[..text.floor_char_boundary(PARSED_BYTES)], grammar)
        else {
            return outline;
        };
        // A loop, since a tree can be deeper than the stack.
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if node.is_named() && node.kind().ends_with("comment") {
                outline.comments.push(node.byte_range());
            } else if node.is_named() && is_among(node.kind(), LITERALS) {
                outline.literals.push(node.byte_range());
            } else if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return outline;
                }
            }
        }
    }

    fn parse(&self, text: &[u8], grammar: &Language) -> Option<Tree> {
        let time_left = TIME_PER_HANDIN.checked_sub(self.time_used.get())?;
        let started = thread_cpu_time();
        let mut watch = |_: &ParseState| match thread_cpu_time() - started < time_left {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(grammar).ok()?;
        let options = ParseOptions::new().progress_callback(&mut watch);
        let tree =
            parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options));
        self.time_used.set(self.time_used.get() + (thread_cpu_time() - started));
        tree
    }
}
