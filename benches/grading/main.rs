//! The benchmark. Each figure is a ratio of times taken in the same run, beside its target.
//!
//! `cargo bench` runs every part; `cargo bench -- overhead output` runs those two.

#[allow(dead_code, reason = "the benchmark uses only a part of what the tests do")]
#[path = "../../src/export/html/browser/mod.rs"]
mod browser;
mod classes;
mod fairness;
mod large;
mod libraries;
mod marking;
#[allow(dead_code, reason = "the benchmark uses only a part of what the tests do")]
#[path = "../../tests/cli/marking_page_support.rs"]
mod marking_page_support;
mod measure;
#[allow(dead_code, reason = "the benchmark uses only a part of what the tests do")]
#[path = "../../tests/cli/notebook_support.rs"]
mod notebook_support;
mod notebooks;
mod overhead;
mod page;
mod peers;
mod prompts;
mod similar;
mod solvers;
mod suites;
#[allow(dead_code, reason = "the benchmark uses only a part of what the tests do")]
#[path = "../../tests/cli/support.rs"]
mod support;

const PARTS: &[(&str, fn())] = &[
    ("c", classes::in_c),
    ("python", classes::in_python),
    ("java", classes::in_java),
    ("sleepers", classes::asleep),
    ("identical", classes::identical),
    ("overhead", overhead::against_the_floor),
    ("commands", overhead::command_tests),
    ("prompts", prompts::at_a_terminal),
    ("suites", suites::against_the_framework),
    ("pandas", libraries::against_running_each),
    ("nbgrader", notebooks::against_nbgrader),
    ("audit", overhead::audit_over_grade),
    ("regrade", overhead::grading_again),
    ("peers", peers::on_the_same_work),
    ("header", overhead::with_a_heavy_header),
    ("output", large::output),
    ("class", large::whole_class),
    ("page", page::large_over_small),
    ("marking", marking::large_over_small),
    ("gradebook", large::gradebook),
    ("similar", similar::against_tokenizing),
    ("solvers", solvers::against_plain_cpp),
    ("fairness", fairness::under_load),
];

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without `--bench`, on an unoptimised binary.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    let chosen: Vec<_> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
    for (name, part) in
        PARTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|arg| arg == name))
    {
        println!("{name}");
        part();
    }
}
