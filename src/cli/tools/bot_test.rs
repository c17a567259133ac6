//! `scriptbot bot test`.

use std::path::PathBuf;

use serde_json::json;

use super::excerpt::{board, quote};
use super::{in_short, typed};
use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, paint};
use crate::cli::running::{self, JobsFlag};
use crate::cli::signals;
use crate::engine::spec::BotSpec;
use crate::lab::position::{PositionReport, Suite};
use crate::runner::LoadedBot;
use crate::support::text::{Error, Result, count, list, printable, shorten};

/// Try a bot on saved positions, each of which says what is expected of it
///
/// A position is a .toml file: typed by hand as a map with HP, or saved from a replay by `bot position`. The exit
/// status is 1 if any fails.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot bot test mybot positions
  scriptbot bot test mybot:risk=0.2 positions/cornered.toml --replays tried")]
pub(in crate::cli) struct Args {
    /// The bot under test
    bot: BotSpec,
    /// Folders of positions, or their files
    #[arg(value_name = "DIR|FILE", required = true)]
    positions: Vec<PathBuf>,
    #[command(flatten)]
    contest: ContestFlag,
    /// The rules of typed positions that name none [default: classic]
    #[arg(long, value_name = "NAME|DIR")]
    rules: Option<String>,
    /// Play each position to the end of its match, and keep the replays here
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: running::Flags,
}

pub(super) fn run(args: &Args) -> Result<()> {
    signals::listen()?;
    let contest = args.contest.with(&args.rules, &[], &args.running)?;
    let suite = Suite::read(&args.positions, &contest.ruleset()?)?;
    if let Some(folder) = args
        .replays
        .as_ref()
        .filter(|folder| suite.would_lose_a_file_in(folder))
    {
        return Err(Error::new(format!(
            "{} holds the positions' own replays",
            folder.display()
        ))
        .help("give --replays another folder"));
    }
    if !suite.unused.is_empty() {
        let more = suite
            .unused
            .len()
            .checked_sub(4)
            .filter(|&more| more > 0)
            .map(|more| format!("{more} more"));
        let files = list(
            suite
                .unused
                .iter()
                .take(4)
                .map(|file| file.display().to_string())
                .chain(more),
            "and",
        );
        out::warn(format_args!(
            "Left out, since a position ends in .toml: {}",
            printable(&files)
        ));
    }
    running::warn_if_unguarded(&contest.running)?;
    let bot = out::showing_builds(|| LoadedBot::load(&args.bot, &contest.running))?;
    let progress = out::progress(suite.len() as u64, "positions");
    let reports = suite.run(
        &bot,
        &contest.running,
        args.jobs.or(None),
        args.replays.as_deref(),
        &|| progress.inc(1),
    )?;
    drop(progress);

    let failed = reports.iter().filter(|report| !report.ok).count();
    if args.json {
        let passed = reports.len() - failed;
        out::json(
            &json!({"name": bot.name(), "ok": failed == 0, "passed": passed, "failed": failed, "positions": reports}),
        )?;
    } else {
        out::say(out::table("\tposition\tit played", reports.iter().map(row)))?;
        reports
            .iter()
            .filter_map(explain)
            .try_for_each(|failure| out::say(format_args!("\n{failure}")))?;
        out::say("")?;
    }
    let all = count(reports.len(), "position");
    if failed > 0 {
        let error = Error::check(format!("{} fails {failed} of {all}", bot.name()));
        return Err(if args.replays.is_none() {
            error.help("`--replays DIR` keeps the matches")
        } else {
            error
        });
    }
    if args.json {
        Ok(())
    } else {
        out::say(paint(
            GOOD,
            format_args!("{} passes {all}.", printable(bot.name())),
        ))
    }
}

fn row(report: &PositionReport) -> String {
    let status = if report.ok {
        paint(GOOD, "ok")
    } else {
        paint(BAD, "FAILED")
    };
    format!(
        "{status}\t{}\t{}",
        printable(&report.name),
        shorten(&in_short(&report.commands), 56)
    )
}

fn explain(report: &PositionReport) -> Option<String> {
    let mut lines = vec![format!(
        "{}: {}",
        paint(BOLD, printable(&report.file)),
        printable(report.failure.as_ref()?)
    )];
    lines.extend(
        board(&report.map)
            .into_iter()
            .chain(quote("stderr", &report.stderr)),
    );
    lines.extend(
        report
            .replay
            .iter()
            .map(|file| paint(DIM, format_args!("  scriptbot replay show {}", typed(file)))),
    );
    Some(lines.join("\n"))
}
