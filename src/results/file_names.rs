//! A lone source is built under a common name, so that equal sources are built once and none hides a
//! module of the standard library. Its author knows it by its own name, which a row therefore shows.
//!
//! Only what a compiler or a runtime printed is searched. That is done before any message is made of it.

use regex_lite::{Captures, Regex};

use crate::hint::Hint;
use crate::problem::Graded;

/// `built_as` are the stems that the source `name` may have had.
pub fn restore(graded: &mut Graded, name: &str, built_as: &[&str]) {
    let has_remarks = graded.runs().iter().any(|run| run.remarks.is_some());
    let has_words = graded.outcome.is_err() || has_remarks || !graded.build.warnings.is_empty();
    if built_as.is_empty() || !has_words {
        return;
    }
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let built_names: Vec<_> = built_as.iter().map(|stem| format!("{stem}.{extension}")).collect();
    let any_name = Vec::from_iter(built_names.iter().map(|name| regex_lite::escape(name))).join("|");
    let Ok(pattern) = Regex::new(&format!(r#"(^|[\s"'(\[/])(?:{any_name})\b"#)) else { return };
    let rename = |printed: &mut String| {
        if built_names.iter().any(|built| printed.contains(built)) {
            *printed = pattern.replace_all(printed, |found: &Captures| format!("{}{name}", &found[1])).into();
        }
    };
    graded.hints.iter_mut().filter_map(Hint::place_mut).for_each(|place| rename(&mut place.file));
    rename(&mut graded.build.warnings);
    match &mut graded.outcome {
        Ok(runs) => {
            for remarks in runs.iter_mut().filter_map(|run| run.remarks.as_mut()) {
                rename(&mut remarks.quote);
                rename(&mut remarks.detail.stderr);
            }
        }
        Err(fault) => {
            rename(&mut fault.compiler_output);
            if fault.is_quote {
                rename(&mut fault.message);
            }
        }
    }
}
