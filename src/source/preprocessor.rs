//! C's `#` lines, as far as one file alone can tell what they do.

use std::collections::HashSet;
use std::ops::Range;

use super::text::words;

/// Each line with the offset at which it starts.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// The lines that `#ifdef` and `#if 0` switch off, which mostly hold code for trying a program out at home.
pub fn switched_off(code: &str) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut depth = 0usize;
    // The depth of the outermost block that is off.
    let mut off_from = None;
    let mut defined = HashSet::from(["ONLINE_JUDGE"]);
    for (at, line) in lines_at(code) {
        let directive =
            line.trim_start().strip_prefix('#').map(|rest| words(rest).take(2).collect::<Vec<_>>());
        match directive.as_deref() {
            Some(&[keyword @ ("if" | "ifdef" | "ifndef"), name]) => {
                depth += 1;
                // The compiler's own names may well be defined.
                let is_undefined = !name.starts_with('_') && !defined.contains(name);
                let is_for_home = keyword == "ifndef" && name == "ONLINE_JUDGE";
                let is_off =
                    is_for_home || keyword == "ifdef" && is_undefined || keyword == "if" && name == "0";
                off_from = off_from.or(is_off.then_some(depth));
            }
            Some(&[keyword @ ("else" | "elif" | "endif"), ..]) => {
                off_from = off_from.filter(|&from| from < depth);
                depth = depth.saturating_sub(usize::from(keyword == "endif"));
            }
            _ if off_from.is_some() => lines.push(at..at + line.len()),
            Some(&["define", name]) => {
                defined.insert(name);
            }
            _ => {}
        }
    }
    lines
}

/// The path in a line `#include "PATH"`.
pub fn quoted_include(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.split('"').nth(1)
}
