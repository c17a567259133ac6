//! `scriptbot replay verify`.

use std::path::Path;

use super::bots::BotFlags;
use super::source::ReplaySource;

use crate::cli::out::{self, GOOD, WARN, paint};
use crate::cli::running::warn_if_unguarded;
use crate::contest::event::{self, EventKind, MatchId, Verified};
use crate::contest::live::layout::EventFolder;
use crate::runner::rerun::{Rerun, RerunRole};
use crate::support::rng::{self, Dice, Stream};
use crate::support::text::{Error, ErrorKind, Result, count, printable, shorten};

/// Play a replay's recorded outputs through the rules again, and compare
///
/// Given a tournament's folder and no match, it verifies every replay, the standings and the seal. In a live contest,
/// DIR is its ladder and DIR/final its final, and each is verified as far as it has been played.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay verify last.jsonl
  scriptbot replay verify results
  scriptbot replay verify public.zip --seal 053a6bb372e48bd3
  scriptbot replay verify results --rerun --sample 50
  scriptbot replay verify results 812 --rerun
  scriptbot replay verify last.jsonl --rerun --bot entries/hunter")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// Also check the bots' hashes, run them again, and name the first call that differs
    #[arg(long)]
    rerun: bool,
    /// For a whole folder, run again only this many matches, chosen at random
    #[arg(long, value_name = "N", requires = "rerun", conflicts_with = "number")]
    sample: Option<std::num::NonZeroUsize>,
    /// The seal that was announced for the folder, or its first 16 digits or more
    #[arg(long, value_name = "HASH", conflicts_with = "number")]
    seal: Option<String>,
    #[command(flatten)]
    bots: BotFlags,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if args.bots.names_any() && !args.rerun {
        return Err(
            Error::new("no bot is run without --rerun").help("add --rerun, or leave out --bot")
        );
    }
    if let Some(folder) = args.source.whole_folder() {
        return verify_folder(args, folder, folder);
    } else if let Some(zip) = args.source.whole_zip() {
        if args.rerun {
            return Err(Error::new("a public copy has no bots to run").help("leave out --rerun"));
        }
        return verify_folder(args, event::unzip(zip)?.path(), zip);
    } else if args.seal.is_some() || args.sample.is_some() {
        let error = Error::new("--seal and --sample are for a tournament's folder");
        return Err(error.help("name the folder, or leave them out"));
    }
    args.source.note_event();
    let outcome = args.source.open()?.verify()?;
    let file = out::shown(&args.source.file()?);
    let calls = count(outcome.calls, "call");
    let rounds = count(outcome.rounds, "round");
    let verified = paint(GOOD, "verified");
    out::say(format_args!(
        "{verified} {file}: {calls} in {rounds}, digest {}",
        outcome.digest
    ))?;
    if args.rerun {
        rerun(args, outcome.calls)
    } else {
        Ok(())
    }
}

/// Verifies a whole event. `shown` is the path that the user gave, which is not `dir` when that is an unpacked zip.
fn verify_folder(args: &Args, dir: &Path, shown: &Path) -> Result<()> {
    if args.bots.names_any() {
        return Err(Error::new("--bot names a player of one match")
            .help("give the match's number, or leave out --bot"));
    }
    let announced = args.seal.as_ref().map(|seal| seal.trim().to_lowercase());
    if announced.as_ref().is_some_and(|seal| seal.len() < 16) {
        return Err(Error::new("that is too little of a seal to go by")
            .help("give at least its first 16 digits"));
    }
    let event = EventFolder::at(dir);
    let verified = match &event {
        Some(event) => event::verify_so_far(dir, event.kind)?,
        None => event::verify(dir)?,
    };
    if let Some(announced) = announced {
        expect_seal(&announced, &verified, event.as_ref())?;
    }
    let which = event.map_or(String::new(), |event| format!(" ({})", event.describe()));
    let matches = count(verified.matches.len(), "match");
    let summary = if verified.is_finished {
        format!(
            "{matches}, and the standings of {}",
            count(verified.bots, "bot")
        )
    } else {
        format!("{matches} so far")
    };
    out::say(format!(
        "{} {}{which}: {summary}",
        paint(GOOD, "verified"),
        out::shown(shown)
    ))?;
    if verified.dropped > 0 {
        let dropped = count(verified.dropped, "more match");
        out::say(paint(
            WARN,
            format!("The replays of {dropped} were dropped to save room, and are not checked."),
        ))?;
    }
    out::say(match &verified.seal {
        Some(seal) => format!("Its seal is {seal}"),
        None if verified.is_finished => paint(
            WARN,
            "It has no seal, so its other reports and its site are not checked.",
        ),
        None => paint(
            WARN,
            "It is not sealed, since it has matches to play or its reports to write.",
        ),
    })?;
    if let Some(made) = &verified.commitment {
        out::say(format!(
            "Its seed was committed to as {}",
            printable(&made.hash)
        ))?;
        if verified.drawn_seeds > 0 {
            let drawn = count(verified.drawn_seeds, "match");
            out::say(paint(
                WARN,
                format!("That does not cover {drawn}, whose seeds were drawn later."),
            ))?;
        }
    }
    if args.rerun {
        rerun_folder(args, verified.matches)
    } else {
        Ok(())
    }
}

