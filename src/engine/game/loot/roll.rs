//! One player's rolls.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::engine::game::{Creature, Stack};
use crate::engine::ruleset::{
    Hoard, LootRow, LootTable, MOST, Prize, Ref, RollMemory, Rules, Stat,
};
use crate::support::rng::Dice;

/// Who rolls, and on what occasion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roller {
    pub(crate) level: u32,
    /// The level of the chest or monster.
    pub(crate) source_level: u32,
    /// The roller's share of the damage done to the source, in percent.
    pub(crate) share: u32,
    pub(crate) luck: u32,
    pub(crate) plenty: u32,
    pub(crate) low_loot: u32,
    pub(crate) round: u32,
}

impl Default for Roller {
    fn default() -> Roller {
        Roller {
            level: 1,
            source_level: 1,
            share: 100,
            luck: 0,
            plenty: 100,
            low_loot: 100,
            round: 1,
        }
    }
}

/// What the tables with `deplete` or `pity` remember of one player.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Recall(BTreeMap<usize, Past>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Past {
    /// By row, since the table was last full.
    drawn: Vec<u64>,
    /// The round from which an empty table is full again.
    refills: Option<u32>,
    misses: u32,
}

impl Past {
    fn note_if_empty(&mut self, weights: &[u64], refills: u32) {
        if weights
            .iter()
            .zip(&self.drawn)
            .all(|(weight, drawn)| weight <= drawn)
        {
            self.refills.get_or_insert(refills);
        }
    }
}

impl Recall {
    /// How many numbers it holds.
    pub(super) fn size(&self) -> usize {
        self.0.values().map(|past| past.drawn.len() + 2).sum()
    }

    fn of(&mut self, table: Ref<LootTable>, rows: usize) -> &mut Past {
        self.0.entry(table.index()).or_insert_with(|| Past {
            drawn: vec![0; rows],
            ..Past::default()
        })
    }

    /// The memory in round 2, written as if that were round 1, and without the tables that are as good as new.
    pub(super) fn a_round_on(mut self) -> Recall {
        self.0.retain(|_, past| {
            past.refills = past.refills.map(|round| round - 1);
            past.refills.map_or(
                past.misses > 0 || past.drawn.iter().any(|&drawn| drawn > 0),
                |round| round > 1,
            )
        });
        self
    }
}

impl Roller {
    pub(in crate::engine::game) fn with_stats_of(self, player: &Creature, rules: &Rules) -> Roller {
        let [luck, plenty, low_loot] =
            [Stat::LUCK, Stat::PLENTY, Stat::LOW_LOOT].map(|stat| player.stat(rules, stat) as u32);
        Roller {
            level: player.level,
            luck,
            plenty,
            low_loot,
            ..self
        }
    }

    /// What `hoard` gives, each item once, in the order in which it first came up.
    pub(crate) fn roll(
        &self,
        rules: &Rules,
        hoard: Hoard,
        recall: &mut Recall,
        dice: &mut impl Dice,
    ) -> Vec<Stack> {
        let mut rolling = Rolling {
            roller: self,
            rules,
            recall,
            dice,
            found: Vec::new(),
        };
        (0..hoard.rolls).for_each(|_| rolling.table(hoard.table));
        rolling.found
    }

    /// What `hoard` gives for the roller's share of the damage alone: a whole roll, of which only rows with a `share` count.
    pub(crate) fn roll_share(
        &self,
        rules: &Rules,
        hoard: Hoard,
        recall: &mut Recall,
        dice: &mut impl Dice,
    ) -> Vec<Stack> {
        let mut rolling = Rolling {
            roller: self,
            rules,
            recall,
            dice,
            found: Vec::new(),
        };
        (0..hoard.rolls).for_each(|_| rolling.share_of(hoard.table));
        rolling.found
    }

    pub(crate) fn admits(&self, row: &LootRow) -> bool {
        self.level >= row.needs.level
            && self.source_level >= row.needs.source_level
            && self.share >= row.needs.share
    }

    /// Each row's weight in the draw of a table with no past.
    pub(super) fn weights(&self, rules: &Rules, table: &LootTable) -> Vec<u64> {
        let weigh = |row: &LootRow| {
            let weight = row.weight.filter(|_| self.admits(row)).unwrap_or(0);
            let low = |&(item, _): &(_, u32)| (1..self.level).contains(&rules.items[item].level);
            u64::from(match &row.prize {
                Prize::Nothing => weight.saturating_sub(self.luck),
                Prize::Items(items) if items.iter().all(low) => weight * self.low_loot / 100,
                _ => weight,
            })
        };
        table.rows.iter().map(weigh).collect()
    }

