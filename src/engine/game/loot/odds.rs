//! The chance that one roll gives an item, worked out rather than sampled. No rule reads these, so they may be floats.

use std::collections::BTreeMap;

use super::chain::{self, ByItem};
use super::roll::{LootMemory, Roller, outcomes, weights_with_pity};
use crate::engine::ruleset::{Item, LootDrop, LootRow, LootTable, Prize, Ref, RollMemory, Rules};
use crate::support::rng::{Dice, Stream};

const MAX_TRIALS: u32 = 200_000;
/// The most steps, each about one multiplication, that are spent on working odds out, and then on each run of trials.
const MAX_STEPS: usize = 400_000_000;
/// The steps that a trial takes for each row that it draws among.
const ROW_COST: u64 = 8;
/// What a draw costs besides its rows, counted in rows.
const DRAW_COST: u64 = 24;

/// The chance of each item that can come up, by its index. The key `None` holds the chance of any item.
type ItemChances = BTreeMap<Option<usize>, f64>;

/// The odds of one table for one roller.
#[derive(Debug)]
pub(crate) struct Odds {
    /// The chances for a player who has never rolled the table.
    pub(crate) first: Chances,
    /// The chances averaged over many rolls, one a round, with pity, depletion and refresh at work.
    pub(crate) long_run: Chances,
    /// The number of trial rolls, if the odds are estimated. They are when the tables' memories have too many states to
    /// work out.
    pub(crate) trials: Option<u32>,
}

/// The chance of each outcome of a roll, from 0 to 1. One roll can give several items, so they need not add up to 1.
#[derive(Debug)]
pub(crate) struct Chances {
    nothing: f64,
    /// Every item that the table can reach, in the order of its rows.
    items: Vec<(Ref<Item>, f64)>,
}

impl Chances {
    /// The chance of nothing, then that of each item.
    pub(crate) fn all(&self) -> impl Iterator<Item = (Option<Ref<Item>>, f64)> {
        let items = self
            .items
            .iter()
            .map(|&(item, chance)| (Some(item), chance));
        std::iter::once((None, self.nothing)).chain(items)
    }
}

impl Odds {
    pub(crate) fn of(rules: &Rules, table: Ref<LootTable>, roller: &Roller) -> Odds {
        Odds::within(rules, table, roller, MAX_STEPS)
    }

    /// Like [`Odds::of`], but it spends at most `max_steps` on exact odds, and as many on each run of trials.
    pub(super) fn within(
        rules: &Rules,
        table: Ref<LootTable>,
        roller: &Roller,
        max_steps: usize,
    ) -> Odds {
        let tree = Tree::of(rules, table, roller);
        if tree.has_independent_draws() {
            let first = tree.by_item(&tree.draws(false));
            let long_run = tree.by_item(&tree.draws(true));
            return tree.odds(&first, &long_run, None);
        }
        if let Some((first, long_run)) = chain::solve(rules, table, roller, &tree.items, max_steps)
        {
            return tree.odds(&first, &long_run, None);
        }
        let (first, first_trials) = tree.sample(table, false, max_steps);
        let (long_run, later_trials) = tree.sample(table, true, max_steps);
        tree.odds(&first, &long_run, Some(first_trials.min(later_trials)))
    }
}

impl Roller {
    /// The chance of each item of `row` once the row has come up. It is below 1 where `plenty` can bring a low count
    /// down to none.
    pub(super) fn item_chances(&self, row: &LootRow) -> ItemChances {
        let mut item_chances = ItemChances::new();
        let Prize::Items(items) = &row.prize else {
            return item_chances;
        };
        if self.plenty == 0 {
            return item_chances;
        }
        for &(item, each) in items {
            let too_few = (row.min..=row.max)
                .take_while(|&times| self.count(each, times) == 0)
                .count();
            let chance = 1.0 - too_few as f64 / f64::from(row.max - row.min + 1);
            for outcome in [Some(item.index()), None] {
                item_chances
                    .entry(outcome)
                    .and_modify(|most| *most = most.max(chance))
                    .or_insert(chance);
            }
        }
        item_chances
    }
}

/// Dice that count the rows that they draw among, which measures the work that trials have done.
struct CountingDice {
    stream: Stream,
    rows: u64,
    /// The rows of the largest table within reach, which a draw from an empty table does not show.
    max_rows: u64,
}

impl Dice for CountingDice {
    fn below(&mut self, bound: u64) -> u64 {
        self.rows += 1;
        self.stream.below(bound)
    }

