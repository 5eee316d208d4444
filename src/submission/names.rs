//! [`Catalog`]: what a file's name says about its problem, its language and its author.

use std::collections::{HashMap, HashSet};
use std::iter::repeat;

use unicode_normalization::UnicodeNormalization;

use crate::digest::Digest;
use crate::language::sources::{FileKind, FilePattern};
use crate::sheet::{is_digits, key, words};
use crate::text::{is_among, pattern};

/// The most words that a problem's name is looked for as, within a longer name.
const LONGEST_PHRASE: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct ProblemNames {
    pub id: String,
    pub aliases: Vec<String>,
    /// It is another assignment's, and is named only so that its files are not taken for this one's.
    pub is_foreign: bool,
    /// The files that the course adds to each build. With any, a submission needs no entry point.
    pub supplied: Vec<String>,
    /// The test files of its suites. A student's own copy of one is no part of the program.
    pub suites_files: Vec<String>,
    pub has_suite: bool,
    /// Whether the work is meant to be a notebook.
    pub takes_notebook: bool,
    /// Whether a `.sql` file is data to it, even if it is a program to another problem.
    pub takes_sql_as_data: bool,
    /// If there are any, only the files that they fit are looked at.
    pub hand_in: Vec<FilePattern>,
    /// Of the files that students were given.
    pub starter: HashSet<Digest>,
    /// The names of those files, without their folders.
    pub starter_names: Vec<String>,
    /// No program is chosen, and a submission is every source that was handed in.
    pub takes_all: bool,
    /// The modules that the supplied scripts may import.
    pub imported: Vec<String>,
    /// The classes that the supplied code may use.
    pub classes: Vec<String>,
    /// Every word of the compiled code that the course builds with a program.
    pub called: HashSet<String>,
    /// Set if the problem builds a student's whole tree of files.
    pub tree: Option<TreeNames>,
}

/// The paths from the top of a tree that a problem knows of.
#[derive(Clone, Debug, Default)]
pub struct TreeNames {
    pub required: Vec<String>,
    /// Those of the commands that build and run it, each up to its first `/`.
    pub words: Vec<String>,
    pub supplied: Vec<String>,
}

pub struct Catalog<'a> {
    pub problems: &'a [ProblemNames],
    pub kinds: &'a [FileKind],
    literal: HashMap<String, usize>,
    /// By words alone; `None` where two problems differ only in punctuation.
    worded: HashMap<String, Option<usize>>,
}

impl<'a> Catalog<'a> {
    pub fn new(problems: &'a [ProblemNames], kinds: &'a [FileKind]) -> Self {
        let mut literal = HashMap::new();
        let mut worded = HashMap::new();
        let ids = problems.iter().map(|problem| &problem.id).zip(0..);
        let aliases = problems.iter().zip(0..).flat_map(|(own, index)| own.aliases.iter().zip(repeat(index)));
        for (name, index) in ids.chain(aliases) {
            let name: String = name.nfc().collect();
            literal.entry(name.to_lowercase()).or_insert(index);
            let known = worded.entry(phrase(&words(&name))).or_insert(Some(index));
            *known = known.filter(|&known| known == index);
        }
        worded.remove("");
        Self { problems, kinds, literal, worded }
    }

    /// The problem called exactly this, whatever the case and punctuation: `TwoSum` is `two-sum`.
    pub fn exact(&self, stem: &str) -> Option<usize> {
        self.literal.get(&stem.to_lowercase()).copied().or_else(|| *self.worded.get(&phrase(&words(stem)))?)
    }

    /// Like [`Self::exact`], but also for a copy or version: `fire (1)`, `fire_v2`.
    pub fn named(&self, stem: &str) -> Option<usize> {
        self.exact(stem).or_else(|| self.exact(undecorated(stem)))
    }

