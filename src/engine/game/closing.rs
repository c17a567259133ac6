//! The closing arena: traps that spread inwards, so that careful bots cannot tie for ever.

use std::sync::Arc;

use super::Game;
use super::event::Event;
use super::ground::{Ground, Tile};
use crate::engine::map::{Cell, Grid, Map};
use crate::engine::ruleset::Rules;

/// The safe cells nearest to the middle of the map, among those that a spawn can walk to. They close last.
pub(crate) fn heart(ground: &Ground, spawns: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let grid = ground.grid;
    let steps = grid.steps_from(spawns, |cell| ground.tiles[cell].is_safe());
    let mut cells: Vec<Cell> = (0..grid.cell_count())
        .filter(|&cell| steps[cell].is_some())
        .collect();
    let nearest = cells.iter().map(|&cell| off_middle(grid, cell)).min();
    cells.retain(|&cell| Some(off_middle(grid, cell)) == nearest);
    cells
}

/// The square of the distance from `cell` to the middle. It is in half cells, so that a map with even sides has a
/// middle too.
fn off_middle(grid: Grid, cell: Cell) -> u32 {
    let point = grid.point(cell);
    let across = (2 * point.x + 1).abs_diff(grid.width() as u32);
    let down = (2 * point.y + 1).abs_diff(grid.height() as u32);
    across * across + down * down
}

/// For each cell, the round in which it closes, or 0. The longest walk from the heart closes first, so what is left
/// open always leads there.
pub(super) fn schedule(map: &Map, ground: &Ground, rules: &Rules) -> Vec<u32> {
    let Some(closing) = rules.closing else {
        return Vec::new();
    };
    let heart = heart(ground, map.spawn_cells().iter().map(|&(_, cell)| cell));
    let steps = ground
        .grid
        .steps_from(heart, |cell| ground.tiles[cell].is_safe());
    let furthest = u64::from(steps.iter().flatten().copied().max().unwrap_or(0).max(1));
    let duration = u64::from(closing.end - closing.start);

    let mut rounds = Vec::with_capacity(steps.len());
    for (tile, steps) in ground.tiles.iter().zip(steps) {
        rounds.push(match steps {
            _ if !tile.is_safe() => 0,
            Some(steps) => closing.end - (u64::from(steps) * duration / furthest) as u32,
            None => closing.start,
        });
    }
    rounds
}

impl Game {
    /// Turns this round's cells into traps. They catch creatures in turn order, until one player is left.
    pub(super) fn close_arena(&mut self) {
        let Some(closing) = self.rules().closing else {
            return;
        };
        let round = self.round;
        let cells = self
            .closes
            .iter()
            .filter(|&&closes| closes == round)
            .count() as u32;
        if cells == 0 {
            return;
        }
        let tiles = Arc::make_mut(&mut self.ground.tiles);
        for (tile, &closes) in tiles.iter_mut().zip(self.closes.iter()) {
            if closes == round {
                *tile = Tile::Trap(closing.trap);
            }
        }
        self.ground
            .chests
            .retain(|chest| self.closes[chest.at] != round);
        self.emit(|_| Event::Close { round, cells });
        for who in self.order.clone() {
            let at = self.creatures[who].at;
            self.update_terrain(who);
            if self.closes[at] == round && self.creatures[who].is_alive() && !self.is_decided() {
                self.spring_trap(who, at, None);
            }
        }
    }
}
