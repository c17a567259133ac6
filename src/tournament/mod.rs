//! Tournaments: schedules, the store, ratings and reports.
//!
//! `run` finds the candidates (`intake`), tries them (`admission`), follows the format's `course`, plays what the
//! `store` lacks, and writes the `report`. `verify` follows the same course from the replays alone.

mod admission;
mod course;
mod folder;
mod intake;
mod played;
mod rating;
pub(crate) mod report;
mod request;
mod run;
mod schedule;
mod store;
mod terms;
mod verify;

pub(crate) use folder::{first_attempt_path, replay_path, snapshot_path};
pub(crate) use intake::{Deadline, PassedOver};
pub(crate) use request::Request;
pub(crate) use run::{Finished, Watcher, run};
pub(crate) use schedule::LARGEST_GROUP;
pub(crate) use terms::Format;
pub(crate) use verify::verify;

/// The most matches for each bot.
pub(crate) const MOST_GAMES: u32 = 1_000_000;
/// The most generated maps.
pub(crate) const MOST_GENERATED: u32 = 1000;
/// The most bots in a tournament.
const MOST_ENTRIES: usize = 1000;
/// The most matches in a league.
const MOST_MATCHES: u64 = 5_000_000;
