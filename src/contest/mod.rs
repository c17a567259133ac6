//! Ranking bots: the organiser's `terms`, the folder of one `event`, and the two ways to fill such folders.
//!
//! A `tournament` takes entries from files and plays one event to its end. A `live` contest takes uploads, and plays a
//! ladder and a final.

mod database;
pub(crate) mod event;
pub(crate) mod live;
pub(crate) mod terms;
pub(crate) mod tournament;
