//! `scriptbot match --from`: the players of a match that goes on from a call of a recorded one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::bot::Running;
use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, WARN, paint};
use crate::cli::replay::ReplaySource;
use crate::cli::running;
use crate::game::PlayerSpec;
use crate::referee::{Entrant, Match, Seat};
use crate::replay::Fork;
use crate::replay::finder::{self, BotFinder};
use crate::spec::BotSpec;
use crate::text::{Error, Result, printable};

const HEADING: &str = "Playing on from a replay";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct FromFlags {
    /// Play on from a call of this replay, or of a tournament's folder and a match's number
    #[arg(long, value_names = ["FILE|DIR", "MATCH"], num_args = 1..=2, action = clap::ArgAction::Set)]
    #[arg(requires = "call", help_heading = HEADING)]
    #[arg(conflicts_with_all = ["bots", "map", "rules", "seed", "order", "rounds", "classes", "in_place"])]
    from: Vec<PathBuf>,
    /// The first call to be played anew, as `replay show` numbers it
    #[arg(long, value_name = "N", requires = "from", help_heading = HEADING)]
    call: Option<u64>,
    /// Another bot for a player; without ID= its hash or name picks the player [default: the recorded bots]
    #[arg(long = "bot", value_name = "[ID=]BOT", requires = "from", help_heading = HEADING)]
    stand_ins: Vec<String>,
}

/// A recorded match at one of its calls, and who is to play on.
pub(super) struct Sequel {
    pub(super) fork: Fork,
    pub(super) running: Running,
    finder: BotFinder,
    /// The bots that the user named, by player.
    named: BTreeMap<u32, BotSpec>,
}

impl FromFlags {
    /// `None` for a match from its start. `outputs` are the files that will be written.
    pub(super) fn read(
        &self,
        contest: &ContestFlag,
        flags: &running::Flags,
        outputs: &[&Path],
    ) -> Result<Option<Sequel>> {
        let (Some(path), Some(call)) = (self.from.first(), self.call) else { return Ok(None) };
        let number = self.from.get(1).map(|word| {
            word.to_string_lossy().parse().map_err(|_| {
                Error::new(format!("`{}` is not the number of a match", word.display()))
                    .help("to give a seat to another bot, write `--bot ID=BOT`")
            })
        });
        let source = ReplaySource::new(path, number.transpose()?);
        let file = source.file()?;
        let fork = Fork::read(&file, call)?;
        if outputs.iter().any(|output| output.canonicalize().ok() == file.canonicalize().ok()) {
            return Err(Error::new(format!("that would overwrite the replay {}", file.display()))
                .help("give the new file a name of its own"));
        }
        let (finder, running) = source.bots(&fork.header, contest, flags)?;
        let mut named = BTreeMap::new();
        for given in &self.stand_ins {
            let (id, spec) = finder::split_seat(given);
            let ids = match id {
                Some(id) => vec![fork.player(id)?.id],
                None => finder::players_like(&spec, fork.living(), &running)?,
            };
            for id in ids {
                if named.insert(id, spec.clone()).is_some() {
                    return Err(Error::new(format!("two bots are named for player {id}")).help("keep one of the two"));
                }
            }
        }
        Ok(Some(Sequel { fork, running, finder, named }))
    }
}

impl Sequel {
    pub(super) fn has_human(&self) -> bool {
        self.fork
            .living()
            .any(|player| self.named.get(&player.id).map_or(player.is_human(), |it| *it == BotSpec::Human))
    }

    /// Builds the bots and seats them. `human` gives the seat of a person. Also gives what the user should be told.
    pub(super) fn seat(&self, human: impl Fn() -> Seat<'static>) -> Result<(Match<'static>, Vec<String>)> {
        let (mut seats, mut notes) = (BTreeMap::new(), Vec::new());
        for player in self.fork.living() {
            let entrant = match self.named.get(&player.id) {
                Some(BotSpec::Human) => None,
                Some(spec) => Some(Entrant::load(spec, &self.running)?),
                None if player.is_human() => None,
                None => Some(self.recorded(player)?),
            };
            let ruleset = &self.fork.header.spec.ruleset;
            let seat = entrant.map_or_else(|| Ok(human()), |entrant| entrant.seat(ruleset, &self.running))?;
            let loadout = &seat.spec.setup.loadout;
            if self.named.contains_key(&player.id) && *loadout != Default::default() && *loadout != player.setup.loadout
            {
                notes.push(format!("{} plays the character that {} had, and not its own", seat.spec.name, player.name));
            }
            seats.insert(player.id, seat);
        }
        Ok((self.fork.seat(seats, &self.running)?, notes))
    }

    fn recorded(&self, player: &PlayerSpec) -> Result<Entrant> {
        if player.is_builtin() {
            return Entrant::of_player(player);
        }
        let spec = self.finder.locate(player, &self.running)?.map_err(|problem| {
            let example = player.bot.as_deref().unwrap_or("BOT");
            Error::new(problem.message())
                .help(format!("name the bot to play on with, as in `--bot {}={example}`", player.id))
        })?;
        Entrant::load(&spec, &self.running)
    }
}

/// Tells of a recorded bot that did not repeat one of its earlier calls.
pub(super) fn warn(doubt: &Error) {
    out::note(paint(WARN, format_args!("{}; its `data` may not be what it had.", printable(doubt.message()))));
}
