//! The flags of the subcommands that run a recorded match's bots again.

use std::path::Path;

use super::source::ReplaySource;
use crate::cli::contest::ContestFlag;
use crate::cli::running;
use crate::cli::signals;
use crate::contest::event;
use crate::engine::referee::Header;
use crate::runner::bot::RunSettings;
use crate::runner::rerun::finder::BotFinder;
use crate::support::text::Result;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[command(mut_arg("time_limit", |flag| flag.help("The CPU time that a bot has for each call [default: as recorded]")))]
#[command(mut_arg("memory", |flag| flag.help("The memory that a bot has in the sandbox [default: as recorded]")))]
#[command(mut_arg("contest", |flag| flag.help("The contest.toml of the match, if that adds or changes languages")))]
pub(super) struct BotFlags {
    /// Where a player's bot is; without ID= its hash or name picks the player [default: the tournament's copy, or the
    /// path in the replay]
    #[arg(long = "bot", value_name = "[ID=]BOT")]
    bots: Vec<String>,
    #[command(flatten)]
    contest: ContestFlag,
    #[command(flatten)]
    running: running::Flags,
}

impl BotFlags {
    /// Whether `--bot` was given.
    pub(super) fn names_any(&self) -> bool {
        !self.bots.is_empty()
    }

    /// Where to look for the bots of the match in `source`, and how to run them.
    pub(super) fn prepare(
        &self,
        source: &ReplaySource,
        header: &Header,
    ) -> Result<(BotFinder, RunSettings)> {
        signals::listen()?;
        let (mut finder, running) = source.bots(header, &self.contest, &self.running)?;
        for bot in &self.bots {
            finder.add_named(bot, header, &running)?;
        }
        Ok((finder, running))
    }
}

impl ReplaySource {
    /// Where to look for the bots of this match, and how to run them: as recorded, with `flags` over that.
    pub(in crate::cli) fn bots(
        &self,
        header: &Header,
        contest: &ContestFlag,
        flags: &running::Flags,
    ) -> Result<(BotFinder, RunSettings)> {
        let snapshots = header.spec.players.iter().filter_map(|player| {
            Some((
                player.id,
                event::folder::snapshot_path(self.folder()?, player.sha256.as_ref()?)?,
            ))
        });
        let finder = BotFinder::new(
            self.file()?.parent().unwrap_or(Path::new("")),
            snapshots.collect(),
        );
        let languages = contest.read()?.running.languages.unrestricted();
        let mut recorded = RunSettings {
            languages,
            limits: header.spec.limits.clamped(),
            ..RunSettings::default()
        };
        // A tournament's bots were written by strangers.
        if self.folder().is_some() {
            recorded.sandbox = crate::sandbox::Mode::Require;
        }
        Ok((finder, flags.running(recorded)))
    }
}
