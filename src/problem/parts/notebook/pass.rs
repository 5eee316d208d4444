//! [`Pass`]: one run through a notebook's steps. If a step ends the process, the rest run in a new one without it.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arrange::Step;
use super::case::{Case, Check};
use super::driver::Driver;
use super::otter::question_of;
use crate::check::excerpt::Excerpt;
use crate::data::Data;
use crate::judge::{Judgement, Limits, RunSpec, TestSpec, with_evidence};
use crate::language::Executable;
use crate::problem::parts::suite::{CaseOutcome, CaseReport, GIVING_WAY, LOADING, MOST_STOPS};
use crate::sandbox::{Lap, Sandbox};
use crate::source::notebook::{Cell, CellOutput, is_picture};
use crate::text::{self, printable, shorten};
use crate::verdict::Verdict;

/// The bytes of outputs that are kept of one notebook.
const TEXT_ALLOWANCE: usize = 64_000;
const PICTURE_ALLOWANCE: usize = 300_000;
const LONGEST_OUTPUT: usize = 3000;
/// How often the student's own cells may have one question checked.
const MOST_CHECKS: usize = 10;
/// Each check starts the clock anew, so those that run nothing are bounded too.
const MOST_IDLE_CHECKS: usize = 200;
const MOST_PICTURES: usize = 20;
const FAILURES_NAMED: usize = 2;

pub struct Job<'a> {
    pub program: &'a Executable,
    /// The name of the notebook's source.
    pub file: &'a str,
    pub text: &'a str,
    pub cells: &'a [Cell],
    pub cases: &'a [Case],
    pub steps: &'a [Step],
    /// The data that only hidden cases name, if they run. `None` for a run without hidden code.
    pub hidden: Option<&'a [(String, Data)]>,
    pub is_otter: bool,
    pub limits: Limits,
}

impl Job<'_> {
    /// The cells that run before the first test, in their order.
    fn code(&self) -> String {
        let text_of = |step: &'_ Step| match step {
            Step::Own { cell, .. } => Some(self.cells[*cell].text.clone()),
            Step::Teachers { text, .. } => Some(text.clone()),
            Step::Tests { .. } => None,
        };
        self.steps.iter().map_while(text_of).join("\n")
    }
}

#[derive(Default)]
pub struct Pass {
    /// By the index of the case.
    pub results: HashMap<usize, Judgement>,
    /// By the number of the cell.
    pub outputs: BTreeMap<usize, CellOutput>,
    /// Whether a step ran out of time or was killed, which a busy machine may have caused.
    pub is_doubtful: bool,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Reply {
    /// The running cell asks for this question's cases.
    Check { name: String },
    Done {
        #[serde(default)]
        pictures: Vec<String>,
        #[serde(flatten)]
        report: Box<CaseReport>,
    },
}

/// What may end a process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Culprit {
    Step(usize),
    Case(usize),
}

/// The process is gone.
struct Ended;

/// What one request gave.
struct Done {
    judgement: Judgement,
    output: CellOutput,
}

struct Run<'a, 's> {
    job: &'a Job<'a>,
    driver: Driver<'s>,
    pass: Pass,
    /// How each has ended an earlier process, once for each time.
    stops: &'a mut HashMap<Culprit, Vec<Judgement>>,
    /// How often each question has been checked.
    checks: HashMap<String, usize>,
    idle_checks: usize,
    /// The cells that have failed, in words.
    failed: Vec<String>,
    /// The time past its allowance of the slowest cell since the last test.
    excess: Duration,
}

pub fn run(job: &Job, sandbox: &mut Sandbox) -> Result<Pass> {
    let mut stops = HashMap::<_, Vec<Judgement>>::new();
    let mut is_doubtful = false;
    let library = job.program.library_imported_first(job.code());
    loop {
        let driver =
            Driver::start(job.program, job.hidden.unwrap_or_default(), library.clone(), job.limits, sandbox)?;
        let mut run = Run {
            job,
            driver,
            pass: Pass::default(),
            stops: &mut stops,
            checks: HashMap::new(),
            idle_checks: 0,
            failed: Vec::new(),
            excess: Duration::ZERO,
        };
        let ended = run.all_steps()?;
        run.driver.stop()?;
        let mut pass = run.pass;
        is_doubtful |= pass.is_doubtful;
        let unknown = stops.values().flatten().find(|stop| stop.verdict == Verdict::Je);
        if ended.is_err()
            && unknown.is_none()
            && stops.values().flatten().count() <= MOST_STOPS + job.cases.len()
        {
            continue;
        }
        let unrun = Judgement::without_run(Verdict::Rte, "too many cells had to be stopped before this case");
        for case in (0..job.cases.len()).filter(|_| ended.is_err()) {
            pass.results.entry(case).or_insert_with(|| unknown.unwrap_or(&unrun).clone());
        }
        trim(&mut pass.outputs);
        return Ok(Pass { is_doubtful, ..pass });
    }
}

