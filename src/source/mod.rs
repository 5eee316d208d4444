//! The one reader of source code. It says what a file imports, mentions and defines, and
//! [`graph`] joins the files of a hand-in by that.
//!
//! tree-sitter's grammars tell code from comments and literals. [`Source`] reads the lines that
//! remain, so that a file with a syntax error, or in a language without a grammar, still gives answers.
//! Only [`forbid`], the colours and the tokens for similarity need more of the syntax tree.

mod colours;
mod facts;
pub mod forbid;
pub mod graph;
pub mod ipynb;
mod names;
pub mod notebook;
mod preprocessor;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

pub use self::colours::{Colour, coloured};
pub use self::facts::Source;
pub use self::forbid::Forbidden;
pub use self::preprocessor::quoted_include;
pub use self::syntax::{Dialect, Parser};
pub use self::text::{decode, lines, plain_text, without_end, words};
pub use self::tokens::TokenClass;
