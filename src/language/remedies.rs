//! Other ways to build a [`SourceBuild`] that failed. A CE must be the program's fault, and never that of
//! the grader's guess at its files and flags.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::SourceBuild;
use crate::data::Data;
use crate::fault::Fault;
use crate::source::{Parser, Source, quoted_include};

/// The linker's words for arrays of over 2 GiB, which keep a static C library out of reach.
const TOO_LARGE_FOR_STATIC: &str = "relocation truncated to fit";
/// A program's own `malloc` clashes with a static C library's, and replaces a shared one's.
const IN_STATIC_LIBRARY: &str = "/libc.a(";
const DEFINED_TWICE: [&str; 3] = ["multiple definition", "duplicate class", "redeclared in this block"];

pub struct Remedy {
    pub build: SourceBuild,
    /// What was changed, for the student's row.
    pub note: String,
    /// Whether it only mends the grader's own guess, so that an error which remains is the one to show.
    pub is_completion: bool,
}

impl Remedy {
    fn new(build: SourceBuild, changes: &[String]) -> Self {
        Self {
            build,
            note: format!("It compiles only {}, and was graded so.", changes.join(", and ")),
            is_completion: false,
        }
    }
}

impl SourceBuild {
    /// In the order in which to try them. `output` is the compiler's.
    pub fn remedies(&self, output: &str) -> Result<Vec<Remedy>> {
        let language = &self.input.toolchain.language;
        let parser = &Parser::default();
        if !language.compiles_all_sources() {
            return Ok(Vec::new());
        }
        let mut adjusted = self.clone();
        let mut changes = Vec::new();
        if output.contains(TOO_LARGE_FOR_STATIC) {
            adjusted.dropped_options.push("-static".into());
            changes.push("without -static, since its arrays are so large".to_owned());
        } else if output.contains(IN_STATIC_LIBRARY) {
            adjusted.dropped_options.push("-static".into());
            changes.push("without -static, since it defines a name that the C library has".to_owned());
        }
        let headers = self.input.files.keys().filter(|name| language.has_header(name));
        let folders: BTreeSet<_> = headers.filter_map(|name| Some(name.rsplit_once('/')?.0)).collect();
        adjusted.options.extend(folders.iter().map(|folder| format!("-I./{folder}")));
        changes.extend(folders.iter().map(|folder| format!("with the headers in {folder}/")));
        if adjusted.respell_includes(parser)? {
            changes.push("with its `#include` lines spelt as its files are".into());
        }
        if language.java_classes && self.has_supplied_code() && adjusted.edit_code(parser, without_package)? {
            changes.push("without its `package` lines".into());
        }
        let remedy = |sources: Vec<String>| {
            let before = BTreeSet::from_iter(&self.sources);
            let after = BTreeSet::from_iter(&sources);
            let mut changes = changes.clone();
            changes.extend(after.difference(&before).map(|name| format!("with `{name}`")));
            let left_out = self.sources.iter().filter(|name| !after.contains(name));
            changes.extend(left_out.map(|name| format!("without `{name}`")));
            let is_completion = after.is_superset(&before);
            let remedy =
                Remedy { is_completion, ..Remedy::new(Self { sources, ..adjusted.clone() }, &changes) };
            (!changes.is_empty()).then_some(remedy)
        };
        let mut remedies: Vec<_> = self.selections(parser, output)?.into_iter().filter_map(remedy).collect();
        // The standard is the grader's choice, and a program that builds at home with no flags is no mistake.
        let standard = language.compile.iter().find(|word| word.starts_with("-std="));
        if let Some(standard) = standard
            && !language.has_own_compile
            && may_be_the_standard(output)
        {
            let mut build = adjusted.clone();
            build.dropped_options.push(standard.clone());
            let change = format!("under the compiler's own default standard, without {standard}");
            remedies.push(Remedy::new(build, &[&changes[..], &[change]].concat()));
        }
        if self.may_be_cpp && language.id == "c" {
            remedies.push(Remedy::new(adjusted.into_cpp(), &["as C++".into()]));
        }
        Ok(remedies)
    }

