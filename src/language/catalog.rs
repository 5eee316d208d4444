//! [`Languages`]: the languages of a course or a problem, and which file is in which.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use serde::Serialize;

use super::definition::{Author, Definition, Language};
use super::sources::{FileKind, extension_of};
use crate::settings::{Diagnostics, SettingsFile};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Languages(pub(super) BTreeMap<String, Language>);

impl Languages {
    pub fn built_in() -> Self {
        // One command may read the course's settings several times.
        static BUILT_IN: LazyLock<Languages> = LazyLock::new(|| {
            let file = SettingsFile::new(Path::new("languages.toml"), include_str!("languages.toml"));
            let mut languages =
                Languages::default().with_file(&file).expect("the built-in languages are valid");
            for language in languages.0.values_mut() {
                language.has_own_compile = false;
            }
            languages
        });
        BUILT_IN.clone()
    }

    /// Adds a file that holds nothing but `[language.ID]` tables.
    pub(super) fn with_file(mut self, file: &SettingsFile) -> Result<Self> {
        let mut mistakes = Diagnostics::default();
        let tables = file.parse::<BTreeMap<String, _>>(&mut mistakes).unwrap_or_default();
        for definitions in tables.into_values() {
            self.extend(definitions, Author::User, file, &mut mistakes);
        }
        mistakes.into_result().map(|()| self)
    }

    pub fn extend(
        &mut self,
        definitions: BTreeMap<String, Definition>,
        author: Author,
        file: &SettingsFile,
        mistakes: &mut Diagnostics,
    ) {
        // If two languages list one extension, the one defined later gets it.
        let rank = self.all().map(|language| language.rank).max().map_or(0, |highest| highest + 1);
        for (id, definition) in definitions {
            let mut language = self.get(&id).cloned().unwrap_or_else(|| Language::new(&id));
            match definition.apply(&mut language, author, rank) {
                Ok(()) => {
                    self.0.insert(id, language);
                }
                Err((key, message, help)) => {
                    mistakes.0.push(file.mistake(&["language", &id, key], message, help))
                }
            }
        }
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.0.get(id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Language> {
        self.0.values()
    }

    /// The language of a file, by its extension. If languages of one rank share the extension, the one that
    /// lists it earliest gets it.
    pub fn of_file(&self, name: &str) -> Option<&Language> {
        let extension = extension_of(name);
        let claims = self.all().filter_map(|language| {
            let position = language.extensions.iter().position(|own| *own == extension)?;
            Some(((language.rank, std::cmp::Reverse(position)), language))
        });
        claims.max_by_key(|(strength, _)| *strength).map(|(_, language)| language)
    }

    /// Each language with the extensions that it wins.
    pub fn file_kinds(&self) -> Vec<FileKind> {
        let kind = |language: &Language| {
            let is_won = |extension: &&String| {
                self.of_file(&format!("a.{extension}")).is_some_and(|l| l.id == language.id)
            };
            FileKind {
                extensions: language.extensions.iter().filter(is_won).cloned().collect(),
                ..language.file_kind()
            }
        };
        self.all().map(kind).filter(|kind| !kind.extensions.is_empty()).collect()
    }
}

impl Language {
    pub fn file_kind(&self) -> FileKind {
        FileKind {
            language: self.id.clone(),
            extensions: self.extensions.clone(),
            headers: self.headers.clone(),
            entry: self.entry_pattern(),
            has_classes: self.java_classes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(text: &str) -> Result<Languages> {
        Languages::built_in().with_file(&SettingsFile::new(Path::new("grader.toml"), text))
    }

    #[test]
    fn a_course_can_give_an_extension_to_another_language() {
        assert_eq!(Languages::built_in().of_file("A.PY").unwrap().id, "python");
        let languages = course("[language.pypy]\nextensions = ['.py']").unwrap();
        assert_eq!(languages.of_file("a.py").unwrap().id, "pypy");
    }

    #[test]
    fn a_command_that_names_a_program_makes_it_the_tool() {
        let languages = course("[language.cpp]\ncompile = 'clang++ -o main {sources}'").unwrap();
        let cpp = languages.get("cpp").unwrap();
        assert_eq!((&cpp.tools[..], &cpp.compile[0][..]), (&["clang++".to_owned()][..], "{tool}"));
    }

    #[test]
    fn every_built_in_language_keeps_the_keys_that_a_course_leaves_out() {
        for built_in in Languages::built_in().all() {
            let table =
                format!("[language.{}]\nextensions = ['own']\nrun = '{{tool}} {{main}}'", built_in.id);
            let languages = course(&table).unwrap();
            let changed = languages.get(&built_in.id).unwrap();
            assert_eq!(changed.extensions, ["own"]);
            assert_eq!((&changed.compile, &changed.env), (&built_in.compile, &built_in.env));
        }
    }

    #[test]
    fn a_shell_is_not_taken_for_the_tool() {
        for compile in ["['/bin/sh', '-c', '{tool} -d . *.java']", "['bash', '-c', 'javac *.java']"] {
            let languages = course(&format!("[language.java]\ncompile = {compile}")).unwrap();
            assert_eq!(languages.get("java").unwrap().tools, ["javac"]);
        }
    }

    #[test]
    fn a_new_language_needs_a_way_to_run() {
        let error = course("[language.lua]\nextensions = ['lua']").unwrap_err().to_string();
        assert!(error.starts_with("grader.toml:1:") && error.contains("`run`"), "{error}");
    }
}
