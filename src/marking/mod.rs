//! [`Marking`]: an assignment's rubric and what its markers have done, as the files in `marking/NAME` hold them.
//!
//! docs/marking-files.md describes those files, which are a stored format.

mod action;
mod journal;
mod rubric;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

pub use self::action::{Act, Action, Draft, Lines, new_id};
use self::journal::Journal;
pub use self::rubric::{Item, Rubric, RubricEdit, RubricSettings, Start};
use crate::digest::Digest;
use crate::encoding::Encoding;
use crate::files;
use crate::notice::Notices;

const RUBRIC_FILE: &str = "rubric.toml";
const CODE_FOLDER: &str = "code";
/// One marker may work in two clones, and git then keeps the lines of both.
const GIT_ATTRIBUTES: (&str, &str) = (".gitattributes", "*.jsonl merge=union\n");

pub struct Marking {
    pub rubric: Rubric,
    /// About the files themselves.
    pub notices: Notices,
    folder: PathBuf,
    encoding: Option<Encoding>,
    /// Of the rubric's file as it was read.
    rubric_digest: Option<Digest>,
    journals: BTreeMap<PathBuf, Journal>,
    /// By student, as the actions name them.
    actions: HashMap<String, Vec<Action>>,
    /// The present id of each student whom some actions call by an earlier one.
    new_ids: HashMap<Called, String>,
}

/// The id and the name by which an action calls its student.
pub type Called = (String, String);

/// What has changed since the files were last read.
#[derive(Default)]
pub struct Changed {
    pub rubric: bool,
    pub students: BTreeSet<String>,
}

/// The account's name.
pub fn default_marker() -> String {
    let named = ["USER", "LOGNAME"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|own| !own.is_empty()));
    named.unwrap_or_else(|| format!("user{}", rustix::process::getuid().as_raw()))
}

impl Marking {
    /// A folder that is not there yet is empty.
    pub fn read(folder: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let mut marking = Self {
            rubric: Rubric::default(),
            notices: Notices::default(),
            folder: folder.into(),
            encoding,
            rubric_digest: None,
            journals: BTreeMap::new(),
            actions: HashMap::new(),
            new_ids: HashMap::new(),
        };
        marking.refresh().map(|_| marking)
    }

    pub fn rubric_path(&self) -> PathBuf {
        self.folder.join(RUBRIC_FILE)
    }

    /// Of the markers' files.
    pub fn file_names(&self) -> BTreeSet<String> {
        self.journals.keys().map(|path| files::name_of(path)).collect()
    }

    pub fn has_rubric(&self) -> bool {
        self.rubric_digest.is_some()
    }

    /// Reads what has been added since. After an error nothing has changed, so it can be called again.
    pub fn refresh(&mut self) -> Result<Changed> {
        let rubric_digest = Digest::of_file(&self.rubric_path()).ok();
        let is_new = rubric_digest != self.rubric_digest || rubric_digest.is_none();
        let rubric = is_new.then(|| Rubric::read(&self.rubric_path(), self.encoding)).transpose()?;

        let paths = self.journal_paths()?;
        let mut journals = self.journals.clone();
        // A file that was not merely added to, as after a merge, has everything read again.
        let is_rewritten =
            journals.iter().any(|(path, journal)| !paths.contains(path) || journal.is_rewritten(path));
        if is_rewritten {
            journals.clear();
        }
        let mut added = Vec::new();
        for path in paths {
            added.extend(journals.entry(path.clone()).or_default().read_on(&path)?);
        }

        let mut changed = Changed { rubric: rubric_digest != self.rubric_digest, ..Changed::default() };
        if is_rewritten {
            changed.students.extend(self.actions.drain().map(|(student, _)| student));
        }
        for action in added {
            changed.students.insert(self.present_id(&action));
            self.add(action);
        }
        if let Some(rubric) = rubric {
            self.rubric = rubric;
        }
        self.rubric_digest = rubric_digest;
        self.notices = journals.iter().filter_map(|(path, journal)| journal.notice(path)).collect();
        self.journals = journals;
        Ok(changed)
    }

