//! The programs that a teacher's shell line calls, and whether one of them is missing.

use std::path::Path;

use super::installation::on_path;
use super::{Language, Languages};
use crate::files;
use crate::sandbox::in_system_path;
use crate::text::{is_among, pattern};

/// A build that lacks one of these lacks a tool, whoever wrote the line that calls it.
const BUILD_TOOLS: &str = "ar as bison c++ cargo cc clang clang++ cmake flex g++ gcc go gradle java javac ld lex make \
    meson mvn ninja node pkg-config python3 ranlib rustc yacc";
/// Any script may count on these, though a very small system can lack them.
const UTILITIES: &str = "awk grep sed";
/// They are in no folder, and are never missing.
const BUILT_INS: &str = ". : [[ alias break case cd command continue declare done esac eval exit export fi for \
    function let local read return set shift shopt source trap type ulimit umask unset wait }";
/// The next word is a command too.
const LEADING_WORDS: &str = "! { do elif else env exec if then time until while";

/// The names of the commands in a line, without those that are given by their path.
pub fn commands_in(line: &str) -> Vec<String> {
    // Quotes and here-documents hold data, which may be the input of a student's own shell.
    let code = pattern!(r#"(?s)'[^']*'|"(?:\\.|[^"\\])*"|<<-?\s*['"\w].*"#).replace_all(line, "''");
    let is_command = |word: &&str| !word.contains('=') && !is_among(word, LEADING_WORDS);
    let commands = code.split(['&', '|', ';', '(', '`', '\n']);
    let names = commands.filter_map(|command| command.split_whitespace().find(is_command));
    // A name may be mistyped in any alphabet, as when a keyboard is left in its full-width mode.
    let plain_name = pattern!(r"^[A-Za-z_\x80-\u{10FFFF}][\w\x80-\u{10FFFF}+.-]*$");
    let is_plain = |name: &&str| plain_name.is_match(name) && !is_among(name, BUILT_INS);
    names.map(|name| name.trim_end_matches(')')).filter(is_plain).map(String::from).collect()
}

/// The command of a test's line that bash did not find, by its complaint in `stderr`.
pub fn missing_command<'a>(line: &str, stderr: &'a str) -> Option<&'a str> {
    let complaints = stderr.lines().filter(|said| said.starts_with("bash: "));
    complaints.flat_map(not_found).find(|name| commands_in(line).iter().any(|own| own == name))
}

/// The same for a build, in which a Makefile may be what calls the tool.
pub(super) fn missing_tool<'a>(line: &str, output: &'a str) -> Option<&'a str> {
    not_found(output)
        .find(|name| is_among(name, BUILD_TOOLS) || commands_in(line).iter().any(|own| own == name))
}

/// The standard utility that a submitted script did not find. The shell's complaint starts with the script's name.
pub fn missing_utility(stderr: &str) -> Option<&str> {
    let complaints = pattern!(r"(?m): (\w+): (?:command )?not found$").captures_iter(stderr);
    let mut names = complaints.filter_map(|found| Some(found.get(1)?.as_str()));
    names.find(|name| is_among(name, UTILITIES) && in_system_path(name).is_none())
}

/// A program can print such a complaint too, so a name counts only if the system really lacks it.
fn not_found(output: &str) -> impl Iterator<Item = &str> {
    let complaint = pattern!(
        r"(?m)^(?:\S*sh|\S*env|g?make\S*): (?:.*: )?‘?([\w\x80-\u{10FFFF}.+-]+?)’?: (?:not found|[Cc]ommand not found|No such file or directory)$"
    );
    let names = complaint.captures_iter(output).filter_map(|found| Some(found.get(1)?.as_str()));
    names.filter(|name| in_system_path(name).is_none())
}

impl Language {
    /// Whether it stands for a command such as `make`, in which no program is written.
    pub fn is_only_a_tool(&self) -> bool {
        self.id.starts_with("tool:")
    }
}

impl Languages {
    /// What the sandbox must show for this command to work. `None` if the machine lacks it.
    pub fn providing(&self, command: &str) -> Option<Language> {
        let compiler = match command {
            "cargo" => "rustc",
            "java" | "jar" => "javac",
            other => other,
        };
        let has_it = |language: &&Language| language.tools.first().is_some_and(|tool| tool == compiler);
        if let Some(language) = self.all().find(has_it) {
            return Some(language.clone());
        }
        if command.contains('/') {
            return None;
        }
        let path = on_path(command).into_iter().next()?;
        // Other programs are not asked for their version, since that runs them outside the sandbox.
        let version = Vec::from_iter(is_among(command, BUILD_TOOLS).then(|| "--version".into()));
        let tools = vec![command.into()];
        // A tool that pip installed finds its packages by this file.
        let reads = [data_folders(&path), vec!["pyvenv.cfg".into()]].concat();
        Some(Language {
            name: command.into(),
            tools,
            version,
            reads,
            ..Language::new(&format!("tool:{command}"))
        })
    }
}

/// Such as `share/cmake-3.31`, from the tool's installation. The rest of `share` may be the user's own.
fn data_folders(tool: &Path) -> Vec<String> {
    let share = tool.canonicalize().unwrap_or_default().with_file_name("../share");
    let names = files::children(&share).map(|folder| files::name_of(&folder));
    names.filter(|name| name.starts_with(&files::name_of(tool))).map(|name| format!("share/{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_the_machine_lacks_is_missing() {
        let line = "cd src && CC=cc maek -j2 all; if ./x; then sort f | uniq; fi";
        assert_eq!(commands_in(line), ["maek", "sort", "uniq"]);
        assert_eq!(commands_in("printf 'a; b' | ./shell \"c | d\" <<END\ne\nEND"), ["printf"]);
        assert_eq!(missing_command(line, "mysh: maek: command not found\n"), None);
        assert_eq!(missing_tool(line, "/bin/sh: 1: maek: not found\n"), Some("maek"));
        assert_eq!(missing_command(line, "bash: line 1: maek: command not found\n"), Some("maek"));
        assert_eq!(missing_command(line, "bash: line 1: sort: command not found\n"), None);
        assert_eq!(missing_tool("ｍａｋｅ all", "/bin/sh: 1: ｍａｋｅ: not found\n"), Some("ｍａｋｅ"));
        assert_eq!(missing_tool(line, "env: ‘maek’: No such file or directory\n"), Some("maek"));
        assert_eq!(missing_tool("make", "make: gccc: No such file or directory\n"), None);
    }
}
