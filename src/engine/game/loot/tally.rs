//! Counts what many rolls of one table give one player.

use super::roll::{LootMemory, Roller, outcomes};
use crate::engine::ruleset::{Item, LootDrop, LootTable, Ref, Rules};
use crate::support::rng::Dice;

/// What many rolls of one table gave.
pub(crate) struct RollTally {
    times: u32,
    /// A count for each item by its index, and a last one for the rolls that gave nothing.
    records: Vec<ItemCount>,
}

/// How often one item came up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemCount {
    /// The rolls that gave it.
    pub(crate) rolls: u32,
    /// The most rolls in a row that did not.
    pub(crate) longest_drought: u32,
    /// The last round in which it came up, or 0.
    last: u32,
}

impl RollTally {
    /// Rolls `table` this many `times`. Each roll counts as a round.
    pub(crate) fn of(
        rules: &Rules,
        table: Ref<LootTable>,
        roller: Roller,
        times: u32,
        dice: &mut impl Dice,
    ) -> RollTally {
        let mut records = vec![ItemCount::default(); rules.items.len() + 1];
        let mut loot_memory = LootMemory::default();
        for round in 1..=times {
            let roller = Roller { round, ..roller };
            let found = roller.roll(rules, LootDrop { table, rolls: 1 }, &mut loot_memory, dice);
            for index in outcomes(&found, rules) {
                let record = &mut records[index];
                record.rolls += 1;
                record.longest_drought = record.longest_drought.max(round - record.last - 1);
                record.last = round;
            }
        }
        RollTally { times, records }
    }

    /// The count for `item`, or with `None` for the rolls that gave nothing.
    pub(crate) fn record(&self, item: Option<Ref<Item>>) -> ItemCount {
        let record = self.records[item.map_or(self.records.len() - 1, Ref::index)];
        ItemCount {
            longest_drought: record.longest_drought.max(self.times - record.last),
            ..record
        }
    }
}
