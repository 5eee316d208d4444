//! Bringing a report up to date with the course file, the roster, the sheets and the work as they are now.
//!
//! [`update`] reads those. The free days and the best attempts come next, since they depend on other assignments.
//! [`Update::finish`] then completes the report. No program is run.

mod context;
pub mod earlier_releases;
mod reading;
mod sheets;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

pub use self::context::{Context, Reason, are_gone, is_one_file, roster_for};
pub use self::reading::with_all_problems;
pub use self::sheets::Sheets;
use crate::course::{Assignment, COURSE_FILE, DatesSheet, Entry};
use crate::digest::Digest;
use crate::gradebook::Gradebook;
use crate::marking::{Draft, Marking, default_marker};
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::results::{Codes, Origin, Reading, Report, Row, Setup, Today, oddities, quoted};

/// What a run of `grade` or `merge` brings along.
#[derive(Default)]
pub struct Run {
    /// Of its own paths, if it has read them and nothing has changed since.
    pub reading: Option<Reading>,
    /// They count if their sheets cannot be read again.
    pub entries: Option<Vec<Entry>>,
    /// The code in the report that it replaces.
    pub earlier_codes: Codes,
}

#[derive(Default)]
pub struct Update {
    /// What holds as long as nothing changes.
    lasting: Notices,
    /// What the sheets draw.
    of_sheets: Notices,
    /// Of an assignment that was read.
    pub marking: Option<Marking>,
    of_marking: Notices,
    /// The empty marks sheets that were written.
    pub new_sheets: Vec<PathBuf>,
}

/// Whether it was graded on problems and submissions that are all gone now.
pub fn is_archived(report: &Report, context: &Context) -> bool {
    let is_gone = |origin: &Origin| {
        are_gone(&context.paths(&origin.problems, |own| &own.problems))
            && are_gone(&context.paths(&origin.submissions, |own| &own.submissions))
    };
    origins(report).iter().all(is_gone)
}

/// Without a `context` nothing is read, and the rows are only put in their places.
pub fn update(report: &mut Report, context: Option<&Context>, mut run: Option<Run>) -> Result<Update> {
    let mut update = Update::default();
    report.stored_marks.clear();
    let assignment = context.and_then(|context| context.assignment.as_ref());
    let read_dates = |(context, path): (&Context, &PathBuf)| {
        DatesSheet::read(path, context.course.encoding, &mut update.of_sheets)
    };
    let dates = context.zip(assignment.and_then(|own| own.dates.as_ref())).map(read_dates).transpose()?;
    let today = read(report, context, dates.as_ref(), run.as_mut().and_then(|run| run.reading.take()))?;

    let respelled = report.follow_students(&today.students().cloned().collect_vec());
    report.warnings.extend(respelled);
    let earlier_codes =
        run.as_mut().map_or_else(|| report.codes(), |run| std::mem::take(&mut run.earlier_codes));
    let gone = report.compare(&today);
    update.lasting.extend(gone);

    // The sheets may still have rows for somebody who has left since the grading.
    let left =
        report.set_aside.rows.iter().map(|row| Student { id: row.student.clone(), ..Student::default() });
    let students = today.students().chain(&report.students).cloned().chain(left);
    let students = students.unique_by(|student| student.id.clone()).collect_vec();
    let mut entries = None;
    if let Some(context) = context {
        take_terms(report, context, &today, dates.as_ref(), &students)?;
        entries = read_entries(report, context, &today, &students, run.is_some(), &mut update)?;
        if let Some(assignment) = assignment {
            ensure_no_marking_is_left_behind(report, context)?;
            let mut marking = Marking::read(&assignment.marking_folder(), context.course.encoding)?;
            update.lasting.extend(report.place_marking(&mut marking)?);
            update.lasting.extend(marking.notices.iter().cloned());
            update.marking = Some(marking);
        }
        update.lasting.extend(about_origins(report, context, &today));
    }
    if let Some(entries) = entries.or(run.and_then(|run| run.entries)) {
        let withdrawn = report.replace_entries(entries);
        report.warnings.extend(withdrawn);
    }
    report.tie_entries(&earlier_codes);
    Ok(update)
}

/// Marking that a renamed assignment left in its old folder would otherwise drop out of the marks.
fn ensure_no_marking_is_left_behind(report: &Report, context: &Context) -> Result<()> {
    let course = &context.course;
    let Some(own) = context.assignment.as_ref().map(Assignment::marking_folder) else { return Ok(()) };
    let owned = Vec::from_iter(course.assignments.iter().map(Assignment::marking_folder));
    let folders = own.with_file_name("").read_dir().into_iter().flatten().flatten();
    for folder in
        folders.map(|entry| own.with_file_name(entry.file_name())).filter(|path| !owned.contains(path))
    {
        let Ok(marking) = Marking::read(&folder, course.encoding) else { continue };
        ensure!(
            !marking.all_standing().any(|action| report.has_code_of(&action.student, action)),
            "{} has marks on this work, but no assignment has that name; move its files to {}, or move it elsewhere",
            folder.display(),
            own.display()
        );
    }
    Ok(())
}

