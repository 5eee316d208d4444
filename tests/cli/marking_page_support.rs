//! [`Served`]: a running `grader mark`. [`MarkingPage`]: its page in a browser.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::browser::Browser;
use crate::support::{Course, wait_until};

pub struct Served {
    process: Child,
    pub address: String,
}

impl Served {
    pub fn start(course: &Course, arguments: &str) -> Self {
        Self::spawn(course.command(&format!("mark --no-open {arguments}")))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, address: line.expect("it printed no address").unwrap() }
    }
}

/// By SIGKILL, so the command has no chance to save anything.
impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct MarkingPage {
    pub browser: Browser,
}

impl MarkingPage {
    pub fn open(browser: Browser, served: &Served) -> Self {
        let mut page = Self { browser };
        page.visit(served);
        page
    }

    pub fn visit(&mut self, served: &Served) {
        self.browser.visit_address(&served.address);
        self.settle();
    }

    /// It waits after the last key, and not between them.
    pub fn press(&mut self, keys: &str) {
        self.browser.press(keys);
        self.settle();
    }

    /// Waits until everything is saved, and the student's work is shown.
    #[track_caller]
    pub fn settle(&mut self) {
        let is_idle = "Boolean(document.querySelector('#status[aria-busy=false]') && document.querySelector('#failure p'))";
        wait_until("the page is idle", || self.browser.eval(is_idle) == true);
    }

    #[track_caller]
    pub fn wait_for(&mut self, selector: &str, part: &str) {
        wait_until(&format!("{selector} has {part:?}"), || self.browser.text(selector).contains(part));
    }

    pub fn student(&mut self) -> String {
        self.browser.text("#who h2")
    }

    pub fn score(&mut self) -> String {
        self.browser.text("#score")
    }

    pub fn find(&mut self, student: &str) {
        self.browser.press("/");
        self.browser.enter(student);
        self.press("Enter");
        assert_eq!(self.student(), student);
    }

    pub fn new_item(&mut self, text: &str, points: &str) {
        self.browser.press("i");
        self.browser.enter(text);
        self.browser.press("Tab");
        self.browser.enter(points);
        self.press("Enter");
    }

    pub fn comment(&mut self, text: &str) {
        self.browser.press("c");
        self.browser.enter(text);
        self.press("Enter");
    }
}

/// The assignment `hw`: the problem `sum`, and 20 points for style. Each program is a shell script with this last line.
pub fn graded_class(programs: &[(&str, &str)]) -> Course {
    let course = Course::with_sum();
    let assignment =
        "[assignment.hw]\nproblems = [\"problems/sum\"]\nsubmissions = \"in\"\nmanual = { style = 20 }\n";
    course.write("grader.toml", assignment);
    for (student, line) in programs {
        hand_in(&course, student, line);
    }
    course.grade("-a hw");
    course
}

pub fn hand_in(course: &Course, student: &str, line: &str) {
    course.write(&format!("in/{student}/{student}_sum"), format!("#!/bin/sh\nread a b\n{line}\n"));
}

/// `student sum style` for each student, from an export that is made now.
pub fn exported(course: &Course) -> Vec<String> {
    course.run("export csv -a hw").exits(0);
    let mut reader = csv::Reader::from_path(course.path("report/hw/export/grades.csv")).unwrap();
    let rows = reader.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap);
    let cell = |text: &String| if text.is_empty() { "?".to_owned() } else { text.clone() };
    rows.map(|row| ["student", "sum", "style"].map(|column| cell(&row[column])).join(" ")).collect()
}
