//! The subcommands that run experiments: `balance` and `tune`. Start with the `run` of either. `flags` has the flags
//! that they share, and `chart` draws their bar charts.

pub(super) mod balance;
mod chart;
mod flags;
pub(super) mod tune;
