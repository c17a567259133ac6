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

pub(super) struct Floorplan {
    /// By number.
    cells: Vec<Cell>,
    /// By cell of the map.
    numbers: Vec<Option<u16>>,
    /// The numbers of the dark and of the light cells, as on a chessboard.
    pub(super) colours: [Range<usize>; 2],
    /// By cell and direction.
    pub(super) beside: Vec<[Beside; 4]>,
    /// The same, with another neighbour for a step that cannot be taken.
    pub(super) steps: Vec<[u16; 4]>,
    /// By the rival's cell, and the direction in which it is faced.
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
        let (grid, tiles) = (ground.grid, &ground.tiles);
        let walked = grid.walk(starts, |cell| tiles[cell].is_safe());
        let is_dark = |&cell: &Cell| (grid.point(cell).x + grid.point(cell).y) % 2 == 0;
        let (dark, light): (Vec<Cell>, _) = (0..tiles.len())
            .filter(|&cell| walked[cell].is_some())
            .partition(is_dark);
        let cells = Some([&dark[..], &light].concat()).filter(|cells| cells.len() <= MAX_CELLS)?;
        let mut numbers = vec![None; tiles.len()];
        (0..)
            .zip(&cells)
            .for_each(|(number, &cell)| numbers[cell] = Some(number));
        let around = |&cell: &Cell| Direction::ALL.map(|way| grid.step(cell, way));
        let beside = |cell: Cell| match (numbers[cell], tiles[cell]) {
            (Some(number), _) => Beside::Open(number.into()),
            (None, Tile::Trap(_)) => Beside::Trap,
            (None, _) => Beside::Wall,
        };
        let steps = |around: [Cell; 4]| {
            let any = around.iter().find_map(|&cell| numbers[cell])?;
            Some(around.map(|cell| numbers[cell].unwrap_or(any)))
        };
        let mut arena = Floorplan {
            colours: [0..dark.len(), dark.len()..cells.len()],
            beside: cells.iter().map(|cell| around(cell).map(beside)).collect(),
            steps: cells.iter().map(around).map(steps).collect::<Option<_>>()?,
            stands: Vec::new(),
            numbers,
            cells,
        };
        arena.stands = (0..arena.cells.len())
            .map(|its| [0, 1, 2, 3].map(|way| arena.stand(its, way, reach)))
            .collect();
        Some(arena)
    }

    pub(super) fn cell(&self, number: usize) -> Cell {
        self.cells[number]
    }

    pub(super) fn number(&self, cell: Cell) -> Option<usize> {
        self.numbers[cell].map(usize::from)
    }

    /// Each with the rival's cell and the direction faced.
    pub(super) fn all_stands(&self) -> impl Iterator<Item = (usize, usize, &Stand)> {
        self.stands
            .iter()
            .flatten()
            .enumerate()
            .filter_map(|(at, stand)| Some((at / 4, at % 4, stand.as_ref()?)))
    }

    fn stand(&self, its: usize, way: usize, reach: usize) -> Option<Stand> {
        let behind = |way: usize| self.beside[its][(way + 2) % 4];
        let Beside::Open(at) = behind(way) else {
            return None;
        };
        let (mut far, mut rings) = (vec![None; self.steps.len()], vec![vec![at as u16]]);
        (far[at], far[its]) = (Some(0), Some(0));
        for steps in 1..=reach {
            let mut ring = Vec::new();
            for next in rings[steps - 1]
                .iter()
                .flat_map(|&cell| self.steps[usize::from(cell)])
            {
                far[usize::from(next)].get_or_insert_with(|| {
                    ring.push(next);
                    steps
                });
            }
            rings.push(ring);
        }
        let round = (0..4)
            .filter(|&other| other != way)
            .filter_map(|other| match behind(other) {
                Beside::Open(cell) => Some((far[cell]?, other)),
                _ => None,
            });
        Some(Stand {
            at,
            rings,
            round: round.collect(),
        })
    }
}
