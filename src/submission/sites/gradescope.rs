//! Gradescope: folders `submission_<id>`, and `submission_metadata.yml`, which says whose each is.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use super::download::{Download, claim};
use crate::course::time::Time;
use crate::encoding;
use crate::fault::Fault;
use crate::notice::{Name, Notice};
use crate::people::Person;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::limits;
use crate::submission::node::{Body, Node};

const METADATA: &str = "submission_metadata.yml";

#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", alias = "submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

pub fn read(_: &Context, _: &Node, children: &[Node]) -> Option<Download> {
    let metadata = children.iter().find(|node| node.name == METADATA)?;
    let (claimed, mut rest) = claim(children, |node| node.name.starts_with("submission_").then_some(()));
    let mut intake = Intake::default();
    let records = read_records(metadata).unwrap_or_else(|cause| {
        let consequence = "so students are named after their folders; export it again";
        let text = format!("{} {cause}, {consequence}", metadata.origin);
        intake.notices.push(Notice::new(Name::DownloadUnreadable, text).in_file(&metadata.origin));
        BTreeMap::new()
    });
    let mut folders: BTreeMap<_, _> =
        claimed.into_iter().map(|((), node)| (node.name.as_str(), node)).collect();
    folders.remove(METADATA);
    let mut records: Vec<_> = records.iter().filter(|(_, record)| !record.submitters.is_empty()).collect();
    // Ids rise with time, and so order attempts whose times are equal or absent.
    records.sort_by_key(|(name, _)| (name.len(), *name));
    let attempt = |(name, record): (&String, &Record)| {
        let authors =
            record.submitters.iter().enumerate().map(|(place, submitter)| submitter.person(name, place));
        let node = match folders.remove(name.as_str()) {
            Some(node) if node.is_folder() => node.renamed(""),
            Some(node) => node.clone(),
            None => Node::new(name, "", Body::Flawed(absent())),
        };
        let time = record.created_at.as_deref().and_then(instant).map(Time::Instant);
        Attempt {
            authors: authors.collect(),
            nodes: vec![node],
            series: Some(String::new()),
            time,
            ..Attempt::default()
        }
    };
    intake.attempts.extend(records.into_iter().map(attempt));
    intake.attempts.sort_by_key(|attempt| attempt.time);
    for node in folders.into_values() {
        if node.is_folder() {
            let by_name = Attempt::by(Person::labelled(&node.name));
            intake.attempts.push(Attempt { nodes: vec![node.renamed("")], ..by_name });
        } else {
            rest.push(node.clone());
        }
    }
    Some(Download { intake, rest })
}

fn absent() -> Fault {
    Fault::machine(format!("is named in {METADATA}, but is not in the download"))
}

fn read_records(metadata: &Node) -> Result<BTreeMap<String, Record>, String> {
    let Body::File(blob) = &metadata.body else { return Err("is not a regular file".into()) };
    let bytes = blob.head(limits::METADATA).map_err(|fault| fault.message.clone())?;
    // A large class's results exceed the parser's default count of nodes; the size is bounded above.
    let options = serde_saphyr::options! { budget: None };
    serde_saphyr::from_str_with_options(&encoding::decode(&bytes, None).text, options).map_err(|error| {
        format!("cannot be understood ({})", error.to_string().lines().next().unwrap_or_default())
    })
}

/// Reads Ruby's `2031-03-01 10:00:00.000000000 -08:00`. In YAML a time without a zone is UTC.
fn instant(text: &str) -> Option<Timestamp> {
    let joined = text.replacen(' ', "T", 1).replace(' ', "");
    joined.parse().or_else(|_| format!("{joined}Z").parse()).ok()
}

impl Submitter {
    fn person(&self, folder: &str, place: usize) -> Person {
        let given = |field: &Option<String>| {
            field.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
        };
        let name = given(&self.name);
        let sid = given(&self.sid);
        let email = given(&self.email);
        Person {
            // An address is an account; a student number is only typed in, and a name may be shared.
            key: email.clone().or(sid.clone()).unwrap_or_else(|| format!("{folder}/{place}")),
            id: sid.clone().or(email.clone()).or(name.clone()).unwrap_or_else(|| folder.into()),
            name: name.unwrap_or_default(),
            email,
            handles: Vec::from_iter(sid),
            ..Person::default()
        }
    }
}
