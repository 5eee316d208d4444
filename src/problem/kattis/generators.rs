//! [`GeneratorSettings`]: the group settings in BAPCtools' `generators.yaml`. Its tests are not made.
//!
//! A repository often commits a few tests and leaves their `test_group.yaml` to be generated. Without
//! that file they would be judged with the wrong arguments.

use std::path::Path;

use anyhow::Result;

use super::constants::Constants;
use super::yaml::Node;
use crate::problem::package::start_of;

pub const FILE: &str = "generators/generators.yaml";
const SETTINGS_KEYS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const SEARCHED_BYTES: u64 = 16 << 20;

pub struct GeneratorSettings(Option<Node>);

impl GeneratorSettings {
    pub fn read(root: &Path, constants: &Constants) -> Result<Self> {
        let path = root.join(FILE);
        let text = start_of(&root.join(FILE), SEARCHED_BYTES);
        let has_settings = SETTINGS_KEYS.iter().any(|key| text.contains(key));
        has_settings.then(|| Node::read(&path, |text| constants.in_text(text))).transpose().map(Self)
    }

    /// The settings file that would be generated in a folder, given by its path below `data/`.
    pub fn settings_of(&self, folder: &str) -> Option<&Node> {
        let mut parts = folder.split('/').filter(|part| !part.is_empty());
        let entry = parts.try_fold(self.0.as_ref()?, |entry, part| {
            let data = entry.get("data")?;
            // The members of a list get their position as a prefix.
            let numbered = || {
                let (number, name) = part.split_once('-').unwrap_or((part, ""));
                data.items().get(number.parse::<usize>().ok()?.checked_sub(1)?)?.get(name)
            };
            data.get(part).or_else(numbered)
        })?;
        SETTINGS_KEYS.iter().find_map(|key| entry.get(key))
    }
}
