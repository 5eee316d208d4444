//! Reading Jupyter's own files. Their outputs are passed over, since grading makes them anew.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::notebook::{self, Cell, CellKind, Labels};
use super::{Dialect, Parser, words};
use crate::encoding;
use crate::text::pattern;

/// The bytes of pasted pictures that are kept of one notebook.
const PICTURE_ALLOWANCE: usize = 400_000;

#[derive(Deserialize)]
struct File {
    cells: Vec<StoredCell>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(default)]
    language_info: Value,
}

#[derive(Deserialize)]
struct StoredCell {
    cell_type: String,
    #[serde(default)]
    source: Value,
    #[serde(default)]
    id: Value,
    #[serde(default)]
    metadata: Value,
    #[serde(default)]
    attachments: Option<BTreeMap<String, BTreeMap<String, Value>>>,
}

/// A notebook as a source file.
pub struct Converted {
    pub extension: String,
    pub text: String,
}

pub fn is_ipynb(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
}

/// The error is the rest of a sentence about the file.
pub fn convert(bytes: &[u8]) -> Result<Converted, String> {
    let json = encoding::decode(bytes, None).text;
    let file: File = serde_json::from_str(&json).map_err(|error| match json.trim_start().chars().next() {
        None => "is empty, and so is no notebook".to_owned(),
        Some('{') if error.is_eof() => "is a notebook that was cut short".to_owned(),
        Some('{') => format!("cannot be read as a notebook ({error})"),
        Some(_) => "is no notebook, though it is called so".to_owned(),
    })?;
    let mut allowance = PICTURE_ALLOWANCE;
    let cells = Vec::from_iter(file.cells.into_iter().map(|own| cell_of(own, &mut allowance)));
    let code = cells.iter().filter(|cell| cell.kind == CellKind::Code);
    let extension = file.metadata.language_info["file_extension"].as_str().unwrap_or("py");
    let extension = extension.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
    // Only Python's cells can be run one by one.
    let text = match extension == "py" {
        true => {
            notebook::text_of(&cells, needs_ipython(&Vec::from_iter(code.map(|cell| cell.text.as_str()))))
        }
        false => code
            .map(|cell| format!("{}\n\n", pattern!(r"(?m)^[%!][A-Za-z].*").replace_all(&cell.text, "")))
            .collect(),
    };
    Ok(Converted { extension, text })
}

/// A text is stored as one string, or as a list of its lines.
pub fn joined(text: &Value) -> String {
    let whole: String = match text {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().into(),
    };
    whole.replace("\r\n", "\n").replace('\r', "\n")
}

fn cell_of(stored: StoredCell, allowance: &mut usize) -> Cell {
    let metadata = &stored.metadata;
    let is_tagged =
        metadata["tags"].as_array().is_some_and(|tags| tags.iter().any(|tag| tag == "otter_ignore"));
    let picture = |(kind, data): (&String, &Value)| {
        let address = format!("data:{kind};base64,{}", joined(data).replace('\n', ""));
        let left = allowance.checked_sub(address.len()).filter(|_| notebook::is_picture(&address));
        *allowance = left.unwrap_or(*allowance);
        if left.is_some() { address } else { String::new() }
    };
    Cell {
        kind: match stored.cell_type.as_str() {
            "code" => CellKind::Code,
            "markdown" => CellKind::Markdown,
            _ => CellKind::Raw,
        },
        text: joined(&stored.source).replace('\0', "\u{FFFD}"),
        labels: Labels {
            id: stored.id.as_str().map(String::from),
            grade_id: metadata["nbgrader"]["grade_id"].as_str().map(String::from),
            is_ignored: is_tagged || metadata["otter"]["ignore"] == true,
        },
        pictures: stored.attachments.iter().flatten().flat_map(|(_, kinds)| kinds).map(picture).collect(),
        ..Cell::default()
    }
}

/// Whether the code cells have syntax or names that only IPython has.
fn needs_ipython(cells: &[&str]) -> bool {
    let parser = Parser::default();
    let defines_display =
        cells.iter().any(|text| pattern!(r"\b(def\s+display\b|display\s*=)").is_match(text));
    let has_own_syntax = |text: &str| {
        let is_broken = || {
            parser
                .parse(text.as_bytes(), &Dialect::Python.grammar())
                .is_none_or(|tree| tree.root_node().has_error())
        };
        pattern!(r"(?m)^\s*([\w, ]+=\s*)?[%!?]|\?\s*$|^>>> ").is_match(text) && is_broken()
    };
    cells.iter().any(|text| {
        has_own_syntax(text)
            || words(text).any(|word| matches!(word, "get_ipython" | "IPython"))
            || !defines_display && pattern!(r"(?m)^[^#\n]*(^|[^.\w])display\(").is_match(text)
            || pattern!(r"(?m)^([^\s#].*\W)?await\s|^async (for|with)\b").is_match(text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_python_needs_no_ipython() {
        for plain in [
            "x = (5\n  % 2)",
            "def display(b): pass\ndisplay(1)",
            "print('Why?')\n# Why?",
            "def f(:",
            "b.display()",
        ] {
            assert!(!needs_ipython(&[plain]), "{plain}");
        }
        for own in [
            "%time x = 1",
            "if x:\n    !ls",
            "len?",
            "display(1)",
            "y = await f()",
            "files = !ls",
            "%%bash\nls",
        ] {
            assert!(needs_ipython(&[own]), "{own}");
        }
    }
}
