//! An event's bots: whether each is built, and how quick it is.

use std::collections::BTreeMap;
use std::time::Instant;

use super::lanes::{Lane, lane_of};
use crate::contest::event::{Entry, Program, VersionId};
use crate::contest::live::check::missing_runtime;
use crate::runner::LoadedBot;
use crate::runner::bot::{RunSettings, Submission};
use crate::support::text::Result;

pub(super) struct Bot {
    pub(super) entry: Entry,
    pub(super) readiness: Readiness,
    pub(super) lane: Lane,
}

#[derive(Clone)]
pub(super) enum Readiness {
    Unbuilt,
    Building(Instant),
    Ready(LoadedBot),
    /// It passed its check, so it is the machine that fails it. Its matches wait, and it is tried again `until` then.
    Held {
        reason: String,
        until: Instant,
    },
}

/// In the order of the event's entries, by which fixtures name them.
#[derive(Default, derive_more::Deref)]
pub(super) struct Bots(Vec<Bot>);

impl Bots {
    /// Takes the event's `entries`, and keeps what is known of those that it had. `paces` are those of their checks.
    pub(super) fn update(&mut self, entries: &[Entry], paces: &BTreeMap<String, u64>) {
        let mut known: BTreeMap<_, Bot> =
            self.0.drain(..).map(|bot| (bot.entry.bot, bot)).collect();
        for entry in entries {
            let checked_lane = lane_of(paces.get(&entry.name).copied().unwrap_or(0));
            let mut bot = Bot {
                entry: entry.clone(),
                readiness: Readiness::Unbuilt,
                lane: checked_lane,
            };
            match known.remove(&entry.bot) {
                Some(old) if old.entry.version == entry.version => {
                    bot.readiness = old.readiness;
                    bot.lane = old.lane;
                }
                // A bot can be quick in its check and slow in a match, so a new version must first show that it is not.
                Some(old) => bot.lane = old.lane.max(checked_lane),
                None => {}
            }
            self.0.push(bot);
        }
    }

    pub(super) fn find(&mut self, version: VersionId) -> Option<&mut Bot> {
        self.0.iter_mut().find(|bot| bot.entry.version == version)
    }

    pub(super) fn set_readiness(&mut self, bot: usize, readiness: Readiness) {
        self.0[bot].readiness = readiness;
    }

    /// The lane of a match among `group`.
    pub(super) fn lane(&self, group: &[usize]) -> Lane {
        group.iter().map(|&bot| self.0[bot].lane).max().unwrap_or(0)
    }

    pub(super) fn are_ready(&self, group: &[usize]) -> bool {
        group
            .iter()
            .all(|&bot| matches!(self.0[bot].readiness, Readiness::Ready(_)))
    }

    /// The built bots of `group`, each under the name that it now has.
    pub(super) fn seat(&self, group: &[usize]) -> Vec<LoadedBot> {
        let mut seated = Vec::new();
        for bot in group.iter().map(|&bot| &self.0[bot]) {
            if let Readiness::Ready(built) = &bot.readiness {
                seated.push(built.renamed(&bot.entry.name));
            }
        }
        seated
    }

    /// The name of each bot that is held up, with the reason.
    pub(super) fn held(&self) -> Vec<(String, String)> {
        let mut held = Vec::new();
        for bot in &self.0 {
            if let Readiness::Held { reason, .. } = &bot.readiness {
                held.push((bot.entry.name.clone(), reason.clone()));
            }
        }
        held
    }
}

/// Gets the bot called `name` ready to play.
pub(in crate::contest::live) fn build(
    name: &str,
    program: &Program,
    running: &RunSettings,
) -> Result<LoadedBot> {
    let Program::Files { path, params } = program else {
        return LoadedBot::builtin(name);
    };
    let files = Submission::at(path, &running.languages.unrestricted())?
        .with_params(params)?
        .renamed(name);
    if let Some(program) = files.missing_program(&running.languages) {
        return Err(missing_runtime(&program));
    }
    Ok(LoadedBot::from(files.build(running)?))
}
