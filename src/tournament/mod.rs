//! Tournaments: schedules, the store, ratings and reports.
//!
//! A [`Tournament`] finds the candidates (`intake`), tries them (`admission`), follows the `course` of its schedule, plays
//! what the `store` lacks, and writes the `report`. `verify` follows the same course, and checks it against the replays.

mod admission;
mod brief;
mod course;
pub(crate) mod evidence;
pub(crate) mod folder;
mod ids;
mod intake;
pub(crate) mod judge;
mod origins;
mod played;
mod progress;
mod publish;
mod rating;
mod recorder;
pub(crate) mod report;
mod request;
mod rulings;
mod run;
mod schedule;
mod seal;
mod standings;
mod store;
mod terms;
mod verify;

pub(crate) use brief::MatchBrief;
pub(crate) use ids::MatchId;
pub(crate) use intake::{PassedOver, roster_lines};
pub(crate) use played::Played;
pub(crate) use progress::{Notice, Progress, Task};
pub(crate) use publish::Published;
pub(crate) use request::Request;
pub(crate) use rulings::RulingKind;
pub(crate) use run::Tournament;
pub(crate) use standings::Standings;
pub(crate) use verify::{Verified, verify};

/// The most bots in a tournament.
pub(crate) const MOST_ENTRIES: usize = 1000;
/// The most matches in a league.
const MOST_MATCHES: u64 = 5_000_000;
