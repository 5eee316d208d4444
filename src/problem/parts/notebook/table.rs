//! A manifest's `[[suite]]` table for nbgrader or otter.

use anyhow::Result;
use itertools::Itertools;
use serde_json::Value;

use super::settings::{Notebook, Tests};
use super::{nbgrader, otter};
use crate::course::ManualPart;
use crate::language::sources::{SourceFile, stem_of};
use crate::problem::Problem;
use crate::problem::parts::Part;
use crate::problem::parts::table::{AnyFramework, Table};
use crate::problem::reader::{Reader, list};
use crate::source::{ipynb, notebook};
use crate::units::rounded;
use crate::{encoding, files};

pub fn read(
    reader: &mut Reader,
    position: &str,
    framework: AnyFramework,
    table: Table,
) -> Result<Option<Notebook>> {
    let name = table.checked_name(reader, position);
    table.refuse_keys(reader, position, framework, false);
    let keys = |key| ["suite", position, key];
    let files =
        list(table.files).iter().flat_map(|path| reader.own_files(&keys("files"), path)).collect_vec();
    let Some(reference) = reader.problem.references.first().cloned() else { return Ok(None) };
    let python = reader.problem.language_of(&reference.code).ok().filter(|own| own.is_python()).cloned();
    let Some(python) = python.filter(|_| ipynb::is_ipynb(&reference.name)) else {
        let message =
            format!("{framework} needs your own Python notebook as the reference, not {}", reference.name);
        reader.mistake(&keys("framework"), message, "write `reference = \"hw1.ipynb\"`");
        return Ok(None);
    };
    let path = reader.folder.join(reference.name.replace('\\', "/"));
    let bytes = std::fs::read(&path)?;
    let whole: Value = serde_json::from_str(&encoding::decode(&bytes, None).text)?;
    let file_name = files::name_of(&path);
    let mut own = Notebook {
        name: name.unwrap_or_default(),
        points: table.points.map_or(0.0, |points| points.0),
        stem: stem_of(&file_name).into(),
        // A folder that holds the reference may well be among the files.
        files: files
            .into_iter()
            .filter(|file| file.path != path)
            .unique_by(|file| file.name.clone())
            .collect(),
        python,
        outline: Vec::new(),
        tests: Tests::Otter(otter::tests_in(&whole)),
        by_hand: Vec::new(),
        hides_all: table.visible == Some(false),
        open_code: String::new(),
        cases: Default::default(),
    };
    if framework == AnyFramework::Otter {
        own.open_code = ipynb::convert(&bytes).map_err(anyhow::Error::msg)?.text;
        own.outline = otter::outline_of(notebook::cells_of(&own.open_code).unwrap_or_default());
        if own.test_files().next().is_none() && otter::tests_in(&whole).is_empty() {
            let help =
                "use the notebook that `otter assign` writes to `autograder`, or add `files = [\"tests\"]`";
            reader.mistake(
                &keys("files"),
                format!("neither {file_name} nor `files` holds otter's tests"),
                help,
            );
        }
        return Ok(Some(own));
    }
    let objection = |why| {
        (
            format!("{file_name} {why}"),
            "mend the notebook, which is that of nbgrader's `source` folder".into(),
        )
    };
    let Some(source) = reader.ok_or_report(&["reference"], nbgrader::read(&whole).map_err(objection)) else {
        return Ok(None);
    };
    if !reader.problem.starter.iter().any(|file| ipynb::is_ipynb(&file.name)) {
        let path = reader.scratch.fresh_path();
        std::fs::write(&path, serde_json::to_string_pretty(&source.released)? + "\n")?;
        reader.problem.starter.push(SourceFile { name: file_name, path });
    }
    let nbgrader::Source { outline, cases, by_hand, open_code, .. } = source;
    Ok(Some(Notebook { outline, tests: Tests::Nbgrader(cases), by_hand, open_code, ..own }))
}

/// The cells that are marked by hand get their share of a suite's points, which then leaves the problem's own.
pub fn take_out_manual_parts(problem: &mut Problem) {
    for part in &mut problem.parts {
        let Part::Notebook(notebook) = part else { continue };
        let Tests::Nbgrader(cases) = &notebook.tests else { continue };
        let of_tests: f64 = cases.iter().map(|case| case.weight).sum();
        let mut rest = of_tests + notebook.by_hand.iter().map(|(_, weight)| weight).sum::<f64>();
        for (id, weight) in notebook.by_hand.iter().filter(|(_, weight)| *weight > 0.0) {
            // Each takes its share of what is left, so that the rounded parts add up.
            let points = rounded(notebook.points * weight / rest);
            rest -= weight;
            notebook.points = rounded(notebook.points - points);
            problem.max_score = rounded(problem.max_score - points);
            problem.manual.push(ManualPart { id: format!("{}/{id}", problem.id), max_score: points });
        }
    }
}
