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
        // Most of a file is as it was, and splitting it into lines is what takes the time.
        let (start, end) = same_lines(self.now.as_bytes(), new.as_bytes());
        let [before, after] = [&self.now, &new].map(|text| text[start..text.len() - end].lines().collect::<Vec<_>>());
        let edits = edits(&before, &after, new.as_bytes()[..start].iter().filter(|&&byte| byte == b'\n').count());
        self.spare = std::mem::replace(&mut self.now, new).into_bytes();
        edits
    }
}

/// The bytes of the whole lines that both texts start with, and of those that they then end with.
fn same_lines(old: &[u8], new: &[u8]) -> (usize, usize) {
    const STRIDE: usize = 16;
    let is_same = |(old, new): &(&[u8], &[u8])| old == new;
    let same = STRIDE * old.chunks_exact(STRIDE).zip(new.chunks_exact(STRIDE)).take_while(is_same).count();
    let start = old[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let (old, new) = (&old[start..], &new[start..]);
    let same = STRIDE * old.rchunks_exact(STRIDE).zip(new.rchunks_exact(STRIDE)).take_while(is_same).count();
    (start, old[old.len() - same..].iter().position(|&byte| byte == b'\n').map_or(0, |at| same - at - 1))
}

/// Short edits, though not always the shortest, in time that is linear in the texts, which begin at line `at`.
fn edits(mut old: &[&str], mut new: &[&str], mut at: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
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
        assert_eq!(edits(&["#", " ", " ", "#"], &["#", "@", " ", "#"], 0), [Edit(1, 1, vec!["@".to_owned()])]);
    }

    #[test]
    fn the_edits_turn_any_text_into_any_other() {
        let (mut dice, mut text, mut copy) = (Stream::new(1, "edits"), Text::default(), Vec::<String>::new());
        for _ in 0..500 {
            let kinds = 1 + dice.below(400);
            let mut lines: Vec<String> = (0..dice.below(80)).map(|_| dice.below(kinds).to_string()).collect();
            if dice.below(2) == 0 {
                lines = [&copy[..copy.len() / 3], &lines[..lines.len() / 9], &copy[copy.len() / 2..]].concat();
            }
            let write = |out: &mut Vec<u8>| lines.iter().for_each(|line| out.extend(line.bytes().chain(*b"\n")));
            for Edit(at, out, into) in text.rewrite(write) {
                copy.splice(at..at + out, into);
            }
            assert_eq!(copy, lines);
        }
    }
}
