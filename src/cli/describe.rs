//! `grader schema`, `completions` and `man`: the grader described to other programs.

use anyhow::Result;
use clap_mangen::Man;
use schemars::schema_for;

use super::{Exit, console};
use crate::course::CourseSettings;
use crate::marking::RubricSettings;
use crate::problem::Manifest;
use crate::results::StoredReport;

/// Print a JSON Schema, for editors and scripts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader schema manifest > problem.schema.json")]
pub struct SchemaArgs {
    /// Which file the schema describes
    #[arg(value_enum)]
    of: Document,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    /// problem.toml
    Manifest,
    /// report.json
    Report,
    /// grader.toml
    Course,
    /// rubric.toml, in an assignment's folder of marking
    Rubric,
}

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader completions bash > grader.bash")]
pub struct CompletionArgs {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader man > grader.1")]
pub struct ManArgs {}

pub fn schema(args: SchemaArgs) -> Result<Exit> {
    let schema = match args.of {
        Document::Manifest => schema_for!(Manifest),
        Document::Report => schema_for!(StoredReport),
        Document::Rubric => schema_for!(RubricSettings),
        Document::Course => schema_for!(CourseSettings),
    };
    console::print_json(&schema).map(|()| Exit::Done)
}

pub fn completions(args: CompletionArgs, mut root: clap::Command) -> Result<Exit> {
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "grader", &mut script);
    console::print_raw(|out| out.write_all(&script)).map(|()| Exit::Done)
}

/// One page with a section for each command, so that there is one file to install.
pub fn man(root: clap::Command) -> Result<Exit> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let page = Man::new(root.clone());
    let mut roff = Vec::new();
    page.render_title(&mut roff)?;
    page.render_name_section(&mut roff)?;
    page.render_synopsis_section(&mut roff)?;
    page.render_options_section(&mut roff)?;
    let mut roff = String::from_utf8(roff)?;
    let escaped = |line: &str| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-"));
    let verbatim = |text: String| format!(".nf\n{}.fi\n", String::from_iter(text.lines().map(escaped)));
    let description = root.get_after_help().map(ToString::to_string).unwrap_or_default();
    roff += &format!(".SH DESCRIPTION\n{}", verbatim(description));
    for command in root.get_subcommands() {
        let help = command.clone().term_width(70).next_line_help(true).render_long_help().to_string();
        roff += &format!(".SH \"GRADER {}\"\n{}", command.get_name().to_uppercase(), verbatim(help));
    }
    console::print_raw(|out| out.write_all(roff.as_bytes())).map(|()| Exit::Done)
}
