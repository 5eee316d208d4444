//! How long `report.html` makes a teacher wait, in Chromium.

use std::time::Instant;

use crate::browser::Browser;
use crate::measure::{cold, medians};
use crate::overhead::{c_source, class};

/// What a teacher does, as scripts for the page. Each is timed until the frame after it is drawn.
const STEPS: [(&str, &str); 6] = [
    ("a first search", "search.value = 's1'; search.dispatchEvent(new Event('input'))"),
    ("the problem's heat map", "go({problem: 'sum', find: ''})"),
    ("a filter", "filter.value = 'WA'; filter.dispatchEvent(new Event('change'))"),
    ("a sort", "document.querySelector('th.number').click()"),
    ("a search in the messages", "go({in: 'messages', find: 'expected'})"),
    ("a student's runs", "document.querySelector('td.mark').click()"),
];

/// In milliseconds: opening the page, and then each of the steps.
fn waits(students: usize) -> [f64; STEPS.len() + 1] {
    // Every third student fails every test, which is what makes a report large.
    let source = |student: usize| {
        c_source(0).replace("a + b", if student.is_multiple_of(3) { "a - b" } else { "a + b" })
    };
    let course = class(students, 100, "sum.c", source);
    cold(&course, "");
    let page = course.path("report/report.html");
    let mut browser = Browser::blank();
    course.write("blank.html", "");
    println!("  {students} students, 100 tests: {:.1} MB", page.metadata().unwrap().len() as f64 / 1e6);
    medians(7, || {
        browser.visit(&course.path("blank.html"), "");
        let started = Instant::now();
        browser.visit(&page, "");
        browser.eval("0");
        let mut waits = [started.elapsed().as_secs_f64() * 1000.0; STEPS.len() + 1];
        for (wait, (_, script)) in waits[1..].iter_mut().zip(STEPS) {
            let timed = format!(
                "new Promise(done => {{ const start = performance.now(); {script};
                    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))); }})"
            );
            *wait = browser.eval(&timed).as_f64().unwrap();
        }
        waits
    })
}

pub fn large_over_small() {
    let small = waits(30);
    let large = waits(1000);
    let names = ["opening"].into_iter().chain(STEPS.map(|(name, _)| name));
    for ((name, small), large) in names.zip(small).zip(large) {
        println!(
            "  {name}: {large:.0} ms, which is {:.1} times the small class's {small:.0} ms",
            large / small
        );
    }
}
