//! The files of a bot: listing, hashing and copying them. A link is taken as a link, and never followed.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use super::cache;
use super::units::MIB;
use crate::sandbox::remove;
use crate::support::files;
use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// The files that the referee writes.
pub(super) const REFEREE_FILES: [&str; 4] = ["map", "stats", "state", "rules"];
/// Folders and files that tools leave beside a bot.
const IGNORED: [&str; 6] = [
    ".git",
    ".hg",
    ".svn",
    "__pycache__",
    ".mypy_cache",
    ".DS_Store",
];
const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 16 * 1024 * MIB;
/// How coarse a file system's clock may be. Two changes to a file within this time may get the same stamp.
const CLOCK_TICK: Duration = Duration::from_millis(20);
const MAX_DEPTH: usize = 64;
/// What a file or folder is taken to need on disk, beyond its bytes.
const BLOCK_BYTES: u64 = 4096;

/// A listing of the files, folders and links under `root`.
#[derive(Clone, Debug)]
pub(super) struct Contents {
    root: PathBuf,
    /// The items in the order of their paths, each folder before what it holds.
    items: Vec<ContentItem>,
}

#[derive(Clone, Debug)]
struct ContentItem {
    path: PathBuf,
    kind: FileKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum FileKind {
    Folder,
    Link(PathBuf),
    File {
        size: u64,
        executable: bool,
        stamp: Stamp,
    },
}

/// What changes whenever a file does: its device, its inode and the time of its last change, which no program can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    device: u64,
    inode: u64,
    changed: SystemTime,
}

impl Contents {
    /// Everything in the folder `root` but what tools leave, devices and FIFOs.
    pub(super) fn of_bot(root: &Path) -> Result<Contents> {
        Contents::list(root, |path| {
            !IGNORED.iter().any(|name| path.ends_with(name))
        })
    }

    /// The listing without what has the name of one of the referee's files, other than those in `kept`.
    pub(super) fn without_referee_files(mut self, kept: &[&str]) -> Contents {
        self.items.retain(|item| {
            !REFEREE_FILES
                .iter()
                .any(|name| item.path.starts_with(name) && !kept.contains(name))
        });
        self
    }

