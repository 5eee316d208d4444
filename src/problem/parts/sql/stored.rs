//! [`StoredSql`]: the first database and the answers on it, as a handout stores them.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::settings::{AnswerSource, Question, Sql};
use crate::data::Data;
use crate::digest::Digest;
use crate::problem::handout::{Packer, Secrets, StoredFile, opened};
use crate::problem::{Item, Problem};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSql {
    name: String,
    points: f64,
    language: String,
    databases: Vec<StoredFile>,
    withheld: usize,
    /// Each under the name of its question's file.
    answers: Vec<StoredFile>,
}

impl Sql {
    pub fn pack(
        &self,
        problem: &Problem,
        wanted: &[&Item],
        secrets: &Secrets,
        packer: &mut Packer,
    ) -> Result<Option<StoredSql>> {
        self.ensure_nothing_secret_is_given(problem, secrets)?;
        if wanted.is_empty() {
            return Ok(None);
        }
        let mut answers = Vec::new();
        for (index, question) in self.questions.iter().enumerate() {
            if wanted.iter().any(|item| item.id == question.file) {
                let json = Data::from_bytes(&serde_json::to_vec(&self.case(index)?.1.answers[..1])?);
                let path = packer.put(&format!("answers/{}/{}.json", self.name, question.file), &json);
                answers.push(StoredFile { name: question.file.clone(), path });
            }
        }
        let databases = packer.give_all(&self.databases[..1])?;
        packer.beside_starter.extend(databases.clone());
        Ok(Some(StoredSql {
            name: self.name.clone(),
            points: self.points,
            language: self.python.id.clone(),
            databases,
            withheld: self.databases.len() - 1,
            answers,
        }))
    }

    fn ensure_nothing_secret_is_given(&self, problem: &Problem, secrets: &Secrets) -> Result<()> {
        let queries = self.questions.iter().filter_map(|question| match &question.source {
            AnswerSource::Query(file) => Some(file),
            AnswerSource::WorkedOut(_) => None,
        });
        for secret in self.databases.iter().skip(1).chain(queries) {
            let digest = Digest::of_file(&secret.path)?;
            let given =
                problem.starter.iter().chain(&problem.files).chain(problem.supplied.values().flatten());
            let mut given = given.filter(|file| !secrets.is_revealed(&file.path));
            if let Some(file) = given.find(|file| Digest::of_file(&file.path).is_ok_and(|own| own == digest))
            {
                bail!(
                    "nothing was written, since students of {} would get `{}`, which is a hidden database or a query \
                     of the reference; take it out, or pass --reveal {} if they may read it",
                    problem.id,
                    file.name,
                    secrets.name_of(&file.path)
                );
            }
        }
        Ok(())
    }
}

impl StoredSql {
    pub fn open(self, problem: &Problem) -> Result<Sql> {
        let questions = opened(&self.answers, &problem.folder).into_iter().map(|file| Question {
            file: file.name.clone(),
            weight: 1.0,
            source: AnswerSource::WorkedOut(file),
        });
        Ok(Sql {
            name: self.name,
            points: self.points,
            databases: opened(&self.databases, &problem.folder),
            python: problem.languages.get(&self.language).context("a suite's language is not known")?.clone(),
            questions: questions.collect(),
            is_visible: true,
            withheld: self.withheld,
            ready: Default::default(),
        })
    }
}
