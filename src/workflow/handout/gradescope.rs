//! `autograder.zip`: whole problems, with the binary and the two scripts that Gradescope runs.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::folder::{self, Files};
use super::options::Options;
use crate::data::Data;
use crate::export::handout::{self as texts, Needs};
use crate::notice::{Name, Notice, Notices};
use crate::problem::{self, Refused, files_below};
use crate::submission::HANDOUT_BINARY;
use crate::units::Size;
use crate::workflow::autograde::{SETTINGS_FILE, Settings};
use crate::workflow::session::Session;

const ZIP_FILE: &str = "autograder.zip";
/// The default container has 768 MB, of which the grader needs a little.
const MOST_MEMORY: Size = Size::mib(640);
/// Hidden files are clutter, but for this one of a package.
const TIME_LIMIT_FILE: &str = ".timelimit";

pub fn files(
    session: &Session,
    options: &Options,
    needs: &Needs,
    binary: Data,
    notices: &mut Notices,
) -> Result<Files> {
    let mut all = Files::new();
    let mut paths = Vec::new();
    for problem in &session.problems {
        let top = format!("problems/{}", problem.id);
        let time_limit = (TIME_LIMIT_FILE.to_owned(), problem.folder.join(TIME_LIMIT_FILE));
        let own = files_below(&problem.folder).into_iter().map(|file| (file.name, file.path));
        for (name, path) in own.chain(Some(time_limit).filter(|(_, path)| path.is_file())) {
            all.insert(format!("{top}/{name}"), Data::of_file(&path)?);
        }
        paths.push(PathBuf::from(top));
        if problem.memory_limit > MOST_MEMORY {
            let text = format!(
                "its memory limit of {} does not fit Gradescope's default container; choose a larger one in the \
                 autograder's settings",
                problem.memory_limit
            );
            notices.push(Notice::new(Name::ContainerTooSmall, text).in_problem(&problem.id));
        }
    }
    ensure_is_whole(session, options, &all, &paths)?;

    let settings = Settings {
        problems: paths,
        languages: session.course.languages.changes(),
        encoding: session.course.encoding,
        time_limit: options.problems.time_limit,
        memory_limit: options.problems.memory_limit,
    };
    let own = [
        (SETTINGS_FILE, Some(serde_json::to_string_pretty(&settings)?)),
        ("setup.sh", Some(texts::setup_script(needs))),
        ("run_autograder", Some(texts::RUN_AUTOGRADER.into())),
        ("requirements.txt", texts::requirements(needs)),
    ];
    all.extend(
        own.into_iter().filter_map(|(name, text)| Some((name.into(), Data::from_bytes(text?.as_bytes())))),
    );
    all.insert(HANDOUT_BINARY.into(), binary);

    let path = session.scratch.fresh_path();
    let mut zip = ZipWriter::new(File::create(&path)?);
    for (name, data) in &all {
        // Packing the binary would take longer than uploading it.
        let method =
            if name == HANDOUT_BINARY { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let mode = if folder::is_program(data)? { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method).unix_permissions(mode))?;
        std::io::copy(&mut data.reader()?, &mut zip)?;
    }
    zip.finish()?;
    Ok(Files::from([(ZIP_FILE.into(), Data::of_file(&path)?)]))
}

/// A manifest may name a file outside its folder, which the zip would lack.
fn ensure_is_whole(session: &Session, options: &Options, all: &Files, paths: &[PathBuf]) -> Result<()> {
    let place = session.scratch.fresh_folder()?;
    folder::write_all(&place, all)?;
    let paths = Vec::from_iter(paths.iter().map(|path| place.join(path)));
    let loaded = problem::load(&problem::Request {
        paths: &paths,
        course: &session.course,
        time_limit: options.problems.time_limit,
        memory_limit: options.problems.memory_limit,
        scratch: &session.scratch,
        needs_tests: true,
    })?;
    let advice = "uses a file that is hidden or outside its folder; put a copy of it into the folder";
    if let Some(Refused { id, mistakes, .. }) = loaded.refused.first() {
        let why = mistakes.iter().map(|own| own.to_string().replace(&format!("{}/", place.display()), ""));
        bail!("nothing was written, since {id} {advice}\n{}", Vec::from_iter(why).join("\n"));
    }
    for (copy, problem) in loaded.problems.iter().zip(&session.problems) {
        let is_same = copy.fingerprint().problem == problem.fingerprint().problem;
        ensure!(is_same, "nothing was written, since {} {advice}", problem.id);
    }
    Ok(())
}
