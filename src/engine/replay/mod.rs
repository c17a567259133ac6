//! The referee's records on disk: writing, reading, verifying and telling them.

pub(crate) mod account;
mod compare;
mod format;
mod lines;
mod places;
mod read;
mod redact;
mod story;
mod write;

pub(crate) use places::edge;
pub use read::Replay;
pub(crate) use redact::{Audience, Disclosure, public, redacted};
pub(crate) use story::{Sentence, Story};
pub(crate) use write::Writer;

#[cfg(test)]
mod tests {
    mod chaos;
}