impl Update {
    /// Call it once the attempts that count are chosen, since it depends on their code.
    pub fn take_marking(&mut self, report: &mut Report) {
        self.of_marking = self.marking.iter().flat_map(|marking| report.take_marking(marking)).collect();
    }

    /// Lets what is marked on these rows stand for their code. It goes into the marker's file, which other markers have too.
    pub fn confirm_marking(&mut self, report: &mut Report, is_chosen: impl Fn(&Row) -> bool) -> Result<()> {
        let Some(marking) = &mut self.marking else { return Ok(()) };
        let drafts = report.confirmations(marking, is_chosen);
        if drafts.is_empty() {
            return Ok(());
        }
        for Draft { student, part, .. } in &drafts {
            report.keep_code_for(student, part, marking)?;
            let notice = Notice::new(
                Name::EntryConfirmed,
                "what was marked on the page now stands for the student's new code",
            );
            report.warnings.push(notice.about(student, "").with_detail(part));
        }
        marking.append(&default_marker(), drafts)?;
        self.take_marking(report);
        Ok(())
    }

    /// What the teacher must hear each time.
    pub fn lasting_notices(&self) -> impl Iterator<Item = &Notice> {
        self.lasting.iter().chain(self.of_marking.iter())
    }

    /// Call [`Self::take_marking`] first.
    pub fn finish(&self, report: &mut Report) {
        report.tie_entries(&report.codes());
        report.identical = oddities::identical(report);
        let mut notices = Notices::from_iter(self.lasting_notices().chain(self.of_sheets.iter()).cloned());
        notices.extend(report.about_waiting_entries());
        notices.extend(oddities::about_ungraded_files(report));
        notices.extend(Gradebook::of(report).notices());
        report.warnings.replace_derived(notices);
    }
}

/// Of every row. An assignment's own comes first, since it says what the problems are.
fn origins(report: &Report) -> Vec<Origin> {
    let own = report.assignment.as_ref().map(|_| Origin::default());
    let mut all = Vec::from_iter(own);
    for origin in rows_origins(report) {
        if !all.contains(origin) {
            all.push(origin.clone());
        }
    }
    all
}

fn rows_origins(report: &Report) -> impl Iterator<Item = &Origin> {
    let rows = report.results.iter().chain(&report.other_attempts).chain(&report.set_aside.rows);
    report.setup.iter().map(|setup| &setup.origin).chain(rows.map(|row| &row.origin))
}

fn read(
    report: &Report,
    context: Option<&Context>,
    dates: Option<&DatesSheet>,
    mut known: Option<Reading>,
) -> Result<Today> {
    let setup = &report.setup.clone().unwrap_or_default();
    let read = |origin: Origin| match (known.take_if(|known| known.origin == origin), context) {
        (Some(known), _) => Ok(known),
        (None, Some(context)) => {
            // Before version 1.2 a row did not say where its work was.
            let may_be_used = origin.is_assignments()
                && report.results.iter().any(|row| row.is_graded() && row.programs.is_empty());
            let is_used = may_be_used || rows_origins(report).contains(&origin);
            reading::read(&reading::Shared { context, report, setup, dates }, &origin, is_used)
        }
        (None, None) => Ok(Reading { origin, ..Reading::default() }),
    };
    origins(report).into_iter().map(read).try_collect().map(Today)
}

fn take_terms(
    report: &mut Report,
    context: &Context,
    today: &Today,
    dates: Option<&DatesSheet>,
    students: &[Student],
) -> Result<()> {
    let Some(assignment) = &context.assignment else { return Ok(()) };
    let mut terms = assignment.terms.clone();
    if let Some(part) =
        terms.manual.iter().find(|part| report.problems.iter().any(|own| part.is_called(&own.id)))
    {
        bail!("the manual part `{}` has a problem's name; rename it in {COURSE_FILE}", part.id);
    }
    let mut cells = report.problems.iter().flat_map(|own| &own.manual);
    if let Some(cell) = cells.find(|cell| terms.manual.iter().any(|part| part.is_called(&cell.id))) {
        bail!("`{}` is a manual part by its notebook already; remove it from {COURSE_FILE}", cell.id);
    }
    if let Some(dates) = dates {
        let ids = Student::ids(students.iter());
        dates.ensure_only(&ids)?;
        terms.dates = dates.resolve(&ids)?;
        // Finding the attempts also settles which of them a time is for.
        for class in today.0.iter().rev().filter_map(|reading| reading.class.as_ref()) {
            terms.dates.extend(class.dates.clone());
        }
    }
    for path in assignment.marks.iter().chain(&assignment.dates) {
        terms.sheets.extend(
            Digest::of_file(path).ok().map(|digest| (path.display().to_string(), digest.to_string())),
        );
    }
    report.assignment = Some(terms);
    Ok(())
}

