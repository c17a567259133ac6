//! The chance that one roll gives an item, worked out rather than sampled. No rule reads these, so they may be floats.

use std::collections::BTreeMap;

use super::chain::{self, ByItem};
use super::roll::{Recall, Roller, outcomes, pitied};
use crate::engine::ruleset::{Hoard, Item, LootRow, LootTable, Prize, Ref, RollMemory, Rules};
use crate::support::rng::{Dice, Stream};

const MAX_TRIALS: u32 = 200_000;
/// The most steps, each about one multiplication, that are spent on working odds out, and then on each run of trials.
const MAX_STEPS: usize = 400_000_000;
/// The steps that a trial takes for each row that it draws among.
const ROW_COST: u64 = 8;
/// What a draw costs besides its rows, counted in rows.
const DRAW_COST: u64 = 24;

/// The chance of each item that can come up, by index, and under `None` the chance of any.
type Gifts = BTreeMap<Option<usize>, f64>;

/// The odds of one table for one roller.
#[derive(Debug)]
pub(crate) struct Odds {
    /// For a player who has never rolled it.
    pub(crate) first: Chances,
    /// Averaged over many rolls, one a round, with pity, depletion and refresh at work.
    pub(crate) long_run: Chances,
    /// For tables whose memories tangle in too many ways to work out, the trial rolls that their odds are from.
    pub(crate) trials: Option<u32>,
}

/// Each from 0 to 1. One roll can give several items, so they need not add up to 1.
#[derive(Debug)]
pub(crate) struct Chances {
    nothing: f64,
    /// Every item that the table can reach, in the order of its rows.
    items: Vec<(Ref<Item>, f64)>,
}

impl Chances {
    /// The chance of nothing, then that of each item.
    pub(crate) fn all(&self) -> impl Iterator<Item = (Option<Ref<Item>>, f64)> {
        [(None, self.nothing)].into_iter().chain(
            self.items
                .iter()
                .map(|&(item, chance)| (Some(item), chance)),
        )
    }
}

impl Odds {
    pub(crate) fn of(rules: &Rules, table: Ref<LootTable>, roller: &Roller) -> Odds {
        Odds::within(rules, table, roller, MAX_STEPS)
    }

    pub(super) fn within(
        rules: &Rules,
        table: Ref<LootTable>,
        roller: &Roller,
        most_steps: usize,
    ) -> Odds {
        let tree = Tree::of(rules, table, roller);
        let mut trials = None;
        let (first, long_run) = if tree.is_plain() {
            (
                tree.by_item(&tree.draws(false)),
                tree.by_item(&tree.draws(true)),
            )
        } else if let Some(solved) = chain::solve(rules, table, roller, &tree.items, most_steps) {
            solved
        } else {
            let (first, first_trials) = tree.sample(table, false, most_steps);
            let (long_run, later_trials) = tree.sample(table, true, most_steps);
            trials = Some(first_trials.min(later_trials));
            (first, long_run)
        };
        let chances = |by_item: ByItem| Chances {
            nothing: by_item[rules.items.len()],
            items: tree
                .items
                .iter()
                .map(|&item| (item, by_item[item.index()]))
                .collect(),
        };
        Odds {
            first: chances(first),
            long_run: chances(long_run),
            trials,
        }
    }
}

impl Roller {
    /// What a row of items gives when it comes up. `plenty` can bring a low count down to none.
    pub(super) fn gifts(&self, row: &LootRow) -> Gifts {
        let mut gifts = Gifts::new();
        let Prize::Items(items) = &row.prize else {
            return gifts;
        };
        for &(item, each) in items.iter().filter(|_| self.plenty > 0) {
            let too_few = (row.min..=row.max)
                .take_while(|&times| self.count(each, times) == 0)
                .count();
            let chance = 1.0 - too_few as f64 / f64::from(row.max - row.min + 1);
            for gift in [Some(item.index()), None] {
                gifts
                    .entry(gift)
                    .and_modify(|most| *most = most.max(chance))
                    .or_insert(chance);
            }
        }
        gifts
    }
}

/// Dice that count the rows that they draw among.
struct CountingDice {
    stream: Stream,
    rows: u64,
    /// The rows of the largest table within reach, which a draw from an empty table does not show.
    most_rows: u64,
}

impl Dice for CountingDice {
    fn below(&mut self, bound: u64) -> u64 {
        self.rows += 1;
        self.stream.below(bound)
    }

