//! What the grader adds to compiling and running, and what the cache saves.

use std::time::Instant;

use serde_json::Value;

use crate::measure::{against, cold, medians, shell, time};
use crate::support::{Course, items};

const ROUNDS: usize = 9;

/// A class of right programs, all different, on the problem `sum`.
pub fn class(students: usize, tests: usize, file: &str, source: impl Fn(usize) -> String) -> Course {
    let course = Course::new();
    course.write("problems/sum/problem.toml", "time_limit = 1\n");
    for test in 0..tests {
        course.add_test("sum", &test.to_string(), &format!("{test} 7\n"), &format!("{}\n", test + 7));
    }
    for student in 0..students {
        course.write(&format!("submissions/s{student}/{file}"), source(student));
    }
    course
}

pub fn c_source(student: usize) -> String {
    format!(
        "#include <stdio.h>\nint own = {student};\nint main(void) {{ long a, b; return scanf(\"%ld %ld\", &a, &b) != 2 || printf(\"%ld\\n\", a + b) < 0; }}\n"
    )
}

fn build_floor(course: &Course) {
    shell(course.write("floor.c", include_str!("programs/floor.c")), "gcc -O2 -o floor floor.c");
}

fn by_hand(students: &str, compiler: &str, file: &str) -> String {
    format!(
        "for s in {students}; do {compiler} -o $s.out submissions/$s/{file}; ./floor ./$s.out problems/sum/tests/*.in; done"
    )
}

pub fn against_the_floor() {
    let course = class(4, 500, "sum.c", c_source);
    build_floor(&course);
    let floor = |students| by_hand(students, "gcc -O2 -static", "sum.c");
    let in_two = format!("({}) & {}; wait $!", floor("s0 s1"), floor("s2 s3"));
    let grade = |arguments| cold(&course, &format!("--require-accepted {arguments}"));
    let [floor_1, one, floor_2, two, landlock] = medians(ROUNDS, || {
        [
            shell(&course, &floor("s0 s1 s2 s3")),
            grade("-j1"),
            shell(&course, &in_two),
            grade("-j2"),
            grade("-j1 --sandbox landlock"),
        ]
    });
    println!(
        "  4 C submissions on 500 tests: floor {floor_1:.3} s, -j1 {one:.3} s; two floors {floor_2:.3} s, -j2 {two:.3} s"
    );
    against(
        "the most memory reported for such a tiny program, in MiB",
        most_memory(&course.report("report")),
        ..=3.0,
    );
    against("-j1 over the floor", one / floor_1, ..=1.1);
    against("-j1 over the floor, under landlock", landlock / floor_1, ..=1.5);
    against(
        &format!("-j2 speed-up (the floor's is {:.2})", floor_1 / floor_2),
        one / two,
        (floor_1 / floor_2).min(1.7)..,
    );
}

/// Both sides find their builds in the cache. An audit also runs the reference twice on each input.
pub fn audit_over_grade() {
    const STUDENTS: usize = 30;
    const NEW_TESTS: usize = 300;
    let course = class(STUDENTS, 0, "sum.c", c_source);
    course.write("problems/sum/problem.toml", "time_limit = 1\nreference = 'sum.c'\n");
    course.write("problems/sum/sum.c", c_source(STUDENTS));
    course.add_test("sum", "low", "1 2\n", "3\n").add_test("sum", "high", "9000 5000\n", "14000\n");
    let mut round = 0;
    let [audit, grade] = medians(5, || {
        course.grade("");
        let started = Instant::now();
        let found = course.run("audit --budget 5s --json").exits(0).json();
        let inputs = found["problems"][0]["inputs_tried"].as_f64().unwrap();
        let audit = started.elapsed().as_secs_f64() / inputs;
        round += 1;
        for test in 0..NEW_TESTS {
            course.add_test(
                "sum",
                &format!("new/{test}"),
                &format!("{test} {round}\n"),
                &format!("{}\n", test + round),
            );
        }
        let grade = time(&mut course.command("grade --require-accepted")) / NEW_TESTS as f64;
        std::fs::remove_dir_all(course.path("problems/sum/tests/new")).unwrap();
        [audit / (STUDENTS + 2) as f64, grade / (STUDENTS + 1) as f64]
    });
    println!("  one run: {:.0} µs in audit, {:.0} µs in grade", audit * 1e6, grade * 1e6);
    against("a run of audit over one of grade", audit / grade, ..=1.0);
}

