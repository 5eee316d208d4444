//! [`Pictures`]: a class shares the handout's pictures and draws the same plots, so a file holds each only once.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::source::notebook::is_picture;

/// The `data:` address of each picture, under its digest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pictures(BTreeMap<String, String>);

impl Pictures {
    /// It is empty for anything that a page must not show.
    pub fn key_of(address: &str) -> String {
        if is_picture(address) { Digest::of_bytes(address.as_bytes()).to_string() } else { String::new() }
    }

    /// Returns its key.
    pub fn add(&mut self, address: &str) -> String {
        let key = Self::key_of(address);
        if !key.is_empty() {
            self.0.entry(key.clone()).or_insert_with(|| address.into());
        }
        key
    }

    pub fn get(&self, key: &str) -> Option<&String> {
        self.0.get(key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
