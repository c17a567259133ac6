//! Walls and traps, laid as small pieces with a way around each.

use super::pick;
use super::sketch::{Sketch, WALL};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Feature, Rules};
use crate::support::rng::{Dice, Stream};

/// The least distance from a seat to a wall.
const WALLS_OFF_SEAT: u32 = 2;
/// The least distance from a seat to a trap.
const TRAPS_OFF_SEAT: u32 = 3;
/// How many pieces in a row may fail to fit before the floor counts as full.
const MAX_MISSES: u32 = 60;

/// One cell of a piece, as steps across and down from the piece's first cell.
#[derive(Clone, Copy)]
struct PieceCell {
    x: i32,
    y: i32,
    symbol: u8,
}

/// A few cells of wall or trap that are laid together.
type Piece = Vec<PieceCell>;

fn wall_at(x: i32, y: i32) -> PieceCell {
    PieceCell { x, y, symbol: WALL }
}

/// Covers part of the floor with traps and walls. `percent` scales how much, so that an attempt can be sparser.
pub(super) fn scatter(sketch: &mut Sketch, rules: &Rules, percent: usize, dice: &mut Stream) {
    let cells = sketch.floor().count() * percent / 100;
    if cells > 0 && dice.chance(40) {
        cut_corners(sketch, dice.between(2, 4));
    }
    // Each map leans to some shapes, which gives it a look of its own.
    let shape_weights: [u64; 5] = std::array::from_fn(|_| 1 + dice.below(4).pow(2));
    let mut lethal = Vec::new();
    let mut mild = Vec::new();
    for (trap, row) in rules.traps.indexed() {
        let symbols = if row.lethal { &mut lethal } else { &mut mild };
        symbols.extend(rules.symbol(Feature::Trap(trap)));
    }
    let walls = cells * dice.between(10, 16) as usize / 100;
    // Where there is loot to lose, fewer matches should end in one push.
    let per_mille = if mild.is_empty() {
        dice.between(15, 45)
    } else {
        dice.between(8, 16)
    } as usize;
    for (symbols, wanted) in [(lethal, cells * per_mille / 1000), (mild, cells * 2 / 100)] {
        for &symbol in symbols.iter().take(wanted) {
            let share = wanted / symbols.len().min(wanted);
            cover(sketch, share, dice, |dice| trap(symbol, dice));
        }
    }
    cover(sketch, walls, dice, |dice| wall(&shape_weights, dice));
}

/// Walls up the floor within `depth` of each corner, unless that comes too near a seat.
fn cut_corners(sketch: &mut Sketch, depth: u32) {
    let grid = sketch.grid();
    let corners = [
        0,
        grid.width() - 1,
        grid.cell_count() - grid.width(),
        grid.cell_count() - 1,
    ];
    let is_near = |cell, corner| grid.distance(corner, cell) <= depth;
    let mut cut: Vec<Cell> = sketch.floor().collect();
    cut.retain(|&cell| corners.iter().any(|&corner| is_near(cell, corner)));
    if cut
        .iter()
        .all(|&cell| sketch.off_seat(cell) >= WALLS_OFF_SEAT)
    {
        for cell in cut {
            sketch.put(cell, WALL);
        }
    }
}

/// Lays pieces until they cover `wanted` cells or no more fit.
fn cover(
    sketch: &mut Sketch,
    wanted: usize,
    dice: &mut Stream,
    piece: impl Fn(&mut Stream) -> Piece,
) {
    let mut covered = 0;
    let mut misses = 0;
    while covered < wanted && misses < MAX_MISSES {
        match fit(sketch, &piece(dice), dice) {
            Some(cells) => {
                for (cell, symbol) in cells {
                    covered += sketch.put(cell, symbol);
                }
                misses = 0;
            }
            None => misses += 1,
        }
    }
}

/// Draws a piece of wall. `shape_weights` are those of a line, an L, a block, a diagonal and a line with a door.
fn wall(shape_weights: &[u64; 5], dice: &mut Stream) -> Piece {
    let long = dice.between(3, 6) as i32;
    let short = dice.between(1, 3) as i32;
    let line = (0..long).map(|x| wall_at(x, 0));
    match dice.weighted(shape_weights) {
        Some(0) => line.collect(),
        Some(1) => line
            .chain((1..=short).map(|y| wall_at(long - 1, y)))
            .collect(),
        Some(2) => (0..=short)
            .flat_map(|x| [wall_at(x, 0), wall_at(x, 1)])
            .collect(),
        Some(3) => (0..=short).map(|step| wall_at(step, step)).collect(),
        _ => line
            .chain((2..=short + 2).map(|x| wall_at(-x, 0)))
            .collect(),
    }
}

/// Draws a piece with the trap `symbol`, alone or beside some wall.
fn trap(symbol: u8, dice: &mut Stream) -> Piece {
    let trap_at = |x, y| PieceCell { x, y, symbol };
    let pieces: [&[PieceCell]; 4] = [
        &[trap_at(0, 0)],
        &[trap_at(0, 0), trap_at(1, 0)],
        &[wall_at(0, 0), wall_at(1, 0), trap_at(2, 0)],
        &[wall_at(0, 0), wall_at(1, 0), wall_at(0, 1), trap_at(1, 1)],
    ];
    pick(&pieces, dice).to_vec()
}

/// Draws a place and a turn for `piece`, and returns its cells with their symbols. It is `None` unless the piece stands
/// clear there of the seats and of every other piece.
fn fit(sketch: &Sketch, piece: &Piece, dice: &mut Stream) -> Option<Vec<(Cell, u8)>> {
    let width = sketch.grid().width() as i32;
    let height = sketch.grid().height() as i32;
    let left = dice.between(1, width as u32 - 2) as i32;
    let top = dice.between(1, height as u32 - 2) as i32;
    let swaps_axes = dice.chance(50);
    let x_sign = *pick(&[-1, 1], dice);
    let y_sign = *pick(&[-1, 1], dice);

    let mut cells = Vec::with_capacity(piece.len());
    let mut walls_on_border = 0;
    for &PieceCell { x, y, symbol } in piece {
        let (across, down) = if swaps_axes { (y, x) } else { (x, y) };
        let x = left + across * x_sign;
        let y = top + down * y_sign;
        if !(1..width - 1).contains(&x) || !(1..height - 1).contains(&y) {
            return None;
        }
        let cell = (y * width + x) as Cell;
        if !has_room(sketch, cell, symbol) {
            return None;
        }
        if symbol == WALL && sketch.symmetry.inset(cell) == 1 {
            walls_on_border += 1;
        }
        cells.push((cell, symbol));
    }
    // A wall along the border would only thicken it.
    if walls_on_border <= 1 {
        Some(cells)
    } else {
        None
    }
}

/// Whether `symbol` on `cell` would touch no other piece, and be far enough from the seats.
fn has_room(sketch: &Sketch, cell: Cell, symbol: u8) -> bool {
    let is_clear = sketch
        .around(cell)
        .all(|near| sketch.is_floor(near) || sketch.symmetry.inset(near) == 0);
    let min_distance = if symbol == WALL {
        WALLS_OFF_SEAT
    } else {
        TRAPS_OFF_SEAT
    };
    is_clear && sketch.off_seat(cell) >= min_distance
}
