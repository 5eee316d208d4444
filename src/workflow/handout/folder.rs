//! The folder that a handout is written to. It may be a repository, so only what an earlier handout wrote is replaced.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::data::Data;
use crate::digest::Digest;
use crate::notice::{Name, Notice, Notices};
use crate::problem::Problem;
use crate::problem::handout::{FORMAT, INDEX_FILE};
use crate::results::REPORT_FILE;
use crate::text::list;
use crate::{files, scratch};

const ELSEWHERE: &str = "pass another folder with --out";

/// By their paths.
pub type Files = BTreeMap<String, Data>;

#[derive(Default, Serialize, Deserialize)]
struct Index {
    format: u64,
    /// The digest of each file that was written.
    files: BTreeMap<String, String>,
}

/// Whoever gives the folder out would give away what else is in it.
pub fn ensure_is_apart(out: &Path, problems: &[Problem]) -> Result<()> {
    let shown = out.display();
    // An assignment's report lies one folder down.
    let mut folders = WalkDir::new(out).max_depth(1).into_iter().flatten();
    ensure!(
        !folders.any(|folder| folder.path().join(REPORT_FILE).exists()),
        "{shown} holds a report, which students must not get; {ELSEWHERE}"
    );
    let nearest = std::path::absolute(out)?;
    let real = nearest.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or_default();
    for problem in problems {
        let own = problem.path.canonicalize()?;
        ensure!(
            !(out.exists() && own.starts_with(&real)),
            "{shown} holds the problem {} itself; {ELSEWHERE}",
            problem.id
        );
        ensure!(!real.starts_with(&own), "{shown} is inside the problem {}; {ELSEWHERE}", problem.id);
    }
    Ok(())
}

pub fn write_all(folder: &Path, all: &Files) -> Result<()> {
    for (name, data) in all {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = File::create(&path)?;
            std::io::copy(&mut data.reader()?, &mut file)?;
            if is_program(data)? {
                file.set_permissions(Permissions::from_mode(0o755))?;
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn is_program(data: &Data) -> Result<bool> {
    let mut start = Vec::new();
    data.reader()?.take(4).read_to_end(&mut start)?;
    Ok(files::starts_as_executable(&start))
}

/// `is_secret` says that the new files hold hidden tests. They then never lie beside anything that students get.
pub fn replace(out: &Path, new: &Files, is_secret: bool, notices: &mut Notices) -> Result<()> {
    let shown = out.display();
    let old: Index = match fs::read(out.join(INDEX_FILE)) {
        Ok(text) => {
            serde_json::from_slice(&text).with_context(|| format!("cannot read {shown}/{INDEX_FILE}"))?
        }
        Err(_) => Index::default(),
    };
    ensure!(old.format <= FORMAT, "a newer grader wrote the handout in {shown}; {ELSEWHERE}");
    let is_inside =
        |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let mut ours = Vec::new();
    for name in old.files.keys().filter(is_inside).chain(new.keys()).unique() {
        let path = out.join(name);
        if path.symlink_metadata().is_err() {
            continue;
        }
        let digest = Digest::of_file(&path).ok().filter(|_| !path.is_symlink());
        let is_as_written = digest.is_some_and(|digest| old.files.get(name) == Some(&digest.to_string()));
        if !is_as_written
            && digest.is_none_or(|digest| new.get(name).is_none_or(|data| data.digest != digest))
        {
            bail!(
                "nothing was written, since {} is yours or was edited; move it away, or {ELSEWHERE}",
                path.display()
            );
        }
        ours.push(name);
    }
    let is_stranger = |name: &String| name != INDEX_FILE && !ours.contains(&name);
    let strangers = files::below(out).map(|(name, _)| name).filter(is_stranger).collect_vec();
    let was_for_students = ours.iter().any(|name| !new.contains_key(*name));
    if is_secret && was_for_students {
        ensure!(
            strangers.is_empty(),
            "{shown} is for students, and the zip holds the hidden tests; {ELSEWHERE}"
        );
        let text = format!(
            "the students' handout in {shown} was removed, since the zip there holds the hidden tests"
        );
        notices.push(Notice::new(Name::HandoutFolder, format!("{text}; to keep both, {ELSEWHERE}")));
    }
    let strangers = list(strangers.iter().filter(|name| !name.starts_with(".git/")), 5);
    if !is_secret && !strangers.is_empty() {
        let text = format!("{shown} also holds {strangers}; make sure that students may get that too");
        notices.push(Notice::new(Name::HandoutFolder, text));
    }

    let digests = new.iter().map(|(name, data)| (name.clone(), data.digest.to_string()));
    let index = serde_json::to_vec_pretty(&Index { format: FORMAT, files: digests.collect() })?;
    scratch::uninterrupted(|| {
        for name in ours {
            fs::remove_file(out.join(name))?;
            // Only an empty folder can be removed in this way.
            for folder in Path::new(name).ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
                let _ = fs::remove_dir(out.join(folder));
            }
        }
        fs::create_dir_all(out).with_context(|| format!("cannot write {shown}"))?;
        fs::write(out.join(INDEX_FILE), index).with_context(|| format!("cannot write in {shown}"))?;
        write_all(out, new)
    })
}
