//! How far a search has got. It is kept in the cache, so that the same command can go on from there.

use std::fs;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::runner::bot::cache;
use crate::support::text::{IoContext, Result};

/// The seed and the state of a search. They are stored as TOML, which reads every float back exactly.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint<State> {
    pub(super) seed: u64,
    #[serde(flatten)]
    pub(super) state: State,
}

/// The file in the cache that holds the checkpoint of one search.
pub(super) struct CheckpointFile(PathBuf);

impl CheckpointFile {
    /// The file for the search that `terms` describe in full, or `None` if the machine has no cache.
    pub(super) fn of(terms: &str) -> Option<CheckpointFile> {
        let folder = cache::root().ok()?.join("tunings");
        let name = cache::digest(terms.as_bytes());
        Some(CheckpointFile(folder.join(name).with_extension("toml")))
    }

    /// The stored checkpoint, or `None` if none can be read. As with all in the cache, the work is then done again.
    pub(super) fn read<State: DeserializeOwned>(&self) -> Option<Checkpoint<State>> {
        let text = fs::read_to_string(&self.0).ok()?;
        toml::from_str(&text).ok()
    }

    /// Replaces the file, either whole or not at all.
    pub(super) fn write<State: Serialize>(&self, checkpoint: &Checkpoint<State>) -> Result<()> {
        let text = toml::to_string(checkpoint).expect("a checkpoint is plain data");
        cache::write_atomically(&self.0, &text).cannot(|| format!("write {}", self.0.display()))
    }

    /// Removes the file. A failure is ignored, since the same command would then only repeat the confirmation.
    pub(super) fn remove(&self) {
        let _ = fs::remove_file(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::tune::params::ParamState;

    #[test]
    fn a_checkpoint_of_the_last_release_is_read_and_written_unchanged() {
        let search = "[search]\nsteps = 30\ndone = 2\npoint = [0.25, 0.7000000000000001]\n\
                      late_sum = [0.0, 0.0]\nsquares = 3.5\ngains = 8\n";
        for fault in ["", "first_fault = \"with depth=1, crash in round 1\"\n"] {
            let stored = format!("seed = 7\ndiffering = 5\nfaults = 1\n{fault}\n{search}");
            let checkpoint: Checkpoint<ParamState> = toml::from_str(&stored).unwrap();
            assert_eq!(toml::to_string(&checkpoint).unwrap(), stored);
        }
    }
}
