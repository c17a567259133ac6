//! The terms of any number of matches, which differ only by what their seeds draw.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::fields::Fields;
use crate::engine::ai::Builtin;
use crate::engine::game::{MatchSpec, PlayerSpec, Setup};
use crate::engine::map::Map;
use crate::engine::ruleset::{Loadout, Ruleset};
use crate::engine::spec::BotSpec;
use crate::support::rng::{Dice, Stream};
use crate::support::text::{Error, Result, list};

/// The most maps of either kind, named or generated.
const MAX_MAPS: u32 = 10_000;

/// The rules, the maps and the players.
pub struct Lineup {
    /// One for each map. Their players differ only in their ids.
    specs: Vec<MatchSpec>,
    /// Seat by seat, the bot that plays without being asked.
    builtins: Vec<Option<Builtin>>,
    /// Whether the seed also says who has which seat.
    shuffles: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum MapNames {
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum SeatRequests {
    Count(u16),
    Each(Vec<Value>),
}

impl Lineup {
    pub(super) const FIELDS: [&str; 6] = ["rules", "map", "generate", "players", "order", "rounds"];

    /// Reads the terms from a JSON object. If it `shuffles`, each match draws who has which seat.
    pub fn from_json(terms: Value, shuffles: bool) -> Result<Arc<Lineup>> {
        let mut fields = Fields::of(terms)?;
        fields.expect_only(&Lineup::FIELDS, "a match")?;
        Ok(Arc::new(Lineup {
            shuffles,
            ..Lineup::read(&mut fields)?
        }))
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Lineup> {
        let rules: Option<String> = fields.take("rules", "the name of a ruleset, or its folder")?;
        if let Some(name) = &rules {
            crate::engine::ruleset::Ruleset::check_name(name, std::path::Path::new(""))?;
        }
        let ruleset = Ruleset::load(rules.as_deref().unwrap_or("classic"))?;
        let requests = match fields.take(
            "players",
            "a number from 2 to 9, or a list with an entry for each seat",
        )? {
            None => vec![Value::Null; 2],
            Some(SeatRequests::Count(count)) => vec![Value::Null; count.into()],
            Some(SeatRequests::Each(requests)) => requests,
        };
        let seats = requests.into_iter().zip(1..).map(|(request, number)| {
            seat(request, &ruleset).map_err(|error| error.within(format!("player {number}")))
        });
        let (players, builtins): (Vec<PlayerSpec>, Vec<Option<Builtin>>) =
            seats.collect::<Result<_>>()?;
        let order: Option<Vec<u32>> = fields.take("order", "a list of the players' ids")?;
        let rounds = fields
            .take("rounds", "a whole number from 1 up")?
            .unwrap_or(ruleset.rules().rounds);
        let spec = |map: &Map| {
            let mut spec = MatchSpec {
                order: order.clone(),
                rounds,
                ..MatchSpec::new(map, &ruleset, 0)
            };
            players.iter().for_each(|player| spec.seat(player.clone()));
            spec.check().map(|()| spec)
        };
        let specs: Vec<MatchSpec> = maps(fields, &ruleset, players.len())?
            .iter()
            .map(spec)
            .collect::<Result<_>>()?;
        let lineup = Lineup {
            specs,
            builtins,
            shuffles: false,
        };
        lineup.expect_same_ids()?;
        Ok(lineup)
    }

    /// The terms of a recorded match, in which the caller now answers for every player.
    pub(super) fn of_recorded(spec: &MatchSpec) -> Lineup {
        let mut spec = spec.clone();
        for player in &mut spec.players {
            (player.bot, player.sha256) = (None, None);
        }
        Lineup {
            builtins: vec![None; spec.players.len()],
            specs: vec![spec],
            shuffles: false,
        }
    }

    /// The players' ids, rising.
    pub fn ids(&self) -> Vec<u32> {
        ids(&self.specs[0])
    }

    pub(super) fn ruleset(&self) -> &Ruleset {
        &self.specs[0].ruleset
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = &Map> {
        self.specs.iter().map(|spec| &spec.map)
    }

    /// The match of `seed`, and its built-in bots seat by seat.
    pub(super) fn deal(&self, seed: u64) -> (MatchSpec, Vec<Option<Builtin>>) {
        let mut dice = Stream::new(seed, "lineup");
        let terms = &self.specs[dice.below(self.specs.len() as u64) as usize];
        let mut seats: Vec<usize> = (0..self.builtins.len()).collect();
        if self.shuffles {
            dice.shuffle(&mut seats);
        }
        let mut spec = MatchSpec {
            seed,
            ..terms.clone()
        };
        for (player, &seat) in spec.players.iter_mut().zip(&seats) {
            *player = PlayerSpec {
                id: player.id,
                ..terms.players[seat].clone()
            };
            if player.name.is_empty() {
                player.name = player.id.to_string();
            }
        }
        (
            spec,
            seats
                .iter()
                .map(|&seat| self.builtins[seat].clone())
                .collect(),
        )
    }

    fn expect_same_ids(&self) -> Result<()> {
        let first = &self.specs[0];
        let Some(other) = self.specs.iter().find(|other| ids(other) != ids(first)) else {
            return Ok(());
        };
        let [first, other] = [first, other]
            .map(|spec| format!("{} on `{}`", list(ids(spec), "and"), spec.map.name()));
        Err(
            Error::new(format!("the players would be {first}, but {other}"))
                .help("number the maps' spawns alike"),
        )
    }
}

fn ids(spec: &MatchSpec) -> Vec<u32> {
    spec.players.iter().map(|player| player.id).collect()
}

/// The name of a built-in bot, which may be written with its `builtin:` or without.
pub(super) fn builtin_name(text: &str) -> &str {
    text.strip_prefix("builtin:").unwrap_or(text)
}

fn seat(request: Value, ruleset: &Ruleset) -> Result<(PlayerSpec, Option<Builtin>)> {
    match request {
        Value::Null => Ok((PlayerSpec::default(), None)),
        Value::String(name) => {
            let name = builtin_name(&name);
            let builtin = Builtin::parse(name)?;
            let bot = Some(BotSpec::builtin(name).to_string());
            Ok((
                PlayerSpec {
                    bot,
                    ..builtin.player_spec(ruleset)?
                },
                Some(builtin),
            ))
        }
        Value::Object(_) => {
            let mut fields = Fields::of(request)?;
            fields.expect_only(&["class", "traits", "points"], "a character")?;
            let loadout = Loadout {
                class: fields.take("class", "the id of a class")?,
                traits: fields
                    .take("traits", "a list of the ids of traits")?
                    .unwrap_or_default(),
                points: fields
                    .take("points", "a whole number for each stat")?
                    .unwrap_or_default(),
            };
            loadout.build(ruleset.rules())?;
            Ok((
                PlayerSpec {
                    setup: Setup {
                        loadout,
                        ..Setup::default()
                    },
                    ..PlayerSpec::default()
                },
                None,
            ))
        }
        _ => Err(Error::new("this is no player").help(
            "give null or a character for a player of your own, or the name of a built-in bot",
        )),
    }
}

fn maps(fields: &mut Fields, ruleset: &Ruleset, players: usize) -> Result<Vec<Map>> {
    let generate: u32 = fields.take("generate", "a number of maps")?.unwrap_or(0);
    let names = match fields.take(
        "map",
        "the name of a map, its file, its rows as one text, or a list of those",
    )? {
        None if generate == 0 => vec![ruleset.default_map()],
        None => Vec::new(),
        Some(MapNames::One(name)) => vec![name],
        Some(MapNames::Several(names)) => names,
    };
    if generate > MAX_MAPS || names.len() > MAX_MAPS as usize {
        return Err(Error::new("there are too many maps")
            .help(format!("name or generate at most {MAX_MAPS}")));
    }
    if names.is_empty() && generate == 0 {
        return Err(Error::new("the list of maps is empty").help("name a map, or leave `map` out"));
    }
    let load = |name: &String| match name.contains('\n') {
        true => Map::parse("drawn", name, ruleset),
        false => {
            Map::check_name(name, std::path::Path::new("")).and_then(|()| Map::load(name, ruleset))
        }
    };
    names
        .iter()
        .map(load)
        .chain((0..generate).map(|seed| Map::generate(seed.into(), players, ruleset)))
        .collect()
}
