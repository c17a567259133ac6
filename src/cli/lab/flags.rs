//! The flags that `balance` and `tune` share.

use clap::{Args, value_parser};

use crate::cli::contest::{ArenaFlags, MatchCommands};
use crate::cli::{out, running};
use crate::contest::Contest;
use crate::lab::Experiment;
use crate::spec::BotSpec;
use crate::text::Result;
use crate::{interrupt, rng};

/// The most matches in a trial.
pub(super) const MOST_GAMES: i64 = 10_000_000;
const MOST_GENERATED: i64 = 10_000;

#[derive(Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
#[command(mut_arg("generate", |flag| flag.value_parser(value_parser!(u32).range(0..=MOST_GENERATED))))]
pub(super) struct ExperimentFlags {
    #[command(flatten)]
    arena: ArenaFlags,
    /// The seed of all the matches [default: drawn, and printed]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    #[command(flatten)]
    jobs: running::JobsFlag,
    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    running: running::Flags,
}

impl ExperimentFlags {
    pub(super) fn contest(&self) -> Result<Contest> {
        self.arena.contest(&self.running)
    }

    pub(super) fn commands(&self, contest: &Contest) -> MatchCommands {
        self.arena.commands(contest)
    }

    pub(super) fn jobs(&self) -> usize {
        self.jobs.or(None)
    }

    pub(super) fn experiment(&self, contest: Contest, bots: &[BotSpec], games: u32) -> Result<Experiment> {
        interrupt::listen()?;
        if !bots.iter().all(BotSpec::is_builtin) {
            running::warn_if_unguarded(&contest.running)?;
        }
        let seed = rng::seed(self.seed)?;
        out::showing_builds(|| Experiment::new(contest, bots, games, seed, self.jobs()))
    }
}