    fn weighted(&mut self, weights: &[u64]) -> Option<usize> {
        let rows = if weights.is_empty() {
            self.max_rows
        } else {
            weights.len() as u64
        };
        self.rows += DRAW_COST + rows;
        self.stream.weighted(weights)
    }
}

/// The tables and items that one roller can reach from a top table.
struct Tree<'a> {
    rules: &'a Rules,
    roller: &'a Roller,
    /// The tables that can be reached, each after those that it rolls.
    order: Vec<Ref<LootTable>>,
    items: Vec<Ref<Item>>,
}

/// A row that rolls another table.
struct NestedRow<'a> {
    /// The row's index in its own table.
    index: usize,
    row: &'a LootRow,
    /// The index of the table that it rolls.
    inner: usize,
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

    fn odds(&self, first: &ByItem, long_run: &ByItem, trials: Option<u32>) -> Odds {
        Odds {
            first: self.chances(first),
            long_run: self.chances(long_run),
            trials,
        }
    }

    /// Picks out of `by_item` the chances of the items that can be reached.
    fn chances(&self, by_item: &ByItem) -> Chances {
        let items = self.items.iter().map(|&item| (item, by_item[item.index()]));
        Chances {
            nothing: by_item[self.rules.items.len()],
            items: items.collect(),
        }
    }

    /// The table that is rolled first.
    fn top(&self) -> Ref<LootTable> {
        self.order[self.order.len() - 1]
    }

    /// Adds `table` and all that it can reach, unless it has been `seen`.
    fn visit(&mut self, table: Ref<LootTable>, seen: &mut [bool]) {
        if std::mem::replace(&mut seen[table.index()], true) {
            return;
        }
        for row in &self.rules.loot[table].rows {
            if !self.roller.admits(row) {
                continue;
            }
            match &row.prize {
                Prize::Table(inner) => self.visit(*inner, seen),
                Prize::Items(items) => self.items.extend(items.iter().map(|&(item, _)| item)),
                Prize::Nothing => {}
            }
        }
        self.order.push(table);
    }

    /// Each row of `table` that rolls another table.
    fn nested(&self, table: Ref<LootTable>) -> Vec<NestedRow<'a>> {
        let mut nested = Vec::new();
        for (index, row) in self.rules.loot[table].rows.iter().enumerate() {
            if let Prize::Table(inner) = row.prize
                && self.roller.admits(row)
            {
                nested.push(NestedRow {
                    index,
                    row,
                    inner: inner.index(),
                });
            }
        }
        nested
    }

    /// The chance that a roll of each table draws each of its rows, indexed by table and then by row.
    fn draws(&self, long_run: bool) -> Vec<Vec<f64>> {
        let mut draws = vec![Vec::new(); self.rules.loot.len()];
        // How often each table is rolled in a round, which decides how much of its time it spends empty.
        let mut rates = vec![0.0; self.rules.loot.len()];
        rates[self.top().index()] = 1.0;
        for &which in self.order.iter().rev() {
            let table = &self.rules.loot[which];
            let rate = rates[which.index()];
            let weights = self.roller.weights(self.rules, table);
            let row_chances = match table.memory {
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
            for NestedRow { index, row, inner } in self.nested(which) {
                let chance = if row.weight.is_none() {
                    1.0
                } else {
                    row_chances[index]
                };
                rates[inner] += rate * chance * f64::from(row.min + row.max) / 2.0;
            }
            draws[which.index()] = row_chances;
        }
        draws
    }

    /// The chances of a roll of the top table, if every draw is independent of the others.
    fn by_item(&self, draws: &[Vec<f64>]) -> ByItem {
        let mut by_table = vec![ItemChances::new(); self.rules.loot.len()];
        for &which in &self.order {
            let mut sure = ItemChances::new();
            let mut drawn = ItemChances::new();
            for (row, share) in self.rules.loot[which]
                .rows
                .iter()
                .zip(&draws[which.index()])
            {
                let item_chances = match row.prize {
                    _ if !self.roller.admits(row) => continue,
                    Prize::Table(inner) => repeated(&by_table[inner.index()], row),
                    _ => self.roller.item_chances(row),
                };
                for (outcome, chance) in item_chances {
                    match row.weight {
                        None => add_chance(&mut sure, outcome, chance),
                        Some(_) => *drawn.entry(outcome).or_default() += share * chance,
                    }
                }
            }
            for (outcome, chance) in drawn {
                add_chance(&mut sure, outcome, chance.min(1.0));
            }
            by_table[which.index()] = sure;
        }
        let top = &by_table[self.top().index()];
        let chance = |outcome: Option<usize>| top.get(&outcome).copied().unwrap_or(0.0);
        (0..self.rules.items.len())
            .map(|item| chance(Some(item)))
            .chain([1.0 - chance(None)])
            .collect()
    }

    /// The shares of trial rolls that gave each item, and the number of those rolls.
    fn sample(&self, table: Ref<LootTable>, long_run: bool, max_steps: usize) -> (ByItem, u32) {
        let rules = self.rules;
        let max_rows = self
            .order
            .iter()
            .map(|&table| rules.loot[table].rows.len() as u64)
            .max()
            .unwrap_or(0);
        let mut dice = CountingDice {
            stream: Stream::new(0, "odds"),
            rows: 0,
            max_rows,
        };
        let mut loot_memory = LootMemory::default();
        let mut counts = vec![0; rules.items.len() + 1];
        let mut round = 0;
        while round < MAX_TRIALS && dice.rows * ROW_COST < max_steps as u64 {
            round += 1;
            if !long_run {
                loot_memory = LootMemory::default();
            }
            let roller = Roller {
                round,
                ..*self.roller
            };
            let found = roller.roll(
                rules,
                LootDrop { table, rolls: 1 },
                &mut loot_memory,
                &mut dice,
            );
            for index in outcomes(&found, rules) {
                counts[index] += 1;
            }
        }
        let shares = counts
            .into_iter()
            .map(|count| f64::from(count) / f64::from(round));
        (shares.collect(), round)
    }

    /// Whether each table's draws can be worked out on their own: none with a memory is rolled twice in one roll, and
    /// none that refreshes is reached by way of another memory.
    fn has_independent_draws(&self) -> bool {
        // For each table: the most times that one roll can reach it, and whether a memory decides if it does.
        let mut max_rolls = vec![0_u64; self.rules.loot.len()];
        let mut behind_memory = vec![false; self.rules.loot.len()];
        max_rolls[self.top().index()] = 1;

        for &which in self.order.iter().rev() {
            let memory = self.rules.loot[which].memory;
            let has_memory = memory != RollMemory::None;
            let refreshes = matches!(memory, RollMemory::Deplete { refresh: 2.. });
            let times = max_rolls[which.index()];
            let is_behind_memory = behind_memory[which.index()];
            if (has_memory && times > 1) || (refreshes && is_behind_memory) {
                return false;
            }
            for NestedRow { row, inner, .. } in self.nested(which) {
                let more = times.saturating_mul(row.max.into());
                max_rolls[inner] = max_rolls[inner].saturating_add(more);
                behind_memory[inner] |= is_behind_memory || (has_memory && row.weight.is_some());
            }
        }
        true
    }
}

