//! Whether verdicts near the limit hold with twelve jobs at once and other load beside them.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::measure::against;
use crate::support::{Course, items};

const LIMIT_MS: f64 = 100.0;
const RUNS_A_SIDE: usize = 250;
const TRIAL_ROUNDS: f64 = 5e7;

/// One test for each name and amount of work.
fn runs(tests: impl Iterator<Item = (String, f64)>, answer: &str, arguments: &str) -> Vec<Value> {
    let course = Course::new();
    course.write("submissions/s/work.c", include_str!("programs/worker.c"));
    for (name, rounds) in tests {
        course.add_test("work", &name, &format!("{rounds:.0} {name}\n"), answer);
    }
    items(&course.grade(arguments)["results"][0], "tests").to_vec()
}

pub fn under_load() {
    // These answers are wrong on purpose, so that the report keeps what the program noted.
    let alone = runs((0..25).map(|number| (number.to_string(), TRIAL_ROUNDS)), "?", "-j1 --time-limit 10");
    let cpu = |run: &Value| run["cpu_ms"].as_f64().unwrap();
    let own_clock = |run: &Value| {
        run["detail"]["stderr"].as_str().unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    against(
        "largest gap to the program's own clock, in ms",
        alone.iter().map(|run| (cpu(run) - own_clock(run)).abs()).fold(0.0, f64::max),
        ..=5.0,
    );

    let [fastest, slowest] = [f64::min, f64::max].map(|pick| alone.iter().map(cpu).reduce(pick).unwrap());
    println!("  with nothing else running, the same work takes from {fastest:.0} to {slowest:.0} ms");
    flips("that stop by their own clock", |ms| -ms * 1000.0);
    flips("of a fixed amount of work", |ms| ms * TRIAL_ROUNDS / fastest);
}

/// `input` gives what makes the program take so many milliseconds.
fn flips(kind: &str, input: impl Fn(f64) -> f64) {
    let sides = [("AC", 0.9), ("TLE", 1.1)];
    let tests = (0..RUNS_A_SIDE).flat_map(|number| {
        sides.map(|(verdict, share)| (format!("{number}-{verdict}"), input(share * LIMIT_MS)))
    });
    let is_over = AtomicBool::new(false);
    let loaded = std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut memory = vec![0u8; 64 << 20];
                let started = std::time::Instant::now();
                while !is_over.load(Ordering::Relaxed) && started.elapsed().as_secs() < 1800 {
                    std::hint::black_box(&mut memory).rotate_left(4097);
                }
            });
        }
        let loaded = runs(tests, "", &format!("-j12 --time-limit {LIMIT_MS}ms"));
        is_over.store(true, Ordering::Relaxed);
        loaded
    });
    let flips = loaded.iter().filter(|run| {
        !run["name"].as_str().unwrap().ends_with(&format!("-{}", run["verdict"].as_str().unwrap()))
    });
    let repeated = loaded.iter().filter(|run| run["remeasured"] == true).count();
    println!(
        "  {} runs {kind}, at 90% and 110% of {LIMIT_MS} ms, -j12, two busy threads beside them; {repeated} measured again",
        loaded.len()
    );
    against("flipped verdicts", flips.count() as f64, ..=0.0);
}
