//! [`Cache`]: work that has been done before, by the digest of all that went into it.
//!
//! It takes no locks, so any number of graders can share it, over NFS too. A folder of files
//! appears by one rename, a journal file has one writer, and all that is read is checked against a
//! digest. Whatever goes wrong with it costs time and never a result.

mod folders;
mod journal;
mod upkeep;

use std::collections::HashSet;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::journal::Journal;
pub use self::upkeep::{clear, survey};
use crate::digest::Digest;
use crate::notice::{Name, Notice, Notices};
use crate::scratch::Scratch;
use crate::units::Size;

pub const DEFAULT_LIMIT: Size = Size::mib(4096);

/// The only thing that the grader touches in the cache folder, which may hold other files.
const STORE: &str = "grader-store";
const RECORD: &str = "record.json";
const VERSION: &str = concat!("layout 1, grader ", env!("CARGO_PKG_VERSION"), "\n");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Builds,
    Tests,
    Results,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Builds, Self::Tests, Self::Results];

    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Tests => "tests",
            Self::Results => "results",
        }
    }
}

#[derive(Default)]
pub struct Cache {
    store: Option<Store>,
    keeps_only_results: bool,
    notices: Mutex<HashSet<Notice>>,
}

struct Store {
    root: PathBuf,
    limit: Size,
    /// Tells this build of the grader from any other with the same version number.
    salt: (u64, i64, i64),
    staging: Scratch,
}

/// `grader` under the user's cache folder.
pub fn default_folder() -> Option<PathBuf> {
    let configured = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(configured.or_else(|| Some(crate::machine::home_folder()?.join(".cache")))?.join("grader"))
}

impl Cache {
    /// A cache that cannot be opened is a warning, and then remembers nothing.
    pub fn open(folder: &Path, limit: Size) -> Self {
        let mut cache = Self::default();
        match cache.open_store(folder, limit) {
            Ok(store) => cache.store = Some(store),
            Err(error) => cache.warn(
                Name::CacheUnusable,
                format!("grading without the cache in {}: {error:#}", folder.display()),
            ),
        }
        cache
    }

    /// For grading without the cache. It lasts as long as `scratch`, so that equal programs are still run once.
    pub fn for_one_command(scratch: &Scratch) -> Self {
        Self { keeps_only_results: true, ..Self::open(&scratch.fresh_path(), DEFAULT_LIMIT) }
    }

    fn open_store(&self, folder: &Path, limit: Size) -> Result<Store> {
        let root = folder.join(STORE);
        let make_private = |path: &Path| DirBuilder::new().recursive(true).mode(0o700).create(path);
        make_private(&root)?;
        let owner = fs::metadata(&root)?.uid();
        ensure!(owner == rustix::process::geteuid().as_raw(), "it belongs to another user");
        fs::set_permissions(&root, Permissions::from_mode(0o700))?;
        let staging = Scratch::inside(&root)?;
        // Looked at before the version, which a grader that starts at the same time writes first.
        let was_used = root.join(Kind::Results.name()).exists();
        if fs::read(root.join("version")).ok().as_deref() != Some(VERSION.as_bytes()) {
            if was_used {
                let shown = folder.display();
                self.warn(
                    Name::CacheDamaged,
                    format!("the cache in {shown} is damaged or of another version, so it is rebuilt"),
                );
                clear(folder)?;
            }
            let version = staging.fresh_path();
            fs::write(&version, VERSION).and_then(|()| fs::rename(&version, root.join("version")))?;
        }
        Kind::ALL.iter().try_for_each(|kind| make_private(&root.join(kind.name())))?;
        let binary = fs::metadata("/proc/self/exe").context("cannot identify the grader's binary")?;
        Ok(Store { root, limit, salt: (binary.len(), binary.mtime(), binary.mtime_nsec()), staging })
    }

    fn warn(&self, name: Name, text: String) {
        self.notices.lock().insert(Notice::new(name, text));
    }

    fn warn_of_damage(&self) {
        self.warn(
            Name::CacheDamaged,
            "part of the cache was damaged, so that work is done again and the cache rebuilt".into(),
        );
    }

    fn warn_unwritable(&self, error: impl std::fmt::Display) {
        self.warn(
            Name::CacheUnusable,
            format!("cannot write to the cache, so work will be repeated next time: {error}"),
        );
    }

    /// Keeps a record in place of the last one with this key.
    pub fn remember(&self, key: Digest, record: &impl Serialize) {
        let Some(store) = &self.store else { return };
        let write = || -> Result<()> {
            let folder = store.entry(Kind::Results, key);
            let new = store.staging.fresh_path();
            let bytes = serde_json::to_vec(record)?;
            fs::create_dir_all(&folder)?;
            fs::write(&new, &bytes)?;
            store.record_growth(bytes.len() as u64);
            Ok(fs::rename(new, folder.join(RECORD))?)
        };
        write().unwrap_or_else(|error| self.warn_unwritable(error));
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let path = self.store.as_ref()?.entry(Kind::Results, key).join(RECORD);
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    pub fn take_notices(&self) -> Notices {
        self.notices.lock().drain().collect()
    }
}

impl Store {
    fn entry(&self, kind: Kind, key: Digest) -> PathBuf {
        self.root.join(kind.name()).join(Digest::of(&(key, self.salt)).to_string())
    }
}

/// Marks an entry as just used, which keeps it from being evicted.
fn touch(entry: &Path) {
    let _ = fs::File::open(entry).and_then(|folder| folder.set_modified(std::time::SystemTime::now()));
}
