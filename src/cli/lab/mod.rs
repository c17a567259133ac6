//! The subcommands that are the experiments on rulesets.

mod balance;
mod chart;
mod flags;
mod tune;
mod tune_params;

use clap::Subcommand;

use crate::text::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    Balance(balance::Args),
    Tune(tune::Args),
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Balance(args) => balance::run(args),
        Command::Tune(args) => tune::run(args),
    }
}
