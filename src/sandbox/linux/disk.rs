//! Whether a program has used up its disk space.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// What an empty file or a folder counts for.
const ENTRY: u64 = 4096;

/// Watches folders that are on the host's disk, where only adding up their files can tell.
pub(super) struct DiskMeter {
    folders: Vec<PathBuf>,
    allowed: u64,
    /// Measured at the first call, when the caller has filled the folders.
    at_first: Option<u64>,
    next: Instant,
    over: bool,
}

impl DiskMeter {
    pub(super) fn new(folders: Vec<PathBuf>, allowed: u64) -> DiskMeter {
        DiskMeter { folders, allowed, at_first: None, next: Instant::now(), over: false }
    }

    pub(super) fn begin(&mut self) {
        self.at_first = self.at_first.or_else(|| Some(self.measure(u64::MAX).unwrap_or(0)));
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
            let spent = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
            let spent_before = spent();
            let most = self.at_first.unwrap_or(0) + self.allowed;
            // What cannot be measured could hide any amount.
            self.over = !self.measure(most).is_ok_and(|used| used <= most);
            self.next = began + 20 * spent().saturating_sub(spent_before);
        }
        self.over
    }

    /// The bytes in use, counted no further than `most`.
    fn measure(&self, most: u64) -> io::Result<u64> {
        let (mut pending, mut used) = (self.folders.clone(), 0);
        while let Some(folder) = pending.pop() {
            for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = unless_gone(entry)? else { break };
                let Some(about) = unless_gone(entry.metadata())? else { continue };
                used += ENTRY.max(512 * about.blocks());
                if used > most {
                    return Ok(used);
                }
                pending.extend(about.is_dir().then(|| entry.path()));
            }
        }
        Ok(used)
    }
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether the file system of `folder` has no room for another byte or another file.
pub(super) fn is_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|space| space.f_bavail == 0 || space.f_favail == 0)
}
