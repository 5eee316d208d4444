//! [`StoredLint`]: a linter's command and settings, as a handout stores them.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::settings::{Lint, Penalties, tools_of};
use crate::problem::handout::{Packer, Secrets, StoredFile, opened};
use crate::problem::{Item, Problem};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredLint {
    command: String,
    files: Vec<StoredFile>,
    points: f64,
    penalties: Penalties,
}

impl Lint {
    /// Without one of its files it would find other things, so it is then left out.
    pub fn pack(
        &self,
        wanted: &[&Item],
        secrets: &Secrets,
        packer: &mut Packer,
    ) -> Result<Option<StoredLint>> {
        let secret = Vec::from_iter(self.files.iter().filter(|file| secrets.keeps_back(file)));
        packer.kept_back.extend(secret.iter().map(|file| secrets.name_of(&file.path)));
        if wanted.is_empty() || !secret.is_empty() {
            return Ok(None);
        }
        Ok(Some(StoredLint {
            command: self.command.clone(),
            files: packer.give_all(&self.files)?,
            points: self.points,
            penalties: self.penalties.clone(),
        }))
    }
}

impl StoredLint {
    pub fn open(self, problem: &Problem) -> Lint {
        Lint {
            tools: tools_of(&self.command, &problem.languages),
            command: self.command,
            files: opened(&self.files, &problem.folder),
            points: self.points,
            penalties: self.penalties,
        }
    }
}
