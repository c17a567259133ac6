//! A bot of either kind, ready to be seated in any number of matches.

use std::sync::Arc;

use super::Seat;
use crate::ai::Builtin;
use crate::bot::{Bot, Files, Process, Running, Submission};
use crate::game::{PlayerSpec, Setup, Standing, View};
use crate::player::Player;
use crate::pool;
use crate::protocol::Answer;
use crate::ruleset::{Loadout, Ruleset, Weights};
use crate::spec::{BotSpec, Params};
use crate::text::Result;

#[derive(Clone)]
pub(crate) struct Entrant {
    name: String,
    /// How it was named on the command line, which a replay keeps so that a judge can run it again.
    spec: Option<BotSpec>,
    program: EntrantProgram,
    /// Whether it plays as the character that its `bot.toml` chooses.
    has_character: bool,
}

#[derive(Clone)]
enum EntrantProgram {
    Builtin(Builtin),
    External(Arc<Bot>),
}

impl Entrant {
    /// Finds and builds the bot that `spec` names.
    pub(crate) fn load(spec: &BotSpec, running: &Running) -> Result<Entrant> {
        let entrant = match spec {
            BotSpec::Builtin(name) => Entrant::builtin(name)?,
            _ => Entrant::from(Submission::find(spec, &running.languages)?.build(running)?),
        };
        Ok(Entrant { spec: Some(spec.clone()), ..entrant })
    }

    pub(crate) fn builtin(name: &str) -> Result<Entrant> {
        let builtin = Builtin::parse(name)?;
        let spec = Some(BotSpec::builtin(name));
        Ok(Entrant { name: builtin.name(), spec, has_character: true, program: EntrantProgram::Builtin(builtin) })
    }

    /// Has a built-in personality play by `weights`, and not by its row in the ruleset.
    pub(crate) fn reweigh(&mut self, weights: Weights) {
        if let EntrantProgram::Builtin(builtin) = &mut self.program {
            builtin.own_weights = Some(weights.within_bounds());
        }
    }

    /// The same bot, under the same name, with these values for its parameters. It is not built again.
    pub(crate) fn with_params(&self, params: &Params) -> Result<Entrant> {
        let Some(bot) = self.bot() else { return Ok(self.clone()) };
        let bot = bot.with_params(params)?;
        let spec = self.spec.as_ref().map(|spec| spec.with_params(bot.params()));
        Ok(Entrant { spec, program: EntrantProgram::External(bot.into()), ..self.clone() })
    }

    /// The same bot under another name. It is not built again.
    pub(crate) fn renamed(&self, name: &str) -> Entrant {
        Entrant { name: name.to_owned(), ..self.clone() }
    }

    /// The built-in bot that `player` describes.
    pub(crate) fn of_player(player: &PlayerSpec) -> Result<Entrant> {
        let mut entrant = Entrant::builtin(&player.name)?;
        player.weights.into_iter().for_each(|weights| entrant.reweigh(weights));
        Ok(entrant)
    }

