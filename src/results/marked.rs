//! [`Marked`]: what the markers' actions come to for one student on one part.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, bail};
use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::model::{Annotation, Marked, Report, Row};
use crate::marking::{Act, Action, Draft, Lines, Marking, Start};
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::source::{self, notebook};
use crate::text::list;
use crate::units::rounded;

/// [`Row::code`] by problem.
type Code = BTreeMap<String, String>;

impl Report {
    /// Fills `marked` for the students that it has.
    pub fn take_marking(&mut self, marking: &Marking) -> Notices {
        let mut notices = Notices::default();
        let mut all = Vec::new();
        for student in self.results.iter().map(|row| &row.student).dedup() {
            let mut by_part =
                marking.standing_of(student).into_group_map_by(|action| marking.part_of(action));
            for (part, _) in self.columns() {
                let Some(actions) = by_part.remove(part) else { continue };
                all.push(PartActions { report: self, marking, student, part, actions }.marked(&mut notices));
            }
            for (part, _) in
                by_part.into_iter().filter(|(_, actions)| actions.iter().any(|action| says_something(action)))
            {
                let text = format!(
                    "the assignment has no `{part}`, so the comments and done states on it do not count; \
                     if it was renamed, write `was = [\"{part}\"]` under [part.NEW] in {}",
                    marking.rubric_path().display()
                );
                notices.push(Notice::new(Name::MarkingWithoutRow, text).about(student, ""));
            }
        }
        self.marked = all;
        notices
    }

    /// Gives the actions the ids that their students have now. Returns notices about those who are not in the class.
    pub fn place_marking(&mut self, marking: &mut Marking) -> Result<Notices> {
        let files = marking.file_names();
        if let Some(name) = self.marking_files.difference(&files).next() {
            let path = marking.rubric_path().with_file_name(name);
            bail!(
                "{} is missing, but the report has marks from it; put it back, or put an empty file there to withdraw them",
                path.display()
            );
        }
        self.marking_files = files;
        let columns: BTreeSet<_> = self.columns().map(|(id, _)| id).collect();
        let parts = marking.rubric.items.iter().map(|item| &item.part).chain(marking.rubric.stated_parts());
        let stray = parts.into_iter().find(|part| !columns.contains(part.as_str()));
        if let Some(part) = stray {
            let path = marking.rubric_path();
            bail!(
                "{} names `{part}`, which is no problem or manual part; the assignment has {}",
                path.display(),
                list(columns, 20)
            );
        }
        if !marking.has_rubric()
            && marking.all_standing().any(|action| matches!(action.act, Act::Item { given: true, .. }))
        {
            bail!("{} is missing, but items of it were given; put it back", marking.rubric_path().display());
        }
        Ok(self.follow_marked_students(marking))
    }

    fn follow_marked_students(&self, marking: &mut Marking) -> Notices {
        let ids = Student::ids(self.students.iter());
        let present: BTreeSet<_> = self.students.iter().map(|student| &student.id).collect();
        let by_name = self.students.iter().into_group_map_by(|student| &student.name);
        let mut new_ids = HashMap::new();
        let mut notices = Notices::default();
        for ((id, name), actions) in marking.by_student() {
            // Two students may share a name, or code, but hardly both.
            let is_author =
                |student: &&&Student| actions.iter().any(|action| self.has_code_of(&student.id, action));
            let namesakes =
                by_name.get(&name).filter(|all| !name.is_empty() && all.iter().all(|own| own.id != id));
            let author = namesakes.into_iter().flatten().filter(is_author).exactly_one().ok();
            let is_elsewhere = || self.set_aside.rows.iter().any(|row| row.student == id);
            let new = match author {
                Some(student) => Some(student.id.as_str()),
                None if present.contains(&id) => continue,
                None => self
                    .earlier_ids
                    .get(&id)
                    .map(String::as_str)
                    .or(ids.resolve(&id).filter(|_| !is_elsewhere())),
            };
            if let Some(new) = new {
                new_ids.insert((id, name), new.to_owned());
            } else if marking.standing_of(&id).any(says_something) {
                let text = "something is marked for a student who is not in the class, so it does not count; \
                            if their id has changed, replace it in the markers' files";
                notices.push(Notice::new(Name::MarkingWithoutRow, text).about(&id, ""));
            }
        }
        marking.rename(new_ids);
        notices
    }

    /// Whether the action was about code that this student has now.
    pub fn has_code_of(&self, student: &str, action: &Action) -> bool {
        let mut codes = self.rows_of(student).iter().map(Row::code);
        codes.any(|code| !code.is_empty() && action.code.values().contains(&code))
    }

