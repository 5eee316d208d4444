//! Gradescope: folders `submission_<id>`, and `submission_metadata.yml`, which says whose each is.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::Deserialize;

use super::{Download, EARLIER_ATTEMPT, claim, latest_of};
use crate::submission::handin::{Handin, Intake, Person};
use crate::submission::layout::Context;
use crate::submission::limits;
use crate::submission::tree::{Body, Flaw, Node};
use crate::text;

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
        let path = &metadata.origin;
        intake
            .warnings
            .push(format!("{path} {cause}, so students go by their folders' names; export it again"));
        BTreeMap::new()
    });
    let mut folders: BTreeMap<_, _> =
        claimed.into_iter().map(|((), node)| (node.name.as_str(), node)).collect();
    folders.remove(METADATA);
    let mut attempts: Vec<_> = records.iter().filter(|(_, record)| !record.submitters.is_empty()).collect();
    attempts.sort_by_cached_key(|(name, record)| {
        (record.created_at.as_deref().and_then(instant), name.len(), *name)
    });
    let authors = |name: &str, record: &Record| -> Vec<_> {
        record.submitters.iter().enumerate().map(|(place, submitter)| submitter.person(name, place)).collect()
    };
    let mut history = HashMap::<_, Vec<_>>::new();
    for (name, record) in &attempts {
        for author in authors(name, record) {
            history.entry(author.key).or_default().push(*name);
        }
    }
    for (name, record) in attempts {
        let mut authors = authors(name, record);
        authors.retain(|author| history[&author.key].last() == Some(&name));
        let folder = folders.remove(name.as_str());
        let Some(tries) = authors.iter().map(|author| history[&author.key].len()).min() else {
            folder.into_iter().for_each(|node| intake.pass_over(node, EARLIER_ATTEMPT));
            continue;
        };
        let nodes = vec![match folder {
            Some(node) if node.is_folder() => node.renamed(""),
            Some(node) => node.clone(),
            None => Node::new(name, "", Body::Flawed(absent())),
        }];
        let notes = Vec::from_iter(latest_of(tries));
        intake.handins.push(Handin { authors, nodes, late: false, default_problem: None, notes });
    }
    for node in folders.into_values() {
        if node.is_folder() {
            intake
                .handins
                .push(Handin { nodes: vec![node.renamed("")], ..Handin::by(Person::labelled(&node.name)) });
        } else {
            rest.push(node.clone());
        }
    }
    Some(Download { intake, rest })
}

fn absent() -> Flaw {
    Flaw::Unreadable(format!("is named in {METADATA}, but is not in the download"))
}

fn read_records(metadata: &Node) -> Result<BTreeMap<String, Record>, String> {
    let Body::File(blob) = &metadata.body else { return Err("is not a regular file".into()) };
    let bytes = blob.head(limits::METADATA).map_err(|flaw| flaw.reason().to_owned())?;
    // A large class's results exceed the parser's default count of nodes; the size is bounded above.
    let options = serde_saphyr::options! { budget: None };
    serde_saphyr::from_str_with_options(&text::decode(&bytes), options).map_err(|error| {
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
        let (name, sid, email) = (given(&self.name), given(&self.sid), given(&self.email));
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
