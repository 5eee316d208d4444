//! Grading a class on this machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::options::Grade;
use super::previous::{NewRun, Previous};
use super::rivals::{self, Counted, Programs};
use super::today::Run;
use super::worklist::Worklist;
use crate::audit::is_worth_auditing;
use crate::batch::{self, SearchEnd, SearchOptions};
use crate::digest::Digest;
use crate::engine::{Engine, Event, Listener};
use crate::export::staging::Staging;
use crate::fault::Fault;
use crate::notice::{Name, Notice};
use crate::problem::parts::GradingOptions;
use crate::problem::{Code, Prepared, Program};
use crate::results::{Report, Row, RowBuilder};
use crate::verdict::Verdict;

const SEARCH: SearchOptions =
    SearchOptions { seed: 1, budget: Duration::from_secs(3), max_size: 100, is_for_feedback: true };

/// The report as it was written. Rows that were only kept have no say in the two flags.
pub struct Finished {
    pub report: Report,
    pub has_judge_error: bool,
    pub is_all_accepted: bool,
    /// The empty marks sheets that were written.
    pub new_sheets: Vec<PathBuf>,
    /// The ids of the problems that have few tests and many accepted programs.
    pub worth_auditing: Vec<String>,
}

impl From<Report> for Finished {
    fn from(report: Report) -> Self {
        let is_all_accepted = report.results.iter().all(|row| row.grading.verdict == Verdict::Ac);
        let has_judge_error = report.has_judge_error();
        Self { has_judge_error, is_all_accepted, report, new_sheets: Vec::new(), worth_auditing: Vec::new() }
    }
}

pub fn run(options: &Grade, listener: &Listener) -> Result<Finished> {
    let (work, previous) = Worklist::read(options, listener)?;
    let staging = Staging::open(&options.out)?;
    let report = grade_rows(&work)?.0;
    publish(report, work, previous, staging)
}

pub fn publish(report: Report, work: Worklist, previous: Previous, mut staging: Staging) -> Result<Finished> {
    work.session.tell(Event::Busy("writing the reports"));
    let mut finished = Finished::from(report);
    for problem in &work.session.problems {
        let rows = finished.report.results.iter().map(|row| &row.grading);
        let accepted = rows.filter(|own| own.problem == problem.id && own.verdict == Verdict::Ac).count();
        finished.worth_auditing.extend(is_worth_auditing(problem, accepted).then(|| problem.id.clone()));
    }
    let previous = previous.locked(&mut staging)?;
    let is_current = work.is_reading_current();
    finished.report.assignment = work.class.terms;
    finished.report.setup = Some(work.setup);
    let run = Run { reading: is_current.then_some(work.reading), entries: work.entries, ..Run::default() };
    let new = NewRun { run, class: work.class.students, confirms_marks: work.options.rows.confirm_marks };
    finished.new_sheets = previous.replace_by(&mut finished.report, new, staging)?;
    finished.has_judge_error |=
        finished.report.warnings.iter().any(|notice| notice.name == Name::ClassFailsAlike);
    Ok(finished)
}

