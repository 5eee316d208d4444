//! Joining the reports of shards into the one that a single run would have written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::model::{Report, Shard};
use super::stored;
use crate::notice::{Name, Notice, Notices};
use crate::text::{list, natural_order};

/// A machine that is slower than another by this factor can turn a verdict that is not marked as close.
const NOTICEABLY_SLOWER: f64 = 1.15;

impl Shard {
    /// The kind of input that is there only if `--overrides` was given.
    pub const OVERRIDES: &str = "overrides";
}

/// Returns the whole report, and the first shard's account of what was graded.
pub fn merge(folders: &[PathBuf]) -> Result<(Report, Shard)> {
    let mut shards: BTreeMap<usize, (&PathBuf, Shard, Report)> = BTreeMap::new();
    for folder in folders {
        let mut report = stored::read(folder)?;
        let shown = folder.display();
        let no_shard = || format!("{shown} is not a shard: it was not graded with --shard");
        let shard = report.shard.take().with_context(no_shard)?;
        let Shard { index, count, inputs, .. } = &shard;
        if let Some((one, first, _)) = shards.values().next() {
            let one = one.display();
            let first_count = first.count;
            ensure!(
                first_count == *count,
                "{one} is one of {first_count} shards, but {shown} is one of {count}"
            );
            let kinds = first.inputs.keys().merge(inputs.keys()).dedup();
            let differing = list(kinds.filter(|kind| first.inputs.get(*kind) != inputs.get(*kind)), 5);
            ensure!(
                differing.is_empty(),
                "the shards {one} and {shown} are of different inputs: they differ in {differing}"
            );
        }
        if let Some((twin, ..)) = shards.get(index) {
            bail!("shard {index}/{count} is given twice: in {} and in {shown}", twin.display());
        }
        shards.insert(shard.index, (folder, shard, report));
    }
    let first = shards.values().next().context("there are no shards to merge")?.1.clone();
    let count = first.count;
    let missing = (1..=count).filter(|index| !shards.contains_key(index)).take(1000);
    let missing: Vec<_> = missing.map(|index| format!("{index}/{count}")).collect();
    ensure!(missing.is_empty(), "missing shard {}: without it the class is not whole", list(&missing, 10));

    let notices = differences(shards.values().map(|(_, _, report)| report));
    let mut reports = shards.into_values().map(|(_, _, report)| report);
    let mut whole = reports.next().context("there are no shards to merge")?;
    // Every shard runs the references, and one set of their rows is enough.
    reports.for_each(|report| whole.absorb(Report { solutions: Vec::new(), ..report }));
    whole.warnings.extend(notices);
    if let [only] = &mut whole.machines[..] {
        only.calibration_ms = None;
    }
    Ok((whole, first))
}

/// What differs between the shards' machines enough to affect marks.
fn differences<'a>(reports: impl Iterator<Item = &'a Report> + Clone) -> Notices {
    let mut notices = Notices::default();
    let mut warn_if_several = |what: &str, kinds: BTreeSet<String>| {
        if kinds.len() > 1 {
            let text = format!("the shards had different {what}, which can affect marks: {}", list(kinds, 5));
            notices.push(Notice::new(Name::ShardsDiffer, text));
        }
    };
    let machines = || reports.clone().flat_map(|report| &report.machines);
    warn_if_several("processors", machines().map(|machine| machine.cpu.clone()).collect());
    warn_if_several("sandboxes", reports.clone().map(|report| report.sandbox.to_string()).collect());
    let by_language =
        reports.clone().flat_map(|report| &report.toolchains).into_group_map_by(|own| &own.language);
    for (language, toolchains) in BTreeMap::from_iter(by_language) {
        let versions = toolchains.iter().map(|toolchain| toolchain.version.clone());
        warn_if_several(&format!("{language} toolchains"), versions.collect());
    }
    let mut best_times: BTreeMap<&String, f64> = BTreeMap::new();
    for (name, time) in machines().filter_map(|machine| Some((&machine.name, machine.calibration_ms?))) {
        best_times.entry(name).and_modify(|best| *best = best.min(time)).or_insert(time);
    }
    if let Some(((fast, least), (slow, most))) =
        best_times.iter().minmax_by(|a, b| a.1.total_cmp(b.1)).into_option()
        && most / least > NOTICEABLY_SLOWER
    {
        let gap = format!("the machine {slow} is {:.2} times as slow as {fast}", most / least);
        let text = format!("{gap}, which can affect marks near the time limit");
        notices.push(Notice::new(Name::ShardsDiffer, text));
    }
    notices
}

impl Report {
    /// Adds the rows of `other`. Where both describe the same thing, this one's description stands.
    pub(super) fn absorb(&mut self, other: Report) {
        fn add_new<T, K: Ord>(own: &mut Vec<T>, others: Vec<T>, key: impl Fn(&T) -> K) {
            let mut known: BTreeSet<_> = own.iter().map(&key).collect();
            own.extend(others.into_iter().filter(|item| known.insert(key(item))));
        }
        self.sandbox = self.sandbox.min(other.sandbox);
        for problem in other.problems {
            match self.problems.iter_mut().find(|own| own.id == problem.id) {
                Some(own) if own.fingerprint == problem.fingerprint => {
                    // Each part quotes only the tests on which one of its own rows failed.
                    for (own, test) in own.tests.iter_mut().zip(problem.tests) {
                        own.input = own.input.take().or(test.input);
                        own.command = own.command.take().or(test.command);
                        own.cases.extend(test.cases);
                    }
                }
                Some(_) => {}
                None => self.problems.push(problem),
            }
        }
        add_new(&mut self.machines, other.machines, |machine| machine.name.clone());
        add_new(&mut self.toolchains, other.toolchains, |toolchain| format!("{toolchain:?}"));
        add_new(&mut self.students, other.students, |student| student.id.clone());
        add_new(&mut self.unmatched, other.unmatched, |file| file.path.clone());
        self.warnings.extend(other.warnings);
        self.results.extend(other.results);
        self.other_attempts.extend(other.other_attempts);
        self.solutions.extend(other.solutions);
        self.sources.extend(other.sources);
    }

    pub fn put_in_order(&mut self) {
        self.problems.sort_by(|a, b| natural_order(&a.id, &b.id));
        self.students.sort_by(|a, b| a.id.cmp(&b.id));
        self.results.sort_by(|a, b| (&a.student, &a.grading.problem).cmp(&(&b.student, &b.grading.problem)));
        self.other_attempts.sort_by_cached_key(|row| (row.key(), row.submitted.attempt));
        self.solutions.sort_by(|a, b| natural_order(&a.grading.problem, &b.grading.problem));
        self.toolchains
            .sort_by(|a, b| (&a.language, &a.compile, &a.run).cmp(&(&b.language, &b.compile, &b.run)));
        self.warnings.put_in_order();
    }
}
