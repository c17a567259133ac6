//! How a personality does with one set of weights, and how two sets compare on the same matches.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::engine::ruleset::Weights;
use crate::lab::Rate;
use crate::lab::experiment::{Rotation, Trial};
use crate::lab::rate::{Count, Z};
use crate::runner::batch::{Fixture, Job};
use crate::support::pool::lock;
use crate::support::text::Result;

/// The results of one set of weights, match by match.
#[derive(Clone, Default)]
pub(super) struct Performance {
    /// Whether it won each match, by the match's number.
    won: BTreeMap<u32, bool>,
    /// How many of the rivals that it met it placed above.
    rivals_beaten: Count,
    signatures: HashSet<u64>,
}

/// The totals of a [`Performance`], which are all that a search needs to remember of it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Totals {
    wins: Count,
    rivals_beaten: Count,
    /// The number of matches that did not repeat another.
    distinct: usize,
}

/// A change in the share of matches won, with its interval at 95%.
#[derive(Serialize)]
pub(crate) struct Gain {
    pub(crate) share: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Performance {
    /// Plays each match of `rotation` in which its first bot has a seat, and gives that bot `weights`. `progress` is
    /// called for every match of the rotation.
    pub(super) fn measure(
        rotation: &Rotation,
        weights: Weights,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Performance> {
        let performance = Mutex::new(Performance::default());
        rotation.play(
            || (),
            |fixture, job| {
                progress();
                set_weights(fixture, job, weights)
            },
            |game, trial, ()| {
                lock(&performance).add(game, trial);
                Ok(())
            },
        )?;
        Ok(std::mem::take(&mut *lock(&performance)))
    }

    fn add(&mut self, game: u32, trial: &Trial) {
        let Some(seat) = tuned_seat(&trial.fixture) else {
            return;
        };
        self.won.insert(game, trial.winner() == Some(seat));
        self.signatures.insert(trial.signature);

        let tuned = trial.standing(seat);
        for rival in &trial.outcome.standings {
            if rival.id != tuned.id {
                self.rivals_beaten.add(rival.place > tuned.place);
            }
        }
    }

    pub(super) fn totals(&self) -> Totals {
        let mut wins = Count::default();
        for &won in self.won.values() {
            wins.add(won);
        }
        Totals {
            wins,
            rivals_beaten: self.rivals_beaten,
            distinct: self.signatures.len(),
        }
    }

    /// The paired difference from `old`, which played the same matches. Half a match is added to each of the four
    /// outcomes (Agresti and Min), so that a handful of matches proves nothing.
    pub(super) fn gain_over(&self, old: &Performance) -> Gain {
        let mut gained = 0;
        let mut lost = 0;
        for (&new_won, &old_won) in self.won.values().zip(old.won.values()) {
            gained += u32::from(new_won && !old_won);
            lost += u32::from(old_won && !new_won);
        }

        let after = self.totals();
        let before = old.totals();
        let distinct_share = after.distinct_share().max(before.distinct_share());
        let gained = f64::from(gained) * distinct_share + 0.5;
        let lost = f64::from(lost) * distinct_share + 0.5;
        let games = self.won.len() as f64 * distinct_share + 2.0;

        let difference = gained - lost;
        let margin = Z * (gained + lost - difference.powi(2) / games).sqrt();
        Gain {
            share: after.wins().share - before.wins().share,
            low: ((difference - margin) / games).clamp(-1.0, 1.0),
            high: ((difference + margin) / games).clamp(-1.0, 1.0),
        }
    }
}

impl Totals {
    pub(super) fn wins(&self) -> Rate {
        self.wins.rate(self.distinct_share())
    }

    /// The share of the rivals that it placed above.
    pub(super) fn share_beaten(&self) -> f64 {
        self.rivals_beaten.rate(1.0).share
    }

    fn distinct_share(&self) -> f64 {
        self.distinct.max(1) as f64 / f64::from(self.wins.of.max(1))
    }
}

/// The seat of the experiment's first bot, unless it sits this match out.
fn tuned_seat(fixture: &Fixture) -> Option<usize> {
    fixture.bots.iter().position(|&bot| bot == 0)
}

/// Gives the tuned bot `weights` in `job`. Returns false if it sits the match out.
fn set_weights(fixture: &Fixture, job: &mut Job, weights: Weights) -> bool {
    let Some(seat) = tuned_seat(fixture) else {
        return false;
    };
    job.bots[seat].set_weights(weights);
    true
}
