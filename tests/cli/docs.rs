//! The manual is true: its commands run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::browser::Browser;
use crate::marking_page_support::{MarkingPage, Served};
use crate::slurm::needs_slurm;
use crate::support::{Course, GRADER, Ran, course_venv, needs, path_with, repository, zip};

fn pages() -> Vec<PathBuf> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository().join("README.md")])
        .collect()
}

/// The bundled course, with the Moodle download that the pages speak of.
fn course(page: &str) -> Course {
    // Only the README needs the slow tests of Fire. The others share no cache, since one of them clears it.
    let course = if page == "README.md" { Course::example().with_shared_cache() } else { Course::example() };
    let [ada, bo, eli] = ["ada-quill/knights.py", "bo-tinker/knights.py", "eli-ferris/knights.rs"]
        .map(|file| course.read(&format!("submissions/{file}")));
    let download = zip(&[
        ("Ada Quill_101_assignsubmission_file/knights.py", ada.as_bytes()),
        ("Bo Tinker_102_assignsubmission_file/knights.py", bo.as_bytes()),
        ("Eli Ferris_103_assignsubmission_file/knights.rs", eli.as_bytes()),
    ]);
    course.write("download.zip", download);
    course
}

/// Runs a `grader mark` line, and presses keys on its page. What stands in quotes is typed.
fn mark(course: &Course, block: &str, keys: &str) {
    let served = Served::start(course, block.trim().strip_prefix("grader mark ").unwrap());
    let mut page = MarkingPage::open(Browser::blank(), &served);
    for (index, piece) in keys.split('"').enumerate().filter(|(_, piece)| !piece.trim().is_empty()) {
        if index % 2 == 0 { page.press(piece.trim()) } else { page.browser.enter(piece) }
    }
}

fn follow(page: &str) {
    let (course, text) = (course(page), fs::read_to_string(repository().join(page)).unwrap());
    let mut path = path_with(Path::new(GRADER).parent().unwrap());
    let pieces: Vec<_> = text.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let (kind, block) = pair[1].split_once('\n').unwrap();
        let note = pair[0]
            .trim_end()
            .lines()
            .last()
            .and_then(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->")?.split_once(": "));
        let runs = match note {
            Some(("file", name)) => {
                course.write(name, block);
                false
            }
            Some(("needs", "slurm")) => {
                needs_slurm();
                true
            }
            Some(("needs", "the course's Python")) => {
                path = [course_venv().join("bin").into(), path].join(":".as_ref());
                true
            }
            Some(("needs", tool)) => {
                needs(&[tool]);
                true
            }
            Some(("keys", keys)) => {
                mark(&course, block, keys);
                false
            }
            Some(("in", "checkout")) => false,
            _ => {
                assert_ne!(kind, "toml", "{page} shows a manifest that is never read");
                kind == "sh"
            }
        };
        for line in block.replace("\\\n", " ").lines().filter(|_| runs) {
            let status = line.rsplit_once("exits ").and_then(|(_, status)| status.parse().ok()).unwrap_or(0);
            let ran =
                Ran::from(course.program("bash").args(["-c", line]).env("PATH", &path).output().unwrap());
            assert_eq!(ran.status, Some(status), "{page}: {line}\n{}\n{}", ran.stdout, ran.stderr);
        }
    }
    // A manifest that no command of the page uses must still be sound. Only the problems are read before this fails.
    course.run("grade problems nowhere").exits(2).says(&["cannot read the submissions in nowhere"]);
}

macro_rules! pages_with_commands {
    ($($name:ident: $page:literal,)*) => {
        const FOLLOWED: &[&str] = &[$($page),*];
        $(#[test] #[ignore = "slow, and needs the tools that the page uses"] fn $name() { follow($page) })*
    };
}

pages_with_commands! {
    the_readme_runs: "README.md",
    the_tutorial_runs: "docs/tutorial.md",
    the_grading_page_runs: "docs/grading.md",
    the_submissions_page_runs: "docs/submissions.md",
    the_reference_of_commands_runs: "docs/commands.md",
    the_course_page_runs: "docs/course.md",
    the_handout_page_runs: "docs/handout.md",
    the_notebooks_page_runs: "docs/notebooks.md",
    the_prompts_page_runs: "docs/prompts.md",
    the_linters_page_runs: "docs/linters.md",
    the_sql_page_runs: "docs/sql.md",
    the_uploads_page_runs: "docs/uploads.md",
    the_coursework_page_runs: "docs/coursework.md",
    the_unit_tests_page_runs: "docs/unit-tests.md",
    the_similarity_page_runs: "docs/similarity.md",
    the_mistakes_page_runs: "docs/mistakes.md",
    the_page_of_marking_files_runs: "docs/marking-files.md",
    the_problems_page_runs: "docs/problems.md",
    the_manifest_page_runs: "docs/manifest.md",
    the_languages_page_runs: "docs/languages.md",
    the_time_limits_page_runs: "docs/time-limits.md",
    the_packages_page_runs: "docs/packages.md",
    the_sandbox_page_runs: "docs/sandbox.md",
    the_reports_page_runs: "docs/reports.md",
    the_clusters_page_runs: "docs/clusters.md",
    the_performance_page_runs: "docs/performance.md",
}

#[test]
fn no_page_has_commands_that_are_not_run_or_links_that_lead_nowhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let has_commands = text.contains("```sh") || text.contains("```toml");
        assert!(!has_commands || FOLLOWED.iter().any(|followed| page.ends_with(followed)), "{page:?}");
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (name, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let is_there = file.exists() && (anchor.is_empty() || anchors(&file).contains(&anchor.into()));
            assert!(is_there, "{page:?} links to {target}");
        }
    }
}

/// What the headings of a page are called in a link.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    headings.map(|(_, heading)| heading.replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn every_help_has_an_example_and_the_manual_page_has_every_command() {
    let course = Course::new();
    let help = course.run("--help").exits(0).says(&["Example"]).stdout;
    let manual = course.run("man").exits(0).stdout;
    let groups = help.split("Commands:\n").skip(1).map(|rest| rest.split("\n\n").next().unwrap());
    let listed = groups.flat_map(str::lines).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> =
        listed.map(|line| line.split_whitespace().next().unwrap()).filter(|name| *name != "help").collect();
    for one_of_each_group in ["grade", "check", "verify", "doctor"] {
        assert!(commands.contains(&one_of_each_group), "{commands:?}");
    }
    for command in commands {
        course.run(&format!("{command} --help")).exits(0).says(&["Example", &format!("grader {command}")]);
        assert!(manual.contains(&format!("GRADER {}", command.to_uppercase())));
    }
    course.run("completions bash").exits(0).says(&["--fail-fast"]);
}
