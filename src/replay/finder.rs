//! Finds the bots that played a recorded match, so that they can be run again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::bot::{Running, Submission};
use crate::game::PlayerSpec;
use crate::referee::Header;
use crate::sandbox::Mode;
use crate::spec::BotSpec;
use crate::text::{Error, Result, list};

/// Where to look for a player's bot.
pub(crate) struct BotFinder {
    /// The bots that the user named, by player.
    named: BTreeMap<u32, Submission>,
    /// A tournament's copies, by player.
    snapshots: BTreeMap<u32, PathBuf>,
    /// The replay's own folder, from which a recorded path may start.
    beside: PathBuf,
}

impl BotFinder {
    pub(crate) fn new(beside: &Path, snapshots: BTreeMap<u32, PathBuf>) -> BotFinder {
        BotFinder { named: BTreeMap::new(), snapshots, beside: beside.to_owned() }
    }

    /// Takes a bot that the user named, as `BOT` or `ID=BOT`. Without an id it stands for the players that have its
    /// hash, or else its name.
    pub(crate) fn name(&mut self, given: &str, header: &Header, running: &Running) -> Result<()> {
        let (id, spec) = match given.split_once('=').map(|(id, spec)| (id.parse::<u32>(), spec)) {
            Some((Ok(id), spec)) => (Some(id), spec),
            _ => (None, given),
        };
        let bot = Submission::find(&BotSpec::from(spec), &running.languages)?;
        let external = || header.spec.players.iter().filter(|player| player.sha256.is_some());
        let fitting = |fits: &dyn Fn(&PlayerSpec) -> bool| -> Option<Vec<u32>> {
            Some(external().filter(|player| fits(player)).map(|player| player.id).collect::<Vec<_>>())
                .filter(|ids| !ids.is_empty())
        };
        let ids = match id {
            Some(id) => fitting(&|player| player.id == id),
            None => fitting(&|player| is_same(player, &bot)).or_else(|| fitting(&|player| player.name == bot.name())),
        };
        let ids = ids.ok_or_else(|| {
            let players = external().map(|player| format!("{} ({})", player.name, player.id));
            Error::new(format!("`--bot {given}` fits no player of this match")).help(match external().next() {
                Some(first) => {
                    format!("the external bots are {}; write `--bot {}={spec}`", list(players, "and"), first.id)
                }
                None => "no external bot played in it".to_owned(),
            })
        })?;
        self.named.extend(ids.into_iter().map(|id| (id, bot.clone())));
        Ok(())
    }

    /// The bot of the external `player`. It has the recorded hash unless the user named it.
    pub(crate) fn find(&self, player: &PlayerSpec, running: &Running) -> Result<Submission> {
        if let Some(named) = self.named.get(&player.id) {
            return Ok(named.clone());
        }
        let (who, id) = (format!("{} ({})", player.name, player.id), player.id);
        let recorded = player.bot.iter().flat_map(|spec| [PathBuf::from(spec), self.beside.join(spec)]);
        let mut problem = Error::new(format!("the bot of {who} is not at hand"));
        for place in self.snapshots.get(&id).cloned().into_iter().chain(recorded) {
            let Ok(bot) = Submission::find(&BotSpec::from(&*place.to_string_lossy()), &running.languages) else {
                continue;
            };
            if !is_same(player, &bot) {
                problem = changed(player, &bot).within(place.display());
            } else if self.is_near(&place) || is_confined(running)? {
                return Ok(bot);
            } else {
                // A replay may be a stranger's, and must not be able to pick any program of this machine to be run.
                let place = place.display();
                problem =
                    Error::new(format!("the replay names {place} for {who}, and there is no sandbox to run it in"));
            }
        }
        Err(problem.help(format!("name the bot that played, as in `--bot {id}=PATH`")))
    }

    /// Whether `place` is a starter, or lies in the present folder, the replay's or the tournament's.
    fn is_near(&self, place: &Path) -> bool {
        let Ok(real) = place.canonicalize() else { return true };
        let homes = [Path::new("."), &self.beside].map(Path::canonicalize);
        self.snapshots.values().any(|snapshot| snapshot == place)
            || homes.iter().flatten().any(|home| home.parent().is_some() && real.starts_with(home))
    }
}

fn is_confined(running: &Running) -> Result<bool> {
    Ok(running.sandbox != Mode::Off && running.confinement()?.missing().is_none())
}

/// Whether `bot` has the files that `player` played with.
pub(crate) fn is_same(player: &PlayerSpec, bot: &Submission) -> bool {
    player.sha256.as_deref() == Some(bot.sha256())
}

/// The failed check that it has not.
pub(crate) fn changed(player: &PlayerSpec, bot: &Submission) -> Error {
    let (recorded, found) = (player.sha256.as_deref().unwrap_or_default(), bot.sha256());
    let who = format!("{} ({})", player.name, player.id);
    Error::check(format!("this is not the bot that played as {who}: its hash is {found:.12}, not {recorded:.12}"))
}
