//! Deals out seats and turn orders.
//!
//! Rotating the seats would keep neighbours together, which alone can decide a ranking. So each match takes, of all
//! permutations, the one that has been used least: first by this very group, then by its bots and by its pairs.

use std::collections::HashMap;

use crate::runner::batch::Fixture;
use crate::support::rng::{Dice, Stream};

/// The largest group whose seatings are all gone through.
const LARGEST_GROUP: usize = 4;
/// How much more it matters that a bot has had each slot equally often than that a pair has had each pair of slots.
const OWN_WEIGHT: u32 = 4;

type SlotCounts = [u32; LARGEST_GROUP];
/// How often each permutation was used, in the order of [`permutations`].
type Uses = [u32; 24];

/// Who has had which seat and turn so far.
#[derive(Default)]
pub(super) struct Seating {
    seats: Slots,
    turns: Slots,
    /// By map: how often each seat has had each turn, so that the worth of a seat can be told from that of a turn.
    seat_turns: HashMap<usize, [SlotCounts; LARGEST_GROUP]>,
}

/// The record of one kind of slot: seats, or places in the turn order.
#[derive(Default)]
struct Slots {
    /// By map and list of bots.
    groups: HashMap<(usize, Vec<usize>), Uses>,
    /// By bot and map, and with `None` over all maps.
    own: HashMap<(usize, Option<usize>), SlotCounts>,
    /// By pair, the earlier entry first.
    pairs: HashMap<(usize, usize), [SlotCounts; LARGEST_GROUP]>,
}

impl Seating {
    /// The fairest next match for `group` on `map`. It is not yet [noted](Seating::note).
    pub(super) fn deal(&self, group: &[usize], map: usize, seed: u64) -> Fixture {
        let mut dice = Stream::new(seed, "seating");
        let mut bots = group.to_vec();
        bots.sort_unstable();
        let order = if bots.len() > LARGEST_GROUP {
            // A free-for-all this large has too many permutations to go round, so they are drawn.
            let mut order: Vec<usize> = (0..bots.len()).collect();
            dice.shuffle(&mut order);
            dice.shuffle(&mut bots);
            order
        } else {
            let seating = self
                .seats
                .rarest(&bots, map, &Default::default(), &mut dice);
            bots = seating.iter().map(|&member| bots[member]).collect();
            self.turns
                .rarest(
                    &bots,
                    map,
                    &self.seat_turns.get(&map).copied().unwrap_or_default(),
                    &mut dice,
                )
                .to_vec()
        };
        Fixture {
            map,
            seed,
            bots,
            order,
            sudden_death: false,
        }
    }

    pub(super) fn note(&mut self, fixture: &Fixture) {
        if fixture.bots.len() > LARGEST_GROUP {
            // Its seats are drawn, so only the visit to the map is counted.
            fixture.bots.iter().for_each(|&bot| {
                self.seats.own.entry((bot, Some(fixture.map))).or_default()[0] += 1
            });
            return;
        }
        let mut group = fixture.bots.clone();
        group.sort_unstable();
        let seating: Vec<usize> = fixture
            .bots
            .iter()
            .map(|bot| group.partition_point(|other| other < bot))
            .collect();
        self.seats.note(group, fixture.map, &seating);
        self.turns
            .note(fixture.bots.clone(), fixture.map, &fixture.order);
        let seat_turns = self.seat_turns.entry(fixture.map).or_default();
        for (turn, &seat) in fixture.order.iter().enumerate() {
            seat_turns[seat][turn] += 1;
        }
    }

    /// How many matches `bot` has had on `map`.
    pub(super) fn visits(&self, bot: usize, map: usize) -> u32 {
        self.seats
            .own
            .get(&(bot, Some(map)))
            .map_or(0, |row| row.iter().sum())
    }
}

impl Slots {
    /// For each slot, the index into `bots` of the bot that takes it. `extra` is a cost by index and slot.
    fn rarest(
        &self,
        bots: &[usize],
        map: usize,
        extra: &[SlotCounts; LARGEST_GROUP],
        dice: &mut Stream,
    ) -> &'static [usize] {
        let uses = self
            .groups
            .get(&(map, bots.to_vec()))
            .copied()
            .unwrap_or_default();
        let mut own = *extra;
        let mut pairs = [[None; LARGEST_GROUP]; LARGEST_GROUP];
        for (member, &bot) in bots.iter().enumerate() {
            for row in [Some(map), None]
                .iter()
                .filter_map(|&map| self.own.get(&(bot, map)))
            {
                own[member]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(cost, times)| *cost += OWN_WEIGHT * times);
            }
            for (other, &rival) in bots.iter().enumerate().filter(|&(_, &rival)| bot < rival) {
                pairs[member][other] = self.pairs.get(&(bot, rival));
            }
        }
        let cost = |permutation: &[usize]| {
            let mut cost = 0;
            for (slot, &member) in permutation.iter().enumerate() {
                cost += own[member][slot];
                for (other_slot, &other) in permutation.iter().enumerate() {
                    cost += pairs[member][other].map_or(0, |pair| pair[slot][other_slot]);
                }
            }
            cost
        };
        let all = permutations(bots.len());
        let fewest = uses[..all.len()].iter().min().copied();
        let start = dice.below(all.len() as u64) as usize;
        let rare = (start..all.len())
            .chain(0..start)
            .filter(|&index| Some(uses[index]) == fewest);
        &all[rare.min_by_key(|&index| cost(&all[index])).unwrap_or(start)]
    }

    fn note(&mut self, bots: Vec<usize>, map: usize, permutation: &[usize]) {
        for (slot, &member) in permutation.iter().enumerate() {
            let bot = bots[member];
            for map in [Some(map), None] {
                self.own.entry((bot, map)).or_default()[slot] += 1;
            }
            for (other_slot, &other) in permutation
                .iter()
                .enumerate()
                .filter(|&(_, &other)| bot < bots[other])
            {
                self.pairs.entry((bot, bots[other])).or_default()[slot][other_slot] += 1;
            }
        }
        if let Some(index) = permutations(bots.len())
            .iter()
            .position(|known| known == permutation)
        {
            self.groups.entry((map, bots)).or_default()[index] += 1;
        }
    }
}

/// Every order of the numbers below `size`.
fn permutations(size: usize) -> &'static [Vec<usize>] {
    static BY_SIZE: std::sync::LazyLock<Vec<Vec<Vec<usize>>>> = std::sync::LazyLock::new(|| {
        let grow = |shorter: &Vec<Vec<usize>>| {
            let new = shorter[0].len();
            let insert = |at: usize| {
                shorter
                    .iter()
                    .map(move |order| [&order[..at], &[new], &order[at..]].concat())
            };
            Some((0..=new).flat_map(insert).collect())
        };
        std::iter::successors(Some(vec![Vec::new()]), grow)
            .take(LARGEST_GROUP + 1)
            .collect()
    });
    &BY_SIZE[size]
}
