//! [`Delivery`]: moving staged files into place, in a way that a killed grader's successor can finish.
//!
//! One rename puts the staged files and their list at [`PENDING`]. Until then the output folder is all old. From then
//! on every step can be repeated, so whoever finds that folder makes the output all new.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{CWD, Mode, OFlags, RenameFlags, renameat_with};
use serde::{Deserialize, Serialize};

pub const FEEDBACK_FOLDER: &str = "feedback";
const PENDING: &str = ".grader-delivery";
const LIST: &str = ".list.json";
/// Marks the old feedback folder, which an exchange leaves where the new one was.
const OLD_MARKER: &str = "feedback/.replaced";

/// Paths are relative to the output folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Delivery {
    pub written: Vec<PathBuf>,
    /// Removed unless they are written anew.
    pub outdated: Vec<PathBuf>,
}

impl Delivery {
    /// `staged` holds the written files under their names. The caller has locked `folder`.
    pub fn make(&self, staged: &Path, folder: &Path) -> Result<()> {
        self.commit(staged, folder)
            .with_context(|| format!("cannot replace the files in {}", folder.display()))?;
        self.replace_quickly(folder).and_then(|()| self.complete(folder)).with_context(|| unfinished(folder))
    }

    fn commit(&self, staged: &Path, folder: &Path) -> Result<()> {
        fs::write(staged.join(LIST), serde_json::to_vec(self)?)?;
        Ok(fs::rename(staged, folder.join(PENDING))?)
    }

