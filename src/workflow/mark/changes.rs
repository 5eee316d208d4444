//! [`Change`]: what the page asks to have saved. It is refused unless it is about what the files hold now.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::export::html::marking::Code;
use crate::marking::{Act, Draft, Item, Lines, Marking, RubricEdit, Start};
use crate::results::Report;
use crate::units::count;

/// In characters, of an item or a comment.
const LONGEST_TEXT: usize = 10_000;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    Actions {
        drafts: Vec<ShownDraft>,
    },
    /// Without `before` it is a new item, and without `after` it is removed.
    Item {
        before: Option<Item>,
        after: Option<Item>,
    },
    Start {
        part: String,
        start: Start,
    },
}

/// Its `code` is what the page showed.
#[derive(Deserialize)]
pub struct ShownDraft {
    #[serde(flatten)]
    draft: Draft,
    /// An undo puts an action back for the code that it was about, which may be earlier code.
    restores: Option<Code>,
}

/// It is on disk when this returns.
pub fn save(change: Change, report: &Report, marking: &mut Marking, marker: &str) -> Result<()> {
    match change {
        Change::Actions { drafts } => {
            let drafts: Vec<_> = drafts.into_iter().map(|own| checked(own, report, marking)).try_collect()?;
            for draft in &drafts {
                report.keep_code_for(&draft.student, &draft.part, marking)?;
            }
            marking.append(marker, drafts)
        }
        Change::Item { before, after } => {
            let edit = item_edit(before, after, report, marking)?;
            marking.edit_rubric(edit)
        }
        Change::Start { part, start } => {
            ensure!(report.manual_parts().any(|own| own.id == part), "`{part}` is no manual part");
            marking.edit_rubric(RubricEdit::Start { part, start })
        }
    }
}

/// Its errors name no student, since the page may be hiding names.
fn checked(
    ShownDraft { mut draft, restores }: ShownDraft,
    report: &Report,
    marking: &Marking,
) -> Result<Draft> {
    let Draft { student, part, act, code, .. } = &draft;
    ensure!(!report.rows_of(student).is_empty(), "that student is not in the class");
    ensure_part(part, report)?;
    ensure!(
        *code == report.code_for(student, part),
        "the student's code has changed since the page showed it; read the new code first"
    );
    match act {
        Act::Item { item, lines, given, .. } => {
            let is_in_rubric = marking.rubric.item(item).is_some_and(|own| own.part == *part);
            ensure!(is_in_rubric || !given, "the rubric no longer has that item");
            ensure_lines(lines)?;
        }
        Act::Comment { text, lines, .. } => {
            ensure_short(text)?;
            ensure_lines(lines)?;
        }
        Act::Done { .. } | Act::Confirm => {}
    }
    draft.name = report.name_for_action(student);
    draft.code = restores.unwrap_or(draft.code);
    Ok(draft)
}

fn item_edit(
    before: Option<Item>,
    after: Option<Item>,
    report: &Report,
    marking: &Marking,
) -> Result<RubricEdit> {
    let id = before.as_ref().or(after.as_ref()).context("no item is named")?.id.clone();
    ensure!(
        marking.rubric.item(&id) == before.as_ref(),
        "someone has changed that item meanwhile; look at it again"
    );
    if let Some(item) = after {
        ensure!(item.id == id, "an item keeps its id");
        ensure_part(&item.part, report)?;
        ensure_short(&item.text)?;
        return Ok(RubricEdit::Put(item));
    }
    let gives_it = |act: &Act| matches!(act, Act::Item { item, given: true, .. } if *item == id);
    let holders = marking.all_standing().filter(|action| gives_it(&action.act)).map(|action| &action.student);
    let holders = holders.unique().filter(|student| !report.rows_of(student).is_empty()).count();
    ensure!(holders == 0, "the item has been given to {} meanwhile, so it stays", count(holders, "student"));
    Ok(RubricEdit::Remove { id })
}

fn ensure_part(part: &str, report: &Report) -> Result<()> {
    ensure!(report.columns().any(|(id, _)| id == part), "the assignment has no part `{part}`");
    Ok(())
}

fn ensure_short(text: &str) -> Result<()> {
    ensure!(text.chars().count() <= LONGEST_TEXT, "a text may have at most {LONGEST_TEXT} characters");
    Ok(())
}

fn ensure_lines(lines: &[Lines]) -> Result<()> {
    ensure!(lines.iter().all(|own| (1..=own.last).contains(&own.first)), "lines count upwards from 1");
    Ok(())
}
