//! [`Source`]: one file's text, and what can be told from it.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;
use regex_lite::Regex;

use super::preprocessor::{lines_at, quoted_include, switched_off};
use super::syntax::{Dialect, Parser, grammar_of};
use super::text::words;
use crate::text::{is_among, pattern};

const MOST_MATCHES: usize = 100;
const DEEPEST_IMPORT: usize = 32;

/// It is parsed when a question first needs that.
pub struct Source<'p> {
    text: String,
    grammar: Option<tree_sitter::Language>,
    is_javascript: bool,
    parser: &'p Parser,
    views: OnceCell<Views>,
}

/// The text with more and more of it turned into spaces, so that an offset means the same in each.
struct Views {
    /// Without comments.
    code: String,
    /// Also without literals.
    bare: String,
    /// Also without the lines that the preprocessor switches off.
    live: String,
}

fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        bytes[range.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}

impl<'p> Source<'p> {
    /// The grammar goes by the file's extension. A script is in a language in which any file can be started.
    pub fn new(parser: &'p Parser, file: &str, text: String, is_script: bool) -> Self {
        let is_javascript = Dialect::of_file(file, false) == Some(Dialect::JavaScript);
        Self { text, grammar: grammar_of(file, is_script), is_javascript, parser, views: OnceCell::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn views(&self) -> &Views {
        self.views.get_or_init(|| {
            let outline = self.grammar.as_ref().map(|grammar| self.parser.outline(&self.text, grammar));
            let outline = outline.unwrap_or_default();
            let code = blanked(&self.text, &outline.comments);
            let bare = blanked(&code, &outline.literals);
            Views { live: blanked(&bare, &switched_off(&bare)), code, bare }
        })
    }

    /// Whether the compiler reads this byte as code.
    fn is_live(&self, offset: usize) -> bool {
        self.views().live.as_bytes().get(offset) == self.text.as_bytes().get(offset)
    }

    /// Whether a match of `entry` starts in live code.
    pub fn has_entry_point(&self, entry: &Regex) -> bool {
        entry.find_iter(&self.views().code).any(|found| self.is_live(found.start()))
    }

    /// The offsets at which a match starts in live code. A match may reach into a literal.
    pub fn live_matches(&self, pattern: &Regex) -> Vec<usize> {
        // Most sources have no match, and need not be parsed to show it.
        if !pattern.is_match(&self.text) {
            return Vec::new();
        }
        let starts = pattern.find_iter(&self.views().code).map(|found| found.start());
        starts.filter(|&start| self.is_live(start)).take(MOST_MATCHES).collect()
    }

    /// Lines are counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// The name of the Java method in whose body this offset lies.
    pub fn method_around(&self, offset: usize) -> Option<&str> {
        let bare = &self.views().bare[..offset];
        let mut open_braces = Vec::new();
        for (at, brace) in bare.match_indices(['{', '}']) {
            if brace == "{" {
                open_braces.push(at);
            } else {
                open_braces.pop();
            }
        }
        let header = bare[..*open_braces.get(1)?].rsplit([';', '{', '}']).next()?;
        words(header.rsplit_once('(')?.0).last()
    }

    /// What it imports or includes, as paths without any `./` or `../`. `from a import b` may mean `a` and `a/b`.
    /// Imports in switched-off code count too, since a file that is not needed does no harm.
    pub fn imported_paths(&self) -> Vec<String> {
        let statement = pattern!(
            r"(?m)(?:^|[;:])[ \t]*(?:from\s+(\S+)\s+|pub\s+)?(?:import|mod)\s+(\([^)]*\)|(?:\\\n|[^\n;])*)"
        );
        let Views { code, bare, .. } = self.views();
        let mut paths = Vec::new();
        for (line, _) in code.lines().zip(bare.lines()).filter(|(_, bare)| loads_a_file(bare)) {
            let bracketed = line.split(['<', '>']).nth(1).filter(|path| path.contains(".h"));
            let quoted = line.split(['"', '\'']).skip(1).step_by(2).chain(bracketed);
            paths
                .extend(quoted.map(|path| path.replace('\\', "/").trim_start_matches(['.', '/']).to_owned()));
        }
        // JavaScript's statements name their file in quotes, and their other words are no modules.
        let has_statements = !self.is_javascript && (bare.contains("import") || bare.contains("mod "));
        for found in statement.captures_iter(if has_statements { bare } else { "" }) {
            let package = found.get(1).map_or("", |package| package.as_str());
            for name in found[2].split(',').filter_map(|name| name.split(" as ").next()) {
                let parts = words(package).chain(words(name)).take(DEEPEST_IMPORT).collect_vec();
                paths.extend((1..=parts.len()).map(|length| parts[..length].join("/")));
            }
        }
        paths.into_iter().unique().collect()
    }

    /// The top-level modules that a Python file imports before its first other statement, in order.
    pub fn leading_imports(&self) -> Vec<String> {
        let statement = pattern!(
            r"^[\s;]*(?:%matplotlib.*|from +(\w+)[\w.]* +import *(?:\([^)]*\)|[\w, *]+)|import +([\w., ]+))"
        );
        let mut rest = self.views().bare.as_str();
        let mut modules = Vec::new();
        while let Some(found) = statement.captures(rest) {
            let names = found.get(1).or(found.get(2)).map_or("", |names| names.as_str());
            modules.extend(names.split(',').filter_map(|name| words(name).next()).map(String::from));
            rest = &rest[found[0].len()..];
        }
        modules
    }

    /// The paths of its live `#include "PATH"` lines.
    pub fn includes(&self) -> impl Iterator<Item = &str> {
        let live = lines_at(&self.views().code)
            .filter(|(at, line)| line.find('#').is_some_and(|hash| self.is_live(at + hash)));
        live.filter_map(|(_, line)| quoted_include(line))
    }

    /// Whether nothing but comments comes before `#include <header>`.
    pub fn begins_by_including(&self, header: &str) -> bool {
        let first_line = || self.views().code.trim_start().lines().next().unwrap_or_default();
        self.text.contains(header) && first_line().replace([' ', '\t'], "") == format!("#include<{header}>")
    }

    /// The words of its code and literals.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        words(&self.views().code)
    }

    /// The words of its code alone.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        words(&self.views().bare)
    }

