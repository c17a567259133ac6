//! `scriptbot standings`.

use std::path::PathBuf;

use serde::Serialize;

use super::report;
use crate::cli::out::{self, WARN, paint};
use crate::contest::event::{self, report::Report};
use crate::support::text::{Result, count};

/// Show a tournament's standings so far, even while it is being played
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scriptbot standings results")]
pub(in crate::cli) struct Args {
    /// The folder that was given to `tournament --out`
    dir: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct StandingsJson<'a> {
    due: usize,
    #[serde(flatten)]
    report: &'a Report,
}

pub(in crate::cli) fn run(args: &Args) -> Result<()> {
    super::note_event(&args.dir);
    let event::Standings { report, due, .. } = event::Standings::read_for_organiser(&args.dir)?;
    if args.json {
        return out::json(&StandingsJson {
            due,
            report: &report,
        });
    }
    let mut blocks = report::blocks(&report);
    if due > 0 {
        let matches = count(due, "match");
        blocks.push(paint(
            WARN,
            format!("It is not over: {matches} still to be played."),
        ));
    }
    out::say(blocks.join("\n\n"))
}
