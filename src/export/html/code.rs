//! What the pages show on a student's code: its colours, and the lines that its failures name.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use crate::language::first_error;
use crate::results::{Grading, Report};
use crate::sandbox::PROGRAM_FOLDER;
use crate::source;
pub use crate::source::Colour;
use crate::text::pattern;

/// In bytes. It bounds the search for where a path begins.
const LONGEST_PATH: usize = 255;

/// A line of the student's own that a failure names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct NamedLine<'a> {
    /// As in `Grading::files`.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// The test whose failure names it. It is `None` for a compiler's error, a hint and a linter's finding.
    pub test: Option<&'a str>,
}

/// The spans of each line, without its end.
pub fn coloured_lines(file_name: &str, text: &str) -> Vec<Vec<(Colour, String)>> {
    let mut lines = source::coloured(file_name, text);
    lines.iter_mut().for_each(|spans| spans.retain(|(colour, _)| *colour != Colour::LineEnd));
    lines
}

/// It draws on hidden tests too, so it is for staff alone.
pub fn named_lines<'a>(report: &Report, grading: &'a Grading) -> Vec<NamedLine<'a>> {
    let findings =
        grading.findings.iter().map(|own| NamedLine { file: &own.file, line: own.line, test: None });
    let mut named = findings.dedup().collect_vec();
    if !grading.verdict.is_failure() {
        return named;
    }
    let files = OwnFiles::new(report, grading);
    for line in errors(&grading.compiler_output) {
        named.extend(files.named_in(line, None));
    }
    named.extend(grading.hint_places.iter().filter_map(|place| files.line(&place.file, place.line, None)));
    for run in grading.failures() {
        let Some(detail) = &run.detail else { continue };
        for line in detail.traceback.lines().chain(detail.stderr.lines()) {
            named.extend(files.named_in(line, Some(&run.name)));
        }
    }
    named.into_iter().unique().collect()
}

/// A compiler's own lines, without its warnings and notes. Some compilers give the place on a later line.
fn errors(output: &str) -> impl Iterator<Item = &str> {
    let severity =
        pattern!(r"(?i)(?:^|: )(?:fatal )?\w*(error|warning|note)(?:[:\[]| [A-Z]+\d)|^\[(error|warning)\]");
    let mut is_error = true;
    first_error::own_lines(output).filter(move |line| {
        if let Some(word) = severity.captures(line).and_then(|found| found.get(1).or(found.get(2))) {
            is_error = word.as_str().eq_ignore_ascii_case("error");
        }
        is_error && !line.starts_with("In file included from") && !line.starts_with("from ")
    })
}

