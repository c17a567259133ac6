//! An arena in the making. Whatever is put on it is put before every seat alike.

use super::nearest_rivals;
use super::symmetry::Symmetry;
use crate::engine::map::{Cell, Grid};

pub(super) const WALL: u8 = b'#';
pub(super) const FLOOR: u8 = b' ';

pub(super) struct Sketch {
    pub(super) symmetry: Symmetry,
    /// One for each motion of the symmetry. Those that no player takes stay floor.
    pub(super) seats: Vec<Cell>,
    symbols: Vec<u8>,
}

impl Sketch {
    /// A bare floor with a wall around it.
    pub(super) fn new(symmetry: Symmetry, first_seat: Cell) -> Sketch {
        let symbol = |cell| {
            if symmetry.inset(cell) == 0 {
                WALL
            } else {
                FLOOR
            }
        };
        Sketch {
            symmetry,
            seats: symmetry.images(first_seat),
            symbols: (0..symmetry.grid.cells()).map(symbol).collect(),
        }
    }

    pub(super) fn grid(&self) -> Grid {
        self.symmetry.grid
    }

    pub(super) fn is_floor(&self, cell: Cell) -> bool {
        self.symbols[cell] == FLOOR
    }

    pub(super) fn floor(&self) -> impl Iterator<Item = Cell> {
        (0..self.symbols.len()).filter(|&cell| self.is_floor(cell))
    }

    /// Puts `symbol` on `cell` and on its images. Returns how many cells that changed.
    pub(super) fn put(&mut self, cell: Cell, symbol: u8) -> usize {
        let images = self.symmetry.images(cell).into_iter();
        images
            .filter(|&image| std::mem::replace(&mut self.symbols[image], symbol) != symbol)
            .count()
    }

    /// `cell`, which is not on the border, and the eight cells around it.
    pub(super) fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let width = self.grid().width();
        [cell - width, cell, cell + width]
            .into_iter()
            .flat_map(|middle| middle - 1..=middle + 1)
    }

    /// The distance to the nearest seat, whatever stands between.
    pub(super) fn off_seat(&self, cell: Cell) -> u32 {
        self.seats
            .iter()
            .map(|&seat| self.grid().distance(seat, cell))
            .min()
            .unwrap_or(0)
    }

    /// The steps over bare floor from the nearest of `starts`.
    pub(super) fn walk(&self, starts: &[Cell]) -> Vec<Option<u32>> {
        self.grid()
            .walk(starts.iter().copied(), |cell| self.is_floor(cell))
    }

    /// Walls up the floor that no seat can walk to. Tells whether all seats can walk to each other.
    pub(super) fn fill_pockets(&mut self) -> bool {
        let steps = self.walk(&self.seats[..1]);
        for (symbol, steps) in self.symbols.iter_mut().zip(&steps) {
            if *symbol == FLOOR && steps.is_none() {
                *symbol = WALL;
            }
        }
        self.seats.iter().all(|&seat| steps[seat].is_some())
    }

    /// Whether each of `players` has as long a walk to its nearest rival. Symmetry sees to that when no seat is empty.
    pub(super) fn is_level(&self, players: usize) -> bool {
        players == self.seats.len() || {
            let seats = &self.seats[..players];
            let walks: Vec<_> = seats.iter().map(|&seat| self.walk(&[seat])).collect();
            self.symmetry.is_level(&nearest_rivals(seats, |from, to| {
                walks[from][to].unwrap_or(u32::MAX)
            }))
        }
    }

    /// The text of the map.
    pub(super) fn draw(mut self, players: usize) -> String {
        for (&seat, digit) in self.seats[..players].iter().zip(b'1'..) {
            self.symbols[seat] = digit;
        }
        self.symbols
            .chunks(self.grid().width())
            .map(|row| String::from_utf8_lossy(row) + "\n")
            .collect()
    }
}
