//! What is checked of `hand_in` and `starter`, once the rest of the manifest has been read.

use crate::files;
use crate::language::sources::{FilePattern, is_build_file};
use crate::problem::Problem;
use crate::problem::parts::Part;

/// Each mistake as its key, a message and advice.
pub(super) fn mistakes(problem: &Problem) -> Vec<(&'static str, String, String)> {
    let mut mistakes = Vec::new();
    let mut patterns = Vec::new();
    for written in &problem.hand_in {
        match FilePattern::new(written) {
            Ok(pattern) => patterns.push(pattern),
            Err(error) => {
                let help = "write a name such as \"stack.py\", or a glob such as \"src/*.c\"";
                mistakes.push((
                    "hand_in",
                    format!("`{written}` is not a glob: {}", error.kind()),
                    help.into(),
                ));
            }
        }
    }
    let teachers = problem.all_supplied().chain(problem.parts.iter().flat_map(Part::files));
    let teachers = Vec::from_iter(teachers.map(|file| file.name.as_str()));
    for written in problem.hand_in.iter().filter(|written| teachers.contains(&written.as_str())) {
        let message =
            format!("students hand in `{written}`, but the problem's own file would take its place");
        mistakes.push(("hand_in", message, "take it out of `supplied` and the suites' `files`".into()));
    }
    if let Some(build) = problem.build.as_ref().filter(|_| !patterns.is_empty()) {
        let references = problem.references.iter().filter_map(|reference| reference.code.sources());
        let names = references.flat_map(|sources| &sources.files).map(|file| &file.name);
        let is_given = |name: &String| {
            teachers.contains(&name.as_str())
                || build.required.contains(name)
                || patterns.iter().any(|own| own.matches(name))
        };
        if let Some(name) =
            names.filter(|name| is_build_file(name) && !name.contains('/')).find(|name| !is_given(name))
        {
            let message =
                format!("the reference is built by its `{name}`, which no student's program would have");
            mistakes.push(("hand_in", message, format!("add \"{name}\" to `hand_in`, or to `supplied`")));
        }
    }
    if let [only] = &problem.starter[..]
        && crate::archive::is_zip(&only.path)
    {
        let message = format!("`{}` is a zip", files::name_of(&only.path));
        mistakes.push(("starter", message, "unpack it, and name the folder".into()));
    }
    mistakes
}
