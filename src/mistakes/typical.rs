//! The member of a group whose code is most like that of the others.

use itertools::Itertools;
use rayon::prelude::*;

use crate::results::{Report, Row};
use crate::similarity::{File, Starter};

/// Of a larger group so many members are read, evenly spread, since parsing is what takes the time.
const MOST_READ: usize = 32;

/// Each member is compared with the sum of the others, and so with no one of them. The first wins a tie.
pub fn among<'a>(report: &Report, rows: &[&'a Row]) -> &'a Row {
    // Of two, each is as like the other.
    if rows.len() <= 2 {
        return rows[0];
    }
    let number = rows.len().min(MOST_READ);
    let read: Vec<_> = (0..number).map(|index| rows[index * rows.len() / number]).collect();
    let starter = Starter::default();
    let programs: Vec<_> = read.par_iter().map(|row| starter.grams_of(&files_of(report, row))).collect();
    let holders = programs.iter().flatten().counts();
    let total: usize = programs.iter().map(Vec::len).sum();
    // What it shares with each of the others, as a part of what the two have. Neither length is then an advantage.
    let likeness = |grams: &Vec<u64>| {
        let shared: usize = grams.iter().map(|gram| holders[gram] - 1).sum();
        let held = grams.len() * (number - 1) + total - grams.len();
        shared as f64 / held.max(1) as f64
    };
    let best = programs.iter().map(likeness).position_min_by(|a, b| b.total_cmp(a));
    read[best.unwrap_or(0)]
}

fn files_of(report: &Report, row: &Row) -> Vec<File> {
    let files = row.grading.files.iter().filter(|file| !file.is_spare);
    let with_text = files.filter_map(|file| Some((file, report.sources.get(&file.source)?)));
    with_text.map(|(file, text)| File { name: file.name.clone(), text: text.clone() }).collect()
}
