//! The files of a bot: listing, hashing and copying them. A link is taken as a link, and never followed.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use super::cache;
use super::running::MIB;
use crate::sandbox::remove;
use crate::support::files;
use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// The files that the referee writes.
pub(super) const POSTED: [&str; 4] = ["map", "stats", "state", "rules"];
/// Folders and files that tools leave beside a bot.
const LITTER: [&str; 6] = [
    ".git",
    ".hg",
    ".svn",
    "__pycache__",
    ".mypy_cache",
    ".DS_Store",
];
const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 16 * 1024 * MIB;
const CLOCK_TICK: Duration = Duration::from_millis(20);
const DEEPEST: usize = 64;
/// What a file or folder is taken to need on disk, beyond its bytes.
const BLOCK: u64 = 4096;

#[derive(Clone, Debug)]
pub(super) struct Contents {
    root: PathBuf,
    /// In order, each folder before what it holds.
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
struct Stamp(u64, u64, SystemTime);

impl Contents {
    /// Everything in the folder `root` but litter, devices and FIFOs.
    pub(super) fn of_bot(root: &Path) -> Result<Contents> {
        Contents::list(root, |path| !LITTER.iter().any(|name| path.ends_with(name)))
    }

    /// Without what has the name of one of the referee's files, other than the `kept`.
    pub(super) fn without_posted(mut self, kept: &[&str]) -> Contents {
        self.items.retain(|item| {
            !POSTED
                .iter()
                .any(|name| item.path.starts_with(name) && !kept.contains(name))
        });
        self
    }

    /// The file at the top that is called `name`, or else so in another letter case.
    pub(super) fn top_file<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        let in_any_case = || {
            self.files()
                .filter_map(Path::to_str)
                .find(|file| file.eq_ignore_ascii_case(name))
        };
        if self.has_file(Path::new(name)) {
            Some(name)
        } else {
            in_any_case()
        }
    }

    pub(super) fn without_files(mut self, unwanted: impl Fn(&Path) -> bool) -> Contents {
        self.items
            .retain(|item| !matches!(item.kind, FileKind::File { .. }) || !unwanted(&item.path));
        self
    }

