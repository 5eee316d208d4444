//! What `grader audit` prints.

use std::io::{self, Write};

use itertools::Itertools;

use crate::audit::{Audit, Failure, Finding, NewScore};
use crate::export::page::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Page};
use crate::text::{list, shorten};
use crate::units::{count, decimal};
use crate::verdict::Verdict;

/// Of an input, an answer or an output.
const LINES_SHOWN: usize = 20;
const LONGEST_LINE: usize = 400;
/// The ways of failing one test that are shown with their output.
const FAILURES_SHOWN: usize = 4;

pub fn audits(audits: &[Audit], writes: bool, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    for (index, audit) in audits.iter().enumerate() {
        if index > 0 {
            page.blank()?;
        }
        draw(page, audit)?;
    }
    if audits.iter().all(|audit| audit.tests.is_empty()) {
        return Ok(());
    }
    page.blank()?;
    let check = "Check each input against the statement, which the grader cannot read. One that it does not allow proves nothing.";
    page.prose(0, CAUTION, check)?;
    if !writes {
        page.prose(0, PLAIN, "Nothing was changed. To add these tests, run the same command with --write.")
    } else if audits.iter().any(|audit| !audit.written.is_empty()) {
        page.prose(
            0,
            PLAIN,
            "Delete any such test's files, and its [[test]] if the manifest got one. Then grade again.",
        )
    } else {
        Ok(())
    }
}

fn draw(page: &mut Page, audit: &Audit) -> io::Result<()> {
    let Audit { id, accepted, inputs_tried, .. } = audit;
    let programs = count(*accepted, "accepted program");
    let inputs = count(*inputs_tried, "new input");
    match audit.wrong_students() {
        0 if *accepted == 0 && audit.not_audited.is_empty() => {
            page.prose(0, PLAIN, &format!("{id}: no program is accepted"))
        }
        0 if *inputs_tried == 0 => page.prose(0, CAUTION, &format!("{id}: not audited")),
        0 => page.prose(0, GOOD, &format!("{id}: none of {programs} was shown wrong by {inputs}")),
        wrong => {
            let verb = if wrong == 1 { "is" } else { "are" };
            page.prose(0, BAD.bold(), &format!("{id}: {wrong} of {programs} {verb} wrong, after {inputs}"))
        }
    }?;
    if audit.is_by_majority && *inputs_tried > 0 {
        page.prose(
            2,
            PLAIN,
            "There is no reference, so each answer is what at least four fifths of the programs print.",
        )?;
    }
    audit.not_audited.iter().try_for_each(|what| page.prose(2, CAUTION, &format!("Not audited: {what}.")))?;
    if !audit.written.is_empty() && !audit.was_shown {
        page.prose(
            2,
            CAUTION,
            "Nothing had been shown for today's tests and programs, so these are from a new search.",
        )?;
    }
    if !audit.unconfirmed.is_empty() {
        let students = list(audit.unconfirmed.iter().flat_map(|own| &own.students), usize::MAX);
        let seconds: f64 = audit.unconfirmed.iter().map(|own| own.seconds).sum();
        let text = format!(
            "Perhaps too slow, but the budget had no room to make sure: {students}. Add {} s to --budget.",
            (seconds * 2.0).ceil()
        );
        page.prose(2, CAUTION, &text)?;
    }
    for (index, test) in audit.tests.iter().enumerate() {
        let name = audit
            .written
            .get(index)
            .map_or(format!("Test {}", index + 1), |name| format!("Added {name}, which"));
        page.heading(&format!("{name} exposes {}", count(test.fails.len(), "program")))?;
        draw_finding(page, test, "Answer")?;
    }
    draw_scores(page, &audit.scores)?;
    for doubt in &audit.doubts {
        page.heading("A doubt about the reference: most programs agree on another answer")?;
        draw_finding(page, doubt, "The reference prints")?;
    }
    Ok(())
}

fn draw_finding(page: &mut Page, finding: &Finding, answer_title: &str) -> io::Result<()> {
    let Finding { input, args, answer, failures, .. } = finding;
    if let Some(line) = shlex::try_join(args.iter().map(String::as_str)).ok().filter(|_| !args.is_empty()) {
        quote(page, "Arguments", &line)?;
    }
    if args.is_empty() || !input.is_empty() {
        quote(page, "Input", input)?;
    }
    quote(page, answer_title, answer)?;
    for Failure { students, verdict, message, output } in failures.iter().take(FAILURES_SHOWN) {
        let who = list(students, usize::MAX);
        match verdict {
            Verdict::Wa | Verdict::Pe | Verdict::Pc => {
                quote(page, &format!("Printed by {who}"), output)?;
                // The difference may lie past what is shown, or be a space.
                let is_plain =
                    *verdict == Verdict::Wa && output.lines().count() == 1 && output.trim() != answer.trim();
                page.prose_if_any(4, if is_plain { "" } else { message })
            }
            _ => page.prose(2, PLAIN, &format!("{who}: {}: {message}", verdict.in_words())),
        }?;
    }
    let others = list(failures.iter().skip(FAILURES_SHOWN).flat_map(|own| &own.students), usize::MAX);
    if others.is_empty() { Ok(()) } else { page.prose(2, PLAIN, &format!("Wrong in other ways: {others}")) }
}

fn quote(page: &mut Page, title: &str, text: &str) -> io::Result<()> {
    page.prose(2, BOLD, title)?;
    if text.trim().is_empty() {
        return page.prose(4, DIM, "(nothing)");
    }
    page.verbatim(&text.lines().take(LINES_SHOWN).map(|line| shorten(line, LONGEST_LINE)).join("\n"))?;
    match text.lines().count().saturating_sub(LINES_SHOWN) {
        0 => Ok(()),
        more => page.prose(4, DIM, &format!("and {}", count(more, "more line"))),
    }
}

fn draw_scores(page: &mut Page, scores: &[NewScore]) -> io::Result<()> {
    if scores.is_empty() {
        return Ok(());
    }
    page.heading("Scores with these tests")?;
    let change = |own: &NewScore| {
        let [before, after, most] = [own.before, own.after, own.max_score].map(|points| decimal(points, 2));
        format!("{before} → {}{after} of {most}", if own.is_exact { "" } else { "at most " })
    };
    let lowest_first =
        scores.iter().sorted_by(|a, b| a.after.total_cmp(&b.after).then(a.is_exact.cmp(&b.is_exact)));
    for (change, alike) in &lowest_first.chunk_by(|own| change(own)) {
        page.prose(2, PLAIN, &format!("{change}: {}", list(alike.map(|own| &own.student), usize::MAX)))?;
    }
    page.prose(2, DIM, "The scores of programs that are not accepted can change too.")
}
