//! Starts a match: from a map, a ruleset and a seed to the first turn.

use super::creature::Creature;
use super::ground::Ground;
use super::{CreatureIndex, Event, Game, MatchSpec, PlayerSpec, Setup, closing};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Feature, Ref, Stat, Template};
use crate::support::rng::{Dice, Stream};
use crate::support::text::{Error, Result};

/// The id of the first monster, which no spawn digit can be.
pub(super) const FIRST_MONSTER: u32 = 10;

impl Game {
    /// Checks `spec`, places the players and the monsters, and plays on to the first call.
    pub(crate) fn start(spec: &MatchSpec) -> Result<Game> {
        spec.check()?;
        let rules = spec.ruleset.rules();
        let seed = spec.seed;
        let ground = Ground::new(&spec.map, &spec.ruleset, seed)?;
        let mut creatures = Vec::with_capacity(spec.players.len());
        for (&(id, at), PlayerSpec { setup, .. }) in
            spec.map.spawn_cells().iter().zip(&spec.players)
        {
            let mut player = Creature::player(id, at, setup.loadout.checked(rules)?, rules, seed);
            player.ep_percent = setup.ep_percent.unwrap_or(100);
            player.is_armor_local = spec.engine >= 2;
            creatures.push(player);
        }
        let mut order: Vec<CreatureIndex> = (0..creatures.len()).collect();
        match &spec.order {
            Some(ids) => {
                order.sort_by_key(|&who| ids.iter().position(|&id| id == creatures[who].id));
            }
            None => Stream::new(seed, "order").shuffle(&mut order),
        }
        let mut game = Game {
            ruleset: spec.ruleset.clone(),
            engine: spec.engine,
            seed,
            closes: closing::schedule(&spec.map, &ground, rules).into(),
            ground,
            players: creatures.len(),
            next_id: FIRST_MONSTER,
            creatures,
            order,
            position: 0,
            round: 1,
            rounds: spec.rounds,
            calls_left: 0,
            over: false,
            events: Vec::new(),
            imagined: false,
            chain_left: 0,
            known: None,
            unseen: Vec::new(),
        };
        for (cell, &symbol) in spec.map.symbols().iter().enumerate() {
            if let Some(Feature::Monster(template)) = rules.feature(symbol) {
                let monster = game.new_monster(template, cell);
                game.order.push(game.creatures.len());
                game.creatures.push(monster);
            }
        }
        if game.engine >= 2 {
            game.order_monsters();
        }
        game.advance_to_actor();
        for (who, player) in spec.players.iter().enumerate() {
            game.apply_setup(who, &player.setup)?;
        }
        game.update_known();
        Ok(game)
    }

    /// Sorts the monsters' turns from the top and bottom of the map inwards, and then from the sides. In reading order,
    /// the monsters of each half of a mirrored map would take their turns the other way round, and that favours some
    /// seats.
    fn order_monsters(&mut self) {
        let grid = self.ground.grid;
        let creatures = &self.creatures;
        let from_edge = |at: u32, length: usize| at.min(length as u32 - 1 - at);
        self.order[self.players..].sort_by_key(|&who| {
            let point = grid.point(creatures[who].at);
            (
                from_edge(point.y, grid.height()),
                from_edge(point.x, grid.width()),
            )
        });
    }

    /// Gives a player the HP and EP that its `setup` fixes, if any. The first turn has begun, so they are what its
    /// first call sees.
    fn apply_setup(&mut self, who: CreatureIndex, setup: &Setup) -> Result<()> {
        let rules = self.ruleset.rules();
        let is_first = who == self.acting();
        let player = &mut self.creatures[who];
        let id = player.id;

        if let Some(hp) = setup.hp {
            check_starting_value(id, hp, player.hp, "HP")?;
            player.hurt_limbs(player.hp - hp, None);
            player.hp = hp;
        }
        if let Some(ep) = setup.ep {
            let max_ep = if is_first {
                player.ep.max(player.stat(rules, Stat::EP_CAP) as u32)
            } else {
                0
            };
            check_starting_value(id, ep, max_ep, "EP")?;
            player.ep = ep;
            for event in &mut self.events {
                if let Event::Turn {
                    id: turn_id,
                    ep: turn_ep,
                    ..
                } = event
                    && *turn_id == id
                {
                    *turn_ep = ep;
                }
            }
        }
        Ok(())
    }

    /// Makes a monster with the next id. The caller puts it among the creatures.
    pub(super) fn new_monster(&mut self, template: Ref<Template>, at: Cell) -> Creature {
        self.next_id += 1;
        let monster = Creature::monster(self.next_id - 1, at, template, self.rules(), self.seed);
        Creature {
            is_armor_local: self.engine >= 2,
            ..monster
        }
    }
}

/// Fails unless the `value` that player `id` is to start with is from 1 to `max`.
fn check_starting_value(id: u32, value: u32, max: u32, unit: &str) -> Result<()> {
    if (1..=max).contains(&value) {
        return Ok(());
    }
    let error = Error::new(format!("player {id} cannot start with {value} {unit}"));
    Err(error.help(format!("give it from 1 to {max}")))
}
