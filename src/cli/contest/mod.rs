//! The subcommands about contests of many matches.

mod compare;
mod evidence;
mod flags;
mod judge;
mod progress;
mod repeat;
mod report;
mod serve;
mod standings;
mod tournament;
mod worker;

use clap::Subcommand;

pub(in crate::cli) use self::flags::{ArenaFlags, ContestFlag};
pub(in crate::cli) use self::repeat::MatchCommands;
use crate::text::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    Tournament(Box<tournament::Args>),
    Standings(standings::Args),
    #[command(subcommand)]
    Judge(judge::Command),
    Serve(Box<serve::Args>),
    Invite(serve::InviteArgs),
    Compare(Box<compare::Args>),
    Worker(Box<worker::Args>),
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Tournament(flags) => tournament::run(*flags),
        Command::Standings(args) => standings::run(&args),
        Command::Judge(command) => judge::run(command),
        Command::Serve(args) => serve::run(*args),
        Command::Invite(args) => serve::invite(&args),
        Command::Compare(flags) => compare::run(*flags),
        Command::Worker(flags) => worker::run(*flags),
    }
}
