//! The subcommands about contests of many matches.

pub(super) mod compare;
mod evidence;
mod flags;
pub(super) mod judge;
mod progress;
mod repeat;
mod report;
pub(super) mod serve;
pub(super) mod standings;
pub(super) mod tournament;
pub(super) mod worker;

pub(in crate::cli) use self::flags::{ArenaFlags, ContestFlag};
pub(in crate::cli) use self::repeat::MatchCommands;
