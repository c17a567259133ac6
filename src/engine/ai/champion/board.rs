//! The ground as the search sees it: where one can walk, and what will be a trap when.

use std::cell::{self, OnceCell};
use std::sync::Arc;

use crate::engine::ai::utility::gates::is_passable;
use crate::engine::game::{Tile, View};
use crate::engine::map::{Cell, Grid};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Closing, Ref, Trap};

/// The longest walk that is ever measured.
const FURTHEST: u32 = 40;
/// The bytes of remembered distances beyond which they are forgotten.
const MEMORY: usize = 8 << 20;
/// The most rounds that the search looks ahead.
const LOOKAHEAD: u32 = 2;

pub(super) struct SearchBoard {
    pub(super) grid: Grid,
    tiles: Arc<[Tile]>,
    round: u32,
    closing: Option<Closing>,
    /// By cell, the first round in which it cannot be walked on: 0 for walls and traps.
    until: Vec<u32>,
    /// By cell, the steps to the middle of the map.
    inward: Vec<Option<u32>>,
    /// By cell, the steps to the nearest trap, counting cells that close soon.
    brink: Vec<Option<u32>>,
    distances: Vec<OnceCell<Box<StepMap>>>,
    remembered: cell::Cell<usize>,
}

/// The steps from one cell to those around it.
pub(super) struct StepMap {
    /// The cell of `marks[0]`: only the rows in reach are kept, so that a huge map costs little more.
    offset: Cell,
    /// The steps plus one, [`StepMap::TAKEN`], or 0 where it did not get to.
    marks: Vec<u8>,
    /// Nearest first.
    reached: Vec<u32>,
}

impl SearchBoard {
    /// The rules file tells when the arena closes, and the cells furthest from the middle go first.
    pub(super) fn new(view: &View<'_>) -> SearchBoard {
        let (grid, tiles, closing) = (
            view.ground().grid,
            &view.ground().tiles,
            view.rules().closing,
        );
        let inward = grid.walk(view.heart(), |cell| tiles[cell].is_safe());
        let furthest = u64::from(
            inward
                .iter()
                .flatten()
                .fold(1, |most, &steps| steps.max(most)),
        );
        let until = inward.iter().map(|steps| match (closing, *steps) {
            (Some(Closing { start, end, .. }), Some(steps)) => {
                end - (u64::from(steps) * u64::from(end - start) / furthest) as u32
            }
            _ => u32::MAX,
        });
        let (until, (tiles, brink, distances, remembered)) = (until.collect(), Default::default());
        SearchBoard {
            grid,
            tiles,
            round: 0,
            closing,
            until,
            inward,
            brink,
            distances,
            remembered,
        }
    }

    /// Brings it up to date. What the view announces overrides what was foreseen.
    pub(super) fn update(&mut self, view: &View<'_>) {
        let (tiles, round) = (&view.ground().tiles, view.round());
        let changed = !Arc::ptr_eq(&self.tiles, tiles);
        let moved_on = std::mem::replace(&mut self.round, round) != round;
        if changed || (moved_on && self.closes_within(LOOKAHEAD)) {
            for (cell, until) in self.until.iter_mut().enumerate() {
                *until = match () {
                    () if !is_passable(tiles[cell], view.rules()) => 0,
                    () if view.is_closing(cell) => round + 1,
                    () => (*until).max(round + 2),
                };
            }
            self.tiles = Arc::clone(tiles);
            let traps =
                (0..tiles.len()).filter(|&cell| self.trap(cell, round + LOOKAHEAD).is_some());
            self.brink = self.grid.walk(traps, |cell| tiles[cell].is_safe());
        }
        if changed || self.remembered.get() > MEMORY {
            self.distances = std::iter::repeat_with(OnceCell::new)
                .take(tiles.len())
                .collect();
            self.remembered.set(0);
        }
    }

    /// Whether the arena is closing, or starts to within `rounds`.
    pub(super) fn closes_within(&self, rounds: u32) -> bool {
        self.closing
            .is_some_and(|closing| self.round + rounds >= closing.start)
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Cell, round: u32) -> bool {
        self.until[cell] > round
    }

