//! A manifest's `[checker]`, and the keys that say how a submission reads and writes.

use super::Reader;
use crate::check::{Comparison, Spacing, Tolerance};
use crate::problem::Protocol;
use crate::problem::manifest::{Kind, Manifest};

const DEFAULT_TOLERANCE: f64 = 1e-6;

impl Reader<'_> {
    pub(super) fn read_judging(&mut self, manifest: &mut Manifest) -> Comparison {
        let checker = manifest.checker.take().unwrap_or_default();
        // A tolerance or a program by itself leaves no doubt about what is meant.
        let implied =
            checker.program.as_ref().map(|_| Kind::Program).or(checker.tolerance.map(|_| Kind::Float));
        let kind = checker.kind.or(implied).unwrap_or_default();
        let has_program = matches!(kind, Kind::Program | Kind::Interactive);
        let (programs, comparisons) =
            (r#""program" or "interactive""#, r#""lines", "exact", "tokens" or "float""#);
        let misplaced = [
            ("tolerance", checker.tolerance.is_some() && kind != Kind::Float, r#""float""#),
            ("program", checker.program.is_some() && !has_program, programs),
            ("time_limit", checker.time_limit.is_some() && !has_program, programs),
            ("protocol", checker.protocol.is_some() && !has_program, programs),
            ("ignore_case", checker.ignore_case.is_some() && has_program, comparisons),
        ];
        let mut mistake = |key, message: &str, help: &str| self.mistake(&["checker", key], message, help);
        for (key, _, kinds) in misplaced.into_iter().filter(|(_, is_misplaced, _)| *is_misplaced) {
            let help = format!("remove it, or set `kind` to {kinds}");
            mistake(key, &format!("`{key}` has no effect on this kind of checker"), &help);
        }
        let tolerance = checker.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        if !(0.0..f64::INFINITY).contains(&tolerance) {
            let message = format!("a tolerance of {tolerance} is out of range");
            mistake("tolerance", &message, "write one such as 1e-6");
        }
        let protocol = checker.protocol.unwrap_or_default();
        if kind == Kind::Interactive && protocol == Protocol::Cms {
            mistake("protocol", "the cms protocol has no interactors", "use \"testlib\" or \"kattis\"");
        }
        if has_program && checker.program.is_none() {
            mistake("kind", "this kind of checker needs a program", "add `program = \"check.cpp\"`");
        }
        let program =
            checker.program.and_then(|path| self.program(&["checker", "program"], &path, Vec::new()));
        let (interactor, program) = if kind == Kind::Interactive { (program, None) } else { (None, program) };

        let (input_file, output_file) = (manifest.input_file.take(), manifest.output_file.take());
        for (key, name) in [("input_file", &input_file), ("output_file", &output_file)] {
            let Some(name) = name.as_deref() else { continue };
            if kind == Kind::Interactive {
                self.mistake(&[key], "an interactive problem has no files", "remove this key");
            } else if name.contains(['/', '\0']) || matches!(name, "" | "." | "..") {
                let help = "write one such as \"input.txt\"";
                self.mistake(&[key], format!("`{name}` is not a plain file name"), help);
            }
        }
        let judging = &mut self.problem.judging;
        (judging.interactor, judging.checker, judging.protocol) = (interactor, program, protocol);
        (judging.input_file, judging.output_file) = (input_file, output_file);
        judging.jury_time = checker.time_limit.map(|time| time.0);
        judging.lines_per_case = manifest.lines_per_case;

        let spacing = match kind {
            Kind::Tokens | Kind::Float => Spacing::Ignored,
            Kind::Exact => Spacing::Exact,
            _ => Spacing::Lines,
        };
        let tolerance =
            (kind == Kind::Float).then_some(Tolerance { absolute: tolerance, relative: tolerance });
        Comparison { spacing, ignore_case: checker.ignore_case.unwrap_or(false), tolerance, keeps_bom: false }
    }
}
