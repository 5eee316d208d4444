//! Giving a program's files the paths by which the tests import or compile them.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::harness::Harness;
use crate::language::sources::{SourceFile, Sources, extension_of, stem_of};
use crate::language::{Language, SOLUTION};
use crate::source::graph::Link;
use crate::source::{self, Parser, Source, words};
use crate::text::is_among;

/// These would change how the tests run, wherever they lie.
const SETTINGS: &str = "conftest.py pytest.ini pytest.toml tox.ini setup.cfg pyproject.toml sitecustomize.py \
    usercustomize.py junit-platform.properties";
/// These would stand in for the framework, as files or as folders at the top.
const FRAMEWORKS: &str = "unittest pytest _pytest pluggy gradescope_utils META-INF";

/// What some code imports, or names in quotes.
#[derive(Default)]
struct Requests {
    modules: BTreeSet<String>,
    text: String,
}

impl Requests {
    fn add(&mut self, file: &SourceFile, parser: &Parser) {
        let bytes = std::fs::read(&file.path).unwrap_or_default();
        let source = Source::new(parser, &file.name, source::plain_text(&bytes, None).text.into(), true);
        let paths = source.imported_paths();
        let imported = paths.iter().flat_map(|path| words(path));
        self.modules.extend(imported.chain(source.quoted_files()).map(String::from));
        self.text += source.text();
    }

    fn has(&self, path: &str) -> bool {
        let name = base_of(path);
        let is_whole = |(at, _): (usize, &str)| {
            let is_part = |c: char| c.is_alphanumeric() || c == '_';
            !self.text[..at].ends_with(is_part) && !self.text[at + name.len()..].starts_with(is_part)
        };
        self.modules.contains(module_of(path)) || self.text.match_indices(name).any(is_whole)
    }
}

impl Harness {
    /// The reference's files that the tests ask for. If they ask for none, they may import it by one of `names`.
    pub(super) fn paths_asked_for(
        &self,
        reference: &Sources,
        language: &Language,
        names: &[&String],
    ) -> Vec<String> {
        let mut requests = Requests { text: self.run.clone(), ..Requests::default() };
        let parser = Parser::default();
        let is_code = |file: &&SourceFile| language.has_code(&file.name) || file.name.ends_with(".cpp");
        self.files.iter().filter(is_code).for_each(|file| requests.add(file, &parser));
        let own = reference.files.iter().map(|file| &file.name);
        let own: Vec<_> = own.filter(|name| language.has_code(name) && !self.covers(name)).cloned().collect();
        let extension = own.iter().find(|name| language.has_source(name)).map(|name| extension_of(name));
        let spellings = names.iter().flat_map(|name| [name.to_string(), name.replace('-', "_")]);
        let renamed = spellings
            .chain([SOLUTION.into()])
            .filter_map(|stem| Some(format!("{stem}.{}", extension.as_ref()?)));
        let mut asked: Vec<_> = own.iter().filter(|path| requests.has(path)).cloned().collect();
        if asked.is_empty() {
            asked.extend(renamed.filter(|path| requests.has(path) && !self.covers(path)).take(1));
        }
        // A test that imports `shapes.circle` needs the file in that folder.
        let in_package = |path: String| {
            let import = format!(".{}", stem_of(&path));
            let dotted = requests.text.lines().filter_map(|line| line.trim_start().strip_prefix("from "));
            let folder = dotted.filter_map(|rest| rest.split(' ').next()?.strip_suffix(&import)).next();
            match folder
                .filter(|folder| !path.contains('/') && !folder.is_empty() && !folder.starts_with('.'))
            {
                Some(folder) if self.framework.is_pythons() => {
                    format!("{}/{path}", folder.replace('.', "/"))
                }
                _ => path,
            }
        };
        if asked.is_empty() { own } else { asked.into_iter().map(in_package).collect() }
    }

