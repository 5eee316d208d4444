//! [`Executable`]: a built program, and how it is loaded into a sandbox.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::toolchain::Filling;
use super::{Recipe, Toolchain, java};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::sandbox::{Command, Limits, Quota, Sandbox};
use crate::units::Size;

/// It owns its folder.
pub struct Executable {
    /// A hash of all that went into it, which is what it serializes as.
    pub key: Digest,
    folder: PathBuf,
    pub toolchain: Arc<Toolchain>,
    main: String,
    first_args: Vec<String>,
    data_files: Vec<(String, Size)>,
}

impl Executable {
    pub fn new(recipe: &Recipe, key: Digest, folder: PathBuf) -> Result<Self, Fault> {
        let (toolchain, main) = (recipe.toolchain.clone(), recipe.main.clone());
        let mut built =
            Self { key, folder, toolchain, main, first_args: Vec::new(), data_files: recipe.data_files() };
        if built.toolchain.language.java_classes {
            let no_main =
                || Fault::rejected("no class has a `public static void main(String[] args)` method");
            built.main = java::main_class(&built.folder, &built.main).ok_or_else(no_main)?;
        }
        Ok(built)
    }

    /// The grader's own binary, as this built-in solver. `toolchain` is that of ready executables.
    pub fn solver(name: &str, toolchain: Arc<Toolchain>, key: Digest, folder: PathBuf) -> Result<Self> {
        std::os::unix::fs::symlink("/proc/self/exe", folder.join("grader"))?;
        let first_args = vec!["solve".into(), name.into()];
        Ok(Self { key, folder, toolchain, main: "grader".into(), first_args, data_files: Vec::new() })
    }

    /// Readies the sandbox for a run. The program's own data files come on top of `quota`.
    pub fn load(
        &self,
        sandbox: &mut Sandbox,
        quota: Quota,
        args: &[String],
        limits: Limits,
    ) -> Result<Command> {
        sandbox.install(Some(&self.folder))?;
        sandbox
            .clear(quota.with_room_for(self.data_files.iter().map(|(name, size)| (name.as_str(), *size))))?;
        for (name, _) in &self.data_files {
            // The build may have removed it.
            if self.folder.join(name).is_file() {
                sandbox.stage(name, &mut File::open(self.folder.join(name))?)?;
            }
        }
        let filling = Filling { main: &self.main, sources: &[], memory: limits.memory, library: None };
        let mut words = self.toolchain.fill(&self.toolchain.language.run, &filling);
        words.extend(self.first_args.iter().chain(args).cloned());
        Ok(Command { args: words, env: self.toolchain.environment(&filling), limits })
    }
}

impl Serialize for Executable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
