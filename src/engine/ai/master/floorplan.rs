//! A map as the solver sees it: the cells that can be walked on, numbered, and the ways to stand beside a rival.

use std::ops::Range;

use crate::engine::game::{Ground, Tile};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;

/// The most cells that can be walked on in a map that is solved.
pub(super) const MAX_CELLS: usize = 512;

/// What lies one step from a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Beside {
    Wall,
    Trap,
    Open(usize),
}

impl Beside {
    /// What a cell with this `tile` is. Only a cell that can be walked to has a `number`.
    fn of(number: Option<u16>, tile: Tile) -> Beside {
        match (number, tile) {
            (Some(number), _) => Beside::Open(number.into()),
            (None, Tile::Trap(_)) => Beside::Trap,
            (None, _) => Beside::Wall,
        }
    }
}

/// The cells that can be walked on. The solver knows each by a number from 0, and each direction by its index.
pub(super) struct Floorplan {
    /// The map's cell for each number.
    cells: Vec<Cell>,
    /// The number of each of the map's cells, if it has one.
    numbers: Vec<Option<u16>>,
    /// The numbers of the dark and of the light cells, as on a chessboard.
    pub(super) colours: [Range<usize>; 2],
    /// What lies next to each cell, in each direction.
    pub(super) beside: Vec<[Beside; 4]>,
    /// The cell that a step leads to, in each direction. A step that cannot be taken repeats another neighbour.
    pub(super) steps: Vec<[u16; 4]>,
    /// The stands, by the rival's cell and the direction in which it is faced.
    pub(super) stands: Vec<[Option<Stand>; 4]>,
}

/// A cell next to the rival.
pub(super) struct Stand {
    pub(super) at: usize,
    /// By steps from here, the cells that are so far away with the rival in the way.
    pub(super) rings: Vec<Vec<u16>>,
    /// The steps to each other stand of the rival that is in reach, and the direction faced there.
    pub(super) round: Vec<(usize, usize)>,
}

impl Floorplan {
    /// The ground that can be walked to from `starts`, for walks of up to `reach`. `None` if it is too large, or if a
    /// start is walled in.
    pub(super) fn new(ground: &Ground, starts: [Cell; 2], reach: usize) -> Option<Floorplan> {
        let grid = ground.grid;
        let tiles = &ground.tiles;
        let walked = grid.steps_from(starts, |cell| tiles[cell].is_safe());
        let reachable = (0..tiles.len()).filter(|&cell| walked[cell].is_some());
        let is_dark = |&cell: &Cell| (grid.point(cell).x + grid.point(cell).y).is_multiple_of(2);
        let (dark, light): (Vec<Cell>, _) = reachable.partition(is_dark);
        let cells = [&dark[..], &light].concat();
        if cells.len() > MAX_CELLS {
            return None;
        }

        let mut numbers = vec![None; tiles.len()];
        for (number, &cell) in cells.iter().enumerate() {
            numbers[cell] = Some(number as u16);
        }
        let mut beside = Vec::new();
        let mut steps = Vec::new();
        for &cell in &cells {
            let around = Direction::ALL.map(|way| grid.step(cell, way));
            beside.push(around.map(|next| Beside::of(numbers[next], tiles[next])));
            let any_open = around.iter().find_map(|&next| numbers[next])?;
            steps.push(around.map(|next| numbers[next].unwrap_or(any_open)));
        }

        let mut floorplan = Floorplan {
            colours: [0..dark.len(), dark.len()..cells.len()],
            beside,
            steps,
            stands: Vec::new(),
            numbers,
            cells,
        };
        for rival_cell in 0..floorplan.cells.len() {
            let stands = [0, 1, 2, 3].map(|way| floorplan.stand(rival_cell, way, reach));
            floorplan.stands.push(stands);
        }
        Some(floorplan)
    }

    pub(super) fn cell(&self, number: usize) -> Cell {
        self.cells[number]
    }

    pub(super) fn number(&self, cell: Cell) -> Option<usize> {
        self.numbers[cell].map(usize::from)
    }

    /// Every stand, with the rival's cell and the direction faced.
    pub(super) fn all_stands(&self) -> impl Iterator<Item = (usize, usize, &Stand)> {
        self.stands
            .iter()
            .flatten()
            .enumerate()
            .filter_map(|(at, stand)| Some((at / 4, at % 4, stand.as_ref()?)))
    }

    /// The stand from which a rival on `rival_cell` is faced that `way`, if that cell is open.
    fn stand(&self, rival_cell: usize, way: usize, reach: usize) -> Option<Stand> {
        let behind = |way: usize| self.beside[rival_cell][(way + 2) % 4];
        let Beside::Open(at) = behind(way) else {
            return None;
        };
        // The rival's cell counts as seen, so that no walk leads through it.
        let mut distances = vec![None; self.steps.len()];
        distances[at] = Some(0);
        distances[rival_cell] = Some(0);
        let mut rings = vec![vec![at as u16]];
        for steps in 1..=reach {
            let mut ring = Vec::new();
            for &cell in &rings[steps - 1] {
                for next in self.steps[usize::from(cell)] {
                    if distances[usize::from(next)].is_none() {
                        distances[usize::from(next)] = Some(steps);
                        ring.push(next);
                    }
                }
            }
            rings.push(ring);
        }

        let mut round = Vec::new();
        for other in 0..4 {
            if other != way
                && let Beside::Open(cell) = behind(other)
                && let Some(steps) = distances[cell]
            {
                round.push((steps, other));
            }
        }
        Some(Stand { at, rings, round })
    }
}