    /// The weights of the next draw from `table`, whose weights with no past are `full`. Refills it if that is due.
    pub(super) fn weights_now<'w>(
        &self,
        which: Ref<LootTable>,
        table: &LootTable,
        full: &'w [u64],
        recall: &mut Recall,
    ) -> Cow<'w, [u64]> {
        match table.memory {
            RollMemory::Pity { row, limit } if full[row] > 0 => {
                pitied(full, row, limit, recall.of(which, 0).misses).into()
            }
            RollMemory::Deplete { refresh } if full.iter().any(|&weight| weight > 0) => {
                let past = recall.of(which, full.len());
                // The roller's luck or level may have changed since the last draw, and emptied the table for it.
                past.note_if_empty(full, self.round.saturating_add(refresh));
                if past
                    .refills
                    .take_if(|&mut from| from <= self.round)
                    .is_some()
                {
                    past.drawn.fill(0);
                }
                let left = full
                    .iter()
                    .zip(&past.drawn)
                    .map(|(weight, &drawn)| weight.saturating_sub(drawn));
                if past.refills.is_some() {
                    Cow::Borrowed(&[])
                } else {
                    left.collect()
                }
            }
            _ => full.into(),
        }
    }

    /// Notes in `recall` that the row `drawn` came up.
    pub(super) fn remember(
        &self,
        which: Ref<LootTable>,
        table: &LootTable,
        full: &[u64],
        drawn: usize,
        recall: &mut Recall,
    ) {
        match table.memory {
            RollMemory::Pity { row, .. } if full[row] > 0 => {
                let past = recall.of(which, 0);
                past.misses = if drawn == row { 0 } else { past.misses + 1 };
            }
            RollMemory::Deplete { refresh } => {
                let past = recall.of(which, full.len());
                past.drawn[drawn] += 1;
                past.note_if_empty(full, self.round.saturating_add(refresh));
            }
            _ => {}
        }
    }

    /// How many of an item a row gives that lists `each` and drew the count `times`.
    pub(super) fn count(&self, each: u32, times: u32) -> u32 {
        (u64::from(each) * u64::from(times) * u64::from(self.plenty) / 100).min(MOST as u64) as u32
    }
}

/// The index of each item that a roll gave, or the one after the last item if it gave nothing.
pub(super) fn outcomes(found: &[Stack], rules: &Rules) -> impl Iterator<Item = usize> {
    found
        .iter()
        .map(|stack| stack.item.index())
        .chain(found.is_empty().then_some(rules.items.len()))
}

/// `weights` after `misses` misses of the row with pity.
pub(super) fn pitied(weights: &[u64], row: usize, limit: u32, misses: u32) -> Vec<u64> {
    let factor = |index: usize| u64::from(if index == row { limit } else { limit - misses });
    weights
        .iter()
        .enumerate()
        .map(|(index, weight)| weight * factor(index))
        .collect()
}

struct Rolling<'a, D> {
    roller: &'a Roller,
    rules: &'a Rules,
    recall: &'a mut Recall,
    dice: &'a mut D,
    found: Vec<Stack>,
}

impl<D: Dice> Rolling<'_, D> {
    fn table(&mut self, which: Ref<LootTable>) {
        let (roller, table) = (self.roller, &self.rules.loot[which]);
        for row in table
            .rows
            .iter()
            .filter(|row| row.weight.is_none() && roller.admits(row))
        {
            self.give(row);
        }
        if let Some(row) = self.draw(which) {
            self.give(&table.rows[row]);
        }
    }

    fn share_of(&mut self, which: Ref<LootTable>) {
        let (roller, table) = (self.roller, &self.rules.loot[which]);
        if table.least_share.is_none_or(|least| roller.share < least) {
            return;
        }
        let sure = table
            .rows
            .iter()
            .filter(|row| row.weight.is_none() && roller.admits(row));
        for row in sure.chain(self.draw(which).map(|row| &table.rows[row])) {
            match row.prize {
                _ if row.needs.share > 0 => self.give(row),
                Prize::Table(inner) => {
                    (0..self.dice.between(row.min, row.max)).for_each(|_| self.share_of(inner))
                }
                _ => {}
            }
        }
    }

    fn draw(&mut self, which: Ref<LootTable>) -> Option<usize> {
        let table = &self.rules.loot[which];
        let full = self.roller.weights(self.rules, table);
        let drawn =
            self.dice
                .weighted(&self.roller.weights_now(which, table, &full, self.recall))?;
        self.roller
            .remember(which, table, &full, drawn, self.recall);
        Some(drawn)
    }

    fn give(&mut self, row: &LootRow) {
        match &row.prize {
            Prize::Nothing => {}
            Prize::Table(inner) => {
                (0..self.dice.between(row.min, row.max)).for_each(|_| self.table(*inner))
            }
            Prize::Items(items) => {
                let times = self.dice.between(row.min, row.max);
                for &(item, each) in items {
                    let count = self.roller.count(each, times);
                    match self.found.iter_mut().find(|stack| stack.item == item) {
                        Some(stack) => stack.count = (stack.count + count).min(MOST as u32),
                        None if count > 0 => self.found.push(Stack::of(item, count)),
                        None => {}
                    }
                }
            }
        }
    }
}