    /// The file at the top that is called `name`, or else so in another letter case.
    pub(super) fn top_file<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        if self.has_file(Path::new(name)) {
            return Some(name);
        }
        self.files()
            .filter_map(Path::to_str)
            .find(|file| file.eq_ignore_ascii_case(name))
    }

    /// The names of the plain files at the top.
    pub(super) fn top_files(&self) -> impl Iterator<Item = &str> {
        self.files()
            .filter(|file| file.components().count() == 1)
            .filter_map(Path::to_str)
    }

    pub(super) fn without_files(mut self, unwanted: impl Fn(&Path) -> bool) -> Contents {
        self.items
            .retain(|item| !matches!(item.kind, FileKind::File { .. }) || !unwanted(&item.path));
        self
    }

    fn list(root: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Contents> {
        let mut items = Vec::new();
        let mut bytes = 0;
        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            let reading = || format!("read {}", root.join(&folder).display());
            for entry in fs::read_dir(root.join(&folder)).cannot(reading)? {
                let entry = entry.cannot(reading)?;
                let path = folder.join(entry.file_name());
                let kind = entry
                    .metadata()
                    .and_then(|metadata| FileKind::of(&metadata, &entry.path()))
                    .cannot(reading)?;
                let Some(kind) = kind else {
                    continue;
                };
                if !wanted(&path) {
                    continue;
                }

                match kind {
                    FileKind::Folder => pending.push(path.clone()),
                    FileKind::File { size, .. } => bytes += size,
                    FileKind::Link(_) => {}
                }
                if items.len() >= MAX_FILES
                    || bytes > MAX_BYTES
                    || path.components().count() > MAX_DEPTH
                {
                    return Err(too_big(root));
                }
                items.push(ContentItem { path, kind });
            }
        }
        items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Contents {
            root: root.to_owned(),
            items,
        })
    }

    /// The one file at `path`, which has no link in it.
    pub(super) fn of_file(path: &Path) -> Result<Contents> {
        let kind = fs::metadata(path)
            .and_then(|metadata| FileKind::of(&metadata, path))
            .cannot(|| format!("read {}", path.display()))?;
        if let Some(root) = path.parent()
            && let Some(name) = path.file_name()
            && let Some(kind @ FileKind::File { size, .. }) = kind
            && size <= MAX_BYTES
        {
            let item = ContentItem {
                path: name.into(),
                kind,
            };
            return Ok(Contents {
                root: root.to_owned(),
                items: vec![item],
            });
        }
        Err(Error::new(format!("{} cannot be a bot", path.display()))
            .help("name a plain file or a folder"))
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// The plain files, by their paths from the root.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.items
            .iter()
            .filter(|item| matches!(item.kind, FileKind::File { .. }))
            .map(|item| item.path.as_path())
    }

    /// Whether there is a plain file at `path`, with no link on the way.
    pub(super) fn has_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Some(FileKind::File { .. }))
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(super) fn is_executable(&self, path: &Path) -> bool {
        matches!(
            self.kind(path),
            Some(FileKind::File {
                executable: true,
                ..
            })
        )
    }

    /// Makes the copies of a file executable. Returns false if that is a change.
    pub(super) fn make_executable(&mut self, path: &Path) -> bool {
        let at = self.position(path);
        match at.map(|at| &mut self.items[at].kind) {
            Some(FileKind::File { executable, .. }) => std::mem::replace(executable, true),
            _ => true,
        }
    }

    fn kind(&self, path: &Path) -> Option<&FileKind> {
        Some(&self.items[self.position(path)?].kind)
    }

    fn position(&self, path: &Path) -> Option<usize> {
        let path = path.strip_prefix(".").unwrap_or(path);
        self.items
            .binary_search_by(|item| item.path.as_path().cmp(path))
            .ok()
    }

    /// The listing without the file or folder `name`.
    pub(super) fn without(&self, name: &str) -> Contents {
        let items = self
            .items
            .iter()
            .filter(|item| !item.path.starts_with(name))
            .cloned()
            .collect();
        Contents {
            root: self.root.clone(),
            items,
        }
    }

    /// Whether everything is still there, and no file has been touched since it was listed.
    pub(super) fn is_unchanged(&self) -> bool {
        self.items.iter().all(|item| item.is_unchanged(&self.root))
    }

    /// The bytes that a copy needs.
    pub(super) fn disk_bytes(&self) -> u64 {
        self.items
            .iter()
            .map(|item| BLOCK_BYTES + item.size())
            .sum()
    }

    /// Whether hashing or copying takes long enough to be worth avoiding.
    pub(super) fn is_big(&self) -> bool {
        self.disk_bytes() > 2 * MIB || self.items.len() > 64
    }

    /// The SHA-256 of the names and bytes of the files and links. Modes and empty folders do not count, since archives
    /// and version control lose them. A big bot's is remembered for as long as none of its files changes.
    pub(super) fn sha256(&self) -> Result<String> {
        if !self.is_big() || !self.items.iter().all(ContentItem::is_settled) {
            return self.hash();
        }
        #[expect(
            clippy::unnecessary_debug_formatting,
            reason = "a key must tell apart paths that are not Unicode"
        )]
        let subject = format!("{:?}", self.root);
        cache::remember(&subject, &format!("{:?}", self.items), || self.hash())
    }

    fn hash(&self) -> Result<String> {
        let mut hash = Sha256::new();
        let mut buffer = vec![0; 64 * 1024];
        for ContentItem { path, kind } in &self.items {
            let (tag, size) = match kind {
                FileKind::Folder => continue,
                FileKind::Link(target) => ("link", target.as_os_str().len() as u64),
                FileKind::File { size, .. } => ("file", *size),
            };
            let parts: Vec<&[u8]> = path.iter().map(std::ffi::OsStr::as_encoded_bytes).collect();
            hash.update(format!("{tag} {size} "));
            hash.update(parts.join(&b'/'));
            hash.update(b"\0");
            if let FileKind::Link(target) = kind {
                hash.update(target.as_os_str().as_encoded_bytes());
                continue;
            }
            let reading = || format!("read {}", self.root.join(path).display());
            let mut file = open(&self.root.join(path)).cannot(reading)?.take(size);
            while let length @ 1.. = file.read(&mut buffer).cannot(reading)? {
                interrupt::check()?;
                hash.update(&buffer[..length]);
            }
        }
        Ok(hex::encode(hash.finalize()))
    }

    /// Copies everything into the folder `to`, which is made if need be, and must have none of it yet.
    pub(super) fn copy_to(&self, to: &Path) -> Result<()> {
        files::make_folder(to)?;
        for item in &self.items {
            self.copy(item, to)?;
        }
        Ok(())
    }

    /// Makes the folder `to` a copy, keeping the files that have not changed since they were `placed` there. Returns
    /// what is placed now.
    pub(super) fn restore(&self, to: &Path, placed: Option<&Contents>) -> Result<Contents> {
        let untouched = match placed {
            Some(placed) => placed.untouched_in(to),
            None => BTreeSet::new(),
        };
        let mut folders = vec![Path::new("")];
        for item in &self.items {
            let is_reachable = item
                .path
                .ancestors()
                .all(|above| above == Path::new("") || untouched.contains(above));
            if item.kind == FileKind::Folder && is_reachable {
                folders.push(&item.path);
            }
        }
        for folder in folders {
            for entry in fs::read_dir(to.join(folder))
                .cannot(|| "clear a working copy")?
                .flatten()
            {
                if !untouched.contains(folder.join(entry.file_name()).as_path()) {
                    remove(&entry.path()).cannot(|| "clear a working copy")?;
                }
            }
        }

        let mut copied_a_big_file = false;
        for item in &self.items {
            if !untouched.contains(item.path.as_path()) {
                self.copy(item, to)?;
                copied_a_big_file |= item.size() >= MIB;
            }
        }
        // A file can be kept for the next match only once its stamp has settled, which for a big one is worth a wait.
        if copied_a_big_file {
            std::thread::sleep(CLOCK_TICK);
        }
        let mut placed = Contents::list(to, |_| true)?;
        placed.items.retain(ContentItem::is_settled);
        Ok(placed)
    }

    /// The paths of the items that are in `folder` just as this listing has them.
    fn untouched_in(&self, folder: &Path) -> BTreeSet<&Path> {
        let Ok(now) = Contents::list(folder, |_| true) else {
            return BTreeSet::new();
        };
        self.items
            .iter()
            .filter(|item| now.kind(&item.path) == Some(&item.kind))
            .map(|item| item.path.as_path())
            .collect()
    }

    fn copy(&self, item: &ContentItem, to: &Path) -> Result<()> {
        interrupt::check()?;
        let from = self.root.join(&item.path);
        let to = to.join(&item.path);
        let copied = match &item.kind {
            FileKind::Folder => fs::create_dir(&to),
            #[cfg(unix)]
            FileKind::Link(target) => std::os::unix::fs::symlink(target, &to),
            #[cfg(not(unix))]
            FileKind::Link(_) => Ok(()),
            &FileKind::File {
                size, executable, ..
            } => copy_file(&from, &to, size, executable),
        };
        copied.cannot(|| format!("copy {}", from.display()))
    }
}

