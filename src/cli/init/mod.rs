//! `grader init`.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};

use super::{Exit, console};
use crate::course::COURSE_FILE;
use crate::results::quoted;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/cli/init/starter");
static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SUBMISSIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/submissions");
static COURSEWORK: Dir = include_dir!("$CARGO_MANIFEST_DIR/coursework");

/// Create a course folder, or add a new problem to one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader init course --example\n  grader init --problem pairs")]
pub struct Args {
    /// The course folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Create the example course, with several problems and a class, instead of one small problem
    #[arg(long)]
    example: bool,
    /// Only add problems/ID, a small working problem for you to edit
    #[arg(long, value_name = "ID", conflicts_with = "example")]
    problem: Option<String>,
}

type Files = Vec<(PathBuf, &'static [u8])>;

pub fn run(args: Args) -> Result<Exit> {
    let problems = args.dir.join("problems");
    let submissions = args.dir.join("submissions");
    let mut files = Files::new();
    let id = args.problem.as_deref().unwrap_or("sum");
    let is_plain = !id.is_empty() && !id.starts_with('.') && !id.contains('/');
    ensure!(is_plain, "`{id}` cannot be a problem's id; choose a plain folder name, such as pairs");
    if args.example {
        add(&PROBLEMS, &problems, &mut files);
        add(&SUBMISSIONS, &submissions, &mut files);
        add(&COURSEWORK, &args.dir.join("coursework"), &mut files);
    } else {
        add(&STARTER, &problems.join(id), &mut files);
    }
    if args.problem.is_none() && !args.dir.join(COURSE_FILE).exists() {
        let settings =
            if args.example { include_str!("../../../grader.toml") } else { include_str!("course.toml") };
        files.push((args.dir.join(COURSE_FILE), settings.as_bytes()));
    }
    if args.problem.is_none() && !args.example && !submissions.exists() {
        let solution = include_bytes!("starter/solutions/accepted/sum.py");
        files.push((submissions.join("example-student/sum.py"), solution));
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        anyhow::bail!("{} already exists, so nothing was written", path.display());
    }
    files.iter().try_for_each(|(path, content)| {
        create(path, content).with_context(|| format!("cannot write {}", path.display()))
    })?;
    let mut next = if args.example {
        "grader grade".into()
    } else {
        format!("grader verify {}", quoted(&format!("problems/{id}")))
    };
    if args.dir != Path::new(".") {
        next = format!("cd {} && {next}", quoted(&args.dir.to_string_lossy()));
    }
    console::note(&format!("Wrote {} files. Next, run: {next}", files.len()));
    Ok(Exit::Done)
}

fn add(folder: &'static Dir, root: &Path, files: &mut Files) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(child) => add(child, root, files),
            DirEntry::File(file) => files.push((root.join(file.path()), file.contents())),
        }
    }
}

fn create(path: &Path, content: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mode = if content.starts_with(b"#!") { 0o777 } else { 0o666 };
    File::options().write(true).create_new(true).mode(mode).open(path)?.write_all(content)
}
