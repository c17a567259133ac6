//! One learner's matches against built-in bots, one after another.

use std::sync::Arc;

use super::{Arrays, Layout, Lineup, Observer, Simulation};
use crate::support::rng::{Dice, Stream};
use crate::support::text::{Error, Result};

/// How many matches in a row may end before the learner's first call.
const MAX_DEALS: usize = 1000;

/// A match with one player of the caller's, and the seeds of those that follow it.
#[derive(Clone)]
pub struct Episodes {
    seeds: Stream,
    records: bool,
    simulation: Simulation,
    learner: u32,
    observer: Observer,
}

impl Episodes {
    /// Starts the first of the matches that follow from `seed`. They can be saved if it `records`.
    pub fn start(
        lineup: &Arc<Lineup>,
        layout: &Arc<Layout>,
        seed: u64,
        records: bool,
    ) -> Result<Episodes> {
        let mut seeds = Stream::new(seed, "episodes");
        let (simulation, learner) = deal(lineup, &mut seeds, records)?;
        Ok(Episodes {
            seeds,
            records,
            simulation,
            learner,
            observer: Observer::new(layout),
        })
    }

    /// Goes on to the next match.
    pub fn next_match(&mut self) -> Result<()> {
        let (simulation, learner) = deal(self.simulation.lineup(), &mut self.seeds, self.records)?;
        self.simulation = simulation;
        self.learner = learner;
        Ok(())
    }

    /// Plays the learner's `action`, and gives its reward.
    pub fn step(&mut self, action: usize) -> Result<f64> {
        let command = self.observer.layout().command(&self.simulation, action)?;
        self.simulation.step(command)?;
        Ok(self.simulation.reward(self.learner))
    }

    /// The present match.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Writes what the learner sees.
    pub fn observe(&mut self, arrays: Arrays<'_>) -> Result<()> {
        self.observer
            .observe(&self.simulation, self.learner, arrays)
    }
}

/// Starts the next match in which the learner gets to act, and returns it with the learner's id.
fn deal(lineup: &Arc<Lineup>, seeds: &mut Stream, records: bool) -> Result<(Simulation, u32)> {
    for _ in 0..MAX_DEALS {
        let simulation = Simulation::start(lineup, Some(seeds.below(1 << 53)), records)?;
        if let Some(learner) = simulation.view().map(|view| view.id()) {
            return Ok((simulation, learner));
        }
    }
    Err(Error::new(format!(
        "{MAX_DEALS} matches in a row ended before the learner's first call"
    ))
    .help("choose a map whose spawns are further apart"))
}
