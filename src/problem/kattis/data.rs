//! [`Folder`]: the tree below `data/`, with the tests that it holds and the settings they inherit.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::generators::{self, GeneratorSettings};
use super::yaml::Node;
use super::{METADATA, Reader, Version, comparison};
use crate::files;
use crate::notice::Name;
use crate::problem::folders::{children, files_below};
use crate::problem::package::{ensure_is_data, mistake};
use crate::problem::{Origin, Test};

/// Links to folders can make the tree endless.
const DEEPEST: usize = 16;
const MOST_ENTRIES: usize = 200_000;

const KEYS: &str = "on_reject accept_score reject_score range grading grader_flags output_validator_flags \
    input_validator_flags max_score score_aggregation require_pass scoring args output_validator_args \
    input_validator_args answer_validator_args full_feedback static_validation_score static_validator_args \
    static_validation input_visualizer_args output_visualizer_args hint description";
/// Folders of `data/` that test the validators rather than submissions.
const NOT_JUDGED: &[&str] = &["invalid_", "valid_output", "bad", "fuzz", "testing_tool_test"];

pub struct Folder {
    /// Its path below `data/`.
    pub name: String,
    pub settings: Settings,
    pub has_settings_file: bool,
    pub children: Vec<Child>,
}

pub enum Child {
    /// An index into the problem's tests.
    Test(usize),
    Folder(Folder),
}

/// The settings files that apply somewhere, from `data/` inwards.
#[derive(Clone)]
pub struct Settings(Vec<Node>);

impl Settings {
    pub fn own(&self) -> &Node {
        &self.0[self.0.len() - 1]
    }

    /// From the nearest file that has any of these spellings of a key.
    pub fn inherited(&self, keys: &[&str]) -> Option<&Node> {
        self.0.iter().rev().find_map(|file| keys.iter().find_map(|key| file.get(key)))
    }

    /// The arguments for the program of this name, which may be given to each program by its name.
    fn arguments(&self, keys: &[&str], program: &str) -> Result<Vec<String>> {
        let Some(node) = self.inherited(keys) else { return Ok(Vec::new()) };
        let file = Path::new(program);
        let names = [file.file_name(), file.file_stem()]
            .map(|name| name.and_then(|name| name.to_str()).unwrap_or_default());
        let own = match node.get("flags") {
            _ if !node.is_map() => Some(node),
            Some(flags) => {
                let name = node.read_key("name", Node::text)?;
                (program.is_empty() || name.is_none_or(|name| names.contains(&name))).then_some(flags)
            }
            None => names.iter().find_map(|name| node.get(name)),
        };
        own.map_or(Ok(Vec::new()), Node::words)
    }
}

impl Folder {
    pub fn subfolders(&self) -> impl Iterator<Item = &Folder> {
        self.children
            .iter()
            .filter_map(|child| if let Child::Folder(folder) = child { Some(folder) } else { None })
    }

    pub fn subfolder(&self, name: &str) -> Option<&Folder> {
        self.subfolders().find(|folder| folder.name == name)
    }

    /// Itself and every folder below it.
    pub fn all(&self) -> Vec<&Folder> {
        [self].into_iter().chain(self.subfolders().flat_map(Folder::all)).collect()
    }

    /// Every test below it.
    pub fn tests(&self) -> Vec<usize> {
        let below = |child: &Child| match child {
            Child::Test(index) => vec![*index],
            Child::Folder(folder) => folder.tests(),
        };
        self.children.iter().flat_map(below).collect()
    }
}

struct Walk {
    generator_settings: GeneratorSettings,
    entries: usize,
    passed_over: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn read_data(&mut self) -> Result<Folder> {
        let path = self.root.join("data");
        let generator_settings = GeneratorSettings::read(self.root, &self.constants)?;
        let mut walk = Walk { generator_settings, entries: 0, passed_over: Vec::new() };
        let data = self.read_folder(&path, String::new(), Settings(Vec::new()), &mut walk)?;
        let has_generators = self.root.join(generators::FILE).exists();
        let help = match has_generators {
            true => "generators/generators.yaml is not run; make the tests with `bt generate`",
            false => "add pairs such as data/secret/1.in and data/secret/1.ans",
        };
        if self.problem.tests.is_empty() {
            return Err(mistake(&path, "there are no tests", help));
        } else if data.subfolder("secret").is_none_or(|secret| secret.tests().is_empty()) {
            let text = format!("data/secret has no tests, so only the samples are judged; {help}");
            self.problem.warn(Name::AssumedDefault, text);
        } else if has_generators {
            let file = generators::FILE;
            let text = format!("{file} is not run, so only the tests that are in data/ are judged");
            self.problem.warn(Name::NotRun, text);
        }
        self.problem.warn_of(Name::UnusedFiles, "these are not judged as tests", &walk.passed_over);
        self.warn_of_outside_data()?;
        Ok(data)
    }

    /// Reports quote tests, so a link to one of the user's own files should not go unseen.
    fn warn_of_outside_data(&mut self) -> Result<()> {
        let root = self.root.canonicalize()?;
        let is_outside = |file: &PathBuf| file.canonicalize().is_ok_and(|real| !real.starts_with(&root));
        let leaves = |test: &&Test| {
            matches!(&test.input, Origin::File(input) if is_outside(input))
                || test.answer.iter().chain(test.files.iter().map(|file| &file.path)).any(is_outside)
        };
        let names: Vec<_> = self.problem.tests.iter().filter(leaves).map(|test| test.name.clone()).collect();
        self.problem.warn_of(Name::OutsidePackage, "these tests link to files outside the package", &names);
        Ok(())
    }