    pub fn has_identifier(&self, name: &str) -> bool {
        self.identifiers().any(|word| word == name)
    }

    pub fn quoted_texts(&self) -> impl Iterator<Item = &str> {
        self.views().code.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
    }

    /// The last part of every quoted text, which may be a file's name.
    pub fn quoted_files(&self) -> impl Iterator<Item = &str> {
        self.quoted_texts().filter_map(|path| path.rsplit(['/', '\\']).next())
    }

    /// How each function begins that it defines for other files to call, as in `int add(int a int b`.
    pub fn signatures(&self) -> Vec<String> {
        let code =
            self.outside_braces().lines().filter(|line| !line.trim_start().starts_with('#')).join("\n");
        let headers = code.rsplit('}').skip(1).filter_map(|before| before.rsplit(';').next());
        let is_private = |word: &str| is_among(word, "static inline private template init");
        let shared = headers.filter(|header| header.contains('(') && !words(header).any(is_private));
        shared.map(|header| header.split('(').map(|part| words(part).join(" ")).join("(")).collect()
    }

    /// The functions and classes at the top level of a script.
    pub fn top_level_names(&self) -> Vec<String> {
        let rest =
            |line| ["def ", "class ", "function "].iter().find_map(|start| str::strip_prefix(line, start));
        self.views().bare.lines().filter_map(|line| words(rest(line)?).next()).map(String::from).collect()
    }

    /// The name of Java's public top-level type.
    pub fn public_type(&self) -> Option<String> {
        let declaration =
            pattern!(r"\bpublic\s+(?:[a-z-]+\s+)*?(?:class|interface|enum|record)\s+([^\s<({}/]+)");
        Some(declaration.captures(&self.outside_braces())?[1].to_owned())
    }

    /// The names of all Java's top-level types.
    pub fn top_level_types(&self) -> Vec<String> {
        types_in(&self.outside_braces())
    }

    /// The names of all Java's types, the nested ones too.
    pub fn declared_types(&self) -> Vec<String> {
        types_in(&self.views().bare)
    }

    fn outside_braces(&self) -> String {
        let mut top_level = self.views().live.clone();
        let mut depth = 0usize;
        top_level.retain(|c| {
            depth = if c == '}' { depth.saturating_sub(1) } else { depth + usize::from(c == '{') };
            depth == 0
        });
        top_level
    }

    /// The name of Java's package, which is empty for none.
    pub fn package(&self) -> String {
        let declaration = &self.views().bare[self.package_declaration().unwrap_or(0..0)];
        words(declaration).skip(1).collect::<Vec<_>>().join(".")
    }

    /// Where Java's `package` declaration stands.
    pub fn package_declaration(&self) -> Option<Range<usize>> {
        pattern!(r"\bpackage\s[^;]*;").find(&self.views().bare).map(|found| found.range())
    }

    /// Whether every line at the top level is an import, a definition or a constant, so that running it does nothing.
    pub fn only_defines(&self) -> bool {
        const STARTS: [&str; 8] =
            ["def ", "class ", "import ", "from ", "function ", "export ", "exports.", "module."];
        let is_constant = |(name, value): (&str, &str)| !name.contains(is_separator) && !value.contains('(');
        let is_inert = |line: &str| {
            line.chars().next().is_none_or(|c| c.is_whitespace() || "#/*@)]}".contains(c))
                || STARTS.iter().any(|start| line.starts_with(start)) && !line.contains(';')
                || line.split_once(" = ").is_some_and(is_constant)
        };
        self.views().bare.lines().all(is_inert)
    }

    /// The name of a file that it opens for reading, if it plainly does.
    pub fn file_it_reads(&self) -> Option<String> {
        const CALL: &str = r"(?:\b(?:f|fre)?open|\bOpen|\bi?fstream(?:\s+\w+)?|\bFile(?:Reader|InputStream)?|readFileSync|read_to_string)";
        let opening = pattern!(&format!(
            r#"(?m)^(?:[^/#\n]|/[^/\n])*?({CALL})\s*[({{]\s*["']([^"'\n]{{1,80}})["']\s*(?:[)}}]|,\s*["']?(?:r|utf|ios|std|enc))"#
        ));
        // Most sources open nothing, and need not be parsed to show it.
        opening.find(&self.text)?;
        let opened = opening.captures_iter(&self.views().code);
        let live = opened.filter(|found| found.get(1).is_some_and(|call| self.is_live(call.start())));
        live.map(|found| found[2].to_owned()).find(|file| !file.starts_with("/dev/"))
    }
}

/// Whether the quoted texts of this line, which has lost its literals, may be files of code.
fn loads_a_file(bare: &str) -> bool {
    // Without a grammar, comments are still in the line.
    let is_comment = bare.trim_start().starts_with(['#', '/']);
    let loads = |word: &str| word == "from" || word.contains("import") || word.starts_with("require");
    words(bare).next() == Some("include") || !is_comment && words(bare).any(loads)
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn types_in(java: &str) -> Vec<String> {
    let declaration = pattern!(r"(?:^|[^.\w])(?:class|interface|enum|record)\s+([^\s<({}/]+)");
    declaration.captures_iter(java).map(|found| found[1].to_owned()).collect()
}