impl Run<'_, '_> {
    fn all_steps(&mut self) -> Result<Result<(), Ended>> {
        let job = self.job;
        let start = json!({ "file": job.file, "text": job.text, "is_otter": job.is_otter, "draws": job.hidden.is_none() });
        if let Err(words) = self.driver.begin::<Value>(&json!({ "start": start }), LOADING + GIVING_WAY)? {
            let judgement = Judgement::without_run(Verdict::Je, format!("IPython does not start: {words}"));
            self.stops.insert(Culprit::Step(0), vec![judgement]);
            return Ok(Err(Ended));
        }
        for (index, step) in job.steps.iter().enumerate() {
            let went_on = match step {
                Step::Own { cell, only_defines } => {
                    let own = &job.cells[*cell];
                    self.cell(index, &own.text, Some(own), true, *only_defines)?
                }
                Step::Teachers { text, cell } => {
                    self.cell(index, text, cell.map(|cell| &job.cells[cell]), false, false)?
                }
                // The student's own check stands where theirs is the only one.
                Step::Tests { question, cell: None } if self.checks.contains_key(question) => Ok(()),
                Step::Tests { question, cell } => {
                    self.question(question, cell.map(|cell| job.cells[cell].number))?
                }
            };
            if went_on.is_err() {
                return Ok(went_on);
            }
        }
        for question in job.cases.iter().map(|case| &case.question).unique() {
            if !self.checks.contains_key(question) && self.question(question, None)?.is_err() {
                return Ok(Err(Ended));
            }
        }
        Ok(Ok(()))
    }

    /// A cell that was stopped once only defines things from then on, and after a second time it is left out.
    fn cell(
        &mut self,
        step: usize,
        text: &str,
        cell: Option<&Cell>,
        is_own: bool,
        only_defines: bool,
    ) -> Result<Result<(), Ended>> {
        let stops = self.stops.get(&Culprit::Step(step)).cloned().unwrap_or_default();
        let mut output = CellOutput::default();
        let mut failure = stops.first().map(Judgement::message);
        if stops.len() < 2 {
            let line = cell.filter(|_| is_own).map(|cell| cell.line);
            let request =
                json!({ "text": text, "line": line, "only_defines": only_defines || !stops.is_empty() });
            let Ok(done) = self.request(Culprit::Step(step), "cell", request, LOADING)? else {
                return Ok(Err(Ended));
            };
            if done.output.error.is_empty() {
                self.excess = self.excess.max(done.judgement.cpu.saturating_sub(LOADING));
            } else {
                failure = failure.or(done.output.error.lines().last().map(String::from));
            }
            output = done.output;
        }
        if let Some(failure) = failure.filter(|_| !only_defines) {
            let name = cell.map_or("a cell of the teacher's".into(), |cell| format!("cell {}", cell.number));
            self.failed.push(format!("{name} had failed ({})", shorten(&failure, 100)));
            if output.error.is_empty() {
                output.error = failure;
            }
        }
        self.show(cell.filter(|_| !only_defines).map(|cell| cell.number), output);
        Ok(Ok(()))
    }

    /// Where a question is checked again, the last time counts.
    fn question(&mut self, question: &str, cell: Option<usize>) -> Result<Result<(), Ended>> {
        let job = self.job;
        *self.checks.entry(question.into()).or_default() += 1;
        for (index, case) in job.cases.iter().enumerate().filter(|(_, case)| case.question == question) {
            if let Some(stops) = self.stops.get(&Culprit::Case(index)) {
                self.pass.results.insert(index, stops[0].clone());
                continue;
            }
            let public_part = [Check::Cell { text: case.public_part.clone() }];
            let is_withheld = case.is_hidden && job.hidden.is_none();
            if is_withheld && case.public_part.trim().is_empty() {
                continue;
            }
            let checks = if is_withheld { &public_part[..] } else { &case.checks };
            let request = json!({ "name": case.id, "checks": checks, "points": case.weight });
            let Ok(Done { mut judgement, output }) =
                self.request(Culprit::Case(index), "test", request, Duration::ZERO)?
            else {
                return Ok(Err(Ended));
            };
            if judgement.verdict != Verdict::Ac && !self.failed.is_empty() {
                let failed = self.failed.iter().rev().take(FAILURES_NAMED).rev().join("; ");
                judgement.remarks().words += &format!("; {}", printable(&failed));
            }
            // So `verify` and `limits` see a reference that is slow in the cells before its tests.
            judgement.cpu = judgement.cpu.max(std::mem::take(&mut self.excess));
            self.pass.results.insert(index, judgement);
            self.show(cell, output);
        }
        Ok(Ok(()))
    }

