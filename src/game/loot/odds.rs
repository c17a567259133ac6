//! The chance that one roll gives an item, worked out rather than sampled. No rule reads these, so they may be floats.

use super::chain::{self, ByItem};
use super::roll::{Recall, Roller, outcomes, pitied};
use crate::rng::Stream;
use crate::ruleset::{Hoard, Item, LootRow, LootTable, Prize, Ref, RollMemory, Rules};

const TRIALS: u32 = 200_000;

/// The odds of one table for one roller.
#[derive(Debug)]
pub(crate) struct Odds {
    /// For a player who has never rolled it.
    pub(crate) first: Chances,
    /// Averaged over many rolls, one a round, with pity, depletion and refresh at work.
    pub(crate) long_run: Chances,
    /// False for tables whose memories tangle in too many ways to work out. Their odds are from many trial rolls.
    pub(crate) exact: bool,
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
        [(None, self.nothing)].into_iter().chain(self.items.iter().map(|&(item, chance)| (Some(item), chance)))
    }
}

impl Odds {
    pub(crate) fn of(rules: &Rules, table: Ref<LootTable>, roller: &Roller) -> Odds {
        let mut tree = Tree { rules, roller, order: Vec::new(), items: Vec::new() };
        tree.visit(table);
        if tree.is_plain() {
            return Odds {
                first: tree.chances(&tree.draws(false)),
                long_run: tree.chances(&tree.draws(true)),
                exact: true,
            };
        }
        let solved = chain::solve(rules, table, roller);
        let exact = solved.is_some();
        let (first, long_run) = solved.unwrap_or_else(|| (tree.sample(table, false), tree.sample(table, true)));
        let chances = |by_item: ByItem| Chances {
            nothing: by_item[rules.items.len()],
            items: tree.items.iter().map(|&item| (item, by_item[item.index()])).collect(),
        };
        Odds { first: chances(first), long_run: chances(long_run), exact }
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
    fn visit(&mut self, table: Ref<LootTable>) {
        if self.order.contains(&table) {
            return;
        }
        for row in self.rules.loot[table].rows.iter().filter(|row| self.roller.admits(row)) {
            match &row.prize {
                Prize::Table(inner) => self.visit(*inner),
                Prize::Items(items) => {
                    for (item, _) in items {
                        if !self.items.contains(item) {
                            self.items.push(*item);
                        }
                    }
                }
                Prize::Nothing => {}
            }
        }
        self.order.push(table);
    }

    /// The rows of `table` that roll another, with that other.
    fn nested(&self, table: Ref<LootTable>) -> impl Iterator<Item = (usize, &'a LootRow, usize)> {
        self.rules.loot[table].rows.iter().enumerate().filter_map(|(index, row)| match row.prize {
            Prize::Table(inner) if self.roller.admits(row) => Some((index, row, inner.index())),
            _ => None,
        })
    }

    /// By table and row, the chance that a roll of the table draws the row.
    fn draws(&self, long_run: bool) -> Vec<Vec<f64>> {
        let mut draws = vec![Vec::new(); self.rules.loot.len()];
        // How often each table is rolled in a round, which decides how much of its time it spends empty.
        let mut rates = vec![0.0; self.rules.loot.len()];
        self.order.last().into_iter().for_each(|top| rates[top.index()] = 1.0);
        for &which in self.order.iter().rev() {
            let (table, rate) = (&self.rules.loot[which], rates[which.index()]);
            let weights = self.roller.weights(self.rules, table);
            let own = match table.memory {
                RollMemory::Pity { row, limit } if long_run && weights[row] > 0 => with_pity(&weights, row, limit),
                RollMemory::Deplete { refresh: refresh @ 2.. } if long_run => {
                    let total = weights.iter().sum::<u64>() as f64;
                    let wasted = rate * f64::from(refresh - 1);
                    weights.iter().map(|&weight| weight as f64 / (total + wasted).max(1.0)).collect()
                }
                _ => shares(&weights),
            };
            for (index, row, inner) in self.nested(which) {
                let chance = if row.weight.is_none() { 1.0 } else { own[index] };
                rates[inner] += rate * chance * f64::from(row.min + row.max) / 2.0;
            }
            draws[which.index()] = own;
        }
        draws
    }

    fn chances(&self, draws: &[Vec<f64>]) -> Chances {
        let items = self.items.iter().map(|&item| (item, 1.0 - self.absence(draws, |other| other == item)));
        Chances { nothing: self.absence(draws, |_| true), items: items.collect() }
    }

    /// The chance that a roll of the top table gives no item that is `wanted`.
    fn absence(&self, draws: &[Vec<f64>], wanted: impl Fn(Ref<Item>) -> bool) -> f64 {
        let mut absent = vec![1.0_f64; self.rules.loot.len()];
        for &which in &self.order {
            let (mut sure, mut drawn) = (1.0, 1.0);
            for (row, chance) in self.rules.loot[which].rows.iter().zip(&draws[which.index()]) {
                let counts = f64::from(row.max - row.min + 1);
                let fruitless = match &row.prize {
                    _ if !self.roller.admits(row) => 1.0,
                    Prize::Nothing => 1.0,
                    Prize::Table(inner) => {
                        (row.min..=row.max).map(|times| absent[inner.index()].powi(times as i32)).sum::<f64>() / counts
                    }
                    Prize::Items(items) => {
                        match items.iter().filter(|(item, _)| wanted(*item)).map(|&(_, each)| each).max() {
                            Some(each) if self.roller.plenty > 0 => {
                                (row.min..=row.max).take_while(|&times| self.roller.count(each, times) == 0).count()
                                    as f64
                                    / counts
                            }
                            _ => 1.0,
                        }
                    }
                };
                match row.weight {
                    None => sure *= fruitless,
                    Some(_) => drawn -= chance * (1.0 - fruitless),
                }
            }
            absent[which.index()] = sure * drawn.max(0.0);
        }
        self.order.last().map_or(1.0, |top| absent[top.index()])
    }

    fn sample(&self, table: Ref<LootTable>, long_run: bool) -> ByItem {
        let (rules, mut dice, mut recall) = (self.rules, Stream::new(0, "odds"), Recall::default());
        let mut chances = vec![0.0; rules.items.len() + 1];
        for round in 1..=TRIALS {
            recall = if long_run { recall } else { Recall::default() };
            let found = Roller { round, ..*self.roller }.roll(rules, Hoard { table, rolls: 1 }, &mut recall, &mut dice);
            for index in outcomes(&found, rules) {
                chances[index] += 1.0 / f64::from(TRIALS);
            }
        }
        chances
    }

    /// Whether each table's draws can be worked out on their own: none with a memory is rolled twice in one roll, and
    /// none that refreshes is reached by way of another memory.
    fn is_plain(&self) -> bool {
        // For each table: the most times that one roll can reach it, and whether a memory decides if it does.
        let mut reach = vec![(0_u64, false); self.rules.loot.len()];
        self.order.last().into_iter().for_each(|top| reach[top.index()].0 = 1);
        self.order.iter().rev().all(|&which| {
            let (memory, (times, swayed)) = (self.rules.loot[which].memory, reach[which.index()]);
            for (_, row, inner) in self.nested(which) {
                reach[inner].0 = reach[inner].0.saturating_add(times.saturating_mul(row.max.into()));
                reach[inner].1 |= swayed || (memory != RollMemory::None && row.weight.is_some());
            }
            let refreshes = matches!(memory, RollMemory::Deplete { refresh: 2.. });
            memory == RollMemory::None || (times <= 1 && !(refreshes && swayed))
        })
    }
}

fn shares(weights: &[u64]) -> Vec<f64> {
    let total = weights.iter().sum::<u64>().max(1) as f64;
    weights.iter().map(|&weight| weight as f64 / total).collect()
}

/// Each row's draws in one run from a hit of the pitied row to the next, over the length of that run.
fn with_pity(weights: &[u64], row: usize, limit: u32) -> Vec<f64> {
    let (mut expected, mut reached) = (vec![0.0; weights.len()], 1.0);
    for misses in 0..=limit {
        let now = shares(&pitied(weights, row, limit, misses));
        expected.iter_mut().zip(&now).for_each(|(sum, share)| *sum += reached * share);
        reached *= 1.0 - now[row];
    }
    let length: f64 = expected.iter().sum();
    expected.iter().map(|draws| draws / length).collect()
}
