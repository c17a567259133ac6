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
const MIN_ENTRY_BYTES: u64 = 4096;
/// The least that a deleted file counts for when only a mapping holds it. The kernel does not tell its size.
const MAPPED_FILE: u64 = 4 << 20;

/// Watches folders that are on the host's disk, where only adding up their files can tell.
pub(super) struct DiskMeter {
    folders: Vec<PathBuf>,
    /// The bytes that the program may add.
    allowed: u64,
    /// The bytes in use at the first call, when the caller has filled the folders.
    initial_bytes: Option<u64>,
    next_measurement: Instant,
    over: bool,
    /// The bytes that the last measurement found.
    used: u64,
    /// The bytes of each file over [`MAPPED_FILE`] that the last measurement found, by inode.
    large_files: HashMap<u64, u64>,
    /// The bytes of each large file that has lost its name since, as it was last seen, by inode.
    vanished_files: HashMap<u64, u64>,
}

impl DiskMeter {
    pub(super) fn new(folders: Vec<PathBuf>, allowed: u64) -> DiskMeter {
        DiskMeter {
            folders,
            allowed,
            initial_bytes: None,
            next_measurement: Instant::now(),
            over: false,
            used: 0,
            large_files: HashMap::new(),
            vanished_files: HashMap::new(),
        }
    }

    /// Measures what the folders hold to begin with, unless that has been done.
    pub(super) fn begin(&mut self) {
        if self.initial_bytes.is_none() {
            self.initial_bytes = Some(self.measure(u64::MAX).unwrap_or(0));
        }
    }

    /// Whether the last measurement found the folders over the limit.
    pub(super) fn was_over(&self) -> bool {
        self.over
    }

    /// Whether the folders are over the limit. It measures again, unless that would take more than a twentieth of a
    /// CPU. Time spent waiting for one does not count, or a busy machine would leave the bot unwatched.
    pub(super) fn is_over(&mut self) -> bool {
        let began = Instant::now();
        if began >= self.next_measurement {
            let spent_before = own_cpu_time();
            self.over = !self.fits_with(0);
            self.next_measurement = began + 20 * own_cpu_time().saturating_sub(spent_before);
        }
        self.over
    }

    /// Whether the deleted files among a program's `holdings` take it over the limit.
    pub(super) fn is_over_with(&mut self, holdings: &Holdings) -> bool {
        let deleted = self.deleted_bytes(holdings);
        // The last measurement may have found these very files under their names, so only a new one can convict.
        deleted > 0 && self.used.saturating_add(deleted) > self.limit() && !self.fits_with(deleted)
    }

    /// The bytes that the deleted files among `holdings` count for.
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

    fn limit(&self) -> u64 {
        self.initial_bytes.unwrap_or(0) + self.allowed
    }

    /// Measures the folders, and says whether they leave room for `more` bytes.
    fn fits_with(&mut self, more: u64) -> bool {
        let limit = self.limit();
        // What cannot be measured could hide any amount.
        self.measure(limit)
            .is_ok_and(|used| used.saturating_add(more) <= limit)
    }

    /// The bytes in use, counted no further than `limit`.
    fn measure(&mut self, limit: u64) -> io::Result<u64> {
        self.vanished_files.extend(self.large_files.drain());
        self.used = 0;
        let mut pending = self.folders.clone();
        while let Some(folder) = pending.pop() {
            for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = unless_gone(entry)? else {
                    break;
                };
                let Some(metadata) = unless_gone(entry.metadata())? else {
                    continue;
                };
                let bytes = bytes_on_disk(&metadata);
                if bytes > MAPPED_FILE {
                    self.large_files.insert(metadata.ino(), bytes);
                }
                self.used += bytes;
                if self.used > limit {
                    return Ok(self.used);
                }
                if metadata.is_dir() {
                    pending.push(entry.path());
                }
            }
        }
        Ok(self.used)
    }
}

/// What a file or a folder counts for.
pub(super) fn bytes_on_disk(metadata: &Metadata) -> u64 {
    MIN_ENTRY_BYTES.max(512 * metadata.blocks())
}

/// The CPU time that this thread has used.
pub(super) fn own_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// Turns the error of a file that the program has just removed or replaced into `None`.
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
