//! [`Inputs`]: digests of all that a class's rows depend on, by which shards are known to belong together.
//!
//! Nothing is built or run for them, so a login node can take them, and no path goes into them.

use std::collections::BTreeMap;
use std::path::Path;

use super::Args;
use super::roll::Roll;
use crate::digest::Digest;
use crate::language::sources::SourceFile;
use crate::problem::{Code, Origin, Problem, Program, Test};
use crate::report::model::{Report, Shard};
use crate::report::overrides::Mark;

/// By kind of input, in the words that `merge` uses when they differ.
pub struct Inputs(BTreeMap<String, Digest>);

impl Inputs {
    pub fn new(args: &Args, problems: &[Problem], roll: &Roll) -> Self {
        let problems = roll.prepared_problems().map(|index| &problems[index]);
        let problems = problems.map(|problem| (problem_kind(&problem.id), of_problem(problem)));
        let rows = roll.rows.iter().map(|row| {
            let code = row.code.as_ref().map(of_code).map_err(|fault| fault.verdict());
            (row.student, row.problem, row.late, code)
        });
        let flags = (args.fail_fast, args.show_tests, args.counterexamples, roll.is_selection);
        let others = [
            ("submissions or roster", Digest::of(&(&roll.students, rows.collect::<Vec<_>>()))),
            ("flags", Digest::of(&flags)),
            ("grader version", Digest::of(&env!("CARGO_PKG_VERSION"))),
        ];
        Self(problems.chain(others.map(|(kind, digest)| (kind.into(), digest))).collect())
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.0)
    }

    /// Adds what only grading shows, such as the tests that a generator made on this machine.
    pub fn for_shard(mut self, report: &Report, marks: Option<&[Mark]>) -> BTreeMap<String, String> {
        for problem in &report.problems {
            self.0
                .entry(problem_kind(&problem.id))
                .and_modify(|digest| *digest = Digest::of(&(*digest, &problem.fingerprint)));
        }
        if let Some(marks) = marks {
            let marks = marks.iter().map(|mark| (&mark.student, &mark.problem, mark.score, &mark.note));
            self.0.insert(Shard::OVERRIDES.into(), Digest::of(&marks.collect::<Vec<_>>()));
        }
        self.0.into_iter().map(|(kind, digest)| (kind, digest.to_string())).collect()
    }
}

fn problem_kind(id: &str) -> String {
    format!("problem {id} (its tests, limits or points)")
}

fn of_problem(problem: &Problem) -> Digest {
    let programs = problem.jury_programs().chain(problem.stress_programs());
    let mut programs: Vec<&Program> = programs.collect();
    // A generator is named once for each of its tests.
    programs.dedup();
    let programs: Vec<_> = programs.iter().map(|program| of_code(&program.code)).collect();
    let tests: Vec<_> = problem.tests.iter().map(of_test).collect();
    let supplied: Vec<_> = problem.supplied.values().map(|files| of_files(files)).collect();
    let rule = problem.time_rule;
    let time = (problem.time_limit, &problem.time_factor, rule.above_accepted, rule.resolution);
    let limits = (time, problem.memory_limit, problem.output_limit, problem.build_limits);
    let languages: Vec<_> = problem.languages.all().collect();
    let stress = problem.stress.as_ref().map(|call| &call.args);
    let rules = (&problem.judging, &problem.scoring, problem.cleans_inputs, stress);
    Digest::of(&(&problem.name, programs, tests, supplied, limits, languages, rules))
}

fn of_test(test: &Test) -> Digest {
    let (file, call) = match &test.input {
        Origin::File(path) => (of_file(path), None),
        Origin::Generated(call) => (None, Some((&call.program.name, &call.args))),
    };
    let data = (file, call, test.answer.as_deref().map(of_file), of_files(&test.files));
    let rules = (test.comparison, test.credit, &test.args, &test.checker_args);
    Digest::of(&(&test.name, &test.group, test.visible, data, rules))
}

fn of_code(code: &Code) -> Digest {
    match code {
        Code::Solver(name) | Code::Kit(name) => Digest::of(name),
        Code::Sources(sources) | Code::Scripted(sources) => {
            Digest::of(&(&sources.language, &sources.entry, of_files(&sources.files)))
        }
    }
}

fn of_files(files: &[SourceFile]) -> Digest {
    Digest::of(&files.iter().map(|file| (&file.name, of_file(&file.path))).collect::<Vec<_>>())
}

/// A file that cannot be read is reported by grading.
fn of_file(path: &Path) -> Option<Digest> {
    Digest::of_file(path).ok()
}
