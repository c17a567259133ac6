//! Tournaments: schedules, the store, ratings and reports.
//!
//! A [`Tournament`] finds the candidates (`intake`), tries them (`admission`), follows the `course` of its schedule, plays
//! what the `store` lacks, and writes the `report`. `verify` follows the same course, and checks it against the replays.

mod admission;
mod brief;
mod course;
mod event;
pub(crate) mod evidence;
mod field;
pub(crate) mod folder;
mod ids;
pub(crate) mod inspect;
mod intake;
pub(crate) mod judge;
mod played;
mod progress;
mod public_copy;
mod publish;
mod rating;
mod recorder;
mod recover;
pub(crate) mod report;
mod request;
mod rulings;
mod run;
mod schedule;
mod seal;
mod settle;
mod standings;
mod store;
mod superseded;
mod terms;
mod verify;

pub(crate) use brief::MatchBrief;
pub(crate) use event::{Contender, DueMatches, Event, EventKind, Lineup, Program};
pub(crate) use field::snapshot;
pub(crate) use ids::{MatchId, VersionId};
pub(crate) use intake::{PassedOver, roster_lines};
pub(crate) use played::Played;
pub(crate) use progress::{Notice, Progress, Silent, Task};
pub(crate) use public_copy::{is_zip, unzip, write_public_copy};
pub(crate) use publish::{Published, SiteWriter};
pub(crate) use recover::recover_terms;
pub(crate) use request::Request;
pub(crate) use rulings::{Ruling, RulingKind, checked_reason};
pub(crate) use run::Tournament;
pub(crate) use settle::ResolvedTerms;
pub(crate) use standings::Standings;
pub(crate) use terms::Entry;
pub(crate) use verify::{Verified, verify, verify_so_far};

/// The most bots in a tournament.
pub(crate) const MOST_ENTRIES: usize = 1000;
/// The most matches in a league.
const MOST_MATCHES: u64 = 5_000_000;
