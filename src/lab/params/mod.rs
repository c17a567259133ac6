//! A search for better values for an external bot's parameters, and a test of what it found on matches that it never saw.

mod checkpoint;
mod range;
mod spsa;

use serde::Serialize;

use self::checkpoint::{Checkpoint, CheckpointFile};
pub(crate) use self::range::ParamRange;
use self::spsa::{Perturbation, Spsa};
use super::compare::{Comparison, ComparisonReport, Pair, Verdict};
use crate::engine::spec::{Params, settings_of};
use crate::runner::LoadedBot;
use crate::support::pool;
use crate::support::rng::{self, Dice, Stream};
use crate::support::text::Result;

/// The pairs are shared out over about this many steps. Those of one step can be played at once.
const STEPS: u32 = 125;
const FEWEST_PAIRS_IN_A_STEP: u32 = 4;

pub(crate) struct ParamTuning {
    /// The bot is both its new one and its old. Its `games` are the pairs of the search.
    field: Comparison,
    pub(crate) ranges: Vec<ParamRange>,
    file: CheckpointFile,
    checkpoint: Checkpoint,
}

/// The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct ParamReport {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) pairs: u32,
    /// The pairs in which the two matches ended differently.
    pub(crate) differing: u32,
    pub(crate) faults: u64,
    pub(crate) first_fault: Option<String>,
    pub(crate) before: Params,
    pub(crate) after: Params,
    /// The new values against the old on fresh matches. `None` if they are the same.
    pub(crate) confirmation: Option<ComparisonReport>,
    pub(crate) confirmed: bool,
}

impl ParamTuning {
    /// The search of `field`'s first bot over `ranges`, from where it last stopped or else from the bot's own values.
    /// Without a `seed`, one is drawn for a new search.
    pub(crate) fn open(
        field: Comparison,
        ranges: Vec<ParamRange>,
        seed: Option<u64>,
    ) -> Result<ParamTuning> {
        let file = CheckpointFile::of(&format!("{} {ranges:?} {seed:?}", field.terms()?))?;
        let steps = field.games.div_ceil(pairs_in_a_step(field.games));
        let checkpoint = match file
            .read()
            .filter(|kept| kept.search.fits(ranges.len(), steps))
        {
            Some(kept) => kept,
            None => {
                let own = params_of(&field.bots[0]);
                let start = ranges
                    .iter()
                    .map(|range| range.share_of(&own[&range.name]))
                    .collect();
                let search = Spsa::new(start, steps);
                Checkpoint {
                    seed: rng::seed(seed)?,
                    differing: 0,
                    faults: 0,
                    first_fault: None,
                    search,
                }
            }
        };
        Ok(ParamTuning {
            field: field.with_seed(checkpoint.seed)?,
            ranges,
            file,
            checkpoint,
        })
    }

    pub(crate) fn field(&self) -> &Comparison {
        &self.field
    }

    /// The pairs that have been counted, in this run and earlier ones.
    pub(crate) fn played(&self) -> u32 {
        self.checkpoint
            .search
            .done
            .saturating_mul(pairs_in_a_step(self.field.games))
            .min(self.field.games)
    }

    /// The best guess so far, for the parameters that are searched.
    pub(crate) fn estimate(&self) -> Params {
        self.values(
            &self.checkpoint.search.estimate(),
            &vec![0.5; self.ranges.len()],
        )
    }

    /// Plays the pairs of one step, and keeps the state that they lead to. Tells whether there was a step left.
    pub(crate) fn step(&mut self) -> Result<bool> {
        if self.checkpoint.search.is_finished() {
            return Ok(false);
        }
        let (played, games) = (self.played(), self.field.games);
        let step = played + 1..=(played + pairs_in_a_step(games)).min(games);
        let mut results = Vec::new();
        for (probe, sides, pair) in pool::map(self.field.jobs(), step, |game| self.play(game))? {
            let checkpoint = &mut self.checkpoint;
            checkpoint.differing += u32::from(pair.gain() != 0.0);
            for (params, (faults, first)) in sides.iter().zip(pair.faults()) {
                checkpoint.faults += u64::from(faults);
                let first = first.map(|fault| format!("with {}, {fault}", settings_of(params)));
                checkpoint.first_fault = checkpoint.first_fault.take().or(first);
            }
            results.push((probe, pair.gain()));
        }
        self.checkpoint.search.step(&results);
        self.file.write(&self.checkpoint).map(|()| true)
    }

    fn play(&self, game: u32) -> Result<(Perturbation, [Params; 2], Pair)> {
        let mut dice = Stream::new(self.field.seed, &format!("perturbation {game}"));
        let least: Vec<f64> = self.ranges.iter().map(ParamRange::least_reach).collect();
        let probe = self.checkpoint.search.perturb(&least, &mut dice);
        // Whole numbers are rounded by chance, so that on average the bot plays the fraction.
        let lifts: Vec<f64> = self
            .ranges
            .iter()
            .map(|_| dice.below(1000) as f64 / 1000.0)
            .collect();
        let sides = probe
            .points
            .each_ref()
            .map(|point| self.values(point, &lifts));
        let bot = &self.field.bots[0];
        let pair = self.field.play(
            game,
            [bot.with_params(&sides[0])?, bot.with_params(&sides[1])?],
        )?;
        Ok((probe, sides, pair))
    }

    fn values(&self, point: &[f64], lifts: &[f64]) -> Params {
        let each = self.ranges.iter().zip(point).zip(lifts);
        each.map(|((range, &share), &lift)| (range.name.clone(), range.value_at(share, lift)))
            .collect()
    }

    /// Compares the values that were found with the old ones on at most `games` fresh pairs, and forgets the search.
    /// `progress` is as for [`Comparison::run`].
    pub(crate) fn confirm(
        &self,
        games: u32,
        progress: &(dyn Fn(u32, u32) + Sync),
    ) -> Result<ParamReport> {
        let Checkpoint {
            seed,
            differing,
            faults,
            ref first_fault,
            ..
        } = self.checkpoint;
        let old = &self.field.bots[0];
        let new = if differing == 0 {
            old.clone()
        } else {
            old.with_params(&self.estimate())?
        };
        let (before, after) = (params_of(old), params_of(&new));
        let mut fresh = self.field.with_seed(rng::derive(seed, "confirm"))?;
        fresh.games = games;
        fresh.bots[0] = new;
        let confirmation = (before != after).then(|| fresh.run(progress)).transpose()?;
        self.file.remove();
        Ok(ParamReport {
            name: old.name().to_owned(),
            seed,
            pairs: self.field.games,
            differing,
            faults,
            first_fault: first_fault.clone(),
            before,
            after,
            confirmed: confirmation
                .as_ref()
                .is_some_and(|report| report.verdict == Verdict::Better),
            confirmation,
        })
    }
}

/// It does not depend on the number of jobs, and so neither does the result.
fn pairs_in_a_step(pairs: u32) -> u32 {
    pairs.div_ceil(STEPS).max(FEWEST_PAIRS_IN_A_STEP)
}

fn params_of(entrant: &LoadedBot) -> Params {
    entrant
        .bot()
        .map_or(Params::new(), |bot| bot.params().clone())
}
