//! Rolling loot tables, working out their odds, and generating monsters from parts.
//!
//! Start at `roll`, which is what a match uses. `generate` builds monsters. The rest serve the `loot` command: `tally`
//! counts real rolls, `odds` works out the chances, and `chain` does so where one roll depends on earlier ones.

mod chain;
mod generate;
mod odds;
mod roll;
mod tally;
#[cfg(test)]
mod tests;

pub(super) use generate::generate;
pub(crate) use odds::{Chances, Odds};
pub(crate) use roll::{LootMemory, Roller};
pub(crate) use tally::RollTally;
