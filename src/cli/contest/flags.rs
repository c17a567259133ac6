//! The flags that say what a contest's matches are played on.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::MatchCommands;
use crate::cli::running;
use crate::contest::terms::{Contest, MAX_GENERATED};
use crate::engine::ruleset::MAX_ROUNDS;
use crate::runner::bot::RunSettings;
use crate::sandbox::Mode;
use crate::support::text::Result;

/// The flag of every subcommand that plays under a contest's settings.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub(in crate::cli) struct ContestFlag {
    /// A contest.toml that gives the rules, maps, rounds and limits; flags overrule it
    #[arg(long, value_name = "FILE")]
    contest: Option<PathBuf>,
}

impl ContestFlag {
    pub(in crate::cli) fn read(&self) -> Result<Contest> {
        match &self.contest {
            Some(file) => Contest::read(file),
            None => Ok(Contest::default()),
        }
    }

    /// How to run a tournament's bots: in the sandbox, and in any language that the contest knows.
    pub(in crate::cli) fn for_strangers(&self) -> Result<RunSettings> {
        let running = self.read()?.running;
        Ok(RunSettings {
            sandbox: Mode::Require,
            languages: running.languages.unrestricted(),
            ..running
        })
    }

    /// The contest's file with these flags over it, for a subcommand that has no other flags for its arena.
    pub(in crate::cli) fn with(
        &self,
        rules: Option<&str>,
        maps: &[String],
        flags: &running::Flags,
    ) -> Result<Contest> {
        let arena = ArenaFlags {
            contest: self.clone(),
            rules: rules.map(str::to_owned),
            maps: maps.to_vec(),
            ..Default::default()
        };
        arena.contest(flags)
    }
}

#[derive(Args, Default)]
#[command(about = None, long_about = None)]
pub(in crate::cli) struct ArenaFlags {
    #[command(flatten)]
    pub(in crate::cli) contest: ContestFlag,
    /// A shipped map or a map file; repeat it for more [default: maze, pit and plaza, or the ruleset's own map]
    #[arg(long = "map", value_name = "NAME|FILE")]
    pub(in crate::cli) maps: Vec<String>,
    /// Play on this many maps generated from the seed, beside any given with --map
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=i64::from(MAX_GENERATED)))]
    pub(in crate::cli) generate: Option<u32>,
    /// A shipped ruleset or a folder of tables [default: classic]
    #[arg(long, value_name = "NAME|DIR")]
    pub(in crate::cli) rules: Option<String>,
    /// The rounds after which a match ends [default: the ruleset's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_ROUNDS)))]
    pub(in crate::cli) rounds: Option<u32>,
}

impl ArenaFlags {
    /// The commands that repeat matches under `contest`, which these flags gave.
    pub(in crate::cli) fn commands(&self, contest: &Contest) -> MatchCommands {
        MatchCommands::new(contest, self.contest.contest.as_deref())
    }

    /// The contest's file, with these flags and those of `running` over it.
    pub(in crate::cli) fn contest(&self, running: &running::Flags) -> Result<Contest> {
        let mut contest = self.contest.read()?;
        // A choice of maps on the command line replaces the file's whole choice.
        if !self.maps.is_empty() || self.generate.is_some() {
            contest.maps.clone_from(&self.maps);
            contest.generate = self.generate.unwrap_or(0);
            contest.given.extend(["maps", "generate"]);
        }
        contest.rules = self.rules.clone().or(contest.rules);
        contest.rounds = self.rounds.or(contest.rounds);
        contest.running = running.running(contest.running);
        Ok(contest)
    }
}
