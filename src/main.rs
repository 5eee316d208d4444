mod archive;
mod check;
mod language;
mod report;
mod sheet;
mod submission;
mod text;
mod units;
mod verdict;

fn main() {}
