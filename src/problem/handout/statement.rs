//! [`statement_of`]: the files that tell students what to do.

use itertools::Itertools;

use crate::files;
use crate::language::sources::{SourceFile, extension_of};
use crate::problem::Problem;
use crate::problem::folders::files_below;
use crate::text::{is_among, pattern};

/// A package keeps its statement in one of these, often beside the slides of the solution.
const FOLDERS: &str = "statement problem_statement statements";
const DOCUMENTS: &str = "md txt rst pdf html htm tex docx odt";
const PICTURES: &str = "png jpg jpeg gif svg webp pdf";
const MOST_READ: u64 = 1 << 20;

/// The documents that are called `statement` or `problem`, and the pictures that those name.
pub fn statement_of(problem: &Problem) -> Vec<SourceFile> {
    let mut all = files_below(&problem.folder);
    let is_document = |file: &SourceFile| {
        let name = files::name_of(&file.path).to_lowercase();
        let is_in_place = file.name.split_once('/').is_none_or(|(top, _)| is_among(top, FOLDERS));
        // Only a language may stand between, as in `problem.en.tex`.
        is_in_place
            && pattern!(r"^(statement|problem)(\.[a-z]{2}([-_][a-z]{2})?)?\.\w+$").is_match(&name)
            && is_among(&extension_of(&name), DOCUMENTS)
    };
    let mut found = all.extract_if(.., |file| is_document(file)).collect_vec();
    let starts = found.iter().filter_map(|file| files::start_of(&file.path, MOST_READ).ok());
    let text = starts.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).join("\n");
    let text = pattern!(r"(?s)<!--.*?-->").replace_all(&text, "");
    let is_named = |file: &SourceFile| {
        let from_statement = |own: &SourceFile| {
            let folder = own.name.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
            file.name.strip_prefix(&folder).is_some_and(|path| names(&text, path))
        };
        is_among(&extension_of(&file.name), PICTURES) && found.iter().any(from_statement)
    };
    all.retain(is_named);
    found.extend(all);
    found
}

/// As Markdown, HTML or TeX would name a file.
fn names(text: &str, path: &str) -> bool {
    ["(", "(./", "\"", "\"./", "{"].iter().any(|before| text.contains(&format!("{before}{path}")))
}
