//! Imports run one way: down the architecture page's table, and never in a circle between files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex_lite::Regex;

use crate::support::repository;

#[test]
fn imports_point_down_the_table_of_modules() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> = table
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap())
        .collect();
    let row_of = |module: &str| {
        rows.iter()
            .position(|row| row.contains(&format!("`{module}`")))
            .unwrap_or_else(|| panic!("no row for {module}"))
    };
    let source = repository().join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| {
        file.extension().is_some_and(|extension| extension == "rs") && !file.ends_with("src/main.rs")
    }) {
        let own = file
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let text = fs::read_to_string(&file).unwrap();
        for path in text.split("crate::").skip(1) {
            let names = path
                .strip_prefix('{')
                .map_or(path.split(|c: char| !c.is_alphabetic()).next(), |list| list.split('}').next())
                .unwrap();
            for used in names.split(", ").filter(|used| *used != own) {
                assert!(row_of(used) > row_of(own), "{file:?} imports {used}");
            }
        }
    }
}

/// A module's path below the crate, such as `judge::run`.
type Module = Vec<String>;

/// Each path that a `use` tree names, as `a::b` and `a::c` for `a::{b, c}`.
fn expand(tree: &str) -> Vec<Module> {
    let Some((start, list)) = tree.split_once('{') else {
        return vec![tree.split(" as ").next().unwrap().split("::").map(|part| part.trim().into()).collect()];
    };
    let mut depth = 0;
    let items = list.trim_end().strip_suffix('}').unwrap().split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let items: Vec<_> = items.filter(|item| !item.trim().is_empty()).collect();
    items.iter().flat_map(|item| expand(&format!("{start}{item}"))).collect()
}

/// The code of each file, without its comments and its tests.
struct Crate {
    code: BTreeMap<Module, String>,
    /// What each file imports from the crate at its top level.
    imports: BTreeMap<Module, Vec<Module>>,
}

impl Crate {
    fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
        let file = |(path, text): (String, String)| {
            let parts =
                path.trim_end_matches(".rs").split('/').filter(|part| !["mod", "main"].contains(part));
            let code = comment.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), "");
            (parts.map(String::from).collect::<Module>(), code.into_owned())
        };
        let code: BTreeMap<_, _> =
            files.into_iter().map(file).filter(|(module, _)| !module.contains(&"tests".into())).collect();
        let imports = |text: &String| uses(text, r"(?m)^(?:pub )?use ((?:self|super|crate)[^;]*);");
        Self { imports: code.iter().map(|(module, text)| (module.clone(), imports(text))).collect(), code }
    }

    /// The file that defines what `path` means in the file `from`, through any re-exports.
    fn resolve(&self, from: &Module, path: &[String]) -> Module {
        let mut module = from.clone();
        for part in path {
            let child = [&module[..], std::slice::from_ref(part)].concat();
            match part.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.code.contains_key(&child) => module = child,
                _ => {
                    let imported = &self.imports[&module];
                    let named = imported.iter().find(|path| path.last() == Some(part));
                    let all = imported.iter().find(|path| path.last().unwrap() == "*" && module != *from);
                    return match (named, all) {
                        (Some(path), _) => self.resolve(&module, path),
                        (None, Some(path)) => self.resolve(&module, &path[..path.len() - 1]),
                        (None, None) => module,
                    };
                }
            }
        }
        module
    }

    /// The files that each file uses. A re-export is no use of its own.
    fn edges(&self) -> BTreeMap<&Module, BTreeSet<Module>> {
        let (any_use, inline) =
            (Regex::new(r"\buse [^;]*;").unwrap(), Regex::new(r"\b\w+(?:::\w+)+").unwrap());
        let used = |(module, code): (&Module, &String)| {
            let body = any_use.replace_all(code, "").replace("<Item =", "");
            let mut paths = uses(code, r"(?m)^\s*use ([^;]*);");
            paths.extend(inline.find_iter(&body).flat_map(|path| expand(path.as_str())));
            let re_exported = uses(code, r"(?m)^pub use ([^;]*);").into_iter();
            let words: BTreeSet<_> = body.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            paths.extend(re_exported.filter(|path| {
                path.last()
                    .is_some_and(|name| name.starts_with(char::is_uppercase) && words.contains(&**name))
            }));
            paths.iter().map(|path| self.resolve(module, path)).filter(|other| other != module).collect()
        };
        self.code.iter().map(|file| (file.0, used(file))).collect()
    }

    /// Each import that leads back to the file that makes it.
    fn circles(&self) -> Vec<String> {
        let edges = self.edges();
        let leads_to = |start: &Module, goal: &Module| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(next) = pending.pop() {
                pending.extend(edges[next].iter().filter(|other| seen.insert(*other)));
            }
            seen.contains(goal)
        };
        let pairs = edges.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, to)));
        let circular = pairs.filter(|(from, to)| leads_to(to, from));
        circular.map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::"))).collect()
    }
}

fn uses(code: &str, pattern: &str) -> Vec<Module> {
    Regex::new(pattern).unwrap().captures_iter(code).flat_map(|found| expand(&found[1])).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let source = repository().join("src");
    let paths = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let files =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(|path| {
            (path.strip_prefix(&source).unwrap().display().to_string(), fs::read_to_string(&path).unwrap())
        });
    let circles = Crate::new(files).circles();
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_behind_a_re_export() {
    let files = [
        ("main.rs", ""),
        ("a/mod.rs", "pub use self::one::One;\npub use self::two::{Two, helper};"),
        ("a/one.rs", "use super::{Two, helper};"),
        ("a/two.rs", "fn f() { crate::b::g() }"),
        ("b.rs", "use crate::a::One;"),
    ];
    let circles = Crate::new(files.map(|(path, text)| (path.into(), text.into()))).circles();
    assert_eq!(circles, ["a::one -> a::two", "a::two -> b", "b -> a::one"]);
}
