//! The built-in bots. They know only what the files tell an external bot, and answer in the same text.

mod champion;
mod master;
mod revision;
mod simple;
mod stakes;
mod utility;

pub(crate) use self::revision::{REVISION, unrecorded_revision, version_label};
pub(crate) use self::utility::Utility;
use crate::engine::game::{PlayerSpec, Setup};
use crate::engine::player::Player;
use crate::engine::ruleset::{Ruleset, Weights};
use crate::engine::spec::BotSpec;
use crate::support::text::{Error, Result, suggest};

/// The personalities that play when no bot is named.
pub(crate) const DEFAULT_FIELD: [&str; 4] = ["warrior", "builder", "scholar", "trader"];

/// A built-in bot as it is named: `warrior`, or `warrior@80` with 80% of the EP.
#[derive(Clone)]
pub(crate) struct Builtin {
    kind: String,
    ep_percent: Option<u32>,
    /// Weights in place of those in the ruleset.
    pub(crate) own_weights: Option<Weights>,
}

impl Builtin {
    /// How it enters a match under `ruleset`, but for its id.
    pub(crate) fn player_spec(&self, ruleset: &Ruleset) -> Result<PlayerSpec> {
        let name = self.name();
        let bot = Some(BotSpec::builtin(&name).to_string());
        Ok(PlayerSpec {
            name,
            bot,
            setup: self.setup(ruleset)?,
            weights: self.own_weights,
            ..PlayerSpec::default()
        })
    }

    /// Reads a name without its `builtin:`. Whether there is such a personality depends on the ruleset.
    pub(crate) fn parse(name: &str) -> Result<Builtin> {
        let name = name.to_lowercase();
        let (kind, percent) = name.split_once('@').unwrap_or((&name, "100"));
        let percent = percent
            .trim_end_matches('%')
            .parse()
            .ok()
            .filter(|percent| (1..=100).contains(percent));
        let percent = percent.ok_or_else(|| {
            Error::new(format!("the built-in bot `{name}` has a bad handicap")).help(format!(
                "write the share of the EP, from 1 to 100, as in {kind}@80"
            ))
        })?;
        Ok(Builtin {
            kind: kind.to_owned(),
            ep_percent: (percent < 100).then_some(percent),
            own_weights: None,
        })
    }

    /// The name in results, which shows a handicap.
    pub(crate) fn name(&self) -> String {
        match self.ep_percent {
            Some(percent) => format!("{}@{percent}", self.kind),
            None => self.kind.clone(),
        }
    }

    /// The name without a handicap.
    pub(crate) fn kind(&self) -> &str {
        &self.kind
    }

    /// `None` unless it is a row of the ruleset's personalities.
    pub(crate) fn weights(&self, ruleset: &Ruleset) -> Option<Weights> {
        let row = ruleset
            .rules()
            .personalities
            .iter()
            .find(|row| *row.id == self.kind);
        self.own_weights.or(row.map(|row| row.weights))
    }

    /// Its handicap, and its personality's class. An error if the ruleset has no such bot.
    pub(crate) fn setup(&self, ruleset: &Ruleset) -> Result<Setup> {
        self.player(ruleset)?;
        let rules = ruleset.rules();
        let class = rules
            .personalities
            .iter()
            .find(|row| *row.id == self.kind)
            .and_then(|row| row.class);
        let mut setup = Setup {
            ep_percent: self.ep_percent,
            ..Setup::default()
        };
        setup.loadout.class = class.map(|class| rules.templates[class].id.to_string());
        Ok(setup)
    }

    pub(crate) fn player(&self, ruleset: &Ruleset) -> Result<Box<dyn Player + Send>> {
        let personalities = &ruleset.rules().personalities;
        Ok(match (self.kind.as_str(), self.weights(ruleset)) {
            ("champion", _) => Box::new(champion::Champion::new()),
            // A ruleset that has a personality of this name keeps it.
            ("master", None) => Box::new(master::Master::new()),
            ("idle", _) => Box::new(simple::Idle),
            ("random", _) => Box::new(simple::Random),
            (_, Some(weights)) => Box::new(Utility::new(weights)),
            (kind, None) => {
                let known = personalities
                    .iter()
                    .map(|row| &*row.id)
                    .chain(["champion", "master", "idle", "random"]);
                let message = format!(
                    "the `{}` rules have no built-in bot `{kind}`",
                    ruleset.name()
                );
                return Err(Error::new(message).help(suggest(kind, known)));
            }
        })
    }
}
