//! [`Changes`]: how a course's languages differ from the built-in ones, in a form that holds on another machine.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Languages;
use super::definition::{Author, Definition, Language};
use crate::files;

/// The `[language.ID]` tables, in rounds. A language of a later round wins an extension that two of them list.
pub type Changes = Vec<BTreeMap<String, Map<String, Value>>>;

impl Languages {
    /// A tool is named without its folder, and the keys that reach outside the sandbox are left out.
    pub fn changes(&self) -> Changes {
        let built_in = Self::built_in();
        let mut rounds = BTreeMap::<usize, BTreeMap<_, _>>::new();
        for language in self.all() {
            let blank = Language::new(&language.id);
            let keys = differences(language, built_in.get(&language.id).unwrap_or(&blank));
            if !keys.is_empty() {
                rounds.entry(language.rank).or_default().insert(language.id.clone(), keys);
            }
        }
        rounds.into_values().collect()
    }

    pub fn with_changes(changes: &Changes) -> Result<Self> {
        let mut languages = Self::built_in();
        for (rank, round) in (1..).zip(changes) {
            for (id, keys) in round {
                let definition: Definition = serde_json::from_value(keys.clone().into())?;
                let mut language = languages.get(id).cloned().unwrap_or_else(|| Language::new(id));
                definition.apply(&mut language, Author::Problem, rank).map_err(|(_, why, _)| anyhow!(why))?;
                languages.0.insert(id.clone(), language);
            }
        }
        Ok(languages)
    }
}

impl Language {
    /// The names under which another machine may have its tool.
    pub fn tool_names(&self) -> Vec<String> {
        let own = self.tools.iter().map(|tool| name_on_path(tool)).collect_vec();
        let usual = Languages::built_in().get(&self.id).map(|own| own.tools.clone()).unwrap_or_default();
        // A virtual environment's `python` is `python3` elsewhere.
        let is_by_path = |(name, tool): (&String, &String)| name != tool && usual.contains(name);
        if !own.is_empty() && own.iter().zip(&self.tools).all(is_by_path) { usual } else { own }
    }
}

fn name_on_path(tool: &str) -> String {
    files::name_of(Path::new(tool))
}

fn differences(language: &Language, base: &Language) -> Map<String, Value> {
    let before = keys_of(base);
    let is_stated = |key: &str| match key {
        "extensions" => language.rank != base.rank,
        "compile" => language.has_own_compile,
        _ => false,
    };
    keys_of(language).into_iter().filter(|(key, value)| before[key] != *value || is_stated(key)).collect()
}

fn keys_of(own: &Language) -> Map<String, Value> {
    let keys = [
        ("name", json!(own.name)),
        ("extensions", json!(own.extensions)),
        ("headers", json!(own.headers)),
        ("entry", json!(own.entry)),
        ("java_classes", json!(own.java_classes)),
        ("tool", json!(own.tool_names())),
        ("runtime", json!(own.runtime.as_deref().map(name_on_path))),
        ("install", json!(own.install)),
        ("apt", json!(own.apt)),
        ("compile", json!(own.compile)),
        ("static_libraries", json!(own.static_libraries)),
        ("precompiled_header", json!(own.precompiled_header)),
        ("library", json!(own.library)),
        ("run", json!(own.run)),
        ("env", json!(own.env)),
        ("out_of_memory", json!(own.out_of_memory)),
        ("uncaught", json!(own.uncaught)),
        ("not_started", json!(own.not_started)),
        ("hello", json!(own.hello)),
    ];
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::SettingsFile;

    #[test]
    fn changes_give_the_same_languages_without_this_machines_paths() {
        let text = "[language.pypy]\nextensions = ['py']\n[language.c]\ncompile = 'clang -o main {sources}'\n\
            [language.python]\ntool = '/opt/course/bin/python'\nreads = ['/opt/course']\n\
            [language.lua]\nextensions = ['lua']\nrun = '/opt/course/lua {program}/{main}'";
        let course =
            Languages::built_in().with_file(&SettingsFile::new(Path::new("grader.toml"), text)).unwrap();
        let changes = course.changes();
        assert!(!json!(changes).to_string().contains("/opt"), "{changes:?}");
        let elsewhere = Languages::with_changes(&changes).unwrap();
        assert_eq!(elsewhere.of_file("a.py").unwrap().id, "pypy");
        assert_eq!(elsewhere.get("c"), course.get("c"));
        assert_eq!(elsewhere.get("python"), Languages::built_in().get("python"));
        assert_eq!(elsewhere.get("lua").unwrap().tools, ["lua"]);
        assert!(Languages::built_in().changes().is_empty());
    }
}
