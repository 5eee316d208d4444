//! A very large output, a very large class, and its term.

use std::hint::black_box;
use std::time::Instant;

use crate::measure::{against, cold_command, medians, shell, time, time_and_memory};
use crate::overhead::{c_source, class};
use crate::support::Course;

fn printing(megabytes: usize, line_end: &str) -> Course {
    let course = Course::new();
    course
        .write("printer.c", include_str!("programs/printer.c"))
        .write("problems/print/problem.toml", "time_limit = 20\n");
    course.write("problems/print/tests/1.in", "").write("submissions/s/.keep", "");
    let build = |line_end: &str, to: &str| {
        format!("gcc -O2 -static -DMEGABYTES={megabytes} '-DLINE_END=\"{line_end}\"' -o {to} printer.c")
    };
    let plain = build("\\n", "printer");
    let submitted = build(line_end, "submissions/s/print");
    shell(
        &course,
        &format!("{plain}; {submitted}; ./printer > problems/print/tests/1.ans; ./printer > copy"),
    );
    course
}

pub fn output() {
    let small = printing(1, "\\n");
    let large = printing(100, "\\n");
    let spaced = printing(100, " \\n");
    let grade = |course| time_and_memory(&mut cold_command(course, "-j1 --require-accepted"));
    let [files, pipe, little, much, forgiving] = medians(9, || {
        let [files, pipe] = ["cmp copy", "./printer | cmp -"]
            .map(|start| shell(&large, &format!("{start} problems/print/tests/1.ans")));
        [files, pipe, grade(&small).0, grade(&large).0, grade(&spaced).0]
    });
    println!("  cmp of two files {files:.3} s; the program piped into cmp {pipe:.3} s");
    println!(
        "  the whole of `grade`: 1 MB {little:.3} s, 100 MB {much:.3} s, with a space after every line {forgiving:.3} s"
    );
    against("100 MB less 1 MB, over cmp of two files", (much - little) / files, ..=2.0);
    against("the same with a space after every line", (forgiving - little) / files, ..=2.0);
    let [least, most, most_spaced] = [&small, &large, &spaced].map(|course| grade(course).1);
    against(&format!("growth of the grader's {least:.0} MiB, in MiB"), most.max(most_spaced) - least, ..5.0);
}

fn class_of(students: usize) -> (f64, f64) {
    // Every third student fails every test, which is what makes a report large.
    let source = |student| {
        if student % 3 == 0 { c_source(student).replace("a + b", "a - b") } else { c_source(student) }
    };
    time_and_memory(&mut cold_command(&class(students, 100, "sum.c", source), ""))
}

pub fn whole_class() {
    let [(tenth, _), (whole, memory)] = [100, 1000].map(class_of);
    println!("  100 tests: 100 students {tenth:.1} s, 1,000 students {whole:.1} s");
    against("time per student, large over small", whole / tenth / 10.0, ..=1.2);
    against("the grader's memory in MB", memory * 1.048_576, ..200.0);
}

pub fn gradebook() {
    // Few tests and short sources make the reports quick to parse, which is the hard case.
    let course = class(1000, 5, "sum.c", |student| c_source(student % 4));
    let names: Vec<_> = (1..=12).map(|number| format!("hw{number}")).collect();
    let table = |name| {
        format!(
            "[assignment.{name}]\nsubmissions = '{name}'\ndue = 2026-10-05\nmanual = {{ style = 20 }}\nmarks = '{name}.csv'\n"
        )
    };
    let marks: String = course
        .path("submissions")
        .read_dir()
        .unwrap()
        .map(|student| format!("{},style,15\n", student.unwrap().file_name().display()))
        .collect();
    let late = "timezone = 'UTC'\n[late]\nper_day = '10%'\nfree_days = 3\n";
    course.write("grader.toml", late.to_owned() + &String::from_iter(names.iter().map(table)));
    for name in &names {
        shell(course.write(&format!("{name}.csv"), &marks), &format!("cp -R submissions {name}"));
        time(&mut course.command(&format!("grade -a {name}")));
    }

    let read_and_hash = || {
        let started = Instant::now();
        for name in &names {
            black_box(course.report(&format!("report/{name}")));
            let entries = walkdir::WalkDir::new(course.path(name)).into_iter().map(Result::unwrap);
            for file in entries.filter(|entry| entry.file_type().is_file()) {
                black_box(blake3::hash(&std::fs::read(file.path()).unwrap()));
            }
        }
        started.elapsed().as_secs_f64()
    };
    // Without a PATH, no program could be built or run. Rayon takes 0 threads for one on each core.
    let run =
        |command, threads| time(course.command(command).env("RAYON_NUM_THREADS", threads).env("PATH", ""));
    let [floor, status, gradebook, status_alone, gradebook_alone] = medians(9, || {
        [
            read_and_hash(),
            run("status", "0"),
            run("gradebook", "0"),
            run("status", "1"),
            run("gradebook", "1"),
        ]
    });
    println!(
        "  1,000 students, 12 assignments: reading the reports and hashing the hand-ins {floor:.3} s, \
         `status` {status:.3} s, `gradebook` {gradebook:.3} s"
    );
    against("status over that", status / floor, ..=3.0);
    against("gradebook over that", gradebook / floor, ..=3.0);
    println!("  on one thread: {:.3} and {:.3}", status_alone / floor, gradebook_alone / floor);
}
