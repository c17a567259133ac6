//! A file that changes a little from call to call, kept as its changes.

use serde::Serialize;

/// How many lines ahead, in both texts together, a match is looked for after a difference.
const REACH: usize = 24;

/// At this line, take out this many lines and put these in. Each edit counts lines after those before it are made.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct Edit(usize, usize, Vec<String>);

#[derive(Default)]
pub(super) struct Text {
    now: String,
    spare: Vec<u8>,
}

impl Text {
    /// Replaces the text with what `write` appends, and tells how it changed.
    pub(super) fn rewrite(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Vec<Edit> {
        self.spare.clear();
        write(&mut self.spare);
        if self.spare == self.now.as_bytes() {
            return Vec::new();
        }
        let new = String::from_utf8(std::mem::take(&mut self.spare)).unwrap_or_default();
        let edits = edits(&self.now.lines().collect::<Vec<_>>(), &new.lines().collect::<Vec<_>>());
        self.spare = std::mem::replace(&mut self.now, new).into_bytes();
        edits
    }
}

/// Short edits, though not always the shortest, in time that is linear in the texts.
fn edits(mut old: &[&str], mut new: &[&str]) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), 0);
    loop {
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        (old, new, at) = (&old[same..], &new[same..], at + same);
        if old.is_empty() && new.is_empty() {
            return edits;
        }
        // One line for another comes first, since the rows of a map are often alike.
        let nearby = (1..=REACH).flat_map(|both| (0..=both).map(move |out| (out, both - out)));
        let meets =
            |&(out, into): &(usize, usize)| out <= old.len() && into <= new.len() && old.get(out) == new.get(into);
        let (out, into) =
            [(1, 1)].into_iter().chain(nearby).find(meets).unwrap_or((old.len().min(REACH), new.len().min(REACH)));
        edits.push(Edit(at, out, new[..into].iter().map(|&line| line.to_owned()).collect()));
        (old, new, at) = (&old[out..], &new[into..], at + into);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::{Dice, Stream};

    #[test]
    fn a_changed_row_is_one_edit() {
        assert_eq!(edits(&["#", " ", " ", "#"], &["#", "@", " ", "#"]), [Edit(1, 1, vec!["@".to_owned()])]);
    }

    #[test]
    fn the_edits_turn_any_text_into_any_other() {
        let (mut dice, mut text, mut copy) = (Stream::new(1, "edits"), Text::default(), Vec::new());
        for _ in 0..500 {
            let kinds = 1 + dice.below(400);
            let lines: Vec<String> = (0..dice.below(80)).map(|_| dice.below(kinds).to_string()).collect();
            let write = |out: &mut Vec<u8>| lines.iter().for_each(|line| out.extend(line.bytes().chain(*b"\n")));
            for Edit(at, out, into) in text.rewrite(write) {
                copy.splice(at..at + out, into);
            }
            assert_eq!(copy, lines);
        }
    }
}
