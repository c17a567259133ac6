//! One call of a recorded match, as a folder in which a bot can be run by hand.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::{compare_calls, fork};
use crate::engine::game::{Game, View};
use crate::engine::referee::Call;
use crate::engine::replay::{Replay, Story};
use crate::runner::bot::{Bot, Files, Process, Running};
use crate::sandbox;
use crate::support::files::make_folder;
use crate::support::text::{Error, IoContext, Result};

const NAMES: [&str; 4] = ["map", "stats", "state", "rules"];

/// A call, and what its creature was given.
pub(crate) struct Moment {
    pub(crate) call: Call,
    pub(crate) seed: u32,
    /// The game that the call left.
    pub(crate) game: Game,
    /// In the order of [`NAMES`].
    files: [String; 4],
}

/// A bot's `data` before a call.
pub(crate) struct Rebuilt {
    data: Vec<u8>,
    /// The earlier calls that were made again.
    pub(crate) calls: u64,
    /// The first of them that did not go as recorded, after which `data` may not be what the bot had.
    pub(crate) doubt: Option<Error>,
}

impl Moment {
    /// Reads `replay` up to and including call `n`.
    pub(crate) fn find(replay: &mut Replay<'_>, n: u64) -> Result<Moment> {
        let mut seen = 0;
        loop {
            let given = replay
                .game()
                .view()
                .filter(|_| seen + 1 == n)
                .map(|view| (files(&view), view.seed()));
            match (replay.next_call()?, given) {
                (Some(call), Some((files, seed))) => {
                    return Ok(Moment {
                        call,
                        seed,
                        files,
                        game: replay.game().clone(),
                    });
                }
                (Some(_), None) => seen += 1,
                (None, _) => {
                    replay.verify()?;
                    return Err(fork::no_such_call(n, seen));
                }
            }
        }
    }

    /// Makes the creature's earlier calls again with `bot`. `replay` is the same one, not yet read.
    pub(crate) fn rebuild(
        &self,
        replay: &mut Replay<'_>,
        bot: &Bot,
        running: &Running,
    ) -> Result<Rebuilt> {
        let (story, mut process) = (
            Story::new(replay.header(), None)?,
            Process::start(bot, running)?,
        );
        let (mut calls, mut doubt) = (0, None);
        for _ in 1..self.call.n {
            let answer = replay
                .game()
                .view()
                .filter(|view| view.id() == self.call.id)
                .map(|view| {
                    let texts = files(&view);
                    let [map, stats, state, rules] = texts.each_ref().map(|text| text.as_bytes());
                    process.call(
                        &Files {
                            map,
                            stats,
                            state,
                            rules,
                        },
                        view.ep(),
                        view.seed(),
                    )
                });
            if let Some((answer, call)) = answer.transpose()?.zip(replay.next_call()?) {
                calls += 1;
                doubt = doubt
                    .or_else(|| compare_calls::difference(&call, &answer, &story, replay.game()));
            }
        }
        Ok(Rebuilt {
            data: process.data(running.quotas().disk),
            calls,
            doubt,
        })
    }

    /// Writes the call's files into `folder`, over a working copy of the bot if that is at hand.
    pub(crate) fn write(&self, folder: &Path, bot: Option<(&Bot, &Rebuilt)>) -> Result<()> {
        make_folder(folder)?;
        bot.iter().try_for_each(|(bot, _)| bot.unpack(folder))?;
        NAMES
            .iter()
            .zip(&self.files)
            .try_for_each(|(name, text)| put(folder, name, text.as_bytes()))?;
        // A bot may ship `data` as a folder, which stays as it was shipped.
        if folder
            .join("data")
            .symlink_metadata()
            .is_ok_and(|about| about.is_dir())
        {
            return Ok(());
        }
        put(
            folder,
            "data",
            bot.map_or(&[], |(_, rebuilt)| &rebuilt.data),
        )
    }
}

/// Writes a new file in place of whatever the bot or its build left under `name`, following no link.
pub(crate) fn put(folder: &Path, name: &str, content: &[u8]) -> Result<()> {
    let path = folder.join(name);
    let written = sandbox::remove(&path).and_then(|()| File::create_new(&path)?.write_all(content));
    written.cannot(|| format!("write {}", path.display()))
}

fn files(view: &View<'_>) -> [String; 4] {
    [
        view.map_file(),
        view.stats_file(),
        view.state_file(),
        view.rules_file(),
    ]
}
