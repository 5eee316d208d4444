//! A package's programs: which language each is in, and its validators and included code.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{METADATA, Reader, Version, language_ids};
use crate::files::starts_as_executable;
use crate::language::Languages;
use crate::language::sources::{BINARY, Sources};
use crate::notice::Name;
use crate::problem::folders::{children, files_below};
use crate::problem::package::{lone_file, mistake, runnable, start_of};
use crate::problem::program::by_language;
use crate::problem::{Code, Program};

/// The format's codes for the languages that are not built in, each after its extension.
const OTHER_LANGUAGES: &str = "cl:lisp ctd:checktestdata lisp:lisp lua:lua pas:pascal pl:prolog pm:perl py2:python2 \
    scala:scala ts:typescript viva:viva";

/// The id that a file's language has or would have. `None` for a file that is no source.
fn language_of(path: &Path, languages: &Languages) -> Option<String> {
    let start = || start_of(path, 200);
    let names_python2 = |line: &str| line.starts_with("#!") && line.contains("python2");
    match path.extension().unwrap_or_default().to_str()? {
        "C" => Some("cpp".into()),
        "py" if start().lines().next().is_some_and(names_python2) => Some("python2".into()),
        "" => starts_as_executable(start().as_bytes()).then(|| BINARY.into()),
        extension => {
            let own = languages.of_file(&path.to_string_lossy()).map(|language| language.id.as_str());
            let other =
                OTHER_LANGUAGES.split(' ').find_map(|pair| pair.strip_prefix(extension)?.strip_prefix(':'));
            own.or(other).or((extension == "sh").then_some(BINARY)).map(str::to_owned)
        }
    }
}

