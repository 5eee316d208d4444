//! `grader --help`, with the commands in groups. clap itself can list them under only one heading.

use clap::{Command, Subcommand};

/// Help is wrapped here even on a wider terminal.
pub const WIDTH: usize = 100;

/// The commands that one kind of user needs.
pub struct Group {
    heading: &'static str,
    has: fn(&str) -> bool,
}

impl Group {
    pub fn of<Commands: Subcommand>(heading: &'static str) -> Self {
        Self { heading, has: Commands::has_subcommand }
    }
}

/// A command that is in none of the groups is listed after them, so none can be left out.
pub fn grouped(root: Command, groups: &[Group]) -> Command {
    let mut lists = String::new();
    for group in groups {
        lists += &list(&root, group.heading, group.has);
    }
    lists += &list(&root, "Other Commands", |name| !groups.iter().any(|group| (group.has)(name)));
    let options = heading(&root, "Options");
    root.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{lists}{options}\n{{options}}{{after-help}}"
    ))
}

/// clap draws the list, so that it is wrapped and styled as all other help is.
fn list(root: &Command, title: &str, has: impl Fn(&str) -> bool) -> String {
    let shown = root.get_subcommands().filter(|command| !command.is_hide_set() && has(command.get_name()));
    let mut group = Command::new("grader").max_term_width(WIDTH).disable_help_subcommand(!has("help"));
    group = group.subcommands(shown.cloned()).help_template("{subcommands}");
    format!("{}\n{}\n", heading(root, title), group.render_help().ansi())
}

fn heading(root: &Command, title: &str) -> String {
    let style = root.get_styles().get_header();
    format!("{style}{title}:{style:#}")
}
