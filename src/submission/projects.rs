//! [`of`]: whether a program lies in a project that may need Cargo or Go's modules to build.

use super::item::Item;
use super::limits;
use super::program::Program;
use crate::language::sources::Project;
use crate::text::pattern;

pub fn of(items: &[Item], program: &Program) -> Option<Project> {
    let start = &items[program.start()];
    let above = |name: &'static str| {
        items.iter().filter(move |item| item.name == name && start.folders.starts_with(&item.folders))
    };
    if start.name.ends_with(".rs") && above("Cargo.toml").next().is_some() {
        return Some(Project::Cargo);
    }
    let is_imported = |manifest| program.files.iter().any(|&index| imports_from(&items[index], manifest));
    (start.name.ends_with(".go") && above("go.mod").any(is_imported)).then_some(Project::GoModule)
}

/// Whether the source names a package of the module.
fn imports_from(source: &Item, manifest: &Item) -> bool {
    let text = text_of(manifest);
    let Some(found) = pattern!(r#"(?m)^\s*module\s+"?([^\s"]+)"#).captures(&text) else { return false };
    let code = text_of(source);
    ['/', '"'].iter().any(|end| code.contains(&format!("\"{}{end}", &found[1])))
}

fn text_of(item: &Item) -> String {
    let bytes = item.blob.as_ref().and_then(|blob| blob.head(limits::SOURCE_FILE).ok());
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
