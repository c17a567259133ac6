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
        if self.path.is_dir() {
            Some(&self.path)
        } else {
            None
        }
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
        if self.number.is_some() {
            return None;
        }
        self.folder()
    }

    /// The zip that `publish` has written, if that is what was named.
    pub(super) fn whole_zip(&self) -> Option<&Path> {
        if event::is_zip(&self.path) && self.number.is_none() {
            Some(&self.path)
        } else {
            None
        }
    }

    /// The path of the replay's file. It is an error if the arguments do not name exactly one match.
    pub(in crate::cli) fn file(&self) -> Result<PathBuf> {
        let name = self.path.display();
        let Some(folder) = self.folder() else {
            if self.number.is_some() && self.path.exists() {
                let error = Error::new(format!("{name} is a file, which holds one match"));
                return Err(error.help("leave out the number, or name a tournament's folder"));
            }
            return Ok(self.path.clone());
        };
        let Some(number) = self.number else {
            let help = format!(
                "name a replay file, or a tournament's folder and a match's number, as in `{name} 12`"
            );
            return Err(Error::new(format!("{name} is a folder")).help(help));
        };
        let file = event::folder::replay_path(folder, MatchId(number));
        if file.exists() {
            return Ok(file);
        }
        let mut message = format!("{name} has no replay of match {number}");
        if let Some(event) = EventFolder::at(folder) {
            message += &format!(" of {}", event.describe());
        }
        Err(Error::new(message).help("name the folder that was given to `scriptbot tournament --out`; its reports list the matches"))
    }

    /// If this is a match of a live contest, says of which event.
    pub(super) fn note_event(&self) {
        if let Some(folder) = self.folder() {
            crate::cli::contest::note_event(folder);
        }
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
