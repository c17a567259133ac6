//! The board as planes of 0 and 1.

use std::sync::Arc;

use super::roster::RowCounts;
use crate::engine::game::{Creature, Game, Tile};
use crate::engine::map::Cell;
use crate::engine::sim::Lineup;

const WALL: usize = 0;
const ME: usize = 1;
const RIVAL: usize = 2;

/// Where each kind of plane starts. Rules that lack a thing have no plane for it.
pub(super) struct Planes {
    pub(super) names: Vec<String>,
    pub(super) height: usize,
    pub(super) width: usize,
    /// Foes, and then allies.
    monsters: usize,
    traps: usize,
    terrain: usize,
    chests: usize,
    shops: usize,
    item: usize,
    closing: usize,
}

/// Keeps the walls, traps, terrain and shops of the last board, which change only when the arena closes.
#[derive(Clone, Default)]
pub(super) struct BoardPainter {
    tiles: Option<Arc<[Tile]>>,
    scenery: Vec<u8>,
}

impl Planes {
    pub(super) fn new(lineup: &Lineup, rows: &RowCounts) -> Planes {
        let rules = lineup.ruleset().rules();
        let mut names = Vec::from(["wall", "me", "rival"].map(str::to_owned));
        let mut add = |more: Vec<String>| {
            let start = names.len();
            names.extend(more);
            start
        };
        let only_if = |has: bool, names: &[&str]| {
            names
                .iter()
                .filter(|_| has)
                .map(|&name| name.to_owned())
                .collect()
        };
        Planes {
            height: lineup
                .maps()
                .map(|map| map.grid().height())
                .max()
                .unwrap_or(0),
            width: lineup
                .maps()
                .map(|map| map.grid().width())
                .max()
                .unwrap_or(0),
            monsters: add(only_if(!rows.monsters.is_empty(), &["monster", "ally"])),
            traps: add(rules
                .traps
                .iter()
                .map(|row| format!("trap.{}", row.id))
                .collect()),
            terrain: add(rules
                .terrain
                .iter()
                .map(|row| format!("terrain.{}", row.id))
                .collect()),
            chests: add(rules
                .chests
                .iter()
                .map(|row| format!("chest.{}", row.id))
                .collect()),
            shops: add(rules
                .shops
                .iter()
                .map(|row| format!("shop.{}", row.id))
                .collect()),
            item: add(only_if(!rules.items.is_empty(), &["item"])),
            closing: add(only_if(rules.closing.is_some(), &["closing"])),
            names,
        }
    }

    fn index(&self, plane: usize, cell: Cell, game: &Game) -> usize {
        let at = game.ground().grid.point(cell);
        (plane * self.height + at.y as usize) * self.width + at.x as usize
    }

    /// What lies beyond a smaller map is wall.
    fn paint_scenery(&self, game: &Game, board: &mut [u8]) {
        board[..self.height * self.width].fill(1);
        for (cell, &tile) in game
            .ground()
            .tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != Tile::Wall)
        {
            board[self.index(WALL, cell, game)] = 0;
            let plane = match tile {
                Tile::Trap(trap) => self.traps + trap.index(),
                Tile::Terrain(terrain) => self.terrain + terrain.index(),
                Tile::Shop(shop) => self.shops + shop.index(),
                Tile::Wall | Tile::Floor | Tile::Chest(_) => continue,
            };
            board[self.index(plane, cell, game)] = 1;
        }
    }
}

impl BoardPainter {
    pub(super) fn paint(&mut self, planes: &Planes, game: &Game, me: &Creature, board: &mut [u8]) {
        let ground = game.ground();
        if self
            .tiles
            .as_ref()
            .is_some_and(|tiles| Arc::ptr_eq(tiles, &ground.tiles))
        {
            board.copy_from_slice(&self.scenery);
        } else {
            planes.paint_scenery(game, board);
            self.tiles = Some(Arc::clone(&ground.tiles));
            board[..].clone_into(&mut self.scenery);
        }
        let mut set = |plane: usize, cell: Cell, value: bool| {
            board[planes.index(plane, cell, game)] = value.into()
        };
        for creature in game
            .creatures()
            .iter()
            .filter(|creature| creature.is_alive())
        {
            let plane = match creature.is_player() {
                true if creature.id == me.id => ME,
                true => RIVAL,
                false => planes.monsters + usize::from(!creature.is_foe_of(me)),
            };
            set(plane, creature.at, true);
        }
        for chest in &ground.chests {
            set(
                planes.chests + chest.kind.index(),
                chest.at,
                chest.full_from <= game.round(),
            );
        }
        for &shrine in ground.shrines.keys() {
            if let Tile::Terrain(terrain) = ground.tiles[shrine] {
                set(
                    planes.terrain + terrain.index(),
                    shrine,
                    ground.is_ready(shrine, game.round()),
                );
            }
        }
        ground
            .piles
            .keys()
            .for_each(|&cell| set(planes.item, cell, true));
        game.closing()
            .for_each(|cell| set(planes.closing, cell, true));
    }
}
