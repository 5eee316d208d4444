//! `grader cache`.

use anyhow::{Context, Result};
use serde_json::json;

use super::flags::CacheFolder;
use super::{Exit, console};
use crate::cache::{self, Kind};
use crate::text::printable;

/// Show what the cache holds, or clear it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader cache\n  grader cache clear")]
pub struct Args {
    /// What to do with the cache
    #[arg(value_enum, default_value = "info")]
    action: Action,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheFolder,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    /// Show the cache's folder, its number of entries and its size
    Info,
    /// Remove every entry
    Clear,
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = args.cache.path().or_else(cache::default_folder);
    let limit = args.cache.limit();
    let folder = folder.context("there is no home folder to keep the cache in; pass --cache DIR")?;
    if args.action == Action::Clear {
        cache::clear(&folder)?;
    }
    let kinds = Kind::ALL.map(|kind| (kind.name(), cache::survey(&folder, kind)));
    let path = folder.to_string_lossy();
    if args.json {
        let kinds =
            kinds.map(|(kind, (n, size))| json!({ "kind": kind, "entries": n, "bytes": size.as_bytes() }));
        let figures = json!({ "path": path, "limit_bytes": limit.as_bytes(), "kinds": kinds });
        return console::print_json(&figures).map(|()| Exit::Done);
    }
    console::print(|out| {
        writeln!(out, "{}, at most {limit}", printable(&path))?;
        kinds.iter().try_for_each(|(name, (entries, size))| {
            writeln!(out, "  {name:<8}{entries:>8} entries {size:>10}")
        })
    })?;
    Ok(Exit::Done)
}
