//! A group's way of going wrong, in one line.

use std::collections::HashMap;

use itertools::Itertools;

use super::signature::{Failure, Signature};
use crate::digest::Digest;
use crate::judge::Symptom;
use crate::results::Grading;
use crate::text::{join_first, printable, shorten};
use crate::verdict::Verdict;

const KINDS_NAMED: usize = 3;
const TESTS_NAMED: usize = 2;
const LONGEST_NAME: usize = 60;
const LONGEST_MESSAGE: usize = 180;

/// How many of the groups that fail the same tests have each failure.
pub struct Sharing<'a>(HashMap<(Digest, &'a Failure<'a>), usize>);

impl<'a> Sharing<'a> {
    pub fn among(signatures: impl Iterator<Item = &'a Signature<'a>>) -> Self {
        let keyed = |signature: &'a Signature| {
            let tests = Digest::of(&signature.tests());
            signature.failures().iter().map(move |failure| (tests, failure))
        };
        Self(signatures.flat_map(keyed).counts())
    }
}

/// `member` is any one of the group.
pub fn of(signature: &Signature, member: &Grading, sharing: &Sharing) -> String {
    let line = match signature {
        Signature::Failures(failures) => {
            of_failures(failures, Digest::of(&signature.tests()), member, sharing)
        }
        Signature::NotBuilt(Symptom::Build(error)) => format!("{}: {error}", Verdict::Ce.in_words()),
        _ => format!("{}: {}", member.verdict.in_words(), shorten(&member.message, LONGEST_MESSAGE)),
    };
    printable(&line).into()
}

/// Groups may differ only in what their summaries leave out, and must not then look like one.
pub fn number_variants<'a>(summaries: impl Iterator<Item = &'a mut String>) {
    let by_text = summaries.into_group_map_by(|summary| summary.to_string());
    for variants in by_text.into_values().filter(|variants| variants.len() > 1) {
        let number = variants.len();
        for (index, summary) in variants.into_iter().enumerate() {
            *summary += &format!(" [variant {} of {number}]", index + 1);
        }
    }
}

fn of_failures(failures: &[Failure], tests: Digest, member: &Grading, sharing: &Sharing) -> String {
    // The example is the wrong output that best tells the group from those that fail the same tests.
    let is_wrong = |failure: &Failure| matches!(failure.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pc);
    let wrong = failures.iter().zip(member.failures()).filter(|(failure, _)| is_wrong(failure));
    let example = wrong.min_by_key(|(failure, _)| sharing.0[&(tests, *failure)]);
    let mut by_kind = failures.iter().into_group_map_by(|failure| kind_of(failure));
    let with_example = example.map(|(failure, run)| {
        let kind = kind_of(failure);
        let alike = by_kind.remove(&kind).unwrap_or_default();
        let name = shorten(failure.test, LONGEST_NAME);
        let place = match alike.len() {
            1 => name.into(),
            number => format!("{}, such as {name}", how_many(number, member)),
        };
        let separator = if run.message.is_empty() { "" } else { ": " };
        format!("{kind} on {place}{separator}{}", shorten(&run.message, LONGEST_MESSAGE))
    });
    let others = failures.iter().filter_map(|failure| by_kind.remove_entry(&kind_of(failure)));
    let others = others.map(|(kind, alike)| format!("{kind} on {}", place_of(&alike, member)));
    let others = join_first(others, KINDS_NAMED - with_example.iter().len(), "; ");
    [others].into_iter().filter(|others| !others.is_empty()).chain(with_example).join("; ")
}

fn kind_of(failure: &Failure) -> String {
    match &failure.symptom {
        Some(Symptom::Crash(kind)) => format!("{} ({kind})", failure.verdict.in_words()),
        Some(Symptom::Build(error)) => format!("{} ({error})", failure.verdict.in_words()),
        Some(Symptom::Output(_)) | None => failure.verdict.in_words().into(),
    }
}

fn place_of(failures: &[&Failure], member: &Grading) -> String {
    let mut names = failures.iter().map(|failure| shorten(failure.test, LONGEST_NAME));
    match failures.len() {
        ..=TESTS_NAMED => names.join(" and "),
        number if number == member.tests.len() => how_many(number, member),
        number => format!("{}, such as {}", how_many(number, member), names.next().unwrap_or_default()),
    }
}

fn how_many(number: usize, member: &Grading) -> String {
    if number == member.tests.len() { "every test".into() } else { format!("{number} tests") }
}
