//! From a map, a ruleset and a seed to the first turn.

use super::creature::Creature;
use super::ground::Ground;
use super::{Event, Game, MatchSpec, PlayerSpec, Setup, Who, closing};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Feature, Ref, Stat, Template};
use crate::support::rng::{Dice, Stream};
use crate::support::text::{Error, Result};

/// The id of the first monster, which no spawn digit can be.
pub(super) const FIRST_MONSTER: u32 = 10;

impl Game {
    pub(crate) fn start(spec: &MatchSpec) -> Result<Game> {
        spec.check()?;
        let rules = spec.ruleset.rules();
        let seed = spec.seed;
        let ground = Ground::new(&spec.map, &spec.ruleset, seed)?;
        let seats = spec.map.spawn_cells().iter().zip(&spec.players);
        let player = |(&(id, at), PlayerSpec { setup, .. }): (&(u32, Cell), &PlayerSpec)| {
            let player = Creature::player(id, at, setup.loadout.build(rules)?, rules, seed);
            Ok(Creature {
                ep_percent: setup.ep_percent.unwrap_or(100),
                is_armor_local: spec.engine >= 2,
                ..player
            })
        };
        let creatures: Vec<Creature> = seats.map(player).collect::<Result<_>>()?;
        let mut order: Vec<Who> = (0..creatures.len()).collect();
        match &spec.order {
            Some(ids) => {
                order.sort_by_key(|&who| ids.iter().position(|&id| id == creatures[who].id))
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
        game.find_actor();
        for (who, player) in spec.players.iter().enumerate() {
            game.set_position(who, &player.setup)?;
        }
        game.look_around();
        Ok(game)
    }

    /// From the top and bottom inwards, and then from the sides. In reading order, the monsters of each half of a mirrored
    /// map would take their turns the other way round, and that favours some seats.
    fn order_monsters(&mut self) {
        let (grid, creatures) = (self.ground.grid, &self.creatures);
        let from_edge = |at: u32, length: usize| at.min(length as u32 - 1 - at);
        self.order[self.players..].sort_by_key(|&who| {
            let point = grid.point(creatures[who].at);
            (
                from_edge(point.y, grid.height()),
                from_edge(point.x, grid.width()),
            )
        });
    }

    /// Gives a player the HP and EP of a typed position. The first turn has begun, so they are what its first call sees.
    fn set_position(&mut self, who: Who, setup: &Setup) -> Result<()> {
        let (rules, is_first) = (self.ruleset.rules(), who == self.acting());
        let player = &mut self.creatures[who];
        let id = player.id;
        let check = |value: u32, most: u32, unit: &str| match (1..=most).contains(&value) {
            true => Ok(value),
            false => Err(
                Error::new(format!("player {id} cannot start with {value} {unit}"))
                    .help(format!("give it from 1 to {most}")),
            ),
        };
        if let Some(hp) = setup.hp {
            let loss = player.hp - check(hp, player.hp, "HP")?;
            player.hurt_limbs(loss, None);
            player.hp = hp;
        }
        if let Some(ep) = setup.ep {
            let most = if is_first {
                player.ep.max(player.stat(rules, Stat::EP_CAP) as u32)
            } else {
                0
            };
            player.ep = check(ep, most, "EP")?;
            for event in &mut self.events {
                match event {
                    Event::Turn {
                        id: own, ep: told, ..
                    } if *own == id => *told = ep,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub(super) fn new_monster(&mut self, template: Ref<Template>, at: Cell) -> Creature {
        self.next_id += 1;
        let monster = Creature::monster(self.next_id - 1, at, template, self.rules(), self.seed);
        Creature {
            is_armor_local: self.engine >= 2,
            ..monster
        }
    }
}
