mod builtin;
mod check;
mod language;
mod report;
mod text;
mod units;
mod verdict;

fn main() {}
