//! The groups of programs that go wrong in the same way.

use std::io::{self, Write};
use std::path::Path;

use crate::export::page::{BOLD, CAUTION, DIM, Line, PLAIN, Page};
use crate::export::show_command::ShowCommand;
use crate::gradebook::Gradebook;
use crate::mistakes::{self, Group};
use crate::results::Report;
use crate::text::list;
use crate::units::count;
use crate::verdict::Verdict;

/// After `grade`, which leaves the others to `grader mistakes`.
const GROUPS_LISTED: usize = 3;

/// What `grader mistakes` prints. `path` is where the user said that the report is.
pub fn mistakes(
    book: &Gradebook,
    groups: &[Group],
    path: Option<&Path>,
    width: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let Some(largest) = groups.first() else {
        page.prose(0, PLAIN, "There is no failing program to group.")?;
        return draw_left_out(page, book.report);
    };
    let programs = count(groups.iter().map(|group| group.students.len()).sum(), "failing program");
    page.prose(0, BOLD, &format!("{programs} in {}", count(groups.len(), "group")))?;
    let label = book.labeller();
    let digits = largest.students.len().to_string().len();
    for Group { problem, summary, students, typical, cell, .. } in groups {
        page.blank()?;
        let size = Line::default().right(BOLD, &students.len().to_string(), digits).gap(2);
        page.hanging(size, PLAIN, &format!("{problem}: {summary}"))?;
        let others = list(students.iter().filter(|id| *id != typical), usize::MAX);
        let place =
            cell.map(|number| format!(", whose cell {number} is the first to fail")).unwrap_or_default();
        let members = match others.as_str() {
            "" => label(typical) + &place,
            others => format!("Most typical: {}{place}. Also {others}", label(typical)),
        };
        page.prose(digits + 2, DIM, &members)?;
    }
    draw_left_out(page, book.report)?;
    page.blank()?;
    page.prose(0, PLAIN, "To see a member's results:")?;
    page.unbroken(2, &format!("{} STUDENT PROBLEM", ShowCommand::new(book.report, path).start))
}

fn draw_left_out(page: &mut Page, report: &Report) -> io::Result<()> {
    let rows = report.results.iter();
    match rows.filter(|row| row.stale || !row.is_graded() || row.grading.verdict == Verdict::Je).count() {
        0 => Ok(()),
        unknown => {
            page.blank()?;
            let programs = count(unknown, "program");
            page.prose(
                0,
                CAUTION,
                &format!("Left out as stale, not graded yet or a judge error: {programs}."),
            )
        }
    }
}

/// The largest few groups, if any has at least `fewest` members.
pub(super) fn draw_commonest(page: &mut Page, report: &Report, fewest: usize) -> io::Result<()> {
    let (groups, all) = mistakes::largest(report, GROUPS_LISTED);
    if groups.iter().all(|group| group.students.len() < fewest) {
        return Ok(());
    }
    if all > GROUPS_LISTED {
        page.heading(&format!(
            "Commonest mistakes ({GROUPS_LISTED} of {all}; `grader mistakes` lists them all)"
        ))?;
    } else {
        page.heading("Commonest mistakes")?;
    }
    for Group { problem, summary, students, typical, .. } in &groups {
        let who = match students.len() {
            1 => typical.clone(),
            number => format!("{number} students, such as {typical}"),
        };
        page.hanging(Line::new(DIM, "  - "), PLAIN, &format!("{problem}: {summary} ({who})"))?;
    }
    Ok(())
}
