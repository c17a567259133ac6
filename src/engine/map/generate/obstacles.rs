//! Walls and traps, laid as small pieces with a way around each.

use super::pick;
use super::sketch::{Sketch, WALL};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Feature, Rules};
use crate::support::rng::{Dice, Stream};

/// No wall is nearer to a seat than this, and no trap nearer than [`TRAPS_OFF_SEAT`].
const WALLS_OFF_SEAT: u32 = 2;
const TRAPS_OFF_SEAT: u32 = 3;
/// Pieces that may fail to fit in a row before the floor counts as full.
const MISSES: u32 = 60;

/// Cells as steps across and down from a first one, each with its symbol.
type Piece = Vec<(i32, i32, u8)>;

/// Covers part of the floor, and `percent` of that when an attempt must be sparser.
pub(super) fn scatter(sketch: &mut Sketch, rules: &Rules, percent: usize, dice: &mut Stream) {
    let cells = sketch.floor().count() * percent / 100;
    if cells > 0 && dice.chance(40) {
        cut_corners(sketch, dice.between(2, 4));
    }
    // Each map leans to some shapes, which gives it a look of its own.
    let taste = [(); 5].map(|()| 1 + dice.below(4).pow(2));
    let symbol = |(trap, _)| rules.symbol(Feature::Trap(trap));
    let lethal: Vec<u8> = rules
        .traps
        .refs()
        .filter(|(_, trap)| trap.lethal)
        .filter_map(symbol)
        .collect();
    let mild: Vec<u8> = rules
        .traps
        .refs()
        .filter(|(_, trap)| !trap.lethal)
        .filter_map(symbol)
        .collect();
    let walls = cells * dice.between(10, 16) as usize / 100;
    // Where there is loot to lose, fewer matches should end in one push.
    let per_mille = if mild.is_empty() {
        dice.between(15, 45)
    } else {
        dice.between(8, 16)
    } as usize;
    for (symbols, wanted) in [(lethal, cells * per_mille / 1000), (mild, cells * 2 / 100)] {
        for &symbol in symbols.iter().take(wanted) {
            cover(sketch, wanted / symbols.len().min(wanted), dice, |dice| {
                trap(symbol, dice)
            });
        }
    }
    cover(sketch, walls, dice, |dice| wall(&taste, dice));
}

fn cut_corners(sketch: &mut Sketch, depth: u32) {
    let grid = sketch.grid();
    let corners = [
        0,
        grid.width() - 1,
        grid.cells() - grid.width(),
        grid.cells() - 1,
    ];
    let is_cut = |&cell: &Cell| {
        corners
            .iter()
            .any(|&corner| grid.distance(corner, cell) <= depth)
    };
    let cut: Vec<Cell> = sketch.floor().filter(is_cut).collect();
    if cut
        .iter()
        .all(|&cell| sketch.off_seat(cell) >= WALLS_OFF_SEAT)
    {
        cut.into_iter().for_each(|cell| _ = sketch.put(cell, WALL));
    }
}

/// Lays pieces until they cover `wanted` cells or no more fit.
fn cover(
    sketch: &mut Sketch,
    wanted: usize,
    dice: &mut Stream,
    piece: impl Fn(&mut Stream) -> Piece,
) {
    let (mut covered, mut misses) = (0, 0);
    while covered < wanted && misses < MISSES {
        match fit(sketch, &piece(dice), dice) {
            Some(cells) => {
                covered += cells
                    .into_iter()
                    .map(|(cell, symbol)| sketch.put(cell, symbol))
                    .sum::<usize>();
                misses = 0;
            }
            None => misses += 1,
        }
    }
}

fn wall(taste: &[u64; 5], dice: &mut Stream) -> Piece {
    let (long, short) = (dice.between(3, 6) as i32, dice.between(1, 3) as i32);
    let line = (0..long).map(|x| (x, 0, WALL));
    match dice.weighted(taste) {
        Some(0) => line.collect(),
        Some(1) => line
            .chain((1..=short).map(|y| (long - 1, y, WALL)))
            .collect(),
        Some(2) => (0..=short)
            .flat_map(|x| [(x, 0, WALL), (x, 1, WALL)])
            .collect(),
        Some(3) => (0..=short).map(|step| (step, step, WALL)).collect(),
        // A wall with a door.
        _ => line.chain((2..=short + 2).map(|x| (-x, 0, WALL))).collect(),
    }
}

fn trap(symbol: u8, dice: &mut Stream) -> Piece {
    let pieces: [&[(i32, i32, u8)]; 4] = [
        &[(0, 0, symbol)],
        &[(0, 0, symbol), (1, 0, symbol)],
        &[(0, 0, WALL), (1, 0, WALL), (2, 0, symbol)],
        &[(0, 0, WALL), (1, 0, WALL), (0, 1, WALL), (1, 1, symbol)],
    ];
    pick(&pieces, dice).to_vec()
}

/// The cells of `piece` at a drawn place and turn, if there it stands clear of the seats and of every other piece.
fn fit(sketch: &Sketch, piece: &Piece, dice: &mut Stream) -> Option<Vec<(Cell, u8)>> {
    let (width, height) = (sketch.grid().width() as i32, sketch.grid().height() as i32);
    let [left, top] = [width, height].map(|side| dice.between(1, side as u32 - 2) as i32);
    let (swap, [across, down]) = (dice.chance(50), [(); 2].map(|()| *pick(&[-1, 1], dice)));
    let place = |&(x, y, symbol): &(i32, i32, u8)| {
        let (x, y) = if swap { (y, x) } else { (x, y) };
        let (x, y) = (left + x * across, top + y * down);
        let cell = ((1..width - 1).contains(&x) && (1..height - 1).contains(&y))
            .then_some((y * width + x) as Cell)?;
        let is_clear = sketch
            .around(cell)
            .all(|near| sketch.is_floor(near) || sketch.symmetry.inset(near) == 0);
        let room = if symbol == WALL {
            WALLS_OFF_SEAT
        } else {
            TRAPS_OFF_SEAT
        };
        (is_clear && sketch.off_seat(cell) >= room).then_some((cell, symbol))
    };
    let cells: Vec<(Cell, u8)> = piece.iter().map(place).collect::<Option<_>>()?;
    // A wall along the border would only thicken it.
    let on_border = cells
        .iter()
        .filter(|&&(cell, symbol)| symbol == WALL && sketch.symmetry.inset(cell) == 1);
    (on_border.count() <= 1).then_some(cells)
}
