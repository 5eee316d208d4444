//! `grader similar` on a large class, against reading and tokenizing it.

use std::time::Instant;

use rayon::prelude::*;

use crate::measure::{against, medians, time_and_memory};
use crate::support::{Course, items, made_up_program};

const LINES: usize = 300;

/// `seed` gives the students who wrote the same program the same number.
fn class(students: u64, seed: impl Fn(u64) -> u64) -> Course {
    let course = Course::new();
    for student in 0..students {
        course.write(&format!("submissions/s{student}/sum.c"), made_up_program(seed(student), LINES));
    }
    course
}

/// With the same parser, and on as many threads.
fn tokenizing(course: &Course) -> f64 {
    let started = Instant::now();
    let folders: Vec<_> = course.path("submissions").read_dir().unwrap().flatten().collect();
    let tokens = |folder: &std::fs::DirEntry| {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_c::LANGUAGE.into()).unwrap();
        let tree = parser.parse(std::fs::read(folder.path().join("sum.c")).unwrap(), None).unwrap();
        let mut cursor = tree.walk();
        let mut tokens = Vec::new();
        loop {
            while cursor.goto_first_child() {}
            tokens.push(cursor.node().byte_range());
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return tokens.len();
                }
            }
        }
    };
    assert!(folders.par_iter().map(tokens).sum::<usize>() > LINES);
    started.elapsed().as_secs_f64()
}

pub fn against_tokenizing() {
    // Every fiftieth student has copied the one before.
    let [tenth, whole] = [100, 1000].map(|students| class(students, |own| own - u64::from(own % 50 == 49)));
    let same = class(1000, |_| 0);
    let run = |course: &Course| time_and_memory(&mut course.command("similar"));
    let [floor, small, large, alike] =
        medians(3, || [tokenizing(&whole), run(&tenth).0, run(&whole).0, run(&same).0]);
    println!(
        "  1,000 students of {LINES} lines: tokenizing {floor:.2} s, `similar` {large:.2} s; 100 students {small:.2} s"
    );
    against("over tokenizing", large / floor, ..=3.0);
    against("time per student, large over small", large / small / 10.0, ..=1.2);
    against("a class that all handed in one program, over tokenizing", alike / floor, ..=3.0);
    against("memory in MB", run(&whole).1 * 1.048_576, ..500.0);
    let found = whole.run("similar --json").exits(0).json();
    let copies = items(&found, "pairs").iter().take(20).filter(|pair| pair["similarity"] == 1.0);
    against("copies among the first 20 pairs", copies.count() as f64, 20.0..);
}