    fn journal_paths(&self) -> Result<BTreeSet<PathBuf>> {
        let entries = match self.folder.read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeSet::new()),
            other => other.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let paths = entries
            .with_context(|| format!("cannot read {}", self.folder.display()))?
            .into_iter()
            .map(|entry| entry.path());
        let (journals, others): (BTreeSet<_>, _) = paths.partition(|path| journal::is_journal(path));
        // A shared folder makes such a copy when two markers change the rubric at once.
        let is_copy =
            |name: &String| name != RUBRIC_FILE && name.starts_with("rubric") && name.ends_with(".toml");
        if let Some(copy) = others.iter().map(|path| files::name_of(path)).find(is_copy) {
            let folder = self.folder.display();
            bail!(
                "{folder} has a second rubric, `{copy}`; join the two in {RUBRIC_FILE}, and move that one away"
            );
        }
        Ok(journals)
    }

    /// Changes the rubric as it is on disk now.
    pub fn edit_rubric(&mut self, edit: RubricEdit) -> Result<()> {
        self.make_folder()?;
        let lock = fs::File::open(&self.folder)?;
        // Where locks do not work, the file is still whole.
        let _ = lock.lock();
        let path = self.rubric_path();
        let text = rubric::edited(&path, self.encoding, edit)?;
        write_whole(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        self.rubric = Rubric::read(&path, self.encoding)?;
        Ok(())
    }

    /// They are on disk when it returns. [`Self::refresh`] still reports them as changed.
    pub fn append(&mut self, marker: &str, drafts: Vec<Draft>) -> Result<()> {
        ensure!(!marker.trim().is_empty(), "a marker needs a name; give one with --as");
        self.make_folder()?;
        // The marker may have done more in another tab, and always knows of their own actions.
        let path = self.folder.join(journal::file_name(marker));
        let mut writer = journal::Writer::open(&path)?;
        let mut unread =
            self.journals.get(&path).filter(|own| !own.is_rewritten(&path)).cloned().unwrap_or_default();
        unread.read_on(&path)?.into_iter().for_each(|action| self.add(action));

        let mut added = Vec::<Action>::new();
        for draft in drafts {
            let stored = self.actions.get(&draft.student).into_iter().flatten();
            let all = stored.chain(added.iter().filter(|action| action.student == draft.student));
            let known = all.filter(|action| self.part_of(action) == draft.part).collect_vec();
            let action = Action::of(draft, marker, &known);
            added.push(action);
        }
        writer.append(&added).with_context(|| format!("cannot write to {}", path.display()))?;
        added.into_iter().for_each(|action| self.add(action));
        Ok(())
    }

    /// A copy of a file, such as a shared folder makes in a conflict, repeats its lines.
    fn add(&mut self, mut action: Action) {
        action.student = self.present_id(&action);
        let own = self.actions.entry(action.student.clone()).or_default();
        if own.iter().all(|known| known.id != action.id) {
            own.push(action);
        }
    }

    fn present_id(&self, action: &Action) -> String {
        self.new_ids.get(&(action.student.clone(), action.name.clone())).unwrap_or(&action.student).clone()
    }

    /// The actions on one student's part that no other replaces, the oldest first. Two that disagree are a conflict.
    pub fn standing(&self, student: &str, part: &str) -> Vec<&Action> {
        self.standing_of(student).filter(|action| self.part_of(action) == part).collect()
    }

    /// An item that the rubric has moved to another part, as when a problem is renamed, takes its actions along.
    pub fn part_of<'a>(&'a self, action: &'a Action) -> &'a str {
        let item = if let Act::Item { item, .. } = &action.act { self.rubric.item(item) } else { None };
        item.map_or(self.rubric.name_today(&action.part), |item| &item.part)
    }

    pub fn all_standing(&self) -> impl Iterator<Item = &Action> {
        self.actions.keys().flat_map(|student| self.standing_of(student))
    }

    pub fn standing_of(&self, student: &str) -> impl Iterator<Item = &Action> + use<'_> {
        let all = self.actions.get(student).map_or(&[][..], Vec::as_slice);
        let replaced: HashSet<_> = all.iter().flat_map(|action| &action.replaces).collect();
        all.iter().filter(|action| !replaced.contains(&action.id)).sorted_by_key(|action| &action.at)
    }

    /// Every action, replaced or not, by how it calls its student.
    pub fn by_student(&self) -> BTreeMap<Called, Vec<&Action>> {
        let all = self.actions.values().flatten();
        BTreeMap::from_iter(all.into_group_map_by(|action| (action.student.clone(), action.name.clone())))
    }

    /// Gives actions to the ids that their students have now. The files stay as they are.
    pub fn rename(&mut self, new_ids: HashMap<Called, String>) {
        let moved = new_ids.keys().filter_map(|(id, _)| self.actions.remove(id)).concat();
        self.new_ids.extend(new_ids);
        moved.into_iter().for_each(|action| self.add(action));
    }

    /// Keeps a copy of code that is being marked, so that a resubmission can be compared with it.
    pub fn keep_code(&self, digest: &str, files: &BTreeMap<String, String>) -> Result<()> {
        let Some(path) = self.code_path(digest).filter(|path| !path.exists()) else { return Ok(()) };
        self.make_folder()?;
        let write = || {
            fs::create_dir_all(self.folder.join(CODE_FOLDER))?;
            write_whole(&path, &serde_json::to_vec_pretty(files)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// The text of each file, by its name.
    pub fn kept_code(&self, digest: &str) -> Option<BTreeMap<String, String>> {
        serde_json::from_slice(&fs::read(self.code_path(digest)?).ok()?).ok()
    }

    /// The digest may come from a file that anybody edited, so it is never taken as a path.
    fn code_path(&self, digest: &str) -> Option<PathBuf> {
        Some(self.folder.join(CODE_FOLDER).join(format!("{}.json", Digest::parse(digest)?)))
    }

    fn make_folder(&self) -> Result<()> {
        let (name, text) = GIT_ATTRIBUTES;
        if !self.folder.join(name).exists() {
            let make = || {
                fs::create_dir_all(&self.folder)
                    .and_then(|()| write_whole(&self.folder.join(name), text.as_bytes()))
            };
            make().with_context(|| format!("cannot write in {}", self.folder.display()))?;
        }
        Ok(())
    }
}

/// Other markers must be able to read it, as far as the umask lets them.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let folder = path.with_file_name("");
    let mut file = tempfile::Builder::new()
        .prefix(&format!(".{}", files::name_of(path)))
        .permissions(usual)
        .tempfile_in(&folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    fs::File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests;
