//! otter's tests: where the teacher's notebook checks them, and what their cases are.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::{Case, Check};
use super::driver::Driver;
use super::outline::{Role, Slot};
use super::settings::Notebook;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::Limits;
use crate::language::Recipe;
use crate::source::notebook::{Cell, CellKind};
use crate::source::plain_text;
use crate::text::pattern;

/// One test file, as the driver lists it.
#[derive(Deserialize)]
struct Question {
    name: String,
    all_or_nothing: bool,
    /// For a file of functions: its text without the hidden ones, and whole.
    texts: Option<[String; 2]>,
    cases: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    points: f64,
    hidden: bool,
    /// A doctest, or the name of a function.
    code: String,
    message: Option<String>,
}

/// Any code cell may be a solution, so the outline holds the text of none.
pub fn outline_of(cells: Vec<Cell>) -> Vec<Slot> {
    let slot = |cell: Cell| {
        let checked = pattern!(r#"^\s*\w+\.check\(\s*["']([^"']+)["']\s*\)\s*$"#).captures(&cell.text);
        let role = match checked {
            _ if cell.kind != CellKind::Code => Role::Text,
            Some(found) => Role::Tests(question_of(&found[1])),
            None => Role::Answer,
        };
        Slot::new(cell.labels, &cell.text, role)
    };
    cells.into_iter().map(slot).collect()
}

/// A notebook may check a test by its file's path.
pub fn question_of(checked: &str) -> String {
    checked.rsplit('/').next().unwrap_or_default().trim_end_matches(".py").into()
}

pub fn tests_in(notebook: &Value) -> Vec<String> {
    let tests = notebook["metadata"]["otter"]["tests"].as_object().into_iter().flatten();
    tests.map(|(name, test)| json!([name, test]).to_string()).collect()
}

/// `in_metadata` are used only if there are no test files, as otter has it.
pub fn list(
    engine: &Engine,
    notebook: &Notebook,
    in_metadata: &[String],
    recipe: &Recipe,
    limits: Limits,
) -> Result<Vec<Case>, Fault> {
    let mut tests = Vec::new();
    for file in notebook.files.iter().filter(|file| notebook.is_test_file(file)) {
        tests.push(json!([question_of(&file.name), plain_text(&std::fs::read(&file.path)?, None).text]));
    }
    if tests.is_empty() {
        tests.extend(in_metadata.iter().filter_map(|test| serde_json::from_str::<Value>(test).ok()));
    }
    let request = json!({ "list": tests });
    let journal = engine.cache.journal(engine.key_of(recipe));
    let key = Digest::of(&("cases", request.to_string()));
    if let Some(cases) = journal.get(key) {
        return Ok(cases);
    }
    let (program, _) = engine.build(recipe)?;
    let questions: Result<Vec<Question>, String> = engine.workers.together(|worker| {
        let mut driver = Driver::start(&program, &[], None, limits, &mut worker.sandbox)?;
        let questions = driver.begin(&request, Duration::ZERO)?;
        driver.stop().map(|()| questions)
    })?;
    let cases = questions.map_err(Fault::problem)?.into_iter().flat_map(cases_of).collect_vec();
    journal.put(key, &cases);
    Ok(cases)
}

fn cases_of(Question { name, all_or_nothing, texts, cases }: Question) -> Vec<Case> {
    let case = |id: String, listed: &[Listed]| {
        let is_hidden = listed.iter().any(|own| own.hidden);
        let check = |own: &Listed| match &texts {
            Some(texts) => {
                Check::Function { text: texts[usize::from(is_hidden)].clone(), name: own.code.clone() }
            }
            None => Check::Doctest { text: own.code.clone(), message: own.message.clone() },
        };
        let weight = listed.iter().map(|own| own.points).sum();
        let checks = listed.iter().map(check).collect();
        Case {
            id,
            question: name.clone(),
            weight,
            is_hidden,
            is_hidden_by_manifest: false,
            checks,
            public_part: String::new(),
        }
    };
    if all_or_nothing {
        return vec![case(name.clone(), &cases)];
    }
    (1..).zip(cases.chunks(1)).map(|(number, one)| case(format!("{name} - {number}"), one)).collect()
}
