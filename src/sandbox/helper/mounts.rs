//! The root folder of the `namespaces` level: the view, read-only, and one writable tmpfs.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::kernel::checked;
use crate::sandbox::View;
use crate::sandbox::view::DEVICES;
use crate::units::Size;

pub const HOME: &str = "/.sandbox";

const INERT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Returns a descriptor through which the program folder can be written.
pub fn enter_new_root(view: &View, home: &Path) -> Result<OwnedFd> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // The helper's own folders are spare mount points, which only this namespace sees covered.
    let (root, program) = (home.join("work"), home.join("program"));
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .and_then(|()| mount::mount("tmpfs", &root, "tmpfs", INERT, c"mode=755"))
        .and_then(|()| mount::mount("tmpfs", &program, "tmpfs", INERT, c"mode=755"))
        .context("mounting is refused inside a user namespace")?;
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));

    for path in view.readable.iter().map(PathBuf::as_path).chain(DEVICES.iter().map(Path::new)) {
        bind(path, &inside(path)).with_context(|| format!("cannot mount {}", path.display()))?;
    }
    bind(&program, &inside(&Path::new(HOME).join("program")))?;
    let work = Path::new(HOME).join("work");
    fs::create_dir(inside(&work))?;
    for (path, target) in view.links.iter().map(|(path, target)| (path.as_path(), target.as_path())) {
        link(target, &inside(path))?;
    }
    for (name, target) in [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")] {
        link(&Path::new("/proc/self").join(target), &root.join("dev").join(name))?;
    }
    for temporary in ["tmp", "dev/shm"] {
        link(&work, &root.join(temporary))?;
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

    mount::mount("tmpfs", &work, "tmpfs", INERT, c"mode=777,size=1m,nr_inodes=16")?;
    rustix::system::sethostname(b"sandbox")?;
    Ok(program)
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

/// Leaves the place alone if it is taken, as /tmp is when a toolchain lies below it.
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
    let (path, size) = (c"/".as_ptr(), size_of_val(&attributes));
    // SAFETY: the path and the attributes outlive the call, and the size is that of the attributes.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path, libc::AT_RECURSIVE, &attributes, size)
    })
    .map(drop)
}