    /// Changes all that a reader sees in a few calls, however large the class is.
    fn replace_quickly(&self, folder: &Path) -> Result<()> {
        let pending = folder.join(PENDING);
        let can_exchange = self.prepare_exchange(folder).is_ok();
        let files: Vec<_> = self.written.iter().filter(|name| !name.starts_with(FEEDBACK_FOLDER)).collect();
        // Freeing a large file takes far longer than renaming it, and does not begin while it is open.
        let hold = |name| rustix::fs::open(folder.join(name), OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        let _old_files: Vec<_> = files.iter().map(hold).collect();
        for name in files {
            move_in(name, folder)?;
        }
        if can_exchange {
            // NFS has no exchange. There the files are moved one by one, as after a kill.
            let new = pending.join(FEEDBACK_FOLDER);
            let _ = renameat_with(CWD, new, CWD, folder.join(FEEDBACK_FOLDER), RenameFlags::EXCHANGE);
        }
        Ok(())
    }

    /// Gives the new feedback folder the old one's permissions, and the teacher's own files in it. It fails where
    /// the one cannot stand in for the other.
    fn prepare_exchange(&self, folder: &Path) -> Result<()> {
        let pending = folder.join(PENDING);
        let new = pending.join(FEEDBACK_FOLDER);
        let old = folder.join(FEEDBACK_FOLDER);
        ensure!(new.is_dir());
        if !old.exists() {
            fs::create_dir(&old)?;
        }
        let metadata = old.symlink_metadata()?;
        ensure!(metadata.is_dir());
        std::os::unix::fs::chown(&new, None, Some(metadata.gid()))?;
        fs::set_permissions(&new, metadata.permissions())?;
        let ours: HashSet<_> = self.written.iter().chain(&self.outdated).collect();
        for entry in fs::read_dir(&old)? {
            let name = Path::new(FEEDBACK_FOLDER).join(entry?.file_name());
            if !ours.contains(&name) && name != Path::new(OLD_MARKER) {
                fs::hard_link(folder.join(&name), pending.join(&name))?;
            }
        }
        File::create(folder.join(OLD_MARKER))?;
        Ok(())
    }

    /// Does whatever is left, from any point after the commit.
    fn complete(&self, folder: &Path) -> Result<()> {
        let pending = folder.join(PENDING);
        let is_exchanged = pending.join(OLD_MARKER).exists();
        let is_left = |name: &&PathBuf| !(is_exchanged && name.starts_with(FEEDBACK_FOLDER));
        if pending.join(FEEDBACK_FOLDER).exists() {
            fs::create_dir_all(folder.join(FEEDBACK_FOLDER))?;
        }
        for name in self.written.iter().filter(is_left).filter(|name| pending.join(name).exists()) {
            move_in(name, folder)?;
        }
        let written: HashSet<_> = self.written.iter().collect();
        for name in self.outdated.iter().filter(is_left).filter(|name| !written.contains(name)) {
            let _ = fs::remove_file(folder.join(name));
        }
        let _ = fs::remove_file(folder.join(OLD_MARKER));
        // The list goes first, since without the marker the old feedback would pass for the new.
        fs::remove_file(pending.join(LIST))?;
        Ok(fs::remove_dir_all(pending)?)
    }
}

pub fn is_pending(folder: &Path) -> bool {
    folder.join(PENDING).exists()
}

/// Finishes a delivery that was cut short, if there is one. The caller has locked `folder`.
pub fn finish(folder: &Path) -> Result<()> {
    let pending = folder.join(PENDING);
    let finish = || {
        let delivery: Delivery = match fs::read(pending.join(LIST)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(fs::remove_dir_all(&pending)?),
            list => serde_json::from_slice(&list?)?,
        };
        let mut steps = delivery.written.iter().chain(&delivery.outdated).flat_map(|name| name.components());
        ensure!(steps.all(|step| matches!(step, Component::Normal(_))), "its list names a file elsewhere");
        delivery.complete(folder)
    };
    if is_pending(folder) { finish().with_context(|| unfinished(folder)) } else { Ok(()) }
}

fn move_in(name: &Path, folder: &Path) -> Result<()> {
    let target = folder.join(name);
    fs::rename(folder.join(PENDING).join(name), &target)
        .with_context(|| format!("cannot replace {}", target.display()))
}

fn unfinished(folder: &Path) -> String {
    format!(
        "new files wait in {}, and the next command will try again to move them into place; remove the cause, \
         or delete that folder and grade again",
        folder.join(PENDING).display()
    )
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const WRITTEN: [&str; 4] = ["feedback/ada.txt", "feedback/bo.txt", "grades.csv", "report.json"];
    const ALL_NEW: [&str; 5] = [
        "feedback/ada.txt: new",
        "feedback/bo.txt: new",
        "feedback/mine.pdf: teacher's",
        "grades.csv: new",
        "report.json: new",
    ];

    fn write(path: PathBuf, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// An output folder with an earlier run's files, to which a delivery has just been committed.
    fn committed() -> (tempfile::TempDir, Delivery) {
        let folder = tempfile::tempdir().unwrap();
        let staged = folder.path().join("staged");
        for name in ["feedback/ada.txt", "feedback/gone.txt", "grades.csv", "report.json"] {
            write(folder.path().join(name), "old");
        }
        write(folder.path().join("feedback/mine.pdf"), "teacher's");
        for name in WRITTEN {
            write(staged.join(name), "new");
        }
        let outdated = vec!["feedback/ada.txt".into(), "feedback/gone.txt".into()];
        let delivery = Delivery { written: WRITTEN.map(PathBuf::from).into(), outdated };
        delivery.commit(&staged, folder.path()).unwrap();
        (folder, delivery)
    }

    fn contents(folder: &Path) -> Vec<String> {
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
        let line = |file: walkdir::DirEntry| {
            let name = file.path().strip_prefix(folder).unwrap().display();
            format!("{name}: {}", fs::read_to_string(file.path()).unwrap())
        };
        entries.filter(|entry| entry.file_type().is_file()).map(line).collect()
    }

    #[test]
    fn a_delivery_is_finished_from_wherever_it_stopped() {
        let stops: [fn(&Delivery, &Path); 6] = [
            |_, _| {},
            |delivery, folder| delivery.prepare_exchange(folder).unwrap(),
            |_, folder| move_in(Path::new("grades.csv"), folder).unwrap(),
            |_, folder| move_in(Path::new("feedback/bo.txt"), folder).unwrap(),
            |delivery, folder| delivery.replace_quickly(folder).unwrap(),
            |delivery, folder| {
                delivery.complete(folder).unwrap();
                write(folder.join(PENDING).join("feedback/ada.txt"), "old");
            },
        ];
        for (number, stop) in stops.iter().enumerate() {
            let (folder, delivery) = committed();
            stop(&delivery, folder.path());
            finish(folder.path()).unwrap();
            assert_eq!(contents(folder.path()), ALL_NEW, "stop {number}");
            assert!(!is_pending(folder.path()));
        }
    }

    #[test]
    fn what_the_teacher_does_to_the_feedback_folder_stays() {
        let (folder, delivery) = committed();
        let feedback = folder.path().join(FEEDBACK_FOLDER);
        fs::set_permissions(&feedback, fs::Permissions::from_mode(0o710)).unwrap();
        delivery.replace_quickly(folder.path()).unwrap();
        delivery.complete(folder.path()).unwrap();
        assert_eq!(feedback.metadata().unwrap().mode() & 0o777, 0o710);

        let (folder, delivery) = committed();
        write(folder.path().join("feedback/sent/ada.txt"), "teacher's");
        delivery.replace_quickly(folder.path()).unwrap();
        delivery.complete(folder.path()).unwrap();
        let mut found = contents(folder.path());
        assert_eq!(found.remove(3), "feedback/sent/ada.txt: teacher's");
        assert_eq!(found, ALL_NEW);

        let (folder, delivery) = committed();
        delivery.prepare_exchange(folder.path()).unwrap();
        fs::remove_file(folder.path().join("feedback/mine.pdf")).unwrap();
        write(folder.path().join("feedback/mine.pdf"), "edited after the kill");
        finish(folder.path()).unwrap();
        assert_eq!(contents(folder.path())[2], "feedback/mine.pdf: edited after the kill");
    }

    #[test]
    fn a_file_that_cannot_be_replaced_is_named_and_tried_again() {
        let (folder, _) = committed();
        let obstacle = folder.path().join("grades.csv");
        fs::remove_file(&obstacle).unwrap();
        fs::create_dir(&obstacle).unwrap();
        let error = format!("{:#}", finish(folder.path()).unwrap_err());
        assert!(error.contains("grades.csv") && error.contains(PENDING), "{error}");
        fs::remove_dir(&obstacle).unwrap();
        finish(folder.path()).unwrap();
        assert_eq!(contents(folder.path()), ALL_NEW);
    }

    #[test]
    fn a_damaged_list_touches_nothing_outside_the_folder() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("report");
        write(parent.path().join("marks.csv"), "teacher's");
        write(folder.join(PENDING).join(LIST), r#"{"written": [], "outdated": ["../marks.csv"]}"#);
        assert!(finish(&folder).is_err());
        assert!(parent.path().join("marks.csv").exists());
    }
}
