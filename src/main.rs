mod cache;
mod check;
mod digest;
mod language;
mod report;
mod sandbox;
mod scratch;
mod settings;
mod text;
mod units;
mod verdict;

fn main() {}
