//! The built-in Fire solvers against plain C++ versions of the same algorithms.

use crate::measure::{against, medians, shell};
use crate::support::{ADDS, Course, GRADER};

const SHAPES: [&str; 5] = ["open", "spiral", "zigzag", "labyrinth", "inferno"];

pub fn against_plain_cpp() {
    let course = Course::new();
    let tests = SHAPES.map(|shape| format!("{shape} = '{shape} 1000 10'\n")).concat();
    let manifest = format!(
        "time_limit = 5\ngenerator = 'builtin:fire'\nreference = 'builtin:fire/two-pass'\n[generate]\n{tests}"
    );
    course.write("problems/fire/problem.toml", manifest).write("submissions/s/fire", ADDS).grade("");
    for shape in SHAPES {
        shell(&course, &format!("'{GRADER}' show s fire {shape} --part input > {shape}.in"));
    }
    for (solver, source) in [("shared-queue", "shared_queue"), ("two-pass", "two_pass")] {
        shell(
            course.copy_in(&format!("problems/fire/solutions/accepted/{source}.cpp"), "plain.cpp"),
            "g++ -O2 -o plain plain.cpp",
        );
        let ratios = SHAPES.map(|shape| {
            let programs = [format!("'{GRADER}' solve fire/{solver}"), "./plain".into()];
            let [ours, plain] = medians(5, || {
                programs.each_ref().map(|program| shell(&course, &format!("{program} < {shape}.in")))
            });
            plain / ours
        });
        println!("  {solver}, C++ over built-in on ten 1000x1000 mazes of each of {SHAPES:?}: {ratios:.1?}");
        against("the least of them", ratios.into_iter().fold(f64::INFINITY, f64::min), 1.0..);
    }
}
