//! Finds the bots that played a recorded match, so that they can be run again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::engine::game::PlayerSpec;
use crate::engine::referee::Header;
use crate::engine::spec::{BotSpec, settings_of};
use crate::runner::bot::{Running, Submission};
use crate::sandbox::Mode;
use crate::support::text::{Error, Result, list};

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
        BotFinder {
            named: BTreeMap::new(),
            snapshots,
            beside: beside.to_owned(),
        }
    }

    /// Takes a bot that the user named, as `BOT` or `ID=BOT`. Without an id it stands for the players that have its
    /// hash, or else its name. If its files are a player's, so are the parameters that the user leaves out.
    pub(crate) fn name(&mut self, given: &str, header: &Header, running: &Running) -> Result<()> {
        let (id, spec) = split_seat(given);
        let bot = Submission::find(spec.bare(), &running.languages)?;
        let external = || {
            header
                .spec
                .players
                .iter()
                .filter(|player| player.sha256.is_some())
        };
        let ids = match id {
            Some(id) if external().any(|player| player.id == id) => vec![id],
            Some(_) => return Err(fits_none(given, &spec, external())),
            None => players_like(&spec, external(), running)?,
        };
        for player in external().filter(|player| ids.contains(&player.id)) {
            let recorded = if has_files(player, &bot) {
                bot.clone().with_params(&player.params)?
            } else {
                bot.clone()
            };
            self.named
                .insert(player.id, recorded.with_settings(spec.settings())?);
        }
        Ok(())
    }

    /// The bot of the external `player`. It has the recorded hash and parameters unless the user named it.
    pub(crate) fn find(&self, player: &PlayerSpec, running: &Running) -> Result<Submission> {
        if let Some(named) = self.named.get(&player.id) {
            return Ok(named.clone());
        }
        let help = format!("name the bot that played, as in `--bot {}=PATH`", player.id);
        Submission::find(
            &self
                .locate(player, running)?
                .map_err(|problem| problem.help(help))?,
            &running.languages,
        )
    }

    /// How to name the bot of the external `player`, with the parameters that it played with; or else why it is not at hand.
    pub(crate) fn locate(&self, player: &PlayerSpec, running: &Running) -> Result<Result<BotSpec>> {
        let who = format!("{} ({})", player.name, player.id);
        let id = player.id;
        let recorded = player
            .bot
            .iter()
            .map(|spec| BotSpec::from(spec.as_str()).bare().to_string());
        let recorded = recorded.flat_map(|spec| [PathBuf::from(&spec), self.beside.join(spec)]);
        let mut problem = Error::new(format!("the bot of {who} is not at hand"));
        for place in self.snapshots.get(&id).cloned().into_iter().chain(recorded) {
            let spec = BotSpec::from(&*place.to_string_lossy());
            let Ok(bot) = Submission::find(&spec, &running.languages) else {
                continue;
            };
            if !has_files(player, &bot) {
                problem = changed(player, &bot).within(place.display());
            } else if self.is_near(&place) || is_confined(running)? {
                let mut settings = player.params.clone();
                settings.retain(|name, value| bot.params().get(name) != Some(value));
                return Ok(Ok(spec.with_params(&settings)));
            } else {
                // A replay may be a stranger's, and must not be able to pick any program of this machine to be run.
                let place = place.display();
                problem = Error::new(format!(
                    "the replay names {place} for {who}, and there is no sandbox to run it in"
                ));
            }
        }
        Ok(Err(problem))
    }

    /// Whether `place` is a starter, or lies in the present folder, the replay's or the tournament's.
    fn is_near(&self, place: &Path) -> bool {
        let Ok(real) = place.canonicalize() else {
            return true;
        };
        let homes = [Path::new("."), &self.beside].map(Path::canonicalize);
        self.snapshots.values().any(|snapshot| snapshot == place)
            || homes
                .iter()
                .flatten()
                .any(|home| home.parent().is_some() && real.starts_with(home))
    }
}

fn is_confined(running: &Running) -> Result<bool> {
    Ok(running.sandbox != Mode::Off && running.confinement()?.missing().is_none())
}

/// Reads `BOT` or `ID=BOT`.
pub(crate) fn split_seat(given: &str) -> (Option<u32>, BotSpec) {
    match given
        .split_once('=')
        .map(|(id, spec)| (id.parse::<u32>(), spec))
    {
        Some((Ok(id), spec)) => (Some(id), spec.into()),
        _ => (None, given.into()),
    }
}

/// The ids of the external bots among `players` that have the files of `spec`, or else its name.
pub(crate) fn players_like<'a>(
    spec: &BotSpec,
    players: impl Iterator<Item = &'a PlayerSpec>,
    running: &Running,
) -> Result<Vec<u32>> {
    let players: Vec<&PlayerSpec> = players.collect();
    let is_external = !spec.is_builtin() && *spec != BotSpec::Human;
    let bot = is_external
        .then(|| Submission::find(spec.bare(), &running.languages))
        .transpose()?;
    let fitting = |fits: fn(&PlayerSpec, &Submission) -> bool| -> Vec<u32> {
        let fits = |player: &&&PlayerSpec| {
            player.sha256.is_some() && bot.as_ref().is_some_and(|bot| fits(player, bot))
        };
        players
            .iter()
            .filter(fits)
            .map(|player| player.id)
            .collect()
    };
    let found = [has_files, has_name]
        .map(fitting)
        .into_iter()
        .find(|ids| !ids.is_empty());
    found.ok_or_else(|| fits_none(&spec.to_string(), spec, players.into_iter()))
}

/// `given` is what followed `--bot`, and `players` are those that it could have been for.
fn fits_none<'a>(
    given: &str,
    spec: &BotSpec,
    players: impl Iterator<Item = &'a PlayerSpec>,
) -> Error {
    let players: Vec<&PlayerSpec> = players.collect();
    let names = list(
        players
            .iter()
            .map(|player| format!("{} ({})", player.name, player.id)),
        "or",
    );
    Error::new(format!("`--bot {given}` fits no player of this match")).help(
        match players.first() {
            Some(first) => format!("it can be for {names}; write `--bot {}={spec}`", first.id),
            None => "no external bot played in it".to_owned(),
        },
    )
}

fn has_files(player: &PlayerSpec, bot: &Submission) -> bool {
    player.sha256.as_deref() == Some(bot.sha256())
}

/// Whether `player` is called as `bot` is, with or without settings.
fn has_name(player: &PlayerSpec, bot: &Submission) -> bool {
    player
        .name
        .strip_prefix(bot.name())
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}

/// Whether `bot` has the files and the parameters that `player` played with.
pub(crate) fn is_same(player: &PlayerSpec, bot: &Submission) -> bool {
    has_files(player, bot) && player.params == *bot.params()
}

/// The failed check that it has not.
pub(crate) fn changed(player: &PlayerSpec, bot: &Submission) -> Error {
    let how = match has_files(player, bot) {
        true => format!(
            "its parameters are {}, not {}",
            settings_of(bot.params()),
            settings_of(&player.params)
        ),
        false => format!(
            "its hash is {:.12}, not {:.12}",
            bot.sha256(),
            player.sha256.as_deref().unwrap_or_default()
        ),
    };
    Error::check(format!(
        "this is not the bot that played as {} ({}): {how}",
        player.name, player.id
    ))
}
