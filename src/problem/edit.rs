//! Changing a manifest, with its comments and layout kept.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table};

use crate::encoding::{self, Encoding};
use crate::settings::set_value;

/// If `factors` are given, the manifest's other factors become 1. A manifest that does not exist is made.
pub fn set_time_limit(
    manifest: &Path,
    stated: Option<Encoding>,
    limit_ms: u64,
    factors: Option<&BTreeMap<String, f64>>,
) -> Result<()> {
    edit_manifest(manifest, stated, |document| {
        let (amount, unit) =
            if limit_ms.is_multiple_of(1000) { (limit_ms / 1000, "s") } else { (limit_ms, "ms") };
        set_value(document.as_table_mut(), "time_limit", format!("{amount}{unit}").into());
        if let Some(factors) = factors {
            let table =
                document.entry("time_factor").or_insert(Item::Table(Table::new())).as_table_like_mut();
            let table = table.context("`time_factor` is not a table")?;
            let others: Vec<_> =
                table.iter().map(|(id, _)| id.to_owned()).filter(|id| !factors.contains_key(id)).collect();
            others.iter().for_each(|id| set_value(table, id, 1.into()));
            factors.iter().for_each(|(id, factor)| set_value(table, id, (*factor).into()));
        }
        Ok(())
    })
}

/// The manifest is replaced in one step, and keeps its line ends and its mode.
pub(super) fn edit_manifest(
    manifest: &Path,
    stated: Option<Encoding>,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<()> {
    let edit = || {
        let (path, before) = match manifest.canonicalize() {
            Ok(real) => (real, encoding::decode(&fs::read(manifest)?, stated).text.into_owned()),
            Err(_) => (std::path::absolute(manifest)?, String::new()),
        };
        let mut document: DocumentMut = before.parse()?;
        change(&mut document)?;
        let after = document.to_string().replace("\r\n", "\n");
        let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
        file.write_all(if before.contains("\r\n") { after.replace('\n', "\r\n") } else { after }.as_bytes())?;
        let usual = std::os::unix::fs::PermissionsExt::from_mode(0o644);
        file.as_file().set_permissions(path.metadata().map_or(usual, |meta| meta.permissions()))?;
        file.persist(&path)?;
        anyhow::Ok(())
    };
    edit().with_context(|| format!("cannot change {}", manifest.display()))
}
