//! [`Sql`]: a suite of queries, as the manifest states it.

use std::sync::OnceLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::Answer;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::language::Language;
use crate::language::sources::{SourceFile, stem_of};
use crate::units::Size;

#[derive(Clone, Debug, Serialize)]
pub struct Sql {
    pub name: String,
    pub points: f64,
    /// Only the first may be shown.
    pub databases: Vec<SourceFile>,
    pub python: Language,
    pub(super) questions: Vec<Question>,
    pub(super) is_visible: bool,
    /// In a handout: how many more databases grading uses.
    pub(super) withheld: usize,
    /// Known once the problem is prepared.
    #[serde(skip)]
    pub(super) ready: OnceLock<Ready>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Question {
    /// The name of the file that answers it.
    pub file: String,
    pub weight: f64,
    pub source: AnswerSource,
}

#[derive(Clone, Debug, Serialize)]
pub(super) enum AnswerSource {
    Query(SourceFile),
    /// A handout has the answers as JSON, in place of the reference's query.
    WorkedOut(SourceFile),
}

#[derive(Clone, Debug)]
pub(super) struct Ready {
    pub databases: Vec<Database>,
    /// One for each question.
    pub cases: Vec<Result<Case, Fault>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Database {
    pub name: String,
    /// A script is in UTF-8 by now.
    pub data: Data,
    pub is_script: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    /// One for each database.
    pub answers: Vec<Answer>,
    /// Of the answers, which may be too large to hash for each student.
    pub digest: Digest,
    /// Of the answers as JSON, which is about what a right query makes the driver print.
    pub size: Size,
}

impl Sql {
    pub fn facts(&self) -> Value {
        let databases = Vec::from_iter(self.databases.iter().map(|file| &file.name));
        json!({ "questions": self.questions, "databases": databases })
    }

    /// The names of the files that students hand in, without their extension.
    pub fn stems(&self) -> impl Iterator<Item = String> {
        self.questions.iter().map(|question| stem_of(&question.file).to_owned())
    }
}
