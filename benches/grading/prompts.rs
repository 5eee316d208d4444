//! What typing at a terminal costs, and whether load changes its results.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::measure::{against, cold, medians};
use crate::support::{Course, items};

const LINES: usize = 500;
const RUNS_A_LANGUAGE: usize = 125;

/// Each prompts for numbers until the input ends, and prints their sum.
#[rustfmt::skip]
const PROGRAMS: [(&str, &str); 4] = [
    ("sum.c", "#include <stdio.h>\nint main(void) { int s = 0, n; while (printf(\"n: \"), scanf(\"%d\", &n) == 1) s += n; printf(\"%d\\n\", s); }"),
    ("sum.py", "s = 0\ntry:\n    while True: s += int(input('n: '))\nexcept EOFError: print(s)"),
    ("Sum.java", "public class Sum { public static void main(String[] a) { var in = new java.util.Scanner(System.in); int s = 0;
        for (System.out.print(\"n: \"); in.hasNextInt(); System.out.print(\"n: \")) s += in.nextInt(); System.out.println(s); } }"),
    ("sum.js", "const r = require('readline').createInterface({ input: process.stdin, output: process.stdout }); let s = 0;
        r.prompt(); r.on('line', (n) => { s += +n; r.prompt(); }).on('close', () => console.log(s));"),
];

fn course(manifest: &str, programs: &[(&str, &str)], inputs: impl Iterator<Item = Vec<usize>>) -> Course {
    let course = Course::with_manifest(manifest);
    for (position, (name, source)) in programs.iter().enumerate() {
        course.write(&format!("submissions/s{position}/{name}"), source);
    }
    for (position, numbers) in inputs.enumerate() {
        let input: String = numbers.iter().map(|number| format!("{number}\n")).collect();
        course.add_test(
            "sum",
            &position.to_string(),
            &input,
            &format!("{}\n", numbers.iter().sum::<usize>()),
        );
    }
    course
}

pub fn at_a_terminal() {
    for program in PROGRAMS {
        let [typed, plain] = ["prompts = 'ignore'", ""]
            .map(|manifest| course(manifest, &[program], [vec![1; LINES]].into_iter()));
        let [typed, plain] = medians(3, || [cold(&typed, "-j1"), cold(&plain, "-j1")]);
        against(
            &format!("{}: more ms for each line", program.0),
            (typed - plain) * 1000.0 / LINES as f64,
            ..=5.0,
        );
    }

    let course = course("prompts = 'ignore'", &PROGRAMS, (0..RUNS_A_LANGUAGE).map(|n| vec![n, 2, n, 0]));
    let is_over = AtomicBool::new(false);
    let started = Instant::now();
    let report = std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) && started.elapsed().as_secs() < 900 {
                    std::hint::spin_loop()
                }
            });
        }
        let report = course.grade("-j12");
        is_over.store(true, Ordering::Relaxed);
        report
    });
    let runs = Vec::from_iter(items(&report, "results").iter().flat_map(|row| items(row, "tests")));
    let failed = runs.iter().filter(|run| run["verdict"] != "AC").count();
    against(
        &format!("of {} runs with -j12, beside four busy threads, not AC", runs.len()),
        failed as f64,
        ..=0.0,
    );
}
