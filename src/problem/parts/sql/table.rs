//! A manifest's `[[suite]]` table for SQL.

use itertools::Itertools;
use serde_json::json;

use super::settings::{AnswerSource, Question, Sql};
use crate::language::Author;
use crate::language::sources::{SourceFile, extension_of, stem_of};
use crate::problem::parts::suite::stated_weights;
use crate::problem::parts::table::{AnyFramework, Table};
use crate::problem::reader::{Reader, list};
use crate::text::natural_order;

/// Makes `.sql` files a program. To a problem without such a suite they stay data.
pub fn add_language(reader: &mut Reader, tables: &[Table]) {
    let is_wanted = tables.iter().any(|table| table.framework == Some(AnyFramework::Sql));
    let languages = &mut reader.problem.languages;
    let Some(file) = reader.file.as_ref().filter(|_| is_wanted && languages.of_file("1.sql").is_none())
    else {
        return;
    };
    // Every language needs a `run`, though only the suite's driver runs these files.
    let written = json!({ "sql": { "name": "SQL", "extensions": ["sql"], "run": "{program}/{main}" } });
    let definitions = serde_json::from_value(written).expect("the definition is valid");
    languages.extend(definitions, Author::Problem, file, &mut reader.mistakes);
}

pub fn read(reader: &mut Reader, position: &str, table: Table) -> Option<Sql> {
    let name = table.checked_name(reader, position).unwrap_or_default();
    table.refuse_keys(reader, position, AnyFramework::Sql, true);
    let keys = |key| ["suite", position, key];
    let written = list(table.files);
    if written.is_empty() {
        let help = "add `files = [\"songs.db\"]`, with SQLite databases or scripts that make one";
        reader.mistake(&["suite", position], "this suite has no database", help);
    }
    let databases = written.iter().filter_map(|path| database(reader, &keys("files"), path)).collect_vec();
    let queries = queries(reader, &databases)?;
    let stems = queries.iter().map(|file| stem_of(&file.name).to_owned()).collect_vec();
    let stated = table.weights.into_iter().map(|(pattern, weight)| (pattern, weight.0)).collect();
    let weights = stated_weights(&name, &stated, &stems)
        .map_err(|why| (why, "write a table such as `weights = { \"3\" = 2 }`".into()));
    let weights = reader.ok_or_report(&keys("weights"), weights)?;
    if weights.iter().all(|weight| *weight == Some(0.0)) {
        reader.mistake(&keys("weights"), "every case weighs 0", "give one of them a weight");
    }
    if reader.problem.hand_in.is_empty() {
        reader.problem.hand_in = queries.iter().map(|file| globset::escape(&file.name)).collect();
    }
    let question = |(file, weight): (SourceFile, Option<f64>)| Question {
        file: file.name.clone(),
        weight: weight.unwrap_or(1.0),
        source: AnswerSource::Query(file),
    };
    Some(Sql {
        name,
        points: table.points.map_or(0.0, |points| points.0),
        databases,
        python: reader.problem.languages.get("python")?.clone(),
        questions: queries.into_iter().zip(weights).map(question).collect(),
        is_visible: table.visible != Some(false),
        withheld: 0,
        ready: Default::default(),
    })
}

/// A folder is refused, since the order of its files would decide which database is public.
fn database(reader: &mut Reader, keys: &[&str], written: &str) -> Option<SourceFile> {
    reader.own_file(keys, written).map(SourceFile::at)
}

/// The files at the top of the reference. Labelled solutions may lie in folders below them.
fn queries(reader: &mut Reader, databases: &[SourceFile]) -> Option<Vec<SourceFile>> {
    let reference = reader.problem.references.first()?;
    let is_query = |file: &&SourceFile| {
        extension_of(&file.name) == "sql"
            && !file.name.contains('/')
            && databases.iter().all(|database| database.path != file.path)
    };
    let files = reference.code.sources().into_iter().flat_map(|sources| &sources.files).filter(is_query);
    let queries = files.cloned().sorted_by(|a, b| natural_order(&a.name, &b.name)).collect_vec();
    if queries.is_empty() {
        let message = format!("the reference `{}` has no .sql file of its own", reference.name);
        reader.mistake(
            &["reference"],
            message,
            "name a folder with one file for each question, such as 1.sql",
        );
        return None;
    }
    Some(queries)
}
