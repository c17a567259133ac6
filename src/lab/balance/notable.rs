//! The matches of an experiment that a bot's author may want to see: its first fault, and its worst loss.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::report::ListedMatch;
use crate::engine::game::{MatchSpec, Standing};
use crate::lab::experiment::Trial;

/// Why a match is listed for a bot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    FirstFault,
    WorstLoss,
}

/// The match that is listed for each bot and reason. A bot is its index in the experiment.
#[derive(Default)]
pub(super) struct NotableMatches(BTreeMap<(usize, Reason), NotableMatch>);

struct NotableMatch {
    rank: Rank,
    /// The bot's id as a player in this match.
    id: u32,
    place: u32,
    spec: MatchSpec,
}

/// Orders the matches that have the same reason, of which the lowest is listed. The match's number breaks ties, so the
/// order in which matches finish changes nothing.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    place: Reverse<u32>,
    rounds: u32,
    game: u32,
}

impl NotableMatches {
    /// Considers the match numbered `game`, from 1, for each of its bots.
    pub(super) fn add(&mut self, game: u32, trial: &Trial) {
        for standing in &trial.outcome.standings {
            if standing.faults > 0 {
                let rank = Rank {
                    game,
                    ..Rank::default()
                };
                self.offer(Reason::FirstFault, rank, standing, trial);
            }
            if standing.place > 1 {
                let rank = Rank {
                    place: Reverse(standing.place),
                    rounds: trial.outcome.rounds,
                    game,
                };
                self.offer(Reason::WorstLoss, rank, standing, trial);
            }
        }
    }

    /// Lists `trial` for the bot of `standing`, unless a match of a lower rank is listed for the same reason.
    fn offer(&mut self, reason: Reason, rank: Rank, standing: &Standing, trial: &Trial) {
        let Some(seat) = trial.seat_of(standing.id) else {
            return;
        };
        let key = (trial.fixture.bots[seat], reason);
        if self.0.get(&key).is_none_or(|listed| rank < listed.rank) {
            let notable = NotableMatch {
                rank,
                id: standing.id,
                place: standing.place,
                spec: trial.spec.clone(),
            };
            self.0.insert(key, notable);
        }
    }

    /// The matches, bot by bot. `name_of` gives the name of the bot at an index.
    pub(super) fn list(&self, name_of: impl Fn(usize) -> String) -> Vec<ListedMatch> {
        let mut listed = Vec::new();
        for (&(bot, reason), notable) in &self.0 {
            let why = match reason {
                Reason::FirstFault => "first_fault",
                Reason::WorstLoss => "worst_loss",
            };
            listed.push(ListedMatch {
                game: notable.rank.game,
                bot: name_of(bot),
                why,
                id: notable.id,
                place: notable.place,
                command: String::new(),
                spec: notable.spec.clone(),
            });
        }
        listed
    }
}
