//! Walking distances, in buffers that last from call to call.

use std::sync::Arc;

use super::bearing::Bearing;
use super::gates::{self, Gate};
use crate::engine::game::{Tile, View};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Ref, Terrain, Trap};

const UNSEEN: u16 = u16::MAX;
const CLOSED: u16 = u16::MAX - 1;

/// What follows from the tiles alone. It is drawn again only when the arena closes further.
#[derive(Default)]
pub(super) struct Atlas {
    tiles: Arc<[Tile]>,
    /// By cell, whether a walk can lead over it.
    open: Vec<bool>,
    pub(super) gates: Vec<Gate>,
    /// Counts the times that it was drawn.
    edition: u32,
    /// By [`Direction`], what is added to a cell to step that way.
    strides: [isize; 4],
    /// By cell and direction, the steps to a trap that lies that way with no wall before it, or 0.
    runs: Vec<[u8; 4]>,
    /// The same for the traps that kill, and the cells that are about to close.
    brinks: Vec<[u8; 4]>,
    /// The round that `brinks` are for, while the arena is closing.
    round: Option<u32>,
    pub(super) shops: Vec<Cell>,
    pub(super) shrines: Vec<(Cell, Ref<Terrain>)>,
    /// By cell, the steps to the middle of the map. Empty for monsters.
    pub(super) inward: Vec<Option<u32>>,
    heart: Vec<Cell>,
}

impl Atlas {
    pub(super) fn update(&mut self, view: &View<'_>) {
        let is_redrawn = !Arc::ptr_eq(&self.tiles, &view.ground().tiles);
        if is_redrawn {
            self.draw(view);
        }
        let round = view
            .rules()
            .closing
            .filter(|closing| view.round() + 1 >= closing.start)
            .map(|_| view.round());
        if std::mem::replace(&mut self.round, round) != round || is_redrawn {
            let kills = |cell: Cell| matches!(self.tiles[cell], Tile::Trap(trap) if view.rules().traps[trap].lethal);
            self.brinks = self.runs_to(|cell| kills(cell) || view.is_closing(cell));
        }
    }

    fn runs_to(&self, is_goal: impl Fn(Cell) -> bool) -> Vec<[u8; 4]> {
        let mut runs = vec![[0; 4]; self.tiles.len()];
        for goal in (0..self.tiles.len()).filter(|&cell| is_goal(cell)) {
            for way in Direction::ALL {
                let (mut cell, mut steps) = (self.step(goal, way.opposite()), 1);
                while self.tiles[cell].is_safe() && !is_goal(cell) && steps < u8::MAX {
                    runs[cell][way as usize] = steps;
                    (cell, steps) = (self.step(cell, way.opposite()), steps + 1);
                }
            }
        }
        runs
    }

    fn draw(&mut self, view: &View<'_>) {
        let ground = view.ground();
        let (tiles, width) = (&ground.tiles, ground.grid.width() as isize);
        (self.tiles, self.edition, self.strides) =
            (Arc::clone(tiles), self.edition + 1, [-width, 1, width, -1]);
        self.runs = self.runs_to(|cell| matches!(tiles[cell], Tile::Trap(_)));
        self.open = tiles
            .iter()
            .map(|&tile| gates::is_passable(tile, view.rules()))
            .collect();
        self.shops = (0..tiles.len())
            .filter(|&cell| matches!(tiles[cell], Tile::Shop(_)))
            .collect();
        let shrines = tiles
            .iter()
            .enumerate()
            .filter_map(|(cell, tile)| match *tile {
                Tile::Terrain(terrain) if view.rules().terrain[terrain].refill > 0 => {
                    Some((cell, terrain))
                }
                _ => None,
            });
        self.shrines = shrines.collect();
        if view.me().is_player() {
            if self.heart.is_empty() {
                self.heart = view.heart();
            }
            self.inward = ground
                .grid
                .walk(self.heart.iter().copied(), |cell| tiles[cell].is_safe());
            self.gates = gates::find(view, &self.open);
        }
    }

    pub(super) fn step(&self, cell: Cell, way: Direction) -> Cell {
        cell.wrapping_add_signed(self.strides[way as usize])
    }

    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.open[cell]
    }

    /// The cells that a creature on `cell` would have to be pushed that way to its death.
    pub(super) fn brink_ahead(&self, cell: Cell, way: Direction) -> Option<u32> {
        Some(self.brinks[cell][way as usize].into()).filter(|&cells| cells > 0)
    }

    /// Whether death lies in a straight line from `cell`.
    pub(super) fn is_exposed(&self, cell: Cell) -> bool {
        self.brinks[cell] != [0; 4]
    }

    /// The trap that a creature on `cell` can be pushed into that way, and after how many cells.
    pub(super) fn trap_ahead(&self, cell: Cell, way: Direction) -> Option<(Ref<Trap>, u32)> {
        let steps = self.runs[cell][way as usize];
        match self.tiles[cell.wrapping_add_signed(self.strides[way as usize] * isize::from(steps))]
        {
            Tile::Trap(trap) if steps > 0 => Some((trap, steps.into())),
            _ => None,
        }
    }
}

