//! Grading one part of a class, and merging the parts. A shard has no gradebook that could pass for the whole.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::grade::{Finished, grade_rows};
use super::interrupt;
use super::options::Grade;
use super::previous::{NewRun, Previous};
use super::today::Run;
use super::worklist::{Worklist, problem_kind};
use crate::digest::Digest;
use crate::engine::{Event, Listener};
use crate::export::staging::{GRADES_FILE, Staging};
use crate::gradebook::Gradebook;
use crate::machine;
use crate::results::{self, Entry, Shard};
use crate::units::millis;

const MOST_SHARDS: usize = 100_000;

/// Shard `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct ShardNumber {
    pub index: usize,
    pub count: usize,
}

impl FromStr for ShardNumber {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let number = numbers.filter(|(index, count)| (1..=*count).contains(index) && *count <= MOST_SHARDS);
        number
            .map(|(index, count)| Self { index, count })
            .ok_or(format!("write I/N, such as 2/8, with I from 1 to N and N at most {MOST_SHARDS}"))
    }
}

pub fn run(options: &Grade, number: ShardNumber, listener: &Listener) -> Result<Finished> {
    grade_shard(Worklist::read(options, listener)?.0, number)
}

pub(super) fn grade_shard(mut work: Worklist, number: ShardNumber) -> Result<Finished> {
    let out = &work.options.out;
    Previous::ensure_none(out, "a shard")?;
    let shown = out.display();
    ensure!(
        !out.join(GRADES_FILE).exists(),
        "{shown} holds a {GRADES_FILE}, which could be mistaken for this run's; choose another --out"
    );
    let mut inputs = work.inputs();
    let mut staging = Staging::open(out)?;
    // Rows are dealt out in turn. Problem and language are the best guess at what a row will cost.
    let other_attempts = std::mem::take(&mut work.class.other_attempts);
    let mut rows = [std::mem::take(&mut work.class.submissions), other_attempts].concat();
    rows.sort_by_cached_key(|row| {
        (row.program().is_err(), row.problem, row.program().as_ref().ok().map(|own| own.language.clone()))
    });
    work.class.submissions = rows.into_iter().skip(number.index - 1).step_by(number.count).collect();
    let (mut report, made) = grade_rows(&work)?;

    // Only grading shows some inputs, such as the tests that a generator made on this machine.
    for (id, made) in made {
        inputs.entry(problem_kind(&id)).and_modify(|digest| *digest = Digest::of(&(*digest, made)));
    }
    if let Some(entries) = work.entries {
        inputs.insert(Shard::OVERRIDES.into(), Digest::of(&serde_json::to_string(&entries)?));
        report.replace_entries(entries);
    }
    let inputs = inputs.into_iter().map(|(kind, digest)| (kind, digest.to_string())).collect();
    report.shard = Some(Shard {
        index: number.index,
        count: number.count,
        inputs,
        is_selection: work.options.is_selection(),
        confirms_marks: work.options.rows.confirm_marks,
    });
    report.machines[0].calibration_ms = Some(millis(machine::calibrate(5)[0]));
    report.put_in_order();

    staging.lock()?;
    Previous::ensure_none(out, "a shard")?;
    staging.add_report(&Gradebook::of(&report))?;
    staging.deliver()?;
    Ok(report.into())
}

pub fn merge(shards: &[PathBuf], out: &Path, listener: &Listener) -> Result<Finished> {
    interrupt::watch(listener)?;
    listener(Event::Busy("merging the shards"));
    let (report, shard) = results::merge(shards)?;
    let has_overrides = shard.inputs.contains_key(Shard::OVERRIDES);
    let previous = Previous::read(out, shard.is_selection, has_overrides)?;
    let mut staging = Staging::open(out)?;
    let previous = previous.locked(&mut staging)?;
    // Shards know nothing of the rows that are kept, so their entries do not withdraw those rows' own.
    let graded: HashSet<_> =
        report.results.iter().map(|row| (&*row.student, &*row.grading.problem)).collect();
    let given: HashSet<_> = report.entries.iter().map(Entry::key).collect();
    let is_kept =
        |own: &&Entry| previous.is_kept && !graded.contains(&own.key()) && !given.contains(&own.key());
    let entries = previous.report.entries.iter().filter(is_kept).chain(&report.entries);
    let run = Run { entries: has_overrides.then(|| entries.cloned().collect()), ..Run::default() };
    let new = NewRun { run, class: report.students.clone(), confirms_marks: shard.confirms_marks };
    let mut finished = Finished::from(report);
    finished.new_sheets = previous.replace_by(&mut finished.report, new, staging)?;
    Ok(finished)
}
