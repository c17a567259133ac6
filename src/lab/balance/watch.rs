//! What one match shows, beyond its result.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::game::{Creature, Event, Game};
use crate::engine::referee::{Listener, Record};
use crate::engine::replay::Writer;
use crate::engine::ruleset::Id;
use crate::support::text::Result;

#[derive(Default)]
pub(super) struct Watch {
    /// What killed each player that died.
    pub(super) deaths: Vec<String>,
    /// From chests and monsters.
    pub(super) found: BTreeMap<Id, u64>,
    pub(super) bought: BTreeMap<Id, u64>,
    /// By players and monsters alike.
    pub(super) casts: BTreeMap<Id, u64>,
    /// By the player's id.
    pub(super) classes: BTreeMap<u32, Id>,
    /// The players that came by an item while all were alive. Later ones would only show that winners rob the dead.
    pub(super) owners: BTreeMap<Id, BTreeSet<u32>>,
    /// What the player in first place wears and carries at the end.
    pub(super) held: BTreeSet<Id>,
    pub(super) replay: Option<Writer<Vec<u8>>>,
}

impl Listener for Watch {
    fn hear(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        match record {
            Record::Result(outcome) => self.finish(outcome.standings[0].id, game),
            _ => self.follow(game),
        }
        self.replay
            .iter_mut()
            .try_for_each(|replay| replay.hear(record, game))
    }
}

impl Watch {
    pub(super) fn new(keeps_replay: bool) -> Watch {
        Watch {
            replay: keeps_replay.then(Writer::in_memory),
            ..Watch::default()
        }
    }

    /// Follows the events of the last call.
    fn follow(&mut self, game: &Game) {
        let is_player = |id: u32| game.creature(id).is_some_and(Creature::is_player);
        let mut closing = false;
        for event in game.events() {
            match event {
                Event::Close { .. } => closing = true,
                Event::Turn { .. } => closing = false,
                Event::Death { id, .. } if closing && is_player(*id) => {
                    self.deaths.push("the closing arena".into())
                }
                Event::Death { id, cause, by, .. } if is_player(*id) => {
                    self.deaths
                        .push(describe(cause.as_ref(), by.filter(|by| by != id), game));
                }
                Event::Forfeit { .. } => self.deaths.push("a forfeit".into()),
                Event::Find { item, count, .. } => add(&mut self.found, item, *count),
                Event::Drop {
                    id, item, count, ..
                } if !is_player(*id) => add(&mut self.found, item, *count),
                Event::Cast { ability, .. } => add(&mut self.casts, ability, 1),
                Event::Pickup { id, item, .. } => self.own(*id, item),
                Event::Buy { id, item, .. } => {
                    add(&mut self.bought, item, 1);
                    self.own(*id, item);
                }
                _ => {}
            }
        }
    }

    fn finish(&mut self, first: u32, game: &Game) {
        let players = game
            .creatures()
            .iter()
            .filter(|creature| creature.is_player());
        let class = |player: &Creature| {
            Some((
                player.id,
                game.rules().templates[player.template?].id.clone(),
            ))
        };
        self.classes = players.filter_map(class).collect();
        let Some(player) = game.creature(first) else {
            return;
        };
        let stacks = player
            .gear
            .iter()
            .flatten()
            .chain(game.belongings(player).0.slots());
        self.held = stacks
            .map(|stack| game.rules().items[stack.item].id.clone())
            .collect();
    }

    fn own(&mut self, id: u32, item: &Id) {
        if self.deaths.is_empty() {
            self.owners.entry(item.clone()).or_default().insert(id);
        }
    }
}

fn add(counts: &mut BTreeMap<Id, u64>, id: &Id, count: u32) {
    *counts.entry(id.clone()).or_default() += u64::from(count);
}

fn describe(cause: Option<&Id>, by: Option<u32>, game: &Game) -> String {
    let rules = game.rules();
    let monster = by
        .and_then(|by| game.creature(by))
        .filter(|killer| !killer.is_player());
    match (cause, monster.and_then(|monster| monster.template)) {
        (Some(cause), _) if by.is_some() && rules.traps.iter().any(|trap| trap.id == *cause) => {
            format!("a push: {cause}")
        }
        (Some(cause), _) => cause.to_string(),
        (None, Some(template)) => format!("a monster: {}", rules.templates[template].id),
        (None, None) => "a player's blows".into(),
    }
}
