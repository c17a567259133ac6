//! `scriptbot replay verify`.

use super::bots::BotFlags;
use super::source::ReplaySource;
use crate::cli::contest;
use crate::cli::out::{self, GOOD, WARN, paint};
use crate::cli::running::warn_if_unguarded;
use crate::replay::{Rerun, RerunRole};
use crate::text::{Error, Result, count, printable, shorten};

/// Play a replay's recorded outputs through the rules again, and compare
///
/// Given a tournament's folder and no match, it verifies every replay, and that the standings follow from them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay verify last.jsonl
  scriptbot replay verify results
  scriptbot replay verify results 812 --rerun
  scriptbot replay verify last.jsonl --rerun --bot entries/hunter")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// Also check the bots' hashes, run them again, and name the first call that differs
    #[arg(long)]
    rerun: bool,
    #[command(flatten)]
    bots: BotFlags,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if args.bots.names_any() && !args.rerun {
        return Err(Error::new("no bot is run without --rerun").help("add --rerun, or leave out --bot"));
    }
    if let Some(folder) = args.source.whole_folder().filter(|_| !args.rerun) {
        return contest::verify_folder(folder);
    }
    let outcome = args.source.open()?.verify()?;
    let (file, calls, rounds) = (args.source.file()?, count(outcome.calls, "call"), count(outcome.rounds, "round"));
    let (verified, name) = (paint(GOOD, "verified"), file.to_string_lossy());
    out::say(format_args!("{verified} {}: {calls} in {rounds}, digest {}", printable(&name), outcome.digest))?;
    if args.rerun { rerun(args, outcome.calls) } else { Ok(()) }
}

fn rerun(args: &Args, calls: u64) -> Result<()> {
    let mut replay = args.source.open()?;
    let (finder, running) = args.bots.prepare(&args.source, replay.header())?;
    let mut rerun = Rerun::prepare(replay.header(), &finder, &running)?;
    if replay.header().sandbox.is_some() {
        warn_if_unguarded(&running)?;
    }
    for (player, role) in &rerun.roles {
        let words = match role {
            RerunRole::Unchanged => format!("hash {:.12}, as recorded", player.sha256.as_deref().unwrap_or_default()),
            RerunRole::Changed(_) => continue,
            RerunRole::BuiltIn => "built in".to_owned(),
            RerunRole::BuiltIntoAnotherRelease => {
                paint(WARN, "built into another release, so its calls are taken as recorded")
            }
            RerunRole::NoProgram => paint(WARN, "not a program, so its calls are taken as recorded"),
        };
        out::say(format_args!("  {} ({}): {words}", shorten(&printable(&player.name), 40), player.id))?;
    }
    let progress = out::progress(calls, "calls");
    let made = rerun.run(&mut replay, || progress.inc(1));
    progress.finish_and_clear();
    if let Ok(made) = made {
        let tally = format!("{made} of {} were made again, and none differs", count(calls, "call"));
        out::say(if rerun.changed_bots().count() == 0 { format!("{} {tally}", paint(GOOD, "rerun")) } else { tally })?;
    }
    Error::gather(made.err().into_iter().chain(rerun.changed_bots()))
}
