//! A lone source is built under a common name, so that equal sources are built once and none hides a
//! module of the standard library. Its author knows it by its own name, which a row therefore shows.

use regex_lite::{Captures, Regex};

use super::model::Grading;
use crate::verdict::Verdict;

/// `built_as` are the stems that the source `name` may have had.
pub fn restore(grading: &mut Grading, name: &str, built_as: &[&str]) {
    if built_as.is_empty() || grading.compiler_output.is_empty() && grading.verdict == Verdict::Ac {
        return;
    }
    let extension = regex_lite::escape(&name.rsplit('.').next().unwrap_or_default().to_lowercase());
    let stems: Vec<_> = built_as.iter().map(|stem| regex_lite::escape(stem)).collect();
    let Ok(pattern) = Regex::new(&format!(r#"(^|[\s"'(\[/])(?:{})\.{extension}\b"#, stems.join("|"))) else {
        return;
    };
    let rename = |text: &mut String| {
        if built_as.iter().any(|stem| text.contains(stem)) {
            *text = pattern.replace_all(text, |found: &Captures| format!("{}{name}", &found[1])).into_owned();
        }
    };
    // After a wrong answer the message quotes the output, which must stay as it was printed.
    let quotes_errors = |verdict| matches!(verdict, Verdict::Ce | Verdict::Rte);
    if quotes_errors(grading.verdict) {
        rename(&mut grading.message);
    }
    rename(&mut grading.compiler_output);
    grading.hints.iter_mut().for_each(rename);
    for run in &mut grading.tests {
        if quotes_errors(run.verdict) {
            rename(&mut run.message);
        }
        run.detail.iter_mut().for_each(|detail| rename(&mut detail.stderr));
    }
}
