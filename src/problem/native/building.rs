//! How a manifest has submissions built: `hand_in`, `starter`, `supplied`, `[build]` and `forbid`.

use super::{Reader, list};
use crate::language::OwnBuild;
use crate::language::sources::SourceFile;
use crate::problem::arguments::check_command;
use crate::problem::folders::files_below;
use crate::problem::manifest::{Build, Manifest};
use crate::problem::program::by_language;
use crate::settings::Texts;
use crate::source::Forbidden;

impl Reader<'_> {
    pub(super) fn read_building(&mut self, manifest: &mut Manifest) {
        let supplied = self.files_at("supplied", list(manifest.supplied.take()));
        let hand_in = manifest.hand_in.take().map(Texts::into_list);
        if hand_in.as_ref().is_some_and(Vec::is_empty) {
            self.mistake(
                &["hand_in"],
                "`hand_in` names no file",
                "write hand_in = [\"stack.py\"], or leave it out",
            );
        }
        for written in hand_in.unwrap_or_default() {
            let path = self.inner_path(&["hand_in"], &written, "the submission's folder");
            self.problem.hand_in.extend(path);
        }
        self.problem.starter = self.files_at("starter", Vec::from_iter(manifest.starter.take()));
        match manifest.build.take() {
            Some(build) => self.read_build(build, supplied),
            None => self.problem.supplied = by_language(&supplied, &self.problem.languages),
        }
        for written in list(manifest.forbid.take()) {
            let forbidden = self.ok_or_report(&["forbid"], Forbidden::new(&written));
            self.problem.admission.forbidden.extend(forbidden);
        }
    }

    fn files_at(&mut self, key: &str, written: Vec<String>) -> Vec<SourceFile> {
        let mut files = Vec::new();
        let help = "give its path from the problem's folder";
        for name in written {
            match self.folder.join(name.replace('\\', "/")) {
                path if key == "starter"
                    && (name.is_empty() || path.is_dir() && files_below(&path).is_empty()) =>
                {
                    self.mistake(&[key], format!("there is no file in `{name}`"), help)
                }
                path if path.is_dir() => files.extend(files_below(&path)),
                path if path.is_file() => files.push(SourceFile::at(path)),
                _ => self.mistake(&[key], format!("there is no file `{name}`"), help),
            }
        }
        files
    }

    fn read_build(&mut self, build: Build, supplied: Vec<SourceFile>) {
        let command = build.command.unwrap_or_default();
        if command.trim().is_empty() {
            self.mistake(&["build", "command"], "[build] has no command", "add `command = \"make\"`");
        }
        let run = build.run.map_or(vec![format!("./{}", self.problem.program)], |words| words.0);
        for (key, words) in [("command", std::slice::from_ref(&command)), ("run", &run)] {
            self.ok_or_report(&["build", key], check_command(words));
        }
        // An absolute path is one of the machine's programs.
        let program = run.first().map_or("", String::as_str);
        if !program.starts_with('/') {
            self.inner_path(&["build", "run"], program, "the submission's folder");
        }
        let mut required = Vec::new();
        for path in list(build.require) {
            required.extend(self.inner_path(&["build", "require"], &path, "the submission's folder"));
        }
        let limits = &mut self.problem.build_limits;
        limits.time = build.time_limit.map_or(limits.time, |time| time.0);
        limits.memory = build.memory_limit.map_or(limits.memory, |amount| amount.0);
        self.problem.build = Some(OwnBuild::new(command, run, required, supplied, &self.problem.languages));
    }
}
