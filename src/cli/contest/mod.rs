//! The subcommands about contests of many matches.

mod compare;
mod flags;
mod progress;
mod report;
mod standings;
mod tournament;
mod worker;

use clap::Subcommand;

pub(in crate::cli) use self::flags::{ArenaFlags, ContestFlag};
pub(in crate::cli) use self::tournament::verify_folder;
use crate::text::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    Tournament(Box<tournament::Args>),
    Standings(standings::Args),
    Compare(Box<compare::Args>),
    Worker(Box<worker::Args>),
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Tournament(flags) => tournament::run(*flags),
        Command::Standings(args) => standings::run(&args),
        Command::Compare(flags) => compare::run(*flags),
        Command::Worker(flags) => worker::run(*flags),
    }
}
