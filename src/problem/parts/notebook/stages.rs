//! Grading a notebook: a pass without hidden code, one with it, and both again if the cells are in another order.

use anyhow::Result;
use itertools::Itertools;

use super::arrange::{Arrangement, Step, arrange};
use super::case::Case;
use super::pass::{self, Job, Pass};
use super::settings::{Notebook, Tests};
use super::{driver, otter};
use crate::data::Data;
use crate::diagnosis;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files::collide;
use crate::judge::{Judgement, Limits};
use crate::language::sources::{SourceFile, Sources};
use crate::language::{Executable, Recipe};
use crate::problem::parts::{Plan, Stages, Task};
use crate::problem::{Code, Graded, Item, Prepared, Problem, recipes};
use crate::score::{Credit, CreditRule};
use crate::source::notebook::{self, Cell};
use crate::source::plain_text;
use crate::text::printable;
use crate::verdict::Verdict;

/// The file of a program whose cells run.
struct Work<'a> {
    name: &'a str,
    text: String,
    cells: Vec<Cell>,
    arrangement: Arrangement,
}

impl Stages for Notebook {
    fn list(&self, engine: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>> {
        let item = |name: String, case: Option<&Case>, points: f64| Item {
            name,
            public_name: None,
            id: case.map(|case| case.id.clone()).unwrap_or_default(),
            group: self.name.clone(),
            visible: case.is_none_or(|case| !case.is_hidden),
            credit: CreditRule::UpTo(points),
            test: None,
            fault: None,
        };
        let cases = match self.listed(engine, prepared) {
            Ok(cases) => self.cases.get_or_init(|| cases),
            Err(fault) => {
                let why = format!("the suite `{}` cannot be used: {}", self.name, engine.confine(fault)?);
                return Ok(vec![Item {
                    fault: Some(Fault::problem(why)),
                    ..item(self.name.clone(), None, self.points)
                }]);
            }
        };
        let total: f64 = cases.iter().map(|case| case.weight).sum();
        let points = |case: &Case| if case.weight > 0.0 { self.points * case.weight / total } else { 0.0 };
        // A handout has only the public part of a hidden case.
        let present = cases.iter().filter(|case| !case.is_hidden || prepared.problem.handout.is_none());
        Ok(present
            .map(|case| item(format!("{}/{}", self.name, printable(&case.id)), Some(case), points(case)))
            .collect())
    }

    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        let sources = code
            .sources()
            .filter(|sources| problem.languages.get(&sources.language).is_some_and(|own| own.is_python()));
        let sources = sources.ok_or_else(|| Fault::rejected("the tests need a notebook in Python"))?;
        let work = self.work_in(problem, sources)?;
        let mut notes = if problem.is_reference(code) { Vec::new() } else { work.arrangement.notes };
        if !notebook::is_notebook(work.text.as_bytes()) {
            notes =
                vec![format!("`{}` is no notebook, so it ran as one cell before all the tests.", work.name)];
        } else if work.name.rsplit('/').next() != Some(&format!("{}.py", self.stem)) {
            notes.insert(
                0,
                format!("The notebook was graded as `{}.ipynb`, though it has another name.", self.stem),
            );
        }
        Ok(Plan { recipe: self.recipe(engine, problem, &sources.files)?, notes })
    }

    /// The order of the cells is chosen for all the cases together.
    fn batches(&self, _: &Task, due: Vec<usize>) -> Vec<Vec<usize>> {
        vec![due]
    }

    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault> {
        let work = self.work_of(task)?;
        let ids = batch.iter().map(|&item| (&task.items[item].id, task.items[item].credit)).collect_vec();
        let tests = (self.cases(), self.hidden_data(), self.is_otter());
        Ok(Digest::of(&(work.name, &work.arrangement.orders, ids, tests, limits_of(task))))
    }

    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        let judged = self.in_best_order(task, program, batch);
        judged.or_else(|error| Ok(vec![task.judge_error(error)?; batch.len()]))
    }

    fn finish(&self, task: &Task, mut graded: Graded) -> Result<Graded> {
        for remarks in graded.outcome.iter_mut().flatten().filter_map(|run| run.remarks.as_mut()) {
            graded.cells.append(&mut remarks.cells);
        }
        graded.hints.extend(diagnosis::of_cases(&task.recipe, graded.runs()));
        Ok(graded)
    }
}

impl Notebook {
    fn listed(&self, engine: &Engine, prepared: &Prepared) -> Result<Vec<Case>, Fault> {
        if let Some(cases) = self.cases.get() {
            return Ok(cases.clone());
        }
        let mut cases = match &self.tests {
            Tests::Nbgrader(cases) => cases.clone(),
            Tests::Otter(in_metadata) => {
                let recipe = self.recipe(engine, prepared.problem, &[])?;
                otter::list(engine, self, in_metadata, &recipe, prepared.generous_limits())?
            }
        };
        if self.points > 0.0 && cases.iter().all(|case| case.weight == 0.0) {
            return Err(Fault::problem(
                "every case is worth 0 in the notebook, so its points cannot be earned",
            ));
        }
        for case in cases.iter_mut().filter(|case| self.hides_all && !case.is_hidden) {
            case.is_hidden = true;
            case.is_hidden_by_manifest = true;
        }
        // The markers still need what the cells show.
        if cases.is_empty() {
            cases.push(Case {
                id: "runs".into(),
                question: "runs".into(),
                weight: 0.0,
                is_hidden: false,
                is_hidden_by_manifest: false,
                checks: Vec::new(),
                public_part: String::new(),
            });
        }
        Ok(cases)
    }

