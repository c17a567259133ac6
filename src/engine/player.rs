//! Whatever answers a call: a process, a built-in bot, a person, or code of your own.

use crate::engine::game::{Standing, View};
use crate::engine::protocol::Answer;
use crate::support::text::Result;

/// A bot in a match.
pub trait Player {
    /// Answers one call. A bad answer is a fault and the match goes on; an `Err` stops the match.
    fn answer(&mut self, view: &View<'_>) -> Result<Answer>;

    /// Tells the player the `standings` of a match that it has finished as player `id`. A process returns what it
    /// answered.
    #[doc(hidden)]
    fn hear_result(&mut self, _id: u32, _standings: &[Standing]) -> Result<Option<Answer>> {
        Ok(None)
    }
}