    /// `allowance` is what it may take on top of the time limit.
    fn request(
        &mut self,
        culprit: Culprit,
        kind: &str,
        mut request: Value,
        allowance: Duration,
    ) -> Result<Result<Done, Ended>> {
        let limits = self.job.limits;
        request["seconds"] = (limits.in_sandbox(true).cpu + allowance).as_secs_f64().into();
        self.driver.send(&json!({ kind: request }))?;
        let mut printed = String::new();
        loop {
            let (reply, lap) = self.driver.reply(LOADING + GIVING_WAY)?;
            printed += &text::from_output(&lap.stdout);
            let spec = RunSpec {
                test: &TestSpec::default(),
                limits: Limits { time: limits.time + allowance, ..limits },
                checker: None,
                interactor: None,
            };
            let judgement = spec.judge_ending(self.job.program, &lap.outcome, None);
            self.pass.is_doubtful |= judgement.verdict == Verdict::Je || judgement.cpu > spec.limits.time;
            match reply {
                Some(Reply::Check { name }) => {
                    let question = question_of(&name);
                    let may_check = matches!(culprit, Culprit::Step(_))
                        && self.checks.get(&question).is_none_or(|times| *times < MOST_CHECKS);
                    let is_known = self.job.cases.iter().any(|case| case.question == question);
                    self.idle_checks += usize::from(!may_check || !is_known);
                    if may_check && is_known && self.question(&question, None)?.is_err() {
                        return Ok(Err(Ended));
                    }
                    if self.idle_checks > MOST_IDLE_CHECKS {
                        self.driver.stop()?;
                    }
                    self.driver.send(&json!({ "go_on": {} }))?;
                }
                Some(Reply::Done { pictures, report }) if judgement.verdict != Verdict::Mle => {
                    return Ok(Ok(done(judgement, &report, &lap, printed, pictures)?));
                }
                _ => {
                    let judgement = match judgement.verdict {
                        Verdict::Ac => {
                            judgement.with(Verdict::Rte, "the program exited before the cell was over")
                        }
                        _ => judgement,
                    };
                    self.stops.entry(culprit).or_default().push(with_evidence(
                        judgement,
                        &lap.outcome,
                        None,
                    )?);
                    return Ok(Err(Ended));
                }
            }
        }
    }

    fn show(&mut self, cell: Option<usize>, new: CellOutput) {
        let Some(cell) = cell.filter(|_| self.job.hidden.is_none() && new != CellOutput::default()) else {
            return;
        };
        let output = self.pass.outputs.entry(cell).or_insert(CellOutput { cell, ..CellOutput::default() });
        output.text += &new.text;
        if output.error.is_empty() {
            output.error = new.error;
        }
        output.pictures.extend(new.pictures);
    }
}

fn done(
    lap_judgement: Judgement,
    report: &CaseReport,
    lap: &Lap,
    printed: String,
    pictures: Vec<String>,
) -> Result<Done> {
    let error = match report.outcome {
        CaseOutcome::Passed => String::new(),
        _ => format!("{}{}", report.traceback, report.message),
    };
    let judged =
        if lap_judgement.verdict == Verdict::Ac { report.judge(lap_judgement) } else { lap_judgement };
    let mut judgement = with_evidence(judged, &lap.outcome, None)?;
    if !printed.is_empty()
        && let Some(remarks) = &mut judgement.remarks
    {
        remarks.detail.output = Some(Excerpt { text: printed.clone(), line: 1, ..Excerpt::default() });
    }
    let text = printed + &text::from_output(&lap.outcome.stderr);
    let pictures =
        pictures.into_iter().map(|own| if is_picture(&own) { own } else { String::new() }).collect();
    Ok(Done { judgement, output: CellOutput { cell: 0, text, error, pictures } })
}

/// Keeps what a row holds of one notebook small.
fn trim(outputs: &mut BTreeMap<usize, CellOutput>) {
    let mut text_left = TEXT_ALLOWANCE;
    let mut pictures_left = PICTURE_ALLOWANCE;
    for output in outputs.values_mut() {
        for text in [&mut output.text, &mut output.error] {
            *text = shorten(text, LONGEST_OUTPUT.min(text_left).max(100)).into_owned();
            text_left = text_left.saturating_sub(text.len());
        }
        output.pictures.truncate(MOST_PICTURES);
        for picture in &mut output.pictures {
            match pictures_left.checked_sub(picture.len()) {
                Some(left) => pictures_left = left,
                None => picture.clear(),
            }
        }
    }
}