    /// The teacher's files are laid over the student's.
    fn recipe(&self, engine: &Engine, problem: &Problem, own: &[SourceFile]) -> Result<Recipe, Fault> {
        let mut input = driver::input(engine.toolchain(&self.python)?, problem.build_limits);
        let setting = &recipes::setting(engine, problem, &[]);
        let given = problem
            .supplied_for(&self.python.id)
            .iter()
            .chain(&problem.files)
            .chain(self.public_data())
            .collect_vec();
        for file in own.iter().filter(|file| !given.iter().any(|given| collide(&given.name, &file.name))) {
            input.add(file, &[], setting)?;
        }
        for file in given {
            input.add(file, &[], setting)?;
            input.supplied.push(file.name.clone());
        }
        Ok(Recipe::Files(input))
    }

    fn work_of<'a>(&self, task: &Task<'a>) -> Result<Work<'a>, Fault> {
        let sources =
            task.subject.code.sources().ok_or_else(|| Fault::problem("a built-in solver has no cells"))?;
        self.work_in(task.subject.prepared.problem, sources)
    }

    fn work_in<'a>(&self, problem: &Problem, sources: &'a Sources) -> Result<Work<'a>, Fault> {
        let start = sources
            .files
            .iter()
            .find(|file| sources.entry.as_ref() == Some(&file.name))
            .or(sources.files.first());
        let file = start.ok_or_else(|| Fault::rejected("it has no notebook"))?;
        let text = plain_text(&std::fs::read(&file.path)?, problem.encoding).text.into_owned();
        let as_one_cell = || vec![Cell { number: 1, line: 1, text: text.clone(), ..Cell::default() }];
        let cells = notebook::cells_of(&text).unwrap_or_else(as_one_cell);
        let arrangement = arrange(&self.outline, &cells, self.is_otter());
        Ok(Work { name: &file.name, text, cells, arrangement })
    }

    /// If another order has a JE, it is unknown which is the better, so that order counts.
    fn in_best_order(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        let work = self.work_of(task)?;
        let mut best = self.in_order(task, program, &work, &work.arrangement.orders[0], batch)?;
        for steps in &work.arrangement.orders[1..] {
            if best.iter().all(|run| run.verdict == Verdict::Ac && run.checker_score.is_none()) {
                break;
            }
            let other = self.in_order(task, program, &work, steps, batch)?;
            let earns_more = earned(task, &other, batch) > earned(task, &best, batch);
            if has_judge_error(&other) || !has_judge_error(&best) && earns_more {
                best = other;
            }
        }
        Ok(best)
    }

    fn in_order(
        &self,
        task: &Task,
        program: &Executable,
        work: &Work,
        steps: &[Step],
        batch: &[usize],
    ) -> Result<Vec<Judgement>> {
        let cases = self.cases();
        let wanted = batch
            .iter()
            .filter_map(|&item| cases.iter().position(|case| case.id == task.items[item].id))
            .collect_vec();
        let job = Job {
            program,
            file: work.name,
            text: &work.text,
            cells: &work.cells,
            cases,
            steps,
            hidden: None,
            is_otter: self.is_otter(),
            limits: limits_of(task),
        };
        let without_hidden = fair_pass(task, &job)?;
        let mut with_hidden = Pass::default();
        if wanted.iter().any(|&case| cases[case].is_hidden) {
            let data = self
                .hidden_data()
                .into_iter()
                .map(|file| Ok((file.name.clone(), Data::of_file(&file.path)?)));
            with_hidden = fair_pass(task, &Job { hidden: Some(&data.collect::<Result<Vec<_>>>()?), ..job })?;
        }
        let result = |case: &usize| {
            let pass = if cases[*case].is_hidden { &with_hidden } else { &without_hidden };
            let unrun = || Judgement::without_run(Verdict::Je, "the case was not run");
            pass.results.get(case).cloned().unwrap_or_else(unrun)
        };
        let mut results = wanted.iter().map(result).collect_vec();
        if let Some(first) = results.first_mut().filter(|_| !without_hidden.outputs.is_empty()) {
            first.remarks().cells = without_hidden.outputs.into_values().collect();
        }
        Ok(results)
    }
}

fn earned(task: &Task, runs: &[Judgement], batch: &[usize]) -> f64 {
    let points = |(run, &item): (&Judgement, &usize)| {
        let rule = task.items[item].credit;
        match (run.clone().weighed(rule).1.credit, rule) {
            (Credit::Share(share), CreditRule::UpTo(points)) => share * points,
            _ => 0.0,
        }
    };
    runs.iter().zip(batch).map(points).sum()
}

fn has_judge_error(runs: &[Judgement]) -> bool {
    runs.iter().any(|run| run.verdict == Verdict::Je)
}

fn limits_of(task: &Task) -> Limits {
    let prepared = task.subject.prepared;
    prepared.with_wall(task.subject.limits, task.items.iter().filter_map(|item| prepared.wall_of(item)).max())
}

/// A time-out is measured again alone, as a test's is.
fn fair_pass(task: &Task, job: &Job) -> Result<Pass> {
    let workers = &task.engine.workers;
    if !task.options.runs_alone {
        let first = workers.together(|worker| pass::run(job, &mut worker.sandbox))?;
        if !first.is_doubtful {
            return Ok(first);
        }
    }
    let mut again = workers.alone(|worker| pass::run(job, &mut worker.sandbox))?;
    again
        .results
        .values_mut()
        .for_each(|run| run.remeasured = !task.options.runs_alone && run.verdict == Verdict::Tle);
    Ok(again)
}
