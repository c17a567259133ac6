//! Running bots as processes: their languages, their builds, their checkup, and the matches that they play, on this
//! machine or on a cluster.

pub(crate) mod batch;
pub(crate) mod bot;
pub(crate) mod checkup;
pub(crate) mod language;
mod loaded_bot;
pub(crate) mod position;
pub(crate) mod replay_file;
pub(crate) mod rerun;

pub(crate) use self::loaded_bot::LoadedBot;
