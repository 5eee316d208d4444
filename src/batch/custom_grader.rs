//! Scoring with a package's own grader: a program that folds a group's verdicts and scores into one.

use anyhow::Result;

use crate::data::Data;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::run_tool;
use crate::problem::Prepared;
use crate::score::{self, CustomGrading, DEFAULT_POINTS, Outcome, Score, TestScore};
use crate::text::{from_output, printable, shorten};
use crate::verdict::Verdict;

/// The fault is that of the problem's grader, or of the machine.
pub fn score(engine: &Engine, prepared: &Prepared, earned: &[TestScore]) -> Result<Score, Fault> {
    score::score(&prepared.scoring, earned, &|grading, members| {
        ask_grader(engine, prepared, grading, members)
    })
}

fn ask_grader(
    engine: &Engine,
    prepared: &Prepared,
    grading: &CustomGrading,
    members: &[Outcome],
) -> Result<Outcome, Fault> {
    let grader = prepared.grader.as_ref().ok_or_else(|| Fault::problem("the grader is not built"))?;
    // In a problem without scores, a pass counts 1 for the grader and all the points for us.
    let scale = if grading.is_pass_fail { DEFAULT_POINTS } else { 1.0 };
    let line = |member: &Outcome| {
        let verdict = if member.verdict == Verdict::Pe { Verdict::Wa } else { member.verdict };
        format!("{verdict} {:?}\n", member.points / scale)
    };
    let input = Data::from_bytes(members.iter().map(line).collect::<String>().as_bytes());
    let key = Digest::of(&(&grading.args, &input));
    let known = prepared.graded_groups.lock().get(&key).cloned();
    let ask = || {
        let mut output = Vec::new();
        let run = engine.workers.together(|worker| {
            output.clear();
            run_tool(worker, grader, &grading.args, &input, &[], &mut output)
        })?;
        match run.status {
            Some(0) => read_reply(&from_output(&output)),
            _ => Err(Fault::problem(run.words)),
        }
    };
    let reply = known.unwrap_or_else(ask);
    prepared.graded_groups.lock().insert(key, reply.clone());
    let Outcome { verdict, points } = reply.map_err(|fault| fault.about("the package's grader"))?;
    let (lowest, highest) = grading.range;
    if grading.is_pass_fail {
        return Ok(Outcome { verdict, points: if verdict == Verdict::Ac { DEFAULT_POINTS } else { 0.0 } });
    } else if verdict == Verdict::Ac && !(lowest - 1e-6..=highest + 1e-6).contains(&points) {
        let range = format!("outside the range {lowest} to {highest}");
        return Err(Fault::problem(format!("the package's grader gave a score of {points}, {range}")));
    }
    Ok(Outcome { verdict, points })
}

fn read_reply(reply: &str) -> Result<Outcome, Fault> {
    use Verdict::{Ac, Mle, Ole, Rte, Tle, Wa};
    let read = || {
        let (code, points) = reply.trim().split_once(char::is_whitespace)?;
        let verdict = [Ac, Wa, Tle, Rte, Mle, Ole].into_iter().find(|verdict| verdict.code() == code)?;
        Some(Outcome {
            verdict,
            points: points.trim().parse().ok().filter(|points: &f64| points.is_finite())?,
        })
    };
    let said = printable(reply.trim());
    read()
        .ok_or_else(|| Fault::problem(format!("printed `{}`, not a verdict and a score", shorten(&said, 60))))
}
