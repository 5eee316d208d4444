//! A manifest's `[checker]`, a test's own, and the keys that say how a submission reads and writes.

use super::Reader;
use crate::check::{Comparison, Matcher, Pattern, Search, Spacing, Tolerance};
use crate::judge::Protocol;
use crate::problem::manifest::{Checker, Kind, Manifest};
use crate::problem::paths::is_plain_file_name;

const DEFAULT_TOLERANCE: f64 = 1e-6;
const PROGRAMS: &str = r#""program" or "interactive""#;
const BUILT_IN: &str = r#""lines", "exact", "tokens", "float", "contains", "regex" or "bytes""#;
const FOR_TEXT: &str = r#""lines", "exact", "tokens", "float", "contains" or "regex""#;

impl Checker {
    fn settled_kind(&self) -> Kind {
        // A tolerance or a program by itself leaves no doubt about what is meant.
        let implied = self.program.as_ref().map(|_| Kind::Program).or(self.tolerance.map(|_| Kind::Float));
        self.kind.or(implied).unwrap_or_default()
    }

    fn has_program(&self) -> bool {
        matches!(self.settled_kind(), Kind::Program | Kind::Interactive)
    }
}

impl Reader<'_> {
    /// Returns the built-in checker, if the manifest has a `[checker]` at all.
    pub(super) fn read_judging(&mut self, manifest: &mut Manifest) -> Option<Matcher> {
        let matcher = manifest.checker.as_ref().map(|checker| self.matcher(&["checker"], checker));
        let checker = manifest.checker.take().unwrap_or_default();
        let kind = checker.settled_kind();
        let protocol = checker.protocol.unwrap_or_default();
        let mut mistake = |key, message: &str, help: &str| self.mistake(&["checker", key], message, help);
        if kind == Kind::Interactive && protocol == Protocol::Cms {
            mistake("protocol", "the cms protocol has no interactors", "use \"testlib\" or \"kattis\"");
        }
        if checker.has_program() && checker.program.is_none() {
            mistake("kind", "this kind of checker needs a program", "add `program = \"check.cpp\"`");
        }
        let program =
            checker.program.and_then(|path| self.program(&["checker", "program"], &path, Vec::new()));
        let (interactor, program) = if kind == Kind::Interactive { (program, None) } else { (None, program) };
        let input_file = manifest.input_file.take();
        let output_file = manifest.output_file.take();
        for (key, name) in [("input_file", &input_file), ("output_file", &output_file)] {
            let Some(name) = name.as_deref() else { continue };
            if kind == Kind::Interactive {
                self.mistake(&[key], "an interactive problem has no files", "remove this key");
            } else if !is_plain_file_name(name) {
                let help = "write one such as \"input.txt\"";
                self.mistake(&[key], format!("`{name}` is not a plain file name"), help);
            }
        }
        let judging = &mut self.problem.judging;
        judging.interactor = interactor;
        judging.checker = program;
        judging.protocol = protocol;
        judging.input_file = input_file;
        judging.output_file = output_file;
        judging.jury_time = checker.time_limit.map(|time| time.0);
        judging.lines_per_case = manifest.lines_per_case;
        judging.prompts = manifest.prompts;
        if manifest.prompts.is_some() {
            self.check_prompts(&["prompts"]);
        }
        matcher
    }

    pub(super) fn check_prompts(&mut self, keys: &[&str]) {
        let judging = &self.problem.judging;
        if judging.interactor.is_some() || judging.input_file.is_some() {
            let message = "nothing is typed in a problem that is interactive or has an `input_file`";
            self.mistake(keys, message, "remove this key");
        }
    }

    /// The `checker` of the `[[test]]` at this position.
    pub(super) fn own_matcher(&mut self, position: &str, checker: &Checker) -> Matcher {
        let keys = ["test", position, "checker"];
        if checker.has_program() {
            let help = format!("set `kind` to {BUILT_IN}, or move the program to the problem's [checker]");
            self.mistake(&keys, "a test's own checker must be a built-in one", help);
        }
        self.matcher(&keys, checker)
    }

    /// `table` has the keys that lead to the checker.
    fn matcher(&mut self, table: &[&str], checker: &Checker) -> Matcher {
        let kind = checker.settled_kind();
        let has_program = checker.has_program();
        let reads_text = !has_program && kind != Kind::Bytes;
        let misplaced = [
            ("tolerance", checker.tolerance.is_some() && kind != Kind::Float, r#""float""#),
            ("program", checker.program.is_some() && !has_program, PROGRAMS),
            ("time_limit", checker.time_limit.is_some() && !has_program, PROGRAMS),
            ("protocol", checker.protocol.is_some() && !has_program, PROGRAMS),
            ("ignore_case", checker.ignore_case.is_some() && !reads_text, FOR_TEXT),
            ("extract", checker.extract.is_some() && !reads_text, FOR_TEXT),
        ];
        let mut mistake =
            |key, message: &str, help: &str| self.mistake(&[table, &[key]].concat(), message, help);
        for (key, _, kinds) in misplaced.into_iter().filter(|(_, is_misplaced, _)| *is_misplaced) {
            let help = format!("remove it, or set `kind` to {kinds}");
            mistake(key, &format!("`{key}` has no effect on this kind of checker"), &help);
        }
        let tolerance = checker.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        if !(0.0..f64::INFINITY).contains(&tolerance) {
            let message = format!("a tolerance of {tolerance} is out of range");
            mistake("tolerance", &message, "write one such as 1e-6");
        }
        let ignore_case = checker.ignore_case.unwrap_or(false);
        let extract = checker.extract.as_ref().and_then(|text| {
            let help = "write it between 'single quotes', with \\ before each special character that is meant literally";
            Pattern::new(text, ignore_case)
                .map_err(|why| mistake("extract", &format!("this is {why}"), help))
                .ok()
        });
        let (spacing, search) = match kind {
            Kind::Tokens | Kind::Float => (Spacing::Ignored, None),
            Kind::Exact => (Spacing::Exact, None),
            Kind::Bytes => return Comparison::BYTES.into(),
            Kind::Contains => (Spacing::Ignored, Some(Search::Contains)),
            Kind::Regex => (Spacing::Exact, Some(Search::Regex)),
            Kind::Lines | Kind::Program | Kind::Interactive => (Spacing::Lines, None),
        };
        let tolerance =
            (kind == Kind::Float).then_some(Tolerance { absolute: tolerance, relative: tolerance });
        Matcher {
            comparison: Comparison { spacing, ignore_case, tolerance, keeps_bom: false },
            search,
            extract,
            is_for_text: checker.kind == Some(Kind::Lines),
        }
    }
}
