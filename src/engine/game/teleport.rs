//! Coming to a cell without walking there: by a teleport, or by returning after a fall.

use super::creature::Creature;
use super::event::Event;
use super::ground::Tile;
use super::{Game, Who};
use crate::engine::map::Cell;
use crate::engine::ruleset::Destination;
use crate::support::rng::Dice;

impl Game {
    /// Nothing happens if no such cell is free.
    pub(super) fn teleport(&mut self, who: Who, destination: Destination) {
        let from = self.creatures[who].at;
        let to = match destination {
            Destination::Spawn if from == self.creatures[who].home => None,
            Destination::Spawn => self.room_near(self.creatures[who].home),
            Destination::Next(pad) => {
                (from + 1..self.ground.tiles.len())
                    .chain(0..from)
                    .find(|&cell| {
                        self.ground.tiles[cell] == Tile::Terrain(pad)
                            && self.standing_on(cell).is_none()
                    })
            }
            Destination::Within(most) => {
                let steps = self
                    .ground
                    .grid
                    .walk([from], |cell| self.ground.tiles[cell].is_safe());
                let is_near = |&cell: &Cell| {
                    steps[cell].is_some_and(|steps| steps <= most) && self.is_vacant(cell)
                };
                let cells: Vec<Cell> = (0..steps.len()).filter(is_near).collect();
                let dice = &mut self.creatures[who].secrets.dice.effects;
                (!cells.is_empty()).then(|| cells[dice.below(cells.len() as u64) as usize])
            }
        };
        let Some(to) = to else { return };
        self.tell(|game| Event::Teleport {
            id: game.id(who),
            from: game.point(from),
            to: game.point(to),
        });
        self.arrive(who, to);
    }

    /// The round in which a fallen `player` returns, when its turn comes.
    pub(crate) fn returns_in(&self, player: &Creature) -> Option<u32> {
        let respawn = self.rules().respawn;
        let is_away =
            respawn > 0 && player.is_player() && !player.conduct.forfeit && self.hp_of(player) == 0;
        is_away.then(|| player.fell + respawn + 1)
    }

    /// Brings `who` back, if it is a fallen player whose time has come.
    pub(super) fn respawn(&mut self, who: Who) {
        let player = &self.creatures[who];
        let is_due = self
            .returns_in(player)
            .is_some_and(|round| round <= self.round)
            && self.unseen(player).is_none();
        let Some(at) = is_due.then(|| self.room_near(player.home)).flatten() else {
            return;
        };
        self.creatures[who].at = at;
        self.find_footing(who);
        self.creatures[who].recover(self.ruleset.rules());
        self.tell(|game| Event::Return {
            id: game.id(who),
            at: game.point(at),
            hp: game.creatures[who].hp,
        });
        self.arrive(who, at);
    }

    /// `cell` if it is vacant, or else the nearest that is.
    fn room_near(&self, cell: Cell) -> Option<Cell> {
        if self.is_vacant(cell) {
            return Some(cell);
        }
        let steps = self
            .ground
            .grid
            .walk([cell], |cell| self.ground.tiles[cell] != Tile::Wall);
        let reached = steps
            .into_iter()
            .enumerate()
            .filter_map(|(cell, steps)| Some((steps?, cell)));
        reached
            .filter(|&(_, cell)| self.is_vacant(cell))
            .min()
            .map(|(_, cell)| cell)
    }

    /// The terrain's `on_enter` does not act, or one pad would send it on to the next for ever.
    fn arrive(&mut self, who: Who, cell: Cell) {
        self.creatures[who].at = cell;
        self.find_footing(who);
        self.open_chest(who);
        self.pick_up(who);
    }
}
