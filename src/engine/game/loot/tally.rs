//! Counts what many rolls of one table give one player.

use super::roll::{Recall, Roller, outcomes};
use crate::engine::ruleset::{Hoard, Item, LootTable, Ref, Rules};
use crate::support::rng::Dice;

pub(crate) struct RollTally {
    times: u32,
    /// By item, and last for the rolls that gave nothing.
    records: Vec<ItemCount>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemCount {
    /// The rolls that gave it.
    pub(crate) rolls: u32,
    /// The most rolls in a row that did not.
    pub(crate) longest_drought: u32,
    last: u32,
}

impl RollTally {
    /// Each roll counts as a round.
    pub(crate) fn of(
        rules: &Rules,
        table: Ref<LootTable>,
        roller: Roller,
        times: u32,
        dice: &mut impl Dice,
    ) -> RollTally {
        let mut records = vec![ItemCount::default(); rules.items.len() + 1];
        let mut recall = Recall::default();
        for round in 1..=times {
            let found = Roller { round, ..roller }.roll(
                rules,
                Hoard { table, rolls: 1 },
                &mut recall,
                dice,
            );
            for index in outcomes(&found, rules) {
                let ItemCount {
                    rolls,
                    longest_drought,
                    last,
                } = records[index];
                records[index] = ItemCount {
                    rolls: rolls + 1,
                    longest_drought: longest_drought.max(round - last - 1),
                    last: round,
                };
            }
        }
        RollTally { times, records }
    }

    /// Of an item, or of nothing.
    pub(crate) fn record(&self, item: Option<Ref<Item>>) -> ItemCount {
        let record = self.records[item.map_or(self.records.len() - 1, Ref::index)];
        ItemCount {
            longest_drought: record.longest_drought.max(self.times - record.last),
            ..record
        }
    }
}
