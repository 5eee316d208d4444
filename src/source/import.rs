//! [`Import`]: a line that brings in another file or module.

use super::text::words;

pub struct Import<'a> {
    /// Without its comments.
    pub line: &'a str,
    /// Whether it is an `import`, `from` or `mod` statement, as opposed to an `#include` or a call of `require`.
    is_statement: bool,
}

impl<'a> Import<'a> {
    /// `bare` is the same line without its literals.
    pub(super) fn of(line: &'a str, bare: &str) -> Option<Self> {
        let keyword = words(bare).find(|&word| word != "pub")?;
        // Without a grammar, comments are still in the line.
        let is_comment = bare.trim_start().starts_with(['#', '/']);
        let is_statement = matches!(keyword, "import" | "from" | "mod");
        let loads = |word: &str| word == "from" || word.contains("import") || word.starts_with("require");
        let is_import = keyword == "include" || !is_comment && (is_statement || words(bare).any(loads));
        is_import.then_some(Self { line, is_statement })
    }

    /// Every word of a statement, since any of them may be a file's stem, as in `from shapes import circle`.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        words(if self.is_statement { self.line } else { "" })
    }

    /// The modules that a statement names in full, as `a` and `b.c` in `import a, b.c`.
    pub fn modules(&self) -> Vec<&'a str> {
        let mut parts = self.line.split([' ', '\t', '\n', ',', ';']).filter(|part| !part.is_empty());
        match parts.next() {
            Some("import") => parts.collect(),
            Some("from" | "mod") => parts.take(1).collect(),
            _ => Vec::new(),
        }
    }

    /// The part that says what is imported: the first quoted path, else the module after `from`, else all of it.
    pub fn target(&self) -> &'a str {
        let after_from = self.line.trim_start().strip_prefix("from ").and_then(|rest| rest.split(' ').next());
        self.line.split(['"', '\'']).nth(1).or(after_from).unwrap_or(self.line)
    }

    pub fn quoted_files(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        quoted_files(self.line)
    }
}

/// The last part of each quoted path in a line.
pub(super) fn quoted_files(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2).filter_map(|path| path.rsplit(['/', '\\']).next())
}
