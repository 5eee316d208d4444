//! Blackboard: flat files named `<title>_<user>_attempt_<time>_<file name>`, and a receipt per attempt.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::download::{Download, claim, shared_prefix};
use crate::course::time::Time;
use crate::encoding::{self, Decoded, Encoding};
use crate::people::Person;
use crate::sheet;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::limits;
use crate::submission::node::{Body, Node};
use crate::text::pattern;

/// What the download has under one user and time.
#[derive(Default)]
struct Upload<'a> {
    receipt: Receipt,
    files: Vec<(&'a str, &'a Node)>,
}

#[derive(Default)]
struct Receipt {
    name: String,
    user: String,
    late: bool,
    /// From the name in the download to the name that the student gave.
    originals: BTreeMap<String, String>,
    guess: Option<Encoding>,
}

pub fn read(context: &Context, _: &Node, children: &[Node]) -> Option<Download> {
    // The word before the time is `attempt` in the course's language.
    let form = || pattern!(r"^(.+?_.+?)_[^_\d]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$");
    let (claimed, rest) = claim(children, |node| {
        let may_have_time = node.name.matches('-').count() >= 5;
        if !may_have_time {
            return None;
        }
        let parts = form().captures(&node.name)?;
        Some((parts.get(1)?.as_str(), parts.get(2)?.as_str(), parts.get(3).map(|file| file.as_str())))
    });
    let mut prefixes = BTreeMap::<_, BTreeMap<_, Upload>>::new();
    for ((prefix, time, file), node) in claimed {
        let attempt = prefixes.entry(prefix).or_default().entry(time).or_default();
        match file {
            Some(file) => attempt.files.push((file, node)),
            None => attempt.receipt = Receipt::read(node, context).unwrap_or_default(),
        }
    }
    let titles = titles(&prefixes);
    let mut intake = Intake::default();
    // Blackboard renames some files beyond recognition, and only the receipt says whose they are.
    let mut rest: BTreeMap<_, _> = rest.into_iter().map(|node| (node.name.clone(), node)).collect();
    for (prefix, uploads) in prefixes {
        let (title, user) = split_prefix(prefix, &titles);
        let attempt = |(time, Upload { receipt, files }): (&str, Upload)| {
            let as_named = |&(file, node): &(&str, &Node)| {
                node.renamed(receipt.originals.get(&node.name).map_or(file, String::as_str))
            };
            let renamed = receipt
                .originals
                .iter()
                .filter_map(|(name, original)| Some(rest.remove(name)?.renamed(original)));
            Attempt {
                nodes: files.iter().map(as_named).chain(renamed).collect(),
                series: Some(title.into()),
                time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok().map(Time::Local),
                late: receipt.late,
                default_problem: context.catalog.mentioned(title),
                notes: Vec::from_iter(receipt.guess.map(|guess| guess.guess_about("The receipt") + ".")),
                ..Attempt::by(Person { name: receipt.name, ..Person::labelled(user) })
            }
        };
        intake.attempts.extend(uploads.into_iter().map(attempt));
    }
    Some(Download { intake, rest: rest.into_values().collect() })
}

/// Titles and user names may both hold `_`. Receipts tell them apart, or else what all names share.
fn titles<'a>(prefixes: &BTreeMap<&'a str, BTreeMap<&str, Upload>>) -> BTreeSet<&'a str> {
    let stated = prefixes.iter().flat_map(|(prefix, attempts)| {
        attempts.values().filter_map(|attempt| prefix.strip_suffix(&attempt.receipt.user)?.strip_suffix('_'))
    });
    let mut titles: BTreeSet<_> = stated.collect();
    if titles.is_empty() {
        titles.extend(shared_prefix(prefixes.keys().copied(), '_'));
    }
    titles
}

fn split_prefix<'a>(prefix: &'a str, titles: &BTreeSet<&str>) -> (&'a str, &'a str) {
    let mut cuts = prefix.rmatch_indices('_').map(|(at, _)| (&prefix[..at], &prefix[at + 1..]));
    cuts.find(|(title, _)| titles.contains(title)).or(prefix.split_once('_')).unwrap_or(("", prefix))
}

impl Receipt {
    fn read(node: &Node, context: &Context) -> Option<Self> {
        let Body::File(blob) = &node.body else { return None };
        let bytes = blob.head(limits::RECEIPT).ok()?;
        let Decoded { text, guess } = encoding::decode(&bytes, context.opener.encoding);
        context.opener.warn_of(guess, "a receipt that is not UTF-8");
        let mut receipt = Self { guess, ..Self::default() };
        let mut original = None;
        let mut dated = false;
        // Only the first of each heading counts: the student's own comments come further down.
        for (index, line) in text.trim_start().lines().enumerate() {
            let Some((label, value)) = line.trim().split_once(':') else { continue };
            let value = value.trim();
            match label {
                _ if index == 0 => {
                    let (name, user) =
                        value.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((value, ""));
                    receipt.name = name.trim().into();
                    receipt.user = user.into();
                }
                "Date Submitted" if !dated => {
                    receipt.late = sheet::words(value).contains(&"late".into());
                    dated = true;
                }
                // The list of files comes last, after whatever the student typed.
                "Files" => receipt.originals.clear(),
                "Original filename" => {
                    original = value.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())
                }
                "Filename" => {
                    receipt.originals.extend(original.take().map(|name| (value.into(), name.into())))
                }
                _ => {}
            }
        }
        Some(receipt)
    }
}
