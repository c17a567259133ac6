//! The folder that keeps the replay of each match under its number. No file in it is ever replaced.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::support::files;
use crate::support::text::{Error, IoContext, Result};

pub(super) struct ReplayFolder<'a>(&'a Path);

impl<'a> ReplayFolder<'a> {
    /// Makes the folder if need be. It is an error if it has a file with the name of one of the `games` replays.
    pub(super) fn open(path: &'a Path, games: u32) -> Result<ReplayFolder<'a>> {
        let folder = ReplayFolder(path);
        for game in 1..=games {
            let file = folder.file(game);
            if file.symlink_metadata().is_ok() {
                return Err(Error::new(format!("{} is already there", file.display()))
                    .help("give --replays another folder, or remove the earlier replays"));
            }
        }
        files::make_folder(path)?;
        Ok(folder)
    }

    /// Writes the replay of the match numbered `game` to a new file.
    pub(super) fn save(&self, game: u32, replay: &[u8]) -> Result<()> {
        let path = self.file(game);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(replay));
        written.cannot(|| format!("write {}", path.display()))
    }

    fn file(&self, game: u32) -> PathBuf {
        self.0.join(format!("{game}.jsonl.gz"))
    }
}