fn has_script(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

/// A file or a folder, which may be in a language that we lack. `None` if it holds no source.
pub fn program(path: &Path, name: String, stated: Option<String>, languages: &Languages) -> Option<Program> {
    if path.is_file() {
        return Some(lone_file(path, name, &stated.or_else(|| language_of(path, languages))?));
    }
    if has_script(path) {
        return Program::at(path, name, languages).ok();
    }
    let files = files_below(path);
    let found: Vec<_> = files.iter().filter_map(|file| language_of(&file.path, languages)).collect();
    // A script or an executable beside sources is a helper, or left over from a build.
    let weight = |id: &&String| {
        (*id != BINARY, found.iter().filter(|other| other == id).count(), *id == "cpp", *id == "c")
    };
    let language = stated.or(found.iter().max_by_key(weight).cloned())?;
    let is_known_by_extension =
        |name: &str| languages.get(&language).is_some_and(|language| language.has_source(name));
    let entry = files.iter().find(|file| {
        !is_known_by_extension(&file.name) && language_of(&file.path, languages).as_ref() == Some(&language)
    });
    let entry = entry.map(|file| file.name.clone());
    Some(Program { name, code: Code::Sources(Sources::new(&language, files, entry)) })
}

impl Reader<'_> {
    pub(super) fn with_constants(&self, mut program: Program) -> Result<Program> {
        if let Code::Sources(sources) | Code::Scripted(sources) = &mut program.code {
            self.constants.in_files(&mut sources.files)?;
        }
        Ok(program)
    }

    fn validator(&self, path: &Path) -> Option<Program> {
        let mut validator = program(path, self.relative(path), None, self.validator_languages)?;
        // Unlike a solution, a validator that is one file may use the headers and modules beside it.
        if let Code::Sources(sources) = &mut validator.code
            && path.is_file()
            && let Ok(Program { code: Code::Sources(whole), .. }) =
                Program::at(path, String::new(), self.validator_languages)
        {
            sources.files = whole.files;
        }
        Some(validator)
    }

    /// The programs in a folder, except those that are only a module of another.
    fn validators_in(&self, folder: &Path) -> Vec<Program> {
        let with_program = |path: PathBuf| self.validator(&path).map(|program| (path, program));
        let found: Vec<_> = children(folder).into_iter().filter_map(with_program).collect();
        let is_module = |path: &PathBuf| {
            let others =
                found.iter().filter(|(own, _)| own != path).filter_map(|(_, other)| other.code.sources());
            others.flat_map(|sources| &sources.files).any(|file| file.path == *path)
        };
        found.iter().filter(|(path, _)| !is_module(path)).map(|(_, program)| program.clone()).collect()
    }

    pub(super) fn read_output_validator(&mut self) -> Result<()> {
        let single = self.root.join("output_validator");
        let several = self.root.join("output_validators");
        let is_new_layout = !children(&single).is_empty();
        let folder = if is_new_layout { single } else { several };
        let has_source =
            children(&folder).iter().any(|path| path.is_file() && self.validator(path).is_some());
        let found = match has_script(&folder) || is_new_layout && has_source {
            true => Vec::from_iter(self.validator(&folder)),
            false => self.validators_in(&folder),
        };
        let metadata = &self.metadata;
        let domjudge = self.root.join(super::DOMJUDGE_METADATA);
        let is_there = !children(&folder).is_empty();
        let is_implied = is_there
            && (is_new_layout || metadata.version != Version::Legacy || metadata.server_program.is_some());
        let is_needed = metadata.is_interactive || metadata.is_multi_pass || metadata.validator_scores;
        if !is_needed && !metadata.is_custom.unwrap_or(is_implied) {
            if let Some(key) = &metadata.server_program {
                let message = format!("`{key}` is not supported: it names a program on a DOMjudge server");
                return Err(mistake(&domjudge, message, "put that program in output_validator/"));
            }
            if is_there {
                let folder = self.relative(&folder);
                let text =
                    format!("{folder} is not used, since {METADATA} does not say `validation: custom`");
                self.problem.warn(Name::NotRun, text);
            }
            return Ok(());
        }
        if metadata.server_program.as_deref() == Some("special_run") && !metadata.is_interactive {
            let help = format!("if the problem is interactive, say so in {METADATA}");
            return Err(mistake(&domjudge, "`special_run` is not supported", &help));
        }
        let validator = match <[Program; 1]>::try_from(found) {
            Ok([only]) => runnable(only, &self.problem.languages)
                .map_err(|why| mistake(&folder, format!("the output validator cannot be run: {why}"), ""))?,
            Err(found) if found.is_empty() => {
                let message = "the problem needs an output validator, and there is none here";
                return Err(mistake(&folder, message, ""));
            }
            Err(found) => {
                let names: Vec<_> = found.into_iter().map(|program| program.name).collect();
                let message = format!("several output validators are not supported: {}", names.join(", "));
                return Err(mistake(&folder, message, "keep one, with its files in one folder"));
            }
        };
        let validator = Some(self.with_constants(validator)?);
        match self.metadata.is_interactive {
            true => self.problem.judging.interactor = validator,
            false => self.problem.judging.checker = validator,
        }
        Ok(())
    }

    pub(super) fn read_grader(&mut self) -> Result<()> {
        let folder = self.root.join("graders");
        let Ok([grader]) = <[Program; 1]>::try_from(self.validators_in(&folder)) else {
            return Err(mistake(&folder, "`grading: custom` needs exactly one program here", ""));
        };
        let grader = runnable(grader, &self.problem.languages)
            .map_err(|why| mistake(&folder, format!("the grader cannot be run: {why}"), ""))?;
        self.problem.grader = Some(self.with_constants(grader)?);
        Ok(())
    }

    pub(super) fn read_input_validators(&mut self) -> Result<()> {
        for folder in ["input_validators", "input_format_validators"] {
            for validator in self.validators_in(&self.root.join(folder)) {
                let name = validator.name.clone();
                match runnable(validator, &self.problem.languages) {
                    Ok(validator) => self.problem.validators.push(self.with_constants(validator)?),
                    Err(why) => self.problem.warn(Name::NotRun, format!("{name} is not run: {why}")),
                }
            }
        }
        Ok(())
    }

    pub(super) fn read_included_code(&mut self) -> Result<()> {
        let files_in = |folder: &Path| {
            let mut files = files_below(folder);
            self.constants.in_files(&mut files).map(|()| files)
        };
        let include = self.root.join("include");
        let mut supplied = by_language(&files_in(&include.join("default"))?, &self.problem.languages);
        for folder in children(&include).iter().filter(|folder| folder.is_dir()) {
            for id in language_ids(&folder.file_name().unwrap_or_default().to_string_lossy()) {
                if self.problem.languages.get(&id).is_some() {
                    supplied.insert(id, files_in(folder)?);
                }
            }
        }
        self.problem.supplied = supplied;
        Ok(())
    }
}
