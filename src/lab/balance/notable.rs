//! The matches of an experiment that are worth a look.

use std::collections::BTreeMap;

use super::report::ListedMatch;
use crate::engine::game::MatchSpec;
use crate::lab::experiment::Trial;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Notability {
    FirstFault,
    WorstLoss,
}

/// By bot and by what is notable in it.
#[derive(Default)]
pub(super) struct NotableMatches(BTreeMap<(usize, Notability), NotableMatch>);

struct NotableMatch {
    /// The lowest is kept. It ends with the match's number, so the order in which matches finish changes nothing.
    rank: (i64, u32, u32),
    id: u32,
    place: u32,
    spec: MatchSpec,
}

impl NotableMatches {
    /// `game` counts from 1.
    pub(super) fn add(&mut self, game: u32, trial: &Trial) {
        for standing in &trial.outcome.standings {
            let Some(seat) = trial.seat_of(standing.id) else {
                continue;
            };
            let mut offer = |why, rank| {
                let key = (trial.fixture.bots[seat], why);
                if self.0.get(&key).is_none_or(|kept| rank < kept.rank) {
                    let spec = trial.spec.clone();
                    self.0.insert(
                        key,
                        NotableMatch {
                            rank,
                            id: standing.id,
                            place: standing.place,
                            spec,
                        },
                    );
                }
            };
            if standing.faults > 0 {
                offer(Notability::FirstFault, (0, 0, game));
            }
            if standing.place > 1 {
                offer(
                    Notability::WorstLoss,
                    (-i64::from(standing.place), trial.outcome.rounds, game),
                );
            }
        }
    }

    pub(super) fn list(&self, name_of: impl Fn(usize) -> String) -> Vec<ListedMatch> {
        let listed = self.0.iter().map(|(&(bot, why), kept)| ListedMatch {
            game: kept.rank.2,
            bot: name_of(bot),
            why: if why == Notability::FirstFault {
                "first_fault"
            } else {
                "worst_loss"
            },
            id: kept.id,
            place: kept.place,
            command: String::new(),
            spec: kept.spec.clone(),
        });
        listed.collect()
    }
}