/// `None` if the entries that the report holds are to stand.
fn read_entries(
    report: &mut Report,
    context: &Context,
    today: &Today,
    students: &[Student],
    is_run: bool,
    update: &mut Update,
) -> Result<Option<Vec<Entry>>> {
    // Without an assignment, a sheet may have marks for problems that are not graded yet.
    let others = today
        .0
        .iter()
        .filter(|_| context.assignment.is_none())
        .flat_map(|reading| reading.problems.iter().flatten());
    let problems = report.problems.iter().chain(others).unique_by(|own| &own.id).collect_vec();
    let sheets = Sheets {
        course: &context.course,
        assignment: context.assignment.as_ref(),
        students,
        problems: problems.iter().map(|own| (own.id.as_str(), own.max_score)).collect(),
        cells: problems.iter().flat_map(|own| &own.manual).collect(),
        stored: &report.entries,
    };
    if let Some(given) = report.setup.as_mut().and_then(|setup| setup.overrides.as_mut()) {
        let path = context.course.folder.join(&given.path);
        let digest =
            path.is_file().then(|| Digest::of_file(&path)).transpose()?.map(|digest| digest.to_string());
        let Some(digest) = digest.filter(|digest| *digest != given.digest) else { return Ok(None) };
        given.digest = digest;
        return sheets.read(&[path], &mut update.of_sheets).map(Some);
    }
    let Some(assignment) = context.assignment.as_ref().filter(|own| !own.marks.is_empty()) else {
        return Ok(None);
    };
    let entries = sheets.read(&assignment.marks, &mut update.of_sheets)?;
    for path in sheets.missing(&assignment.marks) {
        if !is_run && report.results.iter().any(Row::is_graded) {
            bail!(
                "{} is missing; put it back, or let `grader grade -a {}` write an empty one",
                path.display(),
                quoted(assignment.name())
            );
        }
        if is_run && sheets.write_empty(path, &mut update.of_sheets)? {
            update.new_sheets.push(path.clone());
        }
    }
    Ok(Some(entries))
}

/// What is gone, and what was graded otherwise than the course file says.
fn about_origins(report: &Report, context: &Context, today: &Today) -> Notices {
    let mut notices = Notices::default();
    for Reading { origin, problems, class } in &today.0 {
        let rows = report.results.iter().filter(|row| row.origin == *origin && row.is_graded());
        let students = rows.map(|row| &row.student).dedup().collect_vec();
        let mut warn = |name, text: String| {
            let notice = Notice::new(name, text);
            match students.len() == report.students.len() {
                true => notices.push(notice),
                false => notices.extend(students.iter().map(|id| notice.clone().about(id, ""))),
            }
        };
        if problems.is_none() || class.is_none() {
            let what = if problems.is_none() { "problems" } else { "submissions or roster" };
            warn(
                Name::RowsUnchecked,
                format!("rows stand unchecked, since the {what} that they were graded with are gone"),
            );
        }
        if origin.is_former() {
            let paths = origin.submissions.join(", ");
            warn(
                Name::GradedOtherwise,
                format!("work from {paths} still counts, though `submissions` no longer lists that"),
            );
        } else if context.assignment.is_some() && !origin.is_assignments() {
            let given = origin.arguments().iter().map(|word| quoted(word)).join(" ");
            warn(
                Name::GradedOtherwise,
                format!(
                    "rows were graded with `{given}` in place of what {COURSE_FILE} says, and are compared with that until a run without it finds their work"
                ),
            );
        }
    }
    let Some((assignment, Setup { roster, overrides, .. })) =
        context.assignment.as_ref().zip(report.setup.as_ref())
    else {
        return notices;
    };
    let replaced = [
        (roster.is_some() && assignment.roster.is_some(), "--roster", "roster"),
        (overrides.is_some() && !assignment.marks.is_empty(), "--overrides", "marks"),
    ];
    for (_, flag, key) in replaced.into_iter().filter(|(is_replaced, ..)| *is_replaced) {
        let text = format!(
            "it was graded with {flag}, so the assignment's `{key}` is not read until you grade it in full without that flag"
        );
        notices.push(Notice::new(Name::GradedOtherwise, text));
    }
    notices
}
