//! What `grader status` prints.

use std::io::{self, Write};

use crate::export::page::{BAD, BOLD, CAUTION, DIM, PLAIN, Page};
use crate::gradebook::status::Status;
use crate::text::list;
use crate::units::count;

const NAMED: usize = 8;

pub fn status(all: &[Status], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    for (index, status) in all.iter().enumerate() {
        if index > 0 {
            page.blank()?;
        }
        let name = if status.name.is_empty() { "report" } else { &status.name };
        page.prose(0, BOLD, &format!("{name}: {}", headline(status)))?;
        status.error.iter().flat_map(|error| error.lines()).try_for_each(|line| page.prose(2, BAD, line))?;
        for gap in &status.unknown {
            page.prose(2, CAUTION, &format!("{}: {}", gap.problems.join(", "), gap.text))?;
            page.prose(
                4,
                PLAIN,
                &format!("{}: {}", count(gap.students.len(), "student"), list(&gap.students, NAMED)),
            )?;
        }
        for (what, names) in [
            ("Files that match no student or problem", &status.unmatched),
            ("Not on the roster", &status.not_on_roster),
        ] {
            if !names.is_empty() {
                page.prose(2, CAUTION, &format!("{what}: {}", list(names, NAMED)))?;
            }
        }
        status.warnings.sentences().iter().try_for_each(|sentence| page.prose(2, DIM, sentence))?;
        if status.lags {
            page.prose(
                2,
                CAUTION,
                "The report's own files lag behind these marks; `export` or `gradebook` writes them anew.",
            )?;
        }
        if let Some(next) = &status.next {
            page.unbroken(2, &format!("Next: {next}"))?;
        }
    }
    Ok(())
}

fn headline(status: &Status) -> String {
    let excused =
        if status.excused == 0 { String::new() } else { format!(", and {} excused", status.excused) };
    match status.students - status.excused {
        _ if !status.has_report => "not graded yet".to_owned(),
        _ if status.error.is_some() => "its marks cannot be worked out".to_owned(),
        counted => format!("{} of {} known{excused}", status.known, count(counted, "total")),
    }
}