/// Also returns a digest of what preparing each problem has made, such as generated tests.
pub(super) fn grade_rows(work: &Worklist) -> Result<(Report, Vec<(String, Digest)>)> {
    let Worklist { options, session, class, .. } = work;
    let programs = Vec::from_iter(class.submissions.iter().chain(&class.other_attempts).map(Programs::new));
    let engine = start_engine(work, &programs, options.rows.counterexamples)?;
    let prepare = |&index: &usize| Ok((index, batch::prepare(&engine, &session.problems[index])?));
    let all_prepared: BTreeMap<_, _> = work.problems.iter().map(prepare).collect::<Result<_>>()?;
    let builders: BTreeMap<_, _> =
        all_prepared.iter().map(|(index, prepared)| (*index, RowBuilder::new(&engine, prepared))).collect();

    let mut report = Report::new(&engine);
    let grading_options = GradingOptions {
        fails_fast: options.rows.fail_fast,
        diagnoses: options.rows.diagnose,
        runs_alone: false,
    };
    let mut codes = Vec::new();
    let add_row = |Counted { submission, candidate, code, mut graded, notes }| {
        let student = &class.students[submission.student];
        let candidates = work.programs_of(submission);
        let mut programs = Vec::from_iter(candidates.iter().map(|program| program.digest.clone()));
        programs.swap(0, candidate);
        let is_read =
            options.rows.confirm_marks || work.confirmed.contains(&(student.id.clone(), programs[0].clone()));
        let is_confirmed = is_read && graded.confirm_passes();
        for doubt in &graded.doubts {
            let notice = Notice::new(Name::ReadTheCode, format!("{doubt}; read the code"))
                .in_problem(&session.problems[submission.problem].id);
            report.warnings.push(notice.about(&student.id, &student.name));
        }
        let builder = &builders[&submission.problem];
        let mut grading = match (code, &graded.outcome) {
            (Some(code), _) => builder.grading(&mut report, Some(student), code, graded).0,
            (None, outcome) => builder.of_fault(outcome.clone().expect_err("only a program has runs")),
        };
        grading.notes.splice(..0, notes);
        grading.files.iter_mut().for_each(|file| file.is_spare = candidates[candidate].is_spare(&file.name));
        report.results.push(Row {
            submitted: submission.submitted.clone(),
            programs,
            origin: work.setup.origin.clone(),
            series: submission.series,
            is_confirmed,
            ..Row::new(student.id.clone(), grading)
        });
        codes.push(code);
    };
    rivals::grade(&engine, &builders, &programs, grading_options, add_row)?;

    if options.rows.counterexamples {
        all_prepared
            .values()
            .try_for_each(|prepared| add_counterexamples(&engine, prepared, &codes, &mut report))?;
    }
    for builder in builders.values() {
        builder.add_references(&mut report);
        builder.describe_problem(&mut report, options.rows.show_tests)?;
    }

    // The marks decide later which attempt is the best.
    let is_other = |row: &mut Row| {
        let attempts = work.reading.work(&row.student, &row.grading.problem).unwrap_or_default();
        attempts.first().is_some_and(|latest| latest.submitted != row.submitted)
    };
    report.other_attempts = report.results.extract_if(.., is_other).collect();
    let absolute = |path: &Path| std::path::absolute(path).map(|path| path.display().to_string());
    report.students = work.students.iter().map(|&index| class.students[index].clone()).collect();
    report.unmatched.clone_from(&class.unmatched);
    report.assignment.clone_from(&class.terms);
    report.submissions_path = Some(absolute(&options.submissions[0])?);
    report.roster_path = work.roster.as_deref().map(absolute).transpose()?;
    report.setup = Some(work.setup.clone());
    report.warnings.extend(session.finish(&engine));
    let made = all_prepared.values().map(|prepared| (prepared.problem.id.clone(), prepared.digest()));
    Ok((report, made.collect()))
}

/// `makes_inputs` says that the generators and validators will be run too.
pub(super) fn start_engine(work: &Worklist, programs: &[Programs], makes_inputs: bool) -> Result<Engine> {
    let problems = &work.session.problems;
    let mut codes = Vec::new();
    for Programs { submission, codes: own } in programs {
        codes.extend(own.iter().flatten().map(|code| (&problems[submission.problem], code)));
    }
    for problem in work.problems.iter().map(|&index| &problems[index]) {
        codes.extend(problem.jury_programs().map(|program| (problem, &program.code)));
        if makes_inputs {
            codes.extend(problem.stress_programs().map(|program| (problem, &program.code)));
        }
    }
    work.session.start(codes.into_iter().flat_map(|(problem, code)| problem.languages_of([code])))
}

/// `codes` has the program of each of the report's rows.
fn add_counterexamples(
    engine: &Engine,
    prepared: &Prepared,
    codes: &[Option<&Code>],
    report: &mut Report,
) -> Result<()> {
    let id = &prepared.problem.id;
    let is_wrong = |verdict| matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Pc | Verdict::Rte);
    let mut wrong: Vec<_> =
        report.results.iter_mut().zip(codes).filter_map(|(row, code)| Some((row, (*code)?))).collect();
    wrong.retain(|(row, _)| {
        row.grading.problem == *id && row.grading.tests.iter().any(|run| is_wrong(run.verdict))
    });
    if wrong.is_empty() {
        return Ok(());
    }
    engine.tell(Event::Stage(&format!("{id}: finding counterexamples"), wrong.len()));
    let searcher = batch::searcher(engine, prepared);
    let mut first_fault = None;
    for (row, code) in wrong {
        let program = Program { name: format!("{id}, {}", row.student), code: code.clone() };
        match searcher.as_ref().map_err(Fault::clone).and_then(|searcher| searcher.search(&program, SEARCH)) {
            Ok(SearchEnd::Found(example)) => row.counterexample = Some(example),
            Ok(_) => row.grading.notes.push("no small failing input was found".into()),
            Err(fault) => first_fault = first_fault.or(Some(engine.confine(fault)?)),
        }
        engine.tell(Event::Advanced(1));
    }
    if let Some(fault) = first_fault {
        let text = format!("no counterexamples were found, because of a fault in the problem: {fault}");
        report.warnings.push(Notice::new(Name::NoCounterexamples, text).in_problem(id));
    }
    Ok(())
}
