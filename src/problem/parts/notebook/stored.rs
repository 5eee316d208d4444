//! [`StoredNotebook`]: a notebook's outline and visible cases, as a handout stores them.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::case::{Case, Check};
use super::outline::Slot;
use super::settings::{Notebook, Tests};
use crate::digest::Digest;
use crate::encoding;
use crate::language::sources::SourceFile;
use crate::problem::handout::{Packer, Secrets, StoredFile, opened};
use crate::problem::{Item, Problem};
use crate::source::ipynb::{self, joined};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredNotebook {
    name: String,
    points: f64,
    stem: String,
    language: String,
    is_otter: bool,
    files: Vec<StoredFile>,
    outline: Vec<Slot>,
    /// A hidden one has only its public part.
    cases: Vec<Case>,
}

impl Notebook {
    pub fn pack(
        &self,
        problem: &Problem,
        wanted: &[&Item],
        secrets: &Secrets,
        packer: &mut Packer,
    ) -> Result<Option<StoredNotebook>> {
        for file in problem.starter.iter().filter(|file| !secrets.is_revealed(&file.path)) {
            ensure!(
                !self.holds_hidden_case(file)?,
                "nothing was written, since `{}` in the starter of {} holds a hidden test; give the students' version",
                file.name,
                problem.id
            );
        }
        let (public, secret): (Vec<_>, Vec<_>) =
            self.public_data().into_iter().partition(|file| !secrets.keeps_back(file));
        packer.kept_back.extend(secret.iter().map(|file| secrets.name_of(&file.path)));
        let stored = |case: &Case| match wanted.iter().any(|item| item.id == case.id) {
            true => Some(case.clone()),
            false if case.public_part.is_empty() => None,
            false => Some(Case { is_hidden: true, checks: Vec::new(), weight: 0.0, ..case.clone() }),
        };
        // Students need the data even where every case is hidden.
        let files = packer.give_all(public)?;
        packer.beside_starter.extend(files.clone());
        Ok((!wanted.is_empty()).then(|| StoredNotebook {
            name: self.name.clone(),
            points: self.points,
            stem: self.stem.clone(),
            language: self.python.id.clone(),
            is_otter: self.is_otter(),
            files,
            outline: self.outline.clone(),
            cases: self.cases().iter().filter_map(stored).collect(),
        }))
    }

    fn holds_hidden_case(&self, file: &SourceFile) -> Result<bool> {
        let bytes = std::fs::read(&file.path)?;
        let (hidden, visible): (Vec<_>, Vec<_>) =
            self.cases().iter().partition(|case| case.is_hidden && !case.is_hidden_by_manifest);
        let is_test_file = |own: &&SourceFile| {
            self.is_test_file(own) && Digest::of_file(&own.path).ok() == Some(Digest::of_bytes(&bytes))
        };
        if let Some(own) = self.files.iter().find(is_test_file) {
            return Ok(hidden.iter().any(|case| own.name.ends_with(&format!("/{}.py", case.question))));
        }
        if !ipynb::is_ipynb(&file.name) {
            return Ok(false);
        }
        let mut texts = Vec::new();
        add_texts(
            &serde_json::from_str(&encoding::decode(&bytes, None).text).unwrap_or_default(),
            &mut texts,
        );
        let shown = visible.iter().flat_map(|case| &case.checks).map(Check::text).collect_vec();
        let mut secret =
            hidden.iter().flat_map(|case| &case.checks).map(Check::text).filter(|text| !shown.contains(text));
        Ok(secret.any(|secret| texts.iter().any(|text| text.trim() == secret.trim())))
    }
}

fn add_texts(value: &Value, texts: &mut Vec<String>) {
    texts.push(joined(value));
    value.as_array().into_iter().flatten().for_each(|inner| add_texts(inner, texts));
    value.as_object().into_iter().flatten().for_each(|(_, inner)| add_texts(inner, texts));
}

impl StoredNotebook {
    pub fn open(self, problem: &Problem) -> Result<Notebook> {
        Ok(Notebook {
            name: self.name,
            points: self.points,
            stem: self.stem,
            files: opened(&self.files, &problem.folder),
            python: problem
                .languages
                .get(&self.language)
                .context("a notebook's language is not known")?
                .clone(),
            outline: self.outline,
            tests: if self.is_otter { Tests::Otter(Vec::new()) } else { Tests::Nbgrader(Vec::new()) },
            by_hand: Vec::new(),
            hides_all: false,
            open_code: String::new(),
            cases: self.cases.into(),
        })
    }
}
