//! Running a replay's bots again: to see whether they answer as recorded, or to play on from one of its calls.

mod compare_calls;
pub(crate) mod extract;
pub(crate) mod finder;
mod fork;
mod sequel;

pub(crate) use self::compare_calls::{Rerun, RerunRole};
pub(crate) use self::fork::{Fork, is_in_play};
pub(crate) use self::sequel::Sequel;
