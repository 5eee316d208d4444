//! Finding tests in a folder, however their inputs and answers are named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::folders::is_clutter;

const MOST_FILES: usize = 200_000;

const INPUT_WORDS: &[&str] = &["in", "input", "inputs", "stdin"];
/// Where an input has several answers, the earliest here is taken.
const ANSWER_WORDS: &[&str] =
    &["ans", "answer", "answers", "expected", "exp", "out", "output", "outputs", "stdout", "sol"];
/// These mark an answer only as extensions, since folders and tests have such names too.
const OTHER_ANSWER_EXTENSIONS: &[&str] = &["a", "ok", "res"];
const DATA_EXTENSIONS: &[&str] = &["txt", "dat", "data"];

#[derive(Default)]
pub struct Found {
    /// Each test's name, input and answer.
    pub tests: Vec<(String, PathBuf, Option<PathBuf>)>,
    /// Answers that no input claimed, by their path without the extension.
    pub spare_answers: BTreeMap<String, PathBuf>,
    /// Files that are neither.
    pub strays: Vec<String>,
    /// Answers that lost to another, different answer of the same input.
    pub outranked: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// Of several answers to one input, the one with the lowest number is taken.
    Answer(usize),
}

struct TestFile {
    relative: String,
    role: Role,
    /// The path without its extension.
    name: String,
    /// `name` without folders such as `in/` and `out/`.
    short_name: String,
    /// `short_name` in lower case, and without words such as `input` and `output`.
    key: String,
}

fn role(word: &str) -> Option<Role> {
    let word = word.to_lowercase();
    if INPUT_WORDS.contains(&word.as_str()) {
        return Some(Role::Input);
    }
    ANSWER_WORDS.iter().position(|known| *known == word).map(Role::Answer)
}

impl TestFile {
    fn new(relative: &str) -> Option<Self> {
        let (folders, file) = relative.rsplit_once('/').unwrap_or(("", relative));
        let is_data = |extension: &str| DATA_EXTENSIONS.contains(&extension.to_lowercase().as_str());
        // Windows hides extensions, so `1.in` is often `1.in.txt`.
        let file =
            file.rsplit_once('.').filter(|(_, extension)| is_data(extension)).map_or(file, |(stem, _)| stem);
        let (stem, by_extension) = match file.rsplit_once('.') {
            Some((stem, extension)) if role(extension).is_some() => (stem, role(extension)),
            Some((stem, extension)) if OTHER_ANSWER_EXTENSIONS.contains(&extension) => {
                (stem, Some(Role::Answer(usize::MAX)))
            }
            Some((_, end)) if !end.bytes().all(|b| b.is_ascii_digit()) && relative.ends_with(file) => {
                return None;
            }
            _ => (file, None),
        };
        let words = || stem.split(|c: char| !c.is_alphabetic());
        let folders = || folders.split('/').filter(|folder| !folder.is_empty());
        let by_folder = folders().rev().find_map(role);
        let own_role = by_extension.or(by_folder).or(words().rev().find_map(role))?;
        let path = |folders: &mut dyn Iterator<Item = &str>, stem: &str| {
            folders.map(|folder| format!("{folder}/")).collect::<String>() + stem
        };
        let plain_folders = || folders().filter(|folder| role(folder).is_none());
        let pieces = stem.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        let pieces = pieces.map(String::from_utf8_lossy).filter(|piece| role(piece).is_none());
        let bare: String = pieces.collect();
        Some(Self {
            relative: relative.into(),
            role: own_role,
            name: path(&mut folders(), stem),
            short_name: path(&mut plain_folders(), stem),
            key: path(&mut plain_folders(), bare.trim_matches(['_', '-', '.', ' '])).to_lowercase(),
        })
    }
}

/// Whether a file of this name would be taken for an answer.
pub fn is_answer(relative: &str) -> bool {
    TestFile::new(relative).is_some_and(|file| file.role != Role::Input)
}