    /// The one problem whose name is, or is among the words of, `stem`: `hw3_fire_ada`.
    pub fn mentioned(&self, stem: &str) -> Option<usize> {
        if let Some(problem) = self.named(stem) {
            return Some(problem);
        }
        let words = words(undecorated(stem));
        let mut found = None;
        let mut covered = 0;
        for start in 0..words.len() {
            let longest = (start + 1..=words.len().min(start + LONGEST_PHRASE)).rev().find_map(|end| {
                let name = phrase(&words[start..end]);
                let problem = (*self.worded.get(&name)?)?;
                // `a` and `1` turn up in any name, so they need a sign of being meant.
                let introduced = start > 0 && introduces_problem(&words[start - 1]);
                let last_letter = end == words.len() && !is_digits(&name);
                (end > covered && (!is_short(&name) || introduced || last_letter)).then_some((problem, end))
            });
            if let Some((problem, end)) = longest {
                if found.replace(problem).is_some_and(|other| other != problem) {
                    return None;
                }
                covered = end;
            }
        }
        found
    }

    /// The problem that a download of this name is for. A download is usually called after its assignment.
    pub fn titled(&self, stem: &str) -> Option<usize> {
        let mentioned = || self.mentioned(stem).filter(|&problem| !is_short(&self.problems[problem].id));
        self.exact(stem).or_else(mentioned)
    }

    /// Reads `STUDENT_PROBLEM`. With `freely`, also `STUDENT-PROBLEM` and `PROBLEM_STUDENT`.
    pub fn split_student<'s>(&self, stem: &'s str, freely: bool) -> Option<(&'s str, usize)> {
        let cuts = |separators: &'static [char]| {
            let halves = stem.match_indices(separators).map(|(at, _)| (&stem[..at], &stem[at + 1..]));
            halves.filter(|(before, after)| !before.is_empty() && !after.is_empty())
        };
        let trimmed = |student: &'s str| student.trim_matches([' ', '_', '-']);
        let student_first =
            |(student, problem): (&'s str, &str)| Some((trimmed(student), self.named(problem)?));
        let problem_first = |(problem, student): (&str, &'s str)| {
            if is_short(problem) { None } else { Some((trimmed(student), self.exact(problem)?)) }
        };
        let free = || cuts(if freely { &['_', '-', ' ', '.'] } else { &[] });
        let split = cuts(&['_']).chain(free()).find_map(student_first);
        let split = split.or_else(|| free().rev().find_map(problem_first));
        split.filter(|(student, _)| !student.is_empty())
    }

    /// The index of the first language that has this file's extension.
    pub fn language(&self, name: &str) -> Option<usize> {
        let extension = extension(name);
        self.kinds.iter().position(|kind| kind.extensions.contains(&extension))
    }

    /// `sum.py` for `sum.py.txt`, which is what Windows makes of a source when it hides extensions.
    pub fn without_txt<'n>(&self, name: &'n str) -> Option<&'n str> {
        let inner = stem(name);
        (extension(name) == "txt" && (self.language(inner).is_some() || self.is_header(inner)))
            .then_some(inner)
    }

    /// The stem of the source that a file holds.
    pub fn source_stem<'n>(&self, name: &'n str) -> &'n str {
        stem(self.without_txt(name).unwrap_or(name))
    }

    pub fn is_header(&self, name: &str) -> bool {
        let extension = extension(name);
        self.kinds.iter().any(|kind| kind.headers.contains(&extension))
    }
}

/// Whether it is named as an archive that can be opened.
pub fn is_archive(name: &str) -> bool {
    extension(name) == "zip" || is_tar(name)
}

pub fn is_tar(name: &str) -> bool {
    is_among(&extension(name), "tar tar.gz tgz")
}

/// Whether it is named as an archive that the teacher must unpack.
pub fn is_other_archive(name: &str) -> bool {
    is_among(&extension(name), "rar 7z gz xz bz2 zst txz tbz2 tar.xz tar.bz2 tar.zst")
}

