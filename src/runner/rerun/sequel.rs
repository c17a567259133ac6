//! The players of a match that goes on from a call of a recorded one.

use std::collections::BTreeMap;

use super::Fork;
use super::finder::{self, BotFinder};
use crate::engine::game::PlayerSpec;
use crate::engine::referee::{Match, Seat};
use crate::engine::spec::BotSpec;
use crate::runner::LoadedBot;
use crate::runner::bot::Running;
use crate::support::text::{Error, Result};

/// A recorded match at one of its calls, and who is to play on.
pub(crate) struct Sequel {
    pub(crate) fork: Fork,
    pub(crate) running: Running,
    finder: BotFinder,
    /// The bots that the user named, by player.
    named: BTreeMap<u32, BotSpec>,
}

impl Sequel {
    /// `stand_ins` are other bots for some players, each as `BOT` or `ID=BOT`.
    pub(crate) fn new(
        fork: Fork,
        finder: BotFinder,
        running: Running,
        stand_ins: &[String],
    ) -> Result<Sequel> {
        let mut named = BTreeMap::new();
        for (id, spec) in stand_ins.iter().map(|given| finder::split_seat(given)) {
            let ids = match id {
                Some(id) => vec![fork.player(id)?.id],
                None => finder::players_like(&spec, fork.living(), &running)?,
            };
            if let Some(id) = ids
                .into_iter()
                .find(|&id| named.insert(id, spec.clone()).is_some())
            {
                return Err(Error::new(format!("two bots are named for player {id}"))
                    .help("keep one of the two"));
            }
        }
        Ok(Sequel {
            fork,
            running,
            finder,
            named,
        })
    }

    pub(crate) fn has_human(&self) -> bool {
        self.fork.living().any(|player| {
            self.named
                .get(&player.id)
                .map_or(player.is_human(), |it| *it == BotSpec::Human)
        })
    }

    /// Builds the bots and seats them. `human` gives the seat of a person. Also gives what the user should be told.
    pub(crate) fn seat(
        &self,
        human: impl Fn() -> Seat<'static>,
    ) -> Result<(Match<'static>, Vec<String>)> {
        let mut seats = BTreeMap::new();
        let mut notes = Vec::new();
        for player in self.fork.living() {
            let entrant = match self.named.get(&player.id) {
                Some(BotSpec::Human) => None,
                Some(spec) => Some(LoadedBot::load(spec, &self.running)?),
                None if player.is_human() => None,
                None => Some(self.recorded(player)?),
            };
            let ruleset = &self.fork.header.spec.ruleset;
            let seat = entrant.map_or_else(
                || Ok(human()),
                |entrant| entrant.seat(ruleset, &self.running),
            )?;
            let loadout = &seat.spec.setup.loadout;
            if self.named.contains_key(&player.id)
                && *loadout != Default::default()
                && *loadout != player.setup.loadout
            {
                notes.push(format!(
                    "{} plays the character that {} had, and not its own",
                    seat.spec.name, player.name
                ));
            }
            seats.insert(player.id, seat);
        }
        Ok((self.fork.seat(seats, &self.running)?, notes))
    }

    fn recorded(&self, player: &PlayerSpec) -> Result<LoadedBot> {
        if player.is_builtin() {
            return LoadedBot::of_player(player);
        }
        let spec = self
            .finder
            .locate(player, &self.running)?
            .map_err(|problem| {
                let example = player.bot.as_deref().unwrap_or("BOT");
                Error::new(problem.message()).help(format!(
                    "name the bot to play on with, as in `--bot {}={example}`",
                    player.id
                ))
            })?;
        LoadedBot::load(&spec, &self.running)
    }
}
