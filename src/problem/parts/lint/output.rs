//! [`Output`]: what a linter printed, read as findings or else as a failure of its own.

use itertools::Itertools;

use super::sarif;
use crate::hint::LintFinding;
use crate::text::{pattern, printable, shorten};

/// The rule of a finding that names none.
const NO_RULE: &str = "other";
const LONGEST_MESSAGE: usize = 300;

pub struct Output<'a> {
    pub status: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    /// The files that the linter was given.
    pub files: Vec<&'a str>,
    /// Cuts the sandbox's folders out of a text.
    pub relative: &'a dyn Fn(&str) -> String,
}

impl Output<'_> {
    /// Those in the files that it was given. The error is the rest of a sentence about the linter.
    pub fn findings(&self) -> Result<Vec<LintFinding>, String> {
        if let Some(line) = self.lines().find(|line| is_breakdown(line)) {
            return Err(format!("broke down: {}", self.quote(line)));
        }
        let is_sarif = self.stdout.trim_start().starts_with('{');
        let reported = match is_sarif {
            true => sarif::read(self.stdout)?,
            false => self.lines().filter_map(|line| self.finding_on(line)).collect(),
        };
        if let Some(failure) = reported.iter().find(|finding| is_failure(&finding.rule)) {
            return Err(format!("could not check the program: {}", self.quote(&failure.to_string())));
        }
        // Bash gives these for a signal and for what it cannot start. Checkstyle's status counts its errors.
        let is_abnormal =
            self.status >= 126 && !self.lines().any(|line| line.starts_with("Checkstyle ends with"));
        if is_abnormal || self.status != 0 && reported.is_empty() {
            let said = self.stderr.lines().chain(self.stdout.lines()).find(|line| !is_all_clear(line));
            let said = said.map(|line| format!(": {}", self.quote(line))).unwrap_or_default();
            let lack = if reported.is_empty() { " and no finding that can be read" } else { "" };
            return Err(format!("ended with status {}{lack}{said}", self.status));
        }
        if !is_sarif
            && reported.is_empty()
            && let Some(line) = self.lines().find(|line| !is_all_clear(line))
        {
            return Err(format!("printed neither SARIF nor FILE:LINE: lines: {}", self.quote(line)));
        }
        reported.into_iter().filter_map(|finding| self.placed(finding).transpose()).collect()
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.stdout.lines().chain(self.stderr.lines())
    }

    fn quote(&self, text: &str) -> String {
        let text = (self.relative)(text).split_whitespace().join(" ");
        shorten(&printable(&text), LONGEST_MESSAGE).into()
    }

    fn finding_on(&self, line: &str) -> Option<LintFinding> {
        let with_line = pattern!(r"^(?:\[[A-Z]+\] )?(\S.*?):(\d+)(?::\d+)?: (.*)$");
        // Checkstyle gives no line for what is about a whole file.
        let without_line = pattern!(r"^\[(?:WARN|ERROR|INFO)\] (\S.*?\.\w+): ()(.*\])$");
        let found = with_line.captures(line).or_else(|| without_line.captures(line))?;
        let file = &found[1];
        // A line of source that a linter quotes may have this form too.
        let is_path = self.file_at(file).is_some() || pattern!(r"^[\w./*+-]+$").is_match(file);
        let said = pattern!(r"^(?:warning|(?:fatal )?error): ").replace(&found[3], "");
        if !is_path || said.starts_with("note: ") {
            return None;
        }
        let at_start = pattern!(r"^(?<rule>[A-Z]+\d+|invalid-syntax):? (?:\[\*\] )?(?<message>.*)$");
        let at_end = pattern!(r"^(?<message>.*?) +\[(?<rule>[\w./=+-]+)(?:,[^\] ]*)?\]$");
        let named = at_end.captures(&said).filter(|_| !at_start.is_match(&said) || line.starts_with('['));
        let (rule, message) = match named.or_else(|| at_start.captures(&said)) {
            Some(named) => (named["rule"].into(), named["message"].into()),
            None => (String::new(), said.to_string()),
        };
        Some(LintFinding { file: file.into(), line: found[2].parse().unwrap_or(1), rule, message })
    }

    /// The command may have changed to a folder within the program.
    fn file_at(&self, path: &str) -> Option<&str> {
        let path = (self.relative)(path);
        let path = path.split('/').filter(|part| *part != ".").join("/");
        let within =
            || self.files.iter().filter(|name| name.ends_with(&format!("/{path}"))).exactly_one().ok();
        self.files.iter().find(|name| **name == path).or_else(within).copied()
    }

    /// `None` for a finding in the system's files, such as a header.
    fn placed(&self, finding: LintFinding) -> Result<Option<LintFinding>, String> {
        let Some(file) = self.file_at(&finding.file) else {
            return match (self.relative)(&finding.file).starts_with('/') {
                true => Ok(None),
                false => {
                    Err(format!("names a file that it was not given: {}", self.quote(&finding.to_string())))
                }
            };
        };
        let rule = if finding.rule.is_empty() { NO_RULE.into() } else { self.quote(&finding.rule) };
        Ok(Some(LintFinding { file: file.into(), rule, message: self.quote(&finding.message), ..finding }))
    }
}

/// Whether the rule says that a file has a syntax error, after which a linter finds nothing else there.
pub fn is_syntax_error(rule: &str) -> bool {
    matches!(rule, "invalid-syntax" | "E999" | "E0001" | "syntax-error")
}

/// pylint's fatal messages have four digits, where pyflakes's ordinary ones have three.
fn is_failure(rule: &str) -> bool {
    pattern!(r"^(?:F\d{4}|E902|io-error|clang-diagnostic-error|syntaxError|internalError)$").is_match(rule)
}

fn is_breakdown(line: &str) -> bool {
    let crash = pattern!(
        r"^(?:Traceback \(most recent call last\)|Exception in thread |[\w.]+Exception: |Stack dump:|thread '.*panicked)"
    );
    let of_bash =
        pattern!(r"^bash: .*(?:command not found|No such file or directory|\d+ (?:Killed|Segm|Abort))");
    let unread = pattern!(
        r"^(?:warning: (?:No Python files found|Failed to lint)|Error while processing |ruff failed)"
    );
    crash.is_match(line) || of_bash.is_match(line) || unread.is_match(line)
}

/// What linters print when they find nothing. Any other words may be findings in a form that is not known here.
fn is_all_clear(line: &str) -> bool {
    let known = [
        pattern!(
            r"^(?:-*|All checks passed!|Your code has been rated at 10\.00/10.*|Success: no issues found.*)$"
        ),
        pattern!(r"^(?:Starting audit\.\.\.|Audit done\.|Picked up \w+_OPTIONS: .*)$"),
        pattern!(r"^(?:\d+ warnings? generated\.|Suppressed \d+ warnings? .*|Use -header-filter=.*)$"),
        pattern!(r"^(?:\[\d+/\d+\] Processing file .*|Checking \S+ ?\.\.\.|\d+/\d+ files checked .*)$"),
    ];
    known.iter().any(|pattern| pattern.is_match(line.trim()))
}