/// `ada.lee` has no extension, but nothing in its name says so; a long or odd ending is kept.
fn split_extension(name: &str) -> (&str, &str) {
    let compressed = name.rsplit_once('.').and_then(|(rest, _)| rest.rsplit_once('.'));
    if let Some((stem, _)) =
        compressed.filter(|(stem, inner)| !stem.is_empty() && inner.eq_ignore_ascii_case("tar"))
    {
        return (stem, &name[stem.len() + 1..]);
    }
    let is_extension = |end: &str| {
        end.len() <= 8 && end.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+~".contains(&byte))
    };
    name.rsplit_once('.').filter(|(stem, end)| !stem.is_empty() && is_extension(end)).unwrap_or((name, ""))
}

pub fn stem(name: &str) -> &str {
    split_extension(name).0
}

/// In lower case, without the dot.
pub fn extension(name: &str) -> String {
    split_extension(name).1.to_ascii_lowercase()
}

/// Without the endings that mark a copy or a version: ` (1)`, ` - Copy`, ` 2`, `_v2`, `-final`.
pub fn undecorated(mut stem: &str) -> &str {
    const MARKS: &str = "copy kopie copie copia 副本 複製 コピー final new fixed old backup bak draft";
    loop {
        let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let numbered = bracketed.filter(|(_, number)| is_digits(number));
        let spaced = || {
            stem.rsplit_once(' ').filter(|(rest, number)| {
                number.len() == 1 && is_digits(number) && !introduces_problem(&key(rest))
            })
        };
        let marked = || {
            stem.rsplit_once([' ', '_', '-', '.']).filter(|(_, mark)| {
                is_among(&mark.to_lowercase(), MARKS) || mark.strip_prefix(['v', 'V']).is_some_and(is_digits)
            })
        };
        match numbered.or_else(spaced).or_else(marked).map(|(rest, _)| rest.trim_end_matches([' ', '_', '-']))
        {
            Some(rest) if !rest.is_empty() => stem = rest,
            _ => return stem,
        }
    }
}

/// A name that programs conventionally start from.
pub fn is_main(stem: &str) -> bool {
    ["main", "solution", "sol", "index", "app", "program"].contains(&key(undecorated(stem)).as_str())
}

/// A name that marks a draft or a test. Such a program is tried after the others.
pub fn is_draft(stem: &str) -> bool {
    words(stem).iter().any(|word| is_among(word, "test tests old backup bak draft"))
}

/// Whether two paths differ, but only as versions do: `fire.c` and `fire_old.c`, or `v1/fire.c` and `v2/fire.c`.
pub fn are_versions(one: &str, other: &str) -> bool {
    let original = |path: &str| {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let folder = pattern!(r"\b[vV]\d+/|_[vV]\d+/").replace_all(folder, "v/");
        (folder.into_owned(), undecorated(stem(name)).to_owned(), extension(name))
    };
    one != other && original(one) == original(other)
}

/// A name so short that it says little when it is only a part of another.
pub fn is_short(name: &str) -> bool {
    name.len() <= 2
}

fn introduces_problem(word: &str) -> bool {
    const WORDS: &str = "problem prob p q question task ex exercise part hw homework lab assignment aufgabe \
        exercice ejercicio 作業 作业 課題 問題 问题 第";
    is_among(word, WORDS)
}

/// Joins words, keeping numbers apart so that `1-2` is not `12`, and `01` is `1`.
fn phrase(words: &[String]) -> String {
    let mut phrase = String::new();
    for word in words {
        if !is_digits(word) {
            phrase.push_str(word);
            continue;
        }
        if phrase.ends_with(|c: char| c.is_ascii_digit()) {
            phrase.push('-');
        }
        phrase.push_str(word[..word.len() - 1].trim_start_matches('0'));
        phrase.push_str(&word[word.len() - 1..]);
    }
    phrase
}
