//! The tools of bot authors and map makers: a starter to copy, a bot's checkup and its positions, and a map's survey.

pub(crate) mod checkup;
pub(crate) mod position;
mod starter;
pub(crate) mod survey;

pub(crate) use self::starter::Starter;
