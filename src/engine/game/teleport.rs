//! Coming to a cell without walking there: by a teleport, or by returning after a fall.

use super::creature::Creature;
use super::event::Event;
use super::ground::Tile;
use super::{CreatureIndex, Game};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Destination, Ref, Terrain};
use crate::support::rng::Dice;

impl Game {
    /// Moves `who` to `destination`. Nothing happens if no such cell is free.
    pub(super) fn teleport(&mut self, who: CreatureIndex, destination: Destination) {
        let from = self.creatures[who].at;
        let to = match destination {
            Destination::Spawn if from == self.creatures[who].spawn => None,
            Destination::Spawn => self.vacant_cell_near(self.creatures[who].spawn),
            Destination::Next(pad) => self.next_free_pad(from, pad),
            Destination::Within(max_steps) => self.roll_cell_near(who, max_steps),
        };
        let Some(to) = to else { return };
        self.emit(|game| Event::Teleport {
            id: game.id(who),
            from: game.point(from),
            to: game.point(to),
        });
        self.arrive(who, to);
    }

    /// The next free cell of the terrain `pad` after `from`, in reading order and starting again at the top.
    fn next_free_pad(&self, from: Cell, pad: Ref<Terrain>) -> Option<Cell> {
        let mut cells = (from + 1..self.ground.tiles.len()).chain(0..from);
        cells.find(|&cell| {
            self.ground.tiles[cell] == Tile::Terrain(pad) && self.standing_on(cell).is_none()
        })
    }

    /// Picks at random a vacant cell that `who` could walk to in `max_steps`.
    fn roll_cell_near(&mut self, who: CreatureIndex, max_steps: u32) -> Option<Cell> {
        let from = self.creatures[who].at;
        let steps = self
            .ground
            .grid
            .steps_from([from], |cell| self.ground.tiles[cell].is_safe());
        let mut cells = Vec::new();
        for (cell, steps) in steps.into_iter().enumerate() {
            if steps.is_some_and(|steps| steps <= max_steps) && self.is_vacant(cell) {
                cells.push(cell);
            }
        }
        if cells.is_empty() {
            return None;
        }
        let dice = &mut self.creatures[who].secrets.dice.effects;
        Some(cells[dice.below(cells.len() as u64) as usize])
    }

    /// The round in which a fallen `player` returns, when its turn comes.
    pub(crate) fn respawn_round(&self, player: &Creature) -> Option<u32> {
        let respawn = self.rules().respawn;
        let is_away =
            respawn > 0 && player.is_player() && !player.conduct.forfeit && self.hp_of(player) == 0;
        if is_away {
            Some(player.fell + respawn + 1)
        } else {
            None
        }
    }

    /// Brings `who` back, if it is a fallen player whose time has come.
    pub(super) fn respawn(&mut self, who: CreatureIndex) {
        let player = &self.creatures[who];
        let is_due = self
            .respawn_round(player)
            .is_some_and(|round| round <= self.round)
            && self.unseen(player).is_none();
        if !is_due {
            return;
        }
        let Some(at) = self.vacant_cell_near(player.spawn) else {
            return;
        };
        self.creatures[who].at = at;
        self.update_terrain(who);
        self.creatures[who].recover(self.ruleset.rules());
        self.emit(|game| Event::Return {
            id: game.id(who),
            at: game.point(at),
            hp: game.creatures[who].hp,
        });
        self.arrive(who, at);
    }

    /// `cell` if it is vacant, or else the vacant cell that is the shortest walk from it.
    fn vacant_cell_near(&self, cell: Cell) -> Option<Cell> {
        if self.is_vacant(cell) {
            return Some(cell);
        }
        let steps = self
            .ground
            .grid
            .steps_from([cell], |cell| self.ground.tiles[cell] != Tile::Wall);
        let reached = steps
            .into_iter()
            .enumerate()
            .filter_map(|(cell, steps)| Some((steps?, cell)));
        reached
            .filter(|&(_, cell)| self.is_vacant(cell))
            .min()
            .map(|(_, cell)| cell)
    }

    /// Puts `who` on `cell`, where it opens a chest and picks up items. The terrain's `on_enter` does not act, or one
    /// pad would send it on to the next for ever.
    pub(super) fn arrive(&mut self, who: CreatureIndex, cell: Cell) {
        self.creatures[who].at = cell;
        self.update_terrain(who);
        self.open_chest(who);
        self.pick_up(who);
    }
}
