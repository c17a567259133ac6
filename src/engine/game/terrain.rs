//! Terrain and shrines.

use super::effects::Cause;
use super::event::Event;
use super::ground::Tile;
use super::{Game, Who};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Ref, Terrain};
use crate::support::rng::Dice;

impl Game {
    /// Gives `who` the modifiers of the cell that it is on.
    pub(super) fn find_footing(&mut self, who: Who) {
        let creature = &mut self.creatures[who];
        let terrain = if let Tile::Terrain(terrain) = self.ground.tiles[creature.at] {
            Some(terrain)
        } else {
            None
        };
        if std::mem::replace(&mut creature.terrain, terrain) != terrain {
            creature.clamp(self.ruleset.rules());
        }
    }

    pub(super) fn enter_terrain(
        &mut self,
        who: Who,
        terrain: Ref<Terrain>,
        edge: Cell,
        pusher: Option<Who>,
    ) {
        let (ruleset, at) = (self.ruleset.clone(), self.creatures[who].at);
        let row = &ruleset.rules().terrain[terrain];
        let is_closed = row.refill > 0
            && !(self.creatures[who].is_player() && self.ground.is_ready(at, self.round));
        if row.on_enter.is_empty() || is_closed || self.resists(who, row) {
            return;
        }
        if row.refill > 0 {
            self.ground.shrines.insert(at, self.round + row.refill);
        }
        self.tell(|game| Event::Terrain {
            id: game.id(who),
            terrain: row.id.clone(),
            at: game.point(at),
        });
        self.inflict(
            &row.on_enter,
            who,
            who,
            &Cause {
                what: Some(&row.id),
                ..self.entering(who, edge, pusher)
            },
        );
    }

    /// What the terrain does to a creature that starts its turn on it.
    pub(super) fn weather_terrain(&mut self, who: Who) {
        let Some(terrain) = self.creatures[who].terrain else {
            return;
        };
        let ruleset = self.ruleset.clone();
        let row = &ruleset.rules().terrain[terrain];
        if !row.on_turn.is_empty() && !self.resists(who, row) {
            self.inflict(
                &row.on_turn,
                who,
                who,
                &Cause {
                    what: Some(&row.id),
                    trap: true,
                    ..Cause::NOBODY
                },
            );
        }
    }

    fn resists(&mut self, who: Who, terrain: &Terrain) -> bool {
        let chance = self.stat(who, terrain.resist);
        self.creatures[who].secrets.dice.effects.chance(chance)
    }
}
