//! Positions with expectations, which are to a bot what tests are to any other program.

mod attempt;
mod expect;
mod file;
mod save;
mod suite;

pub(crate) use self::attempt::PositionReport;
pub(crate) use self::save::{PositionDraft, STAND_IN};
pub(crate) use self::suite::Suite;