    /// Whose fault it is that no remedy worked.
    pub fn blame(&self, fault: Fault) -> Fault {
        let Some(project) = self.project else { return fault };
        let message = format!(
            "it is {project}, and the compiler alone fails on it; give the problem a `[build]`, and grade again"
        );
        Fault { compiler_output: fault.compiler_output, ..Fault::problem(message) }
    }

    fn has_supplied_code(&self) -> bool {
        self.input.supplied.iter().any(|name| self.input.toolchain.language.has_code(name))
    }

    /// The sets of sources that may be the ones to compile.
    fn selections(&self, parser: &Parser, output: &str) -> Result<Vec<Vec<String>>> {
        let language = &self.input.toolchain.language;
        let is_defined_twice = DEFINED_TWICE.iter().any(|sign| output.contains(sign));
        let all: Vec<_> = self.input.files.keys().filter(|name| language.has_source(name)).cloned().collect();
        let mut selections = vec![self.sources.clone()];
        // Only the compiler knows for certain which `#include` lines it reads.
        if all.len() > self.sources.len() {
            selections.extend([self.input.without_included(parser, &all, true)?, all]);
        }
        // A library could stand in for a broken file that is left out, so only those go that seem unused.
        for spare in self.spare.iter().map(BTreeSet::from_iter) {
            let is_kept = |name: &&String| !spare.contains(name) || self.input.supplied.contains(name);
            selections.push(self.sources.iter().filter(is_kept).cloned().collect());
        }
        if is_defined_twice && !self.has_supplied_code() {
            selections.push(vec![self.main.clone()]);
        }
        Ok(selections.into_iter().unique_by(|sources| BTreeSet::from_iter(sources.clone())).collect())
    }

    /// The C compilers' drivers go by the extension, but link C++'s library only when told to.
    fn into_cpp(mut self) -> Self {
        for name in &mut self.sources {
            let data = self.input.files[name].clone();
            name.push_str("pp");
            self.input.files.insert(name.clone(), data);
        }
        self.options.extend(["-lstdc++", "-lm", "-w"].map(String::from));
        self
    }

    /// Windows forgives `\` and the wrong letter case in a header's path. Says whether there were any.
    fn respell_includes(&mut self, parser: &Parser) -> Result<bool> {
        let base = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let headers = self.input.files.keys().filter(|name| self.input.toolchain.language.has_header(name));
        let headers = headers.cloned().into_group_map_by(|name| base(name));
        let respell = |line: &str| {
            let path = quoted_include(line)?;
            let [header] = &headers.get(&base(path))?[..] else { return None };
            (!header.ends_with(path.trim_start_matches(['.', '/']))).then(|| line.replacen(path, header, 1))
        };
        let respelt = |line: &str| respell(line).unwrap_or_else(|| line.into());
        self.edit_code(parser, |source| source.text().split_inclusive('\n').map(respelt).collect())
    }

    /// Says whether `edit` changed any source or header.
    fn edit_code(&mut self, parser: &Parser, edit: impl Fn(&Source) -> String) -> Result<bool> {
        let mut edited = Vec::new();
        for name in self.input.code_files() {
            let source = self.input.source(parser, name)?;
            let text = edit(&source);
            if text != source.text() {
                edited.push((name.clone(), Data::from_bytes(text.as_bytes())));
            }
        }
        let has_changed = !edited.is_empty();
        self.input.files.extend(edited);
        Ok(has_changed)
    }
}

/// Only the compiler proper knows of standards, and a header that is missing stays so.
fn may_be_the_standard(output: &str) -> bool {
    let is_missing_header = output.contains("fatal error:");
    output.contains(" error: ") && !output.contains("ld returned") && !is_missing_header
}

/// A class in a package is out of the reach of a supplied class that is in none.
fn without_package(source: &Source) -> String {
    let mut text = source.text().to_owned();
    text.replace_range(source.package_declaration().unwrap_or(0..0), "");
    text
}
