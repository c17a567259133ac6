//! The subcommands and flags about how external bots are run.
//!
//! `doctor.rs` is the one subcommand that users see, and `flags.rs` has the flags that other subcommands share. The two
//! hidden subcommands are how the sandbox runs this binary again.

mod doctor;
mod flags;

use clap::Subcommand;

pub(in crate::cli) use flags::{Flags, JobsFlag};

use super::out;
use crate::runner::bot::RunSettings;
use crate::sandbox;
use crate::support::text::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report how this machine confines bots, and which languages it has
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Arguments),
    /// Keep the sandbox of one bot, for the referee on the other end of standard input
    #[command(name = sandbox::HELPER, hide = true)]
    Helper,
    /// Try to get past one guard of the sandbox, for `doctor`
    #[command(name = sandbox::PROBE, hide = true)]
    Probe {
        attempt: sandbox::Attempt,
        target: String,
    },
}

/// Warns if external bots are about to run with no sandbox. It is an error if one is required.
pub(in crate::cli) fn warn_if_unguarded(running: &RunSettings) -> Result<()> {
    if let Some(warning) = running.confinement()?.warning() {
        out::warn(warning);
    }
    Ok(())
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Probe { attempt, target } => {
            print!("{}", attempt.make(&target));
            Ok(())
        }
        #[cfg(target_os = "linux")]
        Command::Helper => {
            crate::support::text::IoContext::cannot(sandbox::serve(), || "serve a referee")
        }
        #[cfg(not(target_os = "linux"))]
        Command::Helper => Err(crate::support::text::Error::new("the sandbox needs Linux")),
    }
}
