//! How far a search has got, kept in the cache so that the same command can go on from there.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::spsa::Spsa;
use crate::runner::bot::cache;
use crate::support::text::{IoContext, Result};

/// It is stored as TOML, which reads every float back exactly.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) seed: u64,
    /// The pairs in which the two matches ended differently.
    pub(super) differing: u32,
    pub(super) faults: u64,
    pub(super) first_fault: Option<String>,
    pub(super) search: Spsa,
}

pub(super) struct CheckpointFile(PathBuf);

impl CheckpointFile {
    /// The file for the search that `terms` describe in full.
    pub(super) fn of(terms: &str) -> Result<CheckpointFile> {
        Ok(CheckpointFile(
            cache::root()?
                .join("tunings")
                .join(cache::digest(terms.as_bytes()))
                .with_extension("toml"),
        ))
    }

    /// `None` if there is none that can be read. As with all in the cache, the work is then done again.
    pub(super) fn read(&self) -> Option<Checkpoint> {
        toml::from_str(&fs::read_to_string(&self.0).ok()?).ok()
    }

    /// The file is replaced whole or not at all.
    pub(super) fn write(&self, checkpoint: &Checkpoint) -> Result<()> {
        let text = toml::to_string(checkpoint).expect("a checkpoint is plain data");
        cache::keep(&self.0, &text).cannot(|| format!("write {}", self.0.display()))
    }

    /// If this fails, the same command only repeats the confirmation.
    pub(super) fn remove(&self) {
        let _ = fs::remove_file(&self.0);
    }
}
