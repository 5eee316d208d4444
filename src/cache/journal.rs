//! [`Journal`]: the small records of one program, saved a line at a time as they arrive.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Kind, touch};
use crate::digest::Digest;
use crate::files;

/// Each line is `CHECKSUM KEY JSON`.
pub struct Journal<'a> {
    cache: &'a Cache,
    folder: Option<PathBuf>,
    /// What was there when it was opened.
    records: HashMap<Digest, String>,
    /// The file that new records go to, once there is one. No other journal writes to it.
    own_file: Mutex<Option<File>>,
}

impl Cache {
    pub fn journal(&self, key: Digest) -> Journal<'_> {
        let folder = self.store.as_ref().map(|store| store.entry(Kind::Results, key));
        let mut journal =
            Journal { cache: self, folder, records: HashMap::new(), own_file: Mutex::default() };
        if let Some(folder) = journal.folder.clone() {
            files::children(&folder).sorted().for_each(|file| journal.load(&file));
            touch(&folder);
        }
        journal
    }
}

impl Journal<'_> {
    fn load(&mut self, file: &Path) {
        let Ok(bytes) = fs::read(file) else { return };
        // A line without its end is being written now, or was when its writer was killed.
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let Some(records) = lines.map(parse).collect::<Option<Vec<_>>>() else {
            self.cache.warn_of_damage();
            let _ = fs::remove_file(file);
            return;
        };
        for (key, json) in records {
            self.records.entry(key).or_insert_with(|| json.to_owned());
        }
    }

    pub fn holds(&self, key: Digest) -> bool {
        self.records.contains_key(&key)
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        serde_json::from_str(self.records.get(&key)?).ok()
    }

    pub fn put(&self, key: Digest, record: &impl Serialize) {
        let Some(folder) = &self.folder else { return };
        let append = || -> io::Result<()> {
            let body = format!("{key} {}\n", serde_json::to_string(record)?);
            let line = format!("{} {body}", Digest::of_bytes(body.as_bytes()));
            let mut own_file = self.own_file.lock();
            let file = match &mut *own_file {
                Some(file) => file,
                empty => {
                    fs::create_dir_all(folder)?;
                    empty.insert(tempfile::Builder::new().prefix("log").tempfile_in(folder)?.keep()?.0)
                }
            };
            file.write_all(line.as_bytes())
        };
        if let Err(error) = append() {
            self.cache.warn_unwritable(error.kind());
        }
    }
}

impl Drop for Journal<'_> {
    fn drop(&mut self) {
        let file = self.own_file.get_mut();
        if let Some(store) = &self.cache.store
            && let Some(Ok(meta)) = file.as_ref().map(File::metadata)
        {
            store.record_growth(meta.len());
        }
    }
}

fn parse(line: &[u8]) -> Option<(Digest, &str)> {
    let (checksum, body) = str::from_utf8(line).ok()?.split_once(' ')?;
    let (key, json) = body.split_once(' ')?;
    (Digest::parse(checksum)? == Digest::of_bytes(body.as_bytes())).then_some((Digest::parse(key)?, json))
}
