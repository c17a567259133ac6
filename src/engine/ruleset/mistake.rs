//! A mistake in a ruleset, before it is known where it was written.

use crate::support::text::Error;

/// What is wrong with a value, and how to mend it. The caller knows the file and the place.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mistake {
    pub(super) message: String,
    pub(super) help: String,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Mistake {
        Mistake {
            message: message.into(),
            help: help.into(),
        }
    }

    /// The mistake of using gold in a ruleset that has no such item.
    pub(super) fn no_gold() -> Mistake {
        Mistake::new(
            "there is no item `gold`",
            "add it to `items`, with the kind `misc`",
        )
    }

    /// Adds a second piece of advice to the help.
    pub(super) fn with_advice(self, advice: &str) -> Mistake {
        Mistake::new(self.message, format!("{}; {advice}", self.help))
    }

    /// An error that names no place.
    pub(super) fn into_error(self) -> Error {
        Error::new(self.message).help(self.help)
    }
}
