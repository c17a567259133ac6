//! The turns and mirrorings that carry each seat of an arena onto every other.

use std::ops::RangeInclusive;

use crate::engine::map::{Cell, Grid};

/// Whether to swap across with down, and then whether to flip across and to flip down.
type Motion = (bool, bool, bool);

const STAY: Motion = (false, false, false);
const HALF_TURN: Motion = (false, true, true);
const MIRROR: Motion = (false, true, false);
const FLIP: Motion = (false, false, true);
const RIGHT_TURN: Motion = (true, true, false);
const LEFT_TURN: Motion = (true, false, true);
const DIAGONAL: Motion = (true, false, false);
const OTHER_DIAGONAL: Motion = (true, true, true);

/// Seats are dealt in this order, so that however many are taken, each has a neighbour beside it.
const GROUPS: [&[Motion]; 5] = [
    &[STAY, HALF_TURN],
    &[STAY, MIRROR],
    &[STAY, HALF_TURN, RIGHT_TURN, LEFT_TURN],
    &[STAY, HALF_TURN, MIRROR, FLIP],
    &[
        STAY,
        MIRROR,
        HALF_TURN,
        FLIP,
        DIAGONAL,
        OTHER_DIAGONAL,
        RIGHT_TURN,
        LEFT_TURN,
    ],
];

#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    pub(super) grid: Grid,
    motions: &'static [Motion],
}

impl Symmetry {
    /// The smallest symmetries of `grid` with a seat for each of `players`.
    pub(super) fn fitting(players: usize, grid: Grid) -> impl Iterator<Item = Symmetry> {
        let fits = move |motions: &&[Motion]| {
            let swaps = motions.iter().any(|&(swap, ..)| swap);
            motions.len() == players.next_power_of_two()
                && (!swaps || grid.width() == grid.height())
        };
        GROUPS
            .into_iter()
            .filter(fits)
            .map(move |motions| Symmetry { grid, motions })
    }

    /// Where each motion takes `cell`. A cell on an axis is listed more than once.
    pub(super) fn images(self, cell: Cell) -> Vec<Cell> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let (x, y) = (cell % width, cell / width);
        let image = |&(swap, across, down): &Motion| {
            let (x, y) = if swap { (y, x) } else { (x, y) };
            (if down { height - 1 - y } else { y }) * width + if across { width - 1 - x } else { x }
        };
        self.motions.iter().map(image).collect()
    }

    /// The cells inside the border that come before all their images, in reading order.
    pub(super) fn first_seats(self) -> impl Iterator<Item = Cell> {
        let is_first = move |cell: Cell| self.images(cell).iter().all(|&image| image >= cell);
        (0..self.grid.cells().div_ceil(2))
            .filter(move |&cell| self.inset(cell) > 0 && is_first(cell))
    }

    /// How far `cell` is from the edge: 0 on the border.
    pub(super) fn inset(self, cell: Cell) -> usize {
        let (width, height) = (self.grid.width(), self.grid.height());
        let (x, y) = (cell % width, cell / width);
        x.min(y).min(width - 1 - x).min(height - 1 - y)
    }

    /// Whether these distances count as equal. Across an even side they are odd, and else even, so one step is allowed.
    pub(super) fn is_level(self, distances: &RangeInclusive<u32>) -> bool {
        let even_side = self.grid.width().is_multiple_of(2) || self.grid.height().is_multiple_of(2);
        distances.end() - distances.start() <= u32::from(even_side)
    }
}