/// Every file below `folder`, by its path from there. `passed_over` names the children that hold no tests.
pub fn list(folder: &Path, passed_over: &[&str]) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let walk =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(is_clutter(&name) || entry.depth() == 1 && passed_over.contains(&&*name))
        });
    for (seen, entry) in walk.enumerate() {
        let shown = folder.display();
        ensure!(seen < MOST_FILES, "{shown} holds more than {MOST_FILES} files; is it the right folder?");
        let entry = entry.with_context(|| format!("cannot read the tests in {shown}"))?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(files)
}

/// Gives each input among these files of `folder` its answer.
pub fn pair(folder: &Path, names: Vec<String>) -> Found {
    let mut found = Found::default();
    let mut files = Vec::new();
    for relative in names {
        match TestFile::new(&relative) {
            Some(file) if folder.join(&relative).is_file() => files.push(file),
            _ => found.strays.push(relative),
        }
    }
    let (inputs, mut answers): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.role == Role::Input);
    answers.sort_by_key(|answer| answer.role);
    let mut paired: Vec<Option<usize>> = vec![None; inputs.len()];
    let mut taken = BTreeSet::new();
    // The closer likeness goes first, so that `in-order.in` and `order.in` keep their own answers.
    let likenesses: [fn(&TestFile) -> &String; 3] =
        [|file| &file.name, |file| &file.short_name, |file| &file.key];
    for likeness in likenesses {
        let waiting =
            paired.iter().positions(Option::is_none).into_group_map_by(|&index| likeness(&inputs[index]));
        for (index, answer) in answers.iter().enumerate() {
            if let Some(&[input]) = waiting.get(&likeness(answer)).map(Vec::as_slice)
                && taken.insert(index)
            {
                let chosen = &answers[*paired[input].get_or_insert(index)];
                let digest =
                    |file: &TestFile| crate::digest::Digest::of_file(&folder.join(&file.relative)).ok();
                if chosen.relative != answer.relative && digest(chosen) != digest(answer) {
                    found.outranked.push(format!("{} (in favour of {})", answer.relative, chosen.relative));
                }
            }
        }
    }
    for (input, answer) in inputs.into_iter().zip(paired) {
        let answer = answer.map(|index| &answers[index]);
        let is_beside = answer.is_none_or(|answer| answer.name == input.name);
        let name = if is_beside { input.name } else { input.short_name };
        let answer = answer.map(|answer| folder.join(&answer.relative));
        found.tests.push((name, folder.join(input.relative), answer));
    }
    for (_, answer) in answers.into_iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        found.spare_answers.entry(answer.name).or_insert(folder.join(answer.relative));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(files: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for file in files.split(' ').map(|file| folder.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let tests = pair(folder.path(), list(folder.path(), &[]).unwrap()).tests.into_iter();
        let short = |path: PathBuf| path.strip_prefix(folder.path()).unwrap().display().to_string();
        tests.map(|(name, _, answer)| format!("{name}={}", answer.map(short).unwrap_or_default())).collect()
    }

    #[test]
    fn pairs_inputs_with_answers_however_they_are_named() {
        let cases: &[(&str, &[&str])] = &[
            ("a/1.in a/1.ans a/1.out 2.in 2.out 3.in", &["2=2.out", "3=", "a/1=a/1.ans"]),
            ("input1.txt output1.txt Input2.TXT output2.txt", &["Input2=output2.txt", "input1=output1.txt"]),
            ("in/1.txt out/1.txt in/2 out/2", &["1=out/1.txt", "2=out/2"]),
            ("input/input00.txt output/output00.txt", &["input00=output/output00.txt"]),
            (
                "1.in.txt 1.out.txt t_2_input.txt t_2_expected_output.txt",
                &["1=1.out.txt", "t_2_input=t_2_expected_output.txt"],
            ),
            ("one/input.txt one/output.txt", &["one/input=one/output.txt"]),
            ("in-order.in in-order.ans order.in order.ans", &["in-order=in-order.ans", "order=order.ans"]),
            ("a/1.in a/1.a", &["a/1=a/1.a"]),
            ("1.IN 1.OUT ._1.in 1.in~ README.md input.py", &["1=1.OUT"]),
        ];
        for (files, expected) in cases {
            assert_eq!(pairs(files), *expected, "{files}");
        }
    }
}