    /// The same bot for a tie-break under other rules. A personality that they lack brings its weights from the rules of
    /// its `home`, and a character that they lack is left behind.
    pub(crate) fn adapted(&self, home: &Ruleset, tie_break: &Ruleset) -> Entrant {
        let mut adapted = self.clone();
        if self.player_spec(tie_break).is_err() {
            match &mut adapted.program {
                EntrantProgram::Builtin(builtin) => builtin.own_weights = builtin.weights(home),
                EntrantProgram::External(_) => adapted.has_character = false,
            }
        }
        adapted
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// `None` for a built-in bot.
    pub(crate) fn bot(&self) -> Option<&Bot> {
        match &self.program {
            EntrantProgram::Builtin(_) => None,
            EntrantProgram::External(bot) => Some(bot),
        }
    }

    /// How it enters a match under `ruleset`, but for its id. An error says that it cannot, and starts no process.
    pub(crate) fn player_spec(&self, ruleset: &Ruleset) -> Result<PlayerSpec> {
        let bot = self.spec.as_ref().map(BotSpec::to_string);
        let named = PlayerSpec { name: self.name.clone(), bot, ..PlayerSpec::default() };
        Ok(match &self.program {
            EntrantProgram::Builtin(builtin) => {
                PlayerSpec { setup: builtin.setup(ruleset)?, weights: builtin.own_weights, ..named }
            }
            EntrantProgram::External(bot) => {
                let manifest = bot.manifest().filter(|_| self.has_character);
                let loadout = manifest.map(|manifest| Loadout::read(manifest, ruleset.rules())).transpose()?;
                let setup = Setup { loadout: loadout.unwrap_or_default(), ..Setup::default() };
                PlayerSpec { setup, sha256: Some(bot.sha256().to_owned()), params: bot.params().clone(), ..named }
            }
        })
    }

    /// A player for one match. An external bot gets its working copy now.
    pub(crate) fn player(&self, ruleset: &Ruleset, running: &Running) -> Result<Box<dyn Player>> {
        match &self.program {
            EntrantProgram::Builtin(builtin) => Ok(builtin.player(ruleset)?),
            EntrantProgram::External(bot) => Ok(Box::new(External::start(bot, running)?)),
        }
    }

    /// [`Entrant::seat`] for each of `entrants`, whose sandboxes are opened side by side.
    pub(crate) fn seat_all(entrants: &[&Entrant], ruleset: &Ruleset, running: &Running) -> Result<Vec<Seat<'static>>> {
        let bots: Vec<&Bot> = entrants.iter().filter_map(|entrant| entrant.bot()).collect();
        let mut started = pool::map(bots.len(), bots.into_iter(), |bot| External::start(bot, running))?.into_iter();
        let seat = |entrant: &&Entrant| match entrant.bot().and_then(|_| started.next()) {
            Some(external) => Ok(Seat { spec: entrant.player_spec(ruleset)?, player: Box::new(external) }),
            None => entrant.seat(ruleset, running),
        };
        entrants.iter().map(seat).collect()
    }

    pub(crate) fn seat(&self, ruleset: &Ruleset, running: &Running) -> Result<Seat<'static>> {
        Ok(Seat { spec: self.player_spec(ruleset)?, player: self.player(ruleset, running)? })
    }
}

impl From<Bot> for Entrant {
    fn from(bot: Bot) -> Entrant {
        let name = bot.name().to_owned();
        Entrant { name, spec: None, has_character: true, program: EntrantProgram::External(Arc::new(bot)) }
    }
}

/// A process, shown its view as files.
struct External {
    process: Process,
    /// Buffers for `map`, `stats` and `state`.
    texts: [Vec<u8>; 3],
    rules: Option<String>,
    wants_result: bool,
    /// `None` until it has been called.
    last_seed: Option<u32>,
}

impl External {
    fn start(bot: &Bot, running: &Running) -> Result<External> {
        let process = Process::start(bot, running)?;
        Ok(External {
            process,
            texts: Default::default(),
            rules: None,
            wants_result: bot.wants_result(),
            last_seed: None,
        })
    }
}

impl Player for External {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        self.texts.iter_mut().for_each(Vec::clear);
        let [map, stats, state] = &mut self.texts;
        view.write_map(map);
        view.write_stats(stats);
        view.write_state(state);
        let rules = self.rules.get_or_insert_with(|| view.rules_file()).as_bytes();
        self.process.call(&Files { map, stats, state, rules }, view.ep(), *self.last_seed.insert(view.seed()))
    }

    fn hear_result(&mut self, id: u32, standings: &[Standing]) -> Result<Option<Answer>> {
        let own = standings.iter().find(|standing| standing.id == id).filter(|_| self.wants_result);
        let Some((Standing { place, hp, dealt, taken, .. }, seed)) = own.zip(self.last_seed) else { return Ok(None) };
        let word = match (place, standings[1].place) {
            (1, 1) => "draw",
            (1, _) => "win",
            _ => "loss",
        };
        let players = standings.len();
        self.process.send(&format!("result,{word},{place},{players},{hp},{dealt},{taken}"), seed).map(Some)
    }
}
