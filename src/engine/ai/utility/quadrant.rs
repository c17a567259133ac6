//! How ties between directions, goals and targets are broken: towards the middle of the map. In a fixed order, such as
//! north first or the lowest id first, bots and monsters would favour some seats of a mirrored map.

use crate::engine::game::View;
use crate::engine::map::{Cell, Point};
use crate::engine::protocol::Direction::{self, East, North, South, West};

/// The quarter of the map that a creature is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Quadrant {
    is_south: bool,
    is_east: bool,
}

impl Quadrant {
    /// The quadrant of the acting creature.
    pub(super) fn of(view: &View<'_>) -> Quadrant {
        Quadrant {
            is_east: is_past_middle(view, 0),
            is_south: is_past_middle(view, 1),
        }
    }

    /// The two ways towards the middle, and then the two away from it.
    pub(super) fn ways(self) -> [Direction; 4] {
        let vertical = if self.is_south { North } else { South };
        let horizontal = if self.is_east { West } else { East };
        [
            vertical,
            horizontal,
            vertical.opposite(),
            horizontal.opposite(),
        ]
    }

    /// A key that sorts points from the furthest in the first of [`Quadrant::ways`], and then in the second.
    pub(super) fn rank(self, point: Point) -> (u32, u32) {
        let row = if self.is_south { point.y } else { !point.y };
        let column = if self.is_east { point.x } else { !point.x };
        (row, column)
    }
}

/// Whether the acting creature is east (`axis` 0) or south (`axis` 1) of the middle. On a middle line, it takes the side
/// of the first creature in the turn order that is off that line.
fn is_past_middle(view: &View<'_>, axis: usize) -> bool {
    for creature in std::iter::once(view.me()).chain(view.in_turn_order()) {
        let offset = off_middle(view, creature.at)[axis];
        if offset != 0 {
            return offset > 0;
        }
    }
    false
}

/// The half cells by which `cell` lies east and south of the middle of the map.
pub(super) fn off_middle(view: &View<'_>, cell: Cell) -> [i64; 2] {
    let grid = view.ground().grid;
    let point = grid.point(cell);
    [
        2 * i64::from(point.x) + 1 - grid.width() as i64,
        2 * i64::from(point.y) + 1 - grid.height() as i64,
    ]
}
