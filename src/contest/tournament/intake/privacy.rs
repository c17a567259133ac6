//! Keeping students' ids, addresses and file names out of what may be published.

use std::cmp::Reverse;

use super::{Candidate, Readiness};
use crate::runner::bot::name_at;
use crate::support::text::{hide_path, hide_path_in_any_form};

/// The length of the shortest word that is concealed. A shorter one would be found by chance in any sentence.
const SHORTEST_PRIVATE_WORD: usize = 3;

pub(super) fn looks_like_address(name: &str) -> bool {
    name.split_whitespace().any(|word| {
        word.split_once('@')
            .is_some_and(|(_, host)| host.contains('.'))
    })
}

/// Whether what a site gives as somebody's name is an e-mail address, or holds a student's number.
pub(super) fn looks_like_id(name: &str) -> bool {
    const LONGEST_PLAIN_NUMBER: usize = 4;
    looks_like_address(name)
        || name
            .split(|c: char| !c.is_ascii_digit())
            .any(|run| run.len() > LONGEST_PLAIN_NUMBER)
}

impl Candidate {
    /// `text` with `…` in place of its entrant's ids and addresses, and of the names of the items that they handed in.
    pub(in crate::contest::tournament) fn conceal(&self, text: &str) -> String {
        let mut words: Vec<&String> = self.private_words.iter().collect();
        words.retain(|word| word.len() >= SHORTEST_PRIVATE_WORD && !has_word(&self.name, word));
        words.sort_by_key(|word| Reverse(word.len()));
        let mut text = text.to_owned();
        for word in words {
            for start in word_starts(&text, word).into_iter().rev() {
                text.replace_range(start..start + word.len(), "…");
            }
        }
        text
    }

    /// Rewrites the reason why a listed candidate cannot be read, so that it speaks of the entry by its public name.
    pub(super) fn conceal_refusal(&mut self) {
        let Readiness::Refused(error) = &self.readiness else {
            return;
        };
        if self.owner.is_none() {
            return;
        }
        self.readiness = Readiness::Refused(
            error
                .clone()
                .map_text(|text| self.conceal(&self.without_path(text))),
        );
    }

    /// `text` with the candidate's public name in place of the path of its files.
    fn without_path(&self, text: &str) -> String {
        let path = self.path();
        if path.as_os_str().is_empty() {
            return text.to_owned();
        }
        let mut text = text
            .strip_prefix(&format!("{}: ", name_at(path)))
            .unwrap_or(text)
            .to_owned();
        hide_path_in_any_form(&mut text, path, &self.name);
        // Even a path of one word may be a student's id.
        hide_path(&mut text, path, &self.name);
        text
    }
}

fn has_word(text: &str, word: &str) -> bool {
    !word_starts(text, word).is_empty()
}

/// Where `text` has `word`, in any case of ASCII letters, with no letter or digit next to it.
fn word_starts(text: &str, word: &str) -> Vec<usize> {
    let text = text.to_ascii_lowercase();
    let mut starts = Vec::new();
    for (start, found) in text.match_indices(&word.to_ascii_lowercase()) {
        let before = &text[..start];
        let after = &text[start + found.len()..];
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            starts.push(start);
        }
    }
    starts
}
