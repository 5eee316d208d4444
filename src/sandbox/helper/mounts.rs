//! The root folder of the `namespaces` level: the view, read-only, and one writable tmpfs.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::kernel::checked;
use crate::files;
use crate::sandbox::view::DEVICES;
use crate::sandbox::{View, warm};
use crate::units::Size;

/// The helper's folder as programs see it. Their own `HOME` is the working folder inside it.
pub const HOME: &str = "/.sandbox";

/// Where a template finds its file.
pub const WARM: &str = "/.warm";

/// Holds what is mounted into the tmpfs, which comes only after all else has been made read-only.
const HELD: &str = "/.held";
/// They all lead to one folder of the tmpfs.
const TEMPORARY: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];

const INERT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// `settings` are files for /etc. Returns a descriptor through which the program folder can be written.
pub fn enter_new_root(view: &View, home: &Path, settings: &[(&str, String)]) -> Result<OwnedFd> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // The helper's own folders are spare mount points, which only this namespace sees covered.
    let root = home.join("work");
    let program = home.join("program");
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .and_then(|()| mount::mount("tmpfs", &root, "tmpfs", INERT, c"mode=755"))
        .and_then(|()| mount::mount("tmpfs", &program, "tmpfs", INERT, c"mode=755"))
        .context("mounting is refused inside a user namespace")?;
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));

    for path in view.readable.iter().map(PathBuf::as_path).chain(DEVICES.iter().map(Path::new)) {
        bind(path, &inside(path)).with_context(|| format!("cannot mount {}", path.display()))?;
    }
    bind(&program, &inside(&Path::new(HELD).join("program")))?;
    bind(&home.join(warm::FOLDER), &inside(Path::new(WARM)))?;
    fs::create_dir(inside(Path::new(HOME)))?;
    for (path, target) in view.links.iter().map(|(path, target)| (path.as_path(), target.as_path())) {
        link(target, &inside(path))?;
    }
    for (name, target) in [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")] {
        link(&Path::new("/proc/self").join(target), &root.join("dev").join(name))?;
    }
    for (number, temporary) in TEMPORARY.iter().map(|path| inside(Path::new(path))).enumerate() {
        // It is there only if a toolchain lies below it.
        let _ = fs::rename(&temporary, inside(&Path::new(HELD).join(number.to_string())));
        link(&Path::new(HOME).join("tmp"), &temporary)?;
    }
    fs::create_dir_all(root.join("etc"))?;
    for (name, text) in settings {
        // A course may have asked for the machine's own file, which must not be written through.
        if let Ok(mut file) = File::create_new(root.join("etc").join(name)) {
            file.write_all(text.as_bytes())?;
        }
    }
    fs::create_dir(root.join("proc"))?;
    mount::mount("proc", root.join("proc"), "proc", INERT | MountFlags::NOEXEC, c"hidepid=2")
        .context("mounting /proc is refused inside a user namespace")?;

    let program = File::open(&program)?.into();
    rustix::process::chdir(&root)?;
    rustix::process::pivot_root(".", ".").context("cannot change the root folder")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    rustix::process::chdir("/")?;
    make_all_read_only().context("cannot make mounts read-only, which needs Linux 5.12")?;

    mount_home().context("cannot mount the working folder")?;
    rustix::system::sethostname(b"sandbox")?;
    Ok(program)
}

/// The working folder and /tmp share a file system, and so a quota.
fn mount_home() -> io::Result<()> {
    let home = Path::new(HOME);
    let held = Path::new(HELD);
    mount::mount("tmpfs", home, "tmpfs", INERT, c"mode=555,size=1m,nr_inodes=1024")?;
    for folder in ["work", "tmp"].map(|name| home.join(name)) {
        fs::create_dir(&folder)?;
        fs::set_permissions(&folder, Permissions::from_mode(0o1777))?;
    }
    bind(&held.join("program"), &home.join("program"))?;
    // A program can neither remove nor replace a mount point, so links become mounts too, after their targets.
    let below = (0..TEMPORARY.len()).flat_map(|number| files::children(&held.join(number.to_string())));
    for path in below.sorted_by_key(|path| path.is_symlink()).filter(|path| path.exists()) {
        bind(&path, &home.join("tmp").join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

pub fn resize_tmpfs(path: &Path, size: Size, files: u64) -> io::Result<()> {
    // A few more, so that a program that ran into the quota is seen to be over it.
    Ok(mount::mount_remount(path, INERT, format!("size={},nr_inodes={}", size.as_bytes(), files + 16))?)
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        File::create(target)?;
    }
    Ok(mount::mount_bind_recursive(source, target)?)
}

/// Leaves the place alone if it is taken.
fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match symlink(target, path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        other => other,
    }
}

fn make_all_read_only() -> io::Result<()> {
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let path = c"/".as_ptr();
    let size = size_of_val(&attributes);
    // SAFETY: the path and the attributes outlive the call, and the size is that of the attributes.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path, libc::AT_RECURSIVE, &attributes, size)
    })
    .map(drop)
}
