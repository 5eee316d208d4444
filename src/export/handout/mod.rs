//! The files that explain a handout and start the grader: its README, and the scripts for other services.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::submission::HANDOUT_TESTS;
use crate::text::printable;
use crate::units::count;

pub const CLASSROOM_TEXT: &str = include_str!("autograder.py");
pub const RUN_AUTOGRADER: &str = include_str!("run_autograder");

/// What a machine must have for some problems.
#[derive(Default)]
pub struct Needs {
    /// Debian's and Ubuntu's packages.
    pub apt: BTreeSet<String>,
    /// Commands whose package is taken to have their name.
    pub commands: BTreeSet<String>,
    /// Lines of a requirements file.
    pub pip: BTreeSet<String>,
}

/// What the README says of one problem.
pub struct Outline {
    pub id: String,
    pub title: String,
    /// Where its statement and its starter are. It is empty, or ends with `/`.
    pub folder: String,
    pub statement: Option<String>,
    pub hand_in: Vec<String>,
    pub visible: usize,
    pub hidden: usize,
}

pub fn readme(problems: &[Outline], needs: &Needs, has_binary: bool) -> String {
    let line = |own: &Outline| {
        let mut line = format!("- **{}**.", printable(&own.title));
        if let Some(statement) = &own.statement {
            line += &format!(" Read `{}{statement}`.", own.folder);
        }
        line += &match &own.hand_in[..] {
            [] => format!(" Name your program after `{}`.", own.id),
            names => format!(" Hand in {}.", names.iter().map(|name| format!("`{name}`")).join(" and ")),
        };
        line + &format!(
            " It has {} here, and {}.",
            count(own.visible, "test"),
            count(own.hidden, "hidden one")
        )
    };
    let version = env!("CARGO_PKG_VERSION");
    let (getting, command) = match has_binary {
        true => {
            ("The grader is the file `grader` in this folder.".to_owned(), "chmod +x grader\n./grader check")
        }
        false => (
            format!(
                "Get grader {version} or later from your teacher. Install its package with \
                 `sudo apt install ./grader_*.deb`,\nor copy the one file `grader` into `~/.local/bin`."
            ),
            "grader check",
        ),
    };
    let mut installing = Vec::new();
    let packages =
        needs.apt.iter().map(String::as_str).chain((!needs.pip.is_empty()).then_some("python3-venv"));
    let packages = words(packages.chain(needs.commands.iter().map(String::as_str)));
    if !packages.is_empty() {
        installing.push(format!("sudo apt install {packages}"));
    }
    if !needs.pip.is_empty() {
        installing.push("python3 -m venv ~/course-python && . ~/course-python/bin/activate".into());
        installing.push(format!("pip install -r {HANDOUT_TESTS}/requirements.txt"));
    }
    let installing = match installing.is_empty() {
        true => "You also need the compiler of your language.".into(),
        false => format!(
            "On Ubuntu or Debian, this installs what the tests need:\n\n```sh\n{}\n```",
            installing.join("\n")
        ),
    };
    fill(
        include_str!("README.md"),
        &[
            ("getting", &getting),
            ("installing", &installing),
            ("command", command),
            ("problems", &problems.iter().map(line).join("\n")),
        ],
    )
}

/// For Gradescope.
pub fn setup_script(needs: &Needs) -> String {
    let mut apt = needs.apt.clone();
    if !needs.pip.is_empty() {
        apt.insert("python3-venv".into());
    }
    let apt = words(apt.iter().map(String::as_str));
    let commands = words(needs.commands.iter().map(String::as_str));
    include_str!("setup.sh")
        .replace("packages=()", &format!("packages=({apt})"))
        .replace("commands=()", &format!("commands=({commands})"))
}

/// For GitHub Actions.
pub fn workflow(needs: &Needs) -> String {
    let packages = words(needs.apt.iter().chain(&needs.commands).map(String::as_str));
    fill(include_str!("check.yml"), &[("packages", &packages)])
}

pub fn requirements(needs: &Needs) -> Option<String> {
    (!needs.pip.is_empty()).then(|| needs.pip.iter().map(|line| format!("{line}\n")).collect())
}

/// As words of a shell's line.
fn words<'a>(all: impl Iterator<Item = &'a str>) -> String {
    all.unique().filter_map(|word| shlex::try_quote(&printable(word)).ok().map(String::from)).join(" ")
}

fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.into(), |text: String, (key, value)| text.replace(&format!("@{key}@"), value))
}