    /// The name that an action records. It is empty if it says no more than the id.
    pub fn name_for_action(&self, id: &str) -> String {
        let student = self.students.iter().find(|student| student.id == id && student.name != id);
        student.map(|student| student.name.clone()).unwrap_or_default()
    }

    /// The code that marking this part is about: one problem's, or for an assignment's manual part every problem's.
    pub fn code_for(&self, student: &str, part: &str) -> Code {
        self.rows_for(student, part).map(|row| (row.grading.problem.clone(), row.code())).collect()
    }

    /// Call it before an action is written.
    pub fn keep_code_for(&self, student: &str, part: &str, marking: &Marking) -> Result<()> {
        self.rows_for(student, part).try_for_each(|row| marking.keep_code(&row.code(), &self.texts_of(row)))
    }

    /// The actions that let what is marked stand for the code of these rows.
    pub fn confirmations(&self, marking: &Marking, is_chosen: impl Fn(&Row) -> bool) -> Vec<Draft> {
        let is_due = |own: &&Marked| {
            let mut changed = self
                .rows_for(&own.student, &own.part)
                .filter(|row| own.earlier_code.contains_key(&row.grading.problem));
            !own.earlier_code.is_empty() && changed.all(&is_chosen)
        };
        let draft = |Marked { student, part, .. }: &Marked| Draft {
            student: student.clone(),
            name: self.name_for_action(student),
            part: part.clone(),
            act: Act::Confirm,
            seen: marking.standing(student, part).iter().map(|action| action.id.clone()).collect(),
            code: self.code_for(student, part),
        };
        self.marked.iter().filter(is_due).map(draft).collect()
    }

    fn rows_for(&self, student: &str, part: &str) -> impl Iterator<Item = &Row> {
        self.rows_of(student)
            .iter()
            .filter(move |row| row.is_graded() && self.is_about(part, &row.grading.problem))
    }

    fn texts_of(&self, row: &Row) -> BTreeMap<String, String> {
        row.grading
            .files
            .iter()
            .filter_map(|file| Some((file.name.clone(), self.sources.get(&file.source)?.clone())))
            .collect()
    }
}

/// Whether it gives, says or finishes anything.
fn says_something(action: &Action) -> bool {
    match &action.act {
        Act::Item { given, .. } => *given,
        Act::Comment { text, .. } => !text.is_empty(),
        Act::Done { done } => *done,
        Act::Confirm => false,
    }
}

/// One student's part, with the actions on it that stand.
struct PartActions<'a> {
    report: &'a Report,
    marking: &'a Marking,
    student: &'a str,
    part: &'a str,
    actions: Vec<&'a Action>,
}

