//! Rolling loot tables, working out their odds, and generating monsters from parts.

mod chain;
mod generate;
mod odds;
mod roll;
mod tally;
#[cfg(test)]
mod tests;

pub(super) use generate::generate;
pub(crate) use odds::{Chances, Odds};
pub(crate) use roll::{Recall, Roller};
pub(crate) use tally::RollTally;
