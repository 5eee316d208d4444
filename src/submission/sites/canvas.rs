//! Canvas: flat files named `leeada_[LATE_]<user>_<attachment>_<file name>`.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::download::{Download, claim};
use crate::language::sources::is_build_file;
use crate::people::{Person, Site};
use crate::sheet::is_digits;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::names::{self, Catalog};
use crate::submission::node::{Body, Node};
use crate::units::Size;

struct Upload<'a> {
    /// Empty under anonymous grading.
    author: String,
    is_anonymous: bool,
    user: &'a str,
    late: bool,
    attachment: u64,
    file: String,
}

pub fn read(context: &Context, _: &Node, children: &[Node]) -> Option<Download> {
    let (claimed, rest) = claim(children, |node| if node.is_folder() { None } else { parse(&node.name) });
    let users = BTreeMap::from_iter(claimed.into_iter().into_group_map_by(|(upload, _)| upload.user));
    // In `ada_2031_1_fire.c` and `ada_11624_2_final.c` the number is a year or a problem.
    let shared = users.values().any(|files| !files.iter().map(|(upload, _)| &upload.author).all_equal());
    if shared || users.keys().all(|user| context.catalog.exact(user).is_some()) {
        return None;
    }
    let mut intake = Intake::default();
    for (user, mut files) in users {
        let name = &files[0].0.author;
        let site = if files[0].0.is_anonymous { Site::CanvasAnonymous } else { Site::Canvas };
        let mut attempt = Attempt::by(Person::numbered(site, user, name));
        attempt.late = files.iter().any(|(upload, _)| upload.late);
        // The newest upload of a name gets that name back.
        files.sort_by_key(|(upload, _)| Reverse(upload.attachment));
        let mut taken = HashSet::new();
        let build_text = text_of_build_files(&files, &context.catalog);
        let code = LazyCell::new(|| text_of_code(&files, &context.catalog));
        for (upload, node) in &files {
            // The number in `part-1.c` is the student's own if their Makefile has it, or their code quotes it.
            let is_quoted =
                || ['"', '\''].iter().any(|quote| code.contains(&format!("{}{quote}", upload.file)));
            let is_as_written =
                || build_text.contains(names::stem(&upload.file)) || files.len() > 1 && is_quoted();
            let unmarked = without_repeat_mark(&upload.file, &context.catalog);
            let unmarked = (unmarked != upload.file && !is_as_written()).then_some(unmarked);
            let names = [unmarked, Some(upload.file.clone())];
            match names.into_iter().flatten().find(|name| taken.insert(name.clone())) {
                Some(name) => attempt.nodes.push(node.renamed(&name)),
                None => {
                    intake.ignore(node, "was uploaded again later");
                    let note =
                        format!("`{}` was uploaded more than once; the last upload counts.", upload.file);
                    attempt.notes.push(note);
                }
            }
        }
        intake.attempts.push(attempt);
    }
    Some(Download { intake, rest })
}

/// Empty without `[build]`, since nothing uses them then.
fn text_of_build_files(files: &[(Upload, &Node)], catalog: &Catalog) -> String {
    if catalog.problems.iter().all(|problem| problem.tree.is_none()) {
        return String::new();
    }
    text_of(files, |name| is_build_file(&without_repeat_mark(name, catalog)))
}

fn text_of_code(files: &[(Upload, &Node)], catalog: &Catalog) -> String {
    text_of(files, |name| catalog.language(name).is_some() || catalog.is_header(name))
}

fn text_of(files: &[(Upload, &Node)], is_wanted: impl Fn(&str) -> bool) -> String {
    let start = |(upload, node): &(Upload, &Node)| match &node.body {
        Body::File(blob) if is_wanted(&upload.file) => {
            Some(String::from_utf8_lossy(&blob.head(Size::kib(64)).ok()?).into_owned())
        }
        _ => None,
    };
    files.iter().filter_map(start).collect()
}

fn parse(name: &str) -> Option<Upload<'_>> {
    let pieces: Vec<_> = name.split('_').collect();
    let is_late = |piece: &str| piece.eq_ignore_ascii_case("late");
    let (author, late, tail) = match pieces[..] {
        ["anon", ..] => (&pieces[..0], false, &pieces[1..]),
        [late, "anon", ..] if is_late(late) => (&pieces[..0], true, &pieces[2..]),
        _ => {
            let (before, tail) = pieces.split_at(1 + pieces[1..].iter().position(|piece| is_digits(piece))?);
            let late = before.len() > 1 && is_late(before[before.len() - 1]);
            (&before[..before.len() - usize::from(late)], late, tail)
        }
    };
    let (attachment, file) = match tail {
        [_, typed @ ("text.html" | "link.html")] => (0, typed.to_string()),
        [_, attachment, file @ ..] if is_digits(attachment) => (attachment.parse().ok()?, file.join("_")),
        _ => return None,
    };
    (!file.is_empty()).then(|| Upload {
        author: author.join("_"),
        is_anonymous: author.is_empty(),
        user: tail[0],
        late,
        attachment,
        file,
    })
}

/// Canvas renames a second `Fire.java` to `Fire-1.java`, and in the end to `Fire-<UUID>.java`.
/// The mark goes before the last dot, or in some versions before the first.
fn without_repeat_mark(name: &str, catalog: &Catalog) -> String {
    let stems = [names::stem(name), name.split('.').next().unwrap_or(name)];
    let unmarked = |stem: &str| Some(format!("{}{}", unmarked_stem(stem, catalog)?, &name[stem.len()..]));
    stems.into_iter().find_map(unmarked).unwrap_or_else(|| name.to_owned())
}

fn unmarked_stem<'s>(stem: &'s str, catalog: &Catalog) -> Option<&'s str> {
    const UUID_LENGTH: usize = 36;
    let is_uuid = |mark: &str| mark.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let by_uuid =
        stem.split_at_checked(stem.len().saturating_sub(UUID_LENGTH + 1)).filter(|(_, mark)| is_uuid(mark));
    let by_count = || stem.rsplit_once('-').filter(|(_, count)| is_digits(count) && count.len() <= 2);
    // In `lab-1.c` the number may be what names the problem.
    let keeps_problem =
        |bare: &str| catalog.mentioned(stem).is_none_or(|problem| catalog.mentioned(bare) == Some(problem));
    let is_mark = |(bare, _): &(&str, &str)| keeps_problem(bare) && catalog.exact(stem).is_none();
    by_uuid.or_else(|| by_count().filter(is_mark)).map(|(bare, _)| bare).filter(|bare| !bare.is_empty())
}
