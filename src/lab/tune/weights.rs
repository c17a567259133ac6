//! Tuning a personality's weights. Every candidate plays the same matches, so that luck cancels. The confirmation
//! compares the shares of wins on a fixed number of fresh matches.

use serde::{Deserialize, Serialize};

use super::coordinate::CoordinateSearch;
use super::performance::{Gain, Performance, Totals};
use super::{Progress, Subject};
use crate::engine::ai::{self, Builtin};
use crate::engine::ruleset::{Ruleset, Weights};
use crate::engine::spec::{BotSpec, Params};
use crate::lab::experiment::Rotation;
use crate::lab::{Experiment, Rate};
use crate::support::text::{Error, Result, suggest};

/// The number of personalities that play against the tuned one, unless opponents are named.
const DEFAULT_OPPONENTS: usize = 3;

/// A personality whose weights are tuned, and the limits of the search.
pub(crate) struct PersonalityWeights {
    /// The matches that each candidate plays. Its first bot is the one that is tuned.
    pub(crate) experiment: Experiment,
    /// The weights that the search starts from.
    pub(crate) weights: Weights,
    /// The most sets of weights that are tried, the first included.
    pub(crate) max_candidates: u32,
    /// The share of wins to come close to, rather than the highest.
    pub(crate) target: Option<f64>,
    /// How far any weight may move.
    pub(crate) within: Option<u32>,
}

/// How far a search for weights has got. Checkpoints store the fields by these names.
#[derive(Serialize, Deserialize)]
pub(crate) struct WeightsState {
    search: CoordinateSearch,
    /// The results of the weights that the search started from.
    first: Totals,
    /// The results of the best candidate so far.
    best: Totals,
}

/// What a search for weights found. The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct WeightsReport {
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

/// One set of weights, and how often it won.
#[derive(Serialize)]
pub(crate) struct WeightsResult {
    pub(crate) weights: Weights,
    /// Its wins in the matches of the search, which flatter the weights that were chosen for them.
    pub(crate) search: Rate,
    /// Its wins in the matches of the confirmation.
    pub(crate) fresh: Rate,
}

/// The weights that `personality` has under `rules`, and the bots to try it among: itself, and then `against`, or else
/// three other personalities.
pub(crate) fn weights_and_field(
    personality: &Builtin,
    rules: &Ruleset,
    against: &[BotSpec],
) -> Result<(Weights, Vec<BotSpec>)> {
    let kind = personality.kind();
    let Some(weights) = personality.weights(rules) else {
        let message = format!("the `{}` rules have no personality `{kind}`", rules.name());
        let known = rules.rules().personalities.iter().map(|row| &*row.id);
        return Err(Error::new(message).help(suggest(kind, known)));
    };

    let mut field = vec![BotSpec::builtin(&personality.name())];
    if against.is_empty() {
        let others = ai::DEFAULT_FIELD.into_iter().filter(|&other| other != kind);
        field.extend(others.take(DEFAULT_OPPONENTS).map(BotSpec::builtin));
    } else {
        field.extend_from_slice(against);
    }
    Ok((weights, field))
}

impl Subject for PersonalityWeights {
    type Matches = Rotation;
    type State = WeightsState;
    type Report = WeightsReport;

    fn terms(&self) -> Result<String> {
        let limits =
            serde_json::json!([self.weights, self.max_candidates, self.target, self.within]);
        Ok(format!("{} {limits}", self.experiment.terms()?))
    }

    fn matches(&self, seed: u64) -> Result<Rotation> {
        let mut experiment = self.experiment.clone();
        experiment.seed = seed;
        experiment.rotation()
    }

    fn initial_state(&self) -> WeightsState {
        let max_distance = self.within.map_or(Weights::MAX, |within| within as i32);
        WeightsState {
            search: CoordinateSearch::new(self.weights, max_distance),
            first: Totals::default(),
            best: Totals::default(),
        }
    }

    fn accepts(&self, state: &WeightsState) -> bool {
        state.search.candidates() <= self.max_candidates
    }

    fn step(&self, matches: &Rotation, state: &mut WeightsState) -> Result<bool> {
        if state.search.candidates() >= self.max_candidates {
            return Ok(false);
        }
        // The state changes only after the matches, so that an interrupted candidate does not count as played.
        let mut search = state.search.clone();
        let Some(candidate) = search.next_candidate() else {
            return Ok(false);
        };
        let totals = Performance::measure(matches, candidate, &|| {})?.totals();

        if search.candidates() == 1 {
            state.first = totals;
            state.best = totals;
        } else if self.score(&totals) > self.score(&state.best) {
            search.accept(candidate);
            state.best = totals;
        }
        state.search = search;
        Ok(true)
    }

    fn played(&self, state: &WeightsState) -> u32 {
        state.search.candidates()
    }

    fn estimate(&self, state: &WeightsState) -> Params {
        let columns = Weights::COLUMNS
            .into_iter()
            .zip(state.search.best().columns());
        columns
            .map(|(name, weight)| (name.to_owned(), weight.to_string()))
            .collect()
    }

    fn confirm(
        &self,
        seed: u64,
        state: &WeightsState,
        mut fresh: Rotation,
        games: u32,
        progress: Progress<'_>,
    ) -> Result<WeightsReport> {
        fresh.experiment.games = games;
        let found = state.search.best();
        let old = Performance::measure(&fresh, self.weights, &|| progress("the old weights"))?;
        let new = if found == self.weights {
            old.clone()
        } else {
            Performance::measure(&fresh, found, &|| progress("the new weights"))?
        };

        let before = WeightsResult {
            weights: self.weights,
            search: state.first.wins(),
            fresh: old.totals().wins(),
        };
        let after = WeightsResult {
            weights: found,
            search: state.best.wins(),
            fresh: new.totals().wins(),
        };
        let gain = new.gain_over(&old);
        Ok(WeightsReport {
            personality: self.experiment.bots[0].name().to_owned(),
            seed,
            candidates: state.search.candidates(),
            target: self.target,
            confirmed: self.is_confirmed(&gain, before.fresh, after.fresh),
            before,
            after,
            gain,
        })
    }
}

impl PersonalityWeights {
    /// The number that the search tries to raise. Places count a little, so that weights that never win can still climb.
    fn score(&self, totals: &Totals) -> f64 {
        match self.target {
            Some(target) => -(totals.wins().share - target).abs(),
            None => totals.wins().share + totals.share_beaten() / 4.0,
        }
    }

    /// Whether the fresh matches show a real change, which is upwards or else towards the target.
    fn is_confirmed(&self, gain: &Gain, before: Rate, after: Rate) -> bool {
        let Some(target) = self.target else {
            return gain.low > 0.0;
        };
        let has_changed = gain.low > 0.0 || gain.high < 0.0;
        has_changed && (after.share - target).abs() < (before.share - target).abs()
    }
}
