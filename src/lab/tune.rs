//! A search for better weights for one personality, and a test of what it found on matches that it never saw.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use serde::Serialize;

use super::experiment::{Rotation, Trial};
use super::rate::{Count, Z};
use super::{Experiment, Rate};
use crate::engine::ai::{self, Builtin};
use crate::engine::ruleset::{Ruleset, Weights};
use crate::engine::spec::BotSpec;
use crate::runner::batch::{Fixture, Job};
use crate::support::pool::lock;
use crate::support::rng;
use crate::support::text::{Error, Result, suggest};

const FIRST_STEP: i32 = 80;
const LAST_STEP: i32 = 5;

pub(crate) struct Tuning {
    /// The matches that each candidate plays. Its first bot is the one that is tuned.
    pub(crate) experiment: Experiment,
    pub(crate) weights: Weights,
    /// The most sets of weights that are tried, the first included.
    pub(crate) candidates: u32,
    /// The fresh matches that the old weights and the new each play.
    pub(crate) confirm: u32,
    /// The share of wins to come close to, rather than the highest.
    pub(crate) target: Option<f64>,
    /// How far any weight may move.
    pub(crate) within: Option<u32>,
}

/// The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct TuningReport {
    pub(crate) personality: String,
    pub(crate) seed: u64,
    pub(crate) candidates: u32,
    pub(crate) target: Option<f64>,
    pub(crate) before: WeightsResult,
    pub(crate) after: WeightsResult,
    /// The change in the share of fresh matches won.
    pub(crate) gain: Gain,
    /// Whether the fresh matches show, with 95% confidence, a change in the right direction.
    pub(crate) confirmed: bool,
}

#[derive(Serialize)]
pub(crate) struct WeightsResult {
    pub(crate) weights: Weights,
    /// Its wins in the matches of the search, which flatter the weights that were chosen for them.
    pub(crate) search: Rate,
    pub(crate) fresh: Rate,
}

#[derive(Serialize)]
pub(crate) struct Gain {
    pub(crate) share: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// How one set of weights fared.
#[derive(Clone, Default)]
struct Performance {
    /// By game, whether it won.
    won: BTreeMap<u32, bool>,
    /// Of all the rivals that it met, those that it placed above.
    beaten: Count,
    signatures: HashSet<u64>,
}

/// The weights that `personality` has under `rules`, and the bots to try it among: itself, and then `against`, or else
/// three other personalities.
pub(crate) fn subject(
    personality: &Builtin,
    rules: &Ruleset,
    against: &[BotSpec],
) -> Result<(Weights, Vec<BotSpec>)> {
    let kind = personality.kind();
    let Some(weights) = personality.weights(rules) else {
        let error = Error::new(format!(
            "the `{}` rules have no personality `{kind}`",
            rules.name()
        ));
        return Err(error.help(suggest(
            kind,
            rules.rules().personalities.iter().map(|row| &*row.id),
        )));
    };
    let usual = ai::DEFAULT_FIELD
        .into_iter()
        .filter(|&other| other != kind && against.is_empty())
        .take(3);
    let bots = [BotSpec::builtin(&personality.name())]
        .into_iter()
        .chain(usual.map(BotSpec::builtin));
    Ok((weights, bots.chain(against.to_vec()).collect()))
}

impl Tuning {
    /// The most matches that [`Tuning::run`] plays.
    pub(crate) fn most_games(&self) -> u64 {
        u64::from(self.experiment.games) * u64::from(self.candidates) + 2 * u64::from(self.confirm)
    }

    /// `progress` hears of each match.
    pub(crate) fn run(&self, progress: &(dyn Fn() + Sync)) -> Result<TuningReport> {
        let rotation = self.experiment.rotation()?;
        let first = play(&rotation, self.weights, progress)?;
        let (weights, best, candidates) =
            self.search(first.clone(), |weights| play(&rotation, weights, progress))?;

        let seed = rng::derive(self.experiment.seed, "confirm");
        let fresh = Experiment {
            seed,
            games: self.confirm,
            ..self.experiment.clone()
        };
        let rotation = fresh.rotation()?;
        let old = play(&rotation, self.weights, progress)?;
        let new = if weights == self.weights {
            old.clone()
        } else {
            play(&rotation, weights, progress)?
        };
        let (gain, before, after) = (new.gain_over(&old), old.wins(), new.wins());
        let confirmed = match self.target {
            Some(target) => {
                (gain.low > 0.0 || gain.high < 0.0)
                    && (after.share - target).abs() < (before.share - target).abs()
            }
            None => gain.low > 0.0,
        };
        Ok(TuningReport {
            personality: self.experiment.bots[0].name().to_owned(),
            seed: self.experiment.seed,
            candidates,
            target: self.target,
            before: WeightsResult {
                weights: self.weights,
                search: first.wins(),
                fresh: before,
            },
            after: WeightsResult {
                weights,
                search: best.wins(),
                fresh: after,
            },
            gain,
            confirmed,
        })
    }

