//! [`Checked`]: what `check` tells a student, in the words of their feedback.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::feedback::Feedback;
use super::page::blocks::Block;
use super::page::{BAD, GOOD, PLAIN, Page};
use crate::gradebook::Gradebook;
use crate::results::{FORMAT, Grading, Report};
use crate::sandbox::Level;
use crate::text::list;
use crate::units::{Size, count, show_millis};
use crate::verdict::Verdict;

const NO_SANDBOX: &str = "Your program ran without a sandbox, just as if you had started it yourself. Grading uses \
    one, so there it has no network, and can read only the files that the tests give it.";
const LIMITS: &str = "The limits on time and memory are only advice here. This computer may be slower or faster than \
    the one that grades your work.";

pub struct Checked {
    pub report: Report,
    /// By problem.
    pub withheld: BTreeMap<String, Withheld>,
}

/// The tests that grading has besides those of the handout.
#[derive(Default)]
pub struct Withheld {
    pub hidden: usize,
    pub left_out: Vec<String>,
}

impl Checked {
    pub fn passes(&self) -> bool {
        self.gradings().all(|grading| grading.verdict == Verdict::Ac)
    }

    fn gradings(&self) -> impl Iterator<Item = &Grading> {
        self.report.results.iter().map(|row| &row.grading)
    }

    pub fn write(&self, width: usize, out: &mut dyn Write) -> io::Result<()> {
        self.draw(&mut Page::terminal(out, width))
    }

    pub fn as_json(&self) -> Value {
        let problem = |grading: &Grading| {
            let names = self.report.problem(&grading.problem).into_iter().flat_map(|own| &own.tests);
            // A program that was not built has no runs, and its verdict holds for every test.
            let tests = names.enumerate().map(|(index, test)| match grading.tests.get(index) {
                Some(run) => json!({ "name": test.name, "verdict": run.verdict, "message": run.message }),
                None => json!({ "name": test.name, "verdict": grading.verdict, "message": grading.message }),
            });
            let withheld = self.withheld.get(&grading.problem);
            json!({
                "id": grading.problem,
                "verdict": grading.verdict,
                "files": files_of(grading),
                "tests": Vec::from_iter(tests),
                "hidden": withheld.map_or(0, |own| own.hidden),
                "left_out": withheld.map_or(&[][..], |own| &own.left_out),
            })
        };
        json!({
            "format": FORMAT,
            "passed": self.passes(),
            "sandbox": self.report.sandbox,
            "problems": Vec::from_iter(self.gradings().map(problem)),
            "text": Page::text(|page| self.draw(page)),
        })
    }

    fn draw(&self, page: &mut Page) -> io::Result<()> {
        let book = Gradebook::of(&self.report);
        let feedback = Feedback::new(&book);
        for grading in self.gradings() {
            page.heading(&format!("== {} ==", self.title(grading)))?;
            let files = files_of(grading);
            if !files.is_empty() {
                page.prose(2, PLAIN, &format!("Your program: {}", list(files, 10)))?;
            }
            page.prose_if_any(2, &headline(&feedback, grading))?;
            page.blocks(&grading.notes.iter().cloned().map(Block::Note).collect_vec())?;
            page.advice(grading, None)?;
            page.blocks(&feedback.runs(grading))?;
        }
        page.blank()?;
        if self.report.sandbox == Level::None {
            page.prose(0, PLAIN, NO_SANDBOX)?;
        }
        page.prose(0, PLAIN, LIMITS)?;
        for grading in self.gradings() {
            page.blank()?;
            self.conclusion(page, grading)?;
        }
        Ok(())
    }

    /// Without points, since only grading has all the tests.
    fn title(&self, grading: &Grading) -> String {
        let Some(problem) = self.report.problem(&grading.problem) else { return grading.problem.clone() };
        let time = show_millis(problem.time_limit_for(grading.language.as_deref()));
        format!("{} ({time} and {} for each test)", problem.title(), Size::kib(problem.memory_limit_kib))
    }

    fn conclusion(&self, page: &mut Page, grading: &Grading) -> io::Result<()> {
        let tests = self.report.problem(&grading.problem).map_or(0, |own| own.tests.len());
        let (style, outcome) = match grading.verdict {
            Verdict::Missing => (BAD, "no program was found".into()),
            Verdict::Je => (BAD, "it could not be checked on this computer".into()),
            Verdict::Ac if tests == 0 => {
                (PLAIN, "this handout has no tests, so your program was not run".into())
            }
            Verdict::Ac => (GOOD, format!("your program passes {tests} of {}", count(tests, "test"))),
            _ => (BAD, format!("your program passes {} of {}", grading.passed(), count(tests, "test"))),
        };
        page.prose(0, style, &format!("{}: {outcome}.", grading.problem))?;
        let Some(Withheld { hidden, left_out }) = self.withheld.get(&grading.problem) else { return Ok(()) };
        if *hidden > 0 {
            let text =
                format!("Grading also has {}, so try cases of your own too.", count(*hidden, "hidden test"));
            page.prose(2, PLAIN, &text)?;
        } else {
            page.prose(2, PLAIN, "There are no hidden tests.")?;
        }
        if !left_out.is_empty() {
            page.prose(2, PLAIN, &format!("These tests run only in grading: {}.", list(left_out, 10)))?;
        }
        Ok(())
    }
}

/// The file in which the program starts comes first.
fn files_of(grading: &Grading) -> Vec<&str> {
    let files = grading.files.iter().filter(|file| !file.is_spare).sorted_by_key(|file| !file.is_entry);
    files.map(|file| file.name.as_str()).collect()
}

/// A judge error here is mostly a missing compiler, which only the student can install. A handout has no secret.
fn headline(feedback: &Feedback, grading: &Grading) -> String {
    match grading.verdict {
        Verdict::Je => format!("This says nothing about your program: {}", grading.message),
        _ => feedback.headline(grading),
    }
}
