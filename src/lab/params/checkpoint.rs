//! How far a search has got, kept in the cache so that the same command can go on from there.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::spsa::Spsa;
use crate::bot::cache_folder;
use crate::text::{IoContext, Result};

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
        let name = hex::encode(&Sha256::digest(terms)[..16]);
        Ok(CheckpointFile(cache_folder()?.join("tunings").join(name).with_extension("toml")))
    }

    /// `None` if there is none that can be read. As with all in the cache, the work is then done again.
    pub(super) fn read(&self) -> Option<Checkpoint> {
        toml::from_str(&fs::read_to_string(&self.0).ok()?).ok()
    }

    /// The file is replaced whole or not at all.
    pub(super) fn write(&self, checkpoint: &Checkpoint) -> Result<()> {
        let folder = self.0.parent().expect("it is in the cache");
        let written = fs::create_dir_all(folder).and_then(|()| {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(toml::to_string(checkpoint).map_err(std::io::Error::other)?.as_bytes())?;
            Ok(draft.persist(&self.0).map(drop)?)
        });
        written.cannot(|| format!("write {}", self.0.display()))
    }

    /// If this fails, the same command only repeats the confirmation.
    pub(super) fn remove(&self) {
        let _ = fs::remove_file(&self.0);
    }
}
