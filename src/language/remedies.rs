//! Other ways to build a [`Recipe`] that failed. A CE must be the program's fault, and never that of
//! the grader's guess at its files and flags.

use std::collections::{BTreeSet, HashMap};

use super::Recipe;
use super::recipe::stem_of;
use super::source_text::{quoted_include, words};

/// The linker's words for arrays of over 2 GiB, which keep a static C library out of reach.
const TOO_LARGE_FOR_STATIC: &str = "relocation truncated to fit";
const DEFINED_TWICE: [&str; 3] = ["multiple definition", "duplicate class", "redeclared in this block"];
const NOTE_START: &str = "It compiles only ";

pub(super) struct Remedy {
    pub recipe: Recipe,
    /// What was changed, as a first line for the compiler's output.
    pub note: String,
}

impl Remedy {
    fn new(recipe: Recipe, changes: &[String]) -> Self {
        Self { recipe, note: format!("{NOTE_START}{}, and was graded so.\n", changes.join(", and ")) }
    }
}

/// The output of a build that worked, as the remedy's note if it has one, and the rest.
pub fn split_remedy(output: &str) -> (Option<&str>, &str) {
    let noted = output.split_once('\n').filter(|_| output.starts_with(NOTE_START));
    noted.map_or((None, output), |(note, rest)| (Some(note), rest))
}

impl Recipe {
    /// In the order in which to try them. `output` is the compiler's.
    pub(super) fn remedies(&self, output: &str) -> Vec<Remedy> {
        let language = &self.toolchain.language;
        if self.has_build_script || !language.compiles_all_sources() {
            return Vec::new();
        }
        let (mut adjusted, mut changes) = (self.clone(), Vec::new());
        if output.contains(TOO_LARGE_FOR_STATIC) {
            adjusted.avoids_static = true;
            changes.push("without -static, since its arrays are so large".to_owned());
        }
        let headers = self.files.keys().filter(|name| language.has_header(name));
        let folders: BTreeSet<_> = headers.filter_map(|name| Some(name.rsplit_once('/')?.0)).collect();
        adjusted.options = folders.iter().map(|folder| format!("-I./{folder}")).collect();
        changes.extend(folders.iter().map(|folder| format!("with the headers in {folder}/")));
        if adjusted.respell_includes() {
            changes.push("with its `#include` lines spelt as its files are".into());
        }
        if language.java_classes && self.has_supplied_code && adjusted.drop_package_lines() {
            changes.push("without its `package` lines".into());
        }

        let mut selections = vec![self.sources.clone()];
        // A library could stand in for a broken file that is left out, so only those go that seem unused.
        if !self.has_supplied_code {
            if !language.headers.is_empty() {
                selections.push(self.sources_named_in(|line| quoted_include(line).unwrap_or_default()));
            }
            selections.push(self.sources_named_in(|line| line));
            if DEFINED_TWICE.iter().any(|sign| output.contains(sign)) {
                selections.push(vec![self.main.clone()]);
            }
        }
        selections.dedup();
        let remedy = |sources: Vec<String>| {
            let kept: BTreeSet<_> = sources.iter().collect();
            let spare = self.sources.iter().filter(|name| !kept.contains(name));
            let changes: Vec<_> =
                changes.iter().cloned().chain(spare.map(|name| format!("without `{name}`"))).collect();
            (!changes.is_empty()).then(|| Remedy::new(Self { sources, ..adjusted.clone() }, &changes))
        };
        let mut remedies: Vec<_> = selections.into_iter().filter_map(remedy).collect();
        remedies.extend(
            (self.may_be_cpp && language.id == "c")
                .then(|| Remedy::new(adjusted.into_cpp(), &["as C++".into()])),
        );
        remedies
    }

    /// The main file, and the sources that it names in that part of a line, directly or through other files.
    fn sources_named_in(&self, part: impl Fn(&str) -> &str) -> Vec<String> {
        let mut unused: HashMap<_, Vec<_>> = HashMap::new();
        for name in self.files.keys() {
            let word = words(stem_of(name)).max_by_key(|word| word.len()).unwrap_or_default();
            unused.entry(word.to_lowercase()).or_default().push(name);
        }
        let (mut used, mut pending) = (BTreeSet::new(), vec![&self.main]);
        while let Some(name) = pending.pop() {
            used.insert(name);
            let named =
                str::from_utf8(&self.files[name]).unwrap_or_default().lines().map(&part).flat_map(words);
            pending.extend(named.filter_map(|word| unused.remove(&word.to_lowercase())).flatten());
        }
        self.sources.iter().filter(|name| used.contains(name)).cloned().collect()
    }

    /// The C compilers' drivers go by the extension, but link C++'s library only when told to.
    fn into_cpp(mut self) -> Self {
        for name in &mut self.sources {
            let bytes = self.files[name].clone();
            name.push_str("pp");
            self.files.insert(name.clone(), bytes);
        }
        self.options.extend(["-lstdc++", "-lm", "-w"].map(String::from));
        self
    }

    /// Windows forgives `\` and the wrong letter case in a header's path. Says whether there were any.
    fn respell_includes(&mut self) -> bool {
        let language = &self.toolchain.language;
        let base = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let mut headers: HashMap<_, Vec<_>> = HashMap::new();
        for name in self.files.keys().filter(|name| language.has_header(name)) {
            headers.entry(base(name)).or_default().push(name.clone());
        }
        let mut has_changed = false;
        let code = self.files.iter_mut().filter(|(name, _)| language.has_code(name));
        for (_, bytes) in code {
            let respell = |line: &str| match quoted_include(line).map(|path| (path, headers.get(&base(path))))
            {
                Some((path, Some(alike)))
                    if alike.len() == 1 && !alike[0].ends_with(path.trim_start_matches(['.', '/'])) =>
                {
                    has_changed = true;
                    line.replacen(path, &alike[0], 1)
                }
                _ => line.to_owned(),
            };
            *bytes = String::from_utf8_lossy(bytes)
                .split_inclusive('\n')
                .map(respell)
                .collect::<String>()
                .into_bytes();
        }
        has_changed
    }

    /// A class in a package is out of the reach of a supplied class that is in none. Says whether there were any.
    fn drop_package_lines(&mut self) -> bool {
        let mut has_changed = false;
        for (_, bytes) in self.files.iter_mut().filter(|(name, _)| self.sources.contains(name)) {
            let text = String::from_utf8_lossy(bytes).into_owned();
            let line = text.lines().map(str::trim_start).find(|line| line.starts_with("package "));
            if let Some(declaration) = line.and_then(|line| line.split_inclusive(';').next()) {
                *bytes = text.replacen(declaration, "", 1).into_bytes();
                has_changed = true;
            }
        }
        has_changed
    }
}
