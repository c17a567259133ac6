//! `bot test` and `bot position`: positions with expectations, which are to a bot what tests are to any other program.
//!
//! Start at `suite`, which finds the positions' files. [`crate::runner::position`] reads and plays them.

mod attempt;
mod examiner;
mod save;
mod suite;

pub(crate) use self::attempt::PositionReport;
pub(crate) use self::save::PositionDraft;
pub(crate) use self::suite::Suite;
