//! How long the marking page takes to go to the next student, in Chromium.

use crate::browser::Browser;
use crate::marking_page_support::{MarkingPage, Served};
use crate::measure::{against, medians};
use crate::support::Course;

const TESTS: usize = 20;
const ROUNDS: usize = 25;
/// What is timed, by its key. A marker reads for longer than the pause that comes before each.
const STEPS: [(&str, &str); 3] =
    [("next", "n"), ("an item, until it is saved", "1"), ("done and next, until it is saved", "d")];
/// Presses a key, and gives the milliseconds until the frame in which all is saved and the code is shown.
const TIMED: &str = "async (key) => {
    await new Promise(done => setTimeout(done, 300));
    const start = performance.now();
    document.dispatchEvent(new KeyboardEvent('keydown', {key}));
    while (!document.querySelector('#status[aria-busy=false]') || !document.querySelector('.line')) {
        await new Promise(done => setTimeout(done));
    }
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}";

/// Different scripts of 100 lines, two thirds of which fail every test.
fn class(students: usize) -> Course {
    let course = Course::with_manifest("");
    course.write("grader.toml", "[assignment.hw]\nproblems = [\"problems/sum\"]\nsubmissions = \"in\"\n");
    for test in 0..TESTS {
        course.add_test("sum", &test.to_string(), &format!("{test} 7\n"), &format!("{}\n", test + 7));
    }
    for student in 0..students {
        let filler = String::from_iter((0..97).map(|line| format!("v{line}={student}\n")));
        let sign = ["+", "-", "*"][student % 3];
        course.write(
            &format!("in/s{student}/sum"),
            format!("#!/bin/sh\n{filler}read a b\necho $((a {sign} b))\n"),
        );
    }
    let item =
        |id: usize| format!("[[item]]\nid = \"{id}\"\npart = \"sum\"\ntext = \"Item {id}\"\npoints = 1\n");
    course.write("marking/hw/rubric.toml", String::from_iter((0..8).map(item)));
    course.grade("-a hw");
    course
}

pub fn large_over_small() {
    let courses = [30, 1000].map(class);
    let servers = courses.each_ref().map(|course| Served::start(course, "-a hw"));
    let mut pages = servers.each_ref().map(|served| MarkingPage::open(Browser::blank(), served));
    // Everyone in the first group gets some items, so that the class has actions in proportion to its size.
    pages.iter_mut().for_each(|page| page.press("g 2 3 4 Escape"));
    for (name, key) in STEPS {
        let wait =
            |page: &mut MarkingPage| page.browser.eval(&format!("({TIMED})({key:?})")).as_f64().unwrap();
        let [small, large] = medians(ROUNDS, || pages.each_mut().map(wait));
        println!("  {name}: {small:.1} ms with 30 students, and {large:.1} ms with 1,000");
        against("  large over small", large / small, ..=1.1);
    }
}
