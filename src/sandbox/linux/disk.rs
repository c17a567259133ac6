//! Whether a program has used up its disk space.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::holdings::Holdings;

/// What an empty file or a folder counts for.
const ENTRY: u64 = 4096;
/// The least that a deleted file counts for when only a mapping holds it. The kernel does not tell its size.
const MAPPED_FILE: u64 = 4 << 20;

/// Watches folders that are on the host's disk, where only adding up their files can tell.
pub(super) struct DiskMeter {
    folders: Vec<PathBuf>,
    allowed: u64,
    /// Measured at the first call, when the caller has filled the folders.
    at_first: Option<u64>,
    next: Instant,
    over: bool,
    /// The bytes that the last measurement found.
    used: u64,
    /// The bytes of each file over [`MAPPED_FILE`] that it found, by inode.
    large_files: HashMap<u64, u64>,
    /// The same for the large files that have lost their names since, as they were last seen.
    vanished_files: HashMap<u64, u64>,
}

impl DiskMeter {
    pub(super) fn new(folders: Vec<PathBuf>, allowed: u64) -> DiskMeter {
        DiskMeter {
            folders,
            allowed,
            at_first: None,
            next: Instant::now(),
            over: false,
            used: 0,
            large_files: HashMap::new(),
            vanished_files: HashMap::new(),
        }
    }

    pub(super) fn begin(&mut self) {
        if self.at_first.is_none() {
            self.at_first = Some(self.measure(u64::MAX).unwrap_or(0));
        }
    }

    /// What the last measurement found.
    pub(super) fn was_over(&self) -> bool {
        self.over
    }

    /// Measures again, unless that would take more than a twentieth of a CPU. Time spent waiting for one does not count,
    /// or a busy machine would leave the bot unwatched.
    pub(super) fn is_over(&mut self) -> bool {
        let began = Instant::now();
        if began >= self.next {
            let spent_before = own_cpu_time();
            self.over = !self.fits_with(0);
            self.next = began + 20 * own_cpu_time().saturating_sub(spent_before);
        }
        self.over
    }

    /// Whether the deleted files among a program's `holdings` take it over the limit.
    pub(super) fn is_over_with(&mut self, holdings: &Holdings) -> bool {
        let deleted = self.deleted_bytes(holdings);
        // The last measurement may have found these very files under their names, so only a new one can convict.
        deleted > 0 && self.used.saturating_add(deleted) > self.most() && !self.fits_with(deleted)
    }

    fn deleted_bytes(&mut self, holdings: &Holdings) -> u64 {
        self.vanished_files
            .retain(|inode, _| holdings.mapped_files.contains_key(inode));
        self.vanished_files.extend(&holdings.open_files);
        let mut bytes: u64 = holdings.open_files.values().sum();
        for (inode, &reach) in &holdings.mapped_files {
            if !holdings.open_files.contains_key(inode) {
                let last_seen = self
                    .large_files
                    .get(inode)
                    .or(self.vanished_files.get(inode))
                    .copied()
                    .unwrap_or(0);
                bytes = bytes.saturating_add(MAPPED_FILE.max(reach).max(last_seen));
            }
        }
        bytes
    }

    fn most(&self) -> u64 {
        self.at_first.unwrap_or(0) + self.allowed
    }

    /// Measures the folders, and says whether they leave room for `more` bytes.
    fn fits_with(&mut self, more: u64) -> bool {
        let most = self.most();
        // What cannot be measured could hide any amount.
        self.measure(most)
            .is_ok_and(|used| used.saturating_add(more) <= most)
    }

    /// The bytes in use, counted no further than `most`.
    fn measure(&mut self, most: u64) -> io::Result<u64> {
        self.vanished_files.extend(self.large_files.drain());
        self.used = 0;
        let mut pending = self.folders.clone();
        while let Some(folder) = pending.pop() {
            for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = unless_gone(entry)? else {
                    break;
                };
                let Some(about) = unless_gone(entry.metadata())? else {
                    continue;
                };
                let bytes = bytes_on_disk(&about);
                if bytes > MAPPED_FILE {
                    self.large_files.insert(about.ino(), bytes);
                }
                self.used += bytes;
                if self.used > most {
                    return Ok(self.used);
                }
                pending.extend(about.is_dir().then(|| entry.path()));
            }
        }
        Ok(self.used)
    }
}

/// What a file or a folder counts for.
pub(super) fn bytes_on_disk(about: &Metadata) -> u64 {
    ENTRY.max(512 * about.blocks())
}

/// The CPU time that this thread has used.
pub(super) fn own_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Whether the file system of `folder` has no room for another byte or another file.
pub(super) fn is_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|space| space.f_bavail == 0 || space.f_favail == 0)
}
