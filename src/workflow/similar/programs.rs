//! Which files are compared: each hand-in's program, and the starter code that is ignored in it.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use super::super::session::{ClassLocation, Session};
use super::reader::Reader;
use crate::archive::is_zip;
use crate::digest::Digest;
use crate::language::Languages;
use crate::language::sources::SourceFile;
use crate::notice::{Name, Notice};
use crate::problem::parts::Part;
use crate::problem::{self, Problem};
use crate::similarity::{Class, File, Program, Starter};
use crate::source::ipynb;
use crate::submission::{self, Candidate, Fate, FateKind, Submission};
use crate::text::list;

const FILES_NAMED: usize = 20;

/// The class has no programs yet. What the problem supplies is starter code too.
pub fn class_for(problem: &Problem, starter: &Starter, reader: &Reader) -> Class {
    let built = problem.build.iter().flat_map(|build| &build.supplied);
    let tests = problem.parts.iter().flat_map(Part::files);
    let supplied = problem
        .supplied
        .values()
        .flatten()
        .chain(built)
        .chain(tests)
        .chain(&problem.starter)
        .unique_by(|file| &file.path);
    let mut starter = starter.clone();
    starter.add(&reader.read(&problem.id, supplied.filter(|file| is_code(&problem.languages, file))));
    Class { problem: problem.id.clone(), programs: Vec::new(), starter }
}

fn is_code(languages: &Languages, file: &SourceFile) -> bool {
    ipynb::is_ipynb(&file.name) || languages.all().any(|language| language.has_code(&file.name))
}

/// A file, all the files of a folder, or the sources in a zip.
pub fn base_files(session: &mut Session, reader: &Reader, path: &Path) -> Result<Vec<File>> {
    path.metadata().with_context(|| format!("cannot read the starter code in {}", path.display()))?;
    let mut found =
        if path.is_dir() { problem::files_below(path) } else { vec![SourceFile::at(path.into())] };
    if path.is_file() && is_zip(path) {
        let folder = session.scratch.fresh_folder()?;
        let own = folder.join("starter");
        std::fs::create_dir(&own).and_then(|()| std::fs::copy(path, own.join("starter.zip")))?;
        let problems = std::mem::take(&mut session.problems);
        let layout = "{id}/*".parse().map_err(anyhow::Error::msg)?;
        let class =
            session.find_class(&ClassLocation { layout: Some(&layout), ..ClassLocation::at(&folder) });
        session.problems = problems;
        found = class?
            .submissions
            .into_iter()
            .flat_map(|own| own.candidates)
            .flat_map(|own| own.program)
            .flat_map(|sources| sources.files)
            .collect();
    } else if found.iter().any(|file| is_code(&session.course.languages, file)) {
        found.retain(|file| is_code(&session.course.languages, file));
    }
    let files = reader.read(&path.display().to_string(), found.iter());
    if files.is_empty() {
        bail!("there is no starter code in {}", path.display());
    }
    Ok(files)
}

/// Those of the rivals too, since only grading shows which program counts. A second copy of a file is left out.
fn files_of(submission: &Submission) -> Vec<SourceFile> {
    if let [Candidate { program: Ok(only), .. }] = &submission.candidates[..] {
        return only.files.clone();
    }
    let mut files = Vec::new();
    for Candidate { folder, program, .. } in &submission.candidates {
        let own = program.iter().flat_map(|sources| &sources.files);
        files.extend(
            own.map(|file| SourceFile { name: format!("{folder}{}", file.name), path: file.path.clone() }),
        );
    }
    files.into_iter().unique_by(|file| Digest::of_file(&file.path).ok()).collect()
}

pub fn add_programs(
    classes: &mut [Class],
    class: &submission::Class,
    against: Option<&Path>,
    session: &mut Session,
    reader: &Reader,
) {
    let mut groups = HashSet::new();
    let mut handed_in = Vec::new();
    for submission in class.submissions.iter().filter(|submission| !submission.submitted.absent) {
        let student = &class.students[submission.student];
        let authors = &submission.submitted.authors;
        let sources = match submission.program() {
            Ok(sources) => sources,
            Err(fault) => {
                let notice = Notice::new(Name::NotCompared, "a hand-in has no program to compare");
                session
                    .warnings
                    .push(notice.about(&student.id, &student.name).with_detail(fault.to_string()));
                continue;
            }
        };
        // Each member of a group has the group's program, which must not be compared with itself.
        let paths = sources.files.iter().map(|file| &file.path).collect_vec();
        if authors.is_empty() || groups.insert((submission.problem, authors, paths)) {
            handed_in.push(submission);
        }
    }
    let languages = &session.course.languages;
    let is_source = |file: &&Fate| {
        matches!(file.kind, FateKind::Stray | FateKind::PassedOver) && languages.of_file(&file.path).is_some()
    };
    let unread = list(
        class
            .fates
            .iter()
            .map(|(_, fate)| fate)
            .filter(is_source)
            .map(|file| format!("`{}` {}", file.path, file.reason))
            .unique(),
        FILES_NAMED,
    );
    if !unread.is_empty() {
        session
            .warnings
            .push(Notice::new(Name::NotCompared, format!("these sources are not compared: {unread}")));
    }
    let program = |submission: &Submission| {
        let student = &class.students[submission.student];
        let submitted = &submission.submitted;
        let languages =
            session.problems.get(submission.problem).map_or(&session.course.languages, |own| &own.languages);
        let files = files_of(submission);
        let has_code = files.iter().any(|file| is_code(languages, file));
        let own = files.iter().filter(|file| !has_code || is_code(languages, file));
        let others = submitted.authors.iter().filter(|author| **author != student.id);
        let program = Program {
            authors: [&student.id].into_iter().chain(others).cloned().collect(),
            name: submitted.group.clone().unwrap_or_else(|| student.name.clone()),
            group: submitted.group.clone(),
            against: against.map(|path| path.display().to_string()),
            files: reader.read(&student.label(), own),
        };
        (submission.problem, program)
    };
    for (problem, program) in handed_in.into_par_iter().map(program).collect::<Vec<_>>() {
        classes[problem].programs.push(program);
    }
}