    fn with_file(
        &mut self,
        mut settings: Settings,
        path: &Path,
        ungenerated: Option<&Node>,
    ) -> Result<Settings> {
        let (file, name) = match ungenerated {
            Some(node) => (node.clone(), generators::FILE.into()),
            None => (Node::read(path, |text| self.constants.in_text(text))?, self.relative(path)),
        };
        self.problem.warnings.extend(file.unknown_keys(&name, KEYS)?);
        if let Some(node) = file.get("static_validation_score").or(file.get("static_validation")) {
            return Err(node.mistake("static validation is not supported", ""));
        }
        settings.0.push(file);
        Ok(settings)
    }

    fn read_folder(&mut self, path: &Path, name: String, outer: Settings, walk: &mut Walk) -> Result<Folder> {
        let [new, old] = ["test_group.yaml", "testdata.yaml"].map(|name| path.join(name));
        if new.exists() && old.exists() {
            return Err(mistake(path, "this has both test_group.yaml and testdata.yaml", "keep one of them"));
        }
        let file = if new.exists() { new } else { old };
        let ungenerated = if file.exists() { None } else { walk.generator_settings.settings_of(&name) };
        let has_settings_file = file.exists() || ungenerated.is_some();
        let settings = self.with_file(outer, &file, ungenerated)?;
        let mut folder = Folder { name, settings, has_settings_file, children: Vec::new() };
        for (base, child) in self.members(path, folder.name.is_empty(), walk)? {
            let name = if folder.name.is_empty() { base } else { format!("{}/{base}", folder.name) };
            if !child.is_dir() {
                let test = self.read_test(name, child, &folder.settings)?;
                folder.children.push(Child::Test(self.problem.tests.len()));
                self.problem.tests.push(test);
            } else if folder.settings.0.len() < DEEPEST {
                let inner = self.read_folder(&child, name, folder.settings.clone(), walk)?;
                folder.children.push(Child::Folder(inner));
            } else {
                let help = "look for a link that leads in a circle";
                return Err(mistake(&child, "the folders nest too deeply", help));
            }
        }
        Ok(folder)
    }

    /// The inputs and subfolders, with their base names and in the order of those.
    fn members(&self, folder: &Path, is_top: bool, walk: &mut Walk) -> Result<Vec<(String, PathBuf)>> {
        if folder.exists()
            && let Err(error) = folder.read_dir()
        {
            return Err(mistake(folder, format!("cannot read this: {error}"), ""));
        }
        let mut members = Vec::new();
        for path in children(folder) {
            walk.entries += 1;
            if walk.entries > MOST_ENTRIES {
                let message = format!("there are more than {MOST_ENTRIES} files in data/");
                return Err(mistake(folder, message, ""));
            }
            let name = files::name_of(&path);
            let has_input = || path.with_extension("in").symlink_metadata().is_ok();
            let base = match name.strip_suffix(".in") {
                _ if path.is_dir() && name.ends_with(".files") && has_input() => continue,
                _ if path.is_dir() => &name,
                Some(base) => base,
                None if !path.exists() && path.extension().is_none() => {
                    return Err(mistake(&path, "this link leads nowhere", ""));
                }
                None => {
                    walk.passed_over
                        .extend((name.ends_with(".ans") && !has_input()).then(|| self.relative(&path)));
                    continue;
                }
            };
            let is_legal = !name.starts_with('-')
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
            let is_judged = match is_top {
                true => matches!(name.as_str(), "sample" | "secret"),
                false => is_legal || self.metadata.version != Version::Final,
            };
            if is_judged {
                members.push((base.to_owned(), path));
            } else if !NOT_JUDGED.iter().any(|start| is_top && name.starts_with(start)) {
                walk.passed_over.push(self.relative(&path));
            }
        }
        members.sort();
        Ok(members)
    }

    fn read_test(&mut self, name: String, input: PathBuf, outer: &Settings) -> Result<Test> {
        ensure_is_data(&input)?;
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.symlink_metadata().is_ok());
        match &answer {
            Some(answer) => ensure_is_data(answer)?,
            None if self.metadata.is_interactive || self.metadata.is_multi_pass => {}
            None => return Err(mistake(&input, format!("test `{name}` has no answer"), "add its .ans file")),
        }
        let settings = self.with_file(outer.clone(), &input.with_extension("yaml"), None)?;
        let mut test = Test::new(name, Origin::File(input.clone()), answer);
        test.visible = match settings.inherited(&["full_feedback"]) {
            Some(node) => node.boolean()?,
            None => test.name.starts_with("sample/"),
        };
        test.files = files_below(&input.with_extension("files"));
        test.args = settings.arguments(&["args"], "")?;
        for validator in &self.problem.validators {
            let own =
                settings.arguments(&["input_validator_args", "input_validator_flags"], &validator.name)?;
            test.validator_args.push([own, test.args.clone()].concat());
        }
        let keys = ["output_validator_args", "output_validator_flags"];
        let flags = [self.metadata.validator_flags.clone(), settings.arguments(&keys, "")?].concat();
        test.matcher.comparison.keeps_bom = true;
        if self.problem.judging.checker.is_some() || self.problem.judging.interactor.is_some() {
            test.checker_args = flags;
        } else {
            test.matcher.comparison = comparison::of_flags(&flags).map_err(|why| {
                let is_global = comparison::of_flags(&self.metadata.validator_flags).is_err();
                let global = self.metadata.yaml.get("validator_flags");
                match if is_global { global } else { settings.inherited(&keys) } {
                    Some(node) => node.mistake(why, ""),
                    None => mistake(&self.root.join(METADATA), why, ""),
                }
            })?;
        }
        Ok(test)
    }
}