    fn weighted(&mut self, weights: &[u64]) -> Option<usize> {
        self.rows += DRAW_COST
            + if weights.is_empty() {
                self.most_rows
            } else {
                weights.len() as u64
            };
        self.stream.weighted(weights)
    }
}

struct Tree<'a> {
    rules: &'a Rules,
    roller: &'a Roller,
    /// The tables that can be reached, each after those that it rolls.
    order: Vec<Ref<LootTable>>,
    items: Vec<Ref<Item>>,
}

impl<'a> Tree<'a> {
    fn of(rules: &'a Rules, table: Ref<LootTable>, roller: &'a Roller) -> Tree<'a> {
        let mut tree = Tree {
            rules,
            roller,
            order: Vec::new(),
            items: Vec::new(),
        };
        tree.visit(table, &mut vec![false; rules.loot.len()]);
        let mut seen = vec![false; rules.items.len()];
        tree.items
            .retain(|item| !std::mem::replace(&mut seen[item.index()], true));
        tree
    }

    fn visit(&mut self, table: Ref<LootTable>, seen: &mut [bool]) {
        if std::mem::replace(&mut seen[table.index()], true) {
            return;
        }
        for row in self.rules.loot[table]
            .rows
            .iter()
            .filter(|row| self.roller.admits(row))
        {
            match &row.prize {
                Prize::Table(inner) => self.visit(*inner, seen),
                Prize::Items(items) => self.items.extend(items.iter().map(|&(item, _)| item)),
                Prize::Nothing => {}
            }
        }
        self.order.push(table);
    }

    /// The rows of `table` that roll another, with that other.
    fn nested(&self, table: Ref<LootTable>) -> impl Iterator<Item = (usize, &'a LootRow, usize)> {
        self.rules.loot[table]
            .rows
            .iter()
            .enumerate()
            .filter_map(|(index, row)| match row.prize {
                Prize::Table(inner) if self.roller.admits(row) => Some((index, row, inner.index())),
                _ => None,
            })
    }

    /// By table and row, the chance that a roll of the table draws the row.
    fn draws(&self, long_run: bool) -> Vec<Vec<f64>> {
        let mut draws = vec![Vec::new(); self.rules.loot.len()];
        // How often each table is rolled in a round, which decides how much of its time it spends empty.
        let mut rates = vec![0.0; self.rules.loot.len()];
        self.order
            .last()
            .into_iter()
            .for_each(|top| rates[top.index()] = 1.0);
        for &which in self.order.iter().rev() {
            let (table, rate) = (&self.rules.loot[which], rates[which.index()]);
            let weights = self.roller.weights(self.rules, table);
            let own = match table.memory {
                RollMemory::Pity { row, limit } if long_run && weights[row] > 0 => {
                    with_pity(&weights, row, limit)
                }
                RollMemory::Deplete {
                    refresh: refresh @ 2..,
                } if long_run => {
                    let total = weights.iter().sum::<u64>() as f64;
                    let wasted = rate * f64::from(refresh - 1);
                    weights
                        .iter()
                        .map(|&weight| weight as f64 / (total + wasted).max(1.0))
                        .collect()
                }
                _ => shares(&weights),
            };
            for (index, row, inner) in self.nested(which) {
                let chance = if row.weight.is_none() {
                    1.0
                } else {
                    own[index]
                };
                rates[inner] += rate * chance * f64::from(row.min + row.max) / 2.0;
            }
            draws[which.index()] = own;
        }
        draws
    }

    /// The chances of a roll of the top table, if every draw is independent of the others.
    fn by_item(&self, draws: &[Vec<f64>]) -> ByItem {
        let mut by_table = vec![Gifts::new(); self.rules.loot.len()];
        for &which in &self.order {
            let mut sure = Gifts::new();
            let mut drawn = Gifts::new();
            for (row, share) in self.rules.loot[which]
                .rows
                .iter()
                .zip(&draws[which.index()])
            {
                let gifts = match row.prize {
                    _ if !self.roller.admits(row) => continue,
                    Prize::Table(inner) => repeated(&by_table[inner.index()], row),
                    _ => self.roller.gifts(row),
                };
                for (gift, chance) in gifts {
                    match row.weight {
                        None => add_chance(&mut sure, gift, chance),
                        Some(_) => *drawn.entry(gift).or_default() += share * chance,
                    }
                }
            }
            drawn
                .into_iter()
                .for_each(|(gift, chance)| add_chance(&mut sure, gift, chance.min(1.0)));
            by_table[which.index()] = sure;
        }
        let top = &by_table[self.order[self.order.len() - 1].index()];
        let chance = |gift: Option<usize>| top.get(&gift).copied().unwrap_or(0.0);
        (0..self.rules.items.len())
            .map(|item| chance(Some(item)))
            .chain([1.0 - chance(None)])
            .collect()
    }

    /// The shares of trial rolls that gave each item, and the number of those rolls.
    fn sample(&self, table: Ref<LootTable>, long_run: bool, most_steps: usize) -> (ByItem, u32) {
        let rules = self.rules;
        let most_rows = self
            .order
            .iter()
            .map(|&table| rules.loot[table].rows.len() as u64)
            .max()
            .unwrap_or(0);
        let mut dice = CountingDice {
            stream: Stream::new(0, "odds"),
            rows: 0,
            most_rows,
        };
        let mut recall = Recall::default();
        let mut counts = vec![0; rules.items.len() + 1];
        let mut round = 0;
        while round < MAX_TRIALS && dice.rows * ROW_COST < most_steps as u64 {
            round += 1;
            recall = if long_run { recall } else { Recall::default() };
            let found = Roller {
                round,
                ..*self.roller
            }
            .roll(rules, Hoard { table, rolls: 1 }, &mut recall, &mut dice);
            outcomes(&found, rules).for_each(|index| counts[index] += 1);
        }
        (
            counts
                .into_iter()
                .map(|count| f64::from(count) / f64::from(round))
                .collect(),
            round,
        )
    }

    /// Whether each table's draws can be worked out on their own: none with a memory is rolled twice in one roll, and
    /// none that refreshes is reached by way of another memory.
    fn is_plain(&self) -> bool {
        // For each table: the most times that one roll can reach it, and whether a memory decides if it does.
        let mut reach = vec![(0_u64, false); self.rules.loot.len()];
        self.order
            .last()
            .into_iter()
            .for_each(|top| reach[top.index()].0 = 1);
        self.order.iter().rev().all(|&which| {
            let (memory, (times, swayed)) = (self.rules.loot[which].memory, reach[which.index()]);
            for (_, row, inner) in self.nested(which) {
                reach[inner].0 = reach[inner]
                    .0
                    .saturating_add(times.saturating_mul(row.max.into()));
                reach[inner].1 |= swayed || (memory != RollMemory::None && row.weight.is_some());
            }
            let refreshes = matches!(memory, RollMemory::Deplete { refresh: 2.. });
            memory == RollMemory::None || (times <= 1 && !(refreshes && swayed))
        })
    }
}

