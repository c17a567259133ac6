//! Where things are in a live contest's folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use crate::contest::event::EventKind;
use crate::support::text::{IoContext, Result};

pub(super) const LEDGER: &str = "serve.db";
const FINAL: &str = "final";
/// The folder of the events that others have replaced.
const PAST: &str = "past";

/// An event's folder, as somebody has named it on the command line.
pub(crate) struct EventFolder {
    /// The contest's folder.
    pub(crate) contest: PathBuf,
    pub(crate) kind: EventKind,
    /// Its number among the events of its kind, if another has replaced it.
    pub(crate) past: Option<u32>,
}

impl EventFolder {
    /// Which event `dir` is, if it belongs to a live contest.
    pub(crate) fn at(dir: &Path) -> Option<EventFolder> {
        if is_contest(dir) {
            return Some(EventFolder {
                contest: dir.to_owned(),
                kind: EventKind::Ladder,
                past: None,
            });
        }
        // `.` has no name of its own, and the final's folder may not be there yet.
        let dir = if dir.file_name().is_some() {
            dir.to_owned()
        } else {
            dir.canonicalize().ok()?
        };
        let name = dir.file_name()?.to_str()?;
        let parent = parent_of(&dir)?;
        if name == FINAL && is_contest(&parent) {
            return Some(EventFolder {
                contest: parent,
                kind: EventKind::Final,
                past: None,
            });
        }
        let (kind, number) = name.split_once('-')?;
        let contest = parent_of(&parent).filter(|contest| is_contest(contest))?;
        Some(EventFolder {
            contest,
            kind: kind.parse().ok()?,
            past: Some(number.parse().ok()?),
        })
    }

    /// As in `the ladder`, or `final 1, which is superseded`.
    pub(crate) fn describe(&self) -> String {
        match self.past {
            None => format!("the {}", self.kind),
            Some(number) => format!("{} {number}, which is superseded", self.kind),
        }
    }
}

fn parent_of(dir: &Path) -> Option<PathBuf> {
    match dir.parent() {
        Some(parent) if parent.file_name().is_some() => Some(parent.to_owned()),
        _ => dir.join("..").canonicalize().ok(),
    }
}

pub(crate) fn is_contest(dir: &Path) -> bool {
    dir.join(LEDGER).is_file()
}

/// The folder of the event of this `kind` that is not superseded.
pub(crate) fn current_folder(dir: &Path, kind: EventKind) -> PathBuf {
    match kind {
        EventKind::Ladder => dir.to_owned(),
        EventKind::Final => dir.join(FINAL),
    }
}

pub(crate) fn past_folder(dir: &Path, kind: EventKind, number: u32) -> PathBuf {
    dir.join(PAST).join(format!("{kind}-{number}"))
}

pub(crate) fn upload_path(dir: &Path, entrant: u32, version: u32, file: &str) -> PathBuf {
    dir.join(format!("uploads/{entrant}/{version}")).join(file)
}

/// The folder of the uploads that are still arriving.
pub(crate) fn drafts_folder(dir: &Path) -> PathBuf {
    dir.join("uploads/arriving")
}

pub(crate) fn practice_path(dir: &Path, id: u32) -> PathBuf {
    dir.join(format!("practice/{id}.jsonl.gz"))
}

/// The folder of the final's public copy, which the server makes for downloads.
pub(crate) fn archives_folder(dir: &Path) -> PathBuf {
    dir.join(".archives")
}

/// The folder that holds the copy of the house bot with this hash, and nothing else.
pub(super) fn house_folder(dir: &Path, sha256: &str) -> PathBuf {
    dir.join(format!("house/{sha256:.12}"))
}

/// The file that a command writes to, to wake the server.
pub(super) fn wake_path(dir: &Path) -> PathBuf {
    dir.join(".serve-wake")
}

/// Like [`lock`], but tries for two seconds. A process that a killed server had just started holds its lock for a moment.
pub(super) fn lock_patiently(dir: &Path) -> Result<Option<File>> {
    for _ in 0..40 {
        if let Some(file) = lock(dir)? {
            return Ok(Some(file));
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    Ok(None)
}

/// Keeps every server out of `dir` until the file is dropped. `None` if one is running there.
pub(crate) fn lock(dir: &Path) -> Result<Option<File>> {
    let lock =
        File::create(dir.join(".serve-lock")).cannot(|| format!("write in {}", dir.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).cannot(|| format!("lock {}", dir.display())),
    }
}
