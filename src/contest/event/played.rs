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
    /// A hash that is the same for matches in which the same things were done, whatever their seeds.
    #[serde(with = "hex")]
    pub(crate) play: [u8; 32],
    /// Each bot's score, seat by seat.
    pub(crate) scores: Vec<Score>,
    /// The id of each further score that decides places under the match's rules, with its value seat by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) figures: Vec<(String, Vec<u32>)>,
}

/// How one bot finished a match.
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
    /// The size of the replay's file, or 0 if a ladder has dropped it.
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

        let mut figures = Vec::new();
        if let Some(first) = by_seat.first() {
            for (nth, (id, _)) in first.extra_figures().enumerate() {
                let values = by_seat
                    .iter()
                    .filter_map(|standing| standing.extra_figures().nth(nth));
                figures.push((id.clone(), values.map(|(_, value)| *value).collect()));
            }
        }
        Finish {
            rounds: outcome.rounds,
            digest: hash_bytes(&outcome.digest),
            play: hash_bytes(&outcome.play),
            scores: by_seat.into_iter().map(Score::of).collect(),
            figures,
        }
    }

    /// The value of the figure `id` for the bot in `seat`, if the match's rules have that figure.
    pub(crate) fn figure(&self, id: &str, seat: usize) -> Option<u32> {
        let (_, values) = self.figures.iter().find(|(figure, _)| figure == id)?;
        values.get(seat).copied()
    }
}

fn hash_bytes(hash: &str) -> [u8; 32] {
    hex::FromHex::from_hex(hash).expect("a digest is a SHA-256")
}

impl Score {
    fn of(standing: &Standing) -> Score {
        Score {
            place: standing.place,
            hp: standing.hp,
            dealt: standing.dealt,
            taken: standing.taken,
            faults: standing.faults,
            forfeit: standing.forfeit,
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
        let (seat, _) = firsts.next()?;
        if firsts.next().is_some() {
            return None;
        }
        Some(seat)
    }

    /// The bot that came first alone.
    pub(crate) fn winner(&self) -> Option<usize> {
        self.winning_seat().map(|seat| self.fixture.bots[seat])
    }

    /// The match as duels: each bot against each other, both ways round.
    pub(crate) fn duels(&self) -> impl Iterator<Item = Duel> {
        self.seats().flat_map(move |(bot, score)| {
            let rivals = self.seats().filter(move |&(rival, _)| rival != bot);
            rivals.map(move |(rival, rival_score)| Duel {
                bot,
                rival,
                points: duel_points(score.place, rival_score.place),
            })
        })
    }
}

/// How one bot of a match finished against one other.
pub(crate) struct Duel {
    pub(crate) bot: usize,
    pub(crate) rival: usize,
    /// What `bot` got: 1 if it finished ahead, ½ if level, and 0 if behind.
    pub(crate) points: f64,
}

fn duel_points(place: u32, rival_place: u32) -> f64 {
    match place.cmp(&rival_place) {
        Ordering::Less => 1.0,
        Ordering::Equal => 0.5,
        Ordering::Greater => 0.0,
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
    use super::{Finish, Fixture, MatchId, Played, Score};
    use crate::support::rng::{Dice, Stream};

    /// The match of `fixture`, ended with these `places` seat by seat.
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

    /// A finished match of `bots` on the first map.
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

    /// A random number between 0 and 1, which is never either.
    pub(crate) fn uniform(dice: &mut Stream) -> f64 {
        (dice.below(1 << 40) as f64 + 0.5) / (1u64 << 40) as f64
    }

    /// Places under the Plackett–Luce model: each strength, in log-odds, plus Gumbel noise.
    pub(crate) fn race(strengths: impl Iterator<Item = f64>, dice: &mut Stream) -> Vec<u32> {
        let runs: Vec<f64> = strengths
            .map(|strength| strength - (-uniform(dice).ln()).ln())
            .collect();
        runs.iter()
            .map(|run| 1 + runs.iter().filter(|&other| other > run).count() as u32)
            .collect()
    }
}
