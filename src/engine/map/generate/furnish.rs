//! Chests, shops, monsters, shrines and terrain: the higher its level, the further a thing is from the seats.

use super::pick;
use super::sketch::Sketch;
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Feature, Rules};
use crate::support::rng::{Dice, Stream};

/// The cells of floor for each one, and the most of them: less than a map may hold, even after a last set of eight.
const CHESTS: (usize, usize) = (30, 400);
const MONSTERS: (usize, usize) = (34, 120);
const SHOPS: (usize, usize) = (300, 16);
const SHRINES: (usize, usize) = (150, 32);
/// The percent of the floor that all kinds of terrain cover together.
const TERRAIN: usize = 10;
/// How many places are drawn for a thing. The one nearest to the wanted distance is taken.
const DRAWS: usize = 24;

/// Something that the ruleset can put on a map.
#[derive(Clone, Copy)]
struct Thing {
    symbol: u8,
    level: u32,
    /// How far it sees, if it is a monster.
    sight: Option<u32>,
}

struct Room<'a> {
    sketch: &'a mut Sketch,
    dice: &'a mut Stream,
    floor: Vec<Cell>,
    /// For each cell, the walk from the nearest seat.
    depths: Vec<u32>,
}

pub(super) fn furnish(sketch: &mut Sketch, rules: &Rules, dice: &mut Stream) {
    let (mut chests, mut shops, mut monsters) = (Vec::new(), Vec::new(), Vec::new());
    let (mut shrines, mut terrains) = (Vec::new(), Vec::new());
    for &(symbol, feature) in &rules.legend {
        let thing = |level: u32, sight| Thing {
            symbol,
            level: level.clamp(1, 1000),
            sight,
        };
        match feature {
            Feature::Chest(kind) => chests.push(thing(rules.chests[kind].level, None)),
            Feature::Shop(_) => shops.push(thing(1, None)),
            Feature::Monster(kind) => {
                monsters.push(thing(
                    rules.templates[kind].level,
                    Some(rules.templates[kind].sight),
                ));
            }
            Feature::Terrain(kind) if rules.terrain[kind].refill > 0 => {
                shrines.push(thing(1, None))
            }
            Feature::Terrain(_) => terrains.push(symbol),
            Feature::Trap(_) => {}
        }
    }
    let depths: Vec<u32> = sketch
        .walk(&sketch.seats)
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect();
    let deepest = depths.iter().copied().max().unwrap_or(0);
    let mut room = Room {
        floor: sketch.floor().collect(),
        sketch,
        dice,
        depths,
    };

    // A monster that outranks all others is a boss: there is at most one, and it stands in the middle.
    monsters.sort_by_key(|monster| monster.level);
    let has_boss = matches!(monsters[..], [.., second, first] if first.level > second.level);
    let boss = monsters
        .pop_if(|_| has_boss)
        .filter(|_| room.dice.chance(60));
    let in_the_middle = boss
        .or(shops.first().copied())
        .is_some_and(|thing| room.put_in_the_middle(thing));
    if !in_the_middle || boss.is_some() {
        room.fill(&shops, SHOPS, deepest / 2, deepest);
    }
    // The humblest chest stands by every seat, so that nobody meets a monster with bare hands.
    chests.sort_by_key(|chest| chest.level);
    if let Some(&humblest) = chests.first() {
        room.put(humblest, 2);
    }
    room.fill(&monsters, MONSTERS, deepest / 2, deepest);
    room.fill(
        &chests[usize::from(chests.len() > 2)..],
        CHESTS,
        deepest / 3,
        deepest,
    );
    room.fill(&shrines, SHRINES, deepest / 3, deepest);
    for &symbol in &terrains {
        room.spread(symbol, room.floor.len() * TERRAIN / 100 / terrains.len());
    }
}

impl Room<'_> {
    /// Puts down the floor's share of `things`, the lowest level `near` the seats and the highest `far` off.
    fn fill(&mut self, things: &[Thing], (each, most): (usize, usize), near: u32, far: u32) {
        let Some(top) = things.iter().map(|thing| u64::from(thing.level)).max() else {
            return;
        };
        let mut weights: Vec<u64> = things
            .iter()
            .map(|thing| 1000 * top.pow(2) / u64::from(thing.level).pow(2))
            .collect();
        let (wanted, mut placed) = ((self.floor.len() / each).clamp(1, most), 0);
        for _ in 0..wanted + DRAWS {
            let Some(kind) = self.dice.weighted(&weights).filter(|_| placed < wanted) else {
                return;
            };
            let rise = u64::from(far - near) * u64::from(things[kind].level) / top;
            let depth = self
                .dice
                .between(near + rise as u32 / 2, near + rise as u32);
            placed += self.put(things[kind], depth);
            // What is there already becomes rarer, so that a map shows many kinds.
            weights[kind] = (weights[kind] / 3).max(1);
        }
    }

    /// Puts `thing` about `depth` steps from every seat. Returns how many of it that makes.
    fn put(&mut self, thing: Thing, depth: u32) -> usize {
        let drawn: Vec<Cell> = (0..DRAWS).map(|_| *pick(&self.floor, self.dice)).collect();
        let exact: Vec<Cell> = self
            .floor
            .iter()
            .copied()
            .filter(|&cell| self.depths[cell] == depth)
            .collect();
        let exact = (!exact.is_empty()).then(|| [(); 4].map(|()| *pick(&exact, self.dice)));
        let places = exact
            .into_iter()
            .flatten()
            .chain(drawn)
            .filter(|&cell| self.suits(thing, cell));
        let best = places.min_by_key(|&cell| self.depths[cell].abs_diff(depth));
        best.map_or(0, |cell| self.sketch.put(cell, thing.symbol))
    }

    /// Covers about `wanted` cells with patches of a terrain, each the track of a short stroll.
    fn spread(&mut self, symbol: u8, wanted: usize) {
        let mut covered = 0;
        for _ in 0..wanted + DRAWS {
            let mut cell = *pick(&self.floor, self.dice);
            for _ in 0..self.dice.between(4, 9) {
                if covered < wanted && self.sketch.is_floor(cell) && self.sketch.off_seat(cell) > 2
                {
                    covered += self.sketch.put(cell, symbol);
                }
                let next = self
                    .sketch
                    .grid()
                    .step(cell, *pick(&Direction::ALL, self.dice));
                if self.sketch.is_floor(next) {
                    cell = next;
                }
            }
        }
    }

    fn put_in_the_middle(&mut self, thing: Thing) -> bool {
        let middle = self.sketch.grid().cells() / 2;
        let is_middle = self
            .sketch
            .symmetry
            .images(middle)
            .iter()
            .all(|&image| image == middle);
        is_middle && self.suits(thing, middle) && self.sketch.put(middle, thing.symbol) > 0
    }

    /// A monster is asleep when the match starts, and has floor all around it, so that it bars no way.
    fn suits(&self, thing: Thing, cell: Cell) -> bool {
        let sketch = &*self.sketch;
        let is_apart = |image: Cell| image == cell || sketch.grid().distance(image, cell) > 2;
        let is_free =
            sketch.is_floor(cell) && sketch.symmetry.images(cell).into_iter().all(is_apart);
        match thing.sight {
            None => is_free && sketch.off_seat(cell) > 1,
            Some(sight) => {
                is_free
                    && sketch.off_seat(cell) > sight.max(2)
                    && sketch.around(cell).all(|near| sketch.is_floor(near))
            }
        }
    }
}
