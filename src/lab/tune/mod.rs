//! The tuner. It searches for better values step by step, saves its state after each step, and then tests what it found
//! on matches that the search never saw.
//!
//! Start with [`Tuner`]. What it tunes is a [`Subject`]: an external bot's parameters (`params`), or a personality's
//! weights (`weights`). A bot may have 200 parameters and play by chance, so those are all moved at once (`spsa`). A
//! personality has five weights and repeats itself exactly, so those are moved one at a time (`coordinate`).

mod checkpoint;
mod coordinate;
mod params;
mod performance;
mod range;
mod spsa;
mod weights;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::checkpoint::{Checkpoint, CheckpointFile};
pub(crate) use self::params::{BotParams, ParamReport};
pub(crate) use self::range::ParamRange;
pub(crate) use self::weights::{PersonalityWeights, WeightsReport, weights_and_field};
use crate::engine::spec::Params;
use crate::support::rng;
use crate::support::text::Result;

/// A callback that gets a short status line each time that a part of the confirmation has been played.
pub(crate) type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// Values that can be tuned, with the search and the test that suit them.
pub(crate) trait Subject {
    /// The matches that follow from one seed.
    type Matches;
    /// How far the search has got. It is stored in the checkpoint, beside the seed.
    type State: Serialize + DeserializeOwned;
    /// The result, as `--json` prints it.
    type Report;

    /// Describes all that decides the search, except for the seed. Only a search with the same terms is resumed.
    fn terms(&self) -> Result<String>;

    /// Prepares the matches of `seed`, and generates their maps.
    fn matches(&self, seed: u64) -> Result<Self::Matches>;

    /// The state of a search that has not begun.
    fn initial_state(&self) -> Self::State;

    /// Whether a state that was read from the cache can belong to this search.
    fn accepts(&self, state: &Self::State) -> bool;

    /// Plays one step of the search and updates `state`. Returns false if the search had already ended.
    fn step(&self, matches: &Self::Matches, state: &mut Self::State) -> Result<bool>;

    /// The number of pairs or candidates that the search has played.
    fn played(&self, state: &Self::State) -> u32;

    /// The best values so far, by name.
    fn estimate(&self, state: &Self::State) -> Params;

    /// Tests the values that the search from `seed` found against the old ones, on at most `games` of `fresh`.
    fn confirm(
        &self,
        seed: u64,
        state: &Self::State,
        fresh: Self::Matches,
        games: u32,
        progress: Progress<'_>,
    ) -> Result<Self::Report>;
}

/// A search that can be interrupted and resumed.
pub(crate) struct Tuner<'a, S: Subject> {
    subject: &'a S,
    matches: S::Matches,
    checkpoint: Checkpoint<S::State>,
    /// `None` on a machine without a cache, where a search cannot be resumed.
    file: Option<CheckpointFile>,
}

impl<'a, S: Subject> Tuner<'a, S> {
    /// Resumes the search of `subject` where it last stopped, or else begins it. A new search without a `seed` draws one.
    pub(crate) fn open(subject: &'a S, seed: Option<u64>) -> Result<Tuner<'a, S>> {
        let file = CheckpointFile::of(&format!("{} {seed:?}", subject.terms()?));
        let stored = file.as_ref().and_then(CheckpointFile::read);
        let checkpoint = match stored {
            Some(Checkpoint { seed, state }) if subject.accepts(&state) => {
                Checkpoint { seed, state }
            }
            _ => Checkpoint {
                seed: rng::seed(seed)?,
                state: subject.initial_state(),
            },
        };
        Ok(Tuner {
            subject,
            matches: subject.matches(checkpoint.seed)?,
            checkpoint,
            file,
        })
    }

    /// The number of pairs or candidates that have been played, in this run and earlier ones.
    pub(crate) fn played(&self) -> u32 {
        self.subject.played(&self.checkpoint.state)
    }

    /// Whether there is a checkpoint that the same command would go on from.
    pub(crate) fn can_resume(&self) -> bool {
        self.file.is_some() && self.played() > 0
    }

    /// The best values so far, by name.
    pub(crate) fn estimate(&self) -> Params {
        self.subject.estimate(&self.checkpoint.state)
    }

    /// Plays one step and saves the checkpoint. Returns false if the search had already ended.
    pub(crate) fn step(&mut self) -> Result<bool> {
        if !self
            .subject
            .step(&self.matches, &mut self.checkpoint.state)?
        {
            return Ok(false);
        }
        if let Some(file) = &self.file {
            file.write(&self.checkpoint)?;
        }
        Ok(true)
    }

    /// Tests the values that were found against the old ones on at most `games` fresh games, and removes the checkpoint.
    pub(crate) fn confirm(&self, games: u32, progress: Progress<'_>) -> Result<S::Report> {
        let Checkpoint { seed, state } = &self.checkpoint;
        let fresh = self.subject.matches(rng::derive(*seed, "confirm"))?;
        let report = self.subject.confirm(*seed, state, fresh, games, progress)?;
        if let Some(file) = &self.file {
            file.remove();
        }
        Ok(report)
    }
}
