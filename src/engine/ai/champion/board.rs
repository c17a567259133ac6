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
const MAX_CACHED_BYTES: usize = 8 << 20;
/// The most rounds that the search looks ahead.
const LOOKAHEAD: u32 = 2;

/// The ground, with the distances that have been measured on it.
pub(super) struct SearchBoard {
    pub(super) grid: Grid,
    tiles: Arc<[Tile]>,
    round: u32,
    closing: Option<Closing>,
    /// By cell, the first round in which it cannot be walked on: 0 for walls and traps.
    open_until: Vec<u32>,
    /// By cell, the steps to the middle of the map.
    inward: Vec<Option<u32>>,
    /// By cell, the steps to the nearest trap, counting cells that close soon.
    trap_distance: Vec<Option<u32>>,
    /// By cell, the steps from there. Each is worked out when it is first asked for.
    distances: Vec<OnceCell<Box<StepMap>>>,
    /// The bytes that `distances` take.
    cached_bytes: cell::Cell<usize>,
}

/// The steps from one cell to those around it.
pub(super) struct StepMap {
    /// The cell of `marks[0]`: only the rows in reach are kept, so that a huge map costs little more.
    offset: Cell,
    /// The steps plus one, [`StepMap::TAKEN`], or 0 where it did not get to.
    marks: Vec<u8>,
    /// The cells that were reached, nearest first.
    reached: Vec<u32>,
}

impl SearchBoard {
    /// Foresees when each cell closes. The rules tell when the arena closes, and the cells furthest from the middle go
    /// first.
    pub(super) fn new(view: &View<'_>) -> SearchBoard {
        let grid = view.ground().grid;
        let tiles = &view.ground().tiles;
        let closing = view.rules().closing;
        let inward = grid.steps_from(view.middle_cells(), |cell| tiles[cell].is_safe());
        let furthest = inward.iter().flatten().copied().fold(1, u32::max);

        let mut open_until = vec![u32::MAX; inward.len()];
        if let Some(Closing { start, end, .. }) = closing {
            for (cell, &steps) in inward.iter().enumerate() {
                if let Some(steps) = steps {
                    let rounds_early =
                        u64::from(steps) * u64::from(end - start) / u64::from(furthest);
                    open_until[cell] = end - rounds_early as u32;
                }
            }
        }
        SearchBoard {
            grid,
            tiles: Arc::default(),
            round: 0,
            closing,
            open_until,
            inward,
            trap_distance: Vec::new(),
            distances: Vec::new(),
            cached_bytes: cell::Cell::new(0),
        }
    }

    /// Brings it up to date. What the view announces overrides what was foreseen.
    pub(super) fn update(&mut self, view: &View<'_>) {
        let tiles = &view.ground().tiles;
        let round = view.round();
        let changed = !Arc::ptr_eq(&self.tiles, tiles);
        let moved_on = self.round != round;
        self.round = round;

        if changed || (moved_on && self.closes_within(LOOKAHEAD)) {
            for (cell, open_until) in self.open_until.iter_mut().enumerate() {
                *open_until = if !is_passable(tiles[cell], view.rules()) {
                    0
                } else if view.is_closing(cell) {
                    round + 1
                } else {
                    (*open_until).max(round + 2)
                };
            }
            self.tiles = Arc::clone(tiles);
            let traps =
                (0..tiles.len()).filter(|&cell| self.trap(cell, round + LOOKAHEAD).is_some());
            self.trap_distance = self.grid.steps_from(traps, |cell| tiles[cell].is_safe());
        }
        if changed || self.cached_bytes.get() > MAX_CACHED_BYTES {
            self.distances = std::iter::repeat_with(OnceCell::new)
                .take(tiles.len())
                .collect();
            self.cached_bytes.set(0);
        }
    }

    /// Whether the arena is closing, or starts to within `rounds`.
    pub(super) fn closes_within(&self, rounds: u32) -> bool {
        self.closing
            .is_some_and(|closing| self.round + rounds >= closing.start)
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Cell, round: u32) -> bool {
        self.open_until[cell] > round
    }

