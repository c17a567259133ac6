//! `scriptbot worker`.

use super::ContestFlag;
use crate::cli::out;
use crate::cli::running::JobsFlag;
use crate::cli::signals;
use crate::runner::batch::{self, Executor, NatsOptions};
use crate::runner::bot::RunSettings;
use crate::sandbox::Mode;
use crate::support::text::{Result, printable, printable_lines, shorten};

/// Play the matches of tournaments that are run with --nats
///
/// A worker gets bots, maps and rules from the server, and may join or leave at any time. It runs until Ctrl-C. It
/// needs a scriptbot that was built with the `cluster` feature.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scriptbot worker --nats nats://hub:4222 --jobs 8")]
#[command(mut_arg("url", |url| url.required(true).env("NATS_URL").hide_env_values(true)))]
#[command(mut_arg("contest", |flag| flag.help("A contest.toml whose languages it offers, at this machine's paths")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    jobs: JobsFlag,
    /// Its name in replays and in the coordinator's notes [default: the host name and process id]
    #[arg(long)]
    name: Option<String>,
    /// How bots are confined when their tournament does not itself require the sandbox
    #[arg(long, value_name = "MODE", default_value = "require")]
    sandbox: Mode,
    #[command(flatten)]
    contest: ContestFlag,
    #[command(flatten)]
    server: NatsOptions,
}

pub(in crate::cli) fn run(flags: Args) -> Result<()> {
    signals::listen()?;
    let languages = flags.contest.read()?.running.languages.unrestricted();
    let executor = Executor::new(
        RunSettings {
            sandbox: flags.sandbox,
            languages,
            ..RunSettings::default()
        },
        flags.jobs.resolve(None),
    );
    let name = flags
        .name
        .map(|name| shorten(&printable(&name), 64).into_owned());
    batch::work(&flags.server, executor, name, &|note| {
        out::note(printable_lines(note));
    })
}
