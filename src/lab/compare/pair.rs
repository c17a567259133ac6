//! One game of a comparison: the same match, played once by each of the two bots.

use super::{NEW, OLD};
use crate::engine::game::{MatchSpec, Standing};
use crate::runner::batch::Attempts;

/// The two matches of one game. Side 0 is the new bot's, and side 1 is the old one's.
pub(in crate::lab) struct Pair {
    pub(super) specs: [MatchSpec; 2],
    /// The player's id, which is the same for the two bots.
    pub(super) id: u32,
    /// The outcomes and the replays. The replays are empty unless they are to be kept.
    pub(super) results: [Attempts<Vec<u8>>; 2],
}

impl Pair {
    /// The new bot's share of its rivals beaten, less the old one's.
    pub(in crate::lab) fn gain(&self) -> f64 {
        self.share_beaten(NEW) - self.share_beaten(OLD)
    }

    /// The number of faults that the bot of `side` made.
    pub(in crate::lab) fn faults(&self, side: usize) -> u32 {
        self.standing(side).faults
    }

    /// The first fault that the bot of `side` made, in words.
    pub(in crate::lab) fn first_fault(&self, side: usize) -> Option<String> {
        let outcome = &self.results[side].outcome;
        outcome.describe_first_fault(self.id, &self.specs[NEW].ruleset)
    }

    pub(super) fn place(&self, side: usize) -> u32 {
        self.standing(side).place
    }

    /// Whether the bot of `side` placed above all its rivals.
    pub(super) fn has_won(&self, side: usize) -> bool {
        let place = self.place(side);
        self.rivals(side).all(|rival| rival.place > place)
    }

    /// The share of its rivals that the bot of `side` placed above. A tie counts as half.
    fn share_beaten(&self, side: usize) -> f64 {
        let place = self.place(side);
        let beaten = self
            .rivals(side)
            .filter(|rival| rival.place > place)
            .count();
        let tied = self
            .rivals(side)
            .filter(|rival| rival.place == place)
            .count();
        (2 * beaten + tied) as f64 / (2 * self.rivals(side).count()) as f64
    }

    fn standing(&self, side: usize) -> &Standing {
        let mut standings = self.results[side].outcome.standings.iter();
        standings
            .find(|standing| standing.id == self.id)
            .expect("every player has a standing")
    }

    fn rivals(&self, side: usize) -> impl Iterator<Item = &Standing> {
        let standings = self.results[side].outcome.standings.iter();
        standings.filter(|standing| standing.id != self.id)
    }
}