    /// The trap that `cell` is or has become by `round`.
    #[inline]
    pub(super) fn trap(&self, cell: Cell, round: u32) -> Option<Ref<Trap>> {
        match self.tiles[cell] {
            Tile::Trap(trap) => Some(trap),
            Tile::Wall => None,
            Tile::Terrain(_) if self.open_until[cell] == 0 => None,
            _ if self.is_open(cell, round) => None,
            _ => self.closing.map(|closing| closing.trap),
        }
    }

    /// The steps from `cell` to the middle of the map.
    #[inline]
    pub(super) fn inward(&self, cell: Cell) -> u32 {
        self.inward[cell].unwrap_or(FURTHEST)
    }

    /// The steps from `cell` to the nearest trap.
    #[inline]
    pub(super) fn trap_distance(&self, cell: Cell) -> u32 {
        self.trap_distance[cell].unwrap_or(FURTHEST)
    }

    /// The steps from `origin` with nobody in the way.
    #[inline]
    pub(super) fn steps_from(&self, origin: Cell) -> &StepMap {
        self.distances[origin].get_or_init(|| {
            let field = self.flood(origin, std::iter::empty(), FURTHEST, self.round);
            let bytes = field.marks.len() + 4 * field.reached.len();
            self.cached_bytes.set(self.cached_bytes.get() + bytes);
            Box::new(field)
        })
    }

    /// The steps between two cells, or a guess if they are far apart.
    #[inline]
    pub(super) fn distance(&self, origin: Cell, cell: Cell) -> u32 {
        self.steps_from(origin)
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
        let radius = radius.min(FURTHEST) as usize;
        let width = self.grid.width();
        let offset = origin.saturating_sub(radius * width);
        let open_until =
            &self.open_until[offset..self.open_until.len().min(origin + radius * width + 1)];
        let mut marks = vec![0; open_until.len()];
        for cell in taken {
            if let Some(mark) = marks.get_mut(cell.wrapping_sub(offset)) {
                *mark = StepMap::TAKEN;
            }
        }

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
                if marks[neighbour] == 0 && open_until[neighbour] > round {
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

/// The cell that lies so many `cells` that `way` from `start`.
pub(super) fn step_by(grid: Grid, start: Cell, way: Direction, cells: u32) -> Cell {
    (0..cells).fold(start, |cell, _| grid.step(cell, way))
}

impl StepMap {
    /// The mark of a cell that somebody stands on.
    const TAKEN: u8 = u8::MAX;

    /// The steps to `cell`, or `None` if it was not reached.
    #[inline]
    pub(super) fn steps(&self, cell: Cell) -> Option<u32> {
        let mark = *self.marks.get(cell.wrapping_sub(self.offset))?;
        if mark == 0 || mark == StepMap::TAKEN {
            None
        } else {
            Some(u32::from(mark) - 1)
        }
    }

    /// Each cell that was reached, with its steps, nearest first.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.reached.iter().map(|&cell| {
            let cell = cell as Cell;
            (cell, u32::from(self.marks[cell - self.offset]) - 1)
        })
    }

    /// The straight legs of a shortest walk from `start` to the origin, each as long as it can be.
    pub(super) fn legs_from(&self, start: Cell, grid: Grid) -> Vec<(Direction, u32)> {
        let mut at = start;
        let mut legs = Vec::new();
        loop {
            let runs = Direction::ALL.map(|way| (way, self.run_towards_origin(at, way, grid)));
            let Some((way, cells @ 1..)) = runs.into_iter().max_by_key(|&(_, cells)| cells) else {
                return legs;
            };
            legs.push((way, cells));
            at = step_by(grid, at, way, cells);
        }
    }

    /// How many cells can be walked that `way` from `start`, each a step nearer to the origin.
    fn run_towards_origin(&self, start: Cell, way: Direction, grid: Grid) -> u32 {
        let distance = self.steps(start).unwrap_or(0);
        let mut at = start;
        let mut cells = 0;
        while cells < distance && self.steps(grid.step(at, way)) == Some(distance - cells - 1) {
            at = grid.step(at, way);
            cells += 1;
        }
        cells
    }
}
