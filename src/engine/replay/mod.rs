//! The referee's records on disk: writing, reading, verifying and telling them.
//!
//! Start at `format`, which is the JSON of each line, and then `read`, which verifies a replay by playing it again.

pub(crate) mod account;
mod compare;
mod format;
mod lines;
mod places;
mod read;
mod redact;
mod story;
mod take_up;
mod write;

pub(crate) use places::place_reason;
pub use read::Replay;
pub(crate) use redact::{Audience, Disclosure, public, redacted};
pub(crate) use story::{Sentence, Story};
pub(crate) use take_up::ReplayedCall;
pub(crate) use write::Writer;

#[cfg(test)]
mod tests {
    mod chaos;
}
