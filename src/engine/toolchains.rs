//! [`Toolchains`]: each language that the work needs, found once.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::fault::Fault;
use crate::language::{Language, Toolchain};

pub struct Toolchains(Vec<Slot>);

pub struct Slot {
    language: Language,
    pub found: Result<Arc<Toolchain>, String>,
    /// Why it does not work in the sandbox, once that has been asked.
    pub defect: OnceLock<Option<Fault>>,
    /// Why its memory checks do not work in the sandbox, once that has been asked.
    pub sanitizer_defect: OnceLock<Option<Fault>>,
    /// The folder of its precompiled header, once that has been made.
    pub headers: OnceLock<Option<PathBuf>>,
    /// The folder of its library, if it has one, once that has been made.
    pub library: OnceLock<Result<Option<PathBuf>, Fault>>,
    /// Whether its programs work when the fast linker has linked them, once that has been tried.
    pub links_fast: OnceLock<bool>,
}

impl Toolchains {
    pub fn find(mut languages: Vec<&Language>, pool: &rayon::ThreadPool) -> Self {
        languages.sort_by_key(|language| &language.id);
        let mut distinct: Vec<&Language> = Vec::new();
        for language in languages {
            if !distinct.iter().any(|known| std::ptr::eq(*known, language) || *known == language) {
                distinct.push(language);
            }
        }
        let slot = |language: &Language| {
            let found = Toolchain::find(language).map(Arc::new);
            Slot {
                language: language.clone(),
                found,
                defect: OnceLock::new(),
                sanitizer_defect: OnceLock::new(),
                headers: OnceLock::new(),
                library: OnceLock::new(),
                links_fast: OnceLock::new(),
            }
        };
        Self(pool.install(|| distinct.into_par_iter().map(slot).collect()))
    }

    pub fn found(&self) -> impl Iterator<Item = &Arc<Toolchain>> {
        self.0.iter().filter_map(|slot| slot.found.as_ref().ok())
    }

    pub fn slot(&self, language: &Language) -> &Slot {
        let slot = self.0.iter().find(|slot| slot.language == *language);
        slot.expect("the engine was started with every language in use")
    }
}

/// For what sandboxes read. Compilers may run under another id, and the user's umask may be strict.
pub fn make_public(tree: &Path) -> Result<()> {
    let mut entries = WalkDir::new(tree).into_iter();
    entries.try_for_each(|entry| Ok(fs::set_permissions(entry?.path(), Permissions::from_mode(0o755))?))
}
