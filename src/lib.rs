//! The GameMaster for Scriptbot-style arenas: turn-based fights between bots on an ASCII map.
//!
//! The `scriptbot` command runs bots as processes. This library is the same referee for players written in Rust:
//!
//! ```
//! use scriptbot::{Answer, Command, Direction, Error, Map, Match, Player, Ruleset, Seat, View};
//!
//! struct Bully;
//!
//! impl Player for Bully {
//!     fn answer(&mut self, view: &View<'_>) -> Result<Answer, Error> {
//!         let cornered = view.map_file().contains("@2");
//!         Ok(if cornered { Command::push(Direction::East, 9) } else { Command::walk(Direction::East, 9) }.into())
//!     }
//! }
//!
//! let rules = Ruleset::load("classic")?;
//! let map = Map::parse("plank", "########\n#1  2 !#\n########", &rules)?;
//! let outcome = Match::new(&map, &rules, 7)
//!     .seat(Seat::new("bully", Bully))
//!     .seat(Seat::builtin("idle", &rules)?)
//!     .play()?;
//!
//! assert_eq!((outcome.standings[0].name.as_str(), outcome.standings[0].dealt), ("bully", 10));
//! # Ok::<(), Error>(())
//! ```
//!
//! [`Game`] steps a match by hand, [`Match::record`] keeps a replay, and [`Replay`] reads and verifies one.

mod ai;
mod assets;
mod batch;
mod bot;
#[doc(hidden)]
pub mod cli;
mod game;
mod interrupt;
mod lab;
mod language;
mod map;
mod player;
mod protocol;
mod referee;
mod replay;
mod rng;
mod ruleset;
#[allow(unsafe_code)]
mod sandbox;
mod text;
mod tournament;
mod workshop;

pub use game::{Game, Standing, View};
pub use map::Map;
pub use player::Player;
pub use protocol::{Answer, Command, Direction, Fault, InvalidCommand};
pub use referee::{Match, Outcome, Seat};
pub use replay::Replay;
pub use ruleset::Ruleset;
pub use text::Error;
