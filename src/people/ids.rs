//! [`Ids`]: from a student or problem as a sheet spells it to the id that reports use.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{sheet, text};

/// Finds an id also as a spreadsheet leaves it: in another case, or without leading zeros.
#[derive(Default)]
pub struct Ids<'a> {
    by_id: HashMap<String, Vec<&'a str>>,
    by_email: HashMap<String, Vec<&'a str>>,
}

impl<'a> Ids<'a> {
    pub fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        Self { by_id: ids.unique().into_group_map_by(|id| sheet::loose_identifier(id)), ..Self::default() }
    }

    /// From each student's id and e-mail address.
    pub fn with_emails(students: impl Iterator<Item = (&'a str, Option<&'a str>)> + Clone) -> Self {
        let emails = students.clone().filter_map(|(id, email)| Some((email?.to_lowercase(), id)));
        Self { by_email: emails.unique().into_group_map(), ..Self::new(students.map(|(id, _)| id)) }
    }

    pub fn resolve(&self, written: &str) -> Option<&'a str> {
        let by_email = || self.by_email.get(&written.to_lowercase());
        match self.by_id.get(&sheet::loose_identifier(written)).or_else(by_email)?.as_slice() {
            [only] => Some(only),
            alike => alike.iter().copied().find(|&id| id == written),
        }
    }

    /// `what` is the kind of thing, for the error.
    pub fn find(&self, what: &str, written: &str) -> anyhow::Result<&'a str> {
        let nearest = || text::nearest(written, self.by_id.values().flatten().copied().sorted());
        self.resolve(written).ok_or_else(|| match nearest() {
            Some(id) => anyhow::anyhow!("there is no {what} `{written}`; did you mean `{id}`?"),
            None => anyhow::anyhow!("there is no {what} `{written}`; use the id that grades.csv shows"),
        })
    }
}