    /// The program's files under the paths that the tests ask for, and a note on each that was renamed.
    pub(super) fn place(&self, sources: &Sources, language: &Language) -> (Vec<SourceFile>, Vec<String>) {
        let is_usable =
            |file: &&SourceFile| sources.files.len() == 1 || !configures_tests(base_of(&file.name));
        let mut rest: Vec<_> = sources.files.iter().filter(is_usable).cloned().collect();
        let home =
            sources.entry.as_ref().and_then(|entry| entry.rsplit_once('/')).map_or("", |(folder, _)| folder);
        let mut pairs = Vec::new();
        for (path, file) in self.asked_for.iter().cartesian_product(&rest) {
            let Some(closeness) = self.closeness(file, path, sources, language) else { continue };
            // Starter code or an older version may lie in another folder, under the same names.
            let is_remote = closeness == Closeness::Entry || !Path::new(&file.name).starts_with(home);
            let is_test =
                letters(base_of(&file.name)).replacen(&letters(stem_of(path)), "", 1).contains("test");
            let rank = (
                is_remote,
                closeness,
                is_test,
                !Path::new(&file.name).ends_with(path),
                !is_entry(sources, file),
            );
            pairs.push((rank, file.name.len(), path, file.name.clone()));
        }
        let mut placed = Vec::<SourceFile>::new();
        let mut notes = Vec::new();
        let mut shift = None;
        for (.., path, name) in pairs.into_iter().sorted() {
            if placed.iter().any(|own| own.name == *path) {
                continue;
            }
            let Some(index) = rest.iter().position(|file| file.name == name) else { continue };
            shift.get_or_insert_with(|| folders_to_swap(&name, path));
            if base_of(&name) != base_of(path) {
                notes.push(format!("`{name}` was graded as `{path}`, which the tests ask for."));
            }
            placed.push(SourceFile { name: path.clone(), ..rest.remove(index) });
        }
        let (from, to) = shift.unwrap_or_default();
        // Those beside a file that was placed move with it, and come before any from elsewhere.
        for mut file in rest.into_iter().sorted_by_key(|file| !file.name.starts_with(&from)) {
            file.name =
                file.name.strip_prefix(&from).map_or(file.name.clone(), |below| format!("{to}{below}"));
            if !placed.iter().any(|own| crate::files::collide(&own.name, &file.name)) {
                placed.push(file);
            }
        }
        if self.framework.is_pythons() {
            self.drop_spare_modules(&mut placed, sources, language);
        }
        (placed, notes)
    }

    /// `None` if the file cannot be the one that the tests ask for at `path`.
    fn closeness(
        &self,
        file: &SourceFile,
        path: &str,
        sources: &Sources,
        language: &Language,
    ) -> Option<Closeness> {
        let are_sources = language.has_source(&file.name) && language.has_source(path);
        let is_sole_source = self.asked_for.iter().filter(|path| language.has_source(path)).count() == 1;
        if !are_sources && extension_of(&file.name) != extension_of(path) {
            None
        } else if base_of(&file.name).eq_ignore_ascii_case(base_of(path)) {
            Some(Closeness::SameName)
        } else if letters(stem_of(&file.name)).contains(&letters(stem_of(path))) {
            Some(Closeness::Mentions)
        } else {
            let is_chosen = is_entry(sources, file) || sources.files.len() == 1;
            (are_sources && is_sole_source && is_chosen).then_some(Closeness::Entry)
        }
    }

    /// Takes out the Python modules that neither the tests nor the student's other modules import. A spare
    /// `random.py` would otherwise stand in for the standard library's.
    fn drop_spare_modules(&self, files: &mut Vec<SourceFile>, sources: &Sources, language: &Language) {
        let mut tops: HashSet<_> = self.asked_for.iter().map(|path| top_of(path).to_owned()).collect();
        let asked: HashSet<_> =
            files.iter().filter(|file| tops.contains(top_of(&file.name))).map(|file| &file.path).collect();
        let used = sources.reach(&language.file_kind(), |file| asked.contains(&file.path), Link::Quote);
        let used: HashSet<_> = used.into_iter().map(|file| &file.path).collect();
        // A folder that is no package hides no module.
        let packages: HashSet<_> =
            files.iter().filter_map(|file| file.name.strip_suffix("/__init__.py")).collect();
        let is_harmless = |name: &str| name.contains('/') && !packages.contains(top_of(name));
        let kept = files.iter().filter(|file| used.contains(&file.path) || is_harmless(&file.name));
        tops.extend(kept.map(|file| top_of(&file.name).to_owned()));
        files.retain(|file| extension_of(&file.name) != "py" || tops.contains(top_of(&file.name)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    SameName,
    Mentions,
    /// It is the file that was chosen as the program, whatever it is called.
    Entry,
}

/// Whether a student's file at this path could change how the tests are run.
pub(super) fn configures_tests(path: &str) -> bool {
    path.starts_with('.') || is_among(base_of(path), SETTINGS) || is_among(top_of(path), FRAMEWORKS)
}

/// The module or package at the top that a file belongs to.
pub(super) fn top_of(path: &str) -> &str {
    path.split_once('/').map_or(stem_of(path), |(folder, _)| folder)
}

fn base_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn module_of(path: &str) -> &str {
    path.strip_suffix("/__init__.py").map_or(stem_of(path), base_of)
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_entry(sources: &Sources, file: &SourceFile) -> bool {
    sources.entry.as_ref() == Some(&file.name)
}

/// The two paths' folders, less what those end with alike. Each is empty or ends with `/`.
fn folders_to_swap(from: &str, to: &str) -> (String, String) {
    let [mut from, mut to] =
        [from, to].map(|path| Vec::from_iter(path.split_inclusive('/').dropping_back(1)));
    while from.last().is_some() && from.last() == to.last() {
        from.pop();
        to.pop();
    }
    (from.concat(), to.concat())
}