/// A row's files with their numbers of lines, by each way in which a tool may write their paths.
struct OwnFiles<'a>(HashMap<&'a str, (&'a str, usize)>);

impl<'a> OwnFiles<'a> {
    fn new(report: &Report, grading: &'a Grading) -> Self {
        let texts = grading.files.iter().filter_map(|file| Some((file, report.sources.get(&file.source)?)));
        let files =
            Vec::from_iter(texts.map(|(file, text)| (file.name.as_str(), source::lines(text).count())));
        // Java names no folders, and a Makefile may compile from within one.
        let tails = files.iter().flat_map(|&(name, length)| {
            name.match_indices('/').map(move |(slash, _)| (&name[slash + 1..], (name, length)))
        });
        let tails = tails.into_group_map().into_iter();
        let sole_tails =
            tails.filter_map(|(tail, files)| Some((tail, files.into_iter().exactly_one().ok()?)));
        Self(sole_tails.chain(files.iter().map(|file| (file.0, *file))).collect())
    }

    fn line(&self, path: &str, line: usize, test: Option<&'a str>) -> Option<NamedLine<'a>> {
        let &(file, length) = self.0.get(path)?;
        (1..=length).contains(&line).then_some(NamedLine { file, line, test })
    }

    fn named_in(&self, printed: &str, test: Option<&'a str>) -> impl Iterator<Item = NamedLine<'a>> {
        let line_number = pattern!(r#"(?::\[?|\(|", line | on line )(\d+)"#);
        line_number.captures_iter(printed).filter_map(move |found| {
            let path = self.at_end_of(&printed[..found.get(0)?.start()])?;
            self.line(path, found[1].parse().ok()?, test)
        })
    }

    /// A path may hold spaces, so the longest that is known wins.
    fn at_end_of<'t>(&self, text: &'t str) -> Option<&'t str> {
        let earliest = text.ceil_char_boundary(text.len().saturating_sub(LONGEST_PATH));
        let openings = text[earliest..].match_indices([' ', '\t', '"', '\'', '(', '[']);
        let starts = [0].into_iter().chain(openings.map(|(at, _)| earliest + at + 1));
        starts.map(|start| within_program(&text[start..])).find(|path| self.0.contains_key(path))
    }
}

/// Some runtimes print the folder in which the sandbox shows a program its files.
fn within_program(path: &str) -> &str {
    let within = path.strip_prefix(PROGRAM_FOLDER).and_then(|rest| rest.strip_prefix('/'));
    within.unwrap_or(path).trim_start_matches("./")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture;
    use crate::hint::Place;
    use crate::results::{Detail, File};

    /// What is named in a failed row whose files have 20 lines each.
    fn named(files: &[&str], compiler_output: &str, stderr: &str) -> Vec<String> {
        let mut report = fixture::class();
        report.sources.insert("digest".into(), "a\r\n".repeat(20));
        let mut grading = report.results[2].grading.clone();
        let file = |name: &&str| File { name: (*name).into(), ..grading.files[0].clone() };
        grading.files = files.iter().map(file).collect();
        grading.compiler_output = compiler_output.into();
        grading.tests[2].detail = Some(Box::new(Detail { stderr: stderr.into(), ..Detail::default() }));
        named_lines(&report, &grading).iter().map(|named| format!("{}:{}", named.file, named.line)).collect()
    }

    #[test]
    fn a_compiler_names_lines_by_its_errors_alone() {
        let gcc = "In file included from a.c:1:\nb.h:2:3: warning: unused\n./a.c:4:1: error: no\n\
                   4 | puts(\"a.c:9\");\na.c:5:1: note: here\nb.h:6:1: fatal error: no";
        assert_eq!(named(&["a.c", "b.h"], gcc, ""), ["a.c:4", "b.h:6"]);
        let rustc = "warning: unused\n --> a.rs:2:9\nerror[E0308]: mismatched types\n --> a.rs:3:5";
        assert_eq!(named(&["a.rs"], rustc, ""), ["a.rs:3"]);
        assert_eq!(named(&["my a.py"], "  File \"my a.py\", line 7\nSyntaxError: no", ""), ["my a.py:7"]);
        assert_eq!(named(&["p/A.java"], "[ERROR] p/A.java:[8,2] no", ""), ["p/A.java:8"]);
    }

    #[test]
    fn a_failed_run_names_only_lines_that_the_student_has() {
        let python = "File \"a.py\", line 3, in f\nFile \"/usr/lib/a.py\", line 4\nFile \"data.py\", line 5\n\
                      File \"a.py\", line 21\nFile \"a.py\", line 0\nFile \"a.py\", line 3, in f";
        assert_eq!(named(&["a.py"], "", python), ["a.py:3"]);
        let java = "\tat p.A.f(A.java:2)\n\tat p.B.f(B.java:3)";
        assert_eq!(named(&["p/A.java", "p/B.java", "q/B.java"], "", java), ["p/A.java:2"]);
        assert_eq!(named(&["a.rb"], "", "../program/a.rb:2:in `f': no (RuntimeError)"), ["a.rb:2"]);
        let sanitizer = "a.c:6:9: runtime error: shift\n    #1 main lib/a.c:20";
        assert_eq!(named(&["a.c", "lib/a.c"], "", sanitizer), ["a.c:6", "lib/a.c:20"]);
    }

    #[test]
    fn a_hint_names_its_line_unless_that_is_in_a_supplied_file() {
        let report = fixture::class();
        let mut grading = report.results[2].grading.clone();
        let own = grading.files[0].name.clone();
        grading.hint_places =
            vec![Place { file: own.clone(), line: 4 }, Place { file: "driver.cpp".into(), line: 1 }];
        assert_eq!(named_lines(&report, &grading), [NamedLine { file: &own, line: 4, test: None }]);
    }

    /// The values of a variable, in light and then in dark mode, as WCAG's relative luminance.
    fn luminances(css: &str, name: &str) -> Vec<f64> {
        let luminance = |rest: &str| {
            let digits = rest.split(';').next().unwrap();
            let width = digits.len() / 3;
            let channel = |at: usize| {
                let value = u8::from_str_radix(&digits[at * width..][..width].repeat(2 / width), 16).unwrap();
                let share = f64::from(value) / 255.0;
                if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) }
            };
            0.2126 * channel(0) + 0.7152 * channel(1) + 0.0722 * channel(2)
        };
        css.split(&format!("--{name}: #")).skip(1).map(luminance).collect()
    }

    #[test]
    fn the_colours_can_be_read_on_every_background() {
        let inks = ["keyword", "comment", "string", "number"];
        let fills =
            ["page", "card", "sunken", "good-fill", "bad-fill", "caution-fill", "limit-fill", "crash-fill"];
        for (ink, fill) in inks.into_iter().cartesian_product(fills) {
            let of_ink = luminances(include_str!("letter/code.css"), ink);
            let of_fill = luminances(include_str!("base.css"), fill);
            for mode in 0..2 {
                let contrast =
                    (of_ink[mode].max(of_fill[mode]) + 0.05) / (of_ink[mode].min(of_fill[mode]) + 0.05);
                assert!(contrast >= 4.5, "{ink} on {fill} in mode {mode}: {contrast}");
            }
        }
    }
}
