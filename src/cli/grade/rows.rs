//! Grading a roll on this machine, into a report.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::Args;
use super::roll::{Place, Roll};
use crate::batch::{Engine, Entry, Search, SearchEnd};
use crate::cli::session::Session;
use crate::problem::Program;
use crate::report::assemble::Marker;
use crate::report::model::{Grading, Report, Row};
use crate::verdict::Verdict;

const SEARCH: Search =
    Search { seed: 1, budget: Duration::from_secs(3), max_size: 100, is_for_feedback: true };

pub fn grade(args: &Args, session: &Session, roll: &mut Roll) -> Result<Report> {
    let problems: Vec<_> = roll.prepared_problems().map(|index| (index, &session.problems[index])).collect();
    let own_languages = problems.iter().flat_map(|(_, problem)| {
        let programs =
            problem.jury_programs().chain(problem.stress_programs().filter(|_| args.counterexamples));
        programs.filter_map(|program| problem.language_of(&program.code).ok())
    });
    let languages = roll
        .rows
        .iter()
        .filter_map(|row| session.problems[row.problem].language_of(row.code.as_ref().ok()?).ok());
    let engine = session.start(&args.running, own_languages.chain(languages))?;
    let suites = problems
        .iter()
        .map(|(index, problem)| Ok((*index, engine.suite(problem)?)))
        .collect::<Result<Vec<_>>>()?;
    let markers: BTreeMap<_, _> =
        suites.iter().map(|(index, suite)| (*index, Marker::new(&engine, suite))).collect();

    let mut report = Report::new(&engine);
    let row = |place: &Place, grading: Grading| {
        Row::new(
            roll.students[place.student].id.clone(),
            Grading { notes: [&place.notes[..], &grading.notes].concat(), ..grading },
            place.late,
        )
    };
    let (mut places, mut entries) = (Vec::new(), Vec::new());
    for (place, code) in roll.rows.iter().filter_map(|place| Some((place, place.code.as_ref().ok()?))) {
        let suite = markers[&place.problem].suite;
        entries.push(Entry { suite, code, limits: suite.limits_for(code) });
        places.push(place);
    }
    engine.grade("grading", &entries, args.fail_fast, |index, graded| {
        let (grading, _) = markers[&places[index].problem].grading(&mut report, entries[index].code, graded);
        report.results.push(row(places[index], grading));
    })?;
    for marker in markers.values().filter(|_| args.counterexamples) {
        add_counterexamples(&engine, marker, &entries, &mut report)?;
    }
    for (place, fault) in roll.rows.iter().filter_map(|place| Some((place, place.code.as_ref().err()?))) {
        report.results.push(row(place, markers[&place.problem].of_fault(fault.clone())));
    }
    for marker in markers.values() {
        marker.add_references(&mut report);
        marker.describe_problem(&mut report, args.show_tests)?;
    }
    report.students = roll.chosen_students.iter().map(|&index| roll.students[index].clone()).collect();
    report.unmatched = std::mem::take(&mut roll.unmatched);
    report.submissions_path = Some(std::path::absolute(&args.submissions)?.display().to_string());
    report.roster_path =
        args.roster.as_ref().map(std::path::absolute).transpose()?.map(|path| path.display().to_string());
    report.warnings.extend(session.finish(&engine));
    Ok(report)
}

/// The report's first rows are those of `entries`.
fn add_counterexamples(
    engine: &Engine,
    marker: &Marker,
    entries: &[Entry],
    report: &mut Report,
) -> Result<()> {
    let id = &marker.suite.problem.id;
    let is_wrong = |row: &Row| {
        row.grading
            .tests
            .iter()
            .any(|run| matches!(run.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pc | Verdict::Rte))
    };
    let wrong: Vec<_> = report
        .results
        .iter_mut()
        .zip(entries)
        .filter(|(row, _)| row.grading.problem == *id && is_wrong(row))
        .collect();
    if wrong.is_empty() {
        return Ok(());
    }
    let mut fault = None;
    match engine.hunt(marker.suite) {
        Err(cause) => fault = Some(cause),
        Ok(hunt) => {
            for (row, entry) in wrong {
                match hunt.search(
                    &Program { name: format!("{id}, {}", row.student), code: entry.code.clone() },
                    SEARCH,
                ) {
                    Ok(SearchEnd::Found(example)) => row.counterexample = Some(example),
                    Err(cause) => fault = fault.or(Some(cause)),
                    Ok(_) => row.grading.notes.push("no small failing input was found".into()),
                }
            }
        }
    }
    report
        .warnings
        .extend(fault.map(|cause| format!("{id}: no counterexamples, by the problem's fault: {cause}")));
    Ok(())
}