/// Adds a further, independent `chance` of `outcome`.
fn add_chance(item_chances: &mut ItemChances, outcome: Option<usize>, chance: f64) {
    let so_far = item_chances.entry(outcome).or_default();
    *so_far += (1.0 - *so_far) * chance;
}

/// The chances of a table that is rolled as often as `row` says, given its chances when it is rolled `once`.
fn repeated(once: &ItemChances, row: &LootRow) -> ItemChances {
    once.iter()
        .map(|(&outcome, &chance)| (outcome, at_least_once(chance, row)))
        .collect()
}

/// The chance that something of this `chance` happens at all, when it is tried as often as `row` says.
fn at_least_once(chance: f64, row: &LootRow) -> f64 {
    let mut all_miss = (1.0 - chance).powi(row.min as i32);
    let mut sum = 0.0;
    for _ in row.min..=row.max {
        sum += all_miss;
        all_miss *= 1.0 - chance;
    }
    1.0 - sum / f64::from(row.max - row.min + 1)
}

/// Each of `weights` as a share of their sum.
fn shares(weights: &[u64]) -> Vec<f64> {
    let total = weights.iter().sum::<u64>().max(1) as f64;
    weights
        .iter()
        .map(|&weight| weight as f64 / total)
        .collect()
}

/// The long-run chance of each row of a table with pity. It is the row's expected draws between two hits of the pitied
/// `row`, over the length of that run.
fn with_pity(weights: &[u64], row: usize, limit: u32) -> Vec<f64> {
    let mut expected = vec![0.0; weights.len()];
    let mut reached = 1.0;
    for misses in 0..=limit {
        let now = shares(&weights_with_pity(weights, row, limit, misses));
        for (sum, share) in expected.iter_mut().zip(&now) {
            *sum += reached * share;
        }
        reached *= 1.0 - now[row];
    }
    let length: f64 = expected.iter().sum();
    expected.iter().map(|draws| draws / length).collect()
}
