//! The subcommands that are the experiments on rulesets.

pub(super) mod balance;
mod chart;
mod flags;
pub(super) mod tune;
mod tune_params;