    /// The trap that `cell` is by `round`.
    #[inline]
    pub(super) fn trap(&self, cell: Cell, round: u32) -> Option<Ref<Trap>> {
        match self.tiles[cell] {
            Tile::Trap(trap) => Some(trap),
            Tile::Wall => None,
            Tile::Terrain(_) if self.until[cell] == 0 => None,
            _ => self
                .closing
                .filter(|_| !self.is_open(cell, round))
                .map(|closing| closing.trap),
        }
    }

    #[inline]
    pub(super) fn inward(&self, cell: Cell) -> u32 {
        self.inward[cell].unwrap_or(FURTHEST)
    }

    #[inline]
    pub(super) fn brink(&self, cell: Cell) -> u32 {
        self.brink[cell].unwrap_or(FURTHEST)
    }

    /// The steps from `origin` with nobody in the way.
    #[inline]
    pub(super) fn from(&self, origin: Cell) -> &StepMap {
        self.distances[origin].get_or_init(|| {
            let field = self.flood(origin, std::iter::empty(), FURTHEST, self.round);
            self.remembered
                .set(self.remembered.get() + field.marks.len() + 4 * field.reached.len());
            Box::new(field)
        })
    }

    /// The steps between two cells, or a guess if they are far apart.
    #[inline]
    pub(super) fn distance(&self, origin: Cell, cell: Cell) -> u32 {
        self.from(origin)
            .steps(cell)
            .unwrap_or_else(|| FURTHEST + self.grid.distance(origin, cell))
    }

    /// The steps from `origin`, up to `radius`, around the `taken` cells and over those that are open in `round`.
    pub(super) fn flood(
        &self,
        origin: Cell,
        taken: impl Iterator<Item = Cell>,
        radius: u32,
        round: u32,
    ) -> StepMap {
        let (radius, width) = (radius.min(FURTHEST) as usize, self.grid.width());
        let offset = origin.saturating_sub(radius * width);
        let until = &self.until[offset..self.until.len().min(origin + radius * width + 1)];
        let mut marks = vec![0; until.len()];
        taken.for_each(|cell| {
            marks
                .get_mut(cell.wrapping_sub(offset))
                .into_iter()
                .for_each(|mark| *mark = StepMap::TAKEN)
        });
        marks[origin - offset] = 1;
        let mut reached = Vec::with_capacity(marks.len().min(2 * radius * (radius + 1) + 1));
        reached.push(origin as u32);
        let mut next = 0;
        while let Some(at) = reached.get(next).map(|&cell| cell as usize - offset) {
            let mark = marks[at];
            if usize::from(mark) > radius {
                break;
            }
            for neighbour in [at - width, at + 1, at + width, at - 1] {
                if marks[neighbour] == 0 && until[neighbour] > round {
                    marks[neighbour] = mark + 1;
                    reached.push((neighbour + offset) as u32);
                }
            }
            next += 1;
        }
        StepMap {
            offset,
            marks,
            reached,
        }
    }
}

impl StepMap {
    const TAKEN: u8 = u8::MAX;

    #[inline]
    pub(super) fn steps(&self, cell: Cell) -> Option<u32> {
        let mark = *self.marks.get(cell.wrapping_sub(self.offset))?;
        (mark != 0 && mark != StepMap::TAKEN).then(|| u32::from(mark) - 1)
    }

    /// Each cell that was reached, with its steps, nearest first.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.reached.iter().map(|&cell| {
            (
                cell as Cell,
                u32::from(self.marks[cell as Cell - self.offset]) - 1,
            )
        })
    }

    /// The straight legs of a shortest walk from `start` to the origin, each as long as it can be.
    pub(super) fn legs_from(&self, start: Cell, grid: Grid) -> Vec<(Direction, u32)> {
        let (mut at, mut legs) = (start, Vec::new());
        while let Some(far @ 1..) = self.steps(at) {
            let run = |way| {
                let (mut end, mut left) = (at, far);
                while left > 0 && self.steps(grid.step(end, way)) == Some(left - 1) {
                    (end, left) = (grid.step(end, way), left - 1);
                }
                (left < far).then_some((far - left, way, end))
            };
            let Some((cells, way, end)) = Direction::ALL
                .into_iter()
                .filter_map(run)
                .max_by_key(|run| run.0)
            else {
                break;
            };
            legs.push((way, cells));
            at = end;
        }
        legs
    }
}
