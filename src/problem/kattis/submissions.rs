//! A package's example submissions, as the problem's solutions.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::labels::Labels;
use super::programs::program;
use super::yaml::Node;
use super::{Reader, language_ids};
use crate::notice::Name;
use crate::problem::folders::children;
use crate::problem::package::{mistake, runnable, start_of};
use crate::problem::{Code, Program, Solution};

const LABELS: &str = "submissions.yaml";
/// How much of each source is searched for tags.
const SEARCHED_BYTES: u64 = 256 * 1024;

impl Reader<'_> {
    pub(super) fn read_submissions(&mut self, has_full_score: bool) -> Result<()> {
        let top = self.root.join("submissions");
        let file = Node::read(&top.join(LABELS), str::to_owned)?;
        let labels = Labels::new(&file, self.metadata.version, has_full_score)?;
        let programs_in = |path: PathBuf| if path.is_dir() { children(&path) } else { vec![path] };
        let paths = children(&top).into_iter().flat_map(programs_in);
        let mut unlabelled = Vec::new();
        let mut strays = Vec::new();
        for path in paths.filter(|path| *path != top.join(LABELS)) {
            let name = path.strip_prefix(&top)?.to_string_lossy().into_owned();
            let Some(program) = self.submission(&path, &name, &labels)? else {
                strays.push(name);
                continue;
            };
            let files = program.code.sources().into_iter().flat_map(|sources| &sources.files);
            let source: Vec<_> = files.map(|file| start_of(&file.path, SEARCHED_BYTES)).collect();
            let Some(expected) = labels.expectation(&name, &source.join("\n"), &mut self.problem)? else {
                unlabelled.push(name);
                continue;
            };
            match runnable(program, &self.problem.languages) {
                Ok(program) => {
                    self.problem.solutions.push(Solution { program: self.with_constants(program)?, expected })
                }
                Err(why) => self.problem.warn(Name::NotRun, format!("the solution {name} is not run: {why}")),
            }
        }
        let text = "these solutions are in no known language, and are not run";
        self.problem.warn_of(Name::NotRun, text, &strays);
        let text = "these solutions have no expected verdict, and are not run";
        self.problem.warn_of(Name::NotRun, text, &unlabelled);
        Ok(())
    }

    fn submission(&self, path: &Path, name: &str, labels: &Labels) -> Result<Option<Program>> {
        let languages = &self.problem.languages;
        let language = labels.setting(name, "language")?.and_then(|code| match code {
            "python3" => languages.of_file("main.py").map(|language| language.id.clone()),
            _ => language_ids(code).pop(),
        });
        let mut program = program(path, name.into(), language, languages);
        if let Some(Program { code: Code::Sources(sources), .. }) = &mut program
            && let Some(entry) = labels.setting(name, "entrypoint")?
            && path.is_dir()
            && languages.get(&sources.language).is_some()
        {
            // For Java it is a class, perhaps with its package.
            let class = entry.rsplit('.').next().map(|class| format!("{class}.java")).unwrap_or_default();
            let is_entry = |name: &str| name == entry || Path::new(name).ends_with(&class);
            let Some(file) = sources.files.iter().find(|file| is_entry(&file.name)) else {
                let message = format!("this has no `{entry}`, which {LABELS} makes its entry point");
                return Err(mistake(path, message, ""));
            };
            sources.entry = Some(file.name.clone());
        }
        Ok(program)
    }
}