/// Fails unless the folder's seal begins with the digits that were `announced`.
fn expect_seal(announced: &str, verified: &Verified, event: Option<&EventFolder>) -> Result<()> {
    let is_announced = |seal: Option<&str>| seal.is_some_and(|seal| seal.starts_with(announced));
    if is_announced(verified.seal.as_deref()) {
        return Ok(());
    }
    let whose = match event {
        Some(event) => format!("the seal of {}", event.describe()),
        None => "its seal".to_owned(),
    };
    let seal = verified.seal.as_deref().unwrap_or("missing");
    let error = Error::check(format!(
        "this is not the result that was announced: {whose} is {seal}"
    ));
    for ruling in &verified.rulings {
        if is_announced(ruling.seal_before.as_deref()) {
            let help = format!("it had that seal until this ruling: {}", ruling.describe());
            return Err(error.help(help));
        }
    }
    if event.is_some_and(|event| event.kind == EventKind::Ladder) {
        return Err(error.help("a live contest's result is in its folder `final`"));
    }
    Err(error.help("the folder was run again or ruled on since, or it is another's"))
}

/// Runs the bots of `matches` again, or of a sample of them, and fails if any call differs.
fn rerun_folder(args: &Args, mut matches: Vec<MatchId>) -> Result<()> {
    if let Some(sample) = args.sample {
        Stream::new(rng::draw_seed()?, "sample").shuffle(&mut matches);
        matches.truncate(sample.get());
        matches.sort_unstable();
    }
    let progress = out::progress(matches.len() as u64, "matches");
    let mut failures = Vec::new();
    let mut of_other_revisions = 0_u64;
    for &number in &matches {
        let source = args.source.of_match(number);
        let mut replay = source.open()?;
        if replay.header().built_in != crate::engine::ai::REVISION {
            of_other_revisions += 1;
        }
        let (finder, running) = args.bots.prepare(&source, replay.header())?;
        match Rerun::prepare(replay.header(), &finder, &running)?.run(&mut replay, || ()) {
            Err(error) if error.kind() == ErrorKind::Check => {
                failures.push(error.within(format!("match {number}")));
            }
            Err(error) => return Err(error),
            Ok(_) => {}
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    if of_other_revisions > 0 {
        let matches = count(of_other_revisions, "match");
        out::say(paint(
            WARN,
            format!(
                "In {matches}, any built-in bots and monsters are another release's, so their calls are taken as recorded."
            ),
        ))?;
    }
    let matches = count(matches.len(), "match");
    if !failures.is_empty() {
        let total = Error::check(format!("{} of {matches} went otherwise", failures.len()));
        failures.truncate(10);
        failures.push(total);
        return Error::gather(failures);
    }
    out::say(format!(
        "{} {matches}, and no call differs",
        paint(GOOD, "rerun")
    ))
}

/// Runs the bots of one match again, and fails at the first call that differs.
fn rerun(args: &Args, calls: u64) -> Result<()> {
    let mut replay = args.source.open()?;
    let (finder, running) = args.bots.prepare(&args.source, replay.header())?;
    let mut rerun = Rerun::prepare(replay.header(), &finder, &running)?;
    if replay.header().sandbox.is_some() {
        warn_if_unguarded(&running)?;
    }
    for (player, role) in &rerun.roles {
        let words = match role {
            RerunRole::Unchanged => format!(
                "hash {:.12}, as recorded",
                player.sha256.as_deref().unwrap_or_default()
            ),
            RerunRole::Changed(_) => continue,
            RerunRole::BuiltIn => "built in".to_owned(),
            RerunRole::BuiltIntoAnotherRelease => {
                let revision = replay.header().built_in;
                paint(
                    WARN,
                    format!(
                        "built into another release (revision {revision}), so its calls are taken as recorded"
                    ),
                )
            }
            RerunRole::NoProgram => {
                paint(WARN, "not a program, so its calls are taken as recorded")
            }
        };
        out::say(format_args!(
            "  {} ({}): {words}",
            shorten(&printable(&player.name), 40),
            player.id
        ))?;
    }
    if let Some(branch) = replay
        .header()
        .branch
        .as_ref()
        .filter(|branch| branch.call > 1)
    {
        let words = format!(
            "the calls before call {} are another match's, and are taken as recorded",
            branch.call
        );
        out::say(format_args!("  {}", paint(WARN, words)))?;
    }
    let progress = out::progress(calls, "calls");
    let made = rerun.run(&mut replay, || progress.inc(1));
    progress.finish_and_clear();
    if let Ok(made) = made {
        let tally = format!(
            "{made} of {} were made again, and none differs",
            count(calls, "call")
        );
        out::say(if rerun.changed_bots().count() == 0 {
            format!("{} {tally}", paint(GOOD, "rerun"))
        } else {
            tally
        })?;
    }
    Error::gather(made.err().into_iter().chain(rerun.changed_bots()))
}
