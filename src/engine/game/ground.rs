//! The board as it stands: its tiles, its chests and what lies on the floor.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bag::Stack;
use crate::engine::map::{Cell, Grid, Map};
use crate::engine::ruleset::{ChestKind, Feature, Ref, Ruleset, Shop, Terrain, Trap};
use crate::support::rng::Stream;
use crate::support::text::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Wall,
    Floor,
    Trap(Ref<Trap>),
    Shop(Ref<Shop>),
    Chest(Ref<ChestKind>),
    Terrain(Ref<Terrain>),
}

impl Tile {
    /// Whether it is neither a wall nor a trap.
    pub(crate) fn is_safe(self) -> bool {
        !matches!(self, Tile::Wall | Tile::Trap(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chest {
    pub(crate) at: Cell,
    pub(crate) kind: Ref<ChestKind>,
    /// The first round in which it is full: 0 at the start, `u32::MAX` when it never will be again.
    pub(crate) full_from: u32,
    pub(super) dice: Stream,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ground {
    pub(crate) grid: Grid,
    /// Shared between clones until the arena closes, which makes a new slice.
    pub(crate) tiles: Arc<[Tile]>,
    pub(crate) chests: Vec<Chest>,
    /// For each shrine that has been used, the round from which it works again.
    pub(crate) shrines: BTreeMap<Cell, u32>,
    /// Never an empty pile.
    pub(crate) piles: BTreeMap<Cell, Vec<Stack>>,
}

impl Ground {
    pub(super) fn new(map: &Map, ruleset: &Ruleset, seed: u64) -> Result<Ground> {
        let grid = map.grid();
        let mut chests = Vec::new();
        let tiles = map.symbols().iter().enumerate().map(|(at, &symbol)| match symbol {
            b'#' => Ok(Tile::Wall),
            b' ' | b'1'..=b'9' => Ok(Tile::Floor),
            _ => match ruleset.rules().feature(symbol) {
                Some(Feature::Trap(trap)) => Ok(Tile::Trap(trap)),
                Some(Feature::Shop(shop)) => Ok(Tile::Shop(shop)),
                Some(Feature::Terrain(terrain)) => Ok(Tile::Terrain(terrain)),
                Some(Feature::Monster(_)) => Ok(Tile::Floor),
                Some(Feature::Chest(kind)) => {
                    let dice = Stream::new(seed, &format!("chest {}", grid.point(at)));
                    chests.push(Chest { at, kind, full_from: 0, dice });
                    Ok(Tile::Chest(kind))
                }
                None => {
                    let (map, rules, symbol) = (map.name(), ruleset.name(), char::from(symbol));
                    Err(Error::new(format!("the map `{map}` has a `{symbol}`, which the `{rules}` rules do not know"))
                        .help("load the map with the ruleset that it is played under"))
                }
            },
        });
        let tiles = tiles.collect::<Result<_>>()?;
        Ok(Ground {
            grid,
            tiles,
            chests,
            shrines: BTreeMap::new(),
            piles: BTreeMap::new(),
        })
    }

    /// Whether the shrine on `cell`, if that is one, works in `round`.
    pub(crate) fn is_ready(&self, cell: Cell, round: u32) -> bool {
        self.shrines.get(&cell).is_none_or(|&from| from <= round)
    }

    /// Whether no wall is on the straight line between two cells. Where the line runs exactly between two cells, one
    /// that is open is enough, so it is the same from both ends and in a mirrored map.
    pub(crate) fn in_sight(&self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.grid.point(a), self.grid.point(b));
        let steps = a.x.abs_diff(b.x).max(a.y.abs_diff(b.y));
        (1..steps).all(|step| {
            let nearest = |from: u32, to: u32| {
                let twice = 2 * (from * (steps - step) + to * step);
                [
                    (twice + steps - 1) / (2 * steps),
                    (twice + steps) / (2 * steps),
                ]
                .map(|rounded| rounded as usize)
            };
            let cells = nearest(a.x, b.x).into_iter().zip(nearest(a.y, b.y));
            cells
                .map(|(x, y)| self.tiles[y * self.grid.width() + x])
                .any(|tile| tile != Tile::Wall)
        })
    }

    /// Puts `stack` on the pile at `cell`, with others of its item.
    pub(super) fn lay(&mut self, cell: Cell, stack: Stack) {
        let pile = self.piles.entry(cell).or_default();
        match pile
            .iter_mut()
            .find(|lying| lying.is_like(&stack) && lying.count.checked_add(stack.count).is_some())
        {
            Some(lying) => lying.count += stack.count,
            None => pile.push(stack),
        }
    }
}
