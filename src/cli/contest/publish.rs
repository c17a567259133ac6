//! `scriptbot publish`.

use std::path::PathBuf;

use crate::cli::out::{self, BOLD, paint};
use crate::cli::signals;
use crate::contest::event::{self, EventKind, inspect};
use crate::contest::live::layout;
use crate::support::text::{Error, Result, count};

/// Write a public copy of a result, which anybody can check
///
/// The copy has the site, the reports, the seal, and the replays without the bots' private output. It has no bot's files, no
/// grades and no ids. Of a live contest, it is the final that is published.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot publish results --out public
  scriptbot publish cup --out cup.zip")]
pub(in crate::cli) struct Args {
    /// The folder of a tournament or a live contest
    dir: PathBuf,
    /// A new folder, or a new file whose name ends in .zip
    #[arg(long, value_name = "FOLDER|FILE.zip")]
    out: PathBuf,
}

pub(in crate::cli) fn run(mut args: Args) -> Result<()> {
    signals::listen()?;
    if layout::is_contest(&args.dir) {
        args.dir = layout::current_folder(&args.dir, EventKind::Final);
    }
    if layout::EventFolder::at(&args.dir).is_some() && inspect::record(&args.dir)?.seal.is_none() {
        return Err(Error::new(format!("{} is not sealed", args.dir.display()))
            .help("a live contest is published when it is closed, and its final is over"));
    }
    super::note_event(&args.dir);
    let copy = event::write_public_copy(&args.dir, &args.out)?;
    if copy.shows_output {
        out::warn(
            "This tournament is not private, so its site shows what the bots wrote to standard error.",
        );
    }
    let out = out::typed(&args.out.to_string_lossy());
    out::say(format!(
        "{out} has the site, the reports and {}.",
        count(copy.matches, "replay")
    ))?;
    out::say(format!(
        "Anybody can check it with: scriptbot replay verify {out} --seal {}",
        paint(BOLD, copy.seal)
    ))
}