    fn list(root: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Contents> {
        let (mut items, mut bytes) = (Vec::new(), 0);
        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            let reading = || format!("read {}", root.join(&folder).display());
            for entry in fs::read_dir(root.join(&folder)).cannot(reading)? {
                let entry = entry.cannot(reading)?;
                let path = folder.join(entry.file_name());
                let kind = entry
                    .metadata()
                    .and_then(|about| FileKind::of(&about, &entry.path()))
                    .cannot(reading)?;
                let Some(kind) = kind.filter(|_| wanted(&path)) else {
                    continue;
                };
                match kind {
                    FileKind::Folder => pending.push(path.clone()),
                    FileKind::File { size, .. } => bytes += size,
                    FileKind::Link(_) => {}
                }
                if items.len() >= MAX_FILES
                    || bytes > MAX_BYTES
                    || path.components().count() > DEEPEST
                {
                    let most = format!(
                        "{MAX_FILES} files and {} GiB, {DEEPEST} folders deep",
                        MAX_BYTES / MIB / 1024
                    );
                    return Err(
                        Error::new(format!("{} is too big for a bot", root.display())).help(
                            format!(
                                "check that this is the right folder; a bot has at most {most}"
                            ),
                        ),
                    );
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
            .and_then(|about| FileKind::of(&about, path))
            .cannot(|| format!("read {}", path.display()))?;
        match (path.parent(), path.file_name(), kind) {
            (
                Some(root),
                Some(name),
                Some(
                    kind @ FileKind::File {
                        size: ..=MAX_BYTES, ..
                    },
                ),
            ) => Ok(Contents {
                root: root.to_owned(),
                items: vec![ContentItem {
                    path: name.into(),
                    kind,
                }],
            }),
            _ => Err(Error::new(format!("{} cannot be a bot", path.display()))
                .help("name a plain file or a folder")),
        }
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

    /// Has the copies of a file be programs, and says whether the original is one.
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
        self.items.iter().all(|item| {
            let path = self.root.join(&item.path);
            match (
                path.symlink_metadata()
                    .and_then(|about| FileKind::of(&about, &path)),
                &item.kind,
            ) {
                (Ok(Some(FileKind::File { stamp: now, .. })), FileKind::File { stamp, .. }) => {
                    now == *stamp
                }
                (now, then) => now.is_ok_and(|now| now.as_ref() == Some(then)),
            }
        })
    }

    /// The bytes that a copy needs.
    pub(super) fn room(&self) -> u64 {
        self.items
            .iter()
            .map(|item| {
                BLOCK
                    + if let FileKind::File { size, .. } = item.kind {
                        size
                    } else {
                        0
                    }
            })
            .sum()
    }

    /// Whether hashing or copying takes long enough to be worth avoiding.
    pub(super) fn is_big(&self) -> bool {
        self.room() > 2 * MIB || self.items.len() > 64
    }

    /// The SHA-256 of the names and bytes of the files and links. Modes and empty folders do not count, since archives
    /// and version control lose them. A big bot's is remembered for as long as none of its files changes.
    pub(super) fn sha256(&self) -> Result<String> {
        if !self.is_big() || !self.items.iter().all(ContentItem::is_settled) {
            return self.hash();
        }
        cache::remember(
            &format!("{:?}", self.root),
            &format!("{:?}", self.items),
            || self.hash(),
        )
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
            let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
            hash.update(
                [
                    format!("{tag} {size} ").as_bytes(),
                    &parts.join(&b'/'),
                    b"\0",
                ]
                .concat(),
            );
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
        self.items.iter().try_for_each(|item| self.copy(item, to))
    }

    /// Makes the folder `to` a copy, keeping the files that have not changed since they were `placed` there. Returns
    /// what is placed now.
    pub(super) fn restore(&self, to: &Path, placed: Option<&Contents>) -> Result<Contents> {
        let found = placed.and_then(|_| Contents::list(to, |_| true).ok());
        let kept = |path: &Path| {
            let (then, now) = (
                placed.and_then(|it| it.kind(path)),
                found.as_ref().and_then(|it| it.kind(path)),
            );
            then.is_some() && then == now
        };
        let folders = self
            .items
            .iter()
            .filter(|item| item.kind == FileKind::Folder)
            .map(|item| &*item.path);
        for folder in [Path::new("")].into_iter().chain(folders) {
            if folder
                .ancestors()
                .all(|above| above == Path::new("") || kept(above))
            {
                let clearing = || "clear a working copy";
                for entry in fs::read_dir(to.join(folder)).cannot(clearing)?.flatten() {
                    if !kept(&folder.join(entry.file_name())) {
                        remove(&entry.path()).cannot(clearing)?;
                    }
                }
            }
        }
        let missing: Vec<&ContentItem> =
            self.items.iter().filter(|item| !kept(&item.path)).collect();
        missing.iter().try_for_each(|item| self.copy(item, to))?;
        if missing
            .iter()
            .any(|item| matches!(item.kind, FileKind::File { size: MIB.., .. }))
        {
            std::thread::sleep(CLOCK_TICK);
        }
        let mut placed = Contents::list(to, |_| true)?;
        placed.items.retain(ContentItem::is_settled);
        Ok(placed)
    }

    fn copy(&self, item: &ContentItem, to: &Path) -> Result<()> {
        interrupt::check()?;
        let (from, to) = (self.root.join(&item.path), to.join(&item.path));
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
    /// Whether its next change will show, which it might not within the same tick of the file system's clock.
    fn is_settled(&self) -> bool {
        !matches!(self.kind, FileKind::File { stamp, .. } if stamp.2 + CLOCK_TICK > SystemTime::now())
    }
}

impl FileKind {
    fn of(about: &Metadata, path: &Path) -> io::Result<Option<FileKind>> {
        #[cfg(unix)]
        let (executable, stamp) = {
            use std::os::unix::fs::MetadataExt;
            let changed = Duration::new(
                about.ctime().max(0).cast_unsigned(),
                about.ctime_nsec() as u32,
            );
            (
                about.mode() & 0o111 != 0,
                Stamp(about.dev(), about.ino(), SystemTime::UNIX_EPOCH + changed),
            )
        };
        #[cfg(not(unix))]
        let (executable, stamp) = (
            path.extension().is_some_and(|it| it == "exe"),
            Stamp(0, 0, about.modified()?),
        );
        Ok(match about.file_type() {
            kind if kind.is_symlink() => Some(FileKind::Link(fs::read_link(path)?)),
            kind if kind.is_dir() => Some(FileKind::Folder),
            kind => kind.is_file().then_some(FileKind::File {
                size: about.len(),
                executable,
                stamp,
            }),
        })
    }
}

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
    io::copy(
        &mut open(from)?.take(size),
        &mut options.write(true).create_new(true).open(to)?,
    )
    .map(drop)
}
