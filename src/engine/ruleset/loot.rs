//! Loot tables as data. The game rolls them.

use super::model::Item;
use super::rows::{Id, Ref};

#[derive(Clone, Debug)]
pub(crate) struct LootTable {
    pub(crate) id: Id,
    pub(crate) rows: Vec<LootRow>,
    pub(crate) memory: RollMemory,
    /// The lowest `share` that a row asks for, here or in a table that this one rolls.
    pub(crate) least_share: Option<u32>,
}

/// How a player's earlier rolls of a table bear on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RollMemory {
    None,
    /// Rows are drawn without replacement. Once the table is empty, it refills after this many rounds.
    Deplete {
        refresh: u32,
    },
    /// This row is never missed more than `limit` times in a row.
    Pity {
        row: usize,
        limit: u32,
    },
}

/// One outcome of a loot table.
#[derive(Clone, Debug)]
pub(crate) struct LootRow {
    pub(crate) prize: Prize,
    /// Its share of the draw, or `None` for a row that always drops.
    pub(crate) weight: Option<u32>,
    /// The least count that it gives.
    pub(crate) min: u32,
    /// The greatest count that it gives.
    pub(crate) max: u32,
    pub(crate) conditions: LootConditions,
}

/// What a row of a loot table gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prize {
    Nothing,
    /// These items, each with a count that the row's count multiplies.
    Items(Vec<(Ref<Item>, u32)>),
    /// Another table, which is rolled as many times as the row's count.
    Table(Ref<LootTable>),
}

/// The least values with which a row takes part in a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LootConditions {
    /// The level of the player.
    pub(crate) level: u32,
    /// The level of the chest or monster.
    pub(crate) source_level: u32,
    /// The player's share of the damage done to that monster, in percent.
    pub(crate) share: u32,
}
