//! The flags that `balance` and `tune` share.

use clap::{Args, value_parser};

use crate::cli::contest::{ArenaFlags, MatchCommands};
use crate::cli::signals;
use crate::cli::{out, running};
use crate::contest::terms::Contest;
use crate::engine::spec::BotSpec;
use crate::lab::Experiment;
use crate::support::rng;
use crate::support::text::Result;

/// The most matches in an experiment.
pub(super) const MAX_GAMES: i64 = 10_000_000;
const MAX_GENERATED: i64 = 10_000;

#[derive(Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
#[command(mut_arg("generate", |flag| flag.value_parser(value_parser!(u32).range(0..=MAX_GENERATED))))]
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
    /// The terms, from `contest.toml` with these flags laid over it.
    pub(super) fn contest(&self) -> Result<Contest> {
        self.arena.contest(&self.running)
    }

    /// What writes the commands that play single matches again.
    pub(super) fn commands(&self, contest: &Contest) -> MatchCommands {
        self.arena.commands(contest)
    }

    /// The number of matches that are played at once.
    pub(super) fn jobs(&self) -> usize {
        self.jobs.resolve(None)
    }

    /// Builds `bots` for an experiment of `games` matches, and begins to listen for Ctrl-C.
    pub(super) fn experiment(
        &self,
        contest: Contest,
        bots: &[BotSpec],
        games: u32,
    ) -> Result<Experiment> {
        signals::listen()?;
        if !bots.iter().all(BotSpec::is_builtin) {
            running::warn_if_unguarded(&contest.running)?;
        }
        let seed = rng::seed(self.seed)?;
        out::showing_builds(|| Experiment::new(contest, bots, games, seed, self.jobs()))
    }
}
