//! Which Python commands can start warm, and what their interpreter may load beforehand.

use anyhow::Result;

use super::{BuildInput, OWN_FOLDER, Toolchain};
use crate::sandbox::{Command, Loaded, Sandbox, Warm, WhyCold};
use crate::source::{Parser, Source};

/// A copy of an interpreter that has loaded one of these behaves as one that loads it itself, once `template.py` has
/// seeded numpy anew. Another library may keep what differs from run to run. The first brings the second with it.
const LIBRARIES: [&str; 2] = ["pandas", "numpy"];
const USUAL_RUN: [&str; 3] = ["{tool}", "-B", "{program}/{main}"];
const USUAL_CHECK: [&str; 3] = ["-I", "-m", "py_compile"];

impl Toolchain {
    /// Lets a command that was made from the language's `run` start warm. A module in the script's own folder, or in
    /// one of `searched`, may hide one of `modules`.
    pub fn allow_warm_start(&self, command: &mut Command, modules: Vec<String>, searched: &[String]) {
        if !self.language.is_python() {
            return;
        }
        if self.language.run != USUAL_RUN {
            command.warm = Some(Err(WhyCold::OwnCommand));
            return;
        }
        let (interpreter, argv) = command.args.split_at(USUAL_RUN.len() - 1);
        let own_folder = argv[0].rsplit_once('/').map(|(folder, _)| folder.to_owned());
        command.warm = Some(Ok(Warm {
            loaded: Loaded { interpreter: interpreter.to_vec(), modules, folder: None },
            argv: argv.to_vec(),
            searched: own_folder.into_iter().chain(searched.iter().cloned()).collect(),
        }));
    }
}

/// Lets Python's usual `compile` command start warm. `-I` cannot, so a script of ours does the same.
pub(super) fn allow_for_syntax_check(command: &mut Command, sandbox: &mut Sandbox) -> Result<()> {
    let [tool, options @ .., main] = &command.args[..] else { return Ok(()) };
    if options != USUAL_CHECK {
        return Ok(());
    }
    let script = format!("{OWN_FOLDER}/check_syntax.py");
    sandbox.stage(&script, &mut include_str!("check_syntax.py").as_bytes())?;
    let modules = vec!["py_compile".into()];
    command.warm = Some(Ok(Warm {
        loaded: Loaded { interpreter: vec![tool.clone(), "-B".into()], modules, folder: None },
        argv: vec![script, main.clone()],
        searched: Vec::new(),
    }));
    Ok(())
}

/// The library that a script imports before it does anything else. Code that runs earlier could change how it loads.
pub(super) fn library_imported_first(text: String, own_files: &[String]) -> Option<String> {
    if !LIBRARIES.iter().any(|library| text.contains(library)) {
        return None;
    }
    let is_own =
        |module: &str| own_files.iter().any(|path| path.split(['/', '.']).any(|part| part == module));
    let parser = Parser::default();
    let imports = Source::new(&parser, "main.py", text, true).leading_imports();
    let installed = Vec::from_iter(imports.iter().map(String::as_str).take_while(|module| !is_own(module)));
    LIBRARIES.into_iter().find(|library| installed.contains(library)).map(String::from)
}

/// What can be loaded before this script starts.
pub(super) fn modules_for(input: &BuildInput, main: &str) -> Vec<String> {
    let parser = Parser::default();
    let Ok(source) = input.source(&parser, main) else { return Vec::new() };
    let own_files = Vec::from_iter(input.files.keys().cloned());
    let library = library_imported_first(source.text().into(), &own_files);
    input.notebooks.modules().into_iter().chain(library).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_loaded_early_only_if_nothing_of_the_programs_runs_before_it() {
        for (text, library) in [
            ("\"\"\"Sums.\"\"\"\n# Mine\nimport sys, numpy as np\nprint(1)", Some("numpy")),
            ("from math import (pi,\n  e)\nimport numpy; from pandas.io import json\n", Some("pandas")),
            ("%matplotlib inline\nimport numpy.linalg\n", Some("numpy")),
            ("import numpy\nimport os\nos.environ['A'] = '1'\nimport pandas\n", Some("numpy")),
            ("import settings\nimport numpy\n", None),
            ("from . import a\nimport numpy\n", None),
            ("if False:\n    import numpy\n", None),
            ("from math import numpy\n# import pandas\n", None),
        ] {
            let found = library_imported_first(text.into(), &["main.py".into(), "settings.py".into()]);
            assert_eq!(found.as_deref(), library, "{text}");
        }
    }
}
