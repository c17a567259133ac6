//! Tuning an external bot's parameters. The search is SPSA, and the confirmation is the sequential test of `compare`.

use serde::{Deserialize, Serialize};

use super::spsa::{Perturbation, Spsa};
use super::{ParamRange, Progress, Subject};
use crate::engine::spec::{Params, settings_of};
use crate::lab::compare::{Comparison, ComparisonReport, Pair, Verdict};
use crate::runner::LoadedBot;
use crate::support::pool;
use crate::support::rng::{Dice, Stream};
use crate::support::text::Result;

/// The pairs are shared out over about this many steps. Those of one step can be played at once.
const STEPS: u32 = 125;
const MIN_PAIRS_PER_STEP: u32 = 4;

/// An external bot, and the parameters of it that are tuned.
pub(crate) struct BotParams {
    /// The bot is both the new one and the old one of this comparison, whose `games` are the pairs of the search.
    pub(crate) comparison: Comparison,
    pub(crate) ranges: Vec<ParamRange>,
}

/// How far a search for parameters has got. Checkpoints store the fields by these names.
#[derive(Serialize, Deserialize)]
pub(crate) struct ParamState {
    /// The number of pairs in which the two matches ended differently.
    differing: u32,
    faults: u64,
    first_fault: Option<String>,
    search: Spsa,
}

/// What a search for parameters found. The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct ParamReport {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) pairs: u32,
    /// The number of pairs in which the two matches ended differently.
    pub(crate) differing: u32,
    pub(crate) faults: u64,
    pub(crate) first_fault: Option<String>,
    pub(crate) before: Params,
    pub(crate) after: Params,
    /// The new values against the old on fresh matches. `None` if they are the same.
    pub(crate) confirmation: Option<ComparisonReport>,
    pub(crate) confirmed: bool,
}

/// One match that was played twice, with the values on either side of the search's point.
struct Probe {
    perturbation: Perturbation,
    values: [Params; 2],
    pair: Pair,
}

impl Subject for BotParams {
    type Matches = Comparison;
    type State = ParamState;
    type Report = ParamReport;

    fn terms(&self) -> Result<String> {
        Ok(format!("{} {:?}", self.comparison.terms()?, self.ranges))
    }

    fn matches(&self, seed: u64) -> Result<Comparison> {
        self.comparison.with_seed(seed)
    }

    fn initial_state(&self) -> ParamState {
        let values = params_of(self.bot());
        let start = self
            .ranges
            .iter()
            .map(|range| range.share_of(&values[&range.name]));
        ParamState {
            differing: 0,
            faults: 0,
            first_fault: None,
            search: Spsa::new(start.collect(), self.steps()),
        }
    }

    fn accepts(&self, state: &ParamState) -> bool {
        state.search.has_shape(self.ranges.len(), self.steps())
    }

    fn step(&self, matches: &Comparison, state: &mut ParamState) -> Result<bool> {
        if state.search.is_finished() {
            return Ok(false);
        }
        let played = self.played(state);
        let last = (played + self.pairs_per_step()).min(matches.games);
        let probes = pool::map(matches.jobs(), played + 1..=last, |game| {
            self.probe(matches, &state.search, game)
        })?;

        let mut results = Vec::new();
        for probe in probes {
            state.count(&probe);
            results.push((probe.perturbation, probe.pair.gain()));
        }
        state.search.step(&results);
        Ok(true)
    }

    fn played(&self, state: &ParamState) -> u32 {
        let pairs = state.search.done.saturating_mul(self.pairs_per_step());
        pairs.min(self.comparison.games)
    }

    fn estimate(&self, state: &ParamState) -> Params {
        let to_nearest = vec![0.5; self.ranges.len()];
        self.values_at(&state.search.estimate(), &to_nearest)
    }

    fn confirm(
        &self,
        seed: u64,
        state: &ParamState,
        mut fresh: Comparison,
        games: u32,
        progress: Progress<'_>,
    ) -> Result<ParamReport> {
        fresh.games = games;
        if state.differing > 0 {
            fresh.bots[0] = self.bot().with_params(&self.estimate(state))?;
        }
        let before = params_of(self.bot());
        let after = params_of(&fresh.bots[0]);

        let confirmation = if before == after {
            None
        } else {
            Some(fresh.run(&|gained, lost| progress(&format!("{gained} gained, {lost} lost")))?)
        };
        let verdict = confirmation.as_ref().map(|report| report.verdict);
        Ok(ParamReport {
            name: self.bot().name().to_owned(),
            seed,
            pairs: self.comparison.games,
            differing: state.differing,
            faults: state.faults,
            first_fault: state.first_fault.clone(),
            before,
            after,
            confirmation,
            confirmed: verdict == Some(Verdict::Better),
        })
    }
}

impl BotParams {
    fn bot(&self) -> &LoadedBot {
        &self.comparison.bots[0]
    }

    /// The size of a step. It does not depend on the number of jobs, and so neither does the result.
    fn pairs_per_step(&self) -> u32 {
        self.comparison
            .games
            .div_ceil(STEPS)
            .max(MIN_PAIRS_PER_STEP)
    }

    fn steps(&self) -> u32 {
        self.comparison.games.div_ceil(self.pairs_per_step())
    }

    /// Plays the match numbered `game` on both sides of the point that `search` has reached.
    fn probe(&self, matches: &Comparison, search: &Spsa, game: u32) -> Result<Probe> {
        let mut dice = Stream::new(matches.seed, &format!("perturbation {game}"));
        let min_offsets: Vec<f64> = self.ranges.iter().map(ParamRange::min_offset).collect();
        let perturbation = search.perturb(&min_offsets, &mut dice);

        // Whole numbers are rounded by chance, so that on average the bot plays the fraction.
        let mut roundings = Vec::new();
        for _ in &self.ranges {
            roundings.push(dice.below(1000) as f64 / 1000.0);
        }
        let values = perturbation
            .points
            .each_ref()
            .map(|point| self.values_at(point, &roundings));

        let first = self.bot().with_params(&values[0])?;
        let second = self.bot().with_params(&values[1])?;
        let pair = matches.play(game, [first, second])?;
        Ok(Probe {
            perturbation,
            values,
            pair,
        })
    }

    /// The parameters at `point`. Each has its share of its range there, and a rounding for [`ParamRange::value_at`].
    fn values_at(&self, point: &[f64], roundings: &[f64]) -> Params {
        let mut values = Params::new();
        for (index, range) in self.ranges.iter().enumerate() {
            values.insert(
                range.name.clone(),
                range.value_at(point[index], roundings[index]),
            );
        }
        values
    }
}

impl ParamState {
    /// Counts the faults of a probe, and whether its two matches ended differently.
    fn count(&mut self, probe: &Probe) {
        self.differing += u32::from(probe.pair.gain() != 0.0);
        for (side, values) in probe.values.iter().enumerate() {
            self.faults += u64::from(probe.pair.faults(side));
            if self.first_fault.is_none()
                && let Some(fault) = probe.pair.first_fault(side)
            {
                self.first_fault = Some(format!("with {}, {fault}", settings_of(values)));
            }
        }
    }
}

fn params_of(loaded: &LoadedBot) -> Params {
    loaded
        .external()
        .map(|bot| bot.params().clone())
        .unwrap_or_default()
}