impl PartActions<'_> {
    fn marked(&self, notices: &mut Notices) -> Marked {
        let rubric = &self.marking.rubric;
        let mut marked = Marked {
            student: self.student.into(),
            part: self.part.into(),
            starts_at_zero: rubric.start_of(self.part) == Start::Zero,
            ..Marked::default()
        };
        // These are the actions on which the mark rests.
        let mut decisive = Vec::new();
        for item in rubric.items.iter().filter(|item| item.part == self.part) {
            let own = self.about(|act| matches!(act, Act::Item { item: id, .. } if *id == item.id));
            marked.conflicts.extend(conflict(&own, &format!("the item \"{}\"", item.text)));
            if !own.is_empty() && own.iter().all(|action| says_something(action)) {
                let lines = own.iter().flat_map(|action| self.lines_today(action)).sorted().dedup().collect();
                marked.annotations.push(self.annotation(Some(&item.id), &item.text, item.points, lines));
                decisive.push(own);
            }
        }
        for action in self.actions.iter().filter(|action| says_something(action)) {
            match &action.act {
                Act::Comment { text, .. } => {
                    marked.annotations.push(self.annotation(None, text, 0.0, self.lines_today(action)));
                    decisive.push(vec![action]);
                }
                Act::Item { item, .. } if rubric.item(item).is_none() => {
                    let path = self.marking.rubric_path();
                    let text = format!(
                        "{} no longer has the item `{item}`, so it does not count where it was given",
                        path.display()
                    );
                    notices.push(
                        Notice::new(Name::ItemGone, text).about(self.student, "").in_file(path.display()),
                    );
                }
                _ => {}
            }
        }
        let done = self.about(|act| matches!(act, Act::Done { .. }));
        marked.is_done = !done.is_empty() && done.iter().all(|action| says_something(action));
        marked.conflicts.extend(conflict(&done, "whether the student is done"));
        decisive.extend(marked.is_done.then_some(done));
        marked.earlier_code = self.earlier_code(&decisive);
        marked
    }

    fn annotation(&self, item: Option<&str>, text: &str, points: f64, lines: Vec<Lines>) -> Annotation {
        let in_cells = |lines: &Lines| {
            let mut rows = self.report.rows_for(self.student, self.part);
            let files = &rows.find(|row| row.grading.problem == lines.problem)?.grading.files;
            let text = self.report.sources.get(&files.iter().find(|file| file.name == lines.file)?.source)?;
            let place = notebook::place_of(&notebook::cells_of(text)?, lines.first, lines.last)?;
            Some(format!("{}, {place}", notebook::shown_name(&lines.file, text)))
        };
        let places = lines.iter().map(|own| in_cells(own).unwrap_or_else(|| own.to_string())).collect();
        Annotation { item: item.map(String::from), text: text.into(), points, lines, places }
    }

    fn about(&self, is_wanted: impl Fn(&Act) -> bool) -> Vec<&Action> {
        self.actions.iter().copied().filter(|action| is_wanted(&action.act)).collect()
    }

    /// Of each problem whose code has changed since it was marked. Any one of a list's actions may be for today's.
    fn earlier_code(&self, decisive: &[Vec<&Action>]) -> Code {
        let today = self.report.code_for(self.student, self.part);
        // A problem may have been renamed, or added with nothing handed in for it.
        let changes =
            |action: &Action| {
                let is_same = |problem: &String, code: &String| match action.code.get(problem) {
                    Some(seen) => seen == code,
                    None => code.is_empty() || action.code.values().contains(code),
                };
                let changed = today.iter().filter(|(problem, code)| !is_same(problem, code));
                Code::from_iter(changed.map(|(problem, _)| {
                    (problem.clone(), action.code.get(problem).cloned().unwrap_or_default())
                }))
            };
        let confirmations = self.about(|act| *act == Act::Confirm);
        if confirmations.iter().any(|action| changes(action).is_empty()) {
            return Code::new();
        }
        let outdated = decisive.iter().filter(|same| same.iter().all(|action| !changes(action).is_empty()));
        let Some(last) = outdated.flatten().max_by_key(|action| &action.at) else { return Code::new() };
        changes(confirmations.into_iter().chain([*last]).max_by_key(|action| &action.at).unwrap_or(last))
    }

    /// Its lines, moved to where they are in today's code. Those that are no longer there are left out.
    fn lines_today(&self, action: &Action) -> Vec<Lines> {
        let (Act::Item { lines, .. } | Act::Comment { lines, .. }) = &action.act else { return Vec::new() };
        let moved = |lines: &Lines| {
            let seen = action.code.get(&lines.problem)?;
            let rows = || self.report.rows_for(self.student, self.part);
            let row = rows()
                .find(|row| row.grading.problem == lines.problem)
                .or_else(|| rows().find(|row| row.code() == *seen))?;
            let files = &row.grading.files;
            let file =
                files.iter().find(|file| file.name == lines.file).or(files.iter().exactly_one().ok())?;
            let (first, last) = match row.code() == *seen {
                true => (lines.first, lines.last),
                false => follow(
                    self.marking.kept_code(seen)?.get(&lines.file)?,
                    self.report.sources.get(&file.source)?,
                    lines,
                )?,
            };
            Some(Lines { problem: row.grading.problem.clone(), file: file.name.clone(), first, last })
        };
        lines.iter().filter(|lines| (1..=lines.last).contains(&lines.first)).filter_map(moved).collect()
    }
}

/// In words, if the actions disagree.
fn conflict(actions: &[&Action], about: &str) -> Option<String> {
    let markers = actions.iter().map(|action| &action.by).sorted().dedup().join(" and ");
    (!actions.iter().map(|action| says_something(action)).all_equal())
        .then(|| format!("{markers} on {about}"))
}

/// The first and the last of these lines that are still in the new text, by their numbers there.
fn follow(old: &str, new: &str, lines: &Lines) -> Option<(usize, usize)> {
    let [old, new] = [old, new].map(|text| source::lines(text).map(str::trim).collect_vec());
    let kept = capture_diff_slices(Algorithm::Patience, &old, &new).into_iter().flat_map(|step| match step {
        DiffOp::Equal { old_index, new_index, len } => {
            (old_index + 1..old_index + 1 + len).zip(new_index + 1..)
        }
        _ => (0..0).zip(0..),
    });
    kept.filter(|(old, _)| (lines.first..=lines.last).contains(old))
        .map(|(_, new)| new)
        .minmax()
        .into_option()
}

impl Marked {
    /// The sum of its items, unless none of them has any points.
    pub fn points(&self) -> Option<f64> {
        let points = self.annotations.iter().map(|own| own.points).filter(|points| *points != 0.0);
        points.reduce(|sum, more| rounded(sum + more))
    }
}
