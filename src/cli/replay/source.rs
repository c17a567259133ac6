//! The replay that a subcommand reads: a file, or a match of a tournament.

use std::path::{Path, PathBuf};

use crate::contest::event::{self, MatchId};
use crate::contest::live::layout::EventFolder;
use crate::engine::replay::Replay;
use crate::support::text::{Error, Result};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(in crate::cli) struct ReplaySource {
    /// A replay, gzipped or not, or a tournament's folder
    #[arg(value_name = "FILE|DIR")]
    path: PathBuf,
    /// The number of a match in that folder
    #[arg(value_name = "MATCH")]
    number: Option<u64>,
}

impl ReplaySource {
    pub(in crate::cli) fn new(path: &Path, number: Option<u64>) -> ReplaySource {
        ReplaySource {
            path: path.to_owned(),
            number,
        }
    }

    /// The tournament's folder, if that is what was named.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.path.is_dir().then_some(&self.path)
    }

    /// One match of this tournament.
    pub(super) fn of_match(&self, number: MatchId) -> ReplaySource {
        ReplaySource {
            path: self.path.clone(),
            number: Some(number.0),
        }
    }

    /// The tournament's folder, if no match in it was named.
    pub(super) fn whole_folder(&self) -> Option<&Path> {
        self.folder().filter(|_| self.number.is_none())
    }

    /// The zip that `publish` has written, if that is what was named.
    pub(super) fn whole_zip(&self) -> Option<&Path> {
        (event::is_zip(&self.path) && self.number.is_none()).then_some(&self.path)
    }

    pub(in crate::cli) fn file(&self) -> Result<PathBuf> {
        let name = self.path.display();
        match (self.folder(), self.number) {
            (None, Some(_)) if self.path.exists() => {
                Err(Error::new(format!("{name} is a file, which holds one match"))
                    .help("leave out the number, or name a tournament's folder"))
            }
            (None, _) => Ok(self.path.clone()),
            (Some(_), None) => Err(Error::new(format!("{name} is a folder"))
                .help(format!("name a replay file, or a tournament's folder and a match's number, as in `{name} 12`"))),
            (Some(folder), Some(number)) => {
                let file = event::folder::replay_path(folder, MatchId(number));
                let event = EventFolder::at(folder).map_or(String::new(), |event| format!(" of {}", event.describe()));
                let missing = || Error::new(format!("{name} has no replay of match {number}{event}"));
                let help =
                    "name the folder that was given to `scriptbot tournament --out`; its reports list the matches";
                if file.exists() { Ok(file) } else { Err(missing().help(help)) }
            }
        }
    }

    /// If this is a match of a live contest, says of which event.
    pub(super) fn note_event(&self) {
        self.folder()
            .into_iter()
            .for_each(crate::cli::contest::note_event);
    }

    /// The replay of an attempt at this match of a tournament that was set aside.
    pub(super) fn first_attempt(&self) -> Option<PathBuf> {
        Some(event::folder::first_attempt_path(
            self.folder()?,
            MatchId(self.number?),
        ))
        .filter(|file| file.exists())
    }

    pub(super) fn open(&self) -> Result<Replay<'static>> {
        Replay::open(self.file()?)
    }
}
