//! Adds tests to a problem's folder, as hidden tests that count towards the mark.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::edit::edit_manifest;
use crate::encoding::Encoding;
use crate::files;
use crate::judge::Prompts;
use crate::score::{Group, Member};
use crate::settings::{points_value, set_value};

/// The new tests are called `audit/1` and so on.
pub const NEW_TESTS_FOLDER: &str = "audit";

/// Where a new test gets its points.
#[derive(Clone, Debug)]
pub enum Placement {
    /// It shares those of the tests with these indices.
    Shared(Vec<usize>),
    /// It joins the group at this place in the manifest. `patterns` are the group's, where they do not take it in yet.
    Group {
        position: usize,
        name: String,
        patterns: Option<Vec<String>>,
        may_be_visible: bool,
        /// Another group's patterns take it in too.
        is_shared: bool,
    },
    /// Every test states its points, so it brings these along.
    Own(f64),
}

pub struct NewTest<'a> {
    pub args: &'a [String],
    pub input: &'a str,
    pub answer: &'a str,
}

/// What was written, which can be taken back.
pub struct Added {
    pub names: Vec<String>,
    files: Vec<PathBuf>,
    manifest: PathBuf,
    manifest_before: Option<Vec<u8>>,
}

impl Placement {
    /// `scoring`, with new tests of these indices.
    pub fn scoring_with(&self, scoring: &Group, new: Range<usize>) -> Group {
        let mut scoring = scoring.clone();
        match self {
            Self::Own(points) => {
                scoring.members.extend(new.map(|index| Member::Test { index, points: *points }))
            }
            Self::Shared(sharing) => {
                let is_sharing = |member: &mut Member| matches!(member, Member::Test { index, .. } if sharing.contains(index));
                let old = Group {
                    members: scoring.members.extract_if(.., is_sharing).collect(),
                    ..Group::default()
                };
                scoring.members.splice(..0, widened(&old, new).members);
            }
            Self::Group { name, .. } => {
                for member in &mut scoring.members {
                    match member {
                        Member::Group(group) if group.name == *name => *group = widened(group, new.clone()),
                        _ => {}
                    }
                }
            }
        }
        scoring
    }

    /// `taken` are the names of the tests that there are, and `prompts` is the key of those that were varied. No file is overwritten.
    pub fn add(
        &self,
        manifest: &Path,
        encoding: Option<Encoding>,
        taken: &[&str],
        tests: &[NewTest],
        prompts: Option<Prompts>,
    ) -> Result<Added> {
        let tests_folder = if manifest.with_file_name("tests").is_dir() { "tests/" } else { "" };
        let folder = manifest.with_file_name(tests_folder).join(NEW_TESTS_FOLDER);
        let stems = Vec::from_iter(files::children(&folder).map(|path| files::name_of(&path)));
        let is_free = |number: &usize| {
            stems.iter().all(|name| name.split('.').next() != Some(&number.to_string()))
                && !taken.contains(&format!("{NEW_TESTS_FOLDER}/{number}").as_str())
        };
        let manifest_before = fs::read(manifest).ok();
        let mut added =
            Added { names: Vec::new(), files: Vec::new(), manifest: manifest.into(), manifest_before };
        let mut write = || {
            fs::create_dir_all(&folder)?;
            for (number, test) in (1..).filter(is_free).zip(tests) {
                added.write_files(&folder.join(number.to_string()), test)?;
                added.names.push(format!("{NEW_TESTS_FOLDER}/{number}"));
            }
            match self {
                Self::Shared(_) | Self::Group { patterns: None, may_be_visible: false, .. }
                    if prompts.is_none() =>
                {
                    Ok(())
                }
                _ => edit_manifest(manifest, encoding, |document| {
                    self.write_keys(document, tests_folder, &added.names, prompts)
                }),
            }
        };
        match write() {
            Ok(()) => Ok(added),
            Err(error) => {
                added.take_back()?;
                Err(error.context(format!("cannot add the tests to {}", folder.display())))
            }
        }
    }

    /// Writes into the manifest what makes the new tests count, and keeps them hidden.
    fn write_keys(
        &self,
        document: &mut DocumentMut,
        folder: &str,
        names: &[String],
        prompts: Option<Prompts>,
    ) -> Result<()> {
        let mut keys = Vec::<(&str, Value)>::new();
        keys.extend(prompts.map(|prompts| ("prompts", prompts.to_string().into())));
        match self {
            Self::Shared(_) => {}
            Self::Group { position, patterns, may_be_visible, .. } => {
                keys.extend(may_be_visible.then(|| ("visible", false.into())));
                if let Some(patterns) = patterns {
                    let group = document.get_mut("group").and_then(|groups| groups.get_mut(*position));
                    add_pattern(
                        group.and_then(Item::as_table_like_mut).context("the group is gone")?,
                        patterns,
                    );
                }
            }
            Self::Own(points) => {
                keys.push(("points", points_value(*points)));
                let total = document
                    .get("points")
                    .and_then(|own| own.as_float().or(own.as_integer().map(|whole| whole as f64)));
                if let Some(total) = total {
                    set_value(
                        document.as_table_mut(),
                        "points",
                        points_value(total + points * names.len() as f64),
                    );
                }
            }
        }
        for name in names.iter().filter(|_| !keys.is_empty()) {
            // Without the answer's path, deleting the files would leave a test that everyone passes.
            let answer = ("stdout_file", format!("{folder}{name}.ans").into());
            let table = Table::from_iter([("name", name.into()), answer].into_iter().chain(keys.clone()));
            match document.entry("test").or_insert(Item::ArrayOfTables(Default::default())) {
                Item::ArrayOfTables(tables) => tables.push(table),
                inline => {
                    inline.as_array_mut().context("`test` is not a list")?.push(table.into_inline_table())
                }
            }
        }
        Ok(())
    }
}

/// The group with more tests, and the same points.
fn widened(group: &Group, new: Range<usize>) -> Group {
    let tests = Vec::from_iter(group.tests().into_iter().map(|(index, _)| index).chain(new));
    Group {
        members: Group::of_tests("", &tests, group.best_score(), group.aggregate).members,
        ..group.clone()
    }
}

fn add_pattern(group: &mut dyn TableLike, patterns: &[String]) {
    let new = format!("{NEW_TESTS_FOLDER}/*");
    match group.get_mut("tests").and_then(Item::as_array_mut) {
        Some(written) => written.push(new),
        None => set_value(group, "tests", Array::from_iter(patterns.iter().chain([&new])).into()),
    }
}

impl Added {
    fn write_files(&mut self, stem: &Path, test: &NewTest) -> Result<()> {
        let args = shlex::try_join(test.args.iter().map(String::as_str))? + "\n";
        let has_args = !test.args.is_empty();
        let texts = [
            ("args", &*args, has_args),
            ("in", test.input, !has_args || !test.input.is_empty()),
            ("ans", test.answer, true),
        ];
        for (extension, text, _) in texts.into_iter().filter(|(.., is_needed)| *is_needed) {
            let path = stem.with_extension(extension);
            let mut file = File::create_new(&path)?;
            self.files.push(path);
            file.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    pub fn take_back(&self) -> Result<()> {
        self.files.iter().try_for_each(fs::remove_file)?;
        match &self.manifest_before {
            Some(before) if fs::read(&self.manifest)? != *before => Ok(fs::write(&self.manifest, before)?),
            _ => Ok(()),
        }
    }
}