/// Adds a further, independent `chance` of `gift`.
fn add_chance(gifts: &mut Gifts, gift: Option<usize>, chance: f64) {
    let so_far = gifts.entry(gift).or_default();
    *so_far += (1.0 - *so_far) * chance;
}

/// What a table that gives `once` gives when it is rolled as often as `row` says.
fn repeated(once: &Gifts, row: &LootRow) -> Gifts {
    let counts = f64::from(row.max - row.min + 1);
    let at_all = |chance: f64| {
        let misses = std::iter::successors(Some((1.0 - chance).powi(row.min as i32)), |it| {
            Some(it * (1.0 - chance))
        });
        1.0 - misses.take(counts as usize).sum::<f64>() / counts
    };
    once.iter()
        .map(|(&gift, &chance)| (gift, at_all(chance)))
        .collect()
}

fn shares(weights: &[u64]) -> Vec<f64> {
    let total = weights.iter().sum::<u64>().max(1) as f64;
    weights
        .iter()
        .map(|&weight| weight as f64 / total)
        .collect()
}

/// Each row's draws in one run from a hit of the pitied row to the next, over the length of that run.
fn with_pity(weights: &[u64], row: usize, limit: u32) -> Vec<f64> {
    let (mut expected, mut reached) = (vec![0.0; weights.len()], 1.0);
    for misses in 0..=limit {
        let now = shares(&pitied(weights, row, limit, misses));
        expected
            .iter_mut()
            .zip(&now)
            .for_each(|(sum, share)| *sum += reached * share);
        reached *= 1.0 - now[row];
    }
    let length: f64 = expected.iter().sum();
    expected.iter().map(|draws| draws / length).collect()
}
