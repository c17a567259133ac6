//! A regular expression of a language's row. It is compiled when it is first used, since most never are.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Pattern {
    text: String,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Pattern {
        Pattern {
            text,
            compiled: OnceLock::new(),
        }
    }
}

impl Pattern {
    /// Whether the row leaves it out. It then matches nothing.
    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Why the text is no regular expression, if it is none.
    pub(super) fn error(&self) -> Option<&regex::Error> {
        self.compiled().as_ref().err()
    }

    fn compiled(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| Regex::new(&self.text))
    }

    /// The compiled expression, unless the pattern is empty or invalid.
    pub(crate) fn regex(&self) -> Option<&Regex> {
        if self.is_empty() {
            None
        } else {
            self.compiled().as_ref().ok()
        }
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// What the groups capture, in each match.
    pub(crate) fn captures<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let Some(regex) = self.regex() else {
            return Vec::new();
        };
        let mut captured = Vec::new();
        for found in regex.captures_iter(text) {
            captured.extend(found.iter().skip(1).flatten().map(|group| group.as_str()));
        }
        captured
    }
}
