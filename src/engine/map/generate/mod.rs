//! Arenas from a seed: symmetric, connected, and with the seats more than a turn apart.
//!
//! A seed gives the same map in every release, so the order of the draws is pinned by a test.

mod furnish;
mod obstacles;
mod sketch;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use self::sketch::Sketch;
use self::symmetry::Symmetry;
use super::{Cell, Grid, Map};
use crate::engine::ruleset::{Aim, Rules, Ruleset, Stat};
use crate::support::rng::{Dice, Stream};
use crate::support::text::{Error, Result};

/// A square grid has eight symmetries, so no more seats than that can be alike.
const PLAYERS: RangeInclusive<usize> = 2..=8;
/// The cells across or down, walls included.
const SIDES: RangeInclusive<usize> = 9..=127;
/// The bounds on how far apart seats are kept. Under rules with a longer stride than this, rivals start within reach.
const GAPS: RangeInclusive<u32> = 8..=40;
/// Each attempt has fewer obstacles than the one before, and the last has none, so it cannot fail.
const ATTEMPTS: usize = 100;

/// The seats and the seed in the name of a generated map.
pub(super) fn terms_of(name: &str) -> Option<(usize, u64)> {
    let (players, seed) = name.strip_prefix("gen")?.split_once('-')?;
    players.parse().ok().zip(seed.parse().ok())
}

impl Map {
    /// The arena that follows from `seed`, called `gen<players>-<seed>`.
    pub(crate) fn generate(seed: u64, players: usize, ruleset: &Ruleset) -> Result<Map> {
        Map::generate_sized(seed, players, None, ruleset)
    }

    /// Like [`Map::generate`], with a width and a height, which the seed would otherwise choose.
    pub(crate) fn generate_sized(
        seed: u64,
        players: usize,
        size: Option<(usize, usize)>,
        ruleset: &Ruleset,
    ) -> Result<Map> {
        if !PLAYERS.contains(&players) {
            let message = format!(
                "a generated map has {} to {} seats, not {players}",
                PLAYERS.start(),
                PLAYERS.end()
            );
            return Err(Error::new(message).help("draw a map for nine by hand"));
        }
        let (rules, mut dice) = (ruleset.rules(), Stream::new(seed, "map"));
        let gap = gap(rules);
        let (width, height) = size.unwrap_or_else(|| usual_size(players, gap, rules, &mut dice));
        if !SIDES.contains(&width) || !SIDES.contains(&height) {
            let (least, most) = SIDES.into_inner();
            let message = format!(
                "a generated map is {least} to {most} cells each way, not {width}x{height}"
            );
            return Err(Error::new(message).help("choose another size, or leave it to the seed"));
        }
        let grid = Grid::new(width, height);
        let layouts = Symmetry::fitting(players, grid)
            .map(|symmetry| (symmetry, seatings(symmetry, players, gap)));
        let layouts: Vec<_> = layouts
            .filter(|(_, seatings)| !seatings.is_empty())
            .collect();
        if layouts.is_empty() {
            let side = least_side(players, gap);
            let shape = if players > 4 {
                "a square of"
            } else {
                "a size of"
            };
            return Err(Error::new(format!("{width}x{height} cannot seat {players} players alike, {gap} cells apart"))
                .help(format!(
                    "choose {shape} {side}x{side} or more: nearer seats could be struck in the first turn"
                )));
        }
        let (symmetry, seatings) = pick(&layouts, &mut dice);
        let attempt = |left: usize| {
            let mut sketch = Sketch::new(*symmetry, pick(seatings, &mut dice)[0]);
            obstacles::scatter(&mut sketch, rules, left * 100 / ATTEMPTS, &mut dice);
            (sketch.fill_pockets() && sketch.is_level(players)).then_some(sketch)
        };
        let mut sketch = (0..ATTEMPTS)
            .rev()
            .find_map(attempt)
            .expect("a bare floor joins seats that are level");
        furnish::furnish(&mut sketch, rules, &mut dice);
        Map::parse(
            &format!("gen{players}-{seed}"),
            &sketch.draw(players),
            ruleset,
        )
    }
}

/// The least distance at which a player cannot walk towards a rival and still strike, push or bewitch it in one turn.
fn gap(rules: &Rules) -> u32 {
    let base = |stat| rules.stats[stat].base as u32;
    let turn = base(Stat::EP) + base(Stat::RESTED_EP);
    let reach = |cost: u32, range: u32| turn.saturating_sub(cost) / base(Stat::MOVE_COST) + range;
    let hostile = rules
        .abilities
        .iter()
        .filter(|it| it.aim == Aim::Foe && it.effects.iter().any(|it| !it.on_self));
    let by_hand = reach(base(Stat::ATTACK_COST).min(base(Stat::PUSH_COST)), 1);
    let furthest = hostile
        .map(|ability| reach(ability.ep, ability.max_range))
        .fold(by_hand, u32::max);
    (furthest + 1).clamp(*GAPS.start(), *GAPS.end())
}

/// The side of the smallest square with a middle cell that keeps `players` at least `gap` apart.
fn least_side(players: usize, gap: u32) -> usize {
    let span = match players {
        2 => gap.div_ceil(2),
        3 | 4 => gap,
        _ => 2 * gap.next_multiple_of(2),
    };
    (span.next_multiple_of(2) as usize + 3).max(*SIDES.start())
}

fn usual_size(players: usize, gap: u32, rules: &Rules, dice: &mut Stream) -> (usize, usize) {
    let room_for_loot = if rules.chests.is_empty() { 0 } else { 2 };
    let least =
        (least_side(players, gap) + 2).max(room_for_loot + if players == 2 { 13 } else { 19 });
    let height = least + 2 * dice.below(3) as usize;
    let oblong = players == 2 || (players == 4 && dice.chance(50));
    (
        height
            + if oblong {
                2 * dice.between(2, 4) as usize
            } else {
                0
            },
        height,
    )
}

/// The best ways to place the seats: `gap` apart, each as near to a rival as the others, and off the wall if possible.
fn seatings(symmetry: Symmetry, players: usize, gap: u32) -> Vec<Vec<Cell>> {
    let grid = symmetry.grid;
    let spread = |seats: &[Cell]| nearest_rivals(seats, |from, to| grid.distance(seats[from], to));
    let mut all: Vec<Vec<Cell>> = symmetry
        .first_seats()
        .map(|cell| symmetry.images(cell))
        .collect();
    all.retain(|seats| {
        *spread(seats).start() >= gap && symmetry.is_level(&spread(&seats[..players]))
    });
    if all.iter().any(|seats| symmetry.inset(seats[0]) > 1) {
        all.retain(|seats| symmetry.inset(seats[0]) > 1);
    }
    all.sort_by_cached_key(|seats| std::cmp::Reverse(*spread(seats).start()));
    all.truncate(all.len().div_ceil(3));
    all
}

/// The least and the greatest, over `seats`, of the distance to the nearest other. `far` takes an index and a cell.
fn nearest_rivals(seats: &[Cell], far: impl Fn(usize, Cell) -> u32) -> RangeInclusive<u32> {
    let nearest = |from: usize| {
        (0..seats.len())
            .filter(|&to| to != from)
            .map(|to| far(from, seats[to]))
            .min()
    };
    let nearest: Vec<u32> = (0..seats.len()).filter_map(nearest).collect();
    nearest.iter().copied().min().unwrap_or(0)..=nearest.iter().copied().max().unwrap_or(0)
}

/// One of `choices`, which is not empty.
fn pick<'a, T>(choices: &'a [T], dice: &mut Stream) -> &'a T {
    &choices[dice.below(choices.len() as u64) as usize]
}
