//! `grader --help` leaves no command out of its groups.

use itertools::Itertools;

use crate::support::Course;

#[test]
fn the_groups_list_each_command_of_the_manual_page_once_and_each_has_an_example() {
    let course = Course::new();
    let help = course.run("--help").exits(0).stdout;
    let lists = help.split("\n\n").filter_map(|block| Some(block.split_once(" Commands:\n")?.1));
    let entries = lists.flat_map(str::lines).filter(|line| !line.starts_with("   "));
    let listed = entries.filter_map(|line| line.split_whitespace().next()).sorted().collect_vec();

    let manual = course.run("man").exits(0).stdout.to_lowercase();
    let sections = manual.lines().filter_map(|line| line.strip_prefix(".sh \"grader ")?.strip_suffix('"'));
    // Only the handouts' scripts call `autograde`, so it is hidden.
    let commands = sections.filter(|name| *name != "autograde").collect_vec();
    assert_eq!(listed, commands.iter().copied().chain(["help"]).sorted().collect_vec());
    for command in commands {
        course.run(&format!("help {command}")).exits(0).says(&["Example", &format!("grader {command}")]);
    }
}
