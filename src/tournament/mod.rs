//! Tournaments: schedules, the store, ratings and reports.
//!
//! A [`Tournament`] finds the candidates (`intake`), tries them (`admission`), follows the `course` of its schedule, plays
//! what the `store` lacks, and writes the `report`. `verify` follows the same course, and checks it against the replays.

mod admission;
mod course;
pub(crate) mod folder;
mod ids;
mod intake;
mod played;
mod progress;
mod rating;
pub(crate) mod report;
mod request;
mod run;
mod schedule;
mod store;
mod terms;
mod verify;

pub(crate) use ids::MatchId;
pub(crate) use intake::PassedOver;
pub(crate) use played::Played;
pub(crate) use progress::{Notice, Progress, Task};
pub(crate) use request::Request;
pub(crate) use run::{Tournament, standings};
pub(crate) use verify::verify;

/// The most bots in a tournament.
const MOST_ENTRIES: usize = 1000;
/// The most matches in a league.
const MOST_MATCHES: u64 = 5_000_000;
