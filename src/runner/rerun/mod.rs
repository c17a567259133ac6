//! Running a replay's bots again: to see whether they answer as recorded, or to play on from one of its calls.
//!
//! `finder` finds the bots that played, and `compare_calls` checks them against the replay. A [`Fork`] is a replay at one
//! of its calls, and a [`Continuation`] chooses who plays on from there.

mod compare_calls;
mod continuation;
pub(crate) mod extract;
pub(crate) mod finder;
mod fork;

pub(crate) use self::compare_calls::{Rerun, RerunRole};
pub(crate) use self::continuation::Continuation;
pub(crate) use self::fork::{Fork, is_in_play};
