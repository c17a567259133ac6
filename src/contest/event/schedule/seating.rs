//! Deals out seats and turn orders.
//!
//! Rotating the seats would keep neighbours together, which alone can decide a ranking. So each match takes, of all
//! permutations, the one that has been used least: first by this very group, then by its bots and by its pairs.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::runner::batch::Fixture;
use crate::support::rng::{Dice, Stream};

/// The largest group whose seatings are all gone through.
const LARGEST_GROUP: usize = 4;
/// How much more it matters that a bot has had each slot equally often than that a pair has had each pair of slots.
const BOT_WEIGHT: u32 = 4;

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
    /// How often each permutation was used, by map and list of bots.
    groups: HashMap<(usize, Vec<usize>), Uses>,
    /// How often a bot has had each slot, by bot and map. The map `None` stands for all maps together.
    by_bot: HashMap<(usize, Option<usize>), SlotCounts>,
    /// How often two bots have had each two slots, by pair with the earlier entry first.
    pairs: HashMap<(usize, usize), [SlotCounts; LARGEST_GROUP]>,
}

impl Seating {
    /// The fairest next match for `group` on `map`. Call [`Seating::record`] to count it.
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
            let seating = self.seats.rarest(
                &bots,
                map,
                &[SlotCounts::default(); LARGEST_GROUP],
                &mut dice,
            );
            bots = seating.iter().map(|&member| bots[member]).collect();
            let seat_turns = self.seat_turns.get(&map).copied().unwrap_or_default();
            self.turns
                .rarest(&bots, map, &seat_turns, &mut dice)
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

    /// Counts the seats and the turns of `fixture`.
    pub(super) fn record(&mut self, fixture: &Fixture) {
        if fixture.bots.len() > LARGEST_GROUP {
            // Its seats are drawn, so only the visit to the map is counted.
            for &bot in &fixture.bots {
                self.seats
                    .by_bot
                    .entry((bot, Some(fixture.map)))
                    .or_default()[0] += 1;
            }
            return;
        }
        let mut group = fixture.bots.clone();
        group.sort_unstable();
        let seating: Vec<usize> = fixture
            .bots
            .iter()
            .map(|bot| group.partition_point(|other| other < bot))
            .collect();
        self.seats.record(group, fixture.map, &seating);
        self.turns
            .record(fixture.bots.clone(), fixture.map, &fixture.order);
        let seat_turns = self.seat_turns.entry(fixture.map).or_default();
        for (turn, &seat) in fixture.order.iter().enumerate() {
            seat_turns[seat][turn] += 1;
        }
    }

    /// How many matches `bot` has had on `map`.
    pub(super) fn visits(&self, bot: usize, map: usize) -> u32 {
        self.seats
            .by_bot
            .get(&(bot, Some(map)))
            .map_or(0, |row| row.iter().sum())
    }
}

/// What it costs to give the members of one group their slots. A slot costs more the more often it has been had.
struct Costs<'a> {
    /// The cost to each member of each slot.
    by_bot: [SlotCounts; LARGEST_GROUP],
    /// For each two members that have met, how often they have had each two slots.
    pairs: [[Option<&'a [SlotCounts; LARGEST_GROUP]>; LARGEST_GROUP]; LARGEST_GROUP],
}

impl Costs<'_> {
    fn of(&self, permutation: &[usize]) -> u32 {
        let mut cost = 0;
        for (slot, &member) in permutation.iter().enumerate() {
            cost += self.by_bot[member][slot];
            for (other_slot, &other) in permutation.iter().enumerate() {
                cost += self.pairs[member][other].map_or(0, |pair| pair[slot][other_slot]);
            }
        }
        cost
    }
}

impl Slots {
    /// The least used way to give `bots` their slots: for each slot, the index into `bots` of the bot that takes
    /// it. `extra` is a further cost by index and slot.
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
        let costs = self.costs(bots, map, extra);
        let all = permutations(bots.len());
        let fewest = uses[..all.len()].iter().min().copied();
        let start = dice.below(all.len() as u64) as usize;
        let rare = (start..all.len())
            .chain(0..start)
            .filter(|&index| Some(uses[index]) == fewest);
        &all[rare
            .min_by_key(|&index| costs.of(&all[index]))
            .unwrap_or(start)]
    }

    /// The cost of each slot to each of `bots` on `map`, on top of `extra`.
    fn costs(&self, bots: &[usize], map: usize, extra: &[SlotCounts; LARGEST_GROUP]) -> Costs<'_> {
        let mut costs = Costs {
            by_bot: *extra,
            pairs: [[None; LARGEST_GROUP]; LARGEST_GROUP],
        };
        for (member, &bot) in bots.iter().enumerate() {
            for scope in [Some(map), None] {
                let Some(counts) = self.by_bot.get(&(bot, scope)) else {
                    continue;
                };
                for (cost, times) in costs.by_bot[member].iter_mut().zip(counts) {
                    *cost += BOT_WEIGHT * times;
                }
            }
            for (other, &rival) in bots.iter().enumerate() {
                if bot < rival {
                    costs.pairs[member][other] = self.pairs.get(&(bot, rival));
                }
            }
        }
        costs
    }

    fn record(&mut self, bots: Vec<usize>, map: usize, permutation: &[usize]) {
        for (slot, &member) in permutation.iter().enumerate() {
            let bot = bots[member];
            for map in [Some(map), None] {
                self.by_bot.entry((bot, map)).or_default()[slot] += 1;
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
    static BY_SIZE: LazyLock<Vec<Vec<Vec<usize>>>> = LazyLock::new(permutations_by_size);
    &BY_SIZE[size]
}

/// The permutations of each size up to [`LARGEST_GROUP`]. Each puts a new number into every place of the shorter ones.
fn permutations_by_size() -> Vec<Vec<Vec<usize>>> {
    let mut by_size = vec![vec![Vec::new()]];
    for new in 0..LARGEST_GROUP {
        let mut longer = Vec::new();
        for at in 0..=new {
            for order in &by_size[new] {
                longer.push([&order[..at], &[new], &order[at..]].concat());
            }
        }
        by_size.push(longer);
    }
    by_size
}
