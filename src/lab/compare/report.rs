//! What a comparison found. The fields are those of `--json`.

use serde::Serialize;

use super::Verdict;
use crate::engine::game::MatchSpec;

/// The verdict of a comparison, and the games behind it.
#[derive(Default, Serialize)]
pub(crate) struct ComparisonReport {
    pub(crate) verdict: Verdict,
    pub(crate) games: u32,
    /// The number of games that did not repeat another.
    pub(crate) distinct: usize,
    pub(crate) seed: u64,
    /// The number of games in which the new bot placed higher than the old.
    pub(crate) gained: u32,
    /// The number of games in which the new bot placed lower.
    pub(crate) lost: u32,
    pub(crate) new: ComparedBot,
    pub(crate) old: ComparedBot,
    pub(crate) changed: Vec<Change>,
    /// Whether the comparison stopped because its games kept repeating.
    #[serde(skip)]
    pub(crate) exhausted: bool,
}

/// The totals of one of the two bots.
#[derive(Default, Serialize)]
pub(crate) struct ComparedBot {
    pub(crate) name: String,
    pub(crate) wins: u32,
    pub(crate) faults: u64,
    pub(crate) first_fault: Option<String>,
}

/// A game in which the two bots placed differently.
#[derive(Serialize)]
pub(crate) struct Change {
    pub(crate) game: u32,
    pub(crate) map: String,
    pub(crate) seed: u64,
    pub(crate) id: u32,
    pub(crate) order: Vec<u32>,
    pub(crate) against: Vec<String>,
    pub(crate) new_place: u32,
    pub(crate) old_place: u32,
    /// The commands that play its two matches again. They are empty until the command line fills them in.
    pub(crate) new_command: String,
    pub(crate) old_command: String,
    /// The new bot's match, and then the old one's.
    #[serde(skip)]
    pub(crate) specs: [MatchSpec; 2],
    /// Whether the new bot did better in this game.
    #[serde(skip)]
    pub(crate) gained: bool,
}