    /// Moves one weight at a time, by a step that is halved whenever no move helps. All candidates play the same
    /// matches, so that luck cancels. Returns the best weights, their form, and how many were tried.
    fn search(
        &self,
        first: Performance,
        play: impl Fn(Weights) -> Result<Performance>,
    ) -> Result<(Weights, Performance, u32)> {
        let start = self.weights.columns();
        let reach = self
            .within
            .map_or(Weights::HEAVIEST, |within| within as i32);
        let (mut best, mut performance, mut tried) = (start, first, vec![start]);
        let mut step = FIRST_STEP.min(reach);
        while step >= LAST_STEP.min(reach) && step > 0 {
            let before = best;
            for (column, sign) in (0..start.len()).flat_map(|column| [(column, 1), (column, -1)]) {
                let mut next = best;
                next[column] = (best[column] + sign * step)
                    .clamp(start[column] - reach, start[column] + reach);
                next[column] = next[column].clamp(0, Weights::HEAVIEST);
                if tried.contains(&next) || tried.len() >= self.candidates as usize {
                    continue;
                }
                tried.push(next);
                let challenger = play(Weights::from_columns(next))?;
                if self.merit(&challenger) > self.merit(&performance) {
                    (best, performance) = (next, challenger);
                }
            }
            if best == before {
                step /= 2;
            }
        }
        Ok((Weights::from_columns(best), performance, tried.len() as u32))
    }

    /// Places count a little, so that weights that never win can still climb.
    fn merit(&self, performance: &Performance) -> f64 {
        match self.target {
            Some(target) => -(performance.wins().share - target).abs(),
            None => performance.wins().share + performance.beaten.rate(1.0).share / 4.0,
        }
    }
}

fn play(
    rotation: &Rotation<'_>,
    weights: Weights,
    progress: &(dyn Fn() + Sync),
) -> Result<Performance> {
    let performance = Mutex::new(Performance::default());
    let tuned_seat = |fixture: &Fixture| fixture.bots.iter().position(|&bot| bot == 0);
    let reweigh = |fixture: &Fixture, job: &mut Job| {
        progress();
        tuned_seat(fixture)
            .inspect(|&seat| job.bots[seat].reweigh(weights))
            .is_some()
    };
    let count = |game, trial: &Trial, ()| {
        let Some(seat) = tuned_seat(&trial.fixture) else {
            return Ok(());
        };
        let (own, rivals): (Vec<_>, Vec<_>) = trial
            .outcome
            .standings
            .iter()
            .partition(|row| row.id == trial.ids[seat]);
        let performance = &mut *lock(&performance);
        performance.won.insert(game, trial.winner() == Some(seat));
        rivals
            .iter()
            .for_each(|rival| performance.beaten.add(rival.place > own[0].place));
        performance.signatures.insert(trial.signature);
        Ok(())
    };
    rotation.play(|| (), reweigh, count)?;
    Ok(std::mem::take(&mut *lock(&performance)))
}

impl Performance {
    fn novelty(&self) -> f64 {
        self.signatures.len().max(1) as f64 / self.won.len().max(1) as f64
    }

    fn wins(&self) -> Rate {
        Count {
            hits: self.won.values().filter(|&&won| won).count() as u32,
            of: self.won.len() as u32,
        }
        .rate(self.novelty())
    }

    /// The paired difference from `old`, which played the same matches. Half a match is added to each of the four
    /// outcomes (Agresti and Min), so that a handful of matches proves nothing.
    fn gain_over(&self, old: &Performance) -> Gain {
        let novelty = self.novelty().max(old.novelty());
        let pairs = |wanted| {
            self.won
                .values()
                .zip(old.won.values())
                .filter(|&pair| pair == wanted)
                .count() as f64
        };
        let [gained, lost] =
            [(&true, &false), (&false, &true)].map(|wanted| pairs(wanted) * novelty + 0.5);
        let games = self.won.len() as f64 * novelty + 2.0;
        let (middle, margin) = (
            gained - lost,
            Z * (gained + lost - (gained - lost).powi(2) / games).sqrt(),
        );
        let bound = |margin: f64| ((middle + margin) / games).clamp(-1.0, 1.0);
        Gain {
            share: self.wins().share - old.wins().share,
            low: bound(-margin),
            high: bound(margin),
        }
    }
}
