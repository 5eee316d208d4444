//! [`Parser`]: finds a source's comments and literals with tree-sitter, within a limit of time.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use tree_sitter::{Language, ParseOptions, ParseState, Tree};

use super::notebook;
use crate::machine::thread_cpu_time;
use crate::text::is_among;

/// The rest of a longer file counts as code.
pub(super) const PARSED_BYTES: usize = 1 << 20;
/// Enough for megabytes of honest code. Some garbage takes a parser far longer than its size suggests.
const TIME_PER_HANDIN: Duration = Duration::from_secs(5);

pub(super) const LITERALS: &str = "char_literal character_literal interpreted_string_literal raw_string_literal regex \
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

/// A language that has a grammar here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    Go,
    Java,
    JavaScript,
    Python,
    Rust,
}

impl Dialect {
    /// A `.h` file is in the language of its program, which `is_c` tells.
    pub fn of_file(file: &str, is_c: bool) -> Option<Self> {
        Some(match file.rsplit('.').next()?.to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "h" if is_c => Self::C,
            "cpp" | "cc" | "cxx" | "c++" | "h" | "hpp" | "hh" | "hxx" => Self::Cpp,
            "go" => Self::Go,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "py" | "py3" | "pypy" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    pub(super) fn grammar(self) -> Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        }
        .into()
    }

    /// The modules whose names need no import. C++ also looks a function up where its arguments' types are.
    pub(super) fn open_modules(self) -> &'static str {
        match self {
            Self::Cpp => "std",
            Self::Java => "java.lang",
            Self::Python => "builtins",
            Self::Rust => "std std::vec std::string std::boxed",
            Self::C | Self::Go | Self::JavaScript => "",
        }
    }

    /// Whether a method can name its object's members by themselves.
    pub(super) fn has_implied_this(self) -> bool {
        matches!(self, Self::Cpp | Self::Java)
    }

    /// Whether what one file defines can be used in another without being imported by name.
    pub(super) fn shares_names_among_files(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Go | Self::Java)
    }
}

/// A language of the course's own that is not a script is taken to have C++'s comments and quotes.
pub fn grammar_of(file: &str, is_script: bool) -> Option<Language> {
    let extension = file.rsplit('.').next()?.to_ascii_lowercase();
    let is_like_cpp = !is_script && !is_among(&extension, "hs ml mli");
    Dialect::of_file(file, false).or(is_like_cpp.then_some(Dialect::Cpp)).map(Dialect::grammar)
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

    pub(super) fn parse(&self, text: &[u8], grammar: &Language) -> Option<Tree> {
        let text = notebook::as_python(text);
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
