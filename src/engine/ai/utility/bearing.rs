//! How ties between directions, goals and targets are broken: towards the middle of the map. In a fixed order, such as
//! north first or the lowest id first, bots and monsters would favour some seats of a mirrored map.

use crate::engine::game::View;
use crate::engine::map::{Cell, Point};
use crate::engine::protocol::Direction::{self, East, North, South, West};

/// The quarter of the map that a creature is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bearing {
    is_south: bool,
    is_east: bool,
}

impl Bearing {
    /// On a middle line, it takes the side of the first in the turn order that is off that line.
    pub(super) fn of(view: &View<'_>) -> Bearing {
        let is_beyond = |axis: usize| {
            let creatures = std::iter::once(view.me()).chain(view.in_turn_order());
            creatures
                .map(|creature| off_middle(view, creature.at)[axis])
                .find(|&off| off != 0)
                > Some(0)
        };
        Bearing {
            is_east: is_beyond(0),
            is_south: is_beyond(1),
        }
    }

    /// The two ways towards the middle, and then the two away from it.
    pub(super) fn ways(self) -> [Direction; 4] {
        let (along, across) = (
            if self.is_south { North } else { South },
            if self.is_east { West } else { East },
        );
        [along, across, along.opposite(), across.opposite()]
    }

    /// Orders points from the furthest in the first of those ways, and then in the second.
    pub(super) fn rank(self, point: Point) -> (u32, u32) {
        (
            if self.is_south { point.y } else { !point.y },
            if self.is_east { point.x } else { !point.x },
        )
    }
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
