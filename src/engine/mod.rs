//! The game itself: rules, maps, built-in bots, a match that can be stepped, and the replay format.
//!
//! Nothing here starts a process or a thread, reads a clock, or opens a socket or a database. So the same seed and the
//! same commands give the same match on every machine.

pub(crate) mod ai;
pub(crate) mod game;
pub(crate) mod map;
pub(crate) mod player;
pub(crate) mod protocol;
pub(crate) mod referee;
pub(crate) mod replay;
pub(crate) mod ruleset;
pub mod sim;
pub(crate) mod spec;
