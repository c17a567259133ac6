//! Reading and writing files in a folder that a program is free to rearrange. No link is followed, and no FIFO opened.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub(crate) struct Folder {
    path: PathBuf,
    #[cfg(unix)]
    handle: File,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> io::Result<Folder> {
        Ok(Folder {
            path: path.to_owned(),
            #[cfg(unix)]
            handle: File::open(path)?,
        })
    }

    /// A folder that may be in another mount namespace.
    #[cfg(target_os = "linux")]
    pub(super) fn held(handle: std::os::fd::OwnedFd) -> Folder {
        Folder {
            path: format!(
                "/proc/self/fd/{}/.",
                std::os::fd::AsRawFd::as_raw_fd(&handle)
            )
            .into(),
            handle: handle.into(),
        }
    }

    /// A path to the folder that holds in this process only.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The first `limit` bytes of `name`, if that is a plain file.
    pub(crate) fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.path.join(name);
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NOFOLLOW | libc::O_NONBLOCK,
        );
        let mut bytes = Vec::new();
        if path.symlink_metadata()?.is_file() {
            options
                .read(true)
                .open(path)?
                .take(limit)
                .read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Makes `name` a new, empty file, in place of whatever has that name.
    pub(crate) fn replace(&self, name: &str) -> io::Result<File> {
        let path = self.path.join(name);
        let create = || {
            // A folder is only moved aside. Were it emptied, a running program could swap a link in halfway.
            if fs::remove_file(&path).is_err() && path.symlink_metadata().is_ok() {
                let now = SystemTime::now()
                    .duration_since(SystemTime::UNIX_EPOCH)
                    .unwrap_or_default();
                fs::rename(&path, path.with_extension(now.as_nanos().to_string()))?;
            }
            File::create_new(&path)
        };
        create().or_else(|_| {
            #[cfg(unix)]
            self.handle
                .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            create()
        })
    }

    #[cfg(unix)]
    #[allow(
        clippy::unnecessary_cast,
        reason = "the types of these fields differ between systems"
    )]
    fn look(&self, name: &str) -> Option<FileState> {
        let stat =
            rustix::fs::statat(&self.handle, name, rustix::fs::AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let identity = (stat.st_ino as u64, stat.st_mode as u32);
        Some(FileState {
            identity,
            size: stat.st_size as u64,
            backdated: stat.st_mtime as u64 == LONG_AGO,
        })
    }

    /// Elsewhere a file cannot be told from its replacement, so it is always made anew.
    #[cfg(not(unix))]
    fn look(&self, _: &str) -> Option<FileState> {
        None
    }
}

/// The date, in seconds, that is given to a file that is written once, so that any later write shows.
const LONG_AGO: u64 = 1_000_000_000;

struct FileState {
    identity: (u64, u32),
    size: u64,
    backdated: bool,
}

/// A file that is kept up for the program to read. It stays open, since writing over it costs a fraction of making it.
pub(crate) struct Posted {
    name: &'static str,
    /// The file, with its inode and mode.
    open: Option<(File, (u64, u32))>,
}

impl Posted {
    pub(crate) fn new(name: &'static str) -> Posted {
        Posted { name, open: None }
    }

    /// Makes the file hold `content`.
    pub(crate) fn write(&mut self, folder: &Folder, content: &[u8]) -> io::Result<()> {
        match self.intact(folder) {
            Some((file, look)) => overwrite(file, content, look.size),
            None => overwrite(self.renew(folder)?, content, 0),
        }
    }

    /// As [`Posted::write`], for content that never changes: it is written again only if the file was touched.
    pub(crate) fn keep(&mut self, folder: &Folder, content: &[u8]) -> io::Result<()> {
        if self
            .intact(folder)
            .is_some_and(|(_, look)| look.backdated && look.size == content.len() as u64)
        {
            return Ok(());
        }
        let file = self.renew(folder)?;
        overwrite(file, content, 0)?;
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(LONG_AGO))
    }

    fn intact(&self, folder: &Folder) -> Option<(&File, FileState)> {
        let (file, ours) = self.open.as_ref()?;
        folder
            .look(self.name)
            .filter(|look| look.identity == *ours)
            .map(|look| (file, look))
    }

    fn renew(&mut self, folder: &Folder) -> io::Result<&File> {
        self.open = None;
        let file = folder.replace(self.name)?;
        let identity = identity(&file.metadata()?);
        Ok(&self.open.insert((file, identity)).0)
    }
}

#[cfg(unix)]
fn identity(about: &Metadata) -> (u64, u32) {
    use std::os::unix::fs::MetadataExt;
    (about.ino(), about.mode())
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> (u64, u32) {
    (0, 0)
}

fn overwrite(file: &File, content: &[u8], old_size: u64) -> io::Result<()> {
    if old_size > content.len() as u64 {
        file.set_len(content.len() as u64)?;
    }
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_all_at(file, content, 0);
    #[cfg(not(unix))]
    io::Write::write_all(&mut &*file, content)
}
