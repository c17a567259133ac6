//! A match as the schedules, the ratings and the reports see it. A bot is its index in the order of entry.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::ids::MatchId;
use crate::engine::game::Standing;
use crate::engine::referee::Outcome;
use crate::runner::batch::Fixture;

/// How a match ended. The database keeps it as JSON, so a field that is added needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Finish {
    pub(crate) rounds: u32,
    #[serde(with = "hex")]
    pub(crate) digest: [u8; 32],
    /// The same for matches in which the same things were done, whatever their seeds.
    #[serde(with = "hex")]
    pub(crate) play: [u8; 32],
    /// Seat by seat.
    pub(crate) scores: Vec<Score>,
    /// What else decides places under its rules, each with its value seat by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) figures: Vec<(String, Vec<u32>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) place: u32,
    pub(crate) hp: u32,
    pub(crate) dealt: u32,
    pub(crate) taken: u32,
    pub(crate) faults: u32,
    pub(crate) forfeit: bool,
}

/// A match that counts.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub(crate) number: MatchId,
    pub(crate) fixture: Fixture,
    pub(crate) finish: Finish,
    /// Whether a first attempt was set aside as the machine's fault.
    pub(crate) second_attempt: bool,
    /// It is 0 if a ladder has dropped the replay.
    pub(crate) replay_bytes: u64,
    /// Whether its seed was drawn for it alone, and does not follow from the tournament's.
    pub(crate) has_drawn_seed: bool,
    /// Whether a judge has ruled that it counts for nothing.
    pub(crate) is_void: bool,
}

impl Finish {
    pub(crate) fn of(outcome: &Outcome) -> Finish {
        let mut by_seat: Vec<&Standing> = outcome.standings.iter().collect();
        by_seat.sort_by_key(|standing| standing.id);
        let score = |standing: &&Standing| {
            let Standing {
                place,
                hp,
                dealt,
                taken,
                faults,
                forfeit,
                ..
            } = **standing;
            Score {
                place,
                hp,
                dealt,
                taken,
                faults,
                forfeit,
            }
        };
        let values = |nth| {
            by_seat
                .iter()
                .filter_map(|standing| Some(standing.further_figures().nth(nth)?.1))
                .collect()
        };
        let figures = by_seat
            .iter()
            .take(1)
            .flat_map(|first| first.further_figures())
            .enumerate();
        let bytes = |hash: &str| hex::FromHex::from_hex(hash).expect("a digest is a SHA-256");
        Finish {
            rounds: outcome.rounds,
            digest: bytes(&outcome.digest),
            play: bytes(&outcome.play),
            scores: by_seat.iter().map(score).collect(),
            figures: figures
                .map(|(nth, (id, _))| (id.clone(), values(nth)))
                .collect(),
        }
    }
}

impl Played {
    /// Whether a ladder has removed its replay to save room.
    pub(crate) fn is_dropped(&self) -> bool {
        self.replay_bytes == 0
    }

    /// Each bot with its score, seat by seat.
    pub(crate) fn seats(&self) -> impl Iterator<Item = (usize, &Score)> + Clone {
        self.fixture.bots.iter().copied().zip(&self.finish.scores)
    }

    /// The seat that came first alone. A shared first place is nobody's win.
    pub(crate) fn winning_seat(&self) -> Option<usize> {
        let mut firsts = self
            .finish
            .scores
            .iter()
            .enumerate()
            .filter(|(_, score)| score.place == 1);
        firsts
            .next()
            .filter(|_| firsts.next().is_none())
            .map(|(seat, _)| seat)
    }

    pub(crate) fn winner(&self) -> Option<usize> {
        self.winning_seat().map(|seat| self.fixture.bots[seat])
    }

    /// Each bot against each other, both ways round, with what the first got: 1 ahead, ½ level, 0 behind.
    pub(crate) fn duels(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.seats().flat_map(move |(bot, own)| {
            self.seats()
                .filter(move |&(rival, _)| rival != bot)
                .map(move |(rival, theirs)| {
                    let points = match own.place.cmp(&theirs.place) {
                        Ordering::Less => 1.0,
                        Ordering::Equal => 0.5,
                        Ordering::Greater => 0.0,
                    };
                    (bot, rival, points)
                })
        })
    }
}

/// A game, and how many matches were that same game: the same bots doing the same things from the same seats.
#[derive(Clone, Copy)]
pub(crate) struct Distinct<'a> {
    pub(crate) first: &'a Played,
    pub(crate) times: u32,
}

/// The distinct games among `matches`, in the order of their first appearance.
pub(crate) fn distinct(matches: &[Played]) -> Vec<Distinct<'_>> {
    let mut games: Vec<Distinct> = Vec::new();
    let mut known = std::collections::HashMap::new();
    for first in matches {
        let index = *known
            .entry((&first.fixture.bots, &first.finish.play))
            .or_insert(games.len());
        match games.get_mut(index) {
            Some(game) => game.times += 1,
            None => games.push(Distinct { first, times: 1 }),
        }
    }
    games
}

/// Matches whose results are made up, for the tests of what works on results.
#[cfg(test)]
pub(crate) mod simulated {
    use super::*;
    use crate::support::rng::{Dice, Stream};

    pub(crate) fn finished(fixture: Fixture, places: &[u32]) -> Played {
        let scores = places
            .iter()
            .map(|&place| Score {
                place,
                ..Score::default()
            })
            .collect();
        let play = std::array::from_fn(|at| fixture.seed.to_le_bytes()[at % 8]);
        let finish = Finish {
            rounds: 1,
            digest: [0; 32],
            play,
            scores,
            figures: Vec::new(),
        };
        Played {
            number: MatchId(fixture.seed),
            fixture,
            finish,
            second_attempt: false,
            replay_bytes: 0,
            has_drawn_seed: false,
            is_void: false,
        }
    }

    pub(crate) fn game(seed: u64, bots: &[usize], places: &[u32]) -> Played {
        let order = (0..bots.len()).collect();
        finished(
            Fixture {
                map: 0,
                seed,
                bots: bots.to_vec(),
                order,
                sudden_death: false,
            },
            places,
        )
    }

    pub(crate) fn uniform(dice: &mut Stream) -> f64 {
        (dice.below(1 << 40) as f64 + 0.5) / (1u64 << 40) as f64
    }

    /// Places under the Plackett–Luce model: each strength, in log-odds, plus Gumbel noise.
    pub(crate) fn race(strengths: impl Iterator<Item = f64>, dice: &mut Stream) -> Vec<u32> {
        let runs: Vec<f64> = strengths
            .map(|strength| strength - (-uniform(dice).ln()).ln())
            .collect();
        runs.iter()
            .map(|own| 1 + runs.iter().filter(|&other| other > own).count() as u32)
            .collect()
    }
}
