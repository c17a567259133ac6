//! The referee's records on disk: writing, reading, verifying and telling them.

pub(crate) mod account;
mod compare;
pub(crate) mod extract;
pub(crate) mod finder;
mod fork;
mod format;
mod lines;
mod places;
mod read;
mod redact;
mod rerun;
mod sequel;
mod story;
mod write;

pub(crate) use fork::{Fork, is_in_play};
pub(crate) use places::edge;
pub use read::Replay;
pub(crate) use redact::{Audience, Disclosure, public, redacted};
pub(crate) use rerun::{Rerun, RerunRole};
pub(crate) use sequel::Sequel;
pub(crate) use story::{Sentence, Story};
pub(crate) use write::Writer;

#[cfg(test)]
mod tests {
    mod chaos;
}
