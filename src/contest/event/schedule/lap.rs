//! A lap: as many matches on one map as a group has bots, in which each bot has each seat and each turn once.
//!
//! The turn orders are the rows of a Williams square. In a group of even size, each bot therefore also moves straight
//! after each rival once.

use crate::runner::batch::Fixture;
use crate::support::rng::{Dice, Stream};

pub(super) struct Lap {
    map: usize,
    /// The group, in a drawn order.
    bots: Vec<usize>,
    /// The seats in the order of their turns. It is the same all through the lap, and the bots take its places in turn.
    order: Vec<usize>,
}

impl Lap {
    /// Draws the order of the bots and of the turns for a lap of `group` on `map`.
    pub(super) fn draw(group: &[usize], map: usize, seed: u64) -> Lap {
        let mut dice = Stream::new(seed, "lap");
        let mut bots = group.to_vec();
        dice.shuffle(&mut bots);
        let mut order: Vec<usize> = (0..bots.len()).collect();
        dice.shuffle(&mut order);
        Lap { map, bots, order }
    }

    /// The lap's match number `nth`, counted from 0.
    pub(super) fn fixture(&self, nth: usize, seed: u64) -> Fixture {
        let size = self.bots.len();
        let mut seated = vec![0; size];
        for (turn, &seat) in self.order.iter().enumerate() {
            seated[seat] = self.bots[(first_row(turn, size) + nth) % size];
        }
        Fixture {
            map: self.map,
            seed,
            bots: seated,
            order: self.order.clone(),
            sudden_death: false,
        }
    }
}

/// The first row of a Williams square runs 0, 1, `size` - 1, 2, `size` - 2 and so on.
fn first_row(column: usize, size: usize) -> usize {
    if column.is_multiple_of(2) {
        (size - column / 2) % size
    } else {
        column.div_ceil(2)
    }
}
