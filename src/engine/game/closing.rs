//! The closing arena: traps that spread inwards, so that careful bots cannot tie for ever.

use super::Game;
use super::event::Event;
use super::ground::{Ground, Tile};
use crate::engine::map::{Cell, Map};
use crate::engine::ruleset::Rules;

/// The safe cells nearest to the middle of the map, among those that a spawn can walk to. They close last.
pub(crate) fn heart(ground: &Ground, spawns: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let grid = ground.grid;
    let reach = grid.walk(spawns, |cell| ground.tiles[cell].is_safe());
    // In half cells, so that a map with even sides has a middle too.
    let off_middle = |cell: Cell| {
        let point = grid.point(cell);
        let (across, down) = (
            (2 * point.x + 1).abs_diff(grid.width() as u32),
            (2 * point.y + 1).abs_diff(grid.height() as u32),
        );
        across * across + down * down
    };
    let reached = || (0..grid.cells()).filter(|&cell| reach[cell].is_some());
    let nearest = reached().map(off_middle).min();
    reached()
        .filter(|&cell| Some(off_middle(cell)) == nearest)
        .collect()
}

/// For each cell, the round in which it closes, or 0. The longest walk from the heart closes first, so what is left
/// open always leads there.
pub(super) fn schedule(map: &Map, ground: &Ground, rules: &Rules) -> Vec<u32> {
    let Some(closing) = rules.closing else {
        return Vec::new();
    };
    let heart = heart(ground, map.spawn_cells().iter().map(|&(_, cell)| cell));
    let steps = ground.grid.walk(heart, |cell| ground.tiles[cell].is_safe());
    let furthest = u64::from(steps.iter().flatten().copied().max().unwrap_or(0).max(1));
    let round = |steps: u32| {
        closing.end - (u64::from(steps) * u64::from(closing.end - closing.start) / furthest) as u32
    };
    let cells = ground.tiles.iter().zip(steps);
    cells
        .map(|(tile, steps)| {
            if tile.is_safe() {
                steps.map_or(closing.start, round)
            } else {
                0
            }
        })
        .collect()
}

impl Game {
    /// Turns this round's cells into traps. They catch creatures in turn order, until one player is left.
    pub(super) fn close_arena(&mut self) {
        let (Some(closing), round) = (self.rules().closing, self.round) else {
            return;
        };
        let cells = self
            .closes
            .iter()
            .filter(|&&closes| closes == round)
            .count() as u32;
        if cells == 0 {
            return;
        }
        let tiles = self.ground.tiles.iter().zip(self.closes.iter());
        self.ground.tiles = tiles
            .map(|(&tile, &closes)| {
                if closes == round {
                    Tile::Trap(closing.trap)
                } else {
                    tile
                }
            })
            .collect();
        self.ground
            .chests
            .retain(|chest| self.closes[chest.at] != round);
        self.tell(|_| Event::Close { round, cells });
        for who in self.order.clone() {
            let at = self.creatures[who].at;
            self.find_footing(who);
            if self.closes[at] == round && self.creatures[who].is_alive() && !self.is_decided() {
                self.spring_trap(who, at, None);
            }
        }
    }
}
