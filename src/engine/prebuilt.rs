//! What is built once for a language and shared by its programs: its library and its precompiled header.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Engine;
use super::toolchains::make_public;
use crate::cache::Kind;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::Worker;
use crate::language::{self, Recipe, Toolchain};

/// Precompiling a header costs about as much as it saves on this many sources.
const WORTH_PRECOMPILING: usize = 3;

impl Engine {
    /// Builds the language's library when it is first needed. No submission takes part, so none can alter it.
    pub fn library_of(&self, toolchain: &Toolchain) -> Result<Option<&Path>, Fault> {
        let make = || {
            let key = Digest::of(&("library", toolchain));
            let folder = self.prebuilt.join(key.to_string());
            fs::create_dir(&folder)?;
            let build =
                |worker: &mut Worker| language::build_library(toolchain, &mut worker.sandbox, &folder);
            let name = &toolchain.language.name;
            let failed = |error| Fault::machine(format!("the library of {name} cannot be built: {error:#}"));
            self.cache.folder(Kind::Builds, key, &folder, || self.workers.together(build).map_err(failed))?;
            make_public(&folder)?;
            Ok(crate::files::children(&folder).next().is_some().then_some(folder))
        };
        if !toolchain.language.has_library() {
            return Ok(None);
        }
        let library = self.toolchains.slot(&toolchain.language).library.get_or_init(make);
        library.as_ref().map(Option::as_deref).map_err(Fault::clone)
    }

    /// The toolchain whose precompiled header this recipe could use, if it is still to be compiled.
    pub fn wants_header<'a>(&self, recipe: &'a Recipe) -> Option<&'a Arc<Toolchain>> {
        let is_due = !self.cache.holds(Kind::Builds, self.key_of(recipe));
        (is_due && recipe.begins_with_precompiled_header()).then_some(&recipe.input().toolchain)
    }

    /// Makes the header ready if that pays off for so many sources. Failing only costs time.
    pub fn precompile_header(&self, toolchain: &Toolchain, sources: usize) {
        let key = Digest::of(&("header", toolchain, &self.machine.cpu));
        if sources < WORTH_PRECOMPILING && !self.cache.holds(Kind::Builds, key) {
            return;
        }
        self.toolchains.slot(&toolchain.language).headers.get_or_init(|| {
            let folder = self.prebuilt.join(key.to_string());
            fs::create_dir(&folder).ok()?;
            let precompile =
                |worker: &mut Worker| language::precompile_header(toolchain, &mut worker.sandbox, &folder);
            self.cache.folder(Kind::Builds, key, &folder, || Ok(self.workers.together(precompile)?)).ok()?;
            make_public(&folder).is_ok().then_some(folder)
        });
    }
}
