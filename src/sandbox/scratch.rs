//! Temporary folders that go away whatever a program did to them, even if their maker was killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::support::text::{IoContext, Result};

/// The folders that a cell keeps in its scratch folder.
pub(super) const WORK: &str = "bot";
pub(super) const TEMPORARY: &str = "tmp";

const PREFIX: &str = "scriptbot-work-";
/// Locked by the folder's maker, so a folder whose lock is free has been abandoned.
const LOCK: &str = "in-use";

#[derive(Debug)]
pub(crate) struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    pub(crate) fn new() -> Result<Scratch> {
        static SWEPT: Once = Once::new();
        let parent = std::env::temp_dir();
        let make = || -> io::Result<Scratch> {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(PREFIX).tempdir_in(real_path(&parent)?)?;
            // The lock gets its name only once it is held. Where files cannot be locked, it never does.
            let unnamed = folder.path().join("new");
            let lock = File::create(&unnamed)?;
            if lock.try_lock().is_ok() {
                fs::rename(unnamed, folder.path().join(LOCK))?;
            }
            Ok(Scratch {
                path: folder.keep(),
                _lock: lock,
            })
        };
        let scratch = make().cannot(|| format!("make a working folder in {}", parent.display()))?;
        SWEPT.call_once(|| _ = sweep(&parent, &scratch.path));
        Ok(scratch)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether every write to a file here moves its time of change. On a tmpfs, one through a mapping need not.
    pub(super) fn shows_changes(&self) -> bool {
        #[cfg(target_os = "linux")]
        return rustix::fs::statfs(&self.path)
            .is_ok_and(|about| about.f_type as u64 != libc::TMPFS_MAGIC as u64);
        #[cfg(not(target_os = "linux"))]
        cfg!(unix)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

/// The path that a program in `folder` is told that it is in.
fn real_path(folder: &Path) -> io::Result<PathBuf> {
    // Many Windows programs cannot work in a canonical path, which starts with `\\?\`.
    if cfg!(windows) {
        std::path::absolute(folder)
    } else {
        folder.canonicalize()
    }
}

/// Removes the abandoned folders in `parent` that have the same owner as `ours`.
fn sweep(parent: &Path, ours: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let owner = |about: &fs::Metadata| std::os::unix::fs::MetadataExt::uid(about);
    #[cfg(not(unix))]
    let owner = |_: &fs::Metadata| 0;
    let us = owner(&fs::metadata(ours)?);
    for entry in fs::read_dir(parent)?.flatten() {
        let lock = entry.path().join(LOCK);
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|about| about.is_dir() && owner(&about) == us)
            && lock.symlink_metadata().is_ok_and(|about| about.is_file())
            && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = remove(&entry.path());
        }
    }
    Ok(())
}

/// Removes whatever is at `path`, following no link, however deep it goes and whatever its modes are. No
/// program may be at work there.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(about) if about.is_dir() => {}
        _ => return fs::remove_file(path),
    }
    // Folders within folders are moved up to the top, so that no path, stack or list of open files grows with depth.
    open_up(path);
    let mut moved = 0_u64;
    let mut pending = vec![path.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut inner = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(inner)?;
                continue;
            }
            open_up(&inner);
            if folder != path {
                let mut names = (moved..).map(|number| (number, path.join(number.to_string())));
                let (number, free) = names
                    .find(|(_, name)| name.symlink_metadata().is_err())
                    .unwrap_or_default();
                moved = number + 1;
                if fs::rename(&inner, &free).is_err() {
                    // An overlay cannot move a folder of its lower layer. Those are no deeper than was shipped.
                    remove(&inner)?;
                    continue;
                }
                inner = free;
            }
            pending.push(inner);
        }
        if folder != path {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(path)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn open_up(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}