pub fn command_tests() {
    let plain = class(4, 500, "sum.c", c_source);
    let reads_file = "FILE *in = fopen(words[count - 1], \"r\"); long a, b; return";
    let source = |student| {
        c_source(student)
            .replace("void", "int count, char **words")
            .replace("long a, b; return scanf(", &format!("{reads_file} fscanf(in, "))
    };
    let with_files = class(4, 0, "sum.c", source);
    let mut manifest = "time_limit = 1\n".to_owned();
    for test in 0..500 {
        with_files.write(&format!("problems/sum/data/{test}.txt"), format!("{test} 7\n"));
        let file = format!("'data/{test}.txt'");
        let answer = test + 7;
        manifest += &format!(
            "[[test]]\nname = '{test}'\nargs = ['-v', {file}]\nfiles = [{file}]\nstdout = '{answer}'\n"
        );
    }
    with_files.write("problems/sum/problem.toml", manifest);
    for level in ["namespaces", "landlock"] {
        let grade = |course| cold(course, &format!("--require-accepted -j1 --sandbox {level}"));
        let [plain, with_files] = medians(ROUNDS, || [grade(&plain), grade(&with_files)]);
        println!(
            "  4 C submissions on 500 tests under {level}: plain {plain:.3} s, with arguments and a file {with_files:.3} s"
        );
        against("with them over plain", with_files / plain, ..=1.5);
    }
}

fn most_memory(report: &Value) -> f64 {
    items(&report["results"][0], "tests")
        .iter()
        .filter_map(|run| run["memory_kib"].as_f64())
        .fold(0.0, f64::max)
        / 1024.0
}

pub fn grading_again() {
    let course = class(4, 500, "sum.c", c_source);
    let [first, again] = medians(ROUNDS, || [cold(&course, "-j1"), time(&mut course.command("grade -j1"))]);
    println!("  first {first:.3} s, again {again:.3} s");
    against("again over first", again / first, ..0.1);

    // A run that comes from the cache has exactly the figures that it had before.
    let runs = |report: Value| {
        items(&report, "results").iter().flat_map(|row| items(row, "tests").to_vec()).collect::<Vec<_>>()
    };
    let mut before = runs(course.report("report"));
    let mut redone_after = |what: &str, file: &str, content: &str, most: f64| {
        let after = runs(course.write(file, content).grade("-j1"));
        against(
            &format!("runs with new figures after {what}"),
            before.iter().zip(&after).filter(|(a, b)| a != b).count() as f64,
            ..=most,
        );
        before = after;
    };
    redone_after("one submission changed", "submissions/s0/sum.c", &c_source(99), 500.0);
    redone_after("one test changed", "problems/sum/tests/0.in", "7 0\n", 4.0);
    redone_after("the points changed", "problems/sum/problem.toml", "time_limit = 1\npoints = 10\n", 0.0);
}

pub fn with_a_heavy_header() {
    let source = |student| {
        let body = "vector<long> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); cout << accumulate(v.begin(), v.end(), 0L) << endl;";
        format!(
            "#include <bits/stdc++.h>\nusing namespace std;\nint own = {student};\nint main() {{ {body} }}\n"
        )
    };
    let course = class(40, 20, "sum.cpp", source);
    build_floor(&course);
    let manual = shell(&course, &by_hand("$(ls submissions)", "g++ -O2 -std=gnu++20", "sum.cpp"));
    let graded = cold(&course, "-j1 --require-accepted");
    println!("  40 <bits/stdc++.h> submissions on 20 tests: by hand {manual:.1} s, graded {graded:.1} s");
    against("by hand over graded", manual / graded, 2.5..);
}