/// The steps from one cell to those around it, over open tiles.
#[derive(Default)]
pub(super) struct Distances {
    edition: u32,
    /// Orders the cells that are equally far, and chooses between ways that are equally short.
    bearing: Bearing,
    steps: Vec<u16>,
    /// The first `count` are the cells that it reached, nearest first.
    reached: Vec<u32>,
    count: usize,
    most: usize,
    /// Cells that were closed for this flood only.
    blocked: Vec<Cell>,
    radius: u32,
}

impl Distances {
    /// Whether it is the flood of this origin and radius on this atlas, with nothing in the way.
    pub(super) fn is_flood_of(&self, atlas: &Atlas, origin: Cell, radius: u32) -> bool {
        (self.edition, self.reached.first(), self.radius)
            == (atlas.edition, Some(&(origin as u32)), radius)
    }

    /// Spreads from `origin`, around `blockers`, for `radius` steps or until it has reached about `most` cells.
    pub(super) fn flood(
        &mut self,
        atlas: &Atlas,
        (origin, bearing): (Cell, Bearing),
        blockers: impl Iterator<Item = Cell> + Clone,
        radius: u32,
        most: usize,
    ) {
        // The origin may be a trap, which has to be closed again afterwards.
        let blocked = blockers.chain([origin]);
        if (self.edition, self.bearing, self.radius, self.most)
            == (atlas.edition, bearing, radius, most)
            && blocked.clone().eq(self.blocked.iter().copied())
        {
            return;
        }
        let blank = |is_open: bool| if is_open { UNSEEN } else { CLOSED };
        if self.edition == atlas.edition {
            self.reached[..self.count]
                .iter()
                .for_each(|&cell| self.steps[cell as usize] = UNSEEN);
            self.blocked
                .iter()
                .for_each(|&cell| self.steps[cell] = blank(atlas.open[cell]));
        } else {
            self.steps.clear();
            self.steps
                .extend(atlas.open.iter().map(|&is_open| blank(is_open)));
            self.reached.resize(atlas.tiles.len() + 1, 0);
        }
        (self.edition, self.bearing, self.radius, self.most) =
            (atlas.edition, bearing, radius, most);
        self.blocked.clear();
        self.blocked.extend(blocked);
        let (steps, reached) = (&mut self.steps[..], &mut self.reached[..]);
        self.blocked.iter().for_each(|&cell| steps[cell] = CLOSED);
        (steps[origin], reached[0]) = (0, origin as u32);
        let (mut next, mut count) = (0, 1);
        let strides = bearing.ways().map(|way| atlas.strides[way as usize]);
        while next < count && count < most && u32::from(steps[reached[next] as usize]) < radius {
            let cell = reached[next] as usize;
            let further = steps[cell] + 1;
            // Without a branch, which the processor could not predict: this loop is most of a call's cost.
            for stride in strides {
                let neighbour = cell.wrapping_add_signed(stride);
                let is_new = steps[neighbour] == UNSEEN;
                steps[neighbour] =
                    std::hint::select_unpredictable(is_new, further, steps[neighbour]);
                reached[count] = neighbour as u32;
                count += usize::from(is_new);
            }
            next += 1;
        }
        self.count = count;
    }

    #[inline]
    pub(super) fn steps(&self, cell: Cell) -> Option<u32> {
        Some(self.steps[cell])
            .filter(|&steps| steps < CLOSED)
            .map(u32::from)
    }

    /// Each cell that was reached, with its steps, nearest first.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.reached[..self.count]
            .iter()
            .map(|&cell| (cell as Cell, self.steps[cell as usize].into()))
    }

    /// A shortest way from `goal` back to the origin, with few turns: each cell but the origin, and the way into it.
    pub(super) fn back_from(
        &self,
        atlas: &Atlas,
        goal: Cell,
    ) -> impl Iterator<Item = (Cell, Direction)> {
        let ways = self.bearing.ways();
        let (mut at, mut heading) = (goal, ways[0]);
        std::iter::from_fn(move || {
            let before = self.steps(at)?.checked_sub(1)?;
            let leads_in =
                |&way: &Direction| self.steps(atlas.step(at, way.opposite())) == Some(before);
            heading = Some(heading)
                .filter(leads_in)
                .or_else(|| ways.into_iter().find(leads_in))?;
            let entered = at;
            at = atlas.step(at, heading.opposite());
            Some((entered, heading))
        })
    }

    /// The way to a `goal` that was reached and is not the origin.
    pub(super) fn route(&self, atlas: &Atlas, goal: Cell) -> Option<Route> {
        self.back_from(atlas, goal)
            .fold(None, |later, (_, way)| match later {
                Some(route @ Route { first, .. }) if first == way => Some(Route {
                    cells: route.cells + 1,
                    ..route
                }),
                _ => Some(Route {
                    first: way,
                    cells: 1,
                    legs: later.map_or(0, |route| route.legs) + 1,
                }),
            })
    }
}

/// A walk, as its first straight leg and the number of calls that all of it takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    pub(super) first: Direction,
    pub(super) cells: u32,
    pub(super) legs: u32,
}