impl ContentItem {
    /// The bytes in a file. A folder or a link has none.
    fn size(&self) -> u64 {
        match self.kind {
            FileKind::File { size, .. } => size,
            _ => 0,
        }
    }

    /// Whether the item is still under `root` as it was listed.
    fn is_unchanged(&self, root: &Path) -> bool {
        let path = root.join(&self.path);
        let Ok(Some(now)) = path
            .symlink_metadata()
            .and_then(|metadata| FileKind::of(&metadata, &path))
        else {
            return false;
        };
        match (&now, &self.kind) {
            (FileKind::File { stamp: now, .. }, FileKind::File { stamp: listed, .. }) => {
                now == listed
            }
            (now, listed) => now == listed,
        }
    }

    /// Whether its next change will show, which it might not within the same tick of the file system's clock.
    fn is_settled(&self) -> bool {
        !matches!(self.kind, FileKind::File { stamp, .. } if stamp.changed + CLOCK_TICK > SystemTime::now())
    }
}

impl FileKind {
    /// The kind of the item at `path`. A device, a FIFO or a socket has none.
    fn of(metadata: &Metadata, path: &Path) -> io::Result<Option<FileKind>> {
        if metadata.is_symlink() {
            return Ok(Some(FileKind::Link(fs::read_link(path)?)));
        }
        if metadata.is_dir() {
            return Ok(Some(FileKind::Folder));
        }
        if !metadata.is_file() {
            return Ok(None);
        }

        #[cfg(unix)]
        let file = {
            use std::os::unix::fs::MetadataExt;
            let changed = Duration::new(
                metadata.ctime().max(0).cast_unsigned(),
                metadata.ctime_nsec() as u32,
            );
            FileKind::File {
                size: metadata.len(),
                executable: metadata.mode() & 0o111 != 0,
                stamp: Stamp {
                    device: metadata.dev(),
                    inode: metadata.ino(),
                    changed: SystemTime::UNIX_EPOCH + changed,
                },
            }
        };
        #[cfg(not(unix))]
        let file = FileKind::File {
            size: metadata.len(),
            executable: path.extension().is_some_and(|extension| extension == "exe"),
            stamp: Stamp {
                device: 0,
                inode: 0,
                changed: metadata.modified()?,
            },
        };
        Ok(Some(file))
    }
}

fn too_big(root: &Path) -> Error {
    let limits = format!(
        "{MAX_FILES} files and {} GiB, {MAX_DEPTH} folders deep",
        MAX_BYTES / MIB / 1024
    );
    Error::new(format!("{} is too big for a bot", root.display())).help(format!(
        "check that this is the right folder; a bot has at most {limits}"
    ))
}

/// Opens `file` to read. It neither follows a link nor waits for a FIFO that has taken the file's place.
fn open(file: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(file)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn copy_file(from: &Path, to: &Path, size: u64, executable: bool) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o755 } else { 0o644 });
    let mut original = open(from)?.take(size);
    let mut copy = options.write(true).create_new(true).open(to)?;
    io::copy(&mut original, &mut copy)?;
    Ok(())
}
